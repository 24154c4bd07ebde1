package effects

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

var withObject = graph.Likely.Because("the language runs this for an object that is made on the way")

// implied lists edges to the code that making an object runs, or may later run, without a call:
// the initial values of its fields, and the methods that the language itself calls.
func (in *Inferrer) implied(s *graph.Symbol) (edges []*graph.Edge) {
	class := s
	if s.Kind == ir.Constructor {
		class = s.Parent
	} else if s.Kind != ir.Class {
		return nil
	}
	g, lang := in.Index.Graph(), languages.Of(s.Lang)
	symbols := g.SymbolsIn(class.Path)
	for i := range symbols {
		member := &symbols[i]
		if member.Parent != class {
			continue
		}
		edge := &graph.Edge{Kind: graph.Calls, From: s.ID, To: member.ID, Path: member.Path, Line: member.Line}
		if slices.Contains(lang.Implicit, member.Name) {
			edge.Doubt = withObject
		} else if member.Kind != ir.Field || member.Flags&ir.IsStatic != 0 || !lang.FieldsRun {
			continue
		}
		edges = append(edges, edge)
	}
	return edges
}

// syntaxCauses finds the effects in a symbol that are no calls, such as reads of the environment.
func (in *Inferrer) syntaxCauses(s *graph.Symbol) []Cause {
	lang := languages.Of(s.Lang)
	if lang.Syntax == nil {
		return nil
	}
	return in.bySyntax.Get(s.Path, func() map[graph.ID][]Cause {
		text := in.Index.Text(s.Path)
		if !slices.ContainsFunc(lang.Signs, func(sign string) bool { return bytes.Contains(text, []byte(sign)) }) {
			return nil
		}
		causes := map[graph.ID][]Cause{}
		in.Index.File(s.Path).Walk(func(n *ir.Node) bool {
			if row, what := lang.Syntax(n); row != 0 {
				causes[graph.IDOf(n.In)] = append(causes[graph.IDOf(n.In)], Cause{Row: row, What: what, Path: s.Path, Line: int(n.Line)})
			}
			return true
		})
		return causes
	})[s.ID]
}

// openedAs returns the row of a call that opens a file, where a literal mode or the lack of one tells it.
func (in *Inferrer) openedAs(lang ir.Lang, call *graph.Edge) (row Row) {
	if !slices.Contains(languages.Of(lang).Opens, call.Extern) {
		return 0
	}
	known := true
	in.Index.File(call.Path).Walk(func(n *ir.Node) bool {
		if n.Kind != ir.Call || n.Line != call.Line || n.ShortName() != call.Name {
			return true
		}
		switch mode := n.Arg(1, "mode"); {
		case mode == nil && !slices.ContainsFunc(n.Args(), func(arg *ir.Node) bool { return arg.Kind == ir.Spread }):
			row |= readsFiles
		case mode == nil || mode.Kind != ir.String:
			known = false
		case strings.Contains(mode.Text, "+"):
			row |= readsFiles | writesFiles
		case strings.ContainsAny(mode.Text, "waxc"):
			row |= writesFiles
		default:
			row |= readsFiles
		}
		return true
	})
	if !known {
		return 0
	}
	return row
}
