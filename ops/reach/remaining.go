package reach

import (
	"bytes"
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
	former, lines := formerUsers(removed, before)
	lineNow := after.LineReader(longestLine)
	whole := graph.ParseQuery(removed.Name)
	var callers []RemainingCaller
	for _, edge := range adrift(g, name, former) {
		_, used := former[edge.From]
		caller := RemainingCaller{Path: edge.Path, Line: int(edge.Line)}
		// A call on an unknown receiver counts as external once nothing has its name, which the removal may have caused.
		lost := edge.Extern == "" || strings.HasPrefix(edge.Extern, "?")
		switch {
		case after.Manifest.Find(edge.Path).Lang.Family() != removed.Lang.Family():
			continue
		case !lost && spellsWhole(edge.Extern, removed) && (used || before == nil || !spelt(before, edge)):
		case lost && lines[useOf(edge, lineNow)] && meansTheSame(edge, removed, before, after):
		case used:
			caller.Reason = "it may have meant the symbol before"
		case !lost && before == nil && whole.MatchesExtern(edge.Extern):
			caller.Reason = "a use of this name, whose target is not in the corpus"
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

// NamesTemplate is the reason of a place that spells the name of a removed template.
const NamesTemplate = "it names the template"

// remainingRenderers finds the places that render or include a removed template, and then those that may.
func remainingRenderers(topics []string, g *graph.Graph) (callers []RemainingCaller) {
	var sure, possible []*graph.Edge
	for _, topic := range topics {
		some, others := g.PublishersUnder(topic)
		sure, possible = append(sure, some...), append(possible, others...)
	}
	for i, edge := range slices.Concat(sure, possible) {
		caller := RemainingCaller{Path: edge.Path, Line: int(edge.Line), Reason: NamesTemplate}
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

// longestLine bounds the text by which a use is known again. Longer lines are packed code, in which it would tell nothing.
const longestLine = 400

// use identifies a place across two states, although lines move: by its function and its line's text.
type use struct {
	from graph.ID
	text string
}

func useOf(edge *graph.Edge, lineAt func(path string, line int) string) use {
	return use{edge.From, strings.TrimSpace(lineAt(edge.Path, int(edge.Line)))}
}

// spellsWhole reports whether an outside name is a removed symbol's whole name, and no other symbol can have that name.
// A bare name in a language of modules, as in JavaScript, is that of any namesake too.
func spellsWhole(extern string, removed *change.Item) bool {
	traits := removed.Lang.Traits()
	name, _, _ := strings.Cut(removed.Name, "(")
	a, b := graph.Dotted(extern), graph.Dotted(name)
	return (traits.GlobalNames || name != removed.Local) && (a == b || traits.FoldsCase && strings.EqualFold(a, b))
}

// meansTheSame reports whether a use whose line is unchanged has not been pointed at a namesake by an edit elsewhere in its file.
func meansTheSame(edge *graph.Edge, removed *change.Item, before, after *ledger.View) bool {
	if edge.To.File == 0 || bytes.Equal(before.Text(edge.Path), after.Text(edge.Path)) {
		return true
	}
	owner := strings.TrimSuffix(graph.Dotted(removed.Name), "."+removed.Short())
	return slices.ContainsFunc(after.Graph().SymbolsIn(removed.Path), func(s graph.Symbol) bool {
		return s.Kind.IsType() && graph.Dotted(s.Qualified) == owner
	})
}

// formerUsers returns the symbols that had an edge to a removed one, each with the least doubt among its edges,
// and the uses that surely meant it.
func formerUsers(removed *change.Item, before *ledger.View) (users map[graph.ID]*graph.Doubt, sure map[use]bool) {
	users, sure = map[graph.ID]*graph.Doubt{}, map[use]bool{}
	if before == nil {
		return users, sure
	}
	lineAt := before.LineReader(longestLine)
	for _, s := range graph.DeclaredAt(before.Graph().SymbolsIn(removed.Path), removed.Line) {
		if s.Qualified != removed.Name {
			continue
		}
		for _, edge := range before.Graph().Into(s.ID) {
			if _, seen := users[edge.From]; !seen || edge.Doubt == nil {
				users[edge.From] = edge.Doubt
			}
			if at := useOf(edge, lineAt); edge.Doubt == nil && len(at.text) < longestLine/2 {
				sure[at] = true
			}
		}
	}
	return users, sure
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
