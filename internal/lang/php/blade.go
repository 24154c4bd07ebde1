package php

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/lang/cst"
	"github.com/sworn-index/sworn/internal/words"
)

// blade returns PHP that holds a template's expressions at their own lines, and the equally
// long text to read it from. Both start with openTag. Each expression becomes a statement:
// what a template shows, and under which condition, is left out.
func blade(text []byte) (code, source []byte) {
	source = slices.Concat([]byte(openTag), text, []byte("\n;"))
	code = slices.Clone(source)
	t := template{text: text, code: code[len(openTag) : len(openTag)+len(text)]}
	cst.Fill(t.code, ' ')
	for i := 0; i < len(text); {
		i = t.step(i)
	}
	return code, source
}

type template struct {
	text, code []byte
	// inComponent is set inside a component's tag, where an attribute with a colon holds PHP.
	inComponent bool
}

// step reads what starts at an offset, and returns the offset after it.
func (t *template) step(i int) int {
	switch rest := t.text[i:]; {
	case startsWith(rest, "{{--"):
		return past(t.text, i, "--}}")
	case startsWith(rest, "@{{"):
		return past(t.text, i, "}}")
	case startsWith(rest, "@@"), startsWith(rest, "@{!!"):
		return i + 2
	case startsWith(rest, "{{{"):
		return t.keep(i, "{{{", "}}}")
	case startsWith(rest, "{{"):
		return t.keep(i, "{{", "}}")
	case startsWith(rest, "{!!"):
		return t.keep(i, "{!!", "!!}")
	case startsWith(rest, "<?php"):
		return t.keep(i, "<?php", "?>")
	case startsWith(rest, "<?="):
		return t.keep(i, "<?=", "?>")
	case rest[0] == '@' && (i == 0 || !words.IsByte(t.text[i-1])):
		return t.directive(i)
	case startsWith(rest, "<x-"), startsWith(rest, "<x:"), startsWith(rest, "<livewire:"):
		t.inComponent = true
	case rest[0] == '>':
		t.inComponent = false
	case t.inComponent && rest[0] == ':' && t.text[i-1] <= ' ':
		name := rest[1:min(len(rest), 100)]
		if end := bytes.IndexAny(name, "=:> \n"); end > 0 && startsWith(name[end:], `="`) {
			return t.keep(i+1+end, `="`, `"`)
		}
	}
	return i + 1
}

// keep copies the code between two markers, and ends its statement.
func (t *template) keep(i int, open, closing string) int {
	from := i + len(open)
	end := from
	for closing == "?>" && end < len(t.text) && !startsWith(t.text[end:], closing) { // a string may hold the marker
		_, end = scan(t.text, end)
	}
	end = past(t.text, min(end, len(t.text)), closing)
	if bytes.HasSuffix(t.text[from:end], []byte(closing)) {
		copy(t.code[from:], t.text[from:end-len(closing)])
		t.code[end-1] = ';'
	} else if open == "<?php" {
		copy(t.code[from:], t.text[from:])
	}
	return end
}

func (t *template) directive(at int) int {
	open := at + 1 + wordLength(t.text[at+1:])
	name := strings.ToLower(string(t.text[at+1 : open]))
	for open < len(t.text) && t.text[open] == ' ' {
		open++
	}
	hasArguments := startsWith(t.text[open:], "(")
	switch {
	case name == "verbatim":
		return past(t.text, at, "@endverbatim")
	case name == "php" && !hasArguments:
		return t.keep(at, "@php", "@endphp")
	case !hasArguments || name == "" || name == "media" || name == "supports" || name == "container" || name == "scope":
		return at + 1 // or a rule of CSS
	}
	end := t.pastArguments(open)
	if t.text[end-1] != ')' {
		return end
	}
	copy(t.code[open:], t.text[open:end])
	switch name {
	case "foreach", "forelse":
		copy(t.code[at+1:], "foreach")
	case "for":
		copy(t.code[at+1:], "for")
	default:
		// As an array, any number of arguments is one expression.
		t.code[open], t.code[end-1] = '[', ']'
	}
	t.terminate(end)
	return end
}

// terminate ends the statement before an offset. Every construct starts with a marker, so the
// first byte that is no line break is free.
func (t *template) terminate(at int) {
	for ; at < len(t.code); at++ {
		if t.code[at] != '\n' {
			t.code[at] = ';'
			return
		}
	}
}

func (t *template) pastArguments(open int) int {
	depth := 0
	for i := open; i < len(t.text); i++ {
		switch t.text[i] {
		case '\'', '"':
			i = pastString(t.text, i) - 1
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(t.text)
}
