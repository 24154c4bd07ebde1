package redact

import (
	"bytes"
	"strings"
)

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// stringEnd returns where the string around i ends, as far as its line shows; -1 if i is in none.
func (m *masker) stringEnd(i int) int {
	last := m.run(i, inLine)
	for at := i - len(m.lineBefore(i)); at < i; {
		if !isQuote(m.text[at]) {
			at++
			continue
		}
		quote := string(m.text[at])
		if triple := strings.Repeat(quote, 3); m.at(at, triple) {
			quote = triple
		}
		at += len(quote)
		if (len(quote) > 1 || quote == "`") && (m.at(at, ",") || m.at(at, ")")) {
			continue // it ends a string of several lines
		}
		for ; at < last && !m.at(at, quote); at++ {
			if m.text[at] == '\\' {
				at++
			}
		}
		if at >= i {
			return at
		}
		at += len(quote)
	}
	return -1
}

// joinsStrings reports whether what seems a quoted value is code between two strings, as in "password="+read()+"&".
// The quote before the value is at open.
func (m *masker) joinsStrings(open int, value []byte) bool {
	if len(value) == 0 || !bytes.ContainsAny(value[:1], ".+,;:?)]}") {
		return false
	}
	return m.stringEnd(open) == open || !isDense(value) && bytes.ContainsAny(value[len(value)-1:], ".+,([") && bytes.ContainsAny(value, "$([")
}
