package php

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
	case "variable_name":
		return l.variable(n.Text(), l.At(n))
	case "dynamic_variable_name":
		return l.dynamicVariable(n)
	case "name", "qualified_name", "relative_name":
		return l.constant(n)
	case "string", "encapsed_string", "heredoc", "nowdoc":
		return l.text(n)
	case "shell_command_expression":
		return l.Make(ir.Other, n, "shell", l.text(n))
	case "integer", "float":
		return l.Make(ir.Number, n, n.Text())
	case "boolean":
		return l.Make(ir.Bool, n, strings.ToLower(n.Text()))
	case "null":
		return l.Make(ir.Null, n, "")
	case "parenthesized_expression":
		if n.Broken() {
			return l.Each(ir.Other, n, "", l.statement)
		}
		return l.expression(n.Child(0))
	case "array_creation_expression":
		return l.array(n, l.expression)
	case "subscript_expression":
		return l.Make(ir.Index, n, "", l.expression(n.Child(0)), l.expression(n.Child(1)))
	case "member_access_expression", "nullsafe_member_access_expression", "scoped_property_access_expression":
		return l.property(n)
	case "class_constant_access_expression":
		return l.member(n, l.scope(n.Child(0)), n.Child(1)).With(ir.Static)
	case "function_call_expression", "member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression":
		return l.call(n)
	case "object_creation_expression":
		return l.creation(n)
	case "anonymous_function", "arrow_function":
		return l.closure(n)
	case "match_expression":
		return l.match(n)
	default:
		return l.operation(n)
	}
}

// operand is expression for a child that must hold its place.
func (l *lowerer) operand(parent, n cst.Node) *ir.Node {
	return l.OrEmpty(parent, l.expression(n))
}

func (l *lowerer) operation(n cst.Node) *ir.Node {
	switch kind := n.Kind(); kind {
	case "assignment_expression", "augmented_assignment_expression", "reference_assignment_expression":
		return l.assignment(n)
	case "update_expression":
		operator := "+="
		if n.Has("--") {
			operator = "-="
		}
		return l.Make(ir.Assign, n, operator, l.expression(n.Child(0)), l.Make(ir.Number, n, "1").With(ir.Implicit))
	case "binary_expression":
		return l.binary(n)
	case "conditional_expression":
		condition := l.expression(n.Field("condition"))
		if then := n.Field("body"); then.Exists() {
			return l.Make(ir.Choice, n, "", condition, l.expression(then), l.expression(n.Field("alternative")))
		}
		return l.Make(ir.Binary, n, "||", condition, l.expression(n.Field("alternative")))
	case "unary_op_expression":
		return l.Make(ir.Unary, n, n.Text()[:1], l.expression(n.Child(0)))
	case "error_suppression_expression":
		return l.expression(n.Child(0))
	case "clone_expression":
		return l.Make(ir.Unary, n, "clone", l.expression(n.Child(0)))
	case "by_ref":
		return l.Make(ir.Unary, n, "&", l.aliased(l.expression(n.Child(0))))
	case "variadic_unpacking":
		return l.Make(ir.Spread, n, "", l.expression(n.Child(0)))
	case "cast_expression":
		return l.Make(ir.Cast, n, "", l.expression(n.Field("value")), l.castType(n.Field("type")))
	case "throw_expression":
		return l.Make(ir.Throw, n, "", l.expression(n.Child(0)))
	case "yield_expression":
		l.In().Flags |= ir.Generator
		if item := n.Child(0); item.Kind() == "array_element_initializer" || !item.Exists() {
			return l.Make(ir.Unary, n, "yield", l.item(item, l.expression))
		}
		return l.Make(ir.Unary, n, "yield", l.Make(ir.Spread, n, "", l.expression(n.Child(0))))
	case "include_expression", "require_expression":
		return l.include(n, 0)
	case "include_once_expression", "require_once_expression":
		return l.include(n, ir.Optional)
	case "print_intrinsic":
		return l.Each(ir.Other, n, "echo", l.expression)
	case "sequence_expression":
		return l.Each(ir.Other, n, ",", l.expression)
	default:
		return l.Each(ir.Other, n, kind, l.statement)
	}
}

func (l *lowerer) castType(n cst.Node) *ir.Node {
	name := strings.ToLower(n.Text())
	switch name {
	case "integer":
		name = "int"
	case "boolean":
		name = "bool"
	case "double", "real":
		name = "float"
	case "binary":
		name = "string"
	case "unset":
		name = "null"
	}
	return l.typeNamed(l.At(n), name)
}

func (l *lowerer) dynamicVariable(n cst.Node) *ir.Node {
	if name := n.Child(0); name.Kind() == "name" { // "${name}"
		return l.variable("$"+name.Text(), l.At(n))
	}
	l.frame.dynamic = true
	return l.Make(ir.Other, n, "$$", l.expression(n.Child(0)))
}

func (l *lowerer) binary(n cst.Node) *ir.Node {
	token, right := n.Field("operator"), n.Field("right")
	operator, left := token.Kind(), l.operand(n, n.Field("left"))
	switch operator {
	case ".":
		return l.concat(n, left, l.operand(n, right))
	case "instanceof":
		if isName(right) {
			return l.Make(ir.Is, n, "", left, l.nativeType(right))
		}
	case "and":
		operator = "&&"
	case "or":
		operator = "||"
	case "<>":
		operator = "!="
	case "|":
		if strings.HasPrefix(l.Tree.Source(token.Span().Pos, n.Span().End), "|>") {
			operator = "|>"
		}
	}
	return l.Make(ir.Binary, n, operator, left, l.expression(right))
}

// concat joins two operands into one flat list of parts.
func (l *lowerer) concat(n cst.Node, operands ...*ir.Node) *ir.Node {
	mark := l.Height()
	for _, part := range operands {
		if part.Kind == ir.Concat {
			l.Push(part.Kids...)
		} else {
			l.Push(part)
		}
	}
	return l.Pop(ir.Concat, l.At(n), "", mark)
}

func (l *lowerer) assignment(n cst.Node) *ir.Node {
	value := l.operand(n, n.Field("right"))
	target := l.target(n.Field("left"))
	if n.Kind() == "reference_assignment_expression" {
		value = l.Node(ir.Unary, value.Span, "&", l.aliased(value))
		l.aliased(target)
	}
	return l.Make(ir.Assign, n, n.Field("operator").Text(), target, value)
}

// target lowers a place that is written, or a pattern of them.
func (l *lowerer) target(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "list_literal", "array_creation_expression":
		return l.array(n, l.target)
	case "by_ref":
		return l.aliased(l.target(n.Child(0)))
	}
	target := l.expression(n)
	if target != nil {
		l.written(target)
	}
	return target
}

// array lowers an array or a list pattern, which keeps an Empty node for each item that it skips.
func (l *lowerer) array(n cst.Node, value func(cst.Node) *ir.Node) *ir.Node {
	mark, kind := l.Height(), ir.List
	var key, pending cst.Node
	for child := range n.All() {
		switch token := child.Kind(); {
		case token == "=>":
			key, pending = pending, cst.Node{}
		case token == "," && !pending.Exists():
			l.Push(l.Make(ir.Empty, child, ""))
		case token == "," || token == "]" || token == ")":
			l.Push(l.entry(key, pending, value))
			key, pending = cst.Node{}, cst.Node{}
		case child.Named() && token != "comment":
			l.Push(l.entry(key, pending, value)) // only after a syntax error
			pending = child
		}
	}
	array := l.Pop(kind, l.At(n), "", mark)
	for _, item := range array.Kids {
		if item.Kind == ir.Pair {
			array.Kind = ir.Map
		}
	}
	return array
}

// item lowers an array element with its key, if it has one.
func (l *lowerer) item(n cst.Node, value func(cst.Node) *ir.Node) *ir.Node {
	if second := n.Child(1); second.Exists() {
		return l.entry(n.Child(0), second, value)
	}
	return value(n.Child(0))
}

func (l *lowerer) entry(key, n cst.Node, value func(cst.Node) *ir.Node) *ir.Node {
	fault.Bound()
	switch {
	case !n.Exists():
		return nil
	case n.Kind() == "array_element_initializer":
		return l.item(n, value)
	case !key.Exists():
		return value(n)
	}
	pair := l.Make(ir.Pair, key, "", l.expression(key), value(n))
	pair.End = l.At(n).End
	return pair
}

func (l *lowerer) property(n cst.Node) *ir.Node {
	name := n.Field("name")
	switch {
	case n.Kind() == "member_access_expression":
		return l.member(n, l.expression(n.Field("object")), name).With(Property)
	case n.Kind() == "nullsafe_member_access_expression":
		return l.member(n, l.expression(n.Field("object")), name).With(Property | ir.Optional)
	case name.Kind() == "variable_name":
		return l.Node(ir.Member, l.Shifted(n.SpanAt(name)), name.Text()[1:], l.scope(n.Field("scope"))).With(Property | ir.Static)
	default:
		return l.member(n, l.scope(n.Field("scope")), name.Child(0)).With(Property | ir.Static)
	}
}

// member lowers a member's name, which an expression may compute.
func (l *lowerer) member(n cst.Node, object *ir.Node, name cst.Node) *ir.Node {
	at := l.Shifted(n.SpanAt(name))
	at.End = max(at.Pos, l.At(name).End)
	if name.Kind() == "name" {
		if !strings.HasPrefix(name.Text(), "{") && !name.Child(0).Exists() {
			return l.Node(ir.Member, at, name.Text(), object)
		}
		name = name.Child(0)
	}
	computed := l.operand(n, name)
	if computed.Kind == ir.String && computed.Text != "" {
		return l.Node(ir.Member, at, computed.Text, object)
	}
	return l.Node(ir.Member, at, "", object, computed)
}
