// Package fastify follows Fastify's plugins, hooks, decorators and routes, and the folders that @fastify/autoload loads.
//
// It imports routes/modelled, wiring and policy. Plugins run in the order in which Fastify loads them. A plugin that is
// not known is both a gap and a step of unknown effect.
package fastify

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Hooks are those that routes.yaml names.
var Hooks = model.Hooks{
	"fastify.start": modelled.Hook(func(s *modelled.Scan, on *modelled.Value, _ *eval.Call) eval.Value {
		return eval.Own(instanceOf(s, on).Value)
	}),
	"fastify.plugin": modelled.Hook(func(_ *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
		return eval.Own(&shared{c.Arg(0, ""), modelled.Given(c, 1)})
	}),
	"fastify.register": method((*instance).register), "fastify.after": method((*instance).after), "fastify.decorate": method((*instance).decorate),
	"fastify.addHook": method((*instance).addHook), "fastify.use": method((*instance).use), "fastify.auth": modelled.Hook(auth),
	"fastify.route": method((*instance).route), "fastify.shorthand": method((*instance).shorthand),
	"fastify.autoload": plugin((*instance).autoload), "fastify.bearer": plugin((*instance).bearer), "fastify.static": plugin((*instance).static),
}

// method makes a hook of a method that returns the instance. Awaiting that loads the plugins which wait.
func method(run func(*instance, *eval.Call)) modelled.Hook {
	return func(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
		in := instanceOf(s, on)
		if run(in, c); c.Node != nil && c.Node.Up != nil && c.Node.Up.Kind == ir.Unary && c.Node.Up.Text == "await" {
			in.load()
		}
		return c.Receiver
	}
}

// plugin makes a hook of a library's plugin.
func plugin(run func(in *instance, at *ir.Node, options eval.Value)) modelled.Hook {
	return func(s *modelled.Scan, _ *modelled.Value, c *eval.Call) eval.Value {
		if on, ok := eval.As[*modelled.Value](c.Arg(0, "")); ok {
			run(instanceOf(s, on), c.Node, modelled.Given(c, 1))
		} else {
			s.Gap(wiring.At(c.Node), "a plugin is given an instance that is not known")
		}
		return eval.Value{}
	}
}

// server is what the instances of one application share.
type server struct {
	s *modelled.Scan
	// waiting holds what the running plugin has registered, and Fastify has not loaded yet.
	waiting []func()
	// depth is how many plugins are loading, and rank how many hooks have been added.
	depth, rank int
	// lags is set when a hook delays the sending of replies, and hooks are those that this bears on.
	lags  bool
	hooks []*wiring.Layer
	// joinsByDefault is set when @fastify/auth may have been told to join hooks by "and".
	joinsByDefault bool
}

// instance is the application, or the part of it that a plugin gets.
type instance struct {
	*server
	*modelled.Value
	parent      *instance
	decorations map[string]eval.Value
}

// shared is a plugin that fastify-plugin has marked to work on the instance that registers it.
type shared struct{ fn, meta eval.Value }

// Call implements modelled.Object.
func (p *shared) Call(s *modelled.Scan, c *eval.Call) eval.Value { return s.M.Invoke(p.fn, c.Args...) }

func instanceOf(s *modelled.Scan, on *modelled.Value) *instance {
	in, ok := on.Own.(*instance)
	if !ok {
		in = &instance{server: &server{s: s}, Value: on, decorations: map[string]eval.Value{}}
		on.Own = in
	}
	return in
}

func (in *instance) child(at *ir.Node, prefix wiring.Path) *instance {
	inner := &instance{server: in.server, Value: in.Inside(wiring.At(at), prefix), parent: in, decorations: map[string]eval.Value{}}
	inner.Own = inner
	return inner
}

// Get implements modelled.Getter. What the project has not added goes by a name that the model can list.
func (in *instance) Get(_ *modelled.Scan, name string) eval.Value {
	for ; in != nil; in = in.parent {
		if v, ok := in.decorations[name]; ok {
			return v
		}
	}
	return eval.Value{Text: "fastify." + name}
}

// queue sets work aside until Fastify would do it. It then runs under the conditions that hold now.
func (x *server) queue(work func()) {
	for _, when := range slices.Backward(x.s.M.Conditions()) {
		inner := work
		work = func() { x.s.M.Under(when, inner) }
	}
	if x.waiting = append(x.waiting, work); x.depth == 0 && len(x.waiting) == 1 {
		x.s.Afterwards(x.load)
	}
}

// load does the work that waits. What one piece registers comes before the next piece.
func (x *server) load() {
	fault.Bound()
	x.depth++
	waiting := x.waiting
	x.waiting = nil
	for _, work := range waiting {
		work()
		x.load()
	}
	x.depth--
}

func (in *instance) register(c *eval.Call) {
	in.queue(func() {
		options := modelled.Given(c, 1)
		if options.Kind == eval.Func {
			options = in.s.M.Invoke(options, eval.Own(in.Value))
		}
		prefix := wiring.Path{}
		if v := modelled.Option(in.s.Made(options), "prefix"); v.Kind != eval.Null {
			prefix = in.Path(v)
		}
		in.run(c.Node, c.Arg(0, ""), options, prefix)
	})
}

// defaultOf returns what a module exports by default, or else the value itself.
func defaultOf(s *modelled.Scan, v eval.Value) eval.Value {
	v = s.Made(v)
	if _, has := v.Field("default"); has || v.Kind == eval.Module {
		return s.Made(s.M.Get(v, "default"))
	}
	return v
}

// run loads a plugin.
func (in *instance) run(at *ir.Node, plugin, options eval.Value, prefix wiring.Path) {
	const deepest = 48
	s, on := in.s, in
	plugin = defaultOf(s, plugin)
	if options.Kind == eval.Null {
		options = s.M.Whole()
	}
	marked, isShared := eval.As[*shared](plugin)
	if isShared {
		plugin, isShared = defaultOf(s, marked.fn), modelled.Option(marked.meta, "encapsulate").Text != "true"
	}
	if _, given := options.Field("defaultRelation"); given {
		in.joinsByDefault = true
	}
	switch {
	case plugin.Kind == eval.Func && in.depth < deepest:
		if !isShared {
			on = in.child(at, prefix)
		}
		if !isShared && wiring.Mentions(s.Text(plugin.Decl.File.Path), "skip-override") {
			on.Doubt = graph.Plausible.Because("its plugin may be marked to share the instance that registers it")
			in.doubt(at, wiring.ShortName(plugin.Decl), "the plugin may be marked to add its hooks here")
		}
		run := func() {
			s.M.Invoke(plugin, eval.Own(on.Value), options, modelled.Function(func(*eval.Call) eval.Value { return eval.Value{} }).Value())
		}
		if plugin.Likely {
			s.M.Under(eval.Condition{}, run)
		} else {
			run()
		}
	case plugin.Text != "" && s.Apply(&eval.Call{Node: at, Name: plugin.Text, Args: []eval.Value{eval.Own(in.Value), options}}):
	case s.Outside(wiring.At(at), plugin.Text, plugin.Text).Effect != policy.Passes:
		s.Gap(wiring.At(at), "a plugin is not known, or is outside the corpus, and may add routes")
		in.doubt(at, "register", "a plugin that is not known may add hooks")
	}
}

// doubt adds a step of unknown effect to all the routes of an instance.
func (in *instance) doubt(at *ir.Node, name, why string) {
	in.Use(&wiring.Layer{Site: wiring.At(at), Name: name, Why: why, Unlisted: true, Rank: 1})
}

func (in *instance) after(c *eval.Call) {
	if len(c.Args) > 0 {
		in.queue(func() { in.s.M.Invoke(c.Args[0], eval.Value{Kind: eval.Null}) })
	}
}

// decorate adds a member to the instance, the request or the reply. A name that is given twice stands for nothing known.
func (in *instance) decorate(c *eval.Call) {
	name, known := c.Arg(0, "").Known()
	v := in.s.Made(modelled.Given(c, 1))
	if !known {
		return
	}
	if c.Name == "decorate" {
		if _, twice := in.decorations[name]; twice {
			v = eval.Value{}
		}
		in.decorations[name] = v
	}
	key := policy.Addition{Name: name, OfRequest: c.Name != "decorate"}
	if have, twice := in.s.Added[key]; twice && !eval.Same(have, v) {
		v = eval.Value{}
	}
	in.s.Added[key] = v
}

// use is the method that @fastify/middie and @fastify/express add.
func (in *instance) use(c *eval.Call) {
	if len(c.Args) == 1 && in.s.LayerOf(c.Args[0], policy.Code{}).Effect == policy.Passes {
		return
	}
	in.s.Gap(wiring.At(c.Node), "middleware in the style of Express is not followed here, and may be a router")
	in.doubt(c.Node, "use", "middleware in the style of Express is not followed here")
}

// bearer is @fastify/bearer-auth, which adds a hook unless it is told not to.
func (in *instance) bearer(at *ir.Node, options eval.Value) {
	switch adds := modelled.Option(options, "addHook"); {
	case adds.Text == "false" && !adds.Likely:
	case (adds.Kind == eval.Null || adds.Proven()) && modelled.Option(options, "allowAnonymous").Kind == eval.Null:
		in.Use(&wiring.Layer{Site: wiring.At(at), Name: "@fastify/bearer-auth", Effect: policy.Guards, Rank: 1})
	default:
		in.doubt(at, "@fastify/bearer-auth", "its options may let a caller without credentials through")
	}
}

// static is @fastify/static.
func (in *instance) static(at *ir.Node, options eval.Value) {
	if modelled.Option(options, "serve").Text != "false" {
		path := wiring.PathOf(modelled.Option(options, "prefix"), wiring.Colons).Then(wiring.Literal("{...}"), false)
		in.Add(&wiring.Endpoint{Site: wiring.At(at), Methods: []string{"GET"}, Path: path, Handler: wiring.Handler{Name: "@fastify/static", Files: true}})
	}
}
