package java

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Target typing. A lambda's parameters come from the call that takes it, so that call is chosen,
// and its type arguments are inferred, without looking into any expression that waits for them.

// inferred reports whether an expression's type has arguments that were inferred.
func inferred(r *resolve.Resolver, n *ir.Node) bool {
	switch {
	case !n.IsCall() || n.Is(ir.Reference):
		return false
	case n.Kind == ir.New:
		return createdType(n).Is(diamond)
	}
	return len(n.TypeArguments()) == 0 && slices.ContainsFunc(chosen(r, n), func(fn resolve.Value) bool {
		return isFunc(fn) && relation{open: openParams(fn)}.mentionsOpen(declaredResult(r, fn.Decl))
	})
}

// deferred reports whether typing an expression may need its target.
func deferred(r *resolve.Resolver, n *ir.Node) bool {
	fault.Bound()
	waits := func(kid *ir.Node) bool { return deferred(r, kid) }
	switch {
	case isFunction(n):
		return true
	case n.Kind == ir.Choice:
		return slices.ContainsFunc(n.Kids[1:], waits)
	default:
		return n.IsCall() && (len(n.Args()) == 0 || slices.ContainsFunc(n.Args(), waits)) && inferred(r, n)
	}
}

// standalone returns as much of an argument's type as can be told without its target.
func standalone(r *resolve.Resolver, n *ir.Node) resolve.Value {
	switch {
	case !deferred(r, n):
		return r.Value(n)
	case isFunction(n) || n.Kind == ir.Choice:
		return resolve.Value{}
	case n.Kind == ir.New:
		return r.Value(createdType(n))
	}
	var types []resolve.Value
	for _, fn := range chosen(r, n) {
		if !isFunc(fn) {
			return resolve.Value{}
		}
		types = append(types, capture(r.Subst(declaredResult(r, fn.Decl), newInference(r, fn).solve())).Doubted(fn.Doubt))
	}
	return agreed(types)
}

// standsAlone reports whether an expression has no target.
func standsAlone(n *ir.Node) bool {
	switch up := n.Up; {
	case up == nil:
		return false
	case up.Kind == ir.Assign:
		return up.Is(ir.Declares) && up.Kids[0].Variable().Type == nil
	default:
		return up.Kind != ir.Return && !up.IsCall() && up.Kind != ir.Choice && up.Kind != ir.List && up.Kind != ir.Case
	}
}

type expectedAt struct{ node *ir.Node }

// expected returns the type that an expression's place asks for.
func expected(r *resolve.Resolver, n *ir.Node) resolve.Value {
	fault.Bound()
	return r.Once(expectedAt{n}, func() resolve.Value {
		switch up := n.Up; {
		case up == nil, up.Kind == ir.Return && n.In.Kind != ir.Closure:
			return r.Value(n.In.Type)
		case up.Kind == ir.Return:
			if fn, ok := signature(r, expected(r, n.In.Site)); ok && !returnsNothing(fn.Decl) {
				return r.Subst(r.Value(fn.Decl.Type), fn.Env).Doubted(fn.Doubt)
			}
		case up.IsCall() && up.Kids[0] != n:
			return expectedArgument(r, up, slices.Index(up.Args(), n))
		case up.Kind == ir.Assign && !standsAlone(n) && !up.Kids[0].Is(ir.Implicit):
			return r.Value(up.Kids[0])
		case up.Kind == ir.Cast:
			return r.Value(up.Kids[1])
		case up.Kind == ir.Choice:
			return expected(r, up)
		case up.Kind == ir.Case:
			return expected(r, up.Up)
		case up.Kind == ir.List && len(up.TypeArguments()) > 0:
			return r.Value(up.TypeArguments()[0]).Arg(0)
		case up.Kind == ir.List:
			return expected(r, up).Arg(0)
		}
		return resolve.Value{}
	}).Named(nil)
}

func expectedArgument(r *resolve.Resolver, call *ir.Node, i int) resolve.Value {
	var types []resolve.Value
	for _, fn := range chosen(r, call) {
		if !isFunc(fn) {
			return fromOutside("?", fn)
		}
		want := wanted(r, fn.Decl, i, phaseOf(r, call, fn.Decl))
		types = append(types, r.Subst(want, bindings(r, call, fn, i)).Doubted(fn.Doubt))
	}
	return agreed(types)
}

// agreed returns the type that all the overloads in play give, or an unknown one.
func agreed(types []resolve.Value) resolve.Value {
	fault.Bound()
	if len(types) == 0 {
		return resolve.Value{}
	}
	t := types[0]
	for _, other := range types[1:] {
		if !sameClass(t, other) && (t.Kind != other.Kind || t.Name != other.Name || t.Kind != resolve.Array && t.Kind != resolve.Intersection) {
			return resolve.Value{}
		}
		args := make([]resolve.Value, len(t.Args))
		for i := range args {
			args[i] = agreed([]resolve.Value{t.Args[i], other.Arg(i)})
		}
		t.Args, t.Doubt = args, t.Doubt.Weaker(other.Doubt)
	}
	return t
}
