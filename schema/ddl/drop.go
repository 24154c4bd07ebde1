package ddl

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
)

func (r *run) dropTables(in cursor, views, optional bool) {
	var tables []*catalog.Table
	for _, item := range in.List() {
		t := r.table(r.name(&item), optional || r.Unordered)
		item.TakeAny("cascade", "restrict")
		r.end(item)
		switch {
		case t == nil:
		case (t.View != nil) == views:
			tables = append(tables, t)
		case r.d != catalog.MySQL || !optional:
			r.refuseOn(t, InvalidDefinition, "%s is not of the kind that the statement drops: one is a table, the other a view", t)
		}
	}
	r.dropTogether(tables)
}

// dropTogether drops tables that may depend on each other.
func (r *run) dropTogether(tables []*catalog.Table) {
	for _, t := range tables {
		r.remove(t)
	}
	for _, t := range tables {
		r.dropDependents(t)
	}
}

func (r *run) dropTable(t *catalog.Table) { r.dropTogether([]*catalog.Table{t}) }

func (r *run) remove(t *catalog.Table) {
	if slices.Contains(r.c.Tables, t) {
		r.record(t, catalog.Change{Action: catalog.DropTable})
	}
	r.c.Tables = without(r.c.Tables, is(t))
}

func (r *run) dropDependents(t *catalog.Table) {
	fault.Bound()
	if r.isTemporary(t) {
		r.temporary = without(r.temporary, is(t))
		return
	}
	for _, referrer := range r.c.Referrers(t) {
		if r.checksKeys() {
			r.dropReferrer(t, referrer)
		}
	}
	for _, child := range r.c.Children(t) {
		if !child.Partition && !r.cascade {
			r.refuseOn(t, DependentObject, "the table %s inherits from %s", child, t)
		}
		r.dropTable(child)
	}
	for _, view := range r.views(t, "") {
		r.dropView(view, t.String())
	}
	r.release(t, "")
}

// dropView deals with a view that reads something which is going.
func (r *run) dropView(view *catalog.Table, what string) {
	if r.d != catalog.Postgres {
		r.breakView(view, what)
		return
	}
	if !r.cascade {
		r.refuseOn(view, DependentObject, "the view %s depends on %s", view, what)
	}
	r.dropTable(view)
}

func (a *alteration) dropColumns(in cursor) {
	at := a.at(in)
	in.Take("column")
	optional := in.Take("if", "exists")
	c := a.column(a.t, a.word(&in), optional)
	in.TakeAny("cascade", "restrict")
	if a.end(in); c == nil {
		return
	}
	if c.Inherited {
		a.refuseOn(a.t, InvalidDefinition, "the column %s is inherited", c.Name)
	}
	if a.d == catalog.SQLite && !a.generated {
		a.checkDroppedFromSQLite(c)
	}
	for _, t := range a.family(a.t, false) {
		switch own := t.Column(c.Name); {
		case own == nil:
		case t == a.t || own.Inherited && !a.only:
			a.dropColumn(t, own, at)
		default:
			own.Inherited = false
		}
	}
}

// checkDroppedFromSQLite refuses a column that anything but its own definition names.
func (a *alteration) checkDroppedFromSQLite(c *catalog.Column) {
	t := a.t
	if len(t.Columns) == 1 || slices.Contains(t.PrimaryKey, c.Name) || len(a.views(t, c.Name)) > 0 ||
		slices.ContainsFunc(t.Indexes, func(i *catalog.Index) bool { return a.indexes(t, i, c.Name) }) ||
		slices.ContainsFunc(t.ForeignKeys, func(k *catalog.ForeignKey) bool { return !k.Inline && slices.Contains(k.Columns, c.Name) }) ||
		slices.ContainsFunc(t.Checks, func(k catalog.Check) bool { return k.Column != c.Name && slices.Contains(k.Columns, c.Name) }) {
		a.refuseOn(t, DependentObject, "SQLite cannot drop %s: it is the only column, or a key, index, check or view uses it", c.Name)
	}
}

// indexes reports whether an index reads a column.
func (r *run) indexes(t *catalog.Table, i *catalog.Index, column string) bool {
	return slices.Contains(i.Include, column) || slices.Contains(r.mentioned(t, i.Where), column) || slices.ContainsFunc(i.Columns, func(part string) bool {
		return part == column || strings.HasPrefix(part, "(") && slices.Contains(r.mentioned(t, part), column)
	})
}

func (r *run) dropColumn(t *catalog.Table, c *catalog.Column, at catalog.Place) {
	fault.Bound()
	name := c.Name
	for _, generated := range r.generatedFrom(t, c) {
		if !r.cascade {
			r.refuseOn(t, DependentObject, "the generated column %s uses the column %s", generated.Name, name)
			continue
		}
		generated.Generated = ""
		r.dropColumn(t, generated, at)
	}
	for _, view := range r.views(t, name) {
		r.dropView(view, t.String()+"."+name)
	}
	for _, referrer := range r.c.Referrers(t) {
		if r.d != catalog.SQLite && slices.Contains(referrer.Key.References, name) {
			r.dropReferrer(t, referrer)
		}
	}
	t.ForeignKeys = without(t.ForeignKeys, func(key *catalog.ForeignKey) bool {
		if slices.Contains(key.Columns, name) && r.d == catalog.MySQL {
			r.refuseForKey(t, key, "the column "+name)
		}
		return slices.Contains(key.Columns, name)
	})
	r.unindex(t, name)
	t.Checks = without(t.Checks, func(k catalog.Check) bool { return k.Column == name || slices.Contains(k.Columns, name) })
	t.Columns = without(t.Columns, is(c))
	r.release(t, name)
	r.record(t, catalog.Change{Action: catalog.DropColumn, Column: name, Before: c, At: at})
}

// unindex takes a column out of the keys: MySQL narrows them, and the others drop them whole.
func (r *run) unindex(t *catalog.Table, column string) {
	narrowed := func(columns []string, unique bool) []string {
		if r.d != catalog.MySQL || len(columns) == 1 {
			return nil
		}
		if unique && r.c.MariaDB {
			r.refuseOn(t, DependentObject, "the column %s is part of a unique key", column)
		}
		return without(columns, is(column))
	}
	if slices.Contains(t.PrimaryKey, column) {
		if t.PrimaryKey = narrowed(t.PrimaryKey, true); t.PrimaryKey == nil {
			t.PrimaryKeyName = ""
		}
	}
	t.Indexes = without(t.Indexes, func(i *catalog.Index) bool {
		if r.indexes(t, i, column) {
			i.Columns = narrowed(i.Columns, i.Unique)
		}
		return len(i.Columns) == 0
	})
}

func (r *run) truncate(in cursor) {
	in.Take("table")
	for _, item := range in.List() {
		item.Take("only")
		if t := r.table(r.name(&item), r.Trusting); t != nil && !r.isTemporary(t) {
			r.effect.Changes = append(r.effect.Changes, catalog.Change{Action: catalog.TruncateTable, Table: t.Name, At: r.effect.At})
		}
	}
	for i := 0; i < len(r.effect.Changes) && !r.Trusting && r.checksKeys(); i++ {
		t := r.c.Table(r.effect.Changes[i].Table)
		for _, referrer := range r.c.Referrers(t) {
			switch {
			case slices.ContainsFunc(r.effect.Changes, func(c catalog.Change) bool { return c.Table == referrer.Table.Name }):
			case r.cascade:
				r.effect.Changes = append(r.effect.Changes, catalog.Change{Action: catalog.TruncateTable, Table: referrer.Table.Name, At: r.effect.At})
			default:
				r.refuseForKey(referrer.Table, referrer.Key, "the rows of "+t.String())
			}
		}
	}
}
