package routing

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/routes/callable"
	"github.com/sworn-index/sworn/routes/wiring"
)

// laravelGroup is the group in which routes are being registered.
type laravelGroup struct {
	router *wiring.Router
	// namespace and controller complete the names of actions; fallback is the provider's namespace.
	namespace, controller, fallback string
	where                           []eval.Entry
}

// laravelRegistrar is the router, with the attributes that a chain of calls has gathered.
type laravelRegistrar struct {
	prefix                wiring.Path
	middleware, without   []eval.Value
	namespace, controller string
	where                 []eval.Entry
	// hosted is set when it names a domain.
	hosted bool
}

// set reports whether a name is that of an attribute, and takes its value.
func (r *laravelRegistrar) set(a *laravelApp, name string, values ...eval.Value) bool {
	first := append(values, eval.Value{Kind: eval.Null})[0]
	switch name {
	case "prefix":
		r.prefix = wiring.PathOf(first, wiring.Braces)
	case "middleware":
		r.middleware = values
	case "can":
		r.middleware = append(slices.Clip(r.middleware), ability(a.M, values))
	case "withoutMiddleware", "excluded_middleware":
		r.without = slices.Concat(r.without, values)
	case "namespace":
		r.namespace, _ = first.Known()
	case "controller":
		r.controller, _ = first.Known()
	case "domain":
		a.hosts, r.hosted = true, true
	default:
		r.where = slices.Concat(r.where, constraints(name, values))
		return wiring.Word("as name scopeBindings withoutScopedBindings missing", name) || strings.HasPrefix(name, "where")
	}
	return true
}

// ability returns the middleware that can() stands for.
func ability(m *eval.Machine, args []eval.Value) eval.Value {
	name := append(slices.Clip(args), eval.Value{})[0]
	if backing, ok := name.Field("value"); ok {
		name = backing
	}
	return m.Concat(eval.Str("can:"), name, eval.Str(strings.TrimSuffix(","+strings.Join(wiring.Strings(args[min(1, len(args)):]...), ","), ",")))
}

// open returns the group that the attributes make inside the present one.
func (r *laravelRegistrar) open(a *laravelApp, at wiring.Site) laravelGroup {
	g := a.group
	g.where = slices.Concat(g.where, r.where)
	if len(r.prefix.Options)+len(r.middleware)+len(r.without) > 0 || r.hosted {
		g.router = a.NewRouter(at, wiring.All)
		g.router.Narrow = r.hosted
		a.group.router.Mount(&wiring.Mount{Router: g.router, Prefix: r.prefix, Layers: a.layers(at, r.middleware...), Without: a.excluding(r.without)})
	}
	if strings.HasPrefix(r.namespace, `\`) || g.namespace == "" {
		g.namespace = strings.Trim(r.namespace, `\`)
	} else if r.namespace != "" {
		g.namespace += `\` + strings.Trim(r.namespace, `\`)
	}
	if r.controller != "" {
		g.controller = r.controller
	}
	return g
}

// fill registers in a group what closures or files do.
func (a *laravelApp) fill(g laravelGroup, routes eval.Value, at wiring.Site) {
	outer := a.group
	a.group = g
	defer func() { a.group = outer }()
	wiring.Each(routes, func(v eval.Value) {
		if f := a.M.File(v); f != nil && len(a.M.Calls()) < 48 {
			a.loaded[f.Path] = true
			a.M.Run(f)
		} else if v = a.Made(v); v.Kind == eval.Func {
			a.M.Invoke(v, eval.Own(&laravelRegistrar{}))
		} else {
			a.Gap(at, "a group is filled by a file or function that is not known")
		}
	})
}

func (r *laravelRegistrar) call(a *laravelApp, c *eval.Call) eval.Value {
	at, own := wiring.At(c.Node), *r
	a.loaded[at.Path] = true
	if own.set(a, c.Name, c.Args...) {
		return eval.Own(&own)
	}
	builtIn := func(name string) wiring.Handler {
		return wiring.Handler{Name: `Illuminate\Routing\` + name + "::__invoke"}
	}
	switch uri := c.Arg(0, "uri"); c.Name {
	case "group":
		routes := c.Arg(max(len(c.Args)-1, 0), "routes")
		if len(c.Args) > 1 {
			own.setAll(a, c.Args[0], at)
		}
		a.fill(own.open(a, at), routes, at)
	case "get", "post", "put", "patch", "delete", "options":
		return own.route(a, c, uri, c.Arg(1, "action"), eval.Str(c.Name))
	case "any":
		return own.route(a, c, uri, c.Arg(1, "action"))
	case "match", "addRoute":
		return own.route(a, c, c.Arg(1, "uri"), c.Arg(2, "action"), c.Arg(0, "methods"))
	case "fallback":
		route := own.route(a, c, eval.Str("{fallbackPlaceholder...}"), c.Arg(0, "action"), eval.Str("GET"))
		a.routes[len(a.routes)-1].Narrow = true // it is tried last
		return route
	case "pattern", "patterns":
		a.patterns = append(a.patterns, constraints("where", c.Args)...)
	case "view", "inertia", "livewire":
		return own.route(a, c, uri, eval.Own(builtIn("ViewController")), eval.Str("GET"))
	case "redirect", "permanentRedirect":
		return own.route(a, c, uri, eval.Own(builtIn("RedirectController")))
	case "resource", "apiResource", "singleton", "apiSingleton":
		return eval.Own(own.resource(a, c.Name, at, c.Arg(0, "name"), c.Arg(1, "controller"), c.Arg(2, "options")))
	case "resources", "apiResources", "singletons", "apiSingletons":
		for _, e := range uri.Entries() {
			own.resource(a, strings.TrimSuffix(c.Name, "s"), at, e.Key, e.Value, c.Arg(1, "options"))
		}
	default:
		if macro := a.macros[c.Name]; macro.Kind == eval.Func {
			return own.expand(a, macro, c)
		}
		if !a.configure(c) && !a.Lists.Queries.Has(c.Name) {
			a.Gap(at, "a macro of the router is not followed")
		}
	}
	return eval.Value{}
}

// expand runs a macro, whose $this is the router.
func (r *laravelRegistrar) expand(a *laravelApp, macro eval.Value, c *eval.Call) eval.Value {
	outer := a.group
	a.group = r.open(a, wiring.At(c.Node))
	defer func() { a.group = outer }()
	return a.M.Invoke(macro.BoundTo(eval.Own(&laravelRegistrar{})), c.Args...)
}

func (r *laravelRegistrar) setAll(a *laravelApp, attributes eval.Value, at wiring.Site) {
	for _, e := range attributes.Entries() {
		e.Value.Likely = e.Value.Likely || e.When != nil
		r.set(a, e.Key.Text, e.Value)
	}
	if attributes.Open() || attributes.Kind != eval.Map && attributes.Kind != eval.List {
		a.Gap(at, "the attributes of a group are not known")
		r.prefix = wiring.PathOf(eval.Value{}, wiring.Braces).Then(r.prefix, false)
		r.middleware = append(r.middleware, eval.Value{Node: attributes.Node})
	}
}

// laravelRoute is a route that later calls may refine.
type laravelRoute struct {
	*wiring.Endpoint
	group   laravelGroup
	without []eval.Value
}

func (r *laravelRegistrar) route(a *laravelApp, c *eval.Call, uri, action eval.Value, methods ...eval.Value) eval.Value {
	e := wiring.EndpointOf(c, wiring.PathOf(uri, wiring.Braces), methods...)
	route := &laravelRoute{Endpoint: &e, group: r.open(a, e.Site)}
	if action.Kind == eval.Map {
		for _, entry := range action.Entries() {
			if entry.Key.Text == "middleware" {
				e.Layers = a.layers(e.Site, entry.Value)
			} else if entry.Key.Text == "uses" || entry.Value.Kind == eval.Func {
				action = entry.Value
			}
		}
	}
	e.Handler = a.action(route.group, e.Site, action)
	route.group.router.Add(&e)
	a.routes = append(a.routes, route)
	return eval.Own(route)
}

// action finds the handler that a route names.
func (a *laravelApp) action(g laravelGroup, at wiring.Site, v eval.Value) wiring.Handler {
	if h, ok := eval.As[wiring.Handler](v); ok {
		return h
	}
	text, named := v.Known()
	if items := v.Items(); len(items) == 1 {
		text, named = items[0].Known()
	}
	if !named {
		return callable.Handler(a.Scan, at.Path, v, "@")
	}
	class, method, ok := strings.Cut(text, "@")
	if !ok && g.controller != "" && !strings.Contains(text, `\`) && callable.Decl(a.Scan, text, true) == nil {
		class, method = g.controller, text
	} else if !ok {
		method = "__invoke"
	}
	return callable.Action(a.Scan, at.Path, a.controllerName(g, class), method)
}

func (a *laravelApp) controllerName(g laravelGroup, class string) string {
	if strings.HasPrefix(class, `\`) {
		return class
	}
	full := strings.TrimPrefix(g.namespace+`\`+class, `\`)
	for _, name := range [...]string{full, class, g.fallback + `\` + full, `App\Http\Controllers\` + full} {
		if callable.Decl(a.Scan, name, true) != nil {
			return name
		}
	}
	return full
}

func (r *laravelRoute) call(a *laravelApp, c *eval.Call) eval.Value {
	r.group.where = slices.Concat(r.group.where, constraints(c.Name, c.Args))
	switch at := wiring.At(c.Node); c.Name {
	case "fallback":
		r.Narrow = true
	case "middleware":
		r.Layers = append(r.Layers, a.layers(at, c.Args...)...)
	case "can":
		r.Layers = append(r.Layers, a.layers(at, ability(a.M, c.Args))...)
	case "withoutMiddleware":
		r.without = append(r.without, c.Args...)
		r.Without = a.excluding(r.without)
	case "uses":
		r.Handler = a.action(r.group, at, c.Arg(0, ""))
	case "prefix": // it goes before the prefixes of the groups too
		if r.Path = wiring.PathOf(c.Arg(0, ""), wiring.Braces).Then(r.Path, false); r.group.router != a.root {
			r.Path.Doubt = wiring.PathOf(eval.Value{Likely: true}, wiring.Braces).Doubt
		}
	case "domain":
		a.hosts, r.Narrow = true, true
	case "where":
		for _, e := range constraints(c.Name, c.Args) {
			for i, text := range r.Path.Options {
				if rest := wiring.Parameter(e.Key.Text, e.Value.Text); strings.HasSuffix(rest, "...}") {
					r.Path.Options[i] = strings.NewReplacer("{"+e.Key.Text+"}", rest, "{"+e.Key.Text+"?}", rest).Replace(text)
				}
			}
		}
	}
	return c.Receiver
}
