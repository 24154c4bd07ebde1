package python

import (
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// text lowers a literal to a String or, if it has fields or stands in several pieces, to a Concat.
func (l *lowerer) text(n cst.Node) *ir.Node {
	if n.Kind() == "string" && !n.Has("interpolation") {
		return l.Make(ir.String, n, plainText(n))
	}
	mark := l.Height()
	if n.Kind() == "string" {
		l.pieces(n)
	} else {
		for piece := range n.Children() {
			l.pieces(piece)
		}
	}
	return l.Pop(ir.Concat, l.At(n), "", mark)
}

func (l *lowerer) pieces(n cst.Node) {
	if n.Kind() != "string" || !n.Has("interpolation") {
		l.Push(l.expression(n))
		return
	}
	prefix := n.Find("string_start").Text()
	for part := range n.Children() {
		switch part.Kind() {
		case "string_content":
			l.Push(l.Make(ir.String, part, decode(part.Text(), prefix)))
		case "interpolation", "ERROR":
			l.Push(l.interpolation(part))
		}
	}
}

func (l *lowerer) interpolation(n cst.Node) *ir.Node {
	fault.Bound()
	value, format := l.expression(n.Child(0)), n.Field("format_specifier")
	if conversion := n.Field("type_conversion").Text(); !format.Exists() && !n.Has("=") && (conversion == "" || conversion == "!s") {
		return value
	}
	mark := l.Height()
	l.Push(value)
	for nested := range format.Children() {
		l.Push(l.interpolation(nested))
	}
	return l.Pop(ir.Other, l.At(n), "format", mark)
}

// plainText returns the value of a literal that has no fields.
func plainText(n cst.Node) string {
	text, start := n.Text(), n.Find("string_start").Text()
	quote := strings.TrimLeft(start, "rRbBuUfFtT")
	return decode(strings.TrimSuffix(strings.TrimPrefix(text, start), quote), start)
}

// decode gives the value of a literal's text, by the letters before its quote.
func decode(text, prefix string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if strings.ContainsAny(prefix, "fFtT") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "{{", "{"), "}}", "}")
	}
	if !strings.Contains(text, `\`) || strings.ContainsAny(prefix, "rR") {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if out.WriteString(before); !found {
			return out.String()
		}
		text = unescape(&out, text[len(before):], after, strings.ContainsAny(prefix, "bB"))
	}
}

// unescape writes the escape that text starts with, and returns the rest. after is text without its backslash.
func unescape(out *strings.Builder, text, after string, binary bool) string {
	digits := len(after) - len(strings.TrimLeft(after, "01234567"))
	switch {
	case after == "", binary && (after[0] == 'u' || after[0] == 'U'):
	case after[0] == '\n':
		return after[1:]
	case after[0] == '\'' || after[0] == '"':
		out.WriteByte(after[0])
		return after[1:]
	case digits > 0:
		code, _ := strconv.ParseInt(after[:min(digits, 3)], 8, 32)
		out.WriteRune(rune(code))
		return after[min(digits, 3):]
	default:
		if c, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
			out.WriteRune(c)
			return rest
		}
	}
	out.WriteByte('\\')
	return after
}

// docstring returns the text that a module's, class's or function's body starts with, without its indentation.
func docstring(body cst.Node) string {
	first := body.Child(0)
	if first.Kind() != "expression_statement" || first.Child(0).Kind() != "string" || first.Child(0).Has("interpolation") {
		return ""
	}
	var doc strings.Builder
	for line := range strings.Lines(plainText(first.Child(0))) {
		doc.WriteString(strings.TrimSpace(line))
		doc.WriteByte('\n')
	}
	return strings.TrimSpace(doc.String())
}
