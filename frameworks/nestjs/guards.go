package nestjs

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// nestDecorators reads decorators, with the project's own taken apart into the framework's.
type nestDecorators struct {
	*wiring.Scan
	read  map[*ir.Decl][]*eval.Call
	judge *policy.Judge
}

// The names of decorators that are not the framework's: one that Reflector.createDecorator made, and one that may do anything.
const (
	nestReflected = "reflected"
	nestOpaque    = "opaque"
)

func newNestDecorators(s *wiring.Scan) *nestDecorators {
	// The framework only keeps what it is given, so lists stay as they are.
	s.Interpret(eval.Host{Lost: func(*eval.Machine, eval.Loss) {}, Call: func(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
		return eval.Value{Text: c.Name + "()", From: c}, strings.HasPrefix(c.Name, "@nestjs/")
	}})
	return &nestDecorators{s, map[*ir.Decl][]*eval.Call{}, policy.New(s.M, s.Framework.Language, nil, nil)}
}

// of returns a declaration's decorators, outermost first, each under its short name.
func (n *nestDecorators) of(d *ir.Decl) []*eval.Call {
	all, done := n.read[d]
	if done {
		return all
	}
	n.DependOn(d.File)
	for _, a := range d.Annotations {
		if !a.IsCall() {
			all = n.expand(all, n.M.Value(a), a, 0)
			continue
		}
		c := wiring.Written(n.Scan, a)
		c.Callee = n.M.Value(a.Kids[0])
		c.Name = c.Callee.Text
		all = n.expand(all, eval.Value{From: c}, a, 0)
	}
	n.read[d] = all
	return all
}

func (n *nestDecorators) expand(all []*eval.Call, v eval.Value, at *ir.Node, depth int) []*eval.Call {
	fault.Bound()
	c := v.From
	switch {
	case v.Kind != eval.Unknown || c == nil || depth > 6:
	case c.Callee.Kind == eval.Func:
		made := n.M.Invoke(n.M.Of(c.Callee.Decl), c.Args...)
		if made.From != nil && made.From.Callee.Decl != c.Callee.Decl {
			return n.expand(all, made, at, depth+1)
		}
	case c.Name == "@nestjs/common.applyDecorators":
		for _, arg := range c.Args {
			all = n.expand(all, arg, at, depth+1)
		}
		if !c.Open {
			return all
		}
	case strings.HasSuffix(c.Name, "createDecorator()"):
		return append(all, &eval.Call{Node: at, Name: nestReflected, Args: []eval.Value{c.Callee, c.Arg(0, "")}})
	case strings.HasPrefix(c.Name, "@nestjs/common."):
		return append(all, &eval.Call{Node: at, Name: c.Short(), Args: c.Args})
	case c.Name != "":
		return all
	}
	return append(all, &eval.Call{Node: at, Name: nestOpaque, Callee: v})
}

func (n *nestDecorators) named(d *ir.Decl, name string) []*eval.Call {
	return slices.DeleteFunc(slices.Clone(n.of(d)), func(c *eval.Call) bool { return c.Name != name })
}

// lineage returns the decorators of a class and then of its ancestors.
func (n *nestDecorators) lineage(class *ir.Decl) (all []*eval.Call) {
	classes, _ := n.bases(class)
	for _, base := range classes {
		all = append(all, n.of(base)...)
	}
	return all
}

func (n *nestDecorators) inherited(class *ir.Decl, name string) []*eval.Call {
	return slices.DeleteFunc(n.lineage(class), func(c *eval.Call) bool { return c.Name != name })
}

// metadata answers a guard's questions about one handler.
func (n *nestDecorators) metadata(class, method *ir.Decl) policy.Metadata {
	return func(key eval.Value, ofHandler, ofClass bool) eval.Value {
		var decorators []*eval.Call
		if ofHandler {
			decorators = n.of(method)
		}
		if ofClass {
			decorators = slices.Concat(decorators, n.lineage(class))
		}
		absent := eval.Value{Kind: eval.Null}
		for _, d := range decorators {
			stored := d.Arg(0, "")
			switch {
			case d.Name == nestOpaque || d.Name == "SetMetadata" && !stored.Proven() && stored.From == nil:
				absent = eval.Value{}
			case d.Name != "SetMetadata" && d.Name != nestReflected:
			case stored.Kind == eval.String && key.Kind == eval.String && stored.Text == key.Text,
				stored.From != nil && key.From != nil && stored.From.Node == key.From.Node:
				return d.Arg(1, "")
			}
		}
		if !key.Proven() && key.From == nil {
			return eval.Value{}
		}
		return absent
	}
}

// nestGuard is a guard and where it is attached.
type nestGuard struct {
	value   eval.Value
	at      wiring.Site
	perhaps bool
}

// guards returns the global guards, the class's and the method's, in running order.
func (a *nestApp) guards(class, method *ir.Decl) (layers []*wiring.Layer) {
	metadata := a.metadata(class, method)
	for _, g := range slices.Concat(a.provided, a.global) {
		l := a.guard(g, metadata)
		l.Unlisted, layers = true, append(layers, l)
	}
	decorators := slices.Concat(a.of(method), a.lineage(class))
	for _, d := range slices.Backward(decorators) {
		for i := 0; d.Name == "UseGuards" && i < len(d.Args); i++ {
			layers = append(layers, a.guard(nestGuard{d.Args[i], wiring.At(d.Node), d.Args[i].Likely}, metadata))
		}
		if d.Name == nestOpaque && a.mayAddGuard(d.Node) {
			layers = append(layers, &wiring.Layer{Site: wiring.At(d.Node), Name: d.Node.ShortName(), Why: "the decorator is not followed, and may add a guard"})
		}
	}
	for _, p := range method.Params {
		for _, n := range p.Annotations {
			if n.IsCall() && a.mayRefuse(a.M.Value(n.Kids[0]).From) {
				layers = append(layers, &wiring.Layer{Site: wiring.At(n), Name: n.ShortName(), Unlisted: true, Why: "the parameter's decorator is not followed, and may refuse"})
			}
		}
	}
	for _, l := range layers {
		if wiring.NamesAbilities(l.Name) && l.Code.Fn.Kind == eval.Func {
			l.Requires = a.abilities(decorators)
		}
	}
	return layers
}

// abilities returns what the nearest decorator that is named for roles or abilities is given.
func (a *nestApp) abilities(decorators []*eval.Call) (abilities []string) {
	for _, d := range decorators {
		if d.Name != "SetMetadata" && d.Name != nestReflected || !d.Node.IsCall() || !wiring.NamesAbilities(d.Node.ShortName()) {
			continue
		}
		for _, arg := range d.Node.Args() {
			names := wiring.Strings(a.M.Value(arg))
			if len(names) == 0 && arg.Kind == ir.Member {
				names = []string{arg.Text}
			}
			abilities = append(abilities, names...)
		}
		break
	}
	return abilities
}

// mayRefuse reports whether a call makes a parameter's decorator from a function that names a refusal.
func (a *nestApp) mayRefuse(made *eval.Call) bool {
	if made == nil || made.Name != "@nestjs/common.createParamDecorator" {
		return false
	}
	fn := made.Arg(0, "")
	if fn.Kind != eval.Func || fn.Decl.Body == nil {
		return true
	}
	text, body := a.Text(fn.Decl.File.Path), fn.Decl.Body
	if 0 <= body.Pos && body.Pos < body.End && int(body.End) <= len(text) {
		text = text[body.Pos:body.End]
	}
	return wiring.Mentions(text, "Unauthorized", "Forbidden", "UNAUTHORIZED", "FORBIDDEN", "401", "403")
}

func (a *nestApp) mayAddGuard(decorator *ir.Node) bool {
	if !decorator.IsCall() {
		return false
	}
	d := wiring.CalledBy(a.Scan, decorator)
	return d == nil || a.speaksOfGuards(d, map[*ir.Decl]bool{})
}

// speaksOfGuards reports whether the file of a function, or of one that it calls, names a guard or a refusal.
// Swagger's decorators, such as ApiForbiddenResponse, only document one.
func (a *nestApp) speaksOfGuards(d *ir.Decl, seen map[*ir.Decl]bool) bool {
	fault.Bound()
	if seen[d] {
		return false
	}
	seen[d] = true
	text := strings.NewReplacer("ApiUnauthorizedResponse", "", "ApiForbiddenResponse", "").Replace(string(a.Text(d.File.Path)))
	return wiring.Mentions([]byte(text), "Guard", "Unauthorized", "Forbidden") || d.Body != nil && slices.ContainsFunc(wiring.CallsWithin(d), func(call *ir.Node) bool {
		callee := wiring.CalledBy(a.Scan, call)
		return callee != nil && a.speaksOfGuards(callee, seen)
	})
}

func (a *nestApp) guard(g nestGuard, metadata policy.Metadata) *wiring.Layer {
	v := g.value
	if v.From != nil && v.From.Callee.Kind == eval.Func {
		v = a.Made(v)
	}
	l := a.Outside(g.at, a.Source(g.value.Node), v.Text)
	if g.perhaps {
		l.Uncertain = "it is added only under a condition"
	}
	if v.Kind != eval.Class && v.Kind != eval.Object || v.Decl == nil {
		if effect := passportGuard(v); effect != policy.Unknown {
			l.Effect, l.Why = effect, ""
		}
		return l
	}
	if g.value.Kind != eval.Unknown {
		l.Name = v.Decl.Name
	}
	l.Effect = a.inheritedEffect(v.Decl, metadata)
	if fn := wiring.MethodNamed(a.Scan, v.Decl, "canActivate"); fn.Kind == eval.Func {
		l.Code = policy.Code{Fn: fn, Style: policy.Decides, Inherits: l.Effect, Metadata: metadata}
	}
	if l.Effect != policy.Unknown {
		l.Why = ""
	}
	return l
}

// passportGuard returns the effect of a value if it is Passport's AuthGuard(...), or an instance of it.
func passportGuard(v eval.Value) policy.Effect {
	c := v.From
	if c != nil && c.New {
		c = c.Callee.From
	}
	if c == nil || c.Name != "@nestjs/passport.AuthGuard" {
		return policy.Unknown
	}
	if len(c.Args) == 0 {
		return policy.Guards
	}
	return policy.Strategies(c.Args[0])
}

// inheritedEffect returns the effect of the canActivate that a guard inherits from a package.
func (a *nestApp) inheritedEffect(class *ir.Decl, metadata policy.Metadata) policy.Effect {
	for _, ancestor := range a.Ancestors(class) {
		for i := 0; ancestor.Decl != nil && i < len(ancestor.Decl.Supers); i++ {
			base := ancestor.Decl.Supers[i].Type
			if base.Kind == ir.Type {
				base = base.Kids[0]
			}
			v := a.M.Value(base)
			effect := passportGuard(v)
			if own := wiring.MethodNamed(a.Scan, class, "handleRequest"); effect == policy.Guards && own.Kind == eval.Func {
				return a.handleRequestEffect(own, metadata)
			}
			if effect == policy.Unknown {
				effect = a.Outside(wiring.Site{}, "", v.Text).Effect
			}
			if effect != policy.Unknown {
				return effect
			}
		}
	}
	return policy.Unknown
}

// handleRequestEffect judges the method that Passport's guard calls with no error and no user. It refuses by throwing.
func (a *nestApp) handleRequestEffect(method eval.Value, metadata policy.Metadata) policy.Effect {
	code := policy.Code{Fn: method, Style: policy.Falls, Metadata: metadata, OfCaller: true, CallerAt: 1, Args: []eval.Value{{Kind: eval.Null}}}
	return a.judge.Step(code, policy.Request{Path: eval.Hole}, &policy.State{}).Effect
}

// nestMiddleware is what app.use or a module's consumer adds.
type nestMiddleware struct {
	layers          []*wiring.Layer
	paths, excluded []wiring.Scope
	controllers     []*ir.Decl
	// global is set when its paths hold the global prefix.
	global bool
}

// nestScopes reads paths, each a string or an object with a method and a version. With below, a string takes all under it.
func nestScopes(values []eval.Value, below bool) (scopes []wiring.Scope) {
	for _, v := range values {
		scope := wiring.Scope{Below: below && v.Kind != eval.Map}
		if v.Kind == eval.Map {
			method, _ := v.Field("method")
			if name := ir.LastSegment(method.Text); wiring.IsVerb(name) {
				scope.Methods = []string{name}
			}
			if version, ok := v.Field("version"); ok && version.Kind == eval.String {
				scope.Path = wiring.Literal("v" + version.Text)
			}
			v, _ = v.Field("path")
		}
		if scope.Path = scope.Path.Then(wiring.PathOf(v, wiring.Tokens), false); wiring.Clean(wiring.Holed(scope.Path.Options[0])) == "/"+eval.Hole && strings.Contains(v.Text, "*") {
			scope.Path, scope.Below = wiring.Literal(""), true
		}
		if v.Kind != eval.Class {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

func (a *nestApp) use(c *eval.Call, perhaps bool) {
	m, handlers := nestMiddleware{global: true, paths: []wiring.Scope{{Below: true}}}, c.Args
	if len(handlers) > 1 && handlers[0].Kind != eval.Func && (handlers[0].From == nil || strings.HasPrefix(handlers[0].Text, "?")) {
		m.paths[0].Path, handlers = wiring.TokenPaths(handlers[0]), handlers[1:]
	}
	m.layers = a.middlewareLayers(c.Node, handlers, perhaps)
	for _, l := range m.layers {
		l.Unlisted = true
	}
	at := slices.IndexFunc(a.middleware, func(have nestMiddleware) bool { return !have.global })
	if at < 0 {
		at = len(a.middleware)
	}
	a.middleware = slices.Insert(a.middleware, at, m)
}

func (a *nestApp) middlewareLayers(at *ir.Node, values []eval.Value, perhaps bool) (layers []*wiring.Layer) {
	for _, v := range values {
		if v.Kind == eval.Class {
			code := policy.Code{Fn: wiring.MethodNamed(a.Scan, v.Decl, "use"), Style: policy.Chains, Next: 3}
			layers = append(layers, &wiring.Layer{Name: v.Decl.Name, Code: code, Why: "its code is outside the corpus"})
		} else {
			layers = append(layers, wiring.ChainedLayers(a.Scan, v, policy.Code{Style: policy.Chains, Next: 3})...)
		}
	}
	for _, l := range layers {
		if l.Site = wiring.At(at); perhaps {
			l.Uncertain = "it is added only under a condition"
		}
	}
	return layers
}

// readConsumer reads the chains of apply, exclude and forRoutes in a module's configure.
func (a *nestApp) readConsumer(module *ir.Decl) {
	configure := wiring.MethodNamed(a.Scan, module, "configure")
	if configure.Kind != eval.Func {
		return
	}
	for _, n := range wiring.CallsWithin(configure.Decl) {
		if n.ShortName() != "apply" {
			continue
		}
		m := nestMiddleware{layers: a.middlewareLayers(n, wiring.Written(a.Scan, n).Args, a.perhaps || wiring.IsConditional(n))}
		next := wiring.ChainedTo(n)
		for ; next != nil && next.ShortName() == "exclude"; next = wiring.ChainedTo(next) {
			m.excluded = append(m.excluded, nestScopes(wiring.Written(a.Scan, next).Args, false)...)
		}
		targets := []eval.Value{{}}
		if next != nil && next.ShortName() == "forRoutes" {
			targets = wiring.Written(a.Scan, next).Args
		}
		for _, v := range targets {
			m.controllers = append(m.controllers, v.Decl)
		}
		m.paths = nestScopes(targets, true)
		a.middleware = append(a.middleware, m)
	}
}

// middlewareFor returns the middleware of a route, given its path alone, with its version, and in full.
func (a *nestApp) middlewareFor(class *ir.Decl, method, bare, versioned, full string) (layers []*wiring.Layer) {
	for _, m := range a.middleware {
		reach := wiring.Widest(m.paths, method, versioned)
		if m.global {
			reach = wiring.Widest(m.paths, method, full)
		} else if slices.Contains(m.controllers, class) {
			reach = wiring.EveryRequest
		}
		excluded := max(wiring.Widest(m.excluded, method, versioned), min(wiring.SomeRequests, max(wiring.Widest(m.excluded, method, bare), wiring.Widest(m.excluded, method, full))))
		for _, l := range m.layers {
			layers = append(layers, wiring.Narrowed(*l, min(reach, wiring.EveryRequest-excluded))...)
		}
	}
	return layers
}
