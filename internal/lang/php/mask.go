package php

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

const openTag = "<?php "

// masks is code in which the syntax that the grammar lacks is swapped for text of the same
// length, with what the lowerer needs to put it back.
type masks struct {
	code []byte
	// uncut is code before the constants were cut out of it.
	uncut []byte
	// offset leads from places in code to those in the file.
	offset int32
	// constants lists, by where an enum's body starts in the file, the places in code of the constants that were cut out of it.
	constants map[int32][]ir.Span

	tokens []token
}

func mask(code []byte, offset int32) *masks {
	m := &masks{code: slices.Clone(code), offset: offset, tokens: tokenize(code), constants: map[int32][]ir.Span{}}
	for i := range m.tokens {
		m.swap(i)
	}
	m.uncut = slices.Clone(m.code)
	for i, t := range m.tokens {
		if t.text == "enum" && m.isKeyword(i) {
			if body := m.next(i, "{", ";"); m.text(body) == "{" {
				m.cutConstants(body)
			}
		}
	}
	return m
}

func (m *masks) text(i int) string {
	if i < 0 || i >= len(m.tokens) {
		return ""
	}
	return m.tokens[i].text
}

// isKeyword reports whether a word is not the name of a member, function or argument.
func (m *masks) isKeyword(i int) bool {
	switch m.text(i - 1) {
	case "->", "?->", "::", "function", "const", "case":
		return false
	}
	return m.text(i+1) != ":" && (m.text(i) != "enum" || wordLength(m.text(i+1)) > 0)
}

// next returns the first token from i on, outside brackets, that is one of texts or closes the brackets around i.
func (m *masks) next(i int, texts ...string) int {
	for ; i < len(m.tokens); i = m.tokens[i].partner + 1 {
		if text := m.text(i); slices.Contains(texts, text) || text == "}" || text == ")" || text == "]" {
			break
		}
	}
	return i
}

// blank replaces tokens from first to last with text, and then with spaces.
func (m *masks) blank(first, last int, text string) {
	if first <= last && last < len(m.tokens) {
		span := m.code[m.tokens[first].pos:m.tokens[last].end]
		cst.Fill(span, ' ')
		copy(span, text)
	}
}

func isVisibility(word string) bool {
	return word == "public" || word == "protected" || word == "private"
}

// swap masks the syntax that starts at a token, where it has a stand-in.
func (m *masks) swap(i int) {
	switch text := m.text(i); {
	case text == "|>":
		m.blank(i, i, "|")
	case text == "'" && startsWith(m.code[m.tokens[i].pos:], "<<<"):
		asQuoted(m.code[m.tokens[i].pos:m.tokens[i].end])
	case text == "void" && m.text(i-1) == "(" && m.text(i+1) == ")" && strings.Contains(";{}", m.text(i-2)):
		m.blank(i-1, i+1, "")
	case text == "=" && bytes.HasSuffix(m.code[:m.tokens[i].pos], []byte("<?")):
		for comma := m.next(i, ",", ";"); m.text(comma) == ","; comma = m.next(comma+1, ",", ";") {
			m.blank(comma, comma, ".")
		}
	case !m.isKeyword(i), wordLength(text) > 0 && m.text(i+1) == "=":
		m.plainName(i)
	case text == "clone":
		m.clone(i)
	case text == "insteadof":
		m.blank(i+2, m.next(i, ";")-1, "") // only the trait that wins matters
	case text == "__halt_compiler":
		cst.Fill(m.code[m.tokens[i].pos:], ' ')
	case (text == "readonly" || text == "final" || isVisibility(text)) && !isModifier(m.text(i-1)):
		m.modifiers(i)
	}
}

// plainName masks the name of a member or argument, which may be a keyword that the grammar does not expect there.
func (m *masks) plainName(i int) {
	text, before := m.text(i), m.text(i-1)
	declared := m.text(i+1) == "=" && before != "(" || before == "case" && m.text(i+1) == ";"
	argument := m.text(i+1) == ":" && (before == "(" || before == ",")
	if wordLength(text) == len(text) && text != "class" && (declared || argument || before == "::" || before == "function") {
		m.blank(i, i, strings.Repeat("x", len(text)))
	}
}

func isModifier(word string) bool {
	return isVisibility(word) || word == "readonly" || word == "final"
}

// modifiers masks those of a property: visibility for writing, and a promoted one's other than its visibility.
func (m *masks) modifiers(first int) {
	last, visibility, asymmetric := first-1, "public", false
	for isModifier(m.text(last + 1)) {
		if last++; m.text(last+1) == "(" && m.text(last+2) == "set" && m.text(last+3) == ")" {
			last, asymmetric = last+3, true
		} else if isVisibility(m.text(last)) {
			visibility = m.text(last)
		}
	}
	before := m.text(first - 1)
	promoted := before == "(" || before == "," || before == "]" && m.text(m.next(last+1, ",", ";", "{", "function", "class")) == ","
	if (asymmetric || promoted) && int(m.tokens[last].end-m.tokens[first].pos) >= len(visibility) {
		m.blank(first, last, visibility)
	}
}

// clone masks the cloning of an assignment, and makes a call of one that is given properties.
func (m *masks) clone(i int) {
	if i+1 >= len(m.tokens) {
		return
	}
	after := m.pastAccesses(i + 1)
	switch {
	case m.text(after) == "=" && m.text(after+1) != "=", m.text(after)+m.text(after+1)+m.text(after+2) == "??=":
		m.blank(i, i, "")
	case m.text(i+1) == "(" && m.text(m.next(i+2, ",")) == ",":
		m.blank(i, i, "xxxxx")
	}
}

// pastAccesses returns the token after the operand at i, with its members and indexes.
func (m *masks) pastAccesses(i int) int {
	for i = m.tokens[i].partner + 1; isAccess(m.text(i)); {
		if m.text(i) == "[" {
			i = m.tokens[i].partner + 1
		} else {
			i += 2
		}
	}
	return i
}

func isAccess(sign string) bool { return sign == "->" || sign == "?->" || sign == "::" || sign == "[" }

// cutConstants cuts each constant, with the comment before it, out of the enum whose body opens at a token.
func (m *masks) cutConstants(body int) {
	for first, end := body+1, m.tokens[body].partner; first < end; {
		last := m.next(first, "{", ";")
		if last >= end {
			return
		}
		if m.text(m.next(first, "function", "const", "case", "use", "{", ";")) == "const" {
			at := ir.Span{Pos: m.tokens[first-1].end, End: m.tokens[last].end}
			at.Line = m.tokens[first].line - int32(bytes.Count(m.code[at.Pos:m.tokens[first].pos], []byte("\n")))
			enum := m.tokens[body].pos + m.offset
			m.constants[enum] = append(m.constants[enum], at)
			cst.Fill(m.code[at.Pos:at.End], ' ')
		}
		first = m.tokens[last].partner + 1
	}
}
