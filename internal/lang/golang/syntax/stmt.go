package syntax

import (
	"go/ast"
	"go/token"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

func (l *lowerer) statements(out []*ir.Node, list []ast.Stmt) []*ir.Node {
	for _, s := range list {
		if d, ok := s.(*ast.DeclStmt); ok {
			if group, ok := d.Decl.(*ast.GenDecl); ok {
				out = l.localDecl(out, group)
			}
		} else if n := l.stmt(s, ""); n != nil {
			out = append(out, n)
		}
	}
	return out
}

func (l *lowerer) block(b *ast.BlockStmt) *ir.Node {
	l.OpenScope()
	defer l.CloseScope()
	return l.Node(ir.Block, l.span(b), "", l.statements(make([]*ir.Node, 0, len(b.List)), b.List)...)
}

// stmt returns nil for a statement that does nothing. The label is for one with an initialiser to place.
func (l *lowerer) stmt(s ast.Stmt, label string) *ir.Node {
	fault.Bound()
	if s == nil || !l.descend() {
		return nil
	}
	defer l.ascend()
	switch s := s.(type) {
	case *ast.ExprStmt:
		return l.exprStmt(s)
	case *ast.AssignStmt:
		return l.assign(s)
	case *ast.ReturnStmt:
		return l.returnStmt(s)
	case *ast.BlockStmt:
		return l.block(s)
	case *ast.IncDecStmt:
		return l.Node(ir.Assign, l.span(s), s.Tok.String()[:1]+"=", l.expr(s.X), l.number(1, l.span(s)))
	case *ast.SendStmt:
		return l.Node(ir.Binary, l.span(s), "<-", l.expr(s.Chan), l.expr(s.Value))
	case *ast.GoStmt:
		return l.Node(ir.Unary, l.span(s), "go", l.expr(s.Call))
	case *ast.DeferStmt:
		return l.Node(ir.Unary, l.span(s), "defer", l.expr(s.Call))
	case *ast.BranchStmt:
		return l.branch(s)
	case *ast.LabeledStmt:
		return l.labeled(s)
	case *ast.DeclStmt:
		return l.Node(ir.Block, l.span(s), "", l.statements(nil, []ast.Stmt{s})...)
	case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return l.compound(s, label)
	default:
		return nil
	}
}

// compound lowers a statement that has a scope of its own.
func (l *lowerer) compound(s ast.Stmt, label string) *ir.Node {
	l.OpenScope()
	defer l.CloseScope()
	at := l.span(s)
	var before []*ir.Node
	if first := l.stmt(initialiser(s), ""); first != nil {
		before = append(before, first)
	}
	var n *ir.Node
	switch s := s.(type) {
	case *ast.IfStmt:
		n = l.Node(ir.If, at, "", l.expr(s.Cond), l.block(s.Body), l.stmt(s.Else, ""))
	case *ast.ForStmt:
		n = l.Node(ir.Loop, at, "", l.expr(s.Cond), l.block(s.Body), l.stmt(s.Post, ""))
	case *ast.RangeStmt:
		n = l.rangeStmt(s)
	case *ast.SwitchStmt:
		n = l.switchStmt(s)
	case *ast.TypeSwitchStmt:
		before, n = l.typeSwitch(before, s)
	case *ast.SelectStmt:
		n = l.selectStmt(s)
	}
	if label != "" {
		n = l.Node(ir.Labeled, at, label, n)
	}
	if len(before) == 0 {
		return n
	}
	return l.Node(ir.Block, at, "", append(before, n)...).With(ir.Implicit)
}

func initialiser(s ast.Stmt) ast.Stmt {
	switch s := s.(type) {
	case *ast.IfStmt:
		return s.Init
	case *ast.ForStmt:
		return s.Init
	case *ast.SwitchStmt:
		return s.Init
	case *ast.TypeSwitchStmt:
		return s.Init
	default:
		return nil
	}
}

// labeled puts the label on the loop or switch itself, for break and continue, and before the initialiser too if a goto needs it there.
func (l *lowerer) labeled(s *ast.LabeledStmt) *ir.Node {
	label := s.Label.Name
	n := l.stmt(s.Stmt, label)
	switch {
	case n == nil:
	case n.Kind == ir.Labeled && n.Text == label, n.Kind == ir.Block && n.Is(ir.Implicit) && !l.isGoneTo(label):
		return n
	}
	return l.Node(ir.Labeled, l.span(s), label, n)
}

func (l *lowerer) isGoneTo(label string) bool {
	if l.gotos == nil {
		l.gotos = map[string]bool{}
		for n := range ast.Preorder(l.piece) {
			if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO && jump.Label != nil {
				l.gotos[jump.Label.Name] = true
			}
		}
	}
	return l.gotos[label]
}

func (l *lowerer) branch(s *ast.BranchStmt) *ir.Node {
	label := ""
	if s.Label != nil {
		label = s.Label.Name
	}
	switch s.Tok {
	case token.BREAK:
		return l.Node(ir.Break, l.span(s), label)
	case token.CONTINUE:
		return l.Node(ir.Continue, l.span(s), label)
	case token.GOTO:
		return l.Node(ir.Goto, l.span(s), label)
	default: // fallthrough is a flag of its case
		return nil
	}
}

func (l *lowerer) exprStmt(s *ast.ExprStmt) *ir.Node {
	n := l.expr(s.X)
	if n.Kind == ir.Call && n.Kids[0].Kind == ir.Name && n.Kids[0].Text == "panic" {
		if _, hidden := l.declared["panic"]; !hidden {
			return l.Node(ir.Throw, n.Span, "", n)
		}
	}
	return n
}

func (l *lowerer) assign(s *ast.AssignStmt) *ir.Node {
	value := l.together(l.exprs(s.Rhs))
	targets := make([]*ir.Node, len(s.Lhs))
	for i, e := range s.Lhs {
		targets[i] = l.target(e, s.Tok)
	}
	n := l.Node(ir.Assign, l.span(s), "", l.together(targets), value)
	if s.Tok == token.DEFINE {
		n.With(ir.Declares)
	} else if s.Tok != token.ASSIGN {
		n.Text = s.Tok.String()
	}
	return n
}

func (l *lowerer) target(e ast.Expr, operator token.Token) *ir.Node {
	if name, ok := e.(*ast.Ident); ok && operator == token.DEFINE {
		return l.declare(name)
	}
	return l.expr(e)
}

func (l *lowerer) returnStmt(s *ast.ReturnStmt) *ir.Node {
	at, values := l.span(s), l.exprs(s.Results)
	if len(values) == 0 {
		for _, v := range l.results {
			values = append(values, l.Var(v, at).With(ir.Implicit))
		}
	}
	return l.Node(ir.Return, at, "", l.together(values))
}

func (l *lowerer) rangeStmt(s *ast.RangeStmt) *ir.Node {
	over := l.expr(s.X)
	key, value := l.target(s.Key, s.Tok), l.target(s.Value, s.Tok)
	n := l.Node(ir.Each, l.span(s), "", over, value, key, l.block(s.Body))
	if s.Tok == token.DEFINE {
		n.With(ir.Declares)
	}
	return n
}

func (l *lowerer) switchStmt(s *ast.SwitchStmt) *ir.Node {
	subject := l.expr(s.Tag)
	if subject == nil {
		subject = l.Node(ir.Bool, l.between(s.Pos(), s.Pos()), "true").With(ir.Implicit)
	}
	kids := []*ir.Node{subject}
	for _, clause := range s.Body.List {
		if clause, ok := clause.(*ast.CaseClause); ok {
			l.OpenScope()
			kids = append(kids, l.arm(clause, l.exprs(clause.List), nil, clause.Body))
			l.CloseScope()
		}
	}
	return l.Node(ir.Switch, l.span(s), "", kids...)
}

func (l *lowerer) arm(clause ast.Node, tests, first []*ir.Node, body []ast.Stmt) *ir.Node {
	at := l.span(clause)
	list := l.Node(ir.List, at, "", tests...)
	if len(tests) > 0 {
		list.Span = cover(tests[0], tests[len(tests)-1])
	}
	n := l.Node(ir.Case, at, "", list, l.Node(ir.Block, at, "", l.statements(first, body)...))
	if len(body) > 0 {
		if last, ok := body[len(body)-1].(*ast.BranchStmt); ok && last.Tok == token.FALLTHROUGH {
			n.With(ir.FallsThrough)
		}
	}
	return n
}

// typeSwitch holds the subject of "switch x := e.(type)" in a variable, from which each case sets an x of its own type.
func (l *lowerer) typeSwitch(before []*ir.Node, s *ast.TypeSwitchStmt) (_ []*ir.Node, n *ir.Node) {
	name, guard := typeSwitchGuard(s.Assign)
	subject, at := l.expr(guard), l.span(s.Assign)
	var held *ir.Variable
	if name != nil {
		l.OpenScope()
		defer l.CloseScope()
		held = l.Declare(l.Scope(), name.Name+".(type)")
		before = append(before, l.Node(ir.Assign, at, "", l.Var(held, at), subject).With(ir.Declares))
		subject = l.Var(held, at).With(ir.Implicit)
	}
	kids := []*ir.Node{subject}
	for _, clause := range s.Body.List {
		if clause, ok := clause.(*ast.CaseClause); ok {
			l.OpenScope()
			kids = append(kids, l.typeCase(clause, name, held))
			l.CloseScope()
		}
	}
	return before, l.Node(ir.Switch, l.span(s), "type", kids...)
}

func typeSwitchGuard(s ast.Stmt) (name *ast.Ident, subject ast.Expr) {
	switch s := s.(type) {
	case *ast.ExprStmt:
		subject = s.X
	case *ast.AssignStmt:
		name, _ = s.Lhs[0].(*ast.Ident)
		subject = s.Rhs[0]
	}
	if assertion, ok := subject.(*ast.TypeAssertExpr); ok {
		subject = assertion.X
	}
	return name, subject
}

func (l *lowerer) typeCase(clause *ast.CaseClause, name *ast.Ident, held *ir.Variable) *ir.Node {
	tests := l.types(nil, clause.List)
	for i, test := range tests {
		if test.Kind == ir.Type && test.Kids[0].Kind == ir.Null {
			tests[i] = test.Kids[0]
		}
	}
	if held == nil {
		return l.arm(clause, tests, nil, clause.Body)
	}
	at := l.between(clause.Pos(), clause.Colon)
	value := l.Var(held, at).With(ir.Implicit)
	if len(tests) == 1 && tests[0].Kind != ir.Null {
		value = l.Node(ir.Cast, at, "", value, l.Copy(tests[0])).With(Asserts | ir.Implicit)
	}
	bind := l.Node(ir.Assign, at, "", l.Var(l.Declare(l.Scope(), name.Name), at), value).With(ir.Declares | ir.Implicit)
	return l.arm(clause, tests, []*ir.Node{bind}, clause.Body)
}

func (l *lowerer) selectStmt(s *ast.SelectStmt) *ir.Node {
	kids := []*ir.Node{nil}
	for _, clause := range s.Body.List {
		if clause, ok := clause.(*ast.CommClause); ok {
			l.OpenScope()
			var tests []*ir.Node
			if communication := l.stmt(clause.Comm, ""); communication != nil {
				tests = append(tests, communication)
			}
			kids = append(kids, l.arm(clause, tests, nil, clause.Body))
			l.CloseScope()
		}
	}
	return l.Node(ir.Switch, l.span(s), "select", kids...)
}
