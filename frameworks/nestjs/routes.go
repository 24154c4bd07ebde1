// Package nestjs reads NestJS's routes from its declarations. Only the project's own decorators and makers of guards are run.
//
// It imports the engines in routes and internal. What it cannot follow is a gap, or a step of unknown effect.
package nestjs

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Routes is the reader of the framework's routes.
var Routes = &wiring.Framework{
	Names: []string{"nestjs"}, Language: ir.TypeScript,
	Signs: []string{"NestFactory.create(", "NestFactory.create<"},
	Marks: func(_ string, text []byte, _ *ir.File) bool {
		return wiring.Mentions(text, "@nestjs/") && wiring.Mentions(text, "NestFactory", "Controller(", "@Module(", "HttpAdapter")
	},
	Find: findNestRoutes,
}

// nestApp is one application, as its bootstrap and its modules set it up.
type nestApp struct {
	*nestDecorators
	router *wiring.Router
	doubt  *graph.Doubt

	prefix     wiring.Path
	unprefixed []wiring.Scope
	// versioning is the option of enableVersioning, if versions are in the path.
	versioning    eval.Value
	versionsDoubt *graph.Doubt
	middleware    []nestMiddleware
	// provided are the guards that modules provide, which run before those of useGlobalGuards.
	provided, global []nestGuard

	modules     map[*ir.Decl]bool
	modulePaths map[*ir.Decl]wiring.Path
	controllers []nestController
	// perhaps is set while a module is read that is imported only under a condition.
	perhaps bool
	// incomplete is set when a module or controller could not be told.
	incomplete bool
}

type nestController struct {
	class, module *ir.Decl
	perhaps       bool
}

func findNestRoutes(s *wiring.Scan, marked []string) {
	decorators := newNestDecorators(s)
	newApp := func(at wiring.Site) *nestApp {
		a := &nestApp{nestDecorators: decorators, router: s.NewRouter(at, wiring.All), modules: map[*ir.Decl]bool{}, modulePaths: map[*ir.Decl]wiring.Path{}}
		a.router.Served, a.router.Precedence = true, wiring.InOrder|wiring.AnySlash
		return a
	}
	var apps []*nestApp
	var classes []*ir.Decl
	for _, path := range marked {
		f := s.File(path)
		s.DependOn(f)
		classes = append(classes, slices.DeleteFunc(slices.Clone(f.Decls), func(d *ir.Decl) bool { return d.Kind != ir.Class })...)
		f.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Call && n.ShortName() == "create" && s.Callee(n).Extern == "@nestjs/core.NestFactory.create" {
				a := newApp(wiring.At(n))
				if wiring.Mentions(s.Text(path), "Fastify") { // its router picks the most specific
					a.router.Precedence = 0
				}
				a.include(wiring.Written(s, n).Arg(0, ""), nil, 0)
				a.configure(n.In.Symbol(), 0, false)
				apps = append(apps, a)
			}
			return true
		})
	}
	if len(apps) == 0 {
		apps = append(apps, newApp(wiring.Site{Path: marked[0]}))
		apps[0].doubt, apps[0].incomplete = graph.Probable.Because("no application is seen to be made, which may add a prefix and guards"), true
		apps[0].router.Stray = true
		for _, class := range classes {
			apps[0].include(eval.Value{Kind: eval.Class, Decl: class}, nil, 0)
		}
	}
	noteAdapterRoutes(s, marked)
	for _, a := range apps {
		for _, c := range a.controllers {
			doubt := a.doubt
			if c.perhaps {
				doubt = doubt.Weaker(graph.Likely.Because("its controller is listed only under a condition"))
			}
			a.register(c.class, c.module, doubt)
		}
		for _, class := range classes {
			if a.incomplete && !slices.ContainsFunc(a.controllers, func(c nestController) bool { return c.class == class }) {
				a.register(class, nil, graph.Possible.Because("no module is seen to list its controller"))
			}
		}
	}
}

// configure reads the calls on the application in a function, and in those that it hands the application to.
func (a *nestApp) configure(fn *ir.Decl, depth int, conditional bool) {
	fault.Bound()
	for _, n := range wiring.CallsWithin(fn) {
		perhaps := conditional || wiring.IsConditional(n)
		if n.Kids[0].Kind == ir.Member && a.isApp(n.Kids[0].Kids[0]) {
			a.set(wiring.Written(a.Scan, n), perhaps)
		} else if depth < 3 && slices.ContainsFunc(n.Args(), a.isApp) {
			if d := wiring.CalledBy(a.Scan, n); d != nil {
				a.configure(d, depth+1, perhaps)
			}
		}
	}
}

func (a *nestApp) isApp(n *ir.Node) bool {
	for n.Kind == ir.Call && n.Kids[0].Kind == ir.Member && n.ShortName() != "create" && !wiring.Word("get select", n.ShortName()) {
		n = n.Kids[0].Kids[0]
	}
	name := a.Value(n).Name
	return n.Kind == ir.Var && n.Text == "app" || strings.HasPrefix(name, "@nestjs/") && (strings.HasSuffix(name, "Application") || strings.HasSuffix(name, "NestFactory.create()"))
}

func (a *nestApp) set(c *eval.Call, perhaps bool) {
	var doubt *graph.Doubt
	if perhaps {
		doubt = graph.Likely.Because(c.Name + " is called only under a condition")
	}
	switch first := c.Arg(0, ""); c.Name {
	case "setGlobalPrefix":
		a.prefix = wiring.PathOf(first, wiring.Tokens)
		excluded, _ := c.Arg(1, "").Field("exclude")
		if a.prefix.Doubt = a.prefix.Doubt.Weaker(doubt); excluded.Node != nil {
			a.unprefixed = nestScopes(excluded.Items(), false)
		}
		if len(c.Args) > 1 && (c.Args[1].Kind != eval.Map || excluded.Node != nil && excluded.Kind != eval.List) {
			a.prefix.Doubt = a.prefix.Doubt.Weaker(graph.Probable.Because("what the global prefix leaves out is not known"))
		}
	case "enableVersioning":
		if kind, _ := first.Field("type"); len(c.Args) == 0 || ir.LastSegment(kind.Text) == "URI" {
			a.versioning, a.versionsDoubt = first, doubt
			a.versioning.Node = c.Node
		} else if kind.Text == "" {
			a.doubt = graph.Probable.Because("the kind of versioning is not known")
		}
		if a.versioning.Node == nil { // routes with one path may differ by a header
			a.router.Precedence = 0
		}
	case "useGlobalGuards":
		for _, v := range c.Args {
			a.global = append(a.global, nestGuard{v, wiring.At(c.Node), perhaps})
		}
	case "use":
		if !a.serveDirectly(c, doubt) {
			a.use(c, perhaps)
		}
	default:
		if wiring.IsVerb(c.Name) || c.Name == "all" {
			a.serveDirectly(c, doubt)
		}
	}
}

// register adds the routes of a class, if it is a controller.
func (a *nestApp) register(class, module *ir.Decl, doubt *graph.Doubt) {
	controller := a.inherited(class, "Controller")
	if len(controller) == 0 {
		return
	}
	unseen := a.mixedIn(class)
	base, version := controller[0].Arg(0, ""), eval.Value{}
	_, hosted := base.Field("host")
	if base.Kind == eval.Map {
		version, _ = base.Field("version")
		base, _ = base.Field("path")
	}
	prefix := a.modulePaths[module]
	if base.Node != nil {
		prefix = prefix.Then(wiring.TokenPaths(base), false)
	}
	for _, method := range a.methods(class) {
		for _, d := range a.of(method) {
			if wiring.IsVerb(d.Name) || d.Name == "All" || d.Name == "Sse" {
				for _, e := range a.add(class, method, d, prefix, a.versions(method, version), doubt) {
					e.Narrow, e.Layers = hosted || strings.Contains(method.Signature, "@Next("), append(e.Layers, unseen...)
				}
			}
		}
	}
}

// versions returns the piece of the path that a handler's versions add.
func (a *nestApp) versions(method *ir.Decl, version eval.Value) (p wiring.Path) {
	if own := a.named(method, "Version"); len(own) > 0 {
		version = own[0].Arg(0, "")
	}
	if version.Node == nil {
		version, _ = a.versioning.Field("defaultVersion")
	}
	if a.versioning.Node == nil || version.Node == nil {
		return p
	}
	prefix, given := a.versioning.Field("prefix")
	if !given {
		prefix = eval.Str("v")
	} else if prefix.Kind == eval.Bool {
		prefix = eval.Str("")
	}
	wiring.Each(version, func(v eval.Value) {
		own := wiring.Literal("")
		if ir.LastSegment(v.Text) != "VERSION_NEUTRAL" {
			own = wiring.PathOf(a.M.Concat(prefix, v), wiring.Tokens)
		}
		p.Options, p.Doubt = append(p.Options, own.Options...), p.Doubt.Weaker(own.Doubt).Weaker(a.versionsDoubt)
	})
	return p
}

func (a *nestApp) add(class, method *ir.Decl, d *eval.Call, prefix, versions wiring.Path, doubt *graph.Doubt) (added []*wiring.Endpoint) {
	verb := strings.NewReplacer("ALL", wiring.Any, "SSE", "GET").Replace(strings.ToUpper(d.Name))
	if len(d.Args) > 0 {
		prefix = prefix.Then(wiring.TokenPaths(d.Args[0]), false)
	}
	handler := wiring.Handler{Name: method.Qualified, Fn: eval.Function(method), Class: class}
	for _, text := range prefix.Then(wiring.Path{}, false).Options {
		global := a.prefix
		if wiring.Widest(a.unprefixed, verb, text) == wiring.EveryRequest {
			global = wiring.Path{}
		} else if slices.ContainsFunc(a.unprefixed, func(s wiring.Scope) bool {
			return s.Path.Doubt != nil || strings.Contains(s.Path.Options[0], eval.Hole)
		}) {
			global.Doubt = graph.Probable.Because("what the global prefix leaves out is not known")
		}
		versioned := versions.Then(wiring.Path{Options: []string{text}, Doubt: prefix.Doubt}, false)
		for _, inner := range versioned.Options {
			full := global.Then(wiring.Literal(inner), false)
			full.Limits = prefix.Limits
			added = append(added, a.router.Add(&wiring.Endpoint{
				Site: wiring.At(d.Node), Methods: []string{verb}, Path: full, Handler: handler, Doubt: doubt.Weaker(versioned.Doubt),
				Layers: slices.Concat(a.middlewareFor(class, verb, text, inner, full.Options[0]), a.guards(class, method)),
			}))
		}
	}
	return added
}
