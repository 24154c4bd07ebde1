package syntax

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

func (l *lowerer) assignment(n cst.Node) *ir.Node {
	left, right := n.Field("left"), n.Field("right")
	switch {
	case n.Has("using"):
		return l.Make(ir.Assign, n, "", l.pattern(left, l.Scope()), l.expression(right)).With(ir.Declares | Disposed)
	case left.Kind() == "member_expression":
		return l.propertyAssignment(n, left, right)
	case left.Kind() == "identifier" && isDefinition(right):
		as := naming{kind: ir.Function, flags: ir.Conditional, name: left.Text(), at: left, whole: n}
		return l.Make(ir.Assign, n, "", l.name(left), l.definition(right, as))
	}
	assign := l.Make(ir.Assign, n, "", l.pattern(left, nil), l.expression(right))
	if left.Text() == "exports" && l.isFree("exports") {
		// module.exports = exports = value keeps the two together as well.
		start := n.Span().Pos
		l.detached = !strings.HasPrefix(right.Text(), "module.exports") &&
			!strings.HasSuffix(strings.TrimRight(l.Tree.Source(max(0, start-32), start), " =\r\n"), "module.exports")
	}
	return assign
}

// isFree reports whether no scope has bound a name so far.
func (l *lowerer) isFree(name string) bool { return l.Scope().Lookup(name) == nil }

// propertyAssignment lowers `object.name = value`, which may export the value or define a method.
func (l *lowerer) propertyAssignment(n, left, right cst.Node) *ir.Node {
	object, name := left.Field("object"), left.Field("property")
	target := l.expression(left)
	as := naming{kind: ir.Method, flags: ir.Exported, name: name.Text(), at: name, whole: n}
	if export := l.commonExport(left); export != "" {
		return l.Make(ir.Assign, n, "", target, l.exportCommon(export, as, right))
	}
	owner, prototype := object, object.Field("property").Text() == "prototype"
	if prototype {
		owner = object.Field("object")
	} else {
		as.flags |= ir.IsStatic
	}
	if owner.Kind() == "identifier" {
		as.owner = owner.Text()
	}
	if l.Scope() != l.hoist {
		as.flags |= ir.Conditional
	}
	var value *ir.Node
	switch {
	case as.name == "prototype" && right.Kind() == "object":
		value = l.object(right, as.owner)
	case isDefinition(right):
		if object.Kind() == "this" {
			as.flags &^= ir.IsStatic
		}
		value = l.definition(right, as)
	default:
		value = l.expression(right)
	}
	// Binding a method to its own object leaves it the same method.
	if strings.HasPrefix(right.Text(), left.Text()+".bind(") {
		return l.Make(ir.Assign, n, "", target, value)
	}
	if !isDefinition(right) || as.owner == "" || l.In().Kind != ir.FileDecl && !prototype {
		l.noteWrite(target)
	}
	if object.Kind() == "this" {
		l.impliedField(n, name)
	}
	return l.Make(ir.Assign, n, "", target, value)
}
