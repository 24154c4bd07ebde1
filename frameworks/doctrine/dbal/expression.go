package dbal

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// Pieces returns the texts that some arguments put in a query: strings, and the operands of $qb->expr()->eq(...) and its like.
// An unknown value stands for one that could not be read.
func Pieces(s *orm.Scan, args []*ir.Node) []eval.Value {
	r := &pieces{Scan: s, seen: map[*ir.Node]bool{}}
	for _, n := range args {
		r.read(n)
	}
	return r.found
}

type pieces struct {
	*orm.Scan
	seen  map[*ir.Node]bool
	found []eval.Value
}

func (r *pieces) read(n *ir.Node) {
	fault.Bound()
	if n == nil || r.seen[n] {
		return
	}
	r.seen[n] = true
	v := r.Constant(n)
	switch {
	case n.Kind == ir.Named || n.Kind == ir.Spread:
		r.read(n.Kids[0])
	case n.Kind == ir.List:
		r.each(n.Items())
	case n.IsCall() && orm.Among(n.ShortName(), "literal quote createNamedParameter createPositionalParameter getDQL getSQL"):
	case n.IsCall() && r.isExpression(n):
		if n.Kind == ir.Call && n.Kids[0].Kind == ir.Member && orm.Among(n.ShortName(), "with add") {
			r.read(n.Kids[0].Kids[0])
		}
		args := n.Args()
		switch name := n.ShortName(); {
		case name == "comparison" || name == "Comparison":
			args = []*ir.Node{n.Arg(0, "x"), n.Arg(2, "y")}
		case orm.Among(name, "in notIn OrderBy"): // the rest are values
			args = args[:min(1, len(args))]
		}
		r.each(args)
	case v.Kind == eval.List && !v.Open():
		r.found = append(r.found, v.Items()...)
	case v.Kind == eval.Number || v.Kind == eval.Bool || v.Kind == eval.Null:
	case n.Kind == ir.Var && !slices.ContainsFunc(v.Options(), func(o eval.Value) bool { return o.Kind == eval.String }):
		r.variable(n)
	default:
		r.found = append(r.found, v.Options()...)
	}
}

func (r *pieces) each(nodes []*ir.Node) {
	fault.Bound()
	for _, n := range nodes {
		r.read(n)
	}
}

func (r *pieces) isExpression(call *ir.Node) bool {
	name := r.Extern(call)
	if strings.Contains(name, "::expr()::") || strings.HasPrefix(name, `Doctrine\`) && strings.Contains(name, "Expr") {
		return true
	}
	callee := call.Kids[0]
	return callee.Kind == ir.Member && callee.Kids[0].ShortName() == "expr"
}

// variable reads what a variable was given, and what was added to it since.
func (r *pieces) variable(n *ir.Node) {
	fault.Bound()
	sources := n.Reaching().Sources()
	if len(sources) == 0 {
		r.found = append(r.found, eval.Value{})
	}
	for _, def := range sources {
		if binder, pattern := def.Node.Binder(); binder != nil && binder.Kind == ir.Assign && pattern == def.Node {
			r.read(binder.Kids[1])
		} else {
			r.found = append(r.found, eval.Value{})
		}
	}
	isOurs := func(kid *ir.Node) bool { return kid.Kind == ir.Var && kid.Variable() == n.Variable() }
	n.Variable().Owner.Body.Walk(func(kid *ir.Node) bool {
		switch {
		case kid.Kind == ir.Call && kid.Kids[0].Kind == ir.Member && isOurs(kid.Kids[0].Kids[0]):
			r.each(kid.Args())
		case kid.Kind == ir.Assign && kid.Kids[0].Kind == ir.Index && isOurs(kid.Kids[0].Kids[0]):
			r.read(kid.Kids[1])
		}
		return true
	})
}
