// Package express judges the middleware of Express whose arguments decide its effect. The router itself is data, in routes.yaml.
//
// It imports routes/wiring and routes/policy. Middleware is a guard only if its arguments are seen to make it one.
package express

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Refine gives its effect to middleware from a package whose arguments decide that.
func Refine(s *wiring.Scan, l *wiring.Layer) {
	c := l.Call
	switch {
	case strings.HasSuffix(c.Name, ".unless"):
		l.Effect, l.Why = policy.Unknown, "it exempts some requests"
	case strings.HasPrefix(c.Name, "passport") && c.Short() == "authenticate":
		if len(c.Args) > 0 && c.Args[len(c.Args)-1].Kind != eval.Func {
			l.Effect = policy.Strategies(c.Args[0])
		}
		l.Name += "(" + strings.Join(wiring.Strings(c.Arg(0, "")), ", ") + ")"
	case strings.HasPrefix(c.Name, "express-jwt") && l.Effect != policy.Guards:
		options := c.Arg(0, "")
		if required, given := options.Field("credentialsRequired"); options.Kind == eval.Map && (!given || required.Text == "true") {
			l.Effect = policy.Guards
		} else if required.Text == "false" {
			l.Effect = policy.Passes
		}
	case wiring.WithoutDefault(c.Name) == "express-openapi-validator.middleware":
		validateBy(s, l, c.Arg(0, ""))
	case l.Effect == policy.Guards:
		l.Requires = wiring.Strings(slices.DeleteFunc(slices.Clone(c.Args), func(v eval.Value) bool { return v.Kind == eval.Map || !strings.Contains(c.Name, "jwt") })...)
	}
	if l.Effect != policy.Unknown {
		l.Why = ""
	}
}
