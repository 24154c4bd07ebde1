package migrations

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// indexName returns the name that Sequelize gives an index: each capital letter becomes an underscore and a small one.
func indexName(table string, columns []string) string {
	var name strings.Builder
	for _, r := range unqualified(table) + "_" + strings.Join(columns, "_") {
		if 'A' <= r && r <= 'Z' {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return strings.TrimPrefix(name.String(), "_")
}

// fields returns a key with the call's columns, and its options. The columns come before the options, or among them.
func (q call) fields() (*builder.Key, builder.Attributes) {
	fields, o := q.c.Arg(1, ""), q.options(2)
	if fields.Kind != eval.List {
		o = q.options(1)
		fields, _ = o.Get("fields")
	}
	k := &builder.Key{Name: o.Text("name"), Suffixes: map[string]string{}, Verbatim: true, At: q.at}
	for _, field := range q.Several(fields) {
		own, name := q.NoAttributes(), ""
		switch field.Kind {
		case eval.Map:
			own = q.Options(field)
			name = cmp.Or(own.Text("attribute"), own.Text("name"), eval.Hole)
		case eval.Hosted:
			name = "(" + q.Literal(field) + ")"
		default:
			name = q.Text(field)
		}
		suffix := q.Pick(cmp.Or(own.Text("operator"), o.Text("operator")), "", "")
		if own.Has("length") && q.Dialect == catalog.MySQL {
			suffix = "(" + own.Text("length") + ")"
		}
		k.Columns, k.Suffixes[name] = append(k.Columns, name), strings.TrimSpace(suffix+" "+own.Text("order"))
	}
	if where, given := o.Get("where"); given {
		k.Condition = q.condition(where)
	}
	return k, o
}

// condition spells a where of columns that equal constants, or are among some.
func (q call) condition(where eval.Value) string {
	if where.Kind == eval.Hosted {
		return q.Literal(where)
	}
	if where.Kind != eval.Map || !where.Proven() {
		return builder.Computed
	}
	var terms []string
	for _, e := range q.Options(where).All() {
		switch column := q.Dialect.Quote(e.Key.Text); {
		case e.Key.Kind != eval.String || !e.Value.Proven() || e.Value.Kind == eval.Map:
			return builder.Computed
		case e.Value.Kind == eval.Null:
			terms = append(terms, column+" IS NULL")
		case e.Value.Kind == eval.List:
			terms = append(terms, column+" IN ("+q.Literals(q.Texts(e.Value))+")")
		default:
			terms = append(terms, column+" = "+q.Literal(e.Value))
		}
	}
	return strings.Join(terms, " AND ")
}

func (q call) addIndex(table string) {
	k, o := q.fields()
	k.Kind, k.Name = builder.Index, cmp.Or(k.Name, indexName(table, k.Columns))
	kind := strings.ToUpper(o.Text("type"))
	if o.Is("unique") || kind == "UNIQUE" {
		k.Kind, kind = builder.UniqueIndex, ""
	}
	k.Method, k.Concurrently = q.Pick(o.Text("using"), kind, ""), o.Is("concurrently")
	q.AddKey(table, k)
}

// removeIndex drops an index by its name or its columns. Only on MySQL is it an error that there is none.
func (q call) removeIndex(table string, index eval.Value) {
	name := indexName(table, q.Texts(index))
	if index.Kind != eval.List {
		name = q.Text(index)
	}
	switch concurrently := q.options(2).Is("concurrently"); {
	case q.Dialect == catalog.MySQL, q.KindOf(table, name) == builder.Index && !concurrently:
		q.DropKey(table, builder.Index, name, q.at)
	case concurrently && q.Dialect == catalog.Postgres:
		q.DropIndex(table, name, "CONCURRENTLY IF EXISTS", q.at)
	default:
		q.DropIndex(table, name, "IF EXISTS", q.at)
	}
}

func (q call) addConstraint(table string) {
	k, o := q.fields()
	suffix := ""
	switch k.Kind = builder.KeyKind(strings.ToUpper(o.Text("type"))); k.Kind {
	case builder.Unique:
		suffix, k.Condition = "uk", ""
	case builder.Primary:
		suffix = "pk"
	case builder.Check:
		suffix = "ck"
	case builder.Foreign:
		references, _ := o.Get("references")
		target := q.Options(references)
		to, _ := target.Get("table")
		k.Table, k.References = q.tableName(to), append(target.Texts("field"), target.Texts("fields")...)
		suffix, k.OnDelete, k.OnUpdate = k.Table+"_fk", o.Text("onDelete"), o.Text("onUpdate")
	default:
		q.DoubtTable(table, "the kind of constraint is not known", q.at)
		return
	}
	k.Name = cmp.Or(k.Name, unqualified(table)+"_"+strings.Join(k.Columns, "_")+"_"+suffix)
	q.AddKey(table, k)
}
