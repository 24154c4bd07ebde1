// Package migrations reads Django's migrations. It keeps the state of the models as Django does,
// since only that says what an operation means for the database.
//
// It imports schema/migrate and its package builder. All the apps of a project are one source, in
// the order of their dependencies. A default that only Django applies never reaches the catalog.
package migrations

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// Reader finds them.
var Reader = &migrate.Reader{Marks: marks, Find: find}

const (
	migrationMark = "schema:django"
	settingsMark  = "schema:django-settings"
)

func marks(file string, text []byte, f *ir.File) []string {
	switch {
	case f == nil || f.Lang != ir.Python:
		return nil
	case classIn(f) != nil && strings.Contains(path.Dir(file), "migrat") && !strings.HasPrefix(path.Base(file), "_") && !bytes.Contains(text, []byte("from south")):
		return []string{migrationMark}
	case slices.ContainsFunc(f.Root().Members, func(d *ir.Decl) bool {
		// A module that takes the name from the settings is not one of them.
		return d.Name == "DATABASES" || d.Name == "INSTALLED_APPS" || d.Name == "AUTH_USER_MODEL" && !bytes.Contains(text, []byte("from django.conf import settings"))
	}):
		return []string{settingsMark}
	}
	return nil
}

func classIn(f *ir.File) *ir.Decl {
	for _, d := range f.Root().Members {
		if d.Kind == ir.Class && d.Name == "Migration" && len(d.Supers) > 0 {
			return d
		}
	}
	return nil
}

// migration is one file of the graph.
type migration struct {
	file      *ir.File
	app, name string
	parents   []*migration
	// missing names the dependencies that do not exist.
	missing []string
	// broken says what is wrong with its place in the graph.
	broken string
	// uninstalled is set when the settings leave its app out.
	uninstalled bool
}

func find(r *resolve.Resolver) (plans []*migrate.Plan) {
	type source struct {
		root, apart string
	}
	bySource, folders := map[source][]*migration{}, map[[2]string]string{}
	for _, file := range r.Marked(migrationMark) {
		f := r.File(file)
		if !slices.Contains(marks(file, r.Text(file), f), migrationMark) {
			continue
		}
		r.DependOn(f)
		folder := path.Dir(file)
		m := &migration{file: f, app: label(r, folder), name: strings.TrimSuffix(path.Base(file), ".py")}
		s := source{root: path.Dir(builder.Nearest(r, folder, "manage.py"))}
		// Apps among tests, and a second app with one label, are not installed with the others.
		switch first := cmp.Or(folders[[2]string{s.root, m.app}], folder); {
		case corpus.IsTest(file) && !corpus.IsTest(path.Join(s.root, "manage.py")) && !installed(r, s.root, path.Dir(folder)), first != folder:
			s.apart = folder
		default:
			folders[[2]string{s.root, m.app}] = folder
		}
		bySource[s] = append(bySource[s], m)
	}
	for _, s := range slices.SortedFunc(maps.Keys(bySource), func(a, b source) int { return cmp.Or(cmp.Compare(a.root, b.root), cmp.Compare(a.apart, b.apart)) }) {
		plans = append(plans, newProject(r, s.root).plan(bySource[s]))
	}
	return plans
}

// installed reports whether settings that are not for tests name the app in a folder.
func installed(r *resolve.Resolver, root, folder string) bool {
	module := strings.ReplaceAll(strings.TrimPrefix(folder, root+"/"), "/", ".")
	return slices.ContainsFunc(r.Marked(settingsMark), func(file string) bool {
		named := false
		if f := r.File(file); f != nil && !corpus.IsTest(file) && !strings.HasPrefix(path.Base(file), "test") {
			f.Walk(func(n *ir.Node) bool {
				named = named || n.Kind == ir.String && (n.Text == module || strings.HasPrefix(n.Text, module+".apps."))
				return !named
			})
		}
		return named
	})
}

// label returns the label of the app that has its migrations in a folder.
func label(r *resolve.Resolver, folder string) string {
	if !strings.Contains(path.Base(folder), "migrat") { // a module for each app, as MIGRATION_MODULES allows
		return path.Base(folder)
	}
	return cmp.Or(configured(r, folder, "label"), path.Base(path.Dir(folder)))
}

// configured returns a string that is set in the AppConfig beside a folder of migrations, or "".
func configured(r *resolve.Resolver, folder, attribute string) string {
	for _, name := range [...]string{"apps.py", "__init__.py"} {
		if f := r.File(path.Join(path.Dir(folder), name)); f != nil {
			r.DependOn(f)
			for _, d := range f.Decls {
				if d.Kind == ir.Field && d.Name == attribute && d.Body != nil && d.Body.Kind == ir.String && strings.HasSuffix(d.Parent.Name, "Config") {
					return d.Body.Text
				}
			}
		}
	}
	return ""
}

// writtenBy returns the major version of the Django that generated a migration, or 0.
func writtenBy(text []byte) int {
	_, version, _ := bytes.Cut(text[:min(len(text), 200)], []byte("Generated by Django "))
	major, _, _ := bytes.Cut(version, []byte("."))
	n, _ := strconv.Atoi(string(major))
	return n
}

func (p *project) plan(all []*migration) *migrate.Plan {
	plan := &migrate.Plan{Tool: "django", Given: p.makeInstalled}
	p.settleDialect(plan)
	const bigKeysSince = 6
	p.usualAutoField = "django.db.models.AutoField"
	for _, m := range all {
		if !p.apps[m.app] {
			p.apps[m.app], p.autoFields[m.app] = true, configured(p.r, path.Dir(m.file.Path), "default_auto_field")
		}
		if writtenBy(p.r.Text(m.file.Path)) >= bigKeysSince {
			p.usualAutoField = "django.db.models.BigAutoField"
		}
	}
	all = p.link(all)
	p.markUninstalled(all)
	plan.Conflicts = func(has func(string) bool) []migrate.Conflict { return conflicts(all, has) }
	ordered, cyclic := builder.Order(all, func(m *migration) []*migration { return m.parents })
	for _, m := range ordered {
		if cyclic[m] {
			m.broken = "its dependencies form a cycle"
		}
		plan.Steps = append(plan.Steps, migrate.Step{Path: m.file.Path, Run: func(run *migrate.Run) { p.run(run, m) }})
	}
	plan.Path = migrate.Folder(plan.Steps)
	return plan
}

// attribute returns an attribute of a migration's class, and whether the corpus sets it.
func (p *project) attribute(m *migration, name string) (eval.Value, bool) {
	class := classIn(m.file)
	if p.r.Member(resolve.Value{Kind: resolve.Class, Decl: class, Exact: true}, resolve.Access{Name: name}).Via.Decl == nil {
		return eval.Value{}, false
	}
	return p.machine.Get(p.machine.Of(class), name), true
}

// references reads a list of (app, name) pairs.
func (p *project) references(m *migration, name string) (keys [][2]string) {
	list, set := p.attribute(m, name)
	if set && list.Kind != eval.List {
		m.broken = "its " + name + " are not known"
	}
	for _, item := range list.Items() {
		if made := builder.MadeOf(item); made.Short() == "swappable_dependency" {
			app, _, _ := strings.Cut(p.setting(made.Arg(0, "value")).Text, ".")
			keys = append(keys, [2]string{app, "__first__"})
		} else if pair := item.Items(); len(pair) == 2 {
			keys = append(keys, [2]string{pair[0].Text, pair[1].Text})
		}
	}
	return keys
}

// link gives each migration its parents. It returns those that a new database runs, in which a squashed one stands for those that it replaces.
func (p *project) link(all []*migration) []*migration {
	slices.SortFunc(all, func(a, b *migration) int { return cmp.Or(cmp.Compare(a.app, b.app), cmp.Compare(a.name, b.name)) })
	byKey, replacedBy := map[[2]string]*migration{}, map[[2]string]*migration{}
	for _, m := range all {
		byKey[[2]string{m.app, m.name}] = m
		for _, key := range p.references(m, "replaces") {
			replacedBy[key] = m
		}
	}
	kept := slices.DeleteFunc(slices.Clone(all), func(m *migration) bool { by := replacedBy[[2]string{m.app, m.name}]; return by != nil && by != m })
	if len(kept) == 0 {
		return all
	}
	lookUp := func(key [2]string) *migration {
		if own := slices.DeleteFunc(slices.Clone(kept), func(m *migration) bool { return m.app != key[0] }); len(own) > 0 && key[1] == "__first__" {
			return own[0]
		} else if len(own) > 0 && key[1] == "__latest__" {
			return own[len(own)-1]
		}
		for range len(replacedBy) {
			if by := replacedBy[key]; by != nil {
				key = [2]string{by.app, by.name}
			}
		}
		return byKey[key]
	}
	for _, m := range kept {
		for _, key := range p.references(m, "dependencies") {
			if parent := lookUp(key); parent == nil && p.apps[key[0]] {
				m.missing = append(m.missing, key[0]+"."+key[1])
				m.broken = "it depends on " + key[0] + "." + key[1] + ", which is not in the corpus"
			} else if parent != nil && parent != m && (key[0] != m.app || !strings.HasPrefix(key[1], "__")) {
				m.parents = append(m.parents, parent)
			}
		}
		for _, key := range p.references(m, "run_before") {
			if child := lookUp(key); child != nil {
				child.parents = append(child.parents, m)
			}
		}
	}
	return kept
}
