package flow

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// bodies returns the children of a compound statement that are statements themselves.
func bodies(n *ir.Node) []*ir.Node {
	switch n.Kind {
	case ir.Block, ir.Try, ir.Labeled:
		return n.Kids
	case ir.If, ir.Loop, ir.Switch, ir.Case:
		return n.Kids[1:]
	case ir.Catch:
		return n.Kids[2:]
	case ir.Each:
		return n.Kids[3:]
	default:
		return nil
	}
}

// header returns the children of a statement that are its own expressions.
func header(n *ir.Node) []*ir.Node { return n.Kids[:len(n.Kids)-len(bodies(n))] }

// statementOf returns the innermost statement that holds a node, or the root of a tree that is none.
func statementOf(n *ir.Node) *ir.Node {
	for n.Up != nil && (bodies(n.Up) == nil || slices.Contains(header(n.Up), n)) {
		n = n.Up
	}
	return n
}

// eachStatement visits the statements at and under n, but not the blocks that group them.
func eachStatement(n *ir.Node, visit func(*ir.Node)) {
	fault.Bound()
	switch n.Kind {
	case ir.Empty:
		return
	case ir.Block, ir.Try, ir.Labeled:
	default:
		visit(n)
	}
	for _, body := range bodies(n) {
		eachStatement(body, visit)
	}
}

// eachPart visits the nodes of a statement outside its bodies.
func eachPart(statement *ir.Node, visit func(*ir.Node)) {
	visit(statement)
	for _, part := range header(statement) {
		part.Walk(func(n *ir.Node) bool {
			visit(n)
			return true
		})
	}
}

func (c *code) source(path string) *fileIndex {
	f := c.file(path)
	if f.lines == nil {
		f.text, f.lines = string(c.resolver.Text(path)), []int32{0}
		for i := range len(f.text) {
			if f.text[i] == '\n' {
				f.lines = append(f.lines, int32(i+1))
			}
		}
	}
	return f
}

// startsWith reports whether a node's text opens with a character.
func (f *fileIndex) startsWith(n *ir.Node, first byte) bool {
	return 0 <= n.Pos && int(n.Pos) < len(f.text) && f.text[n.Pos] == first
}

func (f *fileIndex) lineAt(offset int32) int {
	line, exact := slices.BinarySearch(f.lines, offset)
	if exact {
		line++
	}
	return line
}

// extent returns the offsets of a statement without its bodies.
func extent(n *ir.Node) (pos, end int32) {
	if n.Kind == ir.Loop && n.Is(ir.BodyFirst) {
		return n.Kids[0].Pos, n.End
	}
	end = n.End
	if parts := bodies(n); len(parts) > 0 {
		end = max(parts[0].Pos, n.Pos)
		for _, part := range header(n) {
			end = max(end, part.End)
		}
	}
	return n.Pos, end
}

// textOf returns a statement's first line, and its text on one line.
func (c *code) textOf(n *ir.Node) (line int, text string) {
	if n.Up == nil && (n != n.In.Body || n.In.Kind.IsData()) && n.In.Signature != "" && n.In.Kind != ir.Constant {
		return int(n.In.Line), n.In.Signature
	}
	f := c.source(n.File().Path)
	pos, end := extent(n)
	if n.Up == nil && n.In.Kind.IsData() {
		pos, end = n.In.Pos, n.In.End
	}
	if pos < 0 || int(end) > len(f.text) || pos > end {
		return int(n.Line), ""
	}
	if text = f.text[pos:end]; pos == end { // a case, whose body spans all of it
		text, _, _ = strings.Cut(f.text[pos:], "\n")
	}
	return f.lineAt(pos), ir.Signature(text)
}
