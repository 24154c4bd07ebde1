package ops

import (
	"fmt"
	"strings"
)

// What keeps the lists and sentences of an answer short.

// MostListed caps the lists that a result has beside its facts.
const MostListed = 50

// Window returns at most so many items of a list, from an index on.
func Window[T any](list []T, from, most int) []T {
	list = list[min(from, len(list)):]
	return list[:min(most, len(list))]
}

// Shorten cuts a text to about most bytes, and marks the cut.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// Counted returns "1 file" or "2 files".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// QuoteNames names a few names in a sentence.
func QuoteNames(names []string) string {
	if len(names) > 3 {
		return "a name in this answer"
	}
	return `"` + strings.Join(names, `" or "`) + `"`
}

// Listing gathers a list without repeats.
type Listing struct {
	Seen  map[string]bool
	First []string
}

// Add counts an item, and keeps it if it is among the first.
func (l *Listing) Add(item string) {
	if l.Seen == nil {
		l.Seen = map[string]bool{}
	}
	if !l.Seen[item] && len(l.First) < MostListed {
		l.First = append(l.First, item)
	}
	l.Seen[item] = true
}
