package python

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// typeValue returns an instance of the type that an annotation names. An outside base keeps its class's name.
func typeValue(r *resolve.Resolver, n *ir.Node) resolve.Value {
	var args []resolve.Value
	for _, kid := range n.Kids[1:] {
		if kid.Kind == ir.Other && kid.Text == "ellipsis" {
			args = append(args, resolve.Outside("..."))
		} else {
			args = append(args, r.Value(kid).Named(nil))
		}
	}
	named := r.Value(n.Kids[0])
	if named.Kind == resolve.Extern && n.Is(base) {
		named.Name, named.Args = canonical(named.Name), args
		return named
	}
	return r.Each(named, func(class resolve.Value) resolve.Value { return instance(r, class, args, n) })
}

// instance returns an instance of a value that is used as a type at a node.
func instance(r *resolve.Resolver, class resolve.Value, args []resolve.Value, at *ir.Node) resolve.Value {
	fault.Bound()
	switch class.Kind {
	case resolve.Class:
		if len(args) == 0 {
			args = class.Args
		}
		return r.Instantiate(class, args)
	case resolve.Extern:
		v := outsideInstance(r, canonical(class.Name), args, at)
		v.Loose = v.Loose || class.Loose && v.Kind == resolve.Extern
		return v.Doubted(class.Doubt)
	case resolve.Void:
		return class
	case resolve.Tuple: // isinstance takes a tuple of classes
		return r.Each(r.Element(class, false), func(class resolve.Value) resolve.Value { return instance(r, class, nil, at) })
	default:
		return resolve.Value{}
	}
}

func outsideInstance(r *resolve.Resolver, name string, args []resolve.Value, at *ir.Node) resolve.Value {
	given := resolve.Value{Args: args}
	if v, ok := container(name, args); ok {
		return v
	}
	switch name {
	case "typing.Any", "object", "typing.Callable", "typing.Literal", "typing.Hashable", "typing.TypeGuard", "typing.TypeIs":
		return resolve.Value{}
	case "typing.Optional", "typing.Annotated", "typing.ClassVar", "typing.Final", "typing.Required", "typing.NotRequired",
		"typing.ReadOnly", "dataclasses.InitVar":
		return given.Arg(0)
	case "typing.Union":
		return r.Join(args...)
	case "typing.NoReturn", "typing.Never":
		return resolve.Value{Kind: resolve.Void}
	case "typing.Self":
		return selfType(at)
	case "type", "typing.Type":
		return r.Each(given.Arg(0), classOf)
	case "tuple", "typing.Tuple":
		if len(args) == 0 || args[len(args)-1].Name == "..." {
			return resolve.ArrayOf(given.Arg(0))
		}
		return resolve.Value{Kind: resolve.Tuple, Args: args}
	case "typing.ContextManager", "typing.AsyncContextManager", "contextlib.AbstractContextManager", "contextlib.AbstractAsyncContextManager":
		return wrapped(contextManager, given.Arg(0))
	}
	if r.Names(ir.Python).Wrappers.Has(name) {
		return given.Arg(0)
	}
	if !isScalar(name) {
		name += "()"
	}
	return resolve.Value{Kind: resolve.Extern, Name: name, Args: args}
}

func selfType(at *ir.Node) resolve.Value {
	class := at.In.Class()
	if class == nil || class.Kind != ir.Class {
		return resolve.Value{}
	}
	v := resolve.InstanceOf(class)
	v.Self = true
	return v
}

// classOf returns the class of an instance.
func classOf(v resolve.Value) resolve.Value {
	switch {
	case v.Kind == resolve.Instance:
		v.Kind = resolve.Class
		return v.Named(nil)
	case v.Kind == resolve.Extern && strings.HasSuffix(v.Name, "()"):
		return resolve.Value{Kind: resolve.Extern, Name: strings.TrimSuffix(v.Name, "()"), Loose: true}
	default:
		return resolve.Value{}
	}
}

// subscriptedClass evaluates A[B] outside an annotation: a member of an enum, or a generic class with its arguments.
func subscriptedClass(r *resolve.Resolver, class resolve.Value, key *ir.Node) resolve.Value {
	if isEnum(r, class.Decl) {
		return r.Instantiate(class, nil)
	}
	keys := []*ir.Node{key}
	if key.Kind == ir.List {
		keys = key.Kids
	}
	class.Args = nil
	for _, key := range keys {
		class.Args = append(class.Args, r.Each(r.Value(key), func(v resolve.Value) resolve.Value { return instance(r, v, nil, key) }).Named(nil).Doubted(resolve.Annotated))
	}
	return class
}

func isEnum(r *resolve.Resolver, class *ir.Decl) bool {
	return r.InheritsName(class, func(name string) bool {
		return strings.HasPrefix(name, "enum.") && !strings.HasSuffix(name, "Meta") && name != "enum.EnumType" ||
			r.Names(ir.Python).Enums.Has(name)
	})
}

// openParams lists the type parameters that a call of a function binds: its own, and the type variables in its signature.
func openParams(r *resolve.Resolver, fn *ir.Decl) []*ir.Decl {
	open := slices.Clip(fn.TypeParams())
	var collect func(v resolve.Value, depth int)
	collect = func(v resolve.Value, depth int) {
		fault.Bound()
		switch {
		case depth > 4:
			return
		case v.Decl == nil:
		case v.Decl.Kind == ir.TypeParam && v.Decl.Parent.Kind == ir.Global && !slices.Contains(open, v.Decl):
			open = append(open, v.Decl)
		case v.Decl.Kind == ir.Shape:
			collect(r.Value(v.Decl.Type), depth+1)
		}
		for _, arg := range v.Args {
			collect(arg, depth+1)
		}
	}
	if fn.Kind == ir.Shape {
		return nil
	}
	if collect(r.Value(fn.Type), 0); fn.Type == nil {
		for i := range fn.Params {
			collect(r.Value(fn.Params[i].Type), 0)
		}
	}
	return open
}

// receiverBinding binds the type variable of `def f(self: T) -> T` to the receiver.
func receiverBinding(r *resolve.Resolver, fn resolve.Value) resolve.Env {
	self, known := fn.Env.Lookup(nil)
	if params := fn.Decl.Params; known && len(params) > 0 && params[0].Flags&ir.Receiver != 0 {
		if t := r.Value(params[0].Type); t.Decl != nil && t.Decl.Kind == ir.TypeParam {
			return resolve.Env{{Param: t.Decl, Value: self}}
		}
	}
	return nil
}

// returned evaluates a call of a function. Its overloads say more than it does: the first that fits and gives something known counts.
func returned(r *resolve.Resolver, call *ir.Node, fn resolve.Value) resolve.Value {
	of := func(fn resolve.Value) resolve.Value {
		env := append(receiverBinding(r, fn), r.Bindings(call, fn, openParams(r, fn.Decl), len(call.Kids))...)
		return r.Subst(r.ResultOf(fn.Decl), env).Doubted(fn.Doubt)
	}
	if fn.Decl.Is(overloaded) {
		for _, d := range r.Members(fn.Decl.Parent, fn.Decl.Name) {
			overload := fn
			if overload.Decl = d; d.Is(ir.Overload) && fits(r, call, overload) {
				if v := of(overload); v.Kind != resolve.Unknown {
					return v
				}
			}
		}
	}
	return of(fn)
}

// fits reports whether a call may mean an overload, as far as the count and the classes of its arguments tell.
func fits(r *resolve.Resolver, call *ir.Node, fn resolve.Value) bool {
	params := resolve.ParamsOf(fn)
	for i, arg := range call.Args() {
		if arg.Kind == ir.Spread {
			break
		}
		at := resolve.ParamFor(params, call, i)
		if at < 0 || excludes(r, params[at].Type, arg) {
			return false
		}
	}
	return resolve.Accepts(fn, call)
}

func excludes(r *resolve.Resolver, annotation, arg *ir.Node) bool {
	if annotation == nil {
		return false
	}
	if arg.Kind == ir.Named {
		arg = arg.Kids[0]
	}
	if annotation.ShortName() == "Literal" && (arg.Kind == ir.String || arg.Kind == ir.Bool || arg.Kind == ir.Number) {
		return !slices.ContainsFunc(annotation.Kids[1:], func(n *ir.Node) bool { return n.Text == arg.Text })
	}
	want, have := r.Value(annotation), r.Value(arg)
	definite := func(v resolve.Value) bool {
		return v.Kind == resolve.Void || v.Kind == resolve.Extern && isScalar(v.Name) || v.Kind == resolve.Instance && v.Decl.Kind == ir.Class && !isProtocol(v.Decl)
	}
	return definite(want) && (definite(have) || have.Kind == resolve.Class) && arg.Kind != ir.Null && !r.IsA(have, want)
}

func isProtocol(class *ir.Decl) bool {
	return slices.ContainsFunc(class.Supers, func(s ir.Supertype) bool { return s.Type.ShortName() == "Protocol" })
}
