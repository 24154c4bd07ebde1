package syntax

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// typeOf lowers a type or its annotation, or returns nil for one that is absent.
func (l *lowerer) typeOf(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "":
		return nil
	case "type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation", "type_predicate_annotation",
		"asserts_annotation", "parenthesized_type", "readonly_type", "optional_type", "flow_maybe_type", "template_type":
		return l.typeOf(n.Child(0))
	case "type_identifier", "identifier", "predefined_type", "nested_type_identifier", "member_expression":
		return l.Make(ir.Type, n, "", l.typeName(n))
	case "generic_type":
		return l.Make(ir.Type, n, "", l.typeArguments(n.Field("type_arguments"), l.typeName(n.Field("name")))...)
	case "this_type", "this":
		return l.Make(ir.Type, n, "", l.Make(ir.This, n, "this"))
	case "literal_type":
		if value := n.Child(0); value.Kind() == "unary_expression" {
			return l.Make(ir.Number, n, n.Text())
		}
		return l.expression(n.Child(0))
	case "template_literal_type":
		return l.Each(ir.Concat, n, "", func(part cst.Node) *ir.Node { return l.typeOf(part.Child(0)) })
	case "union_type":
		return l.Make(ir.TypeOp, n, ir.OpUnion, l.operands(n, nil)...)
	case "intersection_type":
		return l.Make(ir.TypeOp, n, ir.OpIntersection, l.operands(n, nil)...)
	case "array_type":
		return l.Make(ir.TypeOp, n, ir.OpArray, l.typeOf(n.Child(0)))
	case "tuple_type":
		return l.tuple(n)
	case "type_query":
		return l.Make(ir.TypeOp, n, ir.OpTypeOf, l.expression(n.Child(0)))
	case "lookup_type":
		return l.Make(ir.TypeOp, n, OpLookup, l.typeOf(n.Child(0)), l.typeOf(n.Child(1)))
	case "function_type":
		return l.Declared(l.signature(n, ""))
	case "constructor_type":
		return l.shape(n, func() { l.signature(n, NewSignature) })
	case "object_type":
		return l.objectType(n)
	case "asserts":
		return l.predicate(n.Child(0), OpAsserts)
	case "type_predicate":
		return l.predicate(n, OpIs)
	case "conditional_type":
		l.OpenScope()
		defer l.CloseScope()
		return l.Each(ir.TypeOp, n, "conditional", l.typeOf)
	case "infer_type":
		l.Declare(l.Scope(), TypeSpace+n.Child(0).Text())
		return l.Make(ir.TypeOp, n, "infer", l.typeOf(n.Child(1)))
	default:
		return l.Each(ir.TypeOp, n, strings.TrimSuffix(n.Kind(), "_type"), l.typeOf)
	}
}

// typeName lowers the name of a type. A qualifier is looked up as a value, which namespaces are.
func (l *lowerer) typeName(n cst.Node) *ir.Node {
	switch text := n.Text(); n.Kind() {
	case "nested_type_identifier", "member_expression":
		name := n.LastChild()
		return l.Make(ir.Member, n, name.Text(), l.expression(n.Child(0))).With(ir.ClassName)
	case "predefined_type":
		return l.Make(ir.Name, n, text).With(ir.ClassName)
	default:
		if load := l.maskedLoad(n, text); load != nil {
			return load
		}
		return l.Use(text, TypeSpace+text, l.At(n)).With(ir.ClassName)
	}
}

// typeArguments returns a type's name followed by its arguments.
func (l *lowerer) typeArguments(n cst.Node, name *ir.Node) []*ir.Node {
	kids := []*ir.Node{name}
	for argument := range n.Children() {
		kids = append(kids, l.typeOf(argument))
	}
	return kids
}

// operands flattens a run of one operator.
func (l *lowerer) operands(n cst.Node, out []*ir.Node) []*ir.Node {
	fault.Bound()
	for child := range n.Children() {
		if child.Kind() == n.Kind() {
			out = l.operands(child, out)
		} else {
			out = append(out, l.typeOf(child))
		}
	}
	return out
}

// tuple lowers a tuple type. With a rest element the places are not fixed, and nothing is said of it.
func (l *lowerer) tuple(n cst.Node) *ir.Node {
	op := ir.OpTuple
	t := l.Each(ir.TypeOp, n, "", func(element cst.Node) *ir.Node {
		if strings.HasPrefix(element.Text(), "...") {
			op = "variadic"
		}
		if element.Kind() == "required_parameter" || element.Kind() == "optional_parameter" {
			element = element.Field("type")
		}
		return l.typeOf(element)
	})
	t.Text = op
	return t
}

func (l *lowerer) predicate(n cst.Node, op string) *ir.Node {
	subject := n
	if n.Kind() == "type_predicate" {
		subject = n.Field("name")
	}
	return l.Make(ir.TypeOp, n, op, l.Make(ir.Name, subject, subject.Text()).With(ir.Implicit), l.typeOf(n.Field("type")))
}

func (l *lowerer) shape(n cst.Node, fill func()) *ir.Node {
	d := l.Begin(l.decl(naming{kind: ir.Shape, whole: n}, cst.Node{}))
	outer := l.prefix
	l.prefix = ""
	fill()
	l.prefix = outer
	l.End()
	return l.Declared(d)
}

// objectType lowers an object type. A mapped type is a view of T when it maps each key to
// T[key], and a dictionary when its values do not depend on the key.
func (l *lowerer) objectType(n cst.Node) *ir.Node {
	mapping := n.Child(0)
	clause := mapping.Find("mapped_type_clause")
	if !clause.Exists() {
		return l.shape(n, func() { l.members(n) })
	}
	key, value := clause.Field("name").Text(), mapping.Field("type").Child(0)
	l.OpenScope()
	defer l.CloseScope()
	l.Declare(l.Scope(), TypeSpace+key)
	keys := l.typeOf(clause.Field("type"))
	switch {
	case value.Kind() == "lookup_type" && value.Child(1).Text() == key && !clause.Field("alias").Exists():
		return l.Make(ir.TypeOp, n, OpView, l.typeOf(value.Child(0)), keys)
	case mentions(value, key):
		return l.Make(ir.TypeOp, n, "mapped", keys, l.typeOf(value))
	default:
		return l.Make(ir.Type, n, "", l.Make(ir.Name, n, "Record").With(ir.ClassName|ir.Implicit), keys, l.typeOf(value))
	}
}

func mentions(n cst.Node, name string) bool {
	fault.Bound()
	for child := range n.Children() {
		if mentions(child, name) {
			return true
		}
	}
	return n.Kind() == "type_identifier" && n.Text() == name
}
