package squirrel

import (
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// reader reads expressions into one clause of a query: strings, predicates such as Eq{"id": 1}, and subqueries.
type reader struct {
	*orm.Call
	frame string
	seen  map[*ir.Node]bool
}

// expressions reads arguments that each give SQL.
func expressions(c *orm.Call, args []*ir.Node, frame string) {
	r := &reader{c, frame, map[*ir.Node]bool{}}
	for _, n := range args {
		r.read(n)
	}
}

// withArguments reads an expression, and the values for its placeholders.
func withArguments(c *orm.Call, args []*ir.Node, frame string) {
	if len(args) > 0 {
		expressions(c, args[:1], frame)
		operands(c, args[1:])
	}
}

// operands reads the values that are SQL: a subquery, or an Expr.
func operands(c *orm.Call, args []*ir.Node) {
	for _, n := range args {
		if n.Kind == ir.Pair {
			n = n.Kids[1]
		}
		if c.ValueOf(n).Is(orm.Builder) || member(c.Extern(n)) != "" {
			expressions(c, []*ir.Node{n}, orm.AsCondition)
		}
	}
}

func (r *reader) read(n *ir.Node) {
	fault.Bound()
	if r.seen[n] || n.Kind == ir.Null {
		return
	}
	r.seen[n] = true
	switch {
	case n.Kind == ir.Spread || n.Kind == ir.Cast || n.Kind == ir.Unary:
		r.read(n.Kids[0])
	case r.ValueOf(n).Is(orm.Builder):
		r.ReadColumns([]*ir.Node{n}, r.frame)
	case n.Kind == ir.List:
		r.each(n.Items())
	case n.Kind == ir.Map:
		for _, pair := range n.Items() {
			r.Fragment(r.Constant(pair.Kids[0]), orm.AsCondition)
		}
	case r.constant(r.Constant(n)):
	case n.Kind == ir.Var:
		r.variable(n)
	case n.Kind == ir.Call:
		r.call(n)
	default:
		r.unknown()
	}
}

func (r *reader) each(nodes []*ir.Node) {
	fault.Bound()
	for _, n := range nodes {
		r.read(n)
	}
}

func (r *reader) unknown() { r.Use(r.Query.Main()).Open = true }

// constant reads a string, a list of strings or the keys of a map, and reports whether the value is one of those.
func (r *reader) constant(v eval.Value) bool {
	var texts []eval.Value
	for _, option := range v.Options() {
		switch option.Kind {
		case eval.Map:
			for _, key := range orm.Keys(option) {
				if key == "" {
					r.unknown()
				} else {
					texts = append(texts, eval.Str(key))
				}
			}
		case eval.List:
			if texts = append(texts, option.Items()...); option.Open() {
				return false
			}
		default:
			texts = append(texts, option)
		}
	}
	for _, text := range texts {
		if text.Options()[0].Kind != eval.String {
			return false
		}
	}
	for _, text := range texts {
		r.Fragment(text, r.frame)
	}
	return true
}

// variable reads what a variable was given. A map that the evaluator has not followed may have got more keys since.
func (r *reader) variable(n *ir.Node) {
	fault.Bound()
	sources := n.Reaching().Sources()
	if len(sources) == 0 || n.Variable().Escapes {
		r.unknown()
	}
	for _, def := range sources {
		binder, pattern := def.Node.Binder()
		if binder == nil || binder.Kind != ir.Assign || pattern != def.Node {
			r.unknown()
		} else if given := binder.Kids[1]; !given.Is(ir.Implicit) {
			r.read(given)
		}
	}
	n.Variable().Owner.Body.Walk(func(kid *ir.Node) bool {
		if kid.Kind == ir.Index && kid.Kids[0].Kind == ir.Var && kid.Kids[0].Variable() == n.Variable() && orm.IsAssigned(kid) {
			if key := r.Constant(kid.Kids[1]); key.Kind == eval.String {
				r.Fragment(key, orm.AsCondition)
			} else {
				r.unknown()
			}
		}
		return true
	})
}

func (r *reader) call(n *ir.Node) {
	fault.Bound()
	fn, args := r.Value(n.Kids[0]), n.Args()
	switch name := member(fn.Name); {
	case fn.Kind == resolve.Extern && fn.Name == "append", name == "ConcatExpr" && len(args) == 1, name == "And", name == "Or", name == "Eq":
		r.each(args)
	case name == "Expr" && len(args) > 0:
		r.read(args[0])
		operands(r.Call, args[1:])
	case name == "Alias" && len(args) == 2:
		r.Query.Aliases = orm.Add(r.Query.Aliases, r.TextOf(args[1], ""))
		r.read(args[0])
	case name == "Case":
		r.each(args)
	case name != "" && n.Kids[0].Kind == ir.Member && orm.Among(n.ShortName(), "When Else"):
		r.read(n.Kids[0].Kids[0])
		r.each(args)
	case fn.Kind == resolve.Func && fn.Doubt == nil && len(r.Returns(fn.Decl)) > 0:
		r.each(r.Returns(fn.Decl))
	default:
		r.unknown()
	}
}
