package ops

import (
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/ops/answer"
)

// EdgesResult is a result of edges alone.
type EdgesResult struct {
	answer.Facts[*answer.Edge]
}

// Hard is the mode that keeps to stated edges.
const Hard = "hard"

// GraphLimits are the limits of every operation that follows edges.
var GraphLimits = []string{
	"static analysis: calls built by eval, reflection or computed names are not seen",
	"code outside the corpus, such as a framework or a dependency, may call in unseen",
}

// NameOf returns a symbol's qualified name.
func (e *Env) NameOf(id graph.ID) string {
	if s := e.Graph().Symbol(id); s != nil {
		return s.Qualified
	}
	return ""
}

// EdgeFact makes a fact of an edge; doubt is the edge's own or that of the way to it.
func (e *Env) EdgeFact(edge *graph.Edge, doubt *graph.Doubt) *answer.Edge {
	fact := &answer.Edge{
		UID: edge.UID(), Kind: edge.Kind.String(), From: e.NameOf(edge.From), To: edge.Extern,
		Fact: FactAt(edge.Path, edge.Line, doubt),
	}
	if to := e.Graph().Symbol(edge.To); to != nil {
		fact.To, fact.ToAt = to.Qualified, to.At()
	}
	return fact
}
