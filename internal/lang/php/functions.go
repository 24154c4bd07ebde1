package php

import (
	"math"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// decl starts a declaration, with its modifiers and comment.
func (l *lowerer) decl(n cst.Node, kind ir.DeclKind, name, body cst.Node) *ir.Decl {
	d := n.Decl(kind, name, body)
	if attributes := n.Field("attributes"); attributes.Exists() && kind != ir.Closure {
		end := n.Span().End
		if body.Exists() {
			end = body.Span().Pos
		}
		d.Signature = ir.Signature(strings.TrimSuffix(l.Tree.Source(min(attributes.Span().End, end), end), ";"))
	}
	at := l.At(n)
	d.Line, d.StartLine, d.EndLine, d.Pos, d.End = d.Line+l.Shift.Line, at.Line, d.EndLine+l.Shift.Line, at.Pos, at.End
	d.Flags, d.Doc = modifiers(n), ir.Doc(docComment(n).Text())
	return d
}

// docComment returns a declaration's comment, which may also follow its attributes.
func docComment(n cst.Node) cst.Node {
	if n.Field("attributes").Exists() {
		if inner := n.Find("comment"); strings.HasPrefix(inner.Text(), "/**") {
			return inner
		}
	}
	return n.CommentNode()
}

func modifiers(n cst.Node) (flags ir.Flags) {
	for child := range n.Children() {
		switch child.Kind() {
		case "visibility_modifier":
			if child.Has("operation") { // private(set) limits only writing
				continue
			}
			if child.Has("private") {
				flags |= ir.Private
			} else if child.Has("protected") {
				flags |= ir.Protected
			}
		case "static_modifier":
			flags |= ir.IsStatic
		case "abstract_modifier":
			flags |= ir.Abstract
		case "final_modifier":
			flags |= ir.Final
		}
	}
	if flags&(ir.Private|ir.Protected) == 0 {
		flags |= ir.Exported
	}
	return flags
}

// conditions returns the flags of a function, class or constant that is declared here.
func (l *lowerer) conditions() ir.Flags {
	switch {
	case l.nesting > 0:
		return ir.Exported | ir.Conditional | guarded
	case l.In().Kind != ir.FileDecl:
		return ir.Exported | ir.Conditional
	default:
		return ir.Exported
	}
}

func (l *lowerer) namedFunction(n cst.Node, kind ir.DeclKind) *ir.Decl {
	body := n.Field("body")
	d := l.decl(n, kind, n.Field("name"), body)
	if kind == ir.Function {
		d.Qualified = l.names.declared(d.Name)
		d.Flags |= l.conditions()
		return l.function(d, n)
	}
	if d.Qualified = l.In().Qualified + "::" + d.Name; strings.EqualFold(d.Name, "__construct") {
		d.Kind = ir.Constructor
	}
	if !body.Exists() {
		d.Flags |= ir.Abstract
	}
	return l.function(d, n)
}

func (l *lowerer) closure(n cst.Node) *ir.Node {
	d := l.decl(n, ir.Closure, cst.Node{}, n.Field("body"))
	d.Name, d.Qualified = "{closure}", l.In().Symbol().Qualified+"::{closure}"
	return l.Declared(l.function(d, n))
}

// function lowers the parameters, types and body of any kind of function.
func (l *lowerer) function(d *ir.Decl, n cst.Node) *ir.Decl {
	l.Begin(d)
	outer, templates := l.openFrame(), len(l.templates)
	doc := l.docblock(docComment(n))
	l.declareTemplates(doc)
	d.Annotations = l.attributes(n)
	for parameter := range n.Field("parameters").Children() {
		if parameter.Field("name").Exists() {
			d.Params = append(d.Params, l.parameter(parameter, doc))
		}
	}
	d.Type, d.Hint = l.nativeType(n.Field("return_type")), l.hint(doc, "return", "")
	if n.Kind() == "arrow_function" && d.Kind == ir.Closure {
		l.frame.outer = outer
	}
	l.captureAll(n.Find("anonymous_function_use_clause"), outer)
	if body := n.Field("body"); body.Exists() {
		d.Body = l.functionBody(body)
	}
	l.templates = l.templates[:templates]
	l.closeFrame(outer)
	l.End()
	return d
}

func (l *lowerer) functionBody(n cst.Node) *ir.Node {
	var body *ir.Node
	if n.Kind() == "compound_statement" {
		body = l.block(n)
	} else {
		body = l.Make(ir.Block, n, "", l.Make(ir.Return, n, "", l.expression(n)))
	}
	if len(l.frame.captures) > 0 {
		body.Kids = append(l.frame.captures, body.Kids...)
	}
	return body
}

func (l *lowerer) parameter(n cst.Node, doc docblock) ir.Param {
	name, flags := n.Field("name"), ir.ParamFlags(0)
	if name.Kind() == "by_ref" {
		name, flags = name.Child(0), ir.ByRef
	} else if n.Has("reference_modifier") {
		flags = ir.ByRef
	}
	v := l.declare(l.frame, name.Text(), l.At(name))
	v.setUntil = math.MaxInt32
	if v.variadic = n.Kind() == "variadic_parameter"; v.variadic {
		flags |= ir.Variadic
	}
	if flags&ir.ByRef != 0 {
		v.Escapes = true
		l.mark(referenceMark + l.In().Name)
		l.mark(referenceMark)
	}
	p := ir.Param{
		Name: strings.TrimPrefix(name.Text(), "$"), Flags: flags, Target: l.Var(v.Variable, l.At(name)),
		Type: l.nativeType(n.Field("type")), Hint: l.hint(doc, "param", name.Text()),
		Default: l.expression(n.Field("default_value")), Annotations: l.attributes(n),
	}
	if n.Kind() == "property_promotion_parameter" && l.In().Parent.Kind.IsType() {
		l.promote(n, name, &p)
	}
	return p
}

// promote declares the property that a constructor's parameter also is, and assigns it as the constructor starts.
func (l *lowerer) promote(n, name cst.Node, p *ir.Param) {
	class, d := l.In().Parent, l.decl(n, ir.Field, name, cst.Node{})
	d.Name, d.Qualified = p.Name, class.Qualified+"::"+name.Text()
	d.Type, d.Hint = l.Copy(p.Type), l.Copy(p.Hint)
	if d.Hint == nil {
		d.Hint = l.hint(l.docblock(docComment(n)), "var", "")
	}
	l.AddTo(class, d)
	field := l.Make(ir.Member, name, p.Name, l.Make(ir.This, name, "$this")).With(Property | ir.Implicit)
	l.frame.captures = append(l.frame.captures, l.Make(ir.Assign, n, "", field, l.Copy(p.Target)).With(ir.Implicit))
}
