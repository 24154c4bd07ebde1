package modelled

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Which of the functions that a router is given is the one that answers.

// ends reports whether a function of a chain is surely there, and never hands a request on.
// A function that is given to listed middleware, as to a logger, is that middleware's callback.
func (s *Scan) ends(on *Value, v eval.Value) bool {
	if made := s.Made(v); made.Kind == eval.Unknown && made.From != nil && s.Outside(wiring.Site{}, "", made.From.Name).Effect != policy.Unknown {
		return false
	}
	return !v.Likely && s.Made(v).Kind != eval.OneOf && s.Ends(v, on.kind.code())
}

// isFallback reports whether a function that ends a chain is there to say that nothing was found.
func (s *Scan) isFallback(v eval.Value) bool {
	return slices.ContainsFunc(s.Unwrap(v, ""), func(w wiring.Wrapped) bool { return s.TurnsAway(w.Inner.Decl.Body) })
}

// mountHandler adds a function that is given as middleware, and that answers every request in its scope, as a route.
func (s *Scan) mountHandler(on *Value, c *eval.Call, scope *wiring.Scope, handler eval.Value) {
	path := scope.Path
	if scope.Below {
		path = path.Then(wiring.Literal("{...}"), false)
	}
	s.chain(on, wiring.EndpointOf(c, path), c, []eval.Value{handler}, false)
}

// mayLeave reports whether a request may go on from a route to later ones: by its handler, or by next("route") before that.
func (s *Scan) mayLeave(on *Value, handler eval.Value, layers []*wiring.Layer) bool {
	return on.kind.callsNext(handler) || slices.ContainsFunc(append(slices.Clip(layers), &wiring.Layer{Code: policy.Code{Fn: handler}}), func(l *wiring.Layer) bool {
		return l.Code.Fn.Kind == eval.Func && slices.ContainsFunc(wiring.CallsWithin(l.Code.Fn.Decl), func(call *ir.Node) bool {
			return len(call.Args()) == 1 && call.Args()[0].Kind == ir.String && wiring.Word("route router", call.Args()[0].Text)
		})
	})
}

// responds reports whether a function sends a response that is no refusal: on every way through it, or with sometimes on any.
func (s *Scan) responds(on *Value, fn eval.Value, sometimes bool) bool {
	return callsOnParameter(fn, func(call *ir.Node) bool {
		return on.kind.Responds.Has(call.ShortName()) && (sometimes || !wiring.IsConditional(call)) && !s.TurnsAway(call)
	})
}

func callsOnParameter(fn eval.Value, test func(call *ir.Node) bool) bool {
	return fn.Kind == eval.Func && slices.ContainsFunc(wiring.CallsWithin(fn.Decl), func(call *ir.Node) bool {
		root := call.Kids[0]
		for root.Kind == ir.Member || root.Kind == ir.Call {
			root = root.Kids[0]
		}
		return root.Kind == ir.Var && root.Variable().IsParam() && test(call)
	})
}

// untilAnswered drops the middleware that is listed after the handler, where all the functions of a route run in turn. It comes
// too late to refuse anything.
func (s *Scan) untilAnswered(on *Value, given []eval.Value) []eval.Value {
	all := wiring.Flat(given...)
	if len(on.kind.Responds) == 0 || len(all) < 2 {
		return given
	}
	calls := func(v eval.Value, prefix string) bool {
		return callsOnParameter(s.Made(v), func(call *ir.Node) bool { return strings.HasPrefix(call.ShortName(), prefix) })
	}
	// last is the last function that is not seen to be middleware.
	last := len(all) - 1
	for ; last >= 0 && !s.responds(on, s.Made(all[last]), true); last-- {
		guards := s.Made(all[last]).Kind != eval.Func && s.LayerOf(all[last], policy.Code{}).Effect == policy.Guards
		answered := slices.ContainsFunc(all[:last], func(v eval.Value) bool { return s.responds(on, s.Made(v), false) && !calls(v, "Next") })
		if !guards && !answered && !calls(all[last], "Next") {
			break
		}
	}
	if last < 0 || last == len(all)-1 {
		return given
	}
	return all[:last+1]
}

// addAnswering adds a route for the outside middleware that answers a path itself, behind that which comes before it.
func (s *Scan) addAnswering(on *Value, layers []*wiring.Layer) {
	for i, l := range layers {
		if l.Call != nil && on.kind.Answering.Has(l.Call.Name) {
			e := wiring.EndpointOf(l.Call, on.kind.path(l.Call.Arg(0, "")), eval.Str("GET"))
			e.Layers, e.Handler.Name, e.Doubt = slices.Clip(layers[:i]), l.Name, graph.Likely.Because("middleware answers it, by the whole path")
			on.Add(&e)
		}
	}
}
