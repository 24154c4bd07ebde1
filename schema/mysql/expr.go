package mysql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-dev/marino/ast"
	"github.com/sqlc-dev/marino/opcode"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

// place is where an expression stands, and gathers what it uses.
type place struct {
	// clause names the place for a message.
	clause              string
	aggregates, windows bool
	// from and query are those of the query or write that it is part of.
	from  *from
	query *node
	// table is set in a table's definition, where banned is the kind of fact that lists the functions that cannot be called.
	table  *catalog.Table
	banned string

	// bare holds the columns that are read outside aggregates, and columns those that a definition reads.
	bare       []ref
	columns    []*catalog.Column
	aggregated bool
}

func (j *judge) exprs(list []*node, p *place) {
	for _, e := range list {
		j.expr(e, p)
	}
}

// expr checks an expression that must give one value.
func (j *judge) expr(e *node, p *place) {
	fault.Bound()
	if width := j.operand(e, p); width > 1 {
		j.Refuse(proof.ValueCount, "%d columns stand for one value in %s", width, p.clause)
	}
}

// operand checks an expression, and returns its number of columns, or 0 if that is not known.
func (j *judge) operand(e *node, p *place) (width int) {
	fault.Bound()
	switch {
	case e == nil:
	case e.Is("ValueExprBase"):
		e.Accept("Datum")
	case e.Is("ParamMarkerExprBase") && p.table == nil:
		e.AcceptAll()
		return 0
	case e.Is("ColumnNameExpr"):
		j.column(e.Node("Name"), p)
	case e.Is("ParenthesesExpr"):
		return j.operand(e.Node("Expr"), p)
	case e.Is("RowExpr"):
		j.exprs(e.List("Values"), p)
		return len(e.List("Values"))
	case e.Is("SubqueryExpr"):
		if p.table != nil {
			j.Refuse(ddl.InvalidDefinition, "%s cannot hold a subquery", p.clause).Suggest("a trigger")
		}
		return j.query(e)
	case e.Is("ExistsSubqueryExpr"):
		e.Flag("Not")
		j.operand(e.Node("Sel"), p)
	case e.Is("BinaryOperationExpr", "UnaryOperationExpr"):
		j.operator(e, p)
	case e.Is("PatternInExpr", "CompareSubqueryExpr"):
		j.membership(e, p)
	case e.Is("BetweenExpr", "IsNullExpr", "IsTruthExpr", "PatternLikeOrIlikeExpr", "PatternRegexpExpr", "CaseExpr", "WhenClause", "SetCollationExpr"):
		j.predicate(e, p)
	case e.Is("VariableExpr"):
		j.variable(e, p)
	case e.Is("ValuesExpr") && p.table == nil:
		e.Accept("Column")
	case e.Is("DefaultExpr") && p.from != nil && e.Has("Name"):
		if _, c := p.from.resolve(e.Node("Name")); c == nil || c.NotNull && c.Default == "" || strings.HasPrefix(c.Default, "(") {
			j.unsure("the column in DEFAULT() may have no constant default")
		}
	case e.Is("MatchAgainst") && p.from != nil:
		j.match(e, p)
	case e.Is("FuncCastExpr"):
		j.cast(e, p)
	case e.Is("TimeUnitExpr", "TrimDirectionExpr", "GetFormatSelectorExpr"):
		e.AcceptAll()
	case e.Is("FuncCallExpr", "AggregateFuncExpr", "WindowFuncExpr"):
		j.call(e, p)
	}
	return 1
}

// column notes a ColumnName node. In a query or a write, package check finds out whether the column exists.
func (j *judge) column(n *node, p *place) {
	n.Text("Schema")
	table, name := n.Text("Table"), n.Text("Name")
	switch {
	case p.table != nil:
		c := p.table.Column(name)
		if c == nil {
			j.Refuse(proof.UnknownColumn, "%s has no column %s, which %s reads", p.table, name, p.clause).
				About(p.table, name).Suggest(suggest.Nearest(name, p.table.ColumnNames())...)
			return
		} else if table != "" && table != p.table.Name.Name {
			j.Refuse(proof.UnknownTable, "%s cannot read the table %s", p.clause, table)
		}
		p.columns = append(p.columns, c)
	case j.routine != nil:
		if !j.rowColumn(table, name, false) && j.maria && table == "" && p.clause == "a routine" {
			j.local(name)
		}
	case p.from != nil:
		r, _ := p.from.resolve(n)
		if p.bare = append(p.bare, r); slices.Contains(j.siblings, table) && p.from.source(r).label == "" {
			j.Doubt(proof.UnknownColumn, "a derived table cannot read %s.%s from a table beside it", table, name).Suggest("LATERAL, or a join")
		}
	case p.clause == unionOrder && table != "":
		j.Refuse(proof.UnknownColumn, "%s cannot name the table %s", p.clause, table).Suggest(name)
	case p.clause == unionOrder:
		p.bare = append(p.bare, ref{column: name})
	case p.clause == "SET":
		j.Refuse(proof.UnknownColumn, "no column %s is in view; a string needs single quotes", name)
	}
}

func (j *judge) variable(e *node, p *place) {
	e.Accept("IsGlobal", "ExplicitScope")
	switch name := e.Text("Name"); {
	case p.table != nil && (!j.maria || p.banned != "not-default" && p.banned != "not-virtual"):
		j.Refuse(ddl.InvalidDefinition, "%s cannot read the variable %s", p.clause, name)
	case p.table != nil, e.Flag("IsSystem") && !j.has("variable", name):
		j.unsure("it is not known whether the variable %s can be read here", name)
	}
	j.expr(e.Node("Value"), p)
}

// text returns the value of a string literal.
func text(e *node) (value string, ok bool) { return strings.CutPrefix(e.Text("Datum"), "'") }

func isNumber(s string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	return err == nil
}

func (j *judge) operator(e *node, p *place) {
	left, right := e.Node("L"), e.Node("R")
	if pick(e, "Op", opcode.EQ, opcode.NE, opcode.LT, opcode.LE, opcode.GT, opcode.GE, opcode.NullEQ) != 0 {
		j.compare(j.operand(left, p), j.operand(right, p))
		j.comparable(left, right, p)
		j.comparable(right, left, p)
		return
	}
	op := pick(e, "Op", opcode.LogicAnd, opcode.LogicOr, opcode.LogicXor, opcode.Plus, opcode.Minus, opcode.Mul, opcode.Div, opcode.IntDiv, opcode.Mod,
		opcode.And, opcode.Or, opcode.Xor, opcode.LeftShift, opcode.RightShift, opcode.Not, opcode.Not2, opcode.BitNeg)
	for _, operand := range []*node{left, right, e.Node("V")} {
		j.expr(operand, p)
		if value, ok := text(operand); ok && j.strict && j.routine == nil && !isNumber(value) {
			f := j.Refuse(proof.WrongType, "'%.30s' is used as a number, which a write refuses", value).Suggest("CONCAT(a, b) joins text; || means OR")
			if p.clause != "SET" && p.clause != "VALUES" || op != opcode.LogicOr && op != opcode.Plus || operand == right && op == opcode.LogicOr && left.Kind() != "ValueExprBase" {
				f.Severity = proof.Unsure // it may never be evaluated
			}
		}
	}
}

func (j *judge) compare(left, right int) {
	if left > 0 && right > 0 && left != right {
		j.refuseOnUse(proof.ValueCount, "%d columns are compared with %d", left, right)
	}
}

// comparable doubts a column that is compared with text which is no value of its kind.
func (j *judge) comparable(column, value *node, p *place) {
	literal, isText := text(value)
	if p.table != nil && value.Kind() == "ValueExprBase" && column.Kind() == "ColumnNameExpr" && literal != "" && !j.maria {
		if c := p.table.Column(column.Node("Name").Text("Name")); c != nil && mayMisread(c, literal, true, false) {
			j.Doubt(proof.WrongType, "%.30s is no %s, and the server may refuse to compare %s with it", literal, c.Type.Base, c.Name)
		}
	}
	if j.routine != nil {
		return
	}
	if a, b := p.columnOf(column), p.columnOf(value); a != nil && among(a.Type.Base, "uuid inet4 inet6") &&
		(b != nil && among(b.Type.Base, numbers) || !isText && isNumber(literal)) {
		j.Doubt(proof.WrongType, "%s is %s, which the server may refuse to compare with a number", a.Name, a.Type.Base)
	}
	if !among(value.Kind(), "valueexprbase parammarkerexprbase") {
		j.collates(column)
	}
	if isText && j.strict && !j.maria && !isNumber(literal) && isNumber(column.Text("Datum")) {
		j.Doubt(proof.WrongType, "'%.30s' is compared with a number, which a write may refuse", literal)
	}
	if value.Text("Op") == opcode.Minus.String() && isNumber(value.Node("V").Text("Datum")) {
		literal = "-" + value.Node("V").Text("Datum")
	}
	if !isText && (!j.strict || !isNumber(literal) || literal == "0") || p.from == nil {
		return
	}
	if c := p.columnOf(column); c != nil && mayMisread(c, literal, j.strict, j.maria) {
		f := j.Doubt(proof.WrongType, "'%.30s' is no %s, and the server may refuse to compare %s with it", literal, c.Type.Base, c.Name)
		if j.maria { // which refuses only once it reaches a row
			f.Code, f.Severity = proof.DependsOnRows, proof.Warning
		}
	}
}

// columnOf returns the column that an expression is, or nil.
func (p *place) columnOf(e *node) (c *catalog.Column) {
	switch {
	case e.Kind() != "ColumnNameExpr":
	case p.table != nil:
		c = p.table.Column(e.Node("Name").Text("Name"))
	case p.from != nil:
		_, c = p.from.resolve(e.Node("Name"))
	}
	return c
}

// collates doubts a cast to text that meets other text. The cast has the connection's collation, and MySQL's drivers
// often choose another than the server gives its columns.
func (j *judge) collates(e *node) {
	if !j.maria && j.routine == nil && e.Kind() == "FuncCastExpr" && among(typeName(j.typeOf(e, "Tp")), "var_string varchar char") && j.typeOf(e, "Tp").GetCharset() != "binary" {
		j.Doubt(proof.ServerDependent, "a cast to CHAR has the connection's collation, which may not mix with that of a column").Suggest("add COLLATE")
	}
}

func mayMisread(c *catalog.Column, literal string, writes, maria bool) bool {
	if c.Type.Base == "time" {
		return (writes || !maria) && strings.Trim(literal, "0123456789:.- ") != ""
	}
	if among(c.Type.Base, "date datetime timestamp") {
		return (writes || !maria) && !isMoment(literal)
	}
	return writes && among(c.Type.Base, numbers) && !isNumber(literal)
}

func (j *judge) membership(e *node, p *place) {
	e.Accept("Not", "Op", "All")
	left, query := e.Node("Expr"), e.Node("Sel")
	if left == nil {
		left, query = e.Node("L"), e.Node("R")
	}
	width := j.operand(left, p)
	for _, item := range e.List("List") {
		j.compare(width, j.operand(item, p))
		j.comparable(left, item, p)
	}
	if query != nil {
		j.collates(left)
		if j.compare(width, j.operand(query, p)); query.Node("Query").Has("Limit") {
			j.lacks("LIMIT in a subquery of IN, ALL or ANY", "wrap the subquery in a derived table")
		}
	}
}

func (j *judge) predicate(e *node, p *place) {
	e.Accept("Not", "True", "Escape", "EscapeExplicit", "Collate")
	if e.Kind() == "PatternLikeOrIlikeExpr" && !e.Flag("IsLike") {
		j.lacks("ILIKE", "LIKE, which ignores letter case in most collations")
	}
	if e.Kind() == "SetCollationExpr" && p.from != nil && e.Node("Expr").Kind() == "ColumnNameExpr" {
		if _, c := p.from.resolve(e.Node("Expr").Node("Name")); c != nil && (!isText(c) || c.Charset != "" && c.Charset != "utf8mb4") {
			j.unsure("the collation may not be one of the character set of %s", c.Name)
		}
	}
	if pattern, ok := text(e.Node("Pattern")); ok && e.Kind() == "PatternRegexpExpr" && !isRegexp(pattern) {
		j.unsure("the regular expression '%.30s' may not be valid", pattern)
	}
	if e.Kind() == "BetweenExpr" {
		j.comparable(e.Node("Expr"), e.Node("Left"), p)
		j.comparable(e.Node("Expr"), e.Node("Right"), p)
	}
	for _, field := range []string{"Expr", "Left", "Right", "Pattern", "Value", "Result", "ElseClause"} {
		j.expr(e.Node(field), p)
	}
	j.exprs(e.List("WhenClauses"), p)
}

func (j *judge) match(e *node, p *place) {
	e.Accept("Modifier")
	j.expr(e.Node("Against"), p)
	var table *catalog.Table
	var names []string
	for _, name := range e.List("ColumnNames") {
		if r, c := p.from.resolve(name); c != nil {
			table, names = p.from.source(r).table, append(names, c.Name)
		}
	}
	if table != nil && table.View == nil && table.Engine != "myisam" && table.Engine != "aria" {
		for _, index := range table.Indexes {
			if index.Method == "fulltext" && len(index.Columns) == len(names) && hasAll(index.Columns, names) {
				return
			}
		}
		j.Refuse(ddl.UnknownObject, "%s has no FULLTEXT index on just (%s)", table, strings.Join(names, ", ")).About(table, "")
	} else {
		j.unsure("it is not known whether a FULLTEXT index serves MATCH")
	}
}

func (j *judge) cast(e *node, p *place) {
	e.Accept("ExplicitCharSet")
	pick(e, "FunctionType", ast.CastFunction, ast.CastConvertFunction, ast.CastBinaryOperator)
	j.expr(e.Node("Expr"), p)
	t := j.typeOf(e, "Tp")
	switch name := typeName(t); {
	case t.IsArray():
		j.unsure("a cast to an array is valid only in a multi-valued index")
	case name == "json", name == "year":
		j.since("0", "", "a cast to "+strings.ToUpper(name), "leave the cast out")
	case among(name, "decimal datetime time"):
		j.limits("the cast", t)
	case !among(name, "bigint var_string varchar char date double float"):
		j.unsure("sworn has no rule for a cast to %s", name)
	}
	if value, ok := text(e.Node("Expr")); ok && j.strict && !among(typeName(t), "var_string varchar char") && !isNumber(value) && !isMoment(value) {
		j.unsure("a write refuses the cast if '%.30s' does not convert", value)
	}
}
