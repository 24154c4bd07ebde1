package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/proof"
)

// results is the values that a statement gives. Its quoted literals are still untyped, for an INSERT or a UNION to settle.
type results struct {
	values []Value
	open   bool
	// merged names the clause that keeps its rows from being those of a table, if one does.
	merged string
}

// mostResults is the server's limit on the columns of a query.
const mostResults = 1664

func (k *Checker) settle(r results) Result {
	out := Result{Open: r.open}
	for _, v := range r.values {
		out.Columns = append(out.Columns, Column{cmp.Or(v.name, "?column?"), k.typed(v).Type})
	}
	return out
}

func (k *Checker) statement(n *proof.Node) results {
	fault.Bound()
	if n.Is("SelectStmt") {
		return k.query(n, nil)
	}
	if !n.Is("InsertStmt", "UpdateStmt", "DeleteStmt", "MergeStmt") {
		return results{open: true}
	}
	defer k.enter()()
	k.with(n.Node("withClause"))
	return k.write(n)
}

// query checks a SelectStmt. If it is that of a recursive CTE, self is that.
func (k *Checker) query(n *proof.Node, self *cte) (r results) {
	fault.Bound()
	defer k.enter()()
	k.with(n.Node("withClause"))
	switch operation := strings.TrimPrefix(n.Text("op"), "SETOP_"); {
	case operation != "NONE":
		r = k.setOperation(n, operation, self)
	case n.Has("valuesLists"):
		r = k.values(n)
	default:
		r = k.plainQuery(n)
	}
	n.Accept("limitOption")
	for _, limit := range []string{"limitCount", "limitOffset"} {
		if n.Has(limit) {
			v := k.Assign(k.clause("LIMIT", n.Node(limit)), bigintType, "the count of LIMIT or OFFSET")
			if v.has(k.isLocal) || v.number && strings.HasPrefix(v.text, "-") {
				k.refuse(proof.InvalidExpression, "LIMIT and OFFSET can neither read a column nor be negative")
			}
		}
	}
	for _, lock := range n.List("lockingClause") {
		k.locking(lock, r.merged)
	}
	return r
}

func (k *Checker) isLocal(v Value) bool { return v.field != nil && v.field.source.level == k.level }

func (k *Checker) plainQuery(n *proof.Node) results {
	fault.Bound()
	l := k.level
	k.from(n.List("fromClause"))
	k.filter("WHERE", n.Node("whereClause"))
	l.place = place{name: "a window's definition", aggregates: true}
	used := k.namedWindows(n.List("windowClause"))
	l.place = place{name: "the select list", aggregates: true, windows: true, sets: true}
	r := k.targets(n.List("targetList"))
	order := k.orderBy(n, &r)
	used = slices.Concat(used, order, k.distinct(n, &r, order))
	if n.Has("havingClause") {
		l.place = place{name: "HAVING", aggregates: true}
		used = append(used, k.condition(k.expr(n.Node("havingClause")), "HAVING"))
	}
	grouped := n.Has("groupClause") || n.Has("havingClause") || l.aggregated
	if grouped {
		k.grouped(k.groupBy(n, &r), append(used, r.values...))
	}
	switch {
	case n.Has("distinctClause"):
		r.merged = "DISTINCT"
	case grouped:
		r.merged = "GROUP BY or an aggregate"
	case l.windowed || l.multiplied:
		r.merged = "a window function, or one that returns a set"
	}
	return r
}

// targets checks a select list or a RETURNING.
func (k *Checker) targets(list []*proof.Node) (r results) {
	fault.Bound()
	for _, target := range list {
		part := k.expanded([]*proof.Node{target.Node("val")})
		if name := target.Text("name"); name != "" && len(part.values) == 1 {
			part.values[0].name = name
		}
		if r.values, r.open = append(r.values, part.values...), r.open || part.open; len(r.values) > mostResults {
			k.refuse(proof.ValueCount, "a query gives at most %d columns", mostResults)
			return results{open: true}
		}
	}
	return r
}

// expanded checks a list of expressions in which a star stands for several.
func (k *Checker) expanded(list []*proof.Node) (r results) {
	fault.Bound()
	for _, n := range list {
		var row Value
		switch steps := n.List("indirection"); {
		case n.Kind() == "ColumnRef" && endsInStar(n.List("fields")):
			if k.star(n, &r) {
				continue
			}
			row = k.expr(n)
		case n.Kind() == "A_Indirection" && endsInStar(steps):
			row = k.indirection(k.expr(n.Node("arg")), steps[:len(steps)-1])
		default:
			r.values = append(r.values, k.expr(n))
			continue
		}
		if row.Type.fields == nil || row.Type.Array {
			r.open = true
			k.member(row, "*")
			continue
		}
		for _, f := range *row.Type.fields {
			r.values = append(r.values, k.member(row, f.Name))
		}
	}
	return r
}

func endsInStar(parts []*proof.Node) bool { return len(parts) > 0 && parts[len(parts)-1].Is("A_Star") }

// star adds the columns that * or name.* stands for. It returns false if the name is that of no source.
func (k *Checker) star(n *proof.Node, r *results) bool {
	sources := slices.DeleteFunc(slices.Clone(k.level.sources), func(s *source) bool { return s.qualified })
	if names, _ := starred(n); len(names) > 0 {
		if sources = []*source{k.sourceNamed(Qualified(names))}; sources[0] == nil {
			return false
		}
	} else if len(sources) == 0 {
		k.refuse(proof.SyntaxError, "* needs a table in FROM")
	}
	for _, s := range sources {
		r.open = r.open || s.open
		for _, f := range s.fields {
			r.values = append(r.values, k.read(f))
		}
	}
	return true
}

func hasKey(list []Value, v Value) bool {
	return !v.Type.Known() || slices.ContainsFunc(list, func(have Value) bool { return have.key == v.key || !have.Type.Known() })
}

// resultOrExpr resolves an item of ORDER BY, GROUP BY or DISTINCT ON, which may give a result's name or position.
func (k *Checker) resultOrExpr(n *proof.Node, r *results, clause string) Value {
	fault.Bound()
	at := -1
	switch parts := n.List("fields"); {
	case n.Kind() == "ColumnRef" && len(parts) == 1 && parts[0].Kind() == "String":
		name := parts[0].Text("sval")
		if clause == "GROUP BY" && slices.ContainsFunc(k.level.sources, func(s *source) bool { return !s.qualified && len(s.matches(name)) > 0 }) {
			break
		}
		for i, v := range r.values {
			if v.name == name && at >= 0 && !hasKey(r.values[at:at+1], v) {
				k.refuse(proof.AmbiguousColumn, "%s %s may mean two of the results", clause, name).Suggest("qualify the column")
			} else if v.name == name {
				at = i
			}
		}
	case n.Is("A_Const"):
		v := constant(n)
		if at, _ = strconv.Atoi(v.text); !v.number || at < 1 || at > len(r.values) {
			if !r.open {
				k.refuse(proof.InvalidExpression, "the constant %s in %s is not the position of a result", v.key, clause).Suggest("name a column, without single quotes")
			}
			return Value{}
		}
		at--
	}
	if at < 0 {
		return k.typed(k.expr(n))
	}
	r.values[at] = k.typed(r.values[at])
	return r.values[at]
}

func (k *Checker) orderBy(n *proof.Node, r *results) (keys []Value) {
	fault.Bound()
	for _, item := range n.List("sortClause") {
		v := k.resultOrExpr(item.Node("node"), r, "ORDER BY")
		k.ordering(item, v)
		keys = append(keys, v)
	}
	return keys
}

// ordering checks the direction of a SortBy, whose expression is v.
func (k *Checker) ordering(item *proof.Node, v Value) {
	item.Accept("sortby_nulls")
	item.OneOf("sortby_dir", "SORTBY_DEFAULT", "SORTBY_ASC", "SORTBY_DESC")
	k.sortable(v.Type, "ORDER BY", true)
}

// distinct checks DISTINCT, and returns the expressions of DISTINCT ON.
func (k *Checker) distinct(n *proof.Node, r *results, order []Value) (keys []Value) {
	fault.Bound()
	items := n.List("distinctClause")
	if len(items) == 1 && items[0].Kind() == "" {
		for i, v := range r.values {
			r.values[i] = k.typed(v)
			k.sortable(v.Type, "DISTINCT", false)
		}
		if !r.open && slices.ContainsFunc(order, func(key Value) bool { return !hasKey(r.values, key) }) {
			k.refuse(proof.InvalidExpression, "with DISTINCT, what ORDER BY sorts by must be among the results").Suggest("select it too, or use GROUP BY")
		}
		return nil
	}
	for _, item := range items {
		v := k.resultOrExpr(item, r, "DISTINCT ON")
		k.sortable(v.Type, "DISTINCT ON", false)
		keys = append(keys, v)
	}
	if other := slices.IndexFunc(order, func(key Value) bool { return !hasKey(keys, key) }); other >= 0 &&
		slices.ContainsFunc(keys, func(key Value) bool { return !hasKey(order[:other], key) }) {
		k.refuse(proof.InvalidExpression, "ORDER BY must start with the expressions of DISTINCT ON").Suggest("put them first in ORDER BY")
	}
	return keys
}

// values checks a VALUES list that is not the rows of an INSERT.
func (k *Checker) values(n *proof.Node) results {
	fault.Bound()
	var columns [][]Value
	k.level.place = place{name: "VALUES"}
	for i, list := range n.List("valuesLists") {
		row := k.expanded(list.List("items"))
		if i == 0 {
			columns = make([][]Value, len(row.values))
		}
		if row.open {
			return row
		} else if len(row.values) != len(columns) {
			k.refuse(proof.ValueCount, "row %d has %d values, and the first has %d", i+1, len(row.values), len(columns))
			return results{open: true}
		}
		for j, v := range row.values {
			columns[j] = append(columns[j], v)
		}
	}
	var r results
	for i, column := range columns {
		r.values = append(r.values, Value{Type: k.unite("VALUES", column...).Type, name: "column" + strconv.Itoa(i+1)})
	}
	k.orderResults(n, &r)
	return r
}

// orderResults checks the ORDER BY of a query that has no sources, and returns its keys.
func (k *Checker) orderResults(n *proof.Node, r *results) []Value {
	fault.Bound()
	s := k.newSource("", k.settle(*r))
	for i, f := range s.fields {
		r.values[i].key = f.key
	}
	k.level.sources, k.level.place = []*source{s}, place{name: "ORDER BY"}
	return k.orderBy(n, r)
}

func (k *Checker) setOperation(n *proof.Node, operation string, self *cte) results {
	fault.Bound()
	left := k.query(n.Node("larg"), nil)
	if self != nil {
		self.define(k, left)
	}
	right := k.query(n.Node("rarg"), nil)
	r := results{open: left.open || right.open, merged: operation}
	if !r.open && len(left.values) != len(right.values) {
		k.refuse(proof.ValueCount, "queries of %d and %d columns are combined", len(left.values), len(right.values))
		r.open = true
	}
	all := n.Flag("all") && operation == "UNION"
	for i, v := range left.values {
		var t Type
		if !r.open {
			t = k.unite(operation, v, right.values[i]).Type
		}
		if r.values = append(r.values, Value{Type: t, name: v.name}); !all {
			k.sortable(t, operation, false)
		}
	}
	if keys := k.orderResults(n, &r); !r.open && slices.ContainsFunc(keys, func(key Value) bool { return !hasKey(r.values, key) }) {
		k.refuse(proof.InvalidExpression, "the ORDER BY of a %s takes only the names and positions of its results", operation).Suggest("sort an outer query")
	}
	return r
}

// locking checks FOR UPDATE and its like.
func (k *Checker) locking(n *proof.Node, merged string) {
	n.Accept("strength", "waitPolicy")
	if merged != "" {
		k.refuse(proof.InvalidExpression, "rows cannot be locked in a query with %s", merged).Suggest("lock them in a subquery")
	}
	locked := k.level.sources
	if n.Has("lockedRels") {
		locked = nil
	}
	for _, table := range n.List("lockedRels") {
		name := tableName(table)
		if i := slices.IndexFunc(k.level.sources, func(s *source) bool { return s.name == name.String() }); i < 0 {
			k.noSource(name.String())
		} else if locked = append(locked, k.level.sources[i]); k.level.sources[i].table == nil {
			k.Doubt(proof.InvalidExpression, "%s may have no rows that can be locked", name)
		}
	}
	for _, s := range locked {
		switch view := s.table != nil && s.table.View != nil; {
		case s.unlockable || view && s.table.View.Materialized:
			k.refuse(proof.InvalidExpression, "the rows of %s cannot be locked", s.name).Suggest("name the tables to lock: FOR UPDATE OF ...")
		case view && !s.table.View.Simple:
			k.Doubt(proof.InvalidExpression, "the view %s may have no rows that can be locked", s.name)
		case s.nullable && s.table != nil: // unless WHERE lets the planner make an inner join of it
			k.Doubt(proof.InvalidExpression, "%s is on the nullable side of an outer join, whose rows cannot be locked", s.name).Suggest("name the tables to lock: FOR UPDATE OF ...")
		}
	}
}
