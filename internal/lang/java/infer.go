package java

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// inference gathers the bounds that a call puts on the type parameters of its method.
type inference struct {
	relation
	fn     resolve.Value
	bounds []bounds
	// partial is set while some arguments are still to come.
	partial bool
}

// bounds are those of one type parameter. It is vague if a type that is not known bears on it.
type bounds struct {
	equal, lower, upper []resolve.Value
	vague               bool
}

// unconstrained names the unknown type of a parameter on which nothing bears yet: an argument is free to choose it.
const unconstrained = "unconstrained"

func (b *bounds) empty() bool { return len(b.equal)+len(b.lower)+len(b.upper) == 0 }

func newInference(r *resolve.Resolver, fn resolve.Value) *inference {
	open := openParams(fn)
	return &inference{relation: relation{r: r, open: open}, fn: fn, bounds: make([]bounds, len(open))}
}

// of returns the bounds of an open parameter, or nil for any other type.
func (in *inference) of(t resolve.Value) *bounds {
	if !in.isOpen(t) {
		return nil
	}
	return &in.bounds[slices.Index(in.open, t.Decl)]
}

func (in *inference) blur(t resolve.Value) {
	fault.Bound()
	if b := in.of(t); b != nil {
		b.vague = true
	}
	for _, arg := range t.Args {
		in.blur(arg)
	}
}

// skips reports whether a pair of types can add no bound.
func (in *inference) skips(actual, declared resolve.Value) bool {
	if opaque(actual) {
		if actual.Name != unconstrained {
			in.blur(declared)
		}
		return true
	}
	return actual.Kind == resolve.Void || in.depth > deepestType || !in.mentionsOpen(declared)
}

// below notes that an actual type is a subtype of a declared one.
func (in *inference) below(actual, declared resolve.Value) {
	fault.Bound()
	if actual = capture(actual); in.skips(actual, declared) {
		return
	}
	if b := in.of(declared); b != nil {
		b.lower = append(b.lower, actual)
		return
	}
	if declared.Kind == resolve.Array && actual.Kind == resolve.Array {
		in.below(actual.Arg(0), declared.Arg(0))
		return
	}
	line := ancestorsOf(in.r, actual)
	if i := slices.IndexFunc(line, func(a resolve.Value) bool { return sameClass(a, declared) }); i >= 0 {
		in.match(line[i], declared)
	} else {
		in.blur(declared)
	}
}

// above notes that an actual type is a supertype of a declared one.
func (in *inference) above(actual, declared resolve.Value) {
	fault.Bound()
	if actual = stripped(actual); in.skips(actual, declared) || isWildcard(actual) {
		return
	}
	if b := in.of(declared); b != nil {
		b.upper = append(b.upper, boxed(actual))
		return
	}
	if declared.Kind == resolve.Instance {
		declared = in.r.As(declared, actual.Decl)
	}
	if !sameClass(actual, declared) {
		return
	}
	in.depth++
	for i, arg := range declared.Args {
		switch have := actual.Arg(i); {
		case isWildcard(have) && have.Name == opSuper:
			in.below(have.Arg(0), stripped(arg))
		case isWildcard(have):
			in.above(have, stripped(arg))
		default:
			in.equal(have, stripped(arg))
		}
	}
	in.depth--
}

// match pairs the type arguments of two instances of one class.
func (in *inference) match(actual, declared resolve.Value) {
	in.depth++
	for i, arg := range declared.Args {
		switch have := actual.Arg(i); {
		case isWildcard(arg) && arg.Name == opSuper:
			in.above(have, arg.Arg(0))
		case isWildcard(arg):
			in.below(have, arg.Arg(0))
		default:
			in.equal(have, arg)
		}
	}
	in.depth--
}

func (in *inference) equal(actual, declared resolve.Value) {
	fault.Bound()
	if in.skips(actual, declared) {
		return
	}
	if b := in.of(declared); b != nil {
		b.equal = append(b.equal, actual)
	} else if sameClass(actual, declared) || actual.Kind == resolve.Array && declared.Kind == resolve.Array {
		in.match(actual, declared)
	}
}

// solve binds every open parameter, if only to an unknown type, and adds the receiver's bindings.
func (in *inference) solve() resolve.Env {
	env := make(resolve.Env, 0, len(in.open)+len(in.fn.Env))
	for i, param := range in.open {
		var t resolve.Value
		switch b := in.bounds[i]; {
		case len(b.equal) > 0:
			t = b.equal[0]
		case len(b.lower) > 0:
			t = leastUpper(in.r, b.lower...)
		case len(b.upper) == 1 && !isLang(b.upper[0], "Object") && param.Type == nil:
			t = b.upper[0]
		case b.empty() && !b.vague && in.partial:
			t.Name = unconstrained
		}
		if b := in.bounds[i]; b.vague && len(b.equal) == 0 && (t.Kind != resolve.Instance || !t.Decl.Is(ir.Final) || !t.Decl.File.Library) {
			t = t.Doubted(partlyInferred)
		}
		t.Exact = false
		env = append(env, resolve.Binding{Param: param, Value: t.Named(nil)})
	}
	return append(env, in.fn.Env...)
}

// bindings infers the type arguments of a call. For the sake of its argument numbered before it
// leaves out the deferred ones from there on, and takes in the call's own target; -1 asks for the call's type.
func bindings(r *resolve.Resolver, call *ir.Node, fn resolve.Value, before int) resolve.Env {
	in := newInference(r, fn)
	if len(in.open) == 0 {
		return fn.Env
	}
	if explicit := call.TypeArguments(); len(explicit) == len(in.open) {
		for i, t := range explicit {
			in.bounds[i].equal = []resolve.Value{r.Value(t)}
		}
		return in.solve()
	}
	p := phaseOf(r, call, fn.Decl)
	for i, arg := range call.Args() {
		switch want := wanted(r, fn.Decl, i, p); {
		case !in.mentionsOpen(want):
		case isLambda(arg):
			in.lambda(arg, want, before < 0 || i < before)
		case before >= 0 && i >= before && deferred(r, arg):
		case isFunction(arg):
			in.results(arg, want)
		default:
			in.argument(arg, want)
		}
	}
	in.partial = before >= 0
	in.target(call)
	return in.solve()
}

// target takes in the type that a call's place asks for. Once all arguments are in, it only fills the gaps.
func (in *inference) target(call *ir.Node) {
	if standsAlone(call) || !in.partial && !deferred(in.r, call) {
		return
	}
	fromArguments := slices.Clone(in.bounds)
	in.above(expected(in.r, call), declaredResult(in.r, in.fn.Decl))
	for i, b := range fromArguments {
		if !in.partial && (!b.empty() || b.vague) {
			in.bounds[i] = b
		}
	}
}

// argument takes in an expression. What was inferred for it may still widen, unless nothing else bears on it.
func (in *inference) argument(arg *ir.Node, want resolve.Value) {
	if !inferred(in.r, arg) {
		in.below(in.r.Value(arg), want)
		return
	}
	own := newInference(in.r, in.fn)
	own.below(in.r.Value(arg), want)
	for i, b := range own.bounds {
		in.bounds[i].lower = slices.Concat(in.bounds[i].lower, b.equal, b.lower)
		in.bounds[i].upper = append(in.bounds[i].upper, b.upper...)
		in.bounds[i].vague = in.bounds[i].vague || b.vague && len(arg.Args()) > 0
	}
}

// lambda takes in the types that a lambda's parameters spell and, if its body can be typed by now, its results.
func (in *inference) lambda(n *ir.Node, want resolve.Value, typed bool) {
	fn, ok := signature(in.r, want)
	params := n.Decl().Params
	if ok && len(params) == len(fn.Decl.Params) {
		for i := range params {
			if params[i].Type != nil {
				in.above(paramType(in.r, n.Decl(), i), in.r.Subst(paramType(in.r, fn.Decl, i), fn.Env))
			}
		}
	}
	if typed {
		in.results(n, want)
	}
}

func (in *inference) results(n *ir.Node, want resolve.Value) {
	fn, ok := signature(in.r, want)
	if !ok {
		in.blur(want)
		return
	}
	if n.Kind == ir.Call && len(fn.Decl.Params) > 0 {
		if only := candidates(in.r, n); len(only) == 1 && isFunc(only[0]) && unbound(in.r, n, only[0]) {
			in.above(in.r.Instantiate(in.r.Value(n.Kids[0].Kids[0]), nil), in.r.Subst(paramType(in.r, fn.Decl, 0), fn.Env))
		}
	}
	if result := in.r.Subst(in.r.Value(fn.Decl.Type), fn.Env); in.mentionsOpen(result) {
		for _, t := range functionResults(in.r, n) {
			in.below(t, result)
		}
	}
}

// phaseOf tells whether a call spreads its last arguments over a variadic parameter.
func phaseOf(r *resolve.Resolver, call *ir.Node, fn *ir.Decl) phase {
	if !variadic(fn) {
		return byBoxing
	}
	if args := call.Args(); len(args) == len(fn.Params) {
		last := standalone(r, args[len(args)-1])
		if last.Kind == resolve.Array && (rank(last.Arg(0)) < 0 || rank(r.Value(fn.Params[len(args)-1].Type)) >= 0) {
			return byBoxing
		}
	}
	return byVarargs
}

func declaredResult(r *resolve.Resolver, fn *ir.Decl) resolve.Value {
	if fn.Kind == ir.Constructor {
		return resolve.InstanceOf(fn.Parent)
	}
	return r.Value(fn.Type).Named(nil)
}
