package syntax

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// expression lowers an expression, or returns nil for one that is absent.
func (l *lowerer) expression(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "":
		return nil
	case "identifier", "shorthand_property_identifier":
		return l.name(n)
	case "member_expression", "nested_identifier", "call_expression", "subscript_expression", "non_null_expression":
		return l.chain(n)
	case "string":
		return l.Make(ir.String, n, l.text(n))
	case "template_string":
		return l.template(n, false)
	case "number":
		return l.Make(ir.Number, n, n.Text())
	case "true", "false":
		return l.Make(ir.Bool, n, n.Kind())
	case "null", "undefined":
		return l.Make(ir.Null, n, "")
	case "this":
		return l.receiver(ir.This, n)
	case "super":
		return l.receiver(ir.Super, n)
	case "arrow_function", "function_expression", "function", "generator_function", "class":
		return l.unnamed(n)
	case "object":
		return l.object(n, "")
	case "array":
		return l.list(n, l.expression)
	case "spread_element":
		return l.Make(ir.Spread, n, "", l.expression(n.Child(0)))
	case "new_expression":
		class := n.Field("constructor")
		return l.invoke(ir.New, n, l.operand(n, class))
	case "jsx_element", "jsx_self_closing_element", "jsx_expression":
		return l.markup(n)
	default:
		return l.operation(n)
	}
}

// operand is expression for a part that must be there.
func (l *lowerer) operand(whole, n cst.Node) *ir.Node {
	return l.OrEmpty(whole, l.expression(n))
}

func (l *lowerer) operation(n cst.Node) *ir.Node {
	switch n.Kind() {
	case "parenthesized_expression", "instantiation_expression":
		if n.Broken() {
			return l.Each(ir.Other, n, "", l.expression)
		}
		return l.expression(n.Child(0))
	case "assignment_expression":
		return l.assignment(n)
	case "augmented_assignment_expression":
		return l.Make(ir.Assign, n, n.Field("operator").Kind(), l.pattern(n.Field("left"), nil), l.expression(n.Field("right")))
	case "binary_expression":
		operator, left, right := n.Field("operator").Kind(), l.expression(n.Field("left")), l.operand(n, n.Field("right"))
		if operator == "instanceof" {
			return l.Make(ir.Is, n, "", left, l.Node(ir.Type, right.Span, "", right))
		}
		return l.Make(ir.Binary, n, operator, left, right)
	case "unary_expression", "update_expression":
		return l.Make(ir.Unary, n, n.Field("operator").Kind(), l.expression(n.Field("argument")))
	case "await_expression":
		return l.Make(ir.Unary, n, "await", l.expression(n.Child(0)))
	case "yield_expression":
		if n.Has("*") {
			return l.Make(ir.Unary, n, "yield", l.Make(ir.Spread, n, "", l.expression(n.Child(0))))
		}
		return l.Make(ir.Unary, n, "yield", l.expression(n.Child(0)))
	case "ternary_expression":
		return l.Make(ir.Choice, n, "", l.expression(n.Field("condition")), l.expression(n.Field("consequence")), l.expression(n.Field("alternative")))
	case "as_expression":
		return l.cast(n, "", n.Child(0), n.Child(1))
	case "satisfies_expression":
		return l.cast(n, "satisfies", n.Child(0), n.Child(1))
	case "type_assertion":
		return l.cast(n, "", n.Child(1), n.Child(0).Child(0))
	case "sequence_expression":
		return l.Each(ir.Other, n, ",", l.expression)
	case "regex":
		return l.Make(ir.Other, n, "regexp", l.Make(ir.String, n, n.Field("pattern").Text()))
	case "import":
		return l.Make(ir.Name, n, "import")
	default:
		return l.leftover(n)
	}
}

// leftover keeps the code under a node that has no meaning of its own, as in a damaged region.
func (l *lowerer) leftover(n cst.Node) *ir.Node {
	if !n.Child(0).Exists() {
		return l.Make(ir.Other, n, n.Kind())
	}
	return l.Make(ir.Other, n, n.Kind(), l.statements(n, nil)...)
}

func (l *lowerer) cast(n cst.Node, text string, value, to cst.Node) *ir.Node {
	if !to.Exists() || to.Text() == "const" {
		return l.expression(value)
	}
	return l.Make(ir.Cast, n, text, l.expression(value), l.typeOf(to))
}

func (l *lowerer) name(n cst.Node) *ir.Node {
	text := n.Text()
	if load := l.maskedLoad(n, text); load != nil {
		return load
	}
	return l.Use(text, text, l.At(n)).With(l.nameFlags)
}

// maskedLoad lowers an import("m") that was masked as an identifier.
func (l *lowerer) maskedLoad(n cst.Node, text string) *ir.Node {
	if !strings.HasPrefix(text, "import(") {
		return nil
	}
	return l.Make(ir.Load, n, strings.Trim(text[len("import"):], "()'\" \t\r\n"))
}

func (l *lowerer) receiver(kind ir.Kind, n cst.Node) *ir.Node {
	if l.static {
		return l.Make(kind, n, n.Kind()).With(ir.Static)
	}
	return l.Make(kind, n, n.Kind())
}

// list lowers an array or its pattern, with an Empty for each hole.
func (l *lowerer) list(n cst.Node, lower func(cst.Node) *ir.Node) *ir.Node {
	items, filled := make([]*ir.Node, 0, 8), false
	for child := range n.All() {
		switch kind := child.Kind(); {
		case kind == ",":
			if !filled {
				items = append(items, nil)
			}
			filled = false
		case child.Named() && kind != "comment":
			items, filled = append(items, lower(child)), true
		}
	}
	return l.Make(ir.List, n, "", items...)
}

// chain lowers a run of member accesses and calls. The grammar reads `await f<T>(x).y` as a
// chain that starts with `await f`; such an operator is put back on top.
func (l *lowerer) chain(n cst.Node) *ir.Node {
	stray, hole := l.stray, l.hole
	l.stray = nil
	e := l.link(n)
	if l.stray != nil && e != nil {
		*l.hole, l.stray.End = e, e.End
		e = l.stray
	}
	l.stray, l.hole = stray, hole
	return e
}

func (l *lowerer) link(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "member_expression", "nested_identifier":
		name := n.Field("property")
		member := l.Make(ir.Member, n, name.Text(), l.link(n.Field("object"))).With(optional(n))
		if name.Exists() {
			member.Line = l.At(name).Line
		}
		if member.Text == "" { // lost to a syntax error
			member.Kind, member.Text = ir.Other, "."
		}
		return member
	case "subscript_expression":
		return l.Make(ir.Index, n, "", l.link(n.Field("object")), l.expression(n.Field("index"))).With(optional(n))
	case "non_null_expression":
		return l.link(n.Child(0))
	case "call_expression":
		return l.call(n)
	case "await_expression", "unary_expression", "binary_expression":
		l.stray = l.operand(n, n)
		hole := &l.stray
		for isOperator(n) && len((*hole).Kids) > 0 && (*hole).Kind != ir.Is {
			hole, n = &(*hole).Kids[len((*hole).Kids)-1], n.LastChild()
		}
		head := *hole
		if l.hole = hole; head == l.stray {
			l.stray = nil
		}
		return head
	default:
		return l.expression(n)
	}
}

func isOperator(n cst.Node) bool {
	return n.Kind() == "await_expression" || n.Kind() == "unary_expression" || n.Kind() == "binary_expression"
}

func optional(n cst.Node) ir.NodeFlags {
	if n.Has("optional_chain") || n.Has("?.") {
		return ir.Optional
	}
	return 0
}

func (l *lowerer) call(n cst.Node) *ir.Node {
	function, arguments := n.Field("function"), n.Field("arguments")
	switch {
	case function.Kind() == "import":
		return l.load(n, arguments.Child(0)).With(Dynamic)
	case isRequireCall(n):
		return l.require(n)
	}
	callee := l.link(function)
	if callee == nil {
		callee = l.Make(ir.Empty, n, "")
	}
	return l.invoke(ir.Call, n, callee).With(optional(n))
}

// invoke makes a Call or New of a callee with n's arguments.
func (l *lowerer) invoke(kind ir.Kind, n cst.Node, callee *ir.Node) *ir.Node {
	kids, flags := append(make([]*ir.Node, 0, 8), callee), ir.NodeFlags(0)
	if arguments := n.Field("arguments"); arguments.Kind() == "template_string" {
		kids, flags = append(kids, l.template(arguments, true)), Tagged
	} else {
		for argument := range arguments.Children() {
			kids = some(kids, l.expression(argument))
		}
	}
	if types := n.Field("type_arguments"); types.Exists() {
		kids = append(kids, l.Each(ir.TypeArgs, types, "", l.typeOf))
	}
	if damage := n.Find("ERROR"); damage.Exists() && !n.Field("type_arguments").Exists() {
		kids = append(kids, l.leftover(damage))
	}
	call := l.Make(kind, n, "", kids...).With(flags)
	call.Line = callee.Line
	return call
}

// object lowers a literal. With an owner, it is that variable's prototype.
func (l *lowerer) object(n cst.Node, owner string) *ir.Node {
	return l.Each(ir.Map, n, "", func(entry cst.Node) *ir.Node {
		switch entry.Kind() {
		case "spread_element":
			return l.expression(entry).With(ir.Keyed)
		case "pair":
			return l.entry(entry, entry.Field("key"), entry.Field("value"), owner)
		case "method_definition":
			return l.entry(entry, entry.Field("name"), entry, owner)
		case "shorthand_property_identifier":
			return l.entry(entry, entry, entry, owner)
		default:
			return l.leftover(entry)
		}
	})
}

func (l *lowerer) entry(n, key, value cst.Node, owner string) *ir.Node {
	name, _ := l.key(key)
	as := naming{kind: ir.Method, flags: ir.Exported, name: name, at: key, whole: n, owner: owner}
	keyNode := l.keyNode(key)
	var content *ir.Node
	switch {
	case value.Kind() == "method_definition":
		content = l.Declared(l.function(value, as, nil))
	case isDefinition(value):
		content = l.definition(value, as)
	case value.Kind() == "object":
		outer := l.prefix
		l.prefix += name + "."
		content, l.prefix = l.expression(value), outer
	default:
		content = l.expression(value)
	}
	pair := l.Make(ir.Pair, n, "", keyNode, content)
	l.pairs = append(l.pairs, pair)
	return pair
}

// key returns the name that a key spells, and whether it is fixed. A computed one is spelled with its brackets.
func (l *lowerer) key(n cst.Node) (name string, fixed bool) {
	switch {
	case n.Kind() == "string":
		return l.text(n), true
	case n.Kind() != "computed_property_name":
		return n.Text(), true
	case n.Child(0).Kind() == "string":
		return l.text(n.Child(0)), true
	default:
		return ir.Signature(n.Text()), false
	}
}

func (l *lowerer) keyNode(n cst.Node) *ir.Node {
	if name, fixed := l.key(n); fixed {
		return l.Make(ir.String, n, name)
	}
	return l.expression(n.Child(0))
}
