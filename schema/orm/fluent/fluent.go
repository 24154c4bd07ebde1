// Package fluent reads the query builders of JavaScript that name tables and columns in strings, as Knex and Kysely do:
//
//	db.selectFrom("pets as p").where((eb) => eb("p.name", "=", name))
//
// A library describes itself with a [Builder], and its model names the hooks in clauses.go. An argument stands either where
// a string is a column or where a string is a value (expression.go). Names may be respelled on their way to the database (naming.go).
//
// It imports schema/orm, statement and usage, and internal packages. An argument that stands for a column and is not
// understood leaves the use open, and so does a method without a rule.
package fluent

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// Builder is what sets one library apart.
type Builder struct {
	// Name is that of its model, and starts the names of its hooks and marks.
	Name string
	// Subqueries is true if a callback in place of a column or a value fills a new query. Otherwise it builds an expression of the same one.
	Subqueries bool
	// Properties returns the columns behind a property of an entity's rows, and whether the property is surely one. It may be nil.
	Properties func(s *orm.Scan, m *orm.Entity, name string) (columns []string, sure bool)
}

// invoke is the name under which a model has the rule for calling a value itself, as in knex("pets").
const invoke = "invoke"

// Method interprets a call on a value of the library.
func (b *Builder) Method(c *orm.Call) *orm.Value {
	if c.Declared(c.On.Own, c.Name, true) != nil {
		return nil
	}
	if pending(c.On) == "fn" {
		c.Name = "fn." + c.Name
	}
	switch c.On.Kind {
	case orm.Column:
		if c.Name == "as" {
			return aliased(c)
		}
		return c.On
	case orm.Handle:
		if v, known := c.Apply(); known {
			return plain(v)
		}
		c = c.Start(nil)
	case orm.Builder:
		c.On = marked(c.On, "", "")
	default:
		v, _ := c.Apply()
		return v
	}
	if v, known := c.Apply(); known {
		return v
	}
	if v, known := c.Awaited(); known {
		return v
	}
	if strings.HasPrefix(c.Name, "$") && c.Entity() != nil && c.Entity().Class != nil { // a method of the row that was awaited
		v, _ := c.With(c.Stored(orm.Row)).Apply()
		return v
	}
	return c.Unfollowed()
}

func plain(v *orm.Value) *orm.Value {
	if v == nil {
		return &orm.Value{}
	}
	return v
}

// Invoke interprets a call of a value itself, or of a method that was taken from one. It returns nil for any other value.
func (b *Builder) Invoke(c *orm.Call, callee *orm.Value) *orm.Value {
	if !callee.Is(orm.Handle) && !callee.Is(orm.Builder) {
		return nil
	}
	c = c.With(marked(callee, "", ""))
	if c.Name = pending(callee); c.Name == "" {
		c.Name = invoke
	}
	return b.Method(c)
}

// marked returns a copy of a value that stands for one of its methods, or that has an alias. Both are kept in its Field.
func marked(v *orm.Value, method, alias string) *orm.Value {
	if v.Field == nil && method+alias == "" {
		return v
	}
	twin := *v
	twin.Field = &orm.Field{Name: method, Column: alias}
	return &twin
}

func pending(v *orm.Value) string {
	if v.Field == nil {
		return ""
	}
	return v.Field.Name
}

func aliased(c *orm.Call) *orm.Value { return marked(c.On, "", c.TextOf(c.Arg(0, ""), "")) }

// Member interprets a member that is not called: a method that is kept for later, or an attribute of a row.
func (b *Builder) Member(c *orm.Call) *orm.Value {
	switch q := c.Query; {
	case c.On.Kind == orm.Row:
		return b.attribute(c)
	case c.Name == "fn" || c.Name == "dynamic":
		return marked(c.On, "fn", "")
	case c.On.Kind == orm.Handle && c.Rules().IsInert(orm.Handle, c.Name):
		return &orm.Value{}
	case c.On.Kind == orm.Handle && c.On.Own == nil && c.Node.Kind != ir.Member, q != nil && isParameter(c.Node):
		return marked(c.On, c.Name, "")
	case q == nil || c.Name == "length":
	case len(q.Sources) == 1 || !q.Scalar: // a builder that is awaited stands for its row
		return b.attribute(c.With(&orm.Value{Kind: orm.Row, Entity: c.Entity(), Record: &orm.Record{Computed: q.Aliases}, Doubt: c.On.Doubt}))
	case !q.Projected || c.Notes[starred{q}] != nil:
		for _, s := range q.Sources {
			c.Aside(s, false, orm.LikelyName).Names(false, false, b.naming(c.Scan).Spell(c.Name)...)
		}
	}
	return nil
}

// isParameter reports whether a node is part of a pattern among a function's parameters.
func isParameter(n *ir.Node) bool {
	if n.Kind != ir.Var {
		return false
	}
	binder, _ := n.Binder()
	return binder == nil
}

func (b *Builder) attribute(c *orm.Call) *orm.Value {
	m := c.On.Entity
	if f, _ := m.Field(c.Name); f != nil && f.Link != nil {
		return &orm.Value{Kind: orm.RowsIf(f.Link.Many), Entity: f.Link.To(), Doubt: c.On.Doubt}
	}
	if m == nil || strings.HasPrefix(c.Name, "$") || c.Provides(m, c.Name) {
		return nil
	}
	columns, _ := b.properties(c.Scan, m, c.Name)
	for _, column := range columns {
		if !orm.Among(column, strings.Join(c.On.Computed(), " ")) {
			c.With(c.On.Doubted(doubtOf(columns))).Attribute(m, column, false, c.Node.Kind == ir.Member && orm.IsAssigned(c.Node))
		}
	}
	return nil
}

func (b *Builder) properties(s *orm.Scan, m *orm.Entity, name string) (columns []string, sure bool) {
	names, sure := []string{name}, true
	if b.Properties != nil && m != nil {
		names, sure = b.Properties(s, m, name)
	}
	for _, each := range names {
		columns = orm.Add(columns, b.naming(s).Spell(each)...)
	}
	return columns, sure && len(columns) == 1
}

// Typed returns the connection or the builder that a type is, given the name of a type within the library.
func Typed(s *orm.Scan, v resolve.Value, within func(full string) string) *orm.Value {
	is := func(k orm.Kind) bool {
		declares := func(full string) bool { return within(full) != "" && s.Rules().Declares(k, within(full)) }
		return v.Kind == resolve.Extern && declares(v.Name) || v.Kind == resolve.Instance && !v.IsTypeParam() && s.InheritsName(v.Decl, declares)
	}
	var found *orm.Value
	switch {
	case is(orm.Handle):
		found = &orm.Value{Kind: orm.Handle}
	case is(orm.Builder):
		found = orm.Building(nil, nil)
	default:
		return nil
	}
	if v.Kind == resolve.Instance {
		found.Own = v.Decl
	}
	return found
}

// IsUntyped reports whether the resolver cannot say what an expression is.
func IsUntyped(s *orm.Scan, n *ir.Node) bool {
	v := s.Value(n)
	return v.Kind == resolve.Unknown || v.Kind == resolve.Void || v.Kind == resolve.Union || v.IsTypeParam() || v.Kind == resolve.Extern && v.Loose
}
