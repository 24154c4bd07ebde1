package mysql

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/marino/ast"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

const unionOrder = "the ORDER BY of a UNION"

// source is a table in FROM. Its table is nil where it is a query, or is not known.
type source struct {
	label string
	table *catalog.Table
}

// from is what a FROM clause brings into view.
type from struct {
	sources []source
	// conditions holds those of its joins; shared is set when one joins by USING or NATURAL.
	conditions []*node
	shared     bool
	// strays holds the columns that an ON reads outside its own join.
	strays []ref
}

// query checks a query, and returns its number of columns, or 0 if that is not known.
func (j *judge) query(n *node) (width int) {
	fault.Bound()
	n.Accept("IsInBraces", "WithBeforeBraces", "QueryBlockOffset")
	j.with(n)
	if operator := n.OneOf("AfterSetOperator", "UNION", "UNION ALL", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL", "0", "1", "2", "3", "4", "5"); !among(operator, "union all 0 1") && operator != "" {
		j.since("8.0.31", "10.5", "EXCEPT or INTERSECT", "NOT EXISTS, or EXISTS")
	}
	switch {
	case n.Is("SubqueryExpr"):
		n.Accept("MultiRows", "Exists")
		return j.query(n.Node("Query"))
	case n.Is("SelectStmt") && !n.Has("Kind"):
		return j.selection(n)
	case n.Is("SetOprStmt"):
		width = j.query(n.Node("SelectList"))
	case n.Is("SetOprSelectList"):
		for i, branch := range n.List("Selects") {
			if branch.Kind() == "SelectStmt" && !branch.Has("IsInBraces") && (branch.Has("OrderBy") || branch.Has("Limit")) && i+1 < len(n.List("Selects")) {
				j.Refuse(proof.SyntaxError, "a query with ORDER BY or LIMIT needs parentheses before UNION")
			}
			width = max(width, j.query(branch))
			for _, field := range branch.Node("Fields").List("Fields") {
				j.collates(field.Node("Expr"))
			}
		}
	}
	order, first := &place{clause: unionOrder}, n.Node("SelectList").List("Selects")
	j.order(n.Node("OrderBy"), order, width)
	for _, r := range order.bare {
		if len(first) > 0 && first[0].Has("Fields") && !slices.ContainsFunc(first[0].Node("Fields").List("Fields"), func(field *node) bool {
			return field.Has("WildCard") || strings.EqualFold(resultName(field), r.column)
		}) {
			j.Doubt(proof.UnknownColumn, "%s reads %s, which is no result of its first query", unionOrder, r.column)
		}
	}
	j.limit(n.Node("Limit"))
	return width
}

func (j *judge) with(n *node) {
	with := n.Node("With")
	if with != nil {
		j.since("8.0", "10.2", "WITH", "a derived table")
	}
	changed := j.changed
	j.changed = nil
	var names []string
	for _, cte := range with.List("CTEs") {
		name, width := cte.Text("Name"), j.query(cte.Node("Query"))
		if slices.Contains(names, name) {
			j.Refuse(proof.AmbiguousColumn, "WITH names %s twice", name)
		}
		if listed := len(cte.List("ColNameList")); listed > 0 && width > 0 && listed != width {
			j.Refuse(proof.ValueCount, "%s names %d columns, and its query gives %d", name, listed, width)
		}
		cte.Accept("ColNameList", "IsRecursive")
		names = append(names, name)
	}
	with.Flag("IsRecursive")
	j.changed = changed
}

func (j *judge) selection(n *node) (width int) {
	options := part(n, "SelectStmtOpts")
	options.Accept("Distinct", "SQLBigResult", "SQLBufferResult", "SQLCache", "SQLSmallResult", "CalcFoundRows", "StraightJoin", "ExplicitAll")
	n.Flag("Distinct")
	f := j.from(n.Node("From"))
	at := func(clause string, aggregates, windows bool) *place {
		return &place{clause: clause, from: f, aggregates: aggregates, windows: windows, query: n}
	}
	results, fields := at("the results", true, true), n.Node("Fields").List("Fields")
	width = len(fields)
	for i, field := range fields {
		field.Accept("Offset", "AsName")
		if star := part(field, "WildCard"); star != nil {
			if width = 0; !star.Has("Table") && i > 0 {
				j.Refuse(proof.SyntaxError, "a bare * must come first among the results").Suggest("table.*")
			} else if len(f.sources) == 0 {
				j.Refuse(proof.InvalidExpression, "* needs a table")
			}
			star.AcceptAll()
		}
		j.expr(field.Node("Expr"), results)
	}
	j.expr(n.Node("Where"), at("WHERE", false, false))
	j.order(n.Node("GroupBy"), at("GROUP BY", false, false), width)
	having, order := at("HAVING", true, false), at("ORDER BY", n.Has("GroupBy") || results.aggregated || j.maria, true)
	j.expr(n.Node("Having").Node("Expr"), having)
	j.order(n.Node("OrderBy"), order, width)
	for _, spec := range n.List("WindowSpecs") {
		j.window(spec, at("a window", true, false))
	}
	if n.Node("GroupBy").Flag("Rollup") && n.Has("OrderBy") && j.maria {
		j.lacks("ORDER BY along with WITH ROLLUP", "order the results of a derived table")
	}
	j.grouping(n, results, having, order)
	j.limit(n.Node("Limit"))
	pick(part(n, "LockInfo"), "LockType", ast.SelectLockForUpdate, ast.SelectLockForShare, ast.SelectLockForUpdateNoWait, ast.SelectLockForUpdateSkipLocked)
	if into := n.Node("SelectIntoOpt"); into.Has("Vars") {
		if count := len(into.List("Vars")); j.routine == nil && width > 0 && count != width {
			j.Refuse(proof.ValueCount, "INTO names %d variables for %d columns", count, width)
		}
		for _, target := range into.List("Vars") {
			j.local(target.Node("Name").Text("Name"))
		}
		into.Accept("Tp", "Vars")
	}
	return width
}

func (j *judge) order(clause *node, p *place, width int) {
	clause.Flag("ForUnion")
	for _, item := range clause.List("Items") {
		if item.Flag("NullOrder"); item.Flag("Desc") && p.clause == "GROUP BY" && !j.older {
			j.since("", "0", "DESC in GROUP BY", "ORDER BY")
		}
		if e := item.Node("Expr"); !e.Is("PositionExpr") {
			j.expr(e, p)
		} else if position := e.Int("N"); position < 1 || width > 0 && position > width {
			j.Refuse(proof.UnknownColumn, "%s has no result number %d", p.clause, position)
		} else if width == 0 && j.routine == nil && position > leastWidth(p) {
			j.unsure("it is not known whether the query has a result number %d", position)
		}
	}
}

// leastWidth returns a number of results that a query with a star is sure to have.
func leastWidth(p *place) int {
	width := max(len(p.query.Node("Fields").List("Fields")), 1)
	if p.query != nil && len(p.from.sources) == 1 && p.from.sources[0].table != nil {
		width += len(p.from.sources[0].table.Columns) - 1
	}
	return width
}

func (j *judge) limit(n *node) {
	for _, field := range []string{"Count", "Offset"} {
		if e := n.Node(field); e.Is("ValueExprBase", "ParamMarkerExprBase") || j.routine != nil {
			e.AcceptAll()
		}
	}
}

func (j *judge) from(clause *node) *from {
	f := &from{}
	j.join(clause.Node("TableRefs"), f)
	for _, r := range f.strays {
		if r.label != "" && f.source(r).label != "" {
			j.Refuse(proof.UnknownColumn, "this ON cannot read %s.%s, whose table is joined later or by a comma", r.label, r.column).Suggest("JOIN the tables in the order of their use")
		}
	}
	return f
}

func (j *judge) join(n *node, f *from) {
	fault.Bound()
	switch {
	case n.Is("Join"):
		first := len(f.sources)
		j.join(n.Node("Left"), f)
		j.join(n.Node("Right"), f)
		f.shared = n.Flag("NaturalJoin") || n.Has("Using") || f.shared
		if kind := pick(n, "Tp", ast.CrossJoin, ast.LeftJoin, ast.RightJoin); kind > ast.CrossJoin && !n.Has("On") && !n.Has("Using") && !n.Has("NaturalJoin") {
			j.Refuse(proof.SyntaxError, "an outer join needs ON or USING")
		}
		n.Accept("Using", "StraightJoin", "ExplicitParens")
		on := n.Node("On").Node("Expr")
		p := &place{clause: "ON", from: &from{sources: f.sources[first:]}}
		j.expr(on, p)
		f.strays = append(f.strays, slices.DeleteFunc(p.bare, func(r ref) bool { return p.from.source(r).label != "" })...)
		f.conditions = append(f.conditions, on)
	case n.Is("TableSource"):
		outer := j.siblings
		for _, s := range f.sources {
			if !n.Has("Lateral") {
				j.siblings = append(j.siblings, s.label)
			}
		}
		f.sources, j.siblings = append(f.sources, j.source(n)), outer
	}
}

func (j *judge) source(n *node) source {
	s, inner := source{label: n.Text("AsName")}, n.Node("Source")
	if inner.Is("TableName") {
		if s.table = j.table(j.Before, inner); s.label == "" {
			s.label = inner.Text("Name")
		}
		j.tableUse(inner, s.table)
		return s
	}
	if s.label == "" {
		j.Refuse(proof.SyntaxError, "a derived table needs an alias").Suggest("(...) AS name")
	}
	if inner.Is("JSONTableExpr") {
		j.jsonTable(inner)
		return s
	}
	if n.Flag("Lateral") {
		j.since("8.0.14", "", "LATERAL", "a correlated subquery")
	}
	if n.Has("ColumnNames") {
		j.since("8.0", "11.7", "a list of columns after a derived table", "aliases inside the query")
		n.Accept("ColumnNames")
	}
	changed := j.changed
	j.changed = nil // a derived table is read before the write starts
	j.query(inner)
	j.changed = changed
	var names []string
	for _, field := range inner.Node("Fields").List("Fields") {
		name := strings.ToLower(resultName(field))
		if name != "" && slices.Contains(names, name) && !n.Has("ColumnNames") {
			j.Refuse(ddl.DuplicateColumn, "the derived table %s has two columns named %s", s.label, name).Suggest("give one an alias")
		} else if field.Has("WildCard") && !field.Node("WildCard").Has("Table") && inner.Node("From").Node("TableRefs").Has("On") {
			j.unsure("the derived table %s may have two columns of one name", s.label)
		}
		names = append(names, name)
	}
	return s
}

func (j *judge) jsonTable(n *node) {
	j.since("8.0.4", "10.6", "JSON_TABLE", "JSON_EXTRACT")
	j.expr(n.Node("Doc"), &place{clause: "JSON_TABLE"})
	paths := []*node{n.Node("Doc"), n.Node("Path")}
	for _, c := range n.List("Columns") {
		if c.Accept("Name", "ForOrdinality", "Exists"); c.Has("Tp") {
			j.limits("a column of JSON_TABLE", j.typeOf(c, "Tp"))
			paths = append(paths, c.Node("Path"))
		}
	}
	j.arguments("json_remove", paths) // which also takes a document and paths
}

func resultName(field *node) string {
	if e := field.Node("Expr"); !field.Has("AsName") && e.Kind() == "ColumnNameExpr" {
		return e.Node("Name").Text("Name")
	}
	return field.Text("AsName")
}

// tableUse checks a mention of a table in FROM.
func (j *judge) tableUse(n *node, t *catalog.Table) {
	if t == nil || j.routine != nil {
		n.Accept("IndexHints")
		return
	}
	if (!j.maria || j.Tokens.At(0).Is("insert", "replace")) && slices.Contains(j.changed, t.Name.Name) {
		j.Refuse(proof.InvalidExpression, "a subquery cannot read %s while the statement changes it", t).Suggest("wrap the subquery in a derived table")
	}
	if j.maria && j.Tokens.At(0).Is("delete") && (!j.Tokens.At(1).Is("from") || j.Tokens.Has("using")) && slices.Contains(j.changed, t.Name.Name) {
		j.unsure("in a DELETE with joins, MariaDB may refuse a subquery that reads %s", t)
	}
	if !j.maria && t.View != nil && slices.ContainsFunc(t.View.Tables, func(name catalog.Name) bool { return slices.Contains(j.changed, name.Name) }) {
		j.unsure("MySQL may refuse a subquery on the view %s, which reads a table that the statement changes", t)
	}
	for _, hint := range n.List("IndexHints") {
		hint.Accept("HintType", "HintScope")
		for _, index := range hint.List("IndexNames") {
			if name := index.Text("value"); t.Index(name) == nil && !strings.EqualFold(name, "primary") {
				j.Refuse(ddl.UnknownObject, "%s has no index %s", t, name).About(t, "")
			}
		}
	}
	if t.View == nil {
		return
	}
	// The servers let a view's tables and columns go, and refuse the view's next use.
	for _, name := range t.View.Tables {
		if j.Before.Table(name) == nil && j.Before.TableFate(name) != nil {
			j.Refuse(proof.UnknownTable, "the view %s reads %s, which is gone", t, name).Suggest("CREATE OR REPLACE VIEW")
		}
	}
	for _, use := range t.View.Uses {
		if base := j.Before.Table(use.Table); base != nil && base.Column(use.Column) == nil {
			j.Refuse(proof.UnknownColumn, "the view %s reads %s.%s, which is gone", t, base, use.Column).About(base, use.Column).Suggest("CREATE OR REPLACE VIEW")
		}
	}
}
