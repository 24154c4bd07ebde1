package alembic

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// host follows the revisions of one source. One machine serves them all, so that a module which many import runs once.
type host struct {
	// Session is that of the revision being applied.
	*builder.Session
	machine *eval.Machine
	// compilers are the project's own spellings of SQLAlchemy's types.
	compilers []compiler
	// enums holds the types that create_table has made in this revision, and does not make again.
	enums map[string]bool
	// longest is the length of the longest id that has run.
	longest int
	// autocommit is the with statement that keeps the present code out of the transaction, or nil.
	autocommit *ir.Node
	// named holds the columns that expressions have named since the last statement ran.
	named []reference
}

type (
	// operations is alembic.op, where upgrade() is handed it.
	operations struct{}
	// batch is the operations on one table.
	batch struct {
		table string
		// never is set when it may not rebuild the table.
		never bool
	}
	// bind is the connection, and stands for its engine, context, dialect and inspector too.
	bind struct{}
)

func newHost(r *resolve.Resolver) *host {
	h := &host{compilers: compilersOf(r)}
	h.machine = eval.New(r, eval.Host{Call: h.call, Method: h.method, Get: h.get, Enter: h.enter, Item: h.item, Lost: h.lost, Wants: func(name string) bool {
		return operation(name) != "" || name == "sqlalchemy.Column"
	}})
	return h
}

func (h *host) run(run *migrate.Run, v *revision) {
	h.Session = builder.NewSession(run, catalog.Place{Path: v.file.Path, Line: 1})
	h.M, h.Expression = h.machine, h.expression
	h.autocommit, h.named, h.enums, h.Direct = nil, nil, map[string]bool{}, true
	h.checkID(v.id)
	h.begin()
	if up := h.M.Get(h.M.Run(v.file), "upgrade"); up.Kind == eval.Func {
		var args []eval.Value
		if params := up.Decl.Params; len(params) > 0 && params[0].Name == "op" {
			args = append(args, eval.Own(operations{}))
		}
		h.M.Invoke(up, args...)
	} else {
		v.broken = "its upgrade() is not understood"
	}
	if len(v.file.Damage) > 0 {
		v.broken = "the revision has a syntax error"
	}
	if v.broken != "" {
		h.DoubtTable(eval.Hole, v.broken, h.Start)
	}
}

// operation returns the function of alembic.op that an outside name is, or "".
func operation(name string) string {
	if own, ok := strings.CutPrefix(name, "alembic.op."); ok && !strings.Contains(own, ".") {
		return own
	}
	return ""
}

func isLibrary(name string) bool {
	for _, start := range [...]string{"sqlalchemy", "sqlmodel.", "geoalchemy2.", "pgvector."} {
		if strings.HasPrefix(name, start) {
			return true
		}
	}
	return false
}

func (h *host) call(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	_, onBind := eval.As[bind](c.Arg(0, "bind"))
	switch name := c.Short(); {
	case operation(c.Name) != "":
		return h.operate(operation(c.Name), builder.Made{Call: c}, nil), true
	case (onBind || isLibrary(c.Name)) && slices.Contains([]string{"inspect", "from_engine", "Inspector", "Session", "sessionmaker", "create_engine", "engine_from_config"}, name),
		c.Name == "alembic.context.get_bind", c.Name == "alembic.context.get_context":
		return eval.Own(bind{}), true
	case c.Name == "alembic.context.is_offline_mode":
		return eval.Boolean(false), true
	case onBind && slices.Contains([]string{"create", "create_all", "drop", "drop_all"}, name):
		h.DoubtTable(eval.Hole, "it makes or drops tables from the application's own models", h.Place(c.Node))
		return eval.Value{}, true
	}
	if isLibrary(c.Name) && c.Receiver.Kind != eval.Object {
		if q, ok := h.startQuery(c.Short(), c.Arg(0, "table"), c); ok {
			return q, true
		}
	}
	return builder.Make(c), isLibrary(c.Name) && c.Receiver.Kind != eval.Object
}

// enter keeps out of the application's code while its modules load.
func (h *host) enter(m *eval.Machine, c *eval.Call) eval.Choice {
	if c.Node != nil && c.Node.File().Path != h.Start.Path && !slices.ContainsFunc(m.Calls(), func(c *eval.Call) bool { return c.Callee.Kind == eval.Func }) {
		return eval.Skip
	}
	return eval.Default
}

func (h *host) get(_ *eval.Machine, of eval.Value, name string) (eval.Value, bool) {
	if _, ok := eval.As[bind](of); !ok {
		if !h.OnTrial() {
			return eval.Value{}, false
		}
		return h.member(of, name)
	}
	switch dialect := eval.Str(h.Pick("postgresql", "mysql", "sqlite")); name {
	case "name":
		return dialect, true
	case "url":
		return h.M.Concat(dialect, eval.Value{}), true
	}
	return of, slices.Contains([]string{"dialect", "engine", "bind", "connection", "impl"}, name)
}

func (h *host) method(_ *eval.Machine, c *eval.Call) (result eval.Value, handled bool) {
	switch on, _ := eval.As[any](c.Receiver); on := on.(type) {
	case operations:
		result = h.operate(c.Name, builder.Made{Call: c}, nil)
	case batch:
		result = h.operate(c.Name, builder.Made{Call: c}, &on)
	case bind:
		h.Nested(func() { result = h.onBind(builder.Made{Call: c}) })
	case mapped:
		result = h.onMapped(on, c)
	case query:
		result = h.onQuery(on, c)
	case builder.Made:
		if on.Short() == "text" && c.Name == "bindparams" { // the same text, whose parameters now have values
			bound := *on.Call
			bound.Name = c.Name
			return eval.Own(builder.Made{Call: &bound}), true
		}
		h.Nested(func() { result = h.onMade(on, builder.Made{Call: c}) })
	}
	return result, true
}

func (h *host) lost(m *eval.Machine, loss eval.Loss) {
	switch on, isBatch := eval.As[batch](loss.Value); {
	case isBatch:
		h.DoubtTable(on.table, "the batch is "+loss.Reason.String(), h.Place(loss.Node))
	case loss.Reason >= eval.OutOfSteps && slices.ContainsFunc(m.Calls(), func(c *eval.Call) bool { return c.Callee.Kind == eval.Func }):
		h.DoubtTable(eval.Hole, "the revision has "+loss.Reason.String(), h.Place(loss.Node))
	case loss.Value.Kind == eval.Func && loss.Value.Decl.Body != nil && loss.Value.Decl.Name != "downgrade":
		m.Under(eval.Condition{Kind: eval.InLoop, Node: loss.Node}, func() { m.Invoke(loss.Value) })
	}
}

// execute runs SQL, or one of SQLAlchemy's statements, which only read and write rows.
func (h *host) execute(v eval.Value, c builder.Made) {
	q, isQuery := eval.As[query](v)
	onModel, isMapped := eval.As[mapped](v)
	switch made, at := builder.MadeOf(v), h.Place(c.Node); {
	case isMapped:
		h.runMapped(onModel, at)
	case isQuery:
		var rows [][]eval.Entry
		if given, ok := c.Given(1, "parameters"); ok && len(q.rows) == 0 {
			rows = h.Rows(given, at)
		}
		h.runQuery(q, rows, at)
	case made.Short() == "text", made.Short() == "DDL", made.Short() == "bindparams":
		h.checkText(made.Arg(0, "text"), c, made.Short() == "text")
		h.SQL(made.Arg(0, "text"), c.Node)
	case v.Kind == eval.Hosted && !slices.ContainsFunc([]string{"Create", "Drop", "Add"}, func(verb string) bool { return strings.HasPrefix(made.Short(), verb) }),
		v.From != nil && slices.Contains([]string{"insert", "update", "delete", "select", "where", "values", "filter"}, v.From.Short()):
		h.Unchecked("this statement of SQLAlchemy's", at)
	default:
		h.checkText(v, c, c.Name != "exec_driver_sql")
		h.SQL(v, c.Node)
	}
}

func (h *host) onBind(c builder.Made) eval.Value {
	h.leaveAutocommit(c.Node)
	switch c.Name {
	case "execute", "exec_driver_sql", "scalar", "scalars":
		if c.Name != "exec_driver_sql" && c.Arg(0, "statement").Kind == eval.String {
			h.checkBareSQL(h.Place(c.Node))
		}
		if strings.HasPrefix(c.Name, "exec") || h.OnTrial() {
			h.execute(c.Arg(0, "statement"), c)
		}
	case "query":
		if q, ok := h.startMapped("select", c.Arg(0, "")); ok && len(c.Args) == 1 {
			return q
		}
		h.Unchecked("a query on something other than one model", h.Place(c.Node))
	case "autocommit_block":
		h.enterAutocommit(c.Node)
	case "commit", "flush", "close", "get_foreign_keys", "get_unique_constraints", "get_pk_constraint", "get_check_constraints":
	case "connect", "begin", "execution_options", "":
		return c.Receiver
	case "type_descriptor":
		return c.Arg(0, "typeobj")
	case "has_table":
		if len(c.Args) > 1 && c.Args[0].Kind == eval.Hosted {
			return h.Has(h.Text(c.Args[1]), nil)
		}
		return h.Has(h.tableOf(c, 0, "table_name"), nil)
	case "get_table_names":
		if !slices.ContainsFunc(h.Catalog.Doubts, func(d catalog.Doubt) bool { return d.AnyTable }) && len(c.Args)+len(c.Named) == 0 {
			return h.Strings(h.Catalog.Names())
		}
	case "get_columns", "get_indexes":
		if table := h.tableOf(c, 0, "table_name"); h.Has(table, nil).Text == "true" {
			names := h.Table(table).ColumnNames()
			if c.Name == "get_indexes" {
				names = nil
				for _, i := range h.Table(table).Indexes {
					names = append(names, i.Name)
				}
			}
			return h.described(names)
		}
	default:
		h.Unchecked("the call of "+c.Name+" on the connection or session", h.Place(c.Node))
	}
	return eval.Value{}
}

// described returns names as the inspector gives them, each in a dictionary.
func (h *host) described(names []string) eval.Value {
	items := make([]eval.Value, len(names))
	for i, name := range names {
		items[i] = h.M.Map(eval.Entry{Key: eval.Str("name"), Value: eval.Str(name)})
	}
	return h.M.List(items...)
}

func (h *host) onMade(on, c builder.Made) eval.Value {
	if q, ok := h.startQuery(c.Name, builder.Make(on.Call), c.Call); ok && isTable(on) {
		return q
	}
	h.leaveAutocommit(c.Node)
	at := h.Place(c.Node)
	switch {
	case c.Name == "with_variant":
		for _, dialect := range c.Args[min(1, len(c.Args)):] {
			if catalog.DialectNamed(dialect.Text) == h.Dialect && dialect.Text != "mariadb" {
				return c.Arg(0, "type_")
			}
		}
	case c.Name == "create" && isEnum(on):
		h.createEnum(on, h.Switch(c, "checkfirst", true), at)
	case c.Name == "drop" && isEnum(on) && h.Dialect == catalog.Postgres:
		h.Statement("DROP TYPE IF EXISTS "+h.Dialect.Quote(h.enumName(on)), at)
	case (c.Name == "create" || c.Name == "drop") && on.Short() == "Table":
		if table := h.tableOf(on, 0, "name"); c.Name == "drop" {
			h.DropTable(table, h.Switch(c, "checkfirst", false), false, at)
		} else if !h.Switch(c, "checkfirst", false) || h.Table(table) == nil {
			h.createTable(table, on.Args[min(2, len(on.Args)):], h.Place(on.Node))
		}
	case c.Name == "exists" && on.Short() == "Table":
		return h.Has(h.tableOf(on, 0, "name"), nil)
	case c.Name == "create_all", c.Name == "drop_all":
		h.DoubtTable(eval.Hole, "it makes or drops the tables of a MetaData", at)
	}
	return c.Receiver
}
