// Package pinia tells the resolver what object a Pinia store is.
//
// It imports internal/graph, ir and resolve. What is reached through a store is never stated.
package pinia

import (
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Stores is the package's part in the resolver.
var Stores = &resolve.Library{Language: ir.TypeScript, Result: store}

var bySetup = graph.AlmostSure.Because("supplied by the component's options")

// store evaluates a call of what defineStore returns: from its options, or from what its function returns.
func store(r *resolve.Resolver, call *ir.Node, result resolve.Value) (resolve.Value, bool) {
	if result.Name != "pinia.defineStore()()" {
		return result, false
	}
	definition := r.Value(call.Kids[0]).Node
	if definition == nil || !definition.IsCall() || len(definition.Args()) == 0 {
		return result, false
	}
	args := definition.Args()
	switch v := r.Value(args[min(1, len(args)-1)]); v.Kind {
	case resolve.Object:
		return resolve.Value{Kind: resolve.Object, Node: v.Node, Bound: true}, true // Bound: it has the members of its sections
	case resolve.Func:
		return r.ResultOf(v.Decl).Doubted(bySetup).Named(nil), true
	default:
		return resolve.Value{}, true
	}
}
