package migrations

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// project is the apps that share a database. One machine serves all their migrations, so that a module which many import runs once.
type project struct {
	r        *resolve.Resolver
	machine  *eval.Machine
	settings []*ir.File
	apps     map[string]bool
	models   state
	// usualAutoField is Django's own default for DEFAULT_AUTO_FIELD, and autoFields what apps choose in its place.
	usualAutoField string
	autoFields     map[string]string
	// bases holds, by the call that made an object of the corpus, what its constructor passed on to Django's.
	bases map[*eval.Call]builder.Made
	// now is the migration being applied, or nil.
	now *editor
}

func newProject(r *resolve.Resolver, root string) *project {
	p := &project{r: r, apps: map[string]bool{}, models: state{}, autoFields: map[string]string{}, bases: map[*eval.Call]builder.Made{}}
	p.machine = eval.New(r, eval.Host{Call: p.call, Method: p.method, Get: p.get, Enter: p.enter, Lost: p.lost, Item: rowOf,
		Set: func(*eval.Machine, eval.Value, string, eval.Value) bool { return true },
	})
	for _, file := range r.Marked(settingsMark) {
		if f := r.File(file); f != nil && migrate.Within(file, root) {
			r.DependOn(f)
			p.settings = append(p.settings, f)
		}
	}
	forTests := func(f *ir.File) bool { return corpus.IsTest(f.Path) || strings.HasPrefix(path.Base(f.Path), "test") }
	if real := slices.DeleteFunc(slices.Clone(p.settings), forTests); len(real) > 0 {
		p.settings = real
	}
	return p
}

// named returns the value of a setting, or Django's own default.
func (p *project) named(name, usual string) eval.Value {
	for _, f := range p.settings {
		if n := builder.Assigned(f, name); n != nil {
			return p.machine.Value(n)
		}
	}
	if usual == "" {
		return eval.Value{}
	}
	return eval.Str(usual)
}

// setting returns what a value stands for if it is read from django.conf.settings, and else the value.
func (p *project) setting(v eval.Value) eval.Value {
	switch name, is := strings.CutPrefix(v.Text, "django.conf.settings."); {
	case !is || v.Kind == eval.String:
		return v
	case name == "AUTH_USER_MODEL":
		return p.named(name, "auth.User")
	case name == "DEFAULT_AUTO_FIELD":
		return p.named(name, p.usualAutoField)
	default:
		return p.named(name, "")
	}
}

// eachString visits the literals of the settings.
func (p *project) eachString(visit func(*ir.Node)) {
	for _, f := range p.settings {
		builder.Walk(f.Root(), func(n *ir.Node) {
			if n.Kind == ir.String {
				visit(n)
			}
		})
	}
}

// settleDialect reads the engines that the settings name. Among several, the drivers that the project installs decide.
func (p *project) settleDialect(plan *migrate.Plan) {
	named := map[catalog.Dialect]string{}
	p.eachString(func(n *ir.Node) {
		engine, _, isURL := strings.Cut(n.Text, "://")
		if !isURL && !strings.Contains(engine, "db.backends.") {
			return
		}
		engine, _, _ = strings.Cut(strings.NewReplacer("postgis", "postgres", "spatialite", "sqlite").Replace(ir.LastSegment(engine)), "_")
		named[catalog.DialectNamed(engine)] = n.File().Path
	})
	for _, d := range catalog.Dialects {
		if named[d] != "" {
			plan.Candidates = append(plan.Candidates, d)
		}
	}
	if len(plan.Candidates) == 1 {
		plan.Dialect, plan.Evidence = plan.Candidates[0], named[plan.Candidates[0]]
	}
}

// schemaEditor is what RunPython hands to its function; it stands for the connection and its cursors too.
type schemaEditor struct{}

func (p *project) call(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	name := c.Short()
	if p.now != nil && (strings.Contains(c.Name, ".objects.") || c.Receiver.Kind == eval.Object && strings.HasPrefix(c.Name, "django.") && (name == "save" || name == "delete") ||
		name == "call_command" || c.Name == "django.apps.apps.get_model") {
		p.now.Unchecked("code that uses the application's present models, where apps.get_model would give those of the migration", p.now.Place(c.Node))
	}
	switch {
	case c.Receiver.Kind == eval.Object && (c.New || name == "__init__"):
		base := *c
		base.Name = strings.TrimSuffix(c.Name, ".__init__")
		p.bases[c.Receiver.From] = builder.Made{Call: &base}
		return eval.Value{}, true
	case strings.HasPrefix(c.Name, "django.db.connection") && name == "cursor":
		return eval.Own(schemaEditor{}), true
	case p.now != nil && (c.Name == "psycopg2.extras.execute_values" || c.Name == "psycopg2.extras.execute_batch"):
		sql := c.Arg(1, "sql")
		if name == "execute_values" && sql.Kind == eval.String { // its one placeholder stands for all the rows
			sql.Text = strings.Replace(sql.Text, "%s", "("+eval.Hole+")", 1)
		}
		p.now.SQL(sql, c.Node)
		return eval.Value{}, true
	case c.Name == "django.utils.module_loading.import_string":
		class := p.setting(c.Arg(0, "dotted_path"))
		return eval.Value{Kind: eval.Extern, Text: class.Text}, class.Proven() && strings.HasPrefix(class.Text, "django.")
	case name == "set" && len(c.Args) == 1:
		return c.Args[0], true
	case name == "set" && len(c.Args) == 0:
		return p.machine.List(), true
	case name == "swappable_dependency", name != "" && 'A' <= name[0] && name[0] <= 'Z' && strings.Contains(c.Name, ".") && !strings.HasPrefix(c.Name, "pathlib."):
		return builder.Make(c), true
	}
	return eval.Value{}, false
}

// enter keeps out of the application's code, but for constructors and what a migration itself calls.
func (p *project) enter(m *eval.Machine, c *eval.Call) eval.Choice {
	inMigration := func(c *eval.Call) bool { return c.Node != nil && classIn(c.Node.File()) != nil }
	switch {
	case !inMigration(c) && !slices.ContainsFunc(m.Calls(), func(c *eval.Call) bool { return c.Callee.Kind == eval.Func }):
		return eval.Skip
	case c.Callee.Decl.Kind == ir.Constructor, classIn(c.Callee.Decl.File) != nil:
		return eval.Enter
	default:
		return eval.Default
	}
}

func (p *project) get(_ *eval.Machine, of eval.Value, name string) (eval.Value, bool) {
	if on, ok := eval.As[rows](of); ok && p.now != nil {
		return p.now.member(on, name)
	}
	_, isEditor := eval.As[schemaEditor](of)
	switch {
	case p.now == nil || !isEditor && of.Text != "django.db.connection":
		return eval.Value{}, false
	case name == "vendor":
		return eval.Str(p.now.Pick("postgresql", "mysql", "sqlite")), true
	case name == "alias":
		return eval.Str("default"), true
	}
	return of, isEditor && name == "connection"
}

func (p *project) method(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	e := p.now
	if on, ok := eval.As[rows](c.Receiver); ok && e != nil {
		return e.onRows(on, c), true
	}
	if _, ok := eval.As[registry](c.Receiver); ok && e != nil {
		return e.onRegistry(c), true
	}
	if _, isEditor := eval.As[schemaEditor](c.Receiver); !isEditor || e == nil {
		return eval.Value{}, true
	}
	switch verb, _, _ := strings.Cut(strings.TrimPrefix(c.Name, "_"), "_"); {
	case c.Name == "cursor":
		return c.Receiver, true
	case c.Name == "quote_name" && c.Arg(0, "name").Kind == eval.String:
		return eval.Str(e.Dialect.Quote(c.Arg(0, "name").Text)), true
	case c.Name == "execute":
		e.SQL(c.Arg(0, "sql"), c.Node)
	case slices.Contains([]string{"add", "remove", "alter", "create", "delete", "rename"}, verb):
		e.DoubtTable(e.tableGot(c.Arg(0, "model")), "the call of the schema editor's "+c.Name+" is not understood", e.Place(c.Node))
	case c.Name == "executemany":
		e.SQL(c.Arg(0, "sql"), c.Node)
	}
	return eval.Value{}, true
}

// tableGot returns the table of a model that came from apps.get_model, or a hole.
func (e *editor) tableGot(v eval.Value) string {
	if on, ok := eval.As[rows](v); ok {
		return e.table(on.m)
	}
	if v.From == nil || v.From.Short() != "get_model" {
		return eval.Hole
	}
	name := strings.TrimSuffix(v.From.Arg(0, "app_label").Text+"."+v.From.Arg(1, "model_name").Text, ".")
	if m := e.models[strings.ToLower(name)]; m != nil {
		return e.table(m)
	}
	return eval.Hole
}

func (p *project) lost(_ *eval.Machine, loss eval.Loss) {
	if _, isEditor := eval.As[schemaEditor](loss.Value); p.now != nil && (isEditor && loss.Call != nil && !isBuiltin(loss.Call.Name) || loss.Reason == eval.OutOfSteps) {
		p.now.DoubtTable(eval.Hole, "the schema editor is "+loss.Reason.String(), p.now.Place(loss.Node))
	}
}

// isBuiltin reports whether a function is Python's own or Django's, which make no tables with what they are given.
func isBuiltin(name string) bool {
	return name != "" && !strings.Contains(name, ".") || strings.HasPrefix(name, "django.")
}
