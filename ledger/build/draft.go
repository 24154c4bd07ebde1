package build

import (
	"context"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/git"
	"github.com/sworn-index/sworn/internal/gitref"
	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ledger"
)

// DraftOfDisk returns the index that an update would make now, built in memory: it takes no
// lock and writes nothing. base may be nil; if not, only what differs from it is worked out,
// and the draft can be read until base is released. A draft itself is not released.
func DraftOfDisk(ctx context.Context, c *corpus.Corpus, base *ledger.View, progress func(ledger.Progress)) (*ledger.View, error) {
	b := newBuild(c, base, Request{Progress: progress})
	listing, err := c.Walk(ctx)
	if err != nil {
		return nil, err
	}
	return b.draft(ctx, ledger.Sweep(listing, b.base))
}

// DraftOfCommit returns the index of a commit under today's settings, laid over the DraftOfDisk.
func DraftOfCommit(ctx context.Context, c *corpus.Corpus, disk *ledger.View, repo *git.Repo, commit string) (*ledger.View, error) {
	changes, err := gitref.DiffDisk(ctx, repo, c, commit)
	if err != nil {
		return nil, err
	}
	return DraftBefore(ctx, c, disk, changes)
}

// DraftBefore returns the index as it was before some changes, laid over that of the disk.
func DraftBefore(ctx context.Context, c *corpus.Corpus, disk *ledger.View, changes []gitref.Change) (*ledger.View, error) {
	var suspects []ledger.Suspect
	for _, f := range changes {
		if f.Unread != "" && f.Before == nil {
			continue
		}
		s := ledger.Suspect{Old: disk.Manifest.Find(f.Path), Text: f.Before}
		if f.Before != nil {
			s.Entry = &corpus.Entry{Path: f.Path}
		}
		if s.Old != nil || s.Entry != nil {
			suspects = append(suspects, s)
		}
	}
	return newBuild(c, disk, Request{}).draft(ctx, suspects)
}

func (b *builder) draft(ctx context.Context, suspects []ledger.Suspect) (*ledger.View, error) {
	if b.base != nil && len(suspects) == 0 {
		return b.base, nil
	}
	b.tx = store.Draft(func(part store.Part, unit store.Unit) ([]byte, error) {
		if b.base == nil {
			return nil, nil
		}
		return b.base.Record(part, unit), b.base.Err()
	})
	return b.run(ctx, suspects)
}
