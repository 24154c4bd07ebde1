package check_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/check"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/statement"
)

func read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func catalogOf(t testing.TB, d catalog.Dialect) *catalog.Catalog {
	t.Helper()
	c := catalog.New(d)
	if d == catalog.MySQL {
		c.MariaDB, c.Version = true, "10.11"
	}
	ddl.NewSession(c).Apply(ddl.Script{Text: read(t, string(d)+".sql"), At: catalog.Place{Path: "schema.sql", Line: 1}})
	if len(c.Doubts) > 0 {
		t.Fatalf("the schema was not understood: %v", c.Doubts)
	}
	return c
}

func judge(c *catalog.Catalog, sql string) (verdict string, said []string) {
	found, _ := check.Script(c, sql)
	verdict = "accept"
	for _, f := range found {
		said = append(said, string(f.Code)+": "+f.Message)
		if f.Severity == proof.Error {
			verdict = "reject"
		} else if f.Severity == proof.Unsure && verdict == "accept" {
			verdict = "unknown"
		}
	}
	return verdict, said
}

// TestVerdictsOfRealServers compares with what PostgreSQL 15, MariaDB 10.11 and SQLite 3.40 did with each statement.
func TestVerdictsOfRealServers(t *testing.T) {
	for _, d := range catalog.Dialects {
		c := catalogOf(t, d)
		for line := range strings.Lines(read(t, string(d)+".tsv")) {
			want, sql, _ := strings.Cut(strings.TrimSpace(line), "\t")
			if got, said := judge(c, sql); got != want {
				t.Errorf("%s: %s\n\tgot %s, want %s: %q", d, sql, got, want, said)
			}
		}
	}
}

func TestWhatCannotBeToldIsUnknown(t *testing.T) {
	c := catalogOf(t, catalog.Postgres)
	for _, sql := range []string{
		"", "-- nothing", "DELETE FROM ${table}", "INSERT INTO t (day) VALUES ('J2451187')",
		"DELETE FROM pg_class", "UPDATE t SET n = " + strings.Repeat("1 + ", 100_000) + "1",
		"UPDATE t SET n = " + strings.Repeat("(", 20_000) + "1" + strings.Repeat(")", 20_000),
	} {
		if got, said := judge(c, sql); got != "unknown" {
			t.Errorf("%.60s: got %s: %q", sql, got, said)
		}
	}
	if got, said := judge(catalogOf(t, catalog.SQLite), "INSERT INTO team (name) VALUES (now())"); got != "unknown" {
		t.Errorf("a function that the program may register: got %s: %q", got, said)
	}
	if got, said := judge(catalogOf(t, catalog.MySQL), "INSERT INTO dated (day) VALUES ('2024-02-29')"); got != "unknown" {
		t.Errorf("a generated column that multiplies a date: got %s: %q", got, said)
	}
	c.AddDoubt(catalog.Doubt{Reason: "a step is not understood", Tables: []string{"team", "later"}})
	for _, sql := range []string{"INSERT INTO team (name) VALUES ('a')", "UPDATE team SET motto = ''", "DELETE FROM later"} {
		if got, said := judge(c, sql); got != "unknown" {
			t.Errorf("%s on a doubted table: got %s: %q", sql, got, said)
		}
	}
}

func TestTypesThroughManySubqueries(t *testing.T) {
	query := strings.Repeat("SELECT n + n AS n FROM (", 40) + "SELECT n FROM t" + strings.Repeat(") x", 40)
	if got, said := judge(catalogOf(t, catalog.Postgres), "INSERT INTO t (b) "+query); got != "reject" {
		t.Errorf("a number for a boolean: got %s: %q", got, said)
	}
}

func TestFindings(t *testing.T) {
	c := catalogOf(t, catalog.Postgres)
	for sql, want := range map[string][]proof.Code{
		"INSERT INTO t (team_id, n, s, c) VALUES (?, :n, %s, %(c)s)":                             {proof.ForeignKey},
		"INSERT INTO team (name) SELECT s FROM t":                                                {proof.MaybeNull, proof.UniqueKey},
		"SELECT '{}'::jsonb @? '$.a', ?::jsonb ? 'a' FROM t TABLESAMPLE SYSTEM (?) WHERE n = :n": nil,
		"UPDATE t SET n = $1":                                                             {proof.MissingWhere},
		"DELETE FROM team WHERE id = 1":                                                   {proof.ForeignKey},
		"ALTER TABLE t RENAME n TO k; UPDATE t SET n = 1 WHERE true":                      {proof.UnknownColumn},
		"ALTER TABLE t DROP s, ALTER c TYPE char(1), ALTER lo TYPE bigint":                {proof.DropsColumn, proof.ChangesType},
		"CREATE TABLE scratch (a int); ALTER TABLE scratch ADD b int; DROP TABLE scratch": nil,
		check.Plan(c, statement.Insert, "PAIR", []string{"B"}):                            {proof.MissingColumn, proof.UniqueKey},
		check.Plan(c, statement.Update, "t", []string{"twice"}):                           {proof.GeneratedColumn},
		check.Plan(c, statement.Delete, "t", nil):                                         nil,
	} {
		found, _ := check.Script(c, sql)
		var got []proof.Code
		for _, f := range found {
			got = append(got, f.Code)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", sql, got, want)
		}
	}
	if c.Table(catalog.Name{Name: "t"}).Column("n") == nil {
		t.Error("a check changed the catalog")
	}
}

// TestMangledStatements drops and swaps words of valid statements: nothing may panic or hang, and a cut-off write is never ok by default.
func TestMangledStatements(t *testing.T) {
	for _, d := range catalog.Dialects {
		c := catalogOf(t, d)
		for line := range strings.Lines(read(t, string(d)+".tsv")) {
			words := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ", ",", " , ").Replace(line))[1:]
			for i, word := range words {
				judge(c, strings.Join(slices.Delete(slices.Clone(words), i, i+1), " "))
				if got, _ := judge(c, strings.Join(words[:i+1], " ")); word == "(" && got == "accept" {
					t.Errorf("%s: %q is accepted", d, words[:i+1])
				}
			}
		}
	}
}
