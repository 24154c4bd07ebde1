package php

import (
	"bytes"
	"strings"

	"github.com/sworn-index/sworn/internal/words"
)

// token is a word, variable, string or sign of PHP code.
type token struct {
	// text is in lower case for a word, and a lone quote for any string.
	text           string
	pos, end, line int32
	// partner is the index of the bracket that closes this one, and for any other token its own.
	partner int
}

func wordLength[T string | []byte](text T) (n int) {
	for n < len(text) && words.IsByte(text[n]) {
		n++
	}
	return n
}

// tokenize splits the code in a file, as finely as masking needs. It leaves out comments and HTML.
func tokenize(code []byte) []token {
	var tokens []token
	var open []int
	line, counted := int32(1), 0
	for i := pastHTML(code, 0); i < len(code); {
		text, end := scan(code, i)
		if text != "" {
			line, counted = line+int32(bytes.Count(code[counted:i], []byte("\n"))), i
			at := len(tokens)
			tokens = append(tokens, token{text, int32(i), int32(end), line, at})
			switch last := len(open) - 1; text {
			case "(", "[", "{", "#[":
				open = append(open, at)
			case ")", "]", "}":
				if last >= 0 {
					tokens[open[last]].partner, open = at, open[:last]
				}
			}
		}
		i = end
	}
	return tokens
}

// past returns the offset after the next marker, or the end.
func past(code []byte, from int, marker string) int {
	if i := bytes.Index(code[from:], []byte(marker)); i >= 0 {
		return from + i + len(marker)
	}
	return len(code)
}

func pastHTML(code []byte, from int) int {
	i := past(code, from, "<?")
	return i + wordLength(code[i:])
}

func startsWith(code []byte, prefix string) bool {
	return len(code) >= len(prefix) && string(code[:len(prefix)]) == prefix
}

// scan reads one token. Its text is "" for a space or a comment.
func scan(code []byte, i int) (text string, end int) {
	rest := code[i:]
	switch c := code[i]; {
	case c <= ' ':
		return "", i + 1
	case c == '$':
		end = i + 1 + wordLength(rest[1:])
		return string(code[i:end]), end
	case words.IsByte(c) || c == '\\':
		for end = i; end < len(code) && (words.IsByte(code[end]) || code[end] == '\\'); {
			end++
		}
		return strings.ToLower(string(code[i:end])), end
	case c == '\'' || c == '"' || c == '`':
		return "'", pastString(code, i)
	case startsWith(rest, "<<<"):
		return "'", pastHeredoc(code, i)
	case startsWith(rest, "?>"):
		return ";", pastHTML(code, i)
	case startsWith(rest, "/*"):
		return "", past(code, i+2, "*/")
	case startsWith(rest, "//") || c == '#' && !startsWith(rest, "#["):
		end = past(code, i, "\n")
		if tag := bytes.Index(code[i:end], []byte("?>")); tag >= 0 {
			end = i + tag
		}
		return "", end
	}
	for _, sign := range [...]string{"?->", "->", "::", "=>", "|>", "#["} {
		if startsWith(rest, sign) {
			return sign, i + len(sign)
		}
	}
	return string(rest[:1]), i + 1
}

// pastString skips a quoted string, and the strings in the braces that it interpolates.
func pastString(code []byte, start int) int {
	quote, braces := code[start], 0
	for i := start + 1; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
		case c == quote && braces == 0:
			return i + 1
		case c == '{' && quote != '\'' && (braces > 0 || startsWith(code[i:], "{$")):
			braces++
		case c == '}' && braces > 0:
			braces--
		}
	}
	return len(code)
}

func pastHeredoc(code []byte, start int) int {
	i := past(code, start, "\n")
	label := heredocLabel(code[start:i])
	for i < len(code) {
		line := bytes.TrimLeft(code[i:], " \t")
		if bytes.Equal(line[:wordLength(line)], label) {
			return len(code) - len(line) + len(label)
		}
		i = past(code, i, "\n")
	}
	return len(code)
}
