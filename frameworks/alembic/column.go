package alembic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

func (h *host) createTable(table string, items []eval.Value, at catalog.Place) {
	var columns []*builder.Column
	var keys []*builder.Key
	primary, declarations := &builder.Key{Kind: builder.Primary, At: at}, map[string]builder.Made{}
	for _, item := range items {
		made := builder.MadeOf(item)
		if made.Short() != "Column" {
			if k := h.constraint(made); k != nil && k.Kind == builder.Primary {
				primary = k
			} else if k != nil {
				keys = append(keys, k)
			}
			continue
		}
		if kind := builder.MadeOf(typeOf(made)); isEnum(kind) && h.makesType(kind) {
			h.createEnum(kind, h.enums[h.enumName(kind)], at)
			h.enums[h.enumName(kind)] = true
		}
		c, own := h.column(table, made)
		if c.Primary && !slices.Contains(primary.Columns, c.Name) {
			primary.Columns = append(primary.Columns, c.Name)
		}
		c.Primary, columns, keys, declarations[c.Name] = false, append(columns, c), append(keys, own...), made
	}
	for _, c := range columns {
		if slices.Contains(primary.Columns, c.Name) {
			c.NotNull, c.Numbered = true, h.isNumbered(c, declarations[c.Name], primary, keys)
		}
	}
	if len(primary.Columns) > 0 {
		keys = slices.Insert(keys, 0, primary)
	}
	h.CreateTable(table, columns, keys, at)
}

// isNumbered reports whether SQLAlchemy has the database number a column of the primary key. SQLite's INTEGER needs no telling.
func (h *host) isNumbered(c *builder.Column, made builder.Made, primary *builder.Key, keys []*builder.Key) bool {
	if kind, _, _ := strings.Cut(strings.ToLower(c.Type), " "); !strings.HasSuffix(kind, "int") && kind != "integer" ||
		h.Dialect == catalog.SQLite || c.Default != "" || c.Extra != "" {
		return false
	}
	if asked := made.Arg(-1, "autoincrement"); asked.Kind == eval.Bool {
		return h.Flag(asked)
	}
	_, filled := made.Given(-1, "default")
	return len(primary.Columns) == 1 && !filled &&
		!slices.ContainsFunc(keys, func(k *builder.Key) bool { return k.Kind == builder.Foreign && slices.Contains(k.Columns, c.Name) })
}

// constraint reads a constraint or an index among a table's parts. It returns nil for one that adds no key.
func (h *host) constraint(c builder.Made) *builder.Key {
	rule, known := h.Action("table_part", c.Short(), c.Call).(*builder.Change)
	switch {
	case h.Tool.Model.Types["table_part"].Inert.Has(c.Short()):
		h.Unchecked("an exclusion constraint", h.Place(c.Node))
		return nil
	case c.Short() == "PrimaryKeyConstraint" && len(c.Args) == 0:
		return nil
	case !known:
		h.Unsure("a part of the table is not understood")
		return nil
	case rule.Key == "foreign" && h.Switch(c, "use_alter", false) && h.Dialect != catalog.SQLite: // CREATE TABLE leaves it out, and nothing adds it
		return nil
	}
	h.CheckArguments(c.Short(), c.Call)
	h.checkName(c.Arg(-1, "name"), h.Place(c.Node))
	k := h.NewKey(rule, c.Call)
	if k.Kind == builder.Foreign {
		h.refer(k, h.Texts(c.Arg(1, "refcolumns")), c)
	} else if (k.Kind == builder.Unique || k.Kind == builder.Primary) && c.Arg(0, "").Kind == eval.List {
		h.Reject(k.At, "leave out the brackets", "%s takes each column as an argument, and no list", c.Short())
	}
	return k
}

// refer makes a key a foreign one, to columns that are spelt table.column.
func (h *host) refer(k *builder.Key, targets []string, c builder.Made) {
	k.Kind = builder.Foreign
	for _, target := range targets {
		dot := strings.LastIndexByte(target, '.')
		k.Table, k.References = cmp.Or(target[:max(dot, 0)], eval.Hole), append(k.References, target[dot+1:])
	}
	k.OnDelete, k.OnUpdate = h.Option(c, -1, "ondelete"), h.Option(c, -1, "onupdate")
}

func typeOf(column builder.Made) eval.Value {
	if v, given := column.Given(-1, "type_"); given {
		return v
	}
	return column.Arg(1, "")
}

// column reads a Column, and the keys that it brings.
func (h *host) column(table string, made builder.Made) (c *builder.Column, keys []*builder.Key) {
	if made.Open || made.Short() != "Column" {
		h.Unsure("a column is not known in full")
	}
	c = &builder.Column{Name: h.Text(made.Arg(0, "name")), Primary: h.Switch(made, "primary_key", false), NotNull: !h.Switch(made, "nullable", true), At: h.Place(made.Node)}
	h.CheckArguments("Column", made.Call)
	extras := made.Args[min(1, len(made.Args)):]
	if fill, given := made.Given(-1, "server_default"); given {
		extras = append(slices.Clone(extras), builder.Make(&eval.Call{Name: "DefaultClause", Args: []eval.Value{fill}}))
	}
	if builder.MadeOf(typeOf(made)).Short() != "ForeignKey" {
		c.Type = h.sqlType(typeOf(made), 0)
	}
	for _, extra := range extras {
		keys = append(keys, h.refine(c, builder.MadeOf(extra))...)
	}
	own := &builder.Key{Kind: builder.Index, Name: h.shortened("ix_" + strings.ReplaceAll(table, ".", "_") + "_" + c.Name), Columns: []string{c.Name}, At: c.At}
	switch unique, indexed := h.Switch(made, "unique", false), h.Switch(made, "index", false); {
	case unique && indexed:
		own.Kind = builder.UniqueIndex
	case unique:
		own.Kind, own.Name = builder.Unique, ""
	case !indexed:
		return c, keys
	}
	return c, append(keys, own)
}

// refine applies one of a Column's positional arguments.
func (h *host) refine(c *builder.Column, extra builder.Made) []*builder.Key {
	switch extra.Short() {
	case "ForeignKey":
		h.CheckArguments("ForeignKey", extra.Call)
		k := &builder.Key{Name: h.Option(extra, -1, "name"), Columns: []string{c.Name}, At: c.At}
		h.refer(k, h.Texts(extra.Arg(0, "column")), extra)
		if t := h.Table(k.Table); c.Type == "" && t != nil && len(k.References) > 0 && t.Column(k.References[0]) != nil {
			c.Type = t.Column(k.References[0]).Type.Spelling
		}
		return []*builder.Key{k}
	case "CheckConstraint":
		return []*builder.Key{h.constraint(extra)}
	case "DefaultClause":
		c.Default = h.serverDefault(extra.Arg(0, "arg"))
	case "Computed":
		c.Generated, c.Stored = h.expression(extra.Arg(0, "sqltext")), h.Switch(extra, "persisted", h.Dialect == catalog.Postgres)
	case "Identity":
		if c.Extra = h.Pick("GENERATED BY DEFAULT AS IDENTITY", "", ""); h.Switch(extra, "always", false) {
			c.Extra = h.Pick("GENERATED ALWAYS AS IDENTITY", "", "")
		}
	}
	return nil
}

// expression spells SQL that is given as text or built by SQLAlchemy.
func (h *host) expression(v eval.Value) string {
	switch made := builder.MadeOf(v); {
	case v.Kind == eval.String:
		return h.Text(v)
	case made.Short() == "text", made.Short() == "literal_column":
		return h.Text(made.Arg(0, "text"))
	case made.Short() == "true", made.Short() == "false":
		return h.Literal(eval.Boolean(made.Short() == "true"))
	case made.Short() == "now", made.Short() == "current_timestamp":
		return "CURRENT_TIMESTAMP"
	case made.Short() == "current_date":
		return "CURRENT_DATE"
	case strings.Contains(made.Name, ".func.") && len(made.Args)+len(made.Named) == 0:
		return made.Short() + "()"
	default:
		return builder.Computed
	}
}

func (h *host) serverDefault(v eval.Value) string {
	switch name := builder.MadeOf(v).Short(); {
	case v.Kind == eval.Number, v.Kind == eval.Bool:
		h.Reject(h.Place(v.Node), `write it as a string, or as sa.text("...") or sa.false()`, "SQLAlchemy takes no number or boolean for server_default")
		return h.Literal(v)
	case v.Kind != eval.Hosted:
		return h.Literal(v)
	case name == "null":
		return ""
	case name == "FetchedValue":
		h.Unsure("something that the revision does not describe fills a column")
		return ""
	}
	// SQLAlchemy puts a call in parentheses for the servers that need them.
	sql := h.expression(v)
	if lower := strings.ToLower(sql); h.Dialect != catalog.Postgres && strings.Contains(sql, "(") && !strings.ContainsAny(sql[:1], "('") &&
		(h.Dialect == catalog.SQLite || !strings.HasPrefix(lower, "current_timestamp") && !strings.HasPrefix(lower, "now(")) {
		return "(" + sql + ")"
	}
	return sql
}
