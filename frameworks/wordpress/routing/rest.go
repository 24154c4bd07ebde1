// Package routing reads the routes of WordPress's REST API, by running the code that is hooked to register them.
//
// It imports the engines in routes and internal. What it cannot follow is a gap, or a step of unknown effect.
package routing

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/callable"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

const (
	restRegister = "register_rest_route"
	restHook     = "rest_api_init"
)

// Routes is the reader of the framework's routes.
var Routes = &wiring.Framework{
	Names: []string{"wordpress"}, Language: ir.PHP,
	Signs: []string{restRegister},
	Marks: func(_ string, text []byte, _ *ir.File) bool {
		return wiring.Mentions(text, restRegister, restHook)
	},
	Find: findRESTRoutes,
}

type restScan struct {
	*wiring.Scan
	root *wiring.Router
	// doubt is set while code is run that is not seen to be hooked.
	doubt *graph.Doubt
}

func findRESTRoutes(s *wiring.Scan, marked []string) {
	w := &restScan{Scan: s}
	s.Interpret(eval.Host{
		Wants: func(name string) bool { return ir.LastSegment(name) == restRegister },
		Call:  w.call, Enter: w.enter,
		Lost: func(_ *eval.Machine, loss eval.Loss) {
			if loss.Reason == eval.OutOfSteps {
				s.Lost(loss)
			}
		},
	})
	w.root = s.NewRouter(wiring.Site{Path: marked[0]}, wiring.All)
	w.root.Served, w.root.Prefix = true, wiring.Literal("wp-json")
	s.Drive(marked, wiring.Plan{Role: role, Alone: []func(*ir.Node, wiring.Role){
		func(n *ir.Node, role wiring.Role) {
			if role == wiring.Serves {
				wiring.RunAround(s, n.In.Symbol())
			}
		},
		func(n *ir.Node, role wiring.Role) {
			w.doubt = graph.Likely.Because("the code that registers it is not seen to be hooked to " + restHook)
			for _, around := range [...]*ir.Decl{n.In.Symbol(), n.In} {
				if role == wiring.Registers && !s.Ran[n] {
					wiring.RunAround(s, around)
				}
			}
		},
	}})
}

func role(n *ir.Node) wiring.Role {
	switch hook := n.Arg(0, "hook_name"); {
	case n.ShortName() == restRegister:
		return wiring.Registers
	case n.ShortName() == "add_action" && hook != nil && hook.Text == restHook:
		return wiring.Serves
	default:
		return wiring.NoRole
	}
}

// enter follows the constructors that may hook their object. Where WordPress itself is in the corpus, its functions are still the framework's.
func (w *restScan) enter(m *eval.Machine, c *eval.Call) eval.Choice {
	if _, own := w.call(m, c); own {
		return eval.Skip
	}
	if d := c.Callee.Decl; (d.Kind == ir.Constructor || c.Receiver.Kind == eval.Object) && wiring.Mentions(w.Text(d.File.Path), restHook, restRegister) && !strings.HasPrefix(d.Name, "get_") {
		return eval.Enter
	}
	return eval.Default
}

func (w *restScan) call(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
	switch at := wiring.At(c.Node); c.Short() {
	case "add_action":
		if c.Arg(0, "hook_name").Text != restHook {
			break
		}
		w.Ran[c.Node] = true
		if fn := callable.Handler(w.Scan, at.Path, c.Arg(1, "callback"), "::").Fn; fn.Kind == eval.Func && len(m.Calls()) < 32 {
			m.Invoke(fn)
		}
	case restRegister:
		w.Ran[c.Node] = true
		path := wiring.PathOf(c.Arg(0, "route_namespace"), wiring.Clean).Then(wiring.PathOf(c.Arg(1, "route"), wiring.Regexp), false)
		args, found := w.Made(c.Arg(2, "args")), false
		for _, v := range append([]eval.Value{args}, args.Items()...) {
			if _, ok := v.Field("callback"); ok {
				found = true
				w.endpoint(c, path, v)
			}
		}
		if !found || args.Open() {
			w.Gap(at, "the endpoints of a route are not known")
		}
	default:
		return eval.Value{}, false
	}
	return eval.Value{}, true
}

func (w *restScan) endpoint(c *eval.Call, path wiring.Path, args eval.Value) {
	methods, ok := args.Field("methods")
	if !ok {
		methods = eval.Str("GET")
	}
	e := wiring.EndpointOf(c, path, methods)
	callback, _ := args.Field("callback")
	e.Handler, e.Doubt = callable.Handler(w.Scan, e.Site.Path, callback, "::"), e.Doubt.Weaker(w.doubt)
	if permission, ok := args.Field("permission_callback"); ok && permission.Kind != eval.Null {
		e.Layers = []*wiring.Layer{w.permission(e.Site, permission)}
	}
	w.root.Add(&e)
}

func (w *restScan) permission(at wiring.Site, callback eval.Value) *wiring.Layer {
	if callback.Node != nil {
		at = wiring.At(callback.Node)
	}
	h := callable.Handler(w.Scan, at.Path, callback, "::")
	l := &wiring.Layer{Site: at, Name: h.Name}
	switch {
	case h.Fn.Kind == eval.Func:
		l.Code = policy.Code{Fn: h.Fn, Style: policy.Decides}
	case h.Name == "__return_true":
		l.Effect = policy.Passes
	case h.Name == "__return_false" || h.Name == "is_user_logged_in":
		l.Effect = policy.Guards
	default:
		l.Why = "its code is not known"
	}
	return l
}
