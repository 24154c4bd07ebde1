package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/ops/answer"
)

// longestInline is the most columns that a list takes on one line.
const longestInline = 80

// node is a JSON value whose fields keep their order, with whatever is empty left out.
type node struct {
	key string
	// opener is '{' or '[', and 0 for a scalar.
	opener   json.Delim
	scalar   string
	children []node
}

// parse reads JSON that sworn itself has encoded; anything else gives what could be read of it.
func parse(encoded []byte) node {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	n, _ := readNode(decoder)
	return n
}

func readNode(decoder *json.Decoder) (n node, err error) {
	fault.Bound()
	token, err := decoder.Token()
	if err != nil || token == nil {
		return n, err
	}
	if n.opener, _ = token.(json.Delim); n.opener == 0 {
		return node{scalar: fmt.Sprint(token)}, nil
	}
	for decoder.More() {
		var key, child node
		if n.opener == '{' {
			if key, err = readNode(decoder); err != nil {
				return n, err
			}
		}
		if child, err = readNode(decoder); err != nil {
			return n, err
		}
		if child.key = key.scalar; child.scalar != "" || len(child.children) > 0 {
			n.children = append(n.children, child)
		}
	}
	_, err = decoder.Token()
	return n, err
}

// inline returns a scalar or a list of scalars as text, and whether that is one whole line.
func (n node) inline() (string, bool) {
	if n.opener == 0 {
		first, _, more := strings.Cut(n.scalar, "\n")
		return first, !more
	}
	var items []string
	for _, child := range n.children {
		if n.opener == '{' || child.opener != 0 || strings.Contains(child.scalar, "\n") {
			return "", false
		}
		items = append(items, child.scalar)
	}
	joined := strings.Join(items, ", ")
	return joined, columns(joined) <= longestInline
}

// words joins a list of short, single words, and gives "" for any other.
func (n node) words() string {
	const longest = 24
	var words []string
	for _, item := range n.children {
		if item.opener != 0 || len(item.scalar) > longest || strings.ContainsAny(item.scalar, " ,\n") {
			return ""
		}
		words = append(words, item.scalar)
	}
	return strings.Join(words, ", ")
}

func (n node) index(key string) int {
	return slices.IndexFunc(n.children, func(child node) bool { return child.key == key })
}

// placed returns an object's fields with its path and line joined as path:line.
func (n node) placed() []node {
	path, line := n.index("path"), n.index("line")
	if path < 0 || line < 0 {
		return n.children
	}
	fields := slices.Clone(n.children)
	fields[path].key = "at"
	fields[path].scalar += ":" + fields[line].scalar
	return slices.Delete(fields, line, line+1)
}

// otherFields renders what a result holds beside its facts, from its JSON.
func (p *page) otherFields(r answer.Result) {
	encoded, err := answer.JSON(r)
	if err != nil {
		p.line(p.paint(red, "the result cannot be shown: "+err.Error()))
		return
	}
	p.fields("", slices.DeleteFunc(parse(encoded).children, func(n node) bool { return n.key == "stated" || n.key == "derived" }))
}

// fields writes short values beside their names, aligned, and others as blocks under them.
func (p *page) fields(indent string, fields []node) {
	width := 0
	for _, field := range fields {
		if _, ok := field.inline(); ok {
			width = max(width, columns(field.key))
		}
	}
	for _, field := range fields {
		if value, ok := field.inline(); ok {
			p.line(indent, p.paint(faint, field.key), padding(field.key, width), "  ", p.paint(plain, value))
			continue
		}
		outermost := indent == ""
		p.gap = p.gap || outermost
		p.line(indent, p.paint(bold, field.key))
		p.block(indent+"  ", field)
		p.gap = p.gap || outermost
	}
}

func (p *page) block(indent string, n node) {
	fault.Bound()
	switch n.opener {
	case 0:
		p.lines(indent, plain, n.scalar)
	case '{':
		p.fields(indent, n.placed())
	default:
		if words := n.words(); words != "" {
			p.lines("", plain, Wrap(words, indent, longestInline))
			return
		}
		if rows := tabulate(n.children); rows != nil {
			p.table(indent, rows)
			return
		}
		for i, item := range n.children {
			p.gap = p.gap || i > 0 && item.opener != 0
			p.block(indent, item)
		}
	}
}

// tabulate makes rows, a header first, of objects whose fields all fit a line; of anything else, nil.
func tabulate(items []node) [][]string {
	rows := [][]string{nil}
	for _, item := range items {
		if item.opener != '{' {
			return nil
		}
		var row []string
		for _, field := range item.placed() {
			value, ok := field.inline()
			if !ok {
				return nil
			}
			column := slices.Index(rows[0], field.key)
			if column < 0 {
				column, rows[0] = len(rows[0]), append(rows[0], field.key)
			}
			row = append(row, make([]string, len(rows[0])-len(row))...)
			row[column] = value
		}
		rows = append(rows, row)
	}
	return rows
}

func (p *page) table(indent string, rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(columns(oneLine(cell)), widestPlace))
		}
	}
	colour := faint
	for _, row := range rows {
		pieces := []string{indent}
		for i, cell := range row {
			pieces = append(pieces, p.paint(colour, cell), padding(cell, widths[i]), "  ")
		}
		p.line(pieces...)
		colour = plain
	}
}
