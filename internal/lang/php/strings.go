package php

import (
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// literal describes how a string's text is written.
type literal struct {
	// pos and end bound the text inside the delimiters.
	pos, end int32
	// quote is the delimiter, which a backslash escapes; 0 in a heredoc or nowdoc.
	quote byte
	// indent is removed from each line of a heredoc or nowdoc.
	indent string
	raw    bool
}

// text lowers a string of any kind to a String, or to a Concat if it interpolates.
func (l *lowerer) text(n cst.Node) *ir.Node {
	lit, parts := l.literal(n), n
	if kind := n.Kind(); kind == "heredoc" || kind == "nowdoc" {
		parts = n.Field("value")
		l.misparsed = l.misparsed || overruns(n.Text()) || parts.Has("comment") || n.Has("comment")
	}
	if lit.raw || lit.quote == '\'' {
		return l.Make(ir.String, n, l.decoded(lit, lit.pos, lit.end))
	}
	mark, from, line := l.Height(), lit.pos, n.Span().Line
	flush := func(to int32) {
		if text := l.decoded(lit, from, to); text != "" {
			l.Push(l.Node(ir.String, l.Shifted(ir.Span{Line: line, Pos: from, End: to}), text))
		}
	}
	if lit.quote == 0 {
		line++
	}
	for part := range parts.All() {
		kind := part.Kind()
		if kind == "string_content" || kind == "escape_sequence" || !part.Named() && kind != "{" && kind != "}" {
			continue
		}
		flush(part.Span().Pos)
		if from, line = part.Span().End, part.EndLine(); part.Named() && kind != "comment" {
			l.Push(l.interpolated(part, l.Tree.Source(part.Span().Pos-1, part.Span().Pos) == "{"))
		}
	}
	if l.Height() == mark {
		return l.Make(ir.String, n, l.decoded(lit, lit.pos, lit.end))
	}
	flush(lit.end)
	return l.Pop(ir.Concat, l.At(n), "", mark)
}

// interpolated lowers a part of a string. Outside braces, a bare word as key is a string.
func (l *lowerer) interpolated(part cst.Node, braced bool) *ir.Node {
	if key := part.Child(1); !braced && part.Kind() == "subscript_expression" && key.Kind() == "name" {
		return l.Make(ir.Index, part, "", l.expression(part.Child(0)), l.Make(ir.String, key, key.Text()))
	}
	return l.expression(part)
}

func (l *lowerer) literal(n cst.Node) literal {
	span, text := n.Span(), n.Text()
	if !strings.HasPrefix(text, "<<<") {
		open := strings.IndexAny(text, "'\"`")
		if open < 0 {
			return literal{raw: true}
		}
		return literal{pos: span.Pos + int32(open) + 1, end: span.End - 1, quote: text[open]}
	}
	first, last := strings.IndexByte(text, '\n'), strings.LastIndexByte(text, '\n')
	closing := text[last+1:]
	return literal{
		pos: span.Pos + int32(first) + 1, end: span.Pos + int32(len(strings.TrimSuffix(text[:max(last, 0)], "\r"))),
		indent: closing[:len(closing)-len(strings.TrimLeft(closing, " \t"))], raw: strings.Contains(text[:first+1], "'"),
	}
}

// decoded returns the value of a stretch of a literal's text.
func (l *lowerer) decoded(lit literal, from, to int32) string {
	if from >= to {
		return ""
	}
	text := l.Tree.Source(from, to)
	if lit.indent != "" {
		if text = strings.ReplaceAll(text, "\n"+lit.indent, "\n"); from == lit.pos {
			text = strings.TrimPrefix(text, lit.indent)
		}
	}
	if lit.raw || !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		value, length := escape(after, lit.quote)
		out.WriteString(value)
		text = after[length:]
	}
}

// escape returns what a backslash before text stands for, and how much of text it takes along.
func escape(text string, quote byte) (value string, length int) {
	switch {
	case text == "":
		return `\`, 0
	case text[0] == '\\' || text[0] == quote:
		return text[:1], 1
	case quote == '\'':
		return `\`, 0
	}
	if i := strings.IndexByte("nrtvef$", text[0]); i >= 0 {
		return "\n\r\t\v\x1b\f$"[i : i+1], 1
	}
	const hex = "0123456789abcdefABCDEF"
	if code, n := digits(text, hex[:8], 8, 3); n > 0 {
		return string([]byte{byte(code)}), n
	}
	if code, n := digits(text[1:], hex, 16, 2); n > 0 && text[0] == 'x' {
		return string([]byte{byte(code)}), n + 1
	}
	if rest, ok := strings.CutPrefix(text, "u{"); ok {
		if code, n := digits(rest, hex, 16, 8); n > 0 && strings.HasPrefix(rest[n:], "}") {
			return string(rune(code)), n + len("u{}")
		}
	}
	return `\`, 0
}

// digits reads a number of at most longest digits.
func digits(text, set string, base, longest int) (value uint64, length int) {
	text = text[:min(len(text), longest)]
	length = len(text) - len(strings.TrimLeft(text, set))
	value, _ = strconv.ParseUint(text[:length], base, 32) // 0 when there are none
	return value, length
}
