package orm

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// lookUp records the columns along a path such as "maker__name__startswith".
func (c *call) lookUp(path string, written bool) {
	parts := strings.Split(strings.TrimPrefix(path, "-"), "__")
	if path == "" {
		c.use(c.q.main()).Open = true
	}
	if path == "" || parts[0] == "?" || slices.Contains(c.q.aliases, parts[0]) {
		return
	}
	for i, part := range parts {
		from := c.q.main()
		f, owner := c.djangoMember(c.model(), part, true)
		if f == nil {
			if i == 0 && part != "pk" || i > 0 && !isLookup(part) {
				c.use(from).name(false, written, part, part+"_id") // a field that the model has lost
			}
			return
		}
		if owner != c.model() {
			from = &source{model: owner}
		}
		// A look-up that stops at a relation, or at its key, compares the near side's column.
		stops := i+1 == len(parts) || isLookup(parts[i+1]) || among(parts[i+1], "id pk")
		switch {
		case f.link == nil || stops && f.column != "":
			c.use(from).name(true, written, f.column)
			return
		case stops && f.link.through != nil:
			c.use(&source{model: f.link.through()}).reads(f.link.between...)
			return
		}
		if c = c.with(c.cross(from, f.link)); c.model() == nil {
			return
		}
	}
}

func isLookup(name string) bool {
	return among(name, "exact iexact contains icontains in gt gte lt lte startswith istartswith endswith iendswith range isnull regex iregex")
}

// filter interprets conditions: keywords, and Q objects from a position on.
func (c *call) filter(position int) {
	c.keywords(func(name string, given *ir.Node) {
		if name != "klass" {
			c.lookUp(name, false)
			c.expressionOf(given, false)
		}
	})
	for i, arg := range c.positional() {
		if i >= position && !c.expressionOf(arg, false) {
			c.use(c.q.main()).Open = true
		}
	}
}

// fields interprets arguments that name fields, or compute results from them.
func (c *call) fields(all bool) {
	for i, arg := range c.positional() {
		if (all || i == 0 || c.name == "latest" || c.name == "earliest") && c.name != "contains" && !c.expressionOf(arg, true) {
			if arg.Kind == ir.Spread {
				arg = arg.Kids[0]
			}
			for _, name := range texts(c.constant(arg)) {
				c.lookUp(name, false)
			}
		}
	}
	c.keywords(func(name string, given *ir.Node) {
		c.expressionOf(given, false)
		c.q.aliases = add(c.q.aliases, name)
	})
}

func (c *call) related() {
	for _, arg := range c.positional() {
		if arg.Kind == ir.Call && arg.ShortName() == "Prefetch" {
			arg = arg.Arg(0, "lookup")
		}
		for _, path := range add(nil, texts(c.constant(arg))...) {
			on := c
			for part := range strings.SplitSeq(path, "__") {
				f, _ := c.djangoMember(on.model(), part, c.name == "select_related")
				if f == nil || f.link == nil || f.link.to() == nil {
					break
				}
				on = on.with(on.cross(on.q.main(), f.link))
				on.fetch(rows)
			}
		}
	}
}

// expressionOf records the fields in Q, F, Count and the like, and reports whether an argument, which may be nil, is wholly of those.
// With names, a string is a field's name.
func (c *call) expressionOf(n *ir.Node, names bool) bool {
	fault.Bound()
	if n == nil || c.depth > deepest {
		return false
	}
	c.depth++
	defer func() { c.depth-- }()
	switch n.Kind {
	case ir.String:
		if names {
			c.lookUp(n.Text, false)
		}
		return names
	case ir.Binary, ir.Unary:
		known := true
		for _, kid := range n.Kids {
			known = c.expressionOf(kid, false) && known
		}
		return known
	case ir.Var:
		return c.variableExpression(n)
	case ir.Call:
		return c.callExpression(n)
	default:
		return false
	}
}

type following struct {
	call *ir.Node
	def  *ir.Def
}

func (c *call) variableExpression(n *ir.Node) bool {
	fault.Bound()
	sources := n.Reaching().Sources()
	known := len(sources) > 0
	for _, def := range sources {
		binder, pattern := def.Node.Binder()
		if binder == nil || binder.Kind != ir.Assign || pattern != def.Node {
			known = false
		} else if k := (following{c.node, def}); c.notes[k] == nil {
			c.notes[k] = true
			known = c.expressionOf(binder.Kids[1], false) && known
			if binder.Text != "" {
				known = c.variableExpression(def.Node) && known
			}
		}
	}
	return known
}

func (c *call) callExpression(n *ir.Node) bool {
	callee, name := n.Kids[0], n.ShortName()
	if among(name, "asc desc") && callee.Kind == ir.Member {
		return c.expressionOf(callee.Kids[0], false)
	}
	if outside := c.extern(callee); !strings.HasPrefix(outside, "django.db.models.") && !strings.HasPrefix(outside, "django.contrib.postgres.") || strings.Contains(outside, "()") {
		return false
	}
	c.at(n, c.on).keywords(func(key string, given *ir.Node) {
		if (name == "Q" || name == "When") && key != "then" && !strings.HasPrefix(key, "_") {
			c.lookUp(key, false)
		}
		c.expressionOf(given, key == "then")
	})
	for i, arg := range c.at(n, c.on).positional() {
		names := !among(name, "Value OuterRef RawSQL SearchQuery") && (i == 0 || among(name, "Concat Coalesce Greatest Least SearchVector"))
		if !c.expressionOf(arg, names) && (name == "Q" || name == "F" || name == "RawSQL") {
			c.use(c.q.main()).Open = true
		}
	}
	return true
}
