// Package git asks a repository what a ref names and which files it tracks.
//
// It imports nothing of sworn's, and writes nothing in the repository. A ref reaches git as data, never as an
// argument, and only plumbing is run, so the repository's configuration, attributes and hooks can neither start a
// program nor open a connection.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// The failures that callers tell apart. An error that wraps one names the remedy.
var (
	ErrNoRepository = errors.New("the root is not in a git work tree")
	ErrNoGit        = errors.New("git is not installed")
	ErrUnknownRef   = errors.New("unknown git ref")
	ErrFailed       = errors.New("git failed")
	// ErrIncomplete means that the clone is shallow or partial, and lacks what was asked for.
	ErrIncomplete = errors.New("the clone is incomplete")
	ErrPartial    = fmt.Errorf("%w: it lacks files of that commit, and sworn never uses the network; "+
		"clone without --filter, or run `git diff --stat REF` once, which fetches them", ErrIncomplete)
)

// Repo is the repository around a root. Paths are from that root, which may be a subfolder of the work tree.
type Repo struct {
	Root string
	// Prefix is the root's path in the work tree, with a final slash; "" at the top.
	Prefix string
	// gitDir holds this work tree's HEAD, and commonDir the refs and objects that all share.
	gitDir, commonDir string
	top               string
}

// Open finds the repository around an absolute root. It runs no git.
func Open(root string) (*Repo, error) {
	for top := root; ; top = filepath.Dir(top) {
		if r := OpenAt(top); r != nil {
			if rel, _ := filepath.Rel(top, root); rel != "." {
				r.Root, r.Prefix = root, filepath.ToSlash(rel)+"/"
			}
			return r, nil
		}
		if filepath.Dir(top) == top {
			return nil, ErrNoRepository
		}
	}
}

// OpenAt returns the repository whose work tree starts at top, or nil.
func OpenAt(top string) *Repo {
	gitDir := gitDirOf(top)
	if firstLine(filepath.Join(gitDir, "HEAD")) == "" {
		return nil
	}
	return &Repo{Root: top, top: top, gitDir: gitDir, commonDir: from(gitDir, firstLine(filepath.Join(gitDir, "commondir")))}
}

func gitDirOf(top string) string {
	gitDir := filepath.Join(top, ".git")
	if target, linked := strings.CutPrefix(firstLine(gitDir), "gitdir: "); linked {
		return from(top, target)
	}
	return gitDir
}

// IsLinkedWorkTree reports whether `git worktree add` made a folder. A submodule's .git is a file too, but
// leads to a repository with objects of its own.
func IsLinkedWorkTree(top string) bool {
	gitDir := gitDirOf(top)
	_, err := os.Stat(filepath.Join(gitDir, "objects"))
	return err != nil && filepath.Base(filepath.Dir(gitDir)) == "worktrees" && gitDir != filepath.Join(top, ".git")
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// readPlain returns the start of a regular file, or nil.
func readPlain(path string, limit int64) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, limit)) // what could not be read is absent
	return data
}

func firstLine(path string) string {
	line, _, _ := bytes.Cut(readPlain(path, 8<<10), []byte("\n"))
	return string(bytes.TrimSpace(line))
}

func (r *Repo) shallow() bool { return firstLine(filepath.Join(r.commonDir, "shallow")) != "" }

// IsID reports whether text is a whole object name, in SHA-1 or SHA-256.
func IsID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}
