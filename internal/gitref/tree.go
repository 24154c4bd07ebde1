// Package gitref compares a corpus with its files at a git commit.
//
// It imports internal/corpus and internal/git. Contents are compared here, not by git, whose filters could start a program.
package gitref

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/git"
)

// blob is a file at a commit.
type blob struct {
	path, id string
	// repo holds it, and starts at the folder under: a submodule has its own.
	repo  *git.Repo
	under string
	link  bool
}

// list returns the files at a commit. It enters the submodules that are checked out; another is one blob, whose path ends in a slash.
func list(ctx context.Context, r *git.Repo, c *corpus.Corpus, commit, under string) ([]blob, error) {
	fault.Bound()
	if !git.IsID(commit) {
		return nil, fmt.Errorf("%w %.80q: it is no whole commit hash", git.ErrUnknownRef, commit)
	}
	args := []string{"ls-tree", "-r", "-z", "--full-tree", commit}
	if r.Prefix != "" {
		args = append(args, "--", r.Prefix)
	}
	out, err := r.Output(ctx, "", args...)
	if err != nil {
		return nil, err
	}
	var blobs []blob
	for line := range strings.SplitSeq(string(out), "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about) // mode, type, id
		path = strings.TrimPrefix(path, r.Prefix)
		switch {
		case len(fields) != 3 || !filepath.IsLocal(path):
		case fields[1] == "commit" && c.Includes(under+path+"/file"):
			inner, err := submodule(ctx, r, c, fields[2], under, path)
			if err != nil {
				return nil, err
			}
			blobs = append(blobs, inner...)
		case fields[1] == "blob":
			blobs = append(blobs, blob{under + path, fields[2], r, under, fields[0] == "120000"})
		}
	}
	return blobs, nil
}

func submodule(ctx context.Context, r *git.Repo, c *corpus.Corpus, commit, under, path string) ([]blob, error) {
	inner := git.OpenAt(filepath.Join(r.Root, path))
	if inner == nil {
		return []blob{{path: under + path + "/", id: commit, repo: r, under: under}}, nil
	}
	if _, err := inner.Resolve(ctx, commit); errors.Is(err, git.ErrUnknownRef) {
		return nil, fmt.Errorf("%w: the submodule %s lacks its commit %.12s; run `git fetch` in it, or add it to the setting exclude", git.ErrIncomplete, under+path, commit)
	}
	return list(ctx, inner, c, commit, under+path+"/")
}

// read visits the bytes of each blob that is within a size limit.
func read(ctx context.Context, blobs []blob, limit int64, visit func(b blob, raw []byte) error) error {
	for len(blobs) > 0 {
		n := 1
		for n < len(blobs) && blobs[n].repo == blobs[0].repo {
			n++
		}
		if err := readOwn(ctx, blobs[0].repo, blobs[:n], limit, visit); err != nil {
			return err
		}
		blobs = blobs[n:]
	}
	return nil
}

func readOwn(ctx context.Context, r *git.Repo, blobs []blob, limit int64, visit func(blob, []byte) error) error {
	var ids strings.Builder
	for _, b := range blobs {
		ids.WriteString(b.id + "\n")
	}
	cmd, complaints := r.Command(ctx, ids.String(), "cat-file", "--batch", "--buffer")
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return git.Explain(ctx, "cat-file", err, "")
	}
	err = readBatch(bufio.NewReaderSize(pipe, 64<<10), blobs, limit, visit)
	_ = pipe.Close() // which ends git, if it has more to say
	if failed := cmd.Wait(); failed != nil && (err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)) {
		return git.Explain(ctx, "cat-file", failed, complaints.String())
	}
	return err
}

func readBatch(in *bufio.Reader, blobs []blob, limit int64, visit func(blob, []byte) error) error {
	for _, b := range blobs {
		header, err := in.ReadString('\n')
		if err != nil {
			return err
		}
		size, err := strconv.ParseInt(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]), 10, 64)
		if err != nil { // "missing" stands in the size's place
			return git.ErrPartial
		}
		if size > limit {
			_, err = io.CopyN(io.Discard, in, size+1)
		} else {
			raw := make([]byte, size+1)
			if _, err = io.ReadFull(in, raw); err == nil {
				err = visit(b, raw[:size])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// texts returns the blobs as the corpus would read them, by path. One that it would skip is absent.
func texts(ctx context.Context, c *corpus.Corpus, blobs []blob) (map[string][]byte, error) {
	found := make(map[string][]byte, len(blobs))
	return found, read(ctx, blobs, c.Settings.MaxFileBytes, func(b blob, raw []byte) error {
		if text, skip := corpus.Decode(b.path, raw); skip == "" {
			found[b.path] = present(text)
		}
		return nil
	})
}

// present keeps an empty file apart from an absent one.
func present(text []byte) []byte {
	if text == nil {
		return []byte{}
	}
	return text
}
