package resolve

import "github.com/sworn-index/sworn/internal/graph"

// The doubts that all languages share. docs/figures.md says which confidences are measured
// against a compiler or type checker, and how; the others are estimates.
var (
	Commented      = &graph.Doubt{Reason: "type from a doc comment", Confidence: 0.9}
	Annotated      = &graph.Doubt{Reason: "type from an annotation that is not enforced", Confidence: 0.99}
	Inferred       = &graph.Doubt{Reason: "type inferred from what a function returns", Confidence: 0.9}
	AssignedField  = &graph.Doubt{Reason: "type inferred from what is assigned to a field", Confidence: 0.94}
	MayBeRewritten = &graph.Doubt{Reason: "the variable may have been written elsewhere", Confidence: 0.8}
	OneOfSeveral   = &graph.Doubt{Reason: "one of several possible targets", Confidence: 0.9}
	OutsideMayHide = &graph.Doubt{Reason: "a supertype outside the corpus may declare it first", Confidence: 0.8}
	NameOnly       = &graph.Doubt{Reason: "receiver unknown; the only method of this name", Confidence: 0.7}
	NamedNotCalled = &graph.Doubt{Reason: "named as a callable, to be called elsewhere", Confidence: 0.9}
	ByFramework    = &graph.Doubt{Reason: "called by a framework or the runtime", Confidence: 0.9}
	LoadedByTests  = &graph.Doubt{Reason: "declared in a file that only tests load", Confidence: 0.3}
	SyntaxError    = &graph.Doubt{Reason: "the code around it has a syntax error", Confidence: 0.6}
)
