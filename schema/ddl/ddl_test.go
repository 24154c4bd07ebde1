package ddl_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/sqltext"
)

type script struct {
	dialect         catalog.Dialect
	name, sql, want string
}

// scripts reads testdata/DIALECT.txtar. Each part is SQL, a line "=>", and what describe says after it.
func scripts(t *testing.T) (all []script) {
	for _, d := range catalog.Dialects {
		archive, err := txtar.ParseFile(filepath.Join("testdata", string(d)+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			sql, want, _ := strings.Cut(string(f.Data), "=>\n")
			all = append(all, script{d, f.Name, sql, strings.TrimSpace(want)})
		}
	}
	return all
}

func apply(d catalog.Dialect, sql string, trusting bool) (c *catalog.Catalog, effects []ddl.Effect) {
	session := ddl.NewSession(&catalog.Catalog{Dialect: d, Bookkeeping: []string{"schema_migrations"}})
	session.Trusting, session.Observe = trusting, func(e ddl.Effect) { effects = append(effects, e) }
	session.Apply(ddl.Script{Text: sql, At: catalog.Place{Path: "m.sql", Line: 1}})
	return session.Catalog, effects
}

// describe lists the refusals by line, and then the tables, with "?" before one that is in doubt.
func describe(c *catalog.Catalog, effects []ddl.Effect) string {
	var lines []string
	for _, e := range effects {
		if e.Refusal != nil {
			lines = append(lines, fmt.Sprintf("%d: %s", e.At.Line, e.Refusal.Code))
		}
	}
	for _, t := range c.Tables {
		var parts []string
		for _, column := range t.Columns {
			parts = append(parts, strings.TrimSpace(column.Name+" "+column.Describe()))
		}
		for _, key := range t.ForeignKeys {
			parts = append(parts, fmt.Sprint(key.Columns, "->", key.Table, key.References))
		}
		line := t.String() + ": " + strings.Join(parts, ", ")
		if t.Doubt != nil {
			line = "?" + line
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n")
}

func TestScripts(t *testing.T) {
	for _, s := range scripts(t) {
		t.Run(string(s.dialect)+"/"+s.name, func(t *testing.T) {
			c, effects := apply(s.dialect, s.sql, false)
			if got := describe(c, effects); got != s.want {
				t.Errorf("got\n%s\nwant\n%s\ndoubts: %v", got, s.want, c.Doubts)
			}
			var stored catalog.Catalog
			data, _ := json.Marshal(c.Clone())
			if err := json.Unmarshal(data, &stored); err != nil || describe(&stored, effects) != describe(c, effects) {
				t.Errorf("the catalog does not survive being stored: %v", err)
			}
		})
	}
}

func TestChangesAndPlaces(t *testing.T) {
	c, effects := apply(catalog.MySQL, "CREATE TABLE a (\nid int,\nb int DEFAULT 1,\nc int);\nALTER TABLE a\nCHANGE b d bigint NOT NULL,\nDROP c;\nRENAME TABLE a TO z;\nALTER TABLE z RENAME COLUMN d TO e", false)
	var got []string
	for _, change := range effects[1].Changes {
		got = append(got, fmt.Sprint(change.Action, " ", change.Column, " ", change.At.Line))
	}
	if want := []string{"drop_column c 7", "retype_column b 6", "set_not_null b 6", "drop_default b 6", "rename_column b 6"}; !slices.Equal(got, want) {
		t.Errorf("changes: got %q, want %q", got, want)
	}
	z := c.Table(catalog.Name{Name: "z"})
	told := fmt.Sprint(z.Column("ID").At, "; ", c.ColumnFate(z, "b"), "; ", c.ColumnFate(z, "c"), "; ", c.TableFate(catalog.Name{Name: "a"}))
	if want := "m.sql:2; renamed to e in m.sql:9; dropped in m.sql:7; renamed to z in m.sql:8"; told != want {
		t.Errorf("got %s, want %s", told, want)
	}
}

func TestHistoryKeepsWhatItCanOfARefusedStatement(t *testing.T) {
	c, _ := apply(catalog.Postgres, "CREATE TABLE a (id int); CREATE TABLE b (id int); ALTER TABLE a ADD x int, DROP nothing", true)
	if got, want := describe(c, nil), "?a: id integer, x integer\nb: id integer"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestWhatIsNotUnderstoodIsNeverAccepted(t *testing.T) {
	for _, d := range catalog.Dialects {
		for _, sql := range []string{
			"ALTR TABLE a ADD x int", "ALTER TABLE a ADD x int NOT NUL DEFAULT", "ALTER TABLE a FROB id", "CREATE TABEL b (id int)", "CREATE TABLE b (id int,)",
			"CREATE TABLE b (id int", "ALTER TABLE a ADD x int\nALTER TABLE a ADD y int", "ALTER TABLE a ADD x text DEFAULT 'open",
			"ALTER TABLE a ADD x int DEFAULT " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000),
			"ALTER TABLE a ADD x int DEFAULT 1" + strings.Repeat("+1", 100_000),
		} {
			_, effects := apply(d, "CREATE TABLE a (id int);"+sql, false)
			if e := effects[1]; e.Refusal == nil && e.Doubt == nil {
				t.Errorf("%s accepts %.80s", d, sql)
			}
		}
	}
}

// TestDamagedScripts drops, repeats and swaps tokens. Nothing may crash, and every table must stay findable.
func TestDamagedScripts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range scripts(t) {
		for round := range 150 {
			var words []string
			for _, token := range sqltext.Tokens(s.dialect, strings.ReplaceAll(s.sql, "$$", " \x01 ")) {
				words = append(words, token.Text)
			}
			for range 1 + random.IntN(3) {
				at := random.IntN(len(words))
				words[at] = []string{"", ";", words[random.IntN(len(words))], words[at] + " " + words[at]}[random.IntN(4)]
			}
			sql := strings.ReplaceAll(strings.Join(words, " "), "\x01", "$$")
			c, _ := apply(s.dialect, sql, round%3 > 0)
			for _, table := range c.Tables {
				if c.Table(table.Name) != table {
					t.Fatalf("two tables are named %s after: %s", table, sql)
				}
			}
		}
	}
}
