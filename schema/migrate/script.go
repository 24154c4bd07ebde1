package migrate

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// Script says how a tool sends a SQL file to the server.
type Script struct {
	Sends       string       `yaml:"sends" need:"yes" oneof:"whole lines statements" doc:"what one query is: the whole file; the lines up to one that ends with a semicolon; or a statement, as the database's own client would cut it"`
	Annotations *Annotations `yaml:"annotations" doc:"the comment lines that it reads"`
	Separator   string       `yaml:"separator" doc:"a text at which it cuts the file into queries"`

	Wraps   model.Words              `yaml:"wraps" doc:"the databases on which it runs a migration in a transaction"`
	OptOut  model.Pattern            `yaml:"opt_out" doc:"a regular expression for what keeps a migration out of it"`
	Sidecar string                   `yaml:"sidecar" doc:"the name of a file beside the migration in which opt_out counts too; a star stands for the migration's name"`
	Remedy  string                   `yaml:"remedy" doc:"how to opt out, to show to the user"`
	Outside map[string]model.Pattern `yaml:"outside" doc:"by database, a regular expression for the statements, in capitals, that it runs outside a transaction; it refuses a file that has others too"`
	// A driver that checks the state of the connection fails when the file has ended the tool's transaction.
	NeedsOpen bool `yaml:"needs_open" doc:"true if its PostgreSQL driver may fail after a COMMIT in the file"`

	Placeholder model.Pattern `yaml:"placeholder" doc:"a regular expression for a placeholder that needs a value; its first group is the name"`
	Template    model.Pattern `yaml:"template" doc:"a regular expression for what has the tool rewrite the file's text in other ways"`
}

// sending is one SQL file on trial, on its way to the server.
type sending struct {
	*Run
	// Script is empty when the tool is not known.
	Script *Script
	path   string
	// text is the up direction, with each line where it is in the file.
	text       string
	statements []sqltext.Statement
	// starts holds the offset of each line of text.
	starts []int
}

// ExecFile applies the up direction of a SQL file.
func (r *Run) ExecFile(path string) { r.execText(path, string(r.text(path))) }

func (r *Run) execText(path, whole string) {
	tool := r.Tool
	if tool.Script == nil || tool.Script.Annotations != nil && r.tools.markedBy(whole) == "" && !Within(path, cmp.Or(r.plan.folder, r.plan.Path)) {
		tool = nil // not known, or a draft from elsewhere that has no annotations yet
	}
	text := r.Tool.Script.ended(r.tools.upDirection(whole, tool))
	for _, t := range r.tools.All {
		for _, placeholder := range t.Omitted {
			text = strings.ReplaceAll(text, placeholder, "")
		}
	}
	if !r.OnTrial() || r.plan.Kind != Migrations || tool == nil && dumpedBy(whole) != "" {
		r.Exec(ddl.Script{Text: text, At: catalog.Place{Path: path, Line: 1}})
		return
	}
	s := &sending{Run: r, Script: &Script{}, path: path, text: text, statements: slices.Collect(sqltext.Split(r.Catalog.Dialect, text)), starts: []int{0}}
	for line := range strings.Lines(text) {
		s.starts = append(s.starts, s.starts[len(s.starts)-1]+len(line))
	}
	if tool != nil {
		s.Script = tool.Script
		s.checkBOM(whole)
		s.checkDirections(whole)
	}
	s.checkClientLines()
	s.checkPlaceholders(whole)
	s.send(s.queries(whole), s.wrapped(whole))
}

func (s *sending) line(offset int) int {
	line, _ := slices.BinarySearch(s.starts, offset+1)
	return min(line, len(s.starts)-1)
}

func (s *sending) refuse(code proof.Code, line int, remedy, format string, args ...any) *proof.Finding {
	return s.plan.hedge(s.Refuse(code, catalog.Place{Path: s.path, Line: line}, format, args...).Suggest(remedy))
}

func (s *sending) doubt(line int, remedy, format string, args ...any) {
	s.refuse(proof.ToolDependent, line, remedy, format, args...).Severity = proof.Unsure
}

// checkBOM reports a byte order mark, which hides an annotation on the first line, and which only SQLite takes in a query.
func (s *sending) checkBOM(whole string) {
	first, _, _ := strings.Cut(whole, "\n")
	harms := s.Script.Sends == "whole" && s.Catalog.Dialect != catalog.SQLite
	if a := s.Script.Annotations; a != nil {
		harms = !a.SkipsOpening || a.Up.Matches(first)
	}
	if harms && slices.ContainsFunc(s.files, func(f File) bool { return f.Path == s.path && f.BOM }) {
		s.refuse(proof.ToolRefuses, 1, "save the file as UTF-8 without one", "%s takes the file's byte order mark for SQL", s.plan.Tool)
	}
}

// checkDirections reports SQL that the tool leaves out of the up direction, and a down direction that it would run.
func (s *sending) checkDirections(whole string) {
	opening, n := true, 0
	for offset, line := range linesAt(whole) {
		n++
		tool, up := s.tools.marker(line)
		if a := s.Script.Annotations; tool == s.plan.Tool && opening && a != nil && a.SkipsOpening && len(sqltext.Tokens(s.Catalog.Dialect, whole[:offset])) > 0 {
			s.refuse(proof.NeverApplied, 1, "move it below -- "+s.Tool.Up, "%s passes over the SQL before the first annotation", tool)
		}
		opening = opening && tool != s.plan.Tool
		if tool != "" && tool != s.plan.Tool && !up && slices.ContainsFunc(s.statements, func(st sqltext.Statement) bool { return s.line(st.Pos) > n }) {
			s.doubt(n, "remove the comment, or move what follows it", "to %s this line is only a comment, so what follows runs with the up direction", s.plan.Tool)
		}
	}
}

// checkClientLines reports what only a database's own client takes: DELIMITER, psql's commands and the rows after COPY.
func (s *sending) checkClientLines() {
	report := func(line int, what, remedy string, cutsStatements bool) {
		switch {
		case s.Script.Sends == "" && !s.hasPrecedent(what):
			s.doubt(line, remedy, "%s is for the database's own client, and the migration tool is not known", what)
		case s.Script.Sends != "" && (s.Script.Sends != "statements" || !cutsStatements):
			s.refuse(proof.ToolRefuses, line, remedy, "%s is for the database's own client, and %s sends it to the server", what, s.plan.Tool)
		}
	}
	for _, st := range s.statements {
		if in := sqltext.Cursor(st.Tokens); st.Client {
			report(s.line(st.Pos), strings.Fields(st.Text)[0], "write plain SQL", false)
		} else if in.Starts("copy") && in.Has("stdin") {
			report(s.line(st.Pos), "FROM stdin", "write INSERT statements", true)
		}
	}
	for offset, line := range linesAt(s.text) {
		if first, _, _ := strings.Cut(strings.TrimSpace(line), " "); strings.EqualFold(first, "delimiter") && s.inside(offset) < 0 && !s.inComment(offset) {
			report(s.line(offset), "DELIMITER", "remove the DELIMITER lines, and end the statement with a semicolon", true)
			return
		}
	}
}

// hasPrecedent reports whether a migration that has run holds a text, which shows that the tool takes it.
func (s *sending) hasPrecedent(text string) bool {
	files := s.plan.Files()
	if own := slices.Index(files, s.path); own >= 0 {
		files = files[:own]
	}
	return slices.ContainsFunc(files, func(file string) bool { return holdsWord(s.resolver.Text(file), text) })
}

func holdsWord(text []byte, word string) bool {
	return bytes.Contains(bytes.ToLower(text), []byte(strings.ToLower(word)))
}

func (s *sending) checkPlaceholders(whole string) {
	if s.Script.Template.Matches(whole) {
		line := 1 + strings.Count(whole[:s.Script.Template.FindStringIndex(whole)[0]], "\n")
		s.doubt(line, "write the values into the file", "%s rewrites the file with values that are not known here", s.plan.Tool)
	}
	if s.Script.Placeholder.Regexp == nil || isSet(s.resolver, s.Tool.Options.NoPlaceholders) {
		return
	}
	for _, m := range s.Script.Placeholder.FindAllStringSubmatchIndex(s.text, -1) {
		name := s.text[m[len(m)-2]:m[len(m)-1]]
		if s.inside(m[0]) >= 0 && !slices.ContainsFunc(setIn(s.resolver, s.Tool.Options.Placeholders), func(file string) bool { return holdsWord(s.resolver.Text(file), name) }) {
			s.doubt(s.line(m[0]), "give it a value in the tool's settings", "%s refuses the placeholder %s unless it has a value, and none is seen", s.plan.Tool, s.text[m[0]:m[1]])
		}
	}
}

// inside returns the index of the statement that goes on across an offset, or -1.
func (s *sending) inside(offset int) int {
	if i := s.before(offset) - 1; i >= 0 && offset < s.statements[i].Pos+len(s.statements[i].Text) {
		return i
	}
	return -1
}

// before counts the statements that start before an offset.
func (s *sending) before(offset int) int {
	n, _ := slices.BinarySearchFunc(s.statements, offset, func(st sqltext.Statement, offset int) int { return st.Pos - offset })
	return n
}

// inComment reports whether an offset between two statements lies in a block comment.
func (s *sending) inComment(offset int) bool {
	from := 0
	if i := s.before(offset) - 1; i >= 0 {
		from = min(offset, s.statements[i].Pos+len(s.statements[i].Text))
	}
	return len(sqltext.Tokens(s.Catalog.Dialect, s.text[from:offset]+"\nx")) == len(sqltext.Tokens(s.Catalog.Dialect, s.text[from:offset]))
}

// queries returns the statements in the groups in which the tool sends them, and reports those that it cuts in two.
func (s *sending) queries(whole string) (queries [][]sqltext.Statement) {
	if s.Script.Separator != "" {
		return s.separated()
	}
	var cuts []int
	if s.Script.Annotations != nil {
		cuts = s.readAnnotations(whole)
	}
	everySemicolon := s.Catalog.Dialect == catalog.Postgres && isSet(s.resolver, s.Tool.Options.EverySemicolon)
	for _, st := range s.statements {
		if everySemicolon && strings.Contains(st.Text, ";") {
			s.refuse(proof.ToolRefuses, s.line(st.Pos), "turn off the option that cuts files", "%s is set to cut the file at every semicolon, even those inside this statement", s.plan.Tool)
		}
	}
	switch {
	case everySemicolon || s.Script.Sends == "statements" || s.Script.Sends == "lines" && cuts == nil:
		return slices.Collect(slices.Chunk(s.statements, 1))
	case s.Script.Sends != "lines":
		return [][]sqltext.Statement{s.statements}
	}
	sent, block := 0, "put it between "+strings.Join(s.Script.Annotations.Block, " and ")
	for _, line := range cuts {
		offset := s.starts[min(line, len(s.starts)-1)]
		switch i := s.inside(offset); {
		case i >= 0:
			s.refuse(proof.ToolRefuses, s.line(s.statements[i].Pos), block, "%s ends a query at each line that ends with a semicolon, and so cuts this statement in two", s.plan.Tool)
		case s.inComment(offset):
			s.refuse(proof.ToolRefuses, line, "start each line of the comment with --", "%s ends a query at this line's semicolon, inside a comment", s.plan.Tool)
		case s.before(offset) > sent:
			queries, sent = append(queries, s.statements[sent:s.before(offset)]), s.before(offset)
		}
	}
	for _, query := range queries {
		if len(query) > 1 && s.Catalog.Dialect == catalog.MySQL && !isSet(s.resolver, s.Tool.Options.MultiStatements) {
			s.doubt(s.line(query[1].Pos), "give each statement lines and annotations of its own",
				"%s sends this statement in one query with the one before it, which fails unless the connection sets multiStatements", s.plan.Tool)
		}
	}
	return append(queries, s.statements[sent:])
}
