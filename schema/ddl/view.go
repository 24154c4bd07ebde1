package ddl

import (
	"cmp"
	"slices"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

func (r *run) createView(in, modifiers cursor, replace bool) {
	optional := in.Take("if", "not", "exists")
	name := r.name(&in)
	names, _ := in.Group()
	if in.Until("as"); !in.Take("as") {
		r.stumble(in)
		return
	}
	q := &query{run: r, lenient: r.d == catalog.SQLite || r.Unordered || modifiers.Has("recursive")}
	result := q.selection(in, nil)
	view := r.c.Table(r.placed(name))
	if view == nil || view.View == nil || !replace {
		if view = r.admit(name, without(modifiers, func(t sqltext.Token) bool { return t.Is("replace") }), optional); view == nil {
			return
		}
	}
	old := view.ColumnNames()
	view.Columns, view.Doubt = r.named(result, names), nil
	view.View = &catalog.View{Query: in.String(), Materialized: modifiers.Has("materialized"), Tables: q.tables, Uses: q.uses}
	if len(names) > 0 {
		view.View.Labels = view.ColumnNames()[:len(names.List())]
	}
	view.View.Empty = in.At(len(in)-2).Is("no") && view.View.Materialized
	if r.d == catalog.Postgres && in.At(len(in)-1).Is("data", "option") {
		view.View.Query = in[:len(in)-len(trailer(in))].String()
	}
	view.View.Simple = result.simple && !view.View.Materialized
	for _, c := range view.Columns {
		c.NotNull, c.Default, c.Identity, c.Generated = false, "", "", ""
	}
	if r.d == catalog.Postgres && !result.open && !startsWith(view.ColumnNames(), old) {
		r.refuseOn(view, InvalidDefinition, "CREATE OR REPLACE VIEW can only add columns at the end of %s", view)
	}
	r.touch(view)
	r.distrust(view, q, result)
}

// trailer returns the WITH DATA or WITH CHECK OPTION that ends a view's query.
func trailer(in cursor) cursor {
	for n := 2; n <= min(4, len(in)); n++ {
		if in[len(in)-n].Is("with") {
			return in[len(in)-n:]
		}
	}
	return nil
}

// refresh notes that a materialized view has rows. CONCURRENTLY needs it to have them already.
func (r *run) refresh(in cursor) {
	in.Take("materialized", "view")
	if name, _ := readName(r.d, &in); r.find(name) != nil && r.find(name).View != nil {
		r.find(name).View.Empty = in.Has("no")
	}
}

// distrust passes on what is not known about a query to the table or view that it defines.
func (r *run) distrust(t *catalog.Table, q *query, result *relation) {
	if result.open && r.effect.Refusal == nil {
		r.unsure = cmp.Or(r.unsure, "not all the columns of the query are known")
	}
	if q.doubt != nil && t.Doubt == nil {
		t.Doubt = q.doubt
	}
}

// named returns the columns of a query, under the names that a list gives the first of them.
func (r *run) named(result *relation, names cursor) []*catalog.Column {
	columns := make([]*catalog.Column, len(result.columns))
	for i, c := range result.columns {
		clone := *c
		columns[i] = &clone
	}
	for i, item := range names.List() {
		if i == len(columns) {
			columns = append(columns, &catalog.Column{At: r.at(item)})
		}
		columns[i].Name = item.At(0).Name(r.d)
	}
	return columns
}

// copyQuery gives a new table the columns of the query that fills it. Only MySQL keeps NOT NULL and defaults.
func (r *run) copyQuery(t *catalog.Table, in, names cursor) {
	q := &query{run: r}
	r.effect.filled = t
	result := q.selection(in, nil)
	for _, c := range r.named(result, names) {
		if r.d == catalog.MySQL && (c.Base == nil || !result.simple) {
			r.unsure = cmp.Or(r.unsure, "it is not known which columns of the query MySQL makes NOT NULL")
		}
		if r.d != catalog.MySQL {
			c.NotNull, c.Default = false, ""
		} else if c.Identity != "" {
			c.Default = "0"
		}
		if c.Base, c.Identity, c.Generated, c.Inherited = nil, "", "", false; t.Column(c.Name) == nil {
			t.Columns = append(t.Columns, c)
		}
	}
	r.distrust(t, q, result)
}

// selectInto is PostgreSQL's older spelling of CREATE TABLE AS.
func (r *run) selectInto(verb sqltext.Token, in cursor) {
	list := in.Until("into")
	in.Next()
	modifiers := skipModifiers(&in)
	in.Take("table")
	if t := r.admit(r.name(&in), modifiers, false); t != nil {
		r.copyQuery(t, slices.Concat(cursor{verb}, list, in), nil)
	}
}
