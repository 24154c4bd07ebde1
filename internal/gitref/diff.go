package gitref

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/git"
)

// Change is a file of the corpus that differs between two states. Before and After are its text
// as the corpus decodes it, and nil where it is absent or would be skipped.
type Change struct {
	Path          string
	Before, After []byte
	// Unread is set when the file is there and is not read, to the reason. It may or may not have changed.
	Unread string
}

// Since returns the files that differ between the disk and the commit where HEAD left a ref,
// untracked ones too, and that commit. It is what "diff: REF" means to a user.
func Since(ctx context.Context, c *corpus.Corpus, ref string) (changes []Change, base string, err error) {
	r, err := git.Open(c.Root)
	if err != nil {
		return nil, "", fmt.Errorf("%w, so %q names nothing; run sworn in a clone", err, ref)
	}
	if base, err = r.Base(ctx, ref, "HEAD"); err != nil {
		return nil, "", err
	}
	changes, err = DiffDisk(ctx, r, c, base)
	return changes, base, err
}

// DiffDisk returns, sorted by path, the files that differ between a commit and the disk. Today's
// settings choose the files on both sides. A change of line ends or encoding is none.
func DiffDisk(ctx context.Context, r *git.Repo, c *corpus.Corpus, commit string) ([]Change, error) {
	entries, err := c.Walk(ctx)
	if err != nil {
		return nil, err
	}
	blobs, err := list(ctx, r, c, commit, "")
	if err != nil {
		return nil, err
	}
	atCommit := make(map[string]blob, len(blobs))
	for _, b := range blobs {
		atCommit[b.path] = b
	}
	same, after, unread := map[string]bool{}, map[string][]byte{}, map[string]string{}
	for _, e := range entries {
		if e.Skip == "" && ctx.Err() == nil {
			content, err := c.ReadUnmasked(e.Path)
			if e.Skip = content.Skip; err == nil && e.Skip == "" {
				if same[e.Path] = names(atCommit[e.Path].id, content.Text); !same[e.Path] {
					after[e.Path] = present(content.Text)
				}
			}
		}
		if corpus.Withheld(e) {
			unread[e.Path] = e.Skip
		}
	}
	before, err := texts(ctx, c, slices.DeleteFunc(blobs, func(b blob) bool {
		return same[b.path] || b.link || unread[b.path] == corpus.SkipAbsent || !c.Includes(b.path)
	}))
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	// Git can vouch for a file of which one side is not read, as when the commit holds only an LFS pointer.
	var oneSided []blob
	for path, b := range atCommit {
		if unread[path] != "" || after[path] != nil && before[path] == nil {
			oneSided = append(oneSided, b)
		}
	}
	for _, path := range unchanged(ctx, oneSided, unread) {
		delete(unread, path)
		delete(before, path)
		delete(after, path)
	}
	return differences(before, after, unread), nil
}

// unchanged returns the paths of the blobs that git's index has as they were, and that nobody has written since.
// Where git fails, it vouches for none.
func unchanged(ctx context.Context, blobs []blob, unread map[string]string) (paths []string) {
	byRepo := map[*git.Repo][]blob{}
	for _, b := range blobs {
		byRepo[b.repo] = append(byRepo[b.repo], b)
	}
	for r, own := range byRepo {
		var onDisk []string
		for _, b := range own {
			if unread[b.path] != corpus.SkipAbsent {
				onDisk = append(onDisk, strings.TrimPrefix(b.path, b.under))
			}
		}
		ids, _ := r.Untouched(ctx, onDisk)
		tracked, _ := r.Tracked(ctx)
		for _, t := range tracked {
			if t.Submodule {
				t.Path += "/"
			}
			if unread[own[0].under+t.Path] == corpus.SkipAbsent {
				ids[t.Path] = t.ID
			}
		}
		for _, b := range own {
			if ids[strings.TrimPrefix(b.path, b.under)] == b.id {
				paths = append(paths, b.path)
			}
		}
	}
	return paths
}

// names reports whether id is the name that git gives to a file with these bytes.
func names(id string, content []byte) bool {
	hash := sha1.New()
	if len(id) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil)) == id
}

func differences(before, after map[string][]byte, unread map[string]string) []Change {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	paths = slices.AppendSeq(paths, maps.Keys(unread))
	slices.Sort(paths)
	var changes []Change
	for _, path := range slices.Compact(paths) {
		if was, is := before[path], after[path]; was == nil || is == nil || !bytes.Equal(was, is) {
			changes = append(changes, Change{path, was, is, unread[path]})
		}
	}
	return changes
}
