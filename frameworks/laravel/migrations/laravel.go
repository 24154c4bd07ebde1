// Package migrations reads Laravel's migrations: the schema builder and its blueprints, raw
// statements, and the schema dump that stands for migrations which were squashed.
//
// It imports schema/migrate and its package builder. Only up() is followed, and a blueprint is
// applied as the project's version of the framework applies it.
package migrations

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// Reader finds them.
var Reader = &migrate.Reader{Marks: marks, Find: find}

const (
	migrationMark = "schema:laravel"
	defaultsMark  = "schema:laravel-defaults"
)

func marks(file string, text []byte, f *ir.File) []string {
	has := func(sign string) bool { return bytes.Contains(text, []byte(sign)) }
	switch {
	case f == nil || f.Lang != ir.PHP:
		return nil
	case strings.Contains(path.Base(file), "_") && migrationIn(f) != nil &&
		(has(`Illuminate\Database\`) || has("Schema::") || strings.Contains(file, "database/migrations/") && !has(`Doctrine\`) && !has(`Phinx\`)):
		return []string{migrationMark}
	case has("defaultStringLength("), has("defaultMorphKeyType("), has("defaultTimePrecision("), has("morphUsingU"), has("::macro("):
		return []string{defaultsMark}
	}
	return nil
}

// migrationIn returns the class of a file that may be a migration, or nil.
func migrationIn(f *ir.File) *ir.Decl {
	for _, d := range f.Decls {
		if d.Kind == ir.Class && !d.Is(ir.Abstract) && slices.ContainsFunc(d.Supers, func(s ir.Supertype) bool {
			return strings.HasSuffix(s.Type.ShortName(), "Migration")
		}) || d.Kind == ir.Class && numbered(f.Path) && slices.ContainsFunc(d.Members, func(m *ir.Decl) bool { return m.Name == "up" }) {
			return d
		}
	}
	return nil
}

func numbered(file string) bool { return strings.IndexAny(path.Base(file), "0123456789") == 0 }

// sourceOf says which history a migration belongs to. An application runs the folders of its
// modules together with its own; a folder inside one, for tenants say, is run apart.
func sourceOf(r *resolve.Resolver, file string) string {
	folder := path.Dir(file)
	for numbered(folder) {
		folder = path.Dir(folder)
	}
	if artisan := builder.Nearest(r, folder, "artisan"); artisan != "" && strings.EqualFold(path.Base(folder), "migrations") && !corpus.IsTest(file) {
		return artisan
	}
	return folder
}

func find(r *resolve.Resolver) (plans []*migrate.Plan) {
	bySource := map[string][]string{}
	for _, file := range r.Marked(migrationMark) {
		if slices.Contains(marks(file, r.Text(file), r.File(file)), migrationMark) {
			source := sourceOf(r, file)
			bySource[source] = append(bySource[source], file)
		}
	}
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		plans = append(plans, plan(r, bySource[source]))
	}
	return plans
}

func plan(r *resolve.Resolver, files []string) *migrate.Plan {
	slices.SortStableFunc(files, func(a, b string) int { return strings.Compare(nameOf(a), nameOf(b)) })
	a := readApp(r, path.Dir(files[0]))
	p := &migrate.Plan{Tool: "laravel"}
	for _, file := range files {
		p.Steps = append(p.Steps, migrate.Step{Path: file, Run: func(run *migrate.Run) { a.run(run, r.File(file)) }})
	}
	p.Path = migrate.Folder(p.Steps)
	p.Conflicts = func(has func(string) bool) []migrate.Conflict { return conflicts(r, p.Files(), has) }
	a.settleDialect(p)
	dump := a.dump(p, cmp.Or(a.connection, "mysql"))
	if dump == "" {
		dump = a.adoptDump(p)
	}
	if dump != "" {
		text := r.Text(dump)
		p.Samples = []string{string(text)}
		p.Steps = slices.DeleteFunc(p.Steps, func(step migrate.Step) bool { return recorded(text, nameOf(step.Path)) })
		p.Steps = slices.Insert(p.Steps, 0, migrate.Step{Path: dump, Run: func(run *migrate.Run) { run.ExecFile(dump) }})
	}
	return p
}

func nameOf(file string) string { return strings.TrimSuffix(path.Base(file), ".php") }

// adoptDump returns the dump of another connection than the default, and makes that the plan's,
// when the default is only a fallback and the migrations go on from where that dump ends.
func (a *app) adoptDump(p *migrate.Plan) string {
	if a.env["DB_CONNECTION"] != "" {
		return ""
	}
	for _, connection := range [...]string{"mysql", "mariadb", "pgsql", "sqlite"} {
		if dump := a.dump(p, connection); dump != "" && !recorded(a.r.Text(dump), nameOf(p.Steps[0].Path)) {
			a.connection, a.driver = connection, connection
			a.prefix, _ = a.config("database.connections." + connection + ".prefix").Known()
			a.settleDialect(p)
			p.Evidence = dump
			return dump
		}
	}
	return ""
}

// dump returns the schema dump that a connection loads before the plan's migrations, or "".
func (a *app) dump(p *migrate.Plan, connection string) string {
	if !migrate.Within(path.Join(a.root, "database/migrations"), p.Path) {
		return ""
	}
	for _, extension := range [...]string{"dump", "sql"} {
		if file := path.Join(a.root, "database/schema", connection+"-schema."+extension); len(a.r.Text(file)) > 0 {
			return file
		}
	}
	return ""
}

// recorded reports whether a dump's rows say that a migration has run.
func recorded(dump []byte, name string) bool {
	return bytes.Contains(dump, []byte("'"+name+"'")) || bytes.Contains(dump, []byte("\t"+name+"\t"))
}
