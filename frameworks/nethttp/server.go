// Package nethttp follows an http.Server to the handler that it is given. The rest of net/http's routing is data, in routes.yaml.
//
// It imports routes/modelled and routes/wiring. A handler is served from the moment that a Server holds it.
package nethttp

import (
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Hooks are those that routes.yaml names.
var Hooks = model.Hooks{"nethttp.server": modelled.Hook(newServer)}

type server struct{}

func newServer(s *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
	if handler, ok := c.Lookup(-1, "Handler"); ok {
		s.Serve(wiring.At(c.Node), handler)
	}
	return eval.Own(server{})
}

// Call implements modelled.Object.
func (server) Call(*modelled.Scan, *eval.Call) eval.Value { return eval.Value{} }

// Set implements modelled.Setter.
func (server) Set(s *modelled.Scan, name string, v eval.Value) {
	if name == "Handler" {
		s.Serve(wiring.At(s.M.At()), v)
	}
}
