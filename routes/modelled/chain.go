package modelled

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Routers whose middleware and handlers form one chain, in which each function may run the next.

// flatten takes lists apart, and drops the handlers of errors.
func (s *Scan) flatten(on *Value, values []eval.Value) (all []eval.Value) {
	for _, v := range wiring.Flat(values...) {
		if made := s.Made(v); made.Kind == eval.List {
			all = append(all, wiring.Flat(made)...)
		} else if made.Kind != eval.Func || on.kind.Errors == 0 || len(made.Decl.Params) != on.kind.Errors {
			all = append(all, v)
		}
	}
	return all
}

func (s *Scan) chained(on *Value, c *eval.Call, middleware eval.Value) (layers []*wiring.Layer) {
	for _, v := range wiring.Flat(middleware) {
		for _, option := range v.Options() {
			if option.Likely = option.Likely || v.Kind == eval.OneOf; option.Kind != eval.Null {
				layers = append(layers, wiring.ChainedLayers(s.Scan, option, on.kind.code())...)
			}
		}
	}
	for _, l := range layers {
		l.Site = wiring.At(c.Node)
	}
	return layers
}

// chain adds a route. One that hands requests on is also middleware for later routes. Bare is set when the call gave no path.
func (s *Scan) chain(on *Value, e wiring.Endpoint, c *eval.Call, given []eval.Value, bare bool) {
	written := c.Node
	if written.IsCall() {
		written = written.Kids[len(written.Kids)-1]
	}
	if n := len(given); n > 0 && given[n-1].Kind == eval.Null && !c.Open {
		e.Handler = wiring.Handler{Name: s.Source(written), Missing: true}
		on.Add(&e)
		return
	}
	handlers, forAll := s.flatten(on, given), len(e.Methods) == 0
	if len(handlers) == 0 || c.Open && written.Kind == ir.Spread {
		handlers = append(handlers, eval.Value{Node: c.Node})
	}
	if at := slices.IndexFunc(handlers[:len(handlers)-1], func(v eval.Value) bool { return s.ends(on, v) }); at >= 0 { // what follows never runs
		handlers = handlers[:at+1]
	}
	e.Layers = slices.Concat(on.shared, e.Layers, s.layers(on, c, handlers[:len(handlers)-1]...), wiring.Unseen(c))
	ways := s.Unwrap(handlers[len(handlers)-1], "")
	passesOn := len(ways) == 1 && (on.kind.callsNext(ways[0].Inner) || forAll && ways[0].Inner.Kind != eval.Func)
	if passesOn && bare && forAll {
		on.shared = append(on.shared, s.Here(s.layers(on, c, handlers...)...)...)
		return
	}
	for _, w := range ways {
		own := e
		own.Layers, own.Handler = slices.Concat(e.Layers, w.Layers), wiring.NamedHandler(s.Scan, w.Inner)
		own.Narrow = w.Inner.Kind == eval.Func && s.mayLeave(on, w.Inner, own.Layers) || w.Inner.Kind != eval.Func && !own.Handler.Opaque || passesOn
		for _, l := range w.Layers {
			l.Unlisted = true
		}
		if len(ways) > 1 {
			own.Doubt = graph.Probable.Because("its handler is one of several")
		}
		if w.Inner.Kind != eval.Func && s.Lists.Judged.Has(w.Inner.Text) {
			own.Layers = append(own.Layers, s.layers(on, c, w.Inner)...)
		}
		on.Add(&own)
	}
	if passesOn {
		scope := &wiring.Scope{Methods: e.Methods, Path: e.Path}
		if on.kind.Under == "exact" {
			scope.Path = on.scope(e.Path, true).Path
		} else if len(e.Path.Options) == 1 && wiring.Clean(e.Path.Options[0]) == "/*" { // a lone wildcard takes the root too
			scope.Path.Options = []string{"{...}"}
		}
		layers := s.layers(on, c, handlers...)
		for _, l := range layers {
			l.OfRoute = true
		}
		scoped(on, scope, layers)
	}
}

// callsNext reports whether a function hands some request on.
func (r *Router) callsNext(v eval.Value) bool {
	if v.Kind != eval.Func {
		return false
	}
	params := resolve.ParamsOf(resolve.Value{Decl: v.Decl, Bound: true})
	return len(params) == max(r.Next, 1) && slices.ContainsFunc(wiring.CallsWithin(v.Decl), func(call *ir.Node) bool {
		callee := call.Kids[0]
		if r.Continues != "" && callee.Kind == ir.Member && callee.Text == r.Continues {
			callee = callee.Kids[0]
		}
		noError := len(call.Args()) == 0 || call.Args()[0].Kind == ir.Choice // as in next(ok ? undefined : err)
		return callee.Kind == ir.Var && callee.ShortName() == params[len(params)-1].Name && noError
	})
}

// useInChain adds middleware, and mounts the routers among it.
func (s *Scan) useInChain(on *Value, c *eval.Call, prefix wiring.Path, hasPath bool, values []eval.Value) {
	at, scope := wiring.At(c.Node), on.scope(prefix, hasPath)
	values = s.flatten(on, values)
	for i, v := range values {
		made := s.Made(v)
		if mountInChain(on, prefix, v, made, false) {
			continue
		}
		if made.Kind == eval.Unknown && made.Text == "" || strings.HasPrefix(made.Text, "?") {
			s.Gap(at, "what is mounted is not known, and may be a router")
		}
		if s.ends(on, v) && (hasPath || !s.isFallback(v)) {
			s.mountHandler(on, c, scope, v)
			return
		}
		if made.Kind == eval.Unknown && made.From != nil && on.kind.Files.Has(made.From.Name) {
			on.Add(&wiring.Endpoint{Site: at, Methods: []string{"GET"}, Path: scope.Path.Then(wiring.Literal("{...}"), false), Handler: wiring.Handler{Name: made.From.Name, Files: true}})
		}
		if made.From != nil && on.kind.Hides.Has(made.From.Name) {
			s.Gap(at, "outside code is mounted that has routes of its own")
		}
		layers := s.layers(on, c, v)
		if hasPath && made.Kind == eval.Func && i == len(values)-1 && s.responds(on, made, true) {
			s.MayAnswer(at, "middleware under a path answers requests itself")
		} else if hasPath && made.Kind != eval.Func && slices.ContainsFunc(layers, func(l *wiring.Layer) bool { return l.Why != "" }) {
			s.MayAnswer(at, "outside code is mounted under a path, and may be a router")
		}
		scoped(on, scope, layers)
	}
	if c.Open {
		s.Gap(at, "a list of middleware or routers is not known")
		scoped(on, scope, wiring.Unseen(c))
	}
}

// mountInChain mounts each router that a value may be, and reports whether there is one. Made is what the value comes to.
func mountInChain(on *Value, prefix wiring.Path, v, made eval.Value, copies bool) (found bool) {
	if on.kind.Under == "exact" && len(prefix.Options) == 1 { // the star only says that all below is covered
		prefix.Options = []string{strings.TrimSuffix(prefix.Options[0], "*")}
	}
	for _, option := range made.Options() {
		inner := wiring.RouterIn(option)
		if inner == nil {
			continue
		}
		held, _ := eval.As[*Value](option)
		gated := held != nil && held.kind.Under == "whole"
		if found = true; copies || gated && on.kind.Under == "whole" {
			inner = inner.Copy()
		}
		m := on.Mount(&wiring.Mount{Router: inner, Prefix: prefix, Strips: on.kind.Under == "" || on.kind.Under == "below"})
		if made.Kind == eval.OneOf || v.Likely {
			m.Doubt = graph.Likely.Because("its router is mounted only under a condition")
		} else if gated && on.kind.Under != "whole" {
			on.ShadowRoutes(inner, prefix)
		} else {
			on.Shadow(inner, prefix)
		}
	}
	return found
}

// mayBePath reports whether a value is not known to be middleware or a router.
func (s *Scan) mayBePath(on *Value, v eval.Value) bool {
	if v.Kind == eval.List && len(v.Items()) > 0 {
		v = v.Items()[0]
	}
	switch v = s.Made(v.Options()[0]); v.Kind {
	case eval.Func, eval.Hosted:
		return false
	case eval.Unknown, eval.Extern:
		return s.chained(on, &eval.Call{}, v)[0].Why != ""
	default:
		return true
	}
}
