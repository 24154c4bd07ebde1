package ledger

import (
	"context"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/git"
	"github.com/sworn-index/sworn/internal/gitref"
	"github.com/sworn-index/sworn/internal/store"
)

// DraftOfDisk returns the index that an update would make now, built in memory: it takes no
// lock and writes nothing. base may be nil; if not, only what differs from it is worked out,
// and the draft can be read until base is released. A draft itself is not released.
func DraftOfDisk(ctx context.Context, c *corpus.Corpus, base *View, progress func(Progress)) (*View, error) {
	b := newBuild(c, base, Request{Progress: progress})
	listing, err := c.Walk(ctx)
	if err != nil {
		return nil, err
	}
	return b.draft(ctx, sweep(listing, b.base))
}

// DraftOfCommit returns the index of a commit under today's settings, laid over the DraftOfDisk.
func DraftOfCommit(ctx context.Context, c *corpus.Corpus, disk *View, repo *git.Repo, commit string) (*View, error) {
	changes, err := gitref.DiffDisk(ctx, repo, c, commit)
	if err != nil {
		return nil, err
	}
	var suspects []suspect
	for _, f := range changes {
		if f.Unread != "" && f.Before == nil {
			continue
		}
		s := suspect{old: disk.Manifest.Find(f.Path), text: f.Before}
		if f.Before != nil {
			s.entry = &corpus.Entry{Path: f.Path}
		}
		if s.old != nil || s.entry != nil {
			suspects = append(suspects, s)
		}
	}
	return newBuild(c, disk, Request{}).draft(ctx, suspects)
}

func (b *build) draft(ctx context.Context, suspects []suspect) (*View, error) {
	if b.base != nil && len(suspects) == 0 {
		return b.base, nil
	}
	b.tx = store.Draft(func(part store.Part, unit store.Unit) ([]byte, error) {
		if b.base == nil {
			return nil, nil
		}
		return b.base.record(part, unit), b.base.Err()
	})
	return b.run(ctx, suspects)
}
