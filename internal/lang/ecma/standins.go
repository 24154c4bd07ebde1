package ecma

import (
	"slices"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// onlyTestsLoad reports whether a global is declared among tests, and so may be missing for the code of a file that is not.
func onlyTestsLoad(d *ir.Decl, from *ir.File) bool {
	return corpus.IsTest(d.File.Path) && !corpus.IsTest(from.Path)
}

// globals lists the declarations of a global name, those among tests last. The caller may change the list.
func globals(r *resolve.Resolver, name string) []*ir.Decl {
	var shipped, tests []*ir.Decl
	for _, d := range r.Find(ir.TypeScript, name) {
		if corpus.IsTest(d.File.Path) {
			tests = append(tests, d)
		} else {
			shipped = append(shipped, d)
		}
	}
	return slices.Concat(shipped, tests)
}
