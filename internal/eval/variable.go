package eval

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
)

// frame holds the variables of one activation, or those declared in one round of a loop.
type frame struct {
	decl   *ir.Decl
	parent *frame
	round  bool
	vars   map[slot]*cell
	born   int

	this  Value
	class *ir.Decl // what static and cls mean
	// deferred holds Go's deferred calls.
	deferred []func()
	// only, when a variable's mutations are replayed, holds the statements that run.
	only map[*ir.Node]bool
}

// slot identifies a variable. Where an included file shares its includer's, they go by name.
type slot struct {
	v    *ir.Variable
	name string
}

func slotOf(v *ir.Variable) slot {
	if langIn(v.Owner.File).Includes {
		return slot{name: v.Name}
	}
	return slot{v: v}
}

func (m *Machine) newFrame(d *ir.Decl, parent *frame) *frame {
	m.spend(2)
	f := &frame{decl: d, parent: parent, born: m.clock}
	if parent != nil {
		f.this, f.class = parent.this, parent.class
	}
	return f
}

func (f *frame) lookup(v *ir.Variable) *cell {
	for k := slotOf(v); f != nil; f = f.parent {
		if c := f.vars[k]; c != nil {
			return c
		}
	}
	return nil
}

// of returns the nearest frame of a declaration, or nil.
func (f *frame) of(d *ir.Decl) *frame {
	for f != nil && f.decl != d {
		f = f.parent
	}
	return f
}

// activation returns the frame of the function that f lies in.
func (f *frame) activation() *frame {
	for f != nil && f.round {
		f = f.parent
	}
	return f
}

func (f *frame) declare(v *ir.Variable) *cell {
	c := f.vars[slotOf(v)]
	if c == nil {
		c = &cell{born: f.born}
		remember(&f.vars, slotOf(v), c)
	}
	return c
}

// within evaluates in another frame.
func (m *Machine) within(f *frame, n *ir.Node) Value {
	outer := m.frame
	m.frame = f
	v := m.eval(n)
	m.frame = outer
	return v
}

func (m *Machine) read(n *ir.Node) Value {
	v := n.Variable()
	if c := m.frame.lookup(v); c != nil && c.set {
		exposed := v.Escapes && (m.aliased || c.unseen != m.unseen || !langOf(n).References)
		copied := c.value.isScalar() || c.value.isCollection() && langOf(n).ArraysAreValues && m.aliased
		return c.value.doubted(copied && (exposed || v.Owner.Kind == ir.FileDecl && writtenElsewhere(v)))
	}
	switch {
	case v.Decl != nil && len(v.Writes()) == 0 && v.Decl.Kind != ir.Global:
		return m.declared(v.Decl)
	case langOf(n).Includes && !m.lazy && (v.Escapes || v.Owner.Kind == ir.FileDecl):
		return Value{}
	}
	return m.onDemand(func() Value { return m.reaching(v, n.Reaching(), n) })
}

// writtenElsewhere reports whether a function other than its owner assigns a variable.
func writtenElsewhere(v *ir.Variable) bool {
	return slices.ContainsFunc(v.Writes(), func(def *ir.Def) bool { return def.Node.In != v.Owner })
}

// place returns the cell that a write to a variable goes to, or nil if there is none.
func (m *Machine) place(v *ir.Variable, declares bool) *cell {
	lang := langIn(v.Owner.File)
	switch {
	case m.frame == nil:
		return nil
	case declares && !lang.FunctionScoped && m.frame.decl == v.Owner:
		return m.frame.declare(v)
	}
	if c := m.frame.lookup(v); c != nil {
		return c
	}
	if owner := m.frame.of(v.Owner); owner != nil && !lang.Includes {
		return owner.activation().declare(v)
	}
	return m.frame.activation().declare(v)
}
