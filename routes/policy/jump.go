package policy

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// Break and continue with a label.

// jump is a way that has left for a labelled statement, and waits there.
type jump struct {
	to *ir.Node
	world
}

// jumping runs a break or a continue. One with a label passes the loops and switches in between.
func (f *frame) jumping(n *ir.Node, w world) []world {
	ways := w.ending(continued, unknown)
	if n.Kind == ir.Break {
		ways = w.ending(broken, unknown)
	}
	for up := n.Up; up != nil && n.Text != ""; up = up.Up {
		if up.Kind == ir.Labeled && up.Text == n.Text {
			f.jumps = append(f.jumps, jump{up, ways[0]})
			return nil
		}
	}
	return ways
}

// arrivals takes the waiting ways that a test picks.
func (f *frame) arrivals(picks func(jump) bool) (ways []world) {
	for _, j := range f.jumps {
		if picks(j) {
			ways = append(ways, j.world)
		}
	}
	f.jumps = slices.DeleteFunc(f.jumps, picks)
	return ways
}

// labelled runs a statement with a label, and goes on with the ways that have jumped out of it.
func (r *run) labelled(f *frame, n *ir.Node, w world) []world {
	fault.Bound()
	all := r.eval(f, n.Kids[0], w)
	for _, out := range f.arrivals(func(j jump) bool { return j.to == n }) {
		out.flow = running
		all = append(all, r.rejoin(out, w.cause, out.cause, anyNode(n, func(n *ir.Node) bool { return n.Kind == ir.Return }) && r.leaves(n.Kids[0])))
	}
	return merge(all, false)
}
