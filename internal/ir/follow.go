package ir

import (
	"maps"

	"github.com/sworn-index/sworn/internal/fault"
)

// state gives the current definition of each tracked variable. It is nil where control cannot reach.
type state map[int32]*Def

// follower walks one function in running order, and notes the definition at each use of a tracked variable.
type follower struct {
	*reach
	decl    *Decl
	now     state
	targets []*jumpTarget
	// catchers collect the definitions made inside each try that is open.
	catchers []state
	shared   *followed
}

// followed is what the followers of one file have in common.
type followed struct {
	done    map[*Decl]bool
	written map[*Node]*Def
}

// jumpTarget collects the states that break out of a statement, or continue it.
type jumpTarget struct {
	statement        *Node
	broke, continued state
}

func follow(f *File) {
	shared := &followed{done: map[*Decl]bool{}, written: map[*Node]*Def{}}
	some := false
	for _, v := range f.reach.vars {
		if some = some || v.tracked; v.tracked {
			for _, def := range v.writes {
				shared.written[def.Node] = def
			}
		}
	}
	if !some {
		return
	}
	for _, d := range f.Decls {
		(&follower{reach: f.reach, shared: shared}).enter(d, state{})
	}
}

// enter follows a declaration's code, starting from what it sees of outer variables.
func (w *follower) enter(d *Decl, outer state) {
	fault.Bound()
	if w.shared.done[d] {
		return
	}
	w.shared.done[d] = true
	inner := &follower{reach: w.reach, shared: w.shared, decl: d, now: outer}
	for _, p := range d.Params {
		if p.Target != nil {
			inner.bind(p.Target)
		}
	}
	if d.Body != nil {
		inner.visit(d.Body)
	}
	for index, def := range inner.now {
		if v := &w.vars[index]; d.File.Vars[index].Owner == d && !v.shared {
			v.final = def
		}
	}
	if d.Site != nil {
		for _, member := range d.Members {
			w.enter(member, maps.Clone(outer))
		}
	}
}

func (w *follower) visit(n *Node) {
	fault.Bound()
	if w.now == nil {
		return
	}
	switch n.Kind {
	case Var:
		w.read(n)
	case Assign:
		w.visit(n.Kids[1])
		if n.Text != "" {
			w.visit(n.Kids[0])
		}
		w.bind(n.Kids[0])
	case Is:
		w.visit(n.Kids[0])
		for _, target := range n.Kids[2:] {
			w.bind(target)
		}
	case Declared:
		w.declared(n)
	case Call, New:
		w.call(n)
	case If, Choice:
		yes, no := w.test(n.Kids[0])
		w.now = merge(w.from(yes, n.Kids[1]), w.from(no, n.Kids[2]))
	case Binary:
		w.binary(n)
	case Loop, Each:
		w.loop(n)
	case Switch:
		w.switchOn(n)
	case Try:
		w.try(n)
	case Labeled:
		target := w.open(n)
		w.visit(n.Kids[0])
		w.close(target)
	case Break, Continue:
		w.jump(n)
	case Return, Throw:
		w.visitAll(n.Kids)
		w.now = nil
	default:
		w.visitAll(n.Kids)
	}
}

func (w *follower) visitAll(nodes []*Node) {
	for _, n := range nodes {
		w.visit(n)
	}
}

// from visits n in the given state, and returns the state after it.
func (w *follower) from(start state, n *Node) state {
	w.now = start
	w.visit(n)
	return w.now
}

func (w *follower) current(index int32) *Def {
	if def := w.now[index]; def != nil {
		return def
	}
	return w.vars[index].any()
}

func (w *follower) read(n *Node) {
	if def := w.now[n.ref]; def != nil {
		w.at[n] = def
	}
}

func (w *follower) set(index int32, def *Def) {
	if w.now == nil || !w.vars[index].tracked {
		return
	}
	w.now[index] = def
	for _, caught := range w.catchers {
		caught[index] = either(caught[index], def)
	}
}

func (w *follower) bind(pattern *Node) {
	pattern.EachTarget(func(target *Node) {
		if target.Kind == Var {
			w.set(target.ref, w.shared.written[target])
		} else {
			w.visit(target)
		}
	})
}

func (w *follower) call(n *Node) {
	w.visitAll(n.Kids)
	for _, arg := range n.Args() {
		if arg.Kind == Named {
			arg = arg.Kids[0]
		}
		if arg.Kind == Var && w.now != nil && arg.mayBeWrittenByCallee() {
			w.set(arg.ref, &Def{Kind: Passed, Node: arg, From: []*Def{w.current(arg.ref)}})
		}
	}
}

// declared follows a nested function. It may run at any later time, so it sees each variable
// as it is now or as any later write leaves it. PHP's closures copy what they capture instead.
func (w *follower) declared(n *Node) {
	d := n.Decl()
	if d.Kind == Shape {
		return
	}
	w.visitAll(d.Annotations)
	for _, s := range d.Supers {
		w.visit(s.Type)
	}
	seen := state{}
	maps.Copy(seen, w.now)
	if !d.File.Lang.Traits().ClosuresCopy {
		for index, def := range seen {
			for _, write := range w.vars[index].writes {
				if write.Node.Pos > n.Pos || inSameLoop(write.Node, n) {
					def = either(def, write)
				}
			}
			seen[index] = def
		}
	}
	w.enter(d, seen)
}

func inSameLoop(write, n *Node) bool {
	for ; n != nil; n = n.Up {
		if (n.Kind == Loop || n.Kind == Each) && n.Pos <= write.Pos && write.End <= n.End {
			return true
		}
	}
	return false
}
