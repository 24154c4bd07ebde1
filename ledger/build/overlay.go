package build

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/lang"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ledger"
)

// codeBudget is how many bytes of source a build holds in lowered form, which is some twenty times as large.
// The rest stays packed, and is unpacked for the work that reads it.
var codeBudget int64 = 16 << 20

// fitsBudget reports whether the code among some suspects can all be held.
func fitsBudget(suspects []ledger.Suspect) bool {
	var size int64
	for _, s := range suspects {
		if s.Entry != nil && s.Entry.Skip == "" && lang.Of(s.Entry.Path, nil) != nil {
			size += s.Entry.Stat.Size
		}
	}
	return size <= codeBudget
}

// overlay is the corpus as a build sees it: the files that it has read, laid over the base revision, and none masked.
type overlay struct {
	// next has every file's text and code, and as yet none of the new postings.
	base, next *ledger.View
	originals  *ledger.Originals
	// fresh holds the files that changed; nil for one that is gone.
	fresh  map[string]*parsed
	listed map[key.Key][]string
	merged graph.Cache[key.Key, []string]

	mu      sync.Mutex
	current *epoch
	// folder is that of the last piece of work.
	folder string
}

func (b *builder) overlay(next *ledger.View) *overlay {
	o := &overlay{base: b.base, next: next, fresh: b.fresh, listed: map[key.Key][]string{}}
	unmasked := map[string][]byte{}
	for _, path := range slices.Sorted(maps.Keys(b.fresh)) {
		if p := b.fresh[path]; p != nil {
			for _, k := range p.listed {
				o.listed[k] = append(o.listed[k], path)
			}
			p.listed = nil
			if p.original != nil {
				unmasked[path] = p.original
			}
		}
	}
	o.originals = ledger.NewOriginals(b.corpus, next, o.Providers(ledger.SecretsKey), unmasked, next.Fail)
	b.originals = o.originals
	return o
}

// program returns the program for the next piece of work, on a file in a folder. Once one has unpacked its share of
// code, later work gets a new one, and the old is freed. Work shares no conclusions, so this changes no result.
func (o *overlay) program(folder string) *resolve.Program {
	o.mu.Lock()
	defer o.mu.Unlock()
	budget := codeBudget
	if folder == o.folder { // its files read much the same code
		budget *= 2
	}
	if o.folder = folder; o.current == nil || o.current.unpacked.Load() > budget {
		o.current = &epoch{overlay: o}
		o.current.program = resolve.NewProgram(o.current, lang.Rules, o.next.Program().Models)
	}
	return o.current.program
}

// epoch is an overlay with the code that has been unpacked for one program.
type epoch struct {
	*overlay
	program  *resolve.Program
	code     graph.Cache[string, *ir.File]
	unpacked atomic.Int64
}

func (e *epoch) File(path string) *ir.File {
	p := e.fresh[path]
	if p != nil && p.code != nil {
		return p.code
	}
	return e.code.Get(path, func() *ir.File {
		f := e.next.Manifest.Find(path)
		if f == nil || f.Lang == "" {
			return nil
		}
		e.unpacked.Add(f.Stat.Size)
		if code := e.originals.Code(path); code != nil {
			return code
		}
		return ledger.Decoded(e.next, store.Code, ledger.UnitOf(path), ir.Decode)
	})
}

func (o *overlay) Header(path string) *ir.File {
	if p := o.fresh[path]; p != nil && p.code != nil {
		return p.code
	}
	return o.next.Header(path)
}

func (o *overlay) Paths() []string { return o.next.Paths() }

func (o *overlay) Text(path string) []byte {
	if text := o.originals.Text(path); text != nil {
		return text
	}
	return o.next.Text(path)
}

func (o *overlay) Providers(k key.Key) []string {
	if o.base == nil {
		return o.listed[k]
	}
	return o.merged.Get(k, func() []string {
		kept := slices.DeleteFunc(o.base.Providers(k), func(path string) bool {
			_, changed := o.fresh[path]
			return changed
		})
		return slices.Sorted(slices.Values(append(kept, o.listed[k]...)))
	})
}
