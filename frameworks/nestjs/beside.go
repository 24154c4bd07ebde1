package nestjs

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Routes that no method of a controller declares: those of the HTTP adapter.

// serveDirectly adds a handler that is given to the application or its adapter with a path, and reports whether the call gives one.
// No guard and no global prefix applies to it, only the middleware that app.use has added by then.
func (a *nestApp) serveDirectly(c *eval.Call, doubt *graph.Doubt) bool {
	last := len(c.Args) - 1
	if last < 1 || c.Args[0].Kind != eval.String || c.Name == "use" && !a.Ends(c.Args[last], policy.Code{Next: 3}) ||
		c.Name == "get" && !strings.HasPrefix(c.Args[0].Text, "/") { // app.get also looks a provider up
		return false
	}
	e := wiring.Endpoint{Site: wiring.At(c.Node), Methods: []string{wiring.Any}, Path: wiring.TokenPaths(c.Args[0]), Doubt: a.doubt.Weaker(doubt)}
	if wiring.IsVerb(c.Name) {
		e.Methods[0] = strings.ToUpper(c.Name)
	} else if c.Name == "use" {
		e.Path = e.Path.Then(wiring.Literal("{...}"), false)
	}
	for _, m := range a.middleware {
		for i := 0; m.global && i < len(m.layers); i++ {
			e.Layers = append(e.Layers, wiring.Narrowed(*m.layers[i], wiring.Widest(m.paths, e.Methods[0], e.Path.Options[0]))...)
		}
	}
	e.Layers = append(e.Layers, a.middlewareLayers(c.Node, c.Args[1:last], false)...)
	e.Handler, e.Narrow = wiring.NamedHandler(a.Scan, c.Args[last]), !a.Ends(c.Args[last], policy.Code{Next: 3})
	a.Ran[c.Node] = true
	a.router.Add(&e)
	return true
}

// noteAdapterRoutes notes the other calls that may register a route, in the files that reach for the adapter.
func noteAdapterRoutes(s *wiring.Scan, marked []string) {
	files := slices.DeleteFunc(slices.Clone(marked), func(path string) bool { return !wiring.Mentions(s.Text(path), "HttpAdapter") })
	for _, n := range wiring.CallsIn(s, files, "get post put patch delete head options all route") {
		if s.Ran[n] || n.Kids[0].Kind != ir.Member || len(n.Args()) < 2 && n.ShortName() != "route" {
			continue
		}
		on := n.Kids[0].Kids[0]
		if strings.Contains(strings.ToLower(s.Source(on)+s.Value(on).Name+s.M.Value(on).Text), "adapter") {
			s.Gap(wiring.At(n), "a route is added to the HTTP adapter")
		}
	}
}
