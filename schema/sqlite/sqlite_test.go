package sqlite_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/check"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqlite"
	"github.com/sworn-index/sworn/schema/sqltext"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func birds(t *testing.T, version catalog.Version) *catalog.Catalog {
	t.Helper()
	c := &catalog.Catalog{Dialect: catalog.SQLite, Version: version}
	ddl.NewSession(c).Apply(ddl.Script{Text: read(t, "schema.sql")})
	return c
}

func verdictOf(found []*proof.Finding) (verdict string, said []string) {
	verdict = "accept"
	for _, f := range found {
		if said = append(said, f.Message); f.Severity == proof.Error {
			verdict = "reject"
		} else if f.Severity == proof.Unsure && verdict == "accept" {
			verdict = "unknown"
		}
	}
	return verdict, said
}

// TestVerdictsOfSQLite compares with what SQLite 3.40 did with each script. None may be wrong, and nine in ten must be decided.
func TestVerdictsOfSQLite(t *testing.T) {
	c, all, unknown := birds(t, "3.40"), map[string]int{}, map[string]int{}
	for line := range strings.Lines(read(t, "verdicts.tsv")) {
		want, sql, _ := strings.Cut(strings.TrimSpace(line), "\t")
		found, _ := check.Script(c, sql)
		all[want]++
		if got, said := verdictOf(found); got == "unknown" {
			unknown[want]++
			t.Logf("unknown, not %s: %s: %q", want, sql, said)
		} else if got != want {
			t.Errorf("got %s, want %s: %s: %q", got, want, sql, said)
		}
	}
	for want, count := range all {
		if t.Logf("%s: %d of %d are unknown", want, unknown[want], count); 10*unknown[want] > count {
			t.Fail()
		}
	}
}

func TestFormsByVersion(t *testing.T) {
	for _, test := range []struct {
		version   catalog.Version
		sql, want string
	}{
		{"3.35", "CREATE TABLE t (a INT) STRICT", "reject"}, {"3.37", "CREATE TABLE t (a INT) STRICT", "accept"}, {"", "CREATE TABLE t (a INT) STRICT", "accept"},
		{"3.37", "SELECT memo ->> 'a' FROM nests", "reject"}, {"3.38", "SELECT count(*) FROM nests HAVING count(*) > 1", "reject"},
		{"3.40", "SELECT concat(1, 2)", "unknown"}, {"3.44", "SELECT concat(1, 2)", "accept"},
		{"", "ALTER TABLE birds ALTER spare SET NOT NULL", "unknown"},
	} {
		found, _ := check.Script(birds(t, test.version), test.sql)
		if got, said := verdictOf(found); got != test.want {
			t.Errorf("%s on %q: got %s, want %s: %q", test.sql, test.version, got, test.want, said)
		}
	}
}

func TestAFrameworksRebuild(t *testing.T) {
	for sql, want := range map[string]string{
		"ALTER TABLE feeds ALTER COLUMN kind SET NOT NULL":          "accept",
		"ALTER TABLE feeds ADD CONSTRAINT u UNIQUE (kind)":          "accept",
		"ALTER TABLE feeds ADD CONSTRAINT c CHECK (weight > 0)":     "reject",
		"ALTER TABLE birds ALTER COLUMN spare SET DEFAULT 'viewed'": "unknown",
	} {
		var m check.Migration
		session := ddl.NewSession(birds(t, ""))
		session.Observe = func(e ddl.Effect) { m.Observe(e, session.Catalog) }
		session.Apply(ddl.Script{Text: sql, Generated: true})
		if got, said := verdictOf(m.Findings); got != want {
			t.Errorf("%s: got %s, want %s: %q", sql, got, want, said)
		}
	}
}

func TestNothingIsRun(t *testing.T) {
	c, file := birds(t, ""), filepath.Join(t.TempDir(), "other.db")
	for sql, want := range map[string]string{
		"ATTACH '" + file + "' AS other": "unknown", "VACUUM INTO '" + file + "'": "unknown", "PRAGMA writable_schema = ON": "unknown",
		"CREATE TABLE t AS WITH RECURSIVE x (n) AS (SELECT 1 UNION ALL SELECT n FROM x) SELECT n FROM x": "accept",
	} {
		trial := &proof.Trial{Text: sql, Tokens: sqltext.Tokens(catalog.SQLite, sql), Before: c, After: c}
		if got, said := verdictOf(trial.Run(sqlite.Judge)); got != want {
			t.Errorf("%s: got %s, want %s: %q", sql, got, want, said)
		}
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("a file was written")
	}
}
