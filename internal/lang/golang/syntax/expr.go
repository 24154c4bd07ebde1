package syntax

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// expr returns nil for nil.
func (l *lowerer) expr(e ast.Expr) *ir.Node {
	fault.Bound()
	switch {
	case e == nil:
		return nil
	case !l.descend():
		return l.Node(ir.Empty, ir.Span{}, "")
	}
	defer l.ascend()
	switch e := e.(type) {
	case *ast.Ident:
		return l.ident(e)
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			return l.Node(ir.String, l.span(e), unquote(e.Value))
		}
		return l.Node(ir.Number, l.span(e), e.Value)
	case *ast.SelectorExpr:
		object := l.expr(e.X)
		return l.Node(ir.Member, l.named(e, l.lineOf(e.Sel.Pos())), e.Sel.Name, object)
	case *ast.CallExpr:
		return l.call(e)
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.CompositeLit:
		return l.composite(e, nil)
	case *ast.FuncLit:
		return l.closure(e)
	case *ast.BinaryExpr:
		return l.binary(e)
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.StarExpr:
		return l.Node(ir.Unary, l.span(e), "*", l.expr(e.X))
	case *ast.IndexExpr:
		return l.Node(ir.Index, l.span(e), "", l.expr(e.X), l.expr(e.Index))
	case *ast.IndexListExpr:
		return l.Node(ir.Index, l.span(e), "", l.expr(e.X), l.Node(ir.TypeArgs, l.span(e), "", l.types(nil, e.Indices)...))
	case *ast.SliceExpr:
		return l.Node(ir.Other, l.span(e), Slice, l.expr(e.X), l.expr(e.Low), l.expr(e.High), l.expr(e.Max))
	case *ast.TypeAssertExpr:
		return l.Node(ir.Cast, l.span(e), "", l.expr(e.X), l.typ(e.Type)).With(Asserts)
	default:
		return l.typ(e)
	}
}

func (l *lowerer) exprs(list []ast.Expr) []*ir.Node {
	out := make([]*ir.Node, len(list))
	for i, e := range list {
		out[i] = l.expr(e)
	}
	return out
}

// together returns one node as it is, several as a List, and none as nil.
func (l *lowerer) together(nodes []*ir.Node) *ir.Node {
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return nodes[0]
	}
	return l.Node(ir.List, cover(nodes[0], nodes[len(nodes)-1]), "", nodes...)
}

func cover(first, last *ir.Node) ir.Span {
	return ir.Span{Line: first.Line, Pos: first.Pos, End: max(first.Pos, last.End)}
}

func (l *lowerer) ident(name *ast.Ident) *ir.Node {
	at := l.span(name)
	if v := l.Scope().Lookup(name.Name); v != nil {
		return l.Var(v, at)
	}
	switch name.Name {
	case "_":
		return l.Node(ir.Empty, at, "")
	case "nil":
		return l.Node(ir.Null, at, "")
	case "true", "false":
		return l.Node(ir.Bool, at, name.Name)
	case "iota":
		if l.iota >= 0 {
			return l.number(l.iota, at)
		}
	}
	return l.Node(ir.Name, at, name.Name)
}

func (l *lowerer) unary(e *ast.UnaryExpr) *ir.Node {
	if name, ok := ast.Unparen(e.X).(*ast.Ident); ok && e.Op == token.AND {
		if v := l.Scope().Lookup(name.Name); v != nil {
			v.Escapes = true
		}
	}
	return l.Node(ir.Unary, l.span(e), e.Op.String(), l.expr(e.X))
}

// longestChain is the most terms of a sum that are nested as written. Generated code joins thousands of strings.
const longestChain = 200

func (l *lowerer) binary(e *ast.BinaryExpr) *ir.Node {
	terms := []ast.Expr{e.Y}
	first := e.X
	for left, ok := first.(*ast.BinaryExpr); ok && left.Op == token.ADD && e.Op == token.ADD; left, ok = first.(*ast.BinaryExpr) {
		terms, first = append(terms, left.Y), left.X
	}
	if len(terms) == 1 {
		return l.Node(ir.Binary, l.span(e), e.Op.String(), l.expr(e.X), l.expr(e.Y))
	}
	terms = append(terms, first)
	slices.Reverse(terms)
	return l.sum(terms)
}

func (l *lowerer) sum(terms []ast.Expr) *ir.Node {
	fault.Bound()
	if len(terms) == 1 || !l.descend() {
		return l.expr(terms[0])
	}
	defer l.ascend()
	cut := len(terms) - 1
	if len(terms) > longestChain {
		cut /= 2
	}
	return l.Node(ir.Binary, l.between(terms[0].Pos(), terms[len(terms)-1].End()), "+", l.sum(terms[:cut]), l.sum(terms[cut:]))
}

func (l *lowerer) call(e *ast.CallExpr) *ir.Node {
	if len(e.Args) == 1 && l.isType(e.Fun) {
		return l.Node(ir.Cast, l.span(e), "", l.expr(e.Args[0]), l.typ(e.Fun))
	}
	callee, typeArgs := splitInstance(ast.Unparen(e.Fun))
	if len(typeArgs) == 1 && !l.isType(typeArgs[0]) {
		callee, typeArgs = e.Fun, nil
	}
	kids := append(make([]*ir.Node, 0, 8), l.expr(callee))
	for _, arg := range e.Args {
		kids = append(kids, l.expr(arg))
	}
	if last := len(kids) - 1; e.Ellipsis.IsValid() && last > 0 {
		kids[last] = l.Node(ir.Spread, kids[last].Span, "", kids[last])
	}
	if len(typeArgs) > 0 {
		kids = append(kids, l.Node(ir.TypeArgs, l.span(e.Fun), "", l.types(nil, typeArgs)...))
	}
	name := kids[0]
	if name.Kind == ir.Index {
		name = name.Kids[0]
	}
	return l.Node(ir.Call, l.named(e, name.Line), "", kids...)
}

// composite lowers a literal; elided is the type that its place gives it, where the file shows that.
func (l *lowerer) composite(e *ast.CompositeLit, elided ast.Expr) *ir.Node {
	fault.Bound()
	if e.Type != nil {
		elided = e.Type
	}
	form := l.structure(elided)
	var key, element ast.Expr
	kind := ir.List
	switch t := form.(type) {
	case *ast.ArrayType:
		element = t.Elt
	case *ast.MapType:
		kind, key, element = ir.Map, t.Key, t.Value
	case *ast.StructType:
		if len(e.Elts) == 0 {
			kind = ir.Map
		}
	}
	kids := make([]*ir.Node, 0, len(e.Elts)+1)
	for _, item := range e.Elts {
		pair, keyed := item.(*ast.KeyValueExpr)
		if !keyed {
			kids = append(kids, l.element(item, element))
			continue
		}
		kind = ir.Map
		kids = append(kids, l.Node(ir.Pair, l.span(pair), "", l.key(pair, form, key), l.element(pair.Value, element)))
	}
	var spelled []*ir.Node
	if e.Type != nil {
		spelled = append(spelled, l.typ(e.Type))
	}
	return l.Node(kind, l.span(e), "", append(kids, l.Node(ir.TypeArgs, l.between(e.Pos(), e.Lbrace), "", spelled...))...)
}

// structure returns the struct, array or map type behind a type, where the file shows it.
func (l *lowerer) structure(t ast.Expr) ast.Expr {
	for range 8 {
		switch base, _ := splitInstance(withoutPointer(t)); base := base.(type) {
		case *ast.ArrayType, *ast.MapType, *ast.StructType:
			return base
		case *ast.Ident:
			if l.Scope().Lookup(base.Name) != nil {
				return nil
			}
			t = l.declared[base.Name]
		default:
			return nil
		}
	}
	return nil
}

func (l *lowerer) element(e, elided ast.Expr) *ir.Node {
	if literal, ok := e.(*ast.CompositeLit); ok && l.descend() {
		defer l.ascend()
		return l.composite(literal, elided)
	}
	return l.expr(e)
}

func (l *lowerer) key(pair *ast.KeyValueExpr, form, elided ast.Expr) *ir.Node {
	name, bare := pair.Key.(*ast.Ident)
	if _, isStruct := form.(*ast.StructType); !bare || form != nil && !isStruct {
		return l.element(pair.Key, elided)
	}
	var local []*ir.Node
	if v := l.Scope().Lookup(name.Name); v != nil && form == nil {
		local = append(local, l.Var(v, l.span(name)).With(ir.Implicit))
	}
	return l.Node(ir.String, l.span(name), name.Name, local...).With(BareKey)
}
