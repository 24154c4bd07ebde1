package fastify

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// phases are the hooks that run before a handler, in their order. In each, an instance's hooks come before the route's own.
var phases = []string{"onRequest", "preParsing", "preValidation", "preHandler"}

// ranksInPhase is the room that each phase has among the ranks of layers.
const ranksInPhase = 1 << 20

func (in *instance) addHook(c *eval.Call) {
	in.queue(func() {
		name, known := c.Arg(0, "").Known()
		fn := in.s.Made(c.Arg(1, ""))
		switch phase := slices.Index(phases, name); {
		case phase >= 0:
			in.rank++
			in.Use(in.layers(c.Node, c.Arg(1, ""), phase, in.rank)...)
		case !known:
			in.doubt(c.Node, "addHook", "it is not known when the hook runs")
		case name == "onRoute" && in.changesRoutes(fn):
			in.doubt(c.Node, "onRoute", "it may change the hooks or the handler of a route")
			in.s.MayAnswer(wiring.At(c.Node), "an onRoute hook may change routes")
		case (name == "onSend" || name == "preSerialization") && (fn.Kind != eval.Func || fn.Decl.Is(ir.Async)):
			in.lags = true
			for _, l := range in.hooks {
				l.Code.Lags = true
			}
		}
	})
}

// changesRoutes reports whether an onRoute hook may touch what runs for a route.
func (in *instance) changesRoutes(fn eval.Value) (may bool) {
	if fn.Kind != eval.Func || fn.Decl.Body == nil {
		return true
	}
	in.s.DependOnBody(fn.Decl)
	wiring.WalkWithin(fn.Decl, func(n *ir.Node) {
		handsOn := n.Kind == ir.Var && n.Variable().Owner == fn.Decl && n.Variable().IsParam() && n.Up != nil && n.Up.IsCall()
		may = may || handsOn || slices.Contains(phases, n.Text) || n.Text == "handler"
	})
	return may
}

// layers returns those of a hook, or of a list of hooks.
func (in *instance) layers(at *ir.Node, hooks eval.Value, phase, rank int) []*wiring.Layer {
	layers := wiring.EachLayer(in.s.Made(hooks), func(v eval.Value) []*wiring.Layer { return in.hook(v, phase) })
	if made := in.s.Made(hooks); made.Kind == eval.Func { // as it is written, so that it keeps the name of what made it
		layers = in.hook(hooks, phase)
	}
	for _, l := range layers {
		l.Site, l.Rank = wiring.At(at), phase*ranksInPhase+rank
	}
	return layers
}

// hook returns the layer of one function. It goes on by calling done if it takes that, and otherwise unless it has replied.
func (in *instance) hook(v eval.Value, phase int) []*wiring.Layer {
	fault.Bound()
	made := in.s.Made(v)
	if joined, ok := eval.As[*combined](made); ok {
		return joined.layers(in, phase)
	}
	code, done := policy.Code{Style: policy.Replies, Lags: in.lags}, 3
	if phases[phase] == "preParsing" {
		done++
	}
	if made.Kind == eval.Func && len(made.Decl.Params) >= done {
		code = policy.Code{Next: done}
	}
	l := in.s.LayerOf(v, code)
	if d := l.Code.Fn.Decl; d != nil && l.Name == "closure" && d.Parent.Kind.IsData() {
		l.Name = d.Parent.Name
	}
	in.hooks = append(in.hooks, l)
	return []*wiring.Layer{l}
}

// combined is what fastify.auth of @fastify/auth gives: hooks of which one, or all, must let a request on.
type combined struct{ hooks, options eval.Value }

func auth(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	if own := instanceOf(s, on).Get(s, "auth"); own.Kind == eval.Func {
		return s.M.Invoke(own, c.Args...)
	}
	return eval.Own(&combined{c.Arg(0, ""), modelled.Given(c, 1)})
}

// layers takes the hooks as alternatives unless they are said to be joined by "and".
func (a *combined) layers(in *instance, phase int) []*wiring.Layer {
	either := &wiring.Layer{Name: "auth", Why: "its list of hooks is not known"}
	if a.hooks.Kind != eval.List || a.hooks.Open() || slices.ContainsFunc(a.hooks.Items(), func(v eval.Value) bool { return v.Kind == eval.List || v.Kind == eval.Hosted }) {
		return []*wiring.Layer{either}
	}
	for _, v := range a.hooks.Items() {
		either.Either = append(either.Either, in.hook(v, phase))
	}
	switch relation := modelled.Option(a.options, "relation"); {
	case relation.Text == "and" && relation.Proven():
		return slices.Concat(either.Either...)
	case relation.Text == "or" && relation.Proven() || len(either.Either) == 1 || relation.Kind == eval.Null && !in.joinsByDefault:
		return []*wiring.Layer{either}
	default:
		return []*wiring.Layer{{Name: "auth", Why: "it is not known how its hooks are joined"}}
	}
}

// shorthand registers get(path, [options], [handler]) and the like.
func (in *instance) shorthand(c *eval.Call) {
	options, handler := eval.Value{Kind: eval.Null}, c.Arg(len(c.Args)-1, "")
	if second := in.s.Made(c.Arg(1, "")); len(c.Args) > 2 || c.Open {
		options = second
	} else if second.Kind == eval.Map {
		options, handler = second, modelled.Option(second, "handler")
	}
	var methods []eval.Value
	if c.Name != "all" {
		methods = append(methods, eval.Str(c.Name))
	}
	in.add(wiring.EndpointOf(c, in.Path(c.Arg(0, "")), methods...), c.Node, options, handler)
}

func (in *instance) route(c *eval.Call) {
	options := in.s.Made(c.Arg(0, ""))
	if options.Kind != eval.Map {
		in.s.Gap(wiring.At(c.Node), "the options of a route are not known")
		return
	}
	url := modelled.Option(options, "url")
	if path, given := options.Field("path"); given && url.Kind != eval.String {
		url = path
	}
	in.add(wiring.EndpointOf(c, in.Path(url), modelled.Option(options, "method")), c.Node, options, modelled.Option(options, "handler"))
}

func (in *instance) add(e wiring.Endpoint, at *ir.Node, options, handler eval.Value) {
	for phase, name := range phases {
		if hooks, given := options.Field(name); given {
			hooks.Likely = hooks.Likely || modelled.Option(options, name).Likely
			e.Layers = append(e.Layers, in.layers(at, hooks, phase, ranksInPhase-1)...)
		}
	}
	if options.Kind != eval.Null && (options.Kind != eval.Map || options.Open()) {
		e.Layers = append(e.Layers, &wiring.Layer{Site: e.Site, Name: "options", Why: "the options of the route are not all known"})
	}
	_, e.Narrow = options.Field("constraints")
	in.s.Handle(in.Router, e, handler, nil)
}
