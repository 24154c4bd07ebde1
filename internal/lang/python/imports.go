package python

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// The notes on a file about its __all__.
const (
	// publicAttr holds one of the names that it lists; an empty one says that there is a list.
	publicAttr = "all"
	// computedAttr is there when the list may hold more names, or fewer.
	computedAttr = "all computed"
)

func dotted(n cst.Node) string {
	text := n.Text()
	if strings.ContainsAny(text, " \t\n\\") {
		return strings.Join(strings.Fields(strings.ReplaceAll(text, `\`, "")), "")
	}
	return text
}

func (l *lowerer) importModules(n cst.Node) *ir.Node {
	mark := l.Height()
	for item := range n.Children() {
		name, module := item.Child(0), item.Child(0)
		switch {
		case item.Kind() == "aliased_import":
			name = item.Field("alias")
		case item.Child(1).Exists():
			l.Push(l.Make(ir.Load, item, dotted(item)))
		}
		l.Push(l.imported(n, name, l.Make(ir.Load, item, dotted(module))))
	}
	return l.several(n, mark)
}

func (l *lowerer) importFrom(n cst.Node) *ir.Node {
	from := n.Field("module_name")
	module := dotted(from)
	if n.Has("wildcard_import") {
		export := l.Make(ir.Load, n, module)
		if l.frame.conditions > 0 {
			export.With(ir.Optional)
		}
		l.File.Exports = append(l.File.Exports, ir.Export{Name: "*", Value: export})
		return l.Make(ir.Load, n, module)
	}
	mark := l.Height()
	for item := range n.Children() {
		if item.Role() != "name" {
			continue
		}
		name, alias := item, item
		if item.Kind() == "aliased_import" {
			name, alias = item.Field("name"), item.Field("alias")
		}
		l.castsTypes = l.castsTypes || alias.Text() == "cast" && isTyping(module)
		if alias.Text() == "__all__" && l.frame == l.module {
			l.notePublic(alias, true)
		}
		l.Push(l.imported(n, alias, l.Make(ir.Member, name, name.Text(), l.Make(ir.Load, from, module))))
	}
	return l.several(n, mark)
}

func (l *lowerer) imported(statement, name cst.Node, value *ir.Node) *ir.Node {
	if l.frame.isClass() {
		l.field(statement, name, cst.Node{}, func() *ir.Node { return value })
		return nil
	}
	return l.Make(ir.Assign, statement, "", l.written(name, statement), value)
}

// several makes one statement of those pushed since mark.
func (l *lowerer) several(n cst.Node, mark int) *ir.Node {
	block := l.Pop(ir.Block, l.At(n), "", mark)
	if len(block.Kids) == 1 {
		return block.Kids[0]
	}
	return block
}

// notePublic notes the names that a value gives or adds to __all__.
func (l *lowerer) notePublic(value cst.Node, replaces bool) {
	fault.Bound()
	note := func(key, text string) { l.File.Attrs = append(l.File.Attrs, ir.Attr{Key: key, Value: text}) }
	if l.frame.conditions > 0 {
		note(computedAttr, "yes")
		return
	}
	if replaces && value.Kind() != "binary_operator" {
		l.File.Attrs = slices.Delete(l.File.Attrs, 0, len(l.File.Attrs))
	}
	switch value.Kind() {
	case "list", "tuple", "expression_list", "parenthesized_expression", "argument_list":
		note(publicAttr, "")
		for item := range value.Children() {
			l.notePublic(item, false)
		}
	case "string":
		note(publicAttr, value.Find("string_content").Text())
	case "binary_operator":
		l.notePublic(value.Field("left"), false)
		l.notePublic(value.Field("right"), false)
	default:
		note(computedAttr, "yes")
	}
}

// notePublicCall notes a call of a method of __all__.
func (l *lowerer) notePublicCall(method string, arguments cst.Node) {
	if method != "append" && method != "extend" {
		l.notePublic(cst.Node{}, true)
		return
	}
	l.notePublic(arguments, false)
}
