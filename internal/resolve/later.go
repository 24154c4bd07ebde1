package resolve

import (
	"cmp"
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
)

// Later returns the Emitter for the edges that an analysis finds in the file being worked on, after Edges has run.
// An analysis may know more than the resolver does: which model's relation a string names, say.
func (r *Resolver) Later() *Emitter {
	if r.later == nil {
		r.later = &Emitter{r: r, file: r.home, id: graph.FileOf(r.home.Path)}
	}
	return r.later
}

// WithLater adds those edges to the file's others. A line keeps one edge to each end: the
// resolver's own, unless that is a derived use of what turns out to be called.
func (r *Resolver) WithLater(edges []graph.Edge) []graph.Edge {
	if r.later == nil {
		return edges
	}
	type ends struct {
		line     int32
		from, to graph.ID
		name     string
	}
	endsOf := func(e *graph.Edge) ends {
		if e.Unresolved() {
			return ends{line: e.Line, from: e.From, name: e.Name}
		}
		return ends{line: e.Line, from: e.From, to: e.To}
	}
	have := make(map[ends]int, len(edges))
	for i := range edges {
		have[endsOf(&edges[i])] = i
	}
	for _, e := range r.later.edges {
		if i, found := have[endsOf(&e)]; !found {
			have[endsOf(&e)], edges = len(edges), append(edges, e)
		} else if edges[i].Kind == graph.Uses && edges[i].Doubt != nil && e.Kind == graph.Calls {
			edges[i] = e
		}
	}
	slices.SortStableFunc(edges, func(a, b graph.Edge) int { return cmp.Compare(a.Line, b.Line) })
	return edges
}
