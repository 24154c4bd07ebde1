package mysql

import (
	"encoding/json"
	"slices"
	"strings"

	marino "github.com/sqlc-dev/marino/mysql"

	"github.com/sworn-index/sworn/schema/proof"
)

func (j *judge) insert(n *node) {
	n.Accept("IsReplace", "Columns", "Setlist")
	pick(n, "Priority", marino.LowPriority, marino.HighPriority)
	j.strict = !n.Flag("IgnoreErr")
	f := j.from(n.Node("Table"))
	j.changed = []string{f.sources[0].label}
	for _, row := range n.List("Lists") {
		j.values(row.List("value"), &place{clause: "VALUES", from: f})
		j.documents(n.List("Columns"), row.List("value"), f)
	}
	j.changed = nil
	j.query(n.Node("Select"))
	if n.Has("RowAlias") {
		j.since("8.0.19", "", "an alias for the inserted row", "VALUES(column)")
		n.Accept("RowAlias", "ColumnAliases")
		j.aliasedRow(n)
	}
	j.assignments(n.List("OnDuplicate"), f)
	j.written(f.sources, "insert")
}

// documents checks the constants that an insert gives to JSON columns. IGNORE does not excuse one that is no document.
func (j *judge) documents(columns, row []*node, f *from) {
	for i, name := range columns[:min(len(columns), len(row))] {
		if _, c := f.resolve(name); c == nil || c.Type.Base != "json" || row[i].Kind() != "ValueExprBase" || j.routine != nil {
			continue
		}
		if value, isText := text(row[i]); isText && !j.strict && !json.Valid([]byte(value)) {
			j.unsure("'%.30s' is not JSON, which IGNORE may not excuse", value)
		} else if !isText && !j.maria && isNumber(value) {
			j.Refuse(proof.WrongType, "%s is JSON, and takes a number only as text", name.Text("Name")).Suggest("'" + value + "'")
		}
	}
}

// aliasedRow checks the columns that are read through the inserted row's alias, which has only those that the insert lists.
func (j *judge) aliasedRow(n *node) {
	for i, t := range j.Tokens {
		name := j.Tokens.At(i + 2).Value()
		if t.Is(strings.ToLower(n.Text("RowAlias"))) && j.Tokens.At(i+1).Is(".") && n.Has("Columns") && !n.Has("ColumnAliases") && j.routine == nil &&
			!slices.ContainsFunc(n.List("Columns"), func(c *node) bool { return strings.EqualFold(c.Text("Name"), name) }) {
			j.Refuse(proof.UnknownColumn, "the inserted row has no column %s", name).Suggest("list it among the inserted columns")
		}
	}
}

// change checks an UPDATE or a DELETE.
func (j *judge) change(n *node) {
	n.Accept("Quick", "BeforeFrom", "MultipleTable")
	pick(n, "Priority", marino.LowPriority)
	if j.with(n); n.Has("With") {
		j.since("8.0", "12.3", "WITH before a write", "put the query in a subquery")
	}
	j.strict = !n.Flag("IgnoreErr")
	f, deletes := j.from(n.Node("TableRefs")), n.Kind() == "DeleteStmt"
	joined, targets := n.Flag("IsMultiTable") || len(f.sources) > 1, f.sources
	if joined {
		targets = j.targets(n, f)
	}
	switch {
	case joined && (n.Has("Order") || n.Has("Limit")) && deletes:
		j.since("", "11.8", "ORDER BY or LIMIT in a DELETE with joins", "pick the rows in a derived table")
	case joined && n.Has("Limit") && !j.maria && j.Before.Oldest().Before("8.1"):
		j.unsure("not every release of MySQL 8.0 refuses LIMIT in an UPDATE with joins")
	case joined && (n.Has("Order") || n.Has("Limit")):
		j.since("", "10.3", "ORDER BY or LIMIT in an UPDATE with joins", "pick the rows in a derived table")
	case joined && j.returning != nil:
		j.lacks("RETURNING in a write with joins", "a SELECT of its own")
	case deletes && !joined && n.Node("TableRefs").Node("TableRefs").Node("Left").Has("AsName"):
		j.since("8.0.16", "11.6", "an alias in a DELETE from one table", "DELETE alias FROM table alias")
	}
	for _, s := range targets {
		if s.table != nil {
			j.changed = append(j.changed, s.table.Name.Name)
		}
	}
	j.assignments(n.List("List"), f)
	j.expr(n.Node("Where"), &place{clause: "WHERE", from: f})
	if j.routine == nil && slices.ContainsFunc(n.Node("Order").List("Items"), func(item *node) bool { return item.Node("Expr").Kind() == "PositionExpr" }) {
		j.Refuse(proof.UnknownColumn, "a write has no results, so its ORDER BY takes no number").Suggest("the column's name")
	}
	j.order(n.Node("Order"), &place{clause: "ORDER BY", from: f}, 0)
	j.limit(n.Node("Limit"))
	j.changed = nil
	if deletes {
		j.written(targets, "delete")
	} else {
		j.written(targets, "update")
	}
}

// targets returns the sources that a write with joins changes.
func (j *judge) targets(n *node, f *from) (targets []source) {
	for _, name := range n.Node("Tables").List("Tables") {
		name.Text("Schema")
		s := f.source(ref{label: name.Text("Name")})
		if targets = append(targets, s); s.label == "" {
			j.Refuse(proof.UnknownTable, "%s is to be deleted from, and is not among the joined tables", name.Text("Name")).Suggest("name it, or its alias, after FROM or USING")
		}
	}
	for _, a := range n.List("List") {
		r, _ := f.resolve(a.Node("Column"))
		targets = append(targets, f.source(r))
	}
	if j.routine == nil && slices.ContainsFunc(targets, func(s source) bool { return s.table == nil }) {
		j.unsure("a target of the write is no table")
	}
	return targets
}

func (j *judge) assignments(list []*node, f *from) {
	for _, a := range list {
		a.Accept("Column")
		j.values([]*node{a.Node("Expr")}, &place{clause: "SET", from: f})
	}
}

func (j *judge) values(list []*node, p *place) {
	for _, value := range list {
		if value.Has("Name") || !value.Is("DefaultExpr") {
			j.expr(value, p)
		}
	}
}

// written checks what follows from a write: its RETURNING, and the triggers that it fires.
func (j *judge) written(targets []source, event string) {
	if list := j.returning; list != nil {
		j.returning = nil
		tree := j.parse(list)
		for _, field := range tree.Node("Fields").List("Fields") {
			field.Accept("Offset", "AsName", "WildCard")
			j.expr(field.Node("Expr"), &place{clause: "RETURNING"})
		}
		if tree.Accept("SelectStmtOpts"); tree.Unchecked() != "" {
			j.unsure("the list after RETURNING could not be checked")
		}
	}
	for _, s := range targets {
		if s.table != nil && j.routine == nil {
			j.fires(s.table, event)
		}
	}
}
