package effects

import (
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

var libraryValue = graph.Plausible.Because("the library function is handed on as a value, not called")

// handedOn finds the library functions with an effect that a symbol passes as arguments, as in map(os.remove, paths).
func (in *Inferrer) handedOn(s *graph.Symbol) []Cause {
	if languages.Of(s.Lang).CallablesAreCalls {
		return nil
	}
	return in.byHanding.Get(s.Path, func() map[graph.ID][]Cause {
		code, causes := in.Index.File(s.Path), map[graph.ID][]Cause{}
		r := in.Index.Program().For(code)
		defer r.Release()
		code.Walk(func(n *ir.Node) bool {
			if name := outsideFunction(r, n); name != "" {
				if rule, known := in.Table.find(s.Lang, name); known && rule.row != 0 {
					id := graph.IDOf(n.In)
					causes[id] = append(causes[id], Cause{Row: rule.row, What: name, Path: s.Path, Line: int(n.Line), Doubt: libraryValue, Model: rule.model})
				}
			}
			return true
		})
		return causes
	})[s.ID]
}

// outsideFunction returns the outside name that an argument spells, starting at an import or a built-in, or "".
func outsideFunction(r *resolve.Resolver, n *ir.Node) string {
	call := n.Up
	if call != nil && call.Kind == ir.Named {
		call = call.Up
	}
	if call == nil || !call.IsCall() || call.Kids[0] == n || n.Text == strings.ToUpper(n.Text) { // a constant, or no name
		return ""
	}
	head := n
	for head.Kind == ir.Member {
		head = head.Kids[0]
	}
	if head.Kind != ir.Name && (head.Kind != ir.Var || !resolve.IsImported(head)) {
		return ""
	}
	if v := r.Value(n); v.Kind == resolve.Extern && v.Via.Decl == nil && (n.Kind == ir.Var || ir.LastSegment(v.Name) == n.Text) {
		return v.Name
	}
	return ""
}
