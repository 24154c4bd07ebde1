package corpus

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
)

// The refusals of Confine.
var (
	ErrOutside = errors.New("outside the root")
	ErrSecret  = errors.New("a secret")
)

const (
	maxPathBytes = 4096
	maxLinks     = 40
)

// Confine turns a user's path, from the root or absolute, into the path from the root of what it finally names, with
// symlinks resolved; the root itself is ".". The file need not exist. It fails with ErrOutside or ErrSecret.
func (c *Corpus) Confine(userPath string) (rel string, err error) {
	if len(userPath) > maxPathBytes || strings.ContainsRune(userPath, 0) {
		return "", fmt.Errorf("%.60q is no possible path, so it is %w: give a path from the root", userPath, ErrOutside)
	}
	written := filepath.Clean(filepath.FromSlash(userPath))
	if filepath.IsLocal(written) {
		written = filepath.Join(c.Root, written)
	}
	inside := false
	if filepath.IsAbs(written) {
		if resolved, ok := resolveLinks(written, new(maxLinks)); ok {
			rel, inside = c.relative(resolved)
		}
	}
	if !inside {
		return "", fmt.Errorf("%q leads %w: give a path within the project", userPath, ErrOutside)
	}
	if asWritten, _ := c.relative(written); c.IsSecret(rel) || c.IsSecret(asWritten) {
		return "", fmt.Errorf("%q is %w (see the setting secrets_exclude), and is never read", userPath, ErrSecret)
	}
	return rel, nil
}

func (c *Corpus) relative(abs string) (rel string, inside bool) {
	rel, err := filepath.Rel(c.Root, abs)
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	return filepath.ToSlash(rel), true
}

// resolveLinks resolves the symlinks of an absolute path as far as it exists. It follows dangling ones too, so that
// a refusal does not tell whether a file outside exists. It reports false for a loop.
func resolveLinks(path string, linksLeft *int) (string, bool) {
	fault.Bound()
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved, true
	}
	parent := filepath.Dir(path)
	if parent == path || *linksLeft <= 0 {
		return "", false
	}
	parent, ok := resolveLinks(parent, linksLeft)
	if !ok {
		return "", false
	}
	path = filepath.Join(parent, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil {
		return path, true
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(parent, target)
	}
	*linksLeft--
	return resolveLinks(filepath.Clean(target), linksLeft)
}
