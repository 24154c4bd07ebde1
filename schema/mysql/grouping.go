package mysql

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/marino/opcode"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

// ref is a column of a source, in lower case. Its label is empty where the source is not known.
type ref struct{ label, column string }

// resolve finds the source of a ColumnName node, and the column if that is a table's.
func (f *from) resolve(name *node) (ref, *catalog.Column) {
	r := ref{name.Text("Table"), strings.ToLower(name.Text("Name"))}
	for _, s := range f.sources {
		if (r.label == "" || r.label == s.label) && s.table != nil && s.table.Column(r.column) != nil {
			return ref{s.label, r.column}, s.table.Column(r.column)
		}
	}
	if len(f.sources) == 1 && f.sources[0].table == nil && r.label == "" {
		r.label = f.sources[0].label
	}
	return r, nil
}

// grouping checks the columns that a query uses outside aggregates. MySQL wants each to have one value in a group.
func (j *judge) grouping(n *node, results, having, order *place) {
	f, fields := results.from, n.Node("Fields").List("Fields")
	starred := slices.ContainsFunc(fields, func(field *node) bool { return field.Has("WildCard") })
	isResult := func(r ref) bool {
		return slices.ContainsFunc(fields, func(field *node) bool { return strings.EqualFold(resultName(field), r.column) })
	}
	fixed, computed := j.groupKeys(n, f)
	for _, r := range having.bare {
		if known := f.owns(r); known && !starred && !isResult(r) && !fixed[r] && !slices.Contains(results.bare, r) && j.routine == nil {
			j.Refuse(proof.UnknownColumn, "HAVING can read %s only if it is a result, or is grouped by", r.column).Suggest("WHERE")
		}
	}
	if j.maria || j.routine != nil {
		return
	}
	ordered := slices.DeleteFunc(slices.Clone(order.bare), isResult)
	if n.Has("Distinct") && !starred && len(ordered) > 0 {
		j.unsure("with DISTINCT, MySQL orders only by what the results settle")
	}
	if !n.Has("GroupBy") && !results.aggregated && !having.aggregated {
		return
	}
	used := slices.Clone(results.bare)
	if n.Has("GroupBy") {
		used = append(used, ordered...)
	}
	for _, field := range fields {
		for _, s := range f.sources {
			if star := field.Node("WildCard"); star == nil || star.Has("Table") && star.Text("Table") != s.label {
				continue
			} else if s.table == nil {
				used = append(used, ref{s.label, "*"})
				continue
			}
			for _, c := range s.table.Columns {
				used = append(used, ref{s.label, strings.ToLower(c.Name)})
			}
		}
	}
	f.settle(fixed, append(slices.Clone(f.conditions), n.Node("Where")))
	plain := !f.shared && !slices.ContainsFunc(f.sources, func(s source) bool { return s.table == nil || s.table.View != nil || s.table.Doubt != nil })
	for _, r := range used {
		switch {
		case fixed[r] || computed[r] || plain && !f.owns(r): // the last belongs to an outer query
		case plain && f.source(r).table.Column(r.column).Generated == "":
			j.refuseOnUse(proof.InvalidExpression, "%s must be in GROUP BY, or inside an aggregate", r.column).Suggest("ANY_VALUE(" + r.column + ")")
		default:
			j.unsure("MySQL refuses %s unless the GROUP BY settles it", r.column)
		}
	}
}

// groupKeys returns the columns that a query is grouped by, and those inside the expressions that it is grouped by.
func (j *judge) groupKeys(n *node, f *from) (fixed, computed map[ref]bool) {
	fixed, computed = map[ref]bool{}, map[ref]bool{}
	fields := n.Node("Fields").List("Fields")
	for _, item := range n.Node("GroupBy").List("Items") {
		keys := []*node{item.Node("Expr")}
		for i, field := range fields {
			if keys[0].Int("N") == i+1 || field.Has("AsName") && strings.EqualFold(field.Text("AsName"), keys[0].Node("Name").Text("Name")) {
				keys = append(keys, field.Node("Expr"))
			}
		}
		for _, key := range keys {
			if key.Kind() == "PositionExpr" {
				continue
			}
			p := &place{clause: "GROUP BY", from: f, query: n}
			j.expr(key, p)
			for _, r := range p.bare {
				if key.Kind() == "ColumnNameExpr" {
					fixed[r] = true
				} else if computed[r] = true; slices.ContainsFunc(fields, func(field *node) bool {
					return strings.EqualFold(field.Node("Expr").Node("Name").Text("Name"), r.column)
				}) {
					delete(computed, r)
				}
			}
		}
	}
	return fixed, computed
}

func (f *from) source(r ref) source {
	if i := slices.IndexFunc(f.sources, func(s source) bool { return s.label == r.label }); i >= 0 {
		return f.sources[i]
	}
	return source{}
}

// owns reports whether a column is surely one of these sources'.
func (f *from) owns(r ref) bool {
	t := f.source(r).table
	return t != nil && t.Column(r.column) != nil
}

// settle adds the columns that follow from the fixed ones, by equalities and by unique keys.
func (f *from) settle(fixed map[ref]bool, conditions []*node) {
	for before := -1; before != len(fixed); {
		before = len(fixed)
		for _, condition := range conditions {
			f.equate(fixed, condition)
		}
		for _, s := range f.sources {
			if s.table == nil {
				continue
			}
			settles := func(key []string) bool {
				return len(key) > 0 && !slices.ContainsFunc(key, func(name string) bool {
					return !fixed[ref{s.label, strings.ToLower(name)}] || s.table.Column(name) == nil || !s.table.Column(name).NotNull && !fixed[ref{s.label, "=" + strings.ToLower(name)}]
				})
			}
			if settles(s.table.PrimaryKey) || slices.ContainsFunc(s.table.Indexes, func(i *catalog.Index) bool { return i.Unique && settles(i.Columns) }) {
				for _, c := range s.table.Columns {
					fixed[ref{s.label, strings.ToLower(c.Name)}] = true
				}
			}
		}
	}
}

// equate follows the equalities of a condition. A column that is compared cannot be NULL, which is noted as "=column".
func (f *from) equate(fixed map[ref]bool, e *node) {
	fault.Bound()
	if e.Kind() == "ParenthesesExpr" {
		f.equate(fixed, e.Node("Expr"))
	}
	left, right := e.Node("L"), e.Node("R")
	switch pick(e, "Op", opcode.LogicAnd, opcode.EQ) {
	case opcode.LogicAnd:
		f.equate(fixed, left)
		f.equate(fixed, right)
	case opcode.EQ:
		for _, pair := range [][2]*node{{left, right}, {right, left}} {
			other, _ := f.resolve(pair[1].Node("Name"))
			if r, _ := f.resolve(pair[0].Node("Name")); pair[0].Kind() == "ColumnNameExpr" && (fixed[other] || !f.owns(other)) {
				fixed[r], fixed[ref{r.label, "=" + r.column}] = true, true
			}
		}
	default:
	}
}
