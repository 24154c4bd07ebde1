// Package migrations holds the calls of Knex's schema builder that its model cannot describe as data.
//
// It imports schema/migrate/builder. An argument that it does not know puts the table in doubt.
package migrations

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// Hooks are those that the model names.
var Hooks = model.Hooks{
	"knexRaw": builder.Hook(raw), "knexFunction": builder.Hook(function), "knexTime": builder.Hook(timeColumn),
	"knexTimestamps": builder.Hook(timestamps), "knexEnum": builder.Hook(enum), "knexIncrements": builder.Hook(increments),
}

// raw sends a statement. Anything else, such as a default, becomes SQL that is not to be quoted.
func raw(ch *builder.Chain, _ *builder.Part, c *eval.Call) (eval.Value, bool) {
	sql := c.Arg(0, "")
	if len(c.Args) > 1 {
		sql = bind(ch, sql, c.Args[1])
	}
	verb := append(strings.Fields(strings.ToLower(sql.Options()[0].Text)), "")[0]
	changes := builder.Defines(sql.Options()[0].Text) || slices.Contains(strings.Fields("create alter drop insert update delete truncate do comment set call grant revoke pragma"), verb)
	perhaps := sql.Kind != eval.String || strings.HasPrefix(verb, eval.Hole) || slices.Contains([]string{"select", "with", "--", "/*"}, verb)
	if fate := builder.FateOf(c.Node); !changes && fate != builder.Awaited && (fate != builder.Returned || !perhaps) {
		if fate == builder.Returned {
			ch.Unchecked("SQL that may be a statement or an expression", ch.Place(c.Node))
		}
		return eval.Own(builder.Raw{SQL: sql}), true
	}
	ch.Awaited(c)
	ch.Send(sql, c)
	if builder.Continues(c.Node) { // knex.schema.raw goes on with the chain
		return c.Receiver, true
	}
	return eval.Value{}, true
}

// bind puts the bindings into SQL: a name for each ??, and a constant for each ?.
func bind(ch *builder.Chain, sql, bindings eval.Value) eval.Value {
	text, known := sql.Known()
	if bindings.Kind == eval.Map || !known {
		ch.Options(bindings).All()
		ch.Unsure("its bindings are not followed")
		return sql
	}
	var parts []eval.Value
	for _, v := range ch.Several(bindings) {
		before, after, found := strings.Cut(text, "?")
		if !found {
			break
		}
		value := "?"
		if name, isName := strings.CutPrefix(after, "?"); isName {
			value, after = strings.ReplaceAll(ch.Dialect.Quote(ch.Text(ch.Sent(v))), ".", ch.Pick(`"."`, "`.`", `"."`)), name
		} else if builder.Defines(sql.Text) {
			ch.Unchecked("a bound value in DDL", ch.Place(sql.Node))
			value = ch.Literal(v)
		} else if v.Kind == eval.Hosted || !strings.Contains(strings.TrimSpace(sql.Text), " ") {
			value = ch.Literal(v)
		}
		parts, text = append(parts, eval.Str(before+value)), after
	}
	bound := ch.M.Concat(append(parts, eval.Str(text))...)
	bound.Likely = sql.Likely
	return bound
}

// function spells knex.fn.now and knex.fn.uuid.
func function(ch *builder.Chain, _ *builder.Part, c *eval.Call) (eval.Value, bool) {
	sql := "CURRENT_TIMESTAMP"
	if c.Name == "uuid" {
		sql = ch.Pick("(gen_random_uuid())", "(UUID())", builder.Computed)
	} else if len(c.Args) > 0 {
		sql += "(" + ch.Text(c.Args[0]) + ")"
	}
	return eval.Own(builder.Raw{SQL: eval.Str(sql)}), true
}

func column(ch *builder.Chain, table *builder.Part, c *eval.Call, name eval.Value, kind string) *builder.Part {
	p := ch.Add(table, "column", c)
	p.Set("name", name)
	p.Set("type", eval.Str(kind))
	return p
}

// timeColumn adds a datetime or a timestamp. PostgreSQL's has a zone unless it is asked not to.
func timeColumn(ch *builder.Chain, table *builder.Part, c *eval.Call) (eval.Value, bool) {
	kind, zoned := strings.ToLower(c.Name), true
	precision, precise := c.Lookup(2, "")
	switch given, ok := c.Lookup(1, ""); {
	case !ok:
	case given.Kind == eval.Map:
		o := ch.Options(given)
		zoned = !o.Has("useTz") || o.Is("useTz")
		precision, precise = o.Get("precision")
	case ch.Dialect == catalog.Postgres:
		zoned = !ch.Flag(given)
	default:
		precision, precise = given, given.Kind == eval.Number
	}
	if !zoned {
		kind = ch.Pick("zoneless", kind, kind)
	}
	p := column(ch, table, c, c.Arg(0, ""), kind)
	if precise {
		p.Set("length", precision)
	}
	return ch.Link("column", p), true
}

// timestamps adds or drops the columns for the times of creation and change.
func timestamps(ch *builder.Chain, table *builder.Part, c *eval.Call) (eval.Value, bool) {
	flag := func(position int, name string) bool {
		if c.Arg(0, "").Kind == eval.Map {
			return ch.Options(c.Args[0]).Is(name)
		}
		return position < len(c.Args) && ch.Flag(c.Args[position])
	}
	drops, names, kind := c.Name == "dropTimestamps", []string{"created_at", "updated_at"}, "datetime"
	if drops && flag(0, "") || !drops && flag(2, "useCamelCase") {
		names = []string{"createdAt", "updatedAt"}
	}
	if drops {
		ch.Add(table, "drop_columns", c).Set("columns", ch.Strings(names))
		return c.Receiver, true
	}
	if flag(0, "useTimestamps") {
		kind = "timestamp"
	}
	filled := flag(1, "defaultToNow")
	for _, name := range names {
		if p := column(ch, table, c, eval.Str(name), kind); filled {
			p.Set("not_null", eval.Boolean(true))
			p.Set("default", eval.Own(builder.Raw{SQL: eval.Str("CURRENT_TIMESTAMP")}))
		}
	}
	return eval.Value{}, true
}

func enum(ch *builder.Chain, table *builder.Part, c *eval.Call) (eval.Value, bool) {
	o := ch.NoAttributes()
	if len(c.Args) > 2 {
		o = ch.Options(c.Args[2])
	}
	native, exists, name := o.Is("useNative"), o.Is("existingType"), o.Text("enumName")
	if o.Has("schemaName") {
		ch.Unsure("the schema of its enum is not followed")
	}
	p := column(ch, table, c, c.Arg(0, ""), "")
	if p.Set("values", c.Arg(1, "")); native && ch.Dialect == catalog.Postgres {
		p.Set("enum_type", eval.Str(name))
		p.Set("enum_exists", eval.Boolean(exists))
	}
	return ch.Link("column", p), true
}

// increments adds a numbered column, which is the primary key unless the table names another.
func increments(ch *builder.Chain, table *builder.Part, c *eval.Call) (eval.Value, bool) {
	name, kind := eval.Str("id"), "integer"
	if given, ok := c.Lookup(0, ""); ok && given.Kind != eval.Null {
		name = given
	}
	if c.Name != "increments" {
		kind = "bigint"
	}
	primary := len(c.Args) < 2 || ch.Options(c.Args[1]).Is("primaryKey") || ch.Dialect == catalog.SQLite
	if !primary && ch.Dialect == catalog.MySQL {
		ch.Unsure("Knex numbers a column that is no key in a later statement")
	}
	p := column(ch, table, c, name, kind)
	for _, flag := range []string{"numbered", "not_null", "unsigned"} {
		p.Set(flag, eval.Boolean(true))
	}
	p.Set("usual_primary", eval.Boolean(primary))
	return ch.Link("serial", p), true
}
