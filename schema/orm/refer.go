package orm

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

var byQuery = graph.Usual.Because("the ORM finds the model's field by this name")

// Refers adds an edge to the declaration of a field, which may be nil, from where the call spells a name for it.
func (c *Call) Refers(f *Field, name string) {
	if f == nil || !c.IsHome(c.Node.File()) {
		return
	}
	d := f.Decl
	if d == nil && f.Link != nil {
		d = f.Link.Decl
	}
	if d != nil {
		at := Spelling(c.Node, name)
		c.Later().Add(graph.Uses, at.In, at.Line, resolve.Target{Decl: d, Doubt: byQuery.Weaker(c.On.Doubt)})
	}
}

// Spelling returns the string or keyword within a node that has a name as one of its words, or else the node itself.
// In a chain of calls, the last one that spells it counts.
func Spelling(within *ir.Node, name string) *ir.Node {
	if within.Kind == ir.Member {
		return within
	}
	found := within
	within.Walk(func(n *ir.Node) bool {
		if (n.Kind == ir.String || n.Kind == ir.Named) && strings.Contains(n.Text, name) {
			words := strings.FieldsFunc(strings.ReplaceAll(n.Text, "__", " "), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			if slices.Contains(words, name) {
				found = n
			}
		}
		return true
	})
	return found
}
