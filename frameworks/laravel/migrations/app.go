package migrations

import (
	"cmp"
	"encoding/json"
	"path"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// app is an application as it is shipped: its settings are those that .env.example gives.
type app struct {
	r    *resolve.Resolver
	root string
	// version is the framework's major version, or 0 if that is not known; dbal is set when Doctrine's DBAL is installed.
	version int
	dbal    bool
	// locked is set when composer.lock lists the packages.
	locked  bool
	env     map[string]string
	configs map[string]eval.Value
	// connection is the default one's name, or "".
	connection, driver, prefix string

	// The builder's defaults, which a provider or a migration may change.
	stringLength, timePrecision eval.Value
	morphKey                    string
	macros                      map[string]*ir.Decl
}

// nativeChanges is the version from which change() restates a whole column, and commands run in the order written.
const nativeChanges = 11

func readApp(r *resolve.Resolver, folder string) *app {
	a := &app{r: r, env: map[string]string{}, configs: map[string]eval.Value{}, macros: map[string]*ir.Decl{}, stringLength: eval.Int(255), timePrecision: eval.Int(0)}
	a.root = path.Dir(cmp.Or(builder.Nearest(r, folder, "artisan"), builder.Nearest(r, folder, "composer.json"), builder.Nearest(r, folder, ".env.example")))
	for line := range strings.Lines(string(r.Text(path.Join(a.root, ".env.example")))) {
		if name, value, ok := strings.Cut(line, "="); ok {
			value, _, _ = strings.Cut(value, " #")
			a.env[strings.TrimSpace(name)] = strings.Trim(value, " \t\r\n\"'")
		}
	}
	a.readVersion()
	a.readDefaults()
	configured, _ := a.config("database.default").Known()
	a.connection = cmp.Or(configured, a.env["DB_CONNECTION"])
	driver, _ := a.config("database.connections." + a.connection + ".driver").Known()
	a.driver = cmp.Or(driver, a.connection)
	a.prefix, _ = a.config("database.connections." + a.connection + ".prefix").Known()
	return a
}

func (a *app) readVersion() {
	var manifest struct {
		Require  map[string]string `json:"require"`
		Dev      map[string]string `json:"require-dev"`
		Packages []struct{ Name, Version string }
	}
	for _, name := range [...]string{"composer.json", "composer.lock"} {
		// A manifest that cannot be read leaves the version unknown, which change() then reports.
		_ = json.Unmarshal(a.r.Text(path.Join(a.root, name)), &manifest)
	}
	version := func(name string) string {
		for _, locked := range manifest.Packages {
			if locked.Name == name {
				return locked.Version
			}
		}
		return cmp.Or(manifest.Require[name], manifest.Dev[name])
	}
	a.dbal, a.locked = version("doctrine/dbal") != "", len(manifest.Packages) > 0
	for choice := range strings.SplitSeq(cmp.Or(version("laravel/framework"), version("laravel/lumen-framework"), version("illuminate/database")), "|") {
		major, _, _ := strings.Cut(strings.TrimLeft(choice, " ^~>=v"), ".")
		if n, err := strconv.Atoi(major); err == nil {
			a.version = max(a.version, n)
		}
	}
}

// readDefaults finds the calls by which service providers change the builder's defaults, and add methods to blueprints.
func (a *app) readDefaults() {
	m := eval.New(a.r, eval.Host{})
	for _, file := range a.r.Marked(defaultsMark) {
		if f := a.r.File(file); f != nil && migrate.Within(file, a.root) && !corpus.IsTest(file) {
			a.r.DependOn(f)
			builder.Walk(f.Root(), func(n *ir.Node) {
				switch {
				case n.Kind != ir.Call || n.Kids[0].Kind != ir.Member:
				case n.ShortName() == "macro" && n.Kids[0].Kids[0].ShortName() == "Blueprint":
					a.addMacro(m.Value(n.Arg(0, "")), m.Value(n.Arg(1, "")))
				case strings.HasPrefix(n.ShortName(), "default"), strings.HasPrefix(n.ShortName(), "morphUsing"):
					a.setDefault(strings.ToLower(n.ShortName()), m.Value(n.Arg(0, "")))
				}
			})
		}
	}
}

// addMacro keeps a blueprint's macro. A name that is given twice stands for neither.
func (a *app) addMacro(name, fn eval.Value) {
	if _, twice := a.macros[name.Text]; twice || fn.Kind != eval.Func || !name.Proven() {
		a.macros[name.Text] = nil
	} else {
		a.macros[name.Text] = fn.Decl
	}
}

func (a *app) setDefault(method string, v eval.Value) {
	switch method {
	case "defaultstringlength":
		a.stringLength = v
	case "defaulttimeprecision":
		a.timePrecision = v
	case "defaultmorphkeytype":
		a.morphKey = v.Text
	case "morphusinguuids", "morphusingulids":
		a.morphKey = method[len("morphusing") : len(method)-1]
	}
}

func (a *app) configFile(name string) *ir.File {
	return cmp.Or(a.r.File(path.Join(a.root, "config", name+".php")), a.r.File(path.Join(a.root, "app/Config", name+".php")))
}

// config returns the setting under a dotted key; it is unknown if the file is not in the corpus.
func (a *app) config(key string) eval.Value {
	name, rest, _ := strings.Cut(key, ".")
	v, read := a.configs[name]
	if f := a.configFile(name); f != nil && !read {
		v = eval.New(a.r, eval.Host{Call: a.environment}).Run(f)
		a.configs[name] = v
	}
	for part := range strings.SplitSeq(rest, ".") {
		inner, ok := v.Field(part)
		switch {
		case part == "":
		case !ok && v.Proven():
			return eval.Value{Kind: eval.Null}
		default:
			v = inner
		}
	}
	return v
}

// environment answers env() in a file of settings.
func (a *app) environment(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	if c.Short() != "env" {
		return eval.Value{}, false
	}
	switch text, set := a.env[c.Arg(0, "key").Text]; {
	case text == "true" || text == "false":
		return eval.Boolean(text == "true"), true
	case set && text != "null":
		return eval.Str(text), true
	}
	if fallback, given := c.Lookup(1, "default"); given {
		return fallback, true
	}
	return eval.Value{Kind: eval.Null}, true
}

func (a *app) settleDialect(p *migrate.Plan) {
	p.Dialect, p.MariaDB = catalog.DialectNamed(a.driver), a.driver == "mariadb"
	if p.Evidence = path.Join(a.root, ".env.example"); a.env["DB_CONNECTION"] == "" && a.configFile("database") != nil {
		p.Evidence = a.configFile("database").Path
	}
	strict := a.config("database.connections." + cmp.Or(a.driver, "mysql") + ".strict")
	p.Lenient = strict.Proven() && strict.Text == eval.Boolean(false).Text
	p.Candidates = []catalog.Dialect{catalog.MySQL, catalog.SQLite, catalog.Postgres}
}
