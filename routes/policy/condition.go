package policy

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// decide returns the outcome before a condition, and notes the condition if it tests the caller.
func (w *walk) decide(f *frame, n *ir.Node, yes, no outcome) outcome {
	return w.noted(f, n, yes, no, func() outcome { return w.test(f, n, yes, no) })
}

func (w *walk) noted(f *frame, n *ir.Node, yes, no outcome, test func() outcome) outcome {
	asked, tested := w.asked, w.tested
	w.asked, w.tested = nil, false
	out := test()
	refuses := yes.kind == refused || no.kind == refused || out.kind == guarded && (yes.ends() || no.ends())
	if w.tested && refuses && out.kind != passed && yes.ends() != no.ends() {
		w.note(f, n, "", w.asked)
		w.asked = nil
	}
	w.asked, w.tested = union(w.asked, asked), w.tested || tested
	return out
}

// test returns the outcome before an expression, given those after it comes out true and false.
func (w *walk) test(f *frame, n *ir.Node, yes, no outcome) outcome {
	fault.Bound()
	if w.steps++; w.steps > mostSteps || n.Kind == ir.Empty {
		return yes
	}
	if yes.kind == no.kind && !yes.ends() && yes.last == no.last && yes.idle == no.idle && yes.away == no.away {
		return w.flow(f, n, either(yes, no, nothing))
	}
	switch n.Kind {
	case ir.Unary:
		if n.Text == "!" {
			yes, no = no, yes
		}
		return w.test(f, n.Kids[0], yes, no)
	case ir.Cast, ir.Named:
		return w.test(f, n.Kids[0], yes, no)
	case ir.Assign:
		return w.test(f, n.Kids[1], yes, no)
	case ir.Choice:
		return w.test(f, n.Kids[0], w.test(f, n.Kids[1], yes, no), w.test(f, n.Kids[2], yes, no))
	case ir.Switch:
		return w.choose(f, n, no, func(body *ir.Node, _ outcome) outcome { return w.test(f, body, yes, no) })
	case ir.Binary:
		return w.compare(f, n, yes, no)
	case ir.Var:
		if value, result := soleValue(n); value != nil && (result == 0 || value.Kind == ir.Call) {
			return w.testResult(f, n, value, result, yes, no)
		}
	case ir.Call, ir.New:
		return w.testResult(f, n, n, 0, yes, no)
	case ir.Throw:
		return w.throwing(f, n)
	case ir.Member, ir.Name:
		if w.refusingError(n) {
			return yes.signal()
		}
	}
	return w.split(w.fact(f, n), yes, no)
}

// testResult tests n, which is a value or one of its several results.
func (w *walk) testResult(f *frame, n, value *ir.Node, result int, yes, no outcome) outcome {
	if !value.IsCall() {
		return w.test(f, value, yes, no)
	}
	if out, ok := w.promised(f, value, yes); ok && w.style == Decides {
		return out
	}
	if value == n && w.style == Chains && w.isSuccessor(f, n) {
		return outcome{kind: passed}
	}
	if value == n && w.handsOn(f, n) && w.target(n) == nil {
		return w.flow(f, n, either(yes, no, nothing))
	}
	if w.refusal(value) || w.words(value).Refusals.Has(value.ShortName()) && w.style == Decides {
		return yes.signal()
	}
	known := w.fact(f, n)
	if _, checks := w.check(value); checks || known.settled || value.Kind == ir.New {
		return w.split(known, yes, no)
	}
	inner := w.enter(f, value)
	if inner == nil {
		return w.split(known, yes, no)
	}
	asked, found := w.asked, len(w.findings)
	inner.yes, inner.no, inner.result = yes, no, result
	out := w.run(inner)
	if !w.mayRefuse(inner.decl, 1) {
		w.findings = w.findings[:found] // it only answers; the check is where the answer is tested
	}
	if known.about == caller {
		w.asked = union(known.asks, w.asked)
		if len(known.asks) > 0 {
			w.asked = union(known.asks, asked) // what the helpers below compare them with is no requirement
		}
		if w.tested = true; out.kind == doubtful && !out.partial && !w.readsSetting(inner.decl) && !w.byRequest {
			return w.split(known, yes, no) // a look-up of the caller, by means that are not understood
		}
	}
	return out
}

// readsSetting reports whether a function's own code reads a setting.
func (w *walk) readsSetting(d *ir.Decl) bool {
	return w.holds(d, func(n *ir.Node) bool { return n.Kind != ir.String && isSettingName(n.ShortName()) })
}

// soleValue returns the expression that alone gives a local variable its value, and which of its results that is.
func soleValue(use *ir.Node) (value *ir.Node, result int) {
	def := use.Reaching()
	if def == nil || use.Variable().Owner != use.In {
		return nil, 0
	}
	sources := def.Sources()
	if len(sources) != 1 || def.Kind == ir.Merged {
		return nil, 0
	}
	return assigned(sources[0])
}

func assigned(def *ir.Def) (value *ir.Node, result int) {
	binder, pattern := def.Node.Binder()
	if binder == nil || binder.Kind != ir.Assign || binder.Text != "" {
		return nil, 0
	}
	if pattern == def.Node {
		return binder.Kids[1], 0
	}
	if at := slices.Index(pattern.Kids, def.Node); at >= 0 && binder.Traits().SeveralResults {
		if binder.Kids[1].Kind == ir.List && at < len(binder.Kids[1].Kids) {
			return binder.Kids[1].Kids[at], 0
		}
		return binder.Kids[1], at
	}
	return nil, 0
}

func (w *walk) compare(f *frame, n *ir.Node, yes, no outcome) outcome {
	left, right := n.Kids[0], n.Kids[1]
	switch n.Text {
	case "&&":
		return w.test(f, left, w.test(f, right, yes, no), no)
	case "||", "??", "?:":
		return w.test(f, left, yes, w.test(f, right, yes, no))
	case "!=", "!==", "is not":
		yes, no = no, yes
	case "==", "===", "is":
	default:
		return w.split(w.fact(f, n), yes, no)
	}
	if left.Kind == ir.Null || left.Kind == ir.Bool {
		left, right = right, left
	}
	switch {
	case right.Kind == ir.Bool && right.Text == "true":
		return w.test(f, left, yes, no)
	case right.Kind == ir.Bool || right.Kind == ir.Null:
		return w.test(f, left, no, yes)
	default:
		return w.testEqual(f, left, w.fact(f, right), yes, no)
	}
}

// testEqual tests whether an expression equals a value. A function that answers with a constant,
// such as a case of an enum, is walked for the ways to that one.
func (w *walk) testEqual(f *frame, n *ir.Node, other fact, yes, no outcome) outcome {
	v, value, result := equal(w.fact(f, n), other), n, 0
	if n.Kind == ir.Var {
		value, result = soleValue(n)
	}
	_, decided := v.truth()
	if decided || v.about > request || other.about != nothing || !other.value.Proven() || value == nil || value.Kind != ir.Call || yes.kind == no.kind {
		return w.split(v, yes, no)
	}
	inner := w.enter(f, value)
	if inner == nil || !w.reads(inner.decl, 2) {
		return w.split(v, yes, no)
	}
	found := len(w.findings)
	inner.yes, inner.no, inner.result, inner.sought = yes, no, result, &other
	out := w.run(inner)
	w.findings = w.findings[:found]
	return out
}

// split joins the sides of a test whose value is v.
func (w *walk) split(v fact, yes, no outcome) outcome {
	if v.about == caller && !w.forgery {
		w.asked, w.tested = union(v.asks, w.asked), true
		if !v.holds {
			yes, no = no, yes
		}
		if w.style == Handles && v.guessed && !v.strong { // a login looks the same: it refuses on what it makes of a session
			return either(yes, no, nothing)
		}
		if w.style == Handles && yes.kind == refused && no.kind == refused && yes.by != no.by {
			return doubt("it tests the caller, and every answer looks like a refusal")
		}
		v.strong = v.strong || w.wary && v.guessed
		out := byCaller(yes, no, v)
		if v.unsure && out.kind == guarded && no.kind != guarded && !no.ends() {
			return partly("it refuses on a value that a caller without credentials may have too")
		}
		return out
	}
	if holds, known := v.truth(); known && holds {
		return yes
	} else if known {
		return no
	}
	if w.forgery && yes.ends() != no.ends() {
		return either(outcome{kind: stopped}, slices.MaxFunc([]outcome{yes, no}, func(a, b outcome) int { return int(a.kind) - int(b.kind) }), nothing)
	}
	if w.wary && v.about < setting && min(yes.kind, no.kind) == stopped && max(yes.kind, no.kind) == passed {
		return doubt("it ends some requests, and may do so to refuse them")
	}
	return either(yes, no, v.about)
}

// truth returns what a condition makes of a constant.
func (v fact) truth() (holds, known bool) {
	c := v.value
	switch {
	case c.Likely || v.about == setting:
		return false, false
	case c.Kind == eval.Null:
		return false, true
	case c.Kind == eval.Bool, c.Kind == eval.Number:
		return c.Text != "false" && c.Text != "0", true
	case c.Kind == eval.String:
		return c.Text != "", c.Text != eval.Hole
	case c.Kind == eval.List:
		return len(c.Entries()) > 0, !c.Open()
	default:
		return true, c.Kind == eval.Func || c.Kind == eval.Object || v.made
	}
}
