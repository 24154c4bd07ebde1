package anonymous

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
)

var (
	// slot matches a place in a form where other forms go:
	//
	//	<<guard>>                 one form of that kind
	//	<<guard 30>>              one, in 30% of cases
	//	<<route 2-4>>             two to four, each on its own lines
	//	<<top all>>               as many as it takes to reach the number of routes
	//	<<guard 30|app.use(%);>>  the same, in place of the percent sign
	//
	// The kind "work" stands for "read" in a GET route, and for "write" in any other.
	slot = regexp.MustCompile(`<<([a-z]+) ?([0-9-]*|all)(?:\|(.*?))?>>`)
	// variable matches what the nearest route or group fills in: its ID, that of the group above it (UP) and of the
	// outermost (TOP), the last word of a route's path (LEAF), its method, and the quoted paths of SOME routes in a group.
	variable = regexp.MustCompile(`\$(ID|UP|TOP|LEAF|METHOD|Method|method|SOME)`)
)

// scope is a route, or a group of routes, with the forms that were picked for it.
type scope struct {
	up                     *scope
	id, path, leaf, method string
	forms                  []*form
	// paths are those of the routes inside it that have no parameter.
	paths []string
	// added is what its forms append to files.
	added []*addition
}

// allForms returns the forms of a route and of the groups around it, outermost first.
func (s *scope) allForms() []*form {
	var forms []*form
	for ; s != nil; s = s.up {
		forms = append(slices.Clone(s.forms), forms...)
	}
	return forms
}

// generator writes one application.
type generator struct {
	*rand.Rand
	kinds  map[string][]*form
	wanted int
	scopes int
	routes []*scope
	added  []*addition
}

// generate returns the files of an application with at least the wanted number of routes, and those routes.
func generate(pool []*form, random *rand.Rand, wanted int) (map[string]string, []*scope) {
	g := &generator{Rand: random, kinds: map[string][]*form{}, wanted: wanted}
	for _, f := range pool {
		for _, a := range f.additions {
			if a.fixed() {
				g.added = append(g.added, &a)
			}
		}
		g.kinds[f.kind] = append(g.kinds[f.kind], f)
		if f.has("often") {
			g.kinds[f.kind] = append(g.kinds[f.kind], f, f, f)
		}
	}
	g.pick("app", &scope{})
	files := map[string]string{}
	for _, a := range g.added {
		files[a.path] += a.text + "\n\n"
	}
	return files, g.routes
}

// pick returns the text of a random form of a kind, and records what the form adds to files.
func (g *generator) pick(kind string, s *scope) string {
	fault.Bound()
	if kind == "work" {
		kind = "write"
		if s.method == "GET" {
			kind = "read"
		}
	}
	f := g.kinds[kind][g.IntN(len(g.kinds[kind]))]
	opens := slices.Contains([]string{"top", "group", "subgroup", "route"}, kind)
	if opens {
		s = g.open(f, s)
	}
	s.forms = append(s.forms, f)
	var own []*addition
	for _, a := range f.additions {
		if !a.fixed() {
			own = append(own, &a)
		}
	}
	g.added, s.added = append(g.added, own...), append(s.added, own...)
	for _, a := range own {
		a.text = g.expand(a.text, s)
	}
	text := g.expand(f.text, s)
	if opens {
		return g.finish(s, text)
	}
	return text
}

func (g *generator) open(f *form, up *scope) *scope {
	g.scopes++
	s := &scope{up: up, id: fmt.Sprint("g", g.scopes), path: up.path}
	if f.kind != "route" {
		if !f.has("inline") {
			s.path += "/" + s.id
		}
		return s
	}
	s.id = fmt.Sprint("r", g.scopes)
	s.method = []string{"GET", "GET", "POST", "POST", "DELETE"}[g.IntN(5)]
	s.leaf = []string{"notes", "notes", "export", "status", "public"}[g.IntN(5)]
	s.path += "/" + s.id + "/" + s.leaf
	g.routes = append(g.routes, s)
	if f.has("param") {
		s.path += "/7"
		return s
	}
	for around := s; around != nil; around = around.up {
		around.paths = append(around.paths, s.path)
	}
	return s
}

// finish fills in the variables of a scope, in its text and in what it adds to files.
func (g *generator) finish(s *scope, text string) string {
	top := s
	for top.up.up != nil {
		top = top.up
	}
	some := []string{`"/login"`}
	for _, path := range s.paths {
		if g.IntN(2) == 0 {
			some = append(some, strconv.Quote(path))
		}
	}
	lower := strings.ToLower(s.method)
	fill := strings.NewReplacer("$ID", s.id, "$UP", s.up.id, "$TOP", top.id, "$LEAF", s.leaf, "$SOME", strings.Join(some, ", "),
		"$METHOD", s.method, "$method", lower, "$Method", s.method[:min(1, len(lower))]+lower[min(1, len(lower)):])
	for _, a := range s.added {
		a.path, a.text = fill.Replace(a.path), fill.Replace(a.text)
	}
	return fill.Replace(text)
}

// expand fills the slots of a text. What goes into a slot keeps the indentation of its line.
func (g *generator) expand(text string, s *scope) string {
	fault.Bound()
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		filled := slot.ReplaceAllStringFunc(line, func(match string) string {
			parts := slot.FindStringSubmatch(match)
			var picked []string
			for n := g.times(parts[2]); len(picked) < n || parts[2] == "all" && len(g.routes) < g.wanted; {
				one := g.pick(parts[1], s)
				if parts[3] != "" {
					one = strings.Replace(parts[3], "%", one, 1)
				}
				picked = append(picked, one)
			}
			return strings.ReplaceAll(strings.Join(picked, "\n"), "\n", "\n"+indent)
		})
		if filled == line || strings.TrimSpace(filled) != "" {
			lines = append(lines, filled)
		}
	}
	return strings.Join(lines, "\n")
}

// times draws the number of forms for a slot.
func (g *generator) times(spec string) int {
	var low, high int
	switch n, _ := fmt.Sscanf(spec, "%d-%d", &low, &high); {
	case n == 2:
		return low + g.IntN(high-low+1)
	case n == 1 && g.IntN(100) >= low:
		return 0
	}
	return 1
}
