package php

import (
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
	"github.com/sworn-index/sworn/internal/lang/lowering"
)

var grammar = cst.NewGrammar(func() *sitter.Language { return sitter.NewLanguage(php.LanguagePHP()) })

// lowerer lowers one file.
type lowerer struct {
	lowering.Base
	source []byte
	masks  *masks

	names     names
	frame     *frame
	templates []*ir.Variable
	// nesting counts the conditions around the code being lowered.
	nesting int
	// anonymous numbers the anonymous classes of each symbol.
	anonymous map[string]int
	// misparsed is set on meeting syntax that the grammar reads wrongly without an error.
	misparsed bool
}

// lower parses a file as it is, and pays for masking only if the grammar stumbles.
func lower(path string, text []byte) (*ir.File, error) {
	code, source, shift := text, text, ir.Span{}
	if strings.HasSuffix(strings.ToLower(path), ".blade.php") {
		code, source = blade(text)
		shift.Pos = -int32(len(openTag))
	}
	pass := func(m *masks) (f *ir.File, stumbled bool, err error) {
		tree, err := grammar.Parse(m.code, source)
		if err != nil {
			return nil, false, err
		}
		defer tree.Close()
		l := &lowerer{Base: lowering.Base{Builder: ir.NewBuilder(path, ir.PHP, text), Tree: tree, Shift: shift}, source: source, masks: m}
		return l.file(), l.misparsed || tree.Root().Broken(), nil
	}
	f, stumbled, err := pass(&masks{code: code})
	if stumbled {
		if m := mask(code, shift.Pos); !slices.Equal(m.code, code) {
			f, _, err = pass(m)
		}
	}
	return f, err
}

func (l *lowerer) file() *ir.File {
	root := l.File.Root()
	l.frame = &frame{scope: l.Scope(), exposed: true}
	l.NoteDamage()
	if first := l.Tree.Root().Find("comment"); strings.HasPrefix(first.Text(), "/**") && first.Span().Line <= 3 {
		root.Doc = ir.Doc(first.Text())
	}
	root.Body = l.block(l.Tree.Root())
	root.Body.Span = ir.Span{Line: 1, End: root.End}
	l.frame.settle()
	slices.SortFunc(l.File.Attrs, func(a, b ir.Attr) int { return strings.Compare(a.Value, b.Value) })
	l.File.Attrs = slices.Compact(l.File.Attrs)
	return l.Finish()
}

// maskedConstant parses an enum's constant that was masked out, as the only member of a class, and lowers it.
func (l *lowerer) maskedConstant(at ir.Span) {
	const prefix = openTag + "class E{"
	wrap := func(text []byte) []byte { return slices.Concat([]byte(prefix), text[at.Pos:at.End], []byte("}")) }
	tree, err := grammar.Parse(wrap(l.masks.uncut), wrap(l.source))
	if err != nil {
		l.File.Damage = append(l.File.Damage, ir.Region{From: at.Line, To: at.Line})
		return
	}
	l.Within(tree, ir.Span{Line: at.Line - 1, Pos: l.masks.offset + at.Pos - int32(len(prefix))}, func(root cst.Node) {
		l.NoteDamage()
		l.classMember(root.Child(1).Field("body").Child(0))
	})
}

// markAttr is the key of the file's notes that become keys through key.Mark.
const markAttr = "mark"

func (l *lowerer) mark(word string) {
	l.File.Attrs = append(l.File.Attrs, ir.Attr{Key: markAttr, Value: word})
}
