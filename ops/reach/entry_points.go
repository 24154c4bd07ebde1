package reach

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/routes"
)

// The kinds of entry point, the most telling first.
const (
	EntryRoute    = "route"
	entryMain     = "main"
	entryScript   = "script" // top-level code
	entryJob      = "job"
	entryCommand  = "command"
	entryListener = "listener"
	entryRoot     = "root"  // nothing in the corpus calls it
	EntryDepth    = "depth" // the search stopped here
	entryTest     = "test"
)

// EntryPoint is a place from which a symbol's code can start to run.
type EntryPoint struct {
	Kind string
	// Name is "METHOD /path" for a route, and else the symbol's.
	Name string
	// Chain leads from the symbol that was asked about up to the entry point's own.
	Chain []*graph.Symbol
	// Doubt is nil when stated edges lead all the way.
	Doubt *graph.Doubt
}

// EntryFinder finds the entry points that reach symbols. It is kept for one answer.
type EntryFinder struct {
	*ops.Env
	depth  int
	found  map[graph.ID][]EntryPoint
	routes graph.Cache[graph.ID, []routes.Route]
	steps  map[routeKey][]routes.Step
	// closures holds the routes around each line of a symbol.
	closures graph.Cache[graph.ID, map[int][]EntryPoint]
	// ways and runs hold how each symbol is entered and what runs it, since many searches pass through one symbol.
	ways graph.Cache[graph.ID, []Way]
	runs graph.Cache[graph.ID, []*graph.Edge]
	// visited holds the symbols whose callers were looked for.
	visited map[graph.ID]bool
}

// NewEntryFinder returns a finder that follows callers up to a depth.
func NewEntryFinder(e *ops.Env, depth int) *EntryFinder {
	return &EntryFinder{Env: e, depth: depth, found: map[graph.ID][]EntryPoint{}, visited: map[graph.ID]bool{}}
}

// Reaching returns the entry points that reach a line of a symbol, each by its shortest chain, a stated one preferred.
func (f *EntryFinder) Reaching(id graph.ID, line int) []EntryPoint {
	start := f.Graph().Symbol(id)
	if start == nil {
		return nil
	}
	if inline := f.RoutesAround(start, line); len(inline) > 0 {
		return withChain(inline, []*graph.Symbol{start}, nil)
	}
	entries, done := f.found[id]
	if !done {
		entries = f.search(start, true)
		for _, entry := range f.search(start, false) {
			if !slices.ContainsFunc(entries, func(have EntryPoint) bool { return have.Name == entry.Name && have.Kind == entry.Kind }) {
				entries = append(entries, entry)
			}
		}
		slices.SortStableFunc(entries, func(a, b EntryPoint) int { return EntryRank(a.Kind) - EntryRank(b.Kind) })
		f.found[id] = entries
	}
	return entries
}

// EntryRank gives the order in which the kinds of entry point are listed.
func EntryRank(kind string) int {
	return slices.Index([]string{EntryRoute, entryMain, entryCommand, entryJob, entryListener, entryScript, entryRoot, EntryDepth, entryTest}, kind)
}

func withChain(entries []EntryPoint, chain []*graph.Symbol, doubt *graph.Doubt) []EntryPoint {
	out := slices.Clone(entries)
	for i := range out {
		out[i].Chain, out[i].Doubt = chain, out[i].Doubt.Weaker(doubt)
	}
	return out
}

// search goes up the graph breadth first.
func (f *EntryFinder) search(start *graph.Symbol, statedOnly bool) (entries []EntryPoint) {
	seen := map[graph.ID]bool{start.ID: true}
	for todo := []EntryPoint{{Chain: []*graph.Symbol{start}}}; len(todo) > 0 && f.Ctx.Err() == nil; todo = todo[1:] {
		at := todo[0]
		s := at.Chain[len(at.Chain)-1]
		f.visited[s.ID] = true
		routes := f.RoutesTo(s)
		if len(routes) == 0 {
			routes = f.routesHookedBy(s)
		}
		entries = append(entries, withChain(routes, at.Chain, at.Doubt)...)
		edges := f.runs.Get(s.ID, func() []*graph.Edge { return f.runners(s, len(routes) > 0 || len(f.Graph().Subscriptions(s.ID)) > 0) })
		if at.Name, at.Kind = s.Qualified, f.entryKind(s, len(edges)+len(routes) == 0); at.Kind == "" && len(at.Chain) > f.depth && len(edges) > 0 {
			at.Kind = EntryDepth
		}
		if kind, doubt := f.startedAs(s); kind != "" && at.Kind != entryTest {
			entries = append(entries, EntryPoint{kind, at.Name, at.Chain, at.Doubt.Weaker(doubt)})
			if at.Kind == entryRoot {
				continue
			}
		}
		if at.Kind == entryTest {
			at.Doubt = at.Doubt.Weaker(endsInTest)
		}
		if at.Kind != "" {
			entries = append(entries, at)
			continue
		}
		for _, edge := range edges {
			from := f.Graph().Symbol(edge.From)
			if from == nil || statedOnly && edge.Doubt != nil {
				continue
			}
			next := EntryPoint{Chain: append(slices.Clip(at.Chain), from), Doubt: at.Doubt.Weaker(edge.Doubt)}
			if inline := f.RoutesAround(from, int(edge.Line)); len(inline) > 0 {
				entries = append(entries, withChain(inline, next.Chain, next.Doubt)...)
			} else if !seen[from.ID] {
				seen[from.ID], todo = true, append(todo, next)
			}
		}
	}
	if len(entries) == 0 && !statedOnly { // only a cycle leads here
		entries = []EntryPoint{{Kind: entryRoot, Name: start.Qualified, Chain: []*graph.Symbol{start}}}
	}
	return entries
}

var endsInTest = graph.AlmostSure.Because("it ends in a test, which is known by its name and place")

func (f *EntryFinder) knownWays(s *graph.Symbol) []Way {
	return f.ways.Get(s.ID, func() []Way { return (&wayFinder{EntryFinder: f}).known(s) })
}

// startedAs returns the kind of job, command or listener that the models say a symbol is, or "".
// A listener whose publishers are known is none: the chain goes on through them.
func (f *EntryFinder) startedAs(s *graph.Symbol) (string, *graph.Doubt) {
	if !s.Kind.IsCallable() {
		return "", nil
	}
	for _, way := range f.knownWays(s) {
		if way.Kind == entryJob || way.Kind == entryCommand || way.Kind == entryListener && len(f.Graph().Callers(s.ID)) == 0 {
			return way.Kind, graph.Usual.Because(cmp.Or(way.Reason, "by the framework's convention"))
		}
	}
	return "", nil
}

// runners lists the edges from the code that runs a symbol, or reads it. What hands a handler to its router or bus is not among them.
func (f *EntryFinder) runners(s *graph.Symbol, handler bool) []*graph.Edge {
	edges := slices.Clip(f.Graph().Callers(s.ID))
	if len(edges) == 0 && !handler {
		edges = slices.DeleteFunc(Handovers(f.Env, s.ID), OnlyLists)
	}
	for _, edge := range f.Graph().Into(s.ID) {
		if edge.Kind == graph.Uses && !handler && !s.Kind.IsType() {
			edges = append(edges, edge)
		}
	}
	return slices.DeleteFunc(slices.Clone(edges), func(edge *graph.Edge) bool { return edge.From == s.ID })
}

// entryKind says which kind of entry point a symbol is in itself, or returns "".
func (f *EntryFinder) entryKind(s *graph.Symbol, uncalled bool) string {
	switch {
	case !f.Index.Ships(s.Path) && (uncalled || s.Kind == ir.FileDecl || strings.HasPrefix(strings.ToLower(s.Name), "test")):
		return entryTest
	case s.Kind == ir.FileDecl:
		return entryScript
	case s.Lang.Traits().EntryPoint != nil && s.Lang.Traits().EntryPoint(s.Name, s.Kind):
		return entryMain
	case uncalled:
		return entryRoot
	default:
		return ""
	}
}

// NoteHidden notes the calls and routes that could be further ways to what was visited.
func (f *EntryFinder) NoteHidden() {
	if len(f.visited) == 0 {
		return
	}
	f.noteRouteGaps()
	var symbols []*graph.Symbol
	for id := range f.visited {
		symbols = append(symbols, f.Graph().Symbol(id))
	}
	f.Note(answer.UnresolvedCall, f.UnresolvedCallers(symbols), "calls whose target is not known, and that spell the name of a function on these chains")
	f.NoteComputedKeys(symbols)
	var roots []*graph.Symbol
	for _, entries := range f.found {
		for _, entry := range entries {
			if last := entry.Chain[len(entry.Chain)-1]; entry.Kind == entryRoot && !slices.Contains(roots, last) {
				roots = append(roots, last)
			}
		}
	}
	slices.SortFunc(roots, func(a, b *graph.Symbol) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Pos, b.Pos))
	})
	NoteWaysIn(f.Env, roots)
}
