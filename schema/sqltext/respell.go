package sqltext

import (
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
)

// Respell returns a text with each token as spell gives it. What stands between the tokens is kept.
func Respell(d catalog.Dialect, text string, spell func(in Cursor, i int) string) string {
	in := Tokens(d, text)
	var b strings.Builder
	done := 0
	for i, t := range in {
		b.WriteString(text[done:t.Pos])
		b.WriteString(spell(in, i))
		done = t.End()
	}
	return b.String() + text[done:]
}
