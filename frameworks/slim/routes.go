// Package slim reads Slim's routes, by running the code that makes the application.
//
// It imports the engines in routes and internal. What it cannot follow is a gap, or a step of unknown effect.
package slim

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/callable"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Routes is the reader of the framework's routes.
var Routes = &wiring.Framework{
	Names: []string{"slim"}, Language: ir.PHP,
	Marks: func(_ string, text []byte, _ *ir.File) bool {
		return wiring.Mentions(text, `Slim\`) && wiring.Mentions(text, "App", "RouteCollectorProxy", "Bridge")
	},
	Find: findSlimRoutes,
}

type slimScan struct {
	*wiring.Scan
	// open is the group being filled. In Slim 3, what is then registered on the app goes there.
	open *wiring.Router
	old  map[*wiring.Router]bool
}

func makesSlimApp(name string) bool {
	return name == `Slim\App` || strings.HasPrefix(name, `Slim\Factory\AppFactory::create`) || name == `DI\Bridge\Slim\Bridge::create`
}

func findSlimRoutes(s *wiring.Scan, marked []string) {
	p := &slimScan{Scan: s, old: map[*wiring.Router]bool{}}
	s.Interpret(eval.Host{Wants: makesSlimApp, Call: p.call, Method: p.method})
	ran := map[*ir.Decl]bool{}
	s.Drive(marked, wiring.Plan{Role: p.role, Alone: []func(*ir.Node, wiring.Role){func(n *ir.Node, role wiring.Role) {
		if role == wiring.Makes {
			wiring.RunAround(s, n.In)
		} else if !ran[n.In] { // a function that takes the app or a group, and that nothing was seen to call, gets one of its own
			stray := p.newApp(wiring.At(n))
			stray.Stray, ran[n.In] = true, true
			wiring.RunAround(s, n.In, eval.Own(stray))
		}
	}}})
}

func (p *slimScan) role(n *ir.Node) wiring.Role {
	if !wiring.Word("create createFromContainer App group get post put patch delete any map", n.ShortName()) {
		return wiring.NoRole
	}
	name := p.Callee(n).Extern
	switch class, method, _ := strings.Cut(name, "::"); {
	case makesSlimApp(name):
		return wiring.Makes
	case method != "" && strings.HasPrefix(class, `Slim\`) && wiring.Word("App RouteCollectorProxy RouteCollectorProxyInterface", ir.LastSegment(class)):
		return wiring.Registers
	default:
		return wiring.NoRole
	}
}

func (p *slimScan) newApp(at wiring.Site) *wiring.Router {
	app := p.NewRouter(at, wiring.Reversed)
	app.Glued = true
	return app
}

func (p *slimScan) call(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	if !makesSlimApp(c.Name) {
		return eval.Value{}, false
	}
	app := p.newApp(wiring.At(c.Node))
	p.Ran[c.Node], p.old[app] = true, c.New
	return eval.Own(app), true
}

func (p *slimScan) method(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
	p.Ran[c.Node] = true
	r, adds := wiring.RouterIn(c.Receiver), c.Name == "add" || c.Name == "addMiddleware"
	if e, ok := eval.As[*wiring.Endpoint](c.Receiver); ok && adds {
		e.Layers = slices.Concat(p.Here(p.layer(c)), e.Layers)
	}
	if r == nil {
		return c.Receiver, true
	}
	if p.old[r] && p.open != nil && !adds {
		r = p.open
	}
	switch at := wiring.At(c.Node); {
	case adds:
		r.Use(p.layer(c))
	case c.Name == "run" || c.Name == "handle":
		r.Served = true
		return eval.Value{}, true
	case c.Name == "setBasePath":
		r.Prefix = wiring.PathOf(c.Arg(0, ""), wiring.Braces)
	case c.Name == "group":
		group, outer := r.Group(at, slimPath(c.Arg(0, "pattern"))), p.open
		p.open = group
		if fn := c.Arg(1, "callable"); fn.Kind == eval.Func {
			m.Invoke(fn.BoundTo(eval.Own(group)), eval.Own(group))
		} else if fn := callable.Handler(p.Scan, at.Path, fn, ":").Fn; fn.Kind == eval.Func {
			m.Invoke(fn, eval.Own(group))
		} else {
			p.Gap(at, "a group is filled by a function that is not known")
		}
		p.open = outer
		return eval.Own(group), true
	case c.Name == "map":
		return p.route(r, c, 1, c.Arg(0, "methods")), true
	case c.Name == "any":
		return p.route(r, c, 0), true
	case c.Name == "redirect":
		return eval.Own(r.Add(&wiring.Endpoint{Site: at, Methods: []string{"GET"}, Path: slimPath(c.Arg(0, "from")), Handler: wiring.Handler{Name: "closure"}})), true
	case wiring.IsVerb(c.Name):
		return p.route(r, c, 0, eval.Str(c.Name)), true
	default:
		return eval.Value{}, true
	}
	return c.Receiver, true
}

func (p *slimScan) route(r *wiring.Router, c *eval.Call, at int, methods ...eval.Value) eval.Value {
	e := wiring.EndpointOf(c, slimPath(c.Arg(at, "pattern")), methods...)
	e.Handler = callable.Handler(p.Scan, e.Site.Path, c.Arg(at+1, "callable"), ":")
	if class := e.Handler.Class; e.Handler.Opaque && class != nil && strings.HasSuffix(e.Handler.Name, "::__invoke") {
		e.Handler = callable.Action(p.Scan, e.Site.Path, class.Qualified, "handle")
	}
	return eval.Own(r.Add(&e))
}

// slimPath gives a path with optional parts in brackets once without each.
func slimPath(v eval.Value) wiring.Path {
	whole := wiring.PathOf(v, wiring.Braces)
	path := wiring.Path{Doubt: whole.Doubt}
	for _, option := range whole.Options {
		text := ""
		for part := range strings.SplitSeq(strings.TrimRight(option, "]"), "[") {
			text += part
			path.Options = append(path.Options, text)
		}
	}
	return path
}

func (p *slimScan) layer(c *eval.Call) *wiring.Layer {
	v, at, code := p.Made(c.Arg(0, "middleware")), wiring.At(c.Node), policy.Code{Next: 2}
	name, method, _ := strings.Cut(strings.TrimPrefix(v.Text, `\`), ":")
	l := &wiring.Layer{Site: at, Name: name}
	switch {
	case v.Kind == eval.Object && v.Decl != nil:
		l.Name = v.Decl.Qualified
		callable.ClassLayer(p.Scan, l, l.Name, v, code, "process", "__invoke")
	case v.Kind == eval.String:
		callable.ClassLayer(p.Scan, l, name, v, code, strings.TrimLeft(method, ":"), "process", "__invoke")
	default:
		l = p.LayerOf(v, code)
	}
	if fn := l.Code.Fn; fn.Kind == eval.Func && len(fn.Decl.Params) == 3 { // Slim 3 passes the response before the next
		l.Code.Next = 3
	}
	return l
}
