package routes

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Takes reports whether the route answers a method; "" stands for any.
func (r *Route) Takes(method string) bool {
	method = strings.ToUpper(method)
	return method == "" || r.Method == method || r.Method == Any || method == "HEAD" && r.Method == "GET"
}

// Like reports whether the route's path matches a text in which a star stands for anything.
func (r *Route) Like(glob string) bool {
	if !strings.Contains(glob, "*") {
		return r.Route == wiring.Clean(glob)
	}
	return model.Matches(glob, r.Route)
}

// Public returns a function that finds the entry of the settings which lists a route as public, or nil; and the entries that list
// none. An entry that is spelled as one of the routes means that route alone, and so does a catch-all such as GET /*.
// In any other, a star stands for any text.
func Public(listed []corpus.PublicRoute, all []Trace) (find func(*Route) *corpus.PublicRoute, unmatched []corpus.PublicRoute) {
	var tests []func(*Route) bool
	for _, entry := range listed {
		words := strings.Fields(entry.Route)
		path := words[len(words)-1]
		isGlob := (len(words) == 1 || wiring.Clean(path) != "/*") && !slices.ContainsFunc(all, func(t Trace) bool { return t.Route.Route == wiring.Clean(path) })
		anyMethod := len(words) == 1 || strings.EqualFold(words[0], Any) &&
			!slices.ContainsFunc(all, func(t Trace) bool { return t.Name() == Any+" "+wiring.Clean(path) })
		tests = append(tests, func(r *Route) bool {
			return (anyMethod || strings.EqualFold(words[0], r.Method)) && (r.Route == wiring.Clean(path) || isGlob && r.Like(path))
		})
		if !slices.ContainsFunc(all, func(t Trace) bool { return tests[len(tests)-1](&t.Route) }) {
			unmatched = append(unmatched, entry)
		}
	}
	return func(r *Route) *corpus.PublicRoute {
		if at := slices.IndexFunc(tests, func(test func(*Route) bool) bool { return test(r) }); at >= 0 {
			return &listed[at]
		}
		return nil
	}, unmatched
}

// Select returns the traces of the routes that a pattern names, or else of those that would
// answer a URL or its path: for each method the most specific. The method may be "".
func Select(traces []Trace, route, method string) []Trace {
	traces = slices.DeleteFunc(slices.Clone(traces), func(t Trace) bool { return !t.Takes(method) })
	path := route
	if u, err := url.Parse(route); err == nil && !strings.ContainsAny(route, "{<") && (u.Host != "" || strings.ContainsAny(route, "?#")) {
		path = u.Path
	}
	shape := wiring.Holed(wiring.Display(wiring.Colons(wiring.Braces(wiring.Angles(path)))))
	for _, same := range []func(Trace) bool{
		func(t Trace) bool { return t.Route.Route == wiring.Clean(path) },
		func(t Trace) bool { return wiring.Holed(t.Route.Route) == shape },
		func(t Trace) bool { return strings.Contains(path, "*") && t.Like(path) },
	} {
		if found := slices.DeleteFunc(slices.Clone(traces), func(t Trace) bool { return !same(t) }); len(found) > 0 {
			return ownMethod(found, method)
		}
	}
	traces = slices.DeleteFunc(traces, func(t Trace) bool { return !answers(t.Pattern, wiring.Clean(path)) })
	return ownMethod(slices.DeleteFunc(slices.Clone(traces), func(t Trace) bool {
		return slices.ContainsFunc(traces, func(other Trace) bool {
			rivals := method != "" || other.Takes(t.Method) || wildness(t.Pattern) >= catchAll
			return rivals && wildness(other.Pattern) < wildness(t.Pattern)
		})
	}), method)
}

// ownMethod prefers the routes for exactly a method to those for any.
func ownMethod(traces []Trace, method string) []Trace {
	if own := slices.DeleteFunc(slices.Clone(traces), func(t Trace) bool { return !strings.EqualFold(t.Method, method) }); len(own) > 0 {
		return own
	}
	return traces
}

const catchAll = 1 << 16

// wildness is lower for the more specific of two patterns.
func wildness(pattern string) int {
	if strings.Contains(pattern, "...}") || strings.ContainsAny(pattern, "*"+eval.Hole) {
		return 2*catchAll - len(strings.ReplaceAll(wiring.Holed(pattern), eval.Hole, ""))
	}
	return strings.Count(pattern, "{")
}

// answers reports whether a pattern matches a concrete path.
func answers(pattern, path string) bool {
	if head, _, _ := strings.Cut(wiring.Holed(pattern), eval.Hole); !strings.HasPrefix(path+"/", head) {
		return false
	}
	expression := "^"
	for pattern != "" {
		at := strings.IndexAny(pattern, "{*"+eval.Hole)
		if at < 0 {
			expression += regexp.QuoteMeta(pattern)
			break
		}
		literal, part := pattern[:at], "..."
		if pattern[at] == '{' {
			part, pattern, _ = strings.Cut(pattern[at:], "}")
		} else {
			pattern = strings.TrimLeft(pattern[at:], "*"+eval.Hole)
		}
		bare, slashed := strings.CutSuffix(literal, "/")
		switch rest := strings.HasSuffix(part, "..."); {
		case rest && slashed:
			expression += regexp.QuoteMeta(bare) + "(/.*)?"
		case rest:
			expression += regexp.QuoteMeta(literal) + ".*"
		case strings.HasSuffix(part, "?") && slashed:
			expression += regexp.QuoteMeta(bare) + "(/[^/]*)?"
		default:
			expression += regexp.QuoteMeta(literal) + "[^/]+"
		}
	}
	matches, _ := regexp.MatchString(expression+"$", path)
	return matches
}
