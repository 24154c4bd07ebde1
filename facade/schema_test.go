package facade_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/facade"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/ops/database"
)

// tablesOf describes tables as "name(column column)".
func tablesOf(facts []fact) string {
	var tables []string
	for _, table := range facts {
		var columns []string
		for _, column := range list(table["columns"]) {
			columns = append(columns, fmt.Sprint(column["name"]))
		}
		tables = append(tables, fmt.Sprintf("%s(%s)", table["table"], strings.Join(columns, " ")))
	}
	return strings.Join(tables, " ")
}

func TestSchemaSources(t *testing.T) {
	const a, ab = "CREATE TABLE t (a int);\n", "CREATE TABLE t (a int, b int);\n"
	const addB, dropT = "ALTER TABLE t ADD b int;\n", "DROP TABLE t;\n"
	for _, c := range []struct{ name, files, tool, stated, derived string }{
		{"goose", "-- db/1_a.sql --\n-- +goose Up\n" + a + "-- +goose Down\n" + dropT + "-- db/02_b.sql --\n-- +goose Down\n" + dropT + "-- +goose Up\n" + addB, "goose", "t(a b)", ""},
		{"sql-migrate", "-- m/1.sql --\n-- +migrate Up notransaction\n" + a + "-- +migrate Down\n" + dropT, "sql-migrate", "t(a)", ""},
		{"node-pg-migrate", "-- m/17_a.sql --\n-- Up Migration\n" + a + "-- Down Migration\n" + dropT, "node-pg-migrate", "t(a)", ""},
		{"diesel", "-- m/2024-01-02-000000_b/up.sql --\n" + addB + "-- m/20240101000000_a/up.sql --\n" + a + "-- m/20240101000000_a/down.sql --\n" + dropT, "diesel", "t(a b)", ""},
		{"flyway in folders", "-- db/migration/2/V2__b.sql --\n" + addB + "-- db/migration/3/V1__a.sql --\n" + a + "-- db/migration/R__v.sql --\nCREATE VIEW v AS SELECT * FROM t;\n", "flyway", "t(a b) v(a b)", ""},
		{"a down file needs its twin", "-- m/1_a_up.sql --\n" + a + "-- m/1_a_down.sql --\n" + dropT + "-- m/2_count_down.sql --\n" + addB, "sql", "t(a b)", ""},
		{"migrations before their dump", "-- db/migrations/1.sql --\n" + a + "-- db/schema.sql --\n" + ab, "sql", "t(a)", ""},
		{"tests last", "-- tests/migrations/1.sql --\n" + a + "-- schema.sql --\n" + ab, "sql", "t(a b)", ""},
		{"a table a file", "-- db/tables/a.sql --\nCREATE TABLE a (z int REFERENCES z);\n-- db/tables/z.sql --\nCREATE TABLE z (id serial PRIMARY KEY);\n-- db/reset.sql --\nDROP TABLE a;\n", "sql", "a(z) z(id)", ""},
		{"includes", "-- db/all.sql --\n\\ir t.sql\n" + addB + "-- db/t.sql --\n" + a, "sql", "t(a b)", ""},
		{"a stray file", "-- migrations/1.sql --\n" + a + "-- migrations/hotfix.sql --\n" + addB, "sql", "", "t(a)"},
		{"an unnamed baseline", "-- db/schema.sql --\n" + a + "-- db/migrations/1.sql --\n" + addB, "sql", "", "t(a)"},
		{"a file that has its upgrades", "-- db/schema.sql --\n" + ab + "-- db/upgrades/1.sql --\nALTER TABLE t DROP z;\n-- db/upgrades/2.sql --\n" + addB, "sql", "t(a b)", ""},
		{"a file that may lack an upgrade", "-- db/schema.sql --\n" + ab + "-- db/upgrades/1.sql --\n" + addB + "-- db/upgrades/2.sql --\nALTER TABLE t ADD c int;\n", "sql", "", "t(a b)"},
		{"a file that lacks an earlier upgrade", "-- db/schema.sql --\n" + ab + "-- db/upgrades/1.sql --\nALTER TABLE t ADD c int;\n-- db/upgrades/2.sql --\n" + addB, "sql", "", "t(a b)"},
		{"upgrades that repeat themselves", "-- db/schema.sql --\n" + a + "-- db/upgrades/1.sql --\nALTER TABLE t ADD CONSTRAINT k UNIQUE (a);\n-- db/upgrades/2.sql --\nALTER TABLE t ADD CONSTRAINT k UNIQUE (a);\n", "sql", "", "t(a)"},
		{"a named baseline", "-- sworn.toml --\n[schema]\nbaseline = 'db/schema.sql'\n-- db/schema.sql --\n" + a + "-- db/migrations/1.sql --\n" + addB, "sql", "t(a b)", ""},
		{"named sources", "-- sworn.toml --\n[schema]\nsources = ['b.sql']\n-- migrations/1.sql --\n" + a + "-- b.sql --\n" + ab, "sql", "t(a b)", ""},
		{"another database", "-- m/1.sql --\nCREATE TABLE t (a int);\nGO\nCREATE INDEX i ON t (a);\n", "sql", "", "t(a)"},
		{"another database last", "-- m/1.sql --\nCREATE TABLE t (a varchar2(9));\n-- schema.sql --\n" + ab, "sql", "t(a b)", ""},
		{"an edit of the catalog", "-- sqlite/1.sql --\n" + a + "CREATE TABLE u (a int);\nUPDATE sqlite_master SET sql = '' WHERE type = 'table' AND name = 'u';\n", "sql", "t(a)", "u(a)"},
		{"a variable in a branch", "-- m/1.sql --\n" + a + "CREATE TABLE u (a int);\nDO $$ DECLARE q text; BEGIN IF random() > 0 THEN q := 'ALTER TABLE u ADD b int'; EXECUTE q; END IF; END $$;\n", "sql", "t(a)", "u(a b)"},
		{"a view that is not there", "-- m/1.sql --\n" + a + "DO $$ BEGIN IF NOT EXISTS (SELECT 1 FROM information_schema.views WHERE table_name = 't') THEN " + addB + "END IF; END $$;\n", "sql", "t(a b)", ""},
		{"an unread migration", "-- sworn.toml --\nmax_file_bytes = 60\n-- m/1.sql --\n" + a + "-- m/2.sql --\n" + strings.Repeat(addB, 9), "sql", "", "t(a)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newProject(t, c.files).must("schema", args{})
			used := slices.DeleteFunc(list(r.Result["sources"]), func(s fact) bool { return s["used"] != true })
			if len(used) != 1 || used[0]["tool"] != c.tool || tablesOf(r.stated()) != c.stated || tablesOf(r.derived()) != c.derived || r.Partial != (c.derived != "") {
				t.Errorf("want %s, stated %q and derived %q; got %s", c.tool, c.stated, c.derived, r)
			}
		})
	}
}

func TestSchemaDialect(t *testing.T) {
	const portable = "-- app/migrations/1.sql --\nCREATE TABLE t (a int);\n"
	for files, want := range map[string]string{
		portable + "-- .env.example --\n# DB_CONNECTION=pgsql\nDB_CONNECTION=mysql\n":                                   "mysql",
		portable + "-- package.json --\n{\"pg\": 1}\n-- app/package.json --\n{\"better-sqlite3\": 1}\n":                 "sqlite",
		portable + "-- app/db.py --\nimport sqlite3\n":                                                                  "sqlite",
		portable + "-- go.mod --\nmodule m\nrequire github.com/lib/pq v1\n-- sworn.toml --\nschema.dialect = 'mysql'\n": "mysql",
		"-- m/1.sql --\nCREATE TABLE `t` (a int);\n-- requirements.txt --\npsycopg2\naiosqlite\n":                       "sqlite",
		"-- m/1.sql --\nCREATE TABLE t (a int AUTO_INCREMENT KEY);\n-- requirements.txt --\npsycopg2\n":                 "mysql",
	} {
		if r := newProject(t, files).must("schema", args{}); r.Result["dialect"] != want {
			t.Errorf("%s: got %s, want %s", files, r, want)
		}
	}
	if r := newProject(t, portable).must("schema", args{}); !strings.Contains(strings.Join(r.Limits, " "), "schema.dialect") {
		t.Errorf("a guess is not owned up to: %s", r)
	}
}

func TestSchemasAreNotMerged(t *testing.T) {
	p := newProject(t, "-- m/mysql/1.sql --\nCREATE TABLE t (a int);\n-- m/sqlite/1.sql --\nCREATE TABLE t (b int);\nALTER TABLE t RENAME TO things;\nCREATE TABLE t (c int);\n")
	if r := p.must("schema", args{"table": "t"}); tablesOf(r.stated()) != "t(a) t(c)" || r.Next != "clarify" {
		t.Errorf("without a source: %s", r)
	}
	if r := p.must("schema", args{"source": "m/mysql"}); tablesOf(r.stated()) != "t(a)" || r.Partial {
		t.Errorf("with a source: %s", r)
	}
	if r := p.ask("schema", args{"table": "thing"}); r.Error == nil || r.Error.Code != answer.UnknownTable || !slices.Contains(r.Error.Suggestions, "things") {
		t.Errorf("a misspelt table: %s", r)
	}
	if r := p.ask("schema", args{"source": "elsewhere"}); r.Error == nil || !slices.Contains(r.Error.Suggestions, "m/mysql") {
		t.Errorf("a wrong source: %s", r)
	}
}

func TestSchemaUpdateEqualsRebuild(t *testing.T) {
	p := newProject(t, "-- m/1.sql --\nCREATE TABLE t (a int);\n-- m/2.sql --\nALTER TABLE t ADD b int;\n")
	for _, edit := range []func(){
		func() { p.write("m/3.sql", "ALTER TABLE t ADD c int;") },
		func() { p.write("m/2.sql", "\nALTER TABLE t ADD d int;") },
		func() { p.write(".env.example", "DATABASE_URL=mysql://db") },
		func() { p.write("m/3_down.sql", "DROP TABLE t;") },
		func() { p.remove("m/3.sql") },
	} {
		before := p.export()
		edit()
		p.must("reindex", args{})
		updated := p.export()
		if p.must("reindex", args{"full": true}); updated != p.export() || !strings.Contains(before, `"type":"table"`) {
			t.Fatalf("updated:\n%s\nrebuilt:\n%s", updated, p.export())
		}
	}
}

func TestSchemaExports(t *testing.T) {
	const migration = "-- m/1.sql --\nCREATE TABLE t (id serial, name varchar(20) NOT NULL, gone text);\n"
	for name, export := range map[string]string{
		"e.csv": "Columns of shop\n\nTable Name;Column Name;Data Type;Is Nullable;Column Default;Character Maximum Length\nt;id;integer;NO;\"nextval('a;b')\";\n;;;;;\nt;name;character varying;FALSE;;30,0\nTotal;;;;;30\n",
		"e.txt": " table_name | column_name | data_type | is_nullable | column_default | character_maximum_length\n---+---\n t | id | integer | NO | nextval('s') |\n t | name | character varying | NO | | 30\n(2 rows)\n",
		"e.json": `{"rows": [{"TABLE_NAME": "t", "COLUMN_NAME": "id", "DATA_TYPE": "integer", "IS_NULLABLE": "NO", "COLUMN_DEFAULT": 1},
			{"TABLE_NAME": "t", "COLUMN_NAME": "name", "DATA_TYPE": "character varying", "IS_NULLABLE": false, "COLUMN_DEFAULT": null, "CHARACTER_MAXIMUM_LENGTH": 30}]}` + "\n",
	} {
		p := newProject(t, migration+"-- "+name+" --\n"+export)
		if r := p.must("schema", args{"source": name}); tablesOf(r.stated()) != "t(id name)" {
			t.Errorf("%s alone: %s", name, r)
		}
		var got []string
		for _, d := range list(p.must("schema", args{}).Result["disagreements"]) {
			got = append(got, fmt.Sprint(d["column"], ": ", d["detail"]))
		}
		if want := []string{"name: character varying(20), but character varying(30) in the export", "gone: the export does not have the column"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if r := newProject(t, "-- e.csv --\ntable_name,column_name,data_type\nt,a,int\n").must("schema", args{}); tablesOf(r.derived()) != "t(a)" {
		t.Errorf("an export without nullability must not be stated: %s", r)
	}
}

func TestSchemaDiagram(t *testing.T) {
	p := newProject(t, "-- m/1.sql --\nCREATE TABLE a (id serial PRIMARY KEY);\nCREATE TABLE b (a_id int REFERENCES a, \"unit price\" numeric(8, 2) UNIQUE);\n")
	got, err := p.Schema(t.Context(), facade.SchemaArgs{})
	if err != nil {
		t.Fatal(err)
	}
	const want = `erDiagram
    "a" {
        integer id PK
    }
    "b" {
        integer a_id FK
        numeric(8_2) unit_price UK
    }
    "a" |o--o{ "b" : "a_id"
`
	if diagram := database.Schema.Formats["mermaid"](&got.Head, got.Result); diagram != want {
		t.Errorf("got\n%s", diagram)
	}
}
