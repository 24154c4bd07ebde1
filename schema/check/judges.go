package check

import (
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/mysql"
	"github.com/sworn-index/sworn/schema/postgres"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqlite"
)

// judges holds each dialect's rules.
var judges = map[catalog.Dialect]proof.Judge{
	catalog.MySQL:  mysql.Judge(Statement),
	catalog.Postgres: postgres.Judge,
	catalog.SQLite:   sqlite.Judge,
}

func judge(t *proof.Trial) proof.Findings {
	if judges[t.Before.Dialect] == nil {
		return nil
	}
	return t.Run(judges[t.Before.Dialect])
}
