package alembic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// tableOf returns the table that an argument names, in the schema that the call gives.
func (h *host) tableOf(c builder.Made, position int, name string) string {
	schema := cmp.Or(h.Option(c, -1, "schema"), h.Option(c, -1, "source_schema"))
	return strings.TrimPrefix(schema+"."+h.Text(c.Arg(position, name)), ".")
}

// tablePosition says where an operation takes its table, which the same operation of a batch leaves out.
func tablePosition(operation string) int {
	if strings.HasSuffix(operation, "_index") || strings.HasSuffix(operation, "_constraint") || strings.HasSuffix(operation, "_key") {
		return 1
	}
	return 0
}

// operate applies a function of alembic.op, or a method of a batch.
func (h *host) operate(name string, c builder.Made, in *batch) (result eval.Value) {
	h.leaveAutocommit(c.Node)
	switch name {
	case "f":
		if v := c.Arg(0, "name"); v.Proven() && len(v.Text) > h.longestName() {
			return eval.Str(h.shortened(v.Text))
		}
		return c.Arg(0, "name")
	case "inline_literal":
		return c.Arg(0, "value")
	case "bulk_insert":
		if at := h.Place(c.Node); h.OnTrial() {
			h.runQuery(query{verb: "insert", on: builder.MadeOf(c.Arg(0, "table"))}, h.Rows(c.Arg(1, "rows"), at), at)
		}
		return result
	case "get_bind", "get_context":
		return eval.Own(bind{})
	case "execute":
		h.execute(c.Arg(0, "sqltext"), c)
		return result
	}
	if in != nil {
		own := *c.Call
		if position := tablePosition(name); len(own.Args) >= position {
			own.Args = slices.Insert(slices.Clone(own.Args), position, eval.Str(in.table))
		} else {
			own.Named = append(slices.Clone(own.Named), eval.Entry{Key: eval.Str("table_name"), Value: eval.Str(in.table)})
		}
		c.Call = &own
	}
	h.Nested(func() {
		if c.Open {
			h.Unsure("its arguments are not known in full")
		}
		table := h.subject(name, c)
		h.checkOperation(name, table, c, in)
		if result = builder.Make(c.Call); name == "batch_alter_table" {
			result = eval.Own(batch{table, h.Option(c, 2, "recreate") == "never"})
		} else if !h.Tool.Model.Types["op"].Inert.Has(name) {
			h.Directly(!h.rebuilds(in), func() { h.change(name, table, c, in) })
		}
	})
	return result
}

func (h *host) change(name, table string, c builder.Made, in *batch) {
	if strings.HasPrefix(name, "create_") {
		h.checkName(c.Arg(0, "name"), h.Place(c.Node))
		h.checkLists(name, c)
	}
	if rule, ok := h.Action("op", name, c.Call).(*builder.Change); ok {
		h.Change(rule, table, c.Call)
	} else if !h.onTable(name, table, c, in) {
		h.DoubtTable(table, "the operation "+name+" is not understood", h.Place(c.Node))
	}
}

// subject returns the table that an operation is on.
func (h *host) subject(operation string, c builder.Made) string {
	for _, name := range [...]string{"table_name", "source_table", "old_table_name", "tablename"} {
		if _, given := c.Given(tablePosition(operation), name); given {
			return h.tableOf(c, tablePosition(operation), name)
		}
	}
	for _, t := range h.Catalog.Tables {
		if operation == "drop_index" && t.Index(c.Arg(0, "index_name").Text) != nil {
			return t.String()
		}
	}
	return eval.Hole
}

func (h *host) onTable(name, table string, c builder.Made, in *batch) bool {
	at, t := h.Place(c.Node), h.Table(table)
	lacks := func(column string) bool { return t != nil && column != eval.Hole && t.Column(column) == nil }
	switch name {
	case "create_table":
		if t == nil || !h.Switch(c, "if_not_exists", false) {
			h.createTable(table, c.Args[min(1, len(c.Args)):], at)
		}
	case "add_column":
		column, keys := h.column(table, builder.MadeOf(c.Arg(1, "column")))
		if h.Switch(c, "if_not_exists", false) && !lacks(column.Name) {
			break
		}
		column.NotNull, column.Primary = column.NotNull || column.Primary, false
		h.checkAdded(keys, in)
		if kind := builder.MadeOf(typeOf(builder.MadeOf(c.Arg(1, "column")))); isEnum(kind) {
			h.needEnum(kind, at)
		}
		h.AddColumn(table, column)
		for _, k := range keys {
			h.AddKey(table, k)
		}
	case "alter_column":
		h.alterColumn(table, h.Text(c.Arg(1, "column_name")), c)
	default:
		return false
	}
	return true
}

func (h *host) alterColumn(table, name string, c builder.Made) {
	at, newName := h.Place(c.Node), cmp.Or(h.Option(c, -1, "new_column_name"), name)
	kind, retypes := c.Given(-1, "type_")
	_, nullifies := c.Given(2, "nullable")
	nullable := nullifies && h.Flag(c.Arg(2, "nullable"))
	fill, refills := c.Lookup(-1, "server_default")
	refills = refills && (fill.Kind != eval.Bool || fill.Text != "false")
	if h.Dialect == catalog.SQLite && h.Direct && (retypes || nullifies || refills) {
		h.Reject(at, useBatch, "SQLite has no ALTER COLUMN, which alter_column generates outside a batch")
		h.Direct = false
	}
	if !retypes && !nullifies && !refills && newName == name {
		h.Reads(table, []string{name}, at)
	}
	if retypes && isEnum(builder.MadeOf(kind)) {
		h.needEnum(builder.MadeOf(kind), at)
	}
	_, comments := c.Given(-1, "comment")
	_, typed := c.Given(-1, "existing_type")
	if h.Dialect == catalog.MySQL && (retypes || nullifies || newName != name || comments) {
		if !retypes && !typed {
			h.Reject(at, "add existing_type, and the column's other existing_ arguments", "alter_column needs the column's type on MySQL, which restates the whole column")
		}
		// MySQL restates the whole column, from what the call says that it was.
		if !retypes {
			kind = c.Arg(-1, "existing_type")
		}
		if !nullifies {
			nullable = h.Switch(c, "existing_nullable", true)
		}
		if !refills {
			fill, refills = c.Given(-1, "existing_server_default")
		}
		column := &builder.Column{Name: name, Type: h.sqlType(kind, 0), NotNull: !nullable, At: at}
		if column.Numbered = h.Switch(c, "autoincrement", h.Switch(c, "existing_autoincrement", false)); refills {
			column.Default = h.serverDefault(fill)
		}
		h.Redefine(table, column)
		retypes, nullifies, refills = false, false, false
	}
	if retypes {
		action := "TYPE " + cmp.Or(h.sqlType(kind, 0), eval.Hole)
		if using := h.Option(c, -1, "postgresql_using"); using != "" && h.Dialect == catalog.Postgres {
			action += " USING " + using
		}
		h.AlterColumn(table, name, action, at)
	}
	if nullifies {
		h.SetNotNull(table, name, !nullable, at)
	}
	if refills {
		h.SetDefault(table, name, h.serverDefault(fill), at)
	}
	h.RenameColumn(table, name, newName, at)
}
