package trpc

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// adapter turns the procedures of a router into routes.
type adapter struct {
	s *modelled.Scan
	*modelled.Value
	// first runs before the middleware of each procedure.
	first []*wiring.Layer
	// host is the file that holds the adapter, if it answers within a handler there.
	host *host
	// given holds, for each type of procedure, what the middleware of one without metadata is given beside the context.
	given map[string]eval.Value
}

// adapt reads an adapter's options. The host may be nil.
func adapt(s *modelled.Scan, c *eval.Call, options eval.Value, in *host) *adapter {
	at := wiring.At(c.Node)
	a := &adapter{s, s.New(s.Type("trpc", "adapter"), at), nil, in, map[string]eval.Value{}}
	options = s.Made(options)
	if v, given := options.Field("middleware"); given {
		a.first = append(a.first, wiring.ChainedLayers(s.Scan, v, policy.Code{Next: 3})...)
	}
	if v := modelled.Option(options, "createContext"); v.Kind != eval.Null {
		l := s.LayerOf(v, policy.Code{Style: policy.Provides})
		l.Site, l.Name, l.Unlisted = at, "createContext", true
		a.first = append(a.first, l)
	}
	a.add(at, modelled.Option(options, "router"), nil, nil)
	return a
}

// add registers a procedure, or all that a router or a plain object holds, under the names that lead to it.
func (a *adapter) add(at wiring.Site, v eval.Value, names []string, doubt *graph.Doubt) {
	fault.Bound()
	const deepest = 16
	if v = a.s.Made(v); v.Kind == eval.OneOf || v.Likely {
		doubt = graph.Likely.Because("its router has it only under a condition")
	}
	for _, option := range v.Options() {
		inner, isRouter := eval.As[*router](option)
		switch p, isProcedure := eval.As[*procedure](option); {
		case isProcedure:
			a.procedure(p, strings.Join(names, "."), doubt)
		case isRouter && len(names) < deepest:
			for _, part := range inner.parts {
				a.add(inner.at, part, names, doubt)
			}
		case option.Kind == eval.Map && len(names) < deepest:
			for i, item := range option.Items() {
				name, known := option.Entries()[i].Key.Known()
				if !known {
					name = eval.Hole
				}
				a.add(at, item, append(slices.Clip(names), name), doubt)
			}
			if option.Open() {
				a.s.Gap(at, "a router of tRPC may have more procedures than are seen")
			}
		case option.Kind != eval.Null || len(names) == 0:
			a.s.Gap(at, strings.TrimSpace("a router or procedure of tRPC is not known "+strings.Join(names, ".")))
		}
	}
}

func (a *adapter) procedure(p *procedure, name string, doubt *graph.Doubt) {
	p.root.served = true
	kind, method := p.call.Name, "GET"
	if kind == "mutation" {
		method = "POST"
	}
	given, shares := a.given[kind]
	if !shares || p.meta.Kind != eval.Null {
		given = a.s.M.Map(eval.Entry{Key: eval.Str("type"), Value: eval.Str(kind)}, eval.Entry{Key: eval.Str("meta"), Value: p.meta})
	}
	if p.meta.Kind == eval.Null {
		a.given[kind] = given
	}
	e := wiring.EndpointOf(p.call, wiring.Literal(name), eval.Str(method))
	e.Doubt, e.Layers = doubt, slices.Clone(a.first)
	if a.host != nil {
		e.Layers = a.host.before(method, name, e.Layers)
	}
	for _, step := range p.steps {
		l := a.s.LayerOf(step.fn, policy.Code{Bundled: true, Args: []eval.Value{given}})
		if l.Site = step.at; step.name != "" {
			l.Name = step.name
		}
		e.Layers = append(e.Layers, l)
	}
	e.Handler = a.s.HandlerOf(p.call.Arg(0, ""))
	e.Handler.Bundled = true
	a.Add(&e)
}

// under puts the routes behind the prefix that an option gives, if it gives one.
func (a *adapter) under(options eval.Value, name string) {
	if v := modelled.Option(a.s.Made(options), name); v.Kind != eval.Null {
		a.Prefix = a.Path(v)
	}
}

// middleware is an adapter that another router mounts.
func middleware(s *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
	a := adapt(s, c, c.Arg(0, ""), nil)
	a.under(c.Arg(0, ""), "basePath")
	return eval.Own(a.Value)
}

func server(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	wiring.RouterIn(middleware(s, on, c)).Served = true
	return eval.Value{Text: c.Name + "()"}
}

// plugin is the adapter for Fastify, which calls it with an instance and options.
func plugin(s *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
	a := adapt(s, c, modelled.Option(s.Made(c.Arg(1, "")), "trpcOptions"), nil)
	a.under(c.Arg(1, ""), "prefix")
	if outer := wiring.RouterIn(c.Arg(0, "")); outer != nil {
		outer.Mount(&wiring.Mount{Router: a.Router})
	}
	return eval.Value{}
}

// handler is an adapter that answers within a handler of another framework, such as a route file of Next.js.
func handler(s *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
	a := adapt(s, c, c.Arg(0, ""), hostOf(s, c))
	a.under(c.Arg(0, ""), "endpoint")
	if _, below, inPages := strings.Cut("/"+path.Dir(c.Node.File().Path), "/pages/"); c.Short() == "createNextApiHandler" && inPages {
		a.Prefix = wiring.Literal(below)
	} else if c.Short() == "createNextApiHandler" {
		a.Prefix = wiring.Literal(eval.Hole)
	}
	a.Served = true
	return eval.Value{Text: c.Name + "()"}
}
