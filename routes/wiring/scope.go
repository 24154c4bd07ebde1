package wiring

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
)

// Reach is how many of a route's requests something applies to.
type Reach uint8

// The reaches, in rising order.
const (
	NoRequest Reach = iota
	SomeRequests
	EveryRequest
)

// Scope picks requests by their method and path, as middleware and access rules do.
type Scope struct {
	// Methods are in upper case. None stands for all.
	Methods []string
	// Path is in the shared syntax. Inside a segment, a star stands for any characters.
	Path Path
	// Below is set when it also picks all that lies under the path.
	Below bool
	// Loose is set when it may also pick a path that only starts with the same text, as /api does /apis.
	Loose bool
}

// Reaches tells how many of a route's requests the scope picks.
func (s Scope) Reaches(method, pattern string) (reach Reach) {
	if len(s.Methods) > 0 && method != Any && !slices.Contains(s.Methods, method) {
		return NoRequest
	}
	for _, text := range s.Path.texts() {
		if s.Loose && strings.HasPrefix(Clean(pattern), strings.TrimSuffix(Clean(text), "*")) {
			reach = max(reach, SomeRequests)
		}
		if s.Below {
			text += "/{...}"
		}
		reach = max(reach, segmentsReach(segments(text), segments(pattern)))
	}
	if s.Path.Doubt != nil || len(s.Methods) > 0 && method == Any {
		return min(reach, SomeRequests)
	}
	return reach
}

// Widest returns the greatest reach of some scopes.
func Widest(scopes []Scope, method, pattern string) (reach Reach) {
	for _, s := range scopes {
		reach = max(reach, s.Reaches(method, pattern))
	}
	return reach
}

func segments(pattern string) []string {
	return strings.FieldsFunc(pattern, func(c rune) bool { return c == '/' })
}

func takesRest(segment string) bool { return segment == "*" || strings.HasSuffix(segment, "...}") }

func segmentsReach(scope, route []string) Reach {
	fault.Bound()
	switch {
	case len(scope) == 0 && len(route) == 0:
		return EveryRequest
	case len(scope) > 0 && takesRest(scope[0]):
		return restReach(scope, route)
	case len(scope) > 0 && strings.Contains(scope[0], eval.Hole), len(route) > 0 && (takesRest(route[0]) || strings.Contains(route[0], eval.Hole)):
		return SomeRequests
	case len(route) == 0 && strings.HasSuffix(scope[0], "?}"):
		return segmentsReach(scope[1:], nil)
	case len(scope) == 0 && strings.HasSuffix(route[0], "?}"):
		return SomeRequests
	case len(scope) == 0 || len(route) == 0:
		return NoRequest
	}
	first := segmentReach(scope[0], route[0])
	if first == NoRequest {
		return first
	}
	return min(first, segmentsReach(scope[1:], route[1:]))
}

// restReach is segmentsReach for a scope that starts with a wildcard. Only {...} may stand for no segment at all.
func restReach(scope, route []string) (reach Reach) {
	if slices.ContainsFunc(scope[min(3, len(scope)):], takesRest) { // keeps the search small
		return SomeRequests
	}
	least := 1
	if scope[0] == "{...}" {
		least = 0
	}
	for taken := least; taken <= len(route); taken++ {
		reach = max(reach, segmentsReach(scope[1:], route[taken:]))
	}
	return reach
}

func segmentReach(scope, route string) Reach {
	glob, holed := strings.ReplaceAll(Holed(scope), eval.Hole, "*"), Holed(route)
	matches, _ := path.Match(glob, holed)
	head, _, varies := strings.Cut(holed, eval.Hole)
	switch {
	case strings.HasSuffix(route, "?}") && !strings.HasSuffix(scope, "?}"):
		return SomeRequests
	case matches:
		return EveryRequest
	case varies && !strings.Contains(glob, "*.") && (strings.HasPrefix(glob, head) || strings.Contains(glob, "*")):
		return SomeRequests
	default:
		return NoRequest
	}
}

// place puts a layer on a route of its router, unless its scope leaves that out.
func place(l *Layer, method, pattern string) (Placed, bool) {
	placed := Placed{l, pattern, l.Uncertain}
	if l.Scope == nil {
		return placed, true
	}
	reach := l.Scope.Reaches(method, pattern)
	if reach == SomeRequests {
		placed.Uncertain = "it covers only some of the route's requests"
	}
	if have := segments(pattern); l.Scope.Below { // it is mounted, and sees the rest of the path
		placed.Sees = strings.Join(have[min(len(segments(l.Scope.Path.texts()[0])), len(have)):], "/")
	}
	if len(l.Scope.Path.Options) > 1 && slices.ContainsFunc(l.Scope.Path.Options, func(text string) bool {
		return len(segments(text)) != len(segments(l.Scope.Path.Options[0]))
	}) {
		placed.Sees = eval.Hole
	}
	return placed, reach != NoRequest
}
