// Package effects infers what a function may do to the world, through everything that it calls.
//
// Effects start at table uses, which the caller hands in, and at the library functions that
// models describe. The package imports internal/corpus, graph, ir, model and resolve. A call that is unresolved, or that
// goes to a library function that no model describes, is an assumption, and so is a stream or callback that is handed
// to one and is not known. No row fits while there is an assumption.
package effects

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
)

// Row is a set of effects, one bit for each of corpus.EffectNames.
type Row uint16

// The effects that do not come from the table.
const (
	ReadsDB       Row = 1 << 0
	WritesDB      Row = 1 << 1
	readsFiles    Row = 1 << 2
	writesFiles   Row = 1 << 3
	readsNetwork  Row = 1 << 4
	writesNetwork Row = 1 << 5
	StartsProcess Row = 1 << 6
	UsesEnv       Row = 1 << 7
)

// ParseRow reads effects that commas or spaces separate, or "none".
func ParseRow(text string) (Row, error) {
	var row Row
	for _, name := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ',' || r == ' ' || r == '\t' }) {
		i := slices.Index(corpus.EffectNames[:], name)
		if i >= 0 {
			row |= 1 << i
		} else if name != "none" {
			return 0, fmt.Errorf("%q is no effect; a row is none, or some of %s", name, strings.Join(corpus.EffectNames[:], ","))
		}
	}
	return row, nil
}

// Names lists the effects in their usual order.
func (r Row) Names() []string {
	names := []string{}
	for i, name := range corpus.EffectNames {
		if r&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func (r Row) String() string {
	if r == 0 {
		return "none"
	}
	return strings.Join(r.Names(), ",")
}

// Declared reads the row that a doc comment declares with @effects. Words after the row are comment.
func Declared(doc string) (row Row, declares bool, err error) {
	for line := range strings.Lines(doc) {
		_, rest, found := strings.Cut(line, "@effects")
		if !found || rest != "" && !strings.ContainsAny(rest[:1], " \t\n:") {
			continue
		}
		words := strings.Fields(strings.TrimPrefix(rest, ":"))
		if len(words) == 0 {
			return 0, false, fmt.Errorf("@effects has no row; write none, or some of %s", strings.Join(corpus.EffectNames[:], ","))
		}
		for i, word := range words {
			more, err := ParseRow(strings.TrimRight(word, "."))
			if err != nil && (i == 0 || strings.HasSuffix(words[i-1], ",")) {
				return 0, false, err
			} else if err != nil {
				break
			}
			row, declares = row|more, true
		}
	}
	return row, declares, nil
}

// DeclaringLines lists the lines of a source file that open with @effects, after a comment's marks.
func DeclaringLines(text []byte) (lines []int) {
	for i, line := range strings.Split(string(text), "\n") {
		if strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(line), `"""`), "/*# \t"), "@effects ") {
			lines = append(lines, i+1)
		}
	}
	return lines
}
