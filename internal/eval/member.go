package eval

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// selection evaluates a Member that is not called.
func (m *Machine) selection(n *ir.Node) Value {
	if n.Kids[0].Kind == ir.Super {
		this := m.this(n.Kids[0])
		if next, ok := m.nextInOrder(this, n); ok {
			return next
		}
		return m.resolved(m.r.Value(n), this, n)
	}
	if lang := langOf(n); lang.Member != nil {
		if v, ok := lang.Member(n); ok {
			return v
		}
	}
	of := m.eval(n.Kids[0])
	name, known := m.memberName(n)
	if !known {
		return Value{}
	}
	return m.either(of, func(v Value) Value {
		// The default import of an outside or CommonJS module is the module.
		if name == "default" && n.Kids[0].Kind == ir.Load && v.Kind != Module && find(v.Entries(), Str(name)) < 0 {
			return v
		}
		return m.member(v, resolve.Access{Name: name, Node: n, Called: resolve.IsCallee(n)})
	})
}

// nextInOrder looks up a member of Python's super() in a mixin, where the object's own class decides which base comes next.
func (m *Machine) nextInOrder(this Value, n *ir.Node) (Value, bool) {
	class := n.In.Class()
	if !langOf(n).CooperativeSuper || this.Kind != Object || this.Decl == nil || class == nil || this.Decl == class {
		return Value{}, false
	}
	order := m.r.Ancestors(this.Decl)
	at := slices.IndexFunc(order, func(a resolve.Value) bool { return a.Decl == class })
	if at < 0 {
		return Value{}, false
	}
	for _, base := range order[at+1:] {
		switch {
		case base.Decl == nil && ir.LastSegment(base.Name) != "object":
			return m.outside(base.Name+"."+n.Text, resolve.IsCallee(n)), true
		case base.Decl != nil:
			if found := m.r.Members(base.Decl, n.Text); len(found) > 0 {
				return m.memberOf(found[len(found)-1], this), true
			}
		}
	}
	return Value{}, false
}

func (m *Machine) memberName(n *ir.Node) (string, bool) {
	if n.Text != "" || len(n.Kids) < 2 {
		return n.Text, true
	}
	name := m.eval(n.Kids[1])
	return name.Text, name.Kind == String && name.Proven()
}

// member looks a name up in a value that is no OneOf.
func (m *Machine) member(of Value, a resolve.Access) Value {
	if of.Kind != Hosted && a.Node != nil && a.Node.Is(ir.Static) && isNamed(a.Name, langOf(a.Node).ClassNameMember) {
		return className(of)
	}
	switch of.Kind {
	case Hosted:
		v, _ := m.hostMember(of, a.Name)
		return v
	case Map:
		if of.marks&paired != 0 {
			return Value{}
		}
		return m.index(of, Str(a.Name), of.lang())
	case List, String:
		if a.Name == "length" {
			return length(of)
		}
		return m.scalarMember(of, a.Name)
	case Object:
		v := m.field(of, a)
		if v.Kind == Object {
			v.marks |= of.marks & public
		}
		return v.doubted(of.Likely || of.marks&public != 0 && v.isScalar())
	case Class:
		return m.classMember(of, a)
	case Module:
		return m.moduleMember(of, a)
	case Null, Bool, Number:
		return m.scalarMember(of, a.Name)
	default:
		return m.outsideMember(of, a)
	}
}

func className(of Value) Value {
	switch {
	case of.Decl != nil:
		return Value{Kind: String, Text: of.Decl.Qualified, Decl: of.Decl, Likely: of.Likely}
	case of.Kind == Extern:
		return Str(of.Text)
	default:
		return Value{}
	}
}

// scalarMember knows the value of a case of a Python enum, and the parent of a path.
func (m *Machine) scalarMember(of Value, name string) Value {
	switch {
	case isNamed(name, of.lang().EnumValueMember):
		return of
	case name == "parent" && of.Kind == String:
		return dirname(m, nil, []Value{of})
	default:
		return Value{}
	}
}

func (m *Machine) hostMember(of Value, name string) (Value, bool) {
	if (of.Kind == Hosted && m.shown() || !m.quiet) && m.host.Get != nil {
		if v, ok := m.host.Get(m, of, name); ok {
			return v, true
		}
	}
	return Value{}, false
}

// outsideMember looks a name up in something outside the corpus or unknown, by its type if the resolver knows that.
func (m *Machine) outsideMember(of Value, a resolve.Access) Value {
	if of.Kind == Extern {
		if v, ok := m.hostMember(of, a.Name); ok {
			return v
		}
	}
	if mark := m.settingIn(of); mark != 0 && !a.Called {
		if v, stated := m.Variable(a.Name); stated {
			return v
		}
		return Value{marks: mark}
	}
	var static resolve.Value
	if a.Node != nil && a.Node.Kind == ir.Member && a.Node.Text != "" {
		static = m.r.Value(a.Node)
	}
	named := of.Text != "" && len(of.Text) < 300
	switch {
	case static.Kind == resolve.Extern && static.Via.Decl == nil && (!named || !static.Loose && of.Kind != Extern):
		return m.outside(static.Name, of.Kind == Extern || a.Called)
	case static.Via.Decl != nil || static.Decl != nil && a.Called:
		return m.resolved(static, of, a.Node)
	case named:
		return m.outside(of.Text+m.separator()+a.Name, of.Kind == Extern || a.Called)
	case a.Called:
		return m.outside("?"+m.separator()+a.Name, true)
	default:
		return Value{}
	}
}

func (m *Machine) separator() string {
	if m.at == nil {
		return "."
	}
	return m.r.Rules(m.at.File()).Separator
}

// outside returns what an outside name stands for: something declared, or else a value that is only reached through one.
func (m *Machine) outside(name string, declared bool) Value {
	if v, ok := m.library(m.lang()).constant(name); ok {
		return v
	}
	if !declared {
		return Value{Text: name}
	}
	return Value{Kind: Extern, Text: name}
}

// resolved turns what the resolver knows of a node into a value. A method is bound to the receiver.
func (m *Machine) resolved(static resolve.Value, receiver Value, n *ir.Node) Value {
	if static.Kind == resolve.Overloads && n != nil && resolve.IsCallee(n) {
		if chosen := m.r.Functions(n.Up, static); len(chosen) == 1 {
			static = chosen[0].Named(chosen[0].Decl)
		} else {
			return Value{}
		}
	}
	if variants := m.variants(static, receiver); len(variants) > 0 {
		return m.join(variants...)
	}
	d, doubt := static.Via.Decl, static.Via.Doubt
	if d == nil && (static.Kind == resolve.Func || static.Kind == resolve.Class || static.Kind == resolve.Module || n != nil && n.Kind == ir.Type) {
		d, doubt = static.Decl, static.Doubt
	}
	switch {
	case d != nil && d.File.Library:
		return m.outside(d.Qualified, !d.Kind.IsData() || d.Kind != ir.Field || d.Is(ir.IsStatic))
	case d != nil && static.Kind != resolve.Union || d != nil && d.Kind.IsData():
		v := m.memberOf(d, receiver)
		// Without the receiver at hand, an override may answer.
		virtual := d.Kind == ir.Method && receiver.Kind == Unknown && !static.Exact && static.On != nil && !langIn(d.File).Embeds
		return v.doubted(doubt != nil && receiver.Kind != Object || virtual)
	case static.Kind == resolve.Extern:
		return m.outside(static.Name, !static.Loose || n != nil && resolve.IsCallee(n))
	case static.Kind == resolve.Module:
		return Value{Kind: Module, Text: static.Name}
	default:
		return Value{}
	}
}

// variants returns the Go functions among which build constraints choose, if a name has several.
func (m *Machine) variants(static resolve.Value, receiver Value) (all []Value) {
	if static.Kind != resolve.Union {
		return nil
	}
	for _, option := range static.Options() {
		if option.Kind != resolve.Func || !langIn(option.Decl.File).FolderIsPackage {
			return nil
		}
		all = append(all, m.memberOf(option.Decl, receiver))
	}
	return all
}

// memberOf returns the value of a declaration that is reached through a receiver.
func (m *Machine) memberOf(d *ir.Decl, receiver Value) Value {
	v := m.declared(d)
	fn, ok := v.ref.(*function)
	if !ok || !d.Kind.IsCallable() || receiver.Kind == Module {
		return v
	}
	bound := *fn
	if bound.this = receiver; receiver.Kind == Class || receiver.Kind == Object {
		bound.class = receiver.Decl
	}
	if v.ref = &bound; d.Is(ir.Getter) {
		return m.apply(&Call{Node: m.at}, v)
	}
	return v
}

// lookUp asks the resolver for a member of exactly a class.
func (m *Machine) lookUp(class *ir.Decl, kind resolve.Kind, a resolve.Access) resolve.Value {
	on := resolve.InstanceOf(class)
	on.Kind, on.Exact = kind, true
	found := m.r.Member(on, a)
	if a.Node == nil && !a.Called && found.Via.Decl == nil { // a host does not say whether it means a field or a method
		a.Called = true
		if method := m.r.Member(on, a); method.Via.Decl != nil {
			return method
		}
	}
	if found.Kind == resolve.Extern && found.Via.Decl == nil && a.Node == nil { // without a node it is joined with a dot
		found.Name = strings.TrimSuffix(found.Name, "."+a.Name) + m.r.Rules(class.File).Separator + a.Name
	}
	return found
}

func (m *Machine) classMember(class Value, a resolve.Access) Value {
	found, receiver := m.lookUp(class.Decl, resolve.Class, a), class
	if d := found.Via.Decl; d != nil && d.Kind.IsCallable() && !d.Is(ir.IsStatic) && langIn(d.File).ClassCallsKeepThis && m.frame != nil {
		receiver = m.frame.this
	}
	return m.resolved(found, receiver, a.Node).doubted(class.Likely)
}

// field looks a name up in an object.
func (m *Machine) field(of Value, a resolve.Access) Value {
	fault.Bound()
	if of.Decl == nil {
		v, _ := of.Field(a.Name)
		return v
	}
	if of = m.promoted(of, a.Name, a.Called); of.Kind != Object {
		return m.member(of, a)
	}
	if v, ok := of.Field(a.Name); ok && (!a.Called || !m.r.Rules(of.Decl.File).FieldsApart) {
		return v
	}
	found := m.lookUp(of.Decl, resolve.Instance, a)
	d := found.Via.Decl
	if d != nil && d.Kind == ir.Field && langIn(d.File).Structs && !of.Open() {
		v := m.zero(d.Type, langIn(d.File))
		m.store(of, m.put(of.table(), Entry{Key: Str(a.Name), Value: v}))
		return v
	}
	if found.Kind == resolve.Extern && d == nil {
		if v, ok := m.hostMember(of, a.Name); ok {
			return v
		}
		return m.outside(found.Name, a.Called)
	}
	return m.resolved(found, of, a.Node)
}

// promoted returns the embedded field of a Go struct that a name belongs to, or else the struct itself.
func (m *Machine) promoted(of Value, name string, called bool) Value {
	a := resolve.Access{Name: name, Called: called}
	for range 8 {
		if of.Kind != Object || of.Decl == nil || !langIn(of.Decl.File).Embeds || len(of.Decl.Supers) == 0 {
			break
		}
		inner, ok := m.embedding(of, m.lookUp(of.Decl, resolve.Instance, a).Via.Decl, a)
		if !ok {
			break
		}
		of = inner
	}
	return of
}

func (m *Machine) embedding(of Value, member *ir.Decl, a resolve.Access) (Value, bool) {
	for _, s := range of.Decl.Supers {
		name := typeName(s.Type)
		inner, ok := of.Field(name)
		switch {
		case !ok || name == a.Name:
		case inner.Kind == Hosted && member == nil:
			return inner, true
		case inner.Kind == Object && inner.Decl != nil && m.lookUp(inner.Decl, resolve.Instance, a).Via.Decl == member:
			return inner, true
		}
	}
	return Value{}, false
}

// typeName returns the short name of a type, or of the one that it points to.
func typeName(t *ir.Node) string {
	for t.Kind == ir.TypeOp && len(t.Kids) == 1 {
		t = t.Kids[0]
	}
	return t.ShortName()
}
