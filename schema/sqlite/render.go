package sqlite

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
)

var quote = catalog.SQLite.Quote

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// list spells names in parentheses. What is in parentheses already is an expression.
func list(names []string) string {
	spelt := slices.Clone(names)
	for i, name := range spelt {
		if !strings.HasPrefix(name, "(") {
			spelt[i] = quote(name)
		}
	}
	return when(len(names) > 0, " ("+strings.Join(spelt, ", ")+")")
}

// tableSQL spells the statement that makes a table or a view.
func tableSQL(t *catalog.Table, temporary bool) string {
	create, name := "CREATE "+when(temporary, "TEMP "), quote(t.Name.Name)
	switch {
	case t.View != nil:
		return create + "VIEW " + name + list(t.View.Labels) + " AS " + t.View.Query
	case t.Virtual && t.Module != "":
		return "CREATE VIRTUAL TABLE " + name + " USING " + t.Module
	}
	var parts, options []string
	for _, c := range t.Columns {
		parts = append(parts, columnSQL(c))
	}
	if len(t.PrimaryKey) > 0 {
		parts = append(parts, "PRIMARY KEY"+list(t.PrimaryKey))
	}
	for _, index := range t.Indexes {
		if index.Constraint {
			parts = append(parts, "UNIQUE"+list(index.Columns))
		}
	}
	for _, check := range t.Checks {
		parts = append(parts, "CHECK ("+check.Expression+")")
	}
	for _, key := range t.ForeignKeys {
		parts = append(parts, "FOREIGN KEY"+list(key.Columns)+" REFERENCES "+quote(key.Table.Name)+when(len(key.References) == len(key.Columns), list(key.References)))
	}
	if t.Strict {
		options = append(options, "STRICT")
	}
	if t.WithoutRowID {
		options = append(options, "WITHOUT ROWID")
	}
	return create + "TABLE " + name + " (" + strings.Join(parts, ", ") + ") " + strings.Join(options, ", ")
}

func columnSQL(c *catalog.Column) string {
	value := c.Default
	if len(tokens(value)) > 1 { // a lone word is a string, and would be a column in parentheses
		value = "(" + value + ")"
	}
	return quote(c.Name) + " " + c.Type.Spelling + when(c.NotNull, " NOT NULL") + when(value != "", " DEFAULT "+value) +
		when(c.Generated != "", " AS ("+c.Generated+")"+when(c.Stored, " STORED"))
}

// standInSQL spells a table that has only the names of another's columns.
func standInSQL(t *catalog.Table) string {
	return "CREATE TABLE " + quote(t.Name.Name) + list(t.ColumnNames())
}

func indexSQL(t *catalog.Table, index *catalog.Index) string {
	return "CREATE " + when(index.Unique, "UNIQUE ") + "INDEX " + quote(index.Name) + " ON " + quote(t.Name.Name) + list(index.Columns) +
		when(index.Where != "", " WHERE "+index.Where)
}

func triggerSQL(t *catalog.Table, trigger catalog.Trigger) string {
	columns := strings.TrimSuffix(strings.TrimPrefix(list(trigger.Columns), " ("), ")")
	return "CREATE TRIGGER " + quote(trigger.Name) + " " + trigger.Timing + when(trigger.Timing == "instead", " OF") + " " +
		strings.Join(trigger.Events, " ") + when(columns != "", " OF "+columns) + " ON " + quote(t.Name.Name) + " " + trigger.Body
}
