// Package frameworks holds all that sworn knows of libraries, in one folder for each: its models, as YAML files that
// internal/model reads; Go code for what data cannot say; and its cases, in testdata.
//
// It imports those folders, and they import the engines in schema, routes and internal. No engine names a library.
package frameworks

import (
	"embed"
	"slices"
	"sync"

	_ "github.com/sworn-index/sworn/internal/lang" // the languages that models name
	"github.com/sworn-index/sworn/internal/model"
	_ "github.com/sworn-index/sworn/routes/clients"  // the section "clients"
	_ "github.com/sworn-index/sworn/routes/policy"   // the section "policy"
	_ "github.com/sworn-index/sworn/schema/mentions" // the section "spellings"
)

// SourceCode is the models and the code, on which an index's format depends. The patterns leave out testdata: they take
// every file of a library's folder, and the .go and .yaml files of its subfolders.
//
//go:embed *.go */*.* */*/*.[gy]*
var SourceCode embed.FS

var builtIn = model.NewSet(SourceCode, slices.Concat(parts, templateParts))

// last keeps the latest set with a project's models, which a server asks for with every call.
var last struct {
	sync.Mutex
	own []model.File
	set *model.Set
}

// With returns the built-in models and a project's own. None is read until it is needed.
func With(own []model.File) *model.Set {
	if len(own) == 0 {
		return builtIn
	}
	last.Lock()
	defer last.Unlock()
	if !slices.Equal(own, last.own) {
		last.own, last.set = own, builtIn.With(own)
	}
	return last.set
}
