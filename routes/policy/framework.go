package policy

import (
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
)

// What a framework's reader knows about single calls, and the code does not show.

// Interception is what a framework does before a function of the corpus runs, because of the annotation Name.
type Interception struct {
	Name     string
	Effect   Effect
	Requires []string
}

// Intercepts returns the interception of a call, if it has one. The target is nil unless the call runs one known function.
type Intercepts func(call *ir.Node, target *ir.Decl) (Interception, bool)

// Asked gives the result of a call or a test of type by which a step asks about the route's handler, if it is one.
type Asked func(n *ir.Node, receiver eval.Value) (eval.Value, bool)

// intercepted returns the interception of a call. Without one, the call passes.
func (j *Judge) intercepted(call *ir.Node) Interception {
	if j.Intercepts != nil && call.Kind == ir.Call {
		if in, ok := j.Intercepts(call, j.target(call)); ok {
			return in
		}
	}
	return Interception{Effect: Passes}
}

// asked returns the framework's answer to a question about the handler, or nil. The receiver may be nil.
func (r *run) asked(n *ir.Node, receiver *value) *value {
	if r.code.Asked == nil {
		return nil
	}
	var on eval.Value
	if receiver != nil && receiver.kind == constant {
		on = receiver.known
	}
	v, ok := r.code.Asked(n, on)
	if !ok {
		return nil
	}
	r.byRequest = true
	return r.lift(v, "")
}
