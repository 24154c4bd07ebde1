package embedded

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/code"
)

// expression is SQL that pgm.func keeps from being quoted.
type expression string

// pgCall is one call on node-pg-migrate's builder.
type pgCall struct {
	*follower
	*eval.Call
	shorthands eval.Value
	at         catalog.Place
}

// pgBuilder knows the methods of node-pg-migrate's builder, given the shorthands that the migration exports.
func pgBuilder(shorthands eval.Value) func(*follower, *eval.Call) (eval.Value, bool) {
	return func(f *follower, c *eval.Call) (eval.Value, bool) {
		if c.Name == "func" {
			return eval.Own(expression(f.Text(c.Arg(0, "")))), true
		}
		p := pgCall{f, c, shorthands, f.Place(c.Node)}
		return eval.Value{}, p.onTable() || p.onKey() || p.onOther()
	}
}

func (p pgCall) table() string     { return p.tableName(p.Arg(0, "")) }
func (p pgCall) text(i int) string { return p.Text(p.Arg(i, "")) }

func (p pgCall) quoted(name string) string {
	return `"` + strings.ReplaceAll(name, ".", `"."`) + `"`
}

func (p pgCall) onTable() bool {
	switch p.Name {
	case "createTable":
		p.createTable(p.table(), p.optional(p.Call, 2))
	case "dropTable":
		o := p.optional(p.Call, 1)
		p.DropTable(p.table(), o.flag("ifExists"), o.flag("cascade"), p.at)
	case "renameTable":
		p.RenameTable(p.table(), p.tableName(p.Arg(1, "")), p.at)
	case "addColumn", "addColumns":
		for _, c := range p.columns() {
			if t := p.Table(p.table()); t == nil || t.Column(c.Name) == nil || !p.optional(p.Call, 2).flag("ifNotExists") {
				p.AddColumn(p.table(), c)
			}
		}
	case "dropColumn", "dropColumns":
		p.dropColumns(p.Arg(1, ""), p.optional(p.Call, 2))
	case "renameColumn":
		p.RenameColumn(p.table(), p.text(1), p.text(2), p.at)
	case "alterColumn":
		p.alterColumn(p.table(), p.text(1), p.optional(p.Call, 2))
	default:
		return false
	}
	return true
}

func (p pgCall) createTable(name string, o options) {
	if o.flag("temporary") || o.flag("ifNotExists") && p.Table(name) != nil {
		return
	}
	if o.flag("inherits") || o.flag("like") {
		p.Unsure("it takes columns from another table")
	}
	columns := p.columns()
	var keys []*code.Key
	if primary := slices.DeleteFunc(slices.Clone(columns), func(c *code.Column) bool { return !c.Primary }); len(primary) > 1 {
		keys = append(keys, &code.Key{Kind: code.Primary})
		for _, c := range primary {
			c.Primary, keys[0].Columns = false, append(keys[0].Columns, c.Name)
		}
	}
	p.CreateTable(name, columns, keys, p.at)
	if constraints, ok := o.get("constraints"); ok {
		p.constraints(name, "", p.options(constraints))
	}
}

func (p pgCall) dropColumns(given eval.Value, o options) {
	var names []string
	if given.Kind != eval.Map {
		names = p.Texts(given)
	}
	for _, e := range given.Entries() {
		if given.Kind == eval.Map {
			names = append(names, p.Text(e.Key))
		}
	}
	if t := p.Table(p.table()); t != nil && o.flag("ifExists") {
		names = slices.DeleteFunc(names, func(name string) bool { return name != eval.Hole && t.Column(name) == nil })
	}
	p.DropColumns(p.table(), names, o.flag("cascade"), p.at)
}

func (p pgCall) columns() (columns []*code.Column) {
	for _, e := range p.optional(p.Call, 1).Entries() {
		c := &code.Column{Name: p.Text(e.Key), At: p.Place(e.Value.Node)}
		p.describe(c, e.Value, true)
		columns = append(columns, c)
	}
	return columns
}

// describe fills a column from its type's name or its options, over those of the shorthand that they name.
func (p pgCall) describe(c *code.Column, v eval.Value, expand bool) {
	fault.Bound()
	var o options
	kind := v.Text
	if o.follower = p.follower; v.Kind != eval.String {
		o = p.options(v)
		kind = o.text("type")
	}
	if shorthand, ok := p.shorthands.Field(kind); ok && expand {
		p.describe(c, shorthand, false)
	} else if c.Type = pgType(kind); kind == "id" {
		c.Type, c.Primary = "serial", true
	}
	c.NotNull, c.Primary, c.Unique = c.NotNull || o.flag("notNull"), c.Primary || o.flag("primaryKey"), c.Unique || o.flag("unique")
	c.Check, c.Generated = cmp.Or(o.text("check"), c.Check), cmp.Or(o.text("expressionGenerated"), c.Generated)
	c.Stored = c.Generated != ""
	if fill, ok := o.get("default"); ok {
		c.Default = p.value(fill)
	}
	if sequence, ok := o.get("sequenceGenerated"); ok {
		c.Extra = "GENERATED " + p.options(sequence).text("precedence") + " AS IDENTITY"
	}
	c.Extra += p.references(o)
}

func pgType(name string) string {
	return cmp.Or(map[string]string{"string": "text", "float": "real", "double": "double precision", "datetime": "timestamp"}[name], name)
}

func (p pgCall) value(v eval.Value) string {
	if sql, ok := eval.As[expression](v); ok {
		return string(sql)
	}
	if v.Kind == eval.List {
		return code.Computed
	}
	return p.Literal(v)
}

func (p pgCall) references(o options) string {
	to, ok := o.get("references")
	if !ok {
		return ""
	}
	target := p.tableName(to)
	if !strings.HasPrefix(target, `"`) && !strings.HasSuffix(target, ")") {
		target = p.quoted(target)
	}
	for _, event := range [...]string{"Delete", "Update"} {
		if action := o.text("on" + event); action != "" {
			target += " ON " + event + " " + action
		}
	}
	return " REFERENCES " + target
}

func (p pgCall) alterColumn(table, column string, o options) {
	if kind := o.text("type"); kind != "" {
		p.AlterColumn(table, column, "TYPE "+pgType(kind), p.at)
	}
	if fill, ok := o.Field("default"); ok {
		p.SetDefault(table, column, p.value(fill), p.at)
	}
	if _, ok := o.get("notNull"); ok || o.flag("allowNull") {
		p.SetNotNull(table, column, o.flag("notNull"), p.at)
	}
}

func (p pgCall) onKey() bool {
	switch p.Name {
	case "addConstraint", "createConstraint":
		name, _ := p.Arg(1, "").Known()
		if p.Arg(2, "").Kind == eval.String {
			p.Alter(p.table(), "ADD "+constraintNamed(name)+p.text(2), p.at)
		} else {
			p.constraints(p.table(), name, p.optional(p.Call, 2))
		}
	case "dropConstraint":
		p.Alter(p.table(), "DROP CONSTRAINT "+ifExists(p.optional(p.Call, 2))+p.quoted(p.text(1)), p.at)
	case "renameConstraint":
		p.RenameKey(p.table(), p.text(1), p.text(2), p.at)
	case "createIndex", "addIndex":
		if k, t := p.index(), p.Table(p.table()); t == nil || t.Index(k.Name) == nil || !p.optional(p.Call, 2).flag("ifNotExists") {
			p.AddKey(p.table(), k)
		}
	case "dropIndex":
		p.Alter(p.table(), "DROP CONSTRAINT "+ifExists(p.optional(p.Call, 2))+p.quoted(p.index().Name), p.at)
	default:
		return false
	}
	return true
}

func ifExists(o options) string {
	if o.flag("ifExists") {
		return "IF EXISTS "
	}
	return ""
}

func constraintNamed(name string) string {
	if name == "" {
		return ""
	}
	return "CONSTRAINT " + catalog.Postgres.Quote(name) + " "
}

func (p pgCall) index() *code.Key {
	o, given := p.optional(p.Call, 2), p.Arg(1, "")
	k := &code.Key{Kind: code.Index, Condition: o.text("where"), At: p.at}
	items, suffix := []eval.Value{given}, "_index"
	if given.Kind == eval.List {
		items = p.Items(given)
	}
	for _, item := range items {
		k.Columns = append(k.Columns, p.tableName(item))
	}
	if o.flag("unique") {
		k.Kind, suffix = code.UniqueIndex, "_unique_index"
	}
	table := p.table()
	k.Name = cmp.Or(o.text("name"), table[strings.IndexByte(table, '.')+1:]+"_"+strings.Join(k.Columns, "_")+suffix)
	for i, column := range k.Columns {
		if strings.Contains(column, "(") {
			k.Columns[i] = "(" + column + ")"
		}
	}
	return k
}

func (p pgCall) constraints(table, name string, o options) {
	if columns := o.texts("primaryKey"); columns != nil {
		p.AddKey(table, &code.Key{Kind: code.Primary, Name: name, Columns: columns, At: p.at})
	}
	for _, condition := range o.texts("check") {
		p.AddKey(table, &code.Key{Kind: code.Check, Name: cmp.Or(name, table+"_chck"), Condition: condition, At: p.at})
	}
	if unique, ok := o.get("unique"); ok {
		sets := []eval.Value{unique}
		if slices.ContainsFunc(unique.Items(), func(v eval.Value) bool { return v.Kind == eval.List }) {
			sets = unique.Items()
		}
		for _, set := range sets {
			columns := p.Texts(set)
			p.AddKey(table, &code.Key{Kind: code.Unique, Name: cmp.Or(name, table+"_uniq_"+strings.Join(columns, "_")), Columns: columns, At: p.at})
		}
	}
	foreign := func(key options) {
		columns := key.texts("columns")
		named := constraintNamed(cmp.Or(name, table+"_fk_"+strings.Join(columns, "_")))
		p.Alter(table, "ADD "+named+`FOREIGN KEY ("`+strings.Join(columns, `", "`)+`")`+p.references(key), p.at)
	}
	if keys, ok := o.get("foreignKeys"); ok && keys.Kind == eval.List {
		o.each("foreignKeys", foreign)
	} else if ok {
		foreign(p.options(keys))
	}
}

func (p pgCall) onOther() bool {
	name := func() string { return p.quoted(p.table()) }
	switch p.Name {
	case "createType", "addType":
		if values := p.Arg(1, ""); values.Kind != eval.Map {
			p.Statement("CREATE TYPE "+name()+" AS ENUM ("+p.Literals(p.Texts(values))+")", p.at)
		}
	case "addTypeValue":
		p.Statement("ALTER TYPE "+name()+" ADD VALUE IF NOT EXISTS "+p.Literal(p.Arg(1, "")), p.at)
	case "renameTypeValue":
		p.Statement("ALTER TYPE "+name()+" RENAME VALUE "+p.Literal(p.Arg(1, ""))+" TO "+p.Literal(p.Arg(2, "")), p.at)
	case "renameType":
		p.Statement("ALTER TYPE "+name()+" RENAME TO "+p.quoted(p.text(1)), p.at)
	case "dropType", "dropView":
		p.Statement("DROP "+p.Name[len("drop"):]+" "+ifExists(p.optional(p.Call, 1))+name(), p.at)
	case "createView", "createMaterializedView":
		p.Statement("CREATE OR REPLACE VIEW "+name()+" AS "+p.text(2), p.at)
	case "createSchema":
		p.Statement("CREATE SCHEMA "+name(), p.at)
	default:
		return slices.ContainsFunc([]string{"Extension", "Function", "Sequence", "Role", "Policy", "Operator"}, func(kind string) bool {
			return strings.HasSuffix(p.Name, kind)
		})
	}
	return true
}
