package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// partitions checks that a row has a place in a partitioned table, or belongs in the partition that it is written to.
// Row holds the values that are written, by column. An UPDATE leaves the others as they are.
func (k *Checker) partitions(t *catalog.Table, row map[string]Value, inserted bool) {
	fault.Bound()
	if t == nil || !t.Partitioned && !t.Partition {
		return
	}
	parent, candidates := t, k.Catalog.Children(t)
	if !t.Partitioned && len(t.Inherits) > 0 {
		parent, candidates = cmp.Or(k.Catalog.Table(t.Inherits[0]), t), []*catalog.Table{t}
	}
	var v Value
	if len(parent.PartitionKey) == 1 && parent.Column(parent.PartitionKey[0]) != nil {
		var given bool
		if v, given = row[parent.PartitionKey[0]]; !given && !inserted {
			return
		}
	}
	outcome := invalid
	for _, child := range candidates {
		switch fits := inBound(v, child.Bound); {
		case fits == valid || t.Partitioned && strings.EqualFold(child.Bound, "default") && !child.Partitioned:
			if child.Partitioned {
				k.partitions(child, row, inserted)
			}
			return
		case fits == unread:
			outcome = unread
		}
	}
	switch {
	case v.has(func(part Value) bool { return part.field != nil || part.param > 0 }) || parent.PartitionBy == "hash" && outcome == unread:
		k.Warn(proof.DependsOnRows, "each row must fall within a partition of %s", parent).About(t, "")
	case outcome == unread:
		k.Doubt(proof.NotUnderstood, "sworn cannot tell whether the row falls within a partition of %s", parent).About(t, "")
	default:
		k.refuse(proof.CheckViolated, "the row is outside the partition bounds of %s", t).About(t, "").Weaken(k.unread()).Suggest("create a partition for it first")
	}
}

// inBound compares a constant with a FOR VALUES clause of one column.
func inBound(v Value, bound string) validity {
	in := sqltext.Cursor(sqltext.Tokens(catalog.Postgres, bound))
	in.Take("for", "values")
	listed := in.Next().Is("in")
	first, _ := in.Group()
	items := first.List()
	if in.Take("to") {
		last, _ := in.Group()
		items = append(items, last.List()...)
	}
	var orders []int
	for _, item := range items {
		order, ok := compareBound(v, item, listed)
		if !ok {
			return unread
		}
		orders = append(orders, order)
	}
	switch {
	case listed:
		return validIf(slices.Contains(orders, 0))
	case len(orders) == 2:
		return validIf(orders[0] >= 0 && orders[1] < 0)
	default:
		return unread
	}
}

// compareBound orders a constant against a bound, where both are numbers, ISO dates or, in a list, texts.
func compareBound(v Value, bound sqltext.Cursor, listed bool) (order int, ok bool) {
	if len(bound) != 1 || !v.quoted && !v.number {
		return 0, false
	}
	text := bound[0].Value()
	a, errA := strconv.ParseFloat(v.text, 64)
	b, errB := strconv.ParseFloat(text, 64)
	x, y := numbersIn(isoMoment, v.text), numbersIn(isoMoment, text)
	switch {
	case bound[0].Is("minvalue"):
		return 1, true
	case bound[0].Is("maxvalue", "null"):
		return -1, true
	case v.Type.category() == "N":
		return cmp.Compare(a, b), errA == nil && errB == nil
	case v.Type.category() == "D":
		return slices.Compare(x, y), x != nil && y != nil
	default:
		return strings.Compare(v.text, text), listed
	}
}
