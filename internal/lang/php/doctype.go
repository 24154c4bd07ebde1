package php

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/words"
)

// opClassString is the type operator of class-string<T>: the class itself, and no instance of it.
const opClassString = "class-string"

// typeEnd returns where the type at the start of a tag's text ends.
func typeEnd(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '<', '(', '{', '[':
			depth++
		case '>', ')', '}', ']':
			depth--
		case ' ', '\t':
			if depth > 0 || i == 0 || strings.IndexByte("|&:, \t", text[i-1]) >= 0 {
				continue
			}
			if rest := strings.TrimLeft(text[i:], " \t"); !strings.HasPrefix(rest, "|") && !strings.HasPrefix(rest, "& ") {
				return i
			}
		}
	}
	return len(text)
}

// docType lowers a type in the notation of PHPDoc, PHPStan and Psalm. It returns nil for one that says nothing.
func (l *lowerer) docType(text string, at ir.Span) *ir.Node {
	const longest = 2000 // which also bounds the depth
	if text == "" || len(text) > longest {
		return nil
	}
	p := typeParser{lowerer: l, rest: text, span: at}
	if t := p.union(); t.Kind != ir.Type || t.Kids[0].Text != "mixed" {
		return t
	}
	return nil
}

type typeParser struct {
	*lowerer
	rest string
	span ir.Span
}

func (p *typeParser) accept(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " \t"), token)
	return found
}

func (p *typeParser) op(operator string, operands ...*ir.Node) *ir.Node {
	return p.Node(ir.TypeOp, p.span, operator, operands...)
}

func (p *typeParser) union() *ir.Node {
	return p.list("|", func() *ir.Node { return p.list("&", p.array) })
}

func (p *typeParser) list(operator string, operand func() *ir.Node) *ir.Node {
	first := operand()
	if !p.accept(operator) {
		return first
	}
	operands := []*ir.Node{first, operand()}
	for p.accept(operator) {
		operands = append(operands, operand())
	}
	return p.op(operator, operands...)
}

func (p *typeParser) array() *ir.Node {
	t := p.primary()
	for p.accept("[]") {
		t = p.op(ir.OpArray, t)
	}
	return t
}

func (p *typeParser) primary() *ir.Node {
	fault.Bound()
	switch {
	case p.accept("?"):
		return p.primary()
	case p.accept("("):
		return p.parenthesised()
	case p.accept("$this"):
		return p.typeNamed(p.span, "static")
	case p.accept("'"):
		_, p.rest, _ = strings.Cut(p.rest, "'")
		return p.typeNamed(p.span, "string")
	}
	name := p.word()
	var args []*ir.Node
	switch {
	case p.accept("::"):
		p.word()
		p.accept("*")
		name = "mixed"
	case strings.HasPrefix(p.rest, "{"):
		p.skipGroup()
	case strings.HasPrefix(p.rest, "("):
		if p.skipGroup(); p.accept(":") {
			p.array()
		}
	case p.accept("<"):
		for more := true; more; more = p.accept(",") {
			_ = p.accept("covariant ") || p.accept("contravariant ") || p.accept("*")
			args = append(args, p.union())
		}
		p.accept(">")
	}
	return p.named(name, args)
}

func (p *typeParser) word() (word string) {
	end := 0
	for end < len(p.rest) && (words.IsByte(p.rest[end]) || strings.IndexByte(`\-$`, p.rest[end]) >= 0) {
		end++
	}
	word, p.rest = p.rest[:end], p.rest[end:]
	return word
}

// parenthesised reads a group, or a conditional type as the union of its branches.
func (p *typeParser) parenthesised() *ir.Node {
	t := p.union()
	if p.accept("is ") {
		p.accept("not ")
		p.union()
		p.accept("?")
		then := p.union()
		p.accept(":")
		t = p.op(ir.OpUnion, then, p.union())
	}
	p.accept(")")
	return t
}

func (p *typeParser) skipGroup() {
	depth := 0
	for i := range len(p.rest) {
		switch p.rest[i] {
		case '(', '{':
			depth++
		case ')', '}':
			if depth--; depth == 0 {
				p.rest = p.rest[i+1:]
				return
			}
		}
	}
	p.rest = ""
}

func (p *typeParser) named(name string, args []*ir.Node) *ir.Node {
	for _, v := range slices.Backward(p.templates) {
		if v.Name == name {
			return p.Node(ir.Type, p.span, "", p.Var(v, p.span))
		}
	}
	switch name {
	case "array", "list", "iterable", "non-empty-array", "non-empty-list":
		if len(args) == 0 {
			return p.typeNamed(p.span, "array")
		}
		slices.Reverse(args) // the element first, then the key
		return p.op(ir.OpArray, args...)
	case opClassString:
		if len(args) == 1 {
			return p.op(opClassString, args...)
		}
	case "integer", "double", "number", "numeric", "scalar", "resource", "array-key":
		name = "int"
	case "boolean":
		name = "bool"
	case "", "callback":
		name = "mixed"
	}
	switch {
	case strings.HasSuffix(name, "-string"):
		name = "string"
	case strings.HasSuffix(name, "-int") || name[0] >= '0' && name[0] <= '9':
		name = "int"
	case strings.ContainsAny(name, "-$"):
		name = "mixed"
	}
	return p.typeNamed(p.span, name, args...)
}
