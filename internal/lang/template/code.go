package template

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
)

// tag reads what stands between {% and %}.
func (r *reader) tag(code []token) {
	switch first := code[0]; {
	case first.is("filter", "apply") && len(code) > 1:
		r.use(code[1], nil)
	case first.is("for", "set", "with"):
		r.statement(code)
		return
	case !first.is("if", "else", "elif", "elseif", "block") && !strings.HasPrefix(first.text, "end"):
		r.use(first, code[1:])
	}
	r.statement(code[1:])
}

// statement reads some code, and the variable that it binds, if any.
func (r *reader) statement(code []token) {
	if len(code) == 0 {
		return
	}
	find := func(texts ...string) int { return slices.IndexFunc(code, func(t token) bool { return t.is(texts...) }) }
	loop, assign, alias := find("in", "of"), find("=", ":="), find("as")
	switch first := code[0]; {
	case r.syntax == ir.GoTemplate:
		r.action(code, assign)
	case loop > 0 && (first.is("for") || code[loop].is("of")):
		r.bind(Each, code[loop+1:], code[loop-1])
	case assign > 1 && first.is("set", "let", "with"):
		r.bind(Let, code[assign+1:], code[assign-1])
	case alias > 0 && alias+1 < len(code):
		r.bind(Let, code[:alias], code[alias+1])
		r.bind(Let, code[alias+2:])
	default:
		r.bind(Let, code)
	}
}

// action reads the code of a Go template, where range and with give the dot another value until their end.
func (r *reader) action(code []token, assign int) {
	first, how, dot := code[0], Let, r.dots[len(r.dots)-1]
	var names []token
	if assign > 0 {
		names, code = []token{code[assign-1]}, code[assign+1:]
	} else if first.is("range", "with", "if", "else", "end") {
		code = code[1:]
	}
	if first.is("range") {
		how = Each
	}
	if first.is("range", "with") {
		dot = Dot + strconv.Itoa(first.pos)
		names = append(names, token{text: dot, pos: first.pos})
	}
	r.bind(how, code, names...)
	if first.is("range", "with", "if", "define", "block") {
		r.dots = append(r.dots, dot)
	} else if first.is("end") && len(r.dots) > 1 {
		r.dots = r.dots[:len(r.dots)-1]
	}
}

// bind reads an expression, and gives some variables the value of its first chain.
func (r *reader) bind(how string, code []token, names ...token) {
	chains := r.chains(code)
	if len(names) > 0 {
		var value *ir.Node
		if len(chains) > 0 {
			value, chains = chains[0], chains[1:]
		}
		r.note(how, names[0], value)
		for _, name := range names[1:] {
			r.note(Let, name, r.Node(ir.Name, r.span(name), names[0].text))
		}
	}
	r.body = append(r.body, chains...)
}

// chains returns the chains of an expression, such as a.b[0].c, and notes its filters and functions.
func (r *reader) chains(code []token) (chains []*ir.Node) {
	const none, longest = -1, 200
	current, dotted := none, r.syntax == ir.GoTemplate
	var waiting []int // for each open bracket, the chain that goes on after it
	start := func(n *ir.Node) { chains, current = append(chains, n), len(chains) }
	for i, t := range code {
		var before, after token
		if i > 0 {
			before = code[i-1]
		}
		if i+1 < len(code) {
			after = code[i+1]
		}
		if i%longest == longest-1 || dotted && t.spaced {
			current = none
		}
		switch {
		case t.is(".", "?.", "!."):
			if dotted && current == none && (t.spaced || !before.is(")")) {
				start(r.Node(ir.Name, r.span(t), r.dots[len(r.dots)-1]))
			}
		case t.word && before.is(".", "?.", "!.") && (!dotted || !t.spaced):
			if current == none {
				start(nil)
			}
			if '0' <= t.text[0] && t.text[0] <= '9' {
				chains[current] = r.Node(ir.Index, r.span(t), "", chains[current], nil)
			} else {
				chains[current] = r.Node(ir.Member, r.span(t), t.text, chains[current])
			}
		case t.word && (before.is("|") || before.is("is") && !t.is("not") || before.is("not") && i > 1 && code[i-2].is("is") || dotted && t.text[0] != '$'):
			r.use(t, code[i+1:])
			current = none
		case t.word && (!after.is(":") || !before.is("{", ",")):
			if after.is("(") && r.syntax != ir.Angular {
				r.use(t, code[i+2:])
			}
			if t.is("$") {
				t.text = Dot
			}
			start(r.Node(ir.Name, r.span(t), t.text))
		case t.is("(", "["):
			if t.is("[") && current != none {
				chains[current] = r.Node(ir.Index, r.span(t), "", chains[current], nil)
			}
			waiting, current = append(waiting, current), none
		case t.is(")", "]") && len(waiting) > 0:
			waiting, current = waiting[:len(waiting)-1], waiting[len(waiting)-1]
		default:
			current = none
		}
	}
	return chains
}

// use notes a tag, filter or function, given the code from its first argument on.
func (r *reader) use(name token, arguments []token) {
	if !name.word || '0' <= name.text[0] && name.text[0] <= '9' {
		return
	}
	var texts []*ir.Node
	for _, text := range alternatives(arguments) {
		texts = append(texts, r.Node(ir.String, r.span(name), text))
	}
	if name.is("url", "path", "url_for") && len(texts) > 0 && r.syntax != ir.Angular && r.syntax != ir.GoTemplate {
		r.note(Link, name, texts...)
		texts = nil // the project may have its own function of that name
	}
	r.note(Use, name, texts...)
}

// alternatives returns the texts that the first argument may be: one, or those of a list or of a condition's arms.
func alternatives(code []token) (texts []string) {
	const computed, longest = "*", 100
	text, depth, inCondition := "", 0, false
	add := func(piece string) {
		if piece != computed || !strings.HasSuffix(text, computed) {
			text += piece
		}
	}
	end := func() {
		if text != "" && !inCondition {
			texts = append(texts, text)
		}
		text, inCondition = "", false
	}
	for i, t := range code[:min(len(code), longest)] {
		follows := i > 0 && (code[i-1].quoted || code[i-1].word && !code[i-1].is("if", "else"))
		switch {
		case t.is("if", "else"):
			end()
			inCondition = t.is("if")
		case t.is("?"):
			text = ""
		case t.is("(", "["):
			depth++
		case t.is(")", "]") && depth > 0:
			depth--
		case t.is(")", ",") && depth == 0,
			follows && !inCondition && (t.quoted || t.is("with", "only", "ignore", "as", "import") || code[i-1].quoted && (t.word || t.is("."))):
			end()
			return texts
		case t.is(":", "??", ","):
			end()
		case t.quoted:
			head, _, interpolated := strings.Cut(t.text, "#{")
			if add(head); interpolated {
				add(computed + t.text[max(strings.LastIndexByte(t.text, '}')+1, len(head)):])
			}
		case t.word && !t.is("_self", "null", "none"):
			add(computed)
		}
	}
	end()
	return texts
}
