package migrate

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// Journal describes a JSON file that lists the migrations which a tool runs, in their order.
type Journal struct {
	File    string `yaml:"file" need:"yes" doc:"its path from the folder of migrations"`
	Entries string `yaml:"entries" need:"yes" doc:"the key of the list"`
	Name    string `yaml:"name" need:"yes" doc:"the key, in an entry, of the file's name without .sql"`
	Time    string `yaml:"time" need:"yes" doc:"the key of its time; a database skips an entry that is no later than the latest it has run"`
}

// entry is one migration in a journal.
type entry struct {
	file string
	time float64
}

// journaled returns the tool whose journal the folder has, or nil.
func (f folder) journaled() *Tool {
	return f.tools.first(func(t *Tool) bool {
		return t.History != nil && t.History.Journal != nil && f.Has(path.Join(f.path, t.History.Journal.File))
	})
}

// journalPlan returns the history that a journal lists. If that cannot be read, it is not known which files run.
func (f folder) journalPlan(t *Tool) *Plan {
	j := t.History.Journal
	p := &Plan{Path: f.path, Tool: t.Model.Name, Kind: Migrations, folder: f.path}
	at := catalog.Place{Path: path.Join(f.path, j.File), Line: 1}
	p.JournalFolder = path.Dir(at.Path)
	var whole map[string]json.RawMessage
	var entries []map[string]any
	if json.Unmarshal(f.Text(at.Path), &whole) != nil || json.Unmarshal(whole[j.Entries], &entries) != nil {
		for _, file := range f.files {
			p.Steps = append(p.Steps, strayStep(readSQL(f.Resolver, file), at.Path+" cannot be read, so it is not known whether or when the file runs"))
		}
		return p
	}
	p.journal = []entry{}
	for _, e := range entries {
		name, _ := e[j.Name].(string)
		time, _ := e[j.Time].(float64)
		file := path.Join(f.path, name+".sql")
		if p.journal = append(p.journal, entry{file, time}); slices.Contains(f.files, file) {
			p.add(readSQL(f.Resolver, file))
			continue
		}
		p.Steps = append(p.Steps, Step{Path: at.Path, Run: func(r *Run) {
			r.Doubt(catalog.Doubt{Reason: "the journal lists " + file + ", which is not there", At: at})
		}})
	}
	p.Passed = slices.DeleteFunc(slices.Clone(f.files), p.lists)
	return p
}

func (p *Plan) lists(file string) bool {
	return slices.ContainsFunc(p.journal, func(e entry) bool { return e.file == file })
}

// lateInJournal returns a finding if a database that is up to date skips a new file, and nil otherwise.
func (p *Plan) lateInJournal(file string, added map[string]bool) *proof.Finding {
	i := slices.IndexFunc(p.journal, func(e entry) bool { return e.file == file })
	for _, other := range slices.Backward(p.journal) {
		if i >= 0 && !added[other.file] && other.time >= p.journal[i].time {
			return Refusal(proof.HistoryConflict, catalog.Place{Path: file, Line: 1},
				"the journal dates the new migration no later than %s; on a database that has run that one, %s never runs it", other.file, p.Tool).
				Suggest("generate it again, after the newest")
		}
	}
	return nil
}

// ended returns a file's SQL with a semicolon in place of each separator. Offsets stay as they are.
func (s *Script) ended(text string) string {
	if s == nil || s.Separator == "" {
		return text
	}
	return strings.ReplaceAll(text, s.Separator, ";"+strings.Repeat(" ", len(s.Separator)-1))
}

// separated returns the queries of a file that is cut at its separators. Only PostgreSQL's drivers take several statements in one.
func (s *sending) separated() (queries [][]sqltext.Statement) {
	sent, offset, mark := 0, 0, s.Script.ended(s.Script.Separator)
	for piece := range strings.SplitAfterSeq(s.text, mark) {
		offset += len(piece)
		end := sent
		for end < len(s.statements) && s.statements[end].Pos < offset {
			end++
		}
		if end-sent > 1 && s.Catalog.Dialect != catalog.Postgres && !isSet(s.resolver, s.Tool.Options.MultiStatements) {
			s.doubt(s.line(s.statements[sent+1].Pos), "put "+s.Script.Separator+" before it",
				"%s sends this statement in one query with the one before it, which most drivers refuse", s.plan.Tool)
		}
		if end > sent {
			queries, sent = append(queries, s.statements[sent:end]), end
		}
	}
	return queries
}
