package eval

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

func (m *Machine) object(class *ir.Decl) Value {
	v := m.collection(Object, &table{})
	v.Decl = class
	return v
}

// fields lists the instance fields that a class itself declares.
func (m *Machine) fields(class *ir.Decl) []*ir.Decl {
	m.r.DependOnMembers(class)
	m.spend(len(class.Members) / 8)
	return slices.DeleteFunc(slices.Clone(class.Members), func(d *ir.Decl) bool {
		return d.Kind != ir.Field || d.Is(ir.IsStatic) && !langIn(d.File).FieldsOnClass
	})
}

// initialise gives an object's fields their initial values. Python's belong to the class, and are read there.
func (m *Machine) initialise(v Value) {
	if langIn(v.Decl.File).FieldsOnClass {
		return
	}
	for _, ancestor := range slices.Backward(m.r.Ancestors(v.Decl)) {
		if ancestor.Kind != resolve.Instance || ancestor.Decl.File.Library {
			continue
		}
		for _, d := range m.fields(ancestor.Decl) {
			if d.Body != nil {
				env := m.newFrame(d, m.home(d))
				env.this, env.class = v, v.Decl
				initial := m.within(env, d.Body)
				m.store(v, m.put(v.table(), Entry{Key: Str(d.Name), Value: initial}))
			}
		}
	}
}

func (m *Machine) instance(class *ir.Decl) Value {
	v := m.object(class)
	v.marks = pointer
	m.initialise(v)
	m.store(v, v.table().opened())
	return v
}

// construct makes an instance of a class of the corpus.
func (m *Machine) construct(c *Call, class Value) Value {
	if langIn(class.Decl.File).Structs {
		return c.Arg(0, "") // a conversion
	}
	if len(m.calls) >= deepestCalls {
		m.lose(TooDeep, c, Value{})
		return Value{From: c}
	}
	v := m.object(class.Decl)
	c.New, c.Name, v.From = true, class.Decl.Qualified, c
	m.calls = append(m.calls, c)
	m.initialise(v)
	m.calls = m.calls[:len(m.calls)-1]
	m.runConstructor(c, resolve.Value{Kind: resolve.Class, Decl: class.Decl}, v)
	return v.doubted(class.Likely)
}

// runConstructor runs, on an object, the constructor that a class has or inherits.
func (m *Machine) runConstructor(made *Call, class resolve.Value, this Value) {
	c := *made
	c.Receiver = this
	if class.Decl != nil {
		ctor := m.r.Constructor(class)
		if ctor.Kind == resolve.Overloads && c.Node != nil && c.Node.IsCall() {
			ctor = m.r.Functions(c.Node, ctor)[0]
		}
		if ctor.Kind == resolve.Func {
			m.apply(&c, m.memberOf(ctor.Decl, this))
			return
		}
		m.fillRecord(&c, class.Decl, this)
	}
	for _, ancestor := range m.r.AncestorsOf(class) {
		if ancestor.Kind == resolve.Extern && (!ancestor.Exact || class.Decl == nil) {
			m.apply(&c, Value{Kind: Extern, Text: ancestor.Name})
			return
		}
	}
}

// fillRecord gives the arguments to the fields of a data class or record.
func (m *Machine) fillRecord(c *Call, class *ir.Decl, this Value) {
	if !langIn(class.File).Records {
		return
	}
	for i, d := range m.fields(class) {
		if v, ok := c.Lookup(i, d.Name); ok {
			m.store(this, m.put(this.table(), Entry{Key: Str(d.Name), Value: v}))
		}
	}
}

// composite evaluates a literal with a type if it is that of a struct, in the corpus or outside it.
func (m *Machine) composite(n *ir.Node) (Value, bool) {
	class := m.r.Value(n)
	if class.Kind == resolve.Extern && strings.Contains(class.Name, ".") {
		return m.outsideComposite(n, class.Name), true
	}
	if class.Kind != resolve.Instance || class.Decl.Kind != ir.Struct && class.Decl.Kind != ir.Shape {
		return Value{}, false
	}
	v, t := m.object(class.Decl), &table{}
	var fields []*ir.Decl
	for i, item := range n.Items() {
		if item.Kind == ir.Pair {
			t = m.put(t, Entry{Key: Str(item.Kids[0].Text), Value: m.copied(m.eval(item.Kids[1]))})
			continue
		}
		if fields == nil {
			fields = m.fields(class.Decl)
		}
		if value := m.copied(m.eval(item)); i < len(fields) {
			t = m.put(t, Entry{Key: Str(fields[i].Name), Value: value})
		}
	}
	v.cell().table = t
	return v, true
}

// outsideComposite treats a literal of an outside type as its construction, with the fields as named arguments.
func (m *Machine) outsideComposite(n *ir.Node, name string) Value {
	c := &Call{Node: n, New: true}
	for _, item := range n.Items() {
		switch {
		case item.Kind != ir.Pair:
			c.Args = append(c.Args, m.eval(item))
		case item.Kids[0].Kind == ir.String:
			c.Named = append(c.Named, Entry{Key: Str(item.Kids[0].Text), Value: m.eval(item.Kids[1])})
		default:
			c.Named = append(c.Named, Entry{Key: m.eval(item.Kids[0]), Value: m.eval(item.Kids[1])})
		}
	}
	return m.apply(c, Value{Kind: Extern, Text: name})
}

// zeroed returns the type of the variable that n is the implicit first value of, or nil.
func zeroed(n *ir.Node) *ir.Node {
	if !n.Is(ir.Implicit) || n.Up == nil {
		return nil
	}
	assign, at := n.Up, -1
	if assign.Kind == ir.List && assign.Up != nil {
		assign, at = assign.Up, slices.Index(assign.Kids, n)
	}
	if assign.Kind != ir.Assign {
		return nil
	}
	target := assign.Kids[0]
	if 0 <= at && at < len(target.Kids) {
		target = target.Kids[at]
	}
	if target.Kind != ir.Var {
		return nil
	}
	return target.Variable().Type
}

// zero returns the value of a variable or field that is declared without one.
func (m *Machine) zero(typ *ir.Node, lang *Rules) Value {
	switch {
	case lang.MissingIsNull:
		return Value{Kind: Null}
	case !lang.Structs || typ == nil:
		return Value{}
	case typ.Kind == ir.TypeOp && typ.Text == ir.OpArray:
		return m.List()
	case typ.Kind == ir.TypeOp:
		return Value{Kind: Null}
	}
	switch t := m.r.Value(typ); {
	case t.Kind == resolve.Instance && t.Decl.Kind == ir.Struct:
		return m.object(t.Decl)
	case t.Kind == resolve.Instance && t.Decl.Kind == ir.Interface, t.Kind == resolve.Func:
		return Value{Kind: Null}
	case t.Kind != resolve.Extern:
		return Value{}
	case slices.Contains(lang.Builders, t.Name):
		return newBuilder(m, nil, nil)
	default:
		return lang.Zeros[t.Name]
	}
}
