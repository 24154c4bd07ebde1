// Package synced gives the schema of a project whose ORM makes the tables of its entities, in place of migrations.
// An ORM's model says what switches that on and how far it goes (migrate.Syncing); the entities come from package orm.
//
// It imports schema/orm, catalog, migrate and its package builder. An entity does not tell its indexes, its checks, or
// what earlier entities left in a database, so every table is marked as presumed, and none is stated.
package synced

import (
	"bytes"
	"path"
	"slices"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
	"github.com/sworn-index/sworn/schema/orm"
)

const entityMark = "schema:entity:"

// Marks returns a word for each ORM whose entities a file may declare.
func Marks(models *model.Set, file string, text []byte, f *ir.File) (words []string) {
	for _, s := range migrate.Syncings(models) {
		mayDeclare := f != nil || slices.ContainsFunc(s.Switches, func(on migrate.Switch) bool { return on.Files.Matches(file) })
		if mayDeclare && slices.ContainsFunc(s.Declares, func(word string) bool { return bytes.Contains(text, []byte(word)) }) {
			words = append(words, entityMark+s.ORM)
		}
	}
	return words
}

// Plan returns the source that an ORM's entities make. It is nil if nothing switches that on, or no entity is found.
// Its steps are the switches, of which the first makes all the tables.
func Plan(r *resolve.Resolver, settings *corpus.Settings, s *migrate.Syncing) *migrate.Plan {
	on, sites := s.On(r)
	if len(sites) == 0 {
		return nil
	}
	pass := &analysis.Pass{Resolver: r, Settings: settings}
	files := slices.DeleteFunc(slices.Clone(r.Marked(entityMark+s.ORM)), func(file string) bool {
		return corpus.IsTest(file) || migrate.ToolsOf(r.Models).InFolder(file)
	})
	var calls []*ir.Node
	if s.Given {
		calls = callsAt(r, sites, on.Text)
	}
	tables, complete := orm.TablesToMake(pass, s.ORM, nil, calls)
	if !s.Given || !complete {
		tables, complete = orm.TablesToMake(pass, s.ORM, files, calls)
	}
	if len(tables) == 0 {
		return nil
	}
	p := &migrate.Plan{Path: path.Dir(tables[0].Path), Tool: s.ORM, Kind: migrate.Entities, Mixed: true}
	p.Syncs = []migrate.Sync{{Doubt: catalog.Doubt{Reason: on.What + " may make tables of entities that were not found", At: sites[0]}}}
	p.Switch = &migrate.Switched{What: on.What, Text: on.Text, Does: on.Does}
	for _, t := range tables {
		for !migrate.Within(t.Path, p.Path) {
			p.Path = path.Dir(p.Path)
		}
	}
	for _, at := range sites {
		p.Steps = append(p.Steps, migrate.Step{Path: at.Path, Line: at.Line, Run: func(*migrate.Run) {}})
	}
	p.Steps[0].Run = func(run *migrate.Run) {
		m := maker{Session: builder.NewSession(run, sites[0]), syncing: s, what: on.What, tables: merged(tables)}
		m.M = eval.New(r, eval.Host{})
		if m.makeAll(); !complete {
			run.Doubt(catalog.Doubt{Reason: "not all the entities that " + on.What + " takes are known", At: sites[0], AnyTable: true})
		}
	}
	if !p.Settle(r, settings.Schema) {
		return nil
	}
	return p
}

// callsAt returns the calls of a name in the files of some places.
func callsAt(r *resolve.Resolver, sites []catalog.Place, name string) (calls []*ir.Node) {
	for _, at := range sites {
		if f := r.File(at.Path); f != nil {
			r.DependOn(f)
			f.Walk(func(n *ir.Node) bool {
				if n.Kind == ir.Call && n.ShortName() == name {
					calls = append(calls, n)
				}
				return true
			})
		}
	}
	return calls
}

// merged joins the entities that share a table, as those of one hierarchy do.
func merged(all []orm.Placed) (tables []orm.Placed) {
	for _, t := range all {
		i := slices.IndexFunc(tables, func(have orm.Placed) bool { return have.Name == t.Name && have.Schema == t.Schema })
		later := i >= 0
		if !later {
			i, tables = len(tables), append(tables, t)
			tables[i].Columns = nil
		}
		for _, d := range t.Columns {
			if !slices.ContainsFunc(tables[i].Columns, func(have orm.Definition) bool { return have.Name == d.Name }) {
				d.Unsure = d.Unsure || later
				tables[i].Columns = append(tables[i].Columns, d)
			}
		}
		tables[i].Open = tables[i].Open || t.Open
	}
	return tables
}
