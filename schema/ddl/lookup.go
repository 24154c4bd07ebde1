package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
)

// name reads a name as written, which may be qualified.
func (r *run) name(in *cursor) catalog.Name {
	name, ok := readName(r.d, in)
	if !ok {
		r.stumble(*in)
	}
	return name
}

// word reads the name of a column, an index or a constraint.
func (r *run) word(in *cursor) string { return r.name(in).Name }

// words reads a list of names in parentheses, if one comes next.
func (r *run) words(in *cursor) []string {
	list, _ := in.Group()
	var names []string
	for _, item := range list.List() {
		names = append(names, r.word(&item))
	}
	return names
}

// placed returns the catalog's name for something new.
func (r *run) placed(name catalog.Name) catalog.Name {
	if name.Schema == "" && len(r.searchPath) > 0 {
		name.Schema = r.searchPath[0]
	}
	return r.c.Canonical(name)
}

// candidates returns what a name may mean, in the order of the search path.
func (r *run) candidates(name catalog.Name) []catalog.Name {
	var names []catalog.Name
	for _, schema := range r.searchPath {
		names = append(names, r.c.Canonical(catalog.Name{Schema: cmp.Or(name.Schema, schema), Name: name.Name}))
	}
	return append(names, r.c.Canonical(name))
}

func (r *run) isTemporary(t *catalog.Table) bool { return slices.Contains(r.temporary, t) }

func (r *run) find(name catalog.Name) *catalog.Table {
	for _, t := range r.temporary {
		if r.d.SameTable(t.Name.Name, name.Name) && slices.Contains([]string{"", "temp", "pg_temp"}, name.Schema) {
			return t
		}
	}
	for _, candidate := range r.candidates(name) {
		if t := r.c.Table(candidate); t != nil {
			return t
		}
	}
	return nil
}

// table finds a table that must exist, unless it is optional.
func (r *run) table(name catalog.Name, optional bool) *catalog.Table {
	t := r.find(name)
	name = r.c.Canonical(name)
	switch {
	case t != nil || name.Name == "" || r.isForeign(name):
	case r.c.MayHave(name) != nil:
		r.unsure, r.touched = cmp.Or(r.unsure, fmt.Sprintf("the table %s may have been made by a step that is not understood", name)), append(r.touched, name.String())
	case !optional && r.effect.Refusal == nil:
		r.effect.Refusal = &Refusal{Code: UnknownTable, Message: fmt.Sprintf("the table %s does not exist", name), Table: name}
		r.touched = append(r.touched, name.String())
	}
	return t
}

// isForeign reports whether a table is for something other than the migrations to make: the
// tool's own bookkeeping, or one in a schema that they know nothing of.
func (r *run) isForeign(name catalog.Name) bool {
	if name.Schema != "" {
		return !r.c.HasSchema(name.Schema)
	}
	return strings.HasPrefix(name.Name, "pg_") || strings.HasPrefix(name.Name, "sqlite_") || slices.Contains(r.c.Bookkeeping, name.Name) || slices.Contains(r.Outside, name.Name)
}

// refuseOn refuses because of what a table holds or lacks, which proves nothing if the table is in doubt.
func (r *run) refuseOn(t *catalog.Table, code Code, format string, args ...any) {
	if t.Doubt != nil {
		r.unsure = cmp.Or(r.unsure, fmt.Sprintf("%s, if the table is as known before %s", fmt.Sprintf(format, args...), t.Doubt.At))
	}
	r.refuse(code, format, args...)
	if !r.isTemporary(t) {
		r.touched = append(r.touched, t.String())
	}
}

// column finds a column that must exist, unless it is optional.
func (r *run) column(t *catalog.Table, name string, optional bool) *catalog.Column {
	c := t.Column(name)
	if c == nil && !optional && r.effect.Refusal == nil {
		r.refuseOn(t, UnknownColumn, "the table %s has no column %s", t, name)
		r.effect.Refusal.Table, r.effect.Refusal.Column = t.Name, name
	}
	return c
}

// columns returns the names as the table spells them. They must exist.
func (r *run) columns(t *catalog.Table, names []string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		if strings.HasPrefix(name, "(") {
			continue
		}
		if c := r.column(t, name, false); c != nil {
			names[i] = c.Name
		}
	}
	return names
}

// family returns a table and, unless only is set, all that inherit from it.
func (r *run) family(t *catalog.Table, only bool) []*catalog.Table {
	tables := []*catalog.Table{t}
	for i := 0; i < len(tables) && !only && r.d == catalog.Postgres; i++ {
		for _, child := range r.c.Children(tables[i]) {
			if !slices.Contains(tables, child) {
				tables = append(tables, child)
			}
		}
	}
	return tables
}

// views returns the views that read a table or, if one is named, that column of it.
func (r *run) views(t *catalog.Table, column string) []*catalog.Table {
	var views []*catalog.Table
	for _, v := range r.c.Tables {
		if v.View != nil && (column == "" && slices.Contains(v.View.Tables, t.Name) ||
			slices.Contains(v.View.Uses, catalog.ColumnRef{Table: t.Name, Column: column})) {
			views = append(views, v)
		}
	}
	return views
}

// without returns a new list that lacks the items picked.
func without[T any](list []T, picked func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), picked)
}

// replaced returns a list with one value in place of another. The first list is left as it is.
func replaced[T comparable](list []T, old, with T) []T {
	if !slices.Contains(list, old) {
		return list
	}
	list = slices.Clone(list)
	for i := range list {
		if list[i] == old {
			list[i] = with
		}
	}
	return list
}

func is[T comparable](wanted T) func(T) bool { return func(item T) bool { return item == wanted } }
