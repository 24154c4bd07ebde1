package ddl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
)

// renameColumn respells a column wherever the catalog names it.
func (r *run) renameColumn(t *catalog.Table, c *catalog.Column, name string) {
	old := c.Name
	r.follow(t, catalog.ColumnRef{Table: t.Name, Column: old}, catalog.ColumnRef{Table: t.Name, Column: name})
	t.PartitionKey = replaced(t.PartitionKey, old, name)
	c.Name, t.PrimaryKey = name, replaced(t.PrimaryKey, old, name)
	for _, other := range t.Columns {
		other.Generated = r.respelt(other.Generated, old, name)
	}
	for _, i := range t.Indexes {
		i.Columns, i.Where = slices.Clone(replaced(i.Columns, old, name)), r.respelt(i.Where, old, name)
		i.Include = replaced(i.Include, old, name)
		for n, part := range i.Columns {
			if strings.HasPrefix(part, "(") {
				i.Columns[n] = r.respelt(part, old, name)
			}
		}
	}
	for i := range t.Checks {
		k := &t.Checks[i]
		if k.Columns, k.Expression = replaced(k.Columns, old, name), r.respelt(k.Expression, old, name); k.Column == old {
			k.Column = name
		}
	}
	for _, key := range t.ForeignKeys {
		key.Columns = replaced(key.Columns, old, name)
	}
	for _, referrer := range r.c.Referrers(t) {
		referrer.Key.References = replaced(referrer.Key.References, old, name)
	}
	from, to := catalog.ColumnRef{Table: t.Name, Column: old}, catalog.ColumnRef{Table: t.Name, Column: name}
	for _, view := range r.views(t, old) {
		if r.d == catalog.MySQL {
			r.breakView(view, t.String()+"."+old)
		}
		r.rebase(view, func(ref catalog.ColumnRef) catalog.ColumnRef { return replaced([]catalog.ColumnRef{ref}, from, to)[0] })
	}
}

// rebase changes what a view refers to.
func (r *run) rebase(view *catalog.Table, moved func(catalog.ColumnRef) catalog.ColumnRef) {
	view.View.Uses = slices.Clone(view.View.Uses)
	for i, ref := range view.View.Uses {
		view.View.Uses[i] = moved(ref)
	}
	for _, c := range view.Columns {
		if c.Base == nil {
			continue
		}
		base := moved(*c.Base)
		// SQLite rewrites the view's text, so that a column without an alias takes the new name.
		if r.d == catalog.SQLite && c.Name == c.Base.Column {
			c.Name = base.Column
		}
		c.Base = &base
	}
}

// breakView marks a view that the database keeps, though what it reads has gone.
func (r *run) breakView(view *catalog.Table, what string) {
	if view.Doubt == nil {
		view.View.Broken = true
		view.Doubt = &catalog.Doubt{Reason: fmt.Sprintf("the view reads %s, which was dropped or renamed", what), At: r.effect.At}
	}
}

// renameTables is MySQL's RENAME TABLE, which renames from left to right.
func (r *run) renameTables(in cursor) {
	optional := in.Take("if", "exists")
	for _, pair := range in.List() {
		t := r.table(r.name(&pair), optional)
		if !pair.Take("to") {
			r.stumble(pair)
		} else if name := r.name(&pair); t != nil {
			r.renameTable(t, r.c.Canonical(name))
		}
	}
}

func (r *run) renameTable(t *catalog.Table, name catalog.Name) {
	if other := r.c.Table(name); other != nil && !r.isTemporary(t) && (other != t || r.d != catalog.MySQL) {
		r.refuseOn(other, DuplicateTable, "the table %s exists already", name)
		if other != t {
			r.c.Tables = without(r.c.Tables, is(other))
		}
	}
	old, legacy := t.Name, r.d == catalog.SQLite && r.pragmas["legacy_alter_table"]
	if r.d == catalog.SQLite && !legacy {
		r.rewriteTable(old.Name, name.Name)
	}
	r.record(t, catalog.Change{Action: catalog.RenameTable, NewTable: name})
	for _, referrer := range r.c.Referrers(t) {
		if !legacy && !r.isTemporary(t) {
			referrer.Key.Table = name
		}
	}
	for _, child := range r.c.Children(t) {
		child.Inherits = replaced(child.Inherits, old, name)
	}
	for _, view := range r.views(t, "") {
		if r.d == catalog.MySQL || legacy {
			r.breakView(view, old.String())
			continue
		}
		view.View.Tables = replaced(view.View.Tables, old, name)
		r.rebase(view, func(ref catalog.ColumnRef) catalog.ColumnRef {
			if ref.Table == old {
				ref.Table = name
			}
			return ref
		})
	}
	for _, key := range t.ForeignKeys {
		if n, ok := strings.CutPrefix(key.Name, old.Name+"_ibfk_"); ok && r.d == catalog.MySQL {
			key.Name = name.Name + "_ibfk_" + n
		}
	}
	r.follow(t, catalog.ColumnRef{Table: old}, catalog.ColumnRef{Table: name})
	t.Name = name
	r.touch(t)
	r.adoptReferrers(t)
}

// renameIndex renames an index or a constraint of a table, which may be nil.
func (r *run) renameIndex(t *catalog.Table, old, name string) {
	if t == nil {
		return
	}
	t.Deferred = replaced(t.Deferred, old, name)
	switch key, i, at := r.foreignKey(t, old), t.Index(old), r.checkIndex(t, old); {
	case i != nil:
		i.Name, i.Implicit = name, false
	case key != nil:
		key.Name = name
	case at >= 0:
		t.Checks[at].Name = name
	case t.PrimaryKeyName == old:
		t.PrimaryKeyName = name
	}
	r.touch(t)
}
