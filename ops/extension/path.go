package extension

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/markup"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/ops/reach"
	"github.com/sworn-index/sworn/routes"
	"github.com/sworn-index/sworn/schema"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/usage"
)

// PathArgs are the arguments of path.
type PathArgs struct {
	From  string `json:"from,omitempty" doc:"the symbol to start at" required:"yes" names:"symbol"`
	To    string `json:"to,omitempty" doc:"the symbol or table to reach" required:"yes" names:"symbol"`
	Mode  string `json:"mode,omitempty" doc:"hard keeps to stated edges" enum:"all,hard" default:"all"`
	Focus string `json:"focus,omitempty" doc:"which edges to follow" enum:"execution,types,all" default:"execution"`
	ops.Common
}

// PathResult is a chain of edges. Each fact's depth is its place in the chain.
type PathResult struct {
	ops.EdgesResult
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
var Path = ops.Define(ops.Spec[PathArgs, PathResult]{
	Op: ops.Op{
		Name: "path", Group: ops.Extension,
		Summary: "How one symbol reaches another",
		Doc: "The shortest chain of stated edges or, if there is none, the shortest of any. Execution follows calls and functions " +
			"that are handed on as values; types follows inheritance and the types that code names. A type or file stands for all that it declares. " +
			"An HTTP request leads to its route's handler. The goal may be a table, written table:NAME if a symbol has its name.",
		Example: "--from approve --to audit_log",
		Limits:  ops.GraphLimits,
	},
	Run:     findPath,
	Formats: map[string]func(*answer.Head, *PathResult) string{"mermaid": drawPath},
})

func findPath(e *ops.Env, args *PathArgs) (*PathResult, error) {
	from, err := e.Find(ops.Target{Name: args.From})
	if err != nil {
		return nil, err
	}
	to, uses, err := goalOf(e, args.To)
	if err != nil {
		return nil, err
	}
	from = e.WithParts(from)
	edges := along(e, args.Focus)
	s := &reach.Traversal{Edges: func(id graph.ID) []*graph.Edge { return append(slices.Clip(edges(id)), uses[id]...) }, Far: reach.ToEnd, Depth: math.MaxInt, Hard: args.Mode == ops.Hard}
	if err := s.Run(e, from); err != nil {
		return nil, err
	}
	goal := ops.IDSet(to)
	chain := chainTo(s, from, func(edge *graph.Edge) bool {
		return uses == nil && goal[edge.To] || slices.Contains(uses[edge.From], edge)
	})
	result := &PathResult{Found: chain != nil, Proven: chain != nil}
	for i, edge := range chain {
		fact := e.EdgeFact(edge, edge.Doubt)
		if fact.Depth = i + 1; i == 0 || result.Chain[len(result.Chain)-1] != fact.From {
			result.Chain = append(result.Chain, fact.From)
		}
		result.Chain, result.Proven = append(result.Chain, fact.To), result.Proven && edge.Doubt == nil
		result.Add(fact)
	}
	if chain == nil {
		if uses != nil {
			noteDynamicSQL(e, s.Expanded)
		}
		return result, noteHiddenPath(e, s, to, args.Focus)
	}
	return result, nil
}

// goalOf returns the symbols that a name stands for. For a table those are its users, each with an edge to it for every use.
func goalOf(e *ops.Env, name string) (symbols []*graph.Symbol, uses map[graph.ID][]*graph.Edge, err error) {
	target := ops.Target{Name: name}
	if named, err := e.Match(e.Graph(), target); err != nil {
		return nil, nil, err
	} else if len(named) == 0 || strings.HasPrefix(name, tablePrefix) {
		if symbols, uses = usersOf(e, strings.TrimPrefix(name, tablePrefix)); uses != nil {
			return symbols, uses, nil
		}
	}
	symbols, err = e.Find(target)
	return e.WithParts(symbols), nil, err
}

// tablePrefix marks a name as a table's, where a symbol has it too.
const tablePrefix = "table:"

// usersOf returns nil for a table that neither a schema nor any code knows.
func usersOf(e *ops.Env, table string) (symbols []*graph.Symbol, uses map[graph.ID][]*graph.Edge) {
	name, known := catalog.Name{Name: table}, catalog.New("")
	having := schema.Having(schema.Sources(e.Index), table)
	if len(having) > 0 {
		known = having[0].Catalog
		name = known.Find(table)[0].Name
	}
	found, _ := usage.Of(e.Index, known, name)
	if len(found)+len(having) == 0 {
		return nil, nil
	}
	uses = map[graph.ID][]*graph.Edge{}
	for _, u := range found {
		s := e.Graph().Symbol(u.In)
		if s == nil || u.ColumnsOnly {
			continue
		}
		if uses[u.In] == nil {
			symbols = append(symbols, s)
		}
		uses[u.In] = append(uses[u.In], &graph.Edge{Kind: graph.Uses, Path: u.Path, Line: int32(u.Line), From: u.In, Extern: name.String(), Doubt: u.Doubt})
	}
	return symbols, uses
}

// noteDynamicSQL notes the statements of some symbols whose table is not known.
func noteDynamicSQL(e *ops.Env, reached []graph.ID) {
	var sites []answer.Site
	for _, id := range reached {
		for _, u := range usage.In(e.Index, id) {
			if u.Dynamic() {
				sites = append(sites, answer.Site{Path: u.Path, Line: u.Line})
			}
		}
	}
	e.Note(answer.DynamicSQL, sites, "SQL that the start reaches, and whose table is not known")
}

// along returns the edges that a focus follows out of a symbol.
func along(e *ops.Env, focus string) func(graph.ID) []*graph.Edge {
	return func(id graph.ID) []*graph.Edge {
		var edges []*graph.Edge
		if focus != "types" {
			edges = reach.Callees(e)(id)
		}
		from := []graph.ID{id}
		if s := e.Graph().Symbol(id); s.Kind.IsType() && focus != "" && focus != "execution" {
			for _, member := range e.OwnMembers(s) {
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

// chainTo returns the best chain that the search found to an edge that ends at the goal, or nil.
func chainTo(s *reach.Traversal, from []*graph.Symbol, arrives func(*graph.Edge) bool) []*graph.Edge {
	last := slices.IndexFunc(s.Steps, func(step reach.Step) bool { return arrives(step.Edge) })
	if last < 0 {
		return nil
	}
	// Walk back by the first step into each symbol: the stated ones come first, each kind by depth.
	into := map[graph.ID]int{}
	for i := last; i >= 0; i-- {
		into[s.Steps[i].Edge.To] = i
	}
	starts := ops.IDSet(from)
	var chain []*graph.Edge
	for at := s.Steps[last]; ; at = s.Steps[into[at.From]] {
		if chain = append(chain, at.Edge); starts[at.From] {
			slices.Reverse(chain)
			return chain
		}
	}
}

// noteHiddenPath notes what, among all that the start reaches, could lead on to the goal unseen.
func noteHiddenPath(e *ops.Env, forward *reach.Traversal, to []*graph.Symbol, focus string) error {
	forward.Note(e, false)
	reached := e.Symbols(forward.Expanded)
	e.NoteDamageIn(reached)
	if focus == "types" {
		return nil
	}
	back := &reach.Traversal{Edges: reach.WithRequestsTo(e, e.Runners), Far: reach.FromEnd, Depth: math.MaxInt}
	if err := back.Run(e, to); err != nil {
		return err
	}
	names := ops.NamesOf(e.Symbols(back.Expanded))
	asValue := slices.ContainsFunc(back.Steps, func(s reach.Step) bool { return s.Edge.Kind == graph.Uses })
	var sites []answer.Site
	for _, step := range forward.Steps {
		if _, named := slices.BinarySearch(names, step.Edge.Name); step.Edge.Unresolved() && (named || step.Edge.Name == "" || asValue && len(e.Graph().Named(step.Edge.Name)) == 0) {
			sites = append(sites, ops.SiteOf(step.Edge))
		}
	}
	e.Note(answer.UnresolvedCall, sites, fmt.Sprintf("calls whose target is not known, among the %s that the start reaches, could lead on to the goal", ops.Counted(len(reached), "symbol")))
	if slices.ContainsFunc(back.Expanded, func(id graph.ID) bool { return len(routes.Through(e.Index, id)) > 0 }) {
		reach.NoteUnknownURLs(e, forward.Expanded)
	}
	reach.NoteWaysIn(e, to)
	e.NoteUnread(to, ops.NamesOf(to))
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
	return ops.Drawn(head, chart)
}
