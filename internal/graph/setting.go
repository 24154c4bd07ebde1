package graph

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
)

// A settings file is not code, and has no symbols. Code that reads one of its keys has an edge to an outside name for that key.

// Setting returns the outside name of a dotted key. Case, hyphens and underscores do not tell keys apart.
func Setting(key string) string {
	return "setting:" + strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(key), "-", ""), "_", ""))
}

// ReadersOf lists the edges of the code that reads a key, given the name that Setting makes for it.
func (g *Graph) ReadersOf(name string) (readers []*Edge) {
	for _, e := range g.Loose(ir.LastSegment(name)) {
		if e.Kind == Uses && e.Extern == name {
			readers = append(readers, e)
		}
	}
	return readers
}
