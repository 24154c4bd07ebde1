package migrations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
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
	filled bool
	// fill is that value, as the code gives it.
	fill              eval.Value
	dbDefault         string
	generated, stored bool
	// The rest describes a relation, or for parts a composite key.
	to, toField, dbTable    string
	constrained, hasThrough bool
	parts, related          []string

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
func (p *project) made(v eval.Value) builder.Made {
	if base, ok := p.bases[v.From]; ok && v.Kind == eval.Object {
		return base
	}
	return builder.MadeOf(v)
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
	class, length := e.Like(made.Short())
	f := &field{
		name: name, class: class, dbColumn: e.Option(made, -1, "db_column"), at: e.Place(made.Node),
		null: e.Switch(made, "null", made.Short() == "NullBooleanField"), primary: e.Switch(made, "primary_key", false),
		unique:  e.Switch(made, "unique", strings.HasSuffix(made.Short(), "OneToOneField")),
		indexed: e.Switch(made, "db_index", class == foreignKey || strings.HasSuffix(made.Short(), "SlugField")),
	}
	if v.Kind == eval.Object && v.From != nil {
		f.at = e.Place(v.From.Node)
	}
	fill, hasDefault := made.Given(-1, "default")
	if f.fill = fill; strings.HasPrefix(made.Name, "django.") && v.Kind != eval.Object {
		e.CheckArguments("field", made.Call)
		if _, given := made.Given(1, "on_delete"); class == foreignKey && !given {
			e.Unchecked("a relation without on_delete, which Django needs since 2.0", f.at)
		}
	}
	isSet := func(option string) bool { return made.Arg(-1, option).Text == "true" }
	f.filled = hasDefault || isSet("auto_now") || isSet("auto_now_add") || isSet("blank") && slices.Contains([]string{"CharField", "TextField", "BinaryField"}, class)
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
		f.related = []string{made.Arg(-1, "related_name").Text, made.Arg(-1, "related_query_name").Text}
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
	switch made := builder.MadeOf(v); {
	case made.Short() == "Value":
		return e.expression(made.Arg(0, "value"))
	case made.Short() == "Now", made.Short() == "TransactionNow":
		return "CURRENT_TIMESTAMP"
	case v.Kind == eval.Hosted, v.Kind == eval.List, v.Kind == eval.Map:
		return builder.Computed
	default:
		return e.Literal(v)
	}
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
	kind := e.Spell(f.class, f.size)
	if hops > 0 && e.Dialect != catalog.MySQL {
		return strings.TrimSuffix(kind, " unsigned")
	}
	return kind
}

func (e *editor) describe(f *field) *builder.Column {
	if f.unsure != "" {
		e.Unsure(f.unsure)
	}
	c := &builder.Column{Name: f.column(), Type: e.sqlType(f, 0), NotNull: !f.null, Primary: f.primary, Default: f.dbDefault, Stored: f.stored, At: f.at}
	switch auto := strings.HasSuffix(f.class, "AutoField"); {
	case auto && e.Dialect == catalog.Postgres:
		c.Extra = "GENERATED BY DEFAULT AS IDENTITY"
	case auto:
		c.Numbered = true
	case f.generated:
		c.Generated = builder.Computed
	}
	return c
}

// keys returns the constraints and indexes that a field brings, but for a primary key of its own.
func (e *editor) keys(table string, f *field) (keys []*builder.Key) {
	columns, kind := []string{f.column()}, e.sqlType(f, 0)
	add := func(kind builder.KeyKind, name string) *builder.Key {
		keys = append(keys, &builder.Key{Kind: kind, Name: name, Columns: columns, At: f.at})
		return keys[len(keys)-1]
	}
	linked := f.class == foreignKey && f.constrained
	if f.unique && !f.primary {
		add(builder.Unique, "")
	} else if f.indexed && !f.primary && (e.Dialect != catalog.MySQL || !linked && !slices.Contains([]string{"longtext", "longblob", "json"}, kind)) {
		add(builder.Index, e.keyName(table, columns, ""))
	}
	if (f.indexed || f.unique || f.primary) && e.Dialect == catalog.Postgres && (strings.HasPrefix(kind, "varchar") || kind == "text") && !strings.HasSuffix(kind, "]") {
		add(builder.Index, e.keyName(table, columns, "_like"))
	}
	if strings.HasPrefix(f.class, "Positive") && e.Dialect != catalog.MySQL {
		add(builder.Check, e.truncated(table+"_"+f.column()+"_check")).Condition = e.Dialect.Quote(f.column()) + " >= 0"
	}
	if !linked {
		return keys
	}
	if m, to := e.target(f); to == nil {
		e.Unchecked("a relation to a field that is not known", f.at)
	} else {
		e.checkReachable(m, f.at)
		k := add(builder.Foreign, e.keyName(table, columns, "_fk_"+e.table(m)+"_"+to.column()))
		if k.Table, k.References = e.table(m), []string{to.column()}; (m.outside || m.unmanaged) && e.Table(k.Table) == nil {
			e.Assume([]string{k.Table}, madeOutside, f.at)
		}
	}
	return keys
}
