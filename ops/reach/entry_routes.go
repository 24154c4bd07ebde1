package reach

import (
	"fmt"
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/routes"
)

func routeEntry(r *routes.Route) EntryPoint {
	return EntryPoint{Kind: EntryRoute, Name: r.Name(), Doubt: r.Doubt}
}

// routesThrough lists the routes for which a symbol, or a closure in it, is the handler or middleware.
func (f *EntryFinder) routesThrough(id graph.ID) []routes.Route {
	return f.routes.Get(id, func() []routes.Route { return routes.Through(f.Index, id) })
}

type tracesKey struct{}

// Traces returns every route with its steps, decoded once for each revision. They are shared: do not change them.
func Traces(e *ops.Env) []routes.Trace {
	return resolve.Shared(e.Index.Program(), tracesKey{}, func() []routes.Trace { return routes.Traces(e.Index) })
}

// AttachedTo returns a route's middleware and handler, without the checks that the handler makes.
func (f *EntryFinder) AttachedTo(r *routes.Route) []routes.Step {
	if f.steps == nil {
		f.steps = map[routeKey][]routes.Step{}
		for _, t := range Traces(f.Env) {
			f.steps[keyOf(&t.Route)] = slices.DeleteFunc(slices.Clone(t.Steps), func(step routes.Step) bool { return step.Kind == routes.Check })
		}
	}
	return f.steps[keyOf(r)]
}

type routeKey struct {
	name string
	at   answer.Site
}

func keyOf(r *routes.Route) routeKey {
	return routeKey{r.Name(), answer.Site{Path: r.Path, Line: r.Line}}
}

func holds(s *graph.Symbol, path string, line int) bool {
	return path == s.Path && int(s.StartLine) <= line && line <= int(s.EndLine)
}

// RoutesTo returns the routes that run a symbol itself. The code that registers a route, or attaches its middleware, is not run by it.
func (f *EntryFinder) RoutesTo(s *graph.Symbol) (entries []EntryPoint) {
	for _, r := range f.routesThrough(s.ID) {
		runs := r.HandlerAt == s.At() && r.Handler != "closure"
		if r.HandlerID != s.ID {
			steps := f.AttachedTo(&r)
			isStep := s.Kind.IsCallable() && slices.ContainsFunc(steps, func(step routes.Step) bool { return step.At == s.At() }) // a decorator in it may attach it
			attaches := holds(s, r.Path, r.Line) || slices.ContainsFunc(steps, func(step routes.Step) bool { return holds(s, step.Path, step.Line) })
			runs = s.Kind != ir.FileDecl && (!attaches || isStep && !holds(s, r.Path, r.Line))
		}
		if runs {
			entries = append(entries, routeEntry(&r))
		}
	}
	return entries
}

var aroundRequest = graph.Plausible.Because("the framework runs this around requests, and may do so for this route")

// routesHookedBy returns the routes in a symbol's language, if the models say that it runs around requests.
func (f *EntryFinder) routesHookedBy(s *graph.Symbol) (entries []EntryPoint) {
	if !s.Kind.IsCallable() || !slices.ContainsFunc(f.knownWays(s), func(way Way) bool { return way.Kind == "request_hook" }) {
		return nil
	}
	for _, t := range Traces(f.Env) {
		if file := f.Index.Manifest.Find(t.Path); file != nil && file.Lang.Family() == s.Lang.Family() {
			entries = append(entries, EntryPoint{Kind: EntryRoute, Name: t.Name(), Doubt: aroundRequest.Weaker(t.Doubt)})
		}
	}
	return entries
}

// RoutesAround returns the routes whose handler or middleware is a closure around a line of a symbol.
func (f *EntryFinder) RoutesAround(s *graph.Symbol, line int) []EntryPoint {
	return slices.Clip(f.closures.Get(s.ID, func() map[int][]EntryPoint { return f.routesByLine(s) })[line])
}

// routesByLine gives RoutesAround for every line of a symbol.
func (f *EntryFinder) routesByLine(s *graph.Symbol) map[int][]EntryPoint {
	through := f.routesThrough(s.ID)
	if len(through) == 0 || f.Index.File(s.Path) == nil {
		return nil
	}
	closures := map[string][]*ir.Decl{}
	for _, d := range f.Index.File(s.Path).Decls {
		if at := fmt.Sprintf("%s:%d", s.Path, d.Line); d.Kind == ir.Closure {
			closures[at] = append(closures[at], d)
		}
	}
	entries := map[int][]EntryPoint{}
	for _, r := range through {
		if r.HandlerAt == s.At() && r.Handler != "closure" {
			continue
		}
		lines := map[int]bool{}
		for _, step := range f.AttachedTo(&r) {
			for _, d := range closures[step.At] {
				for line := int(d.StartLine); line <= int(d.EndLine); line++ {
					lines[line] = true
				}
			}
		}
		for line := range lines {
			entries[line] = append(entries[line], routeEntry(&r))
		}
	}
	return entries
}

// noteRouteGaps notes the registration that could not be followed, since it may hide routes that reach a symbol.
func (f *EntryFinder) noteRouteGaps() {
	var sites []answer.Site
	for _, gap := range routes.Gaps(f.Index) {
		sites = append(sites, answer.Site{Path: gap.Path, Line: gap.Line})
	}
	f.Note(answer.Unsupported, sites, "routes that are registered here could not be followed, and may reach this code too")
}
