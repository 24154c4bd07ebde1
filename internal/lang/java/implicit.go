package java

import (
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

var unwrittenSuper = graph.Hinted.Because("the super() that the compiler adds")

// superEdges adds the super() of each constructor that spells none, and of each class that
// spells no constructor. They have no site in the source, and so are derived.
func superEdges(r *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	for _, class := range f.Decls {
		if class.Kind != ir.Class || class.Is(ir.Anonymous) || len(class.Supers) == 0 {
			continue
		}
		to := inheritedConstructor(r, class)
		if to.Decl == nil {
			continue
		}
		own := ownConstructors(r, class)
		if len(own) == 0 {
			own = []*ir.Decl{class}
		}
		for _, d := range own {
			if !handsOver(d) {
				out.Add(graph.Calls, d, d.Line, to)
			}
		}
	}
}

func ownConstructors(r *resolve.Resolver, class *ir.Decl) []*ir.Decl {
	return slices.DeleteFunc(r.Members(class, class.Name), func(d *ir.Decl) bool { return d.Kind != ir.Constructor })
}

// inheritedConstructor returns the first code that super() runs in a class, if that is in the corpus.
func inheritedConstructor(r *resolve.Resolver, class *ir.Decl) resolve.Target {
	for _, a := range r.Ancestors(class)[1:] {
		if a.Kind != resolve.Instance || a.Decl.Kind != ir.Class {
			break
		}
		for _, d := range ownConstructors(r, a.Decl) {
			if len(d.Params) == 0 {
				return resolve.Target{Decl: d, Doubt: unwrittenSuper.Weaker(a.Doubt)}
			}
		}
	}
	return resolve.Target{}
}

// handsOver reports whether a constructor calls this() or super() itself.
func handsOver(d *ir.Decl) bool {
	return d.Body != nil && slices.ContainsFunc(d.Body.Kids, func(n *ir.Node) bool { return n.Kind == ir.Call && constructs(n) })
}
