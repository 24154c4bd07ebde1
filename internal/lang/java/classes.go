package java

import (
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// classKind tells whether a node declares a class, and of what kind.
func classKind(n cst.Node) (ir.DeclKind, bool) {
	switch n.Kind() {
	case "class_declaration", "record_declaration":
		return ir.Class, true
	case "interface_declaration", "annotation_type_declaration":
		return ir.Interface, true
	case "enum_declaration":
		return ir.Enum, true
	default:
		return 0, false
	}
}

// decl starts a declaration in the current one, with its modifiers and comment.
func (l *lowerer) decl(n cst.Node, kind ir.DeclKind, name, body cst.Node) *ir.Decl {
	d := n.Decl(kind, name, body)
	d.Qualified, d.Doc = l.qualify(d.Name), docOf(n)
	start, end := d.Pos, d.End
	if body.Exists() {
		end = body.Span().Pos
	}
	for modifier := range n.Find("modifiers").All() {
		d.Flags |= modifierFlag(modifier.Kind())
		leading := isAnnotation(modifier) || strings.HasSuffix(modifier.Kind(), "comment")
		if at := modifier.Span(); leading && at.End <= end && strings.TrimSpace(l.Tree.Source(start, at.Pos)) == "" {
			start = at.End
		}
	}
	if start > d.Pos {
		d.Signature = ir.Signature(strings.TrimSuffix(l.Tree.Source(start, end), ";"))
	}
	if l.In().Kind == ir.Interface && !d.Is(ir.Private) {
		d.Flags |= ir.Exported
	}
	return d
}

func (l *lowerer) qualify(name string) string {
	switch owner := l.In().Symbol(); {
	case owner.Kind != ir.FileDecl:
		return owner.Qualified + "." + name
	case l.File.Package != "":
		return l.File.Package + "." + name
	default:
		return name
	}
}

func modifierFlag(keyword string) ir.Flags {
	switch keyword {
	case "public":
		return ir.Exported
	case "protected":
		return ir.Protected
	case "private":
		return ir.Private
	case "static":
		return ir.IsStatic
	case "abstract":
		return ir.Abstract
	case "final":
		return ir.Final
	default:
		return 0
	}
}

func docOf(n cst.Node) string {
	if comment := n.Comment(); strings.HasPrefix(comment, "/**") || strings.HasPrefix(comment, "///") {
		return ir.Doc(comment)
	}
	return ""
}

// class lowers a named class, interface, enum or record.
func (l *lowerer) class(n cst.Node, kind ir.DeclKind, local bool) *ir.Decl {
	d := l.decl(n, kind, n.Field("name"), n.Field("body"))
	if n.Kind() == "record_declaration" {
		d.Flags |= record | ir.Final
	}
	if local {
		l.bindType(d)
	}
	l.Begin(d)
	l.OpenScope()
	l.typeParams(n.Field("type_parameters"))
	d.Annotations = l.annotations(n.Find("modifiers"))
	l.supers(d, ir.Extends, n.Field("superclass"))
	l.supers(d, ir.Extends, n.Find("extends_interfaces").Child(0))
	l.supers(d, ir.Implements, n.Field("interfaces").Child(0))
	l.mention("permits", n.Field("permits").Child(0))
	l.classBody(n.Field("body"), n.Field("parameters"))
	l.CloseScope()
	l.End()
	return d
}

func (l *lowerer) supers(d *ir.Decl, relation ir.Relation, list cst.Node) {
	for _, t := range appendEach(nil, list, l.typeOf) {
		d.Supers = append(d.Supers, ir.Supertype{Relation: relation, Type: t})
	}
}

// anonymousClass lowers the body of new A() {} or of an enum's constant. The first in a symbol is A$1.
func (l *lowerer) anonymousClass(n, body cst.Node, super *ir.Node) *ir.Node {
	d := n.Decl(ir.Class, cst.Node{}, body)
	stem := l.qualify(super.ShortName())
	l.anonymous[stem]++
	number := "$" + strconv.Itoa(l.anonymous[stem])
	d.Name, d.Qualified, d.Line = super.ShortName()+number, stem+number, super.Line
	d.Flags, d.Supers = ir.Anonymous|ir.Final, []ir.Supertype{{Type: super}}
	l.Begin(d)
	l.OpenScope()
	l.classBody(body, cst.Node{})
	l.CloseScope()
	l.End()
	return l.Declared(d)
}

func (l *lowerer) classBody(body, components cst.Node) {
	d := l.In()
	l.hideOuterNames(body)
	l.hideOuterNames(components)
	l.recordFields(components)
	if code := l.classMembers(body, components); len(code) > 0 {
		d.Body = l.Make(ir.Block, body, "", code...)
	}
	if d.Is(record) {
		l.completeRecord(components)
	}
	if p := processorOf(l.File); p != nil {
		p.Generate(Members{l}, d)
	}
	l.nameOverloads(d)
}

// hideOuterNames keeps the variables and type parameters around a class from standing for its own members.
func (l *lowerer) hideOuterNames(body cst.Node) {
	fault.Bound()
	hide := func(key string) {
		if l.Scope().Parent.Lookup(key) != nil {
			l.Scope().Bind(key, l.member)
		}
	}
	for member := range body.Children() {
		switch member.Kind() {
		case "field_declaration", "constant_declaration", "enum_body_declarations":
			l.hideOuterNames(member)
		case "variable_declarator", "enum_constant", "formal_parameter":
			hide(member.Field("name").Text())
		default:
			if _, ok := classKind(member); ok {
				hide(typeKey + member.Field("name").Text())
			}
		}
	}
}

// classMembers lowers a class's members, and returns its initialiser blocks.
func (l *lowerer) classMembers(body, components cst.Node) (code []*ir.Node) {
	fault.Bound()
	for member := range body.Children() {
		switch member.Kind() {
		case "enum_body_declarations", "ERROR":
			code = append(code, l.classMembers(member, components)...)
		case "compact_constructor_declaration":
			l.compactConstructor(member, components)
		default:
			code = append(code, l.classMember(member)...)
		}
	}
	return code
}

func (l *lowerer) classMember(n cst.Node) (code []*ir.Node) {
	if kind, ok := classKind(n); ok {
		l.class(n, kind, false)
		return nil
	}
	switch n.Kind() {
	case "method_declaration", "annotation_type_element_declaration":
		l.method(n, ir.Method)
	case "constructor_declaration":
		l.method(n, ir.Constructor)
	case "field_declaration", "constant_declaration", "local_variable_declaration":
		l.fields(n)
	case "enum_constant":
		l.enumConstant(n)
	case "static_initializer":
		return []*ir.Node{l.body(n.Find("block")).With(ir.Static)}
	default:
		if s := l.statement(n); s != nil {
			return []*ir.Node{s}
		}
	}
	return nil
}

// nameOverloads adds their parameters to the names of the methods that share one, and to all that lies in them.
func (l *lowerer) nameOverloads(class *ir.Decl) {
	if strings.HasPrefix(l.File.Path, stubFolder) {
		return
	}
	count := map[string]int{}
	for _, d := range class.Members {
		if d.Kind.IsCallable() && d.Kind != ir.Closure {
			count[d.Name]++
		}
	}
	var overloads []*ir.Decl
	for _, d := range class.Members {
		if d.Kind.IsCallable() && count[d.Name] > 1 {
			overloads = append(overloads, d)
			count[d.Name+spellParams(d.Params, false)]++
		}
	}
	for _, d := range overloads {
		params := spellParams(d.Params, false)
		if count[d.Name+params] > 1 {
			params = spellParams(d.Params, true)
		}
		rename(d, d.Qualified, d.Qualified+params)
	}
}

func rename(d *ir.Decl, from, to string) {
	fault.Bound()
	if rest, ok := strings.CutPrefix(d.Qualified, from); ok {
		d.Qualified = to + rest
	}
	for _, member := range d.Members {
		rename(member, from, to)
	}
}
