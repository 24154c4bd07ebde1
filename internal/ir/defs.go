package ir

// DefKind classifies a definition.
type DefKind uint8

// The ways in which a variable comes by a value.
const (
	// Written: Target is bound by an Assign, Each, Catch or Is above it, or by a parameter.
	Written DefKind = iota
	// Merged: any one of From. Loops make these cyclic.
	Merged
	// Tested: From[0], where the test Node (an Is, or a Call that may be a type guard) came out as Holds.
	Tested
	// Passed: From[0], unless the call that took the argument Node wrote it by reference.
	Passed
)

// Def is a definition that may reach a use of a variable. Together they put a file's variables in SSA form.
type Def struct {
	Kind  DefKind
	Holds bool
	// Node is the Var that is Written or Passed, or the test.
	Node *Node
	From []*Def
}

// Reaching returns the definition of a variable at the Var node that reads it (for the target
// of a compound assignment, the one before), or nil when nothing has written it. Where
// functions share a variable, every write that may run first is merged in.
func (n *Node) Reaching() *Def {
	r := n.File().flow()
	if def, ok := r.at[n]; ok {
		return def
	}
	return r.vars[n.ref].any()
}

// Final returns the definition that a variable has once its owner's code has run to its end:
// what an importer sees of a module.
func (v *Variable) Final() *Def {
	info := &v.Owner.File.flow().vars[v.Index]
	if info.final != nil {
		return info.final
	}
	return info.any()
}

// Writes returns every Written definition of the variable, in the order of File.Walk.
func (v *Variable) Writes() []*Def { return v.Owner.File.flow().vars[v.Index].writes }

// Sources returns the Written definitions that may flow into d.
func (d *Def) Sources() []*Def {
	var found []*Def
	d.Visit(func(d *Def) bool {
		if d.Kind == Written {
			found = append(found, d)
		}
		return true
	})
	return found
}

// Visit calls visit once for d and, unless it declines, for the definitions that d is made from.
func (d *Def) Visit(visit func(*Def) bool) {
	if d == nil || len(d.From) == 0 {
		if d != nil {
			visit(d)
		}
		return
	}
	seen := map[*Def]bool{nil: true}
	for todo := []*Def{d}; len(todo) > 0; {
		d, todo = todo[len(todo)-1], todo[:len(todo)-1]
		if seen[d] {
			continue
		}
		seen[d] = true
		if visit(d) {
			for i := len(d.From) - 1; i >= 0; i-- {
				todo = append(todo, d.From[i])
			}
		}
	}
}

// Binder returns the node that binds a target (an Assign, Each, Catch or Is), and the root of
// the pattern that holds the target. The binder is nil for a parameter.
func (n *Node) Binder() (binder, pattern *Node) {
	for pattern = n; pattern.Up != nil; pattern = pattern.Up {
		switch pattern.Up.Kind {
		case List, Map, Pair, Default, Spread:
		default:
			return pattern.Up, pattern
		}
	}
	return nil, pattern
}

// ParamIndex returns the position of the parameter whose target is pattern, or -1.
func (d *Decl) ParamIndex(pattern *Node) int {
	for i := range d.Params {
		if d.Params[i].Target == pattern {
			return i
		}
	}
	return -1
}

// reach holds the definitions of one file. Most variables are written once and never tested,
// and need no entry in at.
type reach struct {
	vars []varInfo
	at   map[*Node]*Def
}

type varInfo struct {
	writes []*Def
	all    *Def // the writes, merged
	final  *Def
	// tracked variables are followed statement by statement. Shared ones cannot be: a function
	// other than their owner writes them, or a goto hides the order.
	tracked, shared bool
}

func (v *varInfo) any() *Def {
	if len(v.writes) == 1 {
		return v.writes[0]
	}
	return v.all
}

func (f *File) flow() *reach {
	f.reachOnce.Do(func() {
		f.reach = &reach{vars: make([]varInfo, len(f.Vars)), at: map[*Node]*Def{}}
		f.reach.survey(f)
		follow(f)
	})
	return f.reach
}

// survey lists the writes of each variable, and decides which variables to track.
func (r *reach) survey(f *File) {
	write := func(target *Node) {
		if target.Kind != Var {
			return
		}
		v := &r.vars[target.ref]
		v.writes = append(v.writes, &Def{Kind: Written, Node: target})
		v.shared = v.shared || target.Variable().Owner != target.In
	}
	track := func(n *Node) { r.vars[n.ref].tracked = true }
	jumps := map[*Decl]bool{}
	for _, d := range f.Decls {
		for _, p := range d.Params {
			if p.Target != nil {
				p.Target.EachTarget(write)
			}
		}
	}
	f.Walk(func(n *Node) bool {
		for _, pattern := range n.Patterns() {
			pattern.EachTarget(write)
		}
		switch {
		case n.Kind == Goto:
			jumps[n.In] = true
		case n.Kind == Var && n.Up != nil && (n.Up.subject() == n && n.Up.isCondition() || n.mayBeWrittenByCallee()):
			track(n)
		}
		return true
	})
	for i := range r.vars {
		v := &r.vars[i]
		if len(v.writes) > 1 {
			v.all = &Def{Kind: Merged, From: v.writes}
			v.shared = v.shared || jumps[f.Vars[i].Owner]
			v.tracked = !v.shared
		}
	}
}

// Patterns returns the children that n binds: targets, or patterns of them.
func (n *Node) Patterns() []*Node {
	switch n.Kind {
	case Assign:
		return n.Kids[:1]
	case Each:
		return n.Kids[1:3]
	case Catch:
		return n.Kids[1:2]
	case Is:
		return n.Kids[2:]
	default:
		return nil
	}
}

// subject returns the Var whose type a test may narrow, or nil.
func (n *Node) subject() *Node {
	switch {
	case n.Kind == Is && n.Kids[0].Kind == Var:
		return n.Kids[0]
	case n.Kind == Call && len(n.Kids) > 1 && n.Kids[1].Kind == Var && n.Traits().TypeGuards:
		return n.Kids[1]
	default:
		return nil
	}
}

// isCondition reports whether control may branch on the node's value.
func (n *Node) isCondition() bool {
	switch up := n.Up; {
	case up == nil:
		return false
	case up.Kind == If || up.Kind == Loop || up.Kind == Choice:
		return up.Kids[0] == n
	default:
		return up.Kind == Unary && up.Text == "!" || up.Kind == Binary && (up.Text == "&&" || up.Text == "||")
	}
}

// mayBeWrittenByCallee reports whether a Var is an argument in a language that passes by
// reference without saying so at the call.
func (n *Node) mayBeWrittenByCallee() bool {
	call := n.Up
	if call.Kind == Named {
		call = call.Up
	}
	return call != nil && call.IsCall() && call.Kids[0] != n && n.Traits().References
}
