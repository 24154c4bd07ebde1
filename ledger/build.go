package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sworn-index/sworn/frameworks"
	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/parallel"
	"github.com/sworn-index/sworn/internal/search"
	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ledger/archive"
)

// Progress says how far a stage of work has come.
type Progress struct {
	Stage       string
	Done, Total int
}

// Request says how to bring the index up to date.
type Request struct {
	// Full starts over. Paths, if any, are the only files or folders to take in.
	Full  bool
	Paths []string
	// Progress, if set, is called from any goroutine, one at a time.
	Progress func(Progress)
}

// Outcome is what an update did.
type Outcome struct {
	Revision
	// New is set when a revision was made. Files counts those that changed, and Resolved those whose edges were worked out.
	New             bool
	Files, Resolved int
	Symbols         SymbolCounts
	// Unmatched lists the requested paths that name no file of the corpus, old or new.
	Unmatched []string
	// listing is the disk as a small update found it.
	listing []corpus.Entry
}

// smallUpdate is the number of files, read or resolved, up to which an update takes about as long as a query.
const smallUpdate = 64

// build is one update in the making.
type build struct {
	Request
	corpus *corpus.Corpus
	// settings is the digest of the corpus's.
	settings uint64
	tx       *store.Tx
	// text fills the text index meanwhile. A draft has none.
	text   *search.Writer
	models *model.Set
	// previous is the revision before, if one can be read. base is the same, unless this build starts over.
	previous, base *View
	stages         []Stage
	stageStart     time.Time
	// originals has the true text of the files with masks, once all files have been read.
	originals *originals
	// holdsCode is set when all the code that is parsed stays in lowered form.
	holdsCode bool

	mu sync.Mutex
	// files holds, by path, each file that differs from base's; nil for one that is gone.
	files map[string]*File
	fresh map[string]*parsed
	// outlines holds those of the fresh files, for the archive.
	outlines map[string]store.Record
	dirty    []key.Key
	// everything is set when all files must be resolved.
	everything bool
	outcome    Outcome
}

func newBuild(c *corpus.Corpus, previous *View, request Request) *build {
	b := &build{
		Request: request, corpus: c, settings: c.Settings.Digest(), models: frameworks.With(c.Settings.ModelFiles),
		previous: previous, stageStart: time.Now(),
		files: map[string]*File{}, fresh: map[string]*parsed{}, outlines: map[string]store.Record{},
	}
	if previous != nil && !request.Full && previous.Settings == b.settings {
		b.base = previous
	}
	return b
}

// Update makes a revision of the corpus as it is now, unless that is the current one. An index
// that is damaged or of another format is built anew; a damaged archive is set aside.
func (l *Ledger) Update(ctx context.Context, c *corpus.Corpus, request Request) (*Outcome, error) {
	unlock, err := l.Store.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := l.purge(ctx, c); err != nil {
		return nil, err
	}
	const mostRepairs = 2 // one for each file
	for repairs := 0; ; repairs++ {
		outcome, err := l.update(ctx, c, request)
		switch {
		case repairs < mostRepairs && NeedsRebuild(err):
			err = l.Store.Discard()
		case repairs < mostRepairs && errors.Is(err, archive.ErrDamaged):
			err = archive.SetAside(l.Store.Dir)
		default:
			return outcome, err
		}
		if err != nil {
			return nil, fmt.Errorf("repairing the store: %w", err)
		}
	}
}

func (l *Ledger) update(ctx context.Context, c *corpus.Corpus, request Request) (*Outcome, error) {
	// The archive comes first: if it is of a newer format, so may the index be, and both must stay.
	history, err := archive.Create(l.Store.Dir)
	if err != nil {
		return nil, err
	}
	defer history.Close()
	if request.Full {
		if err := cmp.Or(history.Verify(ctx), l.Store.Verify(ctx)); err != nil {
			return nil, err
		}
	}
	previous, err := l.View()
	if err != nil {
		return nil, err
	}
	defer previous.Release()
	if err := catchUp(history, c.Settings, previous); err != nil {
		return nil, err
	}
	b := newBuild(c, previous, request)
	if err := b.update(ctx, l, history); err != nil {
		return nil, err
	}
	if b.outcome.New {
		l.forgetPending()
	}
	return &b.outcome, nil
}

func (b *build) update(ctx context.Context, l *Ledger, history *archive.Archive) error {
	listing, err := b.corpus.Walk(ctx)
	if err != nil {
		return err
	}
	suspects := b.requested(sweep(listing, b.base))
	b.endStage("walk")
	defer func() {
		if b.base != nil && len(suspects)+b.outcome.Resolved <= smallUpdate {
			b.outcome.listing = listing
		}
	}()
	if len(suspects) == 0 && b.base != nil {
		b.outcome.Revision = b.base.Revision
		return nil
	}
	if b.tx, err = l.Store.Begin(b.base == nil); err != nil {
		return err
	}
	defer b.tx.Close()
	b.text = l.Search.Begin(ctx, b.base == nil)
	defer b.text.Close()
	next, err := b.run(ctx, suspects)
	if err != nil {
		return err
	}
	b.tx.Spill()
	b.settleText(ctx, next)
	return b.commit(ctx, next, history)
}

// requested keeps the suspects that lie under the request's paths, and those with masks, whose earlier text is lost.
func (b *build) requested(suspects []suspect) []suspect {
	if b.base == nil || len(b.Paths) == 0 {
		return suspects
	}
	under := func(file, path string) bool { return path == "." || path == file || strings.HasPrefix(file, path+"/") }
	for _, path := range b.Paths {
		if !slices.ContainsFunc(suspects, func(s suspect) bool { return under(s.path(), path) }) &&
			!slices.ContainsFunc(b.base.Paths(), func(file string) bool { return under(file, path) }) {
			b.outcome.Unmatched = append(b.outcome.Unmatched, path)
		}
	}
	return slices.DeleteFunc(suspects, func(s suspect) bool {
		return !b.base.IsMasked(s.path()) && !slices.ContainsFunc(b.Paths, func(path string) bool { return under(s.path(), path) })
	})
}

// run does all the work, and returns a view of it that lasts as long as the transaction.
func (b *build) run(ctx context.Context, suspects []suspect) (*View, error) {
	b.holdsCode = fitsBudget(suspects)
	if err := b.stage(ctx, "parse", len(suspects), func(i int) { b.take(suspects[i]) }); err != nil {
		return nil, err
	}
	b.text.Seal()
	b.tx.Spill()
	next := newView(nil, Revision{Format: IndexFormat(), Settings: b.settings, Models: b.corpus.Settings.ModelFiles})
	next.Manifest, next.snapshot = b.manifest(), &b.tx.Snapshot
	jobs := b.jobs(next)
	if err := b.stage(ctx, "resolve", len(jobs), func(i int) { jobs[i]() }); err != nil {
		return nil, err
	}
	if b.base == nil && b.previous != nil {
		b.countLost(next.Manifest)
	}
	if b.previous != nil && b.previous.Err() != nil {
		return nil, b.previous.Err()
	}
	next.Tree = next.Manifest.tree(next.Models)
	defer b.endStage("postings")
	return next, cmp.Or(next.Err(), b.tx.Flush())
}

func (b *build) stage(ctx context.Context, name string, n int, do func(i int)) error {
	var reporting sync.Mutex
	done := 0
	defer b.endStage(name)
	return parallel.For(ctx, n, func(i int) {
		if do(i); b.Progress != nil {
			reporting.Lock()
			defer reporting.Unlock()
			done++
			b.Progress(Progress{name, done, n})
		}
	})
}

func (b *build) endStage(name string) {
	b.stages = append(b.stages, Stage{name, float64(time.Since(b.stageStart).Microseconds()) / 1000})
	b.stageStart = time.Now()
}

// manifest lays the files that differ over the base's.
func (b *build) manifest() Manifest {
	var m Manifest
	if b.base != nil {
		m = slices.DeleteFunc(slices.Clone(b.base.Manifest), func(f File) bool {
			_, differs := b.files[f.Path]
			return differs
		})
	}
	for _, f := range b.files {
		if f != nil {
			m = append(m, *f)
		}
	}
	slices.SortFunc(m, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return m
}
