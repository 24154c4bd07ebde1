package policy

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// What a call does to a request.

func (j *Judge) callee(call *ir.Node) resolve.Callee {
	c, ok := j.callees[call]
	if !ok {
		c = j.r.Callee(call)
		j.callees[call] = c
	}
	return c
}

// target returns the one function of the corpus that a call runs, or nil. A match by name alone is none.
func (j *Judge) target(call *ir.Node) *ir.Decl {
	if c := j.callee(call); len(c.Targets) == 1 && c.Targets[0].Doubt != resolve.NameOnly && c.Targets[0].Decl.Kind.IsCallable() {
		return c.Targets[0].Decl
	}
	return nil
}

// check returns the framework's or the settings' check that a call makes.
func (j *Judge) check(call *ir.Node) (Check, bool) {
	name := call.ShortName()
	if slices.ContainsFunc(j.own, func(own string) bool { return strings.HasSuffix(own, name) }) && name != "" {
		full := j.callee(call).Extern
		if d := j.target(call); d != nil {
			full = d.Qualified
		}
		if Names(j.own, full) || Names(j.own, name) {
			return Check{Name: name, Asks: call.Up != nil && call.Up.Kind != ir.Block && call.Up.Text != "await", Ability: -1}, true
		}
	}
	for _, c := range j.checks {
		if c.Name == name && (c.Anywhere || j.target(call) == nil) && strings.Contains(j.callee(call).Extern, c.On) {
			return c, true
		}
	}
	return Check{}, false
}

// abilities returns the roles or abilities that a call of a check names.
func (w *walk) abilities(f *frame, call *ir.Node, c Check) (names []string) {
	for i, arg := range call.Args() {
		if i+1 == c.Ability || c.Ability < 0 {
			names = union(names, w.fact(f, arg).names())
		}
	}
	return names
}

// calling returns the outcome before a call whose result is not tested.
func (w *walk) calling(f *frame, n *ir.Node, after outcome) outcome {
	if out, ok := w.decisive(f, n, after); ok {
		return out
	}
	after.away = after.away || w.style == Handles && after.last && after.kind == passed && isRedirect(n)
	out, entered := after, false
	if f.depth < deepestHelper {
		handsOn := w.handsOn(f, n)
		if d := w.target(n); handsOn || d != nil && (w.mayRefuse(d, deepestHelper-f.depth-1) || w.style == Falls && w.mayAbort(d)) || n.Kids[0].Kind == ir.Var {
			if inner := w.enter(f, n); inner != nil {
				inner.yes, inner.no, entered = after.shared(), after.shared(), true
				if out = w.run(inner); out.kind == stopped && w.refusal(n) { // the helper is told the status
					out = out.signal()
				}
			} else if handsOn {
				return w.delegating(n.Kids[0])
			}
		}
	}
	if w.style == Handles && out.kind == passed && f.caller != nil && !f.isIgnored() && w.spellsRefusal(n) {
		return doubt("a helper refuses, and its caller is not seen to stop there")
	}
	if out.kind == passed && w.raisesFor(f, n, out) {
		return doubt("it hands the error of a test of the caller to " + n.ShortName() + ", which may end the request")
	}
	if out.kind == passed && w.verifies(f, n) {
		return doubt("it gives credentials to " + n.ShortName() + ", which may throw when there are none")
	}
	out.idle = false
	for _, kid := range slices.Backward(n.Kids) {
		if kid.Kind == ir.Declared && kid.Decl().Body != nil && !entered {
			out = w.callback(f, n, kid.Decl(), out)
		} else {
			out = w.flow(f, kid, out)
		}
	}
	return out
}

// raisesFor reports whether a call gives a helper that may throw an error which a caller without credentials causes.
func (w *walk) raisesFor(f *frame, call *ir.Node, after outcome) bool {
	return w.lang.Traits().ErrorsAreValues && slices.ContainsFunc(call.Args(), func(arg *ir.Node) bool {
		source := arg
		if arg.Kind == ir.Var && isErrorName(arg.Text) {
			source, _ = soleValue(arg)
		}
		if source == nil || source.Kind != ir.Call {
			return false
		}
		helper, maker := w.target(call), w.target(source)
		return helper != nil && maker != nil && w.holds(helper, func(n *ir.Node) bool { return n.Kind == ir.Throw }) &&
			w.mayRefuse(maker, deepestHelper-1) && w.test(f, arg, outcome{kind: stopped}, after).kind != passed
	})
}

// verifies reports whether a call has outside code verify a token, where an exception would end the request.
func (w *walk) verifies(f *frame, call *ir.Node) bool {
	args := call.Args()
	if !w.isVerification(call) || w.target(call) != nil || slices.ContainsFunc(f.catchers, func(c catcher) bool { return !c.then.ends() }) {
		return false
	}
	token := w.fact(f, args[0])
	return token.about == caller && token.strong && args[len(args)-1].Kind != ir.Declared
}

const handedOn = "it makes a refusal, and leaves it to other code to send"

// decisive returns the outcome before a call that by itself hands the request on, ends it or checks it.
func (w *walk) decisive(f *frame, n *ir.Node, after outcome) (outcome, bool) {
	if out, ok := w.promised(f, n, after); ok {
		return out, true
	}
	if w.style == Chains && w.isSuccessor(f, n) {
		if args := n.Args(); len(args) == 1 && w.words(n).NextFails && w.fact(f, args[0]).about != request {
			return w.failing(args[0]), true
		}
		return outcome{kind: passed}, true
	}
	if callee := n.Kids[0]; callee.Kind == ir.Member && callee.Kids[0].Kind == ir.Super && w.inherits != Unknown && w.target(n) == nil && w.handsOn(f, n) {
		if w.inherits == Guards {
			return outcome{kind: guarded}, true
		}
		return outcome{kind: passed}, true
	}
	if c, ok := w.check(n); ok && !c.Asks {
		requires := w.abilities(f, n, c)
		w.note(f, n, c.Name, requires)
		return byCaller(f.raise(outcome{kind: refused}, ""), after, fact{strong: true}), true
	}
	args := n.Args()
	switch ending := w.endingOf(n); {
	case ending == goesOn || w.target(n) != nil:
	case ending == aborts && (after.signalled || w.refusal(n)):
		return f.raise(outcome{kind: refused}, ""), true
	case ending == aborts:
		return outcome{kind: stopped}, true
	case len(args) > 0:
		end := outcome{kind: stopped}
		if slices.ContainsFunc(args[1:], func(arg *ir.Node) bool { return w.refusingStatus(arg) || w.refusingError(arg) }) {
			end = f.raise(outcome{kind: refused}, "")
		}
		if ending == abortsIf {
			return w.decide(f, args[0], end, after), true
		}
		return w.decide(f, args[0], after, end), true
	}
	if w.refusal(n) && (after.ends() || after.last || w.target(n) == nil) {
		if w.style == Handles && after.kind == passed && !after.last && n.Up != nil && n.Up.Kind != ir.Block && !f.isIgnored() {
			return doubt(handedOn), true
		}
		out := after.signal()
		if out.kind == refused {
			out.by = n
		}
		return out, true
	}
	if w.style == Handles && after.last && isFailure(n) {
		return outcome{kind: stopped}, true
	}
	return after, false
}

// failing returns the outcome of handing an error to the next handler, as Express takes one.
func (w *walk) failing(err *ir.Node) outcome {
	switch {
	case w.refusal(err) || w.refusingError(err):
		return outcome{kind: refused}
	case err.Kind == ir.String || err.Kind == ir.Null:
		return outcome{kind: passed}
	default:
		return outcome{kind: stopped}
	}
}

// delegating returns the outcome of handing the request to middleware whose code is not known.
func (w *walk) delegating(callee *ir.Node) outcome {
	if name := w.m.Value(callee).Text; w.Harmless != nil && w.Harmless(name) {
		return outcome{kind: passed}
	}
	return doubt("it hands the request to " + Source(w.r, callee) + ", whose code is not known")
}

// callback accounts for a closure that is handed to code which is not followed.
func (w *walk) callback(f *frame, call *ir.Node, closure *ir.Decl, after outcome) outcome {
	if !closure.Kind.IsCallable() || f.depth >= deepestHelper || w.style != Chains && !w.mayRefuse(closure, deepestHelper-f.depth-1) {
		return after
	}
	inner := f.below(call, closure)
	inner.outer, inner.this = f, f.this
	if slices.ContainsFunc(call.Args(), func(arg *ir.Node) bool { return w.fact(f, arg).about == caller }) {
		for _, p := range inner.parameters() { // the results of verifying a credential
			inner.bind(p.Target, fact{about: caller, guessed: true, holds: isErrorName(p.Name)})
		}
	}
	inner.yes, inner.no = after.shared(), after.shared()
	if after.ends() {
		inner.yes, inner.no = outcome{kind: stopped}, outcome{kind: stopped}
	}
	return either(w.run(inner), after, nothing)
}
