package facade_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	onPostgres = "-- migrations/001_docks.sql --\nCREATE TABLE docks (id serial PRIMARY KEY, note text);\n"
	onMySQL    = "-- migrations/001_docks.sql --\nCREATE TABLE docks (id int AUTO_INCREMENT PRIMARY KEY, note text);\n"
	onAny      = "-- migrations/001_docks.sql --\nCREATE TABLE docks (id int PRIMARY KEY, note text);\n"
)

func images(file string, names ...string) string {
	return "-- " + file + " --\nservices:\n  db:\n    image: " + strings.Join(names, "\n  other:\n    image: ") + "\n"
}

func TestTheServerIsFound(t *testing.T) {
	for archive, want := range map[string]string{
		onPostgres + images("compose.yaml", "postgres:15-alpine"):                                                "PostgreSQL 15",
		onPostgres + images("docker/compose.yml", "pgvector/pgvector:pg16", "redis:7"):                           "PostgreSQL 16",
		onPostgres + images("compose.yaml", "postgres:16") + images(".github/workflows/ci.yml", "postgres:13.4"): "PostgreSQL 13.4",
		onPostgres + images("compose.yaml", "postgres:16", "postgres:${{ matrix.pg }}"):                          "PostgreSQL <nil>",
		onPostgres + images("compose.yaml", `"postgres:${PG:-14}"`) + "    links: [postgres:5432]\n":             "PostgreSQL 14",
		onPostgres + images("compose.yaml", "postgres"):                                                          "PostgreSQL <nil>",
		onPostgres + images("compose.yaml", "postgres:13") + "-- sworn.toml --\n[schema]\nversion = \"17\"\n":    "PostgreSQL 17",
		onPostgres + images("compose.yaml", "cockroachdb/cockroach:v24.1.0"):                                     "CockroachDB <nil>",
		onMySQL + images("compose.yaml", "mariadb:10.11"):                                                        "MariaDB 10.11",
		onMySQL + images("compose.yaml", "mysql:8.0"):                                                            "MySQL 8.0",
		onMySQL + images("compose.yaml", "mysql:8.0", "mariadb:11"):                                              "MySQL or MariaDB <nil>",
		onAny + "-- package.json --\n{\"dependencies\": {\"mssql\": \"1\"}}\n":                                   "SQL Server <nil>",
	} {
		source := newProject(t, archive).must("schema", nil).Result["sources"].([]any)[0].(map[string]any)
		if got := fmt.Sprintf("%v %v", source["server"], source["version"]); got != want {
			t.Errorf("got %s, want %s, for\n%s", got, want, archive)
		}
	}
}

func TestNoVerdictRestsOnAGuess(t *testing.T) {
	const (
		valid, noTable, noColumn = "UPDATE docks SET note = 'a' WHERE id = 1", "DELETE FROM cranes", "UPDATE docks SET depth = 1"
		since15                  = "ALTER TABLE docks ADD UNIQUE NULLS NOT DISTINCT (note)"
		hibernate                = "-- application.properties --\nspring.jpa.hibernate.ddl-auto="
	)
	for _, test := range [][3]string{
		{onAny, valid, "unknown"},
		{onAny, noTable, "unknown"},
		{"-- migrations/001_hits.sql --\nCREATE TABLE docks (id UInt8, note String) ENGINE = MergeTree ORDER BY id;\n", "CREATE TABLE t (a int)", "unknown"},
		{onPostgres + images("compose.yaml", "postgres:13"), since15, "rejected"},
		{onPostgres + images("compose.yaml", "postgres:13", "postgres:16"), since15, "unknown"},
		{onPostgres + images("other/compose.yaml", "postgres:13"), since15, "unknown"},
		{onPostgres + images("compose.yaml", "postgres:13", "postgres:16"), valid, "ok"},
		{onPostgres + images("compose.yaml", "postgres:13", "postgres:16"), noTable, "rejected"},
		{onPostgres + hibernate + "update\n", valid, "ok"},
		{onPostgres + hibernate + "update\n", noTable, "unknown"},
		{onPostgres + hibernate + "update\n", noColumn, "unknown"},
		{onPostgres + hibernate + "validate\n", noTable, "rejected"},
		{onPostgres + "-- db.ts --\nexport const options = { synchronize: true };\n", "ALTER TABLE cranes ADD a int", "unknown"},
		{onPostgres + "-- db.py --\nBase.metadata.create_all(engine)\n", noTable, "unknown"},
		{onPostgres + "-- db.py --\nBase.metadata.create_all(engine)\n", noColumn, "rejected"},
		{onPostgres + "-- tests/test_db.py --\nBase.metadata.create_all(engine)\n", noTable, "rejected"},
	} {
		if r := newProject(t, test[0]).must("write_check", args{"sql": test[1]}); r.Result["verdict"] != test[2] {
			t.Errorf("%s: want %s for\n%sgot %s", test[1], test[2], test[0], r)
		}
	}
}
