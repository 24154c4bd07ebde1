package statement

import (
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	quoted
	text
	number
	bits
	parameter
	hole
	mark     // punctuation, and the operators that the grammar names
	operator // any other
)

type token struct {
	// text is a name or string without its quotes; key is a word in upper case, or a symbol.
	text, key string
	kind      tokenKind
	quote     byte
	pos       int
	// closer is the index of the parenthesis that closes this one.
	closer int
}

func (t *token) holed() bool { return t.kind != text && strings.Contains(t.text, Hole) }

// Parse reads the statements of a script that are about tables, and passes over the others.
// With the empty dialect it takes the first under whose rules for quotes and comments all can be read.
func Parse(d catalog.Dialect, script string) []*Parsed {
	all, clean := parseAll(d, script)
	if d != "" || clean || !strings.ContainsAny(script, `\#["`) {
		return all
	}
	for _, d := range [...]catalog.Dialect{catalog.MySQL, catalog.SQLite} {
		if other, clean := parseAll(d, script); clean {
			return other
		}
	}
	return all
}

func parseAll(d catalog.Dialect, script string) (all []*Parsed, clean bool) {
	clean = true
	for s := range sqltext.Split(d, script) {
		if parsed := ParseOne(d, s); parsed != nil {
			all, clean = append(all, parsed), clean && parsed.Fault == ""
		}
	}
	return all, clean && len(all) > 0
}

// ParseOne reads one statement. It returns nil for one that is about no table, such as BEGIN.
func ParseOne(d catalog.Dialect, s sqltext.Statement) *Parsed {
	p := &parser{mysql: d == catalog.MySQL, out: &Parsed{Pos: s.Pos, End: s.Pos + len(s.Text)}}
	if s.Cut {
		p.out.Fault = "the statement is too long"
	}
	p.take(s.Tokens)
	if p.out.Statement = p.top(); p.out.Statement == nil {
		return nil
	}
	if p.peek().kind != end {
		p.fail()
	}
	(&binder{out: p.out}).statement(p.out.Statement, nil)
	return p.out
}

// ParseExpr reads an expression, such as that of a CHECK. It returns nil if it cannot.
func ParseExpr(d catalog.Dialect, expression string) *Expr {
	p := &parser{mysql: d == catalog.MySQL, out: &Parsed{}}
	p.take(sqltext.Tokens(d, expression))
	if e := p.expr(); p.out.Fault == "" && p.peek().kind == end {
		return e
	}
	return nil
}

// take turns tokens into the parser's own.
func (p *parser) take(from sqltext.Cursor) {
	p.tokens = make([]token, 0, len(from)+1)
	var open []int
	for len(from) > 0 {
		if from[0].Open && p.out.Fault == "" && !p.out.Holes {
			p.out.Fault, p.out.Broken = "a quotation is not closed", true
		}
		switch t := convert(&from); {
		case t.kind == word && t.holed():
			p.splitHoles(t)
		case t.key == ")" && len(open) > 0:
			p.tokens[open[len(open)-1]].closer, open = len(p.tokens), open[:len(open)-1]
			p.add(t)
		case t.key == "(":
			open = append(open, len(p.tokens))
			fallthrough
		default:
			p.add(t)
		}
	}
	p.tokens = append(p.tokens, token{})
}

func (p *parser) add(t token) {
	if strings.Contains(t.text, Hole) {
		p.out.Holes = true
		p.out.Open = p.out.Open || t.kind != text && t.kind != parameter && !p.expectsValue()
	}
	switch t.key {
	case "*", "=", "(", "<", ">":
		p.out.Evident = true
	}
	p.tokens = append(p.tokens, t)
}

// expectsValue reports whether the tokens so far end where a program puts a value.
func (p *parser) expectsValue() bool {
	n := len(p.tokens)
	if n < 2 {
		return false
	}
	switch last := p.tokens[n-1].key; last {
	case "=", "<", ">", "<=", ">=", "<>", "!=", "LIKE", "ILIKE", "LIMIT", "OFFSET", "IN", "INTERVAL":
		return true
	default:
		return last == "(" && (p.tokens[n-2].key == "IN" || p.tokens[n-2].key == "ANY")
	}
}

// splitHoles parts a hole from a keyword that touches it; in any other word it is part of a name.
func (p *parser) splitHoles(t token) {
	bare := strings.ReplaceAll(t.text, Hole, "")
	gap := token{kind: hole, text: Hole, pos: t.pos}
	switch {
	case bare == "":
		p.add(gap)
	case reserved(bare) && strings.Contains(t.text, bare):
		if !strings.HasPrefix(t.text, bare) {
			p.add(gap)
		}
		if p.add(token{kind: word, text: bare, key: bare, pos: t.pos}); !strings.HasSuffix(t.text, bare) {
			p.add(gap)
		}
	default:
		p.add(t)
	}
}

// convert reads one token, or the several that make a template's placeholder.
func convert(from *sqltext.Cursor) token {
	s := from.Next()
	t := token{text: s.Value(), pos: s.Pos}
	switch s.Kind {
	case sqltext.Word:
		t.kind, t.key = word, strings.ToUpper(s.Text)
	case sqltext.Quoted:
		t.kind, t.quote = quoted, s.Text[0]
	case sqltext.String:
		if t.kind = text; s.Prefix() == "x" || s.Prefix() == "b" {
			t.kind, t.text = bits, s.Text
		}
	case sqltext.Number:
		if t.kind, t.text = number, strings.ReplaceAll(s.Text, "_", ""); len(s.Text) > 1 && s.Text[0] == '0' && strings.IndexByte("xXb", s.Text[1]) >= 0 {
			t.kind = bits
		}
	case sqltext.Param:
		if t.kind = parameter; s.Text[0] == '%' && from.At(0).Pos == s.End() && from.At(0).Kind == sqltext.Word {
			t.kind, t.text = word, Hole+from.Next().Text
		}
	default:
		t.kind, t.key = symbolKind(s.Text), s.Text
		if (s.Text == "$" || s.Text == "#") && from.At(0).Is("{") || s.Text == "{" {
			return braced(from, t)
		}
	}
	return t
}

// braced reads {name}, ${name} or #{name}, which a template leaves to be filled in.
func braced(from *sqltext.Cursor, t token) token {
	const longest = 12
	for i := range longest {
		if !from.At(i).Is("}") || from.At(i+1).Is("}") {
			continue
		}
		closed := from.At(i).End()
		if *from = (*from)[i+1:]; t.text == "#" {
			return token{kind: parameter, text: "?", pos: t.pos}
		}
		t = token{kind: word, text: Hole, pos: t.pos}
		if next := from.At(0); next.Pos == closed && next.Kind == sqltext.Word {
			t.text += from.Next().Text
		}
		break
	}
	return t
}

func symbolKind(symbol string) tokenKind {
	if len(symbol) == 1 && strings.Contains("(),.;:[]{}!$\\", symbol) || symbol == "::" || symbol == "=>" {
		return mark
	}
	return operator
}

// Bound returns the statement's text with each placeholder, whatever its style, replaced by what spell makes of it.
func (p *Parsed) Bound(text string, spell func(written string) string) string {
	var out strings.Builder
	done := 0
	for _, t := range p.params {
		if from, to := t.pos-p.Pos, t.pos-p.Pos+len(t.text); from >= done && to <= len(text) && text[from:to] == t.text {
			out.WriteString(text[done:from] + spell(t.text) + " ")
			done = to
		}
	}
	return out.String() + text[done:]
}
