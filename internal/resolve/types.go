package resolve

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// Binding gives a type parameter its argument. With a nil Param, it gives the receiver that Self stands for.
type Binding struct {
	Param *ir.Decl
	Value Value
}

// Env is a list of bindings; the first for a parameter counts.
type Env []Binding

// Lookup returns what a type parameter is bound to.
func (e Env) Lookup(param *ir.Decl) (Value, bool) {
	for _, b := range e {
		if b.Param == param {
			return b.Value, true
		}
	}
	return Value{}, false
}

// EnvOf returns the bindings that an instance gives to its class's type parameters.
func EnvOf(instance Value) Env {
	env := slices.Clip(instance.Env)
	for i, param := range instance.Decl.TypeParams() {
		var arg Value
		if i < len(instance.Args) {
			arg = instance.Args[i]
		}
		env = append(env, Binding{param, arg})
	}
	return env
}

// InstanceOf returns an instance of a class as its own code sees it, each type parameter standing for itself.
func InstanceOf(class *ir.Decl) Value {
	v := Value{Kind: Instance, Decl: class}
	for _, param := range class.TypeParams() {
		v.Args = append(v.Args, Value{Kind: Instance, Decl: param})
	}
	return v
}

// deepestType bounds the nesting of type arguments that are kept, so that recursive generics end.
const deepestType = 6

// Subst replaces the type parameters in v that env binds.
func (r *Resolver) Subst(v Value, env Env) Value {
	if len(env) == 0 {
		return v
	}
	return r.subst(v, env, 0)
}

func (r *Resolver) subst(v Value, env Env, depth int) Value {
	fault.Bound()
	if depth > deepestType {
		return Value{}
	}
	if v.IsTypeParam() {
		if arg, ok := env.Lookup(v.Decl); ok {
			arg.Via = v.Via
			return arg.Doubted(v.Doubt)
		}
		return v
	}
	if self, ok := env.Lookup(nil); ok && v.Self && (v.Kind == Instance || v.Kind == Class) {
		self = r.Each(self, func(option Value) Value { // a method reached on several receivers has them all
			if option.Kind == Instance {
				option.Kind = v.Kind
			}
			return option
		})
		self.Via = v.Via
		return self.Doubted(v.Doubt)
	}
	if len(v.Args) > 0 {
		v.Args = slices.Clone(v.Args)
		for i := range v.Args {
			v.Args[i] = r.subst(v.Args[i], env, depth+1)
		}
		if v.Kind == Union {
			joined := r.Join(v.Args...).Doubted(v.Doubt)
			joined.Via = v.Via
			return joined
		}
	}
	// Functions, shapes and literals are looked into later, and take the bindings along.
	if v.Kind == Func || v.Kind == Object || v.Kind == Instance && v.Decl.Kind == ir.Shape {
		v.Env = r.compose(v.Env, env, depth)
	}
	return v
}

func (r *Resolver) compose(inner, outer Env, depth int) Env {
	if len(inner) == 0 {
		return outer
	}
	env := make(Env, 0, len(inner)+len(outer))
	for _, b := range inner {
		env = append(env, Binding{b.Param, r.subst(b.Value, outer, depth+2)})
	}
	for _, b := range outer {
		if _, hidden := inner.Lookup(b.Param); !hidden {
			env = append(env, b)
		}
	}
	return env
}

// Declared returns an instance of a declared type, filled in from a comment's type where that
// says more. Either may be nil.
func (r *Resolver) Declared(declared, hint *ir.Node) Value {
	v := r.Value(declared).Named(nil)
	if declared != nil && !r.Rules(declared.File()).CheckedTypes {
		v = v.Doubted(Annotated)
	}
	if hint == nil {
		return v
	}
	told := r.Value(hint).Named(nil).Doubted(Commented)
	switch {
	case told.Kind == Unknown:
		return v
	case sameHead(v, told) && len(v.Args) == 0:
		for i := range told.Args {
			v.Args = append(v.Args, told.Arg(i))
		}
		return v
	case v.Kind == Unknown || v.Kind == Extern || v.Kind == Array:
		return told
	default:
		return v
	}
}

func (r *Resolver) typeValue(n *ir.Node) Value {
	operands := n.Kids
	if n.Kind == ir.Type {
		operands = n.Kids[1:]
	}
	var args []Value
	for _, kid := range operands {
		args = append(args, r.Value(kid).Named(nil))
	}
	switch {
	case n.Kind == ir.Type:
		return r.Each(r.Value(n.Kids[0]), func(class Value) Value { return r.Instantiate(class, args) })
	case n.Text == ir.OpUnion:
		return r.Join(args...)
	case n.Text == ir.OpIntersection:
		return Value{Kind: Intersection, Args: args}
	case n.Text == ir.OpArray:
		return Value{Kind: Array, Args: args}
	case n.Text == ir.OpTuple:
		return Value{Kind: Tuple, Args: args}
	case n.Text == ir.OpTypeOf:
		return args[0]
	default:
		return Value{}
	}
}

type aliasTarget struct{ alias *ir.Decl }

// Instantiate returns an instance of what a type's name denotes, with these type arguments.
func (r *Resolver) Instantiate(class Value, args []Value) Value {
	switch class.Kind {
	case Class:
	case Extern, Array:
		if len(args) > 0 {
			class.Args = args
		}
		return class
	case Void, Instance, Tuple:
		return class
	default:
		return Value{}
	}
	v := Value{Kind: Instance, Decl: class.Decl, Args: args, Self: class.Self, Doubt: class.Doubt, Via: class.Via}
	if class.Self && len(args) == 0 {
		v.Args = class.Args
	}
	for i, param := range v.Decl.TypeParams() {
		if i == len(v.Args) && param.Body != nil {
			v.Args = append(slices.Clip(v.Args), r.Once(aliasTarget{param}, func() Value { return r.Value(param.Body) }))
		}
	}
	if v.Decl.Kind != ir.Alias || v.Decl.File.Lang.Traits().DefinedTypes {
		return v
	}
	target := r.Subst(r.Once(aliasTarget{v.Decl}, func() Value { return r.Value(v.Decl.Type) }), EnvOf(v))
	target.Via = v.Via
	return target.Doubted(v.Doubt)
}

// Bound returns what an instance of a type parameter is known to be, and any other value as it is.
func (r *Resolver) Bound(v Value) (bound Value) {
	if !v.IsTypeParam() {
		return v
	}
	// A bound may lead back to its own parameter, through a union or an intersection too.
	r.Nested(func() { bound = r.boundParts(r.Declared(v.Decl.Type, v.Decl.Hint).Doubted(v.Doubt)) })
	return bound
}

func (r *Resolver) boundParts(v Value) Value {
	fault.Bound()
	return r.Each(v, func(option Value) Value {
		if option.Kind == Intersection {
			option.Args = slices.Clone(option.Args)
			for i, part := range option.Args {
				option.Args[i] = r.boundParts(part)
			}
		}
		return r.Bound(option)
	})
}

// Unify binds the type parameters in open that occur in want, so that it matches have.
func (r *Resolver) Unify(want, have Value, open []*ir.Decl, env Env) Env {
	return r.unify(want, have, open, env, 0)
}

func (r *Resolver) unify(want, have Value, open []*ir.Decl, env Env, depth int) Env {
	fault.Bound()
	if have.Kind == Unknown || have.Kind == Void || depth > deepestType {
		return env
	}
	if want.Decl != nil && slices.Contains(open, want.Decl) {
		return r.bindParam(want, have, env)
	}
	switch {
	case want.Kind == Union:
		return r.unifyOptions(want, have, open, env, depth)
	case have.Kind == Class && r.Signature(want).Kind == Func: // a constructor type
		want = r.Signature(want)
		return r.unify(r.Subst(r.ResultOf(want.Decl), want.Env), r.Instantiate(have, nil), open, env, depth+1)
	case have.Kind == Func:
		if fn := r.Signature(want); fn.Kind == Func {
			return r.unify(r.Subst(r.ResultOf(fn.Decl), fn.Env), r.Subst(r.ResultOf(have.Decl), have.Env).Doubted(have.Doubt), open, env, depth+1)
		}
		return env
	case want.Kind == Array && have.Kind != Array:
		return r.unify(want.Arg(0), r.Element(have, false), open, env, depth+1)
	case want.Kind == Instance && have.Kind != Instance && len(want.Args) == 1 && want.Decl.File.Library:
		if element := r.Element(want, false); same(element, want.Args[0]) { // an array passed as an iterable
			return r.unify(element, r.Element(have, false), open, env, depth+1)
		}
	case want.Kind == Instance && have.Kind == Instance:
		have = r.As(r.Bound(have), want.Decl)
	}
	if sameHead(want, have) {
		for i := range want.Args {
			env = r.unify(want.Args[i], have.Arg(i), open, env, depth+1)
		}
	}
	return env
}

// bindParam binds a parameter that stands bare, or as the class of its instances.
func (r *Resolver) bindParam(want, have Value, env Env) Env {
	if want.Kind == Class {
		have = r.Instantiate(have, nil)
	}
	have.Exact = false
	for i, b := range env {
		if b.Param == want.Decl {
			env[i].Value = r.Join(b.Value, have.Named(nil))
			return env
		}
	}
	return append(env, Binding{want.Decl, have.Named(nil)})
}

// unifyOptions tries the options with structure first: T | Promise<T> takes T out of a promise.
func (r *Resolver) unifyOptions(want, have Value, open []*ir.Decl, env Env, depth int) Env {
	for _, bare := range [...]bool{false, true} {
		for _, option := range want.Args {
			if option.IsTypeParam() == bare {
				if bound := r.unify(option, have, open, slices.Clone(env), depth+1); len(bound) > len(env) {
					return bound
				}
			}
		}
	}
	return env
}
