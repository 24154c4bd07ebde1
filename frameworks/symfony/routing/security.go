package routing

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// accessControl is an application's security.yaml.
type accessControl struct {
	firewalls, rules []accessRule
	// unread is the place of a configuration in another format, if there is one.
	unread wiring.Site
}

// accessRule is a firewall or a rule of access_control.
type accessRule struct {
	at      wiring.Site
	written string
	// pattern is nil when it cannot be read.
	pattern *regexp.Regexp
	methods []string
	// narrowed is set when it also tests what is not known of a request, such as its host.
	narrowed bool
	node     *yaml.Node
}

func readAccessControl(s *wiring.Scan, base string) *accessControl {
	c := &accessControl{}
	for _, name := range [...]string{"packages/security.yaml", "packages/security.yml", "security.yml", "packages/security.php", "packages/security.xml"} {
		file := path.Join(base, "config", name)
		if !s.Has(file) {
			continue
		}
		if !wiring.IsYAML(file) {
			c.unread = wiring.Site{Path: file, Line: 1}
			continue
		}
		security := yamlAt(readYAML(s, file), "security")
		for i, firewall := range yamlAt(security, "firewalls").Content {
			if i%2 == 1 {
				c.firewalls = append(c.firewalls, readAccessRule(file, firewall, "pattern"))
			}
		}
		for _, rule := range yamlAt(security, "access_control").Content {
			c.rules = append(c.rules, readAccessRule(file, rule, "path"))
		}
	}
	return c
}

func readAccessRule(file string, n *yaml.Node, key string) accessRule {
	rule := accessRule{at: wiring.Site{Path: file, Line: n.Line}, written: yamlAt(n, key).Value, methods: yamlMethods(yamlAt(n, "methods")), node: n}
	rule.pattern, _ = regexp.Compile(withoutParameters(rule.written, "[^/]+"))
	for _, other := range [...]string{"ip", "ips", "host", "port", "request_matcher", "route", "attributes"} {
		rule.narrowed = rule.narrowed || yamlAt(n, other).Kind != 0
	}
	return rule
}

// applies reports whether a rule matches some of a route's requests, and whether it matches all.
func (r *accessRule) applies(method, route string) (some, all bool) {
	if len(r.methods) > 0 && method != wiring.Any && !slices.Contains(r.methods, method) {
		return false, false
	}
	if r.pattern == nil {
		return true, false
	}
	matches := func(value string) bool {
		sample := strings.ReplaceAll(wiring.Holed(strings.ReplaceAll(route, "{_locale}", "en")), eval.Hole, value)
		return r.pattern.MatchString(sample) || r.pattern.MatchString(sample+"/")
	}
	all = matches("1") && matches("x")
	words := strings.FieldsFunc(r.written, func(c rune) bool { return strings.ContainsRune(`^$/()|?*+.[]\`, c) })
	some = all || matches("1") || slices.ContainsFunc(words, matches)
	return some, all && !r.narrowed && (len(r.methods) == 0 || method != wiring.Any)
}

// layers returns the first rule that matches a route, after any that match only some of its requests.
func (c *accessControl) layers(method, route string) (layers []*wiring.Layer) {
	if c.unread.Path != "" {
		return []*wiring.Layer{{Site: c.unread, Name: "access_control", Why: "only a configuration in YAML is read", Unlisted: true}}
	}
	uncertain := ""
	for _, firewall := range c.firewalls {
		some, all := firewall.applies(method, route)
		if off := yamlAt(firewall.node, "security").Value == "false"; off && all {
			return nil
		} else if off && some && !strings.Contains(route, "{") {
			uncertain = "a firewall without security may take the request"
		}
		if all {
			break
		}
	}
	for _, rule := range c.rules {
		some, all := rule.applies(method, route)
		if !some {
			continue
		}
		l := grantedLayer(rule.at, "access_control "+rule.written, append(yamlTexts(yamlAt(rule.node, "roles")), yamlTexts(yamlAt(rule.node, "role"))...))
		if expression := yamlAt(rule.node, "allow_if").Value; expression != "" {
			l.Effect, l.Why, l.Requires = policy.Unknown, "it rests on an expression", append(l.Requires, expression)
		}
		if l.Uncertain, layers = uncertain, append(layers, l); all {
			break
		}
		if l.Uncertain = "it matches only some of the route's requests"; l.Effect != policy.Guards {
			uncertain = "an earlier rule lets some of the route's requests through"
		}
	}
	return layers
}

// grantedLayer returns the step that asks for any one of some roles.
func grantedLayer(at wiring.Site, name string, roles []string) *wiring.Layer {
	l := &wiring.Layer{Site: at, Name: name, Requires: roles, Effect: policy.Guards}
	if len(roles) == 0 || slices.Contains(roles, "PUBLIC_ACCESS") || slices.Contains(roles, "IS_AUTHENTICATED_ANONYMOUSLY") {
		l.Effect = policy.Passes
	}
	return l
}

// granted returns the steps for the IsGranted and Security attributes of a controller and its method,
// and for a parameter converter that is not one of Symfony's own.
func (a *symfonyApp) granted(h wiring.Handler, method string) (layers []*wiring.Layer) {
	for _, d := range [...]*ir.Decl{h.Class, h.Fn.Decl} {
		if d == nil {
			continue
		}
		for _, name := range [...]string{"IsGranted", "Security"} {
			for _, attr := range a.attributes(d, name) {
				wanted := attr.Arg(0, "attribute")
				if made := wanted.From; made != nil && made.Short() == "Expression" {
					wanted = eval.Value{Node: wanted.Node, From: made}
				} else if wanted.Kind == eval.Extern {
					wanted = eval.Str(ir.LastSegment(wanted.Text))
				}
				var l *wiring.Layer
				if name == "Security" || wanted.Kind != eval.String {
					l = a.expressionLayer(attr.at, name, wanted)
				} else {
					l = a.votedLayer(attr.at, name, wanted.Text)
				}
				if only, _ := wiring.Methods(attr.Arg(-1, "methods")); len(only) > 0 && method == wiring.Any {
					l.Uncertain = "it covers only some methods"
				} else if len(only) > 0 && !slices.Contains(only, method) {
					continue
				}
				layers = append(layers, l)
			}
		}
		for _, attr := range a.attributes(d, "ParamConverter") {
			if name := attr.Arg(-1, "converter"); name.Kind == eval.String && name.Text != "doctrine.orm" && name.Text != "datetime" {
				layers = append(layers, &wiring.Layer{Site: attr.at, Name: name.Text, Effect: policy.Unknown, Why: "the converter may check a token in the request"})
			}
		}
	}
	return layers
}
