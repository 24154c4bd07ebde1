// Package queries is the Go code for Kysely's queries, whose methods orm.yaml lists. It finds the connections and the
// expression builders, and whether CamelCasePlugin respells names.
//
// It imports schema/orm and its package fluent, and internal packages. A receiver that is only named like Kysely's gives a derived use.
package queries

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/orm/fluent"
)

var builder = &fluent.Builder{Name: "kysely"}

// Library is Kysely, for the ORM engine.
var Library = &orm.Library{
	Name: "kysely", Define: func(*orm.Scan, *orm.Entity) bool { return false }, Typed: typed, Function: function, Param: parameter, Marks: marks,
	Method: builder.Method, Member: builder.Member, Columns: builder.Columns, Conditions: builder.Conditions,
}

// Hooks are what the rules in orm.yaml name.
var Hooks = func() model.Hooks {
	hooks := builder.Hooks()
	hooks["kysely.whole_row"] = wholeRow
	return hooks
}()

// wholeRow interprets jsonAgg and toJson, to which a string is a table.
func wholeRow(c *orm.Call) {
	if table := c.Arg(0, ""); table != nil && table.Kind == ir.String {
		builder.SelectAll(c)
	} else {
		builder.Columns(c, c.Node.Args(), orm.AsResults)
	}
}

// within returns a name of the library without its module, or "".
func within(full string) string {
	module, name, _ := strings.Cut(full, ".")
	if module != "kysely" && !strings.HasPrefix(module, "kysely/") {
		return ""
	}
	return strings.TrimSuffix(name, "()")
}

func typed(s *orm.Scan, v resolve.Value) *orm.Value { return fluent.Typed(s, v, within) }

// parameter knows the tables of a builder from its type, as in ExpressionBuilder<DB, "pets">.
func parameter(s *orm.Scan, fn *ir.Decl, i int) *orm.Value {
	declared := fn.Params[i].Type
	if declared == nil || declared.Kind != ir.Type || len(declared.Kids) < 3 || !typed(s, s.Param(fn, i)).Is(orm.Builder) {
		return nil
	}
	var tables []*orm.Source
	declared.Kids[2].Walk(func(n *ir.Node) bool {
		if n.Kind == ir.String {
			tables = append(tables, &orm.Source{Entity: builder.Table(s, n.Text)})
		}
		return true
	})
	if len(tables) == 0 {
		return nil
	}
	return &orm.Value{Kind: orm.Builder, Query: &orm.Query{Sources: tables, Loose: true}, Param: &fn.Params[i]}
}

func function(c *orm.Call) *orm.Value {
	callee := c.Node.Kids[0]
	if c.Node.Kind == ir.New {
		return nil
	}
	if name := within(c.Extern(callee)); name == "sql" || strings.HasPrefix(name, "sql.") || strings.HasPrefix(name, "json") {
		return fluent.Piece(c)
	}
	switch {
	case callee.Kind == ir.Var:
		return builder.Invoke(c, c.ValueOf(callee))
	case callee.Kind == ir.Member && orm.Among(c.Name, "selectFrom insertInto replaceInto updateTable deleteFrom mergeInto") && c.Value(callee).Kind != resolve.Func:
		return builder.Method(c.With(&orm.Value{Kind: orm.Handle, Doubt: orm.ByName}))
	default:
		return nil
	}
}

// marks tells how the connections that a file makes respell names.
func marks(text []byte, f *ir.File) (words []string) {
	plugin := false
	if !bytes.Contains(text, []byte("CamelCasePlugin")) && !bytes.Contains(text, []byte("new Kysely")) {
		return nil
	}
	f.Walk(func(n *ir.Node) bool {
		switch name := n.ShortName(); {
		case n.Kind != ir.New:
			plugin = plugin || n.Text == "CamelCasePlugin"
		case name == "CamelCasePlugin" && !respells(n.Arg(0, "")):
			words = append(words, fluent.SnakeCase.Mark(builder.Name, f)...)
		case strings.HasSuffix(name, "CamelCasePlugin"):
			words = append(words, fluent.Custom.Mark(builder.Name, f)...)
		case name == "Kysely" && lacksPlugins(n.Arg(0, "")):
			words = append(words, fluent.AsWritten.Mark(builder.Name, f)...)
		}
		return true
	})
	if plugin && len(words) == 0 { // imported under another name, or extended
		return fluent.Custom.Mark(builder.Name, f)
	}
	return words
}

// respells reports whether the plugin's options may change the names that it sends.
func respells(options *ir.Node) bool {
	return options != nil && (options.Kind != ir.Map || slices.ContainsFunc(options.Items(), func(n *ir.Node) bool {
		return n.Kind != ir.Pair || n.Kids[0].Text != "maintainNestedObjectKeys"
	}))
}

func lacksPlugins(config *ir.Node) bool {
	return config != nil && config.Kind == ir.Map && !slices.ContainsFunc(config.Items(), func(n *ir.Node) bool {
		return n.Kind != ir.Pair || n.Kids[0].Text == "plugins"
	})
}
