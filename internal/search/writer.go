package search

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/sworn-index/sworn/internal/store"
)

// Writer adds files to the text index while a build goes on. Nothing depends on it: what it
// fails to add, the next search does. A nil Writer does nothing.
type Writer struct {
	text      *cache
	documents chan *document
	sealed    bool
	// done is closed once rows and err are set.
	done chan struct{}
	rows int64
	err  error
}

// Begin starts adding files, to an empty index if fresh is set. The caller ends with Close.
func (x *Index) Begin(ctx context.Context, fresh bool) *Writer {
	w := &Writer{text: &x.text, documents: make(chan *document, 256), done: make(chan struct{})}
	go func() {
		defer close(w.done)
		w.err = w.run(ctx, fresh)
		for range w.documents { // after a failure, Add must still not block
		}
	}()
	return w
}

func (w *Writer) run(ctx context.Context, fresh bool) error {
	unlock, err := w.text.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if fresh {
		if err := w.text.discard(); err != nil {
			return err
		}
	}
	return w.text.write(func(tx *sql.Tx) (err error) {
		w.rows, err = insert(tx, w.documents)
		return cmp.Or(err, ctx.Err())
	})
}

// Add takes in a file. Many goroutines may call it at once, and each does its own file's share of the work.
func (w *Writer) Add(f File, entries []Entry) {
	if w != nil && len(entries) > 0 {
		w.documents <- newDocument(f, entries)
	}
}

// Seal says that no more files come, so that the index is written while the caller goes on.
func (w *Writer) Seal() {
	if w != nil && !w.sealed {
		w.sealed = true
		close(w.documents)
	}
}

// Close waits until the files are written.
func (w *Writer) Close() {
	if w.Seal(); w != nil {
		<-w.done
	}
}

// Settle closes the writer, and fills the index anew if it cannot hold all of a revision with
// so many entries, or if earlier states of files have come to outweigh them.
func (w *Writer) Settle(ctx context.Context, src Source, entries int) error {
	const slack = 2000
	w.Close()
	if w.err != nil && !errors.Is(w.err, store.ErrDamaged) || w.err == nil && int64(entries) <= w.rows && w.rows <= 2*int64(entries)+slack {
		return w.err
	}
	unlock, err := w.text.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return refill(ctx, w.text, src)
}

func refill(ctx context.Context, c *cache, src Source) error {
	if err := c.discard(); err != nil {
		return err
	}
	return fill(ctx, c, src)
}

// fill adds the files of a revision that the index lacks. The caller holds the lock.
func fill(ctx context.Context, c *cache, src Source) error {
	return c.write(func(tx *sql.Tx) error {
		var key int64
		has := map[uint64]bool{}
		if err := store.EachRow(tx, `SELECT key FROM files`, nil, []any{&key}, func() error { has[uint64(key)] = true; return nil }); err != nil {
			return err
		}
		documents := make(chan *document, 16)
		go func() {
			defer close(documents)
			for _, f := range src.Files() {
				if !has[f.Key] && ctx.Err() == nil {
					documents <- newDocument(f, src.Entries(f.Path))
				}
			}
		}()
		_, err := insert(tx, documents)
		for range documents { // the source is not read after fill returns
		}
		return cmp.Or(err, ctx.Err(), src.Err())
	})
}

// insert writes the documents that are not there yet, and returns the number of rows in the index.
func insert(tx *sql.Tx, documents <-chan *document) (rows int64, err error) {
	if err := tx.QueryRow(`SELECT coalesce((SELECT first + entries FROM files ORDER BY first DESC LIMIT 1), 0)`).Scan(&rows); err != nil {
		return 0, err
	}
	// Statements of one row and no conflict clause open no savepoint, at which the engine would write out its pending terms.
	var statements [3]*sql.Stmt
	for i, query := range strings.Split(`SELECT count(*) FROM files WHERE key = ?;INSERT INTO files VALUES (?, ?, ?, ?);INSERT INTO terms(rowid, row) VALUES (?, ?)`, ";") {
		if statements[i], err = tx.Prepare(query); err != nil { //nolint:sqlclosecheck // the transaction closes them
			return 0, err
		}
	}
	count, addFile, addRow := statements[0], statements[1], statements[2]
	for d := range documents {
		var known bool
		if err := count.QueryRow(int64(d.key)).Scan(&known); err != nil {
			return 0, err
		} else if known {
			continue
		}
		if _, err := addFile.Exec(rows, len(d.rows), int64(d.key), []byte(d.cards)); err != nil {
			return 0, fmt.Errorf("adding a file: %w", err)
		}
		for _, row := range d.rows {
			if _, err := addRow.Exec(rows, row); err != nil {
				return 0, fmt.Errorf("adding an entry: %w", err)
			}
			rows++
		}
	}
	return rows, nil
}
