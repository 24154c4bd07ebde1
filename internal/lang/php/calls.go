package php

import (
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

func (l *lowerer) call(n cst.Node) *ir.Node {
	arguments := n.Field("arguments")
	var callee *ir.Node
	switch function := n.Field("function"); {
	case isName(function):
		if special := l.construct(n, strings.ToLower(strings.TrimPrefix(function.Text(), `\`))); special != nil {
			return special
		}
		callee = l.name(l.At(function), function.Text(), ir.FunctionName)
	case function.Exists():
		if callee = l.operand(n, function); callee.Kind == ir.Member || callee.Kind == ir.Name {
			callee = l.Node(ir.Unary, callee.Span, "()", callee)
		}
	case n.Kind() == "scoped_call_expression":
		callee = l.member(n, l.scope(n.Field("scope")), n.Field("name")).With(ir.Static)
	default:
		callee = l.member(n, l.expression(n.Field("object")), n.Field("name"))
		if n.Kind() == "nullsafe_member_call_expression" {
			callee.With(ir.Optional)
		}
	}
	call := l.invocation(ir.Call, n, callee, arguments)
	if word := aliasOfCall(call); word != "" {
		l.mark(word)
	}
	return call
}

// invocation makes a Call or New.
func (l *lowerer) invocation(kind ir.Kind, n cst.Node, callee *ir.Node, arguments cst.Node) *ir.Node {
	mark, flags, at := l.Height(), callee.Flags&ir.Optional, l.At(n)
	l.Push(callee)
	for argument := range arguments.Children() {
		if argument.Kind() == "variadic_placeholder" {
			flags |= ir.Reference
		} else {
			l.Push(l.argument(argument))
		}
	}
	at.Line = callee.Line
	return l.Pop(kind, at, "", mark).With(flags)
}

func (l *lowerer) argument(n cst.Node) *ir.Node {
	if n.Kind() != "argument" {
		return l.statement(n)
	}
	var last cst.Node // the value follows the name and any ampersand
	for child := range n.Children() {
		last = child
	}
	value := l.operand(n, last)
	if n.Has("reference_modifier") {
		l.aliased(value)
	}
	if name := n.Field("name"); name.Exists() {
		return l.Make(ir.Named, n, name.Text(), value)
	}
	return value
}

// construct lowers what is written as a function call and is more, or less, than that. It returns nil for any other.
func (l *lowerer) construct(n cst.Node, name string) *ir.Node {
	switch arguments := n.Field("arguments"); name {
	case "isset", "empty":
		test := l.Each(ir.Other, arguments, name, l.argument)
		test.Span = l.At(n)
		return test
	case "exit", "die":
		return l.Make(ir.Throw, n, "exit", l.argument(arguments.Child(0)))
	case "define":
		return l.define(n, arguments)
	case "compact":
		return l.compact(n, arguments)
	case "extract", "eval":
		l.frame.dynamic = true
	case "parse_str", "mb_parse_str":
		l.frame.dynamic = l.frame.dynamic || !arguments.Child(1).Exists()
	}
	return nil
}

// literalArgument returns the value of an argument that is a plain string, or "".
func (l *lowerer) literalArgument(argument cst.Node) string {
	value := argument.Child(0)
	if kind := value.Kind(); kind != "string" && (kind != "encapsed_string" || strings.Contains(value.Text(), "$")) {
		return ""
	}
	return l.text(value).Text
}

func (l *lowerer) builtinCall(n cst.Node, args ...*ir.Node) *ir.Node {
	function := n.Field("function")
	return l.Make(ir.Call, n, "", append([]*ir.Node{l.name(l.At(function), function.Text(), ir.FunctionName)}, args...)...)
}

func (l *lowerer) define(n, arguments cst.Node) *ir.Node {
	name := strings.TrimPrefix(l.literalArgument(arguments.Child(0)), `\`)
	if name == "" || !arguments.Child(1).Exists() || arguments.Child(2).Exists() {
		return nil
	}
	d := l.decl(n, ir.Constant, arguments.Child(0), cst.Node{})
	d.Name, d.Qualified, d.Flags = ir.LastSegment(name), name, l.conditions()
	l.Begin(d)
	d.Body = l.argument(arguments.Child(1))
	l.End()
	return l.builtinCall(n, l.argument(arguments.Child(0)), l.Declared(d))
}

func (l *lowerer) compact(n, arguments cst.Node) *ir.Node {
	var pairs []*ir.Node
	for argument := range arguments.Children() {
		name := l.literalArgument(argument)
		if name == "" {
			l.frame.dynamic = true
			return nil
		}
		pairs = append(pairs, l.Make(ir.Pair, argument, "", l.Make(ir.String, argument, name), l.variable("$"+name, l.At(argument))))
	}
	return l.builtinCall(n, l.Make(ir.Map, arguments, "", pairs...).With(ir.Implicit))
}

func (l *lowerer) creation(n cst.Node) *ir.Node {
	switch class := n.Child(0); {
	case class.Kind() == "anonymous_class":
		return l.invocation(ir.New, n, l.Declared(l.anonymousClass(n, class)), class.Find("arguments"))
	case isName(class):
		return l.invocation(ir.New, n, l.nativeType(class), n.Find("arguments"))
	default:
		return l.invocation(ir.New, n, l.operand(n, class), n.Find("arguments"))
	}
}

func (l *lowerer) anonymousClass(creation, n cst.Node) *ir.Decl {
	body := n.Find("declaration_list")
	d := l.decl(creation, ir.Class, n.Find("class"), body)
	d.Name, d.Flags = "class@anonymous", ir.Anonymous|ir.Final
	d.Qualified = l.In().Symbol().Qualified + "::" + d.Name
	if l.anonymous == nil {
		l.anonymous = map[string]int{}
	}
	if l.anonymous[d.Qualified]++; l.anonymous[d.Qualified] > 1 {
		d.Qualified += "#" + strconv.Itoa(l.anonymous[d.Qualified])
	}
	return l.class(d, n, body)
}

// attributes lowers the attributes of a declaration or parameter.
func (l *lowerer) attributes(n cst.Node) []*ir.Node {
	var all []*ir.Node
	for group := range n.Field("attributes").Children() {
		for attribute := range group.Children() {
			a := l.name(l.At(attribute), attribute.Child(0).Text(), ir.ClassName)
			if arguments := attribute.Field("parameters"); arguments.Exists() {
				a = l.invocation(ir.Call, attribute, a, arguments).With(ir.Implicit)
			}
			all = append(all, a)
		}
	}
	return all
}
