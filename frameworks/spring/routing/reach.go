package routing

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Which of a mapping's requests a matcher picks.

// noRequest is the scope of a matcher that picks nothing which a controller serves.
var noRequest = wiring.Scope{Methods: []string{"none"}}

// scopes returns the requests that a list of patterns picks.
func (l boundList) scopes() (scopes []wiring.Scope) {
	if l.open {
		return []wiring.Scope{{Path: wiring.Literal(eval.Hole)}}
	}
	for _, item := range l.items {
		scopes = append(scopes, wiring.Scope{Path: wiring.Literal(antScope(item))})
	}
	return scopes
}

// reach is wiring.Widest, for the requests that get as far as the mapping's handler.
func (s *springSecurity) reach(scopes []wiring.Scope, m *springMapping) (reach wiring.Reach) {
	for _, scope := range scopes {
		if m.method == wiring.Any && (slices.Equal(scope.Methods, []string{"OPTIONS"}) || slices.Equal(scope.Methods, noRequest.Methods)) {
			continue // Spring answers OPTIONS itself, unless a mapping names that method
		}
		own := scope.Reaches(m.method, m.pattern)
		if len(scope.Path.Options) == 1 && !scope.Below {
			text := wiring.Clean(scope.Path.Options[0])
			_, extension, suffixed := strings.Cut(text[strings.LastIndexByte(text, '/'):], "*.")
			switch {
			case text != m.pattern && !strings.ContainsAny(text, "{*") && s.exact[[2]string{m.method, text}]:
				continue // another mapping takes this path away from a route with parameters
			case own == wiring.SomeRequests && !slices.ContainsFunc(strings.Split(text, "/"), mayBeNumber):
				own = min(own, scope.Reaches(m.method, m.numbered))
			case own == wiring.NoRequest && suffixed && strings.HasSuffix(m.numbered, "}"): // the last parameter may end in the extension
				own = min(wiring.SomeRequests, scope.Reaches(m.method, m.numbered[:strings.LastIndexByte(m.numbered, '{')]+"x."+extension))
			}
		}
		reach = max(reach, own)
	}
	return reach
}

// mayBeNumber reports whether a segment of a matcher may pick some numbers and not others. Spring reads hexadecimal ones too.
func mayBeNumber(segment string) bool {
	return strings.ContainsAny(segment, "0123456789#*") && strings.Trim(segment, "0123456789abcdefABCDEFxX#+-*") == ""
}

// numbered returns a pattern with a 0 for each parameter that the handler takes as a whole number, since any other text fails with 400.
func (a *springApp) numbered(pattern string, handler *ir.Decl) string {
	for _, p := range handler.Params {
		for _, n := range p.Annotations {
			if n.ShortName() == "PathVariable" && p.Type != nil && p.Type.Kind == ir.Type && wiring.Word("long Long int Integer short Short", p.Type.ShortName()) {
				c := wiring.Written(a.Scan, n)
				names := append(wiring.Strings(c.Arg(0, "value"), c.Arg(-1, "name")), p.Name)
				pattern = strings.ReplaceAll(pattern, "{"+names[0]+"}", "0")
			}
		}
	}
	return pattern
}
