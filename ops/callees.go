package ops

import (
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/ops/answer"
)

// CalleesResult is the calls that a symbol makes.
type CalleesResult struct {
	EdgesResult
	// External names what it calls outside the corpus, up to 50; ExternalCalls counts those call sites.
	External      []string `json:"external"`
	ExternalCalls int      `json:"external_calls"`
}

// Callees finds the calls that a function makes.
var Callees = define(Spec[CallsArgs, CalleesResult]{
	Op: Op{
		Name: "callees", Group: Navigation,
		Summary: "What a function calls",
		Doc: "One edge for each call site whose target is in the corpus; result.external names the rest. " +
			"For a class it gives the calls of all its members, and for a file those of its top-level code.",
		Example: "--name approve --depth 2",
		Limits:  []string{graphLimits[0], "calls that leave the corpus are named, and not followed"},
	},
	Run: callees,
})

func callees(e *Env, args *CallsArgs) (*CalleesResult, error) {
	roots, err := e.find(Target{args.Name, args.InFile})
	if err != nil {
		return nil, err
	}
	depth, capped := e.depth(args.Depth, 1)
	s := &traversal{edges: e.Graph().Callees, far: toEnd, depth: depth, hard: args.Mode == hard}
	if err := s.run(e, e.withMembers(roots)); err != nil {
		return nil, err
	}
	result := &CalleesResult{}
	var unresolved []answer.Site
	s.steps = slices.DeleteFunc(s.steps, func(step step) bool {
		if step.edge.Unresolved() {
			unresolved = append(unresolved, siteOf(step.edge))
		} else if step.edge.Extern != "" {
			result.External, result.ExternalCalls = append(result.External, step.edge.Extern), result.ExternalCalls+1
		}
		return step.edge.To.File == 0
	})
	slices.Sort(result.External)
	result.External = slices.Compact(result.External)
	result.External = result.External[:min(len(result.External), mostListed)]
	s.edgeFacts(e, &result.EdgesResult)
	s.note(e, capped)
	e.Note(answer.UnresolvedCall, unresolved, "calls whose target is not known")
	e.noteDamageIn(e.symbols(s.expanded))
	return result, nil
}

// withMembers adds the members of the types among some symbols.
func (e *Env) withMembers(symbols []*graph.Symbol) []*graph.Symbol {
	for _, s := range symbols {
		if s.Kind.IsType() {
			symbols = append(symbols, slices.DeleteFunc(e.ownMembers(s), func(member *graph.Symbol) bool { return slices.Contains(symbols, member) })...)
		}
	}
	return symbols
}
