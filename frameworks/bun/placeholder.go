package bun

import (
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// texts returns the strings that arguments give, one by one or in a list that is spread.
func texts(c *orm.Call, args []*ir.Node) (all []eval.Value) {
	for _, n := range args {
		if n.Kind != ir.Spread {
			all = append(all, c.Constant(n))
		} else if list := c.Constant(n.Kids[0]); list.Kind == eval.List && !list.Open() {
			all = append(all, list.Items()...)
		} else {
			all = append(all, eval.Value{})
		}
	}
	return all
}

// filled returns the piece of SQL at some argument, with the names that its placeholders stand for.
func filled(c *orm.Call, at int) eval.Value {
	v, args := c.Constant(c.Arg(at, "")), c.Node.Args()[min(at+1, len(c.Node.Args())):]
	if v.Kind != eval.String {
		return v
	}
	parts, next := strings.Split(v.Text, "?"), 0
	for i, part := range parts[1:] {
		rest := strings.TrimLeft(part, "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
		name, text := part[:len(part)-len(rest)], "?"
		index, err := strconv.Atoi(name)
		if name == "" {
			index, err, next = next, nil, next+1
		}
		switch {
		case err == nil && index < len(args):
			text = operand(c, args[index])
		case name == "TableAlias" && c.Query.Main().Alias == "":
			text, rest = "", strings.TrimPrefix(rest, ".")
		case name == "TableAlias":
			text = c.Query.Main().Alias
		case orm.Among(name, "Columns TableColumns") && c.Entity() != nil:
			text = strings.Join(c.Entity().Columns(), ", ")
		case orm.Among(name, "PKs TablePKs") && c.Entity() != nil:
			text = strings.Join(modelOf(c.Scan, c.Entity().Class).keys, ", ")
		case name == "TableName" && c.Entity() != nil:
			text = c.Entity().Table
		case orm.Among(name, "Columns TableColumns PKs TablePKs TableName"):
			text = eval.Hole
		}
		parts[i+1] = text + rest
	}
	return eval.Value{Kind: eval.String, Text: strings.Join(parts, ""), Likely: v.Likely}
}

// operand returns the SQL that an argument stands for: a name, a query, or a mere value.
func operand(c *orm.Call, n *ir.Node) string {
	if c.ValueOf(n).Is(orm.Builder) {
		c.ReadColumns([]*ir.Node{n}, orm.AsCondition)
		return "SELECT 1"
	}
	if kind := strings.TrimSuffix(member(c.Extern(n)), "()"); !orm.Among(kind, "Ident Name Safe SafeQuery") {
		return "?"
	}
	switch n.Kind {
	case ir.Call:
		n = n.Arg(0, "")
	case ir.Cast:
		n = n.Kids[0]
	}
	if v := c.Constant(n); v.Kind == eval.String && v.Proven() {
		return v.Text
	}
	return eval.Hole
}
