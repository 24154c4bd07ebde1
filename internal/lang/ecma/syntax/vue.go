package syntax

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// component lowers a Vue file: its scripts, which share one scope, and then its template.
func (l *lowerer) component(text []byte) ([]*ir.Node, error) {
	blocks, err := readBlocks(string(text))
	if err != nil {
		return nil, err
	}
	var body []*ir.Node
	hasSetup := false
	for _, block := range blocks {
		if block.name.text != "script" {
			continue
		}
		lang, _ := block.attribute("lang")
		_, setup := block.attribute("setup")
		hasSetup, l.typed = hasSetup || setup, lang.text == "ts" || lang.text == "tsx"
		if generic, ok := block.attribute("generic"); ok {
			l.code("type T<", generic, ">=0", func(root cst.Node) { l.typeParameters(root.Child(0)) })
		}
		statements, err := l.script([]byte(block.content.text), lang.text != "ts", ir.Span{Line: block.content.Line - 1, Pos: block.content.Pos})
		if err != nil {
			return nil, err
		}
		body = append(body, statements...)
	}
	scope := l.OpenScope()
	if !hasSetup {
		scope.Parent = nil // the template sees only what the component's options give it
	}
	l.nameFlags = InTemplate
	for _, block := range blocks {
		if block.name.text != "template" {
			continue
		}
		if code := strings.TrimRight(block.content.text, " \t\r\n"); code != "" { // in a language other than HTML
			l.File.Damage = append(l.File.Damage, ir.Region{From: block.content.Line, To: block.content.from(len(code)).Line})
		}
		body = l.children(block, body)
	}
	l.nameFlags = 0
	l.CloseScope()
	return body, nil
}

// code parses a snippet of the template.
func (l *lowerer) code(prefix string, s snippet, suffix string, use func(cst.Node)) {
	if strings.TrimSpace(s.text) == "" {
		return
	}
	code := s.text
	for _, swap := range [...][2]string{{"&amp;&amp;", "&&        "}, {"&lt;", "<   "}, {"&gt;", ">   "}} {
		code = strings.ReplaceAll(code, swap[0], swap[1])
	}
	l.piece(prefix, code, suffix, s.Span, func(root cst.Node) {
		l.NoteDamage()
		use(root)
	})
}

func (l *lowerer) embedded(s snippet) (e *ir.Node) {
	l.code("(", s, "\n)", func(root cst.Node) {
		if statements := l.statements(root, nil); len(statements) == 1 {
			e = statements[0]
		} else {
			e = l.Node(ir.Other, s.Span, "", statements...)
		}
	})
	return e
}

// bindings declares the names in a parameter list in the current scope, and returns the patterns.
func (l *lowerer) bindings(s snippet) (patterns []*ir.Node) {
	l.code("(", s, ")=>0", func(root cst.Node) {
		for parameter := range root.Child(0).Child(0).Field("parameters").Children() {
			patterns = some(patterns, l.pattern(parameter.Field("pattern"), l.Scope()))
		}
	})
	return patterns
}

func (l *lowerer) children(e *htmlElement, out []*ir.Node) []*ir.Node {
	fault.Bound()
	if _, verbatim := e.attribute("v-pre"); verbatim {
		return out
	}
	for _, child := range e.children {
		if child.name.text == "" {
			out = some(out, l.embedded(child.content))
		} else if loop, ok := child.attribute("v-for"); ok {
			out = append(out, l.repeated(child, loop))
		} else {
			out = l.templateElement(child, out)
		}
	}
	return out
}

// repeated lowers an element with v-for="(value, key) in list".
func (l *lowerer) repeated(e *htmlElement, loop snippet) *ir.Node {
	spaced := strings.NewReplacer("\n", " ", "\r", " ", "\t", " ", " of ", " in ").Replace(loop.text)
	cut := strings.Index(spaced, " in ")
	if cut < 0 {
		return l.Node(ir.Block, loop.Span, "", l.templateElement(e, nil)...)
	}
	over, names := l.embedded(loop.from(cut+len(" in "))), loop.upTo(cut)
	if trimmed := strings.TrimSpace(names.text); strings.HasPrefix(trimmed, "(") && strings.HasSuffix(trimmed, ")") {
		names = names.upTo(strings.LastIndexByte(names.text, ')')).from(strings.IndexByte(names.text, '(') + 1)
	}
	l.OpenScope()
	defer l.CloseScope()
	targets := append(l.bindings(names), nil, nil)
	return l.Node(ir.Each, loop.Span, "", over, targets[0], targets[1], l.Node(ir.Block, loop.Span, "", l.templateElement(e, nil)...))
}

func (l *lowerer) templateElement(e *htmlElement, out []*ir.Node) []*ir.Node {
	var properties []*ir.Node
	var slot snippet
	for _, a := range e.attributes {
		out = some(out, l.embedded(a.argument))
		var value *ir.Node
		switch {
		case strings.HasPrefix(a.name, "#"), strings.HasPrefix(a.name, "v-slot"), a.name == "slot-scope":
			slot = a.value
		case strings.HasPrefix(a.name, "@"), strings.HasPrefix(a.name, "v-on:"):
			value = l.handler(a.value)
		case a.name != "v-for" && (strings.HasPrefix(a.name, ":") || strings.HasPrefix(a.name, ".") || strings.HasPrefix(a.name, "v-")):
			value = l.embedded(a.value)
		}
		if value != nil {
			properties = append(properties, l.Node(ir.Pair, a.value.Span, "", l.Node(ir.String, a.value.Span, a.name), value))
		}
	}
	if callee := l.tagName(e.name); callee != nil {
		out = append(out, l.Node(ir.Call, e.name.Span, "", callee, l.Node(ir.Map, e.name.Span, "", properties...)).With(ir.Implicit))
	} else if len(properties) > 0 {
		out = append(out, l.Node(ir.Other, e.name.Span, "markup", l.Node(ir.Map, e.name.Span, "", properties...)))
	}
	l.OpenScope()
	defer l.CloseScope()
	for _, pattern := range l.bindings(slot) {
		out = append(out, l.Node(ir.Assign, slot.Span, "", pattern, l.Node(ir.Other, slot.Span, "slot")).With(ir.Declares|ir.Implicit))
	}
	return l.children(e, out)
}

// handler lowers the value of v-on: statements, or the name of a function to call.
func (l *lowerer) handler(s snippet) (e *ir.Node) {
	l.code("", s, "", func(root cst.Node) {
		statements := l.statements(root, nil)
		switch {
		case len(statements) != 1:
			e = l.Node(ir.Block, s.Span, "", statements...)
		case slices.Contains([]ir.Kind{ir.Name, ir.Member}, statements[0].Kind):
			e = l.Node(ir.Call, statements[0].Span, "", statements[0]).With(ir.Implicit)
		default:
			e = statements[0]
		}
	})
	return e
}

// tagName lowers the name of a component's tag, or returns nil for a plain element.
func (l *lowerer) tagName(tag snippet) *ir.Node {
	if tag.text[0] >= 'a' && !strings.ContainsAny(tag.text, "-.") {
		return nil
	}
	head, member, _ := strings.Cut(tag.text, ".")
	name := ComponentName(head)
	if camel := strings.ToLower(name[:1]) + name[1:]; l.isFree(name) && head != name && !l.isFree(camel) {
		name = camel
	}
	callee := l.Use(name, name, tag.Span).With(InTemplate)
	if member != "" {
		return l.Node(ir.Member, tag.Span, member, callee)
	}
	return callee
}

// ComponentName spells the name of a Vue component in PascalCase.
func ComponentName(name string) string {
	var out strings.Builder
	for word := range strings.SplitSeq(name, "-") {
		if word != "" {
			out.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return out.String()
}
