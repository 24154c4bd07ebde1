package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode"
)

// Head returns the commit that is checked out around a root, or "" if there is none. It runs
// git only for a repository that keeps its refs in a reftable.
func Head(ctx context.Context, root string) string {
	r, err := Open(root)
	if err != nil {
		return ""
	}
	if _, err := os.Stat(filepath.Join(r.commonDir, "reftable")); err == nil {
		commit, _ := r.Resolve(ctx, "HEAD") // a branch without commits has none
		return commit
	}
	const mostLinks = 5 // as in git
	value := firstLine(filepath.Join(r.gitDir, "HEAD"))
	for range mostLinks {
		if name, symbolic := strings.CutPrefix(value, "ref: "); symbolic {
			value = r.readRef(name)
		}
	}
	if !IsID(value) {
		return ""
	}
	return value
}

// readRef returns what a loose or packed ref holds, or "".
func (r *Repo) readRef(name string) string {
	if !filepath.IsLocal(name) {
		return ""
	}
	if loose := cmp.Or(firstLine(filepath.Join(r.gitDir, name)), firstLine(filepath.Join(r.commonDir, name))); loose != "" {
		return loose
	}
	before, _, found := bytes.Cut(readPlain(filepath.Join(r.commonDir, "packed-refs"), 256<<20), []byte(" "+name+"\n"))
	if !found {
		return ""
	}
	return string(before[bytes.LastIndexByte(before, '\n')+1:])
}

// Resolve returns the commit that a ref names: a branch, a tag, a hash, or an expression such as HEAD~2.
func (r *Repo) Resolve(ctx context.Context, ref string) (string, error) {
	const longest = 1024
	// A leading colon would make git read its index.
	if ref == "" || len(ref) > longest || ref[0] == '-' || ref[0] == ':' || strings.ContainsFunc(ref, unicode.IsControl) {
		return "", fmt.Errorf("%w %.80q: give a branch, a tag or a commit", ErrUnknownRef, ref)
	}
	out, err := r.Output(ctx, ref+"^{commit}\n", "cat-file", "--batch-check=%(objectname)")
	var exit *exec.ExitError
	switch commit := strings.TrimSpace(string(out)); {
	case err == nil && IsID(commit):
		return commit, nil
	case err != nil && !errors.As(err, &exit):
		return "", err
	case err != nil:
		return "", fmt.Errorf("%w %q (%w): give a branch, a tag or a commit", ErrUnknownRef, ref, err)
	case r.shallow():
		return "", fmt.Errorf("%w %q in this shallow clone: check its spelling, or %s", ErrUnknownRef, ref, deepen)
	default:
		return "", fmt.Errorf("%w %q: give a branch, a tag or a commit, and fetch a remote branch first", ErrUnknownRef, ref)
	}
}

const deepen = "fetch the history first (`git fetch --unshallow`, and the branch itself; fetch-depth: 0 in GitHub Actions, GIT_DEPTH: 0 in GitLab)"

// Base returns the commit from which the changes "since ref" count: the last one that it shares
// with tip, so that what others added to a branch meanwhile is not taken for a removal here.
// For unrelated histories, and a work tree without commits, that is the ref's own commit.
func (r *Repo) Base(ctx context.Context, ref, tip string) (string, error) {
	commit, err := r.Resolve(ctx, ref)
	if err != nil {
		return "", err
	}
	other, err := r.Resolve(ctx, tip)
	if other == commit || tip == "HEAD" && errors.Is(err, ErrUnknownRef) {
		return commit, nil
	} else if err != nil {
		return "", err
	}
	out, err := r.Output(ctx, "", "merge-base", commit, other)
	var exit *exec.ExitError
	switch {
	case err == nil:
		return strings.TrimSpace(string(out)), nil
	case !errors.As(err, &exit) || exit.ExitCode() != 1:
		return "", err
	case r.shallow():
		return "", fmt.Errorf("%w: it is too shallow to tell where %s and %s part; %s", ErrIncomplete, ref, tip, deepen)
	default:
		return commit, nil
	}
}
