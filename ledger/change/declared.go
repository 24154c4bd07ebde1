package change

import (
	"slices"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/ledger/declared"
)

// The kinds of the items that come from files which are not code. OtherFile stands for a whole file that is neither of the others.
const (
	Dependency = "dependency"
	Config     = "config"
	OtherFile  = "file"
)

// OfDeclared outlines what a file declares. The first item stands for the rest of the file, and shows that it was read.
func OfDeclared(path string, f *declared.File) []Item {
	items := make([]Item, 1, 1+len(f.Entries))
	items[0] = Item{Kind: OtherFile, fingerprint: fingerprint{body: f.Rest}}
	for _, e := range f.Entries {
		items = append(items, Item{
			Kind: kindOf(e.Role), Name: e.Name, Local: e.Family, Signature: e.Value, Path: path, Line: e.Line,
			fingerprint: fingerprint{body: e.Digest, shape: uint32(e.Role)},
		})
	}
	return items
}

func kindOf(role declared.Role) string {
	switch role {
	case 0:
		return OtherFile
	case declared.Key:
		return Config
	default:
		return Dependency
	}
}

// KindOfFile returns the kind of a change to a whole file.
func KindOfFile(path string) string { return kindOf(declared.RoleOf(path)) }

// Role returns that of a dependency or a key.
func (it *Item) Role() declared.Role { return declared.Role(it.shape) }

// starts reports whether an outline, which may be nil, begins with an item of a kind.
func (o *Outline) starts(kind string) bool {
	return o != nil && len(o.Items) > 0 && o.Items[0].Kind == kind
}

// matchDeclared pairs the dependencies and keys of one file. Where only one side could be read, it compares none.
// Of a file that came or went, it keeps the dependencies that the project asks for.
func (m *matcher) matchDeclared(f *File) {
	read := f.Before.starts(OtherFile) && f.After.starts(OtherFile)
	unwanted := func(it *Item) bool {
		return it.Kind == OtherFile || !read && (f.Before != nil && f.After != nil || it.Role() != declared.Direct && it.Role() != declared.Runtime)
	}
	m.old, m.now = slices.DeleteFunc(m.old, unwanted), slices.DeleteFunc(m.now, unwanted)
	m.pair(false, func(it *Item) key { return key{it.Kind, it.Name, "", it.Signature, it.body} }, m.edited)
	m.pair(false, func(it *Item) key { return key{kind: it.Kind, name: it.Name, digest: it.body} }, m.edited)
	m.pair(false, func(it *Item) key { return key{kind: it.Kind, name: it.Name, signature: it.Signature} }, m.edited)
	m.pair(false, func(it *Item) key { return key{kind: it.Kind, name: it.Name} }, m.edited)
	m.pair(true, func(it *Item) key { return key{name: it.Local} }, m.edited)
}

// WithFiles adds a change of the whole file for each that differs, is neither parsed code nor prose, and whose
// difference the changes do not account for.
func WithFiles(changes []Change, files []File) []Change {
	told := map[string]bool{}
	for _, c := range changes {
		for _, it := range [...]*Item{c.Before, c.After} {
			if it != nil {
				told[it.Path] = true
			}
		}
	}
	for _, f := range files {
		category, _ := corpus.Classify(f.Path)
		if IsAnalysis(f.Path) || category == corpus.Document && !declared.IsManifest(f.Path) || f.Before.starts(Symbol) || f.After.starts(Symbol) {
			continue
		}
		before, after := f.Before.starts(OtherFile), f.After.starts(OtherFile)
		if told[f.Path] && before == after && (!before || f.Before.Items[0].body == f.After.Items[0].body) {
			continue
		}
		it := &Item{Kind: KindOfFile(f.Path), Name: f.Path, Path: f.Path, Line: 1}
		c := Change{What: Body, Before: it, After: it}
		switch {
		case f.Before == nil:
			c.What, c.Before = Added, nil
		case f.After == nil:
			c.What, c.After = Removed, nil
		}
		changes = append(changes, c)
	}
	return changes
}

// SkippedPath is where the archive holds the sizes and times of the files that a revision did not read. Compare passes over it.
const SkippedPath = "/skipped"
