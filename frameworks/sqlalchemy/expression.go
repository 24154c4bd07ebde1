package sqlalchemy

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// claimed marks a member that a statement reports, so that it is not reported by itself too.
type claimed struct{ node *ir.Node }

// sourceFor returns the query's source for a model, which becomes the first if there is none yet.
func sourceFor(c *orm.Call, m *orm.Entity) *orm.Source {
	if found := c.Query.SourceOf(m); found != nil {
		return found
	}
	if main := c.Query.Main(); main.Entity == nil && !c.Query.Loose {
		main.Entity, main.Derived = m, false
		return main
	}
	return c.Query.Join(&orm.Source{Entity: m})
}

// terms records the columns and relationships in an expression.
func terms(c *orm.Call, root *ir.Node) {
	root.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Call && n.ShortName() == "text" && isAlchemy(c.Extern(n.Kids[0])) {
			c.Fragment(c.Constant(n.Arg(0, "text")), orm.AsOrder)
		}
		if n.Kind == ir.Call && orm.Among(n.ShortName(), "select query exists") && c.ValueOf(n).Is(orm.Builder) {
			return false
		}
		if n.Kind == ir.Call && strings.HasSuffix(n.ShortName(), "load") {
			loadedByName(c, n)
		}
		if n.Kind != ir.Member || resolve.IsCallee(n) {
			return true
		}
		c.Notes[claimed{n}] = true
		v := c.ValueOf(n)
		switch {
		case !v.Is(orm.Column):
			return true
		case v.Field.Link == nil:
			c.With(c.On.Doubted(v.Doubt)).Use(sourceFor(c, v.Entity)).Names(v.Field.Name != "", false, v.Field.Column)
		case n.Up.Kind == ir.Binary: // compared with a row, by its key alone
		case v.Field.Link.To() != nil:
			if v.Field.Link.Through != nil {
				c.Use(sourceFor(c, v.Field.Link.Through()))
			}
			c.Use(sourceFor(c, v.Field.Link.To()))
		}
		return false
	})
}

// loadedByName links the relationships in joinedload("a.b").joinedload("c"), which versions before 2.0 accept.
// It returns the model at the end of the path, or nil.
func loadedByName(c *orm.Call, option *ir.Node) *orm.Entity {
	fault.Bound()
	m, path := c.Entity(), option.Arg(0, "")
	if path == nil || path.Kind != ir.String {
		return nil
	}
	if callee := option.Kids[0]; callee.Kind == ir.Member && callee.Kids[0].Kind == ir.Call {
		m = loadedByName(c, callee.Kids[0])
	}
	for name := range strings.SplitSeq(path.Text, ".") {
		f, _ := alchemyMember(c.Scan, m, name)
		if f == nil || f.Link == nil {
			return nil
		}
		c.At(option, c.On).Refers(f, name)
		m = f.Link.To()
	}
	return m
}

// columnsOf returns the columns behind attributes.
func columnsOf(c *orm.Call, m *orm.Entity, names []string) (found []string) {
	for _, name := range names {
		if f, _ := alchemyMember(c.Scan, m, name); f != nil {
			found = append(found, f.Column) // a relationship sets columns that are not known
		} else if !c.Provides(m, name) {
			found = append(found, name)
		}
	}
	return found
}

// columnsGiven returns the columns that keywords set.
func columnsGiven(c *orm.Call, m *orm.Entity) (names []string) {
	c.Keywords(func(name string, _ *ir.Node) { names = append(names, name) })
	return columnsOf(c, m, names)
}

// assignments returns the columns that values(...) or update({...}) sets.
func assignments(c *orm.Call, given *ir.Node) (names []string) {
	if given != nil && given.Kind == ir.Map {
		for _, pair := range given.Items() {
			if pair.Kind != ir.Pair {
				names = append(names, "")
			} else if key := c.ValueOf(pair.Kids[0]); key.Is(orm.Column) {
				names = append(names, key.Field.Column)
			} else {
				names = append(names, columnsOf(c, c.Entity(), []string{c.TextOf(pair.Kids[0], "")})...)
			}
		}
		return names
	}
	return columnsOf(c, c.Entity(), orm.Keys(c.Constant(given)))
}

// keywordsOf returns the columns that keywords set, if the method is the one of that name.
func keywordsOf(c *orm.Call, method string) []string {
	if c.Name != method {
		return nil
	}
	return columnsGiven(c, c.Entity())
}

func alchemyAttribute(c *orm.Call) *orm.Value {
	m := c.Entity()
	switch {
	case c.On.Kind == orm.Row && m != nil:
		return c.Mapped(alchemyMember(c.Scan, m, c.Name))
	case c.On.Kind == orm.Builder && c.Name == "items":
		return c.On
	case c.On.Kind != orm.Class && c.On.Kind != orm.Columns || m == nil:
		return nil
	case c.On.Kind == orm.Class && orm.Among(c.Name, "c columns"):
		return &orm.Value{Kind: orm.Columns, Entity: m, Doubt: c.On.Doubt}
	case c.Name == "__table__":
		return c.On
	case c.On.Kind == orm.Class && c.Name == "query":
		on := c.Start(m)
		on.Query.Lazy = true
		on.Use(on.Query.Main())
		return on.On
	}
	f, owner := alchemyMember(c.Scan, m, c.Name)
	if f == nil {
		if strings.HasPrefix(c.Name, "_") || c.Name == "metadata" || c.Declared(m.Class, c.Name, true) != nil || c.Declared(m.Class, c.Name, false) != nil {
			return nil
		}
		f, owner = &orm.Field{Column: c.Name}, m
	}
	c.Refers(f, c.Name)
	switch {
	case c.Notes[claimed{c.Node}] != nil:
	case f.Column != "":
		c.Attribute(owner, f.Column, f.Name != "", false)
	case f.Link != nil && f.Link.Through != nil && f.Link.Through() != nil: // as in a loader option that is made apart from its query
		c.Declaration(f.Link.Through())
	}
	return &orm.Value{Kind: orm.Column, Entity: owner, Field: f, Doubt: c.On.Doubt}
}
