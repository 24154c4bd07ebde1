package change

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
)

// What names a kind of change.
type What string

// The kinds of change. Signature also stands for a new state of anything but a symbol.
const (
	Added     What = "added"
	Removed   What = "removed"
	Signature What = "signature"
	Body      What = "body"
	Moved     What = "moved"
	Renamed   What = "renamed"
)

// Change is one difference. Before is nil for what was added, and After for what was removed.
// A guessed rename or move stands beside the removal and the addition that it links.
type Change struct {
	What          What
	Before, After *Item
	Doubt         *graph.Doubt
	// Steps are those that a migration gained, or the one that dropped or renamed a table or column.
	Steps []*Step
}

// Item returns the item as it is, or else as it was.
func (c *Change) Item() *Item {
	if c.After != nil {
		return c.After
	}
	return c.Before
}

// File is a file or an analysis in two states. Its outline is nil in one that lacks it.
type File struct {
	Path          string
	Before, After *Outline
}

// Compare finds the changes in some files, in a fixed order.
func Compare(files []File) []Change {
	all := &matcher{}
	doubts, steps := map[*Item]string{}, map[*Item][]*Step{}
	for _, f := range files {
		if f.Path == EditionsPath || f.Path == SkippedPath {
			continue
		}
		m := &matcher{old: itemsOf(f.Before), now: itemsOf(f.After)}
		if doubt := f.Doubt(); doubt != "" {
			for _, it := range slices.Concat(m.old, m.now) {
				doubts[it] = doubt
			}
		}
		switch {
		case IsAnalysis(f.Path):
			m.matchTracked()
			maps.Copy(steps, m.steps)
		case f.Before.starts(OtherFile) || f.After.starts(OtherFile):
			m.matchDeclared(&f)
		default:
			m.matchInPlace()
		}
		all.old, all.now, all.changes = append(all.old, m.old...), append(all.now, m.now...), append(all.changes, m.changes...)
	}
	all.matchMoves()
	for _, it := range all.old {
		all.changes = append(all.changes, Change{What: Removed, Before: it})
	}
	for _, it := range all.now {
		all.changes = append(all.changes, Change{What: Added, After: it})
	}
	all.guess()
	for i := range all.changes {
		c := &all.changes[i]
		for _, it := range [...]*Item{c.Before, c.After} {
			if it != nil && it.Doubt+doubts[it] != "" {
				c.Doubt = c.Doubt.Weaker(graph.Plausible.Because(it.Doubt + doubts[it]))
			}
		}
		c.explain(steps[c.Item()])
	}
	return all.changes
}

// Doubt says why the file's changes may not be as they seem, or is "".
func (f *File) Doubt() string {
	for _, o := range [...]*Outline{f.After, f.Before} {
		if o != nil && o.Doubt != "" {
			return o.Doubt
		}
	}
	return ""
}

func itemsOf(o *Outline) []*Item {
	if o == nil {
		return nil
	}
	items := make([]*Item, len(o.Items))
	for i := range o.Items {
		items[i] = &o.Items[i]
	}
	return items
}

// matcher pairs items of two states by ever looser keys. old and now hold those not yet paired.
type matcher struct {
	old, now []*Item
	changes  []Change
	// steps holds the Steps of each item's changes.
	steps map[*Item][]*Step
}

// key is what paired items share. With the zero key an item takes no part.
type key struct {
	kind, name, scope, signature string
	digest                       uint64
}

// pair removes the items that share a key and that accept takes. Unless only is set, several with one key pair off in order.
func (m *matcher) pair(only bool, keyOf func(*Item) key, accept func(before, after *Item) bool) {
	if len(m.old) == 0 || len(m.now) == 0 {
		return
	}
	waiting, rivals, paired := map[key][]*Item{}, map[key]int{}, map[*Item]bool{}
	for _, it := range m.now {
		k := keyOf(it)
		waiting[k] = append(waiting[k], it)
	}
	delete(waiting, key{})
	for _, it := range m.old {
		if only {
			rivals[keyOf(it)]++
		}
	}
	for _, it := range m.old {
		k := keyOf(it)
		if others := waiting[k]; len(others) > 0 && (!only || len(others) == 1 && rivals[k] == 1) && accept(it, others[0]) {
			paired[it], paired[others[0]], waiting[k] = true, true, others[1:]
		}
	}
	gone := func(it *Item) bool { return paired[it] }
	m.old, m.now = slices.DeleteFunc(m.old, gone), slices.DeleteFunc(m.now, gone)
}

// edited notes how one item changed, if it did.
func (m *matcher) edited(before, after *Item) bool {
	switch {
	case before.Signature != after.Signature || before.SymbolKind != after.SymbolKind || before.Protects != after.Protects || len(Differences(before, after)) > 0:
		m.changes = append(m.changes, Change{What: Signature, Before: before, After: after})
	case before.body != after.body:
		m.changes = append(m.changes, Change{What: Body, Before: before, After: after})
	}
	return true
}

func (it *Item) kind() string { return it.Kind + it.SymbolKind }

// bare returns the name without the parameters that tell overloads apart.
func (it *Item) bare() string {
	if it.Kind != Symbol || it.IsFile() || !strings.HasSuffix(it.Name, ")") {
		return it.Name
	}
	return it.Name[:max(strings.LastIndexByte(it.Name, '('), 0)]
}

// matchInPlace pairs the items of one file.
func (m *matcher) matchInPlace() {
	m.pair(false, func(it *Item) key { return key{it.kind(), it.Name, "", it.Signature, it.body} }, m.edited)
	m.pair(false, func(it *Item) key { return key{kind: it.kind(), name: it.Name, signature: it.Signature} }, m.edited)
	m.pair(false, func(it *Item) key { return key{kind: it.kind(), name: it.Name} }, m.edited)
	m.pair(true, func(it *Item) key { return key{kind: it.Kind, name: it.bare()} }, m.edited)
	// A file that comes or goes with its symbols is told by those.
	for _, side := range [...]*[]*Item{&m.old, &m.now} {
		if len(*side) > 1 && (*side)[0].IsFile() {
			*side = (*side)[1:]
		}
	}
}

// matchMoves pairs the symbols that left one file and entered another: those that their
// language takes for one and the same, and then those whose name and text are the same.
func (m *matcher) matchMoves() {
	moved := func(before, after *Item) bool {
		m.changes = append(m.changes, Change{What: Moved, Before: before, After: after})
		return m.edited(before, after)
	}
	m.pair(true, func(it *Item) key {
		switch traits := it.Lang.Traits(); {
		case traits.GlobalNames:
			return key{kind: it.kind(), name: it.Name, scope: string(it.Lang)}
		case traits.FolderIsPackage:
			return key{kind: it.kind(), name: it.Name, scope: path.Dir(it.Path) + "/"}
		default:
			return key{}
		}
	}, moved)
	m.pair(true, func(it *Item) key {
		if it.Kind != Symbol {
			return key{}
		}
		return key{it.kind(), it.Local, string(it.Lang.Family()), it.Signature, mix(it.body, uint64(it.shape))}
	}, moved)
}
