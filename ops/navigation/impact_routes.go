package navigation

import (
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/reach"
	"github.com/sworn-index/sworn/routes"
)

// policyAmong returns a symbol that decides who may use a route, and that route: a guard or a
// check function among those that a change reaches, or a changed one that makes a check.
func policyAmong(e *ops.Env, changed, reached []*graph.Symbol) (*graph.Symbol, string) {
	isChanged, isReached := ops.IDSet(changed), ops.IDSet(reached)
	type place struct {
		kind, name, at string
		line           int
	}
	seen := map[place]bool{} // many routes share a step
	for _, trace := range reach.Traces(e) {
		for _, step := range trace.Steps {
			at := place{step.Kind, step.Name, step.At, step.Line}
			if seen[at] || step.Kind != routes.Guard && step.Kind != routes.Check {
				continue
			}
			seen[at] = true
			file, line, _ := ops.CutLine(step.At)
			in := e.Graph().Enclosing(file, line)
			switch {
			case in == nil:
			case step.Kind == routes.Guard && isReached[in.ID], step.Kind == routes.Check && isChanged[in.ID]:
				return in, trace.Name()
			case step.Kind == routes.Check:
				for _, call := range e.Graph().OutOf(in.ID) {
					if int(call.Line) == step.Line && call.Name == ir.LastSegment(step.Name) && isReached[call.To] {
						return e.Graph().Symbol(call.To), trace.Name()
					}
				}
			}
		}
	}
	return nil, ""
}
