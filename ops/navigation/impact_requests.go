package navigation

import (
	"context"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/parallel"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/reach"
	"github.com/sworn-index/sworn/routes"
)

// Tests of a web application reach their code through a URL, which no call edge shows.

var byRequest = graph.Probable.Because("the test requests a URL that fits an affected route")

// requestsOf returns an edge from each call in a test that requests one of some routes. Its Extern is the route.
func requestsOf(e *ops.Env, wanted []routes.Route) (edges []*graph.Edge) {
	if len(wanted) == 0 {
		return nil
	}
	names := map[string]bool{}
	for _, r := range wanted {
		names[r.Name()] = true
	}
	for _, edge := range resolve.Shared(e.Index.Program(), byRequest, func() []*graph.Edge { return requests(e) }) {
		if names[edge.Extern] {
			edges = append(edges, edge)
		}
	}
	return edges
}

// requests finds those of all routes, since one route may take a URL that fits another.
func requests(e *ops.Env) []*graph.Edge {
	table, files := &routeTable{Env: e, all: reach.Traces(e)}, e.Index.Paths()
	edges := make([][]*graph.Edge, len(files))
	_ = parallel.For(context.WithoutCancel(e.Ctx), len(files), func(i int) { // later calls share the result, so it must be whole
		if e.Index.Ships(files[i]) || e.Index.File(files[i]) == nil {
			return
		}
		machine := eval.New(e.Index.Program().For(nil), eval.Host{})
		e.Index.File(files[i]).Walk(func(n *ir.Node) bool {
			for _, asked := range requestsIn(machine, n) {
				for _, r := range table.answering(asked) {
					edges[i] = append(edges[i], &graph.Edge{Kind: graph.Calls, Path: files[i], Line: n.Line, From: graph.IDOf(n.In), To: r.HandlerID, Extern: r.Name(), Doubt: byRequest})
				}
			}
			return true
		})
	})
	return slices.Concat(edges...)
}

// routeTable matches requests with routes. It is safe for concurrent use.
type routeTable struct {
	*ops.Env
	all     []routes.Trace
	answers graph.Cache[request, []routes.Trace]
	names   graph.Cache[*routes.Route, []string]
}

// answering returns the routes that a request may go to.
func (t *routeTable) answering(asked request) []routes.Trace {
	return t.answers.Get(asked, func() (found []routes.Trace) {
		if asked.path != "" {
			return routes.Select(t.all, asked.path, asked.method)
		}
		for i := range t.all {
			if r := &t.all[i].Route; r.Takes(asked.method) && (asked.tail != "" && endsIn(r.Route, asked.tail) || asked.name != "" && t.isCalled(r, asked.name)) {
				found = append(found, t.all[i])
			}
		}
		return found
	})
}

// endsIn reports whether a route ends in the segments of a tail, which must spell out one of them.
func endsIn(route, tail string) bool {
	have, want := strings.Split(route, "/"), strings.Split(strings.Trim(tail, "/"), "/")
	if len(want) >= len(have) {
		return false
	}
	spelt := false
	for i, segment := range have[len(have)-len(want):] {
		if segment != want[i] && (!strings.HasPrefix(segment, "{") || i == 0 && want[i] != unknownPiece) {
			return false
		}
		spelt = spelt || segment == want[i]
	}
	return spelt
}

// isCalled reports whether a name, such as shop:orders.show, may be a route's. Its end is written
// where the route is registered, or is the handler's own, as frameworks name routes by default.
func (t *routeTable) isCalled(r *routes.Route, name string) bool {
	names := t.names.Get(r, func() []string { return namesGiven(t.Env, r) })
	for _, given := range names {
		if name == given || strings.HasSuffix(name, ":"+given) || strings.HasSuffix(name, "."+given) {
			return true
		}
	}
	parts := strings.FieldsFunc(name[strings.LastIndexByte(name, ':')+1:], func(r rune) bool { return r == '.' || r == '-' })
	if len(parts) == 0 || len(names) > 0 {
		return false
	}
	action, last := ir.LastSegment(r.Handler), parts[len(parts)-1]
	fits := action == last || slices.Contains(viewSetActions[last], action)
	return fits && (len(parts) == 1 || strings.Contains(strings.ToLower(r.Route+" "+r.Handler), strings.ToLower(parts[len(parts)-2])))
}

// viewSetActions are the actions behind the names that Django REST framework's routers give.
var viewSetActions = map[string][]string{"list": {"create"}, "detail": {"retrieve", "update", "partial_update", "destroy"}}

// namesGiven returns the strings of name="…" and ->name('…') in the call that registers a route.
func namesGiven(e *ops.Env, r *routes.Route) (names []string) {
	code := e.Index.File(r.Path)
	if code == nil {
		return nil
	}
	code.Walk(func(n *ir.Node) bool {
		if !n.IsCall() || int(n.Line) != r.Line {
			return true
		}
		given := n.Arg(len(n.Kids), "name")
		for call := n; given == nil && call.Up != nil && call.Up.Kind == ir.Member && call.Up.Up != nil && call.Up.Up.IsCall(); {
			if call = call.Up.Up; call.ShortName() == "name" {
				given = call.Arg(0, "")
			}
		}
		if given != nil && given.Kind == ir.String {
			names = append(names, given.Text)
		}
		return true
	})
	return names
}
