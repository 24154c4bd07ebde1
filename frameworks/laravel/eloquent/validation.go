package eloquent

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

// The validation rules unique and exists count the rows of a table, and are written as text or as calls of Rule.

var likeRule = graph.Probable.Because("the text has the form of a validation rule")

// textRules records the queries of the rules in a text such as "required|unique:users,email".
func textRules(s *orm.Scan, n *ir.Node) {
	if !strings.Contains(n.Text, "unique:") && !strings.Contains(n.Text, "exists:") {
		return
	}
	for n.Up != nil && n.Up.Kind == ir.Concat {
		n = n.Up
	}
	field, validated := fieldOf(s, n)
	var doubt *graph.Doubt
	if !validated {
		doubt = likeRule
	}
	for _, option := range s.Constant(n).Options() {
		for rule := range strings.SplitSeq(option.Text, "|") {
			name, list, _ := strings.Cut(strings.TrimSpace(rule), ":")
			params := strings.Split(list, ",")
			if option.Kind != eval.String || !orm.Among(name, "unique exists") || params[0] == "" || strings.Contains(params[0], " ") {
				continue
			}
			c := s.At(n, orm.Building(ruleTable(s, eval.Str(params[0])), doubt))
			c.End(statement.Select).Reads(ruleColumns(name, params[1:], field)...)
		}
	}
}

// ruleColumns returns the columns among a rule's parameters after the table; "" stands for one that is not known.
// They are "column,except,idColumn" for unique and "column" for exists, and then pairs of a column and a value.
func ruleColumns(rule string, params []string, field string) []string {
	columns, pairs := []string{field}, 1
	if len(params) > 0 && params[0] != "NULL" {
		columns[0] = strings.TrimSpace(params[0])
	}
	if rule == "unique" {
		if pairs = 3; len(params) > 2 && !strings.EqualFold(params[1], "null") {
			columns = orm.Add(columns, strings.TrimSpace(params[2]))
		}
	}
	for i := pairs; i+1 < len(params); i += 2 {
		columns = append(columns, strings.TrimSpace(params[i]))
	}
	return columns
}

// ruleTable returns the table that a rule names: as a model's class, or by name with perhaps a connection before it.
func ruleTable(s *orm.Scan, v eval.Value) *orm.Entity {
	if v.Kind != eval.String {
		return orm.PlainTable(usage.Hole)
	}
	if strings.Contains(v.Text, `\`) {
		return s.EntityOf(classCalled(s, v.Text))
	}
	return orm.PlainTable(v.Text[strings.LastIndexByte(v.Text, '.')+1:])
}

// fieldOf returns the field that a rule is for, which is its column by default, or "". With validated, the rule surely is one.
func fieldOf(s *orm.Scan, rule *ir.Node) (field string, validated bool) {
	n := rule
	for n.Up != nil && (n.Up.Kind == ir.List || n.Up.Kind == ir.Choice || n.Up.Kind == ir.Member || n.Up.Kind == ir.Call && n.Up.Kids[0] == n) {
		n = n.Up
	}
	if n.Up == nil || n.Up.Kind != ir.Pair && n.Up.Kind != ir.Assign || n.Up.Kids[1] != n {
		return "", false
	}
	key := n.Up.Kids[0]
	if n.Up.Kind == ir.Assign { // $rules['email'] = ..., or $rules['email'][] = ...
		for key.Kind == ir.Index && key.Kids[1].Kind == ir.Empty {
			key = key.Kids[0]
		}
		if key.Kind != ir.Index {
			return "", false
		}
		key = key.Kids[1]
	}
	if field = s.TextOf(key, ""); strings.Contains(field, "*") {
		field = strings.Trim(field[strings.LastIndexByte(field, '.')+1:], "*")
	}
	owner := n.In.Symbol().Name
	for n != nil && !n.IsCall() {
		n = n.Up
	}
	isValidator := n != nil && (strings.HasPrefix(strings.ToLower(n.ShortName()), "validat") ||
		n.Kids[0].Kind == ir.Member && n.ShortName() == "make" && n.Kids[0].Kids[0].ShortName() == "Validator")
	return field, isValidator || strings.HasSuffix(strings.ToLower(owner), "rules")
}

// databaseRule interprets Rule::unique(table, column) and Rule::exists, whose further calls narrow a query.
func databaseRule(c *orm.Call) *orm.Value {
	callee := c.Node.Kids[0]
	if callee.Kind != ir.Member || !orm.Among(c.Name, "unique exists") || callee.Kids[0].Text != illuminate+`Validation\Rule` {
		return nil
	}
	table := eloquentClass(c.Scan, c.Arg(0, "table"))
	if table == nil {
		table = ruleTable(c.Scan, c.Constant(c.Arg(0, "table")))
	}
	field, _ := fieldOf(c.Scan, c.Node)
	query := c.Start(table)
	query.End(statement.Select).Reads(c.TextOf(c.Arg(1, "column"), field))
	return query.On
}

// assertion interprets $this->assertDatabaseHas(table, [column => value]) and its like. It goes by the method's name alone.
func assertion(c *orm.Call) {
	if c.Node.Kids[0].Kind != ir.Member || !placesOf(c.Models).Assertions.Has(c.Name) {
		return
	}
	table := c.ValueOf(c.Arg(0, "table")).Subject()
	if table == nil {
		table = ruleTable(c.Scan, c.Constant(c.Arg(0, "table")))
	}
	if data := c.Arg(1, "data"); data != nil {
		eachName(c.Scan, data, true, func(at *ir.Node, key string) {
			column, _, _ := strings.Cut(key, "->")
			note(c.Scan, at, table, orm.ByName).Names(false, false, column)
		})
	}
}
