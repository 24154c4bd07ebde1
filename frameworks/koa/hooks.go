// Package koa follows the calls of Koa's router and of koa-mount whose meaning depends on their arguments.
//
// It imports routes/modelled, wiring and policy. An option or an argument that is not known leaves a doubt on the routes.
package koa

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Hooks are those that routes.yaml names.
var Hooks = model.Hooks{
	"koa.configure": modelled.Hook(configure), "koa.route": modelled.Hook(route), "koa.use": modelled.Hook(use),
	"koa.prefix": modelled.Hook(prefix), "koa.param": modelled.Hook(param), "koa.redirect": modelled.Hook(redirect), "koa.mount": modelled.Hook(mount),
	"koa.allowedMethods": modelled.Hook(func(*modelled.Scan, *modelled.Value, *eval.Call) eval.Value {
		return eval.Value{Text: "router.allowedMethods()"}
	}),
}

// from picks the arguments from a position on, and only picks one.
func from(position int) model.Arg { return model.Arg{{From: position, To: -1, Positional: true}} }
func only(position int) model.Arg {
	return model.Arg{{From: position, To: position, Positional: true}}
}

// exclusive marks a router that runs only the last layer which fits a request, and so perhaps none of its middleware.
type exclusive struct{}

func configure(_ *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	options := modelled.Given(c, 0)
	if v := modelled.Option(options, "prefix"); v.Kind != eval.Null {
		on.Prefix = on.Path(v)
	}
	if v := modelled.Option(options, "exclusive"); v.Kind != eval.Null && v.Text != "false" {
		on.Own = exclusive{}
	}
	on.Narrow = modelled.Option(options, "host").Kind != eval.Null
	return eval.Value{}
}

// prefix replaces the router's prefix. Versions differ on what becomes of an earlier one.
func prefix(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	doubted := len(on.Prefix.Options) > 0 || len(s.M.Conditions()) > 0
	if on.Prefix = on.Path(c.Arg(0, "")); doubted {
		on.Prefix.Doubt = graph.Likely.Because("its router's prefix is set twice, or under a condition")
	}
	return c.Receiver
}

// route registers a route, which may have a name before its path.
func route(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	at := 0
	if second := c.Arg(1, ""); second.Kind == eval.String || second.Node != nil && second.Node.Text == "regexp" {
		at = 1
	}
	verb := &modelled.Route{Path: only(at), Handler: from(at + 1)}
	if c.Name == "del" {
		verb.Method = model.Arg{{Text: "DELETE", IsText: true}}
	} else if c.Name != "all" {
		verb.Method = model.Arg{{Called: true}}
	}
	return s.Do(verb, on, c)
}

// use adds middleware and routers. Under the path "/", middleware covers all routes in old versions and only the root in new ones.
func use(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	own := *c
	if path, _ := c.Arg(0, "").Known(); path == "/" || on.Own != nil {
		own.Args = slices.Clone(c.Args)
		for i, v := range own.Args {
			own.Args[i].Likely = v.Likely || v.Kind != eval.String && wiring.RouterIn(s.Made(v)) == nil
		}
	}
	return s.Do(&modelled.Use{Path: only(0), Middleware: from(0)}, on, &own)
}

// param adds a function that is called as (value, ctx, next).
func param(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	name, known := c.Arg(0, "").Known()
	if !known {
		name = eval.Hole
	}
	on.Param(name, wiring.ChainedLayers(s.Scan, c.Arg(1, ""), policy.Code{Next: 3, Valued: true})...)
	return c.Receiver
}

func redirect(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	if source, _ := c.Arg(0, "").Known(); !strings.HasPrefix(source, "/") {
		s.Gap(wiring.At(c.Node), "a redirect starts from a route that is given by its name")
		return c.Receiver
	}
	e := wiring.EndpointOf(c, on.Path(c.Arg(0, "")))
	e.Handler.Name = "koa.redirect"
	on.Add(&e)
	return c.Receiver
}

// mount gives middleware that runs an application, or other middleware, with a prefix taken off the path.
func mount(s *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
	outer, verb := s.New(s.Type("koa", "mount"), wiring.At(c.Node)), &modelled.Use{Middleware: only(0)}
	if len(c.Args) > 1 {
		verb.Path, verb.Middleware = only(0), only(1)
	}
	s.Do(verb, outer, c)
	return eval.Own(outer)
}

// Refine gives its effect to koa-jwt and koa-passport, whose arguments decide that.
func Refine(_ *wiring.Scan, l *wiring.Layer) {
	switch c := l.Call; {
	case wiring.WithoutDefault(c.Name) == "koa-jwt":
		if v := modelled.Option(c.Arg(0, ""), "passthrough"); v.Kind == eval.Null || v.Text == "false" && !v.Likely {
			l.Effect, l.Why = policy.Guards, ""
		} else if v.Text == "true" && !v.Likely {
			l.Effect, l.Why = policy.Passes, ""
		}
	case wiring.WithoutDefault(c.Name) == "koa-passport.authenticate" && len(c.Args) > 0 && c.Args[len(c.Args)-1].Kind != eval.Func:
		if l.Effect = policy.Strategies(c.Args[0]); l.Effect != policy.Unknown {
			l.Why = ""
		}
	}
}
