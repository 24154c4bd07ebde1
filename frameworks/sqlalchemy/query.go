// Package sqlalchemy is the Go code for SQLAlchemy's Core and ORM, with Flask-SQLAlchemy and SQLModel, whose methods
// orm.yaml lists. It reads mapped classes and tables, and the expressions that are made of their columns.
//
// It imports schema/orm and statement, and internal packages. Every argument of a statement's method is searched for columns, with or without a rule.
package sqlalchemy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Library is SQLAlchemy, for the ORM engine.
var Library = &orm.Library{
	Name: "sqlalchemy", Define: alchemyModel, Typed: alchemyType, Method: alchemyMethod, Function: alchemyFunction, Member: alchemyAttribute, Marks: alchemyMarks,
}

// Hooks are what the rules in orm.yaml name.
var Hooks = model.Hooks{
	"sqlalchemy.table":       declareTable,
	"sqlalchemy.select":      selecting,
	"sqlalchemy.same":        func(c *orm.Call) *orm.Value { return c.ValueOf(c.Arg(0, "")) },
	"sqlalchemy.add":         func(c *orm.Call) *orm.Value { adding(c, c.Arg(0, "")); return c.ValueOf(c.Arg(0, "")) },
	"sqlalchemy.execute":     execute,
	"sqlalchemy.get":         get,
	"sqlalchemy.insert":      writing(func(c *orm.Call) { c.Query.Inserted = c.Insert(statement.Insert, nil, true) }),
	"sqlalchemy.update":      writing(func(c *orm.Call) { c.End(statement.Update) }),
	"sqlalchemy.delete":      writing(func(c *orm.Call) { c.Remove() }),
	"sqlalchemy.bulk_insert": writing(func(c *orm.Call) { c.Insert(statement.Insert, mappings(c), false) }),
	"sqlalchemy.bulk_update": writing(func(c *orm.Call) { c.End(statement.Update).Writes(mappings(c)...) }),

	"sqlalchemy.values": func(c *orm.Call) {
		setValues(c, append(assignments(c, c.Arg(0, "values")), keywordsOf(c, "values")...))
	},
	"sqlalchemy.on_conflict": onConflict,
	"sqlalchemy.filter_by":   filterBy,
	"sqlalchemy.join":        join,
	"sqlalchemy.project":     func(c *orm.Call) { c.Query.Projected, c.Query.Scalar = true, true },
	"sqlalchemy.all":         func(c *orm.Call) { c.Query.Lazy = c.Query.Lazy || c.Query.Link != nil },
	"sqlalchemy.one":         func(c *orm.Call) *orm.Value { return c.On.Element() },
	"sqlalchemy.select_all":  selectAll,
	"sqlalchemy.add_related": func(c *orm.Call) { c.Insert(orm.Save, nil, true) },
	"sqlalchemy.add_pair":    func(c *orm.Call) { c.Pair(statement.Insert, []string{""}) },
	"sqlalchemy.remove_pair": func(c *orm.Call) { c.Pair(statement.Delete, nil) },
}

func alchemyType(s *orm.Scan, v resolve.Value) *orm.Value {
	if v.Kind != resolve.Extern || !isAlchemy(v.Name) || !s.Rules().Declares(orm.Builder, ir.LastSegment(v.Name)) {
		return nil
	}
	found := orm.Building(s.EntityOf(v.Arg(0).Decl), nil)
	found.Query.Loose = true
	return found
}

// alchemyFunction interprets the functions that start a statement, the methods of a session, and a model's constructor.
func alchemyFunction(c *orm.Call) *orm.Value {
	callee := c.Node.Kids[0]
	if callee.Kind != ir.Var && callee.Kind != ir.Member {
		return nil
	}
	fn := c.Value(callee)
	if made := c.Typed(fn); made.Is(orm.Class) {
		c = c.With(made)
		v := c.Made(made.Entity, columnsGiven(c, made.Entity))
		v.Record.Open = v.Record.Open || len(c.Positional()) > 0 || c.SetsProperty(made.Entity)
		return v
	}
	switch {
	case fn.Kind == resolve.Extern && isAlchemy(fn.Name):
		c.Name, c.On = ir.LastSegment(fn.Name), &orm.Value{Kind: orm.Handle, Doubt: fn.Doubt}
	case callee.Kind == ir.Member && (fn.Kind == resolve.Unknown || fn.Loose) && looksLikeSession(callee.Kids[0].ShortName()) && c.ValueOf(c.Arg(0, "")) != nil:
		c.On = &orm.Value{Kind: orm.Handle, Doubt: orm.ByName}
	default:
		return nil
	}
	v, _ := c.Apply()
	return v
}

func looksLikeSession(name string) bool {
	name = strings.ToLower(strings.Trim(name, "_"))
	return strings.HasSuffix(name, "session") || orm.Among(name, "db s sess conn connection")
}

func adding(c *orm.Call, n *ir.Node) {
	fault.Bound()
	if n != nil && n.Kind == ir.List {
		for _, item := range n.Items() {
			adding(c, item)
		}
		return
	}
	v := c.ValueOf(n)
	if v.Is(orm.Rows) {
		v = &orm.Value{Kind: orm.Row, Entity: v.Entity, Doubt: v.Doubt}
	} else if !v.Is(orm.Row) {
		v = &orm.Value{Kind: orm.Row}
	}
	c.Persist(v)
	c.Parents(v.Entity, orm.Save)
}

// selecting starts a query from models, tables and columns.
func selecting(c *orm.Call) *orm.Value {
	on := c.Start(nil)
	on.Query.Loose = false
	args := c.Positional()
	if len(args) == 1 && args[0].Kind == ir.List {
		args = args[0].Items()
	}
	on.Query.Projected, on.Query.Scalar = true, true
	for i, arg := range args {
		switch v := c.ValueOf(arg); {
		case v.Is(orm.Class) && i == 0:
			on.On = on.On.Doubted(v.Doubt)
			on.Query.Main().Entity, on.Query.Projected, on.Query.Scalar, on.Query.Lazy = v.Entity, false, len(args) > 1, true
			on.Use(on.Query.Main())
		case v.Is(orm.Class):
			on.Whole(sourceFor(on, v.Entity))
		default:
			terms(on, arg)
		}
	}
	if on.Entity() == nil && slices.ContainsFunc(args, func(n *ir.Node) bool { return n.Kind == ir.Var && c.ValueOf(n) == nil }) {
		on.End(statement.Select).All = true
	} else if on.Entity() == nil {
		on.Query.Main().Derived = true
	}
	return on.On
}

// setValues gives the columns of an insert or an update that was started without them.
func setValues(c *orm.Call, names []string) {
	d := c.Query.Inserted
	if d == nil {
		c.End(statement.Update).Writes(names...)
		return
	}
	d.Writes(names...)
	shape := &d.Inserts[0]
	shape.Columns, shape.Open = orm.Add(shape.Columns, names...), slices.Contains(names, "") || c.Entity() == nil
}

func alchemyMethod(c *orm.Call) *orm.Value {
	if c.IsReplaced() {
		return nil
	}
	isStatement := c.On.Kind == orm.Builder
	v, known := c.Apply()
	if isStatement && !known {
		v = c.On
	}
	if isStatement && v == c.On {
		for _, arg := range c.Node.Args() {
			terms(c, arg)
		}
	}
	return v
}

// about returns the call on a new builder of its receiver's table, or else of its first argument's.
func about(c *orm.Call) *orm.Call {
	target := c.On
	if target.Kind != orm.Class {
		target = cmp.Or(c.ValueOf(c.Arg(0, "")), &orm.Value{})
	}
	return c.With(orm.Building(target.Subject(), c.On.Doubt.Weaker(target.Doubt)))
}

// writing returns the hook for a call that starts a statement which writes.
func writing(start func(c *orm.Call)) func(*orm.Call) *orm.Value {
	return func(c *orm.Call) *orm.Value {
		if c.On.Kind != orm.Class && c.Arg(0, "") == nil {
			return nil
		}
		c = about(c)
		start(c)
		return c.On
	}
}

func mappings(c *orm.Call) []string {
	return columnsOf(c, c.Entity(), orm.Keys(c.Constant(c.Arg(1, "mappings"))))
}

// get interprets a session's look-up by key. Much else that comes from the library has a get or a refresh too.
func get(c *orm.Call) *orm.Value {
	if first := c.Arg(0, ""); first == nil || c.ValueOf(first) == nil && orm.Among(c.Name, "get refresh") {
		return nil
	}
	return about(c).Fetch(orm.Row)
}

func execute(c *orm.Call) *orm.Value {
	given := c.ValueOf(c.Arg(0, ""))
	if !given.Is(orm.Builder) {
		return nil
	}
	if on := c.With(given); given.Query.Inserted != nil && c.Arg(1, "params") != nil {
		setValues(on, columnsOf(c, on.Entity(), orm.Keys(c.Constant(c.Arg(1, "params")))))
	}
	if c.Gives == orm.Row {
		return given.Element()
	}
	return given
}

// selectAll interprets table.select(condition).
func selectAll(c *orm.Call) *orm.Value {
	on := c.Start(c.On.Entity)
	on.Query.Lazy = true
	for _, arg := range c.Node.Args() {
		terms(on, arg)
	}
	return on.On
}

func onConflict(c *orm.Call) {
	if d := c.Query.Inserted; d != nil {
		d.Writes(append(assignments(c, cmp.Or(c.Arg(-1, "set_"), c.Arg(0, ""))), keywordsOf(c, "on_duplicate_key_update")...)...)
	}
}

func filterBy(c *orm.Call) {
	last := c.Query.Sources[len(c.Query.Sources)-1]
	c.Use(last).Names(false, false, columnsGiven(c, last.Entity)...)
}

func join(c *orm.Call) {
	for _, arg := range c.Positional() {
		if v := c.ValueOf(arg); v.Is(orm.Class) {
			c.Use(sourceFor(c, v.Entity))
		}
	}
}
