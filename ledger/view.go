package ledger

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sworn-index/sworn/frameworks"
	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/lang"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/shipped"
	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ledger/change"
)

// View reads one revision, lazily, and keeps what it has decoded. It is safe for concurrent
// use. Its methods return nothing for what cannot be read: check Err before trusting an answer.
type View struct {
	Revision
	Manifest Manifest

	header   []byte
	graph    *graph.Graph
	program  *resolve.Program
	paths    func() []string
	pathOf   func() map[graph.FileID]string
	tracked  func() map[string]*change.Outline
	buckets  graph.Cache[int, store.Bucket]
	code     graph.Cache[string, *ir.File]
	headers  graph.Cache[string, *ir.File]
	mentions graph.Cache[[2]string, []Mention]
	facts    graph.Cache[store.Unit, []analysis.Fact]
	ships    graph.Cache[string, bool]
	quoted   graph.Cache[quote, string]
	swept    atomic.Pointer[swept]
	err      atomic.Pointer[error]

	// A snapshot is open only while somebody reads, so that an idle server holds up no checkpoint.
	mu       sync.RWMutex
	snapshot *store.Snapshot
	readers  int
}

func newView(header []byte, revision Revision) *View {
	v := &View{header: header, Revision: revision}
	v.graph, v.program = graph.New(records{v}), resolve.NewProgram(v, lang.Rules, frameworks.With(revision.Models))
	v.paths = sync.OnceValue(func() []string { return v.Manifest.Paths() })
	v.tracked = sync.OnceValue(v.track)
	v.pathOf = sync.OnceValue(func() map[graph.FileID]string {
		paths := make(map[graph.FileID]string, len(v.Manifest))
		for _, path := range v.Paths() {
			paths[graph.FileOf(path)] = path
		}
		return paths
	})
	return v
}

// ViewOf returns a view of what a build has written so far. It lasts as long as the transaction, and is not released.
func ViewOf(tx *store.Tx, models []model.File, settings uint64, manifest Manifest) *View {
	v := newView(nil, Revision{Format: IndexFormat(), Settings: settings, Models: models})
	v.Manifest, v.snapshot = manifest, &tx.Snapshot
	return v
}

// acquire adds a reader, who brings a snapshot of this same revision.
func (v *View) acquire(snapshot *store.Snapshot) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.readers++; v.snapshot == nil {
		v.snapshot = snapshot
	} else {
		snapshot.Close()
	}
}

// Release ends the caller's use of the view, which may be nil.
func (v *View) Release() {
	if v == nil {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.readers--; v.readers == 0 {
		v.snapshot.Close()
		v.snapshot = nil
	}
}

// Err returns the first failure to read the index.
func (v *View) Err() error {
	if err := v.err.Load(); err != nil {
		return *err
	}
	return nil
}

// Fail notes a failure to read the index, for Err.
func (v *View) Fail(err error) {
	if err != nil {
		v.err.CompareAndSwap(nil, &err)
	}
}

func (v *View) read(get func(*store.Snapshot) ([]byte, error)) []byte {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if v.snapshot == nil {
		v.Fail(errors.New("the index was read after its release"))
		return nil
	}
	record, err := get(v.snapshot)
	v.Fail(err)
	return record
}

// Record returns a stored record, or nil.
func (v *View) Record(part store.Part, unit store.Unit) []byte {
	return v.read(func(s *store.Snapshot) ([]byte, error) { return s.Get(part, unit) })
}

// Decoded reads and decodes a record; the zero T stands for none.
func Decoded[T any](v *View, part store.Part, unit store.Unit, decode func([]byte) (T, error)) (value T) {
	record := v.Record(part, unit)
	if record == nil {
		return value
	}
	whole, err := decode(record)
	if err != nil {
		v.Fail(fmt.Errorf("%w: %w", store.ErrDamaged, err))
		return value
	}
	return whole
}

// UnitOf returns the unit under which a file's records are stored.
func UnitOf(path string) store.Unit { return store.Unit(graph.FileOf(path)) }

// Posted lists the units that are posted under a key.
func (v *View) Posted(k key.Key) []store.Unit {
	return v.buckets.Get(store.BucketOf(k), func() store.Bucket {
		return v.read(func(s *store.Snapshot) ([]byte, error) { return s.Bucket(k) })
	}).Units(k)
}

// Graph returns the revision's code graph.
func (v *View) Graph() *graph.Graph { return v.graph }

// Program returns the revision's code, for what is computed only when asked.
func (v *View) Program() *resolve.Program { return v.program }

// Paths lists the files that were read.
func (v *View) Paths() []string { return v.paths() }

// PathOf returns the path of a file, or "".
func (v *View) PathOf(file graph.FileID) string { return v.pathOf()[file] }

// Text returns a file as it was indexed, with its secrets masked, or nil.
func (v *View) Text(path string) []byte { return v.Record(store.Text, UnitOf(path)) }

// File returns the lowered code of a file's Text, or nil.
func (v *View) File(path string) *ir.File {
	if f := v.Manifest.Find(path); f == nil || f.Lang == "" {
		return nil
	}
	return v.code.Get(path, func() *ir.File { return Decoded(v, store.Code, UnitOf(path), ir.Decode) })
}

// Header returns what ir.DecodeHeader reads of a file's code, or nil.
func (v *View) Header(path string) *ir.File {
	return v.headers.Get(path, func() *ir.File { return Decoded(v, store.Code, UnitOf(path), ir.DecodeHeader) })
}

// Providers lists, sorted, the files that are listed under a key.
func (v *View) Providers(k key.Key) []string {
	var paths []string
	for _, unit := range v.Posted(k) {
		if path := v.PathOf(graph.FileID(unit)); path != "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Facts returns the facts of the units that are posted under a key, unit by unit in order of path.
func (v *View) Facts(k key.Key) []analysis.Fact {
	units := v.Posted(k)
	slices.SortStableFunc(units, func(a, b store.Unit) int {
		return strings.Compare(v.PathOf(graph.FileID(a)), v.PathOf(graph.FileID(b)))
	})
	var facts []analysis.Fact
	for _, unit := range units {
		facts = append(facts, v.facts.Get(unit, func() []analysis.Fact { return Decoded(v, store.Facts, unit, analysis.Decode) })...)
	}
	return facts
}

// records is a View as its graph reads it.
type records struct{ *View }

func (r records) Symbols(file graph.FileID) []graph.Symbol {
	return Decoded(r.View, store.Symbols, store.Unit(file), graph.DecodeSymbols)
}

func (r records) Edges(file graph.FileID) []graph.Edge {
	return Decoded(r.View, store.Edges, store.Unit(file), graph.DecodeEdges)
}

func (r records) Posted(k key.Key) []graph.FileID {
	var files []graph.FileID
	for _, unit := range r.View.Posted(k) {
		files = append(files, graph.FileID(unit))
	}
	return files
}

// Ships reports whether a file is part of the product, and no test.
func (v *View) Ships(path string) bool {
	return v.ships.Get(path, func() bool {
		return shipped.Is(func(word string) []string { return v.Providers(key.Mark(word)) }, path)
	})
}

// ReadBy turns a key into the one under which its readers are posted.
func ReadBy(k key.Key) key.Key { return ^k }
