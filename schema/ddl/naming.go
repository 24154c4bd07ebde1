package ddl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// nameFor returns the name that the database gives a constraint or an index which has none.
// Later migrations drop them by these names.
func (r *run) nameFor(t *catalog.Table, k *constraint) string {
	if k.name != "" {
		return k.name
	}
	switch r.d {
	case catalog.Postgres:
		return r.postgresName(t, k)
	case catalog.MySQL:
		return r.mysqlName(t, k)
	}
	if k.kind != unique {
		return ""
	}
	return fmt.Sprintf("sqlite_autoindex_%s_%d", t.Name.Name, len(t.Indexes)+1)
}

func (r *run) postgresName(t *catalog.Table, k *constraint) string {
	label := [...]string{primary: "pkey", unique: "key", index: "idx", foreign: "fkey", check: "check", exclusion: "excl"}[k.kind]
	var parts []string
	for _, column := range slices.Concat(k.columns, k.include) {
		if in := cursor(sqltext.Tokens(r.d, strings.TrimLeft(column, "("))); strings.HasPrefix(column, "(") {
			if column = "expr"; in.At(0).IsName() && in.At(1).Is("(", ")", "::") {
				column = in[0].Name(r.d)
			}
		}
		parts = append(parts, column)
	}
	if k.kind == primary || k.kind == check && len(parts) != 1 {
		parts = nil
	}
	for n, suffix := 1, ""; ; n, suffix = n+1, strconv.Itoa(n) {
		name := shortened(t.Name.Name, strings.Join(parts, "_"), label+suffix)
		if !slices.ContainsFunc(r.c.Tables, func(other *catalog.Table) bool { return other.Schema == t.Schema && r.hasNamed(other, name) }) {
			return name
		}
	}
}

// shortened joins three parts, cutting the longer of the first two until PostgreSQL's limit is met.
func shortened(table, columns, label string) string {
	const longest = 63
	join := func() string {
		return strings.Join(slices.DeleteFunc([]string{table, columns, label}, is("")), "_")
	}
	for over := len(join()) - longest; over > 0; over-- {
		if len(table) > len(columns) {
			table = table[:len(table)-1]
		} else {
			columns = columns[:len(columns)-1]
		}
	}
	return strings.ToValidUTF8(join(), "")
}

func (r *run) mysqlName(t *catalog.Table, k *constraint) string {
	switch {
	case k.kind == primary:
		return "PRIMARY"
	case k.kind == foreign:
		last := 0
		for _, key := range t.ForeignKeys {
			n, _ := strconv.Atoi(strings.TrimPrefix(key.Name, t.Name.Name+"_ibfk_"))
			last = max(last, n)
		}
		return fmt.Sprintf("%s_ibfk_%d", t.Name.Name, last+1)
	case k.kind == check || len(k.columns) == 0:
		return "" // MySQL and MariaDB differ
	}
	name := k.columns[0]
	for n := 2; t.Index(name) != nil; n++ {
		name = fmt.Sprintf("%s_%d", k.columns[0], n)
	}
	return name
}

// hasNamed reports whether a table has an index or a constraint of that name.
func (r *run) hasNamed(t *catalog.Table, name string) bool {
	return r.d.SameColumn(t.PrimaryKeyName, name) || t.Index(name) != nil || r.foreignKey(t, name) != nil || r.checkIndex(t, name) >= 0
}

func (r *run) foreignKey(t *catalog.Table, name string) *catalog.ForeignKey {
	for _, key := range t.ForeignKeys {
		if r.d.SameColumn(key.Name, name) {
			return key
		}
	}
	return nil
}

func (r *run) checkIndex(t *catalog.Table, name string) int {
	return slices.IndexFunc(t.Checks, func(c catalog.Check) bool { return r.d.SameColumn(c.Name, name) })
}

// isTaken reports whether something else has the name that a constraint asks for.
func (r *run) isTaken(t *catalog.Table, k *constraint) bool {
	switch {
	case k.name == "" || k.name == k.usingIndex || r.d == catalog.SQLite:
		return false
	case r.d == catalog.Postgres && k.kind == index: // it is no constraint, so a foreign key or a check may have its name
		return r.indexOwner(catalog.Name{Schema: t.Schema, Name: k.name}) != nil
	case r.d == catalog.Postgres && k.kind != foreign && k.kind != check:
		return r.hasNamed(t, k.name) || r.indexOwner(catalog.Name{Schema: t.Schema, Name: k.name}) != nil
	case k.kind == check:
		return r.checkIndex(t, k.name) >= 0
	case k.kind == foreign && r.d == catalog.MySQL:
		return slices.ContainsFunc(r.c.Tables, func(other *catalog.Table) bool { return r.foreignKey(other, k.name) != nil })
	case k.kind == foreign:
		return r.foreignKey(t, k.name) != nil
	}
	old := t.Index(k.name)
	return old != nil && (!old.Implicit || !startsWith(k.columns, old.Columns))
}

// indexOwner returns the table that has an index, where indexes share the name space of tables.
func (r *run) indexOwner(name catalog.Name) *catalog.Table {
	for _, candidate := range r.candidates(name) {
		for _, t := range slices.Concat(r.temporary, r.c.Tables) {
			if t.Schema == candidate.Schema && (t.Index(name.Name) != nil || r.d == catalog.Postgres && t.PrimaryKeyName == name.Name) {
				return t
			}
		}
	}
	return nil
}
