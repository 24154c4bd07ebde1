package ledger

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/ledger/archive"
)

// ExcludedFile records the secrets_exclude that the store has been cleared for. There is none while that list is empty.
const ExcludedFile = "secrets.applied"

// Purge clears the store of the files that secrets_exclude has come to name, and costs next to nothing while that
// setting stays the same. The index and the search files are deleted, which leaves nothing in their free pages; the
// archive is blanked. Call it before View.
func (l *Ledger) Purge(ctx context.Context, c *corpus.Corpus) error {
	if len(c.Settings.SecretsExclude) == 0 || l.isPurged(c) {
		return nil
	}
	if _, err := os.Stat(l.Store.Dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := l.Store.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return l.PurgeLocked(ctx, c)
}

func excluded(c *corpus.Corpus) string { return fmt.Sprintf("%q\n", c.Settings.SecretsExclude) }

func (l *Ledger) isPurged(c *corpus.Corpus) bool {
	applied, _ := os.ReadFile(filepath.Join(l.Store.Dir, ExcludedFile)) // without it, the work is done again
	return string(applied) == excluded(c)
}

// PurgeLocked is Purge for the writer, which holds the lock and may go on to store files that an earlier list excluded.
func (l *Ledger) PurgeLocked(ctx context.Context, c *corpus.Corpus) error {
	record := filepath.Join(l.Store.Dir, ExcludedFile)
	if len(c.Settings.SecretsExclude) == 0 {
		return os.RemoveAll(record)
	} else if l.isPurged(c) {
		return nil
	}
	history, err := archive.Open(l.Store.Dir)
	if history != nil {
		err = history.Blank(c.IsSecret)
		history.Close()
	}
	if errors.Is(err, archive.ErrDamaged) {
		err = archive.SetAside(l.Store.Dir)
	}
	if err != nil {
		return err
	}
	l.ForgetPending()
	if err := errors.Join(l.Store.Discard(), l.Search.Discard(ctx)); err != nil {
		return fmt.Errorf("clearing the store of the files in secrets_exclude: %w", err)
	}
	return os.WriteFile(record, []byte(excluded(c)), 0o600)
}
