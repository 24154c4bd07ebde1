package wiring

import (
	"maps"
	"regexp"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/eval"
)

// Limits holds the constraints on a path's parameters, by name: a regular expression, or "" for a parameter that takes
// any text. Nothing is known of one that is left out. A bare wildcard is named "*".
type Limits map[string]string

// spellings match a parameter, and give its name and its constraint.
var spellings = sync.OnceValue(func() []*regexp.Regexp {
	const nested = `(?:[^()]|\([^()]*\))*`
	return []*regexp.Regexp{
		regexp.MustCompile(`\(\?P?<(?P<name>\w+)>(?P<limit>` + nested + `)\)`),
		regexp.MustCompile(`\{\*?(?P<name>\w+)(?:\?|\.\.\.|:(?P<limit>(?:[^{}]|\{[^{}]*\})*)|<(?P<limit>[^>]*)>\??)?\}`),
		regexp.MustCompile(`[:*](?P<name>\w+)(?:\((?P<limit>` + nested + `)\)|\{(?P<limit>(?:[^{}/]|\{[^{}]*\})*)\}|<(?P<limit>[^>]*)>|[?*+]?(?:[/.}-]|$))`),
		regexp.MustCompile(`<(?:(?P<limit>\w+):)?(?P<name>\w+)>`),
	}
})

// LimitsIn reads the constraints that a path spells out, as in {id:\d+}, :id(\d+), <int:id> and (?P<id>\d+).
func LimitsIn(written string) Limits {
	limits := Limits{}
	for i := 0; i < len(spellings()) && strings.ContainsAny(written, "{:<*"); i++ {
		spelling := spellings()[i]
		for _, groups := range spelling.FindAllStringSubmatch(written, -1) {
			parts := map[string]string{}
			for at, text := range groups {
				parts[spelling.SubexpNames()[at]] += text
			}
			limits.Set(parts["name"], eval.Str(parts["limit"]))
		}
		written = spelling.ReplaceAllString(written, "/")
	}
	if !strings.ContainsAny(strings.ReplaceAll(written, "(.*)", ""), `([\`) {
		limits["*"] = ""
	}
	return limits
}

// Set constrains a parameter by a regular expression or the name of a converter.
func (l Limits) Set(name string, constraint eval.Value) {
	text, known := constraint.Known()
	switch text = strings.TrimSuffix(strings.TrimPrefix(text, "^"), "$"); {
	case Word("str string path .* .+ [^/]+ [^/]*", text):
		text = ""
	case text == "int":
		text = `\d+`
	case text == "float":
		text = `[\d.]+`
	case text == "slug":
		text = `[-\w]+`
	case text == "uuid":
		text = `[-\da-fA-F]{32,36}`
	case text != "" && nameLength(text) == len(text): // a converter of the project's own
		known = false
	}
	if !known || constraint.Likely {
		delete(l, name)
	} else if l != nil {
		l[name] = text
	}
}

func (l Limits) with(more Limits) Limits {
	if len(l) == 0 {
		return more
	}
	all := maps.Clone(l)
	maps.Copy(all, more)
	return all
}

// takes tells whether a parameter takes a text.
func (l Limits) takes(name, text string) certainty {
	expression, known := l[name]
	if !known {
		return perhaps
	}
	if ahead, ok := strings.CutPrefix(expression, "(?!"); ok { // Go's expressions cannot look ahead
		excluded, rest, _ := strings.Cut(ahead, ")")
		if found, err := regexp.MatchString("^(?:"+excluded+")", text); found {
			return never
		} else if err == nil {
			expression = rest
		}
	}
	switch found, err := regexp.MatchString("^(?:"+expression+")$", text); {
	case found || expression == "":
		return surely
	case err != nil:
		return perhaps
	default:
		return never
	}
}
