package mysql_test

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

func load(t *testing.T, c catalog.Catalog) *catalog.Catalog {
	t.Helper()
	c.Dialect = catalog.MySQL
	session := ddl.NewSession(&c)
	session.Trusting = true
	session.Apply(ddl.Script{Text: read(t, "schema.sql")})
	return &c
}

// verdict gives "+" for ok, "-" for rejected and "?" for unknown, with the findings.
func verdict(c *catalog.Catalog, sql string) (sign string, said []string) {
	found, _ := check.Script(c, sql)
	sign = "+"
	for _, f := range found {
		if f.Severity != proof.Warning {
			said = append(said, f.Message)
		}
		if f.Severity == proof.Error {
			sign = "-"
		} else if f.Severity == proof.Unsure && sign == "+" {
			sign = "?"
		}
	}
	return sign, said
}

// TestVerdictsOfRealServers compares with what three servers did with each line of verdicts.tsv, on the empty tables of schema.sql.
// A line starts with a sign for each: "+" if it took the statement, and "-" if it refused it.
func TestVerdictsOfRealServers(t *testing.T) {
	for i, server := range []catalog.Catalog{{MariaDB: true, Version: "10.11"}, {MySQL: true, Version: "8.0.33"}, {MySQL: true, Version: "9.6"}} {
		c, all, decided := load(t, server), 0, 0
		for line := range strings.Lines(read(t, "verdicts.tsv")) {
			signs, sql, _ := strings.Cut(strings.TrimSpace(line), "\t")
			all++
			switch got, said := verdict(c, sql); got {
			case signs[i : i+1]:
				decided++
			case "?":
				t.Logf("unknown on %s (%c): %s %q", c.Version, signs[i], sql, said)
			default:
				t.Errorf("wrong on %s (%c): %s %q", c.Version, signs[i], sql, said)
			}
		}
		if t.Logf("%s %s: %d of %d decided", c.Server(), c.Version, decided, all); decided*10 < all*9 {
			t.Errorf("%s %s: too few are decided", c.Server(), c.Version)
		}
	}
}

func TestWhatServersDisagreeOnIsUnknown(t *testing.T) {
	c := load(t, catalog.Catalog{})
	for line := range strings.Lines(read(t, "verdicts.tsv")) {
		signs, sql, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if got, said := verdict(c, sql); got != "?" && signs != strings.Repeat(got, len(signs)) {
			t.Errorf("wrong on any (%s): %s %q", signs, sql, said)
		}
	}
}
