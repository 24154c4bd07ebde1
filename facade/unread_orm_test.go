package facade_test

import (
	"testing"

	"github.com/sworn-index/sworn/ops/answer"
)

func TestAnORMThatIsNotReadIsNeverSilent(t *testing.T) {
	const migrations = "-- db/migrations/1_a.sql --\nCREATE TABLE users (id serial PRIMARY KEY, nick text);\n"
	for path, model := range map[string]string{
		"User.java": "import io.ebean.Model;\nclass User extends Model { String nick; }",
		"user.ts":   "export const User = new EntitySchema({ name: 'User' })",
		"user.js":   "const { Model } = require('@sequelize/core')\nclass User extends Model {}",
		"user.py":   "from peewee import Model\nclass User(Model): pass",
		"User.php":  `<?php use Cycle\Annotated\Annotation\Entity; #[Entity] class User {}`,
	} {
		p := newProject(t, migrations+"-- "+path+" --\n"+model+"\n")
		if r := p.must("table_usage", args{"table": "users"}); !r.Partial || r.residual(answer.Unsupported).Sites[0] != (answer.Site{Path: path, Line: 1}) {
			t.Errorf("%s: %s", path, r)
		}
		for statement, verdict := range map[string]string{"DROP COLUMN nick": "unknown", "ADD COLUMN bio text": "ok"} {
			p.write("db/migrations/2_b.sql", "ALTER TABLE users "+statement+";")
			if r := p.must("write_check", args{"migration": []string{"db/migrations/2_b.sql"}}); r.Result["verdict"] != verdict {
				t.Errorf("%s, %s: %s", path, statement, r)
			}
		}
	}
}
