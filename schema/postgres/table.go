package postgres

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// newRelation checks the name of a new table or view. It returns nil if the statement is passed over, or cannot be followed.
func (j *judge) newRelation(statement, n node) *catalog.Table {
	name := nameOf(n)
	optional, temporary := statement.Flag("if_not_exists"), n.Text("relpersistence") == "t" || name.Schema == "pg_temp"
	switch {
	case temporary && !oneOf(name.Schema, "", "pg_temp"):
		j.invalid("leave the schema out", "the temporary table %s cannot lie in a schema", name)
	case temporary && relationAt(nil, j.Temporary, catalog.Name{Name: name.Name}).kind == "":
		return j.left(name)
	case temporary && !optional:
		j.taken("temporary table", name)
	case temporary, optional && relationAt(j.Before, j.Before.Tables, j.place(name)).kind != "":
		statement.AcceptAll()
	default:
		j.claim(j.place(name), true)
		return j.After.Table(j.place(name))
	}
	return nil
}

func (j *judge) createTable(n node) {
	t := j.newRelation(n, n.Node("relation"))
	if t == nil {
		return
	}
	for _, from := range n.List("inhRelations") {
		if parent := j.table(from, table); parent != nil && n.Has("partbound") {
			j.bound(parent, t, n.Node("partbound"))
		} else if parent != nil {
			j.inherit(t, parent)
		}
	}
	if n.Has("partspec") {
		j.partitionKey(t, n.Node("partspec"))
	}
	for _, element := range n.List("tableElts") {
		switch {
		case element.Is("ColumnDef"):
			j.columnDefinition(t, element, false)
		case element.Is("Constraint"):
			j.constraint(t, element, nil)
		case element.Is("TableLikeClause"):
			j.table(element.Node("relation"), table, view, materialized, foreign)
			element.Accept("options")
		}
	}
	if t.Partitioned {
		j.keysHoldPartitionKey(t)
	}
	j.distinctConstraints(t)
	j.storage(t, n.List("options"))
	j.onCommit(t, n, "oncommit")
	n.OneOf("accessMethod", "heap")
	n.OneOf("tablespacename", "pg_default")
}

func (j *judge) onCommit(t *catalog.Table, n node, field string) {
	switch form := n.Text(field); {
	case form == "ONCOMMIT_NOOP":
	case !j.isTemporary(t):
		j.invalid("write CREATE TEMPORARY TABLE", "ON COMMIT is only for temporary tables")
	case form == "ONCOMMIT_DROP":
		j.needsTransaction("ON COMMIT DROP")
	}
}

func (j *judge) inherit(t, parent *catalog.Table) {
	if parent.Partitioned || parent.Partition || t.Partitioned || t.Partition {
		j.invalid("write PARTITION OF", "%s cannot inherit from %s, since one of them is partitioned or a partition", t, parent)
	}
	if j.isTemporary(parent) && !j.isTemporary(t) {
		j.invalid("make both temporary, or neither", "%s cannot inherit from the temporary table %s", t, parent)
	}
	j.hasColumnsOf(t, parent)
}

// hasColumnsOf checks that a child has its parent's columns.
func (j *judge) hasColumnsOf(t, parent *catalog.Table) {
	for _, c := range parent.Columns {
		switch own := j.column(t, c.Name); {
		case own == nil:
		case own.Type.Spelling != c.Type.Spelling:
			j.invalid("give it the type "+c.Type.Spelling, "%s.%s is %s, and %s has it as %s", t, c.Name, own.Type.Spelling, parent, c.Type.Spelling)
		case c.NotNull && !own.NotNull:
			j.invalid("ALTER COLUMN "+c.Name+" SET NOT NULL", "%s.%s must be NOT NULL, as it is in %s", t, c.Name, parent)
		}
	}
}

func (j *judge) columnName(name string) {
	if oneOf(name, "tableoid", "xmin", "xmax", "cmin", "cmax", "ctid") {
		j.invalid("choose another name", "%s is the name of a system column", name)
	}
}

// storedType resolves the type of a column, a field or a domain.
func (j *judge) storedType(n node) query.Type {
	t := j.before.TypeName(n.Node("typeName"))
	if isPseudo(t) {
		j.invalid("choose a type that can be stored", "nothing can be declared with the pseudo-type %s", t)
	}
	if n.Has("collClause") {
		j.before.Collation(n.Node("collClause").List("collname"), t)
	}
	return t
}

func isPseudo(t query.Type) bool {
	return isPolymorphic(t) || oneOf(t.Name, "record", "void", "trigger", "event_trigger", "unknown", "cstring", "internal", "any")
}

func isPolymorphic(t query.Type) bool {
	return strings.HasPrefix(t.Name, "anycompatible") || oneOf(t.Name, "anyelement", "anyarray", "anynonarray", "anyenum", "anyrange", "anymultirange")
}

// columnDefinition checks a ColumnDef of a new table, or one that is added to a table.
func (j *judge) columnDefinition(t *catalog.Table, n node, added bool) {
	n.Accept("is_local")
	c := j.column(t, n.Text("colname"))
	if c == nil {
		return
	}
	j.columnName(c.Name)
	var of query.Type
	if n.Has("typeName") {
		of = j.storedType(n)
	} else {
		of = j.typeOf(t, c.Name)
	}
	if n.Has("compression") && of.Known() && oneOf(of.Name, "text", "varchar", "json", "jsonb", "bytea") && n.OneOf("compression", "pglz", "lz4", "default") != "" {
		j.Needs("14", "COMPRESSION")
	}
	// values holds each way in which the column is said to get a value.
	var values, nulls []string
	if of.Serial {
		values, nulls = append(values, "SERIAL"), append(nulls, "CONSTR_NOTNULL")
	}
	if of.Serial && of.Array {
		j.invalid("write integer[]", "there is no array of SERIAL")
	}
	var last string
	for _, k := range n.List("constraints") {
		switch kind := k.Text("contype"); kind {
		case "CONSTR_NULL", "CONSTR_NOTNULL":
			nulls = append(nulls, kind)
		case "CONSTR_DEFAULT":
			values = append(values, "DEFAULT")
			j.defaultOf(t, c, of, k.Node("raw_expr"), added)
		case "CONSTR_IDENTITY":
			values, nulls = append(values, "IDENTITY"), append(nulls, "CONSTR_NOTNULL")
			j.identity(t, c.Name, of, k)
		case "CONSTR_GENERATED":
			values = append(values, "GENERATED")
			k.Accept("generated_when")
			j.after.Assign(j.after.Expr(k.Node("raw_expr"), t, query.Generated), unbounded(of), "the column "+c.Name)
			if in := sqltext.Tokens(catalog.Postgres, c.Generated); len(in) > 3 && strings.Contains(c.Generated, "'") &&
				!slices.ContainsFunc(in, func(word sqltext.Token) bool { return word.IsName() && t.Column(word.Name(catalog.Postgres)) != nil }) {
				j.Doubt(proof.NotUnderstood, "%s is generated from constants alone, whose collation the server may fail to settle", c.Name)
			}
		case "CONSTR_ATTR_DEFERRABLE", "CONSTR_ATTR_NOT_DEFERRABLE", "CONSTR_ATTR_DEFERRED", "CONSTR_ATTR_IMMEDIATE":
			j.timing(kind, last)
			last += " " + kind
			continue
		default:
			j.constraint(t, k, []string{c.Name})
		}
		k.Accept("conname")
		last = k.Text("contype")
	}
	if len(values) > 1 {
		j.invalid("keep one of them", "the column %s has both %s and %s", c.Name, values[0], values[1])
	}
	if slices.Contains(nulls, "CONSTR_NULL") && slices.Contains(nulls, "CONSTR_NOTNULL") {
		j.invalid("leave NULL out", "the column %s is both NULL and NOT NULL", c.Name)
	}
}

// timing checks DEFERRABLE or INITIALLY in a column's definition; last is the constraint before it, with those that it has already.
func (j *judge) timing(kind, last string) {
	earlier := strings.Fields(last + " ")
	all := append(slices.Clip(earlier), kind)
	switch {
	case len(earlier) == 0 || !oneOf(earlier[0], "CONSTR_PRIMARY", "CONSTR_UNIQUE", "CONSTR_FOREIGN"):
		j.invalid("put it straight after the key", "DEFERRABLE and INITIALLY are only for keys and foreign keys")
	case slices.ContainsFunc(earlier[1:], func(other string) bool {
		return strings.HasSuffix(other, "DEFERRABLE") == strings.HasSuffix(kind, "DEFERRABLE")
	}), slices.Contains(all, "CONSTR_ATTR_NOT_DEFERRABLE") && slices.Contains(all, "CONSTR_ATTR_DEFERRED"):
		j.invalid("write DEFERRABLE INITIALLY DEFERRED, or one of them", "the constraint's DEFERRABLE and INITIALLY clauses conflict")
	}
}

// unbounded is a type without its length, which the server applies only when it computes a value.
func unbounded(t query.Type) query.Type {
	t.Length = 0
	return t
}

// defaultOf checks a default. The server computes that of an added column at once, and any other when a row needs it.
func (j *judge) defaultOf(t *catalog.Table, c *catalog.Column, of query.Type, e node, added bool) {
	what := "the column " + t.String() + "." + c.Name
	value := j.after.Assign(j.after.Expr(e, nil, query.Default), unbounded(of), what)
	for e.Kind() == "TypeCast" && !e.Node("typeName").Has("typmods") {
		e = e.Node("arg")
	}
	text, isConstant := constant(e)
	report := j.Warn
	if added {
		report = j.Refuse
	}
	number, err := strconv.ParseFloat(text, 64)
	switch limit := numberLimit(c.Type); {
	case c.Type.Array:
	case !isConstant && added && c.Type.Length > 0 && !e.Has("isnull") && value.Volatility != query.Volatile:
		j.Doubt(proof.NotUnderstood, "it is not known whether the default of %s fits its length, %d", what, c.Type.Length)
	case !isConstant:
	case strings.HasPrefix(c.Type.Base, "character") && c.Type.Length > 0 && utf8.RuneCountInString(strings.TrimRight(text, " ")) > c.Type.Length:
		report(proof.TooLong, "the default is too long for %s, which is %s", what, c.Type.Spelling).Suggest("widen the column, or shorten the default")
	case err == nil && limit > 0 && (number >= limit || number < -limit):
		report(proof.OutOfRange, "the default is out of range for %s, which is %s", what, c.Type.Spelling).Suggest("choose a wider type")
	}
}

// numberLimit returns the least positive number that is too large for a type, or 0.
func numberLimit(t catalog.Type) float64 {
	if t.Base == "numeric" && t.Precision > 0 {
		limit, _ := strconv.ParseFloat("1e"+strconv.Itoa(t.Precision-t.Scale), 64)
		return limit
	}
	return map[string]float64{"smallint": 1 << 15, "integer": 1 << 31, "bigint": 1 << 64}[t.Base]
}

func isInteger(t query.Type) bool { return !t.Array && oneOf(t.Name, "int2", "int4", "int8") }

// identity checks GENERATED ... AS IDENTITY.
func (j *judge) identity(t *catalog.Table, column string, of query.Type, k node) {
	k.Accept("contype", "generated_when")
	c := t.Column(column)
	if of.Known() && !isInteger(of) || c.Type.User != nil {
		j.invalid("make it bigint, or give it a DEFAULT instead", "the identity column %s must be smallint, integer or bigint", column)
		return
	}
	j.sequenceOptions(&catalog.Sequence{Type: c.Type.Base}, k.List("options"), true)
}

// rowTypeUsers doubts a change to a table whose rows are the type of some column, which the server may refuse.
func (j *judge) rowTypeUsers(t *catalog.Table) {
	for _, other := range slices.Concat(j.Before.Tables, j.After.Tables) {
		for _, c := range other.Columns {
			if c.Type.User == nil && c.Type.Base == t.Name.Name && !j.isServerType(c.Type.Base) {
				j.Doubt(proof.NotUnderstood, "%s.%s holds rows of %s, and it is not checked whether that allows the change", other, c.Name, t)
			}
		}
	}
}

func (j *judge) isServerType(name string) bool {
	other := j.aside()
	other.before.Catalog = &catalog.Catalog{Dialect: catalog.Postgres, Version: j.Before.Version}
	return other.typeSpelt(name).Known()
}

func (j *judge) truncate(n node) {
	for _, name := range n.List("relations") {
		if t := j.table(name, table); t != nil && t.Partitioned && !name.Has("inh") {
			j.invalid("leave ONLY out", "%s is partitioned, and has no rows of its own", t)
		}
	}
	n.Accept("restart_seqs", "behavior")
}
