package extension

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/reach"
	"github.com/sworn-index/sworn/routes"
)

// entryPoints lists the mains, commands, jobs and routes.
func (s *survey) entryPoints(query string) []*Landmark {
	var marks []*Landmark
	add := func(kind string, symbol *graph.Symbol, line int32, doubt *graph.Doubt) {
		if !slices.ContainsFunc(marks, func(have *Landmark) bool { return have.symbol == symbol }) && s.Index.Ships(symbol.Path) {
			marks = append(marks, &Landmark{Aspect: "entrypoints", Kind: kind, Name: symbol.Qualified, Fact: ops.FactAt(symbol.Path, line, doubt), symbol: symbol})
		}
	}
	var classes []*graph.Symbol
	s.eachSymbol(func(symbol *graph.Symbol) {
		if line, doubt := s.mainAt(symbol); line > 0 {
			add("main", symbol, line, doubt)
		} else if symbol.Kind == ir.Class {
			classes = append(classes, symbol)
		}
	})
	for _, kind := range []string{"command", "job"} {
		reach.Started(s.Env, kind, classes, func(symbol *graph.Symbol, doubt *graph.Doubt) { add(kind, symbol, symbol.Line, doubt) })
	}
	for _, route := range routes.All(s.Index) {
		mark := &Landmark{Aspect: "entrypoints", Kind: "route", Name: route.Name(), To: route.Handler, Fact: ops.FactAt(route.Path, int32(route.Line), route.Doubt)}
		if route.Handler != "closure" { // the symbol around one registers the route, and is not run by it
			mark.symbol = s.Graph().Symbol(route.HandlerID)
		}
		marks = append(marks, mark)
	}
	return rankBy(query, marks)
}

// mainAt returns the line at which a program starts in a symbol, or 0.
func (s *survey) mainAt(symbol *graph.Symbol) (int32, *graph.Doubt) {
	traits := symbol.Lang.Traits()
	switch {
	case traits.Main != nil && traits.Main(symbol.Name, symbol.Qualified, symbol.Flags&ir.IsStatic != 0):
		return symbol.Line, nil
	case symbol.Parent != nil || traits.Compiled:
		return 0, nil
	}
	text := s.Index.Text(symbol.Path)
	if at := bytes.Index(text, []byte("\n"+traits.MainGuard)); at >= 0 && traits.MainGuard != "" {
		return int32(bytes.Count(text[:at], []byte("\n")) + 2), nil
	}
	if bytes.HasPrefix(text, []byte("#!")) || symbol.Name == traits.MainFile {
		return 1, nil
	}
	stem, _, _ := strings.Cut(symbol.Name, ".")
	usual := slices.Contains([]string{"main", "server", "index", "wsgi", "asgi"}, stem)
	if usual && strings.Count(symbol.Path, "/") <= 1 && s.users[symbol.ID] == 0 && len(s.Graph().Callees(symbol.ID)) > 0 {
		return 1, graph.Probable.Because("a usual name for a program's first file, which nothing imports")
	}
	return 0, nil
}
