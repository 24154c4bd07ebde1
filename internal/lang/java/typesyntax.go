package java

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// typeOf lowers a type. It returns nil for what is none, and for one that is left to inference.
func (l *lowerer) typeOf(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "integral_type", "floating_point_type", "boolean_type", "void_type":
		return l.Make(ir.Type, n, "", l.Make(ir.Name, n, n.Text()).With(ir.ClassName|primitive))
	case "type_identifier", "scoped_type_identifier", "identifier":
		if p := processorOf(l.File); n.Text() == "var" || p != nil && n.Text() == p.Inferred {
			return nil
		}
		return l.named(n, l.typeName(n))
	case "generic_type":
		kids := appendEach([]*ir.Node{l.typeName(n)}, n.Find("type_arguments"), l.typeOf)
		t := l.named(n, kids...)
		if len(kids) == 1 {
			t.With(diamond)
		}
		return t
	case "array_type":
		return l.arrayOf(l.typeOf(n.Field("element")), n.Field("dimensions"))
	case "annotated_type":
		return l.typeOf(n.LastChild())
	case "wildcard":
		switch {
		case n.Has("super"):
			return l.Make(ir.TypeOp, n, opSuper, l.typeOf(n.LastChild()))
		case n.Has("extends"):
			return l.Make(ir.TypeOp, n, opExtends, l.typeOf(n.LastChild()))
		}
		return l.Make(ir.TypeOp, n, opExtends)
	default:
		return nil
	}
}

// named makes a Type on the line of its name.
func (l *lowerer) named(n cst.Node, kids ...*ir.Node) *ir.Node {
	t := l.Make(ir.Type, n, "", kids...)
	t.Line = t.Kids[0].Line
	return t
}

func (l *lowerer) typeName(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "generic_type":
		return l.typeName(n.Child(0))
	case "scoped_type_identifier", "scoped_identifier", "field_access":
		name := n.LastChild()
		return l.Node(ir.Member, n.SpanAt(name), name.Text(), l.typeName(n.Child(0))).With(ir.ClassName | ir.Static)
	}
	first, rest, dotted := strings.Cut(n.Text(), ".") // masking makes one word of a qualified record pattern
	name := l.Make(ir.Name, n, first).With(ir.ClassName)
	if v := l.Scope().Lookup(typeKey + first); v != nil && v != l.member {
		name = l.Var(v, n.Span()).With(ir.ClassName)
	}
	for dotted {
		first, rest, dotted = strings.Cut(rest, ".")
		name = l.Make(ir.Member, n, first, name).With(ir.ClassName | ir.Static)
	}
	return name
}

// arrayOf wraps a type once for each pair of brackets.
func (l *lowerer) arrayOf(t *ir.Node, dimensions cst.Node) *ir.Node {
	for token := range dimensions.All() {
		if token.Kind() == "[" && t != nil {
			t = l.Node(ir.TypeOp, t.Span, ir.OpArray, t)
		}
	}
	return t
}

// allOf makes one type of the bounds of a type parameter or a cast.
func (l *lowerer) allOf(n cst.Node, types []*ir.Node) *ir.Node {
	switch len(types) {
	case 0:
		return nil
	case 1:
		return types[0]
	}
	return l.Make(ir.TypeOp, n, ir.OpIntersection, types...)
}

// typeParams declares the type parameters of the current declaration. A bound may name any of them.
func (l *lowerer) typeParams(n cst.Node) {
	var declared []*ir.Decl
	for param := range n.Children() {
		d := l.Add(param.Decl(ir.TypeParam, param.Find("type_identifier"), cst.Node{}))
		d.Qualified = d.Parent.Qualified + "." + d.Name
		l.bindType(d)
		declared = append(declared, d)
	}
	for param := range n.Children() {
		bound := param.Find("type_bound")
		declared[0].Type, declared = l.allOf(bound, appendEach(nil, bound, l.typeOf)), declared[1:]
	}
}

func (l *lowerer) bindType(d *ir.Decl) {
	v := l.fresh(d.Name)
	v.Decl = d
	l.Scope().Bind(typeKey+d.Name, v)
}

// annotations lowers those among n's children.
func (l *lowerer) annotations(n cst.Node) []*ir.Node {
	return appendEach(nil, n, func(child cst.Node) *ir.Node {
		if isAnnotation(child) {
			return l.annotation(child)
		}
		return nil
	})
}

func isAnnotation(n cst.Node) bool {
	return n.Kind() == "annotation" || n.Kind() == "marker_annotation"
}

func (l *lowerer) annotation(n cst.Node) *ir.Node {
	name := l.typeName(n.Field("name"))
	if !n.Field("arguments").Exists() {
		return name
	}
	return l.Make(ir.Call, n, "", appendEach([]*ir.Node{name}, n.Field("arguments"), l.expression)...)
}

// spell writes a type as an overload's name shows it: without its arguments, and qualified only if whole is set.
func spell(t *ir.Node, whole bool) string {
	fault.Bound()
	switch {
	case t == nil || t.Kind == ir.TypeOp && len(t.Kids) == 0:
		return "?"
	case t.Kind == ir.TypeOp:
		return spell(t.Kids[0], whole) + t.Text
	case t.Kind == ir.Type:
		return spell(t.Kids[0], whole)
	case t.Kind == ir.Member && whole:
		return spell(t.Kids[0], whole) + "." + t.Text
	default:
		return t.Text
	}
}

func spellParams(params []ir.Param, whole bool) string {
	spelled := make([]string, len(params))
	for i, p := range params {
		if spelled[i] = spell(p.Type, whole); p.Flags&ir.Variadic != 0 {
			spelled[i] += "..."
		}
	}
	return "(" + strings.Join(spelled, ",") + ")"
}
