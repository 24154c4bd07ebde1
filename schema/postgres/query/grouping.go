package query

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/proof"
)

// groups is what a query groups by. Always holds the keys that are in every grouping set.
type groups struct{ keys, always []Value }

func (k *Checker) groupBy(n *proof.Node, r *results) (g groups) {
	fault.Bound()
	if n.Flag("groupDistinct") {
		k.Needs("14", "GROUP BY DISTINCT")
	}
	k.level.place = place{name: "GROUP BY", sets: true}
	for _, item := range n.List("groupClause") {
		keys := k.groupKeys(item, r)
		if g.keys = append(g.keys, keys...); item.Kind() != "GroupingSet" {
			g.always = append(g.always, keys...)
		}
	}
	return g
}

func (k *Checker) groupKeys(n *proof.Node, r *results) (keys []Value) {
	fault.Bound()
	if n.Is("GroupingSet") || n.Kind() == "RowExpr" && n.OneOf("row_format", "COERCE_IMPLICIT_CAST") != "" {
		n.Accept("kind")
		for _, item := range append(n.List("content"), n.List("args")...) {
			keys = append(keys, k.groupKeys(item, r)...)
		}
		return keys
	}
	v := k.resultOrExpr(n, r, "GROUP BY")
	if v.has(func(part Value) bool { return part.aggregate == k.level || part.window }) {
		k.refuse(proof.InvalidExpression, "GROUP BY cannot name an aggregate or a window function")
	}
	k.sortable(v.Type, "GROUP BY", false)
	return []Value{v}
}

// grouped reports the columns that a grouped query uses outside its keys and aggregates.
func (k *Checker) grouped(g groups, values []Value) {
	for _, arg := range k.level.groupings {
		if !hasKey(g.keys, arg) {
			k.refuse(proof.InvalidExpression, "GROUPING() takes only what the query groups by")
		}
	}
	// What a subquery's aggregate reads of this level is listed beside the aggregate, and is covered by it.
	var covered []Value
	for _, v := range k.level.escaped {
		if v.aggregate == k.level {
			v.has(func(part Value) bool { covered = append(covered, part); return false })
		}
	}
	for len(values) > 0 {
		v := values[0]
		switch values = values[1:]; {
		case v.aggregate == k.level || v.opaque || hasKey(g.keys, v):
		case !k.isLocal(v):
			values = append(values, v.parts...)
		case strings.HasPrefix(v.key, "using "):
			k.Doubt(proof.InvalidExpression, "%s is made of both sides of a join, and may have to be in GROUP BY", v.name).Suggest("group by it unqualified")
		case !g.determine(v.field.source) && !hasKey(covered, v):
			f := k.refuse(proof.InvalidExpression, "%s must be in GROUP BY, or inside an aggregate", v.field.Name).Suggest("add it to GROUP BY")
			if v.field.column != nil {
				f.About(v.field.source.table, v.field.column.Name)
			}
		}
	}
}

// determine reports whether the groups hold a source's primary key, and so settle all its columns.
func (g groups) determine(s *source) bool {
	return s.table != nil && len(s.table.PrimaryKey) > 0 && !slices.ContainsFunc(s.table.PrimaryKey, func(name string) bool {
		return !slices.ContainsFunc(g.always, func(key Value) bool {
			return key.field != nil && key.field.source == s && key.field.column != nil && key.field.column.Name == name
		})
	})
}

// namedWindows checks a WINDOW clause, and returns the expressions in it.
func (k *Checker) namedWindows(list []*proof.Node) (used []Value) {
	fault.Bound()
	k.level.windows = map[string]*proof.Node{}
	for _, n := range list {
		name := n.Text("name")
		if k.level.windows[name] != nil {
			k.refuse(proof.InvalidExpression, "the window %s is defined twice", name)
		}
		used = append(used, k.window(n, false)...)
		k.level.windows[name] = n
	}
	return used
}

// The bits of a WindowDef's frameOptions.
const (
	frameGiven  = 0x1
	frameRange  = 0x2
	frameGroups = 0x8
)

// window checks a WindowDef, of a call or of a WINDOW clause, and returns the expressions in it.
func (k *Checker) window(n *proof.Node, ofCall bool) (used []Value) {
	fault.Bound()
	l := k.level
	defer func(old place) { l.place = old }(l.place)
	l.place = place{name: "a window's definition", aggregates: true, sets: true}
	frame, copied := n.Int("frameOptions"), n.Text("refname")
	name := copied
	if ofCall && n.Has("name") {
		name = n.Text("name")
	}
	base := l.windows[name]
	switch {
	case name != "" && base == nil:
		k.refuse(proof.InvalidExpression, "there is no window %s", name).Suggest("define it: WINDOW " + name + " AS (...)")
	case copied != "" && (n.Has("partitionClause") || n.Has("orderClause") && base.Has("orderClause") || base.Int("frameOptions")&frameGiven != 0):
		k.refuse(proof.InvalidExpression, "the partition, order and frame of the window %s cannot be overridden or copied", name)
	}
	for _, v := range k.exprs(n.List("partitionClause")) {
		k.sortable(v.Type, "PARTITION BY", false)
		used = append(used, v)
	}
	var order []Value
	for _, item := range append(base.List("orderClause"), n.List("orderClause")...) {
		order = append(order, k.expr(item.Node("node")))
		k.ordering(item, order[len(order)-1])
	}
	if frame&frameGroups != 0 && len(order) == 0 {
		k.refuse(proof.InvalidExpression, "a frame of GROUPS needs ORDER BY")
	}
	for _, end := range []string{"startOffset", "endOffset"} {
		if n.Has(end) {
			k.frameOffset(k.clause("a frame", n.Node(end)), frame, order)
		}
	}
	return append(used, order...)
}

func (k *Checker) frameOffset(offset Value, frame int, order []Value) {
	switch {
	case offset.has(k.isLocal):
		k.refuse(proof.InvalidExpression, "the offset of a frame cannot read a column")
	case offset.Type == untyped && !offset.quoted && offset.param == 0, strings.HasPrefix(offset.text, "-"):
		k.Doubt(proof.InvalidExpression, "the query fails when it runs if the offset of a frame is NULL or negative")
	case frame&frameRange == 0:
		k.Assign(offset, bigintType, "the offset of a frame")
	case len(order) != 1:
		k.refuse(proof.InvalidExpression, "RANGE with an offset needs exactly one key in ORDER BY").Suggest("ROWS")
	case order[0].Type.category() == "D" || order[0].Type.Name == "interval":
		k.Assign(offset, Type{Name: "interval"}, "the offset of a range of times")
	case order[0].Type.category() != "N" || k.Cast(offset.Type, order[0].Type) != Implicit:
		k.Doubt(proof.WrongType, "a RANGE over %s may take no offset of type %s", order[0].Type, offset.Type)
	}
}
