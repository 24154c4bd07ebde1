package java

import (
	"slices"
	"strconv"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// Patterns and switches. A pattern's variables are in scope exactly where it is known to have
// matched; anywhere else their names mean fields.

func (l *lowerer) bind(vars []*ir.Variable) {
	for _, v := range vars {
		l.Scope().Bind(v.Name, v)
	}
}

// condition lowers an expression, and returns the pattern variables that are bound when it holds and when it does not.
func (l *lowerer) condition(n cst.Node, bound ...*ir.Variable) (test *ir.Node, yes, no []*ir.Variable) {
	fault.Bound()
	if len(bound) > 0 {
		l.OpenScope()
		defer l.CloseScope()
		l.bind(bound)
	}
	switch n.Kind() {
	case "parenthesized_expression":
		return l.condition(n.Child(0))
	case "instanceof_expression":
		subject := l.expression(n.Field("left"))
		if pattern := n.Field("pattern"); pattern.Exists() {
			test = l.match(n, subject, pattern, &yes)
		} else if name := n.Field("name"); name.Exists() {
			test = l.Make(ir.Is, n, "", subject, l.typeOf(n.Field("right")), l.patternVariable(name, nil, &yes))
		} else {
			test = l.Make(ir.Is, n, "", subject, l.typeOf(n.Field("right")))
		}
		return test, yes, nil
	case "unary_expression":
		test, no, yes = l.condition(n.Field("operand"))
		return l.Make(ir.Unary, n, n.Field("operator").Text(), test), yes, no
	case "binary_expression":
		return l.binary(n)
	default:
		return l.expression(n), nil, nil
	}
}

func (l *lowerer) binary(n cst.Node) (test *ir.Node, yes, no []*ir.Variable) {
	operator := n.Field("operator").Text()
	left, yes, no := l.condition(n.Field("left"))
	switch operator {
	case "&&":
		right, more, _ := l.condition(n.Field("right"), yes...)
		return l.Make(ir.Binary, n, operator, left, right), append(yes, more...), nil
	case "||":
		right, _, more := l.condition(n.Field("right"), no...)
		return l.Make(ir.Binary, n, operator, left, right), nil, append(no, more...)
	default:
		return l.Make(ir.Binary, n, operator, left, l.expression(n.Field("right"))), nil, nil
	}
}

func (l *lowerer) patternVariable(name cst.Node, declared *ir.Node, bound *[]*ir.Variable) *ir.Node {
	v := l.fresh(name.Text())
	v.Type, *bound = declared, append(*bound, v)
	return l.Var(v, name.Span())
}

// match lowers the test of a subject against a type or record pattern.
func (l *lowerer) match(n cst.Node, subject *ir.Node, pattern cst.Node, bound *[]*ir.Variable) *ir.Node {
	if pattern.Kind() == "record_pattern" {
		targets := l.components(pattern, bound)
		return l.Make(ir.Is, n, "", subject, l.Copy(targets.TypeArguments()[0]), targets)
	}
	return l.Make(ir.Is, n, "", subject, l.typeOf(pattern.Child(0)), l.patternVariable(pattern.LastChild(), nil, bound))
}

func (l *lowerer) components(pattern cst.Node, bound *[]*ir.Variable) *ir.Node {
	fault.Bound()
	targets := appendEach(nil, pattern.Find("record_pattern_body"), func(n cst.Node) *ir.Node {
		switch {
		case n.Kind() == "record_pattern":
			return l.components(n, bound)
		case n.Child(1).Exists():
			return l.patternVariable(n.LastChild(), l.typeOf(n.Child(0)), bound)
		default:
			return l.Make(ir.Empty, n, "")
		}
	})
	return l.Make(ir.List, pattern, "", append(targets, l.Make(ir.TypeArgs, pattern, "", l.typeOf(pattern.Child(0))))...)
}

// switchOn lowers a switch; arrow lowers what follows an arrow.
func (l *lowerer) switchOn(n cst.Node, arrow func(cst.Node) *ir.Node) *ir.Node {
	subject := l.expression(n.Field("condition"))
	l.OpenScope()
	defer l.CloseScope()
	return l.Make(ir.Switch, n, "", appendEach([]*ir.Node{subject}, n.Field("body"), func(arm cst.Node) *ir.Node {
		tests, bound := l.caseTests(arm, subject)
		if len(bound) > 0 {
			l.OpenScope()
			defer l.CloseScope()
			l.bind(bound)
		}
		if arm.Kind() == "switch_rule" {
			return l.Make(ir.Case, arm, "", tests, arrow(arm.LastChild()))
		}
		return l.Make(ir.Case, arm, "", tests, l.Each(ir.Block, arm, "", l.statement)).With(ir.FallsThrough)
	})...)
}

func (l *lowerer) caseTests(arm cst.Node, subject *ir.Node) (list *ir.Node, bound []*ir.Variable) {
	var tests []*ir.Node
	isDefault := false
	for label := range arm.Children() {
		if label.Kind() != "switch_label" {
			continue
		}
		isDefault = isDefault || label.Has("default") || label.LastChild().Text() == "default"
		for n := range label.Children() {
			switch last := len(tests) - 1; {
			case n.Kind() == "pattern":
				tests = append(tests, l.match(n, l.again(subject), n.Child(0), &bound))
			case n.Kind() == "guard" && last >= 0:
				guard, more, _ := l.condition(n.Child(0), bound...)
				tests[last], bound = l.Make(ir.Binary, label, "&&", tests[last], guard), append(bound, more...)
			default:
				tests = append(tests, l.expression(n))
			}
		}
	}
	if isDefault {
		tests = nil
	}
	return l.Make(ir.List, arm.Child(0), "", tests...), bound
}

// again repeats the subject of a switch for a pattern to test, if that runs no code.
func (l *lowerer) again(subject *ir.Node) *ir.Node {
	if subject == nil || subject.Kind != ir.Var {
		return nil
	}
	return l.Copy(subject)
}

func (l *lowerer) switchExpression(n cst.Node) *ir.Node {
	yields := false
	for arm := range n.Field("body").Children() {
		yields = yields || arm.Kind() != "switch_rule" || arm.Has("block")
	}
	if !yields {
		return l.switchOn(n, l.statement)
	}
	outer, result := l.yieldTo, l.fresh("yield "+strconv.Itoa(len(l.File.Vars)))
	l.yieldTo = result
	arms := l.switchOn(n, func(body cst.Node) *ir.Node {
		if body.Kind() == "expression_statement" {
			return l.yield(body, l.expression(body.Child(0)))
		}
		return l.statement(body)
	})
	l.yieldTo = outer
	return l.Make(ir.Other, n, yieldingSwitch, l.Make(ir.Labeled, n, "yield", arms), l.Var(result, n.Span()).With(ir.Implicit))
}

func (l *lowerer) yield(n cst.Node, value *ir.Node) *ir.Node {
	if l.yieldTo == nil {
		return value
	}
	store := l.Make(ir.Assign, n, "", l.Var(l.yieldTo, n.Span()).With(ir.Implicit), value)
	return l.Make(ir.Block, n, "", store, l.Make(ir.Break, n, "yield").With(ir.Implicit))
}

// completes reports whether control can run off the end of a statement.
func completes(s *ir.Node) bool {
	fault.Bound()
	switch last := len(s.Kids) - 1; s.Kind {
	case ir.Return, ir.Throw, ir.Break, ir.Continue:
		return false
	case ir.Block:
		return last < 0 || completes(s.Kids[last])
	case ir.If:
		return completes(s.Kids[1]) || completes(s.Kids[2])
	case ir.Loop:
		return s.Kids[0].Kind != ir.Empty && (s.Kids[0].Kind != ir.Bool || s.Kids[0].Text != "true") || breaksOut(s.Kids[1], false)
	case ir.Try:
		return slices.ContainsFunc(s.Kids[:last], completes) && completes(s.Kids[last])
	case ir.Catch, ir.Case:
		return completes(s.Kids[last])
	case ir.Switch:
		arms := s.Kids[1:]
		return !slices.ContainsFunc(arms, func(arm *ir.Node) bool { return len(arm.Kids[0].Kids) == 0 }) ||
			slices.ContainsFunc(arms, func(arm *ir.Node) bool {
				return breaksOut(arm, false) || (!arm.Is(ir.FallsThrough) || arm == s.Kids[last]) && completes(arm)
			})
	default:
		return true
	}
}

// breaksOut reports whether a break may leave the statement that n is the body of.
func breaksOut(n *ir.Node, nested bool) bool {
	fault.Bound()
	if n.Kind == ir.Break {
		return !n.Is(ir.Implicit) && (!nested || n.Text != "")
	}
	nested = nested || n.Kind == ir.Loop || n.Kind == ir.Each || n.Kind == ir.Switch
	return slices.ContainsFunc(n.Kids, func(kid *ir.Node) bool { return breaksOut(kid, nested) })
}
