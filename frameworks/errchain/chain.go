// Package errchain follows the chains of github.com/hay-kot/httpkit/errchain, whose handlers return errors.
//
// It imports routes/modelled and routes/wiring. A request meets the error handler, then the middleware
// that the chain held when the handler was made, and then the handler's own.
package errchain

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Hooks are those that routes.yaml names.
var Hooks = model.Hooks{"errchain.chain": modelled.Hook(func(s *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
	return eval.Own(&chain{s.Wrappers(c, 0)})
})}

type chain struct{ layers []*wiring.Layer }

// Call implements modelled.Object.
func (a *chain) Call(s *modelled.Scan, c *eval.Call) eval.Value {
	switch c.Name {
	case "Use":
		a.layers = append(a.layers, s.Here(s.Wrappers(c, 0)...)...)
	case "ToHandler", "ToHandlerFunc":
		return eval.Own(&wiring.Wrapped{Layers: slices.Concat(a.layers, s.Wrappers(c, 1)), Inner: c.Arg(0, "")})
	}
	return eval.Value{}
}
