package syntax

import (
	"go/ast"
	"go/token"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// IsNumeric reports whether a name is that of a predeclared numeric type.
func IsNumeric(name string) bool {
	switch name {
	case "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr",
		"byte", "rune", "float32", "float64", "complex64", "complex128":
		return true
	default:
		return false
	}
}

func (l *lowerer) typeSpec(group *ast.GenDecl, spec *ast.TypeSpec) *ir.Decl {
	whole, comment := extent(group, spec, spec.Doc)
	d := l.newDecl(ir.Alias, spec.Name, whole)
	d.Doc = doc(comment, spec.Comment)
	if l.In().Kind != ir.FileDecl {
		l.Declare(l.Scope(), d.Name).Decl = d
	}
	l.Begin(d)
	l.OpenScope()
	l.typeParams(spec.TypeParams)
	end := spec.End()
	switch t := ast.Unparen(spec.Type).(type) {
	case *ast.StructType:
		d.Kind, end = ir.Struct, t.Pos()+token.Pos(len("struct"))
		l.structFields(d, t)
	case *ast.InterfaceType:
		d.Kind, end = ir.Interface, t.Pos()+token.Pos(len("interface"))
		l.interfaceElements(d, t)
	default:
		if d.Type = l.typ(t); spec.Assign.IsValid() {
			d.Flags |= SameType
		}
	}
	d.Signature = ir.Signature("type " + l.source(spec.Pos(), end))
	l.CloseScope()
	l.End()
	return d
}

// typeParams declares all the names first, since a constraint may mention a later one.
func (l *lowerer) typeParams(list *ast.FieldList) {
	var params []*ir.Decl
	for _, field := range fields(list) {
		for _, name := range field.Names {
			params = append(params, l.typeParam(name))
		}
	}
	for _, field := range fields(list) {
		for range field.Names {
			params[0].Type, params = l.typ(field.Type), params[1:]
		}
	}
}

func (l *lowerer) typeParam(name *ast.Ident) *ir.Decl {
	d := l.Add(l.newDecl(ir.TypeParam, name, name))
	if d.Name != "_" {
		l.Declare(l.Scope(), d.Name).Decl = d
	}
	return d
}

func (l *lowerer) structFields(owner *ir.Decl, t *ast.StructType) {
	for _, field := range fields(t.Fields) {
		for _, name := range field.Names {
			l.field(name, field)
		}
		if len(field.Names) == 0 {
			l.embed(owner, field)
		}
	}
}

func (l *lowerer) field(name *ast.Ident, field *ast.Field) *ir.Decl {
	d := l.Begin(l.newDecl(ir.Field, name, field))
	d.Type, d.Doc = l.typ(field.Type), doc(field.Doc, field.Comment)
	d.Signature = ir.Signature(l.source(field.Pos(), field.End()))
	if field.Tag != nil {
		d.Attrs = ir.Attrs{{Key: AttrTag, Value: unquote(field.Tag.Value)}}
	}
	l.End()
	return d
}

// embed makes a supertype of an embedded type where the owner has a name, and a field where that is no named interface.
func (l *lowerer) embed(owner *ir.Decl, field *ast.Field) {
	name := typeName(withoutPointer(field.Type))
	if name == nil {
		return
	}
	if owner.Kind != ir.Shape {
		owner.Supers = append(owner.Supers, ir.Supertype{Relation: ir.Mixes, Type: l.typ(withoutPointer(field.Type))})
	}
	if owner.Kind != ir.Interface {
		d := l.field(name, field)
		d.Flags |= Embedded
		d.Type = l.repeated(d.Type, owner.Kind == ir.Struct)
	}
}

func (l *lowerer) interfaceElements(owner *ir.Decl, t *ast.InterfaceType) {
	for _, field := range fields(t.Methods) {
		signature, isMethod := field.Type.(*ast.FuncType)
		switch {
		case isMethod && len(field.Names) > 0:
			d := l.Begin(l.newDecl(ir.Method, field.Names[0], field))
			d.Flags |= ir.Abstract
			d.Signature, d.Doc = ir.Signature(l.source(field.Pos(), field.End())), doc(field.Doc, field.Comment)
			l.signature(d, signature)
			l.End()
		case typeName(field.Type) != nil && !l.isBasic(field.Type):
			l.embed(owner, field)
		default:
			owner.Flags |= TypeSet
			owner.Annotations = append(owner.Annotations, l.typ(field.Type))
		}
	}
}

func (l *lowerer) signature(d *ir.Decl, t *ast.FuncType) {
	for _, field := range fields(t.Params) {
		var p ir.Param
		declared := field.Type
		if rest, ok := declared.(*ast.Ellipsis); ok {
			p.Flags, declared = ir.Variadic, rest.Elt
		}
		for i := range max(len(field.Names), 1) {
			if p.Type = l.typ(declared); len(field.Names) > 0 {
				p.Name = field.Names[i].Name
			}
			d.Params = append(d.Params, p)
		}
	}
	var results []*ir.Node
	for _, field := range fields(t.Results) {
		for range max(len(field.Names), 1) {
			results = append(results, l.typ(field.Type))
		}
	}
	switch {
	case len(results) == 1:
		d.Type = results[0]
	case len(results) > 1 || d.Kind == ir.Shape: // a function type is told by having a result
		d.Type = l.Node(ir.TypeOp, l.span(t), ir.OpTuple, results...)
	}
}

func (l *lowerer) typ(e ast.Expr) *ir.Node {
	fault.Bound()
	if e == nil || !l.descend() {
		return l.Node(ir.Empty, ir.Span{Line: l.In().Line}, "")
	}
	defer l.ascend()
	at := l.span(e)
	switch e := e.(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.IndexListExpr:
		base, args := splitInstance(e)
		name := l.expr(base)
		return l.Node(ir.Type, l.named(e, name.Line), "", l.types([]*ir.Node{name}, args)...)
	case *ast.ParenExpr:
		return l.typ(e.X)
	case *ast.StarExpr:
		return l.Node(ir.TypeOp, at, OpPointer, l.typ(e.X))
	case *ast.UnaryExpr:
		return l.Node(ir.TypeOp, at, OpUnderlying, l.typ(e.X))
	case *ast.BinaryExpr:
		return l.Node(ir.TypeOp, at, ir.OpUnion, l.typ(e.X), l.typ(e.Y))
	case *ast.ArrayType:
		if e.Len == nil {
			return l.Node(ir.TypeOp, at, ir.OpArray, l.typ(e.Elt))
		}
		return l.Node(ir.TypeOp, at, OpFixedArray, l.typ(e.Elt), l.expr(e.Len))
	case *ast.MapType:
		return l.Node(ir.TypeOp, at, OpMap, l.typ(e.Value), l.typ(e.Key))
	case *ast.ChanType:
		return l.Node(ir.TypeOp, at, [...]string{ast.SEND: "chan<-", ast.RECV: "<-chan", ast.SEND | ast.RECV: "chan"}[e.Dir], l.typ(e.Value))
	case *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return l.shape(e)
	default:
		return l.Node(ir.Empty, at, "")
	}
}

func (l *lowerer) types(out []*ir.Node, list []ast.Expr) []*ir.Node {
	for _, e := range list {
		out = append(out, l.typ(e))
	}
	return out
}

func (l *lowerer) shape(e ast.Expr) *ir.Node {
	if t, ok := e.(*ast.InterfaceType); ok && len(fields(t.Methods)) == 0 {
		return l.Node(ir.Type, l.span(e), "", l.Node(ir.Name, l.span(e), "any").With(ir.Implicit))
	}
	d := l.Begin(l.unnamed(ir.Shape, e))
	switch t := e.(type) {
	case *ast.FuncType:
		l.signature(d, t)
	case *ast.StructType:
		l.structFields(d, t)
	case *ast.InterfaceType:
		d.Flags |= Abstracts
		l.interfaceElements(d, t)
	}
	l.End()
	return l.Declared(d)
}

// predeclared reports whether nothing that the file shows hides the universe's meaning of a name.
func (l *lowerer) predeclared(name *ast.Ident) bool {
	_, hidden := l.declared[name.Name]
	return !hidden && l.Scope().Lookup(name.Name) == nil
}

func (l *lowerer) isBasic(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && (IsNumeric(name.Name) || name.Name == "string" || name.Name == "bool") && l.predeclared(name)
}

// isType reports whether the file alone shows an expression to be a type.
func (l *lowerer) isType(e ast.Expr) bool {
	e, _ = splitInstance(withoutPointer(e))
	switch e := e.(type) {
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return true
	case *ast.Ident:
		if v := l.Scope().Lookup(e.Name); v != nil {
			return v.Decl != nil
		}
		return l.declared[e.Name] != nil || l.isBasic(e)
	default:
		return false
	}
}

func fields(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}

func withoutPointer(e ast.Expr) ast.Expr {
	for {
		star, ok := ast.Unparen(e).(*ast.StarExpr)
		if !ok {
			return ast.Unparen(e)
		}
		e = star.X
	}
}

// splitInstance parts T[A, B] into T and its arguments.
func splitInstance(e ast.Expr) (ast.Expr, []ast.Expr) {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return e.X, []ast.Expr{e.Index}
	case *ast.IndexListExpr:
		return e.X, e.Indices
	default:
		return e, nil
	}
}

// typeName returns the last name of T, pkg.T or an instance of either, and nil for any other type.
func typeName(e ast.Expr) *ast.Ident {
	switch base, _ := splitInstance(e); base := base.(type) {
	case *ast.Ident:
		return base
	case *ast.SelectorExpr:
		return base.Sel
	default:
		return nil
	}
}
