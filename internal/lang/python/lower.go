package python

import (
	"bytes"
	"slices"

	"github.com/smacker/go-tree-sitter/python"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
	"github.com/sworn-index/sworn/internal/lang/lowering"
)

var grammar = cst.NewGrammar(python.GetLanguage)

// lowerer lowers one file.
type lowerer struct {
	lowering.Base
	// breaks holds the offsets of the line breaks, when the parser was not shown them all.
	breaks []int32
	// quoted is the place of the string whose annotation is being lowered, if there is one.
	quoted ir.Span
	// inAnnotation is set where a name may be bound further down.
	inAnnotation bool

	frame, module *frame
	// receivers leads from each self or cls to its class.
	receivers map[*ir.Variable]*frame
	// hidden lists the variables of the top-level code that are no names of the module.
	hidden []*ir.Variable
	// alias is the target of the last "as" that an expression ended in.
	alias cst.Node
	// castsTypes is set once typing's cast is imported, and not a namesake such as SQLAlchemy's.
	castsTypes bool
	// misparsed is set on meeting syntax that the grammar reads wrongly without an error.
	misparsed bool
}

// lower parses a file as it is, and pays for masking only if the grammar stumbles.
func lower(path string, text []byte) (*ir.File, error) {
	f, stumbled, err := lowerMasked(path, text, text, nil)
	if !stumbled {
		return f, err
	}
	masked, joined := mask(text)
	if !bytes.Equal(masked, text) {
		if f, stumbled, err = lowerMasked(path, masked, text, nil); !stumbled {
			return f, err
		}
	}
	if !bytes.Equal(joined, masked) {
		if whole, stumbled, err := lowerMasked(path, joined, text, lineBreaks(text)); err == nil && !stumbled {
			return whole, nil
		}
	}
	return f, err
}

func lowerMasked(path string, masked, text []byte, breaks []int32) (f *ir.File, stumbled bool, err error) {
	tree, err := grammar.Parse(masked, text)
	if err != nil {
		return nil, false, err
	}
	defer tree.Close()
	l := &lowerer{breaks: breaks, receivers: map[*ir.Variable]*frame{}}
	l.Base = lowering.Base{Builder: ir.NewBuilder(path, ir.Python, text), Tree: tree, Relocate: l.relocate}
	l.File.Package = moduleName(path)
	l.NoteDamage()
	root := l.File.Root()
	l.module = &frame{decl: root, scope: l.Scope(), immediate: true}
	l.frame = l.module
	root.Doc, root.Body = docstring(tree.Root()), l.block(tree.Root())
	root.Body.Span = ir.Span{Line: 1, End: root.End}
	f = l.Finish()
	for _, v := range l.hidden {
		v.Name = "<" + v.Name + ">"
	}
	return f, l.misparsed || tree.Root().Broken(), nil
}

func lineBreaks(text []byte) (breaks []int32) {
	for i, c := range text {
		if c == '\n' {
			breaks = append(breaks, int32(i))
		}
	}
	return breaks
}

func (l *lowerer) lineOf(pos int32) int32 {
	before, _ := slices.BinarySearch(l.breaks, pos)
	return int32(before) + 1
}

// relocate places what stands in a quoted annotation at its string, and counts the lines that the parser was not shown.
func (l *lowerer) relocate(span ir.Span) ir.Span {
	if l.quoted.End > 0 {
		return l.quoted
	}
	if l.breaks != nil {
		span.Line = l.lineOf(span.Pos)
	}
	return span
}

// decl starts a declaration in the present frame, whose header ends where end starts.
func (l *lowerer) decl(n cst.Node, kind ir.DeclKind, name, end cst.Node) *ir.Decl {
	d := n.Decl(kind, name, end)
	if l.breaks != nil {
		d.Line, d.StartLine, d.EndLine = l.lineOf(max(name.Span().Pos, d.Pos)), l.lineOf(d.Pos), l.lineOf(d.End-1)
	}
	d.Qualified, d.Flags = l.frame.qualify(d.Name), l.frame.visibility(d.Name)
	if l.frame.conditions > 0 {
		d.Flags |= ir.Conditional
	}
	return d
}

// lastName returns the name that an identifier, attribute, call or subscript ends in, or "".
func lastName(n cst.Node) string {
	fault.Bound()
	switch n.Kind() {
	case "identifier":
		return n.Text()
	case "attribute":
		return n.Field("attribute").Text()
	case "call", "subscript", "generic_type", "type":
		return lastName(n.Child(0))
	default:
		return ""
	}
}
