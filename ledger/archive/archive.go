// Package archive keeps the history of a corpus: its revisions, and for each the outlines of
// the files that it changed. A file's state at a revision is its last outline up to there.
//
// It imports ledger/change, internal/redact and internal/store. Unlike the index, the archive cannot be built
// again: its format is migrated, a newer one is refused, and a damaged file is set aside and
// never deleted. A revision enters it before the index commits, so it holds every revision
// that ever answered, and no number is given twice.
package archive

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/sworn-index/sworn/internal/store"
)

// File is the archive's name in the store's folder.
const File = "archive.db"

// Format is today's format: the number of migrations.
const Format = len(migrations)

var migrations = [...]string{
	`CREATE TABLE revisions (
		number INTEGER PRIMARY KEY, tree TEXT NOT NULL, settings INTEGER NOT NULL, analyser INTEGER NOT NULL,
		time INTEGER NOT NULL, git_commit TEXT NOT NULL, seeding INTEGER NOT NULL, files INTEGER NOT NULL);
	CREATE TABLE outlines (path TEXT NOT NULL, revision INTEGER NOT NULL, hash INTEGER, outline BLOB); -- both NULL once the file is gone
	CREATE INDEX outlines_by_path ON outlines (path, revision, hash);
	CREATE INDEX outlines_by_revision ON outlines (revision)`,
}

// ErrDamaged means that the archive is not what was written.
var ErrDamaged = errors.New("the archive is damaged")

// explain keeps damage to the archive apart from damage to the index, whose remedy is another.
func explain(doing string, err error) error {
	if err = store.Classify(err); errors.Is(err, store.ErrDamaged) {
		return fmt.Errorf("%w (%s %s)", ErrDamaged, doing, File)
	} else if err != nil && !errors.Is(err, store.ErrNewerFormat) {
		return fmt.Errorf("%s the archive: %w", doing, err)
	}
	return err
}

// Revision is what the archive knows of a revision.
type Revision struct {
	Number   int
	Tree     string
	Settings uint64
	// Analyser is the format of the index that it was made with.
	Analyser int
	Time     time.Time
	// Commit is the one that was checked out, or "". The files may have differed from it.
	Commit string
	// Seeding is set on the first, in which everything is new. Files counts those that it changed.
	Seeding bool
	Files   int
}

// Archive is an open archive. It is not safe for concurrent use.
type Archive struct{ db *sql.DB }

// Open opens the archive in a store's folder, and brings it to today's format. It returns nil, nil if there is none.
func Open(dir string) (*Archive, error) {
	path := filepath.Join(dir, File)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	db, err := store.OpenDatabase(path)
	if err != nil {
		return nil, explain("opening", err)
	}
	if err := store.Migrations(migrations[:]).Apply(db, File); err != nil {
		_ = db.Close()
		return nil, explain("opening", err)
	}
	return &Archive{db}, nil
}

// Create is Open for the writer, which holds the store's lock: it makes a missing archive.
func Create(dir string) (*Archive, error) {
	if err := store.CreatePrivate(filepath.Join(dir, File)); err != nil {
		return nil, explain("creating", err)
	}
	a, err := Open(dir)
	if a == nil && err == nil {
		err = explain("creating", fs.ErrNotExist)
	}
	return a, err
}

// Close releases the archive, which may be nil.
func (a *Archive) Close() {
	if a != nil {
		_ = a.db.Close() // all that was written is committed
	}
}

// Verify reads the whole archive, and checks its structure and checksums.
func (a *Archive) Verify(ctx context.Context) error {
	return explain("checking", store.VerifyDatabase(ctx, a.db, `SELECT outline FROM outlines WHERE outline IS NOT NULL`))
}

// AsidePrefix begins the name of a damaged archive that was set aside.
const AsidePrefix = File + ".damaged-"

// SetAside renames a damaged archive, so that a new one can start. The caller holds the store's lock.
func SetAside(dir string) error {
	path, aside := filepath.Join(dir, File), filepath.Join(dir, AsidePrefix+time.Now().UTC().Format("20060102T150405.000"))
	if err := os.Rename(path+"-journal", aside+"-journal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return explain("setting aside", err)
	}
	return explain("setting aside", os.Rename(path, aside))
}
