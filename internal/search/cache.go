package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/mattn/go-sqlite3"

	"github.com/sworn-index/sworn/internal/store"
)

// errAbsent means that nothing has been written to a cache yet.
var errAbsent = errors.New("the file has not been made yet")

// cache is an SQLite file whose contents can always be made again, so that one which is damaged
// or of another format is simply deleted. With no path it lives in memory.
type cache struct {
	path   string
	format int
	schema string

	file store.Handle
	// memory is the database of a cache without a path.
	memory struct {
		sync.Mutex
		db *sql.DB
	}
}

// open returns the database, which another process may have replaced since the last call.
func (c *cache) open() (db *sql.DB, err error) {
	if c.path != "" {
		if db, err = c.file.Open(c.path); db == nil && err == nil {
			err = errAbsent
		}
		return db, err
	}
	c.memory.Lock()
	defer c.memory.Unlock()
	if c.memory.db == nil {
		if c.memory.db, err = sql.Open("sqlite3", ":memory:"); err != nil {
			return nil, err
		}
		c.memory.db.SetMaxOpenConns(1) // each connection would have a database of its own
	}
	return c.memory.db, nil
}

func (c *cache) close() error {
	c.memory.Lock()
	defer c.memory.Unlock()
	if db := c.memory.db; db != nil {
		c.memory.db = nil
		return db.Close()
	}
	return c.file.Close()
}

func (c *cache) begin() (*sql.Tx, error) {
	db, err := c.open()
	if err != nil {
		return nil, err
	}
	tx, err := db.Begin()
	return tx, classify(err)
}

// read runs use on one snapshot. Its stamp is random, and tells it from those that readers must not take for it.
func (c *cache) read(use func(tx *sql.Tx, stamp int64) error) error {
	tx, err := c.begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	var format int
	var stamp int64
	if err := tx.QueryRow(`PRAGMA user_version`).Scan(&format); err != nil {
		return classify(err)
	} else if format == 0 {
		return errAbsent
	} else if format != c.format {
		return fmt.Errorf("%w: %s is of another format", store.ErrDamaged, filepath.Base(c.path))
	}
	if err := tx.QueryRow(`SELECT stamp FROM state`).Scan(&stamp); err != nil {
		return classify(err)
	}
	return classify(use(tx, stamp))
}

// classify also counts as damage what a whole file cannot cause, such as a missing table.
func classify(err error) error {
	if e := (sqlite3.Error{}); errors.Is(err, sql.ErrNoRows) || errors.As(err, &e) && (e.Code == sqlite3.ErrError || e.Code == sqlite3.ErrConstraint) {
		return fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	return store.Classify(err)
}

// lock waits to become the cache's one writer. The lock dies with its process.
func (c *cache) lock(ctx context.Context) (unlock func(), err error) {
	if c.path == "" {
		return func() {}, nil // its one connection is the lock
	}
	lock := flock.New(c.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("waiting to write %s: %w", filepath.Base(c.path), err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// discard deletes the cache. The caller holds the lock.
func (c *cache) discard() error {
	_ = c.close() // a damaged file may not close well
	if c.path == "" {
		return nil
	}
	return store.RemoveDatabase(c.path)
}

// write runs change in a transaction, on a new file if there is none that can be opened. The caller holds the lock.
func (c *cache) write(change func(tx *sql.Tx) error) error {
	err := c.read(func(*sql.Tx, int64) error { return nil })
	if errors.Is(err, store.ErrDamaged) || errors.Is(err, errAbsent) {
		err = c.create()
	}
	if err != nil {
		return err
	}
	tx, err := c.begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := change(tx); err != nil {
		return classify(err)
	}
	return classify(tx.Commit())
}

func (c *cache) create() error {
	if c.path != "" {
		if err := c.discard(); err != nil {
			return err
		}
		if err := store.CreatePrivate(c.path); err != nil {
			return err
		}
	}
	db, err := c.open()
	if err != nil {
		return err
	}
	if _, err := db.Exec(`PRAGMA page_size = 8192; PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := tx.Exec(fmt.Sprintf(`CREATE TABLE state AS SELECT random() AS stamp; %s; PRAGMA user_version = %d`, c.schema, c.format)); err != nil {
		return err
	}
	return tx.Commit()
}

// verify checks the file's structure, and the checksums of the records that a query selects.
func (c *cache) verify(ctx context.Context, records string) error {
	if err := c.read(func(*sql.Tx, int64) error { return nil }); err != nil {
		return err
	}
	db, err := c.open()
	if err != nil {
		return err
	}
	return classify(store.VerifyDatabase(ctx, db, records))
}

// eachNumber runs a query for one group_concat of natural numbers. That costs one call into SQLite, where rows cost several each.
func eachNumber(tx *sql.Tx, query string, args []any, visit func(n uint64)) error {
	var list sql.RawBytes
	return store.EachRow(tx, query, args, []any{&list}, func() error {
		var n uint64
		for i, c := range list {
			if c != ',' {
				n = 10*n + uint64(c-'0')
			}
			if c == ',' || i == len(list)-1 {
				visit(n)
				n = 0
			}
		}
		return nil
	})
}
