package orm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/statement"
)

// sqlalchemy is SQLAlchemy's Core and ORM, with Flask-SQLAlchemy and SQLModel.
var sqlalchemy = &orm{
	name: "sqlalchemy", lang: ir.Python, manifests: pythonManifests, dependency: "sqlalchemy", imported: "sqlalchemy", maps: true, untyped: true,
	define: alchemyModel, typed: alchemyType, method: alchemyMethod, function: alchemyFunction, member: alchemyAttribute, marks: alchemyMarks,
}

func alchemyType(s *scan, v resolve.Value) *value {
	if v.Kind != resolve.Extern || !isAlchemy(v.Name) || !among(ir.LastSegment(v.Name), "Query() Select()") {
		return nil
	}
	found := building(s.modelOf(v.Arg(0).Decl), nil)
	found.query.loose = true
	return found
}

// alchemyFunction interprets the functions that start a statement, the methods of a session, and a model's constructor.
func alchemyFunction(c *call) *value {
	callee := c.node.Kids[0]
	if callee.Kind != ir.Var && callee.Kind != ir.Member {
		return nil
	}
	fn := c.Value(callee)
	if made := c.typed(fn); made.is(class) {
		c = c.with(made)
		v := c.made(made.model, c.columnsGiven(made.model))
		v.record.open = v.record.open || len(c.positional()) > 0
		return v
	}
	switch {
	case fn.Kind == resolve.Extern && isAlchemy(fn.Name):
		c.name, c.on = ir.LastSegment(fn.Name), &value{doubt: fn.Doubt}
	case callee.Kind == ir.Member && (fn.Kind == resolve.Unknown || fn.Loose) && looksLikeSession(callee.Kids[0].ShortName()) && c.value(c.arg(0, "")) != nil:
		c.on = &value{doubt: byName}
	default:
		return nil
	}
	return c.onSession()
}

func looksLikeSession(name string) bool {
	name = strings.ToLower(strings.Trim(name, "_"))
	return strings.HasSuffix(name, "session") || among(name, "db s sess conn connection")
}

func (c *call) onSession() *value {
	first := c.arg(0, "")
	switch c.name {
	case "Table", "table":
		return c.table()
	case "select", "query":
		return c.selecting()
	case "aliased", "with_polymorphic":
		return c.value(first)
	case "insert", "update", "delete", "bulk_insert_mappings", "bulk_update_mappings", "get", "get_one", "get_or_404", "refresh":
		target := c.value(first)
		if target == nil && (first == nil || c.name == "get" || c.name == "refresh") {
			return nil
		}
		return c.about(target).writingOrGetting()
	case "add", "merge", "add_all", "bulk_save_objects":
		c.adding(first)
		return c.value(first)
	case "execute", "exec", "scalars", "scalar", "stream", "stream_scalars", "first_or_404", "one_or_404", "paginate":
		given := c.value(first)
		if !given.is(builder) {
			return nil
		}
		if on := c.with(given); given.query.inserted != nil && c.arg(1, "params") != nil {
			on.values(c.columnsOf(on.model(), keys(c.constant(c.arg(1, "params")))))
		}
		if c.name == "scalar" || strings.HasSuffix(c.name, "_404") {
			return given.element()
		}
		return given
	default:
		return nil
	}
}

// about returns a call on a new builder of the model that a value, which may be nil, is about.
func (c *call) about(target *value) *call {
	if target == nil {
		return c.with(building(nil, c.on.doubt))
	}
	return c.with(building(target.subject(), c.on.doubt.Weaker(target.doubt)))
}

func (c *call) writingOrGetting() *value {
	switch c.name {
	case "insert":
		c.q.inserted = c.insert(statement.Insert, nil, true)
	case "bulk_insert_mappings":
		c.insert(statement.Insert, c.columnsOf(c.model(), keys(c.constant(c.arg(1, "mappings")))), false)
	case "bulk_update_mappings":
		c.end(statement.Update).writes(c.columnsOf(c.model(), keys(c.constant(c.arg(1, "mappings"))))...)
	case "update":
		c.end(statement.Update)
	case "delete":
		c.remove()
	default:
		return c.fetch(row)
	}
	return c.on
}

func (c *call) adding(n *ir.Node) {
	fault.Bound()
	if n != nil && n.Kind == ir.List {
		for _, item := range n.Items() {
			c.adding(item)
		}
		return
	}
	v := c.value(n)
	if v.is(rows) {
		v = &value{kind: row, model: v.model, doubt: v.doubt}
	} else if !v.is(row) {
		v = &value{kind: row}
	}
	c.persist(v)
	c.parents(v.model, save)
}

// selecting starts a query from models, tables and columns.
func (c *call) selecting() *value {
	on := c.start(nil)
	on.q.loose = false
	args := c.positional()
	if len(args) == 1 && args[0].Kind == ir.List {
		args = args[0].Items()
	}
	on.q.projected, on.q.scalar = true, true
	for i, arg := range args {
		switch v := c.value(arg); {
		case v.is(class) && i == 0:
			on.on = on.on.doubted(v.doubt)
			on.q.main().model, on.q.projected, on.q.scalar, on.q.lazy = v.model, false, len(args) > 1, true
			on.use(on.q.main())
		case v.is(class):
			on.whole(on.sourceFor(v.model))
		default:
			on.terms(arg)
		}
	}
	if on.model() == nil && slices.ContainsFunc(args, func(n *ir.Node) bool { return n.Kind == ir.Var && c.value(n) == nil }) {
		on.end(statement.Select).All = true
	} else if on.model() == nil {
		on.q.main().derived = true
	}
	return on.on
}

// sourceFor returns the query's source for a model, which becomes the first if there is none yet.
func (c *call) sourceFor(m *model) *source {
	if found := c.q.sourceOf(m); found != nil {
		return found
	}
	if main := c.q.main(); main.model == nil && !c.q.loose {
		main.model, main.derived = m, false
		return main
	}
	return c.q.join(&source{model: m})
}

// claimed marks a member that a statement reports, so that it is not reported by itself too.
type claimed struct{ node *ir.Node }

// terms records the columns and relationships in an expression.
func (c *call) terms(root *ir.Node) {
	root.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Call && n.ShortName() == "text" && isAlchemy(c.extern(n.Kids[0])) {
			c.fragment(c.constant(n.Arg(0, "text")), asOrder)
		}
		if n.Kind == ir.Call && among(n.ShortName(), "select query exists") && c.value(n).is(builder) {
			return false
		}
		if n.Kind != ir.Member || resolve.IsCallee(n) {
			return true
		}
		c.notes[claimed{n}] = true
		v := c.value(n)
		switch {
		case !v.is(column):
			return true
		case v.field.link == nil:
			c.with(c.on.doubted(v.doubt)).use(c.sourceFor(v.model)).name(v.field.name != "", false, v.field.column)
		case n.Up.Kind == ir.Binary: // compared with a row, by its key alone
		case v.field.link.to() != nil:
			if v.field.link.through != nil {
				c.use(c.sourceFor(v.field.link.through()))
			}
			c.use(c.sourceFor(v.field.link.to()))
		}
		return false
	})
}

// columnsOf returns the columns behind attributes.
func (c *call) columnsOf(m *model, names []string) (found []string) {
	for _, name := range names {
		if f, _ := c.alchemyMember(m, name); f == nil {
			found = append(found, name)
		} else {
			found = append(found, f.column) // a relationship sets columns that are not known
		}
	}
	return found
}

// columnsGiven returns the columns that keywords set.
func (c *call) columnsGiven(m *model) (names []string) {
	c.keywords(func(name string, _ *ir.Node) { names = append(names, name) })
	return c.columnsOf(m, names)
}

// assignments returns the columns that values(...) or update({...}) sets.
func (c *call) assignments(given *ir.Node) (names []string) {
	if given != nil && given.Kind == ir.Map {
		for _, pair := range given.Items() {
			if pair.Kind != ir.Pair {
				names = append(names, "")
			} else if key := c.value(pair.Kids[0]); key.is(column) {
				names = append(names, key.field.column)
			} else {
				names = append(names, c.columnsOf(c.model(), []string{c.text(pair.Kids[0], "")})...)
			}
		}
		return names
	}
	return c.columnsOf(c.model(), keys(c.constant(given)))
}

// values gives the columns of an insert or an update that was started without them.
func (c *call) values(names []string) {
	d := c.q.inserted
	if d == nil {
		c.end(statement.Update).writes(names...)
		return
	}
	d.writes(names...)
	shape := &d.Inserts[0]
	shape.Columns, shape.Open = add(shape.Columns, names...), slices.Contains(names, "") || c.model() == nil
}

func alchemyAttribute(c *call) *value {
	m := c.model()
	switch {
	case c.on.kind == row && m != nil:
		return c.mapped(c.alchemyMember(m, c.name))
	case c.on.kind == builder && c.name == "items":
		return c.on
	case c.on.kind != class && c.on.kind != columns || m == nil:
		return nil
	case c.on.kind == class && among(c.name, "c columns"):
		return &value{kind: columns, model: m, doubt: c.on.doubt}
	case c.name == "__table__":
		return c.on
	case c.on.kind == class && c.name == "query":
		on := c.start(m)
		on.q.lazy = true
		on.use(on.q.main())
		return on.on
	}
	f, owner := c.alchemyMember(m, c.name)
	if f == nil {
		if strings.HasPrefix(c.name, "_") || c.name == "metadata" || c.declared(m.class, c.name, true) != nil || c.declared(m.class, c.name, false) != nil {
			return nil
		}
		f, owner = &field{column: c.name}, m
	}
	if f.column != "" && c.notes[claimed{c.node}] == nil {
		c.attribute(owner, f.column, f.name != "", false)
	}
	return &value{kind: column, model: owner, field: f, doubt: c.on.doubt}
}

func alchemyMethod(c *call) *value {
	switch {
	case c.isReplaced():
		return nil
	case c.on.kind == builder:
		return c.onStatement()
	case c.on.kind != class:
		return nil
	case c.name == "alias":
		return c.on
	case c.name == "select":
		on := c.start(c.on.model)
		on.q.lazy = true
		return on.onStatement()
	case among(c.name, "insert update delete"):
		return c.start(c.on.model).writingOrGetting()
	default:
		return nil
	}
}

func (c *call) onStatement() *value {
	switch c.name {
	case "values", "update":
		c.values(append(c.assignments(c.arg(0, "values")), c.keywordsOf("values")...))
	case "on_conflict_do_update", "on_duplicate_key_update":
		if d := c.q.inserted; d != nil {
			d.writes(append(c.assignments(cmp.Or(c.arg(-1, "set_"), c.arg(0, ""))), c.keywordsOf("on_duplicate_key_update")...)...)
		}
	case "delete":
		c.remove()
	case "append", "extend", "remove", "clear", "add":
		switch removes := c.name == "remove" || c.name == "clear"; {
		case c.q.link == nil:
		case c.q.pivot == nil:
			c.insert(save, nil, true)
		case removes:
			c.pair(statement.Delete, nil)
		default:
			c.pair(statement.Insert, []string{""})
		}
		return &value{}
	case "filter_by":
		last := c.q.sources[len(c.q.sources)-1]
		c.use(last).name(false, false, c.columnsGiven(last.model)...)
	case "join", "outerjoin", "select_from", "join_from":
		for _, arg := range c.positional() {
			if v := c.value(arg); v.is(class) {
				c.use(c.sourceFor(v.model))
			}
		}
	case "with_entities", "with_only_columns":
		c.q.projected, c.q.scalar = true, true
	case "select", "all":
		c.q.lazy = c.q.lazy || c.q.link != nil
	case "count", "exists":
		c.end(statement.Select)
		return &value{}
	case "first", "one", "one_or_none", "scalar", "scalar_one", "scalar_one_or_none", "get", "get_or_404", "first_or_404", "one_or_404":
		return c.on.element()
	default:
	}
	for _, arg := range c.node.Args() {
		c.terms(arg)
	}
	return c.on
}

// keywordsOf returns the columns that keywords set, if the method is the one of that name.
func (c *call) keywordsOf(method string) []string {
	if c.name != method {
		return nil
	}
	return c.columnsGiven(c.model())
}
