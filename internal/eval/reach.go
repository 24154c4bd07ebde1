package eval

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// What a host cares about, and whether a call can get at it.

// escape tells the host of each thing that it cares about among values that go where they are not followed.
func (m *Machine) escape(c *Call, values ...Value) {
	if m.quiet || m.host.Lost == nil {
		return
	}
	m.reach(values, func(v Value) bool {
		m.lose(Escaped, c, v)
		return true
	})
}

// matters reports whether the host cares about anything that can be reached from the values.
func (m *Machine) matters(values ...Value) bool {
	found := false
	m.reach(values, func(Value) bool {
		found = true
		return false
	})
	return found
}

// reach visits, until visit declines, the host's values and the functions that it wants which can be reached from roots.
func (m *Machine) reach(roots []Value, visit func(Value) bool) {
	seen := map[any]bool{}
	for i, todo := 0, slices.Clone(roots); i < len(todo) && (i%8 != 0 || m.spend(1)); i++ {
		v := todo[i]
		switch ref := v.ref.(type) {
		case []Value:
			todo = append(todo, ref...)
		case *owned, *cell, *function:
			if seen[ref] {
				continue
			}
			seen[ref] = true
			if (v.Kind == Hosted || v.Kind == Func && m.leadsToWanted(v.Decl)) && !visit(v) {
				return
			}
			todo = m.appendHeld(todo, v)
		case nil:
			if v.From != nil && !seen[v.From] { // a wrapper may hand on what it was given
				seen[v.From] = true
				todo = append(todo, v.From.values()...)
			}
		}
	}
}

// appendHeld adds what a collection or object holds, or what a function's code can name.
func (m *Machine) appendHeld(to []Value, v Value) []Value {
	entries := v.Entries()
	m.spend(len(entries) / 16)
	for _, e := range entries {
		if e.Value.ref != nil && !e.Value.isScalar() || e.Value.From != nil {
			to = append(to, e.Value)
		}
	}
	fn, ok := v.ref.(*function)
	if !ok {
		return to
	}
	info := m.survey(v.Decl)
	if info.usesThis || v.Decl.Kind != ir.Closure {
		to = append(to, fn.this)
	}
	for _, use := range info.free {
		if c := m.held(fn.env, use.Variable()); c != nil {
			to = append(to, c.value)
		} else if d := use.Variable().Decl; d != nil && d.Kind.IsCallable() {
			to = append(to, m.hoisted(d, fn.env))
		}
	}
	return to
}

// held returns the cell that a variable has by now, or nil.
func (m *Machine) held(env *frame, v *ir.Variable) *cell {
	if c := env.lookup(v); c != nil || v.Decl == nil {
		return c
	}
	return m.statics[v.Decl]
}

// hoisted returns a function for reach to look into, the same one each time so that recursion ends.
func (m *Machine) hoisted(d *ir.Decl, env *frame) Value {
	info := m.survey(d)
	if env = env.of(d.Parent); info.hoisted == nil || info.hoisted.env != env {
		info.hoisted = &function{env: env}
	}
	return Value{Kind: Func, Decl: d, ref: info.hoisted}
}

// facts are what is known of a function's code, with the functions inside it.
type facts struct {
	size     int
	usesThis bool
	// free holds one use of each variable that it does not own.
	free  []*ir.Node
	calls []*ir.Node

	hoisted *function
	// searched is set once wanted tells whether it leads to a name that the host wants.
	searched, wanted bool
}

func (m *Machine) survey(d *ir.Decl) *facts {
	if info := m.facts[d]; info != nil {
		return info
	}
	m.r.DependOnBody(d)
	info, seen := &facts{}, map[*ir.Variable]bool{}
	visit := func(n *ir.Node) bool {
		switch info.size++; n.Kind {
		case ir.Var:
			if v := n.Variable(); !v.Owner.Within(d) && !seen[v] {
				seen[v], info.free = true, append(info.free, n)
			}
		case ir.This, ir.Super:
			info.usesThis = true
		case ir.Call, ir.New:
			info.calls = append(info.calls, n)
		}
		return true
	}
	for todo := []*ir.Decl{d}; len(todo) > 0; todo = append(todo[1:], todo[0].Members...) {
		if todo[0].Body != nil {
			todo[0].Body.Walk(visit)
		}
		for _, a := range todo[0].Annotations {
			if todo[0] != d {
				a.Walk(visit)
			}
		}
	}
	remember(&m.facts, d, info)
	return info
}

// leadsToWanted reports whether a function, or one that it calls, calls an outside name that the host wants.
func (m *Machine) leadsToWanted(fn *ir.Decl) bool {
	if m.host.Wants == nil {
		return false
	}
	if info := m.survey(fn); info.searched {
		return info.wanted
	}
	caller := map[*ir.Decl]*ir.Decl{fn: nil}
	for todo := []*ir.Decl{fn}; len(todo) > 0; todo = todo[1:] {
		callees, wanted := m.calleesOf(todo[0])
		if wanted {
			for d := todo[0]; d != nil; d = caller[d] {
				m.facts[d].searched, m.facts[d].wanted = true, true
			}
			return true
		}
		for _, d := range callees {
			if _, seen := caller[d]; !seen {
				caller[d], todo = todo[0], append(todo, d)
			}
		}
	}
	for d := range caller {
		m.facts[d].searched = true
	}
	return false
}

func (m *Machine) calleesOf(fn *ir.Decl) (callees []*ir.Decl, wanted bool) {
	info := m.survey(fn)
	if info.searched {
		return nil, info.wanted
	}
	for _, call := range info.calls {
		callee := m.r.Callee(call)
		if on := call.Kids[0]; on.Kind == ir.Member && on.Text == "" {
			if v := m.r.Value(on.Kids[0]); v.Kind == resolve.Extern {
				callee.Extern = v.Name + m.r.Rules(fn.File).Separator + "?"
			}
		}
		if callee.Extern != "" && m.host.Wants(callee.Extern) {
			return nil, true
		}
		for _, t := range callee.Targets {
			if m.host.Describes != nil && m.host.Describes(t.Decl) {
				return nil, true
			}
			if t.Decl.Kind.IsCallable() {
				callees = append(callees, t.Decl)
			}
		}
	}
	return callees, false
}
