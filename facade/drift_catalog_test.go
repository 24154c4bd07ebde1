package facade_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/gitref/gittest"
)

const catalogProject = `
-- db/001_a.up.sql --
CREATE TYPE mood AS ENUM ('good');
CREATE TABLE users (id serial PRIMARY KEY);
CREATE TABLE orders (id serial PRIMARY KEY, note text, code varchar(20), user_id int CONSTRAINT owner REFERENCES users ON DELETE RESTRICT);
CREATE INDEX open ON orders (code) WHERE note IS NULL;
ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON orders USING (user_id = 1);
CREATE FUNCTION stamp() RETURNS trigger AS $$ BEGIN RETURN NEW; END $$ LANGUAGE plpgsql;
CREATE TRIGGER stamped BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION stamp();
`

// alertsOf lists a report's alerts, each with its place.
func alertsOf(t *testing.T, r reply) string {
	t.Helper()
	var report struct {
		Alerts []struct {
			Severity, Cause, Path string
			Line                  int
		}
	}
	text, err := json.Marshal(r.Result)
	if err == nil {
		err = json.Unmarshal(text, &report)
	}
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, a := range report.Alerts {
		all = append(all, fmt.Sprintf("%s: %s at %s:%d", a.Severity, a.Cause, a.Path, a.Line))
	}
	return strings.Join(all, "\n")
}

func TestDriftReportOfAMigration(t *testing.T) {
	const file = "db/002_b.up.sql"
	for _, c := range []struct{ sql, changes, alert string }{
		{"ALTER TABLE orders DISABLE ROW LEVEL SECURITY", "signature orders", "high: row security was switched off"},
		{"DROP POLICY own ON orders", "signature orders", "high: policy own was dropped"},
		{"DROP TRIGGER stamped ON orders", "signature orders", "high: trigger stamped was dropped"},
		{
			"ALTER TABLE orders DROP CONSTRAINT owner, ADD CONSTRAINT owner FOREIGN KEY (user_id) REFERENCES users ON DELETE CASCADE",
			"signature orders", "high: foreign key owner: on delete restrict, inline became on delete cascade",
		},
		{"DROP INDEX open; CREATE INDEX open ON orders (code) WHERE note IS NOT NULL", "signature orders", ""},
		{"ALTER TYPE mood ADD VALUE 'bad'", "signature type mood", ""},
		{"UPDATE orders SET note = NULL", "", "medium: the migration runs UPDATE orders SET note = NULL"},
		{"GRANT ALL ON orders TO PUBLIC", "", "medium: the migration runs GRANT ALL ON orders TO PUBLIC"},
		{"ALTER TABLE users DISABLE TRIGGER ALL", "", "medium: the migration runs ALTER TABLE users DISABLE TRIGGER ALL"},
		{"TRUNCATE orders", "", "high: the migration truncates orders"},
		{"WITH gone AS (DELETE FROM orders RETURNING id) SELECT 1", "", "high: the migration deletes rows of orders"},
		{"CREATE TABLE scratch (id int); DELETE FROM scratch; DROP TABLE scratch", "", ""},
		{"ALTER TABLE orders ALTER code TYPE varchar(5)", "signature orders.code", "medium: the migration narrows orders.code from character varying(20) to character varying(5)"},
		{"ALTER TABLE orders ALTER code TYPE text", "signature orders.code", ""},
		{"ALTER TABLE orders DROP note; ALTER TABLE orders ADD note text", "removed orders.note, signature orders, added orders.note", "high: the column was dropped"},
		{"ALTER TABLE users RENAME TO people", "renamed people, signature orders", ""},
		{"ALTER TABLE orders RENAME note TO x; ALTER TABLE orders RENAME x TO remark", "renamed orders.remark, signature orders", ""},
	} {
		t.Run(c.sql, func(t *testing.T) {
			p := newProject(t, catalogProject)
			gittest.Commit(t, p.root)
			p.must("reindex", nil)
			p.write(file, c.sql+";\n")
			if c.alert != "" {
				c.alert += " at " + file + ":1"
			}
			check := func(a args) {
				t.Helper()
				if got := alertsOf(t, p.must("drift_report", a)); got != c.alert {
					t.Errorf("%v: got the alerts %q, want %q", a, got, c.alert)
				}
				a["kind"] = []string{"table", "column", "object"}
				p.wantChanges(a, c.changes)
				a["kind"] = []string{"migration"}
				p.wantChanges(a, "added "+file)
			}
			check(args{})
			check(args{"from": "HEAD"})
			p.must("reindex", nil)
			p.write("later.py", "x = 1\n")
			p.must("reindex", nil)
			check(args{"from": "1", "to": "2"})
		})
	}
}

func TestARebuiltTableLosesOnlyTheColumnsThatItLacks(t *testing.T) {
	p := newProject(t, "-- db/001_a.up.sql --\nCREATE TABLE orders (id integer PRIMARY KEY AUTOINCREMENT, note text);\n")
	p.must("reindex", nil)
	p.write("db/002_b.up.sql", "CREATE TABLE next (id integer PRIMARY KEY AUTOINCREMENT);\nINSERT INTO next SELECT id FROM orders;\n"+
		"DROP TABLE orders;\nALTER TABLE next RENAME TO orders;\n")
	if got := alertsOf(t, p.must("drift_report", nil)); got != "high: the column was dropped at db/002_b.up.sql:3" {
		t.Errorf("got the alerts %q", got)
	}
}

func TestAnEditedMigrationGainsOnlyItsNewSteps(t *testing.T) {
	p := newProject(t, catalogProject+"DELETE FROM users;\n-- db/002_b.up.sql --\nTRUNCATE orders;\n")
	p.must("reindex", nil)
	p.replace("db/001_a.up.sql", "CREATE TYPE", "/* moods */ CREATE TYPE")
	p.replace("db/002_b.up.sql", "TRUNCATE", "truncate")
	p.write("db/003_c.up.sql", "ALTER TABLE users RENAME id TO key;\n")
	p.wantChanges(args{"kind": "column"}, "renamed users.key")
	if got := alertsOf(t, p.must("drift_report", nil)); got != "low: the migration was edited, and a database that has run it may not get the edit at db/001_a.up.sql:1" {
		t.Errorf("got the alerts %q", got)
	}
}
