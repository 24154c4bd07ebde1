package differential

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/scratch"
)

// sandbox is a database that holds a fixed schema, and is put back after each script in the quickest way that is safe.
type sandbox struct {
	*database
	schema []string
	// tables are MySQL's tables and views, as the schema leaves them.
	tables []string
}

func (s *sandbox) rebuild() {
	s.reset()
	for _, statement := range s.schema {
		s.must(statement)
	}
	if s.Dialect == catalog.MySQL {
		s.tables = s.must("SHOW FULL TABLES")
	}
}

var (
	// transactional matches what behaves differently inside a transaction, or ends one.
	transactional = regexp.MustCompile(`(?im)CONCURRENTLY|ADD VALUE|^(BEGIN|START|COMMIT|END|ROLLBACK|SAVEPOINT|RELEASE|VACUUM|LOCK|PRAGMA|SET LOCAL)`)
	// mysqlData matches what MySQL can roll back.
	mysqlData = regexp.MustCompile(`^(SELECT|WITH|INSERT|REPLACE|UPDATE|DELETE|\()`)
	// mysqlSpreads matches what may change more than the tables that it names.
	mysqlSpreads = regexp.MustCompile(`(?i)FUNCTION|PROCEDURE|TEMPORARY|RENAME TABLE|members.*(RENAME (TO|AS)|(RENAME|CHANGE).*\bid\b)`)
	// mysqlAdds matches the lines that change no table which is there already.
	mysqlAdds = regexp.MustCompile(`(?m)^(CREATE (TABLE|VIEW)|SELECT) .*`)
)

// attempt runs a script, undoes it, and returns the first refusal.
func (s *sandbox) attempt(script []string) *scratch.Refusal {
	text := strings.Join(script, "\n")
	undoable := !transactional.MatchString(text)
	if s.Dialect == catalog.MySQL {
		undoable = !slices.ContainsFunc(script, func(statement string) bool { return !mysqlData.MatchString(statement) })
	}
	if undoable {
		s.must("BEGIN")
	}
	taken, refusal := s.try(script...)
	switch {
	case undoable:
		if _, failed := s.try("ROLLBACK"); failed != nil { // SQLite's OR ROLLBACK has done so already
			s.rebuild()
		}
	case s.Dialect != catalog.MySQL || mysqlSpreads.MatchString(text) && taken > 0:
		s.rebuild()
	case taken > 0 || strings.HasPrefix(text, "DROP TABLE") || strings.Contains(text, "OR REPLACE"): // these two may fail halfway
		s.restore(mysqlAdds.ReplaceAllString(text, ""))
	}
	return refusal
}

// restore drops the new tables of a MySQL database and those that a script names, and makes whatever is then missing.
func (s *sandbox) restore(script string) {
	s.must("ROLLBACK")
	s.must("SET foreign_key_checks = 0")
	for _, line := range s.must("SHOW FULL TABLES")[1:] {
		if name, kind, _ := strings.Cut(line, "\t"); strings.Contains(script, name) || !slices.Contains(s.tables, line) {
			s.must("DROP " + strings.TrimPrefix(kind, "BASE ") + " " + s.Dialect.Quote(name))
		}
	}
	for _, statement := range s.schema {
		if _, refusal := s.try(statement); refusal != nil && !strings.Contains(refusal.Message, "already exists") {
			s.rebuild()
			return
		}
	}
	s.must("SET foreign_key_checks = 1")
}
