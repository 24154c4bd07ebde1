package cst

import (
	"iter"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// Node is a node of a Tree. The zero Node stands for one that is absent: it has no kind, text or children.
type Node struct {
	tree *Tree
	at   uint32
}

// Exists reports whether the node is there.
func (n Node) Exists() bool { return n.tree != nil }

// Kind returns the grammar's name for the node: a rule, a token's text, or "ERROR".
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	if symbol := int(n.tree.nodes[n.at].symbol); symbol < len(n.tree.kinds) {
		return n.tree.kinds[symbol]
	}
	return "ERROR"
}

// Named reports whether the node is a rule rather than punctuation or a keyword.
func (n Node) Named() bool { return n.tree != nil && n.tree.nodes[n.at].flags&named != 0 }

// Broken reports whether there is a syntax error at or under the node.
func (n Node) Broken() bool { return n.tree != nil && n.tree.nodes[n.at].flags&broken != 0 }

// Role returns the name of the field under which the parent holds the node, or "".
func (n Node) Role() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.fields[n.tree.nodes[n.at].field]
}

// Span returns the node's first line and its offsets.
func (n Node) Span() ir.Span {
	if n.tree == nil {
		return ir.Span{}
	}
	raw := &n.tree.nodes[n.at]
	return ir.Span{Line: int32(raw.line), Pos: int32(raw.pos), End: int32(raw.end)}
}

// SpanAt returns the node's offsets with the line of name, where that exists.
func (n Node) SpanAt(name Node) ir.Span {
	span := n.Span()
	if name.Exists() {
		span.Line = name.Span().Line
	}
	return span
}

// EndLine returns the node's last line.
func (n Node) EndLine() int32 {
	if n.tree == nil {
		return 0
	}
	return int32(n.tree.nodes[n.at].end_line)
}

// Text returns the node's source, unmasked.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	span := n.Span()
	return n.tree.Source(span.Pos, span.End)
}

// All yields every child, tokens and comments too.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.tree == nil {
			return
		}
		nodes := n.tree.nodes
		for i := n.at + 1; i < uint32(nodes[n.at].after); i = uint32(nodes[i].after) {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Children yields the named children, without comments. ERROR nodes are among them.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.All() {
			flags := n.tree.nodes[child.at].flags
			if flags&named != 0 && flags&(extra|broken) != extra && !yield(child) {
				return
			}
		}
	}
}

// Child returns the i'th of Children.
func (n Node) Child(i int) Node {
	for child := range n.Children() {
		if i--; i < 0 {
			return child
		}
	}
	return Node{}
}

// LastChild returns the last of Children.
func (n Node) LastChild() (last Node) {
	for child := range n.Children() {
		last = child
	}
	return last
}

// Field returns the first child in that field.
func (n Node) Field(role string) Node {
	for child := range n.All() {
		if child.Role() == role {
			return child
		}
	}
	return Node{}
}

// Find returns the first child of that kind, which may be a token.
func (n Node) Find(kind string) Node {
	for child := range n.All() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{}
}

// Has reports whether a child of that kind exists.
func (n Node) Has(kind string) bool { return n.Find(kind).Exists() }

// Comment returns the comment that stands right before the node, with its markers, or "".
func (n Node) Comment() string { return n.CommentNode().Text() }

// CommentNode is Comment for callers that need its place too.
func (n Node) CommentNode() Node {
	if n.tree == nil {
		return Node{}
	}
	start := n.Span().Pos
	for i := n.at; i > 0; i-- {
		before := Node{n.tree, i - 1}
		span := before.Span()
		if span.Pos >= start { // an ancestor that starts with the node
			continue
		}
		if span.End > start || !strings.HasSuffix(before.Kind(), "comment") {
			break
		}
		if gap := n.tree.source[span.End:start]; len(gap) < 200 && strings.TrimSpace(gap) == "" {
			return before
		}
		break
	}
	return Node{}
}

// Decl starts a declaration that spans the node, is named by name, and whose header ends where body starts.
func (n Node) Decl(kind ir.DeclKind, name, body Node) *ir.Decl {
	span := n.SpanAt(name)
	headerEnd := span.End
	if body.Exists() {
		headerEnd = max(span.Pos, body.Span().Pos)
	}
	return &ir.Decl{
		Kind: kind, Name: name.Text(), Line: span.Line, StartLine: n.Span().Line, EndLine: n.EndLine(),
		Pos: span.Pos, End: span.End, Signature: ir.Signature(strings.TrimSuffix(n.tree.Source(span.Pos, headerEnd), ";")),
	}
}

// Damage returns the regions that hold syntax errors: each ERROR node, and each node that lacks a token.
func (t *Tree) Damage() []ir.Region {
	var regions []ir.Region
	var visit func(Node)
	visit = func(n Node) {
		fault.Bound()
		inner := false
		if n.Kind() != "ERROR" {
			for child := range n.All() {
				if span := child.Span(); child.Broken() && span.Pos < span.End {
					inner = true
					visit(child)
				}
			}
		}
		if !inner {
			regions = append(regions, ir.Region{From: n.Span().Line, To: n.EndLine()})
		}
	}
	if t.Root().Broken() {
		visit(t.Root())
	}
	return regions
}

// String writes the node as an S-expression, for tests and for learning a grammar.
func (n Node) String() string {
	fault.Bound()
	var out strings.Builder
	if role := n.Role(); role != "" {
		out.WriteString(role + ": ")
	}
	out.WriteString("(" + n.Kind())
	for child := range n.All() {
		if child.Named() || child.Role() != "" {
			out.WriteString(" " + child.String())
		}
	}
	return out.String() + ")"
}
