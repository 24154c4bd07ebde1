package differential

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/fault"
)

// grammar holds the rules of testdata/*.rules for one server; testdata/README.md has their format.
// A rule is a list of lines, and a line a list of choices.
type grammar map[string][][]string

var serverMark = regexp.MustCompile(`^([pmys]+): `)

func readGrammar(t *testing.T, server string) grammar {
	mark := map[string]string{"PostgreSQL": "p", "MariaDB": "m", "MySQL": "y", "SQLite": "s"}[server]
	files, err := filepath.Glob("testdata/*.rules")
	if err != nil {
		t.Fatal(err)
	}
	rules, name := grammar{}, ""
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.SplitSeq(string(text), "\n") {
			if header, ok := strings.CutPrefix(line, "== "); ok {
				name = header
			} else if only := serverMark.FindString(line); line != "" && (only == "" || strings.Contains(only, mark)) {
				rules[name] = append(rules[name], strings.Split(line[len(only):], " | "))
			}
		}
	}
	return rules
}

// all returns every choice of a rule, in order.
func (g grammar) all(name string) []string { return slices.Concat(g[name]...) }

// writer makes scripts from a grammar.
type writer struct {
	*rand.Rand
	rules grammar
	// table is the one that the script is about.
	table string
}

var reference = regexp.MustCompile(`<[a-z_]+\??>`)

// expand spells one choice of a rule. Deep down it keeps to the rule's first line, so that it ends.
func (w *writer) expand(name string, depth int) string {
	fault.Bound()
	lines := slices.Concat(w.rules[w.table+"."+name], w.rules[name])
	if len(lines) == 0 {
		panic("the grammar has no rule " + name)
	}
	line := lines[w.IntN(len(lines))]
	if slices.Contains(w.rules.all("recursive"), name) {
		if depth++; w.IntN(4) < depth {
			line = lines[0]
		}
	}
	return reference.ReplaceAllStringFunc(line[w.IntN(len(line))], func(found string) string {
		inner, optional := strings.CutSuffix(strings.Trim(found, "<>"), "?")
		if optional && w.IntN(3) > 0 {
			return ""
		}
		return w.expand(inner, depth)
	})
}

// script returns some statements. One script in three has a mistake put into it.
func (w *writer) script() []string {
	w.table = w.expand("table", 0)
	statements := strings.Split(w.expand("script", 0), " ;; ")
	if i := w.IntN(len(statements)); w.IntN(3) == 0 {
		statements[i] = w.mutate(statements[i])
	}
	for i, s := range statements {
		statements[i] = strings.Join(strings.Fields(s), " ")
	}
	return statements
}

var token = regexp.MustCompile(`'[^']*'|"[^"]*"|\$\$|\d+\.\d+|\w+|[-<>=!|:@~#]+|\S`)

// mutate changes one token: it drops, doubles or misspells it, or puts another name, type, value or keyword in its place.
func (w *writer) mutate(statement string) string {
	spans := token.FindAllStringIndex(statement, -1)
	for {
		span := spans[w.IntN(len(spans))]
		old := statement[span[0]:span[1]]
		if changed := w.replacement(old); changed != old && len(spans) > 1 || len(changed) > len(old) {
			return statement[:span[0]] + changed + statement[span[1]:]
		}
	}
}

func (w *writer) replacement(old string) string {
	isName := old[0] >= 'a' && old[0] <= 'z'
	switch n := w.IntN(20); {
	case n == 0:
		return " "
	case n == 1 && w.IntN(2) == 0:
		return old + " " + old
	case n == 2 && len(old) > 3 && old[0] >= 'A':
		return old[:len(old)-1]
	case n > 12:
		return old
	case isName && slices.ContainsFunc(w.rules.all("type"), func(spelling string) bool { return strings.HasPrefix(spelling, old) }):
		return w.expand([]string{"type", "foreign_type"}[n%2], 0)
	case isName:
		return w.expand("any_name", 0)
	case old[0] == '\'' || old[0] >= '0' && old[0] <= '9':
		return w.expand("literal", 0)
	case n < 5 && old[0] >= 'A' && old[0] <= 'Z':
		return w.expand("keyword", 0)
	case strings.Contains("=<>+-*/", old[:1]):
		return w.expand("operator", 0)
	default:
		return old
	}
}
