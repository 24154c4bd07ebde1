package catalog

import "strings"

// Dialect is a kind of database. The empty one is not known.
type Dialect string

// The dialects. MySQL stands for MariaDB too.
const (
	Postgres Dialect = "postgres"
	MySQL    Dialect = "mysql"
	SQLite   Dialect = "sqlite"
)

// Dialects lists them all.
var Dialects = [...]Dialect{Postgres, MySQL, SQLite}

// DialectNamed returns the dialect that a driver, a URL's scheme or a setting calls so, or "".
func DialectNamed(name string) Dialect {
	switch strings.ToLower(name) {
	case "postgres", "postgresql", "pgsql", "pg", "pgx", "psql", "postgis":
		return Postgres
	case "mysql", "mysql2", "mysqli", "mariadb":
		return MySQL
	case "sqlite", "sqlite3", "libsql":
		return SQLite
	}
	return ""
}

// Title returns the database's name as its makers spell it.
func (d Dialect) Title() string {
	switch d {
	case Postgres:
		return "PostgreSQL"
	case MySQL:
		return "MySQL"
	case SQLite:
		return "SQLite"
	}
	return "the database"
}

// longestPostgresName is where PostgreSQL cuts an identifier, in bytes.
const longestPostgresName = 63

// Fold returns the name that the database keeps for an identifier, given without its quotes.
// Every look-up takes names in this form.
func (d Dialect) Fold(name string, quoted bool) string {
	if d != Postgres {
		return name
	}
	if len(name) > longestPostgresName {
		name = strings.ToValidUTF8(name[:longestPostgresName], "")
	}
	if quoted {
		return name
	}
	return lowerASCII(name)
}

func lowerASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, s)
}

// SameColumn reports whether two folded names of columns, indexes or constraints mean the same.
func (d Dialect) SameColumn(a, b string) bool {
	switch d {
	case Postgres:
		return a == b
	case SQLite:
		return len(a) == len(b) && lowerASCII(a) == lowerASCII(b)
	}
	return strings.EqualFold(a, b)
}

// SameTable reports whether two folded names of tables mean the same. MySQL is taken to run on
// Linux, where the letter case of a table's name counts.
func (d Dialect) SameTable(a, b string) bool {
	return a == b || d != MySQL && d.SameColumn(a, b)
}

// Quote spells a name so that the database reads it exactly.
func (d Dialect) Quote(name string) string {
	mark := `"`
	if d == MySQL {
		mark = "`"
	}
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

// Literal spells a string as a literal.
func (d Dialect) Literal(text string) string {
	if d == MySQL {
		text = strings.ReplaceAll(text, `\`, `\\`)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// Name is the folded name of a table or a type. In a catalog, Schema is empty for the default schema.
type Name struct {
	Schema string `json:"schema,omitempty"`
	Name   string `json:"name"`
}

// In reports whether the name lies in a schema.
func (n Name) In(schema string) bool { return n.Schema == schema }

// String returns the name as answers give it: qualified only outside the default schema.
func (n Name) String() string {
	if n.Schema == "" {
		return n.Name
	}
	return n.Schema + "." + n.Name
}
