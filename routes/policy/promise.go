package policy

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
)

// What is done where there are promises: resuming one, authenticating by strategies, and guards that read a route's metadata.

// Metadata gives what decorators have stored under a key for a route's handler, its class, or both.
type Metadata func(key eval.Value, handler, class bool) eval.Value

// Strategies returns the effect of asking for any one of some strategies.
func Strategies(v eval.Value) Effect {
	names := fact{value: v}.names()
	switch {
	case slices.ContainsFunc(names, func(name string) bool { return isAny(name, "anonymous", "session") }):
		return Passes
	case len(names) == 0 && v.Kind != eval.Null || len(names) < len(v.Items()):
		return Unknown
	default:
		return Guards
	}
}

// promised returns the outcome before a call that resumes a promise or runs strategies.
func (w *walk) promised(f *frame, n *ir.Node, after outcome) (outcome, bool) {
	callee, args := n.Kids[0], n.Args()
	switch {
	case !w.lang.Traits().Promises:
	case callee.Kind == ir.Member && callee.Kids[0].Kind == ir.Super && w.inherits == Guards && callee.Text == "canActivate" && w.target(n) == nil:
		return byCaller(f.raise(outcome{kind: refused}, ""), after, fact{strong: true}), true
	case callee.Kind == ir.Call && callee.ShortName() == "authenticate" && w.words(n).Authenticates.Has(w.callee(callee).Extern):
		return w.authenticated(f, callee, after), true
	case n.Kind == ir.New && n.ShortName() == "Promise" && len(args) == 1 && args[0].Kind == ir.Declared && w.style == Chains:
		if inner := w.closure(f, n, w.fact(f, args[0]), fact{resumes: &after}); inner != nil {
			inner.yes, inner.no = outcome{kind: stopped}, outcome{kind: stopped}
			if out := w.run(inner); n.Up != nil && n.Up.Kind != ir.Block && n.Up.Kind != ir.Assign && !out.ends() {
				return out, true
			}
		}
	case callee.Kind == ir.Var:
		if resumes := w.fact(f, callee).resumes; resumes != nil {
			return either(*resumes, after, nothing), true
		}
	}
	return after, false
}

// bindParts binds the names that a parameter such as { headers, user } takes from the request.
func (w *walk) bindParts(f *frame, pattern *ir.Node, whole fact) {
	if pattern == nil || pattern.Kind != ir.Map || whole.about != request {
		return
	}
	for _, item := range pattern.Items() {
		if item.Kind == ir.Pair {
			f.bind(item.Kids[1], w.part(whole, "", item.Kids[0].Text))
		}
	}
}

// closure returns the frame in which a function value runs with some arguments, or nil.
func (w *walk) closure(f *frame, call *ir.Node, fn fact, args ...fact) *frame {
	d := fn.value.Decl
	if fn.value.Kind != eval.Func || d.Body == nil || f.depth >= deepestFrame || f.running(d) {
		return nil
	}
	inner := f.below(call, d)
	if inner.outer, inner.this = fn.scope, f.this; fn.scope == nil {
		inner.fn = fn.value
	}
	for i, p := range d.Params[:min(len(d.Params), len(args))] {
		inner.bind(p.Target, args[i])
	}
	return inner
}

// authenticated returns the outcome of running middleware that is made of strategies, which leaves the refusal to a callback if it is given one.
func (w *walk) authenticated(f *frame, call *ir.Node, after outcome) outcome {
	args := call.Args()
	if len(args) == 0 {
		return after
	}
	last := w.fact(f, args[len(args)-1])
	effect := Strategies(w.fact(f, args[0]).value)
	switch {
	case last.value.Kind == eval.Func:
		failure := []fact{{value: eval.Value{Kind: eval.Null}}, {about: caller, strong: true}, {about: caller, guessed: true, holds: true}}
		if inner := w.closure(f, call, last, failure...); inner != nil {
			inner.yes, inner.no = after.shared(), after.shared()
			return w.run(inner)
		}
	case len(args) > 1 && args[len(args)-1].Kind != ir.Map && last.value.Kind != eval.Map, !after.ends():
	case effect == Guards:
		return outcome{kind: guarded}
	case effect == Passes:
		return outcome{kind: passed}
	}
	return doubt("it is not known what becomes of a caller whom no strategy knows")
}

// modelledResult returns the result of a call that reads metadata, makes Next.js's answer, or tests the items of a list.
func (w *walk) modelledResult(f *frame, call *ir.Node) (fact, bool) {
	callee, args := call.Kids[0], call.Args()
	if !w.lang.Traits().Promises || callee.Kind != ir.Member {
		return fact{}, false
	}
	switch name, owner := callee.Text, fold(callee.Kids[0].ShortName()); {
	case w.style == Answers && strings.HasSuffix(owner, "response") && isAny(name, "next", "redirect", "json"):
		return known(name != "next"), true
	case len(args) == 0:
	case w.metadata != nil && strings.Contains(owner, "reflect") && strings.HasPrefix(name, "get"):
		handler, class := spells(call, "handler"), spells(call, "class")
		v := w.metadata(w.fact(f, args[0]).value, handler || !class, class || !handler)
		if name == "getAllAndMerge" && v.Kind == eval.Null {
			v = w.m.List()
		}
		if name == "getAll" || name == "getAllAndMerge" && v.Kind != eval.List {
			v = eval.Value{}
		}
		return fact{value: v, settled: true}, true
	case (name == "some" || name == "every") && args[0].Kind == ir.Declared:
		return w.quantified(f, call, name == "some")
	}
	return fact{}, false
}

// quantified returns whether a test holds of some item of a list, or of every one.
func (w *walk) quantified(f *frame, call *ir.Node, some bool) (fact, bool) {
	list, test := w.fact(f, call.Kids[0].Kids[0]), w.fact(f, call.Args()[0])
	items, whole := list.items()
	if !whole {
		items = []eval.Value{{}}
	}
	out := known(!some)
	for _, item := range items {
		inner := w.closure(f, call, test, fact{value: item})
		if inner == nil {
			return fact{}, false
		}
		body := inner.decl.Body
		for (body.Kind == ir.Block || body.Kind == ir.Return) && len(body.Kids) == 1 {
			body = body.Kids[0]
		}
		v := w.fact(inner, body)
		switch holds, ok := v.truth(); {
		case body.Kind >= ir.Block || list.about == caller:
			return fact{}, false
		case ok && whole && holds == some:
			return known(some), true
		case !ok || !whole:
			asks := union(out.asks, v.asks)
			if out = mixed(v); whole || some && !v.holds {
				out.holds, out.asks = v.holds, asks
			} else if v.about == caller { // the list may be empty
				out = fact{}
			}
		}
	}
	return out, true
}

// spells reports whether a call's later arguments have a name with a word in it.
func spells(call *ir.Node, word string) bool {
	has := func(n *ir.Node) bool { return strings.Contains(fold(n.ShortName()), word) }
	return slices.ContainsFunc(call.Args()[1:], func(arg *ir.Node) bool { return anyNode(arg, has) })
}
