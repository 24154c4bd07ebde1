package redact

import (
	"maps"
	"slices"
	"strings"
)

// Values is a set of masked values, by which they are recognised where code has carried them: a constant that ends
// up in a column's default, say. It holds only what cannot be mistaken for a name, since a password "admin" must
// not change the route /admin.
type Values map[string]bool

// ValuesOf returns the values that were masked in a text. masked is what Text returned for it.
func ValuesOf(text, masked []byte) Values {
	values := Values{}
	for i := 0; i < len(text); i++ {
		if text[i] == masked[i] {
			continue
		}
		// A value may agree with its mask in some places, so the mask is what shows where the value lies.
		from := i
		for at := max(i-len(mask)+1, 0); at < i; at++ {
			if string(masked[at:i+1]) == mask[:i+1-at] {
				from = at
				break
			}
		}
		for i < len(text) && (i-from < len(mask) && masked[i] == mask[i-from] || i-from >= len(mask) && masked[i] == '_') {
			i++
		}
		value := string(text[from:i])
		if values.Learn(value); isUnusual(value) {
			values[value] = true
		}
	}
	return values
}

// Learn adds the parts of a text that Conceal could recognise.
func (v Values) Learn(text string) {
	eachCandidate(text, func(from, to int) { v[text[from:to]] = true })
}

// Sorted lists the values.
func (v Values) Sorted() []string { return slices.Sorted(maps.Keys(v)) }

// Conceal masks the secrets in a short text that an analysis has made: those that it quotes along with their names,
// and those among some values. It asks for the values only if the text could hold one.
func Conceal(text string, values func() Values) string {
	out := text
	if strings.ContainsAny(text, `'"@`) {
		out = string(Text([]byte(text), Quoted))
	}
	var m masker
	eachCandidate(text, func(from, to int) {
		if values()[text[from:to]] {
			if m.out == nil {
				m.out = []byte(out)
			}
			m.hide(from, to)
		}
	})
	if m.out != nil {
		return string(m.out)
	}
	return out
}

// eachCandidate visits what may be a secret and cannot be a name: random runs of letters and digits, and unusual string literals.
func eachCandidate(text string, visit func(from, to int)) {
	for i, quote := 0, -1; i < len(text); i++ {
		if text[i] == '\'' {
			if quote >= 0 && isUnusual(text[quote+1:i]) {
				visit(quote+1, i)
			}
			quote = i
		} else if isAlphanumeric(text[i]) {
			from := i
			for i+1 < len(text) && isAlphanumeric(text[i+1]) {
				i++
			}
			if isRandom(text[from : i+1]) {
				visit(from, i+1)
			}
		}
	}
}

// isUnusual reports whether a value is more than words or a number.
func isUnusual(value string) bool {
	const shortest = 6
	return len(value) >= shortest && strings.ContainsAny(value, "0123456789!#$%&*+@^~") && strings.Trim(value, "0123456789.-: ") != ""
}

// isRandom reports whether a run of letters and digits changes between the two more often than names do.
func isRandom(run string) bool {
	const shortest, long = 8, 20
	if len(run) < shortest {
		return false
	}
	changes := 0
	for i := 1; i < len(run); i++ {
		if isDigit(run[i]) != isDigit(run[i-1]) {
			changes++
		}
	}
	return changes >= 4 || changes >= 3 && len(run) >= long
}

func isDigit(c byte) bool { return c-'0' < 10 }
