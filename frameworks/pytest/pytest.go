// Package pytest tells the resolver what pytest passes to a test: the values of its fixtures.
//
// It imports internal/graph, ir, lang/python and resolve. Every value that it gives carries a doubt.
package pytest

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/python"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Fixtures is the package's part in the resolver.
var Fixtures = &resolve.Library{Language: ir.Python, Param: fixture}

var byFixture = graph.Usual.Because("the value of a pytest fixture")

func isFixture(d *ir.Decl) bool {
	return slices.ContainsFunc(d.Annotations, func(n *ir.Node) bool { return n.ShortName() == "fixture" })
}

// fixture evaluates a parameter of a test or fixture that pytest fills: from its class, its module, or a conftest.py above it.
func fixture(r *resolve.Resolver, fn *ir.Decl, i int) (resolve.Value, bool) {
	if !strings.HasPrefix(fn.Name, "test") && !isFixture(fn) {
		return resolve.Value{}, false
	}
	owners := []*ir.Decl{fn.Parent, fn.File.Root()}
	for folder := fn.File.Path; folder != "."; {
		folder = path.Dir(folder)
		if f := r.File(path.Join(folder, "conftest.py")); f != nil {
			owners = append(owners, f.Root())
		}
	}
	for _, owner := range owners {
		for _, d := range r.Members(owner, fn.Params[i].Name) {
			if d != fn && d.Kind.IsCallable() && isFixture(d) {
				v := r.ResultOf(d)
				if d.Is(ir.Generator) {
					v = r.Element(v, false)
				} else if d.Is(ir.Async) {
					v = python.Awaited(v)
				}
				return v.Doubted(byFixture), true
			}
		}
	}
	return resolve.Value{}, false
}
