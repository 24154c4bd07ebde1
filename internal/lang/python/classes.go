package python

import (
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

func (l *lowerer) class(n, whole cst.Node) *ir.Node {
	if !n.Field("name").Exists() {
		return l.block(n)
	}
	outer := l.frame
	d := l.begin(n, whole, ir.Class)
	d.Flags &^= ir.Getter | ir.Setter | ir.IsStatic | ir.Overload
	mark := l.Height()
	l.bases(d, n.Field("superclasses"))
	l.frame = &frame{decl: d, scope: &ir.Scope{Owner: d}, immediate: outer.immediate && outer.loops == 0}
	for statement := range n.Field("body").Children() {
		l.Push(l.statement(statement))
	}
	if l.Height() > mark {
		d.Body = l.Pop(ir.Block, l.At(n.Field("body")), "", mark)
	}
	l.addAssignedFields()
	l.frame = outer
	l.CloseScope()
	l.End()
	return l.define(d, n.Field("name"))
}

// metaclassAttr is on a class that names a metaclass, so that its header changes with it.
const metaclassAttr = "metaclass"

// bases lowers a class's supertypes, and pushes its keywords.
func (l *lowerer) bases(d *ir.Decl, list cst.Node) {
	l.impliedTypeParams(list)
	for n := range list.Children() {
		switch n.Kind() {
		case "keyword_argument", "dictionary_splat":
			if n.Field("name").Text() == "metaclass" {
				d.Attrs = append(d.Attrs, ir.Attr{Key: metaclassAttr, Value: n.Field("value").Text()})
			}
			l.Push(l.expression(n))
		default:
			if t := l.typeOf(n); t != nil {
				d.Supers = append(d.Supers, ir.Supertype{Type: t.With(base)})
			}
		}
	}
}

// member binds a member's name in its class from here on, and returns the variable that stands for it.
func (l *lowerer) member(d *ir.Decl) *ir.Variable {
	f := l.frame
	if f.scope.Lookup(d.Name) != nil && !d.Is(ir.Setter) {
		for _, earlier := range f.decl.Members {
			if earlier.Name == d.Name && earlier != d && (earlier.Is(ir.Overload) || !d.Is(ir.Conditional)) {
				earlier.Flags |= superseded
			}
		}
	}
	v := l.Declare(&ir.Scope{Owner: f.decl}, d.Name)
	v.Decl = d
	f.scope.Bind(d.Name, v)
	return v
}

// field lowers an assignment to a name in the body of a class.
func (l *lowerer) field(statement, name, annotation cst.Node, value func() *ir.Node) {
	d := l.Begin(l.data(statement, ir.Field, name))
	d.Type, d.Body = l.valueType(annotation), value()
	l.End()
	if earlier := l.frame.scope.Lookup(d.Name); d.Body != nil || earlier == nil {
		l.member(d)
	} else {
		d.Flags |= superseded // an annotation alone binds nothing
	}
}

// attributes lowers a = b = c in the body of a class, where b is an attribute of its own.
func (l *lowerer) attributes(n cst.Node) {
	fault.Bound()
	right := n.Field("right")
	value := func() *ir.Node { return l.expression(right) }
	if next := right.Field("left"); right.Kind() == "assignment" && next.Kind() == "identifier" {
		l.attributes(right)
		value = func() *ir.Node { return l.expression(next).With(ir.Implicit) }
	}
	l.field(n, n.Field("left"), n.Field("type"), value)
}

// noteField notes an attribute that is assigned, if it is one of a method's receiver.
func (l *lowerer) noteField(attribute, statement cst.Node) {
	object, name := attribute.Field("object"), attribute.Field("attribute")
	if object.Kind() != "identifier" || name.Text() == "" {
		return
	}
	class := l.receivers[l.Scope().Lookup(object.Text())]
	if class == nil {
		return
	}
	var header cst.Node
	if statement.Kind() != "assignment" {
		header = statement.Find(":")
	}
	d := l.decl(statement, ir.Field, name, header)
	d.Qualified, d.Flags = class.qualify(d.Name), class.visibility(d.Name)|onReceiver
	if header.Exists() {
		d.EndLine, d.End = d.Line, l.At(header).End
	}
	d.Type = l.valueType(statement.Field("type"))
	class.assigned = append(class.assigned, d)
}

// addAssignedFields declares each attribute that the class's body does not: where __init__ assigns it, or else first.
func (l *lowerer) addAssignedFields() {
	f := l.frame
	if len(f.assigned) == 0 {
		return
	}
	declared := make(map[string]*ir.Decl, len(f.decl.Members))
	var constructor *ir.Decl
	for _, d := range f.decl.Members {
		if !d.Is(superseded | ir.Setter) {
			declared[d.Name] = d
		}
		if d.Kind == ir.Constructor {
			constructor = d
		}
	}
	for _, constructed := range [...]bool{true, false} {
		for _, d := range f.assigned {
			if constructed != (constructor != nil && constructor.Pos <= d.Pos && d.End <= constructor.End) {
				continue
			}
			have := declared[d.Name]
			if have == nil {
				declared[d.Name] = l.AddTo(f.decl, d)
				continue
			}
			if have.Flags |= onReceiver; have.Kind == ir.Field && have.Type == nil {
				have.Type = d.Type
			}
		}
	}
}
