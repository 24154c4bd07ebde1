// Package routes finds a project's HTTP routes, and traces who can reach each.
//
// The subpackage wiring is the mechanism of registration, modelled runs the routers that models describe, callable and decorated
// serve the frameworks that are read by Go code, and policy judges the code that runs for a request. This package joins them while a
// revision is built, and reads back what was stored. It imports only those and internal packages.
//
// The invariant: a route is [Guarded] only when a step that surely runs for it is known to
// refuse a caller without credentials, and [Open] only when every step is known not to.
package routes

import (
	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/routes/wiring"
)

// The verdicts.
const (
	Guarded = "guarded"
	Open    = "open"
	Unknown = "unknown"
)

// The kinds of step.
const (
	Middleware = "middleware"
	Guard      = "guard"
	Check      = "check"
	Handler    = "handler"
)

// Any is the method of a route that takes every one.
const Any = wiring.Any

// Route is one method and path. Path and Line are where it is registered.
type Route struct {
	Method, Route string
	// Pattern also tells which parameters are optional or take the rest of the path.
	Pattern   string
	Framework string
	Path      string
	Line      int
	Doubt     *graph.Doubt `json:",omitempty"`
	// Model is the file of the project's own model that describes its router, or else one of its steps.
	Model string `json:",omitempty"`

	// Handler is a qualified name or "closure"; HandlerAt is "" unless its code is in the corpus.
	Handler, HandlerAt string
	// HandlerID is the handler's symbol, or the one around a closure.
	HandlerID graph.ID
	// Missing is set when the handler does not exist.
	Missing bool `json:",omitempty"`
	// HiddenBy names the route that takes all its requests, if one does. The steps and the verdict are then that route's.
	HiddenBy   string `json:",omitempty"`
	Middleware []string

	// Verdict is Guarded, Open or Unknown, and Why says in a few words what it rests on.
	Verdict, Why string
	Requires     []string `json:",omitempty"`
}

// Name returns the method and the path.
func (r *Route) Name() string { return r.Method + " " + r.Route }

// Step is something that runs for a route. Path and Line are where it is attached or called.
type Step struct {
	Kind, Name string
	Path       string
	Line       int
	// At is where its code is, if that is in the corpus. Via is the middleware group that it comes from.
	At, Via  string   `json:",omitempty"`
	Requires []string `json:",omitempty"`
	// Effect is "guards", "passes" or "unknown", and Why explains the last. A handler has neither.
	Effect, Why string `json:",omitempty"`
	// Uncertain says why it may not run, if it may not.
	Uncertain string `json:",omitempty"`
	// Model is the file of the project's own model that gives its effect, if one does.
	Model string `json:",omitempty"`
	// Settings names the application's settings on which its effect depends.
	Settings []string `json:",omitempty"`
	// Vouched is its name, if routes.guards makes it a guard although its code is seen to refuse nobody.
	Vouched string `json:",omitempty"`

	code graph.ID
	// link is its position among the links of the evidence.
	link int
	// stops is set when it passes, but turns some requests away for another reason.
	stops bool
}

// Trace is a route with its steps, in running order.
type Trace struct {
	Route
	Steps []Step
}

// Gap is registration that could not be followed, and may hide routes.
type Gap = wiring.Gap

// chain is how a route's steps are stored: as positions in the list of all steps, most of which many routes share.
type chain []int

const (
	routeFacts analysis.Kind[Route] = "route"
	chainFacts analysis.Kind[chain] = "route_chain"
	stepFacts  analysis.Kind[Step]  = "route_step"
	gapFacts   analysis.Kind[Gap]   = "route_gap"
)

// All returns every route, by path and method.
func All(index analysis.Index) []Route { return routeFacts.All(index) }

// Through returns the routes for which a symbol runs as the handler or as middleware.
func Through(index analysis.Index, id graph.ID) []Route {
	return routeFacts.Under(index, throughKey(id))
}

func throughKey(id graph.ID) string { return ">" + id.String() }

// Traces returns every route with its steps, in the order of All.
func Traces(index analysis.Index) []Trace {
	all, chains, steps := All(index), chainFacts.All(index), stepFacts.All(index)
	traces := make([]Trace, min(len(all), len(chains)))
	for i := range traces {
		traces[i].Route = all[i]
		for _, at := range chains[i] {
			traces[i].Steps = append(traces[i].Steps, steps[at])
		}
	}
	return traces
}

// Gaps lists the registration that could not be followed.
func Gaps(index analysis.Index) []Gap { return gapFacts.All(index) }
