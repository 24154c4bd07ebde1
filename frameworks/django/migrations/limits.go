package migrations

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// conflicts returns what stops "manage.py migrate" in a history of the migrations that has picks.
func conflicts(all []*migration, has func(file string) bool) (found []migrate.Conflict) {
	all = slices.DeleteFunc(slices.Clone(all), func(m *migration) bool { return !has(m.file.Path) })
	followed, leaves := map[*migration]bool{}, map[string][]string{}
	for _, m := range all {
		for _, parent := range m.parents {
			followed[parent] = followed[parent] || parent.app == m.app
		}
	}
	for _, m := range all {
		if len(m.missing) > 0 {
			found = append(found, builder.Conflict("parent of "+m.file.Path, []string{m.file.Path}, "depend on the app's latest migration", "it depends on %s, which does not exist", m.missing[0]))
		} else if !followed[m] {
			leaves[m.app] = append(leaves[m.app], m.file.Path)
		}
	}
	for _, app := range slices.Sorted(maps.Keys(leaves)) {
		// A migration whose dependencies are not known may follow any other.
		if files := leaves[app]; len(files) > 1 && !slices.ContainsFunc(all, func(m *migration) bool { return m.app == app && m.broken != "" }) {
			found = append(found, builder.Conflict("leaves of "+app, files, `make the new migration depend on the other, or run "manage.py makemigrations --merge"`,
				"Django will not migrate while the app %s has several leaf migrations: %s", app, strings.Join(files, ", ")))
		}
	}
	return found
}

// begin opens the migration's transaction. MySQL has none round DDL.
func (e *editor) begin() {
	atomic, set := e.attribute(e.migration, "atomic")
	if set && atomic.Kind != eval.Bool {
		e.Unchecked("a value of atomic that is not known", e.Start)
	}
	if e.atomic = !set || atomic.Text == "true"; e.atomic && e.Dialect != catalog.MySQL {
		e.Begin("Django runs a migration in one", "set atomic = False in the migration")
	}
}

// checkOperation refuses an operation that Django cannot apply to its state, or on this server. The model is nil if there is none of that name.
func (e *editor) checkOperation(m *model, name string, op builder.Made) {
	class, field := op.Short(), cmp.Or(op.Arg(1, "name").Text, op.Arg(1, "old_name").Text)
	switch concurrent := strings.HasSuffix(class, "Concurrently"); {
	case !e.OnTrial() || !strings.HasPrefix(op.Name, "django."):
	case m == nil && e.isWhole() && name != "":
		e.Reject(e.at, "name a model that an earlier migration makes, and depend on that", "the app %s has no model %s at this point", e.app, name)
	case m == nil:
	case e.isWhole() && strings.HasSuffix(class, "Field") && class != "AddField" && m.field(field) == nil:
		e.Reject(e.at, "name one of "+strings.Join(m.fieldNames(), ", "), "the model %s has no field %s at this point", m.name, field)
	case e.isWhole() && strings.HasPrefix(class, "Remove") && class != "RemoveField" && !slices.Contains(slices.Collect(maps.Keys(m.named)), field):
		e.Reject(e.at, "use the name that Meta gives it", "the model %s has no index or constraint %s at this point", m.name, field)
	case class == "RemoveField" && e.Dialect == catalog.SQLite && e.reaches(m) && m.keys(m.field(field)):
		e.Reject(e.at, "remove the index or constraint first", "an index or a constraint of %s still names the field %s", m.name, field)
	case concurrent && e.Dialect != catalog.Postgres:
		e.Reject(e.at, "use "+strings.TrimSuffix(class, "Concurrently"), "%s works only on PostgreSQL", class)
	case concurrent && e.atomic:
		e.Reject(e.at, "set atomic = False in the migration", "%s cannot run inside the migration's transaction", class)
	}
}

// isWhole reports whether every operation so far was understood, so that the models are as Django has them.
func (e *editor) isWhole() bool {
	return !slices.ContainsFunc(e.Catalog.Doubts, func(d catalog.Doubt) bool { return d.AnyTable })
}

// keys reports whether Meta has an index or a constraint on a field, which may be nil.
func (m *model) keys(f *field) bool {
	return f != nil && (slices.ContainsFunc(slices.Collect(maps.Values(m.named)), func(columns []string) bool { return slices.Contains(columns, f.column()) }) ||
		slices.ContainsFunc(m.together[builder.Unique], func(set []string) bool { return slices.Contains(set, f.name) }))
}

func (m *model) fieldNames() (names []string) {
	for _, f := range m.fields {
		names = append(names, f.name)
	}
	return names
}

// checkReachable reports a model of another app that the migration uses without depending on the one that makes it.
func (e *editor) checkReachable(m *model, at catalog.Place) {
	if !e.OnTrial() || m.madeBy == nil || m.app == e.app {
		return
	}
	if earlier, _ := builder.Order([]*migration{e.migration}, func(m *migration) []*migration { return m.parents }); !slices.Contains(earlier, m.madeBy) {
		e.Unchecked("the order of two apps: "+m.key()+" is used without a dependency on "+m.madeBy.app+"."+m.madeBy.name, at)
	}
}

func (e *editor) createExtension(op builder.Made) {
	name := map[string]string{
		"BloomExtension": "bloom", "BtreeGinExtension": "btree_gin", "BtreeGistExtension": "btree_gist", "CITextExtension": "citext", "CryptoExtension": "pgcrypto",
		"HStoreExtension": "hstore", "TrigramExtension": "pg_trgm", "UnaccentExtension": "unaccent", "VectorExtension": "vector", "CreateExtension": op.Arg(0, "name").Text,
	}[op.Short()]
	switch {
	case e.Dialect != catalog.Postgres || e.stateOnly:
	case name == "":
		e.Unchecked("the operation "+op.Short(), e.at)
	default:
		e.Statement("CREATE EXTENSION IF NOT EXISTS "+e.Dialect.Quote(name), e.at)
	}
}

// lentDefault spells the value that the rows get when a field is added. For one that Python computes, any value of the type will do.
func (e *editor) lentDefault(f *field, kind string) string {
	base, _, _ := strings.Cut(strings.ToLower(kind), "(")
	base, _, _ = strings.Cut(base, " ")
	sample, known := map[string]string{
		"integer": "0", "bigint": "0", "smallint": "0", "numeric": "0", "decimal": "0", "double": "0", "real": "0", "boolean": "false", "bool": "0",
		"varchar": "''", "char": "''", "text": "''", "citext": "''", "bytea": "''", "blob": "''", "hstore": "''", "longtext": "('')", "longblob": "('')",
		"json": "('{}')", "jsonb": "'{}'", "date": "'2000-01-01'", "timestamp": "'2000-01-01'", "datetime": "'2000-01-01'", "time": "'00:00'",
		"interval": "'0'", "inet": "'::1'", "uuid": "'00000000-0000-0000-0000-000000000000'",
	}[base]
	text, isText := f.fill.Known()
	isText = isText && f.fill.Proven()
	_, notNumber := strconv.ParseFloat(text, 64)
	switch {
	case strings.HasSuffix(kind, "[]"):
		return "'{}'"
	case !known:
		return builder.Computed
	case isText && base == "varchar":
		return e.Dialect.Literal(text)
	case isText && text == "" && f.class == foreignKey: // Django takes it for NULL
		e.Unchecked("an empty default of the relation "+f.name, f.at)
	case isText && sample == "0" && base != "bool" && notNumber != nil:
		e.Reject(f.at, "give a number as the default", "the field %s expects a number, and its default is %q", f.name, text)
	case f.fill.Kind == eval.Number && strings.HasSuffix(f.class, "IntegerField"):
		return f.fill.Text
	case f.class != "JSONField" && (isText && !strings.Contains(base, "text") && sample != "0" || f.fill.Kind == eval.Number && strings.HasPrefix(sample, "'2")):
		e.Unchecked("how Django converts the default of "+f.name, f.at)
	}
	return sample
}

// addKey adds a key. On trial, a foreign key to a table of Django's own is left out: the catalog lacks
// that table, and the key is sound, since its column takes its type from the model that it refers to.
func (e *editor) addKey(table string, k *builder.Key) {
	if e.OnTrial() && e.Dialect == catalog.Postgres && k.Kind == builder.Foreign && e.Table(k.Table) == nil {
		for _, tables := range e.Description().Made {
			if slices.Contains(tables, k.Table) {
				return
			}
		}
	}
	e.AddKey(table, k)
}
