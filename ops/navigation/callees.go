package navigation

import (
	"slices"

	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/ops/reach"
)

// CalleesResult is the calls that a symbol makes.
type CalleesResult struct {
	ops.EdgesResult
	// External names what it calls outside the corpus, up to 50; ExternalCalls counts those call sites.
	External      []string `json:"external"`
	ExternalCalls int      `json:"external_calls"`
}

// Callees finds the calls that a function makes.
var Callees = ops.Define(ops.Spec[CallsArgs, CalleesResult]{
	Op: ops.Op{
		Name: "callees", Group: ops.Navigation,
		Summary: "What a function calls",
		Doc: "One edge for each call site whose target is in the corpus; result.external names the rest. An HTTP request leads to the handler of the route that its URL fits. " +
			"For a class it gives the calls of all its members, and for a file those of its top-level code.",
		Example: "--name approve --depth 2",
		Limits:  []string{ops.GraphLimits[0], "calls that leave the corpus are named, and not followed"},
	},
	Run: callees,
})

func callees(e *ops.Env, args *CallsArgs) (*CalleesResult, error) {
	roots, err := e.Find(ops.Target{Name: args.Name, InFile: args.InFile})
	if err != nil {
		return nil, err
	}
	depth, capped := e.Depth(args.Depth, 1)
	s := &reach.Traversal{Edges: reach.Callees(e), Far: reach.ToEnd, Depth: depth, Hard: args.Mode == ops.Hard}
	if err := s.Run(e, e.WithMembers(roots)); err != nil {
		return nil, err
	}
	result := &CalleesResult{}
	var unresolved []answer.Site
	s.Steps = slices.DeleteFunc(s.Steps, func(step reach.Step) bool {
		if step.Edge.Unresolved() {
			unresolved = append(unresolved, ops.SiteOf(step.Edge))
		} else if step.Edge.Extern != "" {
			result.External, result.ExternalCalls = append(result.External, step.Edge.Extern), result.ExternalCalls+1
		}
		return step.Edge.To.File == 0
	})
	slices.Sort(result.External)
	result.External = slices.Compact(result.External)
	result.External = result.External[:min(len(result.External), ops.MostListed)]
	s.EdgeFacts(e, &result.EdgesResult)
	s.Note(e, capped)
	e.Note(answer.UnresolvedCall, unresolved, "calls whose target is not known")
	reach.NoteUnknownURLs(e, s.Expanded)
	e.NoteDamageIn(e.Symbols(s.Expanded))
	return result, nil
}
