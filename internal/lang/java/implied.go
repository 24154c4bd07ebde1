package java

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// Members that the source implies: those of records, and the parts from which a Processor's are made.

func (l *lowerer) recordFields(components cst.Node) {
	for n := range components.Children() {
		name, t, flags := l.parameter(n)
		if !name.Exists() {
			continue
		}
		if flags&ir.Variadic != 0 {
			t = l.Make(ir.TypeOp, n, ir.OpArray, t)
		}
		d := l.Add(l.decl(n, ir.Field, name, cst.Node{}))
		d.Flags, d.Type, d.Annotations = ir.Private|ir.Final, t, l.annotations(n.Find("modifiers"))
	}
}

func (l *lowerer) compactConstructor(n, components cst.Node) {
	fields := InstanceFields(l.In())
	d := l.Begin(l.decl(n, ir.Constructor, n.Field("name"), n.Field("body")))
	l.OpenScope()
	d.Annotations = l.annotations(n.Find("modifiers"))
	stores := l.TakeFields(fields)
	markVariadic(d, components)
	d.Body = l.block(n.Field("body"))
	d.Body.Kids = append(d.Body.Kids, stores...)
	l.CloseScope()
	l.End()
}

// completeRecord declares the accessors that a record leaves out, and its canonical constructor if that has rivals.
func (l *lowerer) completeRecord(components cst.Node) {
	class := l.In()
	fields := InstanceFields(class)
	for _, field := range fields {
		if !Declares(class, field.Name, 0) {
			l.Getter(field, field.Name, ir.Exported)
		}
	}
	rivals := false
	for _, d := range class.Members {
		if d.Kind != ir.Constructor {
			continue
		}
		// Only the canonical constructor does not hand over to another.
		if d.Body == nil || !slices.ContainsFunc(d.Body.Kids, func(s *ir.Node) bool { return s.Kind == ir.Call && s.Kids[0].Kind == ir.This }) {
			return
		}
		rivals = true
	}
	if rivals {
		markVariadic(l.Constructor(fields, ir.Exported), components)
	}
}

func markVariadic(constructor *ir.Decl, components cst.Node) {
	if last := len(constructor.Params) - 1; last >= 0 && components.Has("spread_parameter") {
		if p := &constructor.Params[last]; p.Type != nil && p.Type.Text == ir.OpArray {
			p.Flags, p.Type = ir.Variadic, p.Type.Kids[0]
		}
	}
}

// InstanceFields lists the fields of a class that are not static.
func InstanceFields(class *ir.Decl) (fields []*ir.Decl) {
	for _, d := range class.Members {
		if d.Kind == ir.Field && !d.Is(ir.IsStatic) {
			fields = append(fields, d)
		}
	}
	return fields
}

// Declares reports whether a class has a method of that name and number of parameters.
func Declares(class *ir.Decl, name string, params int) bool {
	return slices.ContainsFunc(class.Members, func(d *ir.Decl) bool {
		return d.Kind == ir.Method && d.Name == name && len(d.Params) == params
	})
}

func spanOf(d *ir.Decl) ir.Span { return ir.Span{Line: d.Line, Pos: d.Pos, End: d.End} }

// Imply declares a member on the line of origin. fill completes it, and returns its statements.
func (l *lowerer) Imply(origin *ir.Decl, kind ir.DeclKind, name string, flags ir.Flags, fill func(*ir.Decl) []*ir.Node) *ir.Decl {
	d := &ir.Decl{
		Kind: kind, Flags: flags, Name: name, Qualified: l.qualify(name),
		Line: origin.Line, StartLine: origin.Line, EndLine: origin.Line, Pos: origin.Pos, End: origin.Pos,
	}
	l.Begin(d)
	l.OpenScope()
	if code := fill(d); code != nil {
		d.Body = l.Node(ir.Block, spanOf(origin), "", code...).With(ir.Implicit)
	}
	l.CloseScope()
	l.End()
	if d.Signature = name + spellParams(d.Params, false); d.Type != nil {
		d.Signature = spell(d.Type, false) + " " + d.Signature
	} else if kind == ir.Class {
		d.Signature = "class " + name
	}
	return d
}

func (l *lowerer) ownField(field *ir.Decl) *ir.Node {
	at := spanOf(field)
	return l.Node(ir.Member, at, field.Name, l.Node(ir.This, at, "this")).With(ir.Implicit)
}

// Getter declares a method that returns a field.
func (l *lowerer) Getter(field *ir.Decl, name string, flags ir.Flags) {
	l.Imply(field, ir.Method, name, flags, func(d *ir.Decl) []*ir.Node {
		d.Type = l.Copy(field.Type)
		return []*ir.Node{l.Node(ir.Return, spanOf(field), "", l.ownField(field))}
	})
}

// Constructor declares one that takes and stores some fields.
func (l *lowerer) Constructor(fields []*ir.Decl, flags ir.Flags) *ir.Decl {
	return l.Imply(l.In(), ir.Constructor, l.In().Name, flags, func(*ir.Decl) []*ir.Node { return l.TakeFields(fields) })
}

// TakeFields gives the current function a parameter for each field, and returns the statements that store them.
func (l *lowerer) TakeFields(fields []*ir.Decl) (stores []*ir.Node) {
	d := l.In()
	for _, field := range fields {
		v, at := l.Declare(l.Scope(), field.Name), spanOf(field)
		d.Params = append(d.Params, ir.Param{Name: field.Name, Type: l.Copy(field.Type), Target: l.Var(v, at)})
		stores = append(stores, l.Node(ir.Assign, at, "", l.ownField(field), l.Var(v, at)).With(ir.Implicit))
	}
	return stores
}
