// Package alembic reads Alembic's revisions: their operations, batches and raw SQL, with the
// columns and types of SQLAlchemy.
//
// It imports schema/migrate and its package builder. Only upgrade() is followed, each revision after
// those that it revises or depends on. Of a column's defaults, only server_default counts.
package alembic

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// Reader finds them.
var Reader = &migrate.Reader{Marks: marks, Find: find}

const (
	mark         = "schema:alembic"
	compilesMark = "schema:alembic-compiles"
	// The others mark files that change a rule for the whole project.
	namingMark       = "schema:alembic-naming"
	autocommitMark   = "schema:alembic-autocommit"
	versionTableMark = "schema:alembic-version-table"
)

func marks(file string, text []byte, f *ir.File) (words []string) {
	if f == nil || f.Lang != ir.Python {
		return nil
	}
	for _, sign := range [...][2]string{{"compiles(", compilesMark}, {"naming_convention", namingMark}, {"version_num", versionTableMark}, {"version_table_impl", versionTableMark}} {
		if bytes.Contains(text, []byte(sign[0])) && !corpus.IsTest(file) && !slices.Contains(words, sign[1]) {
			words = append(words, sign[1])
		}
	}
	if path.Base(file) == "env.py" && bytes.Contains(text, []byte("AUTOCOMMIT")) {
		words = append(words, autocommitMark)
	}
	if slices.ContainsFunc(f.Root().Members, func(d *ir.Decl) bool { return d.Name == "down_revision" }) {
		words = append(words, mark)
	}
	return words
}

// revision is one file of the graph.
type revision struct {
	file   *ir.File
	id     string
	labels []string
	// revises names its parents, and needs what must run first in other branches.
	revises, needs []string
	// broken says what is wrong with its place in the graph.
	broken string
}

// sourceOf returns the folder of versions that a revision lies in or under.
func sourceOf(file string) string {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if path.Base(folder) == "versions" {
			return folder
		}
	}
	return path.Dir(file)
}

func find(r *resolve.Resolver) (plans []*migrate.Plan) {
	bySource := map[string][]*ir.File{}
	for _, file := range r.Marked(mark) {
		if f := r.File(file); slices.Contains(marks(file, nil, f), mark) {
			r.DependOn(f)
			bySource[sourceOf(file)] = append(bySource[sourceOf(file)], f)
		}
	}
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		plans = append(plans, plan(r, source, bySource[source]))
	}
	return plans
}

// names reads a variable of a revision that holds one name or several.
func names(m *eval.Machine, f *ir.File, variable string) (found []string) {
	v := m.Value(builder.Assigned(f, variable))
	for _, item := range append(v.Items(), v) {
		if name, ok := item.Known(); ok {
			found = append(found, name)
		}
	}
	return found
}

func plan(r *resolve.Resolver, folder string, files []*ir.File) *migrate.Plan {
	p := &migrate.Plan{Path: folder, Tool: "alembic", Candidates: candidates(r, files)}
	m, byName := eval.New(r, eval.Host{}), map[string]*revision{}
	var all []*revision
	for _, f := range files {
		v := &revision{file: f, revises: names(m, f, "down_revision"), needs: names(m, f, "depends_on")}
		v.id, v.labels = append(names(m, f, "revision"), "")[0], names(m, f, "branch_labels")
		for _, name := range append([]string{v.id}, v.labels...) {
			byName[name] = v
		}
		all, p.Samples = append(all, v), append(p.Samples, builder.Samples(f)...)
	}
	ordered, cyclic := builder.Order(all, func(v *revision) (parents []*revision) {
		for _, name := range slices.Concat(v.revises, v.needs) {
			if parent := byName[name]; parent != nil {
				parents = append(parents, parent)
			} else {
				v.broken = "it follows the revision " + name + ", which is not in " + folder
			}
		}
		return parents
	})
	h := newHost(r)
	p.Conflicts = func(has func(string) bool) []migrate.Conflict { return conflicts(all, has) }
	for _, v := range ordered {
		if cyclic[v] {
			v.broken = "the revisions form a cycle"
		}
		p.Steps = append(p.Steps, migrate.Step{Path: v.file.Path, Run: func(run *migrate.Run) { h.run(run, v) }})
	}
	return p
}

// candidates puts first the dialect whose own types the revisions import.
func candidates(r *resolve.Resolver, files []*ir.File) []catalog.Dialect {
	uses := map[catalog.Dialect]int{}
	for _, f := range files {
		for _, d := range catalog.Dialects {
			uses[d] += bytes.Count(r.Text(f.Path), []byte("dialects import "+d))
		}
	}
	return slices.SortedStableFunc(slices.Values(catalog.Dialects[:]), func(a, b catalog.Dialect) int { return uses[b] - uses[a] })
}
