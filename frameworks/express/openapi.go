package express

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// specification is the part of an OpenAPI 3 document that says who may call what.
type specification struct {
	Servers    []struct{ URL string }
	Security   requirements
	Paths      map[string]map[string]yaml.Node
	Components struct {
		Schemes map[string]struct{ Type string } `yaml:"securitySchemes"`
	}
}

// requirements lists the ways in which a caller may get in. Each names the schemes that it needs.
type requirements []map[string]any

// operation is one documented method and path, and what the validator does there to a caller without credentials.
type operation struct {
	scope  wiring.Scope
	effect policy.Effect
}

// validateBy decides express-openapi-validator for each route, by the file that its options name.
// An option that may exempt requests, or a document that is not read in full, leaves it unknown.
func validateBy(s *wiring.Scan, l *wiring.Layer, options eval.Value) {
	if n := l.Call.Node; n == nil || !n.IsCall() || len(n.Args()) != 1 || n.Args()[0].Kind != ir.Map || slices.ContainsFunc(n.Args()[0].Items(), mayExempt) {
		return
	}
	given, _ := options.Field("apiSpec")
	name, known := given.Known()
	file, inCorpus := strings.CutPrefix(name, eval.Root+"/")
	var spec specification
	if !known || !inCorpus || !s.Has(file) || yaml.Unmarshal(s.Text(file), &spec) != nil {
		return
	}
	bases, operations, ok := spec.read()
	if !ok {
		return
	}
	l.ByRoute = func(method, pattern string) (policy.Effect, string) {
		pattern = strings.ToLower(pattern) // Express ignores case
		if wiring.Widest(bases, method, pattern) == wiring.NoRequest {
			return policy.Passes, ""
		}
		reached := slices.DeleteFunc(slices.Clone(operations), func(o operation) bool { return o.scope.Reaches(method, pattern) == wiring.NoRequest })
		switch {
		case !slices.ContainsFunc(reached, func(o operation) bool { return o.scope.Reaches(method, pattern) == wiring.EveryRequest }):
			return policy.Unknown, "its specification does not describe all requests of the route"
		case slices.ContainsFunc(reached, func(o operation) bool { return o.effect == policy.Unknown || o.effect != reached[0].effect }):
			return policy.Unknown, "its specification does not settle whether the route needs credentials"
		default:
			return reached[0].effect, ""
		}
	}
}

// mayExempt reports whether an option, as it is written, may keep the validator from checking some request's credentials.
func mayExempt(option *ir.Node) bool {
	if option.Kind != ir.Pair || option.Kids[0].Kind != ir.String {
		return true
	}
	name, v := option.Kids[0].Text, option.Kids[1]
	if name == "validateSecurity" {
		return v.Kind != ir.Map && (v.Kind != ir.Bool || v.Text != "true")
	}
	return !wiring.Word("apiSpec validateRequests validateResponses validateApiSpec validateFormats formats ajvFormats unknownFormats serDes fileUploader", name)
}

// read returns the paths under which the validator works, and the operations there.
func (spec *specification) read() (bases []wiring.Scope, operations []operation, ok bool) {
	if len(spec.Servers) == 0 {
		spec.Servers = append(spec.Servers, struct{ URL string }{})
	}
	for _, server := range spec.Servers {
		address := server.URL
		if _, rest, absolute := strings.Cut(address, "://"); absolute {
			address = rest
		}
		_, base, _ := strings.Cut(address, "/")
		if strings.ContainsAny(base, "{:") {
			return nil, nil, false
		}
		bases = append(bases, wiring.Scope{Path: wiring.Literal(strings.ToLower("/" + base)), Below: true, Loose: true})
		for route, item := range spec.Paths {
			for method, node := range item {
				if method == "$ref" || strings.ContainsAny(route, "*(:") {
					return nil, nil, false
				} else if method = strings.ToUpper(method); wiring.IsVerb(method) {
					scope := wiring.Scope{Methods: []string{method}, Path: wiring.Literal(strings.ToLower(wiring.Clean("/" + base + "/" + route)))}
					operations = append(operations, operation{scope, spec.effect(&node)})
				}
			}
		}
	}
	return bases, operations, len(operations) > 0
}

// effect judges one operation. The validator itself looks for credentials only in schemes of the types apiKey and http.
func (spec *specification) effect(node *yaml.Node) policy.Effect {
	var own struct {
		Security *requirements
		Ref      string `yaml:"$ref"`
	}
	if node.Decode(&own) != nil || own.Ref != "" {
		return policy.Unknown
	}
	ways := spec.Security
	if own.Security != nil {
		ways = *own.Security
	}
	if len(ways) == 0 || slices.ContainsFunc(ways, func(way map[string]any) bool { return len(way) == 0 }) {
		return policy.Passes
	}
	for _, way := range ways {
		for scheme := range way {
			if !wiring.Word("apiKey http", spec.Components.Schemes[scheme].Type) {
				return policy.Unknown
			}
		}
	}
	return policy.Guards
}
