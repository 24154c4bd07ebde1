//go:build unix

package store_test

import (
	"errors"
	"syscall"
	"testing"

	"github.com/sworn-index/sworn/internal/store"
)

func TestAStoreIsReadOnAFullDiskAndWrittenAfterIt(t *testing.T) {
	s := store.New(t.TempDir())
	defer s.Close()
	write := func(text string) error {
		tx, err := s.Begin(false)
		if err != nil {
			return err
		}
		defer tx.Close()
		tx.Put(store.Text, 1, store.Pack([]byte(text)))
		return tx.Commit()
	}
	var room syscall.Rlimit
	if err := errors.Join(write("first"), s.Close(), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &room)); err != nil {
		t.Fatal(err)
	}
	// A limit on the size of files makes writes fail as a full disk does.
	filled := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Max: room.Max})
	snapshot, err := s.Snapshot()
	refused := write("second")
	if err := errors.Join(filled, err, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &room)); err != nil || refused == nil {
		t.Fatalf("reading: %v; writing: %v", err, refused)
	}
	if text, err := snapshot.Get(store.Text, 1); string(text) != "first" {
		t.Errorf("%q, %v", text, err)
	}
	snapshot.Close()
	if err := write("third"); err != nil {
		t.Errorf("with room again: %v", err)
	}
}
