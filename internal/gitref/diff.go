package gitref

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/sworn-index/sworn/internal/corpus"
)

// Change is a file of the corpus that differs between two states. Before and After are its text
// as the corpus decodes it, and nil where it is absent or would be skipped.
type Change struct {
	Path          string
	Before, After []byte
}

// Since returns the files that differ between the disk and the commit where HEAD left a ref,
// untracked ones too, and that commit. It is what "diff: REF" means to a user.
func Since(ctx context.Context, c *corpus.Corpus, ref string) (changes []Change, base string, err error) {
	r, err := Open(c.Root)
	if err != nil {
		return nil, "", fmt.Errorf("%w, so %q names nothing; run sworn in a clone", err, ref)
	}
	if base, err = r.Base(ctx, ref, "HEAD"); err != nil {
		return nil, "", err
	}
	changes, err = r.DiffDisk(ctx, c, base)
	return changes, base, err
}

// DiffDisk returns, sorted by path, the files that differ between a commit and the disk. Today's
// ignore rules and settings choose the files on both sides. A change of line ends or encoding is none.
func (r *Repo) DiffDisk(ctx context.Context, c *corpus.Corpus, commit string) ([]Change, error) {
	entries, err := c.Walk(ctx)
	if err != nil {
		return nil, err
	}
	blobs, err := r.tree(ctx, c, commit)
	if err != nil {
		return nil, err
	}
	ids := idsByPath(blobs)
	same, after := map[string]bool{}, map[string][]byte{}
	for _, e := range entries {
		if e.Skip != "" || ctx.Err() != nil {
			continue
		}
		switch content, err := c.ReadUnmasked(e.Path); {
		case err != nil || content.Skip != "":
		case names(ids[e.Path], content.Text):
			same[e.Path] = true
		default:
			after[e.Path] = present(content.Text)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	before, err := texts(ctx, c, slices.DeleteFunc(blobs, func(b blob) bool { return same[b.path] }))
	return differences(before, after), err
}

func idsByPath(blobs []blob) map[string]string {
	ids := make(map[string]string, len(blobs))
	for _, b := range blobs {
		ids[b.path] = b.id
	}
	return ids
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

func differences(before, after map[string][]byte) []Change {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(paths)
	var changes []Change
	for _, path := range slices.Compact(paths) {
		if was, is := before[path], after[path]; was == nil || is == nil || !bytes.Equal(was, is) {
			changes = append(changes, Change{path, was, is})
		}
	}
	return changes
}
