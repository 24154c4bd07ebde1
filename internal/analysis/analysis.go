// Package analysis is how a reader of the IR, such as schema or routes, takes part in building
// a revision: it is one declarative value, and what it finds is stored as typed facts.
//
// It imports internal/corpus, graph, ir, key, model, resolve and wire. An analysis learns about files
// only through the Resolver that it is handed, so it is run again exactly when its inputs change.
package analysis

import (
	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Analysis is one analysis. Every function is optional, and must be deterministic and safe for concurrent use.
type Analysis struct {
	Name string
	// Libraries names the frameworks and tools that it understands.
	Libraries func(models *model.Set) []string
	// Marks returns the words under which Resolver.Marked finds a file. It runs on every file
	// that is read, so it must be quick; f is nil unless the file is code.
	Marks func(models *model.Set, path string, text []byte, f *ir.File) []string
	// File runs on each code file, after its edges are resolved. Its facts may hold lines of that file only.
	File func(pass *Pass, f *ir.File)
	// Whole runs once, beside the work on files. It runs again when any file that it touched changes.
	Whole func(pass *Pass)
	// Export gives the rows that stand for its facts in an export, in a stable order.
	Export func(index Index, row func(any))
	// Track lists what it found as things whose changes drift_report can tell.
	Track func(index Index) []Tracked
}

// Pass is one run of an analysis.
type Pass struct {
	*resolve.Resolver
	Settings *corpus.Settings
	Facts    []Fact
	// Conceal, if set, returns a text as it will be stored: with any secret that has reached it masked.
	Conceal func(string) string
}

// Index is a revision that facts are read from.
type Index interface {
	// Facts returns the facts of the units that are posted under a key, unit by unit in order of path.
	Facts(k key.Key) []Fact
	Graph() *graph.Graph
}

// Tracked is something other than a symbol whose history is kept: a table, column, route or policy.
type Tracked struct {
	// Kind and Name identify it within its Scope, such as a schema. To tell it from a namesake,
	// Name may end in the scope or a number between parentheses; that is no part of its identity.
	Kind, Name, Scope string
	// Standby is set when its scope is outranked by another. Its changes count only if that is not so in the other state.
	Standby bool
	// State describes it; when that differs between revisions, it has changed.
	State string
	// Details are its parts, which are compared one by one.
	Details []Detail
	Path    string
	Line    int
	// Protects is set on a policy that guards its route.
	Protects bool
	// Doubt says why it may not be as described, which makes its changes derived.
	Doubt string
}
