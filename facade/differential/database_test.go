package differential

import (
	"context"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/scratch"
)

// database is a real one, which lasts as long as a test.
type database struct {
	*scratch.Database
	t       *testing.T
	address string
}

// onEachServer runs a test on SQLite, and on each server whose socket the environment names.
func onEachServer(t *testing.T, test func(*testing.T, *database)) {
	for name, address := range map[string]string{
		"postgres": "postgres://sworn@/postgres?statement_timeout=20s&synchronous_commit=off&jit=off&host=",
		"mariadb":  "mariadb://root@/?socket=",
		"mysql":    "mysql://root@/?socket=",
		"sqlite":   "sqlite:",
	} {
		t.Run(name, func(t *testing.T) {
			if variable := "SWORN_TEST_" + strings.ToUpper(name); name != "sqlite" {
				if os.Getenv(variable) == "" {
					t.Skipf("%s names no socket; see .ci/with-databases", variable)
				}
				address += url.QueryEscape(os.Getenv(variable))
			}
			t.Parallel()
			db := &database{t: t, address: address}
			db.create()
			t.Cleanup(db.drop)
			test(t, db)
		})
	}
}

func (db *database) create() {
	made, err := scratch.Create(db.t.Context(), db.address)
	if err != nil {
		db.t.Fatal(err)
	}
	db.Database = made
}

func (db *database) drop() {
	if err := db.Drop(context.WithoutCancel(db.t.Context())); err != nil {
		db.t.Error(err)
	}
}

// reset empties the database.
func (db *database) reset() {
	if db.Dialect == catalog.Postgres { // where a new database is slow to make
		db.must("ROLLBACK")
		db.must("DISCARD ALL")
		for _, schema := range db.must("SELECT quote_ident(nspname) FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema)'")[1:] {
			db.must("DROP SCHEMA " + schema + " CASCADE")
		}
		db.must("CREATE SCHEMA public")
		return
	}
	db.drop()
	db.create()
}

// emptyCatalog returns a catalog for the same server and version.
func (db *database) emptyCatalog() *catalog.Catalog {
	c := catalog.New(db.Dialect)
	c.MariaDB, c.MySQL, c.Version = db.MariaDB, db.Dialect == catalog.MySQL && !db.MariaDB, db.Version
	return c
}

// timedOut stands for the answer to a statement that did not end, such as a recursive query that lost its condition.
var timedOut = &scratch.Refusal{Code: "57014", Message: "the statement timed out"}

// try runs statements until one is refused.
func (db *database) try(statements ...string) (taken int, refusal *scratch.Refusal) {
	for i, statement := range statements {
		limit := time.Minute
		if db.Dialect == catalog.SQLite { // the servers have limits of their own
			limit = time.Second
		}
		ctx, cancel := context.WithTimeout(db.t.Context(), limit)
		_, err := db.Run(ctx, statement)
		cancel()
		switch {
		case errors.As(err, &refusal):
			return i, refusal
		case err != nil && db.Dialect == catalog.SQLite && errors.Is(ctx.Err(), context.DeadlineExceeded):
			return i, timedOut
		case err != nil:
			db.t.Fatalf("%s: %v", statement, err)
		}
	}
	return len(statements), nil
}

// must runs a statement, and returns its header and rows with tabs between the cells.
func (db *database) must(statement string) (lines []string) {
	db.t.Helper()
	rows, err := db.Run(db.t.Context(), statement)
	if err != nil {
		db.t.Fatalf("%s: %v", statement, err)
	}
	for _, row := range rows {
		lines = append(lines, strings.Join(row, "\t"))
	}
	return lines
}
