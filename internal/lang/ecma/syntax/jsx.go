package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// markup lowers a JSX element or embedded expression. It returns nil for text.
func (l *lowerer) markup(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "jsx_expression":
		return l.expression(n.Child(0))
	case "jsx_self_closing_element":
		return l.element(n, n, nil)
	case "jsx_element":
		var children []*ir.Node
		for child := range n.Children() {
			children = some(children, l.markup(child))
		}
		return l.element(n, n.Field("open_tag"), children)
	case "ERROR":
		return l.leftover(n)
	default:
		return nil
	}
}

func (l *lowerer) element(n, tag cst.Node, children []*ir.Node) *ir.Node {
	var properties []*ir.Node
	for attribute := range tag.Children() {
		if attribute.Role() == "attribute" {
			properties = some(properties, l.attribute(attribute))
		}
	}
	if len(children) > 0 {
		content := children[0]
		if len(children) > 1 {
			content = l.Make(ir.List, n, "", children...)
		}
		properties = append(properties, l.Make(ir.Pair, n, "", l.Make(ir.String, n, "children").With(ir.Implicit), content))
	}
	name := tag.Field("name")
	if !isComponent(name) {
		return l.Make(ir.Other, n, "markup", l.Make(ir.Map, n, "", properties...))
	}
	call := l.Make(ir.Call, n, "", l.expression(name), l.Make(ir.Map, n, "", properties...)).With(ir.Implicit)
	call.Line = call.Kids[0].Line
	return call
}

func isComponent(name cst.Node) bool {
	if name.Kind() != "identifier" {
		return name.Kind() == "member_expression"
	}
	first, _ := utf8.DecodeRuneInString(name.Text())
	return !unicode.IsLower(first) && !strings.Contains(name.Text(), "-")
}

func (l *lowerer) attribute(n cst.Node) *ir.Node {
	if n.Kind() == "jsx_expression" {
		spread := l.expression(n.Child(0))
		if spread != nil {
			spread.With(ir.Keyed)
		}
		return spread
	}
	name, value := n.Child(0), n.Child(1)
	var content *ir.Node
	switch value.Kind() {
	case "":
		content = l.Make(ir.Bool, name, "true").With(ir.Implicit)
	case "string":
		content = l.Make(ir.String, value, strings.Trim(value.Text(), `"'`))
	default:
		content = l.markup(value)
	}
	return l.Make(ir.Pair, n, "", l.Make(ir.String, name, name.Text()), content)
}
