// Package redact masks secrets in text: private keys, tokens of well-known formats, passwords
// in URLs, and the values of password-like settings.
//
// It imports nothing of the project. A mask is as long as what it hides and made of letters and
// underscores, so offsets, lines and syntax stay as they were. Analyses read the true text;
// what is stored, shown or searched is masked.
package redact

import (
	"bytes"
	"slices"
)

// Style says how a file spells the value of a setting.
type Style uint8

// The styles.
const (
	// Quoted is for code, where anything but a string is an expression.
	Quoted Style = iota
	// Shell adds KEY=value, for scripts and prose.
	Shell
	// Bare adds key: value, key = value and <key>value, for configuration.
	Bare
	// Labels is for translations, where "password" names a word and not a setting.
	Labels
)

const mask = "REDACTED"

type masker struct {
	text  []byte
	style Style
	// out is a copy of text, made for the first mask.
	out []byte
}

// Text returns a text with its secrets masked. It leaves the given one as it is, and returns that if there are none.
func Text(text []byte, style Style) []byte {
	m := masker{text: text, style: style}
	for i := 0; i < len(text); {
		if !inWord[text[i]] {
			i++
			continue
		}
		start := i
		for i < len(text) && inWord[text[i]] {
			i++
		}
		i = m.word(start, i)
	}
	if m.out == nil {
		return text
	}
	return m.out
}

// inWord holds the bytes of names and tokens.
var inWord = func() (set [256]bool) {
	for c := range set {
		set[c] = isAlphanumeric(byte(c)) || c == '_' || c == '-'
	}
	return set
}()

func isAlphanumeric(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 }

// word looks at one word, and returns where to go on.
func (m *masker) word(start, end int) int {
	word := m.text[start:end]
	switch {
	case len(word) < 2:
	case word[len(word)-1] == '-' && bytes.HasPrefix(word, []byte("KEY-----")), word[0] == 'B' && bytes.HasPrefix(word, []byte("BLOCK-----")):
		return m.privateKey(start, end)
	case m.at(end, "://"):
		m.urlPassword(end + len("://"))
	case m.at(start-1, "@") && (m.at(start, "tcp(") || m.at(start, "tcp6(") || m.at(start, "unix(")), m.at(start-2, "@/"):
		m.mysqlPassword(start)
	case m.at(start, "oracle:thin:"), m.at(start, "oracle:oci:"):
		m.oraclePassword(end)
	case len(word) == 10 && hasSuffixFold(word, "identified"):
		m.identifiedBy(end)
	default:
		if from, to := m.token(start, end); to > 0 {
			m.hide(from, to)
			return to
		}
		if strength := secretName(word); strength != none && m.style != Labels {
			setting{m, start, end, strength}.hideValue()
		}
	}
	return end
}

func (m *masker) hide(from, to int) {
	if m.out == nil {
		m.out = slices.Clone(m.text)
	}
	for i := from + copy(m.out[from:to], mask); i < to; i++ {
		m.out[i] = '_'
	}
}

// privateKey masks the lines of a PEM block whose first line ends with this word.
func (m *masker) privateKey(start, end int) int {
	header := m.text[max(start-60, 0):end]
	begin := bytes.LastIndex(header, []byte("-----BEGIN"))
	if begin < 0 || !bytes.Contains(header[begin:], []byte("PRIVATE KEY")) || bytes.Contains(header[begin:], []byte("-----END")) {
		return end
	}
	const longest, shortestLine = 16 << 10, 16
	body := m.text[end:min(end+longest, len(m.text))]
	size := bytes.Index(body, []byte("-----END"))
	closed := size >= 0
	if !closed {
		size = len(body)
	}
	base64 := func(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' || c == '=' }
	masked := false
	for i, last := end, end; i < end+size; i++ {
		if m.text[i] == '\\' { // an escaped line break, in a string
			i++
			continue
		}
		to := min(m.run(i, base64), end+size)
		switch {
		case to-i >= 2*shortestLine || masked && i-last < shortestLine && (to-i >= shortestLine || closed && to-i >= 4 && (to-i)%4 == 0):
			m.hide(i, to)
			masked, last = true, to
		case i-last > 200: // the header stood alone, as in code that looks for one
			return end
		}
		i = max(i, to-1)
	}
	return end
}
