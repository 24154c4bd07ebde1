// Package queries is the Go code for the queries of Knex and of Objection, whose methods orm.yaml lists. This file finds
// the connections; entity.go reads Objection's classes, and graph.go the queries that follow their relations.
//
// It imports schema/orm and its package fluent, schema/statement and usage, and internal packages. A receiver that is
// only named like Knex's gives a derived use.
package queries

import (
	"bytes"
	"maps"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/orm/fluent"
	"github.com/sworn-index/sworn/schema/statement"
)

var builder = &fluent.Builder{Name: "knex", Subqueries: true, Properties: properties}

// Library is Knex with Objection, for the ORM engine.
var Library = &orm.Library{
	Name: "knex", Define: define, Typed: typed, Function: function, Method: method, Param: parameter, File: declarations, Marks: marks,
	Member: builder.Member, Columns: builder.Columns, Conditions: builder.Conditions,
}

// Hooks are what the rules in orm.yaml name.
var Hooks = func() model.Hooks {
	hooks := builder.Hooks()
	maps.Copy(hooks, model.Hooks{
		"knex.batch": batchInsert, "knex.bare": func(c *orm.Call) { c.Query.Projected = c.Query.Projected || c.Name == "count" },
		"objection.query": query, "objection.related": related, "objection.graph": graphOf, "objection.write_graph": writeGraph,
		"objection.relate": relate, "objection.transaction": transaction, "objection.fetch_graph": fetchGraph,
		"objection.alias": func(c *orm.Call) { c.Query.Main().Alias = c.TextOf(c.Arg(0, ""), "") },
	})
	return hooks
}()

func typed(s *orm.Scan, v resolve.Value) *orm.Value {
	found := fluent.Typed(s, v, func(full string) string { return full })
	if found.Is(orm.Builder) {
		found.Query.Main().Entity = s.EntityOf(v.Arg(0).Decl)
	}
	return found
}

func method(c *orm.Call) *orm.Value {
	if (c.On.Kind == orm.Class || c.On.Kind == orm.Row) && c.IsReplaced() {
		return nil
	}
	return builder.Method(c)
}

func function(c *orm.Call) *orm.Value {
	callee := c.Node.Kids[0]
	if c.Node.Kind == ir.New {
		return nil
	}
	switch name := c.Extern(callee); {
	case orm.Among(name, "objection.raw objection.ref objection.val objection.lit objection.fn") || strings.HasPrefix(name, "objection.fn."):
		return fluent.Piece(c)
	case name == "objection.transaction":
		return transaction(c)
	}
	if v := builder.Invoke(c, c.ValueOf(callee)); v != nil {
		return v
	}
	if callee.Kind == ir.Member && callee.Kids[0].Kind == ir.This {
		for fn := c.Node.In; fn.Kind == ir.Closure; fn = fn.Parent {
			if given := c.Given(fn); given.Is(orm.Builder) && len(fn.Params) == 0 && c.Value(callee).Kind != resolve.Func {
				return builder.Method(c.With(given))
			}
		}
	}
	return guessed(c, callee)
}

// rival is the key of a note that a file uses another builder, whose connections go by the same names.
type rival struct{ f *ir.File }

func usesRival(s *orm.Scan, f *ir.File) bool {
	s.DependOn(f)
	return len(f.ImportsOf([]string{"drizzle-orm", "kysely"})) > 0 && len(f.ImportsOf([]string{"knex", "objection"})) == 0
}

// guessed interprets a call on something whose type is not known, if the names are the usual ones.
func guessed(c *orm.Call, callee *ir.Node) *orm.Value {
	if f := c.Node.File(); orm.Noted(c.Scan, rival{f}, func() bool { return usesRival(c.Scan, f) }) {
		return nil
	}
	if first := c.Arg(0, ""); first != nil && strings.HasPrefix(c.Extern(first), "drizzle-orm") {
		return nil
	}
	isConnection := func(n *ir.Node) bool {
		name := strings.ToLower(strings.Trim(n.ShortName(), "_#$"))
		return (strings.HasSuffix(name, "knex") || orm.Among(name, "db database trx tx transaction")) && !strings.HasPrefix(c.Extern(n), "drizzle-orm") && fluent.IsUntyped(c.Scan, n)
	}
	connection := &orm.Value{Kind: orm.Handle, Doubt: orm.ByName}
	if first := c.Arg(0, ""); first != nil && first.Kind != ir.Declared && isConnection(callee) {
		return builder.Invoke(c, connection)
	}
	if callee.Kind != ir.Member {
		return nil
	}
	switch on := callee.Kids[0]; {
	case orm.Among(c.Name, "select from table into insert with withRecursive withSchema count distinct batchInsert transaction raw ref queryBuilder") && isConnection(on):
		return builder.Method(c.With(connection))
	case c.Name == "query" && len(c.Node.Args()) == 0 && fluent.IsUntyped(c.Scan, on), c.Name == "$query", c.Name == "$relatedQuery":
		return orm.Building(nil, orm.ByName)
	case on.Kind == ir.Var && orm.Among(on.Text, "q qb query builder queryBuilder") && fluent.IsUntyped(c.Scan, on):
		if rule, _ := c.Rules().Find(c.Name, len(c.Node.Args()), orm.Builder); rule != nil && (rule.Do != "" && rule.Do != "delete" || strings.HasSuffix(c.Name, "Join")) {
			return builder.Method(c.With(orm.Building(nil, orm.ByName)))
		}
	}
	return nil
}

func batchInsert(c *orm.Call) {
	c = c.Start(builder.Table(c.Scan, c.TextOf(c.Arg(0, ""), "")))
	c.Insert(statement.Insert, builder.Written(c, c.Arg(1, "")), false)
}

// transaction gives a callback its connection. With entities listed first, the callback is given those instead.
func transaction(c *orm.Call) *orm.Value {
	given := &orm.Value{Kind: orm.Handle, Doubt: c.On.Doubt}
	if first := c.ValueOf(c.Arg(0, "")); first.Is(orm.Class) {
		given = first
	}
	c.Bind(given, c.Node.Args()...)
	return &orm.Value{}
}

// marks tells how the connections that a file sets up respell names. Without a manifest, an import shows that Knex is used.
func marks(text []byte, f *ir.File) (words []string) {
	has := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	if (has("knex") || has("objection")) && len(f.ImportsOf([]string{"knex", "objection"})) > 0 {
		words = append(words, "knex.code")
	}
	switch {
	case has("wrapIdentifier") || has("knex-stringcase") || has("knexIdentifierMapping") || has("knexSnakeCaseMappers") && !has("knexSnakeCaseMappers()"):
		return append(words, fluent.Custom.Mark(builder.Name, f)...)
	case has("knexSnakeCaseMappers()"):
		return append(words, fluent.SnakeCase.Mark(builder.Name, f)...)
	case has("knex({") || has("Knex({") || has(`knex")({`) || has(`knex')({`):
		if !has("...") {
			return append(words, fluent.AsWritten.Mark(builder.Name, f)...)
		}
	}
	return words
}
