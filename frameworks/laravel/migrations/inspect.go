package migrations

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/schema/catalog"
)

func (g *migration) onInspector(on inspector, method string, c *eval.Call) eval.Value {
	name, known := c.Arg(0, "").Known()
	switch {
	case !known:
	case method == "listtabledetails", method == "introspecttable":
		return eval.Own(inspector{name})
	case method == "hasindex":
		return g.Has(on.table, func(t *catalog.Table) bool { return t.Index(name) != nil })
	case method == "hascolumn":
		return g.hasColumns(on.table, []string{name})
	}
	return eval.Value{}
}

func (g *migration) hasColumns(table string, columns []string) eval.Value {
	return g.Has(table, func(t *catalog.Table) bool {
		return !slices.ContainsFunc(columns, func(name string) bool {
			return !slices.ContainsFunc(t.Columns, func(c *catalog.Column) bool { return strings.EqualFold(c.Name, name) })
		})
	})
}

func (g *migration) hasIndex(table string, index eval.Value) eval.Value {
	wanted := g.Texts(index)
	return g.Has(table, func(t *catalog.Table) bool {
		return slices.Equal(t.PrimaryKey, wanted) || slices.ContainsFunc(t.Indexes, func(i *catalog.Index) bool {
			return index.Kind == eval.String && strings.EqualFold(i.Name, index.Text) || index.Kind != eval.String && slices.Equal(i.Columns, wanted)
		})
	})
}

// listing answers the builder's methods that list a table's columns or foreign keys. It is unknown for any other, and where the table is in doubt.
func (g *migration) listing(method string, c *eval.Call) eval.Value {
	table := g.Prefixed(c.Arg(0, "table").Text)
	if !c.Arg(0, "table").Proven() || g.Has(table, nil).Text != "true" {
		return eval.Value{}
	}
	var items []eval.Value
	entry := func(key string, v eval.Value) eval.Entry { return eval.Entry{Key: eval.Str(key), Value: v} }
	switch t := g.Table(table); {
	case method == "getcolumnlisting":
		return g.Strings(t.ColumnNames())
	case method == "getforeignkeys" && g.Dialect != catalog.SQLite: // whose keys have no names
		for _, key := range t.ForeignKeys {
			items = append(items, g.M.Map(entry("name", eval.Str(key.Name)), entry("columns", g.Strings(key.Columns)), entry("foreign_table", eval.Str(key.Table.Name))))
		}
		return g.M.List(items...)
	}
	return eval.Value{}
}
