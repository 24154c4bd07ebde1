package java

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// value returns the static type of an expression, or what a name denotes.
func value(r *resolve.Resolver, n *ir.Node) (resolve.Value, bool) {
	switch n.Kind {
	case ir.Type, ir.TypeOp:
		return typeValue(r, n), true
	case ir.Name:
		return inScope(n, name(r, n)), true
	case ir.Var:
		return variable(r, n), true
	case ir.Member:
		return inScope(n, selection(r, n)), true
	case ir.Call, ir.New:
		return inScope(n, result(r, n)), true
	case ir.This, ir.Super:
		return receiver(r, n), true
	case ir.Declared, ir.Null, ir.Throw:
		return resolve.Value{}, false
	default:
		return operation(r, n).Named(nil), true
	}
}

// inScope forgets a type parameter that means nothing here: that of the class around an inner one, whose argument is not kept.
func inScope(n *ir.Node, v resolve.Value) resolve.Value {
	if v = capture(v); v.IsTypeParam() && !n.In.Within(v.Decl.Parent) {
		return resolve.Value{Via: v.Via}
	}
	return v
}

func name(r *resolve.Resolver, n *ir.Node) resolve.Value {
	switch {
	case n.Is(primitive):
		return resolve.Outside(n.Text)
	case n.Is(ir.ClassName):
	case resolve.IsCallee(n):
		return bareMethod(r, n)
	default:
		if enum := switchedOn(r, n); enum.Kind == resolve.Instance && enum.Decl.Kind == ir.Enum {
			return r.Member(enum, resolve.Access{Name: n.Text})
		} else if v, ok := bareField(r, n); ok {
			return v
		}
	}
	qualifier := n.Up != nil && n.Up.Kind == ir.Member
	if qualifier || n.Is(ir.ClassName) {
		if v := visibleType(r, n.File(), scopeOf(n), n.Text); v.Kind != resolve.Unknown {
			return v
		}
	}
	switch {
	case qualifier && !capitalised(n.Text):
		return resolve.Value{Kind: resolve.Module, Name: n.Text}
	case n.Is(ir.ClassName) || qualifier && looksLikeType(n.Text):
		return outsideType(n.File(), n.Text)
	default:
		return resolve.Value{}
	}
}

// switchedOn returns the type of the subject that a case's label is compared with.
func switchedOn(r *resolve.Resolver, label *ir.Node) resolve.Value {
	if tests := label.Up; tests != nil && tests.Kind == ir.List && tests.Up != nil && tests.Up.Kind == ir.Case {
		return upperBound(r, r.Value(tests.Up.Up.Kids[0]))
	}
	return resolve.Value{}
}

func selection(r *resolve.Resolver, n *ir.Node) resolve.Value {
	on := r.Value(n.Kids[0])
	if n.Text == "class" {
		return langType("Class", boxed(on).Named(nil))
	}
	return r.Member(upperBound(r, on), resolve.Access{Name: n.Text, Node: n, Called: resolve.IsCallee(n) && !n.Is(ir.ClassName)})
}

func receiver(r *resolve.Resolver, n *ir.Node) resolve.Value {
	class := n.In.Class()
	if len(n.Kids) > 0 {
		named := r.Value(n.Kids[0])
		if named.Kind != resolve.Instance {
			return named.Named(nil)
		}
		if n.Kind == ir.Super && named.Decl.Kind == ir.Interface && class != nil {
			named = r.As(resolve.InstanceOf(class), named.Decl)
			named.Exact = true
			return named.Named(nil)
		}
		class = named.Decl
	}
	if class == nil {
		return resolve.Value{}
	}
	r.DependOnName(class.File, class.Name)
	if n.Kind == ir.This {
		return resolve.InstanceOf(class)
	}
	super := langType("Object")
	if len(class.Supers) > 0 && class.Supers[0].Relation == ir.Extends {
		if v := r.Supertype(class.Supers[0]); v.Decl == nil || v.Decl.Kind != ir.Interface || class.Is(ir.Anonymous) && !resolve.IsCallee(n) {
			super = v.Named(nil)
		}
	} else if class.Kind == ir.Enum {
		super = langType("Enum", resolve.InstanceOf(class))
	}
	super.Exact = true
	return super
}

type typeOfVariable struct{ variable *ir.Variable }

func variable(r *resolve.Resolver, n *ir.Node) resolve.Value {
	v := n.Variable()
	if v.Decl != nil {
		return classValue(v.Decl)
	}
	// A field that a local class inherits hides the variables around the class.
	for class := n.In.Class(); class != nil && !v.Owner.Within(class); class = outerClass(class) {
		if hiding := field(r, resolve.InstanceOf(class), resolve.Access{Name: v.Name, Node: n}); hiding.Via.Decl != nil {
			return capture(hiding)
		}
	}
	if v.Type != nil {
		return r.Value(v.Type).Named(nil)
	}
	if i := slices.IndexFunc(v.Owner.Params, func(p ir.Param) bool { return p.Target.Variable() == v }); i >= 0 && v.Owner.Params[i].Type != nil {
		return paramType(r, v.Owner, i)
	}
	return r.Once(typeOfVariable{v}, func() resolve.Value {
		if len(v.Writes()) == 0 {
			return resolve.Value{}
		}
		t := boundType(r, slices.MinFunc(v.Writes(), func(a, b *ir.Def) int { return int(a.Node.Pos - b.Node.Pos) }).Node)
		t.Exact = false
		return inScope(n, t).Named(nil)
	})
}

// boundType returns the type of a variable that does not spell one, from where it is declared.
func boundType(r *resolve.Resolver, target *ir.Node) resolve.Value {
	switch up := target.Up; {
	case up == nil:
		return r.Param(target.In, target.In.ParamIndex(target))
	case up.Kind == ir.Each:
		return r.Element(upperBound(r, r.Value(up.Kids[0])), false)
	case up.Kind == ir.Catch && up.Kids[0].Kind == ir.TypeOp:
		return leastUpper(r, typesOf(r, up.Kids[0].Kids)...)
	case up.Kind == ir.Catch:
		return r.Value(up.Kids[0])
	case up.Kind == ir.List:
		return componentType(r, up, slices.Index(up.Kids, target))
	default:
		return r.Value(up.Kids[1])
	}
}

// componentType returns the type of the i'th component of a record pattern.
func componentType(r *resolve.Resolver, pattern *ir.Node, i int) resolve.Value {
	t := r.Value(pattern.TypeArguments()[0])
	if t.Kind != resolve.Instance {
		return resolve.Value{}
	}
	r.DependOnOutline(t.Decl.File)
	if fields := InstanceFields(t.Decl); i < len(fields) {
		return r.Subst(r.Value(fields[i].Type), resolve.EnvOf(t)).Doubted(t.Doubt)
	}
	return resolve.Value{}
}

func typesOf(r *resolve.Resolver, nodes []*ir.Node) []resolve.Value {
	types := make([]resolve.Value, len(nodes))
	for i, n := range nodes {
		types[i] = r.Value(n)
	}
	return types
}
