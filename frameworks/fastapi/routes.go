// Package fastapi reads FastAPI's routes, middleware and dependencies.
//
// It imports the engines in routes and internal. What it cannot follow is a gap, or a step of unknown effect.
package fastapi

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

// Routes is the reader of the framework's routes.
var Routes = &wiring.Framework{
	Names: []string{"fastapi"}, Language: ir.Python,
	Signs: []string{"FastAPI(", "APIRouter("},
	Marks: decorated.Marks("fastapi", "include_router(", "create_app("),
	Find: func(s *wiring.Scan, marked []string) {
		x := &fastAPIScan{included: map[*wiring.Layer]bool{}, App: decorated.App{
			Views: decorated.NewViews(s), Makes: makesFastAPIRouter,
			Registers: "route api_route add_api_route websocket", Mounts: "include_router",
		}}
		s.Precedence = wiring.InOrder
		x.Run(marked, x.construct, x.call)
	},
}

type fastAPIScan struct {
	decorated.App
	// included holds the dependencies that routers and includes give to their routes.
	included map[*wiring.Layer]bool
}

// fastAPIRouter is an application or a router. Middleware covers what an application mounts, and dependencies do not.
type fastAPIRouter struct {
	*wiring.Router
	prefix       wiring.Path
	dependencies []*wiring.Layer
}

// routes returns a group for what a call registers, behind the prefix and the dependencies. One for each call keeps their order.
func (r *fastAPIRouter) routes(c *eval.Call) *wiring.Router {
	return r.Group(wiring.At(c.Node), r.prefix, r.dependencies...)
}

func makesFastAPIRouter(name string) (router, app bool) {
	app = wiring.Word("fastapi.FastAPI fastapi.applications.FastAPI", name)
	return app || wiring.Word("fastapi.APIRouter fastapi.routing.APIRouter", name), app
}

func (x *fastAPIScan) construct(c *eval.Call, app bool) eval.Value {
	r := x.NewRouter(wiring.At(c.Node), wiring.Reversed)
	r.Glued, r.Part = true, !app
	var prefix wiring.Path
	if r.Served = app; !app {
		prefix = decorated.OptionalPath(c, "prefix", wiring.Braces)
	} else if listed, given := c.Lookup(-1, "middleware"); given {
		r.Use(wiring.EachLayer(listed, func(v eval.Value) []*wiring.Layer {
			if v.From == nil {
				return x.middleware(c, v)
			}
			return x.middleware(c, v.From.Arg(0, "cls"))
		})...)
	}
	if _, given := c.Lookup(-1, "routes"); given {
		x.Gap(wiring.At(c.Node), "a router is made with a list of routes")
	}
	return eval.Own(&fastAPIRouter{r, prefix, x.shared(c)})
}

// shared is listed for the dependencies of many routes, which a plain Starlette route among them does not run.
func (x *fastAPIScan) shared(c *eval.Call) []*wiring.Layer {
	layers := x.listed(c)
	for _, l := range layers {
		x.included[l] = true
	}
	return layers
}

func (x *fastAPIScan) call(c *eval.Call) (eval.Value, bool) {
	r, ok := eval.As[*fastAPIRouter](c.Receiver)
	switch {
	case !ok:
		return eval.Value{}, false
	case wiring.IsVerb(c.Name) || wiring.Word("api_route websocket", c.Name):
		return x.Now(c, -1, "endpoint", func(fn eval.Value) { x.register(r.routes(c), c, fn) })
	case wiring.Word("add_api_route add_api_websocket_route", c.Name):
		x.register(r.routes(c), c, c.Arg(1, "endpoint"))
	case wiring.Word("route websocket_route add_route add_websocket_route", c.Name): // Starlette's, which know no dependencies
		return x.Now(c, 1, "route", func(fn eval.Value) { x.register(r.Router, c, fn) })
	case c.Name == "include_router":
		x.Mount(c, c.Arg(0, "router"), func(inner eval.Value, doubt *graph.Doubt) {
			r.routes(c).Mount(&wiring.Mount{Router: wiring.RouterIn(inner), Prefix: decorated.OptionalPath(c, "prefix", wiring.Braces), Layers: x.shared(c), Doubt: doubt})
		})
	case c.Name == "mount":
		x.mountApp(r, c)
	case c.Name == "middleware":
		return x.Now(c, -1, "dispatch", func(fn eval.Value) { x.Use(r.Router, x.middleware(c, fn)...) })
	case c.Name == "add_middleware":
		middleware, given := c.Lookup(-1, "dispatch")
		if !given {
			middleware = c.Arg(0, "middleware_class")
		}
		x.Use(r.Router, x.middleware(c, middleware)...)
	default:
		x.Other(c)
	}
	return eval.Value{}, true
}

func (x *fastAPIScan) mountApp(r *fastAPIRouter, c *eval.Call) {
	prefix, app := wiring.PathOf(c.Arg(0, "path"), wiring.Braces), c.Arg(1, "app")
	if strings.Contains(app.Text, "StaticFiles") {
		r.Add(&wiring.Endpoint{
			Site: wiring.At(c.Node), Methods: []string{"GET"}, Path: prefix.Then(wiring.Literal("*"), false),
			Handler: wiring.Handler{Name: strings.TrimSuffix(app.Text, "()")}, Doubt: x.Doubt,
		})
		return
	}
	x.Mount(c, app, func(v eval.Value, doubt *graph.Doubt) {
		inner := wiring.RouterIn(v)
		inner.Served = false
		r.Mount(&wiring.Mount{Router: inner, Prefix: prefix, Doubt: doubt})
	})
}

func (x *fastAPIScan) middleware(c *eval.Call, v eval.Value) (layers []*wiring.Layer) {
	code := policy.Code{Style: policy.Chains, Next: 2}
	if v.Kind == eval.Class {
		layers = x.Judged(wiring.At(c.Node), x.M.Instance(v.Decl), "dispatch", code)
	}
	if layers == nil {
		layers = []*wiring.Layer{x.LayerOf(v, code)}
	}
	layers[0].Site, layers[0].Name = wiring.At(c.Node), x.NameOf(v)
	return layers
}

func (x *fastAPIScan) register(r *wiring.Router, c *eval.Call, fn eval.Value) {
	w := x.Undecorate(fn, 0)
	e := wiring.Endpoint{Site: wiring.At(c.Node), Path: wiring.PathOf(c.Arg(0, "path"), wiring.Braces), Handler: x.View(w.Inner), Doubt: x.Doubt}
	if e.Methods = wiring.MethodsOrGet(&e, c, -1, "methods"); wiring.IsVerb(c.Name) {
		e.Methods = []string{strings.ToUpper(c.Name)}
	}
	d := &dependencies{fastAPIScan: x, layers: x.listed(c)}
	if strings.Contains(c.Name, "api_") || !strings.HasSuffix(c.Name, "route") {
		d.ofClass(w.Inner)
		d.ofParameters(w.Inner)
	} else {
		e.Without = func(l *wiring.Layer) bool { return x.included[l] }
	}
	e.Layers = slices.Concat(d.layers, w.Layers)
	r.Add(&e)
}

// listed returns the layers of a call's argument "dependencies".
func (x *fastAPIScan) listed(c *eval.Call) []*wiring.Layer {
	list, given := c.Lookup(-1, "dependencies")
	if !given {
		return wiring.Unseen(c)
	}
	return wiring.EachLayer(list, func(v eval.Value) []*wiring.Layer {
		d := &dependencies{fastAPIScan: x}
		if !d.add(v, nil) {
			return []*wiring.Layer{{Site: wiring.At(c.Node), Name: "dependencies", Why: "a part of the list is not known"}}
		}
		return d.layers
	})
}

// dependencies gathers layers in running order: each after its own dependencies, and once.
type dependencies struct {
	*fastAPIScan
	layers []*wiring.Layer
	asked  []*ir.Node
}

// add takes a value if Depends or Security made it. Without an argument, they mean the parameter's type.
func (d *dependencies) add(v eval.Value, declared *ir.Node) bool {
	fault.Bound()
	c := d.Made(v).From
	if c == nil || !strings.HasPrefix(c.Name, "fastapi.") || !wiring.Word("Depends Security", c.Short()) {
		return false
	}
	if slices.Contains(d.asked, c.Node) || len(d.asked) > 8*decorated.Deepest {
		return true
	}
	d.asked = append(d.asked, c.Node)
	given, named := c.Lookup(0, "dependency")
	if !named {
		given = d.M.Value(declared)
	}
	l := d.dependency(given)
	l.Site, l.Requires = wiring.At(c.Node), wiring.Strings(c.Arg(-1, "scopes"))
	if !slices.ContainsFunc(d.layers, func(have *wiring.Layer) bool {
		return have.Name == l.Name && have.Code.Fn.Decl == l.Code.Fn.Decl && have.Effect == l.Effect && given.From == nil && len(l.Requires) == 0
	}) {
		d.layers = append(d.layers, l)
	}
	return true
}

// dependency returns the layer of what is depended on, having added what that depends on.
func (d *dependencies) dependency(given eval.Value) *wiring.Layer {
	v := given
	if v.Kind == eval.Unknown {
		v = d.Made(v)
	}
	l, inherits := &wiring.Layer{Name: d.NameOf(given), Why: "it is not known what it is"}, policy.Unknown
	switch {
	case v.Kind == eval.Class:
		if v = d.M.Get(d.M.Instance(v.Decl), "__init__"); v.Kind != eval.Func {
			l.Effect, l.Why = policy.Passes, ""
		}
	case v.Kind == eval.Object && v.Decl != nil:
		inherits, v = d.inheritedEffect(v), d.M.Get(v, "__call__")
	case v.Text != "":
		l = d.Outside(wiring.Site{}, l.Name, v.Text)
		if c := v.From; c != nil && l.Effect == policy.Guards {
			if raises, set := c.Lookup(-1, "auto_error"); raises.Text == "false" && raises.Proven() {
				l.Effect = policy.Passes
			} else if c.Open || set && (raises.Text != "true" || !raises.Proven()) {
				l.Effect, l.Why = policy.Unknown, "whether it refuses depends on a setting"
			}
		}
	}
	if v.Kind == eval.Func {
		d.ofParameters(v)
		l.Code, l.Why = policy.Code{Fn: v, Style: policy.Falls, Inherits: inherits}, ""
	}
	return l
}

// inheritedEffect returns the effect of the security scheme that an object's class extends, unless auto_error may be set.
func (d *dependencies) inheritedEffect(object eval.Value) policy.Effect {
	bases, made := wiring.OutsideAncestors(d.Scan, object.Decl), object.From
	if len(bases) == 0 || made == nil || made.Open || len(made.Args)+len(made.Named) > 0 || d.M.Get(object, "__init__").Kind == eval.Func {
		return policy.Unknown
	}
	return d.Outside(wiring.Site{}, bases[0], bases[0]).Effect
}

// ofClass adds what the fields of a class-based view depend on, for a method that is registered without an instance.
func (d *dependencies) ofClass(fn eval.Value) {
	if fn.Kind != eval.Func || fn.Decl.Kind != ir.Method || fn.Receiver().Kind == eval.Object {
		return
	}
	for _, ancestor := range slices.Backward(d.Ancestors(fn.Decl.Parent)) {
		if ancestor.Decl == nil {
			continue
		}
		d.DependOn(ancestor.Decl.File)
		for _, field := range ancestor.Decl.Members {
			if field.Kind != ir.Field {
				continue
			}
			if field.Body != nil {
				d.add(d.M.Value(field.Body), field.Type)
			}
			d.ofType(fn, field.Type, 0)
		}
	}
}

func (d *dependencies) ofParameters(fn eval.Value) {
	if fn.Kind != eval.Func {
		return
	}
	d.DependOn(fn.Decl.File)
	for _, p := range fn.Decl.Params {
		if p.Default != nil && p.Default.Kind != ir.Null {
			d.add(d.valueIn(fn, p.Default), p.Type)
		}
		d.ofType(fn, p.Type, 0)
	}
}

// valueIn evaluates what is written in a function's header, where an argument may be a variable from round the function.
func (d *dependencies) valueIn(fn eval.Value, n *ir.Node) eval.Value {
	v := d.M.Value(n)
	if v.From != nil && n.IsCall() && len(v.From.Args) == 1 && len(n.Args()) > 0 && n.Args()[0].Kind == ir.Var {
		if held := d.M.Captured(fn, n.Args()[0].Variable()); held.Kind != eval.Unknown || held.From != nil {
			c := *v.From
			c.Args, v.From = []eval.Value{held}, &c
		}
	}
	return v
}

// ofType adds the dependencies among the metadata of Annotated, through aliases.
func (d *dependencies) ofType(fn eval.Value, t *ir.Node, depth int) {
	fault.Bound()
	if t == nil || t.Kind != ir.Type || depth > decorated.Deepest {
		return
	}
	if len(t.Kids) > 2 && t.ShortName() == "Annotated" {
		for _, n := range slices.Backward(t.Kids[2:]) {
			if d.add(d.valueIn(fn, n), t.Kids[1]) {
				return
			}
		}
		d.ofType(fn, t.Kids[1], depth+1)
		return
	}
	named := d.Value(t.Kids[0])
	for _, alias := range [...]*ir.Decl{named.Via.Decl, named.Decl} {
		if alias != nil && alias.Kind == ir.Alias {
			d.DependOn(alias.File)
			d.ofType(fn, alias.Type, depth+1)
			return
		}
	}
}
