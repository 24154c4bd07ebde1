package python

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// annotation lowers a type, or returns nil for an absent one.
func (l *lowerer) annotation(n cst.Node) *ir.Node {
	outer := l.inAnnotation
	l.inAnnotation = true
	defer func() { l.inAnnotation = outer }()
	return l.typeOf(n)
}

// valueType is annotation for a variable or field. A bare Final or ClassVar leaves the type to the value.
func (l *lowerer) valueType(n cst.Node) *ir.Node {
	if name := lastName(n); (name == "Final" || name == "ClassVar") && !strings.HasSuffix(n.Text(), "]") {
		return nil
	}
	return l.annotation(n)
}

func (l *lowerer) typeOf(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "type", "parenthesized_expression":
		return l.typeOf(n.Child(0))
	case "identifier", "attribute", "dotted_name":
		return l.Make(ir.Type, n, "", l.expression(n))
	case "member_type":
		return l.Make(ir.Type, n, "", l.selection(n, n.Child(1), l.typeOf(n.Child(0))))
	case "generic_type":
		return l.generic(n, slices.Collect(n.Child(1).Children()))
	case "subscript":
		return l.generic(n, slices.Collect(n.Children())[1:])
	case "union_type":
		return l.Each(ir.TypeOp, n, ir.OpUnion, l.typeOf)
	case "binary_operator":
		if n.Has("|") {
			return l.Each(ir.TypeOp, n, ir.OpUnion, l.typeOf)
		}
	case "list", "tuple":
		return l.Each(ir.TypeOp, n, ir.OpTuple, l.typeOf)
	case "splat_type", "list_splat":
		return l.Each(ir.TypeOp, n, "*", l.typeOf)
	case "string":
		return l.quotedType(n)
	}
	return l.expression(n)
}

func (l *lowerer) generic(n cst.Node, args []cst.Node) *ir.Node {
	name := lastName(n.Child(0))
	if name == "Callable" && len(args) == 2 {
		return l.callable(n, args[0], args[1])
	}
	mark := l.Height()
	l.Push(l.expression(n.Child(0)))
	for i, arg := range args {
		if name == "Literal" || name == "Annotated" && i > 0 {
			l.Push(l.expression(arg))
		} else {
			l.Push(l.typeOf(arg))
		}
	}
	if l.Height() == mark {
		return nil
	}
	return l.Pop(ir.Type, l.At(n), "", mark)
}

func (l *lowerer) callable(n, params, result cst.Node) *ir.Node {
	at := l.At(n)
	d := l.Begin(&ir.Decl{Kind: ir.Shape, Line: at.Line, StartLine: at.Line, EndLine: at.Line, Pos: at.Pos, End: at.End})
	if params.Kind() == "type" {
		params = params.Child(0)
	}
	if params.Kind() == "list" {
		for param := range params.Children() {
			d.Params = append(d.Params, ir.Param{Type: l.typeOf(param)})
		}
	} else {
		d.Params = []ir.Param{{Flags: ir.Variadic}}
	}
	if d.Type = l.typeOf(result); d.Type == nil {
		d.Type = l.Make(ir.Empty, n, "")
	}
	l.End()
	return l.Declared(d)
}

// quotedType lowers an annotation that is written as a string. One that reads as no type stays a String.
func (l *lowerer) quotedType(n cst.Node) *ir.Node {
	text := plainText(n)
	if isIdentifier(text) && text != "None" {
		return l.Make(ir.Type, n, "", l.use(text, l.At(n)))
	}
	if strings.ContainsAny(text, ":=") || n.Has("interpolation") { // nothing in it may declare a name
		return l.expression(n)
	}
	source := []byte("(" + text + ")")
	tree, err := grammar.Parse(source, source)
	if err != nil {
		return l.expression(n)
	}
	defer tree.Close()
	if tree.Root().Broken() {
		return l.expression(n)
	}
	outer := l.quoted
	l.quoted = l.At(n)
	defer func() { l.quoted = outer }()
	return l.typeOf(tree.Root().Child(0).Child(0))
}

// classes lowers the expression that isinstance, except or a pattern tests for.
func (l *lowerer) classes(n cst.Node) *ir.Node {
	fault.Bound()
	switch {
	case n.Kind() == "parenthesized_expression":
		return l.classes(n.Child(0))
	case n.Kind() == "tuple", n.Kind() == "binary_operator" && n.Has("|"):
		return l.Each(ir.TypeOp, n, ir.OpUnion, l.classes)
	default:
		return l.Make(ir.Type, n, "", l.expression(n))
	}
}

// isAlias reports whether an assignment with this annotation and value names a type.
func isAlias(annotation, value cst.Node) bool {
	if annotation.Exists() || value.Kind() != "subscript" {
		return lastName(annotation) == "TypeAlias"
	}
	switch lastName(value) {
	case "Union", "Optional", "Callable", "Annotated", "Literal", "Type", "Tuple", "List", "Dict", "Set", "Sequence", "Mapping", "Iterable":
		return true
	default:
		return false
	}
}

func (l *lowerer) typeAlias(n, name, params, value cst.Node) *ir.Node {
	d := l.Begin(l.data(n, ir.Alias, name))
	l.OpenScope()
	l.typeParams(params)
	d.Type = l.annotation(value)
	l.CloseScope()
	l.End()
	return l.define(d, name)
}

// typeParams declares those in the brackets after a name.
func (l *lowerer) typeParams(list cst.Node) {
	for param := range list.Children() {
		name, bound := param.Child(0), cst.Node{}
		switch name.Kind() {
		case "constrained_type":
			name, bound = name.Child(0).Child(0), name.Child(1)
		case "splat_type":
			name = name.Child(0)
		}
		l.typeParam(name, l.bound(bound))
	}
}

// bound lowers what a type parameter is bound by, or the tuple of the types that it may be.
func (l *lowerer) bound(n cst.Node) *ir.Node {
	t := l.annotation(n)
	if t != nil && t.Kind == ir.TypeOp && t.Text == ir.OpTuple {
		t.Text = ir.OpUnion
	}
	return t
}

func (l *lowerer) typeParam(name cst.Node, bound *ir.Node) {
	d := l.Add(l.decl(name, ir.TypeParam, name, cst.Node{}))
	d.Type = bound
	l.Declare(l.Scope(), d.Name).Decl = d
}

// typeVariable gives a variable that is assigned a TypeVar the type parameter that it stands for.
func (l *lowerer) typeVariable(variable *ir.Decl, value cst.Node) {
	if name := lastName(value); value.Kind() != "call" || name != "TypeVar" && name != "ParamSpec" && name != "TypeVarTuple" || len(variable.Members) > 0 {
		return
	}
	d := l.AddTo(variable, l.decl(value, ir.TypeParam, cst.Node{}, cst.Node{}))
	d.Name, d.Qualified = variable.Name, variable.Qualified
	for argument := range value.Field("arguments").Children() {
		if bound := argument.Field("value"); argument.Field("name").Text() == "bound" && bound.Kind() != "call" {
			d.Type = l.annotation(bound)
		}
	}
}

// impliedTypeParams declares the type variables in a class's bases as its own parameters: those
// that Generic or Protocol lists, or else those of this file in the order of their first mention.
func (l *lowerer) impliedTypeParams(bases cst.Node) {
	declare := func(name cst.Node) {
		if !slices.ContainsFunc(l.In().TypeParams(), func(d *ir.Decl) bool { return d.Name == name.Text() }) {
			var outer *ir.Node
			if v := l.Scope().Lookup(name.Text()); v != nil {
				outer = l.Make(ir.Type, name, "", l.Var(v, l.At(name)).With(ir.Implicit))
			}
			l.typeParam(name, outer)
		}
	}
	for parent := range bases.Children() {
		if name := lastName(parent); parent.Kind() == "subscript" && (name == "Generic" || name == "Protocol") {
			for arg := range parent.Children() {
				if arg.Role() == "subscript" && arg.Kind() == "identifier" {
					declare(arg)
				}
			}
			return
		}
	}
	l.eachTypeVariable(bases, declare)
}

func (l *lowerer) eachTypeVariable(n cst.Node, visit func(cst.Node)) {
	fault.Bound()
	for child := range n.Children() {
		if child.Kind() == "subscript" {
			l.eachTypeVariable(child, visit)
		} else if child.Role() == "subscript" && child.Kind() == "identifier" {
			if v := l.Scope().Lookup(child.Text()); v != nil && v.Decl != nil && v.Decl.Kind == ir.Global && len(v.Decl.TypeParams()) > 0 {
				visit(child)
			}
		}
	}
}
