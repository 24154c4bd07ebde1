package search

import (
	"database/sql"
	"errors"
	"fmt"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/store"
)

var errIncomplete = errors.New("the text index lacks files of this revision")

// layout numbers the entries of one revision by path and line, and says which rows of the text
// index are theirs. It never changes, and holds for as long as the index is only added to.
type layout struct {
	stamp   int64
	version string

	files []laidFile
	cards []card
	// fileOf leads from an entry to its file, and entryAt from a row to its entry plus one; 0 is a row of another revision.
	fileOf, entryAt []int32
	// length counts all terms.
	length int
}

type laidFile struct {
	path string
	// first and end bound its entries.
	first, end int32
	length     int
	test       bool
}

func loadLayout(tx *sql.Tx, stamp int64, src Source) (*layout, error) {
	type stored struct {
		first, entries int64
		cards          []byte
	}
	var key, rows int64
	var row stored
	files := src.Files()
	states := make(map[uint64]stored, len(files))
	err := store.EachRow(tx, `SELECT key, first, entries, cards FROM files ORDER BY first`, nil, []any{&key, &row.first, &row.entries, &row.cards}, func() error {
		const mostEntries = 1 << 24
		if row.first != rows || row.entries < 0 || row.entries > mostEntries {
			return fmt.Errorf("%w: the text index has a gap", store.ErrDamaged)
		}
		states[uint64(key)], rows = row, rows+row.entries
		return nil
	})
	if err != nil {
		return nil, err
	}
	l := &layout{stamp: stamp, version: src.Version(), entryAt: make([]int32, rows), cards: make([]card, 0, rows)}
	for _, f := range files {
		state, ok := states[f.Key]
		if !ok {
			return nil, errIncomplete
		}
		if err := l.add(f.Path, state.cards, l.entryAt[state.first:state.first+state.entries]); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (l *layout) add(path string, cards store.Record, rows []int32) (err error) {
	f := laidFile{path: path, first: int32(len(l.cards)), test: corpus.IsTest(path)}
	if l.cards, err = appendCards(l.cards, cards); err != nil {
		return err
	}
	if f.end = int32(len(l.cards)); int(f.end-f.first) != len(rows) {
		return fmt.Errorf("%w: the entries of %s are miscounted", store.ErrDamaged, path)
	}
	for e := f.first; e < f.end; e++ {
		rows[e-f.first], l.fileOf = e+1, append(l.fileOf, int32(len(l.files)))
		f.length += int(l.cards[e].length)
	}
	l.files, l.length = append(l.files, f), l.length+f.length
	return nil
}

func (l *layout) file(entry int32) *laidFile { return &l.files[l.fileOf[entry]] }

func (l *layout) id(entry int32) graph.ID {
	return graph.ID{File: graph.FileOf(l.file(entry).path), Local: l.cards[entry].local}
}
