package mysql

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/marino/ast"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

// effort is the cheapest way in which InnoDB can make a change.
type effort int

const (
	instant effort = iota
	inPlace
	unsettled
	byCopy
)

var (
	algorithms = []ast.AlgorithmType{ast.AlgorithmTypeCopy, ast.AlgorithmTypeInplace, ast.AlgorithmTypeInstant}
	locks      = []ast.LockType{ast.LockTypeNone, ast.LockTypeDefault, ast.LockTypeShared, ast.LockTypeExclusive}
)

func (j *judge) alterTable(n *node) {
	before, t := j.table(j.Before, n.Node("Table")), j.table(j.After, n.Node("Table"))
	for _, spec := range n.List("Specs") {
		if spec.Has("NewTable") && pick(spec, "Tp", ast.AlterTableRenameTable) != 0 {
			t = j.newTable(spec.Node("NewTable"))
		}
	}
	if t == nil || before == nil {
		return
	}
	if t.View != nil {
		j.Refuse(ddl.InvalidDefinition, "%s is a view", t).Suggest("ALTER VIEW, or RENAME TABLE")
	}
	var algorithm ast.AlgorithmType
	var lock ast.LockType
	needs, modified := instant, map[string]bool{}
	for _, spec := range n.List("Specs") {
		if pick(spec, "Tp", ast.AlterTableModifyColumn) != 0 {
			name := strings.ToLower(spec.List("NewColumns")[0].Node("Name").Text("Name"))
			if modified[name] {
				j.Refuse(ddl.InvalidDefinition, "the column %s is modified twice", name)
			}
			modified[name] = true
		}
		algorithm, lock = max(algorithm, pick(spec, "Algorithm", algorithms...)), max(lock, pick(spec, "LockType", locks...))
		needs = max(needs, j.alteration(spec, before, t))
		j.renamesInPlace(spec, before, t, len(n.List("Specs")) == 1)
	}
	for _, spec := range n.List("Specs") {
		if pick(spec, "Tp", ast.AlterTableAlterColumn) != 0 && slices.ContainsFunc(spec.List("NewColumns"), func(d *node) bool { return modified[strings.ToLower(d.Node("Name").Text("Name"))] }) {
			j.unsure("the server may refuse MODIFY and ALTER COLUMN of one column in one statement")
		}
	}
	j.method(t, needs, algorithm, lock)
	j.whole(before, t)
}

// renamesInPlace doubts a new name for a column that a foreign key or a generated column uses, along with a change that may
// copy the table. The servers carry such a name over only when they alter the table in place.
func (j *judge) renamesInPlace(spec *node, before, t *catalog.Table, alone bool) {
	old, name := before.Column(spec.Node("OldColumnName").Text("Name")), spec.Node("NewColumnName").Text("Name")
	for _, d := range spec.List("NewColumns") {
		name = d.Node("Name").Text("Name")
	}
	c := t.Column(name)
	if old == nil || c == nil || strings.EqualFold(old.Name, name) || alone && old.Type.Base == c.Type.Base && old.Type.Length == c.Type.Length {
		return
	}
	if slices.ContainsFunc(t.ForeignKeys, func(k *catalog.ForeignKey) bool {
		return slices.Contains(k.Columns, c.Name) && hasForeignKey(before, k.Name)
	}) ||
		slices.ContainsFunc(j.After.Referrers(t), func(r catalog.Referrer) bool { return slices.Contains(r.Key.References, c.Name) }) ||
		slices.ContainsFunc(before.Columns, func(other *catalog.Column) bool { return mentions(other.Generated, old.Name) }) {
		j.Doubt(proof.NotUnderstood, "a key or a generated column uses %s, so the server may refuse to rename it along with other changes", old.Name).
			Suggest("rename it in a statement of its own")
	}
}

// alteration checks one action of ALTER TABLE.
func (j *judge) alteration(n *node, before, t *catalog.Table) effort {
	switch pick(n, "Tp", ast.AlterTableOption, ast.AlterTableAddColumns, ast.AlterTableAddConstraint, ast.AlterTableDropColumn, ast.AlterTableDropPrimaryKey,
		ast.AlterTableDropIndex, ast.AlterTableDropForeignKey, ast.AlterTableModifyColumn, ast.AlterTableChangeColumn, ast.AlterTableRenameColumn, ast.AlterTableRenameTable,
		ast.AlterTableAlterColumn, ast.AlterTableLock, ast.AlterTableAlgorithm, ast.AlterTableRenameIndex, ast.AlterTableForce, ast.AlterTablePartition,
		ast.AlterTableEnableKeys, ast.AlterTableDisableKeys, ast.AlterTableDropCheck, ast.AlterTableIndexInvisible, ast.AlterTableAddPartitions, ast.AlterTableDropPartition) {
	case ast.AlterTableOption:
		if j.Tokens.Has("convert") {
			j.rekey(before, t, t.Columns...)
		}
		return j.options(n.List("Options"), t)
	case ast.AlterTableAddColumns:
		if columns := n.List("NewColumns"); j.optional && len(columns) == 1 && before.Column(columns[0].Node("Name").Text("Name")) != nil {
			defer j.skipped(len(j.Findings))
		}
		return j.addColumns(n, t)
	case ast.AlterTableAddConstraint:
		j.constraint(n.Node("Constraint"), t)
		if pick(n.Node("Constraint"), "Tp", ast.ConstraintKey, ast.ConstraintIndex, ast.ConstraintUniq, ast.ConstraintUniqKey, ast.ConstraintUniqIndex) != 0 {
			return inPlace
		} else if n.Node("Constraint").Has("Refer") && !j.UncheckedKeys {
			return byCopy
		}
	case ast.AlterTableDropColumn:
		j.unneeded(before, t, n.Node("OldColumnName").Text("Name"), false)
	case ast.AlterTableDropIndex:
		return j.dropIndex(n.Text("Name"))
	case ast.AlterTableDropForeignKey, ast.AlterTableDropCheck:
		n.Text("Name")
		if name := n.Node("Constraint").Text("Name"); !j.optional && before.Index(name) != nil && !before.Index(name).Unique && !isConstraint(before, name) {
			j.Refuse(ddl.UnknownObject, "%s is an index, and no constraint", name).About(before, "").Suggest("DROP INDEX " + name)
		}
	case ast.AlterTableModifyColumn, ast.AlterTableChangeColumn:
		return j.redefine(n, before, t)
	case ast.AlterTableRenameColumn:
		j.since("8.0", "10.5", "RENAME COLUMN", "CHANGE old new definition")
		j.name(n.Node("NewColumnName").Text("Name"))
		j.unneeded(before, t, n.Node("OldColumnName").Text("Name"), true)
	case ast.AlterTableAlterColumn:
		for _, d := range n.List("NewColumns") {
			for _, option := range d.List("Options") {
				if c := t.Column(d.Node("Name").Text("Name")); c != nil && c.Generated == "" && c.Identity == "" {
					j.newDefault(option.Node("Expr"), t, c)
				}
			}
			d.Node("Name").Text("Name")
		}
		return instant
	case ast.AlterTableRenameIndex:
		if name := n.Text("FromKey"); before.Index(name) == nil && !j.optional {
			j.Refuse(ddl.UnknownObject, "%s has no index %s", before, name).About(before, "")
		}
		j.name(n.Text("ToKey"))
	case ast.AlterTableIndexInvisible:
		if j.since("8.0", "", "VISIBLE or INVISIBLE on an index", "IGNORED"); t.Index(n.Text("IndexName")) != nil {
			n.Accept("Visibility")
		}
	case ast.AlterTablePartition:
		j.partitions(n.Node("Partition"), t)
	case ast.AlterTableAddPartitions, ast.AlterTableDropPartition:
		j.repartition(n, before, t)
	case ast.AlterTableLock, ast.AlterTableAlgorithm:
		return instant
	default:
	}
	return unsettled
}

// repartition checks ADD PARTITION and DROP PARTITION on a table that is partitioned by range.
func (j *judge) repartition(n *node, before, t *catalog.Table) {
	switch dropped := n.List("PartitionNames"); {
	case !before.Partitioned:
		j.Refuse(ddl.InvalidDefinition, "%s is not partitioned", before).About(before, "").Suggest("PARTITION BY")
	case len(before.Ranges) == 0 || len(t.Ranges) == 0 || len(dropped) > 0 && len(before.Ranges)-len(t.Ranges) != len(dropped):
		j.unsure("it is not known whether %s has these partitions, and keeps one", before)
	default:
		n.Accept("PartitionNames")
		j.ranges(before.Ranges, n.List("PartDefinitions"))
	}
}

// newDefault checks ALTER COLUMN ... SET DEFAULT.
func (j *judge) newDefault(e *node, t *catalog.Table, c *catalog.Column) {
	if c.Default == "" && c.NotNull {
		j.Refuse(ddl.InvalidDefinition, "%s is NOT NULL, so its default cannot be NULL", c.Name).Suggest("DROP DEFAULT")
	}
	j.defaultValue(e, t, c)
}

func (j *judge) dropIndex(name string) effort {
	if j.maria || strings.EqualFold(name, "primary") {
		return unsettled
	}
	return inPlace
}

func (j *judge) addColumns(n *node, t *catalog.Table) effort {
	needs := instant
	n.Accept("Position")
	for _, d := range n.List("NewColumns") {
		j.definition(d, t)
		c := t.Column(d.Node("Name").Text("Name"))
		switch {
		case c == nil:
		case c.Stored:
			needs = byCopy
		case c.Generated != "" || c.Identity != "" || strings.HasPrefix(c.Default, "(") || t.RowFormat == "compressed" || slices.Contains(t.PrimaryKey, c.Name) ||
			slices.ContainsFunc(t.Checks, func(k catalog.Check) bool { return k.Column == c.Name }) ||
			slices.ContainsFunc(t.Indexes, func(i *catalog.Index) bool { return i.Method == "fulltext" || slices.Contains(i.Columns, c.Name) }):
			needs = max(needs, unsettled)
		}
		if c != nil && !j.maria && strings.HasPrefix(c.Default, "(") && (strings.Contains(strings.ToLower(c.Default), "uuid") || strings.Contains(strings.ToLower(c.Default), "rand")) {
			j.Doubt(proof.ServerDependent, "with its binary log on, MySQL refuses a new column whose default is random").Suggest("add the column, then SET DEFAULT")
		}
		if c != nil && c.Required() && among(c.Type.Base, "date datetime") && !j.maria {
			j.Warn(proof.DependsOnRows, "%s is added as NOT NULL without a default, which fails unless the table is empty", c.Name)
		}
	}
	for _, k := range n.List("NewConstraints") {
		j.constraint(k, t)
		needs = max(needs, unsettled)
	}
	return needs
}

func (j *judge) redefine(n *node, before, t *catalog.Table) effort {
	n.Accept("Position")
	d := n.List("NewColumns")[0]
	j.definition(d, t)
	if slices.ContainsFunc(d.List("Options"), func(option *node) bool { return option.Has("Refer") }) {
		j.since("9.0", "", "REFERENCES in MODIFY or CHANGE", "ADD FOREIGN KEY")
	}
	name := d.Node("Name").Text("Name")
	old, c := before.Column(name), t.Column(name)
	if n.Has("OldColumnName") {
		if old = before.Column(n.Node("OldColumnName").Text("Name")); old != nil && !strings.EqualFold(old.Name, name) {
			j.unneeded(before, t, old.Name, true)
		}
	}
	if old == nil || c == nil {
		if j.optional {
			n.AcceptAll()
		}
		return unsettled
	}
	j.rekey(before, t, c)
	if wasVirtual, isVirtual := old.Generated != "" && !old.Stored, c.Generated != "" && !c.Stored; wasVirtual != isVirtual {
		j.Refuse(ddl.InvalidDefinition, "%s cannot change to or from a virtual column", name).Suggest("drop the column, and add it again")
	} else if j.maria && old.Stored != c.Stored || old.Identity != c.Identity && len(j.After.Referrers(t)) > 0 && !j.UncheckedKeys {
		j.unsure("the server may refuse to change how %s gets its values", name)
	}
	if old.Type.Base != c.Type.Base && (!j.maria || !isSized(old) || !isSized(c)) || isSized(c) && c.Type.Length < old.Type.Length {
		return byCopy
	}
	return unsettled
}

// rekey checks the keys on columns that may have grown.
func (j *judge) rekey(before, t *catalog.Table, columns ...*catalog.Column) {
	grown := func(name string) bool {
		old, c := before.Column(name), t.Column(name)
		return slices.Contains(columns, c) && (old == nil || old.Type.Base != c.Type.Base || old.Type.Length < c.Type.Length || old.Charset != c.Charset)
	}
	for _, index := range append([]*catalog.Index{{Columns: t.PrimaryKey, Prefixed: t.PrimaryKeyPrefixed}}, t.Indexes...) {
		k := key{primary: index.Name == "", unique: index.Unique, fulltext: index.Method == "fulltext", spatial: index.Method == "spatial"}
		for _, name := range index.Columns {
			if c := t.Column(name); c != nil {
				k.parts = append(k.parts, keyPart{column: c})
			}
		}
		switch {
		case !slices.ContainsFunc(index.Columns, grown):
		case index.Prefixed && !k.fulltext:
			j.unsure("the key on (%s) keeps the start of a column, and may no longer fit", strings.Join(index.Columns, ", "))
		default:
			j.keySize(t, k)
		}
	}
	for _, c := range columns {
		if least, most := j.widths(c); c.Type.Base == "varchar" && c.Type.Length*max(least, most) > 65535 {
			j.unsure("%s may become too long for VARCHAR", c.Name)
		}
	}
}

// unneeded checks that no CHECK, generated column or index on an expression stands in the way of dropping or renaming a column.
func (j *judge) unneeded(before, t *catalog.Table, name string, renamed bool) {
	old := before.Column(name)
	if old == nil {
		return
	}
	stays := func(k catalog.Check) bool {
		return !j.Tokens.Has("check", "constraint") || k.Name != "" && !strings.Contains(j.Text, k.Name)
	}
	for _, k := range before.Checks {
		if slices.Contains(k.Columns, old.Name) && stays(k) && (renamed && !j.maria || !renamed && len(k.Columns) > 1) {
			j.Refuse(ddl.DependentObject, "CHECK (%s) reads %s", k.Expression, old.Name).About(before, old.Name).Suggest("drop the constraint first, and add it again")
		}
	}
	reads := func(expression string) bool { return mentions(expression, old.Name) }
	for _, c := range before.Columns {
		if c != old && t.Column(c.Name) != nil && (renamed && !j.maria && reads(c.Generated) || strings.HasPrefix(c.Default, "(") && reads(c.Default) && (!renamed || !j.maria)) {
			j.Refuse(ddl.DependentObject, "the column %s is computed from %s", c.Name, old.Name).About(before, old.Name).Suggest("change that column first")
		}
	}
	for _, i := range before.Indexes {
		if !strings.Contains(j.Text, i.Name) && slices.ContainsFunc(i.Columns, func(part string) bool { return strings.HasPrefix(part, "(") && reads(part) }) {
			j.Refuse(ddl.DependentObject, "the index %s is on an expression that reads %s", i.Name, old.Name).About(before, old.Name).Suggest("drop the index first")
		}
	}
	if before.Partitioned {
		j.unsure("%s may be partitioned by %s", before, old.Name)
	}
}

// method checks that a change can be made with the ALGORITHM and the LOCK that the statement asks for.
func (j *judge) method(t *catalog.Table, needs effort, algorithm ast.AlgorithmType, lock ast.LockType) {
	online := algorithm == ast.AlgorithmTypeInstant || algorithm == ast.AlgorithmTypeInplace || lock == ast.LockTypeNone
	if algorithm == ast.AlgorithmTypeInstant {
		j.since("8.0.12", "10.3", "ALGORITHM=INSTANT", "ALGORITHM=INPLACE")
	}
	switch {
	case !online:
	case j.newer && j.maria && algorithm != ast.AlgorithmTypeInstant && algorithm != ast.AlgorithmTypeInplace, !isInnoDB(t), t.Partitioned:
		j.unsure("it is not known whether the change can be made without blocking writes")
	case algorithm == ast.AlgorithmTypeInstant && !j.maria && lock != 0 && lock != ast.LockTypeDefault:
		j.Refuse(ddl.InvalidDefinition, "ALGORITHM=INSTANT takes no LOCK").Suggest("leave LOCK out")
	case needs == byCopy, algorithm == ast.AlgorithmTypeCopy:
		j.Refuse(ddl.InvalidDefinition, "the change copies the table, and blocks writes meanwhile").About(t, "").Suggest("ALGORITHM=COPY, LOCK=SHARED")
	case needs == inPlace && algorithm == ast.AlgorithmTypeInstant:
		j.Refuse(ddl.InvalidDefinition, "the change cannot be instant").About(t, "").Suggest("ALGORITHM=INPLACE")
	case needs == unsettled:
		j.unsure("it is not known whether the change can be made with that ALGORITHM and LOCK")
	}
}

// isConstraint reports whether a name is that of a table's CHECK or foreign key.
func isConstraint(t *catalog.Table, name string) bool {
	return hasCheck(t, name) || hasForeignKey(t, name)
}

func hasForeignKey(t *catalog.Table, name string) bool {
	return slices.ContainsFunc(t.ForeignKeys, func(k *catalog.ForeignKey) bool { return strings.EqualFold(k.Name, name) })
}

func hasCheck(t *catalog.Table, name string) bool {
	return name != "" && slices.ContainsFunc(t.Checks, func(k catalog.Check) bool { return strings.EqualFold(k.Name, name) })
}
