package wiring

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
)

// Precedence says which of two routes answers a request that fits both. The zero value is a router that
// picks the more specific, and that refuses two of the same shape.
type Precedence uint8

// The rules of precedence, which may be combined.
const (
	InOrder   Precedence = 1 << iota // the first that fits
	SameFirst                        // of two with the same shape, the first
	SameLast                         // of two with the same path, the last
	AnySlash                         // a slash at the end makes no difference
)

// Hiding names the route that takes all the requests of another, as GET /sheets/{name} does those of a later GET /sheets/payroll.
type Hiding struct {
	Site
	Method, Pattern string
	// Sure is unset when that depends on a condition, or on a constraint that is not known.
	Sure bool
}

type certainty uint8

const (
	never certainty = iota
	perhaps
	surely
)

// turn is one router on the way to a route, and the position there of the entry that leads on.
type turn struct {
	router *Router
	entry  int
}

// markHidden sets Hidden on the routes of one server, which are in the order of registration.
func markHidden(routes []flat) {
	parts, byHead := make([][]string, len(routes)), map[string][]int{}
	for i, r := range routes {
		parts[i] = segments(r.Pattern)
		fixed := slices.IndexFunc(parts[i], varies)
		if fixed < 0 {
			fixed = len(parts[i])
		}
		head := strings.Join(parts[i][:fixed], "/")
		byHead[head] = append(byHead[head], i)
	}
	const mostRivals = 2000
	for i := range routes {
		var rivals []int
		for n := range len(parts[i]) + 1 {
			same := byHead[strings.Join(parts[i][:n], "/")]
			rivals = append(rivals, same[:min(len(same), mostRivals)]...)
		}
		slices.Sort(rivals)
		best := never
		for _, at := range rivals {
			rival := &routes[at]
			if rival.Site == routes[i].Site || rival.Method != Any && rival.Method != routes[i].Method {
				continue
			}
			if c := rival.hides(&routes[i], at < i, parts[at], parts[i]); c > best {
				best, routes[i].Hidden = c, &Hiding{rival.Site, rival.Method, Clean(rival.Pattern), c == surely}
			}
		}
	}
}

func varies(segment string) bool { return strings.ContainsAny(segment, "{*") }

// hides tells whether a route takes all the requests of another, by the rule of the router at which their ways part.
func (a *flat) hides(b *flat, earlier bool, own, other []string) certainty {
	fork := 0
	for fork < min(len(a.way), len(b.way))-1 && a.way[fork] == b.way[fork] {
		fork++
	}
	rule := a.way[fork].router.Precedence
	if rule == 0 || a.narrow || slices.ContainsFunc(a.way[fork+1:], func(t turn) bool { return t.router.Narrow }) {
		return never
	}
	c := a.covers(b, own, other)
	if c == never || rule&AnySlash == 0 && !a.slashFits(b, own) || excludes(a.when, b.when) {
		return never
	}
	same := a.Method == b.Method && b.covers(a, other, own) != never
	switch {
	case rule&SameLast != 0 && same && (rule&InOrder == 0 && a.local == b.local || rule&InOrder != 0 && slices.Equal(own, other)):
		if earlier {
			return never
		}
	case !earlier || rule&InOrder == 0 && (rule&SameFirst == 0 || !same):
		return never
	}
	if a.Doubt != nil || a.Handler.Opaque {
		return perhaps
	}
	return c
}

func (a *flat) slashFits(b *flat, own []string) bool {
	return len(own) == 0 || takesRest(own[len(own)-1]) || strings.HasSuffix(a.Pattern, "/") == strings.HasSuffix(b.Pattern, "/")
}

// excludes reports whether two registrations lie on opposite sides of a test.
func excludes(a, b []eval.Condition) bool {
	return slices.ContainsFunc(a, func(x eval.Condition) bool {
		return slices.ContainsFunc(b, func(y eval.Condition) bool { return x.Node != nil && x.Node == y.Node && x.Holds != y.Holds })
	})
}

// covers tells whether a route's path fits every request that another's does, given the segments of each.
func (a *flat) covers(b *flat, own, other []string) certainty {
	c := surely
	for i, segment := range own {
		name := parameterName(segment)
		switch last := i == len(own)-1; {
		case last && segment == "{...}":
			return c
		case i == len(other) && last && strings.HasSuffix(segment, "?}"):
			return c
		case i == len(other) || last && strings.Contains(segment, eval.Hole):
			return never
		case last && takesRest(segment) && name != "":
			if limit, known := a.limits[name]; known && limit == "" {
				return c
			} else if name == "*" {
				return never
			}
			return min(c, a.limits.takes(name, strings.Join(other[i:], "/")))
		}
		if c = min(c, a.coversSegment(b, segment, other[i])); c == never {
			return c
		}
	}
	if len(other) > len(own) {
		return never
	}
	return c
}

func (a *flat) coversSegment(b *flat, own, other string) certainty {
	name := parameterName(own)
	limit, known := a.limits[name]
	switch {
	case own == other && strings.Contains(own, eval.Hole):
		return perhaps
	case !varies(own) && own == other:
		return surely
	case !varies(own) || takesRest(own) || takesRest(other) || strings.Contains(other, eval.Hole) || strings.HasSuffix(other, "?}") && !strings.HasSuffix(own, "?}"):
		return never
	case name == "": // text and parameters in one segment
		if fits, _ := path.Match(strings.ReplaceAll(Holed(own), eval.Hole, "*"), other); own == other || fits && !varies(other) {
			return perhaps
		}
		return never
	case !varies(other):
		return a.limits.takes(name, other)
	case !known:
		return perhaps
	case limit == "" || limit == b.limits[parameterName(other)]:
		return surely
	default:
		return never
	}
}

// parameterName returns the name of the parameter that is a whole segment, or "".
func parameterName(segment string) string {
	if segment == "*" {
		return segment
	}
	if !strings.HasPrefix(segment, "{") || strings.IndexByte(segment, '}') != len(segment)-1 {
		return ""
	}
	return strings.Trim(segment, "{}?.")
}
