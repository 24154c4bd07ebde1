package proof

import (
	"strings"

	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
)

// NoTable reports a table that is not there, with what became of it or the nearest names.
func NoTable(c *catalog.Catalog, name catalog.Name) *Finding {
	f := &Finding{Code: UnknownTable, Severity: Error, Table: c.Canonical(name).String(), Suggestions: suggest.Nearest(name.Name, c.Names())}
	f.Message = "there is no table " + f.Table
	switch fate, alike := c.TableFate(name), c.Find(name.Name); {
	case len(alike) > 0:
		f.Message, f.At = f.Message+"; the schema spells it "+exactly(c.Dialect, alike[0].Name), alike[0].At
	case fate != nil:
		if f.Message, f.At = f.Message+": it was "+fate.String(), fate.At; fate.Now != "" {
			f.Suggestions = []string{fate.Now}
		}
	case len(f.Suggestions) > 0:
		f.At = c.Find(f.Suggestions[0])[0].At
	}
	return f.Weaken(SchemaDoubt(c.MayHave(name)))
}

func exactly(d catalog.Dialect, n catalog.Name) string {
	n.Name = d.Quote(n.Name)
	return n.String()
}

// NoColumn reports a column that a table lacks, with what became of it or the nearest names.
func NoColumn(c *catalog.Catalog, t *catalog.Table, name string) *Finding {
	f := &Finding{
		Code: UnknownColumn, Severity: Error, Message: t.String() + " has no column " + name, Table: t.String(), Column: name, At: t.At,
		Suggestions: suggest.Nearest(name, t.ColumnNames()),
	}
	switch fate := c.ColumnFate(t, name); {
	case len(f.Suggestions) > 0 && strings.EqualFold(f.Suggestions[0], name):
		f.Message += "; the schema spells it " + c.Dialect.Quote(f.Suggestions[0])
	case fate != nil:
		if f.Message, f.At = f.Message+": it was "+fate.String(), fate.At; fate.Now != "" {
			f.Suggestions = []string{fate.Now}
		}
	}
	return f.Weaken(SchemaDoubt(t.Doubt))
}
