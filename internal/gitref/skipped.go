package gitref

import (
	"context"
	"os"
	"path/filepath"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/git"
)

// IDs returns, by path, git's names for the files of a commit that a walk would list.
func IDs(ctx context.Context, r *git.Repo, c *corpus.Corpus, commit string) (map[string]string, error) {
	blobs, err := list(ctx, r, c, commit, "")
	ids := make(map[string]string, len(blobs))
	for _, b := range blobs {
		if c.Lists(b.path) {
			ids[b.path] = b.id
		}
	}
	return ids, err
}

// DiffSkipped returns the skipped files whose bytes on the disk are not those of a commit, and those for which that
// cannot be told: a secret is never opened. Files that the commit lacks are left out.
func DiffSkipped(ctx context.Context, r *git.Repo, c *corpus.Corpus, commit string, skipped map[string]corpus.Entry) (differ, unsure []string, err error) {
	blobs, err := list(ctx, r, c, commit, "")
	var suspects []blob
	opened := map[string]bool{}
	for _, b := range blobs {
		e, ok := skipped[b.path]
		if !ok || e.Skip == corpus.SkipAbsent || ctx.Err() != nil {
			continue
		}
		var content []byte
		if target, err := os.Readlink(filepath.Join(c.Root, b.path)); err == nil {
			content = []byte(filepath.ToSlash(target))
		} else if e.Skip != corpus.SkipSpecial && e.Stat.Size <= c.Settings.MaxFileBytes {
			content = c.Head(b.path, e.Stat.Size+1)
		}
		if opened[b.path] = content != nil; content == nil || !names(b.id, content) {
			suspects = append(suspects, b)
		}
	}
	vouched := map[string]bool{}
	for _, path := range unchanged(ctx, suspects, nil) {
		vouched[path] = true
	}
	for _, b := range suspects {
		switch {
		case vouched[b.path]:
		case opened[b.path]:
			differ = append(differ, b.path)
		default:
			unsure = append(unsure, b.path)
		}
	}
	return differ, unsure, err
}
