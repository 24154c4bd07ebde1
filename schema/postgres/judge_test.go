package postgres_test

import (
	"os"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/check"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// migrated returns the catalog that testdata/schema.sql and some more history leave.
func migrated(t *testing.T, version catalog.Version, history string) *catalog.Catalog {
	t.Helper()
	session := ddl.NewSession(&catalog.Catalog{Dialect: catalog.Postgres, Version: version})
	session.Trusting = true
	session.Apply(ddl.Script{Text: read(t, "schema.sql") + history})
	return session.Catalog
}

func verdict(c *catalog.Catalog, sql string) (verdict string, said []string) {
	found, _ := check.Script(c, sql)
	verdict = "accept"
	for _, f := range found {
		if f.Severity == proof.Error {
			verdict = "reject"
		} else if f.Severity == proof.Unsure && verdict == "accept" {
			verdict = "unknown"
		}
		said = append(said, f.Message)
	}
	return verdict, said
}

// TestVerdictsOfTheServer compares with what PostgreSQL 15 did with each line, and with the error that it gave.
func TestVerdictsOfTheServer(t *testing.T) {
	c := migrated(t, "15", "")
	all, unknown := 0, 0
	for line := range strings.Lines(read(t, "verdicts.tsv")) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		all++
		if got, said := verdict(c, fields[1]); got == "unknown" {
			unknown++
			t.Logf("unknown: %s\n\t%q", fields, said)
		} else if got != fields[0] {
			t.Errorf("%s\n\tgot %s: %q", fields, got, said)
		}
	}
	if unknown*12 > all {
		t.Errorf("%d of %d are unknown", unknown, all)
	}
}

func TestVersionsAndHistory(t *testing.T) {
	const dynamicDrop = "DO $$ DECLARE p text; BEGIN FOR p IN SELECT polname FROM pg_policy LOOP EXECUTE format('DROP POLICY %I ON book', p); END LOOP; END $$"
	for _, test := range []struct {
		version            catalog.Version
		history, sql, want string
	}{
		{"14", "", "CREATE UNIQUE INDEX ON note (id) NULLS NOT DISTINCT", "reject"},
		{"13", "", "CREATE OR REPLACE TRIGGER t AFTER INSERT ON note EXECUTE FUNCTION stamp()", "reject"},
		{"17", "", "ALTER TABLE book ALTER cents SET EXPRESSION AS (1)", "accept"},
		{"17", "", "ALTER TABLE note ADD x int GENERATED ALWAYS AS (id) VIRTUAL", "reject"},
		{"18", "", "ALTER TABLE note ADD x int GENERATED ALWAYS AS (id)", "unknown"},
		{"", "", "ALTER TABLE note ADD CONSTRAINT given NOT NULL body NOT VALID", "unknown"},
		{"18", "", "ALTER TABLE note DROP CONSTRAINT note_id_not_null", "unknown"},
		{"18", "", "ALTER TABLE note ADD x int NOT NUL", "reject"},
		{"", "", "GRANT SELECT ON note TO reader", "unknown"},
		{"", "GRANT SELECT ON book TO reader", "GRANT SELECT ON note TO reader", "accept"},
		{"", dynamicDrop, "CREATE POLICY mine ON book USING (true)", "unknown"},
		{"", dynamicDrop, "ALTER TABLE book DROP owner", "unknown"},
		{"", "ALTER TABLE note FROBNICATE", "CREATE INDEX ON note (id) WHERE nope", "unknown"},
	} {
		if got, said := verdict(migrated(t, test.version, test.history), test.sql); got != test.want {
			t.Errorf("%s on %q: got %s, want %s: %q", test.sql, test.version, got, test.want, said)
		}
	}
}
