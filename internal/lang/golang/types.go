package golang

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/golang/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

// A value stands for a static type, with pointers left out: they bear on no binding. Slices,
// arrays, maps and channels are Arrays whose Name is their type operator. A Union holds build variants.

// longestChain bounds the steps from one type to the next, which only invalid code makes endless.
const longestChain = 32

// mostVariants is the most options that a Union keeps; a wider one is unknown.
const mostVariants = 64

// either returns a value that is one of the options. Unlike Resolver.Join it never takes an
// embedded type for a superclass, and keeps what each option names.
func either(options []value) value {
	if len(options) == 1 {
		return options[0]
	}
	var distinct []value
	for _, v := range options {
		for _, option := range v.Options() {
			if v.Via.Decl != nil {
				option.Via = v.Via
			}
			if i := slices.IndexFunc(distinct, func(have value) bool { return alike(have, option) }); i >= 0 {
				distinct[i] = distinct[i].Doubted(option.Doubt)
				distinct[i].Via.Doubt = distinct[i].Via.Doubt.Weaker(option.Via.Doubt)
			} else {
				distinct = append(distinct, option)
			}
		}
	}
	switch {
	case len(distinct) == 0 || len(distinct) > mostVariants:
		return value{}
	case len(distinct) == 1:
		return distinct[0]
	default:
		return value{Kind: resolve.Union, Args: distinct}
	}
}

func alike(a, b value) bool {
	fault.Bound()
	return a.Kind == b.Kind && a.Decl == b.Decl && a.Name == b.Name && a.Via.Decl == b.Via.Decl && slices.EqualFunc(a.Args, b.Args, alike)
}

// each applies f to every variant of v, and passes v's doubt on.
func each(v value, f func(value) value) value {
	if v.Kind != resolve.Union {
		return f(v).ReachedWith(v.Doubt)
	}
	options := v.Options()
	for i, option := range options {
		options[i] = f(option).ReachedWith(option.Doubt)
	}
	return either(options)
}

// unnamed returns v as the value of an expression that names no symbol.
func unnamed(v value) value {
	fault.Bound()
	if v.Kind == resolve.Union {
		return each(v.Named(nil), unnamed)
	}
	return v.Named(nil)
}

// typeOf evaluates a type. Unlike Resolver.Value, it does not make the work depend on the body of the function whose signature it reads.
func typeOf(r *resolver, n *ir.Node) value {
	fault.Bound()
	switch {
	case n == nil:
		return value{Kind: resolve.Void}
	case n.Kind == ir.Declared && n.Decl().Type != nil:
		return value{Kind: resolve.Func, Decl: n.Decl()}
	case n.Kind == ir.Declared:
		return value{Kind: resolve.Instance, Decl: n.Decl()}
	case n.Kind == ir.Type:
		return instance(r, typeName(r, n.Kids[0]), typesOf(r, n.Kids[1:]))
	case n.Kind != ir.TypeOp, n.Text == ir.OpUnion:
		return value{}
	case n.Text == syntax.OpPointer, n.Text == syntax.OpUnderlying:
		return typeOf(r, n.Kids[0])
	case n.Text == ir.OpTuple:
		return value{Kind: resolve.Tuple, Args: typesOf(r, n.Kids)}
	case n.Text == syntax.OpFixedArray:
		return value{Kind: resolve.Array, Name: n.Text, Args: typesOf(r, n.Kids[:1])}
	default:
		return value{Kind: resolve.Array, Name: n.Text, Args: typesOf(r, n.Kids)}
	}
}

func typesOf(r *resolver, nodes []*ir.Node) []value {
	if len(nodes) == 0 {
		return nil
	}
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = unnamed(typeOf(r, n))
	}
	return values
}

func typeName(r *resolver, n *ir.Node) value {
	switch {
	case n.Kind == ir.Name:
		return lookUp(r, n.File(), n.Text)
	case n.Kind == ir.Var && n.Variable().Decl != nil:
		r.DependOnName(n.File(), n.Text)
		return declared(r, n.Variable().Decl)
	case n.Kind == ir.Member && n.Kids[0].Kind == ir.Name:
		if pkg := lookUp(r, n.File(), n.Kids[0].Text); isPackage(pkg) {
			return packageMember(r, n.File(), pkg, n.Text)
		}
	}
	return value{}
}

func isPackage(v value) bool { return v.Kind == resolve.Module || v.Kind == resolve.Extern && v.Self }

type targetOf struct{ decl *ir.Decl }

// target evaluates the Type of a declaration, and finds nothing when that leads back to itself.
func target(r *resolver, d *ir.Decl) value {
	return r.Once(targetOf{d}, func() value { return unnamed(typeOf(r, d.Type)) })
}

// instance returns a value of the type that a name denotes. Any other value stays as it is.
func instance(r *resolver, name value, args []value) value {
	return each(name, func(v value) value {
		switch v.Kind {
		case resolve.Extern:
			if v.Exact = false; args != nil {
				v.Args = args
			}
		case resolve.Class:
			if v.Kind, v.Exact = resolve.Instance, false; args != nil {
				v.Args = args
			}
			if v.Decl.Is(syntax.SameType) {
				same := subst(r, target(r, v.Decl), envOf(v))
				same.Via = v.Via
				return same
			}
		}
		return v
	})
}

func envOf(v value) resolve.Env {
	if len(v.Decl.TypeParams()) == 0 {
		return v.Env
	}
	return resolve.EnvOf(v)
}

func subst(r *resolver, v value, env resolve.Env) value {
	if v.Kind == resolve.Union && len(env) > 0 {
		return each(v, func(option value) value { return r.Subst(option, env) })
	}
	return r.Subst(v, env)
}

// definition returns what a defined type is defined as, or a type parameter is constrained by.
func definition(r *resolver, v value) (_ value, ok bool) {
	switch {
	case v.Kind != resolve.Instance:
		return v, false
	case v.Decl.Kind == ir.Alias:
		return subst(r, target(r, v.Decl), envOf(v)).Doubted(v.Doubt), true
	case v.Decl.Kind == ir.TypeParam:
		return constraint(r, v.Decl).Doubted(v.Doubt), true
	default:
		return v, false
	}
}

func constraint(r *resolver, param *ir.Decl) value {
	method := param.Parent
	if param.Type != nil || len(method.Params) == 0 {
		return target(r, param)
	}
	// A receiver repeats its type's parameters, without their constraints.
	receiver, i := typeOf(r, method.Params[0].Type), slices.Index(method.Members, param)
	if receiver.Kind != resolve.Instance || i >= len(receiver.Decl.TypeParams()) {
		return value{}
	}
	return subst(r, target(r, receiver.Decl.TypeParams()[i]), envOf(receiver))
}

// underlying applies f to the structure behind a type.
func underlying(r *resolver, v value, f func(value) value) value {
	return beneath(r, v, f, longestChain)
}

// structure returns the structure behind a type.
func structure(r *resolver, v value) value {
	return underlying(r, v, func(v value) value { return v })
}

func beneath(r *resolver, v value, f func(value) value, steps int) value {
	fault.Bound()
	return each(v, func(v value) value {
		next, ok := definition(r, v)
		switch {
		case !ok:
			return f(v)
		case steps == 0:
			return value{}
		case next.Kind == resolve.Union: // variants must not multiply along a cycle
			return beneath(r, next, f, steps/4)
		default:
			return beneath(r, next, f, steps-1)
		}
	})
}

func isInterface(d *ir.Decl) bool { return d.Kind == ir.Interface || d.Is(syntax.Abstracts) }

type contentOf struct{ decl *ir.Decl }

// declared evaluates an expression that names a declaration.
func declared(r *resolver, d *ir.Decl) value {
	switch {
	case d.Kind.IsData():
		return r.Once(contentOf{d}, func() value { return content(r, d) }).Named(d)
	case d.Kind.IsCallable():
		return value{Kind: resolve.Func, Decl: d, Exact: !d.Is(ir.Abstract)}.Named(d)
	case d.Kind == ir.Shape:
		return typeOf(r, d.Site)
	case d.Kind == ir.FileDecl:
		return value{Kind: resolve.Module, Decl: d}
	default:
		return value{Kind: resolve.Class, Decl: d, Exact: true}.Named(d)
	}
}

func content(r *resolver, d *ir.Decl) value {
	if d.Type != nil {
		return unnamed(typeOf(r, d.Type))
	}
	v := unnamed(r.Value(d.Body))
	if d.Kind == ir.Constant {
		return v
	}
	return reassignable(v)
}

// reassignable keeps the type of a variable's first value, but not its literal. A Func that is not Exact gives only the signature.
func reassignable(v value) value {
	if v.Node = nil; v.Kind == resolve.Func && v.Decl.Kind != ir.Shape {
		v.Exact = false
	}
	return v
}

func parameter(r *resolver, p *ir.Param) value {
	v := unnamed(typeOf(r, p.Type))
	if p.Flags&ir.Variadic != 0 {
		return value{Kind: resolve.Array, Name: ir.OpArray, Args: []value{v}}
	}
	return v
}
