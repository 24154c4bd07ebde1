package php

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// block lowers the statements among n's children.
func (l *lowerer) block(n cst.Node) *ir.Node { return l.statements(n, l.At(n), 0) }

// statements lowers n's children from an offset on.
func (l *lowerer) statements(n cst.Node, at ir.Span, from int32) *ir.Node {
	mark := l.Height()
	var comment cst.Node
	for child := range n.All() {
		if !child.Named() || child.Span().Pos < from {
			continue
		}
		if child.Kind() == "comment" {
			comment = l.inlineHint(child)
			continue
		}
		s := l.statement(child)
		if s != nil && s.Kind == ir.Assign && s.Text == "" {
			l.firstSet(s.Kids[0], at.End)
			l.hintAssigned(comment, s.Kids[0])
		}
		if s != nil && l.followsEchoTag(child) {
			s = l.Node(ir.Other, s.Span, "echo", s)
		}
		l.Push(s)
		comment = cst.Node{}
	}
	return l.Pop(ir.Block, at, "", mark)
}

func (l *lowerer) followsEchoTag(n cst.Node) bool {
	return strings.HasSuffix(strings.TrimRight(l.Tree.Source(0, n.Span().Pos), " \t\r\n"), "<?=")
}

// statement lowers a statement, or whatever else an error left in its place. It returns nil for one that does nothing.
func (l *lowerer) statement(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "", "php_tag", "empty_statement", "declare_directive":
		return nil
	case "expression_statement":
		if n.Broken() {
			return l.block(n)
		}
		return l.expression(n.Child(0))
	case "compound_statement", "colon_block", "declare_statement", "ERROR":
		return l.block(n)
	case "return_statement":
		return l.Make(ir.Return, n, "", l.expression(n.Child(0)))
	case "if_statement":
		return l.conditional(n)
	case "while_statement", "do_statement", "for_statement", "foreach_statement":
		return l.loop(n)
	case "switch_statement":
		return l.switchOn(n)
	case "try_statement":
		return l.try(n)
	case "break_statement":
		return l.Make(ir.Break, n, strings.Trim(n.Child(0).Text(), "() "))
	case "continue_statement":
		return l.Make(ir.Continue, n, strings.Trim(n.Child(0).Text(), "() "))
	case "goto_statement":
		return l.Make(ir.Goto, n, n.Child(0).Text())
	case "named_label_statement":
		return l.Make(ir.Labeled, n, n.Child(0).Text(), nil)
	case "exit_statement":
		return l.Make(ir.Throw, n, "exit", l.expression(n.Child(0)))
	case "echo_statement":
		return l.Each(ir.Other, n, "echo", l.expression)
	case "text":
		return l.Make(ir.Other, n, "echo")
	case "text_interpolation":
		return l.statement(n.Find("text"))
	case "unset_statement":
		return l.Each(ir.Other, n, "unset", l.expression)
	case "global_declaration":
		return l.Each(ir.Block, n, "", l.global)
	case "function_static_declaration":
		return l.Each(ir.Other, n, "static", l.static)
	default:
		return l.declaration(n)
	}
}

func (l *lowerer) declaration(n cst.Node) *ir.Node {
	switch n.Kind() {
	case "namespace_definition":
		return l.namespace(n)
	case "namespace_use_declaration":
		l.imports(n)
		return nil
	case "const_declaration":
		l.constants(n)
		return nil
	case "function_definition", "method_declaration":
		return l.Declared(l.namedFunction(n, ir.Function))
	case "class_declaration":
		return l.Declared(l.namedClass(n, ir.Class))
	case "interface_declaration":
		return l.Declared(l.namedClass(n, ir.Interface))
	case "trait_declaration":
		return l.Declared(l.namedClass(n, ir.Trait))
	case "enum_declaration":
		return l.Declared(l.namedClass(n, ir.Enum))
	default:
		return l.expression(n)
	}
}

// body lowers the statement that a condition or loop governs, always to a Block.
func (l *lowerer) body(n cst.Node) *ir.Node {
	s := l.statement(n)
	if s != nil && s.Kind != ir.Block {
		return l.Node(ir.Block, s.Span, "", s)
	}
	return s
}

func (l *lowerer) conditional(n cst.Node) *ir.Node {
	l.nesting++
	first := l.Make(ir.If, n, "", l.expression(n.Field("condition")), l.body(n.Field("body")), nil)
	last := first
	for clause := range n.Children() {
		switch clause.Kind() {
		case "else_if_clause":
			next := l.Make(ir.If, clause, "", l.expression(clause.Field("condition")), l.body(clause.Field("body")), nil)
			next.End = first.End
			last.Kids[2], last = next, next
		case "else_clause":
			if otherwise := l.body(clause.Field("body")); otherwise != nil {
				last.Kids[2] = otherwise
			}
		}
	}
	l.nesting--
	return first
}

func (l *lowerer) loop(n cst.Node) *ir.Node {
	if f := l.frame; f.loop.End == 0 {
		f.loop = l.At(n)
		defer func() { f.loop = ir.Span{} }()
	}
	switch n.Kind() {
	case "do_statement":
		body := l.body(n.Field("body"))
		return l.Make(ir.Loop, n, "", l.expression(n.Field("condition")), body, nil).With(ir.BodyFirst)
	case "foreach_statement":
		return l.foreach(n)
	case "while_statement":
		return l.Make(ir.Loop, n, "", l.expression(n.Field("condition")), l.body(n.Field("body")), nil)
	}
	start, condition := l.expression(n.Field("initialize")), l.expression(n.Field("condition"))
	body := l.statements(n, l.At(n), n.Find(")").Span().End) // with a colon, its statements are the loop's own children
	loop := l.Make(ir.Loop, n, "", condition, body, l.expression(n.Field("update")))
	if start == nil {
		return loop
	}
	return l.Make(ir.Block, n, "", start, loop)
}

func (l *lowerer) foreach(n cst.Node) *ir.Node {
	over, target := l.expression(n.Child(0)), n.Child(1)
	var key *ir.Node
	if target.Kind() == "pair" {
		key, target = l.target(target.Child(0)), target.Child(1)
	}
	if target.Kind() == "by_ref" {
		l.aliased(over)
	}
	value := l.target(target)
	l.firstSet(key, l.At(n).End)
	l.firstSet(value, l.At(n).End)
	return l.Make(ir.Each, n, "", over, value, key, l.body(n.Field("body")))
}

func (l *lowerer) switchOn(n cst.Node) *ir.Node {
	mark := l.Height()
	l.Push(l.operand(n, n.Field("condition")))
	l.nesting++
	for arm := range n.Field("body").Children() {
		tests, from := l.Make(ir.List, arm, ""), int32(0)
		if value := arm.Field("value"); value.Exists() {
			tests, from = l.Make(ir.List, value, "", l.expression(value)), value.Span().End
		}
		l.Push(l.Make(ir.Case, arm, "", tests, l.statements(arm, l.At(arm), from)).With(ir.FallsThrough))
	}
	l.nesting--
	return l.Pop(ir.Switch, l.At(n), "", mark)
}

func (l *lowerer) match(n cst.Node) *ir.Node {
	mark := l.Height()
	l.Push(l.operand(n, n.Field("condition")))
	for arm := range n.Field("body").Children() {
		tests := l.Each(ir.List, arm.Field("conditional_expressions"), "", l.expression)
		if len(tests.Kids) == 0 {
			tests.Span = l.At(arm)
		}
		l.Push(l.Make(ir.Case, arm, "", tests, l.expression(arm.Field("return_expression"))))
	}
	return l.Pop(ir.Switch, l.At(n), "", mark)
}

func (l *lowerer) try(n cst.Node) *ir.Node {
	mark := l.Height()
	l.Push(l.block(n.Field("body")))
	for clause := range n.Children() {
		if clause.Kind() == "catch_clause" {
			target := l.expression(clause.Field("name"))
			l.firstSet(target, l.At(clause).End)
			l.Push(l.Make(ir.Catch, clause, "", l.nativeType(clause.Field("type")), target, l.block(clause.Field("body"))))
		}
	}
	if finally := n.Find("finally_clause"); finally.Exists() {
		l.Push(l.block(finally.Field("body")))
	} else {
		l.Push(l.Make(ir.Empty, n, ""))
	}
	return l.Pop(ir.Try, l.At(n), "", mark)
}
