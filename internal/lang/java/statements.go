package java

import (
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

func (l *lowerer) block(n cst.Node) *ir.Node {
	l.OpenScope()
	defer l.CloseScope()
	return l.Each(ir.Block, n, "", l.statement)
}

// body lowers the statement that a condition or loop governs, always to a Block, with the pattern variables that it sees.
func (l *lowerer) body(n cst.Node, bound ...*ir.Variable) *ir.Node {
	l.OpenScope()
	defer l.CloseScope()
	l.bind(bound)
	s := l.statement(n)
	switch {
	case s == nil:
		return l.Make(ir.Block, n, "")
	case s.Kind != ir.Block:
		return l.Make(ir.Block, n, "", s)
	default:
		return s
	}
}

// statement lowers a statement, or whatever else an error left in its place. It returns nil for one that does nothing.
func (l *lowerer) statement(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "", "switch_label", "modifiers":
		return nil
	case "expression_statement":
		if n.Broken() {
			return l.block(n)
		}
		return l.statement(n.Child(0))
	case "block", "constructor_body", "ERROR":
		return l.block(n)
	case "local_variable_declaration":
		return l.locals(n)
	case "update_expression":
		return l.update(n)
	case "return_statement":
		return l.Make(ir.Return, n, "", l.expression(n.Child(0)))
	case "throw_statement":
		return l.Make(ir.Throw, n, "", l.expression(n.Child(0)))
	case "yield_statement":
		return l.yield(n, l.expression(n.Child(0)))
	case "break_statement":
		return l.Make(ir.Break, n, n.Child(0).Text())
	case "continue_statement":
		return l.Make(ir.Continue, n, n.Child(0).Text())
	case "labeled_statement":
		return l.labeled(n)
	case "assert_statement":
		return l.Each(ir.Other, n, "assert", l.expression)
	case "synchronized_statement":
		return l.Each(ir.Block, n, "", l.statement)
	case "if_statement":
		return l.conditional(n)
	case "while_statement", "do_statement", "for_statement":
		return l.loop(n)
	case "enhanced_for_statement":
		return l.forEach(n)
	case "switch_expression":
		return l.switchOn(n, l.statement)
	case "try_statement", "try_with_resources_statement":
		return l.try(n)
	}
	if kind, ok := classKind(n); ok {
		return l.Declared(l.class(n, kind, true))
	}
	return l.expression(n)
}

// labeled puts the label of a for statement on its loop, and not on the block that holds its start too.
func (l *lowerer) labeled(n cst.Node) *ir.Node {
	label, s := n.Child(0).Text(), l.statement(n.Child(1))
	if n.Child(1).Kind() == "for_statement" && s.Kind == ir.Block {
		last := &s.Kids[len(s.Kids)-1]
		*last = l.Make(ir.Labeled, n, label, *last)
		return s
	}
	return l.Make(ir.Labeled, n, label, s)
}

func (l *lowerer) locals(n cst.Node) *ir.Node {
	assignments := appendEach(nil, n, func(declarator cst.Node) *ir.Node {
		if declarator.Kind() != "variable_declarator" {
			return nil
		}
		return l.declare(n, declarator)
	})
	switch len(assignments) {
	case 0:
		return nil
	case 1:
		assignments[0].Span = n.Span()
		return assignments[0]
	}
	return l.Make(ir.Block, n, "", assignments...)
}

// declare declares one variable, and returns its first assignment if it has one.
func (l *lowerer) declare(typed, declarator cst.Node) *ir.Node {
	target := l.local(declarator.Field("name"), l.arrayOf(l.typeOf(typed.Field("type")), declarator.Field("dimensions")))
	if value := declarator.Field("value"); value.Exists() {
		return l.Make(ir.Assign, declarator, "", target, l.expression(value)).With(ir.Declares)
	}
	return nil
}

func (l *lowerer) conditional(n cst.Node) *ir.Node {
	test, yes, no := l.condition(n.Field("condition"))
	then := l.body(n.Field("consequence"), yes...)
	var otherwise *ir.Node
	if alternative := n.Field("alternative"); alternative.Exists() {
		if otherwise = l.body(alternative, no...); alternative.Kind() == "if_statement" {
			otherwise = otherwise.Kids[0]
		}
	}
	if len(no) > 0 && !completes(then) {
		l.bind(no)
	} else if len(yes) > 0 && otherwise != nil && !completes(otherwise) {
		l.bind(yes)
	}
	return l.Make(ir.If, n, "", test, then, otherwise)
}

func (l *lowerer) loop(n cst.Node) *ir.Node {
	l.OpenScope()
	start := l.inRole(n, "init")
	test, yes, no := l.condition(n.Field("condition"))
	if n.Kind() != "do_statement" {
		l.bind(yes)
	}
	var step *ir.Node
	if steps := l.inRole(n, "update"); len(steps) > 0 {
		step = l.Node(ir.Block, steps[0].Span, "", steps...)
	}
	loop := l.Make(ir.Loop, n, "", test, l.body(n.Field("body")), step)
	l.CloseScope()
	if len(no) > 0 && !breaksOut(loop.Kids[1], false) {
		l.bind(no)
	}
	if n.Kind() == "do_statement" {
		loop.With(ir.BodyFirst)
	}
	if len(start) == 0 {
		return loop
	}
	return l.Make(ir.Block, n, "", append(start, loop)...)
}

func (l *lowerer) inRole(n cst.Node, role string) []*ir.Node {
	return appendEach(nil, n, func(child cst.Node) *ir.Node {
		if child.Role() != role {
			return nil
		}
		return l.statement(child)
	})
}

func (l *lowerer) forEach(n cst.Node) *ir.Node {
	over := l.expression(n.Field("value"))
	l.OpenScope()
	defer l.CloseScope()
	target := l.local(n.Field("name"), l.arrayOf(l.typeOf(n.Field("type")), n.Field("dimensions")))
	return l.Make(ir.Each, n, "", over, target, nil, l.body(n.Field("body")))
}

func (l *lowerer) try(n cst.Node) *ir.Node {
	l.OpenScope()
	resources := appendEach(nil, n.Field("resources"), func(item cst.Node) *ir.Node {
		if item.Field("value").Exists() {
			return l.declare(item, item)
		}
		return l.expression(item.Child(0))
	})
	for _, closed := range resources {
		closed.With(resource)
	}
	body := l.block(n.Field("body"))
	l.CloseScope()
	if len(resources) > 0 {
		body.Line, body.Pos, body.Kids = resources[0].Line, resources[0].Pos, append(resources, body.Kids...)
	}
	var finally *ir.Node
	kids := appendEach([]*ir.Node{body}, n, l.catch)
	if clause := n.Find("finally_clause"); clause.Exists() {
		finally = l.block(clause.Find("block"))
	}
	return l.Make(ir.Try, n, "", append(kids, finally)...)
}

func (l *lowerer) catch(n cst.Node) *ir.Node {
	if n.Kind() != "catch_clause" {
		return nil
	}
	l.OpenScope()
	defer l.CloseScope()
	param := n.Find("catch_formal_parameter")
	caught := l.Each(ir.TypeOp, param.Find("catch_type"), ir.OpUnion, l.typeOf)
	if len(caught.Kids) == 1 {
		caught = caught.Kids[0]
	}
	return l.Make(ir.Catch, n, "", caught, l.local(param.Field("name"), nil), l.block(n.Field("body")))
}
