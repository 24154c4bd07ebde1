package java

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

type abstractMethodOf struct{ class *ir.Decl }

// signature returns the method that a lambda passed as a functional interface implements.
func signature(r *resolve.Resolver, of resolve.Value) (resolve.Value, bool) {
	fault.Bound()
	if of = stripped(of); of.Kind == resolve.Intersection {
		for i := range of.Args {
			if fn, ok := signature(r, of.Arg(i)); ok {
				return fn, true
			}
		}
	}
	if of.Kind != resolve.Instance || of.Decl.Kind != ir.Interface {
		return resolve.Value{}, false
	}
	fn := r.Once(abstractMethodOf{of.Decl}, func() resolve.Value { return abstractMethod(r, of.Decl) })
	env := resolve.EnvOf(of)
	for i := range env {
		env[i].Value = stripped(env[i].Value)
	}
	fn.Env = slices.Clone(fn.Env)
	for i := range fn.Env {
		fn.Env[i].Value = r.Subst(fn.Env[i].Value, env)
	}
	return fn.Doubted(of.Doubt), isFunc(fn)
}

func abstractMethod(r *resolve.Resolver, class *ir.Decl) resolve.Value {
	var seen []resolve.Value
	for _, a := range r.Ancestors(class) {
		if a.Kind != resolve.Instance {
			continue
		}
		r.DependOnOutline(a.Decl.File)
		for _, d := range a.Decl.Members {
			if d.Kind != ir.Method || ofObject(d.Name) && (len(d.Params) == 0 || d.Name == "equals" && len(d.Params) == 1) {
				continue
			}
			fn := resolve.Value{Kind: resolve.Func, Decl: d, Env: resolve.EnvOf(a), Doubt: a.Doubt}
			if d.Is(ir.Abstract) && !slices.ContainsFunc(seen, func(s resolve.Value) bool { return s.Decl.Name == d.Name && sameSignature(r, s, fn) }) {
				return fn
			}
			seen = append(seen, fn)
		}
	}
	return resolve.Value{}
}

func returnsNothing(fn *ir.Decl) bool { return fn.Type != nil && spell(fn.Type, false) == "void" }

// implements tells whether a lambda or a method reference can be passed as a type.
func (rel relation) implements(n *ir.Node, want resolve.Value) verdict {
	fn, ok := signature(rel.r, want)
	switch {
	case ok && isLambda(n):
		return lambdaFits(n.Decl(), fn.Decl)
	case ok:
		return referenceFits(rel.r, n, fn.Decl)
	case rank(want) >= 0 || want.Kind == resolve.Array || want.Kind == resolve.Instance && want.Decl.Kind != ir.Interface && !rel.isOpen(want):
		return no
	default:
		return maybe
	}
}

// lambdaFits compares shapes. A lambda that spells its parameters' types, or has none, must agree in more than that.
func lambdaFits(lambda, method *ir.Decl) verdict {
	var gives, mayNot bool
	if only := lambda.Body.Kids; len(only) == 1 && only[0].Is(bare) && only[0].Kind == ir.Return {
		value := only[0].Kids[0]
		gives, mayNot = true, value.IsCall() && !value.Is(ir.Reference) || value.Kind == ir.Assign || value.Kind == ir.Binary && value.Is(ir.Implicit)
	} else {
		mayNot = len(returned(lambda)) == 0
		gives = !mayNot || !completes(lambda.Body)
	}
	switch {
	case len(lambda.Params) != len(method.Params), returnsNothing(method) && !mayNot, !returnsNothing(method) && !gives:
		return no
	case len(lambda.Params) > 0 && lambda.Params[0].Type == nil, len(lambda.Params) == 0 && returnsNothing(method):
		return yes
	default:
		return maybe
	}
}

// returned lists the expressions that a lambda returns.
func returned(lambda *ir.Decl) (values []*ir.Node) {
	lambda.Body.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Return && n.Kids[0].Kind != ir.Empty {
			values = append(values, n.Kids[0])
		}
		return n.Kind >= ir.Block
	})
	return values
}

// referenceFits asks only that some method of the name take as many arguments.
func referenceFits(r *resolve.Resolver, reference *ir.Node, method *ir.Decl) verdict {
	takes := func(fn resolve.Value) bool {
		if !isFunc(fn) || variadic(fn.Decl) {
			return true
		}
		if unbound(r, reference, fn) {
			return len(fn.Decl.Params)+1 == len(method.Params)
		}
		return len(fn.Decl.Params) == len(method.Params)
	}
	return min(maybe, when(slices.ContainsFunc(candidates(r, reference), takes)))
}

// unbound reports whether a reference takes the receiver of fn as its first argument.
func unbound(r *resolve.Resolver, reference *ir.Node, fn resolve.Value) bool {
	if reference.Kind != ir.Call || fn.Decl.Is(ir.IsStatic) {
		return false
	}
	of := reference.Kids[0].Kids[0]
	return of.Kind == ir.Type || of.Kind == ir.TypeOp || r.Value(of).Kind == resolve.Class
}

// passedTypes returns the types of the arguments that a lambda or a method reference is called with.
func passedTypes(r *resolve.Resolver, n *ir.Node) (args []argument, ok bool) {
	fn, ok := signature(r, expected(r, n))
	if !ok {
		return nil, false
	}
	for i := range fn.Decl.Params {
		args = append(args, argument{Value: capture(r.Subst(paramType(r, fn.Decl, i), fn.Env)).Doubted(fn.Doubt)})
	}
	return args, true
}

func chooseReferenced(r *resolve.Resolver, reference *ir.Node, overloads []resolve.Value) []resolve.Value {
	args, ok := passedTypes(r, reference)
	declared := slices.DeleteFunc(slices.Clone(overloads), func(fn resolve.Value) bool { return !isFunc(fn) })
	if len(declared) == 0 {
		return overloads
	}
	if !ok {
		return declared
	}
	var onFirst, direct []resolve.Value
	for _, fn := range declared {
		if unbound(r, reference, fn) {
			onFirst = append(onFirst, fn)
		} else {
			direct = append(direct, fn)
		}
	}
	found := applicable(r, args, direct)
	if len(args) > 0 {
		found = append(found, applicable(r, args[1:], onFirst)...)
	}
	if len(found) == 0 {
		return overloads
	}
	return found
}

// param types a lambda's parameter from its functional interface.
func param(r *resolve.Resolver, d *ir.Decl, i int) (resolve.Value, bool) {
	if d.Params[i].Type != nil || d.Site == nil {
		return paramType(r, d, i), true
	}
	if args, _ := passedTypes(r, d.Site); i < len(args) {
		return args[i].Named(nil), true
	}
	return fromOutside("?", expected(r, d.Site)), true
}

// functionResults returns the types that a lambda or a method reference gives.
func functionResults(r *resolve.Resolver, n *ir.Node) (types []resolve.Value) {
	if isLambda(n) {
		for _, value := range returned(n.Decl()) {
			types = append(types, r.Value(value))
		}
		return types
	}
	args, _ := passedTypes(r, n)
	if n.Kind == ir.New {
		return []resolve.Value{r.Value(n.Kids[0])}
	}
	for _, fn := range chosen(r, n) {
		if !isFunc(fn) {
			return []resolve.Value{{}}
		}
		rest := args
		if unbound(r, n, fn) && len(args) > 0 {
			if receiver := r.As(upperBound(r, args[0].Value), fn.Decl.Parent); receiver.Kind == resolve.Instance {
				fn.Env = resolve.EnvOf(receiver)
			}
			rest = args[1:]
		}
		in := newInference(r, fn)
		for i := range min(len(rest), len(fn.Decl.Params)) {
			in.below(rest[i].Value, wanted(r, fn.Decl, i, bySubtyping))
		}
		types = append(types, capture(r.Subst(r.Value(fn.Decl.Type), in.solve())).Doubted(fn.Doubt))
	}
	if len(types) > 1 {
		return []resolve.Value{agreed(types)}
	}
	return types
}
