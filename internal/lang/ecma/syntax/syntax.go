// Package syntax lowers TypeScript, JavaScript, JSX and Vue components to the IR.
//
// It imports internal/ir and internal/lang/cst, and reads one file at a time.
//
// What an analysis should know about the lowered code:
//
//   - Each imported name is an Assign from Member(Load); a default import is the member
//     "default". require and import() are Loads too, flagged [Required] and [Dynamic].
//   - `export default e`, `module.exports = e` and `exports.x = e` also assign e to an Implicit
//     variable, which File.Exports names. What replaces a module whole is exported as [Whole].
//   - Types have a name space of their own, whose variables and exports start with [TypeSpace].
//   - A function that is given a name by a variable, field, key or assignment is a symbol of
//     that name. Other functions in a top-level variable's initial value belong to the variable.
//   - An overloaded function is one declaration. Its signatures, and the call, construct and
//     index signatures of a type, are Shape members named [CallSignature] and so on.
//   - A tagged template is a Call, flagged [Tagged], of the tag with one Concat.
//   - A component's element is an Implicit Call with a Map of its properties; other markup is
//     an Other "markup". A Vue template follows the scripts in the file's own body.
//   - for-in binds an Each's key. The comma operator is an Other ",", a regular expression an Other "regexp".
package syntax

import (
	"bytes"
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
	"github.com/sworn-index/sworn/internal/lang/lowering"
)

// The node flags that are this family's own.
const (
	// Required marks the Load of a require call.
	Required = ir.FirstOwnNodeFlag << iota
	// Dynamic marks the Load of an import call, which gives a promise.
	Dynamic
	// Tagged marks the Call of a tagged template.
	Tagged
	// Disposed marks the Assign of a using declaration.
	Disposed
	// InTemplate marks a Name in a Vue template, which the component may supply.
	InTemplate
	// Overwritten marks a Pair whose key the file also assigns to as a property.
	Overwritten
	// Rebound marks a Required Load whose require is a parameter or variable.
	Rebound
)

// The declaration flags that are this family's own.
const (
	// Arrow marks a function that has the `this` of the code around it.
	Arrow = ir.FirstOwnFlag << iota
	// Reassigned marks a method whose name the file also assigns to as a property.
	Reassigned
	// Ambient marks the namespace of `declare global` or `declare module "m"`.
	Ambient
)

// Names that no identifier can have.
const (
	// TypeSpace starts the name of a variable or export that is only a type.
	TypeSpace = "type "
	// Whole is the export that stands for the module itself.
	Whole = "="
	// CallSignature, NewSignature, IndexSignature and ThisSignature name a declaration's Shape members.
	CallSignature  = "()"
	NewSignature   = "new()"
	IndexSignature = "[]"
	ThisSignature  = "this:"
)

// The keys of notes.
const (
	// ScriptAttr is on a file that is no module, and whose top-level names are therefore global.
	ScriptAttr = "script"
	// ModeAttr is on a file that may choose between "import" and "require" with a resolution-mode attribute.
	ModeAttr = "resolution-mode"
	// OwnerAttr is on a function that is assigned to a property of the variable that it names,
	// or, unless the function is static, of that variable's prototype.
	OwnerAttr = "owner"
)

// The type operators that are this family's own.
const (
	// OpIs is a type predicate: the Name of its subject, and the type. OpAsserts is its asserting form.
	OpIs      = "is"
	OpAsserts = "asserts"
	// OpLookup is T[K].
	OpLookup = "lookup"
	// OpView is a mapped type that keeps the members of its operand.
	OpView = "view"
)

// Lower lowers a file of any language of the family, which its extension tells.
func Lower(file string, text []byte) (*ir.File, error) {
	extension := strings.ToLower(path.Ext(file))
	l := &lowerer{written: map[string]bool{}}
	lang := ir.JavaScript
	switch extension {
	case ".ts", ".tsx", ".mts", ".cts":
		lang, l.typed = ir.TypeScript, true
	case ".vue":
		lang = ir.Vue
	}
	l.Builder = ir.NewBuilder(file, lang, text)
	l.top, l.hoist = l.Scope(), l.Scope()
	l.module = extension == ".mjs" || extension == ".cjs" || extension == ".mts" || extension == ".cts" || lang == ir.Vue
	l.ambient = strings.HasSuffix(strings.TrimSuffix(file, extension), ".d")
	var body []*ir.Node
	var err error
	if lang == ir.Vue {
		body, err = l.component(text)
	} else {
		body, err = l.script(text, !l.typed || extension == ".tsx", ir.Span{})
	}
	if err != nil {
		return nil, err
	}
	root := l.File.Root()
	root.Body = l.Node(ir.Block, ir.Span{Line: 1, End: root.End}, "", body...)
	l.settleExports()
	l.settleRequires()
	l.markRewrites()
	if !l.module {
		l.File.Attrs = append(l.File.Attrs, ir.Attr{Key: ScriptAttr, Value: "true"})
	}
	if bytes.Contains(text, []byte(ModeAttr)) {
		l.File.Attrs = append(l.File.Attrs, ir.Attr{Key: ModeAttr, Value: "true"})
	}
	return l.Finish(), nil
}

// lowerer lowers one file.
type lowerer struct {
	lowering.Base
	// typed is set in TypeScript, ambient where declarations have no code, and module once the file is known to be one.
	typed, ambient, module bool
	// top is the scope of the file or namespace.
	top *ir.Scope
	frame
	exports
	requires requires
	// nameFlags go on every name.
	nameFlags ir.NodeFlags
	// written holds the names of the properties that are assigned; pairs are all entries of literals.
	written map[string]bool
	pairs   []*ir.Node
	// next names the function that comes next; defined is the function or class expression that was lowered last.
	next    *naming
	defined *ir.Decl
	// stray is an operator that the grammar took for the head of the chain being lowered.
	stray *ir.Node
	hole  **ir.Node
}

// frame is the state that each function starts afresh.
type frame struct {
	// hoist is the scope of var.
	hoist *ir.Scope
	// prefix qualifies the functions in the literal being lowered.
	prefix string
	// self is the class whose object `this` is, or with static, the class that it is.
	self   *class
	static bool
}

// script lowers the statements of a whole script.
func (l *lowerer) script(text []byte, markup bool, shift ir.Span) ([]*ir.Node, error) {
	tree, err := parse(text, markup)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	l.Tree, l.Shift = tree, shift
	l.NoteDamage()
	if first := tree.Root().Find("comment"); strings.HasPrefix(first.Text(), "/**") && first.Span().Line <= 2 &&
		tree.Root().Child(0).Span().Line > first.EndLine()+1 {
		l.File.Root().Doc = ir.Doc(first.Text())
	}
	return l.statements(tree.Root(), nil), nil
}

// piece parses code that stands at a place in the file, between a prefix and a suffix that do not, and hands use its root.
func (l *lowerer) piece(prefix, code, suffix string, at ir.Span, use func(cst.Node)) {
	tree, err := parse([]byte(prefix+code+suffix), false)
	if err != nil {
		l.File.Damage = append(l.File.Damage, ir.Region{From: at.Line, To: at.Line})
		return
	}
	l.Within(tree, ir.Span{Line: at.Line - 1, Pos: at.Pos - int32(len(prefix))}, use)
}

// some appends a node unless it is nil.
func some(nodes []*ir.Node, n *ir.Node) []*ir.Node {
	if n == nil {
		return nodes
	}
	return append(nodes, n)
}

// markRewrites flags the methods and entries that the file assigns to.
func (l *lowerer) markRewrites() {
	for _, pair := range l.pairs {
		if l.written[pair.Kids[0].Text] {
			pair.With(Overwritten)
		}
	}
	for _, d := range l.File.Decls {
		if d.Kind != ir.Method {
			continue
		}
		// The compiler binds a class's method by its type, whatever is assigned to properties of other objects.
		if l.written[d.Name] && (!l.typed || d.Parent.Kind != ir.Class) || l.written[ownProperty(d.Parent, d.Name)] {
			d.Flags |= Reassigned
		}
	}
}

// ownProperty is the key in written of a property that a class assigns on its own objects.
func ownProperty(class *ir.Decl, name string) string { return class.Qualified + " " + name }
