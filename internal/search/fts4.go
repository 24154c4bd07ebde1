//go:build !sqlite_fts5 && !fts5

package search

import (
	"database/sql"
	"encoding/binary"

	"github.com/sworn-index/sworn/internal/store"
)

// Engine names the full-text module of this build.
const Engine = "fts4"

const termsSchema = `CREATE VIRTUAL TABLE terms USING fts4(row, content="", matchinfo=fts3, tokenize=simple)`

// eachOccurrence visits the row of each occurrence of a term, in order. A term holds no quote: it is made of letters and digits.
func eachOccurrence(tx *sql.Tx, term string, visit func(row uint64)) error {
	var row uint64
	var count sql.RawBytes
	return store.EachRow(tx, `SELECT docid, matchinfo(terms, 'y') FROM terms WHERE terms MATCH ?`, []any{`"` + term + `"`}, []any{&row, &count}, func() error {
		for range binary.NativeEndian.Uint32(count) {
			visit(row)
		}
		return nil
	})
}
