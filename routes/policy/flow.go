package policy

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

func (w *walk) run(f *frame) outcome {
	w.r.DependOnBody(f.decl)
	if body := f.decl.Body; body.Kind != ir.Block {
		return w.returning(f, body)
	}
	return w.flow(f, f.decl.Body, f.no)
}

// flow returns the outcome before a statement or expression, given the one after it.
func (w *walk) flow(f *frame, n *ir.Node, after outcome) outcome {
	fault.Bound()
	if w.steps++; w.steps > mostSteps {
		return after
	}
	switch n.Kind {
	case ir.If, ir.Choice:
		after = after.shared()
		return w.decide(f, n.Kids[0], w.flow(f, n.Kids[1], after), w.flow(f, n.Kids[2], after))
	case ir.Switch:
		return w.choose(f, n, after.shared(), func(body *ir.Node, after outcome) outcome { return w.flow(f, body, after) })
	case ir.Loop, ir.Each:
		return w.repeat(f, n, after.shared())
	case ir.Try:
		return w.try(f, n, after)
	case ir.Return:
		return w.returning(f, n.Kids[0])
	case ir.Throw:
		return w.throwing(f, n)
	case ir.Break:
		return f.broken
	case ir.Continue:
		return f.continued
	case ir.Goto:
		return doubt("it jumps with goto")
	case ir.Call, ir.New:
		return w.calling(f, n, after)
	case ir.Binary:
		switch after = after.shared(); n.Text {
		case "&&":
			return w.decide(f, n.Kids[0], w.flow(f, n.Kids[1], after), after)
		case "||", "??", "?:":
			return w.decide(f, n.Kids[0], after, w.flow(f, n.Kids[1], after))
		}
	case ir.Declared:
		if d := n.Decl(); w.style == Handles && after.kind == passed && d.Kind.IsCallable() && f.caller != nil && n.Up != nil && n.Up.Kind != ir.Call && w.alwaysRefuses(d) {
			return doubt(handedOn)
		}
	case ir.Assign:
		if isStatusName(n.Kids[0].ShortName()) && w.refusingStatus(n.Kids[1]) {
			return after.signal()
		}
	case ir.Unary:
		if n.Text == "defer" || n.Text == "go" {
			return after
		}
	}
	for _, kid := range slices.Backward(n.Kids) {
		after = w.flow(f, kid, after)
	}
	return after
}

func (w *walk) returning(f *frame, value *ir.Node) outcome {
	fault.Bound()
	if value.Kind == ir.List && value.Traits().SeveralResults && f.result < len(value.Kids) && len(value.TypeArguments()) == 0 {
		value = value.Kids[f.result]
	}
	switch {
	case value.Kind == ir.Empty:
		out := f.no
		out.away = out.away || f.caller == nil && w.style == Handles && isBareReturn(value.Up)
		return out
	case f.sought != nil:
		return w.testEqual(f, value, *f.sought, f.yes, f.no)
	case value.Kind == ir.List && slices.ContainsFunc(value.Kids, w.refusingStatus): // a body and its status
		return f.yes.signal()
	case (value.Kind == ir.Member || value.Kind == ir.Name) && w.refusingError(value), w.lang.Traits().ErrorsAreValues && w.refusingResult(held(value)):
		return f.yes.signal()
	case f.caller == nil && w.style == Decides:
		return w.decide(f, value, f.yes, f.no)
	case f.caller == nil && w.style == Handles && value.Kind == ir.Var && isErrorName(value.Text) && value.Up != nil && value.Up.Up != f.decl.Body:
		return outcome{kind: stopped}
	case f.caller == nil && w.style == Handles && w.isErrorResult(value):
		return outcome{kind: stopped}
	case f.yes == f.no:
		return w.flow(f, value, f.yes)
	default:
		return w.test(f, value, f.yes, f.no)
	}
}

// held returns the expression that alone gives a variable its value, or else the node itself.
func held(n *ir.Node) *ir.Node {
	if n.Kind == ir.Var {
		if value, result := soleValue(n); value != nil && result == 0 {
			return value
		}
	}
	return n
}

func (w *walk) throwing(f *frame, n *ir.Node) outcome {
	out, class := outcome{kind: stopped}, ""
	for _, thrown := range n.Kids {
		if class = thrown.ShortName(); w.refusal(thrown) || w.refusingError(thrown) {
			out.kind = refused
		}
	}
	if w.style == Handles && out.kind == stopped && !f.catches(class, false) {
		return out
	}
	return f.raise(out, class)
}

func (f *frame) catches(class string, refusal bool) bool {
	return slices.ContainsFunc(f.catchers, func(c catcher) bool { return c.takes(class, refusal) })
}

// raise returns what becomes of an exception of a class, which would end the request as out.
func (f *frame) raise(out outcome, class string) outcome {
	for _, c := range slices.Backward(f.catchers) {
		switch {
		case !c.takes(class, out.kind == refused):
		case c.then.ends():
			return either(out, c.then, nothing)
		case out.kind == refused:
			return doubt("the refusal may be caught")
		default:
			return c.then
		}
	}
	return out
}

func (c catcher) takes(class string, refusal bool) bool {
	takes := c.class.Kind == ir.Empty
	c.class.Walk(func(n *ir.Node) bool {
		name := n.ShortName()
		takes = takes || name != "" && (name == class || isAnyError(name) || refusal && isRefusalName(name))
		return !takes
	})
	return takes
}

// try also takes a call that is given the caller's credentials to throw when there are none.
func (w *walk) try(f *frame, n *ir.Node, after outcome) outcome {
	last, outer := len(n.Kids)-1, f.catchers
	after = w.flow(f, n.Kids[last], after)
	catchers, failed := slices.Clone(outer), outcome{kind: stopped}
	for _, c := range slices.Backward(n.Kids[1:last]) {
		then := w.flow(f, c.Kids[2], after.shared())
		catchers, failed = append(catchers, catcher{c.Kids[0], then}), either(failed, then, nothing)
	}
	f.catchers = catchers
	out := w.flow(f, n.Kids[0], after)
	f.catchers = outer
	if failed.kind != refused || out.kind == guarded {
		return out
	}
	for _, s := range n.Kids[0].Kids {
		if s.Kind == ir.Assign {
			s = s.Kids[1]
		}
		if s.Kind >= ir.Block {
			break
		}
		if v := w.fact(f, s); v.about == caller && v.guessed {
			w.note(f, s, "", nil)
			return outcome{kind: guarded}
		}
	}
	return either(out, failed, nothing)
}

// repeat unrolls a loop over a list that is known. Any other runs once or not at all.
func (w *walk) repeat(f *frame, n *ir.Node, after outcome) outcome {
	broken, continued := f.broken, f.continued
	defer func() { f.broken, f.continued = broken, continued }()
	f.broken, f.continued = after, after
	if n.Kind == ir.Loop {
		return w.decide(f, n.Kids[0], w.flow(f, n.Kids[1], after), after)
	}
	over := w.fact(f, n.Kids[0])
	items, known := over.items()
	if !known || n.Kids[1].Kind != ir.Var {
		if over.about == caller {
			return byCaller(after, w.flow(f, n.Kids[3], after), over)
		}
		return either(w.flow(f, n.Kids[3], after), after, over.about)
	}
	for _, item := range slices.Backward(items) {
		f.bind(n.Kids[1], fact{value: item})
		f.continued = after
		after = w.flow(f, n.Kids[3], after)
	}
	delete(f.bound, n.Kids[1].Variable())
	return after
}

// choose treats a switch as a chain of tests.
func (w *walk) choose(f *frame, n *ir.Node, after outcome, arm func(body *ir.Node, after outcome) outcome) outcome {
	broken, cases := f.broken, n.Kids[1:]
	f.broken = after
	bodies, out, below := make([]outcome, len(cases)), after, after
	for i, c := range slices.Backward(cases) {
		if !c.Is(ir.FallsThrough) {
			below = after
		}
		below = arm(c.Kids[1], below)
		if bodies[i] = below; len(c.Kids[0].Kids) == 0 {
			out = below
		}
	}
	f.broken = broken
	for i, c := range slices.Backward(cases) {
		for _, test := range slices.Backward(c.Kids[0].Kids) {
			if n.Kids[0].Kind == ir.Empty || n.Kids[0].Kind == ir.Bool {
				out = w.decide(f, test, bodies[i], out)
			} else {
				out = w.noted(f, n.Kids[0], bodies[i], out, func() outcome {
					return w.testEqual(f, n.Kids[0], w.fact(f, test), bodies[i], out)
				})
			}
		}
	}
	return out
}
