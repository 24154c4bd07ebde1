package query

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/proof"
)

// write checks an INSERT, UPDATE, DELETE or MERGE at its own level.
func (k *Checker) write(n *proof.Node) results {
	fault.Bound()
	l, relation := k.level, n.Node("relation")
	target := k.alias(k.relation(tableName(relation)), relation.Node("alias"))
	if t := target.table; t == nil && !target.open {
		k.Doubt(proof.UncertainSchema, "%s belongs to the database itself, which may refuse the write", target.name)
	}
	if n.Kind() == "InsertStmt" {
		k.insert(n, target)
	}
	l.sources = []*source{target}
	switch n.Kind() {
	case "InsertStmt":
		k.conflict(n.Node("onConflictClause"), target)
	case "MergeStmt":
		k.mergeInto(n, target)
	default:
		k.from(append(n.List("fromClause"), n.List("usingClause")...))
		k.filter("WHERE", n.Node("whereClause"))
		k.assignments(n.List("targetList"), target)
	}
	return k.returning(n, target)
}

func (k *Checker) returning(n *proof.Node, target *source) results {
	fault.Bound()
	l := k.level
	var versions []*source
	for _, name := range []string{"old", "new"} {
		if _, isVariable := k.variable(name); !isVariable && !slices.ContainsFunc(l.sources, func(s *source) bool { return s.name == name }) {
			version := k.mirror(target, name)
			version.qualified, versions = true, append(versions, version)
		}
	}
	l.sources, l.place = append(l.sources, versions...), place{name: "RETURNING", merge: n.Kind() == "MergeStmt"}
	r := k.targets(n.List("returningList"))
	for _, v := range r.values {
		if v.has(func(part Value) bool { return part.field != nil && slices.Contains(versions, part.field.source) }) {
			k.Needs("18", "OLD or NEW in RETURNING")
		}
	}
	return r
}

// mirror returns another row of a write's target, such as EXCLUDED.
func (k *Checker) mirror(target *source, name string) *source {
	r := Result{Open: target.open}
	for _, f := range target.fields {
		r.Columns = append(r.Columns, f.Column)
	}
	s := k.newSource(name, r)
	s.table, s.aliased = target.table, true
	for i, f := range s.fields {
		f.column = target.fields[i].column
	}
	return s
}

// slot is a column that is written, or a part of one. Its field is nil if that is not known.
type slot struct {
	*field
	to Type
}

// slots resolves the columns that ResTargets name.
func (k *Checker) slots(list []*proof.Node, target *source) (slots []slot) {
	fault.Bound()
	for i, n := range list {
		name, steps := n.Text("name"), n.List("indirection")
		if len(steps) == 1 && steps[0].Kind() == "String" && len(target.matches(name)) == 0 && !target.open {
			k.refuse(proof.UnknownColumn, "PostgreSQL takes no table name before a column in SET").Suggest(Names(steps)...)
			slots = append(slots, slot{})
			continue
		}
		s := slot{field: k.fieldOf(target, name)}
		if s.field != nil {
			s.to = k.indirection(k.read(s.field), steps).Type
			if s.hidden {
				k.refuse(proof.NotWritable, "%s is a system column", name)
			}
		}
		if slices.ContainsFunc(list[:i], func(other *proof.Node) bool {
			return other.Text("name") == name && (len(steps) == 0 || !other.Has("indirection"))
		}) {
			if f := k.refuse(proof.RepeatedColumn, "the column %s is given twice", name); target.table != nil {
				f.About(target.table, name)
			}
		}
		slots = append(slots, s)
	}
	return slots
}

// store checks a value on its way into a column.
func (k *Checker) store(v Value, s slot) {
	if s.field == nil {
		return
	}
	defer k.about(s.field)()
	k.Assign(v, s.to, s.source.name+"."+s.Name)
	// The lengths of single values are checked with the row's other constraints, in schema/check.
	if element, isArray := s.to.element(); isArray && s.to.Length > 0 {
		if v.quoted {
			k.literal(v.text, s.to)
		}
		for _, item := range v.parts {
			if item.quoted && v.name == "array" {
				k.literal(item.text, element)
			}
		}
	}
}

// row checks the values of a row, where DEFAULT may stand.
func (k *Checker) row(items []*proof.Node) (r results) {
	fault.Bound()
	for _, item := range items {
		if item.Is("SetToDefault") {
			r.values = append(r.values, Value{Type: untyped})
			continue
		}
		part := k.expanded([]*proof.Node{item})
		r.values, r.open = append(r.values, part.values...), r.open || part.open
	}
	return r
}

// storeRow stores values in columns. Unless the columns are listed, there may be fewer values.
func (k *Checker) storeRow(r results, slots []slot, listed bool, target *source) {
	if r.open || target.open && !listed {
		return
	}
	if len(r.values) > len(slots) || listed && len(r.values) < len(slots) {
		if f := k.refuse(proof.ValueCount, "%d values are given for %d columns of %s", len(r.values), len(slots), target.name); target.table != nil {
			f.About(target.table, "").At = target.table.At
		}
		return
	}
	row := map[string]Value{}
	for i, v := range r.values {
		if k.store(v, slots[i]); slots[i].field != nil {
			v.Type = slots[i].to
			row[slots[i].Name] = v
		}
	}
	k.partitions(target.table, row, k.level.place.name != "SET")
}

func (k *Checker) insertSlots(list []*proof.Node, target *source) []slot {
	fault.Bound()
	slots := k.slots(list, target)
	for _, f := range target.fields {
		if len(list) == 0 {
			slots = append(slots, slot{f, k.known(f.Column)})
		}
	}
	return slots
}

func (k *Checker) insert(n *proof.Node, target *source) {
	fault.Bound()
	n.Accept("override")
	slots, rows := k.insertSlots(n.List("cols"), target), n.Node("selectStmt")
	if rows == nil {
		return
	}
	if !rows.Has("valuesLists") || slices.ContainsFunc([]string{"sortClause", "limitCount", "limitOffset", "lockingClause", "withClause"}, rows.Has) {
		k.storeRow(k.statement(rows), slots, n.Has("cols"), target)
		return
	}
	rows.Accept("limitOption", "op")
	lists, width := rows.List("valuesLists"), 0
	k.level.place = place{name: "VALUES", sets: len(lists) == 1}
	for i, list := range lists {
		r := k.row(list.List("items"))
		if i == 0 {
			width = len(r.values)
		} else if len(r.values) != width && !r.open {
			k.refuse(proof.ValueCount, "row %d has %d values, and the first has %d", i+1, len(r.values), width)
			return
		}
		k.storeRow(r, slots, n.Has("cols"), target)
	}
}

// assignments checks the items of a SET.
func (k *Checker) assignments(list []*proof.Node, target *source) {
	fault.Bound()
	k.level.place = place{name: "SET"}
	slots := k.slots(list, target)
	for i, n := range list {
		value := n.Node("val")
		switch {
		case value.Is("SetToDefault"):
		case !value.Is("MultiAssignRef"):
			k.storeRow(results{values: []Value{k.expr(value)}}, slots[i:i+1], true, target)
		case value.Int("colno") > 1:
			value.AcceptAll() // each column repeats the first one's source
		default:
			k.storeRow(k.assignedRow(value.Node("source")), slots[i:i+value.Int("ncolumns")], true, target)
		}
	}
}

func (k *Checker) assignedRow(n *proof.Node) results {
	fault.Bound()
	switch {
	case n.Is("RowExpr"):
		n.Accept("row_format")
		return k.row(n.List("args"))
	case n.Is("SubLink") && n.OneOf("subLinkType", "EXPR_SUBLINK") != "":
		r, _ := k.subquery(n)
		return r
	default:
		k.refuse(proof.SyntaxError, "a list of columns in SET takes a subquery or a row").Suggest("ROW(...)")
		return results{open: true}
	}
}

func (k *Checker) mergeInto(n *proof.Node, target *source) {
	fault.Bound()
	k.Needs("15", "MERGE")
	if n.Has("returningList") || target.table != nil && target.table.View != nil {
		k.Needs("17", "MERGE into a view, or with RETURNING")
	}
	l := k.level
	k.from([]*proof.Node{n.Node("sourceRelation")})
	both := l.sources
	k.filter("ON", n.Node("joinCondition"))
	final := map[string]bool{}
	for _, when := range n.List("mergeWhenClauses") {
		when.Accept("override")
		match := when.Text("matchKind")
		switch l.sources = both; match {
		case "MERGE_WHEN_NOT_MATCHED_BY_TARGET":
			l.sources = both[1:]
		case "MERGE_WHEN_NOT_MATCHED_BY_SOURCE":
			k.Needs("17", "WHEN NOT MATCHED BY SOURCE")
			l.sources = both[:1]
		}
		if final[match] {
			k.refuse(proof.SyntaxError, "a WHEN of MERGE follows one without a condition, and is never reached").Suggest("put the unconditional one last")
		}
		final[match] = !when.Has("condition")
		k.filter("WHEN", when.Node("condition"))
		switch when.OneOf("commandType", "CMD_UPDATE", "CMD_INSERT", "CMD_DELETE", "CMD_NOTHING") {
		case "CMD_UPDATE":
			k.assignments(when.List("targetList"), target)
		case "CMD_INSERT":
			l.place = place{name: "VALUES"}
			k.storeRow(k.row(when.List("values")), k.insertSlots(when.List("targetList"), target), when.Has("targetList"), target)
		}
	}
	l.sources = both
}
