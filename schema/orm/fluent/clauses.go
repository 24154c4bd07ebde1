package fluent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

// Hooks returns the hooks for the library's model, each with the library's name and a dot before it.
func (b *Builder) Hooks() model.Hooks {
	starts := func(verb statement.Verb) func(*orm.Call) *orm.Value {
		return func(c *orm.Call) *orm.Value {
			if c.Query.Main().Target() != nil || c.Query.Main().Derived || c.On.Param != nil {
				c = c.With(inner(c))
			}
			b.from(c)
			if c.Query.Lazy = false; verb != statement.Select {
				c.End(verb)
			}
			return c.On
		}
	}
	raw := func(frame string) func(*orm.Call) { return func(c *orm.Call) { b.raw(c, c.Node.Args(), frame) } }
	hooks := model.Hooks{}
	for name, hook := range (model.Hooks{
		"from": b.from, "join": b.join, "compare": b.compare, "schema": inSchema, "with": b.with, "as": aliased, "piece": Piece,
		"select_from": starts(statement.Select), "insert_into": starts(statement.Insert), "update_table": starts(statement.Update),
		"delete_from": starts(statement.Delete), "merge_into": starts(statement.Merge),
		"insert": b.insert, "insert_columns": b.insertColumns, "set": b.set, "select_all": b.SelectAll, "run": run, "refine": refine,
		"values": func(c *orm.Call) { b.Values(c, c.Node.Args()...) }, "clone": func(c *orm.Call) *orm.Value { return c.On.Detached() },
		"raw_condition": raw(orm.AsCondition), "raw_order": raw(orm.AsOrder), "raw_join": b.rawJoin, "unplugged": b.unplugged,
	}) {
		hooks[b.Name+"."+name] = hook
	}
	return hooks
}

// Table returns an entity for a table's name as code spells it.
func (b *Builder) Table(s *orm.Scan, name string) *orm.Entity {
	spellings := b.naming(s).Spell(cmp.Or(name, usage.Hole))
	if len(spellings) == 1 {
		return orm.PlainTable(spellings[0])
	}
	m := &orm.Entity{}
	for _, each := range spellings {
		m.Options = append(m.Options, orm.PlainTable(each))
	}
	return m
}

var byShadow = graph.Plausible.Because("a WITH clause in this file has the same name")

// sources reads an argument that gives tables: "name as alias", {alias: name}, an entity, a subquery, or a list of those.
func (b *Builder) sources(c *orm.Call, n *ir.Node) (all []*orm.Source) {
	items := []*ir.Node{n}
	if n != nil && (n.Kind == ir.List || n.Kind == ir.Map) && len(n.Items()) > 0 {
		items = n.Items()
	}
	for _, item := range items {
		alias := ""
		if item != nil && item.Kind == ir.Pair {
			alias, item = item.Kids[0].Text, item.Kids[1]
		}
		s := b.source(c, item)
		s.Alias, all = b.naming(c.Scan).Spell(cmp.Or(alias, s.Alias))[0], append(all, s)
	}
	return all
}

func (b *Builder) source(c *orm.Call, n *ir.Node) *orm.Source {
	v := c.ValueOf(n)
	switch {
	case v.Is(orm.Class):
		return &orm.Source{Entity: v.Entity, Doubt: v.Doubt}
	case n == nil || v.Is(orm.Column):
		return &orm.Source{Entity: orm.PlainTable(usage.Hole), Alias: aliasOf(v)}
	case b.expression(c, n, orm.AsResults):
		return &orm.Source{Derived: true, Alias: cmp.Or(aliasOf(v), aliasWithin(c, n))}
	}
	s, options := &orm.Source{}, []*orm.Entity(nil)
	for _, option := range c.Constant(n).Options() {
		name, alias := "", ""
		if option.Kind == eval.String {
			name, alias = orm.CutAlias(option.Text)
		}
		if s.Alias = alias; option.Likely {
			s.Doubt = orm.LikelyName
		}
		if near, far := commonTable(c, name); near {
			return &orm.Source{Derived: true, Alias: cmp.Or(alias, name)}
		} else if far {
			s.Doubt = byShadow
		}
		m := b.Table(c.Scan, name)
		if options = append(options, m); m.Table == "" {
			s.Alias = cmp.Or(alias, name)
		}
	}
	if s.Entity = (&orm.Entity{Options: options}); len(options) == 1 {
		s.Entity = options[0]
	}
	return s
}

func aliasOf(v *orm.Value) string {
	if v == nil || v.Field == nil {
		return ""
	}
	return v.Field.Column
}

// aliasWithin returns the alias that a callback gives its subquery, or "".
func aliasWithin(c *orm.Call, n *ir.Node) (alias string) {
	if n.Kind == ir.Declared && n.Decl().Body != nil {
		n.Decl().Body.Walk(func(call *ir.Node) bool {
			if alias == "" && call.IsCall() && call.ShortName() == "as" {
				alias = c.TextOf(call.Arg(0, ""), "")
			}
			return alias == ""
		})
	}
	return alias
}

// commonTable reports whether a WITH clause gives a name: in the call's own statement, or in another that the call may continue.
func commonTable(c *orm.Call, name string) (near, far bool) {
	f := c.Node.File()
	clauses := orm.Noted(c.Scan, f, func() (found []*ir.Node) {
		c.DependOn(f)
		f.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Call && len(n.Args()) > 1 && orm.Among(n.ShortName(), "with withRecursive withMaterialized withNotMaterialized") {
				found = append(found, n)
			}
			return true
		})
		return found
	})
	for _, with := range clauses {
		given, _, _ := strings.Cut(c.TextOf(with.Args()[0], ""), "(")
		if name == "" || strings.TrimSpace(given) != name || with.Args()[0].Pos < c.Node.Pos && c.Node.End <= with.End && with.ShortName() != "withRecursive" {
			continue
		}
		for with.Up != nil && (with.Up.Kind == ir.Member || with.Up.Kind == ir.Call) && with.Up.Kids[0] == with {
			with = with.Up
		}
		near, far = near || with.Pos <= c.Node.Pos && c.Node.End <= with.End, far || with.In.Symbol() == c.Node.In.Symbol() || !strings.HasPrefix(with.ShortName(), "execute")
	}
	return near, far
}

// from names the query's table, and joins any others that are listed with it.
func (b *Builder) from(c *orm.Call) {
	main := c.Query.Main()
	for i, s := range b.sources(c, c.Arg(0, "")) {
		if i > 0 {
			b.add(c, s)
			continue
		}
		*main = *s
		c.Query.Loose, c.Query.Lazy = c.On.Param != nil, !s.Derived
		c.Use(main)
	}
	if schema := schemaOf(c); schema != "" && main.Entity != nil && main.Entity.Class == nil {
		main.Entity.Schema = schema
	}
}

// inSchema interprets withSchema, which may stand before or after the call that names the table.
func inSchema(c *orm.Call) {
	if m := c.Entity(); m != nil && m.Class == nil {
		m.Schema = cmp.Or(c.TextOf(c.Arg(0, ""), ""), usage.Hole)
	}
}

// schemaOf returns the schema that an earlier call of the chain names, or "".
func schemaOf(c *orm.Call) string {
	for n := c.Node; n.Kind == ir.Call || n.Kind == ir.Member; n = n.Kids[0] {
		if n.Kind == ir.Call && n.ShortName() == "withSchema" {
			return cmp.Or(c.TextOf(n.Arg(0, ""), ""), usage.Hole)
		}
	}
	return ""
}

// add joins a source. The rows of the query are then those of no one table, unless an entity's class says so.
func (b *Builder) add(c *orm.Call, s *orm.Source) {
	if m := c.Entity(); m == nil || m.Class == nil {
		c.Query.Scalar = true
	}
	if schema := schemaOf(c); schema != "" && s.Entity != nil && s.Entity.Class == nil {
		s.Entity.Schema = cmp.Or(s.Entity.Schema, schema)
	}
	c.Use(c.Query.Join(s))
}

func (b *Builder) join(c *orm.Call) {
	for _, s := range b.sources(c, c.Arg(0, "")) {
		b.add(c, s)
	}
	if args := c.Node.Args(); len(args) > 1 {
		b.between(c, args[1:])
	}
}

func (b *Builder) rawJoin(c *orm.Call) {
	s := &orm.Source{Entity: orm.PlainTable(usage.Hole)}
	b.add(c, s)
	c.Use(s).Open, c.Query.Loose = true, true
	b.raw(c, c.Node.Args(), orm.AsClause)
}

func (b *Builder) compare(c *orm.Call) { b.between(c, c.Node.Args()) }

// between reads a condition with a column on both sides.
func (b *Builder) between(c *orm.Call, args []*ir.Node) {
	switch {
	case len(args) == 0 || len(args) == 1 && c.Bind(c.On, args[0]):
	case args[0].Kind == ir.Map:
		b.Conditions(c, args[:1])
		b.Columns(c, args[:1], orm.AsCondition)
	case len(args) == 1:
		b.Columns(c, args, orm.AsCondition)
	default:
		b.Columns(c, []*ir.Node{args[0], args[len(args)-1]}, orm.AsCondition)
	}
}

// with reads the query of a WITH clause.
func (b *Builder) with(c *orm.Call) {
	args := c.Node.Args()
	switch {
	case len(args) < 2:
	case b.Subqueries:
		b.Values(c, args[len(args)-1])
	default:
		c.Bind(&orm.Value{Kind: orm.Handle, Doubt: c.On.Doubt}, args[len(args)-1])
	}
}

// unplugged returns a connection that no longer respells names.
func (b *Builder) unplugged(c *orm.Call) *orm.Value {
	if b.naming(c.Scan)[0] == AsWritten {
		return c.On
	}
	return c.On.Doubted(byNaming)
}

// SelectAll records that every column is read, of the tables that the call names or else of all.
func (b *Builder) SelectAll(c *orm.Call) {
	c.Query.Projected = true
	if c.Arg(0, "") == nil {
		b.star(c, "")
	}
	for _, table := range orm.Texts(c.Constant(c.Arg(0, ""))) {
		b.star(c, cmp.Or(table, usage.Hole)+".")
	}
}

// Written returns the columns that an object, a list of objects or a callback gives values; "" stands for unknown ones.
// Those that may not be columns are recorded as candidates.
func (b *Builder) Written(c *orm.Call, n *ir.Node) (columns []string) {
	b.Values(c, n)
	objects := []*ir.Node{n}
	if n != nil && n.Kind == ir.Declared {
		objects = c.Returns(n.Decl())
	}
	for _, object := range objects {
		for _, key := range orm.Keys(c.Constant(object)) {
			key, _, _ = strings.Cut(key[strings.LastIndexByte(key[:strings.IndexByte(key+":", ':')], '.')+1:], ":")
			if f, _ := c.Entity().Field(key); key == "" {
				columns = append(columns, "")
			} else if f == nil || f.Link == nil {
				columns = append(columns, b.written(c, key)...)
			}
		}
	}
	return columns
}

func (b *Builder) written(c *orm.Call, key string) []string {
	names, sure := b.properties(c.Scan, c.Entity(), key)
	if sure {
		return names
	}
	if len(names) == 1 {
		c.Use(c.Query.Main()).Names(false, true, names...)
		return nil
	}
	c.Aside(c.Query.Main(), true, byNaming).Names(false, true, names...)
	return []string{""}
}

func (b *Builder) insert(c *orm.Call) {
	verb := statement.Insert
	if strings.HasPrefix(c.Name, "upsert") {
		verb = statement.Merge
	}
	c.Insert(verb, b.Written(c, c.Arg(0, "")), false)
	b.returning(c, 1)
}

// insertColumns reads the list of columns that a query or a conflict names.
func (b *Builder) insertColumns(c *orm.Call) {
	if !slices.Equal(c.Query.Ends, []statement.Verb{statement.Insert}) {
		b.Columns(c, c.Node.Args(), orm.AsResults)
		return
	}
	var columns []string
	for _, name := range orm.Texts(c.Constant(c.Arg(0, ""))) {
		columns = append(columns, b.written(c, name)...)
	}
	c.Insert(statement.Insert, columns, false)
}

// set reads set({column: value}), set(column, value) and merge([columns]).
func (b *Builder) set(c *orm.Call) {
	d, args := c.End(statement.Update), c.Node.Args()
	if strings.HasSuffix(c.Name, "ById") && len(args) > 0 {
		d.Reads(c.Key()...)
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	if first := c.Constant(args[0]); first.Kind != eval.String && first.Kind != eval.List {
		d.Writes(b.Written(c, args[0])...)
		if c.Name == "update" {
			b.returning(c, 1)
		}
		b.Values(c, args[1:]...)
		return
	}
	for _, name := range orm.Texts(c.Constant(args[0])) {
		b.mention(c, eval.Str(name), true)
	}
	b.Values(c, args[1:min(2, len(args))]...)
	b.returning(c, 2)
}

func (b *Builder) returning(c *orm.Call, position int) {
	if n := c.Arg(position, ""); n != nil && n.Kind != ir.Map {
		b.Columns(c, []*ir.Node{n}, orm.AsResults)
	}
}

// run returns the rows of a query that is executed. A callback is given the query, which stands for its result.
func run(c *orm.Call) *orm.Value {
	if c.Name == "then" {
		if c.Bind(c.On, c.Arg(0, "")); len(c.Node.Args()) > 0 {
			return &orm.Value{}
		}
	}
	if c.Query.Scalar || c.Entity() == nil {
		return &orm.Value{}
	}
	return c.Stored(c.Gives)
}

// refine hands the query to a callback. Any other function may add anything to it.
func refine(c *orm.Call) {
	if args := c.Node.Args(); !c.Bind(c.On, args...) {
		c.Query.Loose = true
		if !slices.ContainsFunc(args, func(n *ir.Node) bool { return n.Kind == ir.String || takesBuilder(c, n) }) {
			c.Use(c.Query.Main()).Open = true
		}
	}
}
