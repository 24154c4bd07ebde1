package ecma

import (
	"fmt"
	"io/fs"
	"sync"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/ecma/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Packages returns the resolver's part for outside packages that declaration files describe, each in a
// `declare module "name"`. The files that match the pattern are read when the first outside member is looked up.
func Packages(files fs.FS, pattern string) *resolve.Library {
	byName := sync.OnceValue(func() map[string]*ir.Decl {
		index := map[string]*ir.Decl{}
		paths, _ := fs.Glob(files, pattern) // the pattern is a constant
		for _, path := range paths {
			text, _ := fs.ReadFile(files, path) // it was just listed
			f, err := syntax.Lower(path, text)
			if err != nil {
				panic(fmt.Sprintf("lowering %s: %v", path, err))
			}
			f.Library = true
			for _, d := range f.Root().Members {
				index[d.Name] = d
			}
		}
		return index
	})
	return &resolve.Library{Language: ir.TypeScript, Member: func(r *resolve.Resolver, on resolve.Value, a resolve.Access, _ resolve.Value) (resolve.Value, bool) {
		if on.Kind != resolve.Extern || byName()[on.Name] == nil {
			return resolve.Value{}, false
		}
		return namespaceMember(r, byName()[on.Name], a.Name, values)
	}}
}
