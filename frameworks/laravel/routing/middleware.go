package routing

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/routes/callable"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// laravelMiddleware is an application's global middleware, groups and aliases. Names are resolved
// last, since a provider may define one after a route has used it.
type laravelMiddleware struct {
	scan    *wiring.Scan
	global  []eval.Value
	groups  map[string][]eval.Value
	aliases map[string]string
	pending []*wiring.Layer
	members map[string][]*wiring.Layer
}

func newLaravelMiddleware(s *wiring.Scan) *laravelMiddleware {
	return &laravelMiddleware{scan: s, groups: map[string][]eval.Value{"web": nil, "api": nil}, members: map[string][]*wiring.Layer{}, aliases: maps.Clone(s.Lists.Aliases)}
}

func (l *laravelMiddleware) readKernel(kernel eval.Value) {
	if global, ok := kernel.Field("middleware"); ok {
		l.global = append(l.global, wiring.Flat(global)...)
	}
	groups, _ := kernel.Field("middlewareGroups")
	for _, e := range groups.Entries() {
		l.groups[e.Key.Text] = append(wiring.Flat(e.Value), l.groups[e.Key.Text]...)
	}
	for _, field := range [...]string{"routeMiddleware", "middlewareAliases"} {
		aliases, _ := kernel.Field(field)
		l.alias(aliases)
	}
}

func (l *laravelMiddleware) alias(aliases eval.Value) {
	for _, e := range aliases.Entries() {
		l.aliases[e.Key.Text] = strings.TrimPrefix(e.Value.Text, `\`)
	}
}

// call answers the object that withMiddleware hands to its callback.
func (l *laravelMiddleware) call(_ *laravelApp, c *eval.Call) eval.Value {
	l.configure(c)
	return c.Receiver
}

// configure applies a call that defines middleware, and reports whether it is one.
func (l *laravelMiddleware) configure(c *eval.Call) bool {
	given := func(position int, name string) []eval.Value {
		v, ok := c.Lookup(position, name)
		if v.Likely = v.Likely || !l.scan.M.Certain(); ok {
			return wiring.Flat(v)
		}
		return nil
	}
	without := func(list, removed []eval.Value) []eval.Value {
		return slices.DeleteFunc(slices.Clone(list), func(v eval.Value) bool { return slices.Contains(wiring.Strings(removed...), v.Text) })
	}
	switch group := c.Arg(0, "group").Text; c.Name {
	case "append":
		l.global = append(l.global, given(0, "middleware")...)
	case "prepend":
		l.global = append(given(0, "middleware"), l.global...)
	case "use":
		l.global = given(0, "middleware")
	case "remove":
		l.global = without(l.global, given(0, "middleware"))
	case "replace":
		l.global = append(without(l.global, given(0, "search")), given(1, "replace")...)
	case "web", "api":
		l.groups[c.Name] = without(slices.Concat(given(1, "prepend"), l.groups[c.Name], given(0, "append"), given(3, "replace")), given(2, "remove"))
	case "group", "middlewareGroup":
		l.groups[group] = given(1, "middleware")
	case "appendToGroup", "pushMiddlewareToGroup":
		l.groups[group] = append(l.groups[group], given(1, "middleware")...)
	case "prependToGroup", "prependMiddlewareToGroup":
		l.groups[group] = append(given(1, "middleware"), l.groups[group]...)
	case "removeFromGroup", "removeMiddlewareFromGroup":
		l.groups[group] = without(l.groups[group], given(1, "middleware"))
	case "alias":
		l.alias(c.Arg(0, "aliases"))
	case "aliasMiddleware":
		l.aliases[group] = strings.TrimPrefix(c.Arg(1, "class").Text, `\`)
	default:
		return false
	}
	return true
}

// layers returns a layer for each middleware that values name.
func (l *laravelMiddleware) layers(at wiring.Site, values ...eval.Value) (layers []*wiring.Layer) {
	for _, v := range wiring.Flat(values...) {
		if c := v.From; v.Kind == eval.Unknown && c != nil && strings.Contains(c.Name, `Middleware\`) { // Authorize::using('edit')
			class, _, _ := strings.Cut(c.Name, "::")
			v = eval.Str(class + ":" + strings.Join(wiring.Strings(c.Args...), ","))
		}
		if v.Kind != eval.String {
			layers = append(layers, l.scan.Here(l.scan.LayerOf(v, policy.Code{Next: 2}))...)
			continue
		}
		layer := l.scan.Here(&wiring.Layer{Site: at, Name: strings.ReplaceAll(strings.TrimPrefix(v.Text, `\`), eval.Hole, "{?}")})[0]
		if v.Likely {
			layer.Uncertain = "it depends on a setting or a condition"
		}
		layers, l.pending = append(layers, layer), append(l.pending, layer)
	}
	return layers
}

// canonical spells middleware by its class, with its parameters.
func (l *laravelMiddleware) canonical(written string) string {
	name, parameters, _ := strings.Cut(strings.TrimPrefix(written, `\`), ":")
	return cmp.Or(l.aliases[name], name) + ":" + parameters
}

// excluding returns the test for what withoutMiddleware removes, which is never global middleware.
func (l *laravelMiddleware) excluding(values []eval.Value) func(*wiring.Layer) bool {
	if len(values) == 0 {
		return nil
	}
	names := wiring.Strings(values...)
	return func(layer *wiring.Layer) bool {
		class, _, _ := strings.Cut(l.canonical(layer.Name), ":")
		own := callable.Decl(l.scan, class, true)
		return !layer.Unlisted && slices.ContainsFunc(names, func(name string) bool {
			excluded := l.canonical(name)
			return excluded == l.canonical(layer.Name) || slices.Contains(wiring.Strings(l.groups[name]...), layer.Name) ||
				own != nil && l.scan.InheritsName(own, func(ancestor string) bool { return ancestor+":" == excluded })
		})
	}
}

func (l *laravelMiddleware) resolveAll() {
	for i := 0; i < len(l.pending); i++ {
		l.resolve(l.pending[i], nil)
	}
}

// resolve fills a layer in from its name; within holds the groups that it is a member of.
func (l *laravelMiddleware) resolve(layer *wiring.Layer, within []string) {
	fault.Bound()
	if values, isGroup := l.groups[layer.Name]; isGroup {
		members, done := l.members[layer.Name]
		if layer.Effect = policy.Passes; !done && !slices.Contains(within, layer.Name) {
			pending := l.pending
			for _, v := range values {
				members = append(members, l.layers(wiring.At(v.Node), v)...)
			}
			named := slices.Clone(l.pending[len(pending):])
			l.pending = pending
			for _, member := range named {
				l.resolve(member, append(within, layer.Name))
			}
			l.members[layer.Name] = members
		}
		layer.Members = members
		return
	}
	name, parameters, _ := strings.Cut(layer.Name, ":")
	class, code := cmp.Or(l.aliases[name], name), policy.Code{Next: 2}
	for parameter := range strings.SplitSeq(parameters, ",") {
		if parameter != "" {
			code.Args = append(code.Args, eval.Str(parameter))
		}
	}
	callable.ClassLayer(l.scan, layer, class, eval.Value{}, code, "handle", "__invoke")
	own := callable.Decl(l.scan, class, true)
	switch {
	case own != nil && class != name:
		layer.Means = class
	case own == nil && !strings.Contains(class, `\`):
		layer.Why = "no alias or group of this name is seen"
	}
	switch {
	case layer.Effect != policy.Guards:
	case own != nil && len(l.scan.Members(own, "authenticate"))+len(l.scan.Members(own, "unauthenticated")) > 0 && layer.Code.Fn.Kind != eval.Func:
		l.judgeOverride(layer, own)
	case strings.HasSuffix(class, `\Authorize`):
		layer.Requires = wiring.Strings(code.Args[:min(len(code.Args), 1)]...)
		ability, subject, _ := strings.Cut(parameters, ",")
		layer.Rests = l.scan.Abilities(ability)
		if deciders := l.scan.Deciders(ability, subject); len(deciders) == 1 {
			layer.Code = deciders[0]
		} else if len(deciders) > 1 {
			layer.Effect, layer.Why = policy.Unknown, "a policy or gate that is asked about guests may allow it"
		}
	case !strings.Contains(class, "Authenticate") && !strings.HasPrefix(class, `Illuminate\`):
		layer.Requires = strings.FieldsFunc(parameters, func(c rune) bool { return c == '|' || c == ',' })
	}
}

// judgeOverride deals with a subclass of Authenticate that decides for itself, or may not refuse.
func (l *laravelMiddleware) judgeOverride(layer *wiring.Layer, class *ir.Decl) {
	if fn := l.scan.M.Method(l.scan.M.Instance(class), "authenticate"); fn.Kind == eval.Func {
		layer.Code = policy.Code{Fn: fn, Style: policy.Falls}
		return
	}
	statements := l.scan.Members(class, "unauthenticated")[0].Body
	if statements == nil || !slices.ContainsFunc(statements.Kids, func(n *ir.Node) bool {
		return n.Kind == ir.Throw || wiring.Word("abort unauthenticated", n.ShortName())
	}) {
		layer.Effect, layer.Why = policy.Unknown, "it overrides how an anonymous caller is refused"
	}
}

// boundMiddleware is middleware for some of a controller's methods.
type boundMiddleware struct {
	layers       []*wiring.Layer
	only, except []string
}

func (b *boundMiddleware) call(_ *laravelApp, c *eval.Call) eval.Value {
	b.narrow(c.Name, c.Args...)
	return c.Receiver
}

func (b *boundMiddleware) narrow(option string, methods ...eval.Value) {
	names := wiring.Strings(methods...)
	if len(names) < len(wiring.Flat(methods...)) {
		for _, l := range b.layers {
			l.Uncertain = "the methods that it covers are not known"
		}
	} else if option == "only" {
		b.only = names
	} else if option == "except" {
		b.except = names
	}
}

func layersFor(bound []*boundMiddleware, method string) (layers []*wiring.Layer) {
	for _, b := range bound {
		if (b.only == nil || slices.Contains(b.only, method)) && !slices.Contains(b.except, method) {
			layers = append(layers, b.layers...)
		}
	}
	return layers
}

// controllerCall answers what a controller's constructor asks of the framework.
func (a *laravelApp) controllerCall(name string, c *eval.Call) (eval.Value, bool) {
	switch at := wiring.At(c.Node); name {
	case "middleware":
		b := &boundMiddleware{layers: a.layers(at, c.Arg(0, "middleware"))}
		for _, e := range c.Arg(1, "options").Entries() {
			b.narrow(e.Key.Text, e.Value)
		}
		a.bound = append(a.bound, b)
		return eval.Own(b), true
	case "authorizeResource":
		for _, pair := range strings.Fields("index:viewAny show:view create:create store:create edit:update update:update destroy:delete") {
			method, ability, _ := strings.Cut(pair, ":")
			b := &boundMiddleware{layers: a.layers(at, eval.Str("can:"+ability)), only: []string{method}}
			for _, e := range c.Arg(2, "options").Entries() {
				if (e.Key.Text == "except") == slices.Contains(wiring.Strings(e.Value), method) {
					b.layers = nil
				}
			}
			a.bound = append(a.bound, b)
		}
		return eval.Value{}, true
	default:
		return eval.Value{}, false
	}
}

// addControllerMiddleware adds what a route's controller declares, and the authorize methods of its form requests.
func (a *laravelApp) addControllerMiddleware(e *wiring.Endpoint, known map[*ir.Decl][]*boundMiddleware) {
	if class := e.Handler.Class; class != nil {
		if _, done := known[class]; !done {
			known[class] = a.declaredBy(class)
		}
		e.Layers = slices.Concat(e.Layers, layersFor(known[class], ir.LastSegment(e.Handler.Name)))
	}
	if e.Handler.Fn.Kind != eval.Func {
		return
	}
	for _, p := range e.Handler.Fn.Decl.Params {
		if p.Type == nil {
			continue
		}
		if t := a.Value(p.Type); t.Kind == resolve.Instance && wiring.InheritsOutside(a.Scan, t.Decl, `\FormRequest`) {
			if fn := a.M.Method(a.M.Instance(t.Decl), "authorize"); fn.Kind == eval.Func {
				code := policy.Code{Fn: fn, Style: policy.Decides, OnRequest: true}
				e.Layers = append(slices.Clip(e.Layers), &wiring.Layer{Site: wiring.At(p.Type), Name: t.Decl.Name + "::authorize", Code: code, Unlisted: true})
			}
		}
	}
}

func (a *laravelApp) declaredBy(class *ir.Decl) []*boundMiddleware {
	a.subject, a.bound = class, nil
	defer func() { a.subject = nil }()
	if !wiring.InheritsOutside(a.Scan, class, `\HasMiddleware`) {
		if slices.ContainsFunc(a.Ancestors(class), func(v resolve.Value) bool {
			return v.Decl != nil && wiring.Mentions(a.Text(v.Decl.File.Path), "middleware(", "authorizeResource(")
		}) {
			a.M.Invoke(a.M.Of(class))
		}
		return a.bound
	}
	for _, v := range wiring.Flat(a.M.Send(a.M.Of(class), "middleware")) {
		var options []*eval.Call
		for v.From != nil && wiring.Word("only except", v.From.Short()) {
			options, v = append(options, v.From), v.From.Receiver
		}
		made := v.From
		if made == nil || !made.New {
			made = &eval.Call{Args: []eval.Value{v}}
		}
		b := &boundMiddleware{layers: a.layers(wiring.At(v.Node), made.Arg(0, "middleware"))}
		for i, option := range [...]string{"only", "except"} {
			if methods, ok := made.Lookup(i+1, option); ok && methods.Kind != eval.Null {
				b.narrow(option, methods)
			}
		}
		for _, c := range options {
			b.narrow(c.Short(), c.Args...)
		}
		a.bound = append(a.bound, b)
	}
	return a.bound
}
