// Package change tells what differs between two states of a corpus: which symbols, tables,
// columns, routes and policies were added, removed, changed or moved.
//
// It imports internal packages only. It compares outlines, which are small enough to be kept
// for every revision, so a comparison never needs the text of an old file. What rests on a
// likeness, or on a file that was not fully parsed, carries a doubt.
package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/wire"
)

// Symbol is the Kind of the items that come from code. Analyses name their own kinds.
const Symbol = "symbol"

// Item is one thing whose history is kept.
type Item struct {
	Kind string
	// SymbolKind is function, class and so on, for a symbol.
	SymbolKind string
	// Name is qualified. Local is a symbol's name without its package, module or namespace,
	// and the scope of anything else.
	Name, Local string
	// Signature is a symbol's header, or the state of anything else.
	Signature string
	Path      string
	Line      int
	Lang      ir.Lang
	// Protects is set on a policy that guards its route.
	Protects bool
	// Doubt says why the item may not be as described, or is "".
	Doubt string
	// Details are the parts of a table, column or other object of a database, or the steps of a migration.
	Details []analysis.Detail
	// Takes is a function's parameters and result, in an outline that was just made from code. The archive does not keep it.
	Takes *graph.Signature
	fingerprint
}

// Short returns the last part of a symbol's name.
func (it *Item) Short() string { return it.Local[strings.LastIndexByte(it.Local, '.')+1:] }

// IsFile reports whether the item stands for a file's top-level code.
func (it *Item) IsFile() bool { return it.SymbolKind == ir.FileDecl.String() }

// Outline is the items of one file, or of one analysis.
type Outline struct {
	Items []Item
	// Doubt says why items may be missing, or is "".
	Doubt string
}

// OfFile outlines a file's symbols.
func OfFile(text []byte, symbols []graph.Symbol) *Outline {
	o := &Outline{Items: make([]Item, len(symbols))}
	index := make(map[*graph.Symbol]int, len(symbols))
	members := make([][]*graph.Symbol, len(symbols))
	for i := range symbols {
		s := &symbols[i]
		index[s] = i
		local := s.Name
		if s.Parent != nil {
			parent := index[s.Parent]
			if members[parent] = append(members[parent], s); parent > 0 {
				local = o.Items[parent].Local + "." + s.Name
			} else if s.Kind == ir.Method { // declared apart from its type, as in Go
				local = ir.LastSegment(strings.TrimSuffix(s.Qualified, "."+s.Name)) + "." + s.Name
			}
		}
		o.Items[i] = Item{Kind: Symbol, SymbolKind: s.Kind.String(), Name: s.Qualified, Local: local, Signature: s.Signature, Path: s.Path, Line: int(max(s.Line, 1)), Lang: s.Lang}
	}
	for i := range symbols {
		slices.SortFunc(members[i], func(a, b *graph.Symbol) int { return cmp.Compare(a.Pos, b.Pos) })
		o.Items[i].fingerprint = fingerprintOf(text, &symbols[i], members[i])
	}
	return o
}

// OfTracked outlines what an analysis found.
func OfTracked(tracked []analysis.Tracked) *Outline {
	o := &Outline{Items: make([]Item, len(tracked))}
	for i, t := range tracked {
		o.Items[i] = Item{Kind: t.Kind, Name: t.Name, Local: t.Scope, Signature: t.State, Path: t.Path, Line: max(t.Line, 1), Protects: t.Protects, Doubt: t.Doubt, Details: t.Details}
		if t.Standby {
			o.Items[i].shape = standby
		}
	}
	return o
}

// Hash digests the outline.
func (o *Outline) Hash() uint64 { return xxh3.Hash(o.Encode()) }

// Encode writes the outline as the archive keeps it. A change of this layout, or of what a
// fingerprint covers, needs a new format of the archive.
func (o *Outline) Encode() []byte {
	var w wire.Writer
	w.String(o.Doubt)
	w.Len(len(o.Items))
	for i := range o.Items {
		it := &o.Items[i]
		for _, s := range [...]string{it.Kind, it.SymbolKind, it.Path, string(it.Lang), it.Doubt} {
			w.String(s)
		}
		for _, s := range [...]string{it.Name, it.Local, it.packed()} {
			w.Text(s)
		}
		w.Len(it.Line)
		w.Bool(it.Protects)
		w.Hash(it.body)
		w.Uint(uint64(it.shape))
		for _, h := range it.sketch {
			w.Uint(uint64(h))
		}
	}
	return w.Bytes()
}

// Decode reads what Encode wrote.
func Decode(record []byte) (*Outline, error) {
	r := wire.NewReader(record)
	o := &Outline{Doubt: r.String()}
	o.Items = wire.List(r, func(it *Item) {
		*it = Item{
			Kind: r.String(), SymbolKind: r.String(), Path: r.String(), Lang: ir.Lang(r.String()), Doubt: r.String(),
			Name: r.String(), Local: r.String(), Signature: r.String(), Line: int(r.Uint()), Protects: r.Bool(),
		}
		it.unpack()
		it.body, it.shape = r.Hash(), uint32(r.Uint())
		for i := range it.sketch {
			it.sketch[i] = uint16(r.Uint())
		}
	})
	return o, r.Err()
}
