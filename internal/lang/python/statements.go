package python

import (
	"strconv"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// block lowers the statements among n's children.
func (l *lowerer) block(n cst.Node) *ir.Node { return l.Each(ir.Block, n, "", l.statement) }

// guarded lowers a block that may not run.
func (l *lowerer) guarded(n cst.Node) *ir.Node {
	l.frame.conditions++
	defer func() { l.frame.conditions-- }()
	return l.block(n)
}

// statement lowers a statement, or whatever else an error left in its place. It returns nil for one that does nothing.
func (l *lowerer) statement(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "pass_statement", "future_import_statement":
		return nil
	case "expression_statement":
		if n.Child(1).Exists() {
			return l.block(n)
		}
		if kind := n.Child(0).Kind(); kind == "ellipsis" || kind == "string" && !n.Child(0).Has("interpolation") {
			return nil
		}
		return l.expression(n.Child(0))
	case "block", "ERROR":
		return l.block(n)
	case "return_statement":
		return l.Make(ir.Return, n, "", l.expression(n.Child(0)))
	case "raise_statement":
		return l.raise(n)
	case "assert_statement":
		failed := l.Make(ir.Unary, n, "!", l.expression(n.Child(0)))
		return l.Make(ir.If, n, "assert", failed, l.Make(ir.Block, n, "", l.Make(ir.Throw, n, "assert", l.expression(n.Child(1)))), nil)
	case "if_statement":
		return l.conditional(n)
	case "for_statement", "while_statement":
		return l.loop(n)
	case "break_statement":
		return l.Make(ir.Break, n, l.frame.exit)
	case "continue_statement":
		return l.Make(ir.Continue, n, "")
	case "try_statement":
		return l.try(n)
	case "with_statement":
		return l.with(n)
	case "match_statement":
		return l.match(n)
	case "delete_statement":
		if targets := n.Child(0); targets.Kind() == "expression_list" {
			return l.Each(ir.Other, targets, "del", l.deleted)
		}
		return l.Each(ir.Other, n, "del", l.deleted)
	default:
		return l.declaration(n)
	}
}

// deleted lowers what del names. A variable holds nothing known afterwards.
func (l *lowerer) deleted(n cst.Node) *ir.Node {
	if n.Kind() != "identifier" || l.Scope().Lookup(n.Text()) == nil {
		return l.expression(n)
	}
	return l.Make(ir.Assign, n, "", l.Var(l.Scope().Lookup(n.Text()), n.Span()), l.Make(ir.Other, n, "del", l.expression(n)))
}

func (l *lowerer) declaration(n cst.Node) *ir.Node {
	switch n.Kind() {
	case "function_definition":
		return l.function(n, n)
	case "class_definition":
		return l.class(n, n)
	case "decorated_definition":
		if inner := n.Field("definition"); inner.Kind() == "class_definition" {
			return l.class(inner, n)
		}
		return l.function(n.Field("definition"), n)
	case "import_statement":
		return l.importModules(n)
	case "import_from_statement":
		return l.importFrom(n)
	case "global_statement", "nonlocal_statement":
		l.declareOuter(n)
		return nil
	case "type_alias_statement":
		switch head := n.Child(0).Child(0); head.Kind() {
		case "identifier":
			return l.typeAlias(n, head, cst.Node{}, n.Child(1))
		case "generic_type":
			return l.typeAlias(n, head.Child(0), head.Child(1), n.Child(1))
		}
		l.misparsed = true // type(a).b = c
	}
	return l.expression(n)
}

func (l *lowerer) raise(n cst.Node) *ir.Node {
	throw := l.Make(ir.Throw, n, "", l.expression(n.Child(0)))
	if cause := n.Field("cause"); cause.Exists() && cause.Kind() != "none" {
		return l.Make(ir.Block, n, "", l.expression(cause), throw)
	}
	return throw
}

func (l *lowerer) conditional(n cst.Node) *ir.Node {
	first := l.Make(ir.If, n, "", l.expression(n.Field("condition")), l.guarded(n.Field("consequence")), nil)
	last := first
	for clause := range n.Children() {
		switch clause.Kind() {
		case "elif_clause":
			next := l.Make(ir.If, clause, "", l.expression(clause.Field("condition")), l.guarded(clause.Field("consequence")), nil)
			next.End = first.End
			last.Kids[2], last = next, next
		case "else_clause":
			last.Kids[2] = l.guarded(clause.Field("body"))
		}
	}
	return first
}

// loop lowers a for or while. A break skips the else, so with one it leaves a label around both.
func (l *lowerer) loop(n cst.Node) *ir.Node {
	f, otherwise := l.frame, n.Find("else_clause")
	over, outer, label := l.expression(n.Field("right")), f.exit, ""
	if otherwise.Exists() {
		label = "else" + strconv.Itoa(f.loops)
	}
	f.exit = label
	f.loops++
	var loop *ir.Node
	switch test := n.Field("condition"); {
	case n.Kind() == "for_statement":
		loop = l.Make(ir.Each, n, "", over, l.target(n.Field("left"), n), nil, l.guarded(n.Field("body")))
	case test.Kind() == "true":
		loop = l.Make(ir.Loop, n, "", nil, l.guarded(n.Field("body")), nil)
	default:
		loop = l.Make(ir.Loop, n, "", l.expression(test), l.guarded(n.Field("body")), nil)
	}
	f.exit = outer
	if label != "" {
		loop.End = l.At(otherwise).Pos
		loop = l.Make(ir.Labeled, n, label, l.Make(ir.Block, n, "", loop, l.guarded(otherwise.Field("body"))))
	}
	f.loops--
	return loop
}

func (l *lowerer) try(n cst.Node) *ir.Node {
	mark := l.Height()
	body := l.guarded(n.Field("body"))
	l.Push(body)
	for clause := range n.Children() {
		switch clause.Kind() {
		case "except_clause", "except_group_clause":
			l.Push(l.handler(clause))
		case "else_clause":
			body.Kids = append(body.Kids, l.guarded(clause.Field("body")))
		case "ERROR":
			body.Kids = append(body.Kids, l.guarded(clause))
		}
	}
	if finally := n.Find("finally_clause"); finally.Exists() {
		l.Push(l.block(finally.Find("block")))
	} else {
		l.Push(l.Make(ir.Empty, n, ""))
	}
	return l.Pop(ir.Try, l.At(n), "", mark)
}

func (l *lowerer) handler(n cst.Node) *ir.Node {
	var caught, target *ir.Node
	for child := range n.Children() {
		switch {
		case child.Kind() == "block":
		case child.Kind() == "as_pattern":
			caught, target = l.classes(child.Child(0)), l.target(child.Field("alias"), n)
		case caught == nil:
			caught = l.classes(child)
		default:
			caught = l.Make(ir.TypeOp, child, ir.OpUnion, caught, l.classes(child))
		}
	}
	if n.Kind() == "except_group_clause" && caught != nil {
		caught = l.Make(ir.Type, n, "", l.Make(ir.Name, n, "ExceptionGroup").With(ir.Implicit), caught)
	}
	return l.Make(ir.Catch, n, "", caught, target, l.guarded(n.Find("block")))
}

func (l *lowerer) with(n cst.Node) *ir.Node {
	mark, swallows := l.Height(), false
	for item := range n.Find("with_clause").Children() {
		l.alias = cst.Node{}
		manager := l.expression(item.Child(0))
		entered := l.Make(ir.Unary, item, "with", manager)
		if l.alias.Exists() {
			entered = l.Make(ir.Assign, item, "", l.target(l.alias, n), entered)
		}
		swallows = swallows || manager != nil && swallowsExceptions(manager)
		l.Push(entered)
	}
	if swallows {
		l.Push(l.Make(ir.Try, n, "", l.guarded(n.Field("body")), l.Make(ir.Catch, n, "", nil, nil, l.Make(ir.Block, n, "")).With(ir.Implicit), nil))
	} else {
		l.Push(l.block(n.Field("body")))
	}
	return l.Pop(ir.Block, l.At(n), "", mark)
}

// swallowsExceptions reports whether a context manager is one of those that let the code after a failed block run.
func swallowsExceptions(manager *ir.Node) bool {
	if manager.Kind != ir.Call {
		return false
	}
	switch manager.Kids[0].Text {
	case "suppress", "raises", "assertRaises", "assertRaisesRegex", "assertRaisesMessage":
		return true
	default:
		return false
	}
}
