// Package cst parses with tree-sitter and hands a front end the whole syntax tree as one flat array.
//
// It imports internal/ir for spans. A tree is never deeper than MaxDepth, so front ends and
// everything after them may recurse freely.
package cst

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// The limits past which a file is not parsed. Neither depends on the machine or the moment, so the outcome can be stored.
const (
	MaxDepth = 2000
	// MaxWork is counted in the bytes that the parser reads and allocates, so it bounds its memory too.
	MaxWork = 1 << 30
)

// The reasons for which Parse gives up.
var (
	ErrTooDeep   = fmt.Errorf("nested more than %d levels deep", MaxDepth)
	ErrTooCostly = errors.New("too much work to parse")
)

// Grammar is a tree-sitter language, loaded on first use.
type Grammar struct {
	load func() *tables
}

type tables struct {
	language      unsafe.Pointer
	kinds, fields []string
}

// NewGrammar wraps a grammar package's GetLanguage.
func NewGrammar(get func() *sitter.Language) Grammar {
	return Grammar{sync.OnceValue(func() *tables {
		language := get()
		// sitter.Language is a struct of one pointer, to the C language.
		t := &tables{language: *(*unsafe.Pointer)(unsafe.Pointer(language)), fields: []string{""}}
		for symbol := range language.SymbolCount() {
			t.kinds = append(t.kinds, C.GoString(C.cst_symbol_name(t.language, C.uint16_t(symbol))))
		}
		for id := 1; language.FieldName(id) != ""; id++ {
			t.fields = append(t.fields, language.FieldName(id))
		}
		return t
	})}
}

// Tree is a parsed file. Its nodes are valid until Close; strings taken from them stay valid.
type Tree struct {
	*tables
	nodes  []C.cst_node
	source string
}

// Parse parses masked, and reads the text of nodes from source. The two are equally long:
// masking swaps syntax that a grammar lacks for syntax that it has.
func (g Grammar) Parse(masked, source []byte) (*Tree, error) { return g.parse(masked, source, MaxWork) }

func (g Grammar) parse(masked, source []byte, mostWork uint64) (*Tree, error) {
	t := g.load()
	text := (*C.char)(unsafe.Pointer(unsafe.SliceData(masked)))
	out := C.cst_parse(t.language, text, C.uint32_t(len(masked)), C.uint64_t(mostWork), MaxDepth)
	if out.status == C.CST_OK {
		return &Tree{t, unsafe.Slice(out.nodes, out.count), string(source)}, nil
	}
	C.free(unsafe.Pointer(out.nodes))
	if out.status == C.CST_TOO_DEEP {
		return nil, ErrTooDeep
	}
	return nil, ErrTooCostly
}

// Close frees the tree.
func (t *Tree) Close() {
	C.free(unsafe.Pointer(unsafe.SliceData(t.nodes)))
	t.nodes = nil
}

// Root returns the node that spans the file.
func (t *Tree) Root() Node { return Node{t, 0} }

// Source returns the text between two offsets.
func (t *Tree) Source(pos, end int32) string { return t.source[pos:end] }

const (
	named  = C.CST_NAMED
	extra  = C.CST_EXTRA
	broken = C.CST_BROKEN
)

// Fill overwrites code that the grammar must not see. It keeps the line breaks, so that every place stays where it is.
func Fill(code []byte, with byte) {
	for i, c := range code {
		if c != '\n' {
			code[i] = with
		}
	}
}
