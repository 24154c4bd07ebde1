package orm

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
)

// ReadColumns interprets arguments that give columns.
func (c *Call) ReadColumns(args []*ir.Node, frame string) {
	for _, n := range args {
		c.readColumn(n, frame)
	}
}

// columnsFor returns the columns behind names of the entity's fields. Any other name is a column's.
func (c *Call) columnsFor(names []string) []string {
	for i, name := range names {
		if f, _ := c.Entity().Field(name); f != nil {
			names[i] = f.Column
		}
	}
	return names
}

// subquery reports whether an argument is a builder, or a callback that fills a new one.
func (c *Call) subquery(n *ir.Node) bool {
	inner := Building(nil, c.On.Doubt)
	if inner.Query.Outer = c.Query; c.Bind(inner, n) {
		return true
	}
	given := c.ValueOf(n)
	if given.Is(Builder) && given.Query != c.Query && given.Query.Outer == nil && !c.Query.IsInside(given.Query) {
		given.Query.Outer = c.Query
	}
	return given.Is(Builder)
}

// readColumn interprets an argument that gives columns: names, raw SQL, subqueries, or a list of them.
func (c *Call) readColumn(n *ir.Node, frame string) {
	if n == nil || c.subquery(n) {
		return
	}
	for _, v := range c.Constant(n).Options() {
		items := []eval.Value{v}
		if v.Kind == eval.List || v.Kind == eval.Map {
			items = v.Items()
			c.Query.Aliases = Add(c.Query.Aliases, slices.DeleteFunc(Keys(v), func(string) bool { return v.Kind == eval.List })...)
		}
		if v.Open() {
			items = append(items, eval.Value{})
		}
		for _, item := range items {
			if !c.rawSQL(item, frame) && !c.subquery(SiteOf(item)) {
				c.Mention(item, false)
			}
		}
	}
}

// rawSQL reads the SQL of a call that wraps some, and reports whether the value is that.
func (c *Call) rawSQL(v eval.Value, frame string) bool {
	if v.From == nil || !c.orm.Raw.Has(v.From.Short()) && !c.orm.Raw.Has(v.From.Name) {
		return false
	}
	c.Fragment(v.From.Arg(0, "value"), frame)
	return true
}

// ReadCondition interprets a column with its operator and values, a map from columns to values, or a list of such conditions.
func (c *Call) ReadCondition(args []*ir.Node) {
	if len(args) == 0 {
		return
	}
	first := args[0]
	if v := c.Constant(first); v.Kind != eval.Map && v.Kind != eval.List {
		c.readColumn(first, AsCondition)
	} else {
		for _, e := range v.Entries() {
			if conditions := e.Value.Items(); e.Key.Kind != eval.String && len(conditions) > 0 {
				e.Key = conditions[0]
			}
			c.Mention(e.Key, false)
		}
		c.Use(c.Query.Main()).Open = c.Use(c.Query.Main()).Open || v.Open()
	}
	for _, arg := range args[1:] {
		if !c.subquery(arg) && arg.Kind == ir.Call && c.orm.Raw.Has(arg.ShortName()) {
			c.rawSQL(c.Constant(arg), AsCondition)
		}
	}
}

// SiteOf returns the closure or the call that made a value, or nil.
func SiteOf(v eval.Value) *ir.Node {
	switch {
	case v.Kind == eval.Func:
		return v.Decl.Site
	case v.From != nil:
		return v.From.Node
	default:
		return nil
	}
}
