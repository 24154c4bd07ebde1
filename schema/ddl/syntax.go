package ddl

import (
	"strings"

	"github.com/mattn/go-sqlite3"
	postgres "github.com/pganalyze/pg_query_go/v6/parser"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// mostJudgedTokens keeps from the parsers written in C the long expressions that would overflow their stack.
const mostJudgedTokens = 4000

// wellFormed asks the database's own parser, where there is one, and refuses what that refuses.
// Of history, which is taken to have run, it asks only about what defines tables.
func (r *run) wellFormed(statement sqltext.Statement, defines bool) bool {
	in := cursor(statement.Tokens)
	if r.generated || len(in) > mostJudgedTokens || r.Trusting && (!defines || !in.At(1).Is("table")) {
		return true
	}
	var problem string
	switch {
	case r.d == catalog.Postgres && (defines || !r.nested):
		if _, err := postgres.ParseToJSON(statement.Text); err != nil {
			problem = err.Error()
		}
	case r.d == catalog.SQLite && !in.At(0).Is("select", "insert", "update", "delete", "replace", "with"): // those are for the judge
		problem = sqliteProblem(statement.Text, r.standsAlone(in))
	}
	if problem == "" {
		return true
	}
	if hasPlaceholder(in) {
		r.unclear = "the statement has a placeholder that its tool fills in"
	} else if MayBeNewer(r.c, in) {
		r.unclear = "the statement may use syntax of PostgreSQL 18 or later, which is newer than sworn's parser"
	} else {
		r.refuse(SyntaxError, "%s", problem)
	}
	return false
}

func balanced(in cursor) bool {
	open := 0
	for _, t := range in {
		if t.Is("(") {
			open++
		} else if t.Is(")") {
			open--
		}
	}
	return open == 0
}

// standsAlone reports whether a statement makes a table that needs no other, and is not there yet.
func (r *run) standsAlone(in cursor) bool {
	if !in.Take("create", "table") || in.Has("as") {
		return false
	}
	in.Take("if", "not", "exists")
	name, _ := readName(r.d, &in)
	return r.find(name) == nil
}

// hasPlaceholder finds Flyway's ${name}, psql's :name and a template's {{name}}.
func hasPlaceholder(in cursor) bool {
	for i, t := range in {
		if t.Is("{") || t.Kind == sqltext.Param && t.Text[0] == ':' || t.Is(":") && in.At(i+1).Kind != sqltext.Number {
			return true
		}
	}
	return false
}

// sqliteProblem compiles a statement, without running it, in an empty private database. Only a
// statement that stands alone can be faulted there for more than its syntax.
func sqliteProblem(text string, standsAlone bool) string {
	opened, err := (&sqlite3.SQLiteDriver{}).Open(":memory:")
	if err != nil {
		return ""
	}
	defer opened.Close()
	conn := opened.(*sqlite3.SQLiteConn)
	conn.RegisterAuthorizer(func(action int, _, _, _ string) int {
		if action == sqlite3.SQLITE_PRAGMA || action == sqlite3.SQLITE_ATTACH {
			return sqlite3.SQLITE_DENY
		}
		return sqlite3.SQLITE_OK
	})
	compiled, err := conn.Prepare(text)
	if err == nil {
		compiled.Close()
		return ""
	}
	problem := err.Error()
	// An application can register functions and collations, and attach databases.
	external := strings.HasPrefix(problem, "no such function") || strings.HasPrefix(problem, "no such collation") || strings.HasPrefix(problem, "unknown database")
	if standsAlone && !external || strings.HasSuffix(problem, "syntax error") || strings.HasPrefix(problem, "unrecognized token") || problem == "incomplete input" {
		return problem
	}
	return ""
}
