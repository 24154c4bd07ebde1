package reach

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/templates"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ledger/change"
)

// RemainingCaller is a place that still names a removed symbol.
type RemainingCaller struct {
	From string `json:"from"`
	Path string `json:"path"`
	Line int    `json:"line"`
	// Reason is set unless the place is known to have meant that symbol.
	Reason string `json:"reason,omitempty"`
}

// RemainingCallers finds, the sure ones first, the places in a later state that name a removed
// symbol and reach no other for certain. before, which may be nil, is the state that had it.
func RemainingCallers(removed *change.Item, before, after *ledger.View) []RemainingCaller {
	if topics := templates.Topics(after.Program().Models, removed.Path, removed.Lang); topics != nil && after.Manifest.Find(removed.Path) == nil {
		return remainingRenderers(topics, after.Graph())
	}
	g, name := after.Graph(), removed.Short()
	if removed.SymbolKind == ir.Constructor.String() || slices.ContainsFunc(g.SymbolsIn(removed.Path), func(s graph.Symbol) bool { return s.Qualified == removed.Name }) {
		return nil // a class does without its constructor; and in a history, a symbol may be back
	}
	former := formerUsers(removed, before)
	whole := graph.ParseQuery(removed.Name)
	var callers []RemainingCaller
	for _, edge := range adrift(g, name, former) {
		doubt, used := former[edge.From]
		caller := RemainingCaller{Path: edge.Path, Line: int(edge.Line)}
		// A call on an unknown receiver counts as external once nothing has its name, which the removal may have caused.
		lost := edge.Extern == "" || strings.HasPrefix(edge.Extern, "?")
		switch {
		case after.Manifest.Find(edge.Path).Lang.Family() != removed.Lang.Family():
			continue
		case used && doubt == nil && lost || !lost && whole.MatchesExtern(edge.Extern):
		case used:
			caller.Reason = "it may have meant the symbol before"
		case lost && edge.To.File == 0 && (before == nil || !spelt(before, edge)):
			caller.Reason = "a call of this name, whose target is not known"
		default:
			continue
		}
		if from := g.Symbol(edge.From); from != nil {
			caller.From = from.Qualified
		}
		callers = append(callers, caller)
	}
	slices.SortFunc(callers, func(a, b RemainingCaller) int {
		return cmp.Or(strings.Compare(a.Reason, b.Reason), strings.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return slices.Compact(callers)
}

// remainingRenderers finds the places that render or include a removed template, and then those that may.
func remainingRenderers(topics []string, g *graph.Graph) (callers []RemainingCaller) {
	var sure, possible []*graph.Edge
	for _, topic := range topics {
		some, others := g.PublishersUnder(topic)
		sure, possible = append(sure, some...), append(possible, others...)
	}
	for i, edge := range slices.Concat(sure, possible) {
		caller := RemainingCaller{Path: edge.Path, Line: int(edge.Line), Reason: "it names the template"}
		if i >= len(sure) {
			caller.Reason = "it computes a template's name"
		}
		if from := g.Symbol(edge.From); from != nil {
			caller.From = from.Qualified
		}
		if !slices.ContainsFunc(callers, func(c RemainingCaller) bool { return c.Path == caller.Path && c.Line == caller.Line }) {
			callers = append(callers, caller)
		}
	}
	return callers
}

// formerUsers returns the symbols that had an edge to a removed one, each with the least doubt among its edges.
func formerUsers(removed *change.Item, before *ledger.View) map[graph.ID]*graph.Doubt {
	users := map[graph.ID]*graph.Doubt{}
	if before == nil {
		return users
	}
	for _, s := range graph.DeclaredAt(before.Graph().SymbolsIn(removed.Path), removed.Line) {
		if s.Qualified != removed.Name {
			continue
		}
		for _, edge := range before.Graph().Into(s.ID) {
			if _, seen := users[edge.From]; !seen || edge.Doubt == nil {
				users[edge.From] = edge.Doubt
			}
		}
	}
	return users
}

// adrift lists the edges that spell a name and end at no symbol, and the calls of former users that now only guess at a namesake.
func adrift(g *graph.Graph, name string, former map[graph.ID]*graph.Doubt) []*graph.Edge {
	edges := g.Loose(name)
	for user, doubt := range former {
		for _, edge := range g.OutOf(user) {
			if doubt == nil && edge.Kind == graph.Calls && edge.Name == name && edge.To.File != 0 && edge.Doubt != nil {
				edges = append(edges, edge)
			}
		}
	}
	return edges
}

// spelt reports whether a call's function made one of that name in an earlier state too.
func spelt(before *ledger.View, call *graph.Edge) bool {
	return slices.ContainsFunc(before.Graph().OutOf(call.From), func(e *graph.Edge) bool { return e.Name == call.Name })
}
