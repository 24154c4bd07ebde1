package java

import (
	"bytes"
	"strings"

	"github.com/smacker/go-tree-sitter/java"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
	"github.com/sworn-index/sworn/internal/lang/lowering"
)

var grammar = cst.NewGrammar(java.GetLanguage)

// typeKey starts the keys of local classes and type parameters in a scope.
const typeKey = "type "

// lowerer lowers one file.
type lowerer struct {
	lowering.Base
	// member is what a scope binds to the name of a field or member type, which hides outer variables.
	member *ir.Variable
	// anonymous numbers anonymous classes, by their name without the number.
	anonymous map[string]int
	// yieldTo takes the value of the innermost switch expression.
	yieldTo *ir.Variable
}

// lower parses a file as it is, and pays for masking only if the grammar stumbles.
func lower(path string, text []byte) (*ir.File, error) {
	tree, err := grammar.Parse(text, text)
	if err != nil {
		return nil, err
	}
	if tree.Root().Broken() {
		if masked := mask(text); !bytes.Equal(masked, text) {
			tree.Close()
			if tree, err = grammar.Parse(masked, text); err != nil {
				return nil, err
			}
		}
	}
	defer tree.Close()
	l := &lowerer{Base: lowering.Base{Builder: ir.NewBuilder(path, ir.Java, text), Tree: tree}, member: &ir.Variable{}, anonymous: map[string]int{}}
	return l.file(), nil
}

func (l *lowerer) file() *ir.File {
	root := l.File.Root()
	l.NoteDamage()
	root.Body = l.Node(ir.Block, ir.Span{Line: 1, End: root.End}, "", l.topLevel(l.Tree.Root())...)
	return l.Finish()
}

func (l *lowerer) topLevel(n cst.Node) (code []*ir.Node) {
	fault.Bound()
	for child := range n.Children() {
		switch child.Kind() {
		case "package_declaration":
			l.File.Package = dottedName(child)
			l.File.Root().Doc, l.File.Root().Annotations = docOf(child), l.annotations(child)
		case "import_declaration":
			l.importClause(child)
		case "module_declaration":
		case "ERROR":
			code = append(code, l.topLevel(child)...)
		default:
			code = append(code, l.classMember(child)...)
		}
	}
	if n.Kind() == "program" {
		l.nameOverloads(l.In())
	}
	return code
}

// dottedName returns the qualified name among n's children, without blanks and comments.
func dottedName(n cst.Node) string {
	fault.Bound()
	if scoped := n.Find("scoped_identifier"); scoped.Exists() {
		if text := scoped.Text(); !strings.ContainsAny(text, " \t\r\n/") {
			return text
		}
		return dottedName(scoped) + "." + scoped.Field("name").Text()
	}
	return n.Find("identifier").Text()
}

func (l *lowerer) importClause(n cst.Node) {
	im := ir.Import{Path: dottedName(n), Line: n.Span().Line}
	if im.Alias = ir.LastSegment(im.Path); n.Has("asterisk") {
		im.Alias = "*"
	}
	switch n.Find("static").Text() {
	case "static":
		im.Flags = ir.Static
	case "module":
		im.Alias = wholeModule
	}
	l.File.Imports = append(l.File.Imports, im)
}

// appendEach appends the lowered children of n, but for those that lower to nothing.
func appendEach(to []*ir.Node, n cst.Node, lower func(cst.Node) *ir.Node) []*ir.Node {
	for child := range n.Children() {
		if kid := lower(child); kid != nil {
			to = append(to, kid)
		}
	}
	return to
}

// local declares a variable in the current scope, and returns the node that names it.
func (l *lowerer) local(name cst.Node, declared *ir.Node) *ir.Node {
	v := l.fresh(name.Text())
	v.Type = declared
	l.Scope().Bind(v.Name, v)
	return l.Var(v, name.Span())
}

// fresh makes a variable that no scope binds yet.
func (l *lowerer) fresh(name string) *ir.Variable {
	return l.Declare(&ir.Scope{Owner: l.In()}, name)
}

// mention keeps the types of a throws or permits clause, so that they count as used.
func (l *lowerer) mention(clause string, types cst.Node) {
	if types.Exists() {
		l.fresh(clause).Type = l.Each(ir.TypeOp, types, ir.OpUnion, l.typeOf)
	}
}
