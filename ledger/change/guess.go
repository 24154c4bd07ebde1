package change

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/graph"
)

// owner returns the name of what holds an item: a symbol's class, or a column's table.
func (it *Item) owner() string {
	name := it.Local
	if it.Kind != Symbol {
		name = it.Name
	}
	return name[:max(strings.LastIndexByte(name, '.'), 0)]
}

// guess links what was removed with what was added, where they are alike and have no rivals.
func (m *matcher) guess() {
	type scope struct{ path, name string }
	linked := map[scope]bool{}
	offer := func(grade graph.Grade, reason string) func(before, after *Item) bool {
		return func(before, after *Item) bool {
			if before.Kind != Symbol && before.Name == after.Name { // dropped and made again
				return true
			}
			what := Renamed
			if before.Kind == Symbol && before.Short() == after.Short() {
				what = Moved
			}
			// The members of a renamed class need no guess of their own.
			if linked[scope{before.Path, before.Local}] = true; what == Renamed || !linked[scope{before.Path, before.owner()}] {
				m.changes = append(m.changes, Change{What: what, Before: before, After: after, Doubt: grade.Because(reason)})
			}
			return true
		}
	}
	symbols := func(keyOf func(*Item) key) func(*Item) key {
		return func(it *Item) key {
			if it.Kind != Symbol || it.IsFile() {
				return key{}
			}
			return keyOf(it)
		}
	}
	m.pair(true, symbols(func(it *Item) key {
		return key{kind: it.kind(), scope: it.Path + "\x00" + it.owner(), digest: uint64(it.shape)}
	}), offer(graph.Usual, "the same text under another name, in the same place"))
	m.pair(true, symbols(func(it *Item) key {
		if it.sketch[0] == 0 { // too short to be known again elsewhere
			return key{}
		}
		return key{kind: it.kind(), digest: uint64(it.shape)}
	}), offer(graph.Probable, "the same text but for the name, in another place"))
	m.pair(true, symbols(func(it *Item) key {
		return key{kind: it.kind(), name: it.Local, scope: string(it.Lang.Family())}
	}), offer(graph.Plausible, "the same name in another file, with other text"))
	m.guessEdited(offer(graph.Possible, "similar text under another name, in the same file"))
	m.guessSchema(offer)
}

// guessSchema links tables with the same columns, and columns of one table with the same definition.
func (m *matcher) guessSchema(offer func(grade graph.Grade, reason string) func(before, after *Item) bool) {
	columns := map[string]uint64{}
	for _, it := range slices.Concat(m.old, m.now) {
		if it.Kind == "column" {
			columns[it.owner()] += xxh3.HashString(it.Name[len(it.owner()):])
		}
	}
	m.pair(true, func(it *Item) key {
		if it.Kind != "table" || columns[it.Name] == 0 {
			return key{}
		}
		return key{kind: it.Kind, digest: columns[it.Name]}
	}, offer(graph.Probable, "one table went and one with the same columns came"))
	m.pair(true, func(it *Item) key {
		if it.Kind != "column" {
			return key{}
		}
		return key{kind: it.Kind, scope: it.owner(), signature: it.Signature}
	}, offer(graph.Possible, "one column went and one of the same definition came"))
}

// guessEdited links symbols of one file that resemble each other and nothing else.
func (m *matcher) guessEdited(offer func(before, after *Item) bool) {
	const mostCandidates = 200 // past this a file was rewritten, and the search is quadratic
	place := func(it *Item) key { return key{kind: it.kind(), scope: it.Path} }
	candidates := map[key][]*Item{}
	for _, it := range m.now {
		candidates[place(it)] = append(candidates[place(it)], it)
	}
	likeness := map[*Item]key{}
	for _, before := range m.old {
		if near := candidates[place(before)]; len(near) <= mostCandidates {
			for _, after := range near {
				if before.resembles(after.fingerprint) {
					likeness[after] = key{kind: after.kind(), name: after.Name, scope: after.Path}
					likeness[before] = likeness[after]
					break
				}
			}
		}
	}
	m.pair(true, func(it *Item) key { return likeness[it] }, offer)
}
