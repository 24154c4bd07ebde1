package template

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/words"
)

// reader finds the code in a template's text.
type reader struct {
	*ir.Builder
	syntax ir.Lang
	text   string
	// breaks holds the offsets of the line breaks.
	breaks      []int
	body, links []*ir.Node
	// dots names what the dot stands for in each open block of a Go template.
	dots []string
	// element is the Angular element whose attributes are being read, and quote the one that ends the current value.
	element string
	quote   byte
}

// step reads what starts at an offset, and returns the offset after it.
func (r *reader) step(i int) int {
	rest := r.text[i:]
	switch tagged := r.syntax == ir.Twig || r.syntax == ir.Jinja; {
	case strings.HasPrefix(rest, "{{"):
		if r.syntax == ir.GoTemplate && strings.HasPrefix(strings.TrimLeft(rest[2:], "- "), "/*") {
			return r.past(i, "*/")
		}
		code, end := r.tokens(i+2, "}}")
		r.statement(code)
		return end
	case tagged && strings.HasPrefix(rest, "{#"):
		if end := strings.Index(rest, "#}"); end > 0 {
			return i + end
		}
	case tagged && strings.HasPrefix(rest, "{%"):
		code, end := r.tokens(i+2, "%}")
		if len(code) == 0 {
			return end
		} else if name := code[0].text; name == "raw" || name == "verbatim" || name == "comment" {
			return r.past(end, "end"+name)
		}
		r.tag(code)
		return end
	case r.syntax == ir.Angular:
		return r.angular(i)
	}
	return i + 1
}

// angular reads elements, their bound attributes, and blocks such as @if.
func (r *reader) angular(i int) int {
	switch rest := r.text[i:]; {
	case r.quote != 0:
		if rest[0] == r.quote {
			r.quote = 0
		}
	case r.element != "" && rest[0] == '>':
		r.element = ""
	case r.element != "" && (rest[0] == '"' || rest[0] == '\''):
		r.quote = rest[0]
	case r.element != "" && rest[0] > ' ':
		return r.attribute(i)
	case strings.HasPrefix(rest, "<!--"):
		return r.past(i, "-->")
	case rest[0] == '<' && len(rest) > 1 && words.IsByte(rest[1]):
		end := r.upTo(i+1, " \t\r\n/>")
		if r.element = r.text[i+1 : end]; strings.Contains(r.element, "-") {
			r.note(Element, token{text: r.element, pos: i})
		}
		return end
	case strings.HasPrefix(rest, "@let "):
		code, end := r.tokens(i+1, ";")
		r.statement(code)
		return end
	case rest[0] == '@':
		open := r.upTo(i+1, "(@<{\n")
		if slices.Contains([]string{"if", "else if", "for", "switch", "case", "defer"}, strings.TrimSpace(r.text[i+1:open])) && strings.HasPrefix(r.text[open:], "(") {
			code, end := r.tokens(open+1, ")")
			r.statement(code)
			return end
		}
	}
	return i + 1
}

func (r *reader) attribute(i int) int {
	end := max(r.upTo(i, " \t\r\n=>\"'"), i+1)
	written := r.text[i:end]
	name := strings.Trim(written, "[]()*/=")
	if name != "" && strings.Contains(r.element, "-") {
		r.note(Element, token{text: r.element + "." + name, pos: i})
	}
	if name != strings.ToLower(name) {
		r.note(Element, token{text: "[" + name + "]", pos: i})
	}
	if rest := r.text[end:]; strings.ContainsAny(written[:1], "[(*") && (strings.HasPrefix(rest, `="`) || strings.HasPrefix(rest, `='`)) {
		code, after := r.tokens(end+2, rest[1:2])
		r.statement(code)
		return after
	}
	return end
}

// past returns the offset after the next marker, or else the text's end.
func (r *reader) past(from int, marker string) int {
	if at := strings.Index(r.text[from:], marker); at >= 0 {
		return from + at + len(marker)
	}
	return len(r.text)
}

// upTo returns the offset of the next of some bytes, or else the text's end.
func (r *reader) upTo(from int, stops string) int {
	if at := strings.IndexAny(r.text[from:], stops); at >= 0 {
		return from + at
	}
	return len(r.text)
}

// token is a word, a string without its quotes, or a sign.
type token struct {
	text         string
	pos          int
	word, quoted bool
	// spaced is set when white space stands before it.
	spaced bool
}

func (t token) is(texts ...string) bool { return !t.quoted && slices.Contains(texts, t.text) }

// tokens splits the code from an offset to its closing marker, and returns the offset after that.
func (r *reader) tokens(i int, closing string) (code []token, end int) {
	depth := 0 // of the brackets that the marker could be mistaken for
	for i < len(r.text) {
		t, rest := token{pos: i, spaced: r.text[i-1] <= ' '}, r.text[i:]
		size := 1
		switch c := rest[0]; {
		case depth == 0 && strings.HasPrefix(rest, closing):
			return code, i + len(closing)
		case c <= ' ', len(code) == 0 && (c == '-' || c == '~' || c == '+'):
			i++
			continue
		case c == '"', c == '\'', c == '`' && r.syntax == ir.GoTemplate:
			size = max(quotedLength(rest), 1)
			t.quoted = size > 1
		case words.IsByte(c), c == '$':
			for t.word = true; size < len(rest) && words.IsByte(rest[size]); {
				size++
			}
		case slices.Contains([]string{"||", "?.", "!.", ":=", "==", "??", ".."}, rest[:min(2, len(rest))]):
			size = 2
		case c == '{' && closing == "}}", c == '(' && closing == ")":
			depth++
		case c == closing[0] && depth > 0:
			depth--
		}
		if t.text = rest[:size]; t.quoted {
			t.text = rest[1 : size-1]
		}
		code, i = append(code, t), i+size
	}
	return code, len(r.text)
}

// quotedLength returns the length of the string that a text starts with, or 0 for a stray quote.
func quotedLength(text string) int {
	const longest = 1000
	for i := 1; i < min(len(text), longest); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return 0
}

func (r *reader) span(t token) ir.Span {
	line, _ := slices.BinarySearch(r.breaks, t.pos)
	return ir.Span{Line: int32(line + 1), Pos: int32(t.pos), End: int32(min(t.pos+len(t.text), len(r.text)))}
}

// note adds an Other node about a name.
func (r *reader) note(what string, name token, kids ...*ir.Node) {
	n := r.Node(ir.Other, r.span(name), what, append([]*ir.Node{r.Node(ir.String, r.span(name), name.text)}, kids...)...)
	if what == Link {
		r.links = append(r.links, n)
	} else {
		r.body = append(r.body, n)
	}
}
