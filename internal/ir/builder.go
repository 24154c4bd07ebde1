package ir

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/zeebo/xxh3"
)

// Builder assembles a File. It allocates nodes in slabs, tracks the declaration being
// lowered, and settles lexical scopes.
type Builder struct {
	// File is the file being built; a front end fills in its Package, Imports, Exports, Damage and Attrs.
	File *File

	in    *Decl
	scope *Scope
	uses  []use
	nodes []Node
	kids  []*Node
	slab  int
}

// NewBuilder starts a file, with the file's own declaration and scope open.
func NewBuilder(path string, lang Lang, source []byte) *Builder {
	b := &Builder{File: &File{Path: path, Lang: lang}, slab: min(max(len(source)/64, 32), 2048)}
	lines := int32(bytes.Count(bytes.TrimSuffix(source, []byte("\n")), []byte("\n"))) + 1
	b.Begin(&Decl{
		Kind: FileDecl, Name: path[strings.LastIndexByte(path, '/')+1:], Qualified: path,
		Line: 1, StartLine: 1, EndLine: lines, End: int32(len(source)),
	})
	b.OpenScope()
	return b
}

// In returns the declaration being lowered.
func (b *Builder) In() *Decl { return b.in }

// Begin adds d to the current declaration and makes it the current one.
func (b *Builder) Begin(d *Decl) *Decl {
	b.Add(d)
	b.in = d
	return d
}

// End returns to the parent of the current declaration.
func (b *Builder) End() { b.in = b.in.Parent }

// Add adds a declaration that holds no others to the current one.
func (b *Builder) Add(d *Decl) *Decl { return b.AddTo(b.in, d) }

// AddTo adds a member to a declaration that was begun earlier, as a constructor does with a promoted property.
func (b *Builder) AddTo(parent, d *Decl) *Decl {
	d.File, d.Parent, d.Index = b.File, parent, int32(len(b.File.Decls))
	b.File.Decls = append(b.File.Decls, d)
	if parent != nil {
		parent.adopt(d)
	}
	return d
}

func (d *Decl) adopt(member *Decl) {
	if member.Kind == TypeParam {
		d.Members = slices.Insert(d.Members, len(d.TypeParams()), member)
		return
	}
	d.Members = append(d.Members, member)
}

// Node makes a node. It copies kids, and makes an Empty node of each nil. A node may be
// put in one place only: use Copy for a second.
func (b *Builder) Node(kind Kind, at Span, text string, kids ...*Node) *Node {
	fault.Bound()
	if len(b.nodes) == 0 {
		b.nodes = make([]Node, b.slab)
	}
	n := &b.nodes[0]
	b.nodes = b.nodes[1:]
	n.Kind, n.Span, n.Text = kind, at, text
	n.Kids = b.room(len(kids))
	for i, kid := range kids {
		if kid == nil {
			kid = b.Node(Empty, Span{at.Line, at.Pos, at.Pos}, "")
		}
		n.Kids[i] = kid
	}
	return n
}

// room returns space for n children.
func (b *Builder) room(n int) (kids []*Node) {
	if n == 0 {
		return nil
	}
	if len(b.kids) < n {
		b.kids = make([]*Node, max(b.slab, n))
	}
	kids, b.kids = b.kids[:n:n], b.kids[n:]
	return kids
}

// Declared makes the node that stands for d in its parent's code.
func (b *Builder) Declared(d *Decl) *Node {
	n := b.Node(Declared, Span{d.Line, d.Pos, d.End}, "")
	n.ref = d.Index
	return n
}

// Copy returns an Implicit copy of a tree, or nil for nil. Its free names are looked up from the current scope.
func (b *Builder) Copy(n *Node) *Node {
	fault.Bound()
	if n == nil {
		return nil
	}
	kids := make([]*Node, len(n.Kids))
	for i, kid := range n.Kids {
		kids[i] = b.Copy(kid)
	}
	twin := b.Node(n.Kind, n.Span, n.Text, kids...).With(n.Flags | Implicit)
	twin.ref = n.ref
	if n.Kind == Name && n.ref > 0 {
		b.uses = append(b.uses, use{twin, b.scope, b.uses[n.ref-1].key})
	}
	return twin
}

// Finish settles the names that waited for their scopes, and returns the file.
func (b *Builder) Finish() *File {
	b.settle()
	b.File.link()
	b.File.numberSymbols()
	return b.File
}

// link sets the fields that point upward.
func (f *File) link() {
	for _, d := range f.Decls {
		d.EachTree(func(root *Node) { root.link(nil, d) })
	}
	for _, v := range f.Vars {
		for _, root := range [...]*Node{v.Type, v.Hint} {
			if root != nil {
				root.link(nil, v.Owner)
			}
		}
	}
	for _, e := range f.Exports {
		e.Value.link(nil, f.Root())
	}
}

func (n *Node) link(up *Node, in *Decl) {
	n.Up, n.In = up, in
	if n.Kind == Declared && n.Decl().Site == nil {
		n.Decl().Site = n
	}
	for _, kid := range n.Kids {
		kid.link(n, in)
	}
}

// numberSymbols gives each symbol a number that depends on its name and kind and, among namesakes, on its order.
func (f *File) numberSymbols() {
	taken := make(map[uint32]bool, len(f.Decls))
	taken[0] = true
	for _, d := range f.Decls[1:] {
		if !d.IsSymbol() {
			continue
		}
		d.Local = uint32(xxh3.HashStringSeed(d.Qualified, uint64(d.Kind)))
		for n := 1; taken[d.Local]; n++ {
			d.Local = uint32(xxh3.HashStringSeed(d.Qualified+"#"+strconv.Itoa(n), uint64(d.Kind)))
			if n == 8 { // thousands of namesakes must not take quadratic time
				n += int(d.Index)
			}
		}
		taken[d.Local] = true
	}
}

// Signature puts a declaration's header on one line, and cuts a long one short.
func Signature(header string) string {
	const longest = 400
	if len(header) > 4*longest {
		header = header[:4*longest]
	}
	if strings.ContainsAny(header, "\n\t") || strings.Contains(header, "  ") {
		header = strings.Join(strings.Fields(header), " ")
		header = strings.ReplaceAll(strings.ReplaceAll(header, "( ", "("), ", )", ")")
		header = strings.ReplaceAll(header, " )", ")")
	}
	header = strings.TrimSpace(header)
	if len(header) > longest {
		return strings.ToValidUTF8(header[:longest], "") + "…"
	}
	return header
}

// Doc strips the markers from a /** */, // or # comment.
func Doc(comment string) string {
	block := strings.HasPrefix(comment, "/*")
	markers := "/#"
	if block {
		comment, markers = strings.TrimSuffix(comment[2:], "*/"), "*"
	}
	var doc strings.Builder
	doc.Grow(len(comment))
	for line := range strings.Lines(comment) {
		doc.WriteString(strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(line), markers)))
		doc.WriteByte('\n')
	}
	return strings.TrimSpace(doc.String())
}
