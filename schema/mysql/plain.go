package mysql

import (
	"slices"
	"strings"

	"github.com/xwb1989/sqlparser"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// plain has the small grammar judge a query or a write that only compares and stores columns and constants.
// It returns nil for anything else, and for what that grammar refuses, since it lacks many valid forms.
func (j *judge) plain() (tree *node) {
	if !j.Tokens.At(0).Is("select", "insert", "replace", "update", "delete") || slices.ContainsFunc(j.Tokens, func(t sqltext.Token) bool {
		return t.Kind == sqltext.Param && t.Text[0] == '@' || t.Is("straight_join", "key", "next") || t.Prefix() != ""
	}) {
		return nil
	}
	for i, t := range j.Tokens { // it takes a string for a table's alias
		if before := j.Tokens.At(i - 1); t.Kind == sqltext.String && before.IsName() && !before.Is("like") {
			return nil
		}
	}
	// The grammar panics on some input. Its strict entry point is the one that does not log.
	err := fault.Catch(func() {
		if parsed, err := sqlparser.ParseStrictDDL(spell(j.Tokens).text()); err == nil {
			tree = proof.FromStructs(parsed, j.plainName)
			plainParts(tree)
		}
	})
	for name := range j.names {
		if j.has("reserved", name) || name == "dual" {
			return nil
		}
	}
	if err != nil || tree.Unchecked() != "" || slices.ContainsFunc(j.Before.Tables, func(t *catalog.Table) bool {
		fillsJSON := func(c *catalog.Column) bool {
			return c.Type.Base == "json" && j.names[strings.ToLower(c.Name)] && j.Tokens.At(0).Is("insert", "replace")
		}
		return j.names[strings.ToLower(t.Name.Name)] && (t.View != nil || len(t.Triggers) > 0 || slices.ContainsFunc(t.Columns, fillsJSON))
	}) {
		return nil
	}
	return tree
}

func (j *judge) plainName(value any) (name string, ok bool) {
	switch v := value.(type) {
	case sqlparser.ColIdent:
		name = v.String()
	case sqlparser.TableIdent:
		name = v.String()
	default:
		return "", false
	}
	j.names[strings.ToLower(name)] = true
	return name, true
}

// plainParts reads the parts that every server takes wherever the small grammar does.
func plainParts(n *node) {
	fault.Bound()
	var fields []string
	switch {
	case n.Is("Select") && len(n.List("From")) == 1:
		n.Text("Distinct")
		if items := n.List("SelectExprs"); len(items) == 1 && items[0].Is("StarExpr") {
			items[0].AcceptAll()
		}
		fields = []string{"SelectExprs", "From", "Where"}
	case n.Is("Insert"):
		n.Accept("Action", "Table", "Columns")
		if rows := n.Node("Rows"); rows.Is("Values") {
			for _, row := range rows.List("value") {
				for _, value := range row.List("value") {
					plainParts(value)
				}
			}
		}
	case n.Is("Update", "Delete"):
		if tables := n.List("TableExprs"); len(tables) == 1 && !tables[0].Has("As") {
			fields = []string{"TableExprs", "Exprs", "Where"}
		}
	case n.Is("AliasedTableExpr", "AliasedExpr", "Where", "UpdateExpr", "ParenExpr"):
		n.Accept("As", "Type", "Name")
		fields = []string{"Expr"}
	case n.Is("AndExpr", "OrExpr"),
		n.Is("ComparisonExpr") && n.OneOf("Operator", "=", "<", ">", "<=", ">=", "!=", "<=>", "like", "not like") != "":
		for _, side := range []string{"Left", "Right"} { // a string, which has no Type, must suit the other side
			if n.Node(side).Kind() != "SQLVal" || n.Node(side).Has("Type") {
				fields = append(fields, side)
			}
		}
	case n.Is("SQLVal"):
		pick(n, "Type", sqlparser.IntVal, sqlparser.FloatVal, sqlparser.ValArg)
		n.Accept("Val")
	case n.Is("TableName", "ColName", "NullVal", "BoolVal"):
		n.AcceptAll()
	}
	for _, field := range fields {
		if child := n.Node(field); child != nil {
			plainParts(child)
		}
		for _, child := range n.List(field) {
			plainParts(child)
		}
	}
}
