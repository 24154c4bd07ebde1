package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/mattn/go-sqlite3"
)

// The ways to open a file, as SQLite's and the driver's parameters.
const (
	readWrite = "mode=rw&_busy_timeout=10000&_sync=NORMAL"
	// readWithLog reads the write-ahead log too, and keeps the log's index in memory rather than in the -shm file.
	readWithLog = "mode=ro&_busy_timeout=10000&readonly_shm=1"
	// readAlone is for a file that has no log. It makes nothing beside the file.
	readAlone = "mode=ro&immutable=1"
)

// OpenDatabase opens an SQLite file that exists, with the settings that all of a store's files share.
func OpenDatabase(path string) (*sql.DB, error) { return sql.OpenDB(connector(path)), nil }

// connector makes the connections to the file at a path.
type connector string

func (connector) Driver() driver.Driver { return &sqlite3.SQLiteDriver{} }

// Connect opens the file for reading only if it must. Even to read a file with a write-ahead log, SQLite writes 32 KB
// beside it, and a full disk has no room for that.
func (c connector) Connect(context.Context) (driver.Conn, error) {
	if frozen(string(c)) {
		return c.open(readAlone)
	}
	conn, err := c.open(readWrite)
	if err == nil && makeshifts.Load() > 0 {
		makeshifts.Add(1)
		return makeshift{conn.(*sqlite3.SQLiteConn)}, nil
	}
	if e := (sqlite3.Error{}); !errors.As(err, &e) || e.Code != sqlite3.ErrIoErr && e.Code != sqlite3.ErrFull && e.Code != sqlite3.ErrCantOpen {
		return conn, err
	}
	way := readWithLog
	if c.size("-shm") < 0 && c.size("-wal") <= 0 && c.size("-journal") <= 0 { // there is no room even for an empty file
		way = readAlone
	}
	makeshifts.Add(1)
	if conn, failed := c.open(way); failed == nil {
		return makeshift{conn.(*sqlite3.SQLiteConn)}, nil
	}
	makeshifts.Add(-1)
	return nil, err
}

func (c connector) open(way string) (driver.Conn, error) {
	location := url.URL{Scheme: "file", Path: filepath.ToSlash(string(c)), OmitHost: true, RawQuery: way}
	return c.Driver().Open(location.String())
}

// size returns that of a file beside the database, or -1 if there is none.
func (c connector) size(suffix string) int64 {
	info, err := os.Stat(string(c) + suffix)
	if err != nil {
		return -1
	}
	return info.Size()
}

// makeshift is a connection that may be unable to write. It is used once, so that a server writes again when there is room.
type makeshift struct{ *sqlite3.SQLiteConn }

// makeshifts counts those that are open. SQLite opens an -shm file once for the whole process, so a connection that is
// made meanwhile may get it read-only too, and would keep it so for as long as it stayed in the pool.
var makeshifts atomic.Int32

// IsValid implements driver.Validator.
func (makeshift) IsValid() bool { return false }

// Close implements driver.Conn.
func (m makeshift) Close() error {
	defer makeshifts.Add(-1)
	return m.SQLiteConn.Close()
}
