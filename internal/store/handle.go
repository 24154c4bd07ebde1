package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"sync"
)

// Handle keeps an SQLite file open that another process may replace. The zero value is ready, and safe for concurrent use.
type Handle struct {
	mu   sync.Mutex
	db   *sql.DB
	file fs.FileInfo // the one that db has open
}

// Open returns the database that is at path now, or nil if there is none.
func (h *Handle) Open(path string) (*sql.DB, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	file, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, h.closeLocked()
	} else if err != nil {
		return nil, err
	}
	if h.db == nil || !os.SameFile(file, h.file) {
		_ = h.closeLocked() // its file is gone
		if h.db, err = OpenDatabase(path); err != nil {
			return nil, err
		}
		h.file = file
	}
	return h.db, nil
}

// Close releases the database. It can be opened again.
func (h *Handle) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.closeLocked()
}

func (h *Handle) closeLocked() error {
	db := h.db
	if h.db, h.file = nil, nil; db == nil {
		return nil
	}
	return db.Close()
}

// CreatePrivate makes an empty file that only its owner can read, unless one is there. SQLite gives its journals the same mode.
func CreatePrivate(path string) error {
	// An existing file is not opened: closing it would drop the locks that SQLite holds on it in this process.
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	if os.IsExist(err) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

// RemoveDatabase deletes an SQLite file and its journals, if they are there. The file goes first, so that nobody opens it
// and makes the journals again.
func RemoveDatabase(path string) (err error) {
	for _, suffix := range [...]string{"", "-wal", "-shm"} {
		if failed := os.Remove(path + suffix); !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	return err
}
