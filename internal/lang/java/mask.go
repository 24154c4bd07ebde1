package java

import (
	"bytes"
	"slices"

	"github.com/sworn-index/sworn/internal/lang/cst"
	"github.com/sworn-index/sworn/internal/words"
)

// masker swaps the syntax that the grammar lacks for syntax of the same length that it has.
type masker struct {
	code   []byte
	tokens []token
}

// token is a word, a literal or one byte of punctuation.
type token struct {
	pos  int
	text string
}

// mask covers qualified record patterns, final and several patterns in a case, annotated
// varargs, module imports, and statements before this() and super().
func mask(text []byte) []byte {
	m := &masker{code: slices.Clone(text), tokens: tokenize(text)}
	for i, t := range m.tokens {
		switch t.text {
		case "instanceof":
			m.pattern(i + 1)
		case "case":
			m.laterPatterns(m.pattern(i + 1))
		case "module":
			if m.at(i-1) == "import" && m.at(i+1) != "." {
				copy(m.code[t.pos:], "static")
			}
		case "this", "super":
			if m.at(i+1) == "(" && (m.at(i-1) == ";" || m.at(i-1) == "}") {
				m.code[t.pos] = '_'
			}
		case "@":
			m.varargsAnnotation(i)
		}
	}
	return m.code
}

func (m *masker) at(i int) string {
	if i < 0 || i >= len(m.tokens) {
		return ""
	}
	return m.tokens[i].text
}

func (m *masker) isWord(i int) bool { return m.at(i) != "" && wordByte(m.at(i)[0]) }

func (m *masker) blank(from, to int) {
	for _, t := range m.tokens[from:min(to, len(m.tokens))] {
		cst.Fill(m.code[t.pos:t.pos+len(t.text)], ' ')
	}
}

// pastName returns the token after a dotted name.
func (m *masker) pastName(i int) int {
	for m.isWord(i) && m.at(i+1) == "." && m.isWord(i+2) {
		i += 2
	}
	return i + 1
}

// longestPattern bounds, in tokens, how far the masker looks for the end of anything.
const longestPattern = 400

// past returns the token after the brackets that open at i, or i if none do.
func (m *masker) past(i int, open, shut string) int {
	depth := 0
	for j := i; j < i+longestPattern && (depth > 0 || j == i); j++ {
		switch m.at(j) {
		case open:
			depth++
		case shut:
			if depth--; depth == 0 {
				return j + 1
			}
		}
	}
	return i
}

// pattern masks the pattern that starts at i, and returns the token after it; or -1, if none does.
func (m *masker) pattern(i int) int {
	if m.at(i) == "final" {
		m.blank(i, i+1)
		i++
	}
	if !m.isWord(i) {
		return -1
	}
	after := m.past(m.pastName(i), "<", ">")
	end := m.past(after, "(", ")")
	if end == after {
		if m.isWord(after) {
			return after + 1
		}
		return -1
	}
	for j := i; j < end; j++ {
		if m.at(j) == "final" {
			m.blank(j, j+1)
		} else if m.at(j) == "." && m.at(m.pastName(j+1)) == "(" {
			m.code[m.tokens[j].pos] = '_'
		}
	}
	return end
}

// laterPatterns blanks all but the first pattern of a case. They can bind nothing.
func (m *masker) laterPatterns(comma int) {
	for n := 0; m.at(comma) == "," && n < longestPattern; n++ {
		end := m.pattern(comma + 1)
		if end < 0 {
			return
		}
		m.blank(comma, end)
		comma = end
	}
}

func (m *masker) varargsAnnotation(i int) {
	end := i
	for n := 0; m.at(end) == "@" && n < longestPattern; n++ {
		end = m.past(m.pastName(end+1), "(", ")")
	}
	if m.at(end) == "." && m.at(end+1) == "." {
		m.blank(i, end)
	}
}

func wordByte(c byte) bool { return c == '$' || words.IsByte(c) }

func tokenize(text []byte) (tokens []token) {
	source := string(text)
	for i := 0; i < len(text); {
		end, keep := i+1, text[i] > ' '
		switch rest := text[i:]; {
		case bytes.HasPrefix(rest, []byte("//")):
			end, keep = closing(text, i+2, "\n", false), false
		case bytes.HasPrefix(rest, []byte("/*")):
			end, keep = closing(text, i+2, "*/", false), false
		case bytes.HasPrefix(rest, []byte(`"""`)):
			end = closing(text, i+3, `"""`, true)
		case rest[0] == '"' || rest[0] == '\'':
			end = closing(text, i+1, source[i:i+1], true)
		case wordByte(rest[0]):
			for end < len(text) && wordByte(text[end]) {
				end++
			}
		}
		if keep {
			tokens = append(tokens, token{i, source[i:end]})
		}
		i = end
	}
	return tokens
}

// closing returns the offset after the next mark, or the end of the text.
func closing(text []byte, from int, mark string, escapes bool) int {
	for i := from; i < len(text); i++ {
		if escapes && text[i] == '\\' {
			i++
		} else if bytes.HasPrefix(text[i:], []byte(mark)) {
			return i + len(mark)
		}
	}
	return len(text)
}
