// Package gorilla follows the routes of gorilla/mux, which are built by a chain of calls in any order.
//
// It imports routes/modelled and routes/wiring. A later call in a chain changes the endpoints that the chain has added.
package gorilla

import (
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Hooks are those that routes.yaml names.
var Hooks = model.Hooks{"gorilla.route": modelled.Hook(func(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	return (&route{router: on}).Call(s, c)
})}

type route struct {
	router   *modelled.Value
	path     wiring.Path
	isPrefix bool
	// narrow is set when it tests more than the method and the path.
	narrow    bool
	methods   []eval.Value
	endpoints []*wiring.Endpoint
}

// Call implements modelled.Object.
func (r *route) Call(s *modelled.Scan, c *eval.Call) eval.Value {
	switch c.Name {
	case "Path", "PathPrefix", "Handle", "HandleFunc":
		r.path, r.isPrefix = r.path.Then(wiring.PathOf(c.Arg(0, ""), wiring.Braces), false), c.Name == "PathPrefix"
	case "Methods":
		r.methods = c.Args
	case "Host", "Headers", "HeadersRegexp", "Queries", "Schemes", "MatcherFunc":
		r.narrow = true
	case "Subrouter":
		inner := s.New(r.router.Type, wiring.At(c.Node))
		inner.Narrow = r.narrow
		methods, _ := wiring.Methods(r.methods...)
		r.router.Mount(&wiring.Mount{Router: inner.Router, Prefix: r.path, Admits: modelled.Reaching(methods, wiring.Literal("*"))})
		return eval.Own(inner)
	}
	now := wiring.EndpointOf(c, r.path, r.methods...)
	if r.isPrefix || len(r.path.Options) == 0 {
		now.Path = r.path.Then(wiring.Literal("{...}"), true)
	}
	if wiring.Word("Handle HandleFunc Handler HandlerFunc", c.Name) {
		r.endpoints = s.Handle(r.router.Router, now, c.Arg(len(c.Args)-1, ""), nil)
	}
	for _, e := range r.endpoints {
		e.Path, e.Methods, e.Narrow, e.Doubt = now.Path, now.Methods, r.narrow, e.Doubt.Weaker(now.Doubt)
	}
	return eval.Own(r)
}
