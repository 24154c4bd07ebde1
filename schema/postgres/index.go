package postgres

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres/query"
)

func (j *judge) createIndex(n node) {
	t := j.table(n.Node("relation"), table, materialized)
	name := n.Text("accessMethod")
	method, ok := j.before.IndexMethod(name)
	if t == nil || !ok {
		return
	}
	if n.Flag("concurrent") {
		if j.outsideTransaction("CREATE INDEX CONCURRENTLY"); t.Partitioned {
			j.invalid("index each partition CONCURRENTLY, then the table without it", "the partitioned table %s cannot be indexed CONCURRENTLY", t)
		}
	}
	if own := n.Text("idxname"); !n.Flag("if_not_exists") && own != "" && !j.isTemporary(t) {
		j.claim(catalog.Name{Schema: t.Schema, Name: own}, false)
	}
	parts, included := n.List("indexParams"), n.List("indexIncludingParams")
	const mostColumns = 32
	switch {
	case n.Flag("unique") && !method.Unique:
		j.invalid("leave USING out, for a B-tree", "an index of the method %s cannot be unique", name)
	case len(parts) > 1 && !method.Multicolumn:
		j.invalid("make an index for each column, or a B-tree", "an index of the method %s has one column", name)
	case len(included) > 0 && !method.Include:
		j.invalid("leave INCLUDE out", "an index of the method %s has no INCLUDE", name)
	case len(parts)+len(included) > mostColumns:
		j.invalid("leave some out", "an index has at most %d columns", mostColumns)
	}
	var columns []string
	for _, part := range parts {
		j.indexElement(t, part, name, method)
		columns = append(columns, part.Text("name"))
	}
	for _, part := range included {
		if part.Has("expr") {
			j.invalid("put it among the index's keys", "INCLUDE takes columns, not expressions")
			continue
		}
		j.column(t, part.Text("name"))
		part.OneOf("ordering", "SORTBY_DEFAULT")
		part.OneOf("nulls_ordering", "SORTBY_NULLS_DEFAULT")
	}
	if n.Flag("unique") {
		j.holdsPartitionKey(t, columns)
	}
	if n.Flag("nulls_not_distinct") {
		j.Needs("15", "NULLS NOT DISTINCT")
	}
	if n.Has("whereClause") {
		j.before.Expr(n.Node("whereClause"), t, query.Predicate)
	}
	j.indexStorage(name, n.List("options"))
	n.OneOf("tableSpace", "pg_default")
}

// indexElement checks a column or an expression of an index or a partition key, and returns its type.
func (j *judge) indexElement(t *catalog.Table, n node, name string, method query.Method) (of query.Type) {
	if n.Has("expr") {
		if of = j.after.Expr(n.Node("expr"), t, query.Index).Type; of.Name == "unknown" {
			of.Name = "text"
		}
	} else if c := j.column(t, n.Text("name")); c != nil {
		of = j.typeOf(t, c.Name)
	}
	if n.Has("collation") {
		j.after.Collation(n.List("collation"), of)
	}
	j.after.OperatorClass(name, query.Qualified(n.List("opclass")).Name, of)
	if order := n.Text("ordering") + n.Text("nulls_ordering"); !method.Ordered && !oneOf(order, "", "SORTBY_DEFAULTSORTBY_NULLS_DEFAULT") {
		j.invalid("leave the order out", "an index of the method %s has no ASC, DESC or NULLS", name)
	}
	return of
}

func (j *judge) createStatistics(n node) {
	from := n.List("relations")
	if len(from) != 1 || from[0].Kind() != "RangeVar" {
		return
	}
	t, name := j.table(from[0], table, materialized, foreign), j.place(query.Qualified(n.List("defnames")))
	if t == nil {
		return
	}
	if !n.Has("defnames") {
		j.Needs("16", "statistics without a name")
	} else if !n.Flag("if_not_exists") && slices.Contains(j.Before.Objects, catalog.Object{Kind: "statistics", Name: name}) {
		j.Doubt(ddl.DuplicateObject, "the statistics %s exist already, unless they went with their table", name)
	}
	var columns []string
	for _, part := range n.List("exprs") {
		if !part.Has("name") {
			return
		}
		columns = append(columns, part.Text("name"))
		j.column(t, part.Text("name"))
		j.before.OperatorClass("btree", "", j.typeOf(t, part.Text("name")))
	}
	if len(columns) < 2 || len(columns) > 8 || repeated(columns) != "" {
		j.invalid("name from two to eight columns, each once", "statistics cannot be kept on (%s)", strings.Join(columns, ", "))
	}
	for _, kind := range n.List("stat_types") {
		kind.OneOf("sval", "ndistinct", "dependencies", "mcv")
	}
}
