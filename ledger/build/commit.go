package build

import (
	"context"
	"time"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/git"
	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ledger/archive"
	"github.com/sworn-index/sworn/ledger/change"
)

// commit numbers what was built, archives it, and only then makes it the revision that answers.
// A writer that dies between the two leaves a revision that only the archive has: a true state
// of the disk, whose number the next writer takes up if the files are still the same.
func (b *builder) commit(ctx context.Context, next *ledger.View, history *archive.Archive) error {
	now := time.Now()
	next.Time, next.Stages, next.Commit = now.UTC(), b.stages, git.Head(ctx, b.corpus.Root)
	last, err := history.Latest()
	if err != nil {
		return err
	}
	b.outcome.New = b.previous == nil || b.previous.Tree != next.Tree || b.previous.Settings != next.Settings
	switch {
	case !b.outcome.New && b.base != nil:
		next.Revision = b.previous.Revision
	case !b.outcome.New:
		next.Number, next.Time, next.Commit = b.previous.Number, b.previous.Time, b.previous.Commit
	case last.Tree == next.Tree && last.Settings == next.Settings:
		next.Number, next.Time, next.Commit = last.Number, last.Time, last.Commit
	default:
		next.Number = last.Number + 1
		if err := record(history, b.corpus.Settings, next, b.outlines); err != nil {
			return err
		}
		b.endStage("archive")
		next.Stages = b.stages
	}
	next.Stamp = now.UnixNano()
	b.outcome.Revision = next.Revision
	return next.Publish(b.tx)
}

// catchUp archives the current revision, which may be nil, if the archive was lost or is an older copy.
func catchUp(history *archive.Archive, settings *corpus.Settings, current *ledger.View) error {
	last, err := history.Latest()
	if current == nil || err != nil || last.Number >= current.Number {
		return err
	}
	return record(history, settings, current, nil)
}

// record appends a revision to the archive. ready holds outlines that need not be made again.
func record(history *archive.Archive, settings *corpus.Settings, v *ledger.View, ready map[string]store.Record) error {
	hashes, err := v.Hashes()
	if err != nil {
		return err
	}
	skipped := v.Skipped()
	hashes[change.SkippedPath] = skipped.Hash()
	packed := func(path string) (store.Record, error) {
		if path == change.SkippedPath {
			return archive.Pack(skipped), nil
		}
		if record := ready[path]; record != nil {
			return record, nil
		}
		o, err := v.Outline(path)
		return archive.Pack(o), err
	}
	return history.Append(
		archive.Revision{Number: v.Number, Tree: v.Tree, Settings: v.Settings, Analyser: v.Format, Time: v.Time, Commit: v.Commit}, hashes, packed,
		archive.Retention{Revisions: settings.Archive.KeepRevisions, Age: time.Duration(settings.Archive.KeepDays) * 24 * time.Hour})
}
