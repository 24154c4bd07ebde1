package mysql

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/marino/ast"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

// reference reads a REFERENCES clause. The key itself is checked in the catalog, by foreignKeys.
func (j *judge) reference(n *node) {
	j.table(j.After, n.Node("Table"))
	if plainColumns(n.List("IndexPartSpecifications")); !n.Has("IndexPartSpecifications") {
		j.unsure("not every server takes REFERENCES without a list of columns")
	}
	for _, field := range []string{"OnDelete", "OnUpdate"} {
		pick(part(n, field), "ReferOpt", ast.ReferOptionRestrict, ast.ReferOptionCascade, ast.ReferOptionSetNull, ast.ReferOptionNoAction)
	}
}

func isInnoDB(t *catalog.Table) bool { return t.Engine == "" || t.Engine == "innodb" }

func sameKey(a, b *catalog.ForeignKey) bool {
	return a.Name == b.Name && a.At == b.At && a.OnDelete == b.OnDelete && a.OnUpdate == b.OnUpdate && (a.Name != "" || slices.Equal(a.Columns, b.Columns))
}

// foreignKeys checks the keys from and to a table that are new, or whose columns or table changed. Before is nil for a new table.
func (j *judge) foreignKeys(before, t *catalog.Table) {
	changed := func(names []string) bool {
		return before == nil || before.Engine != t.Engine || before.Partitioned != t.Partitioned || slices.ContainsFunc(names, func(name string) bool {
			old, c := before.Column(name), t.Column(name)
			return old != nil && c != nil && (old.Type.Spelling != c.Type.Spelling || old.NotNull != c.NotNull || old.Charset != c.Charset || old.Collation != c.Collation)
		})
	}
	for _, k := range t.ForeignKeys {
		isNew := before == nil || !slices.ContainsFunc(before.ForeignKeys, func(old *catalog.ForeignKey) bool { return sameKey(old, k) }) &&
			(before.Name == t.Name || j.Tokens.Has("references") && !wasRenamed(before, t, k))
		if isNew && isInnoDB(t) {
			j.keyName(before, t, k)
		}
		if isNew && isInnoDB(t) || !isNew && changed(k.Columns) {
			j.foreignKey(t, k, isNew)
		}
	}
	for _, r := range j.After.Referrers(t) {
		if r.Table != t && isInnoDB(r.Table) && before != nil && changed(r.Key.References) {
			j.foreignKey(r.Table, r.Key, false)
		}
	}
}

// wasRenamed reports whether a key is an older one, whose generated name followed that of its table.
func wasRenamed(before, t *catalog.Table, k *catalog.ForeignKey) bool {
	number, generated := strings.CutPrefix(k.Name, t.Name.Name+"_ibfk_")
	return generated && hasForeignKey(before, before.Name.Name+"_ibfk_"+number)
}

// startsKey reports whether some columns are the first of an index.
func startsKey(t *catalog.Table, columns []string) bool {
	starts := func(key []string) bool {
		return slices.EqualFunc(key[:min(len(key), len(columns))], columns, strings.EqualFold)
	}
	return starts(t.PrimaryKey) || slices.ContainsFunc(t.Indexes, func(i *catalog.Index) bool { return starts(i.Columns) })
}

func (j *judge) keyName(before, t *catalog.Table, k *catalog.ForeignKey) {
	if j.name(k.Name); j.maria && hasCheck(t, k.Name) {
		j.unsure("MariaDB may refuse a foreign key that has the name of the CHECK %s", k.Name)
	}
	for _, other := range j.Before.Tables {
		if k.Name == "" || !isInnoDB(other) || before == nil && other.Name == t.Name || !slices.ContainsFunc(other.ForeignKeys, func(old *catalog.ForeignKey) bool { return strings.EqualFold(old.Name, k.Name) }) {
			continue
		}
		f := j.Refuse(ddl.DuplicateObject, "%s has a foreign key named %s, and the name must be unique in the database", other, k.Name).About(other, "").
			Suggest("choose another name, or drop the old key in a statement of its own")
		if j.byFacts(f); other == before && (j.UncheckedKeys || !j.names[strings.ToLower(k.Name)] && strings.Contains(k.Name, "_ibfk_")) {
			f.Severity = proof.Unsure
		}
	}
}

func (j *judge) foreignKey(t *catalog.Table, k *catalog.ForeignKey, isNew bool) {
	target := j.After.Table(k.Table)
	refuse := func(format string, args ...any) *proof.Finding {
		f := j.Refuse(ddl.InvalidDefinition, format, args...).About(t, "")
		if k.Inline && !j.maria && j.Before.Oldest().Before("9") || j.UncheckedKeys && !isNew || target != nil && target.Doubt != nil {
			f.Severity = proof.Unsure // MySQL before version 9 reads an inline key and forgets it
		}
		return f
	}
	if target == nil || len(k.References) != len(k.Columns) {
		if !j.UncheckedKeys {
			refuse("there is no table %s with the columns that the foreign key refers to", k.Table)
		}
		return
	}
	switch {
	case !isInnoDB(t) || !isInnoDB(target) || target.View != nil:
		if f := refuse("a foreign key joins two InnoDB tables, which %s and %s are not", t, target).Suggest("ENGINE=InnoDB"); j.UncheckedKeys {
			f.Severity = proof.Unsure
		}
	case t.Partitioned || target.Partitioned:
		refuse("a partitioned table can have no foreign keys, from it or to it")
	case isNew && j.title != "MySQL 8.0" && !j.maria && !slices.Equal(target.PrimaryKey, k.References) &&
		!slices.ContainsFunc(target.Indexes, func(i *catalog.Index) bool { return i.Unique && slices.Equal(i.Columns, k.References) }):
		refuse("since MySQL 8.4 a foreign key must refer to a whole unique key, and %s has none on (%s)", target, strings.Join(k.References, ", "))
	}
	if isNew && j.UncheckedKeys && !startsKey(target, k.References) {
		j.unsure("%s has no index on (%s), which the server may want even with foreign_key_checks off", target, strings.Join(k.References, ", "))
	}
	if target == t && slices.Equal(k.Columns, k.References) {
		j.unsure("the server may refuse a foreign key whose columns refer to themselves")
	}
	size := 0
	for i, name := range k.Columns {
		from, to := t.Column(name), target.Column(k.References[i])
		if from != nil && isSized(from) {
			_, wide := j.widths(from)
			size += from.Type.Length * wide
		}
		if isNew && size > 3072 {
			j.unsure("the foreign key needs an index on all of %s, which may be too long for one", name)
		}
		if from != nil && changesByKey(t, from) && slices.ContainsFunc(t.Checks, func(k catalog.Check) bool { return slices.Contains(k.Columns, from.Name) }) {
			j.unsure("a foreign key's action may not change %s, which a CHECK reads", name)
		}
		switch {
		case from == nil || to == nil:
			refuse("%s has no column %s", target, k.References[i])
		case from.NotNull && (k.OnDelete == "set null" || k.OnUpdate == "set null"):
			refuse("%s is NOT NULL, so its foreign key cannot SET NULL", name).Suggest("make the column nullable, or write CASCADE or RESTRICT")
		case isLong(from) || from.Type.Base == "json":
			refuse("the %s column %s cannot be in a foreign key", from.Type.Base, name)
		case among(from.Type.Base, integers) && (from.Type.Base != to.Type.Base || from.Type.Unsigned != to.Type.Unsigned):
			refuse("%s is %s, and cannot refer to %s.%s, which is %s", name, from.Type.Spelling, target, to.Name, to.Type.Spelling)
		case isText(from) && isText(to):
			if differ, sure := collationsDiffer(from, to); differ {
				if f := refuse("%s and %s.%s must have one character set and collation", name, target, to.Name).Suggest("declare both alike"); !sure {
					f.Severity = proof.Unsure
				}
			} else if !isNew && j.maria {
				j.unsure("MariaDB may refuse to change %s while a foreign key uses it", name)
			}
		case from.Generated != "" || to.Generated != "" || from.Type.Base != to.Type.Base || from.Type.Precision != to.Type.Precision || from.Type.Scale != to.Type.Scale:
			j.unsure("%s may not be able to refer to %s.%s", name, target, to.Name)
		}
		if from != nil && changesByKey(t, from) && slices.ContainsFunc(t.Columns, func(c *catalog.Column) bool { return c.Stored && strings.Contains(c.Generated, name) }) {
			j.unsure("a foreign key's action may not change %s, which a generated column reads", name)
		}
	}
}

// collationsDiffer compares two columns of text. It is not sure where one has a default that the server's settings choose.
func collationsDiffer(a, b *catalog.Column) (differ, sure bool) {
	switch {
	case a.Charset != b.Charset:
		return true, a.Charset != "" && b.Charset != ""
	case a.Collation == "" || b.Collation == "":
		named := a.Collation + b.Collation
		return named != "", !strings.HasSuffix(named, "_general_ci") && !strings.HasSuffix(named, "_ai_ci") && named != "latin1_swedish_ci"
	default:
		return a.Collation != b.Collation, true
	}
}
