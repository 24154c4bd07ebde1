package sqltext

import (
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
)

const byteOrderMark = "\xef\xbb\xbf"

type scanner struct {
	dialect catalog.Dialect
	text    string
	pos     int
	// conditional is set inside one of MySQL's conditional comments.
	conditional bool
	// delimiter ends a word, when DELIMITER has set one.
	delimiter string
}

func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

func (s *scanner) has(prefix string) bool { return strings.HasPrefix(s.text[s.pos:], prefix) }

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 0x80 }
func isInWord(c byte) bool { return isLetter(c) || isDigit(c) }

// span returns where the run of bytes that starts at from ends.
func (s *scanner) span(from int, in func(byte) bool) int {
	for from < len(s.text) && in(s.text[from]) {
		from++
	}
	return from
}

func (s *scanner) lineEnd(from int) int { return s.span(from, func(c byte) bool { return c != '\n' }) }

// skip passes over space and comments.
func (s *scanner) skip() {
	for s.pos < len(s.text) {
		switch c := s.text[s.pos]; {
		case c == ' ' || '\t' <= c && c <= '\r':
			s.pos++
		case c == '-' && s.has("--") && (s.dialect != catalog.MySQL || s.at(s.pos+2) <= ' ' || s.at(s.pos+2) == '>' || s.startsLine(s.pos)),
			c == '#' && s.dialect == catalog.MySQL:
			s.pos = s.lineEnd(s.pos)
		case c == '/' && s.has("/*"):
			s.comment()
		case s.conditional && s.has("*/"):
			s.pos, s.conditional = s.pos+2, false
		case c == byteOrderMark[0] && s.has(byteOrderMark):
			s.pos += len(byteOrderMark)
		default:
			return
		}
	}
}

// startsLine reports whether only blanks stand before pos on its line.
func (s *scanner) startsLine(pos int) bool {
	for pos > 0 && (s.text[pos-1] == ' ' || s.text[pos-1] == '\t') {
		pos--
	}
	return pos == 0 || s.text[pos-1] == '\n'
}

func (s *scanner) comment() {
	if s.dialect == catalog.MySQL && (s.has("/*!") || s.has("/*M!")) {
		from := s.pos + strings.IndexByte(s.text[s.pos:], '!') + 1
		// No server has the version 999999: dumps hide commands for the client behind it.
		if to := s.span(from, isDigit); s.text[from:to] != "999999" {
			s.pos, s.conditional = to, true
			return
		}
	}
	s.pos += 2
	for depth := 1; depth > 0 && s.pos < len(s.text); {
		switch {
		case s.has("*/"):
			s.pos, depth = s.pos+2, depth-1
		case s.dialect == catalog.Postgres && s.has("/*"):
			s.pos, depth = s.pos+2, depth+1
		default:
			s.pos++
		}
	}
}

func (s *scanner) take(kind Kind, end int) Token {
	t := Token{Kind: kind, Text: s.text[s.pos:end], Pos: s.pos}
	s.pos = end
	return t
}

func (s *scanner) next() Token {
	s.skip()
	if s.pos >= len(s.text) {
		return Token{}
	}
	mysql := s.dialect == catalog.MySQL
	switch c := s.text[s.pos]; {
	case s.delimiter != "" && s.has(s.delimiter):
		return s.take(Symbol, s.pos+len(s.delimiter))
	case isLetter(c):
		return s.word()
	case isDigit(c) || c == '.' && isDigit(s.at(s.pos+1)) && !isInWord(s.at(s.pos-1)):
		return s.number()
	case c == '\'' || c == '"' && mysql:
		return s.quoted(String, s.pos, c, mysql)
	case c == '"' || c == '`':
		return s.quoted(Quoted, s.pos, c, false)
	case c == '[' && s.dialect == catalog.SQLite:
		return s.quoted(Quoted, s.pos, ']', false)
	case c == '$' && !mysql && s.dialect != catalog.SQLite && !isDigit(s.at(s.pos+1)):
		if end := s.span(s.pos+1, isInWord); s.at(end) == '$' {
			return s.dollarQuoted(s.text[s.pos : end+1])
		}
	}
	if end := s.paramEnd(); end > 0 {
		return s.take(Param, end)
	}
	return s.symbol()
}

func (s *scanner) word() Token {
	end := s.pos
	for c := s.at(end); isInWord(c) || c == '$' && (s.delimiter == "" || !strings.HasPrefix(s.text[end:], s.delimiter)); c = s.at(end) {
		end++
	}
	mysql := s.dialect == catalog.MySQL
	if word := s.text[s.pos:end]; s.at(end) == '\'' && (len(word) == 1 && strings.Contains("eEnNxXbB", word) || mysql && word[0] == '_') {
		return s.quoted(String, end, '\'', mysql || word[0]|0x20 == 'e')
	}
	return s.take(Word, end)
}

func (s *scanner) number() Token {
	end := s.span(s.pos, isDigit)
	whole := s.at(end) != '.' || s.at(end+1) == '.'
	if !whole {
		end = s.span(end+1, isDigit)
	}
	if s.at(end)|0x20 == 'e' {
		digits := end + 1
		if s.at(digits) == '+' || s.at(digits) == '-' {
			digits++
		}
		if isDigit(s.at(digits)) {
			end = s.span(digits, isDigit)
		}
	}
	switch {
	case s.has("0x") || s.has("0X") || s.has("0b"):
		end = s.span(s.pos, isInWord)
	case s.dialect == catalog.Postgres && s.at(end) == '_' && isDigit(s.at(end+1)):
		end = s.span(end, func(c byte) bool { return isDigit(c) || c == '_' || c == '.' })
	case whole && s.dialect == catalog.MySQL && isLetter(s.at(end)):
		return s.word() // such as 2fa_secret
	}
	return s.take(Number, end)
}

// quoted reads up to the mark that closes the one at open. A doubled mark stands for itself.
func (s *scanner) quoted(kind Kind, open int, mark byte, escapes bool) Token {
	end, closed := open+1, false
	for end < len(s.text) && !closed {
		c := s.text[end]
		end++
		if c == '\\' && escapes || c == mark && mark != ']' && s.at(end) == mark {
			end++
		} else {
			closed = c == mark
		}
	}
	t := s.take(kind, min(end, len(s.text)))
	t.Open, t.escapes = !closed, escapes
	return t
}

func (s *scanner) dollarQuoted(tag string) Token {
	if length := strings.Index(s.text[s.pos+len(tag):], tag); length >= 0 {
		return s.take(String, s.pos+length+2*len(tag))
	}
	t := s.take(String, len(s.text))
	t.Open = true
	return t
}

// paramEnd returns where the placeholder or variable at the position ends, or 0 if there is none.
func (s *scanner) paramEnd() int {
	next := s.at(s.pos + 1)
	switch c := s.text[s.pos]; {
	case c == '?' && (next != '|' && next != '&' || s.at(s.pos+2) == '|'):
		return s.span(s.pos+1, isDigit)
	case c == '$' && isInWord(next),
		c == ':' && isInWord(next) && !isInWord(s.at(s.pos-1)),
		c == '@' && isInWord(next) && s.dialect != catalog.Postgres:
		return s.span(s.pos+1, isInWord)
	case c == '@' && next == '@' && s.dialect == catalog.MySQL:
		return s.span(s.pos+2, func(c byte) bool { return isInWord(c) || c == '.' })
	case c == '%':
		verb := s.pos + 1
		if end := s.span(verb+1, isInWord); next == '(' && s.at(end) == ')' {
			verb = end + 1
		}
		if strings.IndexByte("sdf", s.at(verb)) >= 0 && !isInWord(s.at(verb+1)) {
			return verb + 1
		}
	}
	return 0
}

func (s *scanner) symbol() Token {
	if s.has("@?") && s.dialect == catalog.Postgres {
		return s.take(Symbol, s.pos+2)
	}
	if c := s.text[s.pos]; c != ',' && c != '(' && c != ')' {
		for _, operator := range [...]string{
			"->>", "#>>", "<=>", "!~*", "::", ":=", "<=", ">=", "<>", "!=", "==", "=>", "||", "&&", "->", "#>", "@>", "<@", "@@", "<<", ">>", "~*", "!~", "?|", "?&",
		} {
			if s.has(operator) {
				return s.take(Symbol, s.pos+len(operator))
			}
		}
	}
	return s.take(Symbol, s.pos+1)
}
