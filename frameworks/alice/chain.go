// Package alice follows the lists of middleware that github.com/justinas/alice keeps.
//
// It imports routes/modelled. A chain is applied by running each wrapper, so it is judged as if written by hand.
package alice

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/modelled"
)

// Hooks are those that routes.yaml names.
var Hooks = model.Hooks{"alice.chain": modelled.Hook(func(_ *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
	return eval.Own(&chain{c.Args})
})}

type chain struct{ middleware []eval.Value }

// Call implements modelled.Object.
func (a *chain) Call(s *modelled.Scan, c *eval.Call) eval.Value {
	more := c.Args
	if other, ok := eval.As[*chain](c.Arg(0, "")); ok {
		more = other.middleware
	}
	if !strings.HasPrefix(c.Name, "Then") {
		return eval.Own(&chain{slices.Concat(a.middleware, more)})
	}
	handler := c.Arg(0, "")
	for _, wrapper := range slices.Backward(a.middleware) {
		handler = s.M.Invoke(s.Made(wrapper), handler)
	}
	return handler
}
