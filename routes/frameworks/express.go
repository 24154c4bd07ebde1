package frameworks

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

var express = &wiring.Framework{
	Names: []string{"express"},
	Marks: func(_ string, text []byte, f *ir.File) bool {
		return isScript(f) && mentions(text, `'express'`, `"express"`, "express-promise-router", ".listen(") ||
			isScript(f) && mentions(text, "(app", "(router", " app)", " router)", "app =>", "router =>") && mentions(text, "app.", "router.") && mentions(text, `('/`, `("/`)
	},
	Find: findExpressRoutes, Guards: scriptGuards, Harmless: scriptHarmless,
}

type expressScan struct {
	*wiring.Scan
	apps    []*wiring.Router
	mounted map[*wiring.Router]bool
	// seen holds the calls that were run, and later the callbacks that run once the present code is done.
	seen   map[*ir.Node]bool
	later  []eval.Value
	queued map[*ir.Decl]bool
}

// expressName returns an outside name without the member that a default import adds.
func expressName(name string) string { return strings.Replace(name, ".default", "", 1) }

func makesExpressRouter(name string) bool {
	return wiring.Word("express express.Router express-promise-router", expressName(name))
}

// registersInExpress reports whether an outside name is a method by which a router is given routes.
func registersInExpress(name string) bool {
	owner, method, _ := strings.Cut(strings.TrimPrefix(strings.ReplaceAll(expressName(name), "()", ""), "express."), ".")
	return strings.HasPrefix(name, "express.") && wiring.Word("Router IRouter Express Application", owner) && (isVerb(method) || wiring.Word("all use route", method))
}

func findExpressRoutes(s *wiring.Scan, marked []string) {
	x := &expressScan{Scan: s, mounted: map[*wiring.Router]bool{}, seen: map[*ir.Node]bool{}, queued: map[*ir.Decl]bool{}}
	files, makers, uses := x.survey(marked)
	if len(makers) == 0 {
		return
	}
	s.Interpret(eval.Host{Wants: makesExpressRouter, Call: x.call, Method: x.method, Lost: x.lost,
		Set: func(*eval.Machine, eval.Value, string, eval.Value) bool { return true }})
	for _, f := range files {
		s.M.Run(f)
		x.drain()
	}
	for _, n := range makers { // what no program reaches is run on its own
		d := n.In.Symbol()
		if d.Kind == ir.Constructor || d.Kind == ir.Field {
			d = d.Parent
		}
		if !x.seen[n] && d.Kind != ir.FileDecl {
			x.postpone(s.M.Of(d))
			x.drain()
		}
	}
	for _, n := range slices.Concat(makers, uses) {
		if !x.seen[n] {
			s.Gap(wiring.At(n), "a registration lies in code that is not seen to run")
		}
	}
	for _, app := range x.apps {
		app.Served = app.Served || !x.mounted[app]
	}
}

// survey returns the files to run, programs first, and their calls that make and use routers.
func (x *expressScan) survey(marked []string) (files []*ir.File, makers, uses []*ir.Node) {
	var ranked [3][]*ir.File
	for _, path := range marked {
		f, rank := x.File(path), len(ranked)
		if f == nil {
			continue
		}
		f.Walk(func(n *ir.Node) bool {
			if !n.IsCall() {
				return true
			}
			switch name := x.Callee(n).Extern; {
			case n.ShortName() == "listen":
				rank = 0
			case expressName(name) == "express":
				makers, rank = slices.Insert(makers, 0, n), min(rank, 1)
			case makesExpressRouter(name):
				makers, rank = append(makers, n), min(rank, 2)
			case registersInExpress(name) && len(n.Args()) > 1:
				uses, rank = append(uses, n), min(rank, 2)
			case registersOnParameter(n):
				uses = append(uses, n)
			}
			return true
		})
		if rank < len(ranked) {
			ranked[rank] = append(ranked[rank], f)
		}
	}
	return slices.Concat(ranked[:]...), makers, uses
}

func (x *expressScan) postpone(fn eval.Value) {
	if fn.Decl != nil && !x.queued[fn.Decl] {
		x.queued[fn.Decl], x.later = true, append(x.later, fn)
	}
}

func (x *expressScan) drain() {
	for len(x.later) > 0 {
		fn := x.later[0]
		x.later = x.later[1:]
		x.M.Invoke(fn)
	}
}

func (x *expressScan) call(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	switch name := expressName(c.Name); {
	case makesExpressRouter(name):
		r := x.NewRouter(wiring.At(c.Node), wiring.Later)
		if x.seen[c.Node], r.Part = true, name != "express"; !r.Part {
			x.apps = append(x.apps, r)
		}
		return eval.Own(r), true
	case name == "express-async-handler":
		return c.Arg(0, ""), true
	case wiring.Word("createServer createSecureServer Server onRequest ExpressAdapter", c.Short()) || strings.Contains(name, "serverless"):
		return eval.Value{Text: c.Name + "()"}, true
	default:
		return eval.Value{}, false
	}
}

// lost runs the callbacks that may register routes: a promise's later, and any other at once, as a loop might.
func (x *expressScan) lost(m *eval.Machine, loss eval.Loss) {
	if loss.Reason == eval.NoSuchFile && (len(loss.Node.Kids) == 0 || !mentions(x.Text(loss.Node.File().Path), "express", ".use(", "(app", "(router")) {
		return
	}
	x.Lost(loss)
	if loss.Reason != eval.Escaped || loss.Call == nil {
		return
	}
	if wiring.RouterIn(loss.Call.Receiver) != nil {
		x.Gap(wiring.At(loss.Node), "a method of a router is computed")
	}
	for _, arg := range loss.Call.Args {
		switch {
		case arg.Kind != eval.Func || x.queued[arg.Decl] || loss.Value.Kind != eval.Func && !slices.ContainsFunc(callsWithin(arg.Decl), mayRegister):
		case wiring.Word("then finally on once connect setTimeout setImmediate nextTick", loss.Call.Short()):
			x.postpone(arg)
		default:
			x.queued[arg.Decl] = true
			m.Under(eval.Condition{Kind: eval.InLoop, Node: loss.Node}, func() { m.Invoke(arg) })
		}
	}
}

// mayRegister tells, by its shape alone, whether a call is worth running.
func mayRegister(call *ir.Node) bool {
	name := call.ShortName()
	return name == "" || name == "use" || name == "route" || isVerb(name) && len(call.Args()) > 1 ||
		slices.ContainsFunc(call.Args(), func(arg *ir.Node) bool { return wiring.Word("app router server", arg.ShortName()) })
}

// expressRoute is what route() returns.
type expressRoute struct {
	router *wiring.Router
	path   wiring.Path
	// shared is the middleware that all() has added.
	shared []*wiring.Layer
}

func (x *expressScan) method(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	x.seen[c.Node] = true
	verb := c.Name == "all" || isVerb(c.Name)
	if route, ok := eval.As[*expressRoute](c.Receiver); ok {
		if verb {
			x.register(route, c, 0)
		}
		return c.Receiver, verb
	}
	switch r := wiring.RouterIn(c.Receiver); {
	case r == nil:
		return eval.Value{}, false
	case c.Name == "use":
		x.use(r, c)
	case c.Name == "route":
		return eval.Own(&expressRoute{router: r, path: scriptPaths(c.Arg(0, ""))}), true
	case verb && (len(c.Args) > 1 || c.Open):
		x.register(&expressRoute{router: r, path: scriptPaths(c.Arg(0, ""))}, c, 1)
	case c.Name == "listen":
		r.Served = true
		return eval.Value{}, true
	case !wiring.Word("set enable disable engine param", c.Name):
		return eval.Value{}, wiring.Word("get enabled disabled on once emit render path handle", c.Name) || c.Name == ""
	}
	return c.Receiver, true
}

// handlers flattens a call's arguments from a position on.
func (x *expressScan) handlers(c *eval.Call, position int) (all []eval.Value) {
	for _, arg := range from(c, position) {
		wiring.Each(arg, func(v eval.Value) {
			if made := x.Made(v); made.Kind == eval.List {
				wiring.Each(made, func(item eval.Value) { all = append(all, item) })
			} else if !takesErrors(made) {
				all = append(all, v)
			}
		})
	}
	return all
}

func (x *expressScan) layers(c *eval.Call, handlers ...eval.Value) (layers []*wiring.Layer) {
	for _, v := range handlers {
		for _, option := range v.Options() {
			if option.Likely = option.Likely || v.Kind == eval.OneOf; option.Kind != eval.Null {
				layers = append(layers, connectLayers(x.Scan, option)...)
			}
		}
	}
	for _, l := range layers {
		l.Site = wiring.At(c.Node)
	}
	return layers
}

// register adds the route whose handlers start at a position. One that hands requests on is also middleware for later routes.
func (x *expressScan) register(route *expressRoute, c *eval.Call, position int) {
	e, handlers := endpoint(c, route.path), x.handlers(c, position)
	if c.Name != "all" {
		e.Methods = []string{strings.ToUpper(c.Name)}
	}
	if last := len(c.Args) - 1; last >= position && c.Args[last].Kind == eval.Null && !c.Open {
		e.Handler = wiring.Handler{Name: x.Source(c.Node.Kids[len(c.Node.Kids)-1]), Missing: true}
		route.router.Add(&e)
		return
	}
	if len(handlers) == 0 || c.Open && c.Node.IsCall() && c.Node.Kids[len(c.Node.Kids)-1].Kind == ir.Spread {
		handlers = append(handlers, eval.Value{Node: c.Node})
	}
	last := handlers[len(handlers)-1]
	e.Layers = slices.Concat(route.shared, x.layers(c, handlers[:len(handlers)-1]...), unseen(c))
	ways := x.Unwrap(last, "")
	passesOn := len(ways) == 1 && (callsNext(ways[0].Inner) || c.Name == "all" && ways[0].Inner.Kind != eval.Func)
	if passesOn && position == 0 && c.Name == "all" {
		route.shared = append(route.shared, x.Here(x.layers(c, handlers...)...)...)
		return
	}
	for _, w := range ways {
		own := e
		own.Layers, own.Handler = slices.Concat(e.Layers, w.Layers), scriptHandler(x.Scan, w.Inner)
		for _, l := range w.Layers {
			l.Unlisted = true
		}
		if len(ways) > 1 {
			own.Doubt = doubted("its handler is one of several", 0.7)
		}
		if w.Inner.Kind != eval.Func && strings.HasPrefix(w.Inner.Text, "passport") {
			own.Layers = append(own.Layers, x.layers(c, w.Inner)...)
		}
		route.router.Add(&own)
	}
	if passesOn {
		x.scoped(route.router, routeScope(e), x.layers(c, handlers...))
	}
}

// routeScope returns the requests that a route takes. A lone wildcard takes the root too.
func routeScope(e wiring.Endpoint) *wiring.Scope {
	scope := &wiring.Scope{Methods: e.Methods, Path: e.Path}
	if len(e.Path.Options) == 1 && wiring.Clean(e.Path.Options[0]) == "/*" {
		scope.Path.Options = []string{"{...}"}
	}
	return scope
}

func (x *expressScan) scoped(r *wiring.Router, scope *wiring.Scope, layers []*wiring.Layer) {
	for _, l := range layers {
		l.Scope = scope
	}
	r.Use(layers...)
}

func (x *expressScan) use(r *wiring.Router, c *eval.Call) {
	var prefix wiring.Path
	position := 0
	if len(c.Args) > 1 && x.mayBePath(c.Args[0]) {
		prefix, position = scriptPaths(c.Args[0]), 1
	}
	scope := &wiring.Scope{Path: prefix, Below: true}
	if len(prefix.Options) == 1 && wiring.Clean(prefix.Options[0]) == "/*" {
		scope.Path = wiring.Path{}
	}
	for _, v := range x.handlers(c, position) {
		made := x.Made(v)
		if !slices.ContainsFunc(made.Options(), func(option eval.Value) bool { return wiring.RouterIn(option) != nil }) {
			if made.Kind == eval.Unknown && made.Text == "" || strings.HasPrefix(made.Text, "?") {
				x.Gap(wiring.At(c.Node), "what is mounted is not known, and may be a router")
			}
			layers := x.layers(c, v)
			if made.Kind == eval.Func && position == 1 && x.answers(made) {
				x.Gap(wiring.At(c.Node), "a handler is mounted under a path, and answers every request there")
			} else if position == 1 && made.Kind != eval.Func && slices.ContainsFunc(layers, func(l *wiring.Layer) bool { return l.Why != "" }) {
				x.MayAnswer(wiring.At(c.Node))
			}
			x.scoped(r, scope, layers)
			continue
		}
		for _, option := range made.Options() {
			if inner := wiring.RouterIn(option); inner != nil {
				x.mount(r, inner, prefix, made.Kind == eval.OneOf || v.Likely)
			}
		}
	}
	if c.Open {
		x.Gap(wiring.At(c.Node), "a list of middleware or routers is not known")
		x.scoped(r, scope, unseen(c))
	}
}

// answers reports whether a function has no way to hand a request on.
func (x *expressScan) answers(fn eval.Value) bool {
	return !slices.ContainsFunc(x.Unwrap(fn, ""), func(w wiring.Wrapped) bool {
		return w.Inner.Kind != eval.Func || len(w.Inner.Decl.Params) != 2
	})
}

func (x *expressScan) mount(r, inner *wiring.Router, prefix wiring.Path, perhaps bool) {
	x.mounted[inner] = true
	m := r.Mount(&wiring.Mount{Router: inner, Prefix: prefix, Strips: true})
	if perhaps {
		m.Doubt = doubted("its router is mounted only under a condition", 0.8)
	} else {
		r.Shadow(inner, prefix)
	}
}

// mayBePath reports whether the first argument of use is not known to be middleware or a router.
func (x *expressScan) mayBePath(v eval.Value) bool {
	if v.Kind == eval.List && len(v.Items()) > 0 {
		v = v.Items()[0]
	}
	switch v = x.Made(v.Options()[0]); v.Kind {
	case eval.Func, eval.Hosted:
		return false
	case eval.Unknown, eval.Extern:
		return x.layers(&eval.Call{}, v)[0].Why != ""
	default:
		return true
	}
}
