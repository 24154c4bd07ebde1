package models

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// lookUp records the columns along a path such as "maker__name__startswith".
func lookUp(c *orm.Call, path string, written bool) {
	parts := strings.Split(strings.TrimPrefix(path, "-"), "__")
	if path == "" {
		c.Use(c.Query.Main()).Open = true
	}
	if path == "" || parts[0] == "?" || slices.Contains(c.Query.Aliases, parts[0]) {
		c.Explain(c.Node, parts[0])
		return
	}
	for i, part := range parts {
		from := c.Query.Main()
		f, owner := djangoMember(c.Scan, c.Entity(), part, true)
		if i == 0 && (c.Query.Loose || c.On.Own != nil) {
			c = unlessAnnotated(c, f, part)
		}
		if f == nil {
			if i == 0 && part != "pk" || i > 0 && !isLookup(part) {
				c.Use(from).Names(false, written, part, part+"_id") // a field that the model has lost
			}
			return
		}
		c.Refers(f, part)
		if owner != c.Entity() {
			from = &orm.Source{Entity: owner}
		}
		// A look-up that stops at a relation, or at its key, compares the near side's column.
		stops := i+1 == len(parts) || isLookup(parts[i+1]) || orm.Among(parts[i+1], "id pk")
		switch {
		case f.Link == nil || stops && f.Column != "":
			c.Use(from).Names(true, written, f.Column)
			return
		case stops && f.Link.Through != nil:
			between := c.Use(&orm.Source{Entity: f.Link.Through()})
			between.Reads(f.Link.Between...)
			between.Declares = c.Query.Listed
			return
		}
		if c = c.With(c.Cross(from, f.Link)); c.Entity() == nil {
			return
		}
	}
}

func isLookup(name string) bool {
	return orm.Among(name, "exact iexact contains icontains in gt gte lt lte startswith istartswith endswith iendswith range isnull regex iregex")
}

// filter interprets conditions: keywords, and the Q objects among some arguments.
func filter(c *orm.Call, args []*ir.Node) {
	c.Keywords(func(name string, given *ir.Node) {
		if name != "klass" {
			lookUp(c, name, false)
			expressionOf(c, given, false)
		}
	})
	for _, arg := range args {
		if !arg.Is(ir.Keyed) && !expressionOf(c, arg, false) {
			c.Use(c.Query.Main()).Open = true
		}
	}
}

// readFields interprets arguments that name fields, or compute results from them.
func readFields(c *orm.Call, args []*ir.Node, _ string) {
	for _, arg := range args {
		if !arg.Is(ir.Keyed) && !expressionOf(c, arg, true) {
			if arg.Kind == ir.Spread {
				arg = arg.Kids[0]
			}
			for _, name := range orm.Texts(c.Constant(arg)) {
				lookUp(c, name, false)
			}
		}
	}
	c.Keywords(func(name string, given *ir.Node) {
		expressionOf(c, given, false)
		c.Query.Aliases = orm.Add(c.Query.Aliases, name)
	})
}

func loadRelated(c *orm.Call) {
	for _, arg := range c.Positional() {
		if arg.Kind == ir.Call && arg.ShortName() == "Prefetch" {
			c.Query.Aliases = orm.Add(c.Query.Aliases, c.TextOf(arg.Arg(-1, "to_attr"), ""))
			arg = arg.Arg(0, "lookup")
		}
		for _, path := range orm.Add(nil, orm.Texts(c.Constant(arg))...) {
			on := c
			for part := range strings.SplitSeq(path, "__") {
				f, _ := djangoMember(c.Scan, on.Entity(), part, c.Name == "select_related")
				if f == nil || f.Link == nil {
					break
				}
				on.Refers(f, part)
				if on = on.With(on.Cross(on.Query.Main(), f.Link)); on.Entity() == nil {
					break
				}
				on.Fetch(orm.Rows)
			}
		}
	}
}

// expressionOf records the fields in Q, F, Count and the like, and reports whether an argument, which may be nil, is wholly of those.
// With names, a string is a field's name.
func expressionOf(c *orm.Call, n *ir.Node, names bool) bool {
	fault.Bound()
	if n == nil || c.Depth > orm.Deepest {
		return false
	}
	c.Depth++
	defer func() { c.Depth-- }()
	switch n.Kind {
	case ir.String:
		if names {
			lookUp(c, n.Text, false)
		}
		return names
	case ir.Binary, ir.Unary:
		known := true
		for _, kid := range n.Kids {
			known = expressionOf(c, kid, false) && known
		}
		return known
	case ir.Var:
		return variableExpression(c, n)
	case ir.Call:
		return callExpression(c, n)
	default:
		return false
	}
}

type following struct {
	call *ir.Node
	def  *ir.Def
}

func variableExpression(c *orm.Call, n *ir.Node) bool {
	fault.Bound()
	sources := n.Reaching().Sources()
	known := len(sources) > 0
	for _, def := range sources {
		binder, pattern := def.Node.Binder()
		if binder == nil || binder.Kind != ir.Assign || pattern != def.Node {
			known = false
		} else if k := (following{c.Node, def}); c.Notes[k] == nil {
			c.Notes[k] = true
			known = expressionOf(c, binder.Kids[1], false) && known
			if binder.Text != "" {
				known = variableExpression(c, def.Node) && known
			}
		}
	}
	return known
}

func callExpression(c *orm.Call, n *ir.Node) bool {
	callee, name := n.Kids[0], n.ShortName()
	if orm.Among(name, "asc desc") && callee.Kind == ir.Member {
		return expressionOf(c, callee.Kids[0], false)
	}
	if outside := c.Extern(callee); !strings.HasPrefix(outside, "django.db.models.") && !strings.HasPrefix(outside, "django.contrib.postgres.") || strings.Contains(outside, "()") {
		return false
	}
	c.At(n, c.On).Keywords(func(key string, given *ir.Node) {
		if (name == "Q" || name == "When") && key != "then" && !strings.HasPrefix(key, "_") {
			lookUp(c, key, false)
		}
		expressionOf(c, given, key == "then")
	})
	for i, arg := range c.At(n, c.On).Positional() {
		names := !orm.Among(name, "Value OuterRef RawSQL SearchQuery") && (i == 0 || orm.Among(name, "Concat Coalesce Greatest Least SearchVector"))
		if !expressionOf(c, arg, names) && (name == "Q" || name == "F" || name == "RawSQL") {
			c.Use(c.Query.Main()).Open = true
		}
	}
	return true
}
