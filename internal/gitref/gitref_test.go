package gitref_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/git"
	"github.com/sworn-index/sworn/internal/gitref"
	"github.com/sworn-index/sworn/internal/gitref/gittest"
)

// write takes names and texts in turn.
func write(t *testing.T, dir string, files ...string) string {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(files[i+1]), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func spell(changes []gitref.Change) string {
	side := func(text []byte) string {
		if text == nil {
			return "-"
		}
		return string(text)
	}
	var out []string
	for _, c := range changes {
		out = append(out, fmt.Sprintf("%s:%s>%s", c.Path, side(c.Before), side(c.After)))
	}
	return strings.Join(out, " ")
}

func since(t *testing.T, root, ref string) (string, error) {
	t.Helper()
	c, err := corpus.Open(root, corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	changes, _, err := gitref.Since(t.Context(), c, ref)
	return spell(changes), err
}

func wantSince(t *testing.T, root, ref, want string) {
	t.Helper()
	if got, err := since(t, root, ref); got != want || err != nil {
		t.Errorf("since %s: %q, %v; want %q", ref, got, err, want)
	}
}

func TestHeadNeedsNoGit(t *testing.T) {
	dir, second := write(t, t.TempDir(), "sub/a.go", "1"), filepath.Join(t.TempDir(), "second")
	check := func(what, root, want string) {
		t.Run(what, func(t *testing.T) {
			t.Setenv("PATH", "")
			if got := git.Head(t.Context(), root); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
	gittest.Run(t, dir, "init", "-q")
	check("unborn", dir, "")
	first := gittest.Commit(t, dir)
	check("subfolder", filepath.Join(dir, "sub"), first)
	gittest.Run(t, dir, "worktree", "add", "-q", "-b", "other", second)
	next := gittest.Commit(t, dir)
	gittest.Run(t, dir, "pack-refs", "--all")
	check("packed", dir, next)
	check("worktree", second, first)
	gittest.Run(t, dir, "checkout", "-q", "--detach", first)
	check("detached", dir, first)
}

func TestChangesCountFromTheMergeBase(t *testing.T) {
	dir := write(t, t.TempDir(), "app/a.go", "1", "app/gone.go", "2", "app/ends.go", "x\n", "top.go", "3", "app/.env", "KEY=1")
	gittest.Commit(t, dir)
	gittest.Run(t, dir, "branch", "feature")
	gittest.Commit(t, write(t, dir, "app/theirs.go", "4"))
	gittest.Run(t, dir, "checkout", "-q", "feature")
	gittest.Run(t, dir, "rm", "-q", "app/gone.go")
	gittest.Commit(t, write(t, dir, "app/a.go", "5"))
	write(t, dir, "app/new é.go", "", "app/ends.go", "x\r\n", "top.go", "6", "app/.env", "KEY=2", ".git/info/exclude", "")
	root := filepath.Join(dir, "app")
	wantSince(t, root, "main", "a.go:1>5 gone.go:2>- new é.go:->")
	wantSince(t, dir, "HEAD", "app/new é.go:-> top.go:3>6")
}

func TestSubmodulesAreEntered(t *testing.T) {
	dir := t.TempDir()
	gittest.Commit(t, write(t, filepath.Join(dir, "lib"), "l.go", "1", "same.go", "2"))
	gittest.Commit(t, dir)
	wantSince(t, write(t, dir, "lib/l.go", "3"), "HEAD", "lib/l.go:1>3")
}

func TestARefIsData(t *testing.T) {
	dir := write(t, t.TempDir(), "a.go", "1")
	gittest.Commit(t, dir)
	for _, ref := range []string{"", "nope", "--output=x", "-h", "HEAD\nHEAD", ":a.go", "HEAD:a.go", "HEAD HEAD", "@{upstream}", "HEAD~9"} {
		if _, err := since(t, dir, ref); !errors.Is(err, git.ErrUnknownRef) {
			t.Errorf("%q: %v", ref, err)
		}
	}
	t.Setenv("PATH", "")
	if _, err := since(t, dir, "HEAD"); !errors.Is(err, git.ErrNoGit) {
		t.Errorf("without git: %v", err)
	}
}

func TestConfigurationRunsNothing(t *testing.T) {
	origin, dir, aside := t.TempDir(), t.TempDir(), t.TempDir()
	gittest.Commit(t, write(t, origin, "a.go", "1", ".gitattributes", "* filter=x diff=x\n"))
	gittest.Commit(t, write(t, origin, "a.go", "2"))
	gittest.Run(t, origin, "config", "uploadpack.allowFilter", "true")
	gittest.Run(t, dir, "clone", "-q", "--filter=blob:none", "file://"+origin, ".")
	program, mark := filepath.Join(aside, "program"), filepath.Join(aside, "ran")
	write(t, aside, "program", "#!/bin/sh\ntouch "+mark+"\n")
	for _, key := range []string{"core.fsmonitor", "core.pager", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external", "remote.origin.uploadpack"} {
		gittest.Run(t, dir, "config", key, program)
	}
	gittest.Run(t, dir, "config", "protocol.file.allow", "always")
	index, _ := os.Stat(filepath.Join(dir, ".git/index"))

	wantSince(t, write(t, dir, "a.go", "3"), "HEAD", "a.go:2>3")
	if _, err := since(t, dir, "HEAD~1"); !errors.Is(err, git.ErrIncomplete) {
		t.Errorf("a file that a partial clone lacks: %v", err)
	}
	if _, err := os.Stat(mark); err == nil {
		t.Error("git ran a program that the repository names")
	}
	if now, _ := os.Stat(filepath.Join(dir, ".git/index")); !now.ModTime().Equal(index.ModTime()) {
		t.Error("git's index was written")
	}
}

func TestShallowClonesNameTheRemedy(t *testing.T) {
	origin, dir := write(t, t.TempDir(), "a.go", "1"), t.TempDir()
	gittest.Commit(t, origin)
	gittest.Run(t, origin, "branch", "old")
	gittest.Commit(t, origin)
	gittest.Commit(t, origin)
	gittest.Run(t, dir, "clone", "-q", "--depth=1", "--no-single-branch", "file://"+origin, ".")
	for _, ref := range []string{"HEAD~1", "origin/old"} {
		if _, err := since(t, dir, ref); err == nil || !strings.Contains(err.Error(), "--unshallow") {
			t.Errorf("%s: %v", ref, err)
		}
	}
}
