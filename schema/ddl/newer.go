package ddl

import (
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// MayBeNewer reports whether a statement that PostgreSQL 17's parser refuses may be one that the server takes.
func MayBeNewer(c *catalog.Catalog, in sqltext.Cursor) bool {
	switch {
	case c.Dialect != catalog.Postgres || c.Version != "" && c.Version.Before("18"):
		return false
	case c.Version != "" && !c.Version.Before("19"):
		return true
	}
	for i, t := range in {
		rest := in[i+1:]
		switch {
		case t.Is("enforced"), t.Is("without") && rest.Starts("overlaps"), t.Is("period") && in.At(i-1).Is(",") && rest.At(1).Is(")"),
			t.Is("returning") && rest.Starts("with"), t.Is("vacuum", "analyze", "analyse") && rest.Has("only", "*"),
			t.Is("alter") && rest.Starts("constraint") && rest.Has("inherit"), t.Is("large") && rest.Starts("objects"),
			t.Is("not") && rest.Starts("null", "no", "inherit"),
			t.Is("not") && rest.Starts("null") && rest.At(1).IsName() && (in.At(i-1).Is(",", "(", "add") || in.At(i-2).Is("constraint")):
			return true
		case t.Is("generated") && rest.Take("always", "as"):
			if _, ok := rest.Group(); ok && !rest.Starts("stored") {
				return true
			}
		}
	}
	return false
}

// MayNameNotNull reports whether a name may be one that PostgreSQL 18 gives a NOT NULL constraint.
func MayNameNotNull(c *catalog.Catalog, name string) bool {
	return c.Dialect == catalog.Postgres && (c.Version == "" || !c.Version.Before("18")) && strings.HasSuffix(strings.TrimRight(name, "0123456789"), "_not_null")
}
