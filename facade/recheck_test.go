package facade_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/sworn-index/sworn/internal/gitref/gittest"
)

func dialectSetting(name string) string {
	return "-- sworn.toml --\n[schema]\ndialect = \"" + name + "\"\n"
}

// queries returns a file of code with one statement on each line.
func queries(path string, sql ...string) string {
	text := "-- " + path + " --\n"
	for _, s := range sql {
		text += "db.query(`" + s + "`);\n"
	}
	return text
}

func secondMigration(sql string) string { return "-- migrations/002_b.up.sql --\n" + sql + ";\n" }

const (
	firstMigration = "-- migrations/001_a.up.sql --\n"
	plainOrders    = firstMigration + "CREATE TABLE orders (id serial PRIMARY KEY, note text, code varchar(9), CONSTRAINT one_code UNIQUE (code));\n"
	mariaBodies    = firstMigration + `CREATE TABLE pots (id int PRIMARY KEY, glaze text, size int, spare int);
CREATE TABLE pot_log (pot int, glaze text, remark text);
DELIMITER //
CREATE TRIGGER noted AFTER INSERT ON pots FOR EACH ROW BEGIN
  INSERT INTO pot_log (pot, remark)
    VALUES (NEW.id, 'made');
  UPDATE pot_log SET glaze = NEW.glaze;
END//
CREATE PROCEDURE largest(spare int) BEGIN
  DECLARE most int;
  SELECT max(size) INTO most FROM pots WHERE id > spare;
END//
DELIMITER ;
CREATE VIEW logged AS SELECT * FROM pot_log;
`
	postgresBodies = plainOrders + `CREATE FUNCTION noted() RETURNS bigint LANGUAGE sql AS $$
  SELECT count(note) FROM orders
$$;
CREATE FUNCTION one() RETURNS int LANGUAGE sql AS 'SELECT 1';
CREATE PROCEDURE tidy(n int) LANGUAGE plpgsql AS $$ BEGIN
  INSERT INTO orders (code) VALUES ('a') ON CONFLICT (code) DO NOTHING;
END $$;
`
	loaves = `-- manage.py --
import os
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "conf")
-- conf.py --
INSTALLED_APPS = ["bakery"]
DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql"}}
-- bakery/jobs.py --
from bakery.models import Loaf
def every():
    return list(Loaf.objects.all())
` + loafModel + loafMigration
	loafModel = `-- bakery/models.py --
from django.db import models
class Loaf(models.Model):
    kind = models.TextField()
    grams = models.IntegerField(default=5)
`
	loafMigration = `-- bakery/migrations/0001_initial.py --
from django.db import migrations, models
class Migration(migrations.Migration):
    operations = [
        migrations.CreateModel("Loaf", [("id", models.AutoField(primary_key=True)), ("kind", models.TextField()), ("grams", models.IntegerField(default=5))]),
    ]
`
)

// steps returns a file that holds a list of migrations, with a third if last is given.
func steps(condition, column, last string) string {
	step := func(sql string) string {
		return "\tfunc(tx *sql.Tx) error {\n\t\t_, err := tx.Exec(`" + sql + "`)\n\t\tif " + condition + " {\n\t\t\treturn nil\n\t\t}\n\t\treturn err\n\t},\n"
	}
	list := step("CREATE TABLE orders (id serial PRIMARY KEY)") + step("ALTER TABLE orders ADD "+column)
	if last != "" {
		list += step(last)
	}
	return dialectSetting("postgres") + "-- db/migrations.go --\npackage db\n\nimport (\n\t\"database/sql\"\n\t\"errors\"\n)\n\nvar migrations = []func(tx *sql.Tx) error{\n" + list + "}\n"
}

func TestTheCodeOfAChangeIsCheckedAgain(t *testing.T) {
	pg, maria, lite := dialectSetting("postgres"), dialectSetting("mariadb"), dialectSetting("sqlite")
	reader, rename := pg+plainOrders+queries("r.js", "SELECT note FROM orders"), secondMigration("ALTER TABLE orders RENAME note TO remark")
	faulty := pg + plainOrders + queries("r.js", "SELECT depth FROM orders")
	for name, c := range map[string]struct {
		base, change, verdict string
		// want has the code and the place of each finding that is no warning.
		want []string
	}{
		"a forgotten migration":           {reader, queries("r.js", "SELECT note, depth FROM orders"), "rejected", []string{"unknown_column r.js 1"}},
		"a forgotten table":               {reader, queries("s.js", "SELECT id FROM parcels"), "unknown", []string{"unknown_table s.js 1"}},
		"a forgotten key":                 {reader, queries("s.js", "INSERT INTO orders (note) VALUES ($1) ON CONFLICT (note) DO NOTHING"), "rejected", []string{"no_conflict_key s.js 1"}},
		"a query with its migration":      {reader, secondMigration("ALTER TABLE orders ADD depth int") + queries("s.js", "SELECT depth FROM orders"), "ok", nil},
		"the server's own tables":         {reader, queries("s.js", "SELECT relname FROM pg_class", "SELECT 1 FROM information_schema.tables"), "ok", nil},
		"a table from an unknown piece":   {reader, queries("s.js", "WITH ${part('late AS (SELECT 1)')} SELECT 1 FROM late ${tail}"), "ok", nil},
		"a typo beside an unknown piece":  {reader, queries("s.js", "SELECT o.notes FROM orders o ${tail}"), "unknown", []string{"unknown_column s.js 1"}},
		"a test that expects a refusal":   {reader, queries("test/r.test.js", "SELECT depth FROM orders"), "ok", nil},
		"code that follows a rename":      {reader, rename + queries("r.js", "SELECT remark FROM orders"), "ok", nil},
		"a typo after a rename":           {reader, rename + queries("r.js", "SELECT remarks FROM orders"), "rejected", []string{"unknown_column r.js 1"}},
		"a fault of the base":             {faulty, secondMigration("ALTER TABLE orders ADD paid boolean"), "ok", nil},
		"a fault of the base that moves":  {faulty, "-- r.js --\n" + queries("s.js", "SELECT 1", "SELECT depth FROM orders"), "ok", nil},
		"a fault of the base, once again": {faulty, queries("s.js", "SELECT depth FROM orders"), "unknown", []string{"unknown_column s.js 1"}},

		"a shorter column": {pg + plainOrders + queries("r.js", "UPDATE orders SET code = 'abcdef' WHERE id = ?", "UPDATE orders SET code = 'a' WHERE id = ?"),
			secondMigration("ALTER TABLE orders ALTER code TYPE varchar(3)"), "rejected", []string{"breaks_statement r.js 1"}},
		"rows that are pasted in": {pg + plainOrders + queries("r.js", "INSERT INTO orders (note, code) VALUES ${rows} ON CONFLICT (code) DO NOTHING"),
			secondMigration("ALTER TABLE orders DROP CONSTRAINT one_code"), "unknown", []string{"breaks_statement r.js 1"}},
		"dropped routines": {pg + postgresBodies + queries("r.js", "SELECT one()", "CALL tidy($1)", "SELECT noted()"),
			secondMigration("DROP FUNCTION one; DROP PROCEDURE tidy"), "rejected", []string{"breaks_statement r.js 1", "breaks_statement r.js 2"}},
		"a procedure's upsert": {pg + postgresBodies + queries("r.js", "CALL tidy($1)"),
			secondMigration("ALTER TABLE orders DROP CONSTRAINT one_code"), "rejected", []string{"breaks_body migrations/001_a.up.sql 7"}},
		"a function that nothing calls": {pg + postgresBodies, rename, "unknown", []string{"breaks_body migrations/001_a.up.sql 3"}},
		"a function that is replaced too": {pg + postgresBodies,
			rename + "CREATE OR REPLACE FUNCTION noted() RETURNS bigint LANGUAGE sql AS 'SELECT count(remark) FROM orders';\n", "ok", nil},
		"a new trigger with a typo": {reader, secondMigration("CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN\n NEW.notes := 'a';\n RETURN NEW; END $$;\n" +
			"CREATE TRIGGER f BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION f()"), "rejected", []string{"breaks_body migrations/002_b.up.sql 2"}},
		"a column named like a parameter": {maria + mariaBodies, secondMigration("ALTER TABLE pots DROP spare"), "ok", nil},
		"a trigger's row":                 {maria + mariaBodies, secondMigration("ALTER TABLE pots DROP glaze"), "rejected", []string{"breaks_body migrations/001_a.up.sql 7"}},
		"a trigger's insert and a view": {maria + mariaBodies, secondMigration("ALTER TABLE pot_log DROP remark"), "rejected",
			[]string{"breaks_body migrations/001_a.up.sql 5", "breaks_body migrations/001_a.up.sql 14"}},
		"a procedure's query": {maria + mariaBodies + queries("r.js", "CALL largest(?)"), secondMigration("ALTER TABLE pots DROP size"), "rejected",
			[]string{"breaks_body migrations/001_a.up.sql 11"}},
		"an ambiguous name in SQLite": {lite + firstMigration + "CREATE TABLE a (id int, title text); CREATE TABLE b (a int);\n" + queries("r.js", "SELECT title FROM a JOIN b ON b.a = a.id"),
			secondMigration("ALTER TABLE b ADD title text"), "rejected", []string{"breaks_statement r.js 1"}},
		"a rename that SQLite carries into a trigger": {lite + firstMigration + "CREATE TABLE a (id int, title text); CREATE TABLE b (t text);\n" +
			"CREATE TRIGGER c AFTER INSERT ON a BEGIN INSERT INTO b (t) VALUES (NEW.title); END;\nCREATE VIEW v AS SELECT t FROM b;\n",
			secondMigration("ALTER TABLE a RENAME title TO name; ALTER TABLE b RENAME t TO u; ALTER TABLE b RENAME TO d"), "ok", nil},

		"a field without a column": {loaves, loafModel + "    crust = models.TextField()\n", "rejected", []string{"unknown_column bakery/models.py 5"}},
		"a column without a field": {loaves, strings.Replace(loafModel, "    grams = models.IntegerField(default=5)\n", "", 1), "unknown", []string{"missing_column bakery/models.py 2"}},

		"an old migration in a new layout":          {reader, strings.Replace(plainOrders, "CREATE TABLE orders (", "-- Orders.\ncreate table if not exists orders (\n  ", 1), "ok", nil},
		"an old migration with a new type":          {reader, strings.Replace(plainOrders, "(9)", "(12)", 1), "unknown", []string{"migration_edited migrations/001_a.up.sql 1"}},
		"an edit that a new migration makes up for": {reader, strings.Replace(plainOrders, "(9)", "(12)", 1) + secondMigration("ALTER TABLE orders ALTER code TYPE varchar(12)"), "ok", nil},
		"an edit beside another migration": {reader, strings.Replace(plainOrders, "(9)", "(12)", 1) + secondMigration("ALTER TABLE orders ADD paid int"),
			"unknown", []string{"migration_edited migrations/001_a.up.sql 1"}},
		"a write that is narrowed": {reader + secondMigration("DELETE FROM orders WHERE id < 9"), secondMigration("DELETE FROM orders WHERE id < 9 AND note = ''"), "ok", nil},
		"a write that is narrowed by a typo": {reader + secondMigration("DELETE FROM orders WHERE id < 9"), secondMigration("DELETE FROM orders WHERE id < 9 AND notes = ''"),
			"unknown", []string{"migration_edited migrations/002_b.up.sql 1"}},
		"an old migration with new rows": {reader, plainOrders + "INSERT INTO orders (note) VALUES ('a');\n", "unknown", []string{"migration_edited migrations/001_a.up.sql 1"}},
		"an old migration in new quotes": {loaves, strings.ReplaceAll(loafMigration, `"`, `'`), "ok", nil},
		"an old step in new words":       {steps(`err == nil`, "note text", ""), steps(`errors.Is(err, nil)`, "note  TEXT", ""), "ok", nil},
		"an old step that does more":     {steps("err == nil", "note text", ""), steps("err == nil", "note varchar(9)", ""), "unknown", []string{"migration_edited db/migrations.go 1"}},
		"a new step after a reworded one": {steps("err == nil", "note text", "") + queries("r.js", "SELECT note FROM orders"),
			steps("nil == err", "note TEXT", "ALTER TABLE orders DROP note"), "rejected", []string{"breaks_column_use r.js 1"}},
		"a migration and its generated copy": {pg + "-- sql/schema_version_1.sql --\nCREATE TABLE a (id int, b int);\n",
			"-- sql/schema_version_2.sql --\nALTER TABLE a DROP COLUMN b;\n-- sql.go --\npackage main\n\nvar v2 = `ALTER TABLE a DROP COLUMN b;`\n", "ok", nil},
		"a cursor":                         {reader, secondMigration("BEGIN; DECLARE c CURSOR FOR SELECT note FROM orders; FETCH NEXT FROM c; CLOSE c; COMMIT"), "ok", nil},
		"a cursor that is closed":          {reader, secondMigration("BEGIN; DECLARE c CURSOR FOR SELECT note FROM orders; CLOSE c; FETCH c; COMMIT"), "unknown", []string{"not_understood migrations/002_b.up.sql 1"}},
		"an old migration with a checksum": {pg + "-- db/V1__a.sql --\nCREATE TABLE a (id int);\n", "-- db/V1__a.sql --\n-- A.\nCREATE TABLE a (id int);\n", "unknown", []string{"migration_edited db/V1__a.sql 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.base)
			gittest.Commit(t, p.root)
			for _, file := range txtar.Parse([]byte(c.change)).Files {
				p.write(file.Name, string(file.Data))
			}
			r := p.must("write_check", args{"diff": "HEAD"})
			var grave []fact
			for _, f := range r.facts() {
				if f["severity"] != "warning" {
					grave = append(grave, f)
				}
			}
			if wantLines(t, "findings", describe(grave, "code", "path", "line"), c.want...); t.Failed() || r.Result["verdict"] != c.verdict {
				t.Errorf("want %s, got %s", c.verdict, r)
			}
		})
	}
}
