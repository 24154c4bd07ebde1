package archive

import (
	"database/sql"
	"time"

	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ledger/change"
)

// each runs a query, and calls row after scanning each of its rows into some values.
func (a *Archive) each(query string, args, into []any, row func()) error {
	return explain("reading", store.EachRow(a.db, query, args, into, func() error { row(); return nil }))
}

func (a *Archive) revisions(order string) (all []Revision, err error) {
	var r Revision
	var settings, nanos int64
	err = a.each(`SELECT number, tree, settings, analyser, time, git_commit, seeding, files FROM revisions ORDER BY number `+order, nil,
		[]any{&r.Number, &r.Tree, &settings, &r.Analyser, &nanos, &r.Commit, &r.Seeding, &r.Files}, func() {
			r.Settings, r.Time = uint64(settings), time.Unix(0, nanos).UTC()
			all = append(all, r)
		})
	return all, err
}

// Revisions lists the revisions that are kept, the oldest first. A nil archive has none.
func (a *Archive) Revisions() ([]Revision, error) {
	if a == nil {
		return nil, nil
	}
	return a.revisions("")
}

// Latest returns the last revision, or the zero Revision.
func (a *Archive) Latest() (Revision, error) {
	last, err := a.revisions("DESC LIMIT 1")
	if len(last) == 0 {
		return Revision{}, err
	}
	return last[0], err
}

// At returns the corpus as it was at a revision that is kept; at 0 it is empty.
func (a *Archive) At(number int) change.State { return state{a, number} }

type state struct {
	*Archive
	number int
}

func (s state) Hashes() (map[string]uint64, error) {
	hashes := map[string]uint64{}
	var path string
	var hash sql.NullInt64
	var revision int64
	// Beside max, SQLite takes the other columns from the row that has it.
	return hashes, s.each(`SELECT path, hash, max(revision) FROM outlines INDEXED BY outlines_by_path WHERE revision <= ? GROUP BY path`,
		[]any{s.number}, []any{&path, &hash, &revision}, func() {
			if hash.Valid {
				hashes[path] = uint64(hash.Int64)
			}
		})
}

// Outline returns nil for a path that the revision lacks.
func (s state) Outline(path string) (*change.Outline, error) {
	var record []byte
	err := s.each(`SELECT outline FROM outlines WHERE path = ? AND revision <= ? ORDER BY revision DESC LIMIT 1`, []any{path, s.number}, []any{&record}, func() {})
	if record == nil || err != nil {
		return nil, err
	}
	return unpack(record)
}

// Step returns, by path, the files and analyses that one revision changed.
func (a *Archive) Step(number int) ([]change.File, error) {
	var files []change.File
	var path string
	err := a.each(`SELECT path FROM outlines now WHERE revision = ?1 AND hash IS NOT
		(SELECT hash FROM outlines WHERE path = now.path AND revision < ?1 ORDER BY revision DESC LIMIT 1) ORDER BY path`, []any{number}, []any{&path}, func() { files = append(files, change.File{Path: path}) })
	for i := 0; i < len(files) && err == nil; i++ {
		f := &files[i]
		if f.Before, err = a.At(number - 1).Outline(f.Path); err == nil {
			f.After, err = a.At(number).Outline(f.Path)
		}
	}
	return files, err
}
