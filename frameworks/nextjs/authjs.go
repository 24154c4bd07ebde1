package nextjs

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// AuthWrapper knows auth(handler) of Auth.js, which runs the handler for any caller unless the callback "authorized" answers first.
var AuthWrapper = wiring.HarmlessWrapper(func(s *wiring.Scan, wrap *eval.Call) bool {
	const longest = 4
	if wrap.Node == nil || !wrap.Node.IsCall() || !wrap.Node.File().Lang.Traits().Promises {
		return false
	}
	n := wrap.Node.Kids[0]
	for range longest {
		if n = assigned(s, n); n == nil || !n.IsCall() {
			return false
		}
		if s.Callee(n).Extern == "react.cache" && len(n.Args()) == 1 {
			n = n.Args()[0]
			continue
		}
		made := s.Made(s.M.Value(n))
		c := made.From
		return made.Kind == eval.Unknown && c != nil && c.Node != nil && c.Node.IsCall() && wiring.WithoutDefault(c.Name) == "next-auth" &&
			len(c.Node.Args()) == 1 && !mayAuthorize(c.Node.Args()[0])
	}
	return false
})

// assigned returns the right side of the one assignment to a variable, which may be imported or part of a pattern; or nil.
func assigned(s *wiring.Scan, n *ir.Node) *ir.Node {
	if n.Kind != ir.Var {
		return nil
	}
	v := n.Variable()
	if d := s.Value(n).Via.Decl; d != nil && d.File != n.File() {
		s.DependOn(d.File)
		v = s.TopLevel(d.File.Root(), d.Name)
	}
	if v == nil || len(v.Writes()) != 1 {
		return nil
	}
	if binder, _ := v.Writes()[0].Node.Binder(); binder != nil && binder.Kind == ir.Assign {
		return binder.Kids[1]
	}
	return nil
}

// mayAuthorize reports whether a configuration is not written out in place, or has the callback "authorized".
func mayAuthorize(config *ir.Node) bool {
	return !allPairs(config, func(key string, callbacks *ir.Node) bool {
		return key != "callbacks" || allPairs(callbacks, func(key string, _ *ir.Node) bool { return key != "authorized" })
	})
}

// allPairs reports whether a node is an object literal with plain keys, whose pairs all pass a test.
func allPairs(n *ir.Node, test func(key string, v *ir.Node) bool) bool {
	return n.Kind == ir.Map && !slices.ContainsFunc(n.Items(), func(item *ir.Node) bool {
		return item.Kind != ir.Pair || item.Kids[0].Kind != ir.String || !test(item.Kids[0].Text, item.Kids[1])
	})
}
