// Package routing reads Laravel's routes, by running its bootstrap, providers and route files.
//
// It imports the engines in routes and internal. What it cannot follow is a gap, or a step of unknown effect.
package routing

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/callable"
	"github.com/sworn-index/sworn/routes/wiring"
)

const laravelBootstrap = "bootstrap/app.php"

// Routes is the reader of the framework's routes.
var Routes = &wiring.Framework{
	Names: []string{"laravel"}, Language: ir.PHP,
	Signs: []string{"Route::", "$router->", "withRouting("},
	Marks: func(path string, text []byte, _ *ir.File) bool {
		return (strings.HasSuffix(path, laravelBootstrap) || isLaravelRouteFile(path) && wiring.Mentions(text, "Route::", "$router") ||
			strings.HasSuffix(path, "Kernel.php") && wiring.Mentions(text, `Foundation\Http\Kernel`) ||
			strings.HasSuffix(path, "Provider.php") && wiring.Mentions(text, "Route", "router"))
	},
	Find: findLaravelRoutes,
}

func isLaravelRouteFile(path string) bool {
	return strings.Contains(strings.ToLower("/"+path), "/routes/") || strings.HasSuffix(path, "/routes.php")
}

// laravelApp is one application while its routes are registered.
type laravelApp struct {
	*wiring.Scan
	// patterns are the constraints that Route::pattern gives to every route.
	patterns []eval.Entry
	*laravelMiddleware
	// base is its folder, "." at the root.
	base  string
	root  *wiring.Router
	group laravelGroup
	// routed is set once bootstrap/app.php has said which route files to load; loaded holds the files that have registered.
	routed bool
	loaded map[string]bool
	// subject is the provider or controller whose methods are followed.
	subject   *ir.Decl
	routes    []*laravelRoute
	resources []*laravelResource
	bound     []*boundMiddleware
	macros    map[string]eval.Value
	hosts     bool
}

func findLaravelRoutes(s *wiring.Scan, marked []string) {
	if callable.Decl(s, `Illuminate\Routing\Router`, true) != nil {
		if slices.Contains(marked, laravelBootstrap) {
			s.Gap(wiring.Site{Path: laravelBootstrap, Line: 1}, "the framework's own source is in the corpus; exclude it in sworn.toml")
		}
		return
	}
	bases, files := []string{"."}, map[string][]string{}
	for _, p := range marked {
		if base, ok := strings.CutSuffix(p, "/"+laravelBootstrap); ok {
			bases = append(bases, base)
		} else if base, ok := strings.CutSuffix(p, "/routes/web.php"); ok && s.Has(base+"/artisan") {
			bases = append(bases, base)
		}
	}
	slices.Sort(bases[1:])
	bases = slices.Compact(bases)
	for _, p := range marked {
		home := "."
		for _, base := range bases {
			if strings.HasPrefix(p, base+"/") {
				home = base
			}
		}
		files[home] = append(files[home], p)
	}
	s.LastWins, s.Precedence = len(files) == 1, wiring.InOrder|wiring.SameLast|wiring.AnySlash
	g := &gates{Scan: s}
	s.Deciders, s.Consults, s.Abilities = (&guestRules{Scan: s}).deciders, g.consulted, g.deciding
	for _, base := range bases {
		if len(files[base]) > 0 {
			a := &laravelApp{Scan: s, base: base, loaded: map[string]bool{}, macros: map[string]eval.Value{}, laravelMiddleware: newLaravelMiddleware(s)}
			a.boot(files[base])
			s.LastWins = s.LastWins && !a.hosts
		}
	}
}

func (a *laravelApp) boot(files []string) {
	a.Interpret(eval.Host{Wants: a.wants, Call: a.call, Method: a.method, Enter: a.enter, Lost: a.lost})
	a.root = a.NewRouter(wiring.Site{Path: files[0]}, wiring.All)
	a.root.Served, a.group = true, laravelGroup{router: a.root}
	a.defineMacros(files)
	if f := a.File(path.Join(a.base, laravelBootstrap)); f != nil && wiring.Mentions(a.Text(f.Path), "configure(") {
		a.M.Run(f)
	}
	for _, p := range files {
		for _, d := range a.File(p).Decls {
			switch {
			case d.Kind != ir.Class || d.Is(ir.Abstract):
			case wiring.InheritsOutside(a.Scan, d, `Http\Kernel`):
				a.readKernel(a.M.Instance(d))
			case wiring.InheritsOutside(a.Scan, d, "ServiceProvider"):
				a.bootProvider(d, files)
			}
		}
	}
	if folder := path.Join(a.base, "routes"); !a.routed && !a.loaded[folder+"/web.php"] && !a.loaded[folder+"/api.php"] {
		doubt := graph.Usual.Because("no provider or bootstrap/app.php is seen to load its file, which is taken by convention")
		a.loadAs("web", eval.Str(""), eval.Str(folder+"/web.php"), doubt)
		a.loadAs("api", eval.Str("api"), eval.Str(folder+"/api.php"), doubt)
	}
	for _, p := range files {
		if isLaravelRouteFile(p) && !a.loaded[p] && len(wiring.CallsIn(a.Scan, []string{p}, "get post put patch delete any match resource apiResource")) > 0 {
			a.Gap(wiring.Site{Path: p, Line: 1}, "nothing is seen to load this route file")
		}
	}
	a.finish()
}

// defineMacros reads the router's macros first, since providers define them before any route file is loaded.
func (a *laravelApp) defineMacros(files []string) {
	for _, n := range wiring.CallsIn(a.Scan, files, "macro") {
		if c := wiring.Written(a.Scan, n); laravelRouterMethod(a.Callee(n).Extern) != "" {
			a.macros[c.Arg(0, "name").Text] = c.Arg(1, "macro")
		}
	}
}

// finish adds what can be known only once all is registered.
func (a *laravelApp) finish() {
	for _, r := range a.resources {
		r.expand(a)
	}
	controllers := map[*ir.Decl][]*boundMiddleware{}
	for _, r := range a.routes {
		a.addControllerMiddleware(r.Endpoint, controllers)
		a.limit(r)
	}
	for _, v := range a.global {
		for _, l := range a.layers(wiring.At(v.Node), v) {
			l.Unlisted = true
			a.root.Use(l)
		}
	}
	a.resolveAll()
}

func (a *laravelApp) bootProvider(class *ir.Decl, files []string) {
	lists, listed := false, false
	for _, name := range [...]string{"config/app.php", "bootstrap/providers.php", "composer.json"} {
		text := a.Text(path.Join(a.base, name))
		lists, listed = lists || name != "composer.json" && wiring.Mentions(text, "Provider"), listed || wiring.Mentions(text, class.Name)
	}
	listed = listed || slices.ContainsFunc(files, func(p string) bool { return p != class.File.Path && wiring.Mentions(a.Text(p), class.Name+"::class") })
	a.group = laravelGroup{router: a.root.Group(wiring.Site{Path: class.File.Path, Line: int(class.Line)}, wiring.Path{})}
	if lists && !listed {
		a.group.router.Doubt = graph.Probable.Because("its provider is not seen to be registered")
	}
	provider := a.M.Instance(class)
	a.subject = class
	if namespace, ok := a.M.Get(provider, "namespace").Known(); ok {
		a.group.fallback = namespace
	}
	for _, name := range [...]string{"register", "boot", "map"} {
		if fn := a.M.Get(provider, name); fn.Kind == eval.Func {
			var args []eval.Value
			for _, p := range fn.Decl.Params {
				if args = append(args, eval.Value{}); p.Type != nil && wiring.Word("Router Registrar", p.Type.ShortName()) {
					args[len(args)-1] = eval.Own(&laravelRegistrar{})
				}
			}
			a.M.Invoke(fn, args...)
		}
	}
	a.subject, a.group = nil, laravelGroup{router: a.root}
}

// loadAs loads route files as the framework does its web and api ones.
func (a *laravelApp) loadAs(group string, prefix, files eval.Value, doubt *graph.Doubt) {
	if doubt != nil && !a.Has(files.Text) {
		return
	}
	at := wiring.At(files.Node)
	inner := a.root.Group(at, wiring.PathOf(prefix, wiring.Braces), a.layers(at, eval.Str(group))...)
	inner.Doubt = doubt
	a.fill(laravelGroup{router: inner}, files, at)
}

// laravelRouterMethod returns the method that an outside name calls on the router or its facade, or "".
func laravelRouterMethod(name string) string {
	class, method, _ := strings.Cut(name, "::")
	if wiring.Word(`Route Illuminate\Support\Facades\Route Illuminate\Routing\Router Illuminate\Contracts\Routing\Registrar`, class) {
		return method
	}
	return ""
}

func (a *laravelApp) wants(name string) bool {
	method := laravelRouterMethod(name)
	return method != "" && !a.Lists.Queries.Has(method) || strings.HasSuffix(name, "::loadRoutesFrom")
}

func (a *laravelApp) enter(_ *eval.Machine, c *eval.Call) eval.Choice {
	if a.subject != nil && c.Receiver.Decl == a.subject {
		return eval.Enter
	}
	return eval.Default
}

func (a *laravelApp) lost(m *eval.Machine, loss eval.Loss) {
	_, given := eval.As[*laravelRegistrar](loss.Value)
	switch {
	case given && loss.Reason == eval.Escaped:
		a.Gap(wiring.At(loss.Node), "the router is "+loss.Reason.String())
	case loss.Reason == eval.Escaped && loss.Value.Kind == eval.Func && len(m.Calls()) < 32:
		m.Under(eval.Condition{Kind: eval.InLoop, Node: loss.Node, Holds: true}, func() { m.Invoke(loss.Value) })
	default:
		a.Lost(loss)
	}
}

func (a *laravelApp) call(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
	if method := laravelRouterMethod(c.Name); method != "" && !strings.Contains(method, "::") {
		c.Name = method
		return (&laravelRegistrar{}).call(a, c), true
	}
	switch name := c.Short(); {
	case c.Name == "base_path" || c.Name == "app_path":
		folder := path.Join(eval.Root, a.base, strings.TrimSuffix(strings.TrimPrefix(c.Name, "base"), "_path"))
		if len(c.Args) == 0 {
			return eval.Str(folder), true
		}
		return m.Concat(eval.Str(folder+"/"), c.Args[0]), true
	case wiring.Word("app make resolve", name) && wiring.Word(`router Illuminate\Routing\Router`, c.Arg(0, "").Text):
		return eval.Own(&laravelRegistrar{}), true
	case strings.HasSuffix(c.Name, "Application::configure"):
		return eval.Own(laravelBuilder{}), true
	case name == "routesAreCached":
		return eval.Boolean(false), true
	case name == "loadRoutesFrom", name == "routes" && c.Receiver.Kind == eval.Object, name == "booted":
		a.fill(a.group, c.Arg(0, ""), wiring.At(c.Node))
	case name == "routes" && strings.Contains(c.Name, "::"):
		a.Gap(wiring.At(c.Node), "a package registers routes of its own")
	case c.Receiver.Kind == eval.Object && c.Receiver.Decl == a.subject:
		return a.controllerCall(name, c)
	default:
		return eval.Value{}, false
	}
	return eval.Value{}, true
}

// laravelValue is one of the framework's objects.
type laravelValue interface {
	call(a *laravelApp, c *eval.Call) eval.Value
}

func (a *laravelApp) method(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	own, ok := eval.As[laravelValue](c.Receiver)
	if !ok {
		return eval.Value{}, false
	}
	return own.call(a, c), true
}

// laravelBuilder is what Application::configure gives.
type laravelBuilder struct{}

func (laravelBuilder) call(a *laravelApp, c *eval.Call) eval.Value {
	switch at := wiring.At(c.Node); c.Name {
	case "withMiddleware":
		if fn := c.Arg(0, "callback"); fn.Kind == eval.Func {
			a.M.Invoke(fn, eval.Own(a.laravelMiddleware))
		}
	case "withRouting":
		a.routed = true
		if using, ok := c.Lookup(0, "using"); ok && using.Kind != eval.Null {
			a.fill(a.group, using, at)
			break
		}
		prefix, ok := c.Lookup(7, "apiPrefix")
		if !ok {
			prefix = eval.Str("api")
		}
		if api, ok := c.Lookup(2, "api"); ok {
			a.loadAs("api", prefix, api, nil)
		}
		if health, ok := c.Lookup(6, "health"); ok && health.Kind != eval.Null {
			a.root.Add(&wiring.Endpoint{Site: at, Methods: []string{"GET"}, Path: wiring.PathOf(health, wiring.Braces), Handler: wiring.Handler{Name: "closure"}})
		}
		if web, ok := c.Lookup(1, "web"); ok {
			a.loadAs("web", eval.Str(""), web, nil)
		}
		if then, ok := c.Lookup(8, "then"); ok {
			a.fill(a.group, then, at)
		}
	}
	return c.Receiver
}
