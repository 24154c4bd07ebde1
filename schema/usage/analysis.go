package usage

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/drivers"
	"github.com/sworn-index/sworn/schema/sqltext"
	"github.com/sworn-index/sworn/schema/statement"
)

// Format is a kind of file that is neither code nor SQL, and holds SQL. A library's code gives it.
type Format struct {
	// Holds reports whether a file is one. It runs on every file, so it must be quick.
	Holds func(path string, text []byte) bool
	// Read gives each piece of SQL with its line. What is not known is a Hole.
	Read func(text []byte, found func(sql string, line int))
}

const (
	scriptMark = "usage.sql"
	formatMark = "usage.format"
)

var formats = model.Derived(model.Parts[*Format])

// Analysis finds SQL in code, in .sql files and in the libraries' own formats.
var Analysis = &analysis.Analysis{
	Name: "usage",
	Marks: func(models *model.Set, path string, text []byte, _ *ir.File) []string {
		if category, _ := corpus.Classify(path); category == corpus.SQL {
			return []string{scriptMark}
		}
		if slices.ContainsFunc(formats(models), func(f *Format) bool { return f.Holds(path, text) }) {
			return []string{formatMark}
		}
		return nil
	},
	File:   scanCode,
	Whole:  scanScripts,
	Export: export,
}

func scanScripts(pass *analysis.Pass) {
	var found uses
	var whole texts
	for _, path := range pass.Marked(scriptMark) {
		found = append(found, scanScript(path, drivers.Of(pass.Models).Plain(string(pass.Text(path))), &whole)...)
	}
	for _, path := range pass.Marked(formatMark) {
		for _, f := range formats(pass.Models) {
			if text := pass.Text(path); f.Holds(path, text) {
				f.Read(text, func(sql string, line int) { found.addSQL(sql, path, line, &whole) })
			}
		}
	}
	for _, u := range found {
		Emit(pass, *u)
	}
	whole.emit(pass)
}

func (all *uses) addSQL(sql, path string, line int, whole *texts) {
	for _, p := range statement.Parse("", sql) {
		whole.add(p, Text{SQL: sql[p.Pos:p.End], Path: path, Line: line, Doubt: textDoubt(p)})
		for _, u := range FromStatement(p) {
			u.Path, u.Line, u.Doubt = path, line, textDoubt(p)
			all.add(u)
		}
	}
}

// scanScript reads a .sql file. A run of inserts into one table, as in a dump, is one use.
func scanScript(path, script string, whole *texts) uses {
	var found uses
	var dialect catalog.Dialect
	if strings.Contains(script, "`") || strings.Contains(script, "DELIMITER ") {
		dialect = catalog.MySQL
	}
	line, counted := 1, 0
	for s := range sqltext.Split(dialect, script) {
		line, counted = line+strings.Count(script[counted:s.Pos], "\n"), s.Pos
		for _, p := range scriptStatements(dialect, s) {
			if n := len(found); p.Pos == 0 && (n == 0 || p.Verb != statement.Insert || found[n-1].Verb != p.Verb || hasParameter(p)) {
				whole.add(p, Text{SQL: s.Text, Path: path, Line: line, Doubt: textDoubt(p)})
			}
			for _, u := range FromStatement(p) {
				u.Path, u.Line, u.Doubt = path, line+strings.Count(s.Text[:p.Pos], "\n"), textDoubt(p)
				if n := len(found); n > 0 && u.Verb == statement.Insert && found[n-1].Verb == u.Verb && found[n-1].Table == u.Table && !hasParameter(p) {
					u.Line = found[n-1].Line
				}
				found.add(u)
			}
		}
	}
	return found
}

func hasParameter(p *statement.Parsed) bool {
	for _, e := range p.Exprs {
		if e.Kind == statement.Param {
			return true
		}
	}
	return false
}

// scriptStatements parses a statement of a script, and what a routine's body holds. Positions count from its start.
func scriptStatements(d catalog.Dialect, s sqltext.Statement) []*statement.Parsed {
	var all []*statement.Parsed
	if s.Client {
		return nil
	}
	if p := statement.ParseOne(d, s); p != nil && p.Fault != "" && d == "" && !s.Cut {
		all = statement.Parse(d, s.Text)
	} else if p != nil {
		p.Pos, all = 0, append(all, p)
	}
	if head := sqltext.Cursor(s.Tokens[:min(len(s.Tokens), 12)]); head.Starts("do") || head.Starts("create") && !head.Has("table", "view") && head.Has("function", "procedure", "trigger") {
		all = append(all, routineStatements(d, s.Tokens[1:], -s.Pos)...)
	}
	return all
}

// routineStatements finds the queries and writes among the control flow of a routine or trigger.
func routineStatements(d catalog.Dialect, body sqltext.Cursor, shift int) (all []*statement.Parsed) {
	fault.Bound()
	for previous := (sqltext.Token{}); len(body) > 0; previous = body.Next() {
		switch t := body[0]; {
		case t.Kind == sqltext.String && t.Text[0] == '$':
			inner := t.Value()
			all = append(all, routineStatements(d, sqltext.Tokens(d, inner), shift+t.Pos+strings.Index(t.Text, inner))...)
		case startsInside(previous, t):
			rest := body
			tokens := rest.Until(";", ")", "loop")
			if p := statement.ParseOne(d, sqltext.Statement{Tokens: tokens}); p != nil && p.Fault == "" {
				p.Pos, all, body = t.Pos+shift, append(all, p), body[len(tokens)-1:]
			}
		}
	}
	return all
}

// textDoubt returns the doubt that a statement's own text raises.
func textDoubt(p *statement.Parsed) *graph.Doubt {
	switch {
	case p.Fragment:
		return graph.Probable.Because("a piece of SQL whose statement is put together elsewhere")
	case p.Open:
		return graph.VeryLikely.Because("pieces of the SQL are not known")
	case p.Holes:
		return graph.AlmostSure.Because("values are pasted into the SQL")
	case p.Fault != "":
		return graph.Probable.Because("the SQL was not wholly understood: " + p.Fault)
	default:
		return nil
	}
}

type exportRow struct {
	Type       string `json:"type"`
	Provenance string `json:"provenance"`
	Use
	// These hide the fields of Use that are only meant for the store.
	Table      string       `json:"table"`
	In         string       `json:"in"`
	Doubt      *graph.Doubt `json:"doubt,omitempty"`
	Confidence float64      `json:"confidence,omitempty"`
	Reason     string       `json:"reason,omitempty"`
}

func export(index analysis.Index, row func(any)) {
	for _, u := range All(index) {
		out := exportRow{Type: "table_use", Provenance: "stated", Use: u, Table: strings.ReplaceAll(u.Table, Hole, "*"), In: u.Where(index.Graph())}
		if u.Doubt != nil {
			out.Provenance, out.Confidence, out.Reason = "derived", u.Doubt.Confidence, u.Doubt.Reason
		}
		row(out)
	}
}

// Where names the symbol that holds the use, or else its file.
func (u *Use) Where(g *graph.Graph) string {
	if s := g.Symbol(u.In); s != nil {
		return s.Qualified
	}
	return u.Path
}
