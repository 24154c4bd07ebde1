package query_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres/query"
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

func schema(t *testing.T, version catalog.Version) *catalog.Catalog {
	t.Helper()
	c := catalog.New(catalog.Postgres)
	c.Version = version
	ddl.NewSession(c).Apply(ddl.Script{Text: read(t, "schema.sql")})
	if len(c.Doubts) > 0 {
		t.Fatalf("the schema was not understood: %v", c.Doubts)
	}
	return c
}

// try runs a check, and gives its verdict with what it found.
func try(c *catalog.Catalog, check func(*query.Checker) *proof.Node) (verdict string, said []string) {
	verdict = "accept"
	for _, f := range (&proof.Trial{Before: c, After: c, Bound: true}).Run(func(trial *proof.Trial) *proof.Node { return check(query.New(trial, c)) }) {
		if said = append(said, f.Message); f.Severity == proof.Error {
			verdict = "reject"
		} else if f.Severity == proof.Unsure && verdict == "accept" {
			verdict = "unknown"
		}
	}
	return verdict, said
}

func statement(sql string) func(*query.Checker) *proof.Node {
	return func(k *query.Checker) *proof.Node {
		n, _ := query.Parse(sql)
		k.Statement(n)
		return n
	}
}

// TestVerdictsOfRealServers compares with what PostgreSQL 13, 15 and 18 did with each statement, on empty tables.
func TestVerdictsOfRealServers(t *testing.T) {
	for i, version := range []catalog.Version{"13", "15", "18"} {
		c := schema(t, version)
		for line := range strings.Lines(read(t, "verdicts.tsv")) {
			cells := strings.Split(strings.TrimSpace(line), "\t")
			if got, said := try(c, statement(cells[3])); got != cells[i] {
				t.Errorf("%s: %s\n\tgot %s, want %s: %q", version, cells[3], got, cells[i], said)
			}
		}
	}
}

func TestWhatCannotBeToldIsUnknown(t *testing.T) {
	c := schema(t, "")
	for _, sql := range []string{
		"SELECT xmlelement(name a), nope FROM users", "SELECT * FROM auth.users", "SELECT auth.uid()", "SELECT 'J2451187'::date",
		"SELECT * FROM users WHERE id = $1 AND name = $1", "SELECT date_trunc('day', $1)", "DELETE FROM pg_class", `SELECT name COLLATE "de_DE" FROM users`,
	} {
		if got, said := try(c, statement(sql)); got != "unknown" {
			t.Errorf("%s: got %s: %q", sql, got, said)
		}
	}
}

func TestAFormOfNewerServersIsAWarningWithoutAVersion(t *testing.T) {
	for sql, warned := range map[string]bool{"SELECT uuidv7()": true, "SELECT array_append(nums, 1), extract(day FROM born) FROM users": false} {
		if got, said := try(schema(t, ""), statement(sql)); got != "accept" || len(said) > 0 != warned {
			t.Errorf("%s: got %s: %q", sql, got, said)
		}
	}
}

func TestPurposes(t *testing.T) {
	c := schema(t, "15")
	for _, test := range []struct {
		purpose    query.Purpose
		text, want string
	}{
		{query.Default, "now()", "accept"},
		{query.Default, "age", "reject"},
		{query.Check, "age", "reject"},
		{query.Check, "age > (SELECT 1)", "reject"},
		{query.Policy, "age > (SELECT 1)", "accept"},
		{query.Index, "seen::date", "reject"},
		{query.Index, "(seen AT TIME ZONE 'UTC')::date", "accept"},
		{query.Index, "name || age || twice(age)", "accept"},
		{query.Generated, "name || born", "reject"},
		{query.Generated, "concat(name, bio)", "reject"},
		{query.Predicate, "seen > '2024-01-01' AND mood = 'ok'", "accept"},
		{query.Predicate, "seen > now()", "reject"},
	} {
		got, said := try(c, func(k *query.Checker) *proof.Node {
			n, _ := query.ParseExpr(test.text)
			k.Expr(n, c.Tables[0], test.purpose)
			return n
		})
		if got != test.want {
			t.Errorf("%s in %s: got %s: %q", test.text, test.purpose, got, said)
		}
	}
}

func TestUses(t *testing.T) {
	c := schema(t, "")
	k := query.New(&proof.Trial{Before: c, After: c}, c)
	statement("SELECT twice(qty), nextval('tickets'), 'ok'::mood FROM shop.items")(k)
	items := catalog.Name{Schema: "shop", Name: "items"}
	want := []catalog.Name{items, {Name: "twice"}, {Name: "tickets"}, {Name: "mood"}}
	if u := k.Uses; !slices.Equal(slices.Concat(u.Tables, u.Functions, u.Sequences, u.Types), want) || !slices.Equal(u.Columns, []catalog.ColumnRef{{Table: items, Column: "qty"}}) {
		t.Errorf("got %v", u)
	}
}
