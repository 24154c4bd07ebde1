package gorm

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// operands returns a call's arguments but for a context.
func operands(c *orm.Call) []*ir.Node {
	args := c.Node.Args()
	if len(args) > 0 && strings.HasPrefix(c.Extern(args[0]), "context.") {
		return args[1:]
	}
	return args
}

// modelIn returns the model of a struct, or a list of structs, that an expression gives or points to, or nil.
func modelIn(c *orm.Call, n *ir.Node) *orm.Entity {
	v := c.Value(n)
	if v.Kind == resolve.Instance && v.Decl.Kind == ir.Alias {
		v = c.Value(v.Decl.Type)
	}
	if class := orm.StructOf(v); class != nil {
		return gormModel(c.Scan, class)
	}
	return nil
}

// settleOn makes the query one of an argument's model, unless Model has named one, and returns the other arguments.
func settleOn(c *orm.Call) (rest []*ir.Node) {
	args := operands(c)
	if len(args) == 0 {
		return nil
	}
	if m := modelIn(c, args[0]); c.Query.Borrowed && m != nil && m != c.Entity() {
		*c = *c.With(c.On.Detached())
		c.Query.Main().Entity = m
	} else if c.Entity() == nil && m != nil {
		c.Query.Main().Entity, c.Query.Borrowed = m, true
	}
	return args[1:]
}

// goColumn returns the column that the name of a field, or of a column, means.
func goColumn(c *orm.Call, name string) string {
	if f, _ := c.Entity().Field(name); f != nil {
		return f.Column
	}
	return name
}

// writable returns the columns that a struct or a map gives: with all, even those of fields that are zero.
func writable(c *orm.Call, n *ir.Node, all bool) (names []string) {
	m := modelIn(c, n)
	switch literal := literalOf(n); {
	case len(c.Query.Picked) > 0 && !slices.Contains(c.Query.Picked, "*"):
		names = slices.Clone(c.Query.Picked)
	case m == nil:
		names = orm.Keys(c.Constant(n))
	case all || len(c.Query.Picked) > 0:
		if names = m.Filled(); m.Hooked {
			names = append(names, "")
		}
	case literal != nil:
		names = literalColumns(m, literal)
	default:
		c.Aside(c.Query.Main(), true, orm.NotZero).Writes(m.Filled()...)
	}
	for i := range names {
		names[i] = goColumn(c, names[i])
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(c.Query.Omitted, func(omitted string) bool { return goColumn(c, omitted) == name })
	})
}

func literalOf(n *ir.Node) *ir.Node {
	if n.Kind == ir.Unary {
		n = n.Kids[0]
	}
	if n.Kind != ir.Map && (n.Kind != ir.List || len(n.Items()) > 0) {
		return nil
	}
	return n
}

func literalColumns(m *orm.Entity, literal *ir.Node) (names []string) {
	for _, pair := range literal.Items() {
		if pair.Kind == ir.Pair {
			if f, _ := m.Field(keyName(pair)); f != nil {
				names = orm.Add(names, f.Column)
			}
		}
	}
	return names
}

// conditions interprets a piece of SQL with its arguments, a struct, a map, or a primary key.
func conditions(c *orm.Call, args []*ir.Node) {
	if len(args) == 0 || c.ValueOf(args[0]).Is(orm.Builder) {
		group(c, args)
		return
	}
	first := args[0]
	switch m, v := modelIn(c, first), c.Constant(first); {
	case m != nil && literalOf(first) != nil:
		c.Use(c.Query.Main()).Reads(literalColumns(m, literalOf(first))...)
	case m != nil:
		c.Aside(c.Query.Main(), false, orm.NotZero).Reads(m.Columns()...)
	case v.Kind == eval.Map:
		for _, name := range orm.Keys(v) {
			c.Mention(eval.Str(name), false)
		}
	case v.Kind == eval.String || v.Kind == eval.OneOf:
		c.Fragment(v, orm.AsCondition)
	case len(args) == 1 && (c.Name != "Where" && c.Name != "Or" || v.Kind == eval.Number || v.Kind == eval.List):
		c.Use(c.Query.Main()).Reads(c.Key()...)
	default:
		c.Use(c.Query.Main()).Open = true
	}
}

// group makes the conditions of an inner db.Where(...) those of the query.
func group(c *orm.Call, args []*ir.Node) {
	if len(args) > 0 {
		if inner := c.ValueOf(args[0]).Query; inner != c.Query && inner.Main().Target() == nil && !c.Query.IsInside(inner) {
			for _, d := range c.Drafts {
				if d.Query == inner {
					d.Query, d.Source = c.Query, c.Query.Main()
				}
			}
			inner.Sources = c.Query.Sources
		}
	}
}

// readList interprets strings that list columns or expressions, and returns them.
func readList(c *orm.Call, args []*ir.Node, frame string) (names []string) {
	for _, arg := range args {
		if arg.Kind == ir.Spread {
			arg = arg.Kids[0]
		}
		v := c.Constant(arg)
		items := []eval.Value{v}
		if v.Kind == eval.List && !v.Open() {
			items = v.Items()
		}
		for _, item := range items {
			if names = append(names, item.Text); item.Kind == eval.String && isUpper([]byte(item.Text), 0) && !strings.ContainsAny(item.Text, " (.,") {
				item = eval.Str(gormName(item.Text))
			}
			c.Fragment(item, frame)
		}
		if strings.ContainsAny(v.Text, "?@") {
			break // the rest are its arguments
		}
	}
	return names
}

// joins interprets the name of a relation, or JOIN clauses.
func joins(c *orm.Call, v eval.Value) {
	if name, known := v.Known(); known && !strings.Contains(name, " ") {
		c.Query.Deferred = append(slices.Clip(c.Query.Deferred), name)
		return
	}
	if c.Name != "Preload" {
		c.JoinSQL("", v)
	}
}
