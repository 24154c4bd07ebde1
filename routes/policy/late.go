package policy

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
)

// workDone returns the call by which a handler has done its work before it refuses, or nil if that is not sure.
// It is sure when the route is there to write, a statement of the handler itself makes a change that nothing
// takes back, every refusal comes after that statement, and no later statement may change anything.
func (r *run) workDone(turned []world) *ir.Node {
	body := r.root.decl.Body
	if r.layer || len(turned) == 0 || body.Kind != ir.Block || !slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, r.request.Method) {
		return nil
	}
	for _, s := range slices.Backward(body.Kids) {
		call := s
		for call.Kind == ir.Assign || call.Kind == ir.Unary && call.Text == "await" {
			call = call.Kids[len(call.Kids)-1]
		}
		if call.Kind == ir.Call && r.words.lasting.Has(r.callee(call).Extern) {
			if slices.ContainsFunc(turned, func(w world) bool { return w.worked == nil || w.doubt != "" || !refusedAfter(w, s) }) {
				return nil
			}
			return call
		}
		if anyNode(s, r.mayWork) {
			return nil
		}
	}
	return nil
}

// refusedAfter reports whether the test that refuses a way comes after a statement of the handler.
func refusedAfter(w world, statement *ir.Node) bool {
	b := w.cause.blame
	if b == nil {
		return false
	}
	at := b.at
	for f := b.in; f.caller != nil; f = f.caller {
		at = f.call
	}
	return at.In == statement.In && at.Pos >= statement.End
}

// mayWork reports whether a node may be work: a write to a field or entry, or a call that is not known only to test, log or answer.
func (r *run) mayWork(n *ir.Node) bool {
	if n.Kind != ir.Call {
		return n.Kind == ir.Assign && n.Kids[0].Kind != ir.Var
	}
	if d := r.target(n); d != nil {
		return r.weight(d, deepestReach)&(mayWrite|mayRefuse) != mayRefuse
	}
	_, checks := r.check(n)
	onRequest := anyNode(n.Kids[0], func(n *ir.Node) bool { return (n.Kind == ir.Var || n.Kind == ir.Name) && r.isRequest(n) })
	return r.is(n.ShortName(), writes) || !checks && !onRequest && !r.is(n.ShortName(), quiet|aborts|abortsIf|abortsUnless|redirects|namesRefusal|catchesAll)
}
