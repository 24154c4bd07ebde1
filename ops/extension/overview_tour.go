package extension

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/ops/reach"
	"github.com/sworn-index/sworn/schema/usage"
)

// tourBytes is the room for a tour's result: with its envelope it stays under 8 KB.
const tourBytes = 6800

// tour fills a result with the first of each aspect, as many as there is room for.
func (s *survey) tour(query string, result *OverviewResult) {
	const mostLayers, mostOfEach = 14, 10
	layers, dependencies := s.layers(mostLayers)
	entries, hotspots, api := s.entryPoints(query), s.ranked("hotspots", query), s.ranked("public_api", query)
	project := Detect(s.Env)
	project.Migrations = project.Migrations[:min(len(project.Migrations), 3)]
	result.Layers, result.Project = layers, &project
	result.Counts = map[string]int{"layers": len(dependencies), "entrypoints": len(entries), "hotspots": len(hotspots), "public_api": len(api)}
	if query == "" {
		entries = s.widestFirst(entries)
	}
	result.Flows = s.flows(entries)
	// The public API is shown by the types and functions that the hotspots leave out.
	api = slices.DeleteFunc(api, func(m *Landmark) bool {
		return m.symbol.Parent.Parent != nil || m.symbol.Kind.IsData() ||
			slices.ContainsFunc(hotspots[:min(len(hotspots), mostOfEach)], func(h *Landmark) bool { return h.symbol == m.symbol })
	})
	for each := mostOfEach; each >= 0; each-- {
		result.Facts = answer.Facts[*Landmark]{}
		for _, marks := range [][]*Landmark{entries, dependencies, hotspots, api} {
			for _, mark := range marks[:min(len(marks), each)] {
				result.Add(mark)
			}
		}
		if encoded, _ := answer.JSON(result); len(encoded) <= tourBytes {
			return
		}
	}
	result.Layers = nil // names so long that even these do not fit
}

// widestFirst orders entry points by how much they run, with the kinds taking turns.
func (s *survey) widestFirst(entries []*Landmark) []*Landmark {
	reach := map[*Landmark]int{}
	for _, entry := range entries {
		if entry.symbol != nil {
			reach[entry] = len(s.reachFrom(entry.symbol, 3).Steps)
		}
	}
	slices.SortStableFunc(entries, func(a, b *Landmark) int { return reach[b] - reach[a] })
	turn, taken := map[*Landmark]int{}, map[string]int{}
	for _, entry := range entries {
		if turn[entry] = taken[entry.Kind]; reach[entry] < 5 { // a small script is no way into the project
			turn[entry] = len(entries)
		} else if entry.Kind == "route" {
			turn[entry] /= 2
		}
		taken[entry.Kind]++
	}
	slices.SortStableFunc(entries, func(a, b *Landmark) int { return turn[a] - turn[b] })
	return entries
}

// reachFrom follows the stated calls within the corpus.
func (s *survey) reachFrom(start *graph.Symbol, depth int) *reach.Traversal {
	t := &reach.Traversal{Far: reach.ToEnd, Depth: depth, Hard: true, Edges: func(id graph.ID) []*graph.Edge {
		return slices.DeleteFunc(slices.Clone(s.Graph().OutOf(id)), func(e *graph.Edge) bool { return e.Kind != graph.Calls || e.To.File == 0 })
	}}
	_ = t.Run(s.Env, s.WithMembers([]*graph.Symbol{start})) // overview checks the context at its end
	return t
}

// flows tells what the first entry points run, leaving out those that mostly repeat an earlier one.
func (s *survey) flows(entries []*Landmark) (flows []string) {
	const most, mostTried = 4, 40
	var told []*graph.Symbol
	for _, entry := range entries[:min(len(entries), mostTried)] {
		if entry.symbol == nil || len(flows) == most {
			continue
		}
		chain := s.heaviestChain(entry.symbol)
		fresh := slices.DeleteFunc(slices.Clone(chain), func(symbol *graph.Symbol) bool { return slices.Contains(told, symbol) })
		if len(chain) > 1 && 2*len(fresh) > len(chain) {
			flows, told = append(flows, s.tell(entry, chain)), append(told, fresh...)
		}
	}
	return flows
}

// heaviestChain follows the stated calls that lead to most code and tables.
func (s *survey) heaviestChain(start *graph.Symbol) []*graph.Symbol {
	const longest = 5
	chain := []*graph.Symbol{start}
	for len(chain) < longest {
		var next *graph.Symbol
		heaviest := -1
		for _, step := range s.reachFrom(chain[len(chain)-1], 1).Steps {
			to := s.Graph().Symbol(step.Edge.To)
			if weight := len(s.reachFrom(to, 3).Steps) + 5*len(usage.In(s.Index, to.ID)); weight > heaviest && !slices.Contains(chain, to) && to.Kind != ir.Constructor && !to.Kind.IsType() {
				next, heaviest = to, weight
			}
		}
		if next == nil {
			break
		}
		chain = append(chain, next)
	}
	return chain
}

// tell writes an entry point's chain of calls, and the tables that it uses.
func (s *survey) tell(entry *Landmark, chain []*graph.Symbol) string {
	var names []string
	var tables ops.Listing
	for _, symbol := range chain {
		names = append(names, strings.TrimPrefix(ops.OwnerName(symbol)+"."+symbol.Name, "."))
		for _, use := range usage.In(s.Index, symbol.ID) {
			tables.Add(use.Name())
		}
	}
	flow := strings.Join(names, " → ")
	if entry.Kind == "route" {
		flow = entry.Name + " → " + flow
	}
	if len(tables.First) > 0 {
		flow += fmt.Sprintf(" (tables: %s)", strings.Join(tables.First[:min(len(tables.First), 4)], ", "))
	}
	return ops.Shorten(flow, 300)
}
