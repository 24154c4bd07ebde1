package laravel

import (
	"cmp"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/inflect"
)

func (b *blueprint) addColumn(kind, name string, c *eval.Call) *fluent {
	f := b.add(&fluent{kind: kind, name: name}, c)
	if b.after != "" {
		f.with("after", eval.Str(b.after))
		b.after = name
	}
	return f
}

// column adds the one column that a method stands for, or returns nil.
func (b *blueprint) column(method string, c *eval.Call) *fluent {
	add := func(kind, usual string) *fluent {
		return b.addColumn(kind, cmp.Or(b.optional(c, 0, "column"), usual), c)
	}
	if f := b.number(method, c); f != nil {
		return f
	}
	switch method {
	case "string", "char":
		return add(method, "").with("length", arg(c, 1, "length", b.stringLength))
	case "enum", "set":
		return add(method, "").with("allowed", c.Arg(1, "allowed"))
	case "datetime", "datetimetz", "time", "timetz", "timestamp", "timestamptz":
		return add(method, "").with("precision", arg(c, 1, "precision", b.timePrecision))
	case "softdeletes", "softdeletestz", "softdeletesdatetime":
		kind := map[string]string{"softdeletes": "timestamp", "softdeletestz": "timestamptz", "softdeletesdatetime": "datetime"}[method]
		return add(kind, "deleted_at").with("precision", arg(c, 1, "precision", b.timePrecision)).on("nullable")
	case "binary":
		return add(method, "").with("length", arg(c, 1, "length", null())).with("fixed", arg(c, 2, "fixed", null()))
	case "uuid", "ipaddress", "macaddress":
		return add(method, strings.Replace(method, "address", "_address", 1))
	case "ulid":
		return add("char", "ulid").with("length", arg(c, 1, "length", eval.Int(ulidLength)))
	case "remembertoken":
		return b.addColumn("string", "remember_token", c).with("length", eval.Int(100)).on("nullable")
	case "foreignid", "foreignuuid", "foreignulid":
		return b.keyColumn(method[len("foreign"):], b.Text(c.Arg(0, "column")), c).on("foreignid")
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
	case "vector":
		return add(method, "").with("length", arg(c, 1, "dimensions", null()))
	case "rawcolumn":
		return add("raw", "").with("definition", c.Arg(1, "definition"))
	case "addcolumn":
		f := b.addColumn(strings.ToLower(b.Text(c.Arg(0, "type"))), b.Text(c.Arg(1, "name")), c)
		for _, e := range c.Arg(2, "parameters").Entries() {
			f.with(strings.ToLower(e.Key.Text), e.Value)
		}
		return f
	}
	if spellings(method) != "" {
		return add(method, "")
	}
	return nil
}

const ulidLength = 26

// number adds a numeric column, or returns nil.
func (b *blueprint) number(method string, c *eval.Call) *fluent {
	add := func(kind string) *fluent { return b.addColumn(kind, cmp.Or(b.optional(c, 0, "column"), "id"), c) }
	kind, unsigned := strings.CutPrefix(method, "unsigned")
	size, increments := strings.CutSuffix(method, "increments")
	switch {
	case method == "id":
		return add("biginteger").on("unsigned").on("autoincrement")
	case increments && spellings(strings.TrimPrefix(size, "integer")+"integer") != "":
		return add(strings.TrimPrefix(size, "integer") + "integer").on("unsigned").on("autoincrement")
	case strings.HasSuffix(kind, "integer") && spellings(kind) != "":
		return add(kind).with("autoincrement", arg(c, 1, "autoIncrement", null())).with("unsigned", arg(c, 2, "unsigned", eval.Boolean(unsigned)))
	case kind == "decimal", kind == "float" && b.isOld():
		return add(kind).with("total", arg(c, 1, "total", eval.Int(8))).with("places", arg(c, 2, "places", eval.Int(2))).with("unsigned", eval.Boolean(unsigned))
	case kind == "float":
		return add(kind).with("precision", arg(c, 1, "precision", eval.Int(53)))
	case kind == "double":
		return add(kind).with("unsigned", eval.Boolean(unsigned))
	}
	return nil
}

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

// several adds the columns of a method that makes two, and reports whether it is one.
func (b *blueprint) several(method string, c *eval.Call) bool {
	method, nullable := strings.CutPrefix(method, "nullable")
	key, morphs := strings.CutSuffix(method, "morphs")
	switch {
	case method == "timestamps" || method == "timestampstz" || method == "datetimes":
		kind := map[string]string{"timestamps": "timestamp", "timestampstz": "timestamptz", "datetimes": "datetime"}[method]
		for _, name := range [...]string{"created_at", "updated_at"} {
			b.addColumn(kind, name, c).with("precision", arg(c, 0, "precision", b.timePrecision)).on("nullable")
		}
	case morphs && (key == "" || key == "numeric" || key == "uuid" || key == "ulid"):
		name := b.Text(c.Arg(0, "name"))
		kind := b.addColumn("string", name+"_type", c).with("length", b.stringLength).with("nullable", eval.Boolean(nullable))
		id := b.keyColumn(cmp.Or(key, b.morphKey), name+"_id", c).with("nullable", eval.Boolean(nullable))
		if after := b.optional(c, 2, "after"); after != "" {
			kind.with("after", eval.Str(after))
			id.with("after", eval.Str(kind.name))
		}
		b.index(keyKind("index"), "index", []string{kind.name, id.name}, b.optional(c, 1, "indexName"), c)
	default:
		return false
	}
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

// spellings gives a kind of column's type in PostgreSQL, MySQL and SQLite, between bars. A "()" takes its size.
func spellings(kind string) string {
	switch kind {
	case "string":
		return "varchar()|varchar()|varchar"
	case "char":
		return "char()|char()|varchar"
	case "tinytext":
		return "varchar(255)|tinytext|text"
	case "text", "mediumtext", "longtext":
		return "text|" + kind + "|text"
	case "integer", "mediuminteger":
		return "integer|" + strings.TrimSuffix(kind, "eger") + "|integer"
	case "tinyinteger", "smallinteger":
		return "smallint|" + strings.TrimSuffix(kind, "eger") + "|integer"
	case "biginteger":
		return "bigint|bigint|integer"
	case "float":
		return "float()|float()|float"
	case "double":
		return "double precision|double|double"
	case "decimal":
		return "decimal()|decimal()|numeric"
	case "boolean":
		return "boolean|tinyint(1)|tinyint(1)"
	case "enum", "set":
		return "varchar(255)|" + kind + "()|varchar"
	case "json", "jsonb":
		return kind + "|json|text"
	case "datetime", "timestamp":
		return "timestamp() without time zone|" + kind + "()|datetime"
	case "datetimetz", "timestamptz":
		return "timestamp() with time zone|" + strings.TrimSuffix(kind, "tz") + "()|datetime"
	case "time":
		return "time() without time zone|time()|time"
	case "timetz":
		return "time() with time zone|time()|time"
	case "year":
		return "integer|year|integer"
	case "binary":
		return "bytea|blob|blob"
	case "uuid":
		return "uuid|char(36)|varchar"
	case "ipaddress":
		return "inet|varchar(45)|varchar"
	case "macaddress":
		return "macaddr|varchar(17)|varchar"
	case "vector":
		return "vector()|vector()|vector"
	case "date", "tsvector", "geometry":
		return kind + "|" + kind + "|" + kind
	case "geography":
		return "geography|geometry|geometry"
	case "point", "linestring", "polygon", "geometrycollection", "multipoint", "multilinestring", "multipolygon":
		return "geography|" + kind + "|" + kind
	}
	return ""
}

// sqlType spells a column's type, or returns "".
func (f *fluent) sqlType() string {
	b, mysql := f.b, f.b.Dialect == catalog.MySQL
	each := strings.Split(spellings(f.kind)+"||", "|")
	kind, size := b.Pick(each[0], each[1], each[2]), cmp.Or(f.text("length"), f.text("precision"))
	switch {
	case f.kind == "raw":
		return f.text("definition")
	case f.kind == "float" && b.isOld():
		kind, size = b.Pick("double precision", "double()", "float"), f.text("total")+", "+f.text("places")
	case f.kind == "decimal":
		size = f.text("total") + ", " + f.text("places")
	case f.has("allowed"):
		size = b.Literals(f.allowed())
	case f.kind == "binary" && mysql && size != "" && f.is("fixed"):
		kind = "binary()"
	case f.kind == "binary" && mysql && size != "":
		kind = "varbinary()"
	case f.kind == "uuid" && b.Catalog.MariaDB:
		kind = "uuid"
	}
	if size != "" && (size != "0" || !mysql) {
		size = "(" + size + ")"
	} else {
		size = ""
	}
	if kind = strings.Replace(kind, "()", size, 1); mysql && f.is("unsigned") && isNumeric(f.kind) {
		kind += " unsigned"
	}
	return kind
}

func isNumeric(kind string) bool {
	return strings.HasSuffix(kind, "integer") || kind == "decimal" || kind == "float" || kind == "double"
}

func (f *fluent) allowed() (values []string) {
	for _, item := range f.b.Items(f.attributes["allowed"]) {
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
