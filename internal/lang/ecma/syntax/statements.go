package syntax

import (
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// statements lowers the statements among n's children, and appends them to out.
func (l *lowerer) statements(n cst.Node, out []*ir.Node) []*ir.Node {
	fault.Bound()
	var signatures []cst.Node
	flush := func() {
		if len(signatures) > 0 {
			out, signatures = append(out, l.functionDeclaration(signatures[0], signatures)), nil
		}
	}
	for child := range n.All() {
		if child.Kind() == "comment" {
			l.typedefs(child)
			continue
		}
		if !child.Named() || child.Role() == "value" {
			continue
		}
		inner := declarationIn(child)
		if len(signatures) > 0 && inner.Field("name").Text() != declarationIn(signatures[0]).Field("name").Text() {
			flush()
		}
		switch inner.Kind() {
		case "function_signature":
			signatures = append(signatures, child)
		case "function_declaration", "generator_function_declaration":
			out, signatures = append(out, l.functionDeclaration(child, signatures)), nil
		default:
			flush()
			out = l.statement(child, out)
		}
	}
	flush()
	return out
}

// declarationIn looks through export and declare.
func declarationIn(n cst.Node) cst.Node {
	if n.Kind() == "export_statement" && n.Field("declaration").Exists() {
		n = n.Field("declaration")
	}
	if n.Kind() == "ambient_declaration" && !n.Has("global") {
		return n.Child(0)
	}
	return n
}

// block lowers statements in a scope of their own.
func (l *lowerer) block(n cst.Node) *ir.Node {
	fault.Bound()
	if !n.Exists() {
		return nil
	}
	l.OpenScope()
	defer l.CloseScope()
	if n.Kind() != "statement_block" {
		return l.Make(ir.Block, n, "", l.statement(n, nil)...)
	}
	return l.Make(ir.Block, n, "", l.statements(n, make([]*ir.Node, 0, 8))...)
}

// statement appends what a statement does, or whatever else an error left in its place.
func (l *lowerer) statement(n cst.Node, out []*ir.Node) []*ir.Node {
	switch n.Kind() {
	case "", "empty_statement", "hash_bang_line", "debugger_statement", "html_comment":
		return out
	case "expression_statement":
		if n.Broken() || n.Child(0).Kind() == "internal_module" {
			return l.statements(n, out)
		}
		return some(out, l.expression(n.Child(0)))
	case "ERROR":
		return l.statements(n, out)
	case "import_statement":
		return l.imports(n, out)
	case "export_statement":
		return l.export(n, out)
	}
	if s := l.control(n); s != nil {
		return append(out, s)
	}
	return l.declaration(n, out)
}

// control lowers a statement that directs the flow; it returns nil for any other.
func (l *lowerer) control(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "statement_block":
		return l.block(n)
	case "return_statement":
		return l.Make(ir.Return, n, "", l.expression(n.Child(0)))
	case "throw_statement":
		return l.Make(ir.Throw, n, "", l.expression(n.Child(0)))
	case "if_statement":
		return l.Make(ir.If, n, "", l.expression(n.Field("condition")), l.block(n.Field("consequence")), l.otherwise(n.Field("alternative").Child(0)))
	case "while_statement":
		return l.Make(ir.Loop, n, "", l.expression(n.Field("condition")), l.block(n.Field("body")), nil)
	case "do_statement":
		body := l.block(n.Field("body"))
		return l.Make(ir.Loop, n, "", l.expression(n.Field("condition")), body, nil).With(ir.BodyFirst)
	case "for_statement":
		return l.countingLoop(n)
	case "for_in_statement":
		return l.forEach(n)
	case "switch_statement":
		return l.switchOn(n)
	case "try_statement":
		return l.try(n)
	case "break_statement":
		return l.Make(ir.Break, n, n.Field("label").Text())
	case "continue_statement":
		return l.Make(ir.Continue, n, n.Field("label").Text())
	case "labeled_statement":
		return l.labeled(n)
	case "with_statement":
		return l.with(n)
	default:
		return nil
	}
}

func (l *lowerer) otherwise(n cst.Node) *ir.Node {
	if n.Kind() == "if_statement" {
		return l.control(n)
	}
	return l.block(n)
}

// labeled puts the label on the loop itself, after whatever starts the loop.
func (l *lowerer) labeled(n cst.Node) *ir.Node {
	label, body := n.Field("label").Text(), n.Field("body")
	s := l.control(body)
	switch {
	case s == nil:
		s = l.block(body)
	case body.Kind() == "for_statement" && s.Kind == ir.Block:
		last := &s.Kids[len(s.Kids)-1]
		*last = l.Make(ir.Labeled, n, label, *last)
		return s
	}
	return l.Make(ir.Labeled, n, label, s)
}

// with gives each name in its body a variable of which nothing is known, since the object may have that property.
func (l *lowerer) with(n cst.Node) *ir.Node {
	object, body := l.expression(n.Field("object")), n.Field("body")
	scope := l.OpenScope()
	defer l.CloseScope()
	var shadow func(cst.Node)
	shadow = func(n cst.Node) {
		fault.Bound()
		if n.Kind() == "identifier" {
			l.Declare(scope, n.Text()).Escapes = true
		}
		for child := range n.Children() {
			shadow(child)
		}
	}
	shadow(body)
	return l.Make(ir.Block, n, "", object, l.block(body))
}

func (l *lowerer) countingLoop(n cst.Node) *ir.Node {
	l.OpenScope()
	defer l.CloseScope()
	start := l.statement(n.Field("initializer"), nil)
	condition := n.Field("condition")
	if condition.Kind() == "expression_statement" || condition.Kind() == "empty_statement" {
		condition = condition.Child(0)
	}
	loop := l.Make(ir.Loop, n, "", l.expression(condition), l.block(n.Field("body")), l.expression(n.Field("increment")))
	if len(start) == 0 {
		return loop
	}
	return l.Make(ir.Block, n, "", append(start, loop)...)
}

func (l *lowerer) forEach(n cst.Node) *ir.Node {
	over := l.expression(n.Field("right"))
	l.OpenScope()
	defer l.CloseScope()
	var scope *ir.Scope
	if kind := n.Field("kind"); kind.Exists() {
		scope = l.scopeOf(kind.Kind())
	}
	target, body := l.pattern(n.Field("left"), scope), l.block(n.Field("body"))
	if n.Field("operator").Kind() == "in" {
		return l.Make(ir.Each, n, "", over, nil, target, body)
	}
	if n.Has("await") {
		return l.Make(ir.Each, n, "await", over, target, nil, body)
	}
	return l.Make(ir.Each, n, "", over, target, nil, body)
}

// scopeOf returns the scope that a declaration with this keyword goes to.
func (l *lowerer) scopeOf(keyword string) *ir.Scope {
	if keyword == "var" {
		return l.hoist
	}
	return l.Scope()
}

func (l *lowerer) switchOn(n cst.Node) *ir.Node {
	kids := []*ir.Node{l.expression(n.Field("value"))}
	l.OpenScope()
	defer l.CloseScope()
	for arm := range n.Field("body").Children() {
		tests := l.Make(ir.List, arm, "")
		if value := arm.Field("value"); value.Exists() {
			tests = l.Make(ir.List, value, "", l.expression(value))
		}
		kids = append(kids, l.Make(ir.Case, arm, "", tests, l.Make(ir.Block, arm, "", l.statements(arm, nil)...)).With(ir.FallsThrough))
	}
	return l.Make(ir.Switch, n, "", kids...)
}

func (l *lowerer) try(n cst.Node) *ir.Node {
	kids := []*ir.Node{l.block(n.Field("body"))}
	if handler := n.Field("handler"); handler.Exists() {
		target := l.pattern(handler.Field("parameter"), l.OpenScope())
		kids = append(kids, l.Make(ir.Catch, handler, "", nil, target, l.block(handler.Field("body"))))
		l.CloseScope()
	}
	return l.Make(ir.Try, n, "", append(kids, l.block(n.Field("finalizer").Field("body")))...)
}
