package trpc

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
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
	// given holds, for each type of procedure, what the middleware of one without metadata is given beside the context.
	given map[string]eval.Value
}

// adapt reads an adapter's options. The layers run before the context is made.
func adapt(s *modelled.Scan, c *eval.Call, options eval.Value, layers ...*wiring.Layer) *adapter {
	at := wiring.At(c.Node)
	a := &adapter{s, s.New(s.Type("trpc", "adapter"), at), layers, map[string]eval.Value{}}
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
	a := adapt(s, c, c.Arg(0, ""))
	a.under(c.Arg(0, ""), "basePath")
	return eval.Own(a.Value)
}

func server(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	wiring.RouterIn(middleware(s, on, c)).Served = true
	return eval.Value{Text: c.Name + "()"}
}

// plugin is the adapter for Fastify, which calls it with an instance and options.
func plugin(s *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
	a := adapt(s, c, modelled.Option(s.Made(c.Arg(1, "")), "trpcOptions"))
	a.under(c.Arg(1, ""), "prefix")
	if outer := wiring.RouterIn(c.Arg(0, "")); outer != nil {
		outer.Mount(&wiring.Mount{Router: a.Router})
	}
	return eval.Value{}
}

// handler is an adapter that answers within a handler of another framework, such as a route file of Next.js.
func handler(s *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
	var around []*wiring.Layer
	if why := surroundings(s, c.Node); why != "" {
		around = append(around, &wiring.Layer{Site: wiring.At(c.Node), Name: c.Short(), Why: why, Unlisted: true})
	}
	a := adapt(s, c, c.Arg(0, ""), around...)
	a.under(c.Arg(0, ""), "endpoint")
	if _, below, inPages := strings.Cut("/"+path.Dir(c.Node.File().Path), "/pages/"); c.Short() == "createNextApiHandler" && inPages {
		a.Prefix = wiring.Literal(below)
	} else if c.Short() == "createNextApiHandler" {
		a.Prefix = wiring.Literal(eval.Hole)
	}
	a.Served = true
	return eval.Value{Text: c.Name + "()"}
}

// surroundings says why other code may turn a request away before a call of an adapter, or returns "".
// None can if the call is all that a route file of Next.js does, and the application has no middleware.
func surroundings(s *modelled.Scan, call *ir.Node) string {
	file, calls := call.File().Path, 0
	if !strings.Contains("/"+file, "/pages/api/") && (wiring.Stem(file) != "route" || !strings.Contains("/"+file, "/app/")) {
		return "it is not known what runs before the adapter"
	}
	s.DependOn(call.File())
	call.File().Walk(func(n *ir.Node) bool {
		within := call.Pos <= n.Pos && n.End <= call.End
		if (n.IsCall() || n.Kind == ir.If) && !within && (n.In == call.In || n.In.Kind == ir.FileDecl || n.In.Kind.IsData() || len(s.Exports(call.File(), n.In.Name)) > 0) {
			calls++
		}
		return true
	})
	if calls > 0 {
		return "the file that holds the adapter runs other code too"
	}
	for folder := file; folder != "."; {
		folder = path.Dir(folder)
		for name := range strings.FieldsSeq("middleware.ts middleware.js proxy.ts proxy.js") {
			if s.Has(path.Join(folder, name)) {
				return "the middleware of Next.js may run before the adapter"
			}
		}
	}
	return ""
}
