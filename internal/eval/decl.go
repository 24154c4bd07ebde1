package eval

import (
	"path"
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// function is what a Func holds beside its declaration.
type function struct {
	env   *frame
	this  Value
	class *ir.Decl
}

// declared returns the value of an expression that names a declaration.
func (m *Machine) declared(d *ir.Decl) Value {
	fault.Bound()
	m.r.DependOnName(d.File, d.Name)
	if d.Kind.IsData() {
		v := m.content(d)
		if d.Kind == ir.Global && langIn(d.File).FolderIsPackage && v.Kind == Object {
			v.marks |= public
		}
		return v
	}
	var env *frame
	if d.Parent != nil {
		env = m.home(d)
	}
	if v, ok := m.decorated[d]; ok && !m.lazy {
		return v
	}
	switch {
	case d.Kind.IsCallable():
		return Value{Kind: Func, Decl: d, Node: d.Site, ref: &function{env: env}}
	case d.Kind.IsType():
		return Value{Kind: Class, Decl: d, Node: d.Site}
	case d.Kind == ir.FileDecl || d.Kind == ir.Namespace:
		return Value{Kind: Module, Decl: d}
	default:
		return Value{}
	}
}

// home returns the frame whose variables a declaration's code sees, or nil. It loads the module if need be.
func (m *Machine) home(d *ir.Decl) *frame {
	fault.Bound()
	if langIn(d.File).Includes {
		return nil
	}
	for p := d.Parent; p != nil; p = p.Parent {
		if f := m.frame.of(p); f != nil {
			return f
		}
		if f := m.homes[p]; f != nil && !m.lazy {
			return f
		}
	}
	if m.lazy || !runsOnLoad(d.File) {
		return nil
	}
	m.load(d.File)
	return m.modules[d.File].frame
}

// declaration evaluates a function or class where it stands in the code.
func (m *Machine) declaration(d *ir.Decl) Value {
	var v Value
	switch {
	case d.Kind.IsType():
		if v = (Value{Kind: Class, Decl: d}); !m.lazy && m.frame != nil {
			remember(&m.homes, d, m.frame)
		}
	case !d.Kind.IsCallable():
		return m.declared(d)
	case m.frame == nil:
		v = Value{Kind: Func, Decl: d, ref: &function{}}
	default:
		v = Value{Kind: Func, Decl: d, ref: &function{m.capture(d), m.frame.this, m.frame.class}}
	}
	if m.lazy || !runsOnLoad(d.File) {
		return v
	}
	for _, member := range d.Members {
		if d.Kind.IsType() && member.Kind.IsCallable() {
			m.decorate(member, Value{Kind: Func, Decl: member, ref: &function{env: m.frame}})
		}
	}
	return m.decorate(d, v)
}

// capture returns the environment of a closure. PHP's copy the variables that they use.
func (m *Machine) capture(d *ir.Decl) *frame {
	if !langIn(d.File).ClosuresCopy {
		return m.frame
	}
	env := m.newFrame(d, nil)
	for _, use := range m.survey(d).free {
		v := use.Variable()
		switch c := m.frame.lookup(v); {
		case byReference(use):
			remember(&env.vars, slotOf(v), m.place(v, false))
		case c != nil:
			env.declare(v).content = c.content
		}
	}
	return env
}

// byReference reports whether a PHP closure shares an outer variable, rather than start by copying it.
func byReference(use *ir.Node) bool {
	return use.Up == nil || use.Up.Kind != ir.Assign || !use.Up.Is(ir.Implicit)
}

// decorate applies a declaration's decorators, the innermost first. One whose result is not
// known is taken to keep the function, which notes the call in From.
func (m *Machine) decorate(d *ir.Decl, v Value) Value {
	if len(d.Annotations) == 0 {
		return v
	}
	for i, decorator := range slices.Backward(m.evalAll(d.Annotations)) {
		c := &Call{Node: d.Annotations[i], Name: decorator.Text, Callee: decorator, Args: []Value{v}, decorates: true}
		var result Value
		ok := false
		if !m.quiet && m.host.Decorate != nil {
			result, ok = m.host.Decorate(m, c)
		}
		if !ok {
			result = m.each(decorator, c.Node, func(fn Value) Value { return m.apply(c, fn) })
		}
		if result.Kind == Unknown || result.Kind == Null {
			v.From = c
		} else {
			v = result
		}
	}
	remember(&m.decorated, d, v)
	return v
}

// content returns what a constant, field or variable holds.
func (m *Machine) content(d *ir.Decl) Value {
	switch {
	case d.Kind == ir.Global && runsOnLoad(d.File) && !m.lazy:
		if v := m.r.TopLevel(d.Parent, d.Name); v != nil {
			return m.moduleVariable(v)
		}
	case m.lazy || d.Kind == ir.Field && !d.Is(ir.IsStatic) && !langIn(d.File).FieldsOnClass:
	default:
		v := m.static(d).value
		return v.doubted(v.isScalar() && m.reassignable(d))
	}
	return m.onDemand(func() Value {
		return m.memoised(d, func() Value { return m.initial(d).doubted(m.reassignable(d)) })
	})
}

// static returns the cell of a constant, static field or package variable, which is filled on first use.
func (m *Machine) static(d *ir.Decl) *cell {
	if c := m.statics[d]; c != nil {
		return c
	}
	m.permanently(func() {
		c := &cell{born: m.clock}
		remember(&m.statics, d, c)
		m.write(c, content{value: m.initial(d), set: true})
	})
	return m.statics[d]
}

// initial returns the value that a constant, field or variable is given first.
func (m *Machine) initial(d *ir.Decl) Value {
	m.r.DependOnName(d.File, d.Name)
	var env *frame
	if !m.lazy {
		env = m.newFrame(d, m.home(d))
	}
	inEnum := d.Kind == ir.Constant && d.Parent.Kind == ir.Enum && !runsOnLoad(d.File)
	switch {
	case inEnum && (d.Body == nil || langIn(d.File).BackedEnums && d.Type != nil):
		return m.enumCase(d, env)
	case d.Body != nil:
		return m.within(env, d.Body)
	case langIn(d.File).Structs && d.Kind == ir.Global && !m.lazy:
		return m.zero(d.Type, langIn(d.File))
	}
	return m.onDemand(func() Value {
		if v := m.r.TopLevel(d.Parent, d.Name); v != nil {
			return m.reaching(v, v.Final(), nil)
		}
		return m.constructed(d)
	})
}

func (m *Machine) enumCase(d *ir.Decl, env *frame) Value {
	entries := []Entry{{Key: Str("name"), Value: Str(d.Name)}}
	if d.Body != nil {
		entries = append(entries, Entry{Key: Str("value"), Value: m.within(env, d.Body)})
	}
	v := m.collection(Object, &table{entries: entries})
	v.Decl = d.Parent
	return v
}

// constructed returns what the constructors of its class assign to a field that has no initial value.
func (m *Machine) constructed(field *ir.Decl) Value {
	if langIn(field.File).Structs || field.Kind != ir.Field {
		return Value{}
	}
	var values []Value
	class := resolve.Value{Kind: resolve.Class, Decl: field.Parent}
	if ctor := m.r.Constructor(class); ctor.Kind == resolve.Func && ctor.Decl.Body != nil {
		m.r.DependOnBody(ctor.Decl)
		ctor.Decl.Body.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Assign && n.Kids[0].Kind != ir.Var && n.Kids[0].Text == field.Name && m.r.Value(n.Kids[0]).Via.Decl == field {
				values = append(values, m.assigned(n))
			}
			return true
		})
	}
	return m.join(values...)
}

// reassignable reports whether code that is not seen may give a field or variable another value.
func (m *Machine) reassignable(d *ir.Decl) bool {
	switch {
	case d.Kind == ir.Constant || d.Is(ir.Final):
		return d.Is(ir.Conditional)
	case d.Kind == ir.Field:
		return true
	case !langIn(d.File).FolderIsPackage:
		return false
	case d.Is(ir.Exported):
		return true
	}
	folder := path.Dir(d.File.Path)
	under := folder
	if folder == "." {
		under = ""
	}
	return slices.ContainsFunc(m.r.Under(under), func(sibling string) bool {
		if path.Dir(sibling) != folder || path.Ext(sibling) != path.Ext(d.File.Path) {
			return false
		}
		f := m.r.File(sibling)
		if f == nil {
			return false
		}
		m.r.DependOn(f)
		return m.usesIn(f).writtenNames[d.Name]
	})
}
