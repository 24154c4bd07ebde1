package scratch_test

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/schema/scratch"
)

func TestADatabaseIsMadeUsedAndDropped(t *testing.T) {
	for variable, server := range map[string]struct{ address, list string }{
		"":                    {"sqlite:", ""},
		"SWORN_TEST_POSTGRES": {"postgres://sworn@/postgres?host=", "SELECT datname FROM pg_database"},
		"SWORN_TEST_MARIADB":  {"mariadb://root@/?socket=", "SHOW DATABASES"},
	} {
		t.Run(server.address[:6], func(t *testing.T) {
			if variable != "" && os.Getenv(variable) == "" {
				t.Skipf("%s names no socket; see .ci/with-databases", variable)
			}
			create := func() *scratch.Database {
				db, err := scratch.Create(t.Context(), server.address+url.QueryEscape(os.Getenv(variable)))
				if err != nil {
					t.Fatal(err)
				}
				return db
			}
			db := create()
			if rows, err := db.Run(t.Context(), "SELECT 1 AS a, NULL AS b"); err != nil || fmt.Sprint(rows) != "[[a b] [1 ]]" || db.Version.Before("3") {
				t.Errorf("version %s gave %q, %v", db.Version, rows, err)
			}
			if _, err := db.Run(t.Context(), "SELECT a FROM absent"); !errors.As(err, new(*scratch.Refusal)) {
				t.Errorf("got %v, want a refusal", err)
			}
			if err := db.Drop(t.Context()); err != nil {
				t.Fatal(err)
			}
			if _, err := db.Run(t.Context(), "SELECT 1"); err == nil || errors.As(err, new(*scratch.Refusal)) {
				t.Errorf("got %v, want a lost connection", err)
			}
			if server.list != "" {
				other := create()
				rows, err := other.Run(t.Context(), server.list)
				if names := fmt.Sprint(rows); errors.Join(err, other.Drop(t.Context())) != nil || strings.Contains(names, db.Name) || !strings.Contains(names, other.Name) {
					t.Errorf("after dropping %s the server has %s: %v", db.Name, names, err)
				}
			}
		})
	}
}
