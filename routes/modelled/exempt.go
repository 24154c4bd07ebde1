package modelled

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// The options with which a library's guard lets some requests through.

// relax makes the effect of a guard unknown if it has such an option. If its only one is a function of the request, each route asks that.
func (s *Scan) relax(kind *Router, l *wiring.Layer) {
	options, later := exemptions(kind, l.Call.Arg(0, "")), exemptsLater(kind, l.Call.Node)
	if len(options) == 0 && !later {
		return
	}
	l.Effect, l.Why = policy.Unknown, "it exempts some requests"
	if later || len(options) > 1 || !kind.Skips.Has(options[0].Key.Text) || options[0].When != nil {
		return
	}
	if fn := s.Made(options[0].Value); fn.Kind == eval.Func && !fn.Likely && fn.Decl.Body != nil {
		l.Skips = fn
	}
}

// exemptsLater reports whether a guard is made with a variable, on which the same function sets an option that lets some requests through.
func exemptsLater(kind *Router, call *ir.Node) (found bool) {
	if call == nil || !call.IsCall() || len(call.Args()) == 0 || call.Args()[0].Kind != ir.Var || call.In == nil || call.In.Body == nil {
		return false
	}
	call.In.Body.Walk(func(n *ir.Node) bool {
		found = found || n.Kind == ir.Assign && n.Kids[0].Kind == ir.Member && kind.Exempts.Has(n.Kids[0].Text) && n.Kids[0].Kids[0].Text == call.Args()[0].Text
		return !found
	})
	return found
}

// exemptions returns those of a guard's options that let some requests through.
func exemptions(kind *Router, options eval.Value) []eval.Entry {
	entries := options.Entries()
	if made := options.From; options.Kind != eval.Func && made != nil && made.New {
		entries = made.Named
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e eval.Entry) bool { return !kind.Exempts.Has(e.Key.Text) })
}
