package resolve

import "github.com/sworn-index/sworn/internal/graph"

// The doubts that all languages share. docs/figures.md says which confidences are measured
// against a compiler or type checker, and how; the others are estimates.
var (
	Commented      = graph.Usual.Because("type from a doc comment")
	Annotated      = graph.Hinted.Because("type from an annotation that is not enforced")
	Inferred       = graph.Usual.Because("type inferred from what a function returns")
	AssignedField  = graph.Assigned.Because("type inferred from what is assigned to a field")
	MayBeRewritten = graph.Likely.Because("the variable may have been written elsewhere")
	OneOfSeveral   = graph.Usual.Because("one of several possible targets")
	OutsideMayHide = graph.Likely.Because("a supertype outside the corpus may declare it first")
	NameOnly       = graph.Probable.Because("receiver unknown; the only method of this name")
	NamedNotCalled = graph.Usual.Because("named as a callable, to be called elsewhere")
	ByFramework    = graph.Usual.Because("called by a framework or the runtime")
	LoadedByTests  = graph.Unlikely.Because("declared in a file that only tests load")
	SyntaxError    = graph.Plausible.Because("the code around it has a syntax error")
)
