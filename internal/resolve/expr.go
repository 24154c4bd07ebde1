package resolve

import (
	"strconv"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// deepest bounds the evaluation of one value; past it, the value is unknown.
const deepest = 600

// Value returns what is known of an expression. For a type it returns an instance of it.
func (r *Resolver) Value(n *ir.Node) Value {
	fault.Bound()
	if n == nil {
		return Value{}
	}
	if v, ok := r.values[n]; ok {
		return v
	}
	if r.depth++; r.depth > deepest {
		r.depth--
		return Value{}
	}
	r.DependOnBody(n.In)
	v, ok := Value{}, false
	if own := r.Rules(n.File()).Value; own != nil {
		v, ok = own(r, n)
	}
	if !ok {
		v = r.DefaultValue(n)
	}
	if n.Kind == ir.Call && !n.Is(ir.Reference) {
		v = r.libraryResult(n, v)
	}
	r.depth--
	if len(n.Kids) > 0 || n.Kind == ir.Name {
		r.remember(n, v)
	}
	return v
}

func (r *Resolver) remember(k any, v Value) {
	r.values[k] = v
	if len(r.assumed) > 0 {
		r.trail = append(r.trail, k)
	}
}

// Once returns what compute gives, remembered under the comparable key k. If compute comes
// back to k, it finds an unknown value there, so rules can follow cycles without fear.
func (r *Resolver) Once(k any, compute func() Value) Value {
	if v, ok := r.values[k]; ok || r.depth > deepest {
		return v
	}
	r.remember(k, Value{})
	r.depth++
	v := compute()
	r.depth--
	r.values[k] = v
	return v
}

// Nested runs a step of a rule that recurses over values, which may be cyclic and have no key
// for Once. It skips the step when that has gone too deep or on for too long.
func (r *Resolver) Nested(step func()) {
	const deepestNesting, mostSteps = 16, 2000
	if r.nesting == 0 {
		r.nestedSteps = 0
	}
	if r.nestedSteps++; r.nesting < deepestNesting && r.nestedSteps < mostSteps {
		r.nesting++
		step()
		r.nesting--
	}
}

// DefaultValue evaluates a node as all languages do, for rules that want to adjust the result.
func (r *Resolver) DefaultValue(n *ir.Node) Value {
	switch n.Kind {
	case ir.Var:
		return r.read(n)
	case ir.This:
		return r.this(n)
	case ir.Super:
		return r.super(n)
	case ir.Member:
		if n.Text == "" {
			return Value{}
		}
		return r.Member(r.Value(n.Kids[0]), Access{Name: n.Text, Node: n, Called: IsCallee(n)})
	case ir.Index:
		return r.index(r.Value(n.Kids[0]), n.Kids[1])
	case ir.Call, ir.New:
		return r.result(n)
	case ir.Declared:
		return r.OfDecl(n.Decl())
	case ir.Type, ir.TypeOp:
		return r.typeValue(n)
	case ir.Map:
		return Value{Kind: Object, Node: n}
	case ir.List, ir.Collect:
		return r.list(n)
	case ir.Null, ir.Throw:
		return Value{Kind: Void}
	case ir.String, ir.Concat:
		return Value{Kind: Extern, Name: "string", Node: n}
	case ir.Number:
		return Value{Kind: Extern, Name: "number", Node: n}
	case ir.Bool, ir.Is:
		return Outside("bool")
	default:
		return r.operation(n).Named(nil)
	}
}

func (r *Resolver) operation(n *ir.Node) Value {
	switch {
	case n.Kind == ir.Named, n.Kind == ir.Unary && (n.Text == "await" || n.Text == "clone"):
		return r.Value(n.Kids[0])
	case n.Kind == ir.Assign && n.Text == "", n.Kind == ir.Cast:
		return r.Value(n.Kids[1])
	case n.Kind == ir.Choice:
		return r.Join(r.Value(n.Kids[1]), r.Value(n.Kids[2]))
	case n.Kind == ir.Binary && (n.Text == "??" || n.Text == "||"), n.Kind == ir.Assign && (n.Text == "??=" || n.Text == "||="):
		return r.Join(r.Value(n.Kids[0]), r.Value(n.Kids[1]))
	case n.Kind == ir.Switch:
		arms := make([]Value, 0, len(n.Kids))
		for _, arm := range n.Kids[1:] {
			arms = append(arms, r.Value(arm.Kids[1]))
		}
		return r.Join(arms...)
	default:
		return Value{}
	}
}

// IsCallee reports whether a node is what a Call calls.
func IsCallee(n *ir.Node) bool { return n.Up != nil && n.Up.Kind == ir.Call && n.Up.Kids[0] == n }

// OfDecl returns the value of an expression that names a declaration.
func (r *Resolver) OfDecl(d *ir.Decl) Value {
	fault.Bound()
	if own := r.Rules(d.File).Declared; own != nil {
		if v, ok := own(r, d); ok {
			return v.Named(d)
		}
	}
	if v, ok := r.libraryDeclared(d); ok {
		return v.Named(d)
	}
	return r.DefaultOfDecl(d)
}

// DefaultOfDecl is OfDecl without the language's own say.
func (r *Resolver) DefaultOfDecl(d *ir.Decl) Value {
	v := Value{Decl: d, Exact: true}
	switch {
	case d.Kind == ir.Shape && d.Type == nil:
		return Value{Kind: Instance, Decl: d}
	case d.Kind == ir.Shape:
		return Value{Kind: Func, Decl: d}
	case d.Is(ir.Getter):
		v = r.ResultOf(d)
	case d.Kind.IsCallable():
		v.Kind = Func
	case d.Kind.IsData():
		v = r.content(d)
	case d.Kind.IsType(), d.Kind == ir.TypeParam:
		v.Kind = Class
	default:
		v.Kind = Module
	}
	return v.Named(d)
}

func (r *Resolver) this(n *ir.Node) Value {
	class := n.In.Class()
	if class == nil {
		return Value{}
	}
	r.DependOnName(class.File, class.Name)
	v := InstanceOf(class)
	v.Self = true
	if n.Is(ir.Static) {
		v.Kind, v.Self, v.Exact = Class, n.Text != "self", n.Text == "self"
	}
	return v
}

// super is the receiver without its own class: Member goes on from the next ancestor.
func (r *Resolver) super(n *ir.Node) Value {
	class := n.In.Class()
	if class == nil {
		return Value{}
	}
	for _, s := range class.Supers {
		if s.Relation == ir.Extends {
			v := r.Supertype(s)
			v.Exact, v.Self = true, true
			return v.Named(nil)
		}
	}
	return Value{}
}

func (r *Resolver) list(n *ir.Node) Value {
	if n.Kind == ir.Collect {
		element := n.Kids[0]
		for element.Kind == ir.Each || element.Kind == ir.If {
			if element.Kind == ir.If {
				element = element.Kids[1]
			} else {
				element = element.Kids[3]
			}
		}
		return ArrayOf(r.Value(element).Named(nil))
	}
	items := n.Items()
	if len(items) == 0 || len(items) > 4*widestUnion {
		return Value{Kind: Array, Node: n}
	}
	elements := make([]Value, len(items))
	for i, item := range items {
		if item.Kind == ir.Spread {
			elements[i] = r.Element(r.Value(item.Kids[0]), false)
		} else {
			elements[i] = r.Value(item).Named(nil)
		}
	}
	v := ArrayOf(r.Join(elements...))
	if v.Node = n; !r.Rules(n.File()).FixedTypes {
		v.Args[0] = v.Args[0].Doubted(MayBeRewritten) // anything may be put in later
	}
	return v
}

func (r *Resolver) index(of Value, at *ir.Node) Value {
	return r.Each(of, func(v Value) Value {
		if i, err := strconv.Atoi(at.Text); v.Kind == Tuple && at.Kind == ir.Number && err == nil {
			return v.Arg(i)
		}
		if at.Kind == ir.String && (v.Kind == Object || at.Traits().IndexIsMember) {
			return r.Member(v, Access{Name: at.Text, Node: at})
		}
		return r.element(v, false, at.File())
	})
}

// Element returns what iterating over a value yields: its values, or its keys.
func (r *Resolver) Element(of Value, keys bool) Value { return r.element(of, keys, nil) }

// element asks the rules of the value's own language, or else of the file that iterates.
func (r *Resolver) element(of Value, keys bool, in *ir.File) Value {
	return r.Each(of, func(v Value) Value {
		if !keys {
			if element, ok := r.libraryElement(in, v); ok {
				return element.Doubted(v.Doubt).Named(nil)
			}
		}
		if rules := r.rulesFor(v, in); rules != nil && rules.Element != nil {
			if element, ok := rules.Element(r, v, keys); ok {
				return element.Doubted(v.Doubt).Named(nil)
			}
		}
		switch {
		case v.Kind == Void:
			return v
		case v.Kind == Array && keys:
			return v.Arg(1)
		case v.Kind == Array:
			return v.Arg(0).Named(nil)
		case v.Kind == Tuple && !keys:
			return r.Join(v.Args...).Doubted(v.Doubt).Named(nil)
		default:
			return Value{}
		}
	})
}

// rulesFor returns the rules that apply to a value that is used in a file, or nil if neither tells.
func (r *Resolver) rulesFor(v Value, in *ir.File) *Rules {
	if f := r.fileFor(v, in); f != nil {
		return r.Rules(f)
	}
	return nil
}

// fileFor returns the file whose language decides about a value that is used in a file, or nil.
func (r *Resolver) fileFor(v Value, in *ir.File) *ir.File {
	switch {
	case v.Decl != nil:
		return v.Decl.File
	case in != nil:
		return in
	case v.Node != nil:
		return v.Node.File()
	default:
		return r.home
	}
}
