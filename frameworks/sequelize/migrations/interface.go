// Package migrations follows Sequelize's query interface, which takes its tables, columns and keys as objects of options.
//
// It imports schema/migrate/builder. A method, a type or a default that it does not know puts the table in doubt.
package migrations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// Hooks are those that the model names.
var Hooks = model.Hooks{"sequelizeInterface": builder.Hook(method), "sequelizeTransaction": builder.Hook(transact), "sequelizeValue": builder.Hook(value)}

// call is one call on the query interface.
type call struct {
	*builder.Chain
	c  *eval.Call
	at catalog.Place
}

// inTransaction is what the chain keeps from a transaction's first statement until it ends.
type inTransaction struct{}

// transact follows sequelize.transaction, and the end of one that the code manages itself.
func transact(ch *builder.Chain, _ *builder.Part, c *eval.Call) (result eval.Value, known bool) {
	switch callback := c.Arg(max(len(c.Args)-1, 0), ""); {
	case ch.Recovering() && c.Name != "transaction":
		return result, true
	case c.Name == "rollback":
		ch.DoubtTable(eval.Hole, "it rolls its transaction back", ch.Place(c.Node))
	case c.Name == "commit":
	case callback.Kind == eval.Func:
		result = ch.M.Invoke(callback, ch.Link("transaction", nil))
	case len(c.Args) > 0 && callback.Kind != eval.Map:
		return result, false
	default: // the code ends it with commit
		return ch.Link("transaction", nil), true
	}
	ch.Commit()
	ch.Kept = nil
	return result, true
}

// method applies a call, in the transaction if it is given one.
func method(ch *builder.Chain, _ *builder.Part, c *eval.Call) (eval.Value, bool) {
	q := call{ch, c, ch.Place(c.Node)}
	_, within := c.Arg(max(len(c.Args)-1, 0), "").Field("transaction")
	switch within = within && (len(c.Args) > 3 || !strings.HasSuffix(c.Name, "Column") || c.Name == "removeColumn"); {
	case !ch.OnTrial():
	case within && ch.Kept == nil:
		if ch.Kept = (inTransaction{}); ch.Dialect != catalog.MySQL {
			ch.Begin("the call is given one", "leave transaction out of its options")
		}
	case !within && ch.Kept != nil:
		ch.Unchecked("a call outside the open transaction, which may wait for it", q.at)
		ch.Commit()
		ch.Kept = nil
	}
	switch c.Name {
	case "describeTable":
		return q.describe(), true
	case "showAllTables", "showIndex", "showConstraint", "getForeignKeyReferencesForTable", "getForeignKeysForTables", "select", "rawSelect", "escape", "quoteIdentifier":
		ch.Unchecked("the call "+c.Name, q.at)
		return eval.Value{}, true
	}
	return eval.Value{}, q.apply()
}

// options reads those that the call may be given at a position.
func (q call) options(position int) builder.Attributes {
	if v, given := q.c.Lookup(position, ""); given && v.Kind != eval.Null {
		return q.Options(v)
	}
	return q.NoAttributes()
}

func (q call) text(position int) string { return q.Text(q.c.Arg(position, "")) }

// tableName spells a table that is given by its name, or as an object with its schema.
func (q call) tableName(v eval.Value) string {
	if v.Kind != eval.Map {
		return q.Text(v)
	}
	o := q.Options(v)
	return qualified(o.Text("schema"), cmp.Or(o.Text("tableName"), eval.Hole))
}

func qualified(schema, name string) string { return strings.TrimPrefix(schema+"."+name, ".") }

func unqualified(table string) string { return table[strings.IndexByte(table, '.')+1:] }

func (q call) table() string { return q.tableName(q.c.Arg(0, "")) }

// describe answers code that asks which columns a table has.
func (q call) describe() eval.Value {
	table := q.table()
	if q.Reads(table, nil, q.at); q.Has(table, nil).Text != "true" {
		return eval.Value{}
	}
	var names []string
	for _, c := range q.Table(table).Columns {
		names = append(names, c.Name)
	}
	return eval.Own(builder.Fields(func(name string) eval.Value {
		if slices.Contains(names, name) {
			return q.M.Map(eval.Entry{Key: eval.Str("name"), Value: eval.Str(name)})
		}
		return eval.Value{Kind: eval.Null}
	}))
}

// apply reports whether it knew the method.
func (q call) apply() bool {
	// On SQLite, Sequelize makes a table again for any change but a new column or index.
	q.Direct = !slices.Contains([]string{"removeColumn", "renameColumn", "changeColumn", "addConstraint", "removeConstraint"}, q.c.Name)
	switch q.c.Name {
	case "query":
		o, sql := q.options(1), q.c.Arg(0, "")
		if o.All(); (o.Has("replacements") || o.Has("bind")) && builder.Defines(sql.Text) {
			q.Unsure("its replacements are not followed")
		}
		q.Send(sql, q.c)
	case "createTable":
		q.createTable(qualified(q.options(2).Text("schema"), q.table()), q.options(2))
	case "dropTable":
		q.DropTable(q.table(), true, q.options(1).Is("cascade") || q.options(1).Is("force"), q.at)
	case "renameTable":
		q.RenameTable(q.table(), q.tableName(q.c.Arg(1, "")), q.at)
	case "createSchema":
		q.Statement("CREATE SCHEMA IF NOT EXISTS "+q.Dialect.Quote(q.text(0)), q.at)
	case "addColumn":
		q.addColumn(q.table())
	case "changeColumn":
		q.changeColumn(q.table())
	case "removeColumn":
		q.removeColumn(q.table(), q.text(1))
	case "renameColumn":
		q.RenameColumn(q.table(), q.text(1), q.text(2), q.at)
	case "addIndex":
		q.addIndex(q.table())
	case "removeIndex":
		q.removeIndex(q.table(), q.c.Arg(1, ""))
	case "addConstraint":
		q.addConstraint(q.table())
	case "removeConstraint":
		q.DropKey(q.table(), builder.KeyKind(q.Pick("", string(q.KindOf(q.table(), q.text(1))), "")), q.text(1), q.at)
	default:
		return false
	}
	return true
}

func (q call) createTable(table string, o builder.Attributes) {
	if q.Table(table) != nil { // Sequelize says IF NOT EXISTS
		o.All()
		q.options(1).All()
		return
	}
	var columns []*builder.Column
	var keys []*builder.Key
	for _, e := range q.options(1).All() {
		column, key := q.column(table, q.Text(e.Key), e.Value)
		if columns = append(columns, column); key != nil {
			keys = append(keys, key)
		}
	}
	if unique, given := o.Get("uniqueKeys"); given {
		for _, e := range q.Options(unique).All() {
			keys = append(keys, &builder.Key{Kind: builder.Unique, Name: q.Pick("", e.Key.Text, ""), Columns: q.Options(e.Value).Texts("fields"), At: q.at})
		}
	}
	primary := builder.JoinPrimary(columns, q.at)
	for _, c := range columns {
		c.NotNull = c.NotNull || primary != nil && slices.Contains(primary[0].Columns, c.Name)
	}
	q.CreateTable(table, columns, append(primary, keys...), q.at)
}

func (q call) addColumn(table string) {
	column, key := q.column(table, q.text(1), q.c.Arg(2, ""))
	if key != nil && q.Dialect != catalog.MySQL {
		column.Extra += q.References(key)
	}
	if q.AddColumn(table, column); key != nil && q.Dialect == catalog.MySQL {
		key.Name = unqualified(table) + "_" + column.Name + "_foreign_idx"
		q.AddKey(table, key)
	}
}

// removeColumn first drops the column's foreign keys on MySQL, as Sequelize does.
func (q call) removeColumn(table, column string) {
	if t := q.Table(table); t != nil && q.Dialect == catalog.MySQL {
		for _, k := range slices.Clone(t.ForeignKeys) {
			if slices.Contains(k.Columns, column) {
				q.DropKey(table, builder.Foreign, k.Name, q.at)
			}
		}
	}
	q.DropColumns(table, []string{column}, false, q.at)
}

// changeColumn restates a column. With references, Sequelize adds the key and leaves most of the column as it is.
func (q call) changeColumn(table string) {
	c, key := q.column(table, q.text(1), q.c.Arg(2, ""))
	unique := c.Unique
	switch c.Unique, c.Primary = false, false; {
	case q.Dialect == catalog.MySQL && key != nil:
	case q.Dialect != catalog.Postgres || c.Type == "" || strings.Contains(c.Type+c.Default, eval.Hole):
		q.Redefine(table, c)
	default:
		if c.NotNull || key == nil {
			q.SetNotNull(table, c.Name, c.NotNull, q.at)
		}
		if c.Default != "" || key == nil {
			q.SetDefault(table, c.Name, c.Default, q.at)
		}
		if c.Numbered {
			q.Unchecked("autoIncrement on a column that is changed", q.at)
		}
		if strings.Contains(c.Type, `"enum_`) {
			c.Type += " USING (" + q.Dialect.Quote(c.Name) + "::" + c.Type + ")"
		}
		if key == nil {
			q.AlterColumn(table, c.Name, "TYPE "+c.Type, q.at)
		}
	}
	if unique && (key == nil || q.Dialect == catalog.SQLite) {
		q.AddKey(table, &builder.Key{Kind: builder.Unique, Columns: []string{c.Name}, At: q.at})
	}
	if key != nil {
		q.AddKey(table, key)
	}
}
