package java

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// expression lowers an expression. It returns nil for one that is absent.
func (l *lowerer) expression(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "":
		return nil
	case "identifier":
		return l.identifier(n)
	case "this":
		return l.Make(ir.This, n, "this")
	case "super":
		return l.Make(ir.Super, n, "super")
	case "field_access":
		return l.fieldAccess(n)
	case "method_invocation":
		return l.invocation(n)
	case "explicit_constructor_invocation":
		return l.constructorCall(n)
	case "object_creation_expression":
		return l.creation(n)
	case "method_reference":
		return l.reference(n)
	case "lambda_expression":
		return l.lambda(n)
	case "array_access":
		return l.Make(ir.Index, n, "", l.expression(n.Field("array")), l.expression(n.Field("index")))
	case "array_creation_expression":
		return l.arrayCreation(n)
	case "array_initializer", "element_value_array_initializer":
		return l.Each(ir.List, n, "", l.expression)
	case "class_literal":
		return l.Make(ir.Member, n, "class", l.typeOf(n.Child(0))).With(ir.Static)
	case "annotation", "marker_annotation":
		return l.annotation(n)
	case "element_value_pair":
		return l.Make(ir.Named, n, n.Field("key").Text(), l.expression(n.Field("value")))
	default:
		return l.operation(n)
	}
}

func (l *lowerer) operation(n cst.Node) *ir.Node {
	switch n.Kind() {
	case "parenthesized_expression", "instanceof_expression", "unary_expression", "binary_expression":
		test, _, _ := l.condition(n)
		return test
	case "ternary_expression":
		test, yes, no := l.condition(n.Field("condition"))
		then, _, _ := l.condition(n.Field("consequence"), yes...)
		otherwise, _, _ := l.condition(n.Field("alternative"), no...)
		return l.Make(ir.Choice, n, "", test, then, otherwise)
	case "assignment_expression":
		operator := n.Field("operator").Text()
		if operator == "=" {
			operator = ""
		}
		return l.Make(ir.Assign, n, operator, l.expression(n.Field("left")), l.expression(n.Field("right")))
	case "update_expression":
		update := l.update(n)
		if n.Child(0).Span().Pos > update.Pos {
			return update
		}
		undo := "-" // a++ is worth what a was
		if update.Text == "-=" {
			undo = "+"
		}
		return l.Make(ir.Binary, n, undo, update, l.Copy(update.Kids[1])).With(ir.Implicit)
	case "cast_expression":
		types := appendEach(nil, n, func(child cst.Node) *ir.Node {
			if child.Role() != "type" {
				return nil
			}
			return l.typeOf(child)
		})
		return l.Make(ir.Cast, n, "", l.expression(n.Field("value")), l.allOf(n, types))
	case "switch_expression":
		return l.switchExpression(n)
	}
	if literal := l.literal(n); literal != nil {
		return literal
	}
	if t := l.typeOf(n); t != nil {
		return t
	}
	return l.Each(ir.Other, n, n.Kind(), l.statement)
}

func (l *lowerer) update(n cst.Node) *ir.Node {
	operator := "+="
	if n.Has("--") {
		operator = "-="
	}
	return l.Make(ir.Assign, n, operator, l.expression(n.Child(0)), l.Make(ir.Number, n, "1").With(ir.Implicit))
}

func (l *lowerer) identifier(n cst.Node) *ir.Node {
	name := n.Text()
	v := l.Scope().Lookup(name)
	if v == nil && capitalised(name) {
		v = l.Scope().Lookup(typeKey + name)
	}
	if v == nil || v == l.member {
		return l.Make(ir.Name, n, name)
	}
	return l.Var(v, n.Span())
}

// object lowers what stands before the last dot of a field access or an invocation.
func (l *lowerer) object(n cst.Node) *ir.Node {
	object := n.Field("object")
	if object.Kind() != "super" && n.Has("super") {
		return l.Make(ir.Super, object, "super", l.named(object, l.typeName(object)))
	}
	return l.expression(object)
}

func (l *lowerer) fieldAccess(n cst.Node) *ir.Node {
	field, object := n.Field("field"), n.Field("object")
	switch field.Text() {
	case "this":
		return l.Make(ir.This, n, "this", l.named(object, l.typeName(object)))
	case "super":
		return l.Make(ir.Super, n, "super", l.named(object, l.typeName(object)))
	default:
		return l.Node(ir.Member, n.SpanAt(field), field.Text(), l.object(n))
	}
}

func (l *lowerer) invocation(n cst.Node) *ir.Node {
	name := n.Field("name")
	var callee *ir.Node
	switch text := name.Text(); {
	case n.Field("object").Exists():
		at := n.SpanAt(name)
		at.End = max(name.Span().End, at.Pos)
		callee = l.Node(ir.Member, at, text, l.object(n))
	case text == "this": // masked, since it follows other statements
		callee = l.Make(ir.This, name, text)
	case text == "super":
		callee = l.Make(ir.Super, name, text)
	default:
		callee = l.Make(ir.Name, name, text)
	}
	return l.call(ir.Call, n, callee)
}

func (l *lowerer) call(kind ir.Kind, n cst.Node, callee *ir.Node) *ir.Node {
	var room [8]*ir.Node
	kids := appendEach(append(room[:0], callee), n.Field("arguments"), l.expression)
	if explicit := n.Find("type_arguments"); explicit.Exists() {
		kids = append(kids, l.Each(ir.TypeArgs, explicit, "", l.typeOf))
	}
	call := l.Make(kind, n, "", kids...)
	call.Line = call.Kids[0].Line
	return call
}

func (l *lowerer) constructorCall(n cst.Node) *ir.Node {
	call := l.call(ir.Call, n, l.expression(n.Field("constructor")))
	if outer := n.Field("object"); outer.Exists() {
		return l.Make(ir.Block, n, "", l.expression(outer), call)
	}
	return call
}

func (l *lowerer) creation(n cst.Node) *ir.Node {
	class := l.typeOf(n.Field("type"))
	if class == nil || class.Kind != ir.Type {
		return l.call(ir.New, n, class)
	}
	if outer := n.Child(0); outer.Span().Pos < n.Find("new").Span().Pos {
		class.Kids[0] = l.Node(ir.Member, class.Span, class.ShortName(), l.expression(outer)).With(ir.ClassName)
	}
	if body := n.Find("class_body"); body.Exists() {
		class = l.anonymousClass(n, body, class)
	}
	return l.call(ir.New, n, class)
}

func (l *lowerer) reference(n cst.Node) *ir.Node {
	of, name := n.Child(0), n.LastChild()
	if !n.Has("new") {
		object := l.expression
		if strings.HasSuffix(of.Kind(), "type_identifier") {
			object = l.ambiguous
		}
		return l.call(ir.Call, n, l.Node(ir.Member, n.SpanAt(name), name.Text(), object(of))).With(ir.Reference)
	}
	class := l.typeOf(of)
	if of.Kind() == "field_access" {
		class = l.named(of, l.typeName(of))
	}
	return l.call(ir.New, n, class).With(ir.Reference)
}

// ambiguous lowers a dotted name that the grammar took for a type, though it may be a variable's.
func (l *lowerer) ambiguous(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "scoped_type_identifier":
		return l.Node(ir.Member, n.SpanAt(n.LastChild()), n.LastChild().Text(), l.ambiguous(n.Child(0)))
	case "type_identifier":
		return l.identifier(n)
	default:
		return l.expression(n)
	}
}

func (l *lowerer) arrayCreation(n cst.Node) *ir.Node {
	t := l.typeOf(n.Field("type"))
	var sizes []*ir.Node
	for child := range n.Children() {
		if child.Role() == "dimensions" {
			if t = l.arrayOf(t, child); child.Kind() == "dimensions_expr" {
				sizes = append(sizes, l.expression(child.LastChild()))
			}
		}
	}
	if items := n.Field("value"); items.Exists() {
		return l.Make(ir.List, n, "", append(appendEach(nil, items, l.expression), l.Make(ir.TypeArgs, n, "", t))...)
	}
	return l.Make(ir.Other, n, newArray, append([]*ir.Node{t}, sizes...)...)
}
