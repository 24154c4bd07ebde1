// Package frontend says what a language gives to sworn. It imports internal/ir and the engines whose rules a language fills in.
package frontend

import (
	"fmt"
	"io/fs"
	"sync"

	"github.com/sworn-index/sworn/internal/effects"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Language is one supported language.
type Language struct {
	Name ir.Lang
	// Extensions are in lower case, with the dot.
	Extensions []string
	// Recognises claims a file by its name or first bytes, as a script without an extension needs. It is optional.
	Recognises func(path string, text []byte) bool
	// Lower is a pure function of its arguments. Syntax errors go in File.Damage; an error means that nothing could be read.
	Lower func(path string, text []byte) (*ir.File, error)
	// Traits are read by every engine, Rules by the resolver, Evaluation by the evaluator, and Effects by their inference.
	Traits     *ir.Traits
	Evaluation *eval.Rules
	Effects    *effects.Rules
	Rules      *resolve.Rules
	// IsManifest reports whether the rules read this file through resolve.Shared. It is optional.
	IsManifest func(path string) bool
}

// Library returns a function that lowers, once, the files that describe a language's standard
// library in that language itself. They say only as much as it takes to follow the corpus's
// own types through containers and callbacks.
func Library(files fs.FS, lower func(path string, text []byte) (*ir.File, error)) func() []*ir.File {
	return sync.OnceValue(func() []*ir.File {
		var library []*ir.File
		err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(files, path)
			if err != nil {
				return err
			}
			f, err := lower(path, text)
			if err != nil {
				return err
			}
			f.Library = true
			library = append(library, f)
			return nil
		})
		if err != nil {
			panic(fmt.Sprintf("lowering a built-in library: %v", err))
		}
		return library
	})
}
