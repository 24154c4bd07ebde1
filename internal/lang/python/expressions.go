package python

import (
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// expression lowers an expression; it returns nil for an absent one.
func (l *lowerer) expression(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "":
		return nil
	case "identifier":
		return l.use(n.Text(), l.At(n))
	case "attribute":
		name := n.Field("attribute")
		return l.postfix(n.Field("object"), func(object *ir.Node) *ir.Node { return l.selection(n, name, object) })
	case "call":
		return l.call(n)
	case "subscript":
		return l.postfix(n.Field("value"), func(of *ir.Node) *ir.Node { return l.subscript(n, of) })
	case "string", "concatenated_string":
		return l.text(n)
	case "integer", "float":
		return l.Make(ir.Number, n, n.Text())
	case "true", "false":
		return l.Make(ir.Bool, n, n.Kind())
	case "none":
		return l.Make(ir.Null, n, "")
	case "parenthesized_expression", "parenthesized_list_splat", "type":
		if n.Child(1).Exists() {
			return l.Each(ir.Other, n, "error", l.expression)
		}
		return l.expression(n.Child(0))
	case "assignment":
		return l.assignment(n)
	case "augmented_assignment":
		return l.augmented(n)
	case "named_expression":
		value := l.expression(n.Field("value"))
		return l.Make(ir.Assign, n, "", l.written(n.Field("name"), n), value)
	case "keyword_argument":
		return l.Make(ir.Named, n, n.Field("name").Text(), l.expression(n.Field("value")))
	case "lambda":
		return l.lambda(n)
	default:
		return l.collection(n)
	}
}

func (l *lowerer) collection(n cst.Node) *ir.Node {
	switch n.Kind() {
	case "list":
		return l.Each(ir.List, n, "", l.expression)
	case "tuple", "expression_list", "pattern_list":
		return l.Each(ir.List, n, "", l.expression).With(Tuple)
	case "set":
		return l.Each(ir.List, n, "", l.expression).With(Set)
	case "dictionary":
		return l.Each(ir.Map, n, "", l.expression)
	case "pair":
		return l.Make(ir.Pair, n, "", l.expression(n.Field("key")), l.expression(n.Field("value")))
	case "list_splat":
		return l.Make(ir.Spread, n, "", l.expression(n.Child(0)))
	case "dictionary_splat":
		return l.Make(ir.Spread, n, "", l.expression(n.Child(0))).With(ir.Keyed)
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		return l.comprehension(n)
	default:
		return l.operation(n)
	}
}

func (l *lowerer) operation(n cst.Node) *ir.Node {
	switch n.Kind() {
	case "binary_operator", "boolean_operator":
		op := n.Field("operator").Kind()
		switch op {
		case "and":
			op = "&&"
		case "or":
			op = "||"
		}
		return l.postfix(n.Field("left"), func(left *ir.Node) *ir.Node {
			return l.Make(ir.Binary, n, op, left, l.expression(n.Field("right")))
		})
	case "comparison_operator":
		return l.comparison(n)
	case "not_operator":
		return l.Make(ir.Unary, n, "!", l.expression(n.Field("argument")))
	case "unary_operator":
		return l.Make(ir.Unary, n, n.Field("operator").Kind(), l.expression(n.Field("argument")))
	case "await":
		return l.Make(ir.Unary, n, "await", l.expression(n.Child(0)))
	case "yield":
		if l.frame.decl.Kind.IsCallable() {
			l.frame.decl.Flags |= ir.Generator
		}
		if n.Has("from") {
			return l.Make(ir.Unary, n, "yield from", l.expression(n.Child(0)))
		}
		return l.Make(ir.Unary, n, "yield", l.expression(n.Child(0)))
	case "conditional_expression":
		return l.Make(ir.Choice, n, "", l.expression(n.Child(1)), l.expression(n.Child(0)), l.expression(n.Child(2)))
	case "as_pattern":
		value := l.expression(n.Child(0))
		l.alias = n.Field("alias")
		return value
	case "dotted_name":
		return l.dottedName(n)
	case "ERROR":
		return l.Each(ir.Other, n, "error", l.statement)
	default:
		return l.Each(ir.Other, n, n.Kind(), l.expression)
	}
}

// postfix applies an operator to its left operand. The grammar reads *a.b() as (*a).b(), which it puts right.
func (l *lowerer) postfix(operand cst.Node, apply func(*ir.Node) *ir.Node) *ir.Node {
	left := l.expression(operand)
	if left == nil || left.Kind != ir.Spread {
		return apply(left)
	}
	left.Kids[0] = apply(left.Kids[0])
	left.End = left.Kids[0].End
	return left
}

func (l *lowerer) selection(n, name cst.Node, object *ir.Node) *ir.Node {
	if name.Text() == "" {
		return l.Make(ir.Other, n, "error", object)
	}
	member := l.Make(ir.Member, n, name.Text(), object)
	member.Line = l.At(name).Line
	return member
}

func (l *lowerer) dottedName(n cst.Node) (value *ir.Node) {
	for part := range n.Children() {
		if value == nil {
			value = l.expression(part)
		} else {
			value = l.selection(n, part, value)
		}
	}
	return value
}

func (l *lowerer) subscript(n cst.Node, of *ir.Node) *ir.Node {
	key := n.Field("subscript")
	if n.Has(",") {
		keys := l.Each(ir.List, n, "", func(child cst.Node) *ir.Node {
			if child.Role() != "subscript" {
				return nil
			}
			return l.expression(child)
		})
		return l.Make(ir.Index, n, "", of, keys.With(Tuple))
	}
	if key.Kind() != "slice" {
		return l.Make(ir.Index, n, "", of, l.expression(key))
	}
	parts := []*ir.Node{of, nil}
	for child := range key.All() {
		if child.Kind() == ":" {
			parts = append(parts, nil)
		} else if child.Named() && child.Kind() != "comment" {
			parts[len(parts)-1] = l.expression(child)
		}
	}
	return l.Make(ir.Other, n, "slice", parts...)
}

// comparison lowers a < b < c to a < b && b < c. Only a name or a number is repeated.
func (l *lowerer) comparison(n cst.Node) (all *ir.Node) {
	var left *ir.Node
	var before cst.Node
	op := ""
	for child := range n.All() {
		switch {
		case child.Role() == "operators":
			op = child.Kind()
		case !child.Named() || child.Kind() == "comment" || child.Kind() == "line_continuation":
		case !before.Exists():
			left, before = l.expression(child), child
		default:
			if all != nil {
				if left = l.Make(ir.Other, before, "compared"); before.Kind() == "identifier" || before.Kind() == "integer" {
					left = l.expression(before).With(ir.Implicit)
				}
			}
			all, before = l.both(all, l.Make(ir.Binary, n, op, left, l.expression(child))), child
		}
	}
	if all == nil {
		return left
	}
	return all
}

func (l *lowerer) call(n cst.Node) *ir.Node {
	function, arguments := n.Field("function"), n.Field("arguments")
	if special := l.specialCall(n, function, arguments); special != nil {
		return special
	}
	return l.postfix(function, func(callee *ir.Node) *ir.Node {
		if callee == nil {
			return l.Each(ir.Other, arguments, "error", l.expression)
		}
		mark := l.Height()
		l.Push(callee)
		if arguments.Kind() == "generator_expression" {
			l.Push(l.expression(arguments))
		} else {
			l.arguments(function, arguments)
		}
		call := l.Pop(ir.Call, l.At(n), "", mark)
		call.Line = callee.Line
		return call
	})
}

func (l *lowerer) arguments(function, arguments cst.Node) {
	typeFirst := lastName(function) == "cast" && (function.Kind() == "identifier" && l.castsTypes || isTyping(function.Child(0).Text()))
	for argument := range arguments.Children() {
		if typeFirst && argument.Kind() != "keyword_argument" {
			l.Push(l.annotation(argument))
		} else {
			l.Push(l.expression(argument))
		}
		typeFirst = false
	}
}

func isTyping(module string) bool {
	return module == "typing" || module == "typing_extensions" || module == "t"
}

// specialCall lowers the calls that the IR has nodes of its own for; it returns nil for others.
func (l *lowerer) specialCall(n, function, arguments cst.Node) *ir.Node {
	switch {
	case function.Kind() == "attribute":
		if l.frame == l.module && function.Child(0).Text() == "__all__" {
			l.notePublicCall(lastName(function), arguments)
		}
	case arguments.Kind() != "argument_list":
	case l.means(function, "isinstance") && arguments.Child(1).Exists() && !arguments.Child(2).Exists():
		return l.Make(ir.Is, n, "", l.expression(arguments.Child(0)), l.classes(arguments.Child(1)))
	case l.means(function, "super"):
		if class := l.In().Class(); class != nil && (!arguments.Child(0).Exists() || arguments.Child(0).Text() == class.Name) {
			return l.Make(ir.Super, n, "super")
		}
	}
	return nil
}

// comprehension lowers one in a scope of its own. Its first iterable lies outside that.
func (l *lowerer) comprehension(n cst.Node) *ir.Node {
	over := l.expression(n.Find("for_in_clause").Field("right"))
	l.OpenScope()
	l.frame.comprehensions++
	whole := l.Make(ir.Collect, n, "", nil)
	inner := &whole.Kids[0]
	for clause := range n.Children() {
		switch clause.Kind() {
		case "for_in_clause":
			if inner != &whole.Kids[0] {
				over = l.expression(clause.Field("right"))
			}
			target := l.pattern(clause.Field("left"), clause, func(name cst.Node) *ir.Node { return l.Var(l.local(name.Text()), l.At(name)) })
			*inner = l.Make(ir.Each, n, "", over, target, nil, nil)
			inner = &(*inner).Kids[3]
		case "if_clause":
			*inner = l.Make(ir.If, n, "", l.expression(clause.Child(0)), nil, nil)
			inner = &(*inner).Kids[1]
		}
	}
	if element := l.expression(n.Field("body")); element != nil {
		*inner = element
	}
	l.frame.comprehensions--
	l.CloseScope()
	return whole
}
