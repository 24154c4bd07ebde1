package extension

import (
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/reach"
)

var notReached = graph.Usual.Because("nothing in the corpus refers to it, and there is no sign that outside code does")

// unused lists the functions, methods and types that nothing refers to, and that show no sign of being entered from outside.
func (s *survey) unused(query string) []*Landmark {
	var candidates []*graph.Symbol
	s.eachSymbol(func(symbol *graph.Symbol) {
		if (symbol.Kind.IsCallable() || symbol.Kind.IsType()) && symbol.Kind != ir.Constructor && !symbol.Nested &&
			symbol.Flags&(ir.Documented|ir.Overload|ir.Anonymous) == 0 && !s.onlyDescribes(symbol) && !s.isReferredTo(symbol) {
			candidates = append(candidates, symbol)
		}
	})
	ways := reach.WaysIn(s.Env, s.WithMembers(slices.Clone(candidates)))
	var marks []*Landmark
	var listed []*graph.Symbol
	for _, symbol := range candidates {
		// A type is in use if one of its members is.
		live := slices.ContainsFunc(s.WithMembers([]*graph.Symbol{symbol}), func(part *graph.Symbol) bool {
			return len(ways[part.ID]) > 0 || part != symbol && s.isUsedOutside(part, symbol) || s.mayBeCalled(part)
		})
		if !live {
			listed = append(listed, symbol)
			marks = append(marks, &Landmark{Aspect: "unused", Kind: symbol.Kind.String(), Name: symbol.Qualified, Fact: ops.FactAt(symbol.Path, symbol.Line, notReached), symbol: symbol})
		}
	}
	if len(listed) > 0 {
		s.NoteUnread(listed, ops.NamesOf(listed))
	}
	return rankBy(query, marks)
}

// onlyDescribes reports whether a symbol is part of a type's description: a method of a structural type, or an
// interface inside a block, which adds to one that is declared elsewhere.
func (s *survey) onlyDescribes(symbol *graph.Symbol) bool {
	if symbol.Kind != ir.Interface || symbol.Lang.Traits().Compiled {
		return symbol.Parent.Kind == ir.Alias || symbol.Parent.Kind == ir.Interface && !symbol.Lang.Traits().Compiled
	}
	text := s.Index.Text(symbol.Path)
	return symbol.Pos > 1 && int(symbol.Pos) <= len(text) && (text[symbol.Pos-1] == '\t' || string(text[symbol.Pos-2:symbol.Pos]) == "  ")
}

// isReferredTo reports whether other code names a symbol. An override is kept by what it overrides.
func (s *survey) isReferredTo(symbol *graph.Symbol) bool {
	return s.isUsedOutside(symbol, symbol) || len(s.Graph().Above(symbol.ID, graph.Overrides)) > 0
}

func (s *survey) isUsedOutside(part, whole *graph.Symbol) bool {
	return slices.ContainsFunc(slices.Concat(s.Graph().Into(part.ID), s.Graph().Callers(part.ID)), func(edge *graph.Edge) bool {
		return edge.Path != whole.Path || edge.Line < whole.StartLine || edge.Line > whole.EndLine
	})
}

// mayBeCalled reports whether a call of unknown target, a computed key or unparsed code may mean a symbol.
func (s *survey) mayBeCalled(symbol *graph.Symbol) bool {
	return !symbol.Kind.IsData() && (len(s.UnresolvedCallers([]*graph.Symbol{symbol})) > 0 ||
		len(s.Graph().PossiblePublishers(symbol.ID)) > 0 || len(s.Index.Mentions(symbol.Name, true)) > 0)
}
