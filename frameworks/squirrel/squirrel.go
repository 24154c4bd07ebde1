// Package squirrel is the Go code for the query builder squirrel, whose methods orm.yaml lists. A builder counts as a
// statement from the call that begins it, since other code often runs it.
//
// It imports schema/orm and statement, and internal packages. A predicate that is not read leaves its use open.
package squirrel

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Library is squirrel, for the ORM engine.
var Library = &orm.Library{
	Name: "squirrel", Define: func(*orm.Scan, *orm.Entity) bool { return false }, Typed: typed, Function: function,
	Conditions: func(c *orm.Call, args []*ir.Node) { withArguments(c, args, orm.AsCondition) }, Columns: expressions,
}

// Hooks are what the rules in orm.yaml name.
var Hooks = model.Hooks{
	"squirrel.begin": begin, "squirrel.table": table, "squirrel.derived": derived, "squirrel.join": join,
	"squirrel.columns": columns, "squirrel.set": set, "squirrel.values": values, "squirrel.around": around,
}

const module = "github.com/Masterminds/squirrel."

var verbs = map[string]statement.Verb{
	"Select": statement.Select, "Insert": statement.Insert, "Replace": statement.Merge, "Update": statement.Update, "Delete": statement.Delete,
}

// member returns what follows the package in an outside name of squirrel's, or "".
func member(name string) string {
	if rest, ours := strings.CutPrefix(name, module); ours {
		return rest
	}
	return ""
}

func typed(s *orm.Scan, v resolve.Value) *orm.Value {
	switch name := member(v.Name); {
	case v.Kind != resolve.Extern:
		return nil
	case s.Rules().Declares(orm.Builder, name):
		return orm.Handed(nil, verbs[strings.TrimSuffix(name, "Builder")])
	case s.Rules().Declares(orm.Handle, strings.NewReplacer(".PlaceholderFormat()", "", ".RunWith()", "").Replace(name)):
		return &orm.Value{Kind: orm.Handle}
	default:
		return nil
	}
}

// function interprets the package's Select, Insert and so on, and those of a StatementBuilderType that is embedded.
func function(c *orm.Call) *orm.Value {
	if _, begins := verbs[c.Name]; !begins || c.Node.Kind != ir.Call {
		return nil
	}
	if fn := c.Value(c.Node.Kids[0]); fn.Kind == resolve.Extern && strings.TrimPrefix(member(fn.Name), "StatementBuilderType.") == c.Name {
		return begin(c.With(&orm.Value{Kind: orm.Handle, Doubt: fn.Doubt}))
	}
	return nil
}

func begin(c *orm.Call) *orm.Value {
	verb := verbs[c.Name]
	c = c.Begin(nil, verb)
	// Code that is handed the builder may join the table that a column belongs to.
	c.Query.Loose = verb == statement.Select && !c.IsFollowedBy("Query QueryContext QueryRow QueryRowContext Scan ScanContext ToSql MustSql")
	if verb == statement.Select {
		c.End(verb)
		expressions(c, c.Node.Args(), orm.AsResults)
		return c.On
	}
	if name := c.Constant(c.Arg(0, "")); name.Kind != eval.String || name.Text != "" {
		c.FromSQL(name, true)
	}
	if !inserts(c) {
		c.End(verb)
		return c.On
	}
	c.Query.Inserted = c.Insert(verb, nil, !c.IsFollowedBy("Columns SetMap") || !c.IsFollowedBy("Values Select SetMap"))
	c.Query.Inserted.AllWritten = c.IsFollowedBy("Values Select") && !c.IsFollowedBy("Columns SetMap") && c.IsFollowedBy("Exec ExecContext ToSql")
	return c.On
}

func inserts(c *orm.Call) bool {
	return c.Query.Does == statement.Insert || c.Query.Does == statement.Merge
}

func table(c *orm.Call) *orm.Value {
	if c.Name == "From" && c.Query.Does == statement.Update {
		c.FromSQL(c.Constant(c.Arg(0, "")), false)
		return c.On
	}
	if c.Query.Main().Table != nil { // builders are values: the first one keeps its table
		c = c.With(c.On.Detached())
		c.End(c.Query.Does).Open = true
	}
	c.FromSQL(c.Constant(c.Arg(0, "")), true)
	return c.On
}

func derived(c *orm.Call) {
	source := c.Query.Main()
	if c.Query.Does == statement.Update {
		source = c.Query.Join(&orm.Source{})
	}
	source.Derived, source.Alias = true, c.TextOf(c.Arg(1, ""), "")
	c.ValueOf(c.Arg(0, ""))
}

func join(c *orm.Call) {
	before := "JOIN "
	if c.Name == "JoinClause" {
		before = ""
	}
	c.JoinSQL(before, c.Constant(c.Arg(0, "")))
	operands(c, c.Node.Args()[min(1, len(c.Node.Args())):])
}

func columns(c *orm.Call) {
	switch {
	case inserts(c):
		for _, n := range c.Node.Args() {
			if n.Kind == ir.Spread {
				n = n.Kids[0]
			}
			for _, list := range orm.Texts(c.Constant(n)) {
				c.Fill(names(list)...)
			}
		}
	case c.Name == "Column":
		withArguments(c, c.Node.Args(), orm.AsResults)
	default:
		expressions(c, c.Node.Args(), orm.AsResults)
	}
}

// names parts a text such as `id, "order"`, which squirrel puts in the statement as it is.
func names(list string) []string {
	return strings.Split(strings.NewReplacer(`"`, "", "`", "", " ", "", "\n", "", "\t", "").Replace(list), ",")
}

func set(c *orm.Call) {
	given := []string{c.TextOf(c.Arg(0, ""), "")}
	if c.Name == "SetMap" {
		given = orm.Keys(c.Constant(c.Arg(0, "")))
		if n := c.Arg(0, ""); n != nil && n.Kind == ir.Map {
			operands(c, n.Items())
		}
	} else {
		operands(c, c.Node.Args())
	}
	for _, list := range given {
		if inserts(c) {
			c.Fill(names(list)...)
			continue
		}
		for _, name := range names(list) {
			c.End(statement.Update)
			c.Mention(eval.Str(name), true)
		}
	}
}

func values(c *orm.Call) {
	for _, n := range c.Node.Args() {
		c.ValueOf(n)
	}
}

// around reads the SQL that goes before or after the statement. A WITH clause is SQL of its own, and is read as that.
func around(c *orm.Call) {
	v := c.Constant(c.Arg(0, ""))
	if operands(c, c.Node.Args()[min(1, len(c.Node.Args())):]); !c.TailSQL(v) {
		c.Use(c.Query.Main()).Open, c.Query.Loose = true, true
	}
}
