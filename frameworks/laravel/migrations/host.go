package migrations

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// migration is the run of one migration's up().
type migration struct {
	*builder.Session
	*app
	// own is the connection that the migration names for itself.
	own eval.Value
}

// The framework's objects. Elsewhere is set on those of a connection other than the default.
type (
	schemaBuilder struct{ elsewhere bool }
	connection    struct{ elsewhere bool }
	// inspector is Doctrine's schema manager, or with a name its description of that table.
	inspector struct{ table string }
)

func (a *app) run(run *migrate.Run, f *ir.File) {
	g := &migration{Session: builder.NewSession(run, catalog.Place{Path: f.Path, Line: 1}), app: a, own: null()}
	g.Prefix = a.prefix
	g.Lenient = g.OnTrial() && g.Dialect == catalog.MySQL && a.config("database.connections."+a.connection+".strict").Text == "false"
	g.Follow(a.r, eval.Host{Call: g.call, Method: g.method, Set: g.set, Wants: g.wanted, Lost: g.lost, Item: rowOf})
	object := g.M.Run(f)
	if object.Kind != eval.Object {
		g.checkClass(migrationIn(f))
		object = g.M.Invoke(g.M.Of(migrationIn(f)))
	}
	if own, named := object.Field("connection"); named {
		g.own = own
	}
	g.begin(object)
	up := func() { g.M.Send(object, "up") }
	runs := eval.Boolean(true)
	if g.M.Get(object, "shouldRun").Kind == eval.Func {
		runs = g.M.Send(object, "shouldRun")
	}
	switch {
	case g.M.Get(object, "up").Kind != eval.Func:
	case !runs.Proven():
		g.M.Under(eval.Condition{Kind: eval.InBranch}, up)
	case runs.Text != "false":
		up()
	}
}

func null() eval.Value { return eval.Value{Kind: eval.Null} }

// facade splits the name of a static call, in lower case, if its class is a facade or the alias of one.
func facade(name string) (class, method string) {
	class, method, _ = strings.Cut(strings.ToLower(name), "::")
	return strings.TrimPrefix(class, `illuminate\support\facades\`), method
}

func (g *migration) wanted(name string) bool {
	class, method := facade(name)
	return class == "schema" || class == "db" && (g.OnTrial() || method == "statement" || method == "unprepared" || method == "connection")
}

func (g *migration) call(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
	class, method := facade(c.Name)
	switch {
	case strings.Contains(method, "::"):
	case method == "gettable" && c.Receiver.Kind == eval.Object && c.Receiver.Decl != nil && m.Get(c.Receiver, "getTable").Kind != eval.Func:
		return eval.Str(g.model(c.Receiver).table), true
	case g.OnTrial() && g.isModel(c.Receiver) && !c.New:
		return g.onModel(c), true
	case class == "schema", class == `illuminate\database\schema\builder`:
		return g.onBuilder(schemaBuilder{g.isElsewhere(g.own)}, method, c), true
	case class == "db":
		return g.onConnection(connection{g.isElsewhere(g.own)}, method, c), true
	case class == `illuminate\database\query\expression`:
		return eval.Own(builder.Raw{SQL: c.Arg(0, "value")}), true
	case method == "getconnection" && c.Receiver.Kind == eval.Object:
		return g.own, true
	case c.Short() == "config" && method == "", class == "config" && method == "get":
		return g.setting(c)
	case c.Short() == "env" && c.Arg(0, "key").Text == "DB_CONNECTION":
		return g.environment(m, c)
	case c.Short() == "app" && c.Arg(0, "").Text == "db":
		return eval.Own(connection{}), true
	case c.Short() == "rescue" && method == "" && c.Arg(0, "callback").Kind == eval.Func:
		return m.Invoke(c.Arg(0, "callback")), true
	case c.Short() == "value" && method == "" && c.Arg(0, "value").Kind == eval.Bool:
		return c.Arg(0, "value"), true
	case class == "artisan" && strings.HasPrefix(c.Arg(0, "command").Text, "migrate"):
		g.DoubtTable(eval.Hole, "it runs other migrations", g.Place(c.Node))
	case class == "artisan":
		g.Unchecked("what an Artisan command does", g.Place(c.Node))
	}
	return eval.Value{}, false
}

func (g *migration) setting(c *eval.Call) (eval.Value, bool) {
	key, ok := c.Arg(0, "key").Known()
	v := g.config(key)
	switch fallback, given := c.Lookup(1, "default"); {
	case key == "database.default" && g.connection != "":
		return eval.Str(g.connection), true
	case key == "database.connections."+g.connection+".driver":
		return eval.Str(g.driverName()), true
	case v.Kind == eval.Null && given:
		return fallback, true
	}
	return v, ok && v.Kind != eval.Unknown
}

func (g *migration) isElsewhere(name eval.Value) bool {
	return name.Kind != eval.Null && (name.Kind != eval.String || name.Text != g.connection)
}

func (g *migration) driverName() string {
	if g.Catalog.MariaDB {
		return "mariadb"
	}
	return g.Pick("pgsql", "mysql", "sqlite")
}

func (g *migration) method(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	method := strings.ToLower(c.Name)
	switch on, _ := eval.As[any](c.Receiver); on := on.(type) {
	case schemaBuilder:
		return g.onBuilder(on, method, c), true
	case connection:
		return g.onConnection(on, method, c), true
	case inspector:
		return g.onInspector(on, method, c), true
	case *query:
		return on.call(method, c), true
	case builder.Raw:
		return on.SQL, true
	case *blueprint:
		if g.Recovering() {
			on = &blueprint{migration: g, table: on.table}
		}
		g.noteCondition()
		return on.call(method, c), true
	case *fluent:
		g.noteCondition()
		return on.modify(method, c), true
	}
	return eval.Value{}, false
}

// noteCondition doubts the blueprint that is being filled, if the present call on it may not be made.
func (g *migration) noteCondition() {
	if !g.Certain() {
		g.Unsure(builder.Undecided)
	}
}

// set accepts $table->engine and the like, which change no column, and the attributes of a model.
func (g *migration) set(m *eval.Machine, of eval.Value, name string, v eval.Value) bool {
	if q, ok := eval.As[*query](of); ok {
		q.assign(eval.Entry{Key: eval.Str(name), Value: v}, g.Place(m.At()))
	} else {
		g.checkOption(name, v, g.Place(m.At()))
	}
	return true
}

func (g *migration) lost(m *eval.Machine, loss eval.Loss) {
	switch on, _ := eval.As[any](loss.Value); on.(type) {
	case *blueprint, *fluent:
		g.Unsure("the blueprint is " + loss.Reason.String())
	case schemaBuilder:
		g.DoubtTable(eval.Hole, "the schema builder is "+loss.Reason.String(), g.Place(loss.Node))
	}
	if loss.Value.Kind == eval.Func && loss.Value.Decl.Body != nil {
		m.Under(eval.Condition{Kind: eval.InLoop, Node: loss.Node}, func() { m.Invoke(loss.Value) })
	}
}

const otherConnection = "it runs on another connection, which may be another database"

func (g *migration) onConnection(on connection, method string, c *eval.Call) (result eval.Value) {
	switch method {
	case "connection":
		return eval.Own(connection{len(c.Args) > 0 && g.isElsewhere(c.Args[0])})
	case "getpdo":
		return eval.Own(on)
	case "getschemabuilder":
		return eval.Own(schemaBuilder(on))
	case "getdoctrineschemamanager":
		return eval.Own(inspector{})
	case "raw":
		return eval.Own(builder.Raw{SQL: c.Arg(0, "value")})
	case "gettableprefix":
		return eval.Str(g.prefix)
	case "getdrivername", "getconfig", "getattribute":
		if asked := c.Arg(0, "").Text; !on.elsewhere && (len(c.Args) == 0 && method != "getconfig" || asked == "driver" || strings.HasSuffix(asked, "ATTR_DRIVER_NAME")) {
			return eval.Str(g.driverName())
		}
	case "getname", "getdefaultconnection":
		if !on.elsewhere && g.connection != "" {
			return eval.Str(g.connection)
		}
	case "transaction":
		return g.M.Invoke(c.Arg(0, "callback"), eval.Own(on))
	case "table":
		if g.OnTrial() {
			return eval.Own(g.newQuery(c.Arg(0, "table"), on.elsewhere, c))
		}
	case "statement", "unprepared", "exec", "affectingstatement", "select", "update", "insert", "delete", "selectone":
		g.Nested(func() {
			if on.elsewhere {
				g.Unsure(otherConnection)
			}
			if sql := builder.Unwrapped(c.Arg(0, "query")); builder.Defines(sql.Text) || g.OnTrial() ||
				!slices.Contains([]string{"select", "selectone", "update", "insert", "delete"}, method) {
				if method != "unprepared" && method != "exec" {
					g.CheckSingle(sql, g.Place(c.Node))
				}
				g.SQL(sql, c.Node)
			}
		})
	case "begintransaction", "commit", "rollback":
		if g.Dialect == catalog.MySQL {
			g.Unchecked("a transaction on MySQL, which DDL ends", g.Place(c.Node))
		}
	default: // a macro of the project's own
		if !strings.HasPrefix(method, "get") {
			g.Unchecked("the call DB::"+c.Short(), g.Place(c.Node))
		}
		if slices.ContainsFunc([]string{"create", "alter", "drop", "rename", "add"}, func(verb string) bool { return strings.HasPrefix(method, verb) }) {
			g.Nested(func() {
				g.DoubtTable(g.Prefixed(g.Text(c.Arg(0, "table"))), "the call DB::"+c.Short()+" is not understood", g.Place(c.Node))
			})
		}
	}
	return result
}

func (g *migration) onBuilder(on schemaBuilder, method string, c *eval.Call) (result eval.Value) {
	switch method {
	case "connection":
		return eval.Own(schemaBuilder{g.isElsewhere(c.Arg(0, "name"))})
	case "getconnection":
		return eval.Own(connection(on))
	case "withoutforeignkeyconstraints":
		defer g.checkKeys(true, c)
		g.checkKeys(false, c)
		return g.M.Invoke(c.Arg(0, "callback"))
	case "enableforeignkeyconstraints", "disableforeignkeyconstraints":
		g.checkKeys(method[0] == 'e', c)
		return result
	}
	if strings.HasPrefix(method, "get") {
		return g.listing(method, c)
	}
	g.setDefault(method, c.Arg(0, ""))
	if g.Tool.Model.Types["schema"].Inert.Has(method) {
		return result
	}
	g.Nested(func() {
		if on.elsewhere {
			g.Unsure(otherConnection)
		}
		result = g.onTable(g.Text(c.Arg(0, "table")), method, c)
	})
	return result
}

func (g *migration) checkKeys(on bool, c *eval.Call) {
	if g.Dialect == catalog.MySQL {
		g.Statement("SET FOREIGN_KEY_CHECKS = "+g.Literal(eval.Boolean(on)), g.Place(c.Node))
	}
}

func (g *migration) onTable(name, method string, c *eval.Call) eval.Value {
	table, at := g.Prefixed(name), g.Place(c.Node)
	if rule, ok := g.Action("schema", method, c).(*builder.Change); ok {
		return g.Change(rule, table, c)
	}
	switch method {
	case "create", "table":
		g.build(table, method == "create", c.Arg(1, "callback"), at)
	case "hastable", "hasview":
		return g.Has(table, func(t *catalog.Table) bool { return (t.View != nil) == (method == "hasview") })
	case "hascolumn", "hascolumns":
		return g.hasColumns(table, g.Texts(c.Arg(1, "column")))
	case "hasindex":
		return g.hasIndex(table, c.Arg(1, "index"))
	case "hasforeignkey":
	case "whentablehascolumn", "whentabledoesnthavecolumn", "whentablehasindex", "whentabledoesnthaveindex":
		has := g.hasIndex(table, c.Arg(1, "index"))
		if strings.HasSuffix(method, "column") {
			has = g.hasColumns(table, g.Texts(c.Arg(1, "column")))
		}
		if !has.Proven() {
			g.Unsure(builder.Undecided)
		}
		if !has.Proven() || (has.Text == "true") == strings.Contains(method, "has") {
			g.build(table, false, c.Arg(2, "callback"), at)
		}
	default:
		g.DoubtTable(table, "the call Schema::"+c.Short()+" is not understood", at)
	}
	return eval.Value{}
}
