package ir

import (
	"maps"
	"strconv"

	"github.com/sworn-index/sworn/internal/fault"
)

// How a follower splits and joins its state at conditions, loops, jumps and exceptions.

func (w *follower) binary(n *Node) {
	switch n.Text {
	case "&&", "||":
		w.now = merge(w.test(n))
	case "??":
		w.visit(n.Kids[0])
		w.now = merge(maps.Clone(w.now), w.from(w.now, n.Kids[1]))
	default:
		w.visitAll(n.Kids)
	}
}

// test visits a condition, and returns the states in which it holds and in which it does not.
func (w *follower) test(n *Node) (yes, no state) {
	fault.Bound()
	switch {
	case n.Kind == Unary && n.Text == "!":
		no, yes = w.test(n.Kids[0])
		return yes, no
	case n.Kind == Binary && n.Text == "&&":
		var early state
		w.now, early = w.test(n.Kids[0])
		yes, no = w.test(n.Kids[1])
		return yes, merge(early, no)
	case n.Kind == Binary && n.Text == "||":
		var early state
		early, w.now = w.test(n.Kids[0])
		yes, no = w.test(n.Kids[1])
		return merge(early, yes), no
	}
	w.visit(n)
	yes, no = w.now, maps.Clone(w.now)
	if v := n.subject(); v != nil && yes != nil && w.vars[v.ref].tracked {
		before := []*Def{w.current(v.ref)}
		yes[v.ref] = &Def{Kind: Tested, Node: n, Holds: true, From: before}
		no[v.ref] = &Def{Kind: Tested, Node: n, From: before}
	}
	return yes, no
}

func (w *follower) open(statement *Node) *jumpTarget {
	target := &jumpTarget{statement: statement}
	w.targets = append(w.targets, target)
	return target
}

func (w *follower) close(target *jumpTarget) {
	w.targets = w.targets[:len(w.targets)-1]
	w.now = merge(w.now, target.broke)
}

// Target returns the loop, switch or labeled statement that a Break leaves or a Continue goes on with, or nil.
func (n *Node) Target() *Node {
	levels, err := strconv.Atoi(n.Text)
	byLabel := err != nil && n.Text != ""
	anyBreakable := n.Kind == Break || n.Traits().SwitchIsLoop
	var outermostLoop *Node
	for up := n.Up; up != nil; up = up.Up {
		loop := up.Kind == Loop || up.Kind == Each
		switch {
		case byLabel && up.Kind == Labeled && up.Text == n.Text:
			if n.Kind == Continue {
				return outermostLoop
			}
			return up
		case byLabel && loop:
			outermostLoop = up
		case !byLabel && (loop || up.Kind == Switch && anyBreakable):
			if levels--; levels <= 0 {
				return up
			}
		}
	}
	return nil
}

func (w *follower) jump(n *Node) {
	to := n.Target()
	for _, target := range w.targets {
		switch {
		case target.statement != to:
		case n.Kind == Continue && to.Kind != Switch:
			target.continued = merge(target.continued, w.now)
		default:
			target.broke = merge(target.broke, w.now)
		}
	}
	w.now = nil
}

func (w *follower) loop(n *Node) {
	target := w.open(n)
	if n.Kind == Each {
		w.visit(n.Kids[0])
	}
	head := w.loopHead(n)
	var out state
	round := func(body *Node) {
		w.visit(body)
		w.now = merge(w.now, target.continued)
	}
	switch {
	case n.Kind == Each:
		out = maps.Clone(w.now)
		w.bind(n.Kids[1])
		w.bind(n.Kids[2])
		round(n.Kids[3])
	case n.Is(BodyFirst):
		round(n.Kids[1])
		w.now, out = w.test(n.Kids[0])
	default:
		if n.Kids[0].Kind != Empty {
			w.now, out = w.test(n.Kids[0])
		}
		round(n.Kids[1])
		w.visit(n.Kids[2])
	}
	for index, def := range head {
		if back := w.now[index]; back != nil && back != def {
			def.From = append(def.From, back)
		}
	}
	w.now = out
	w.close(target)
}

// loopHead gives each tracked variable that the loop may write a Merged definition, to which
// the end of the loop is added once it is known.
func (w *follower) loopHead(n *Node) state {
	head := state{}
	add := func(v *Node) {
		if v.Kind != Var || !w.vars[v.ref].tracked || head[v.ref] != nil || w.now == nil {
			return
		}
		def := &Def{Kind: Merged}
		if before := w.now[v.ref]; before != nil {
			def.From = []*Def{before}
		} else if v.Variable().Owner != w.decl {
			def.From = []*Def{w.current(v.ref)}
		}
		head[v.ref], w.now[v.ref] = def, def
	}
	n.Walk(func(n *Node) bool {
		for _, pattern := range n.Patterns() {
			pattern.EachTarget(add)
		}
		if n.Kind == Var && n.mayBeWrittenByCallee() {
			add(n)
		}
		return true
	})
	return head
}

func (w *follower) switchOn(n *Node) {
	target := w.open(n)
	w.visit(n.Kids[0])
	unmatched, hasDefault := w.now, false
	var out, fell state
	for _, arm := range n.Kids[1:] {
		unmatched = w.from(unmatched, arm.Kids[0])
		hasDefault = hasDefault || len(arm.Kids[0].Kids) == 0
		fell = w.from(merge(maps.Clone(unmatched), fell), arm.Kids[1])
		if !arm.Is(FallsThrough) {
			out, fell = merge(out, fell), nil
		}
	}
	if w.now = merge(out, fell); !hasDefault {
		w.now = merge(w.now, unmatched)
	}
	w.close(target)
}

func (w *follower) try(n *Node) {
	// Any state that the body passes through may be the one that is thrown from.
	caught := maps.Clone(w.now)
	w.catchers = append(w.catchers, caught)
	out := w.from(w.now, n.Kids[0])
	thrown, last := maps.Clone(caught), len(n.Kids)-1
	for _, handler := range n.Kids[1:last] {
		w.now = maps.Clone(thrown)
		w.bind(handler.Kids[1])
		out = merge(out, w.from(w.now, handler.Kids[2]))
	}
	w.catchers = w.catchers[:len(w.catchers)-1]
	if w.now = out; n.Kids[last].Kind == Empty {
		return
	}
	// The finally block sees every state, but only a normal end goes on after it.
	before := merge(caught, maps.Clone(out))
	after := w.from(maps.Clone(before), n.Kids[last])
	if w.now = out; after == nil || out == nil {
		w.now = nil
		return
	}
	for index, def := range after {
		if before[index] != def {
			out[index] = def
		}
	}
}

// merge joins two states, and may reuse either. A variable that one side has not written
// keeps the other's definition: reading it on that side would fail, not call something else.
func merge(a, b state) state {
	if a == nil {
		return b
	}
	for index, def := range b {
		a[index] = either(a[index], def)
	}
	return a
}

func either(a, b *Def) *Def {
	switch {
	case a == nil || a == b:
		return b
	case b == nil: // a variable that was tested and never written
		return a
	case a.Kind == Tested && b.Kind == Tested && a.Node == b.Node && a.Holds != b.Holds:
		return a.From[0]
	}
	return &Def{Kind: Merged, From: []*Def{a, b}}
}
