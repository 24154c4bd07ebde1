//go:build unix

package ledger

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/sworn-index/sworn/internal/corpus"
)

func TestAFileThatCouldNotBeReadIsTriedAgain(t *testing.T) {
	root := t.TempDir()
	written := os.WriteFile(filepath.Join(root, "a.php"), []byte("<?php function a() {}"), 0o644)
	c, err := corpus.Open(root, corpus.Options{})
	if err := errors.Join(written, err); err != nil {
		t.Fatal(err)
	}
	listing, err := c.Walk(t.Context())
	var files syscall.Rlimit
	if err := errors.Join(err, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files)); err != nil {
		t.Fatal(err)
	}
	for young(listing[0].Stat, time.Now()) { // or it would be read again for that
		time.Sleep(10 * time.Millisecond)
	}
	// With no file descriptor to spare, reading fails and the file's times stay.
	lowered := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: files.Max})
	failed, _, _ := Suspect{Entry: &listing[0]}.Examine(c)
	if err := errors.Join(lowered, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &files)); err != nil || failed.Skip != corpus.SkipUnreadable {
		t.Fatalf("%+v, %v", failed, err)
	}
	suspects := suspectsAmong(listing, Manifest{*failed})
	if len(suspects) != 1 {
		t.Fatal("the failure is kept")
	}
	if now, text, changed := suspects[0].Examine(c); !changed || text == nil || now.Young {
		t.Errorf("%+v", now)
	}
}
