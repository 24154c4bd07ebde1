package statement

import (
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// Placeholders returns a function that gives the server's own spelling of each placeholder in turn.
func Placeholders(d catalog.Dialect) func(written string) string {
	count := 0
	return func(written string) string {
		switch count++; {
		case d == catalog.MySQL && written[0] == '@': // a variable of the session
			return written
		case d != catalog.Postgres:
			return "?"
		case written[0] == '$':
			return written
		default:
			return "$" + strconv.Itoa(count)
		}
	}
}

// BindTokens respells the placeholders of a statement that this package cannot read, going by its tokens alone.
// A ? before a string is PostgreSQL's operator, and @name is MySQL's variable.
func BindTokens(d catalog.Dialect, s sqltext.Statement) string {
	var out strings.Builder
	spell, done, tokens := Placeholders(d), 0, sqltext.Cursor(s.Tokens)
	for i, t := range tokens {
		next := tokens.At(i + 1).Kind
		if t.Kind == sqltext.Param && t.Text[0] != '@' && (t.Text != "?" || next != sqltext.String && next != sqltext.Param) {
			out.WriteString(s.Text[done:t.Pos-s.Pos] + spell(t.Text) + " ")
			done = t.End() - s.Pos
		}
	}
	return out.String() + s.Text[done:]
}
