package ops

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/markup"
	"github.com/sworn-index/sworn/ops/answer"
)

// PathArgs are the arguments of path.
type PathArgs struct {
	From  string `json:"from,omitempty" doc:"the symbol to start at" required:"yes" names:"symbol"`
	To    string `json:"to,omitempty" doc:"the symbol to reach" required:"yes" names:"symbol"`
	Mode  string `json:"mode,omitempty" doc:"hard keeps to stated edges" enum:"all,hard" default:"all"`
	Focus string `json:"focus,omitempty" doc:"which edges to follow" enum:"execution,types,all" default:"execution"`
	Common
}

// PathResult is a chain of edges. Each fact's depth is its place in the chain.
type PathResult struct {
	EdgesResult
	// Found is false when no path is known; the residual then says what could hide one. Proven is set when every edge is stated.
	Found  bool `json:"found"`
	Proven bool `json:"proven"`
	// Chain names the symbols in order.
	Chain []string `json:"chain"`
}

// Describe implements answer.Describer.
func (r *PathResult) Describe() string {
	if !r.Found {
		return "no known path"
	}
	return strings.Join(r.Chain, "\n  → ")
}

// Path finds how one symbol reaches another.
var Path = define(Spec[PathArgs, PathResult]{
	Op: Op{
		Name: "path", Group: Extension,
		Summary: "How one symbol reaches another",
		Doc: "The shortest chain of stated edges or, if there is none, the shortest of any. Execution follows calls and functions " +
			"that are handed on as values; types follows inheritance and the types that code names. A type or file stands for all that it declares.",
		Example: "--from approve --to audit_log",
		Limits:  graphLimits,
	},
	Run:     findPath,
	Formats: map[string]func(*answer.Head, *PathResult) string{"mermaid": drawPath},
})

func findPath(e *Env, args *PathArgs) (*PathResult, error) {
	from, err := e.find(Target{Name: args.From})
	if err != nil {
		return nil, err
	}
	to, err := e.find(Target{Name: args.To})
	if err != nil {
		return nil, err
	}
	from, to = e.withParts(from), e.withParts(to)
	s := &traversal{edges: e.along(args.Focus), far: toEnd, depth: math.MaxInt, hard: args.Mode == hard}
	if err := s.run(e, from); err != nil {
		return nil, err
	}
	chain := s.chainTo(from, to)
	result := &PathResult{Found: chain != nil, Proven: chain != nil}
	for i, edge := range chain {
		fact := e.edgeFact(edge, edge.Doubt)
		if fact.Depth = i + 1; i == 0 || result.Chain[len(result.Chain)-1] != fact.From {
			result.Chain = append(result.Chain, fact.From)
		}
		result.Chain, result.Proven = append(result.Chain, fact.To), result.Proven && edge.Doubt == nil
		result.Add(fact)
	}
	if chain == nil {
		return result, e.noteHiddenPath(s, to, args.Focus)
	}
	return result, nil
}

// along returns the edges that a focus follows out of a symbol.
func (e *Env) along(focus string) func(graph.ID) []*graph.Edge {
	return func(id graph.ID) []*graph.Edge {
		var edges []*graph.Edge
		if focus != "types" {
			edges = e.Graph().Callees(id)
		}
		from := []graph.ID{id}
		if s := e.Graph().Symbol(id); s.Kind.IsType() && focus != "" && focus != "execution" {
			for _, member := range e.ownMembers(s) {
				from = append(from, member.ID)
			}
		}
		for _, id := range from {
			for _, edge := range e.Graph().OutOf(id) {
				to := e.Graph().Symbol(edge.To)
				if to == nil || edge.Kind == graph.Calls {
					continue
				}
				if value := edge.Kind == graph.Uses && to.Kind.IsCallable(); focus == "all" || value && focus != "types" || focus == "types" && (to.Kind.IsType() || edge.Kind == graph.Overrides) {
					edges = append(edges, edge)
				}
			}
		}
		return edges
	}
}

// chainTo returns the best chain that the search found to any of some symbols, or nil.
func (s *traversal) chainTo(from, to []*graph.Symbol) []*graph.Edge {
	goal := idSet(to)
	last := slices.IndexFunc(s.steps, func(step step) bool { return goal[step.edge.To] })
	if last < 0 {
		return nil
	}
	// Walk back by the first step into each symbol: the stated ones come first, each kind by depth.
	into := map[graph.ID]int{}
	for i := last; i >= 0; i-- {
		into[s.steps[i].edge.To] = i
	}
	starts := idSet(from)
	var chain []*graph.Edge
	for at := s.steps[last]; ; at = s.steps[into[at.from]] {
		if chain = append(chain, at.edge); starts[at.from] {
			slices.Reverse(chain)
			return chain
		}
	}
}

func idSet(symbols []*graph.Symbol) map[graph.ID]bool {
	set := make(map[graph.ID]bool, len(symbols))
	for _, s := range symbols {
		set[s.ID] = true
	}
	return set
}

// noteHiddenPath notes what, among all that the start reaches, could lead on to the goal unseen.
func (e *Env) noteHiddenPath(forward *traversal, to []*graph.Symbol, focus string) error {
	forward.note(e, false)
	reached := e.symbols(forward.expanded)
	e.noteDamageIn(reached)
	if focus == "types" {
		return nil
	}
	back := &traversal{edges: e.runners, far: fromEnd, depth: math.MaxInt}
	if err := back.run(e, to); err != nil {
		return err
	}
	names := namesOf(e.symbols(back.expanded))
	asValue := slices.ContainsFunc(back.steps, func(s step) bool { return s.edge.Kind == graph.Uses })
	var sites []answer.Site
	for _, step := range forward.steps {
		if _, named := slices.BinarySearch(names, step.edge.Name); step.edge.Unresolved() && (named || step.edge.Name == "" || asValue && len(e.Graph().Named(step.edge.Name)) == 0) {
			sites = append(sites, siteOf(step.edge))
		}
	}
	e.Note(answer.UnresolvedCall, sites, fmt.Sprintf("calls whose target is not known, among the %s that the start reaches, could lead on to the goal", counted(len(reached), "symbol")))
	e.noteUnread(to, namesOf(to))
	return nil
}

func drawPath(head *answer.Head, r *PathResult) string {
	chart := &markup.Flowchart{}
	for _, edge := range slices.SortedFunc(slices.Values(slices.Concat(r.Stated, r.Derived)), func(a, b *answer.Edge) int { return a.Depth - b.Depth }) {
		chart.Arrow(edge.From, edge.To, edge.Kind, edge.Reason != "")
	}
	if !r.Found {
		chart.Node("no known path")
	}
	return drawn(head, chart)
}
