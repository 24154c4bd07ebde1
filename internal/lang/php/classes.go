package php

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// The notes on a class.
const (
	// adaptAttr holds "name method Trait": the class gets name from that trait's method. Trait is "" for any of its own.
	adaptAttr = "adapt"
	// mixinAttr holds the name of a class to which a docblock says that calls are forwarded.
	mixinAttr = "mixin"
)

func (l *lowerer) namedClass(n cst.Node, kind ir.DeclKind) *ir.Decl {
	body := n.Field("body")
	d := l.decl(n, kind, n.Field("name"), body)
	d.Qualified = l.names.declared(d.Name)
	if d.Flags |= l.conditions(); kind == ir.Enum {
		d.Flags |= ir.Final
	}
	return l.class(d, n, body)
}

func (l *lowerer) class(d *ir.Decl, n, body cst.Node) *ir.Decl {
	l.Begin(d)
	outer, templates := l.openFrame(), len(l.templates)
	doc := l.docblock(docComment(n))
	l.declareTemplates(doc)
	d.Annotations = l.attributes(n)
	l.supertypes(n.Find("base_clause"), ir.Extends, doc)
	l.supertypes(n.Find("class_interface_clause"), ir.Implements, doc)
	for member := range body.Children() {
		l.classMember(member)
	}
	for _, at := range l.masks.constants[l.At(body).Pos] {
		l.maskedConstant(at)
	}
	l.documentedMembers(doc)
	l.templates = l.templates[:templates]
	l.closeFrame(outer)
	l.End()
	return d
}

// supertypes adds the classes that a clause names, with the type arguments that a docblock gives them.
func (l *lowerer) supertypes(clause cst.Node, relation ir.Relation, doc docblock) {
	for name := range clause.Children() {
		if !isName(name) {
			continue
		}
		t := l.nativeType(name)
		t.Kids = slices.Concat(t.Kids, l.superArguments(doc, t.Kids[0].Text))
		l.In().Supers = append(l.In().Supers, ir.Supertype{Relation: relation, Type: t})
	}
}

func (l *lowerer) classMember(n cst.Node) {
	fault.Bound()
	switch n.Kind() {
	case "method_declaration":
		l.namedFunction(n, ir.Method)
		for parameter := range n.Field("parameters").Children() {
			l.propertyHooks(parameter, parameter.Field("name"))
		}
	case "property_declaration":
		l.properties(n)
	case "const_declaration":
		l.constants(n)
	case "enum_case":
		d := l.data(n, ir.Constant, n.Field("name"), n.Field("value"))
		d.Type = l.typeNamed(l.At(n), "self")
	case "use_declaration":
		l.supertypes(n, ir.Mixes, l.docblock(docComment(n)))
		for clause := range n.Find("use_list").Children() {
			l.adaptation(clause)
		}
	case "ERROR":
		for child := range n.Children() {
			l.classMember(child)
		}
	}
}

// adaptation notes an insteadof or as clause.
func (l *lowerer) adaptation(clause cst.Node) {
	method, trait := clause.Child(0), ""
	if method.Kind() == "class_constant_access_expression" {
		trait, _ = l.names.qualify(method.Child(0).Text(), ir.ClassName)
		method = method.Child(1)
	}
	name := method
	for child := range clause.Children() {
		if child.Kind() == "name" && clause.Kind() == "use_as_clause" {
			name = child
		}
	}
	l.In().Attrs = append(l.In().Attrs, ir.Attr{Key: adaptAttr, Value: name.Text() + " " + method.Text() + " " + trait})
}

func (l *lowerer) properties(n cst.Node) {
	for element := range n.Children() {
		if element.Kind() == "property_element" {
			l.data(n, ir.Field, element.Child(0), element.Field("default_value"))
		}
	}
	l.propertyHooks(n, n.Find("property_element").Child(0))
}

func (l *lowerer) constants(n cst.Node) {
	for element := range n.Children() {
		if element.Kind() == "const_element" {
			// A constant's value says more than its declared type does.
			l.data(n, ir.Constant, element.Child(0), element.Child(1)).Type = nil
		}
	}
}

// data lowers one of the properties or constants that n declares.
func (l *lowerer) data(n cst.Node, kind ir.DeclKind, name, value cst.Node) *ir.Decl {
	d := l.decl(n, kind, name, cst.Node{})
	if d.Qualified = l.names.declared(d.Name); l.In().Kind.IsType() {
		d.Qualified = l.In().Qualified + "::" + d.Name
	}
	d.Name = strings.TrimPrefix(d.Name, "$")
	l.Begin(d)
	d.Annotations, d.Type = l.attributes(n), l.nativeType(n.Field("type"))
	if kind == ir.Field {
		doc := l.docblock(docComment(n))
		if d.Hint = l.hint(doc, "var", name.Text()); d.Hint == nil {
			d.Hint = l.hint(doc, "var", "")
		}
	}
	d.Body = l.expression(value)
	l.End()
	return d
}

// propertyHooks lowers the hooks of a property, or of a promoted parameter, as private methods named like "$total::get".
func (l *lowerer) propertyHooks(n, property cst.Node) {
	for hook := range n.Find("property_hook_list").Children() {
		if body := hook.Field("body"); body.Exists() {
			name := hook.Find("name")
			d := l.decl(hook, ir.Method, name, body)
			d.Name = property.Text() + "::" + strings.ToLower(name.Text())
			d.Qualified, d.Signature, d.Flags = l.In().Qualified+"::"+d.Name, d.Name, ir.Private
			l.function(d, hook)
		}
	}
}
