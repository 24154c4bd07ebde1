package ops

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/routes"
)

// The kinds of entry point, the most telling first.
const (
	entryRoute  = "route"
	entryMain   = "main"
	entryScript = "script" // top-level code
	entryRoot   = "root"   // nothing in the corpus calls it
	entryDepth  = "depth"  // the search stopped here
	entryTest   = "test"
)

// entryPoint is a place from which a symbol's code can start to run.
type entryPoint struct {
	kind string
	// name is "METHOD /path" for a route, and else the symbol's.
	name string
	// chain leads from the symbol that was asked about up to the entry point's own.
	chain []*graph.Symbol
	// doubt is nil when stated edges lead all the way.
	doubt *graph.Doubt
}

// entryFinder finds the entry points that reach symbols. It is kept for one answer.
type entryFinder struct {
	*Env
	depth  int
	found  map[graph.ID][]entryPoint
	routes graph.Cache[graph.ID, []routes.Route]
	steps  map[routeKey][]routes.Step
	// visited holds the symbols whose callers were looked for.
	visited map[graph.ID]bool
}

func (e *Env) entryFinder(depth int) *entryFinder {
	return &entryFinder{Env: e, depth: depth, found: map[graph.ID][]entryPoint{}, visited: map[graph.ID]bool{}}
}

// reaching returns the entry points that reach a line of a symbol, each by its shortest chain, a stated one preferred.
func (f *entryFinder) reaching(id graph.ID, line int) []entryPoint {
	start := f.Graph().Symbol(id)
	if start == nil {
		return nil
	}
	if inline := f.routesAround(start, line); len(inline) > 0 {
		return withChain(inline, []*graph.Symbol{start}, nil)
	}
	entries, done := f.found[id]
	if !done {
		entries = f.search(start, true)
		for _, entry := range f.search(start, false) {
			if !slices.ContainsFunc(entries, func(have entryPoint) bool { return have.name == entry.name && have.kind == entry.kind }) {
				entries = append(entries, entry)
			}
		}
		slices.SortStableFunc(entries, func(a, b entryPoint) int { return entryRank(a.kind) - entryRank(b.kind) })
		f.found[id] = entries
	}
	return entries
}

func entryRank(kind string) int {
	return slices.Index([]string{entryRoute, entryMain, entryScript, entryRoot, entryDepth, entryTest}, kind)
}

func withChain(entries []entryPoint, chain []*graph.Symbol, doubt *graph.Doubt) []entryPoint {
	out := slices.Clone(entries)
	for i := range out {
		out[i].chain, out[i].doubt = chain, out[i].doubt.Weaker(doubt)
	}
	return out
}

// search goes up the graph breadth first.
func (f *entryFinder) search(start *graph.Symbol, statedOnly bool) (entries []entryPoint) {
	seen := map[graph.ID]bool{start.ID: true}
	for todo := []entryPoint{{chain: []*graph.Symbol{start}}}; len(todo) > 0 && f.Ctx.Err() == nil; todo = todo[1:] {
		at := todo[0]
		s := at.chain[len(at.chain)-1]
		f.visited[s.ID] = true
		routes := f.routesTo(s)
		entries = append(entries, withChain(routes, at.chain, at.doubt)...)
		edges := f.runners(s, len(routes) > 0)
		if at.name, at.kind = s.Qualified, f.entryKind(s, len(edges)+len(routes) == 0); at.kind == "" && len(at.chain) > f.depth && len(edges) > 0 {
			at.kind = entryDepth
		}
		if at.kind != "" {
			entries = append(entries, at)
			continue
		}
		for _, edge := range edges {
			from := f.Graph().Symbol(edge.From)
			if from == nil || statedOnly && edge.Doubt != nil {
				continue
			}
			next := entryPoint{chain: append(slices.Clip(at.chain), from), doubt: at.doubt.Weaker(edge.Doubt)}
			if inline := f.routesAround(from, int(edge.Line)); len(inline) > 0 {
				entries = append(entries, withChain(inline, next.chain, next.doubt)...)
			} else if !seen[from.ID] {
				seen[from.ID], todo = true, append(todo, next)
			}
		}
	}
	if len(entries) == 0 && !statedOnly { // only a cycle leads here
		entries = []entryPoint{{kind: entryRoot, name: start.Qualified, chain: []*graph.Symbol{start}}}
	}
	return entries
}

// runners lists the edges from the code that runs a symbol, or reads it. What hands a route's handler to its router is not among them.
func (f *entryFinder) runners(s *graph.Symbol, handler bool) []*graph.Edge {
	edges := slices.Clip(f.Graph().Callers(s.ID))
	for _, edge := range f.Graph().Into(s.ID) {
		if edge.Kind == graph.Uses && !handler && !s.Kind.IsType() {
			edges = append(edges, edge)
		}
	}
	return slices.DeleteFunc(slices.Clone(edges), func(edge *graph.Edge) bool { return edge.From == s.ID })
}

// entryKind says which kind of entry point a symbol is in itself, or returns "".
func (f *entryFinder) entryKind(s *graph.Symbol, uncalled bool) string {
	switch {
	case !f.Index.Ships(s.Path) && (uncalled || s.Kind == ir.FileDecl || strings.HasPrefix(strings.ToLower(s.Name), "test")):
		return entryTest
	case s.Kind == ir.FileDecl:
		return entryScript
	case s.Name == "main" && (s.Lang == ir.Go || s.Lang == ir.Java), s.Name == "init" && s.Lang == ir.Go && s.Kind == ir.Function:
		return entryMain
	case uncalled:
		return entryRoot
	default:
		return ""
	}
}

// noteHidden notes the calls and routes that could be further ways to what was visited.
func (f *entryFinder) noteHidden() {
	if len(f.visited) == 0 {
		return
	}
	f.noteRouteGaps()
	var symbols []*graph.Symbol
	for id := range f.visited {
		symbols = append(symbols, f.Graph().Symbol(id))
	}
	f.Note(answer.UnresolvedCall, f.unresolvedCallers(symbols), "calls whose target is not known, and that spell the name of a function on these chains")
}
