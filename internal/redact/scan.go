package redact

import (
	"bytes"
	"slices"
)

// No look ahead or back goes further than this, which keeps the time linear in the length of the text.
const (
	longestValue = 4096
	longestName  = 400
)

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isSpace(c byte) bool { return isBlank(c) || c == '\n' }
func inLine(c byte) bool  { return c != '\n' }

func (m *masker) at(i int, text string) bool {
	return i >= 0 && i+len(text) <= len(m.text) && string(m.text[i:i+len(text)]) == text
}

// run returns the end of the bytes from i on that fit.
func (m *masker) run(i int, fits func(byte) bool) int {
	i = min(i, len(m.text))
	for last := min(i+longestValue, len(m.text)); i < last && fits(m.text[i]); {
		i++
	}
	return i
}

// back returns the start of the bytes before i that fit.
func (m *masker) back(i int, fits func(byte) bool) int {
	for first := max(i-longestName, 0); i > first && fits(m.text[i-1]); {
		i--
	}
	return i
}

func (m *masker) lineBefore(i int) []byte { return m.text[m.back(i, inLine):i] }

// indent returns the blanks, and YAML's dashes, that start the line of i.
func (m *masker) indent(i int) []byte {
	line := m.lineBefore(i)
	return line[:len(line)-len(bytes.TrimLeft(line, " \t-"))]
}

// literal returns the inside of the string that opens at i, and where it ends; zeros if there is none.
func (m *masker) literal(i int) (from, to, next int) {
	if i >= len(m.text) || !isQuote(m.text[i]) {
		return 0, 0, 0
	}
	quote := string(m.text[i])
	if triple := quote + quote + quote; m.at(i, triple) {
		quote = triple
	}
	from = i + len(quote)
	for to = from; to < min(from+longestValue, len(m.text)) && (len(quote) > 1 || m.text[to] != '\n'); to++ {
		if m.text[to] == quote[0] && m.at(to, quote) {
			return from, to, to + len(quote)
		} else if m.text[to] == '\\' && bytes.IndexByte(m.text[min(to+2, len(m.text)):min(to+longestName, len(m.text))], quote[0]) >= 0 {
			to++
		}
	}
	return 0, 0, 0
}

func endsInAny(word []byte, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return hasSuffixFold(word, suffix) })
}
