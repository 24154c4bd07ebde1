// Package golang holds the rules by which Go's names resolve; its front end is the package syntax.
// It imports that, internal/ir, graph, key, resolve and lang/frontend.
//
// Go spells out the type of nearly everything, so a selector is first followed through the
// declarations themselves, which reads a few files and depends on a few names. Where a type is
// not spelled but inferred, as from the arguments of a generic function, go/types checks the
// package and gives the binding. The tests hold the two to the same answers.
//
// Nothing outside the corpus is read, not even GOROOT. What comes from outside is known by its
// name alone, and is never matched with a declaration of the corpus.
package golang

import (
	"path"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/frontend"
	"github.com/sworn-index/sworn/internal/lang/golang/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Language is Go.
var Language = &frontend.Language{
	Name:       ir.Go,
	Extensions: []string{".go"},
	Lower:      syntax.Lower,
	IsManifest: func(file string) bool { return path.Base(file) == "go.mod" || path.Base(file) == "go.work" },
	Traits:     traits,
	Evaluation: &evaluation,
	Effects:    &effectRules,
	Rules: &resolve.Rules{
		Separator:    ".",
		CheckedTypes: true,
		FixedTypes:   true,
		Published:    published,
		Provides:     provides,
		Value:        func(r *resolver, n *ir.Node) (value, bool) { return valueOf(r, n), true },
		Declared:     func(r *resolver, d *ir.Decl) (value, bool) { return declared(r, d), true },
		Param:        func(r *resolver, d *ir.Decl, i int) (value, bool) { return parameter(r, &d.Params[i]), true },
		Member:       memberRule,
		Element:      elementRule,
		Callee:       func(r *resolver, call *ir.Node) (resolve.Callee, bool) { return callee(r, call), true },
		Implicit:     implicit,
		Edges:        edges,
	},
}

type (
	resolver = resolve.Resolver
	value    = resolve.Value
)

// The doubts that are Go's own.
var (
	buildVariant   = graph.Usual.Because("one of several declarations, chosen by build constraints")
	ignoredFile    = graph.Likely.Because("the file is outside its package's build, and may be run with other files")
	unlinkedModule = graph.Usual.Because("the module is in the corpus, but no replace or go.work selects this copy")
	noModule       = graph.Usual.Because("no go.mod says so, but the import path ends like this folder")
	embeddedHides  = graph.Likely.Because("an embedded type from outside the corpus may declare it first")
	embeddedGives  = graph.Possible.Because("an embedded type from outside the corpus would have to supply the other methods")
	embeddedAsks   = graph.Probable.Because("the interface embeds one from outside the corpus, whose methods are not known")
	similarTypes   = graph.Likely.Because("the signatures agree only for some type arguments, or if outside types are aliases")
	heldFunction   = graph.Usual.Because("called through a variable that holds the function")
)
