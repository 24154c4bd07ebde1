package migrations

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// state holds the models by "app.name", in lower case.
type state map[string]*model

// model is a model as the migrations so far leave it.
type model struct {
	app, name, dbTable string
	fields             []*field
	// unmanaged is set when Django leaves its table alone; a proxy shares that of its base.
	unmanaged bool
	proxyOf   string
	// together holds the sets of fields of unique_together and of index_together.
	together map[builder.KeyKind][][]string
	// named holds the columns of the indexes and constraints in Meta, by name. It is replaced, never written to.
	named map[string][]string
	// outside is set on a model that no migration of the corpus makes.
	outside bool
	// inherits is set when it may have the fields of another model too.
	inherits bool
	// madeBy is the migration that made it.
	madeBy *migration
}

func (m *model) key() string { return strings.ToLower(m.app + "." + m.name) }

func (m *model) field(name string) *field {
	if i := slices.IndexFunc(m.fields, func(f *field) bool { return f.name == name || name == "pk" && f.primary }); i >= 0 {
		return m.fields[i]
	}
	return nil
}

// rename notes that an index or a constraint has another name, or with "" that it is new or gone.
func (m *model) rename(from, to string, columns []string) {
	named := map[string][]string{to: columns}
	maps.Copy(named, m.named)
	delete(named, from)
	delete(named, "")
	m.named = named
}

func (s state) clone() state {
	out := state{}
	for key, m := range s {
		copied := *m
		copied.fields, copied.together = nil, map[builder.KeyKind][][]string{builder.Unique: m.together[builder.Unique], builder.Index: m.together[builder.Index]}
		for _, f := range m.fields {
			own := *f
			copied.fields = append(copied.fields, &own)
		}
		out[key] = &copied
	}
	return out
}

func digest(length int, parts ...string) string {
	return builder.Digest(strings.Join(parts, ""))[:length]
}

func (e *editor) longestName() int {
	return map[catalog.Dialect]int{catalog.Postgres: 63, catalog.MySQL: 64, catalog.SQLite: 200}[e.Dialect]
}

func (e *editor) truncated(name string) string {
	const hashed = 4
	if most := e.longestName(); len(name) > most {
		return name[:most-hashed] + digest(hashed, name)
	}
	return name
}

// keyName names an index or a constraint as Django's schema editor does.
func (e *editor) keyName(table string, columns []string, suffix string) string {
	table = table[strings.IndexByte(table, '.')+1:]
	joined, most := strings.Join(columns, "_"), e.longestName()
	suffix = digest(8, append([]string{table}, columns...)...) + suffix
	if name := table + "_" + joined + "_" + suffix; len(name) <= most {
		return name
	}
	suffix = suffix[:min(len(suffix), most/3)]
	each := (most-len(suffix))/2 - 1
	return table[:min(len(table), each)] + "_" + joined[:min(len(joined), each)] + "_" + suffix
}

func (e *editor) table(m *model) string {
	if m.dbTable != "" {
		return strings.NewReplacer(`"`, "", "`", "").Replace(m.dbTable)
	}
	return e.truncated(m.app + "_" + strings.ToLower(m.name))
}

// reference returns the key of the model that a relation of m names.
func reference(m *model, to string) string {
	switch {
	case to == "self":
		return m.key()
	case !strings.Contains(to, "."):
		return strings.ToLower(m.app + "." + to)
	default:
		return strings.ToLower(to)
	}
}

// concrete returns the model whose table a relation leads to. One outside the corpus is taken to follow the conventions.
func (e *editor) concrete(key string) *model {
	m := e.models[key]
	for range len(e.models) {
		if m == nil || m.proxyOf == "" {
			break
		}
		key, m = m.proxyOf, e.models[m.proxyOf]
	}
	if m != nil {
		return m
	}
	app, name, _ := strings.Cut(key, ".")
	m = &model{app: app, name: name, outside: true, fields: []*field{{name: "id", class: "AutoField", primary: true}}}
	switch tables := e.Description().Made[app]; {
	case tables == nil:
		e.Unsure("the model " + key + " is not in the corpus, so its table and key are guessed")
	case app == "sessions":
		m.dbTable, m.fields[0] = tables[0], &field{name: "session_key", class: "CharField", size: "40", primary: true}
	case app != "auth":
		m.dbTable = tables[0]
	}
	return m
}

// target returns the model and the field that a foreign key refers to. The field is nil if there is none such.
func (e *editor) target(f *field) (*model, *field) {
	m := e.concrete(f.to)
	if m.outside && m.field(f.toField) == nil && f.toField != "" {
		return m, &field{name: f.toField}
	}
	return m, m.field(cmp.Or(f.toField, "pk"))
}

// through returns the model that Django makes for a many-to-many field, or nil.
func (e *editor) through(m *model, f *field) *model {
	if f.class != manyToMany || f.hasThrough {
		return nil
	}
	from, to := strings.ToLower(m.name), f.to[strings.IndexByte(f.to, '.')+1:]
	if from == to {
		from, to = "from_"+from, "to_"+to
	}
	end := func(name, to string) *field {
		return &field{name: name, class: foreignKey, to: to, indexed: true, constrained: f.constrained, at: f.at, unsure: f.unsure}
	}
	return &model{
		app: m.app, name: m.name + "_" + f.name, dbTable: cmp.Or(f.dbTable, e.truncated(e.table(m)+"_"+f.name)),
		fields: []*field{e.autoField(m, f.at), end(from, m.key()), end(to, f.to)}, together: map[builder.KeyKind][][]string{builder.Unique: {{from, to}}},
	}
}

func (e *editor) autoField(m *model, at catalog.Place) *field {
	class := cmp.Or(e.autoFields[m.app], e.named("DEFAULT_AUTO_FIELD", e.usualAutoField).Text)
	return &field{name: "id", class: class[strings.LastIndexByte(class, '.')+1:], primary: true, at: at}
}

// columnsOf returns the columns of some of a model's fields, which may be named with a direction or by their column.
func columnsOf(m *model, names []string) []string {
	columns := make([]string, len(names))
	for i, name := range names {
		columns[i] = strings.TrimPrefix(name, "-")
		if f := m.field(columns[i]); f != nil {
			columns[i] = f.column()
		}
	}
	return columns
}

// declared reads an entry of Meta.indexes or Meta.constraints. It is nil for what the database does not get.
func (e *editor) declared(m *model, v eval.Value) *builder.Key {
	made := e.made(v)
	k := &builder.Key{Kind: builder.Index, Name: e.Option(made, -1, "name"), At: e.Place(made.Node)}
	if fields, ok := made.Given(-1, "fields"); ok {
		k.Columns = columnsOf(m, e.Texts(fields))
	}
	for _, arg := range made.Args {
		k.Columns = append(k.Columns, e.indexed(m, arg))
	}
	e.CheckArguments("key", made.Call)
	m.rename("", k.Name, k.Columns)
	if class := made.Short(); class != "Index" && strings.HasSuffix(class, "Index") && e.Dialect == catalog.Postgres {
		k.Method = strings.ToLower(strings.TrimSuffix(class, "Index"))
	}
	classes, classed := made.Given(-1, "opclasses")
	if classed && e.Dialect == catalog.Postgres {
		k.Suffixes = map[string]string{}
		for i, class := range e.Texts(classes) {
			if i < len(k.Columns) {
				k.Suffixes[k.Columns[i]] = class
			}
		}
	}
	condition, partial := made.Given(-1, "condition")
	if check, ok := made.Given(-1, "check"); ok {
		condition, partial = check, true
	}
	if partial {
		k.Condition = e.condition(m, condition)
	}
	switch class := made.Short(); {
	case class == "CheckConstraint":
		k.Kind = builder.Check
	case class == "ExclusionConstraint":
		e.Unchecked("an exclusion constraint", k.At)
		return nil
	case class == "UniqueConstraint" && partial && e.Dialect == catalog.MySQL, len(made.Args) > 0 && e.Catalog.MariaDB:
		return nil
	case class == "UniqueConstraint" && (partial || classed || len(made.Args) > 0):
		k.Kind = builder.UniqueIndex
	case class == "UniqueConstraint":
		k.Kind = builder.Unique
	case !strings.HasSuffix(class, "Index"):
		e.Unsure("an index or constraint is not understood")
		return nil
	}
	return k
}

// indexed spells an expression of an index: a field, or one in upper or lower case.
func (e *editor) indexed(m *model, v eval.Value) string {
	field := func(v eval.Value) (string, bool) {
		if made := builder.MadeOf(v); made.Short() == "F" {
			v = made.Arg(0, "name")
		}
		return columnsOf(m, []string{v.Text})[0], v.Kind == eval.String && v.Proven() && !strings.Contains(v.Text, "__")
	}
	made := builder.MadeOf(v)
	if made.Short() == "OrderBy" {
		v = made.Arg(0, "expression")
		made = builder.MadeOf(v)
	}
	if column, ok := field(v); ok {
		return column
	}
	if column, ok := field(made.Arg(0, "")); ok && (made.Short() == "Lower" || made.Short() == "Upper") {
		return "(" + strings.ToLower(made.Short()) + "(" + e.Dialect.Quote(column) + "))"
	}
	return builder.Computed
}

// condition spells a Q object. What it cannot spell becomes a call that no checker can evaluate.
func (e *editor) condition(m *model, v eval.Value) string {
	fault.Bound()
	if pair := v.Items(); len(pair) == 2 {
		return e.lookup(m, pair[0].Text, pair[1])
	}
	q := builder.MadeOf(v)
	var parts []string
	for _, child := range q.Args {
		if q.Short() == "Q" {
			parts = append(parts, e.condition(m, child))
		}
	}
	for _, named := range q.Named {
		if q.Short() == "Q" && !strings.HasPrefix(named.Key.Text, "_") {
			parts = append(parts, e.lookup(m, named.Key.Text, named.Value))
		}
	}
	connector := cmp.Or(q.Arg(-1, "_connector").Text, "AND")
	if len(parts) == 0 || connector != "AND" && connector != "OR" {
		return builder.Computed
	}
	text := "(" + strings.Join(parts, " "+connector+" ") + ")"
	if q.Arg(-1, "_negated").Text == "true" {
		return "NOT " + text
	}
	return text
}

func (e *editor) lookup(m *model, path string, v eval.Value) string {
	name, test, _ := strings.Cut(path, "__")
	column := e.Dialect.Quote(columnsOf(m, []string{name})[0])
	operator := map[string]string{"": "=", "exact": "=", "gt": ">", "gte": ">=", "lt": "<", "lte": "<="}[test]
	isConstant := func(v eval.Value) bool { return v.Proven() && eval.Bool <= v.Kind && v.Kind <= eval.String }
	switch other := builder.MadeOf(v); {
	case test == "isnull" && v.Text == "true", operator == "=" && v.Kind == eval.Null:
		return column + " IS NULL"
	case test == "isnull" && v.Text == "false":
		return column + " IS NOT NULL"
	case operator != "" && isConstant(v):
		return column + " " + operator + " " + e.Literal(v)
	case operator != "" && other.Short() == "F" && m.field(other.Arg(0, "name").Text) != nil:
		return column + " " + operator + " " + e.Dialect.Quote(m.field(other.Arg(0, "name").Text).column())
	case test == "in" && v.Proven() && len(v.Items()) > 0 && !slices.ContainsFunc(v.Items(), func(item eval.Value) bool { return !isConstant(item) }):
		var values []string
		for _, item := range v.Items() {
			values = append(values, e.Literal(item))
		}
		return column + " IN (" + strings.Join(values, ", ") + ")"
	}
	return "expression(" + column + ")"
}
