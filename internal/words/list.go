package words

import (
	"strings"
	"sync"
)

// List returns a test for the words of one paragraph of a text: those from a line "[heading]" to the next empty line.
// The text is read on the first test. It is part of the program, so a missing heading is a panic.
func List(text, heading string) func(word string) bool {
	listed := sync.OnceValue(func() map[string]bool {
		_, rest, found := strings.Cut(strings.ReplaceAll(text, "\r", ""), "["+heading+"]\n")
		if !found {
			panic("no list of words has the heading " + heading)
		}
		paragraph, _, _ := strings.Cut(rest, "\n\n")
		set := map[string]bool{}
		for word := range strings.FieldsSeq(paragraph) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return listed()[word] }
}

// IsByte reports whether a byte can be part of an identifier: a letter, a digit, an underscore, or one outside ASCII.
func IsByte(c byte) bool { return c == '_' || c >= 0x80 || (c|0x20)-'a' < 26 || c-'0' < 10 }
