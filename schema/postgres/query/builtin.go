package query

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/schema/catalog"
)

//go:embed builtin.tsv.gz
var packed []byte

// The major versions that the table describes.
const oldest, newest = 13, 18

// entry is a row of the table. Its details are the columns after the name in internal/pgtables/dump.sql.
type entry struct {
	versions  uint
	extension string
	details   []string
}

type entryKey struct{ kind, name string }

var builtin = sync.OnceValue(func() map[entryKey][]entry {
	entries := map[entryKey][]entry{}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		panic(err)
	}
	text, _ := io.ReadAll(unpacked)
	for line := range strings.Lines(string(text)) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		versions, _ := strconv.Atoi(cells[0])
		key := entryKey{cells[1], cells[3]}
		entries[key] = append(entries[key], entry{uint(versions), cells[2], cells[4:]})
	}
	return entries
})

func (e entry) flag(i int) bool { return e.details[i] == "t" }

func (e entry) since() catalog.Version {
	return catalog.Version(strconv.Itoa(oldest + bits.TrailingZeros(e.versions)))
}

func major(v catalog.Version) int {
	whole, _, _ := strings.Cut(string(v), ".")
	number, _ := strconv.Atoi(whole)
	return min(max(number, oldest), newest)
}

// version returns the server's major version or, where that is not known, the newest.
func (k *Checker) version() int {
	if k.Catalog.Version == "" {
		return newest
	}
	return major(k.Catalog.Version)
}

// entriesIn returns the objects of a name that a version has, with the installed extensions.
func (k *Checker) entriesIn(version int, kind, name string) (found []entry) {
	for _, e := range builtin()[entryKey{kind, name}] {
		if e.versions>>(version-oldest)&1 != 0 && (e.extension == "" || k.installed(e.extension)) {
			found = append(found, e)
		}
	}
	return found
}

func (k *Checker) entries(kind, name string) []entry { return k.entriesIn(k.version(), kind, name) }

// dated finds an object, and reports it if only newer servers have it.
func (k *Checker) dated(kind, name string) (entry, bool) {
	found := k.entries(kind, name)
	if len(found) == 0 {
		found = k.entriesIn(newest, kind, name)
	}
	if len(found) == 0 {
		return entry{}, false
	}
	all := found[0]
	for _, e := range builtin()[entryKey{kind, name}] {
		all.versions |= e.versions
	}
	k.needs(all.since(), "the "+kind+" "+name)
	return found[0], true
}

// needs is Needs, but for what is as old as the table, which says nothing of earlier servers.
func (k *Checker) needs(since catalog.Version, form string) {
	if major(since) > oldest {
		k.Needs(since, form)
	}
}

// provider returns advice to install the extension that has an object, if one does.
func (k *Checker) provider(kind, name string) []string {
	for _, e := range builtin()[entryKey{kind, name}] {
		if e.extension != "" && !k.installed(e.extension) {
			return []string{"CREATE EXTENSION IF NOT EXISTS " + catalog.Postgres.Quote(e.extension)}
		}
	}
	return nil
}

// builtinNames lists the objects of a kind, sorted.
func (k *Checker) builtinNames(kind string) (names []string) {
	for key := range builtin() {
		if key.kind == kind && len(k.entries(kind, key.name)) > 0 {
			names = append(names, key.name)
		}
	}
	slices.Sort(names)
	return names
}

func split(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

// spelt reads a type of the table, such as "text[]".
func spelt(name string) Type {
	name, array := strings.CutSuffix(name, "[]")
	return Type{Name: name, Array: array}
}

// speltColumns reads a list such as "key:text,value:json".
func speltColumns(list string) (columns []Column) {
	for _, pair := range split(list) {
		name, t, _ := strings.Cut(pair, ":")
		columns = append(columns, Column{name, spelt(t)})
	}
	return columns
}

func volatilityOf(letter string) Volatility {
	return Volatility(max(strings.Index("isv", letter), 0))
}

// Extension reports whether an extension is one that comes with the server, whose objects are known, and which others it requires.
func Extension(name string) (requires []string, known bool) {
	for _, e := range builtin()[entryKey{"extension", name}] {
		return split(e.details[0]), true
	}
	return nil, false
}

// Setting reports whether the server has a run-time parameter of this name.
func Setting(name string) bool { return len(builtin()[entryKey{"setting", strings.ToLower(name)}]) > 0 }
