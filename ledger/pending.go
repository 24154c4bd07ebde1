package ledger

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/internal/wire"
)

// PendingFile is where queries leave what they learnt of files that differ from the revision.
// It is only a cache: it is replaced by a rename, without a lock, and ignored when it is amiss.
const PendingFile = "pending.cache"

// finding is what a look at one suspect came to.
type finding struct {
	// stat, young, skip and hash are as in File; all are zero for a file that is gone.
	stat  corpus.Stat
	young bool
	skip  string
	hash  uint64
	// status is "" for a file that was only touched.
	status  Status
	symbols SymbolCounts
	entries int
}

// findings are by path. Once shared they are never changed.
type findings map[string]finding

// cacheKey covers all that findings depend on, beside the files themselves.
func cacheKey(c *corpus.Corpus, v *View) string {
	return fmt.Sprint(v.Format, v.Tree, v.Settings, c.Settings.Digest(), c.Root)
}

// remembered is the findings that this process last used.
type remembered struct {
	key string
	findings
}

func (l *Ledger) recall(key string) findings {
	if last := l.pending.Load(); last != nil && last.key == key {
		return last.findings
	}
	found := readFindings(filepath.Join(l.Store.Dir, PendingFile), key)
	l.pending.Store(&remembered{key, found})
	return found
}

func readFindings(path, key string) findings {
	record, err := os.ReadFile(path)
	if err == nil {
		record, err = store.Record(record).Unpack()
	}
	r := wire.NewReader(record)
	if err != nil || r.String() != key {
		return nil
	}
	found := findings{}
	for range r.Len() {
		path := r.String()
		found[path] = finding{
			stat:  corpus.Stat{Size: r.Int(), Mtime: r.Int(), Ctime: r.Int(), Inode: r.Uint()},
			young: r.Bool(), skip: r.String(), hash: r.Hash(), status: Status(r.String()),
			symbols: SymbolCounts{int(r.Uint()), int(r.Uint()), int(r.Uint())}, entries: int(r.Uint()),
		}
	}
	if r.Err() != nil {
		return nil
	}
	return found
}

// remember keeps findings for later queries. A failure costs those some time, and nothing else.
func (l *Ledger) remember(key string, found findings) {
	l.pending.Store(&remembered{key, found})
	var w wire.Writer
	w.Text(key)
	w.Len(len(found))
	for _, path := range slices.Sorted(maps.Keys(found)) {
		f := found[path]
		w.Text(path)
		for _, n := range [...]int64{f.stat.Size, f.stat.Mtime, f.stat.Ctime} {
			w.Int(n)
		}
		w.Uint(f.stat.Inode)
		w.Bool(f.young)
		w.String(f.skip)
		w.Hash(f.hash)
		w.String(string(f.status))
		for _, n := range [...]int{f.symbols.Added, f.symbols.Modified, f.symbols.Removed, f.entries} {
			w.Len(n)
		}
	}
	draft, err := os.CreateTemp(l.Store.Dir, PendingFile+".*")
	if err != nil {
		return
	}
	_, err = draft.Write(store.Pack(w.Bytes()))
	if draft.Close() != nil || err != nil || os.Rename(draft.Name(), filepath.Join(l.Store.Dir, PendingFile)) != nil {
		_ = os.Remove(draft.Name())
	}
}

// ForgetPending removes the cache of an earlier revision, and what killed queries left of theirs.
func (l *Ledger) ForgetPending() {
	entries, _ := os.ReadDir(l.Store.Dir) // what stays is ignored for its key
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), PendingFile) {
			_ = os.Remove(filepath.Join(l.Store.Dir, e.Name()))
		}
	}
}
