package migrations

import (
	"cmp"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/inflect"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

func (b *blueprint) addColumn(kind, name string, c *eval.Call) *fluent {
	return b.placed(b.add(&fluent{kind: kind, name: name}, c))
}

// placed puts a new column after the one before it, inside after().
func (b *blueprint) placed(f *fluent) *fluent {
	if b.after != "" {
		f.with("after", eval.Str(b.after))
		b.after = f.name
	}
	return f
}

// columns adds those that a rule of the model describes, with the application's defaults, and returns the last.
func (b *blueprint) columns(rule *builder.NewColumn, c *eval.Call) (f *fluent) {
	for _, a := range b.NewColumns(rule, c) {
		f = b.add(&fluent{kind: strings.ToLower(a.Text("type")), name: a.Text("name")}, c)
		f.Attributes = a
		if _, sized := rule.Set["length"]; sized && !f.Has("length") && (f.kind == "string" || f.kind == "char") {
			f.with("length", b.stringLength)
		}
		if _, timed := rule.Set["precision"]; timed && !f.Has("precision") {
			f.with("precision", b.timePrecision)
		}
		b.placed(f)
	}
	return f
}

// column adds the one column of a method that no rule can describe, or returns nil.
func (b *blueprint) column(method string, c *eval.Call) *fluent {
	switch method {
	case "foreignidfor", "foreignuuidfor", "foreignulidfor":
		m := b.model(c.Arg(0, "model"))
		if method != "foreignidfor" {
			m.keyKind = method[len("foreign") : len(method)-len("for")]
		}
		f := b.keyColumn(m.keyKind, cmp.Or(b.optional(c, 1, "column"), m.foreignKey), c).on("foreignid")
		if b.version == 0 || b.version >= nativeChanges {
			f.with("modeltable", eval.Str(m.table)).with("modelkey", eval.Str(m.key))
		}
		return f
	case "addcolumn":
		f := b.addColumn(strings.ToLower(b.Text(c.Arg(0, "type"))), b.Text(c.Arg(1, "name")), c)
		for _, e := range c.Arg(2, "parameters").Entries() {
			f.with(strings.ToLower(e.Key.Text), e.Value)
		}
		return f
	}
	return nil
}

const ulidLength = 26

// isOld reports whether the framework is known to be from before nativeChanges.
func (a *app) isOld() bool { return a.version > 0 && a.version < nativeChanges }

// keyColumn adds a column that can hold a key of a kind: "uuid", "ulid", or else a number.
func (b *blueprint) keyColumn(kind, name string, c *eval.Call) *fluent {
	switch kind {
	case "uuid":
		return b.addColumn(kind, name, c)
	case "ulid":
		return b.addColumn("char", name, c).with("length", eval.Int(ulidLength))
	default:
		return b.addColumn("biginteger", name, c).on("unsigned")
	}
}

// morphs adds the two columns of a polymorphic relation, and reports whether the method is one for that.
func (b *blueprint) morphs(method string, c *eval.Call) bool {
	method, nullable := strings.CutPrefix(method, "nullable")
	key, morphs := strings.CutSuffix(method, "morphs")
	if !morphs || key != "" && key != "numeric" && key != "uuid" && key != "ulid" {
		return false
	}
	name := b.Text(c.Arg(0, "name"))
	kind := b.addColumn("string", name+"_type", c).with("length", b.stringLength).with("nullable", eval.Boolean(nullable))
	id := b.keyColumn(cmp.Or(key, b.morphKey), name+"_id", c).with("nullable", eval.Boolean(nullable))
	if after := b.optional(c, 2, "after"); after != "" {
		kind.with("after", eval.Str(after))
		id.with("after", eval.Str(kind.name))
	}
	b.index(builder.Index, "index", []string{kind.name, id.name}, b.optional(c, 1, "indexName"), c)
	return true
}

// model is what a foreign key needs to know of an Eloquent model.
type model struct{ table, key, keyKind, foreignKey string }

func (g *migration) model(class eval.Value) model {
	if class.Decl == nil {
		g.Unsure("the model is not in the corpus")
		name := inflect.Snake(ir.LastSegment(g.Text(class)))
		return model{table: inflect.Plural(g.M.Resolver().Models, "eloquent", name), key: "id", foreignKey: name + "_id"}
	}
	name, object := inflect.Snake(class.Decl.Name), g.M.Instance(class.Decl)
	setting := func(field, method, usual string) string {
		if g.M.Get(object, method).Kind == eval.Func {
			return g.Text(g.M.Send(object, method))
		}
		if v, set := object.Field(field); set && v.Kind != eval.Null {
			return g.Text(v)
		}
		return usual
	}
	uses := func(trait string) bool {
		return g.r.InheritsName(class.Decl, func(name string) bool { return ir.LastSegment(name) == trait })
	}
	m := model{table: setting("table", "getTable", inflect.Plural(g.M.Resolver().Models, "eloquent", name)), key: setting("primaryKey", "getKeyName", "id")}
	switch m.foreignKey = setting("", "getForeignKey", name+"_"+m.key); {
	case uses("HasUlids"):
		m.keyKind = "ulid"
	case uses("HasUuids") || uses("HasVersion4Uuids") || setting("keyType", "getKeyType", "int") != "int":
		m.keyKind = "uuid"
	}
	return m
}

// sqlType spells a column's type, or returns "".
func (f *fluent) sqlType() string {
	b, mysql := f.b, f.b.Dialect == catalog.MySQL
	kind, size := "", cmp.Or(f.Text("length"), f.Text("precision"))
	switch {
	case f.kind == "raw":
		return f.Text("definition")
	case f.kind == "float" && b.isOld():
		kind, size = b.Pick("double precision", "double()", "float"), f.Text("total")+", "+f.Text("places")
	case f.kind == "decimal":
		size = f.Text("total") + ", " + f.Text("places")
	case f.kind == "enum", f.kind == "set":
		size = b.Literals(f.allowed())
	case f.kind == "binary" && mysql && size != "" && f.Is("fixed"):
		kind = "binary()"
	case f.kind == "binary" && mysql && size != "":
		kind = "varbinary()"
	case f.kind == "uuid" && b.Catalog.MariaDB:
		kind = "uuid"
	}
	if size == "0" && mysql {
		size = ""
	}
	if kind = cmp.Or(builder.Sized(kind, size), b.Spell(f.kind, size)); mysql && f.Is("unsigned") && isNumeric(f.kind) {
		kind += " unsigned"
	}
	if mysql && f.Has("charset") {
		kind += " CHARACTER SET " + f.Text("charset")
	}
	if mysql && f.Has("collation") {
		kind += " COLLATE " + f.Text("collation")
	} else if f.Has("collation") {
		b.Unchecked("the collation of a column", f.at)
	}
	return kind
}

func isNumeric(kind string) bool {
	return strings.HasSuffix(kind, "integer") || kind == "decimal" || kind == "float" || kind == "double"
}

func (f *fluent) allowed() (values []string) {
	allowed, _ := f.Get("allowed")
	for _, item := range f.b.Items(allowed) {
		values = append(values, f.b.Text(backing(item)))
	}
	return values
}

// backing returns the value of an enum's case, and any other value as it is.
func backing(v eval.Value) eval.Value {
	if inner, ok := v.Field("value"); ok && v.Kind == eval.Object {
		return inner
	}
	return v
}
