package statement

import (
	"strconv"

	"github.com/sworn-index/sworn/schema/catalog"
)

// Placeholders returns a function that gives the server's own spelling of each placeholder in turn.
func Placeholders(d catalog.Dialect) func(written string) string {
	count := 0
	return func(written string) string {
		switch count++; {
		case d != catalog.Postgres:
			return "?"
		case written[0] == '$':
			return written
		default:
			return "$" + strconv.Itoa(count)
		}
	}
}
