package postgres

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
)

func (j *judge) partitionKey(t *catalog.Table, n node) {
	n.Accept("strategy")
	parts, method := n.List("partParams"), "btree"
	if t.PartitionBy == "hash" {
		method = "hash"
	}
	if t.PartitionBy == "list" && len(parts) > 1 {
		j.invalid("partition by one column, or by RANGE", "PARTITION BY LIST takes one column")
	}
	if t.Unlogged {
		j.Doubt(proof.ServerDependent, "a partitioned table cannot be UNLOGGED from PostgreSQL 18 on")
	}
	for _, part := range parts {
		j.indexElement(t, part, method, query.Method{})
	}
	for _, c := range t.Columns {
		if c.Generated != "" && j.isInPartitionKey(t, c.Name) {
			j.invalid("partition by its expression", "the generated column %s cannot be in a partition key", c.Name)
		}
	}
}

func (j *judge) isInPartitionKey(t *catalog.Table, column string) bool {
	return slices.ContainsFunc(t.PartitionKey, func(part string) bool { return part == column || isExpression(part) && mentions(part, column) })
}

// holdsPartitionKey checks a unique key of a table that may be partitioned.
func (j *judge) holdsPartitionKey(t *catalog.Table, columns []string) {
	for _, each := range append(j.After.Children(t), t) {
		for _, part := range each.PartitionKey {
			if !slices.Contains(columns, part) {
				j.invalid("add "+part+" to the key", "a unique key of the partitioned table %s must hold its partition key, %s", each, part)
			}
		}
	}
}

// keysHoldPartitionKey checks the keys of a new table, which it may have copied from another.
func (j *judge) keysHoldPartitionKey(t *catalog.Table) {
	if t.PrimaryKey != nil {
		j.holdsPartitionKey(t, t.PrimaryKey)
	}
	for _, i := range t.Indexes {
		if i.Unique {
			j.holdsPartitionKey(t, i.Columns)
		}
	}
}

// bound checks the FOR VALUES of a new partition against its parent's key, and against the other partitions.
func (j *judge) bound(parent, t *catalog.Table, n node) {
	strategy := map[string]string{"r": "range", "l": "list", "h": "hash"}[n.Text("strategy")]
	switch isDefault := n.Flag("is_default"); {
	case !parent.Partitioned:
		j.invalid("create it with PARTITION BY", "%s is not partitioned", parent)
		return
	case j.isTemporary(parent) != j.isTemporary(t):
		j.invalid("make both temporary, or neither", "only one of %s and %s is temporary", t, parent)
	case isDefault && parent.PartitionBy == "hash", !isDefault && strategy != parent.PartitionBy:
		j.invalid("write FROM and TO for a range, IN for a list, and WITH for a hash", "the bound does not suit %s, which is partitioned by %s", parent, parent.PartitionBy)
		return
	case strategy == "hash" && n.Int("remainder") >= n.Int("modulus"):
		j.invalid("count remainders from 0", "the remainder must be less than the modulus")
	case strategy == "range" && (len(n.List("lowerdatums")) != len(parent.PartitionKey) || len(n.List("upperdatums")) != len(parent.PartitionKey)):
		j.invalid("give one value for each column", "the key of %s has %d columns", parent, len(parent.PartitionKey))
		return
	}
	own := j.limits(parent, n)
	if strategy == "range" && j.order(own.from, own.to) >= 0 {
		j.invalid("put the lower bound first; the upper one is not included", "the range of %s is empty", t)
	}
	for _, other := range j.Before.Children(parent) {
		statement, err := query.Parse("CREATE TABLE a PARTITION OF b " + other.Bound)
		if j.rely(other); err != nil {
			j.Doubt(proof.UncertainSchema, "the bound of %s is not known", other)
		} else if j.overlap(own, j.aside().limits(parent, statement.Node("partbound"))) {
			j.invalid("choose a bound that no partition has", "%s would overlap %s, which is %s", t, other, other.Bound)
		}
	}
}

// limits is a partition's bound.
type limits struct {
	isDefault          bool
	modulus, remainder int
	list, from, to     []datum
}

// datum is a value of a bound. Its number is nil if its place in the order is not known.
type datum struct {
	// infinite is -1 for MINVALUE, and 1 for MAXVALUE.
	infinite int
	number   *big.Rat
	// text is set where equal values are spelt alike.
	text string
}

func (j *judge) limits(parent *catalog.Table, n node) limits {
	read := func(field string) (all []datum) {
		for i, e := range n.List(field) {
			all = append(all, j.datum(parent, parent.PartitionKey[min(i, len(parent.PartitionKey)-1)], e, field != "listdatums"))
			if i > 0 && all[i-1].infinite != 0 && all[i].infinite != all[i-1].infinite {
				j.invalid("repeat it", "every value after MINVALUE or MAXVALUE must be the same")
			}
		}
		return all
	}
	return limits{n.Flag("is_default"), n.Int("modulus"), n.Int("remainder"), read("listdatums"), read("lowerdatums"), read("upperdatums")}
}

func (j *judge) datum(parent *catalog.Table, part string, e node, inRange bool) (d datum) {
	if e.Kind() == "ColumnRef" && inRange {
		if d.infinite = map[string]int{"minvalue": -1, "maxvalue": 1}[strings.Join(query.Names(e.List("fields")), ".")]; d.infinite != 0 {
			return d
		}
	}
	of := j.typeOf(parent, part)
	if key, err := query.ParseExpr(part); isExpression(part) && err == nil {
		of = j.before.Expr(key, parent, query.Index).Type
	}
	j.before.Assign(j.before.Expr(e, nil, query.Default), of, "the partition key "+part)
	if e.Has("isnull") {
		if inRange {
			j.invalid("write MINVALUE or MAXVALUE", "a range's bound cannot be NULL")
		}
		return datum{text: "null"}
	}
	text, ok := constant(e)
	switch {
	case !ok:
	case isInteger(of) || of.Name == "numeric":
		if !strings.ContainsAny(text, "eE") {
			d.number, _ = new(big.Rat).SetString(text)
		}
	case oneOf(of.Name, "date", "timestamp", "timestamptz"):
		// A time with a zone is compared with one without as if the server ran in UTC.
		for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02 15:04:05Z07", "2006-01-02 15:04", time.RFC3339} {
			if at, err := time.Parse(layout, text); err == nil && (of.Name != "date" || layout == time.DateOnly) {
				d.number = big.NewRat(at.UnixMicro(), 1)
			}
		}
	case oneOf(of.Name, "text", "varchar") || parent.Column(part) != nil && parent.Column(part).Type.Base == "enum" || e.Has("boolval"):
		d.text = "=" + text
	}
	return d
}

// order compares two bounds. Where it cannot, it reports a doubt, after which nothing is an error.
func (j *judge) order(a, b []datum) int {
	for i := range min(len(a), len(b)) {
		switch x, y := a[i], b[i]; {
		case x.infinite != 0 || y.infinite != 0:
			return cmp.Compare(x.infinite, y.infinite)
		case x.number != nil && y.number != nil && x.number.Cmp(y.number) != 0:
			return x.number.Cmp(y.number)
		case (x.number == nil || y.number == nil) && (x.text == "" || x.text != y.text):
			j.Unsure = cmp.Or(j.Unsure, "the partitions' bounds could not be compared")
			j.Doubt(proof.NotUnderstood, "the partitions' bounds could not be compared")
			return -1
		}
	}
	return 0
}

func (j *judge) overlap(a, b limits) bool {
	switch {
	case a.isDefault || b.isDefault:
		return a.isDefault && b.isDefault
	case a.modulus > 0 && b.modulus > 0:
		least := min(a.modulus, b.modulus)
		return max(a.modulus, b.modulus)%least != 0 || a.remainder%least == b.remainder%least
	case a.from != nil:
		return j.order(a.from, b.to) < 0 && j.order(b.from, a.to) < 0
	}
	return slices.ContainsFunc(a.list, func(x datum) bool {
		return slices.ContainsFunc(b.list, func(y datum) bool {
			if x.text != "" || y.text != "" {
				return x.text == y.text
			}
			return j.order([]datum{x}, []datum{y}) == 0
		})
	})
}

func (j *judge) attach(parent *catalog.Table, n node) {
	t := j.table(n.Node("name"), table, foreign)
	if t == nil {
		return
	}
	if len(t.Inherits) > 0 || t == parent || !t.Partitioned && len(j.Before.Children(t)) > 0 {
		j.invalid("detach it first", "%s has a parent or children already", t)
	}
	if j.hasColumnsOf(t, parent); len(t.Columns) > len(parent.Columns) {
		j.invalid("drop the others first", "%s has columns that %s lacks", t, parent)
	}
	if len(parent.Checks) > 0 || t.PrimaryKey != nil && parent.PrimaryKey != nil && !slices.Equal(t.PrimaryKey, parent.PrimaryKey) ||
		slices.ContainsFunc(slices.Concat(t.Columns, parent.Columns), func(c *catalog.Column) bool { return c.Generated != "" || isIdentity(c) }) {
		j.Doubt(proof.NotUnderstood, "it is not checked whether the constraints and generated columns of %s match those of %s", t, parent)
	}
	j.bound(parent, t, n.Node("bound"))
	j.Warn(proof.DependsOnRows, "attaching %s fails if one of its rows lies outside the bound", t)
}

func (j *judge) detach(parent *catalog.Table, n node) {
	if t := j.table(n.Node("name"), table, foreign); t != nil && (!t.Partition || !slices.Contains(t.Inherits, parent.Name)) {
		j.invalid("name one of its partitions", "%s is no partition of %s", t, parent)
	}
	if n.Flag("concurrent") {
		j.Needs("14", "DETACH CONCURRENTLY")
		j.outsideTransaction("DETACH CONCURRENTLY")
		if slices.ContainsFunc(j.Before.Children(parent), func(t *catalog.Table) bool { return strings.EqualFold(t.Bound, "default") }) {
			j.invalid("leave CONCURRENTLY out", "%s has a default partition", parent)
		}
	}
}
