package mutants

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/fault"
)

// form is one way to write a statement or an expression. A pool's file has one on each line, as its kind, its name and
// its text, in which a backslash and n start a new line:
//
//	share destructure  const { a: @cell } = $box;
//
// The kinds of statement are share, write, grow (a write that lengthens a list), block and unrelated. The kind
// "new-cell" makes a fresh value of the type cell, and the kind "cell" reaches one that exists. A form of the kind
// "helper" is added to the programs that mention its name.
type form struct{ kind, name, text string }

// slot matches a place in a form that the generator fills:
//
//	$cell  an expression of that type       %cell  a variable of that type
//	@cell  a new variable of that type      ~      one new name, the same throughout the form
//	#      a new constant                   ...    statements, alone on a line
var slot = regexp.MustCompile(`[$%@][a-z]+|[#~]`)

// types are those that every program starts with variables of. A cell has a number v, a box has cells a and b,
// a list has at least two cells, and nums has at least two numbers.
var types = []string{"num", "cell", "cell", "cell", "box", "list", "nums"}

func readPool(t *testing.T, name string) map[string][]form {
	text, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	pool := map[string][]form{}
	for _, m := range regexp.MustCompile(`(?m)^([a-z-]+) (\S+) +(.+)$`).FindAllStringSubmatch(string(text), -1) {
		pool[m[1]] = append(pool[m[1]], form{m[1], m[2], strings.ReplaceAll(m[3], `\n`, "\n")})
	}
	return pool
}

// scope is the variables that a statement can see, by type.
type scope map[string][]string

// generator writes one program.
type generator struct {
	*rand.Rand
	pool             map[string][]form
	names, constants int
}

// generate returns a program whose function "work" takes nothing and returns a value that JSON can hold.
// Its constants are the numbers of four digits, and the names of its unrelated variables start with "other".
func generate(pool map[string][]form, random *rand.Rand) string {
	g := &generator{Rand: random, pool: pool}
	vars := scope{}
	var body []string
	for _, typ := range types {
		body = append(body, g.statement(strings.NewReplacer("TYPE", typ, "VALUE", g.pick("new-"+typ)).Replace(g.pick("declare")), vars, 0))
	}
	first := maps.Clone(vars)
	body = append(body, g.statements(6+g.IntN(9), vars, 0))
	if g.IntN(3) > 0 { // the first variables are those most often written through another name
		vars = first
	}
	body = append(body, g.statement(g.pick("return"), vars, 0))
	text := strings.Replace(g.pick("main"), "BODY", indent(strings.Join(body, "\n"), "    "), 1)
	for _, helper := range pool["helper"] {
		if regexp.MustCompile(`\b` + helper.name + `\(`).MatchString(text) {
			text = g.statement(helper.text, scope{}, 1) + "\n\n" + text
		}
	}
	return text + "\n"
}

func indent(text, by string) string { return by + strings.ReplaceAll(text, "\n", "\n"+by) }

func (g *generator) pick(kind string) string { return g.pool[kind][g.IntN(len(g.pool[kind]))].text }

// statements returns n statements. Only those outside all blocks lengthen a list, so that every loop ends.
func (g *generator) statements(n int, vars scope, depth int) string {
	fault.Bound()
	kinds := []string{"share", "share", "share", "write", "write", "write", "write", "unrelated"}
	if depth < 2 {
		kinds = append(kinds, "block")
	}
	if depth == 0 {
		kinds = append(kinds, "block", "grow")
	}
	var lines []string
	for len(lines) < n {
		if text := g.pick(kinds[g.IntN(len(kinds))]); g.fits(text, vars) {
			lines = append(lines, g.statement(text, vars, depth))
		}
	}
	return strings.Join(lines, "\n")
}

// fits reports whether there is a variable of each type that a form reads and does not declare.
func (g *generator) fits(text string, vars scope) bool {
	return !slices.ContainsFunc(slot.FindAllString(text, -1), func(s string) bool {
		return (s[0] == '$' || s[0] == '%') && len(vars[s[1:]]) == 0 && !strings.Contains(text, "@"+s[1:])
	})
}

// statement fills in a form. Its new variables are seen from the next line on, and end with it if it has a block.
func (g *generator) statement(text string, vars scope, depth int) string {
	fault.Bound()
	if strings.Contains(text, " ...\n") || strings.HasSuffix(text, " ...") {
		vars = maps.Clone(vars)
	}
	g.names++
	lines := strings.Split(strings.ReplaceAll(text, "~", strconv.Itoa(g.names)), "\n")
	for i, line := range lines {
		if strings.TrimSpace(line) == "..." {
			lines[i] = indent(g.statements(1+g.IntN(3), maps.Clone(vars), depth+1), strings.TrimSuffix(line, "..."))
			continue
		}
		declared := scope{}
		lines[i] = g.fill(line, vars, declared, 0)
		for typ, names := range declared {
			vars[typ] = slices.Concat(vars[typ], names)
		}
	}
	return strings.Join(lines, "\n")
}

func (g *generator) fill(text string, vars, declared scope, nesting int) string {
	fault.Bound()
	return slot.ReplaceAllStringFunc(text, func(s string) string {
		typ := s[1:]
		switch {
		case s == "#":
			g.constants++
			return strconv.Itoa(1000 + 10*g.constants + g.IntN(2))
		case s[0] == '@':
			g.names++
			declared[typ] = append(declared[typ], fmt.Sprint(typ, g.names))
			return fmt.Sprint(typ, g.names)
		case s[0] == '$' && nesting < 2 && len(g.pool[typ]) > 0 && g.IntN(3) == 0:
			if inner := g.pick(typ); g.fits(inner, vars) {
				return g.fill(inner, vars, declared, nesting+1)
			}
		}
		names := vars[typ]
		return names[max(g.IntN(len(names)), g.IntN(len(names)))] // newer names are more often aliases
	})
}
