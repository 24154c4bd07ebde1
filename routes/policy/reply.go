package policy

import "github.com/sworn-index/sworn/internal/eval"

// Hooks that end a request by sending its reply, and the methods that plugins add to a request or a server.

// replies reports whether a call of outside code sends the reply. One that only sets its status does not.
func (r *run) replies(c *call, w world) bool {
	of := c.receiver
	return r.code.Style == Replies && of != nil && (of.kind == part || of.from&fromRequest != 0 || w.sent != 0) &&
		(r.words.replies.Has(c.name) || of.kind == part && r.statusOfName(c.name) != 0)
}

// replied returns the end of a way through such a hook, if it goes on to the next step.
func (r *run) replied(w world) (ending, bool) {
	switch {
	case r.code.Style != Replies || w.flow != returned:
		return ending{}, false
	case w.aborted && r.code.Lags && (w.v.isNull() || w.v.kind == nothing):
		return ending{w.doubting("it does not return its reply, and the handler may run while another hook delays that"), through}, true
	default:
		return ending{w, through}, !w.aborted
	}
}

// added returns the function that the project has added, under a call's name, to the request or to the server; or nil.
// The function is unknown if there are several.
func (r *run) added(c *call) *value {
	of := c.receiver
	if of.kind != part && of.kind != opaque || of.from&fromInput != 0 {
		return nil
	}
	fn, ok := r.Added[Addition{c.name, of.kind == part && of.bag == wholeRequest}]
	if !ok || r.target(c.node) != nil || fn.Kind != eval.Func {
		return nil
	}
	return r.lift(fn, c.name)
}

// isUnsureAddition reports whether a call may run one of several functions that were added under its name.
func (r *run) isUnsureAddition(c *call) bool {
	if c.receiver == nil {
		return false
	}
	fn, ok := r.Added[Addition{c.name, c.receiver.kind == part}]
	return ok && fn.Kind != eval.Func && (c.receiver.kind == part || len(c.args) > 0 && c.args[0].kind == part)
}

// hasDefault reports whether the project gives each request a member that may be true before any step has set it, as a getter does.
func (r *run) hasDefault(name string) bool {
	v, added := r.Added[Addition{name, true}]
	return added && v.Kind != eval.Null && r.m.Truth(v).Text != "false"
}

// Addition names a method that a project adds to the request and its reply, or else to the server.
type Addition struct {
	Name      string
	OfRequest bool
}
