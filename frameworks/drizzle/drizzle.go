// Package drizzle is the Go code for Drizzle, whose methods orm.yaml lists. Tables are values (table.go), and so are their
// columns: pets.name is a use of that column wherever it stands. This file follows those values, query.go reads the
// SQL-like queries, and relational.go those under db.query.
//
// It imports schema/orm and its package fluent, schema/statement and usage, and internal packages. A query on a
// connection whose type is not known is derived, and one on a table that is not known may use any table.
package drizzle

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/orm/fluent"
)

// Library is Drizzle, for the ORM engine.
var Library = &orm.Library{
	Name: "drizzle", Define: func(*orm.Scan, *orm.Entity) bool { return false }, Typed: typed, Function: function, Method: method,
	Member: member, File: computedColumns, Marks: marks,
}

// Hooks are what the rules in orm.yaml name.
var Hooks = model.Hooks{
	"drizzle.select": selecting, "drizzle.start": start, "drizzle.from": from, "drizzle.values": values, "drizzle.set": set,
	"drizzle.returning": returning, "drizzle.clause": clause,
}

// within returns a name of the library without its module, or "".
func within(full string) string {
	module, name, _ := strings.Cut(full, ".")
	if module != "drizzle-orm" && !strings.HasPrefix(module, "drizzle-orm/") {
		return ""
	}
	return name
}

// typed knows a connection, and a table by the call that declared it. A connection's Field is the key of a note that holds its schema.
func typed(s *orm.Scan, v resolve.Value) *orm.Value {
	name := within(v.Name)
	switch made := v.Node; {
	case v.Kind != resolve.Extern || name == "":
	case s.Rules().Declares(orm.Handle, name):
		db := &orm.Value{Kind: orm.Handle, Field: &orm.Field{}}
		if s.Notes[db.Field] = v.Arg(0); made != nil && made.IsCall() && len(made.Args()) > 0 {
			s.DependOnBody(made.In)
			if schema := fluent.Entry(made.Args()[len(made.Args())-1], "schema"); schema != nil {
				s.Notes[db.Field] = s.Value(schema)
			}
		}
		return db
	case made != nil && made.IsCall() && strings.HasSuffix(name, "()") && declaresTable(strings.TrimSuffix(name, "()")):
		return s.ValueOf(made)
	}
	return nil
}

func function(c *orm.Call) *orm.Value {
	callee := c.Node.Kids[0]
	switch name := within(c.Extern(callee)); {
	case declaresTable(name):
		return declare(c, name)
	case orm.Among(name, "alias aliasedTable getTableColumns getColumns getViewSelectedFields"):
		return c.ValueOf(c.Arg(0, ""))
	case name == "sql" && fluent.IsTagged(c.Node):
		template(c, c.Node, "")
		return nil
	case callee.Kind != ir.Member:
		return nil
	}
	if on := callee.Kids[0]; orm.Among(c.Name, "findMany findFirst") && on.Kind == ir.Member && on.Kids[0].Kind == ir.Member && orm.Among(on.Kids[0].Text, "query _query") {
		return find(c, on.Kids[0].Kids[0], on.Text)
	}
	rule, _ := c.Rules().Find(c.Name, 0, orm.Handle)
	if rule == nil || rule.Hook == "" || c.Value(callee).Kind == resolve.Func {
		return nil
	}
	table := c.Arg(0, "")
	if next := c.Node.Up; rule.Hook == "drizzle.select" {
		if table = nil; next != nil && next.Kind == ir.Member && next.Text == "from" && resolve.IsCallee(next) {
			table = next.Up.Arg(0, "")
		}
	}
	if c.ValueOf(table).Is(orm.Class) || table != nil && table.Kind != ir.String && orm.Among(callee.Kids[0].ShortName(), "db tx trx") && fluent.IsUntyped(c.Scan, callee.Kids[0]) {
		return method(c.With(&orm.Value{Kind: orm.Handle, Doubt: orm.ByName}))
	}
	return nil
}

func method(c *orm.Call) *orm.Value {
	if c.On.Kind == orm.Class {
		return c.On // enableRLS, and a view's as and existing
	}
	v, known := c.Apply()
	if known || c.On.Kind != orm.Builder {
		return v
	}
	if v, known = c.Awaited(); known {
		return v
	}
	return c.Unfollowed()
}

// taken is the key of a note that a query has read a node, which is then no use of its own.
type taken struct{ n *ir.Node }

func member(c *orm.Call) *orm.Value {
	m := c.On.Entity
	if m == nil || c.On.Kind != orm.Class && c.On.Kind != orm.Row || strings.HasPrefix(c.Name, "$") || c.Name == "_" {
		return nil
	}
	f, _ := m.Field(c.Name)
	switch {
	case f == nil && c.On.Kind == orm.Row && linkOf(c.Scan, m, c.Name) != nil:
		l := linkOf(c.Scan, m, c.Name)
		return &orm.Value{Kind: orm.RowsIf(l.Many), Entity: l.To(), Doubt: c.On.Doubt}
	case f == nil && orm.Among(c.Name, strings.Join(c.On.Computed(), " ")):
		c.Explain(c.Node, c.Name)
	case f == nil:
		undeclared(c, c.Aside(&orm.Source{Entity: m}, false, nil), m, c.Name, false)
	case c.Notes[taken{c.Node}] == nil:
		c.Attribute(m, f.Column, true, false)
	}
	if f == nil || c.On.Kind == orm.Row {
		return nil
	}
	return &orm.Value{Kind: orm.Column, Entity: m, Field: f, Doubt: c.On.Doubt}
}

// undeclared records a key that a table does not declare. It may be that of a column which the table has lost, or of one that was not read.
func undeclared(c *orm.Call, d *orm.Draft, m *orm.Entity, key string, written bool) {
	column, _ := cased(c.Scan, key)
	d.Names(false, written, column)
	d.Open = d.Open || m == nil || m.Partial || m.Table == ""
}

// computedColumns notes each table[key], which may be any of the table's columns.
func computedColumns(s *orm.Scan) {
	s.Current.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Index {
			if table := s.ValueOf(n.Kids[0]); table.Is(orm.Class) {
				c := s.At(n, table)
				d := c.Aside(&orm.Source{Entity: table.Entity}, false, nil)
				for _, key := range orm.Texts(s.Constant(n.Kids[1])) {
					d.Reads(columnOf(c, d, table.Entity, key, false)...)
				}
			}
		}
		return true
	})
}

// columnOf returns the column that a table declares under a key; "" for a key that is not known; or none.
func columnOf(c *orm.Call, d *orm.Draft, m *orm.Entity, key string, written bool) []string {
	if f, _ := m.Field(key); f != nil {
		return []string{f.Column}
	}
	if key == "" {
		return []string{""}
	}
	undeclared(c, d, m, key, written)
	return nil
}
