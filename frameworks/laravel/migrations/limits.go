package migrations

import (
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// conflicts returns the migrations, among those that has picks, that declare the same class.
func conflicts(r *resolve.Resolver, files []string, has func(file string) bool) (found []migrate.Conflict) {
	byClass := map[string][]string{}
	for _, file := range files {
		if f := r.File(file); f != nil && has(file) && migrationIn(f) != nil && isNamedAfter(migrationIn(f), file) {
			name := strings.ToLower(migrationIn(f).Name)
			byClass[name] = append(byClass[name], file)
		}
	}
	for _, class := range slices.Sorted(maps.Keys(byClass)) {
		if same := byClass[class]; len(same) > 1 {
			found = append(found, builder.Conflict("class "+class, same, "write `return new class extends Migration`, or rename the file and its class",
				"PHP cannot load two migrations that declare one class: %s", strings.Join(same, ", ")))
		}
	}
	return found
}

// isNamedAfter reports whether a class has the name that Laravel works out from what follows the date in a file's name.
func isNamedAfter(class *ir.Decl, file string) bool {
	const dateParts = 4
	parts := strings.Split(nameOf(file), "_")
	return strings.EqualFold(class.Name, strings.ReplaceAll(strings.Join(parts[min(dateParts, len(parts)):], ""), "-", ""))
}

// checkClass refuses a migration that returns no object, and whose class Laravel would not find.
func (g *migration) checkClass(class *ir.Decl) {
	if numbered(g.Start.Path) && !isNamedAfter(class, g.Start.Path) {
		g.Reject(g.Start, "write `return new class extends Migration`", "Laravel looks for a class that is named after the file, and this one is %s", class.Name)
	}
}

// begin opens the transaction that a migration runs in on PostgreSQL.
func (g *migration) begin(object eval.Value) {
	within, set := object.Field("withinTransaction")
	if g.Dialect == catalog.Postgres && (!set || within.Text != "false") {
		g.Begin("Laravel runs a migration in one", "add `public $withinTransaction = false;` to the migration")
	}
}

// checkOption reports an option of a table that is not one of the usual.
func (g *migration) checkOption(name string, v eval.Value, at catalog.Place) {
	text := strings.ToLower(v.Text)
	if g.Dialect == catalog.MySQL && name != "comment" && name != "innodb" && text != "innodb" && !strings.HasPrefix(text, "utf8") {
		g.Unchecked("this "+name+" of a table", at)
	}
}

// specialise makes an index of the kind that a method's name says.
func (b *blueprint) specialise(k *builder.Key, method string) {
	switch {
	case method != "fulltext" && method != "spatialindex" && method != "vectorindex":
	case b.Dialect == catalog.SQLite:
		b.Reject(k.At, "skip it on SQLite", "Laravel cannot make a %s index on SQLite", strings.TrimSuffix(method, "index"))
	case b.Dialect == catalog.MySQL && method != "vectorindex":
		k.Method = strings.ToUpper(strings.TrimSuffix(method, "index"))
	case method != "fulltext":
		b.Unchecked("a "+method, k.At)
	case b.OnTrial(): // PostgreSQL indexes the words of the columns
		var vectors []string
		for _, column := range k.Columns {
			vectors = append(vectors, "to_tsvector('english', "+b.Dialect.Quote(column)+")")
		}
		k.Method, k.Columns = "gin", []string{"((" + strings.Join(vectors, " || ") + "))"}
	}
}

// removedTypes are the blueprint's methods that the framework lacks from nativeChanges on.
const removedTypes = "unsigneddecimal unsigneddouble unsignedfloat point linestring polygon geometrycollection multipoint multilinestring multipolygon"

func (b *blueprint) checkRemoved(method string, c *eval.Call) {
	if b.version >= nativeChanges && b.macros[c.Name] == nil && slices.Contains(strings.Fields(removedTypes), method) {
		remedy := "use geometry()"
		if kind, ok := strings.CutPrefix(method, "unsigned"); ok {
			remedy = "use " + kind + "()->unsigned()"
		}
		b.Reject(b.Place(c.Node), remedy, "Laravel %d has no %s()", b.version, c.Name)
	}
}

// check refuses a column or a key for which Laravel generates SQL that the server cannot take, or none.
func (f *fluent) check() {
	switch b := f.b; {
	case f.key != nil && (!complete(f.key) || f.key.Kind == builder.Foreign && f.key.References == nil) && b.Dialect != catalog.SQLite:
		b.Reject(f.at, "add references('id')->on('table'), or use constrained()", "the foreign key does not say what it refers to")
	case f.kind == "":
	case b.creating && b.Dialect == catalog.MySQL && (f.Has("after") || f.Is("first")):
		b.Reject(f.at, "leave it out, and write the columns in their order", "after() and first() are syntax errors inside Schema::create")
	case b.creating && f.Is("change"):
		b.Unchecked("change() inside Schema::create", f.at)
	case f.kind == "set" && b.Dialect != catalog.MySQL:
		b.Reject(f.at, "use json or string", "Laravel has the type set only for MySQL")
	}
}

// The versions from which the framework does something without Doctrine's DBAL.
const (
	nativeRenames      = 9
	firstNativeChanges = 10
)

// dbalTypes are the types that change() can give a column through Doctrine's DBAL.
const dbalTypes = "biginteger binary boolean date datetime datetimetz decimal float integer json longtext mediumtext smallinteger string text time"

const installDBAL = "install doctrine/dbal, or write the statement with DB::statement"

func (b *blueprint) checkChange(f *fluent) {
	viaDBAL := b.isOld() && (b.dbal || b.version < firstNativeChanges)
	switch {
	case b.isOld() && !b.dbal && (viaDBAL || b.Dialect == catalog.SQLite):
		b.needDBAL("change()", f.at)
	case f.kind == "enum" && (viaDBAL || b.Dialect == catalog.Postgres):
		b.Reject(f.at, "write the statement with DB::statement", "Laravel cannot change a column to an enum here")
	case viaDBAL && !slices.Contains(strings.Fields(dbalTypes), f.kind):
		b.Unchecked("change() to the type "+f.kind+", which Doctrine's DBAL may not know", f.at)
	}
}

// needDBAL reports a call that needs Doctrine's DBAL. Only a lock file shows that no other package brings it.
func (b *blueprint) needDBAL(call string, at catalog.Place) {
	b.Nested(func() {
		if !b.locked {
			b.Unsure("another package may install doctrine/dbal")
		}
		b.Reject(at, installDBAL, "%s needs doctrine/dbal in Laravel %d", call, b.version)
	})
}

// alter applies a command that a rule of the model describes.
func (b *blueprint) alter(rule *builder.Change, c *eval.Call) {
	at, sqlite := b.Place(c.Node), b.Dialect == catalog.SQLite
	if b.isOld() && (rule.Action == "rename_column" || rule.Action == "drop_columns" && sqlite) {
		if b.rebuilt++; b.rebuilt > 1 && sqlite {
			b.Reject(at, "give each a Schema::table of its own", "Laravel before %d takes one dropColumn or renameColumn in a blueprint on SQLite", nativeChanges)
		} else if !b.dbal && b.version < nativeRenames {
			b.needDBAL(c.Name+"()", at)
		}
	}
	b.Directly(rule.Action == "drop_columns" && b.version > 0 && (!b.isOld() || !b.dbal), func() { b.Change(rule, b.table, c) })
}
