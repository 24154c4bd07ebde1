package postgres

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
)

// constraint checks a key, a foreign key, a check or an exclusion. t is the table as the statement leaves it, and own
// the column in whose definition the constraint stands, if any.
func (j *judge) constraint(t *catalog.Table, k node, own []string) {
	name := k.Text("conname")
	k.Accept("deferrable", "initdeferred", "initially_valid")
	switch k.OneOf("contype", "CONSTR_CHECK", "CONSTR_PRIMARY", "CONSTR_UNIQUE", "CONSTR_FOREIGN", "CONSTR_EXCLUSION") {
	case "CONSTR_CHECK":
		k.Accept("skip_validation")
		if k.Flag("is_no_inherit") && t.Partitioned {
			j.invalid("leave NO INHERIT out", "a check of the partitioned table %s holds for its partitions too", t)
		}
		j.after.Expr(k.Node("raw_expr"), t, query.Check)
		return
	case "CONSTR_FOREIGN":
		j.foreignKey(t, k, append(own, query.Names(k.List("fk_attrs"))...))
		return
	case "CONSTR_EXCLUSION":
		j.exclusion(t, k)
	case "CONSTR_PRIMARY", "CONSTR_UNIQUE":
		j.key(t, k, append(own, query.Names(k.List("keys"))...))
	}
	j.columns(t, k.List("including"))
	k.OneOf("indexspace", "pg_default")
	// Package ddl knows the names of indexes.
	full := catalog.Name{Schema: t.Schema, Name: name}
	if !j.isTemporary(t) && (j.After.Sequence(full) != nil || j.After.Table(full) != nil) {
		j.taken("table or sequence", full)
	}
}

func (j *judge) distinctConstraints(t *catalog.Table) {
	if name := repeated(constraintNames(t)); name != "" && len(t.Inherits) == 0 {
		j.Refuse(ddl.DuplicateObject, "%s has a constraint %s already", t, name).About(t, "").Suggest("choose another name, or drop that one first")
	}
}

func (j *judge) key(t *catalog.Table, k node, columns []string) {
	if k.Has("indexname") {
		j.keyFromIndex(t, k.Text("indexname"))
		return
	}
	if name := repeated(columns); name != "" {
		j.Refuse(proof.RepeatedColumn, "the key names the column %s twice", name).Suggest("name it once")
	}
	for _, name := range columns {
		j.after.OperatorClass("btree", "", j.typeOf(t, name))
	}
	if k.Flag("nulls_not_distinct") {
		j.Needs("15", "NULLS NOT DISTINCT")
	}
	j.indexStorage("btree", k.List("options"))
	j.holdsPartitionKey(t, columns)
}

// keyFromIndex checks the index of ADD CONSTRAINT ... USING INDEX.
func (j *judge) keyFromIndex(t *catalog.Table, name string) {
	const instead = "name the key's columns, or build a plain unique index first"
	old := j.Find(j.Before, t.Name)
	switch {
	case old == nil || old.Index(name) == nil:
		j.invalid(instead, "%s has no index %s yet", t, name)
	case t.Partitioned:
		j.invalid(instead, "a key of the partitioned table %s cannot be made from an index", t)
	case old.Index(name).Constraint:
		j.invalid(instead, "the index %s belongs to a constraint already", name)
	case !isPlainKey(old.Index(name)) || old.Index(name).Sorted:
		j.invalid(instead, "the index %s is not unique, is partial, has an expression or has an order of its own", name)
	case len(old.Index(name).Classes) > 0:
		j.Doubt(proof.NotUnderstood, "it is not known whether the index %s has the default operator classes", name)
	}
}

// isPlainKey reports whether an index is unique over all rows, and on columns alone.
func isPlainKey(i *catalog.Index) bool {
	return i.Unique && i.Where == "" && !slices.ContainsFunc(i.Columns, isExpression)
}

func isExpression(part string) bool { return strings.HasPrefix(part, "(") }

func (j *judge) exclusion(t *catalog.Table, k node) {
	name := k.Text("access_method")
	method, ok := j.after.IndexMethod(name)
	if !ok {
		return
	}
	pairs := k.List("exclusions")
	if !method.Exclusion || len(pairs) > 1 && !method.Multicolumn || k.Has("including") && !method.Include {
		j.invalid("write EXCLUDE USING gist", "the index method %s cannot enforce this exclusion", name)
	}
	if t.Partitioned {
		j.Needs("17", "an exclusion on a partitioned table")
		j.Doubt(proof.NotUnderstood, "it is not checked whether the exclusion compares the partition key for equality")
	}
	for _, pair := range pairs {
		items := pair.List("items")
		of, operator := j.indexElement(t, items[0], name, method), query.Qualified(items[1].List("items")).Name
		switch {
		case !j.after.HasOperator(operator, of, of):
			j.Refuse(proof.WrongType, "there is no operator %s for %s", operator, of).Suggest("compare values with =, and ranges with &&")
		case operator != "=" && (name != "gist" && name != "spgist" || operator != "&&" && operator != "<>"):
			j.Doubt(proof.NotUnderstood, "it is not known whether %s can enforce the operator %s", name, operator)
		}
	}
	if k.Has("where_clause") {
		j.after.Expr(k.Node("where_clause"), t, query.Predicate)
	}
	j.indexStorage(name, k.List("options"))
}

func (j *judge) foreignKey(t *catalog.Table, k node, columns []string) {
	name := nameOf(k.Node("pktable"))
	target := j.left(name)
	if target != t && j.relation(name, false, table).table == nil || target == nil {
		return
	}
	references := j.columns(target, k.List("pk_attrs"))
	if len(references) == 0 {
		references = target.PrimaryKey
	}
	switch {
	case j.isTemporary(t) != j.isTemporary(target) || target.Unlogged && !t.Unlogged:
		j.invalid("make both tables permanent", "%s cannot refer to %s, since one of them is temporary or unlogged", t, target)
	case !hasImmediateKey(target, references):
		j.invalid("refer to a key that is not DEFERRABLE", "%s has no immediate unique key on (%s)", target, strings.Join(references, ", "))
	case k.Flag("skip_validation") && t.Partitioned:
		j.Needs("18", "a NOT VALID foreign key of a partitioned table")
	}
	j.comparable(t, columns, target, references)
	k.OneOf("fk_matchtype", "s", "f")
	onUpdate, onDelete := k.Text("fk_upd_action"), k.Text("fk_del_action")
	for _, column := range columns {
		if c := t.Column(column); c != nil && c.Generated != "" && (oneOf(onUpdate, "c", "n", "d") || oneOf(onDelete, "n", "d")) {
			j.invalid("use NO ACTION, or ON DELETE CASCADE", "the foreign key's action would write the generated column %s", column)
		}
	}
	for _, column := range query.Names(k.List("fk_del_set_cols")) {
		if j.Needs("15", "a list of columns in ON DELETE SET"); !slices.Contains(columns, column) {
			j.invalid("name only columns of the key", "%s is not a column of the foreign key", column)
		}
	}
}

func hasImmediateKey(t *catalog.Table, columns []string) bool {
	fits := func(name string, key []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(key)), slices.Sorted(slices.Values(columns))) && !slices.Contains(t.Deferred, name)
	}
	return fits(t.PrimaryKeyName, t.PrimaryKey) || slices.ContainsFunc(t.Indexes, func(i *catalog.Index) bool { return isPlainKey(i) && fits(i.Name, i.Columns) })
}

// comparable checks that the columns of a foreign key can be compared with those that they refer to.
func (j *judge) comparable(t *catalog.Table, columns []string, target *catalog.Table, references []string) {
	for i, name := range columns[:min(len(columns), len(references))] {
		if from, to := j.typeOf(t, name), j.typeOf(target, references[i]); !j.after.Comparable(from, to) {
			j.invalid("give both columns one type", "%s.%s is %s, and cannot refer to %s.%s, which is %s", t, name, from, target, references[i], to)
		}
	}
}
