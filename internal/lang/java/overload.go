package java

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// phase is one round of the search for an applicable method, as in section 15.12.2 of the language specification.
type phase uint8

const (
	bySubtyping phase = iota
	byBoxing
	byVarargs
)

// argument is what a method is chosen by. Those of a method reference have no node.
type argument struct {
	node *ir.Node
	resolve.Value
}

func isLambda(n *ir.Node) bool { return n.Kind == ir.Declared && n.Decl().Kind == ir.Closure }

func isFunction(n *ir.Node) bool { return isLambda(n) || n.IsCall() && n.Is(ir.Reference) }

type chosenFor struct{ call *ir.Node }

// chosen returns what a call may run, the likeliest first: Funcs, a Class without constructors, or Externs.
func chosen(r *resolve.Resolver, call *ir.Node) []resolve.Value {
	return r.Once(chosenFor{call}, func() resolve.Value {
		return resolve.Value{Args: choose(r, call, candidates(r, call))}
	}).Args
}

func choose(r *resolve.Resolver, call *ir.Node, overloads []resolve.Value) []resolve.Value {
	fault.Bound()
	switch {
	case len(overloads) == 1 && (!isFunc(overloads[0]) || call.Is(ir.Reference) || resolve.Accepts(overloads[0], call)):
		return overloads
	case call.Is(ir.Reference):
		return chooseReferenced(r, call, overloads)
	}
	overloads = slices.DeleteFunc(slices.Clone(overloads), func(fn resolve.Value) bool { return isFunc(fn) && !resolve.Accepts(fn, call) })
	switch {
	case len(overloads) == 0:
		return []resolve.Value{{}}
	case len(overloads) == 1:
		return overloads
	}
	args := make([]argument, len(call.Args()))
	for i, n := range call.Args() {
		args[i] = argument{n, standalone(r, n)}
	}
	return chooseBy(r, args, overloads)
}

// chooseBy weighs the declared overloads against those that outside supertypes may add.
func chooseBy(r *resolve.Resolver, args []argument, overloads []resolve.Value) []resolve.Value {
	declared := slices.DeleteFunc(slices.Clone(overloads), func(fn resolve.Value) bool { return !isFunc(fn) })
	outside := slices.IndexFunc(overloads, func(fn resolve.Value) bool { return !isFunc(fn) })
	found := applicable(r, args, declared)
	if len(found) > 1 && exactly(r, args, found[0]) && applies(r, args, found[0], bySubtyping) == yes {
		found = found[:1]
	}
	var doubt *graph.Doubt
	for _, arg := range args {
		doubt = doubt.Weaker(arg.Doubt)
	}
	switch {
	case len(found) == 0 && outside >= 0:
		return overloads[outside : outside+1]
	case len(found) == 0: // the program does not compile, or a type was misjudged
		return []resolve.Value{{}}
	case outside >= 0 && (len(found) > 1 || !exactly(r, args, found[0])):
		doubt = doubt.Weaker(outsideOverload)
	}
	if len(found) > 1 {
		found = likeliestOf(r, args, found)
	}
	for i := range found {
		found[i] = found[i].Doubted(doubt)
	}
	return found
}

// likeliestOf narrows overloads to the one that asks least of the arguments that are not known,
// if there is just one. An unknown value stands for the others.
func likeliestOf(r *resolve.Resolver, args []argument, overloads []resolve.Value) []resolve.Value {
	if overloads[0].Decl.File.Library {
		return overloads
	}
	costs := make([]int, len(overloads))
	for i, fn := range overloads {
		for at, arg := range args {
			costs[i] += surprise(r, arg, fn, at)
		}
	}
	best := slices.Index(costs, slices.Min(costs))
	if slices.Contains(costs[best+1:], costs[best]) {
		return overloads
	}
	return []resolve.Value{overloads[best].Doubted(likeliest), {}}
}

// surprise rates how unlikely an argument is to suit a parameter: outside code seldom gives the
// corpus's own classes or arrays, and gives strings more often than anything else.
func surprise(r *resolve.Resolver, arg argument, fn resolve.Value, at int) int {
	p := byBoxing
	if variadic(fn.Decl) {
		p = byVarargs
	}
	switch want := erasure(r, wanted(r, fn.Decl, at, p)); {
	case arg.node != nil && isFunction(arg.node):
		return int(yes - relation{r: r}.implements(arg.node, want))
	case !opaque(arg.Value):
		return int(yes - relation{r: r}.converts(arg.Value, want, true))
	case p == byVarargs && at >= len(fn.Decl.Params)-1, want.Kind == resolve.Array:
		return 2
	case want.Kind == resolve.Instance && !want.Decl.File.Library && arg.Loose && len(arg.Args) == 0:
		return 2
	case isLang(want, "String"):
		return 0
	default:
		return 1
	}
}

// exactly reports whether the arguments have the very types of the parameters, so that no other method can fit better.
func exactly(r *resolve.Resolver, args []argument, fn resolve.Value) bool {
	if len(args) != len(fn.Decl.Params) {
		return false
	}
	for i, arg := range args {
		// A type parameter may have more bounds than its erasure, and an inferred type may yield to another target.
		if arg.IsTypeParam() || arg.Kind == resolve.Intersection || inferred(r, arg.node) ||
			!sameErasure(r, arg.Value, r.Subst(paramType(r, fn.Decl, i), fn.Env)) {
			return false
		}
	}
	return true
}

// applicable returns the methods that may be the one. A phase ends the search if a method is
// sure to apply in it, and such a method rules out all that are less specific.
func applicable(r *resolve.Resolver, args []argument, overloads []resolve.Value) (found []resolve.Value) {
	for p := bySubtyping; p <= byVarargs; p++ {
		var sure, possible []resolve.Value
		for _, fn := range overloads {
			switch applies(r, args, fn, p) {
			case yes:
				sure = append(sure, fn)
			case maybe:
				possible = append(possible, fn)
			case no:
			}
		}
		for _, fn := range slices.Concat(sure, possible) {
			beats := func(rival resolve.Value) bool {
				return rival.Decl != fn.Decl && asSpecific(r, rival, fn, len(args), p) == yes && asSpecific(r, fn, rival, len(args), p) == no
			}
			if !slices.ContainsFunc(sure, beats) && !slices.ContainsFunc(found, func(have resolve.Value) bool { return have.Decl == fn.Decl }) {
				found = append(found, fn)
			}
		}
		if len(sure) > 0 {
			break
		}
	}
	return found
}

// openParams returns the type parameters that a call of fn infers.
func openParams(fn resolve.Value) []*ir.Decl {
	if fn.Decl.Kind == ir.Constructor && len(fn.Env) == 0 {
		return slices.Concat(fn.Decl.TypeParams(), fn.Decl.Parent.TypeParams())
	}
	return fn.Decl.TypeParams()
}

func variadic(fn *ir.Decl) bool {
	return len(fn.Params) > 0 && fn.Params[len(fn.Params)-1].Flags&ir.Variadic != 0
}

// wanted returns the declared type of the i'th argument of a call.
func wanted(r *resolve.Resolver, fn *ir.Decl, i int, p phase) resolve.Value {
	switch last := len(fn.Params) - 1; {
	case p == byVarargs && i >= last:
		return r.Value(fn.Params[last].Type).Named(nil)
	case i > last:
		return resolve.Value{}
	default:
		return paramType(r, fn, i)
	}
}

func applies(r *resolve.Resolver, args []argument, fn resolve.Value, p phase) verdict {
	if n := len(fn.Decl.Params); p == byVarargs && (!variadic(fn.Decl) || len(args) < n-1) || p != byVarargs && len(args) != n {
		return no
	}
	rel, all := relation{r: r, open: openParams(fn)}, yes
	for i := 0; i < len(args) && all != no; i++ {
		want := r.Subst(wanted(r, fn.Decl, i, p), fn.Env)
		if n := args[i].node; n != nil && isFunction(n) {
			all = min(all, rel.implements(n, want))
			continue
		}
		rel.pliant = args[i].node != nil && inferred(r, args[i].node)
		all = min(all, rel.converts(args[i].Value, want, p != bySubtyping))
	}
	// Arguments that each fit a type parameter may still disagree on it.
	if len(rel.open) > 0 && !independent(r, fn, len(args), p) {
		return min(all, maybe)
	}
	return all
}

// independent reports whether no type parameter is fixed by one argument and needed by another.
func independent(r *resolve.Resolver, fn resolve.Value, args int, p phase) bool {
	for _, param := range openParams(fn) {
		rel, uses, nested := relation{open: []*ir.Decl{param}}, 0, false
		for i := range args {
			if want := wanted(r, fn.Decl, i, p); rel.mentionsOpen(want) {
				uses, nested = uses+1, nested || !rel.isOpen(want)
			}
		}
		if uses > 1 && nested {
			return false
		}
	}
	return true
}

// asSpecific tells whether whatever a takes could be passed on to b.
func asSpecific(r *resolve.Resolver, a, b resolve.Value, args int, p phase) verdict {
	if p == byVarargs {
		args = max(args, len(a.Decl.Params), len(b.Decl.Params))
	}
	rel, all := relation{r: r, open: openParams(b)}, yes
	for i := range args {
		all = min(all, rel.converts(r.Subst(wanted(r, a.Decl, i, p), a.Env), r.Subst(wanted(r, b.Decl, i, p), b.Env), false))
	}
	return all
}
