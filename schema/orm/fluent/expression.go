package fluent

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// starred is the key of a note that a query selects every column of some table.
type starred struct{ q *orm.Query }

// Piece returns the value of a call that makes a piece of SQL, such as raw("lower(name)"). It is read when a query takes it.
func Piece(c *orm.Call) *orm.Value {
	return &orm.Value{Kind: orm.Column, Entity: &orm.Entity{Site: c.Node}}
}

// Columns reads arguments in which a string is a column.
func (b *Builder) Columns(c *orm.Call, args []*ir.Node, frame string) {
	fault.Bound()
	for _, n := range args {
		switch {
		case !orm.IsGiven(n):
		case n.Kind == ir.List || n.Kind == ir.Spread:
			b.Columns(c, n.Items(), frame)
		case n.Kind == ir.Choice:
			b.Columns(c, n.Kids[1:], frame)
		case n.Kind == ir.Map:
			for _, pair := range n.Items() {
				if pair.Kind != ir.Pair {
					b.Columns(c, pair.Kids, frame)
				} else if key := pair.Kids[0].Text; frame != orm.AsOrder || key == "column" {
					b.alias(c, key)
					b.Columns(c, pair.Kids[1:], frame)
				}
			}
		case b.expression(c, n, frame):
			if n.Kind == ir.Declared && !b.Subqueries {
				b.Columns(c, c.Returns(n.Decl()), frame)
			}
		default:
			b.names(c, c.Constant(n), frame)
		}
	}
}

// names records the columns in a string, a list of strings, or a map from aliases to strings.
func (b *Builder) names(c *orm.Call, v eval.Value, frame string) {
	for _, option := range v.Options() {
		items := []eval.Value{option}
		if option.Kind == eval.List || option.Kind == eval.Map && frame != orm.AsOrder {
			if items = option.Items(); option.Open() {
				items = append(items, eval.Value{})
			}
		}
		for _, item := range items {
			if site := orm.SiteOf(item); item.Kind != eval.Number && item.Kind != eval.Bool && item.Kind != eval.Null && (site == nil || !b.expression(c, site, frame)) {
				item.Likely = item.Likely || option.Likely
				b.mention(c, item, false)
			}
		}
	}
}

func (b *Builder) alias(c *orm.Call, name string) {
	c.Query.Aliases = orm.Add(c.Query.Aliases, b.naming(c.Scan).Spell(name)...)
}

// mention records "name", "table.name", "name as alias" or "name desc", as the database is sent it.
func (b *Builder) mention(c *orm.Call, v eval.Value, written bool) {
	for _, option := range v.Options() {
		if option.Kind != eval.String {
			c.Mention(option, written)
			continue
		}
		name, alias := orm.CutAlias(option.Text)
		name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(name, "excluded."), " asc"), " desc")
		b.alias(c, alias)
		dot, naming := strings.LastIndexByte(name, '.')+1, b.naming(c.Scan)
		if name[dot:] == "*" {
			if c.Name != "count" && !strings.HasPrefix(c.Name, "fn.") {
				b.star(c, name[:dot])
			}
			continue
		}
		spellings := naming.Spell(name[dot:])
		for _, column := range spellings {
			c.Mention(eval.Value{Kind: eval.String, Text: naming.Spell(name[:dot])[0] + column, Likely: option.Likely || len(spellings) > 1}, written)
		}
	}
}

// star records that every column is read: of the table that the qualifier, with its dot, names, or else of all.
func (b *Builder) star(c *orm.Call, qualifier string) {
	c.Notes[starred{c.Query}] = true
	c.Mention(eval.Str(b.naming(c.Scan).Spell(qualifier)[0]+"*"), false)
}

// Values reads arguments in which a string is a value, for the expressions among them.
func (b *Builder) Values(c *orm.Call, args ...*ir.Node) {
	fault.Bound()
	for _, n := range args {
		switch {
		case n == nil:
		case n.Kind == ir.List || n.Kind == ir.Map || n.Kind == ir.Spread:
			b.Values(c, n.Items()...)
		case n.Kind == ir.Pair || n.Kind == ir.Choice:
			b.Values(c, n.Kids[1:]...)
		case b.expression(c, n, orm.AsCondition) && n.Kind == ir.Declared && !b.Subqueries:
			b.Values(c, c.Returns(n.Decl())...)
		}
	}
}

// expression reads a callback, a subquery or a piece of SQL, and reports whether the node is one.
func (b *Builder) expression(c *orm.Call, n *ir.Node, frame string) bool {
	fault.Bound()
	if ir.String <= n.Kind && n.Kind <= ir.Concat {
		return false
	}
	given := marked(c.On, "", "")
	if b.Subqueries {
		given = inner(c)
	}
	if c.Bind(given, n) {
		return true
	}
	v := c.ValueOf(n)
	if v != nil && v.Field != nil {
		b.alias(c, v.Field.Column)
	}
	switch {
	case v.Is(orm.Builder):
		if q := v.Query; q != c.Query && q.Outer == nil && !c.Query.IsInside(q) {
			q.Outer = c.Query
		}
	case v.Is(orm.Column) && v.Entity.Site != nil && v.Doubt == nil && c.Depth < orm.Deepest:
		c.Depth++
		b.piece(c, v.Entity.Site, frame)
		c.Depth--
	case v.Is(orm.Column):
		c.Use(c.Query.Main()).Open = true
	default:
		return takesBuilder(c, n)
	}
	return true
}

// takesBuilder reports whether a node names a function whose parameter is declared as a builder. That is read where it stands.
func takesBuilder(c *orm.Call, n *ir.Node) bool {
	fn := c.Value(n)
	return fn.Kind == resolve.Func && len(fn.Decl.Params) > 0 && c.Typed(c.Param(fn.Decl, 0)).Is(orm.Builder)
}

// inner returns a new builder for a subquery.
func inner(c *orm.Call) *orm.Value {
	v := orm.Building(nil, c.On.Doubt)
	v.Query.Outer = c.Query
	return v
}

// piece reads the call that made a piece of SQL.
func (b *Builder) piece(c *orm.Call, site *ir.Node, frame string) {
	fault.Bound()
	switch args, name := site.Args(), site.ShortName(); {
	case len(args) == 0:
	case IsTagged(site):
		c.Fragment(Template(args[0], func(hole *ir.Node) string { b.Values(c, hole); return "?" }), frame)
	case name == "raw":
		b.raw(c, args, frame)
	case name == "ref" || name == "id":
		for _, text := range orm.Texts(c.Constant(args[len(args)-1])) {
			column, _, _ := strings.Cut(text, ":") // a path into JSON follows
			if len(args) > 1 {
				column = c.TextOf(args[len(args)-2], eval.Hole) + "." + column
			}
			b.mention(c, eval.Str(column), false)
		}
	case site.Kids[0].Kind == ir.Member && site.Kids[0].Kids[0].ShortName() == "fn" && !b.Subqueries:
		if name == "agg" {
			args = args[1:]
		}
		within := c.With(c.On)
		within.Name = "fn." + name
		b.Columns(within, args, frame)
	default:
		b.Values(c, args...)
	}
}

// IsTagged reports whether a call is a tagged template, as sql`...` is.
func IsTagged(call *ir.Node) bool {
	return call.Kind == ir.Call && len(call.Args()) == 1 && call.Args()[0].Kind == ir.Concat && call.Args()[0].End == call.End
}

// Template returns the text of a tagged template, with what fill gives in place of each substitution.
func Template(template *ir.Node, fill func(hole *ir.Node) string) eval.Value {
	var text strings.Builder
	for _, part := range template.Kids {
		if part.Kind == ir.String {
			text.WriteString(part.Text)
		} else {
			text.WriteString(fill(part))
		}
	}
	return eval.Str(text.String())
}

// raw reads SQL and its bindings, of which ?? and :name: stand for names, and ? and :name for values.
func (b *Builder) raw(c *orm.Call, args []*ir.Node, frame string) {
	fault.Bound()
	if len(args) == 0 || b.expression(c, args[0], frame) {
		return
	}
	bindings := args[1:]
	if len(bindings) == 1 && (bindings[0].Kind == ir.List || bindings[0].Kind == ir.Map) {
		bindings = bindings[0].Items()
	}
	for _, option := range c.Constant(args[0]).Options() {
		if option.Kind != eval.String {
			c.Fragment(option, frame)
			continue
		}
		text, rest := option.Text, option.Text
		for _, n := range bindings {
			isName := false
			if n.Kind == ir.Pair {
				mark := ":" + n.Kids[0].Text + ":"
				isName, text, n = strings.Contains(text, mark), strings.ReplaceAll(text, mark, "?"), n.Kids[1]
			} else {
				_, rest, _ = strings.Cut(rest, "?")
				rest, isName = strings.CutPrefix(rest, "?")
			}
			if isName {
				b.Columns(c, []*ir.Node{n}, frame)
			} else {
				b.Values(c, n)
			}
		}
		if strings.Contains(rest, "??") {
			c.Use(c.Query.Main()).Open = true
		}
		c.Fragment(eval.Value{Kind: eval.String, Text: strings.ReplaceAll(text, "??", "?"), Likely: option.Likely}, frame)
	}
}

// Conditions reads a column with its operator and values, a map from columns to values, or a callback that groups conditions.
func (b *Builder) Conditions(c *orm.Call, args []*ir.Node) {
	if len(args) == 0 || len(args) == 1 && b.Subqueries && c.Bind(c.On, args[0]) {
		return
	}
	if first := args[0]; first.Kind == ir.Map || len(args) == 1 && first.Kind != ir.List && c.ValueOf(first) == nil && c.Constant(first).Kind == eval.Map {
		for _, key := range orm.Keys(c.Constant(first)) {
			b.mention(c, eval.Str(key), false)
		}
		b.Values(c, first)
	} else {
		b.Columns(c, args[:1], orm.AsCondition)
	}
	b.Values(c, args[1:]...)
}

// Entry returns the value that an object literal, which may be nil, has for a key; or nil.
func Entry(object *ir.Node, key string) *ir.Node {
	if object != nil && object.Kind == ir.Map {
		for _, pair := range object.Items() {
			if pair.Kind == ir.Pair && pair.Kids[0].Kind == ir.String && pair.Kids[0].Text == key {
				return pair.Kids[1]
			}
		}
	}
	return nil
}
