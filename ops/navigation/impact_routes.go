package navigation

import (
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/reach"
	"github.com/sworn-index/sworn/routes"
)

// routesReached returns the routes that a change reaches, the nearest first: those that run a
// changed or affected symbol, and those that changed code registers or gives middleware.
func routesReached(e *ops.Env, s *subject, steps []reach.Step) []routes.Route {
	all := routes.All(e.Index)
	if len(all) == 0 {
		return nil
	}
	finder := reach.NewEntryFinder(e, 0)
	var names []string
	add := func(entries []reach.EntryPoint) {
		for _, entry := range entries {
			names = append(names, entry.Name)
		}
	}
	for _, root := range s.roots {
		add(finder.RoutesTo(root))
	}
	roots := ops.IDSet(s.roots)
	changed := func(path string, line int) bool {
		in := e.Graph().Enclosing(path, line)
		return in != nil && roots[in.ID]
	}
	for i := range all {
		attached := slices.ContainsFunc(finder.AttachedTo(&all[i]), func(step routes.Step) bool { return changed(step.Path, step.Line) })
		if attached || changed(all[i].Path, all[i].Line) || roots[all[i].HandlerID] {
			names = append(names, all[i].Name())
		}
	}
	for _, step := range steps {
		from := e.Graph().Symbol(step.Edge.From)
		add(finder.RoutesAround(from, int(step.Edge.Line)))
		add(finder.RoutesTo(from))
	}
	rank := map[string]int{}
	for i, name := range slices.Backward(names) {
		rank[name] = i + 1
	}
	all = slices.DeleteFunc(all, func(r routes.Route) bool { return rank[r.Name()] == 0 })
	slices.SortStableFunc(all, func(a, b routes.Route) int { return rank[a.Name()] - rank[b.Name()] })
	return all
}

// policyAmong returns a symbol that decides who may use a route, and that route: a guard or a
// check function among those that a change reaches, or a changed one that makes a check.
func policyAmong(e *ops.Env, changed, reached []*graph.Symbol) (*graph.Symbol, string) {
	isChanged, isReached := ops.IDSet(changed), ops.IDSet(reached)
	for _, trace := range reach.Traces(e) {
		for _, step := range trace.Steps {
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
