package resolve

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// result evaluates a Call or New.
func (r *Resolver) result(call *ir.Node) Value {
	callee := r.Value(call.Kids[0])
	if call.Is(ir.Reference) {
		return callee
	}
	return r.Each(callee, func(v Value) Value { return r.Apply(call, v) }).Named(nil)
}

// Apply returns what a call gives when its callee has a value that is no union.
func (r *Resolver) Apply(call *ir.Node, callee Value) Value {
	switch {
	case r.constructs(call, callee):
		return r.construct(call, callee)
	case callee.Kind == Extern && call.Kind == ir.New:
		return callee
	case callee.Kind == Extern:
		return Value{Kind: Extern, Name: callee.Name + "()", Loose: true, Doubt: callee.Doubt}
	}
	var results []Value
	for _, fn := range r.Signatures(call, callee) {
		if fn.Kind != Func {
			return Value{}
		}
		result := r.Subst(r.ResultOf(fn.Decl), r.Bindings(call, fn, fn.Decl.TypeParams(), len(call.Kids)))
		results = append(results, result.Doubted(fn.Doubt))
	}
	return r.Join(results...)
}

// Signatures is Functions for typing a call: its result, and what its arguments are expected to be.
func (r *Resolver) Signatures(call *ir.Node, callee Value) []Value {
	own := r.Rules(call.File()).Signatures
	if own == nil {
		return r.Functions(call, callee)
	}
	var all []Value
	for _, v := range callee.Options() {
		found, ok := own(r, call, v)
		if !ok {
			found = r.Functions(call, v)
		}
		all = append(all, found...)
	}
	return all
}

func (r *Resolver) construct(call *ir.Node, class Value) Value {
	v := class
	if class.Kind == Class {
		v = r.Instantiate(class, r.typeArguments(call))
		v.Exact = class.Exact
	} else {
		v.Exact = !v.Self
	}
	if v.Kind != Instance {
		return v
	}
	open := v.Decl.TypeParams()
	if len(open) == 0 || len(call.TypeArguments()) > 0 || class.Kind == Instance && len(call.Kids[0].Kids) > 1 {
		return v
	}
	if constructors := r.Functions(call, class); len(constructors) == 1 && constructors[0].Kind == Func {
		v.Args = r.Subst(InstanceOf(v.Decl), r.Bindings(call, constructors[0], open, len(call.Kids))).Args
	}
	return v
}

func (r *Resolver) typeArguments(call *ir.Node) []Value {
	var args []Value
	for _, n := range call.TypeArguments() {
		args = append(args, r.Value(n).Named(nil))
	}
	return args
}

// Bindings returns the type arguments of a call to fn: its receiver's, and for the parameters
// in open the explicit ones or those that its arguments fix. Closures from the argument
// numbered before on are left out, since their own parameters depend on the result.
func (r *Resolver) Bindings(call *ir.Node, fn Value, open []*ir.Decl, before int) Env {
	if len(open) == 0 {
		return fn.Env
	}
	var env Env
	explicit := r.typeArguments(call)
	for i, arg := range explicit[:min(len(explicit), len(open))] {
		env = append(env, Binding{open[i], arg})
	}
	params := ParamsOf(fn)
	for i, arg := range call.Args() {
		if len(explicit) > 0 || i >= before && closureIn(arg) != nil {
			continue
		}
		if at := ParamFor(params, call, i); at >= 0 && arg.Kind != ir.Spread {
			env = r.Unify(r.Subst(r.ArgumentType(&params[at]), fn.Env), r.Value(arg), open, env)
		}
	}
	for _, param := range open {
		if _, ok := env.Lookup(param); !ok {
			env = append(env, Binding{param, r.unfixed(call, fn, param, env)})
		}
	}
	return append(env, fn.Env...)
}

// unfixed returns the argument of a type parameter that a call's own did not fix: what its
// receiver gave, or its default if no argument could have said otherwise.
func (r *Resolver) unfixed(call *ir.Node, fn Value, param *ir.Decl, env Env) Value {
	if v, ok := fn.Env.Lookup(param); ok && fn.Decl.Kind != ir.Constructor {
		return v
	}
	if param.Body == nil || len(call.TypeArguments()) == 0 && len(call.Args()) > 0 {
		return Value{}
	}
	return r.Subst(r.Value(param.Body).Named(nil), append(slices.Clip(env), fn.Env...))
}

// ArgumentType returns the declared type of one argument that goes to a parameter.
func (r *Resolver) ArgumentType(p *ir.Param) Value {
	v := r.Declared(p.Type, p.Hint)
	if p.Flags&ir.RestArray != 0 {
		return r.Element(v, false)
	}
	return v
}

func closureIn(arg *ir.Node) *ir.Decl {
	if arg.Kind == ir.Named {
		arg = arg.Kids[0]
	}
	if arg.Kind == ir.Declared && arg.Decl().Kind.IsCallable() {
		return arg.Decl()
	}
	return nil
}

type resultOf struct{ fn *ir.Decl }

// ResultOf returns what a function returns, in terms of its own type parameters: as declared,
// or else as its return statements show.
func (r *Resolver) ResultOf(fn *ir.Decl) Value {
	return r.Once(resultOf{fn}, func() Value {
		rules := r.Rules(fn.File)
		v := r.Declared(fn.Type, fn.Hint)
		if v.Kind == Unknown && fn.Type == nil && fn.Body != nil && !fn.Is(ir.Generator) {
			if v = r.Returned(fn); !rules.FixedTypes {
				v = v.Doubted(Inferred)
			}
		}
		if rules.Result != nil {
			return rules.Result(r, fn, v)
		}
		return v
	})
}

// Returned joins the values of a function's return statements.
func (r *Resolver) Returned(fn *ir.Decl) Value {
	r.DependOnBody(fn)
	var values []Value
	fn.Body.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Return && n.Kids[0].Kind != ir.Empty {
			v := r.Value(n.Kids[0]).Named(nil)
			v.Exact = v.Exact && v.Kind != Instance // an override may return a subclass
			values = append(values, v)
		}
		return n.Kind >= ir.Block
	})
	if v := r.Join(values...); v.Kind != Void {
		return v
	}
	return Value{} // one that returns nothing is as a rule there to be overridden
}

// Signature returns the Func that a value of a function type stands for, or an unknown value.
func (r *Resolver) Signature(of Value) Value {
	for _, v := range of.Options() {
		if v = r.Bound(v); v.Kind == Func {
			return v
		}
		if rules := r.rulesFor(v, nil); rules != nil && rules.Signature != nil {
			if fn, ok := rules.Signature(r, v); ok {
				return fn.Doubted(v.Doubt)
			}
		}
	}
	return Value{}
}

// Expected returns the type that an expression's place asks for: that of the parameter that
// it is passed to, the variable that it initialises, or the result that it is.
func (r *Resolver) Expected(n *ir.Node) Value {
	fault.Bound()
	if n.Up != nil && n.Up.Kind == ir.Named {
		n = n.Up
	}
	switch up := n.Up; {
	case up == nil && n.In.Kind.IsData():
		return r.Declared(n.In.Type, n.In.Hint)
	case up == nil:
	case up.IsCall() && up.Kids[0] != n:
		return r.expectedArgument(up, slices.Index(up.Args(), n))
	case up.Kind == ir.Assign && up.Kids[0].Kind == ir.Var:
		return r.Declared(up.Kids[0].Variable().Type, up.Kids[0].Variable().Hint)
	case up.Kind == ir.Return && n.In.Type == nil && n.In.Hint == nil && n.In.Site != nil: // as the closure's own place asks
		if fn := r.Signature(r.Expected(n.In.Site)); fn.Kind == Func && fn.Decl != n.In {
			return r.Subst(r.ResultOf(fn.Decl), fn.Env).Doubted(fn.Doubt)
		}
	case up.Kind == ir.Return:
		return r.Declared(n.In.Type, n.In.Hint)
	case up.Kind == ir.Cast:
		return r.Value(up.Kids[1])
	case up.Kind == ir.List:
		return r.element(r.Expected(up), false, n.File())
	case up.Kind == ir.Choice, up.Kind == ir.Binary && (up.Text == "??" || up.Text == "||"):
		return r.Expected(up)
	case up.Kind == ir.Pair && up.Kids[0].Kind == ir.String && up.Up != nil:
		return r.Member(r.Expected(up.Up), Access{Name: up.Kids[0].Text})
	}
	return Value{}
}

func (r *Resolver) expectedArgument(call *ir.Node, i int) Value {
	var wanted []Value
	for _, fn := range r.Signatures(call, r.Value(call.Kids[0])) {
		if fn.Kind != Func || i < 0 {
			return Value{}
		}
		params := ParamsOf(fn)
		at := ParamFor(params, call, i)
		if at < 0 {
			return Value{}
		}
		open := fn.Decl.TypeParams()
		if fn.Decl.Kind == ir.Constructor {
			open = fn.Decl.Parent.TypeParams()
		}
		want := r.ArgumentType(&params[at])
		if want.IsTypeParam() && want.Decl.Type != nil && slices.Contains(open, want.Decl) && len(call.TypeArguments()) <= slices.Index(open, want.Decl) {
			want = r.Bound(want) // the argument itself fixes the type parameter, so only the bound asks for anything
		}
		wanted = append(wanted, r.Subst(want, r.Bindings(call, fn, open, i)).Doubted(fn.Doubt))
	}
	return r.Join(wanted...)
}

// passedParam types a closure's parameter from the function type that its place asks for.
func (r *Resolver) passedParam(closure *ir.Decl, i int) Value {
	if closure.Site == nil {
		return Value{}
	}
	return r.Each(r.Expected(closure.Site), func(expected Value) Value {
		fn := r.Signature(expected)
		if fn.Kind != Func {
			if expected.Kind == Extern && !expected.Loose && r.Rules(closure.File).FixedTypes {
				return Value{Kind: Void} // another option of a union, such as a string
			}
			return Value{}
		}
		params := ParamsOf(fn)
		if i >= len(params) {
			return Value{}
		}
		return r.Subst(r.ArgumentType(&params[i]), fn.Env).Doubted(fn.Doubt)
	})
}
