package wiring

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

// Route is one method and full path, with all that runs for it.
type Route struct {
	Site
	Framework, Method string
	// Model is the file of the project's own model that describes one of its routers, if one does.
	Model string
	// Pattern is in the syntax of a Path.
	Pattern string
	Handler Handler
	Layers  []Placed
	Doubt   *graph.Doubt
	// Stray is set when more may run than Layers.
	Stray bool
	// Hidden names the route that answers in its place, if one may.
	Hidden *Hiding
}

// Placed is a layer on one route.
type Placed struct {
	*Layer
	// Sees is the pattern of the path as the layer gets it.
	Sees string
	// Uncertain says why it may not run, if it may not.
	Uncertain string
}

// The bounds of flattening, since routers can be mounted on one another many times over.
const (
	mostRoutes   = 50_000
	deepestMount = 32
)

// Routes flattens the routers.
func (s *Scan) Routes() []Route {
	attached := map[Site]bool{}
	for _, r := range s.routers {
		attached[r.site] = attached[r.site] || r.Served || r.mounted && !r.grouped
	}
	f := &flattening{Scan: s, inner: map[*Router][]flat{}}
	var all []Route
	for _, r := range s.routers {
		if !r.Served && (r.grouped || attached[r.site]) {
			continue
		}
		routes, doubt := []flat(nil), (*graph.Doubt)(nil)
		for _, route := range f.flatten(r, 0) {
			if route.Handler.Files {
				route.Stray = route.Stray || !r.Served
				s.FileMounts = append(s.FileMounts, s.finish(route))
			} else {
				routes = append(routes, route)
			}
		}
		switch {
		case r.Stray:
			doubt = graph.Possible.Because("its router was not followed, and may add a prefix and middleware")
		case r.Served:
		case r.Part && len(routes) > 0:
			s.Gap(r.site, "a router has routes, and is not seen to be mounted")
			continue
		default:
			doubt = graph.Probable.Because("its router is not seen to be mounted or served")
		}
		markHidden(routes)
		for _, route := range routes {
			route.Doubt, route.Stray = route.Doubt.Weaker(doubt), route.Stray || doubt != nil
			all = append(all, s.finish(route))
		}
	}
	for _, gap := range s.unknown {
		if !slices.ContainsFunc(all, func(r Route) bool {
			return slices.ContainsFunc(r.Layers, func(l Placed) bool { return l.Site == gap.Site })
		}) {
			s.Gap(gap.Site, gap.Why)
		}
	}
	s.noteServedPaths(all)
	if all = distinct(all); s.LastWins {
		return unreplaced(all)
	}
	return all
}

// unreplaced drops each route whose method and path are surely registered again later.
func unreplaced(routes []Route) (kept []Route) {
	last := map[[2]string]int{}
	for i, r := range routes {
		if r.Doubt == nil {
			last[[2]string{r.Method, r.Pattern}] = i
		}
	}
	for i, r := range routes {
		if last[[2]string{r.Method, r.Pattern}] <= i {
			kept = append(kept, r)
		}
	}
	return kept
}

// flat is a route within some router, and the conditions under which it is there.
type flat struct {
	Route
	when    []eval.Condition
	without []func(*Layer) bool
	// way leads to it from the outermost router so far. The other fields are its endpoint's, with the limits of the prefixes too.
	way    []turn
	local  string
	limits Limits
	narrow bool
}

type flattening struct {
	*Scan
	inner map[*Router][]flat
	count int
}

func (f *flattening) flatten(r *Router, depth int) []flat {
	fault.Bound()
	if routes, seen := f.inner[r]; seen || depth > deepestMount {
		return routes
	}
	f.inner[r] = nil // a router that is mounted inside itself adds nothing there
	var out []flat
	for i := range r.entries {
		e := &r.entries[i]
		var routes []flat
		if e.endpoint != nil {
			routes = endpointRoutes(r, e.endpoint)
		} else {
			routes = mountedRoutes(r, e.mount, f.flatten(e.mount.Router, depth+1))
		}
		if f.count += len(routes); f.count > mostRoutes*4 || len(out) > mostRoutes {
			f.Gap(r.site, "there are too many routes to follow")
			break
		}
		doubt := r.Doubt.Weaker(f.conditional(e.when, r.born))
		for _, route := range routes {
			route.Model, route.way = cmp.Or(route.Model, r.Model), slices.Concat([]turn{{r, i}}, route.way)
			route.when, route.Doubt = slices.Concat(route.when, e.when), route.Doubt.Weaker(doubt)
			layers := r.covering(e)
			if r.ScopesBelow {
				route, layers = behind(route, layers), nil
			}
			for _, route := range under(route, r.Prefix, r.Glued) {
				out = append(out, behind(route, layers))
			}
		}
	}
	f.inner[r] = out
	return out
}

func endpointRoutes(r *Router, e *Endpoint) (routes []flat) {
	methods := e.Methods
	if len(methods) == 0 {
		methods = []string{Any}
	}
	for _, method := range methods {
		for _, pattern := range e.Path.texts() {
			route := flat{Route: Route{Site: e.Site, Framework: r.Framework, Method: method, Pattern: pattern, Handler: e.Handler, Doubt: e.Doubt.Weaker(e.Path.Doubt)}}
			route.local, route.limits, route.narrow = pattern, e.Path.Limits, e.Narrow
			if e.Without != nil {
				route.without = []func(*Layer) bool{e.Without}
			}
			routes = append(routes, behind(route, slices.Concat(r.paramLayers(pattern), e.Layers)))
		}
	}
	return routes
}

func mountedRoutes(r *Router, m *Mount, inner []flat) (routes []flat) {
	layers := slices.Concat(r.paramLayers(m.Prefix.texts()[0]), m.Layers)
	for _, route := range inner {
		if route.Doubt = route.Doubt.Weaker(m.Doubt); m.Without != nil {
			route.without = append(slices.Clip(route.without), m.Without)
		}
		seen := route.Layers
		for _, route := range under(route, m.Prefix, r.Glued) {
			if m.Strips {
				route.Layers = seen
			}
			if m.Admits != nil {
				route.Method = m.Admits(route.Method, route.Pattern)
			}
			if route.Method != "" {
				routes = append(routes, behind(route, layers))
			}
		}
	}
	return routes
}

// under returns a route with each text of a prefix before its path, and before the paths that its layers see.
func under(route flat, prefix Path, glued bool) []flat {
	if len(prefix.Options) == 0 {
		return []flat{route}
	}
	var routes []flat
	for _, text := range prefix.Options {
		join := func(rest string) string { return Literal(text).Then(Literal(rest), glued).Options[0] }
		own := route
		own.limits = prefix.Limits.with(route.limits)
		own.Pattern, own.Doubt, own.Layers = join(route.Pattern), route.Doubt.Weaker(prefix.Doubt), slices.Clone(route.Layers)
		for i := range own.Layers {
			if l := &own.Layers[i]; l.Sees == route.Pattern {
				l.Sees = own.Pattern
			}
		}
		routes = append(routes, own)
	}
	return routes
}

// behind returns a route with layers before those that it has.
func behind(route flat, layers []*Layer) flat {
	if len(layers) == 0 {
		return route
	}
	placed := make([]Placed, 0, len(layers)+len(route.Layers))
	for _, l := range layers {
		if own, runs := place(l, route.Method, route.Pattern); runs {
			placed = append(placed, own)
		}
	}
	route.Layers = append(placed, route.Layers...)
	return route
}

// conditional returns the doubt about what is registered under conditions, beyond those that hold anyway.
func (s *Scan) conditional(when, anyway []eval.Condition) *graph.Doubt {
	for _, c := range when {
		if !slices.ContainsFunc(anyway, func(have eval.Condition) bool { return have.Node == c.Node && have.Holds == c.Holds }) {
			return graph.Usual.Because(s.describe(c))
		}
	}
	return nil
}

func (s *Scan) describe(c eval.Condition) string {
	switch {
	case c.Node == nil:
		return "registered only under a condition"
	case c.Kind == eval.InLoop:
		return "registered only in a loop over what is not known"
	case c.Kind == eval.InCatch:
		return "registered only after an exception"
	case c.Node.Kind >= ir.Block:
		return "registered only in one case of a switch"
	case c.Holds:
		return "registered only if " + s.Source(c.Node)
	default:
		return "not registered if " + s.Source(c.Node)
	}
}

// finish settles which layers run for a route.
func (s *Scan) finish(route flat) Route {
	route.Pattern = Clean(route.Pattern)
	if strings.Contains(route.Pattern, eval.Hole) {
		route.Doubt = route.Doubt.Weaker(graph.Possible.Because("a piece of its path is not known"))
	}
	if f := s.File(route.Path); f != nil && f.Damaged(int32(route.Line)) {
		route.Doubt = route.Doubt.Weaker(graph.Possible.Because("the code around it has a syntax error"))
	}
	if route.Handler.Fn.Likely {
		route.Doubt = route.Doubt.Weaker(graph.Likely.Because("its handler is not proven"))
	}
	shown := Display(route.Pattern)
	var keep func(l *Layer) *Layer
	keep = func(l *Layer) *Layer {
		fault.Bound()
		if l.Covers != nil && !l.Covers(route.Method, shown) || slices.ContainsFunc(route.without, func(removes func(*Layer) bool) bool { return removes(l) }) {
			return nil
		}
		if len(l.Members) > 0 && len(route.without) > 0 {
			group := *l
			group.Members = slices.DeleteFunc(slices.Clone(l.Members), func(member *Layer) bool { return keep(member) == nil })
			return &group
		}
		return l
	}
	var layers []Placed
	for _, l := range route.Layers {
		if l.Layer = keep(l.Layer); l.Layer == nil {
			continue
		}
		if doubt := s.conditional(l.when, route.when); doubt != nil {
			l.Uncertain = "it is " + doubt.Reason
		}
		l.Layer, l.Sees = s.vouched(l.Layer), Clean(l.Sees)
		layers = append(layers, l)
	}
	slices.SortStableFunc(layers, func(a, b Placed) int { return cmp.Compare(uint(a.Rank-1), uint(b.Rank-1)) })
	route.Layers = layers
	return route.Route
}

// distinct drops the routes that say less than another from the same registration: repeats, strays
// that were also followed properly, and those that differ only by an unknown prefix. Where the
// repeats differ in their middleware, what they do not share becomes uncertain.
func distinct(routes []Route) []Route {
	type registration struct {
		Site
		method, handler, pattern string
	}
	followed, known := map[Site]bool{}, map[registration]bool{}
	for _, r := range routes {
		followed[r.Site] = followed[r.Site] || !r.Stray
		known[registration{r.Site, r.Method, r.Handler.Name, r.Pattern}] = true
	}
	var out []Route
	index := map[registration]int{}
	for _, r := range routes {
		k := registration{r.Site, r.Method, r.Handler.Name, r.Pattern}
		if rest, holed := strings.CutPrefix(r.Pattern, "/"+eval.Hole); holed && known[registration{r.Site, r.Method, r.Handler.Name, Clean(rest)}] || r.Stray && followed[r.Site] {
			continue
		}
		at, repeated := index[k]
		if !repeated {
			index[k], out = len(out), append(out, r)
			continue
		}
		if hidden := cmp.Or(out[at].Hidden, r.Hidden); hidden != nil && (out[at].Hidden == nil || r.Hidden == nil) {
			out[at].Hidden = &Hiding{hidden.Site, hidden.Method, hidden.Pattern, false}
		}
		if out[at].Layers = shared(out[at].Layers, r.Layers); r.Doubt.Weaker(out[at].Doubt) == out[at].Doubt {
			out[at].Doubt = r.Doubt
		}
	}
	return out
}

// shared joins two lists of layers, either of which may be the one that runs.
func shared(a, b []Placed) []Placed {
	const why = "the route is also served without it"
	in := func(list []Placed, l Placed) bool {
		return slices.ContainsFunc(list, func(have Placed) bool { return have.Name == l.Name && have.Site == l.Site })
	}
	out := slices.Clone(a)
	for i, l := range a {
		if !in(b, l) {
			out[i].Uncertain = why
		}
	}
	for i, l := range b {
		if !in(a, l) {
			l.Uncertain = why
			out = slices.Insert(out, min(i, len(out)), l)
		}
	}
	return out
}
