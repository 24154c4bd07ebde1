package flow

import (
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

var (
	viaAlias = graph.Possible.Because("another name for the same value may carry it")
	viaField = graph.Possible.Because("the same field, perhaps of another object")
	viaCall  = graph.Possible.Because("the call may change what it is given")
	viaValue = graph.Plausible.Because("the function is handed on as a value")
	viaThrow = graph.Possible.Because("the call may throw")
)

// frame is a call that a slice has entered.
type frame struct {
	caller *frame
	call   *ir.Node
	callee *ir.Decl
	// depth is that of the call.
	depth int
}

// of returns the innermost frame of a function, or nil.
func (f *frame) of(fn *ir.Decl) *frame {
	for f != nil && f.callee != fn {
		f = f.caller
	}
	return f
}

// way is how a slice has come to a node.
type way struct {
	frame      *frame
	depth      int
	doubt      *graph.Doubt
	dependence Dependence
	// indirect is set once the way has passed a control dependence.
	indirect bool
	// farField is set once the way has gone to a field's accesses in other functions.
	farField bool
}

// rank orders ways, the best first: stated before derived, and along data alone before through a condition.
func (w way) rank() int {
	rank := 0
	if w.doubt != nil {
		rank = 2
	}
	if w.indirect {
		rank++
	}
	return rank
}

func (w way) as(d Dependence) way {
	w.dependence, w.indirect = d, w.indirect || d == Control
	return w
}

func (w way) doubted(d *graph.Doubt) way {
	w.doubt = w.doubt.Weaker(d)
	return w
}

// away is the way into code that no frame leads to.
func (w way) away(d *graph.Doubt) way { return w.to(nil, w.depth+1).doubted(d) }

// back is the way out of a frame.
func (w way) back(f *frame) way { return w.to(f.caller, f.depth) }

func (w way) to(f *frame, depth int) way {
	w.frame, w.depth = f, depth
	return w
}
