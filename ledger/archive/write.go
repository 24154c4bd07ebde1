package archive

import (
	"database/sql"
	"maps"
	"slices"
	"time"

	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ledger/change"
)

// Retention says which revisions are kept. A zero field sets no limit.
type Retention struct {
	Revisions int
	Age       time.Duration
}

// Pack encodes an outline for Append.
func Pack(o *change.Outline) store.Record { return store.Pack(o.Encode()) }

// Append adds a revision, whole or not at all, and drops those that are past their retention.
// hashes are as change.State gives them; outline is asked for those that differ from the last
// revision's. It fills in Seeding and Files. The caller holds the store's lock.
func (a *Archive) Append(r Revision, hashes map[string]uint64, outline func(path string) (store.Record, error), keep Retention) error {
	last, err := a.Latest()
	if err != nil {
		return err
	}
	before, err := a.At(last.Number).Hashes()
	if err != nil {
		return err
	}
	tx, err := a.db.Begin()
	if err != nil {
		return explain("writing", err)
	}
	defer tx.Rollback()
	insert, err := tx.Prepare(`INSERT INTO outlines VALUES (?, ?, ?, ?)`)
	if err != nil {
		return explain("writing", err)
	}
	defer insert.Close()
	r.Seeding, r.Files = last.Number == 0, 0
	paths := change.Differing(before, hashes)
	for _, path := range paths {
		if !change.IsAnalysis(path) {
			r.Files++
		}
	}
	if before[change.EditionsPath] != hashes[change.EditionsPath] { // the same files have other outlines now
		paths = slices.AppendSeq(paths, maps.Keys(hashes))
		slices.Sort(paths)
	}
	for _, path := range slices.Compact(paths) {
		row := []any{path, r.Number, nil, nil}
		if hash, exists := hashes[path]; exists {
			record, err := outline(path)
			if err != nil {
				return err
			}
			row[2], row[3] = int64(hash), []byte(record)
		}
		if _, err := insert.Exec(row...); err != nil {
			return explain("writing", err)
		}
	}
	return explain("writing", finish(tx, r, keep))
}

func finish(tx *sql.Tx, r Revision, keep Retention) error {
	_, err := tx.Exec(`INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		r.Number, r.Tree, int64(r.Settings), r.Analyser, r.Time.UnixNano(), r.Commit, r.Seeding, r.Files)
	if err == nil {
		err = prune(tx, r, keep)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

// prune drops old revisions, and the outlines that no other needs. The last revision before the
// age limit stays, for it is the state at that moment.
func prune(tx *sql.Tx, latest Revision, keep Retention) error {
	var cutoff int64
	if keep.Age > 0 {
		cutoff = latest.Time.Add(-keep.Age).UnixNano()
	}
	var oldest, first int
	err := tx.QueryRow(`SELECT min(number), coalesce(max(number) FILTER (WHERE time < ?), 0) FROM revisions`, cutoff).Scan(&oldest, &first)
	if keep.Revisions > 0 {
		first = max(first, latest.Number-keep.Revisions+1)
	}
	if first <= oldest || err != nil {
		return err
	}
	for _, statement := range [...]string{
		`DELETE FROM outlines WHERE rowid IN (SELECT old.rowid FROM outlines later JOIN outlines old
			ON old.path = later.path AND old.revision < later.revision WHERE later.revision > ?1 AND later.revision <= ?2)`,
		`DELETE FROM outlines WHERE revision > ?1 AND revision <= ?2 AND hash IS NULL`,
		`DELETE FROM revisions WHERE number >= ?1 AND number < ?2`,
	} {
		if _, err := tx.Exec(statement, oldest, first); err != nil {
			return err
		}
	}
	return nil
}
