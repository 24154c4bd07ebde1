// Package remix reads the routes of Remix and of React Router as a framework: routes.ts, the conventions for file names, and
// the loaders, actions and middleware of each route's module.
//
// It imports the engines in routes and internal. What it cannot follow is a gap, or a step of unknown effect.
package remix

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/filed"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Routes is the reader of the framework's routes.
var Routes = &filed.Reader{Name: "remix", Read: read}

// app is an application, with the folder that holds its root module.
type app struct {
	*filed.App
	folder string
	// unsure says why the modules' middleware may not run, if it may not.
	unsure string
}

// route is a module in the tree of routes. Its path follows its parent's. A pathless one only wraps its children.
type route struct {
	file, path string
	pathless   bool
	children   []*route
}

func read(base *filed.App) {
	a := &app{App: base, folder: path.Join(base.Base, "app")}
	at, manifest := a.Manifest()
	for _, n := range a.Setting("appDirectory") {
		name, _ := a.M.Value(n).Known()
		a.folder = path.Join(a.Base, name)
	}
	root := filed.Script(a.Scan, a.folder, "root")
	if root == nil {
		a.Gap(wiring.Site{Path: a.Marked[0], Line: 1}, "the root module of the application is not found")
		return
	}
	if !slices.ContainsFunc(a.Setting("future.v8_middleware", "future.unstable_middleware"), func(n *ir.Node) bool { return n.Text == "true" }) &&
		!wiring.Mentions(manifest, `"@react-router/dev": "^8`, `"@react-router/dev": "8`) {
		a.unsure = "middleware is not seen to be switched on"
	}
	if wiring.Mentions(manifest, `"@remix-run/express"`, `"@react-router/express"`, "-fastify\"", "hono\"") {
		server := []*wiring.Layer{{Site: at, Name: "customServer", Unlisted: true, Why: "the middleware of the server that runs the application is not followed"}}
		a.Middleware = func(string) []*wiring.Layer { return server }
	}
	tree := &route{file: root.Path, pathless: true}
	if config := filed.Script(a.Scan, a.folder, "routes"); config != nil {
		tree.children = a.configured(config)
	} else {
		for _, n := range a.Setting("routes") {
			a.Gap(wiring.At(n), "the setting routes moves or adds routes, and is not followed")
		}
		var ignored []string
		for _, n := range a.Setting("ignoredRouteFiles") {
			ignored = append(ignored, wiring.Strings(a.M.Value(n))...)
		}
		tree.children = a.named("routes", ignored, false)
	}
	a.add(tree, "", nil)
}

// add registers a route and those below it.
func (a *app) add(r *route, prefix string, parents []*ir.File) {
	fault.Bound()
	if strings.HasPrefix(r.path, "/") && strings.HasPrefix(r.path+"/", strings.TrimSuffix(prefix, "/")+"/") { // it spells its parent's path out
		prefix = ""
	}
	e := filed.Entry{File: r.file, Pattern: wiring.Clean(prefix + "/" + r.path)}
	f, line := a.Code(e), parents
	if f != nil {
		line = append(slices.Clip(parents), f)
	}
	for _, child := range r.children {
		a.add(child, e.Pattern, line)
	}
	if r.pathless && len(parents) > 0 {
		return
	}
	middleware := a.middleware(line)
	if v, at, ok := a.Exported(f, "action"); ok {
		methods := "POST" // the action takes the other methods too, and they are listed if it may tell them apart
		if wiring.Mentions(a.Text(f.Path), ".method") {
			methods = "POST PUT PATCH DELETE"
		}
		for method := range strings.FieldsSeq(methods) {
			a.Add(e, at, method, v, middleware)
		}
	}
	if r.pathless {
		return
	}
	isPage := f == nil || len(a.Exports(f, "default")) > 0
	var layouts []*wiring.Layer
	if isPage { // a resource route runs no other loader
		layouts = a.Loads(parents, "loader")
	}
	if v, at, ok := a.Exported(f, "loader"); ok {
		a.Add(e, at, "GET", v, slices.Concat(middleware, wiring.Uncertain(layouts, filed.Skippable)))
	} else if isPage && len(middleware)+len(layouts) > 0 && !slices.ContainsFunc(r.children, func(child *route) bool { return child.path == "" && !child.pathless }) {
		a.AddView(e, slices.Concat(middleware, layouts))
	}
}

// middleware returns the steps that some modules export. One goes on by calling next, or by returning nothing.
func (a *app) middleware(modules []*ir.File) (layers []*wiring.Layer) {
	for _, f := range modules {
		for _, name := range []string{"middleware", "unstable_middleware"} {
			if list, _, ok := a.Exported(f, name); ok {
				layers = append(layers, wiring.EachLayer(list, func(v eval.Value) []*wiring.Layer {
					return []*wiring.Layer{a.LayerOf(v, policy.Code{Style: policy.Answers, Next: 2})}
				})...)
			}
		}
	}
	return wiring.Uncertain(layers, a.unsure)
}
