package nextjs

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/filed"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// middlewareIn returns the steps of the file middleware or proxy, which may be nil, and the tests that pick their paths.
func middlewareIn(a *filed.App, f *ir.File) (layers []*wiring.Layer, matchers []func(pattern string) wiring.Reach) {
	if f == nil {
		return nil, nil
	}
	v, at, ok := a.Exported(f, wiring.Stem(f.Path))
	if !ok {
		if v, at, ok = a.Exported(f, "default"); !ok {
			return nil, nil
		}
	}
	layers = a.Steps(v, policy.Code{Style: policy.Answers}, wiring.Stem(f.Path), at)
	if l := layers[len(layers)-1]; wiring.Word("next-auth/middleware next-auth/middleware.withAuth", wiring.WithoutDefault(v.Text)) {
		l.Effect, l.Why = policy.Guards, ""
		l.Covers = func(_, route string) bool { return !strings.Contains(route+"/", "/api/auth/") }
	}
	return layers, matchersIn(a.Scan, f)
}

// Covers reports whether a file of middleware may run for a path.
var Covers = filed.Covers(func(s *wiring.Scan, f *ir.File, pattern string) bool {
	return slices.ContainsFunc(matchersIn(s, f), func(reach func(string) wiring.Reach) bool { return reach(pattern) != wiring.NoRequest })
})

// matchersIn returns the tests that pick the paths for a file of middleware.
func matchersIn(s *wiring.Scan, f *ir.File) (matchers []func(pattern string) wiring.Reach) {
	config := s.M.Get(s.M.Run(f), "config")
	matcher, given := config.Field("matcher")
	sources := []eval.Value{matcher}
	if !given && (config.Kind == eval.Map || len(s.Exports(f, "config")) == 0) {
		sources[0] = eval.Str("/:path*")
	} else if matcher.Kind == eval.List {
		sources = matcher.Items()
	}
	for _, source := range sources {
		matchers = append(matchers, nextMatcher(source))
	}
	return matchers
}

// nextMatcher returns the test that one entry of a matcher makes.
func nextMatcher(v eval.Value) func(pattern string) wiring.Reach {
	most := wiring.EveryRequest
	if v.Kind == eval.Map {
		if slices.ContainsFunc(v.Entries(), func(e eval.Entry) bool { return e.Key.Text == "has" || e.Key.Text == "missing" }) {
			most = wiring.SomeRequests
		}
		v, _ = v.Field("source")
	}
	source, known := v.Known()
	return func(pattern string) wiring.Reach {
		switch {
		case !known:
			return wiring.SomeRequests
		case strings.Contains(source, "("):
			return min(most, expressionReach(source, pattern))
		}
		scope := wiring.Scope{Path: wiring.Literal(wiring.Tokens(source))}
		if at := strings.LastIndex(source, "/:"); at >= 0 && strings.HasSuffix(source, "*") {
			scope = wiring.Scope{Path: wiring.Literal(wiring.Tokens(source[:at])), Below: true}
		}
		return min(most, scope.Reaches(wiring.Any, pattern))
	}
}

// expressionReach tries a matcher with groups on samples of a route's paths. It reads the usual lookahead, as in /((?!a|b).*).
func expressionReach(source, pattern string) wiring.Reach {
	exempt := `[^\s\S]`
	if head, rest, ok := strings.Cut(source, "((?!"); ok {
		list, closed := strings.CutSuffix(rest, ").*)")
		if !closed {
			return wiring.SomeRequests
		}
		source, exempt = head+".*", "^"+head+"(?:"+list+")"
	}
	// A lookahead within the list only narrows what is exempt.
	exempt = regexp.MustCompile(`\(\?![^()]*\)`).ReplaceAllString(exempt, "")
	source = regexp.MustCompile(`/:\w+\(`).ReplaceAllString(source, "/(")
	source = regexp.MustCompile(`/:\w+`).ReplaceAllString(source, "(?:/[^/]+)")
	takes, err := regexp.Compile("^(?:" + source + ")/?$")
	skips, other := regexp.Compile(exempt)
	if err != nil || other != nil {
		return wiring.SomeRequests
	}
	matches := func(value string) bool {
		sample := strings.ReplaceAll(wiring.Holed(pattern), eval.Hole, value)
		return takes.MatchString(sample) && !skips.MatchString(sample)
	}
	switch digits, letters := matches("1"), matches("x"); {
	case digits && letters && matches("x.png"):
		return wiring.EveryRequest
	case digits || letters:
		return wiring.SomeRequests
	default:
		return wiring.NoRequest
	}
}
