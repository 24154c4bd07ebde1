package routing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// filterChain is one SecurityFilterChain. Its builder's calls are read in order: a matcher, and then what it asks for.
type filterChain struct {
	*springApp
	at wiring.Site
	// code is the method that configures it.
	code    *ir.Decl
	order   int
	ordered bool
	// scopes are the requests that it takes, or none for all.
	scopes    []wiring.Scope
	rules     []springRule
	uncertain string
	// denies is set when a request that no rule matches may be refused.
	denies bool
	// added holds the classes of the filters that it is sure to add.
	added []*ir.Decl

	// pending is the matcher that awaits its rule, and pages the login's own paths, which permitAll opens.
	pending      *ir.Node
	pages        []wiring.Scope
	inAuthorized bool
}

func isRequestMatcher(name string) bool {
	return wiring.Word("requestMatchers antMatchers mvcMatchers regexMatchers pathMatchers matchers anyRequest anyExchange", name)
}

func (c *filterChain) read(fn *ir.Decl, depth int, conditional bool) {
	fault.Bound()
	for _, n := range wiring.CallsWithin(fn) {
		name, perhaps := n.ShortName(), conditional || wiring.IsConditional(n) || followsReturn(fn, n)
		if d := wiring.CalledBy(c.Scan, n); d != nil && (n.Kids[0].Kind != ir.Member || !isRequestMatcher(name)) && configuresSecurity(d) {
			if depth < 4 {
				c.read(d, depth+1, perhaps)
			}
			continue
		}
		switch {
		case strings.HasPrefix(name, "authorize"):
			c.inAuthorized, c.denies = true, name != "authorizeRequests"
			if args := n.Args(); len(args) > 0 && args[0].Kind != ir.Declared && !args[0].IsCall() {
				c.unfollowed(n)
			}
		case wiring.Word("securityMatcher antMatcher mvcMatcher regexMatcher requestMatcher", name) && !isArgument(n),
			isRequestMatcher(name) && !c.inAuthorized && slices.ContainsFunc(wiring.CallsWithin(fn), namesChainMatchers), isRequestMatcher(name) && within(n, "securityMatchers"):
			if len(n.Args()) > 0 && n.Args()[0].Kind != ir.Declared {
				c.scopes = append(c.scopes, c.matched(n)...)
			}
		case isRequestMatcher(name):
			c.pending = n
		case wiring.Word("loginPage loginProcessingUrl failureUrl logoutUrl logoutSuccessUrl", name):
			c.pages = append(c.pages, c.matched(n)...)
		case wiring.Word("addFilter addFilterBefore addFilterAfter addFilterAt", name) && len(n.Args()) > 0 && !perhaps:
			if made := origin(n.Args()[0]); made.Kind == ir.New || c.isExact(c.Value(made).Decl) {
				c.added = append(c.added, c.Value(made).Decl)
			}
		case name == "formLogin":
			c.pages = append(c.pages, wiring.Scope{Path: wiring.Literal("/login")})
		case name == "permitAll" && c.pending == nil:
			c.rules = slices.Insert(c.rules, 0, springRule{layer: wiring.Layer{Site: wiring.At(n), Name: name, Effect: policy.Passes, Unlisted: true}, scopes: c.pages})
		case c.pending != nil && !isArgument(n) && (strings.HasPrefix(name, "has") || wiring.Word("permitAll denyAll authenticated fullyAuthenticated anonymous rememberMe access not", name)):
			if loop := loopOver(c.pending); loop != nil {
				perhaps = conditional || wiring.IsConditional(loop) || followsReturn(fn, n)
			}
			c.decide(n, perhaps)
		}
	}
}

// isExact reports whether a value that is declared with a class, which may be nil, is of no subclass.
func (a *springApp) isExact(class *ir.Decl) bool {
	return class != nil && class.Kind == ir.Class && len(a.sourcesWith("extends "+class.Name)) == 0
}

// followsReturn reports whether a function may have returned before a node.
func followsReturn(fn *ir.Decl, n *ir.Node) (found bool) {
	fn.Body.Walk(func(earlier *ir.Node) bool {
		found = found || earlier.Kind == ir.Return && earlier.End <= n.Pos
		return earlier.Kind >= ir.Block
	})
	return found
}

// configuresSecurity reports whether a function is given the builder, or is a customizer of it.
func configuresSecurity(d *ir.Decl) bool {
	return strings.Contains(d.Signature, "HttpSecurity") || strings.Contains(d.Signature, "Registry") || strings.Contains(d.Signature, "AuthorizeExchange")
}

func namesChainMatchers(n *ir.Node) bool {
	return n.ShortName() == "requestMatchers" && (len(n.Args()) == 0 || n.Args()[0].Kind == ir.Declared)
}

func isArgument(n *ir.Node) bool { return n.Up != nil && n.Up.IsCall() && n.Up.Kids[0] != n }

// within reports whether a node lies in a closure that is given to a call of some name.
func within(n *ir.Node, name string) bool {
	site := n.In.Site
	return n.In.Kind == ir.Closure && site != nil && isArgument(site) && site.Up.ShortName() == name
}

func (c *filterChain) unfollowed(n *ir.Node) {
	l := wiring.Layer{Site: wiring.At(n), Name: n.ShortName(), Why: "its rules are not followed", Unlisted: true}
	c.rules = append(c.rules, springRule{layer: l, scopes: everyRequest})
}

// decide adds the rule that a call makes of the pending matcher.
func (c *filterChain) decide(n *ir.Node, perhaps bool) {
	matcher, call := c.pending, wiring.Written(c.Scan, n)
	c.pending = nil
	l := wiring.Layer{Site: wiring.At(n), Name: call.Name, Unlisted: true, Effect: expressionEffect(call.Name, 0), Requires: wiring.Strings(call.Args...)}
	switch expression, ok := call.Arg(0, "").Known(); {
	case call.Name == "access" && ok:
		l.Requires = nil
		judgeExpression(&l, expression)
	case l.Effect == policy.Unknown:
		l.Why = "its rule is not understood"
	default:
		allowAnonymous(&l)
	}
	if perhaps {
		l.Uncertain = "it is added only under a condition"
	}
	rule := springRule{layer: l, scopes: c.matched(matcher)}
	for _, arg := range matcher.Args() {
		if list, _ := c.bound(arg, 0); list.open {
			rule.setting = list.setting
		}
	}
	c.rules = append(c.rules, rule)
}

// matched returns the requests that a call's arguments pick: a method, paths, and matchers that are made of those.
func (a *springApp) matched(call *ir.Node) (scopes []wiring.Scope) {
	fault.Bound()
	var methods []string
	unknown := wiring.Scope{Path: wiring.Literal(eval.Hole)}
	for i, arg := range call.Args() {
		switch name := arg.ShortName(); {
		case arg.IsCall() && wiring.Word("antMatcher pattern matcher pathPattern pathMatchers AntPathRequestMatcher PathPatternParserServerWebExchangeMatcher OrRequestMatcher OrServerWebExchangeMatcher", name):
			scopes = append(scopes, a.matched(arg)...)
		case arg.IsCall() && (strings.HasPrefix(a.Source(arg), "PathRequest.") || strings.HasPrefix(a.Source(arg), "EndpointRequest.")):
			scopes = append(scopes, noRequest) // static files and the actuator, which no controller serves
		case strings.HasPrefix(call.ShortName(), "regex"):
			scopes = append(scopes, unknown)
		default:
			if list, ok := a.bound(arg, 0); ok {
				scopes = append(append(scopes, list.scopes()...), noRequest)
				continue
			}
			if marked, ok := a.gathered(arg); ok {
				scopes = append(append(scopes, marked...), noRequest)
				continue
			}
			value := a.M.Value(arg)
			if value.Kind == eval.List { // it may be empty
				scopes = append(scopes, noRequest)
			}
			wiring.Each(value, func(v eval.Value) {
				if verb := constantName(v); wiring.IsVerb(verb) && verb == strings.ToUpper(verb) && !strings.Contains(v.Text, "/") || i > 0 && wiring.IsVerb(v.Text) {
					methods = append(methods, strings.ToUpper(verb))
				} else {
					scopes = append(scopes, wiring.Scope{Path: wiring.PathOf(v, antScope)})
				}
			})
		}
	}
	if len(scopes) == 0 {
		scopes = slices.Clone(everyRequest)
	}
	for i := 0; i < len(scopes) && len(methods) > 0; i++ {
		if !slices.Equal(scopes[i].Methods, noRequest.Methods) {
			scopes[i].Methods = methods
		}
	}
	return scopes
}

// antScope reads a matcher's pattern, in which one star is a segment and two are any number.
func antScope(text string) string {
	text, _, _ = strings.Cut(text, "?")
	segments := strings.Split(text, "/")
	for i, segment := range segments {
		switch {
		case segment == "**" || strings.HasPrefix(segment, "{*"):
			segments[i] = "{...}"
		case segment == "*":
			segments[i] = "{any}"
		case strings.Contains(segment, ":"): // an expression picks only some
			segments[i] = eval.Hole
		}
	}
	return strings.Join(segments, "/")
}

// layers returns the first rule that matches a route, after any that match only some of its requests.
func (c *filterChain) layers(m *springMapping) (layers []*wiring.Layer) {
	uncertain := ""
	for _, rule := range c.rules {
		for _, l := range wiring.Narrowed(rule.layer, c.security.reach(rule.scopes, m)) {
			final := l.Uncertain == ""
			if l.Uncertain, layers = cmp.Or(l.Uncertain, uncertain), append(layers, l); final {
				return layers
			}
			if l.Effect != policy.Guards {
				uncertain = "an earlier rule may let some of the route's requests through"
				if rule.setting != "" {
					uncertain = "an earlier rule lets through the paths in the setting " + rule.setting + ", which are not known"
				}
			}
		}
	}
	if c.denies {
		layers = append(layers, &wiring.Layer{Site: c.at, Name: "no rule", Unlisted: true, Why: "no rule matches, and only Spring Security 6 and later then refuse"})
	}
	return layers
}
