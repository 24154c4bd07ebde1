package django

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/code"
)

// The classes of field that are not plain columns.
const (
	foreignKey   = "ForeignKey"
	manyToMany   = "ManyToManyField"
	compositeKey = "CompositePrimaryKey"
	noColumn     = "ForeignObject"
)

// field is a model's field. Its class is the one of Django's whose column it has.
type field struct {
	name, class, dbColumn string
	// size is a length, or digits and places; dbType, if set, is the whole type.
	size, dbType                   string
	null, primary, unique, indexed bool
	// filled is set when Django has a value for the rows that are there when the field is added.
	filled            bool
	dbDefault         string
	generated, stored bool
	// The rest describes a relation, or for parts a composite key.
	to, toField, dbTable    string
	constrained, hasThrough bool
	parts                   []string

	at     catalog.Place
	unsure string
}

func (f *field) column() string {
	if f.class == foreignKey {
		return cmp.Or(f.dbColumn, f.name+"_id")
	}
	return cmp.Or(f.dbColumn, f.name)
}

func (f *field) hasColumn() bool {
	return f.class != manyToMany && f.class != compositeKey && f.class != noColumn
}

// made returns an object as Django's own constructor got it, though its class be the corpus's.
func (p *project) made(v eval.Value) code.Made {
	if base, ok := p.bases[v.From]; ok && v.Kind == eval.Object {
		return base
	}
	return code.MadeOf(v)
}

// kin returns the class of Django's that a field's class stores its values as, and its usual length.
func kin(class string) (base, length string) {
	switch class {
	case "EmailField":
		return "CharField", "254"
	case "URLField":
		return "CharField", "200"
	case "SlugField", "AutoSlugField":
		return "CharField", "50"
	case "FileField", "ImageField", "FilePathField":
		return "CharField", "100"
	case "PhoneNumberField":
		return "CharField", "128"
	case "CountryField":
		return "CharField", "2"
	case "CommaSeparatedIntegerField":
		return "CharField", ""
	case "NullBooleanField":
		return "BooleanField", ""
	case "AutoCreatedField", "AutoLastModifiedField", "CreationDateTimeField", "ModificationDateTimeField", "MonitorField":
		return "DateTimeField", ""
	case "OneToOneField", "TreeForeignKey", "TreeOneToOneField", "ParentalKey":
		return foreignKey, ""
	case "TreeManyToManyField", "ParentalManyToManyField":
		return manyToMany, ""
	case "TaggableManager", "ClusterTaggableManager", "GenericRelation":
		return noColumn, ""
	}
	return class, ""
}

func (e *editor) readField(m *model, name string, v eval.Value) (f *field) {
	e.Nested(func() {
		f = e.readOptions(m, name, v)
		f.unsure = e.Reason()
	})
	return f
}

func (e *editor) readOptions(m *model, name string, v eval.Value) *field {
	fault.Bound()
	made := e.made(v)
	if made.Open {
		e.Unsure("the arguments of the field " + name + " are not known in full")
	}
	class, length := kin(made.Short())
	f := &field{
		name: name, class: class, dbColumn: e.Option(made, -1, "db_column"), at: e.Place(made.Node),
		null: e.Switch(made, "null", made.Short() == "NullBooleanField"), primary: e.Switch(made, "primary_key", false),
		unique:  e.Switch(made, "unique", strings.HasSuffix(made.Short(), "OneToOneField")),
		indexed: e.Switch(made, "db_index", class == foreignKey || strings.HasSuffix(made.Short(), "SlugField")),
	}
	if v.Kind == eval.Object && v.From != nil {
		f.at = e.Place(v.From.Node)
	}
	_, hasDefault := made.Given(-1, "default")
	f.filled = hasDefault || slices.ContainsFunc([]string{"blank", "auto_now", "auto_now_add"}, func(option string) bool { return made.Arg(-1, option).Text == "true" })
	if fill, ok := made.Given(-1, "db_default"); ok {
		f.dbDefault = e.expression(fill)
	}
	switch class {
	case "CharField":
		f.size = cmp.Or(e.Option(made, -1, "max_length"), length)
	case "DecimalField":
		f.size = e.Option(made, 2, "max_digits") + ", " + e.Option(made, 3, "decimal_places")
	case "ArrayField":
		f.dbType = cmp.Or(e.sqlType(e.readOptions(m, name, made.Arg(0, "base_field")), 0), eval.Hole) + "[]"
	case "GeneratedField":
		f.dbType = cmp.Or(e.sqlType(e.readOptions(m, name, made.Arg(-1, "output_field")), 0), eval.Hole)
		f.generated, f.stored, f.null = true, e.Switch(made, "db_persist", false), true
	case compositeKey:
		f.parts = e.Texts(e.M.List(made.Args...))
	case foreignKey, manyToMany:
		f.to, f.toField = reference(m, e.Text(e.setting(made.Arg(0, "to")))), e.Option(made, -1, "to_field")
		f.dbTable, f.constrained = e.Option(made, -1, "db_table"), e.Switch(made, "db_constraint", true)
		_, f.hasThrough = made.Given(-1, "through")
	}
	e.readOverrides(f, v)
	return f
}

// readOverrides heeds the methods by which a field's class in the corpus picks its own type.
func (e *editor) readOverrides(f *field, v eval.Value) {
	switch {
	case v.Kind != eval.Object:
	case e.M.Get(v, "db_type").Kind == eval.Func:
		f.dbType = e.Text(e.M.Send(v, "db_type", eval.Own(schemaEditor{})))
	case e.M.Get(v, "get_internal_type").Kind == eval.Func:
		f.class = e.Text(e.M.Send(v, "get_internal_type"))
	}
}

// expression spells a db_default.
func (e *editor) expression(v eval.Value) string {
	fault.Bound()
	switch made := code.MadeOf(v); {
	case made.Short() == "Value":
		return e.expression(made.Arg(0, "value"))
	case made.Short() == "Now", made.Short() == "TransactionNow":
		return "CURRENT_TIMESTAMP"
	case v.Kind == eval.Hosted, v.Kind == eval.List, v.Kind == eval.Map:
		return code.Computed
	default:
		return e.Literal(v)
	}
}

// spellings gives a class's type in PostgreSQL, MySQL and SQLite, between bars. A "()" takes its size.
func spellings(class string) string {
	switch class {
	case "AutoField", "IntegerField":
		return "integer|integer|integer"
	case "BigAutoField", "BigIntegerField":
		return "bigint|bigint|bigint"
	case "SmallAutoField", "SmallIntegerField":
		return "smallint|smallint|smallint"
	case "PositiveIntegerField":
		return "integer|integer unsigned|integer unsigned"
	case "PositiveBigIntegerField":
		return "bigint|bigint unsigned|bigint unsigned"
	case "PositiveSmallIntegerField":
		return "smallint|smallint unsigned|smallint unsigned"
	case "BinaryField":
		return "bytea|longblob|BLOB"
	case "BooleanField":
		return "boolean|bool|bool"
	case "CharField":
		return "varchar()|varchar()|varchar()"
	case "DateField":
		return "date|date|date"
	case "DateTimeField":
		return "timestamp with time zone|datetime(6)|datetime"
	case "DecimalField":
		return "numeric()|numeric()|decimal"
	case "DurationField":
		return "interval|bigint|bigint"
	case "FloatField":
		return "double precision|double precision|real"
	case "IPAddressField":
		return "inet|char(15)|char(15)"
	case "GenericIPAddressField":
		return "inet|char(39)|char(39)"
	case "JSONField":
		return "jsonb|json|text"
	case "TextField":
		return "text|longtext|text"
	case "TimeField":
		return "time|time(6)|time"
	case "UUIDField":
		return "uuid|char(32)|char(32)"
	case "CICharField", "CIEmailField", "CITextField":
		return "citext"
	}
	return map[string]string{
		"HStoreField": "hstore", "SearchVectorField": "tsvector", "IntegerRangeField": "int4range", "BigIntegerRangeField": "int8range",
		"DecimalRangeField": "numrange", "DateTimeRangeField": "tstzrange", "DateRangeField": "daterange",
	}[class]
}

// sqlType spells a field's type, or returns "". A foreign key has that of what it refers to, so many hops away.
func (e *editor) sqlType(f *field, hops int) string {
	fault.Bound()
	const mostHops = 16
	switch {
	case f == nil || hops > mostHops:
		return ""
	case f.dbType != "":
		return f.dbType
	case f.class == foreignKey:
		_, to := e.target(f)
		return e.sqlType(to, hops+1)
	}
	each, size := strings.Split(spellings(f.class)+"||", "|"), ""
	if f.size != "" {
		size = "(" + f.size + ")"
	}
	kind := strings.Replace(e.Pick(each[0], each[1], each[2]), "()", size, 1)
	if hops > 0 && e.Dialect != catalog.MySQL {
		return strings.TrimSuffix(kind, " unsigned")
	}
	return kind
}

func (e *editor) describe(f *field) *code.Column {
	if f.unsure != "" {
		e.Unsure(f.unsure)
	}
	c := &code.Column{Name: f.column(), Type: e.sqlType(f, 0), NotNull: !f.null, Primary: f.primary, Default: f.dbDefault, Stored: f.stored, At: f.at}
	switch auto := strings.HasSuffix(f.class, "AutoField"); {
	case auto && e.Dialect == catalog.Postgres:
		c.Extra = "GENERATED BY DEFAULT AS IDENTITY"
	case auto:
		c.Numbered = true
	case f.generated:
		c.Generated = code.Computed
	}
	return c
}

// keys returns the constraints and indexes that a field brings, but for a primary key of its own.
func (e *editor) keys(table string, f *field) (keys []*code.Key) {
	columns, kind := []string{f.column()}, e.sqlType(f, 0)
	add := func(kind code.KeyKind, name string) *code.Key {
		keys = append(keys, &code.Key{Kind: kind, Name: name, Columns: columns, At: f.at})
		return keys[len(keys)-1]
	}
	linked := f.class == foreignKey && f.constrained
	if f.unique && !f.primary {
		add(code.Unique, "")
	} else if f.indexed && !f.primary && (e.Dialect != catalog.MySQL || !linked) {
		add(code.Index, e.keyName(table, columns, ""))
	}
	if (f.indexed || f.unique || f.primary) && e.Dialect == catalog.Postgres && (strings.HasPrefix(kind, "varchar") || kind == "text") && !strings.HasSuffix(kind, "]") {
		add(code.Index, e.keyName(table, columns, "_like"))
	}
	if strings.HasPrefix(f.class, "Positive") && e.Dialect != catalog.MySQL {
		add(code.Check, e.truncated(table+"_"+f.column()+"_check")).Condition = e.Dialect.Quote(f.column()) + " >= 0"
	}
	if !linked {
		return keys
	}
	if m, to := e.target(f); to != nil {
		k := add(code.Foreign, e.keyName(table, columns, "_fk_"+e.table(m)+"_"+to.column()))
		if k.Table, k.References = e.table(m), []string{to.column()}; (m.outside || m.unmanaged) && e.Table(k.Table) == nil {
			e.Assume([]string{k.Table}, madeOutside, f.at)
		}
	}
	return keys
}
