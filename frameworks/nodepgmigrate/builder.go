// Package nodepgmigrate holds the methods of node-pg-migrate's builder that its model cannot describe as data.
//
// It imports schema/migrate's packages builder and embedded. A method that it does not know puts its table in doubt.
package nodepgmigrate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
	"github.com/sworn-index/sworn/schema/migrate/embedded"
)

// pgCall is one call on node-pg-migrate's builder.
type pgCall struct {
	*builder.Session
	*eval.Call
	shorthands eval.Value
	at         catalog.Place
}

// Hooks are those that the model names.
var Hooks = model.Hooks{"nodePGMigrate": embedded.Method(func(s *builder.Session, module eval.Value, c *eval.Call) (eval.Value, bool) {
	if c.Name == "func" {
		return eval.Own(builder.Raw{SQL: c.Arg(0, "")}), true
	}
	p := pgCall{s, c, s.M.Get(module, "shorthands"), s.Place(c.Node)}
	return eval.Value{}, p.apply()
})}

// optional reads the options that the call may be given at a position.
func (p pgCall) optional(position int) builder.Attributes {
	if v, given := p.Lookup(position, ""); given {
		return p.Options(v)
	}
	return p.NoAttributes()
}

func (p pgCall) table() string     { return p.NameOf(p.Arg(0, "")) }
func (p pgCall) text(i int) string { return p.Text(p.Arg(i, "")) }

func (p pgCall) quoted(name string) string {
	return `"` + strings.ReplaceAll(name, ".", `"."`) + `"`
}

// apply reports whether it knew the method.
func (p pgCall) apply() bool {
	switch p.Name {
	case "createTable":
		p.createTable(p.table(), p.optional(2))
	case "addColumn", "addColumns":
		optional := p.optional(2).Is("ifNotExists")
		for _, c := range p.columns() {
			if t := p.Table(p.table()); t == nil || t.Column(c.Name) == nil || !optional {
				p.AddColumn(p.table(), c)
			}
		}
	case "renameColumn":
		p.Alter(p.table(), "RENAME COLUMN "+p.quoted(p.text(1))+" TO "+p.quoted(p.text(2)), p.at)
	case "dropConstraint":
		p.Alter(p.table(), drop("CONSTRAINT", p.quoted(p.text(1)), p.optional(2)), p.at)
	case "dropColumn", "dropColumns":
		p.dropColumns(p.Arg(1, ""), p.optional(2))
	case "alterColumn":
		p.alterColumn(p.table(), p.text(1), p.optional(2))
	case "addConstraint", "createConstraint":
		own, _ := p.Arg(1, "").Known()
		if p.Arg(2, "").Kind == eval.String {
			p.Alter(p.table(), "ADD "+constraintNamed(own)+p.text(2), p.at)
		} else if len(p.Arg(2, "").Entries()) == 0 {
			p.Unchecked("a constraint that says nothing", p.at)
			p.Options(p.Arg(2, ""))
		} else {
			p.constraints(p.table(), own, p.optional(2))
		}
	case "createIndex", "addIndex":
		k := p.index()
		k.Method, k.Concurrently = p.optional(2).Text("method"), p.optional(2).Is("concurrently")
		k.Include = p.optional(2).Texts("include")
		p.AddKeyUnless(p.optional(2).Is("ifNotExists"), p.table(), k)
	case "dropIndex":
		if k := p.index(); p.optional(2).Is("concurrently") {
			p.DropIndex(p.table(), k.Name, "CONCURRENTLY"+word(p.optional(2), "ifExists", "IF EXISTS"), p.at)
		} else if !p.optional(2).Is("ifExists") || p.KindOf(p.table(), k.Name) != "" {
			p.DropKey(p.table(), builder.Index, k.Name, p.at)
		}
	case "createExtension", "addExtension", "dropExtension":
		p.extensions()
	case "createRole", "alterRole", "renameRole", "dropRole", "createOperator", "dropOperator", "alterPolicy", "alterSequence": // no table changes
		p.Unchecked("the call "+p.Name, p.at)
	default:
		sql := p.object()
		if sql != "" {
			p.Statement(sql, p.at)
		}
		return sql != ""
	}
	return true
}

func (p pgCall) createTable(name string, o builder.Attributes) {
	if o.Is("temporary") {
		p.Unchecked("a temporary table", p.at)
	}
	if o.Is("temporary") || o.Is("ifNotExists") && p.Table(name) != nil {
		o.All()
		p.Options(p.Arg(1, "")).All()
		return
	}
	o.Has("comment") // any will do
	if o.Is("inherits") || o.Is("like") {
		p.Unsure("it takes columns from another table")
	}
	columns := p.columns()
	p.CreateTable(name, columns, builder.JoinPrimary(columns, p.at), p.at)
	if constraints, ok := o.Get("constraints"); ok {
		p.constraints(name, "", p.Options(constraints))
	}
}

func (p pgCall) dropColumns(given eval.Value, o builder.Attributes) {
	var names []string
	if given.Kind == eval.Map { // the columns as addColumns takes them
		for _, e := range p.Options(given).All() {
			names = append(names, p.Text(e.Key))
		}
	} else {
		names = p.Texts(given)
	}
	p.DropColumns(p.table(), p.Present(p.table(), names, o.Is("ifExists")), o.Is("cascade"), p.at)
}

func (p pgCall) columns() (columns []*builder.Column) {
	for _, e := range p.Options(p.Arg(1, "")).All() {
		c := &builder.Column{Name: p.Text(e.Key), At: p.Place(e.Value.Node)}
		p.describe(c, e.Value, true)
		columns = append(columns, c)
	}
	return columns
}

// describe fills a column from its type's name or its options, over those of the shorthand that they name.
func (p pgCall) describe(c *builder.Column, v eval.Value, expand bool) {
	fault.Bound()
	o, kind := p.NoAttributes(), v.Text
	if v.Kind != eval.String {
		o = p.Options(v)
		kind = o.Text("type")
	}
	if shorthand, ok := p.shorthands.Field(kind); ok && expand {
		p.describe(c, shorthand, false)
	} else if c.Type = p.pgType(kind); kind == "id" {
		c.Type, c.Primary = "serial", true
	}
	for option, flag := range map[string]*bool{"notNull": &c.NotNull, "primaryKey": &c.Primary, "unique": &c.Unique} {
		if o.Has(option) {
			*flag = o.Is(option)
		}
	}
	o.Has("comment") // any will do
	c.Type += valued(o, "collation", "COLLATE")
	c.Check, c.Generated = cmp.Or(o.Text("check"), c.Check), cmp.Or(o.Text("expressionGenerated"), c.Generated)
	c.Stored = c.Generated != ""
	if fill, ok := o.Get("default"); ok {
		c.Default = p.value(fill)
	}
	if sequence, ok := o.Get("sequenceGenerated"); ok {
		c.Extra = "GENERATED " + p.Options(sequence).Text("precedence") + " AS IDENTITY"
	}
	if o.Has("references") {
		c.Extra += " " + constraintNamed(o.Text("referencesConstraintName")) + p.references(o)
	}
	c.Extra += deferrable(o)
}

func deferrable(o builder.Attributes) string {
	return around("", word(o, "deferrable", "DEFERRABLE"), word(o, "deferred", "INITIALLY DEFERRED"))
}

func (p pgCall) pgType(name string) string { return cmp.Or(p.Spell(name, ""), name) }

func (p pgCall) value(v eval.Value) string {
	if v.Kind == eval.List {
		return builder.Computed
	}
	return p.Literal(v)
}

func (p pgCall) references(o builder.Attributes) string {
	to, ok := o.Get("references")
	if !ok {
		return ""
	}
	target := p.NameOf(to)
	if !strings.HasPrefix(target, `"`) && !strings.HasSuffix(target, ")") {
		target = p.quoted(target)
	}
	for _, event := range [...]string{"Delete", "Update"} {
		if action := o.Text("on" + event); action != "" {
			target += " ON " + event + " " + action
		}
	}
	return " REFERENCES " + target
}

// alterColumn applies the changes in one statement, so that PostgreSQL drops a default before it changes the type.
func (p pgCall) alterColumn(table, column string, o builder.Attributes) {
	var actions []string
	fill, filled := o.Lookup("default")
	if filled && fill.Kind == eval.Null {
		actions = append(actions, "DROP DEFAULT")
	}
	if kind := o.Text("type"); kind != "" {
		actions = append(actions, "TYPE "+p.pgType(kind)+valued(o, "collation", "COLLATE")+valued(o, "using", "USING"))
	}
	if filled && fill.Kind != eval.Null {
		actions = append(actions, "SET DEFAULT "+p.value(fill))
	}
	if nullable := o.Is("allowNull"); o.Is("notNull") {
		actions = append(actions, "SET NOT NULL")
	} else if nullable || o.Has("notNull") {
		actions = append(actions, "DROP NOT NULL")
	}
	if each := "ALTER COLUMN " + p.quoted(column) + " "; actions != nil {
		p.Alter(table, each+strings.Join(actions, ", "+each), p.at)
	}
	if o.Has("comment") {
		p.Statement("COMMENT ON COLUMN "+p.quoted(table)+"."+p.quoted(column)+" IS NULL", p.at)
	}
}

func constraintNamed(name string) string {
	if name == "" {
		return ""
	}
	return "CONSTRAINT " + catalog.Postgres.Quote(name) + " "
}

func (p pgCall) index() *builder.Key {
	o, given := p.optional(2), p.Arg(1, "")
	k := &builder.Key{Kind: builder.Index, Condition: o.Text("where"), Suffixes: map[string]string{}, Verbatim: true, At: p.at}
	suffix := "_index"
	for _, item := range p.Several(given) {
		name := p.NameOf(item)
		if k.Columns = append(k.Columns, name); item.Kind == eval.Map {
			k.Suffixes[name] = strings.TrimSpace(p.Options(item).Text("opclass") + " " + p.Options(item).Text("sort"))
		}
	}
	if o.Is("unique") {
		k.Kind, suffix = builder.UniqueIndex, "_unique_index"
	}
	table := p.table()
	k.Name = cmp.Or(o.Text("name"), table[strings.IndexByte(table, '.')+1:]+"_"+strings.Join(k.Columns, "_")+suffix)
	for i, column := range k.Columns {
		if strings.ContainsAny(column, " (.") { // it is SQL, and no name
			k.Columns[i] = "(" + column + around(" ", k.Suffixes[column], "") + ")"
		}
	}
	return k
}

func (p pgCall) constraints(table, name string, o builder.Attributes) {
	own := table[strings.IndexByte(table, '.')+1:]
	if columns := o.Texts("primaryKey"); columns != nil {
		p.AddKey(table, &builder.Key{Kind: builder.Primary, Name: name, Columns: columns, At: p.at})
	}
	checks, _ := o.Get("check")
	for i, condition := range o.Texts("check") {
		usual := own + "_chck"
		if checks.Kind == eval.List {
			usual += "_" + strconv.Itoa(i+1)
		}
		p.AddKey(table, &builder.Key{Kind: builder.Check, Name: cmp.Or(name, usual), Condition: condition, At: p.at})
	}
	if unique, ok := o.Get("unique"); ok {
		sets := []eval.Value{unique}
		if slices.ContainsFunc(unique.Items(), func(v eval.Value) bool { return v.Kind == eval.List }) {
			sets = unique.Items()
		}
		for _, set := range sets {
			columns := p.Texts(set)
			p.AddKey(table, &builder.Key{Kind: builder.Unique, Name: cmp.Or(name, own+"_uniq_"+strings.Join(columns, "_")), Columns: columns, At: p.at})
		}
	}
	for _, key := range o.Each("foreignKeys") {
		columns := key.Texts("columns")
		named := constraintNamed(cmp.Or(key.Text("referencesConstraintName"), name, own+"_fk_"+strings.Join(columns, "_")))
		p.Alter(table, "ADD "+named+p.list("FOREIGN KEY ", columns)+p.references(key)+deferrable(o), p.at)
	}
}
