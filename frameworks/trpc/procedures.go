// Package trpc follows tRPC's routers, procedures and middleware, and the adapters that serve them.
//
// It imports routes/modelled, wiring and policy. A member of a router that is not seen to be a procedure or a router is a gap,
// and so are procedures that no known adapter serves.
package trpc

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Hooks are those that routes.yaml names.
var Hooks = model.Hooks{
	"trpc.init": modelled.Hook(func(s *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
		return (&root{}).Call(s, &eval.Call{Node: c.Node, Name: c.Short(), Args: c.Args})
	}),
	"trpc.middleware": modelled.Hook(middleware), "trpc.server": modelled.Hook(server),
	"trpc.plugin": modelled.Hook(plugin), "trpc.handler": modelled.Hook(handler), "trpc.lazy": modelled.Hook(lazy),
}

// root is initTRPC, and the object t that it creates.
type root struct {
	// meta is what procedures have by default, and served is set once an adapter has one of them.
	meta   eval.Value
	served bool
}

// Get implements modelled.Getter.
func (t *root) Get(s *modelled.Scan, name string) eval.Value {
	if name == "procedure" {
		return eval.Own(&builder{root: t, meta: t.meta})
	}
	return modelled.Function(func(c *eval.Call) eval.Value {
		return t.Call(s, &eval.Call{Node: c.Node, Name: name, Args: c.Args, Open: c.Open})
	}).Value()
}

// Call implements modelled.Object.
func (t *root) Call(s *modelled.Scan, c *eval.Call) eval.Value {
	switch c.Name {
	case "context", "meta":
		return eval.Own(t)
	case "create":
		t.meta = modelled.Option(modelled.Given(c, 0), "defaultMeta")
		s.Finally(func() {
			if !t.served {
				s.Gap(wiring.At(c.Node), "the procedures of tRPC are not seen to be served by an adapter")
			}
		})
		return eval.Own(t)
	case "router", "mergeRouters":
		parts := slices.Clip(c.Args)
		if c.Open {
			parts = append(parts, eval.Value{})
		}
		return eval.Own(&router{wiring.At(c.Node), parts})
	case "middleware":
		return eval.Own(&pipe{[]eval.Value{c.Arg(0, "")}})
	default:
		return eval.Value{}
	}
}

// router holds objects of procedures, or other routers that it merges.
type router struct {
	at    wiring.Site
	parts []eval.Value
}

// Call implements modelled.Object. No method of a router adds to it.
func (*router) Call(*modelled.Scan, *eval.Call) eval.Value { return eval.Value{} }

// lazy gives the router that a function loads: what it returns, what it picks with then, or the one export of a module.
func lazy(s *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
	v := s.M.Invoke(c.Arg(0, ""))
	if then := v.From; v.Kind == eval.Unknown && then != nil && then.Node.IsCall() && then.Node.ShortName() == "then" && then.Node.Kids[0].Kind == ir.Member {
		if load := then.Node.Kids[0].Kids[0]; load.Kind == ir.Load && s.Value(load).Decl != nil {
			v = s.M.Invoke(then.Arg(0, ""), s.M.Run(s.Value(load).Decl.File))
		}
	}
	if v.Kind == eval.Module && v.Decl != nil && len(v.Decl.File.Exports) == 1 {
		s.DependOn(v.Decl.File)
		return s.M.Get(v, v.Decl.File.Exports[0].Name)
	}
	return v
}

// pipe is middleware: functions that run in turn.
type pipe struct{ steps []eval.Value }

// Call implements modelled.Object, for unstable_pipe.
func (p *pipe) Call(s *modelled.Scan, c *eval.Call) eval.Value {
	return eval.Own(&pipe{slices.Concat(p.steps, stepsOf(s, c.Arg(0, "")))})
}

func stepsOf(s *modelled.Scan, v eval.Value) []eval.Value {
	if p, ok := eval.As[*pipe](s.Made(v)); ok {
		return p.steps
	}
	return []eval.Value{v}
}

// builder is a procedure that has no resolver yet. Each method gives a new one.
type builder struct {
	root  *root
	steps []step
	meta  eval.Value
}

// step is one function of middleware, with where it was added and its name there.
type step struct {
	at   wiring.Site
	name string
	fn   eval.Value
}

// procedure is a builder with its resolver.
type procedure struct {
	builder
	call *eval.Call
}

// Call implements modelled.Object.
func (b *builder) Call(s *modelled.Scan, c *eval.Call) eval.Value {
	own, at := *b, wiring.At(c.Node)
	own.steps = slices.Clip(own.steps)
	switch other, joins := joined(s, c); {
	case wiring.Word("query mutation subscription", c.Name):
		return eval.Own(&procedure{own, c})
	case wiring.Word("input output", c.Name):
	case c.Name == "meta":
		own.meta = merged(s, own.meta, c.Arg(0, ""))
	case c.Name == "use":
		for _, fn := range stepsOf(s, c.Arg(0, "")) {
			own.steps = append(own.steps, step{at, writtenName(c), fn})
		}
	case joins:
		own.steps, own.meta = append(own.steps, other.steps...), merged(s, own.meta, other.meta)
	default:
		own.steps = append(own.steps, step{at: at, name: c.Name})
	}
	return eval.Own(&own)
}

// joined returns the builder that a call of concat is given. Of several, it is the longest, if the others only leave
// some of its steps out; those steps are then not sure to run.
func joined(s *modelled.Scan, c *eval.Call) (*builder, bool) {
	if !wiring.Word("concat unstable_concat", c.Name) {
		return nil, false
	}
	var all []*builder
	for _, option := range s.Made(c.Arg(0, "")).Options() {
		b, ok := eval.As[*builder](option)
		if !ok {
			return nil, false
		}
		all = append(all, b)
	}
	if len(all) == 0 {
		return nil, false
	}
	longest := *slices.MaxFunc(all, func(a, b *builder) int { return len(a.steps) - len(b.steps) })
	steps := slices.Clone(longest.steps)
	for _, b := range all {
		rest := b.steps
		for i, own := range longest.steps {
			if len(rest) > 0 && rest[0].at == own.at && (len(all) == 1 || eval.Same(rest[0].fn, own.fn)) {
				rest = rest[1:]
			} else {
				steps[i].fn.Likely = true
			}
		}
		if len(rest) > 0 || len(all) > 1 && b.meta.Kind != eval.Null {
			return nil, false
		}
	}
	longest.steps = steps
	return &longest, true
}

// writtenName returns the name of the variable or function that gives a call its first argument, or "".
func writtenName(c *eval.Call) string {
	if c.Node == nil || !c.Node.IsCall() || len(c.Node.Args()) == 0 {
		return ""
	}
	return c.Node.Args()[0].ShortName()
}

// merged returns metadata with more of it, whose fields replace those of the same name.
func merged(s *modelled.Scan, meta, more eval.Value) eval.Value {
	switch {
	case meta.Kind == eval.Null:
		return more
	case more.Kind == eval.Null:
		return meta
	case meta.Kind != eval.Map || more.Kind != eval.Map || meta.Open() || more.Open():
		return eval.Value{}
	}
	kept := slices.DeleteFunc(slices.Clone(meta.Entries()), func(e eval.Entry) bool { _, replaced := more.Field(e.Key.Text); return replaced })
	return s.M.Whole(append(kept, more.Entries()...)...)
}
