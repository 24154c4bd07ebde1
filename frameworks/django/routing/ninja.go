package routing

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/decorated"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Django Ninja: operations on an API and its routers. The nearest auth= counts, and None turns authentication off.

// ninjaRouter is a NinjaAPI or a Router. It is read when its URLs are, since modules may add to it until then.
type ninjaRouter struct {
	made    *eval.Call
	entries []ninjaEntry
	// decorated is set when add_decorator wraps its operations.
	decorated bool
}

// ninjaEntry is a call of add_router, or an operation with its view.
type ninjaEntry struct {
	call *eval.Call
	view eval.Value
	sure bool
}

// ninjaDecorator is what api.get(...) and the like give.
type ninjaDecorator struct{ register func(view eval.Value) }

func makesNinjaRouter(name string) bool {
	return strings.HasPrefix(name, "ninja.") && wiring.Word("NinjaAPI Router RouterPaginated", ir.LastSegment(name))
}

func (x *djangoScan) ninjaMethod(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
	if d, ok := eval.As[*ninjaDecorator](c.Receiver); ok {
		d.register(c.Arg(0, ""))
		return c.Arg(0, ""), true
	}
	router, ok := eval.As[*ninjaRouter](c.Receiver)
	if !ok {
		return x.routerMethod(m, c)
	}
	add := func(view eval.Value) {
		router.entries = append(router.entries, ninjaEntry{c, view, len(m.Conditions()) == 0})
	}
	switch {
	case wiring.Word(decorated.Verbs+" api_operation", c.Name):
		return eval.Own(&ninjaDecorator{add}), true
	case c.Name == "add_api_operation":
		add(c.Arg(2, "view_func"))
	case c.Name == "add_router":
		add(c.Arg(1, "router"))
	case c.Name == "add_decorator":
		router.decorated = true
	case c.Name == "exception_handler":
		return eval.Own(&ninjaDecorator{func(eval.Value) {}}), true
	case !wiring.Word("add_exception_handler create_response get_openapi_schema", c.Name):
		x.Gap(wiring.At(c.Node), "a router is used in a way that is not understood")
	}
	return eval.Value{}, true
}

// readNinja registers a router's operations. Auth and outer are the layers that it inherits; with fixed, its own auth does not count.
func (x *djangoScan) readNinja(r *wiring.Router, router *ninjaRouter, auth, outer []*wiring.Layer, fixed bool, depth int) {
	fault.Bound()
	if !fixed {
		auth, _ = x.ninjaAuth(router.made, auth)
	}
	if router.decorated {
		outer = append(slices.Clip(outer), &wiring.Layer{Site: wiring.At(router.made.Node), Name: "add_decorator", Why: "it is not known what the decorator does"})
	}
	for _, entry := range router.entries {
		c, at := entry.call, wiring.At(entry.call.Node)
		own, given := x.ninjaAuth(c, auth)
		var doubt *graph.Doubt
		if !entry.sure {
			doubt = graph.Usual.Because("registered only under a condition")
		}
		if c.Name != "add_router" {
			x.operation(r, entry, slices.Concat(outer, own), doubt)
		} else if inner, ok := eval.As[*ninjaRouter](x.imported(x.Made(entry.view))); ok && depth < decorated.Deepest/4 {
			group := r.Group(at, wiring.PathOf(c.Arg(0, "prefix"), ninjaPath).Then(wiring.Literal("/"), true))
			group.Doubt = doubt
			x.readNinja(group, inner, own, outer, given, depth+1)
		} else {
			x.Gap(at, "what is mounted is not known, or is outside the corpus")
		}
	}
}

// ninjaPath reads {id} and {int:id}.
func ninjaPath(text string) string {
	return wiring.Angles(strings.NewReplacer("{", "<", "}", ">").Replace(text))
}

func (x *djangoScan) operation(r *wiring.Router, entry ninjaEntry, layers []*wiring.Layer, doubt *graph.Doubt) {
	c, w := entry.call, x.Undecorate(entry.view, 0)
	path, methods := c.Arg(0, "path"), eval.Str(c.Name)
	switch c.Name {
	case "api_operation":
		path, methods = c.Arg(1, "path"), c.Arg(0, "methods")
	case "add_api_operation":
		methods = c.Arg(1, "methods")
	}
	e := wiring.EndpointOf(c, wiring.PathOf(path, ninjaPath), methods)
	e.Doubt, e.Layers, e.Handler = e.Doubt.Weaker(doubt), slices.Concat(layers, w.Layers), x.View(w.Inner)
	x.add(r, e, false)
}

// ninjaAuth returns the layers of a call's auth=, or those that are inherited, and whether the call gives it.
func (x *djangoScan) ninjaAuth(c *eval.Call, inherited []*wiring.Layer) ([]*wiring.Layer, bool) {
	v, given := c.Lookup(-1, "auth")
	at := wiring.At(c.Node)
	switch {
	case !given && !c.Open || strings.HasSuffix(v.Text, ".NOT_SET"):
		return inherited, false
	case v.Likely || v.Kind == eval.OneOf || v.Kind == eval.List && (v.Open() || len(v.Items()) == 0):
		return []*wiring.Layer{{Site: at, Name: "auth", Why: "it depends on a setting or a condition"}}, true
	case v.Kind == eval.Null:
		return nil, true
	case v.Kind != eval.List:
		return []*wiring.Layer{x.authenticator(at, v)}, true
	}
	either := &wiring.Layer{Site: at}
	for _, item := range v.Items() {
		l := x.authenticator(at, item)
		either.Name, either.Either = strings.TrimPrefix(either.Name+" or "+l.Name, " or "), append(either.Either, []*wiring.Layer{l})
	}
	return []*wiring.Layer{either}, true
}

// authenticator returns the layer of a function or object that admits a caller by giving something true.
func (x *djangoScan) authenticator(at wiring.Site, v eval.Value) *wiring.Layer {
	if v = x.Made(v); v.Kind != eval.Object || v.Decl == nil {
		l := x.LayerOf(v, policy.Code{Style: policy.Decides})
		l.Site = at
		return l
	}
	inherits := func(names string) bool {
		return slices.ContainsFunc(wiring.OutsideAncestors(x.Scan, v.Decl), func(base string) bool {
			return strings.HasPrefix(base, "ninja.security.") && wiring.Word(names, ir.LastSegment(base))
		})
	}
	judged := x.Judged(at, v, "__call__", policy.Code{Style: policy.Decides})
	switch {
	case len(judged) > 0:
	case inherits("HttpBearer HttpBasicAuth"): // without the header, authenticate is not called
		return &wiring.Layer{Site: at, Name: v.Decl.Name, Effect: policy.Guards}
	case inherits("APIKeyHeader APIKeyQuery APIKeyCookie") && x.M.Get(v, "_get_key").Kind != eval.Func:
		judged = x.Judged(at, v, "authenticate", policy.Code{Style: policy.Decides, Credential: 2})
	}
	if len(judged) == 0 {
		return &wiring.Layer{Site: at, Name: v.Decl.Name, Why: "it leaves the decision to a class outside the corpus"}
	}
	return judged[0]
}
