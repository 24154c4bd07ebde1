package python

import (
	"bytes"
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/words"
)

// masker swaps syntax that the grammar lacks or misreads for text of the same length.
type masker struct {
	text []byte
	// joined is masked without the line breaks and comments inside brackets, where the grammar
	// takes a line that is indented less than its statement for the end of the block.
	masked, joined []byte
	depth          int
	// first is the first word of the statement, and words counts those that have been read.
	first string
	words int
	// inParams is set inside the brackets of type parameters, and defaultAt once one has a default.
	inParams  bool
	defaultAt int
}

// mask hides t-strings, the defaults of type parameters, except clauses without parentheses,
// and statements that start by using the built-in type.
func mask(text []byte) (masked, joined []byte) {
	m := &masker{text: text, masked: slices.Clone(text), joined: slices.Clone(text)}
	for i := 0; i < len(text); {
		i = m.token(i)
	}
	return m.masked, m.joined
}

func (m *masker) put(i int, c byte) { m.masked[i], m.joined[i] = c, c }

// token reads the token at i, and returns where it ends.
func (m *masker) token(i int) int {
	switch c := m.text[i]; {
	case c == '#':
		for ; i < len(m.text) && m.text[i] != '\n'; i++ {
			if m.depth > 0 {
				m.joined[i] = ' '
			}
		}
		return i
	case c == '"' || c == '\'':
		return m.quoted(i, false, 0)
	case words.IsByte(c):
		return m.word(i)
	case c == '\\':
		return i + 1 + len(m.text[i+1:]) - len(bytes.TrimPrefix(bytes.TrimPrefix(m.text[i+1:], []byte("\r")), []byte("\n")))
	case (c == '\n' || c == '\r') && m.depth > 0:
		m.joined[i] = ' '
	case m.depth == 0 && (c == '\n' || c == ';' || c == ':'):
		m.first, m.words = "", 0
	default:
		m.punctuation(i)
	}
	return i + 1
}

func (m *masker) punctuation(i int) {
	c := m.text[i]
	if m.inParams && m.depth == 1 {
		if (c == ',' || c == ']') && m.defaultAt > 0 {
			for at := m.defaultAt; at < i; at++ {
				if m.joined[at] = ' '; m.text[at] != '\n' {
					m.masked[at] = ' '
				}
			}
			m.defaultAt = 0
		} else if c == '=' {
			m.defaultAt = i
		}
	}
	switch c {
	case '(', '[', '{':
		if m.depth++; m.depth == 1 {
			m.inParams = c == '[' && m.words == 2 && (m.first == "def" || m.first == "class" || m.first == "type")
		}
	case ')', ']', '}':
		m.depth = max(m.depth-1, 0)
	case ',':
		if m.depth == 0 && m.first == "except" {
			m.put(i, '|')
		}
	}
}

func (m *masker) word(start int) int {
	end := m.wordEnd(start)
	if end < len(m.text) && (m.text[end] == '"' || m.text[end] == '\'') && end-start <= 2 {
		return m.prefixed(start, end, 0)
	}
	if m.words == 0 && string(m.text[start:end]) == "async" {
		return end
	}
	if m.words++; m.words == 1 {
		m.first = string(m.text[start:end])
		if rest := bytes.TrimLeft(m.text[end:], " \t"); m.first == "type" && len(rest) > 0 && !words.IsByte(rest[0]) {
			m.put(start, '_')
			m.first = ""
		}
	}
	return end
}

func (m *masker) wordEnd(i int) int {
	for i < len(m.text) && words.IsByte(m.text[i]) {
		i++
	}
	return i
}

// prefixed reads a string that has letters before its quote.
func (m *masker) prefixed(start, quote, nesting int) int {
	prefix := bytes.ToLower(m.text[start:quote])
	kind := string(bytes.Trim(prefix, "r"))
	if kind == "t" {
		m.put(start+bytes.IndexByte(prefix, 't'), 'f')
	}
	return m.quoted(quote, kind == "t" || kind == "f", nesting)
}

// deepestString bounds the nesting of strings in the fields of others.
const deepestString = 32

// quoted reads a string from its opening quote.
func (m *masker) quoted(i int, hasFields bool, nesting int) int {
	quote := m.text[i : i+1]
	if i+2 < len(m.text) && m.text[i+1] == quote[0] && m.text[i+2] == quote[0] {
		quote = m.text[i : i+3]
	}
	for i += len(quote); i < len(m.text); i++ {
		switch rest := m.text[i:]; {
		case bytes.HasPrefix(rest, quote):
			return i + len(quote)
		case rest[0] == '\n' && len(quote) == 1:
			return i
		case rest[0] == '\\' && !bytes.HasPrefix(rest, []byte(`\{`)), bytes.HasPrefix(rest, []byte("{{")):
			i++
		case rest[0] == '{' && hasFields && nesting < deepestString:
			i = m.field(i, nesting)
		}
	}
	return len(m.text)
}

// field reads the expression of an f-string's field, and returns the offset of the byte that ends it.
func (m *masker) field(i, nesting int) int {
	fault.Bound()
	depth := 0
	for i++; i < len(m.text); i++ {
		switch c := m.text[i]; {
		case depth == 0 && (c == '}' || c == ':'):
			return i
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth = max(depth-1, 0)
		case c == '"' || c == '\'':
			i = m.quoted(i, false, nesting+1) - 1
		case words.IsByte(c):
			end := m.wordEnd(i)
			if end < len(m.text) && (m.text[end] == '"' || m.text[end] == '\'') && end-i <= 2 {
				end = m.prefixed(i, end, nesting+1)
			}
			i = end - 1
		}
	}
	return i
}
