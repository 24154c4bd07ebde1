package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

type row = map[string]string

// scalar evaluates a query that gives one value.
func (e evaluation) scalar(in cursor) value {
	if !in.Has("from") {
		return e.of(in)
	}
	rows, ok := e.rows(in)
	switch list := in.Until("from"); {
	case !ok:
		return unknown
	case list.Starts("count", "("):
		list.Next()
		list.Group()
		return e.of(slices.Concat(cursor{{Kind: sqltext.Number, Text: strconv.Itoa(len(rows))}}, list))
	case len(rows) == 0 && !list.Has("("):
		return null
	case len(rows) == 1:
		e.row = rows[0]
		return e.of(list)
	}
	return unknown
}

// rows answers a query on one of the database's own tables from the catalog. It fails when a
// row may or may not match, or one about a table in doubt does.
func (e evaluation) rows(in cursor) (found []row, ok bool) {
	in.Until("from")
	in.Next()
	from := in.Until("where", "limit")
	name, _ := readName(e.d, &from)
	from.Take("as")
	all, ok := e.systemTable(strings.ToLower(name.Name))
	if !ok || len(from) > 1 || e.c.Table(name) != nil && name.Schema == "" {
		return nil, false
	}
	in.Take("where")
	condition := in.Until("limit")
	for _, e.row = range all {
		holds := truth(true)
		if len(condition) > 0 {
			holds = e.of(condition)
		}
		if !holds.known || holds.isTrue() && e.row["doubt"] != "" {
			return nil, false
		}
		if holds.isTrue() {
			found = append(found, e.row)
		}
	}
	return found, true
}

// objectRows answers for PostgreSQL's tables of objects that are not tables.
func (e evaluation) objectRows(system string) (rows []row, ok bool) {
	switch system {
	case "pg_class", "pg_sequences", "sequences":
		for _, s := range e.c.Sequences {
			schema := cmp.Or(s.Schema, "public")
			rows = append(rows, row{"relname": s.Name.Name, "relkind": "S", "sequencename": s.Name.Name, "sequence_name": s.Name.Name, "schemaname": schema, "sequence_schema": schema})
		}
	case "pg_policies":
		for _, t := range e.c.Tables {
			for _, p := range t.Policies {
				rows = append(rows, row{"policyname": p.Name, "tablename": t.Name.Name, "schemaname": cmp.Or(t.Schema, "public")})
			}
		}
	default:
		return nil, false
	}
	return rows, e.d == catalog.Postgres
}

func (e evaluation) systemTable(name string) (rows []row, ok bool) {
	if rows, ok = e.objectRows(name); ok && name != "pg_class" {
		return rows, e.c.ObjectDoubt == nil
	}
	if name == "pg_type" {
		for _, user := range e.c.Types {
			rows = append(rows, row{"typname": user.Name.Name})
		}
		return rows, true
	}
	if !slices.Contains([]string{"tables", "pg_tables", "views", "pg_views", "columns", "table_constraints", "pg_constraint", "statistics", "pg_indexes", "pg_class", "pg_trigger"}, name) {
		return nil, false
	}
	for _, t := range e.c.Tables {
		schema := cmp.Or(t.Schema, "public")
		if e.d == catalog.MySQL {
			schema = thisDatabase
		}
		about := row{
			"table_name": t.Name.Name, "tablename": t.Name.Name, "conrelid": t.String(), "tgrelid": t.String(), "table_catalog": thisDatabase,
			"table_schema": schema, "schemaname": schema, "constraint_schema": schema, "index_schema": schema,
		}
		own := e.rowsAbout(t, name)
		if t.Doubt != nil {
			// It may have any column, index or constraint.
			about["doubt"], own = "yes", append(own, row{})
		}
		for _, r := range own {
			maps.Copy(r, about)
			maps.DeleteFunc(r, func(column, _ string) bool { return !hasColumn(name, column) })
		}
		rows = append(rows, own...)
	}
	return rows, true
}

// hasColumn tells the columns of information_schema, which all have an underscore, from those of PostgreSQL's own tables. Any other name may be a variable's.
func hasColumn(system, column string) bool {
	return column == "doubt" || strings.HasPrefix(system, "pg_") != strings.Contains(column, "_")
}

func (e evaluation) rowsAbout(t *catalog.Table, system string) (rows []row) {
	named := func(name, kind string, wanted bool) {
		if wanted && name != "" {
			rows = append(rows, row{"constraint_name": name, "conname": name, "index_name": name, "indexname": name, "relname": name, "tgname": name, "constraint_type": kind})
		}
	}
	constraints, indexes := strings.Contains(system, "constraint"), system == "statistics" || system == "pg_indexes" || system == "pg_class"
	named(t.Name.Name, "", system == "tables" || system == "pg_class" || system == "pg_tables" && t.View == nil)
	named(t.PrimaryKeyName, "PRIMARY KEY", constraints || indexes)
	for _, i := range t.Indexes {
		named(i.Name, "UNIQUE", indexes || constraints && i.Unique && (i.Constraint || e.d == catalog.MySQL))
	}
	for _, key := range t.ForeignKeys {
		named(key.Name, "FOREIGN KEY", constraints)
	}
	for _, k := range t.Checks {
		named(k.Name, "CHECK", constraints)
	}
	if t.View != nil && !t.View.Materialized && strings.HasSuffix(system, "views") {
		rows = append(rows, row{"viewname": t.Name.Name})
	}
	for _, trigger := range t.Triggers {
		named(trigger.Name, "", system == "pg_trigger")
	}
	for _, c := range t.Columns {
		if system == "columns" {
			rows = append(rows, columnRow(c))
		}
	}
	return rows
}

func columnRow(c *catalog.Column) row {
	r := row{"column_name": c.Name, "is_nullable": "NO"}
	if c.Nullable() {
		r["is_nullable"] = "YES"
	}
	if c.Type.Base != "" && c.Type.User == nil && !c.Type.Array {
		r["data_type"] = c.Type.Base
	}
	if c.Type.Length > 0 {
		r["character_maximum_length"] = strconv.Itoa(c.Type.Length)
	}
	return r
}

// registered is to_regclass and to_regtype.
func (e evaluation) registered(text string) value {
	in := cursor(sqltext.Tokens(e.d, text))
	name, ok := readName(e.d, &in)
	switch t := e.find(name); {
	case !ok || t != nil && t.Doubt != nil:
		return unknown
	case t != nil || e.indexOwner(name) != nil || e.sequence(name) != nil || e.userType(name) != nil:
		return textual(text)
	case e.c.MayHave(name) != nil || e.isForeign(e.c.Canonical(name)) || e.isIndexOrSequence(name):
		return unknown
	}
	return null
}
