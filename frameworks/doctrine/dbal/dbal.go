// Package dbal is the Go code for the connection and the query builder of Doctrine's DBAL, whose methods ../orm.yaml lists.
// It also reads the expression builder, which the ORM's is like.
//
// It imports schema/orm and statement, and internal packages. An expression that is not read leaves its use open.
package dbal

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Library is DBAL, for the ORM engine.
var Library = &orm.Library{
	Name: "dbal", Define: func(*orm.Scan, *orm.Entity) bool { return false }, Typed: typed, Function: func(*orm.Call) *orm.Value { return nil },
	Conditions: func(c *orm.Call, args []*ir.Node) { read(c, args, orm.AsCondition) }, Columns: read,
}

// Hooks are what the rules in ../orm.yaml name.
var Hooks = model.Hooks{"dbal.write": write, "dbal.table": table, "dbal.set": set}

func typed(s *orm.Scan, v resolve.Value) *orm.Value {
	switch {
	case v.Kind != resolve.Extern:
		return nil
	case s.Rules().Declares(orm.Handle, v.Name):
		return &orm.Value{Kind: orm.Handle}
	case s.Rules().Declares(orm.Builder, v.Name):
		return orm.Handed(nil, orm.Save)
	default:
		return nil
	}
}

func read(c *orm.Call, args []*ir.Node, frame string) {
	for _, piece := range Pieces(c.Scan, args) {
		c.Fragment(piece, frame)
	}
}

// keys returns the columns that the keys of an array name. DBAL leaves it to its caller to quote them.
func keys(c *orm.Call, n *ir.Node) []string {
	names := orm.Keys(c.Constant(n))
	for i, name := range names {
		names[i] = strings.Trim(name, "`\"")
	}
	return names
}

func write(c *orm.Call) {
	c = c.Start(nil)
	c.FromSQL(c.Constant(c.Arg(0, "table")), true)
	switch c.Name {
	case "insert":
		c.Insert(statement.Insert, keys(c, c.Arg(1, "data")), false)
	case "update":
		d := c.End(statement.Update)
		d.Writes(keys(c, c.Arg(1, "data"))...)
		d.Reads(keys(c, c.Arg(2, "criteria"))...)
	default:
		c.End(statement.Delete).Reads(keys(c, c.Arg(1, "criteria"))...)
	}
}

func table(c *orm.Call) {
	q, name := c.Query, c.Constant(c.Arg(0, "table"))
	first := q.Main().Table == nil && !q.Main().Derived
	if c.FromSQL(name, first || c.Name != "from"); c.Arg(1, "alias") != nil {
		source := q.Sources[len(q.Sources)-1]
		if first {
			source = q.Main()
		}
		source.Alias = c.TextOf(c.Arg(1, "alias"), "")
	}
	q.Loose = c.On.Param != nil || !c.IsFollowedBy("execute executeQuery executeStatement fetchOne fetchAssociative fetchAllAssociative fetchFirstColumn")
	switch c.Name {
	case "insert":
		q.Does = statement.Insert
		q.Inserted = c.Insert(q.Does, nil, q.Loose)
	case "update":
		q.Does = statement.Update
		c.End(q.Does)
	case "delete":
		q.Does = statement.Delete
		c.End(q.Does)
	}
}

func set(c *orm.Call) {
	switch c.Name {
	case "set":
		c.End(statement.Update)
		c.SetSQL(c.Machine().Concat(c.Constant(c.Arg(0, "key")), eval.Str(" = 1")))
		read(c, c.Node.Args()[min(1, len(c.Node.Args())):], orm.AsCondition)
	case "setValue":
		c.Fill(strings.Trim(c.TextOf(c.Arg(0, "column"), ""), "`\""))
	default:
		c.Fill(keys(c, c.Arg(0, "values"))...)
	}
}
