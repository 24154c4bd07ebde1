package service

import (
	"slices"

	"github.com/sworn-index/sworn/frameworks"
	"github.com/sworn-index/sworn/internal/lang"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
)

// CapabilitiesResult is what this sworn can do.
type CapabilitiesResult struct {
	answer.NoFacts
	// Operations lists their names by group.
	Operations map[ops.Group][]string `json:"operations"`
	Languages  []string               `json:"languages"`
	Frameworks []string               `json:"frameworks"`
	Projects   []string               `json:"projects"`
	Capability string                 `json:"capability"`
	// Reason says why the capability is what it is.
	Reason string `json:"reason"`
}

// ListCapabilities lists what this sworn can do.
var ListCapabilities = ops.Define(ops.Spec[ops.NoArgs, CapabilitiesResult]{
	Op: ops.Op{
		Name: "list_capabilities", Group: ops.Service, Need: ops.Stateful,
		Summary: "Operations, languages, frameworks and projects on offer",
		Doc:     "Needs no index, and builds none.",
		Limits:  []string{"it lists what sworn supports, not what the corpus uses"},
	},
	Run: listCapabilities,
})

func listCapabilities(e *ops.Env, _ *ops.NoArgs) (*CapabilitiesResult, error) {
	result := &CapabilitiesResult{Operations: map[ops.Group][]string{}, Projects: e.Projects}
	for _, op := range ops.All() {
		result.Operations[op.Group] = append(result.Operations[op.Group], op.Name)
	}
	for _, l := range lang.All {
		result.Languages = append(result.Languages, string(l.Name))
	}
	for _, a := range ledger.Analyses {
		if a.Libraries != nil {
			result.Frameworks = append(result.Frameworks, a.Libraries(frameworks.With(nil))...)
		}
	}
	slices.Sort(result.Languages)
	slices.Sort(result.Frameworks)
	result.Frameworks = slices.Compact(result.Frameworks)
	result.Capability, result.Reason = e.Capability()
	return result, nil
}
