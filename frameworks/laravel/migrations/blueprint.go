package migrations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/inflect"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// blueprint gathers what a callback says of one table.
type blueprint struct {
	*migration
	table               string
	creating, temporary bool
	// commands holds the columns and the other commands, in the order written.
	commands []*fluent
	// after is the column that the next one follows, inside after().
	after string
	// rebuilt counts the commands that drop or rename columns.
	rebuilt int
}

// fluent is a column, a key or another command, with the modifiers that were called on it.
type fluent struct {
	b *blueprint
	// A column has a kind and a name, a key has key, and anything else apply.
	kind, name string
	key        *builder.Key
	apply      func()
	// Attributes are kept by the modifier's name, in lower case.
	builder.Attributes
	at catalog.Place
}

func (b *blueprint) add(f *fluent, c *eval.Call) *fluent {
	f.b, f.Attributes = b, b.NoAttributes()
	if c != nil {
		f.at = b.Place(c.Node)
	}
	b.commands = append(b.commands, f)
	return f
}

func (f *fluent) with(name string, v eval.Value) *fluent {
	f.Set(name, v)
	return f
}

func (f *fluent) on(name string) *fluent { return f.with(name, eval.Boolean(true)) }

// optional spells an argument that may be left out, as "".
func (b *blueprint) optional(c *eval.Call, position int, name string) string {
	return b.Option(builder.Made{Call: c}, position, name)
}

func (f *fluent) modify(method string, c *eval.Call) eval.Value {
	b := f.b
	switch {
	case method == "constrained" && f.kind != "":
		column := cmp.Or(b.optional(c, 1, "column"), f.Text("modelkey"), "id")
		key := b.index(builder.Foreign, "foreign", []string{f.name}, b.optional(c, 2, "indexName"), c)
		key.key.References = []string{column}
		key.key.Table = b.Prefixed(cmp.Or(b.optional(c, 0, "table"), f.Text("modeltable"), inflect.Plural(b.M.Resolver().Models, "eloquent", strings.TrimSuffix(f.name, "_"+column))))
		return f.ifForeignID(key)
	case method == "references" && f.kind != "":
		key := b.index(builder.Foreign, "foreign", []string{f.name}, b.optional(c, 1, "indexName"), c)
		key.key.References = b.Texts(c.Arg(0, "column"))
		return f.ifForeignID(key)
	case f.key != nil && f.key.Kind == builder.Foreign && method == "index" && b.Dialect != catalog.SQLite:
		f.key.Name = cmp.Or(b.optional(c, 0, ""), "1") // the key keeps its name in that attribute, and PHP spells true as 1
	case f.key != nil:
		if rule, ok := b.Action("key", method, c).(*builder.ModifyKey); ok {
			b.Modify(f.key, rule.Set, c)
		} else if !b.Tool.Model.Types["key"].Inert.Has(method) {
			b.Unchecked("the modifier "+c.Name+" of a key", b.Place(c.Node))
		}
	case !b.Tool.Model.Types["column"].Inert.Has(method) && b.OnTrial():
		b.Unchecked("the modifier "+c.Name+" of a column", b.Place(c.Node))
	case len(c.Args) > 0:
		f.with(method, c.Args[0])
	case len(c.Named) > 0:
		f.with(method, c.Named[0].Value)
	default:
		f.on(method)
	}
	return eval.Own(f)
}

// ifForeignID returns a key that was just added for a column. On any column but a foreignId, such calls do nothing.
func (f *fluent) ifForeignID(key *fluent) eval.Value {
	if f.Has("foreignid") {
		return eval.Own(key)
	}
	f.b.commands = f.b.commands[:len(f.b.commands)-1]
	return eval.Own(f)
}

func (b *blueprint) indexName(suffix string, columns []string) string {
	return strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(b.table + "_" + strings.Join(columns, "_") + "_" + suffix))
}

func (b *blueprint) index(kind builder.KeyKind, suffix string, columns []string, name string, c *eval.Call) *fluent {
	if name = cmp.Or(name, b.indexName(suffix, columns)); kind == builder.Primary {
		name = ""
	}
	f := b.add(&fluent{key: &builder.Key{Kind: kind, Name: name, Columns: columns}}, c)
	f.key.At = f.at
	b.specialise(f.key, suffix)
	return f
}

// keyKind returns the kind of key that a method of that name adds, or "".
func (b *blueprint) keyKind(method string) builder.KeyKind {
	if rule, ok := b.Action("blueprint", method, &eval.Call{}).(*builder.Change); ok {
		return builder.KindOfKey(rule.Key)
	}
	return ""
}

func (b *blueprint) call(method string, c *eval.Call) eval.Value {
	switch rule := b.Action("blueprint", method, c).(type) {
	case *builder.NewColumn:
		b.checkRemoved(method, c)
		return eval.Own(b.columns(rule, c))
	case *builder.Change:
		if rule.Action == "add_key" {
			k := b.NewKey(rule, c)
			f := b.index(k.Kind, method, k.Columns, k.Name, c)
			if _, given := c.Lookup(2, "algorithm"); given {
				b.Unchecked("the algorithm of an index", f.at)
			}
			f.key.Verbatim = true
			return eval.Own(f)
		}
		return eval.Own(b.add(&fluent{apply: func() { b.alter(rule, c) }}, c))
	}
	if f := cmp.Or(b.column(method, c), b.command(method, c)); f != nil {
		return eval.Own(f)
	}
	switch method {
	case "rawindex":
		b.index(builder.Index, "", []string{"(" + b.Text(c.Arg(0, "expression")) + ")"}, b.optional(c, 1, "name"), c).key.Verbatim = true
	case "after":
		b.after = b.Text(c.Arg(0, "column"))
		b.M.Invoke(c.Arg(1, "callback"), eval.Own(b))
		b.after = ""
	case "removecolumn":
		b.commands = slices.DeleteFunc(b.commands, func(f *fluent) bool { return f.kind != "" && f.name == b.Text(c.Arg(0, "name")) })
		return eval.Own(b)
	case "gettable":
		return eval.Str(strings.Replace(b.table, b.prefix, "", 1))
	case "create":
		b.creating = true
	case "temporary":
		b.temporary = true
	default:
		switch macro := b.macros[c.Name]; {
		case b.Tool.Model.Types["blueprint"].Inert.Has(method):
			b.checkOption(method, c.Arg(0, ""), b.Place(c.Node))
		case b.morphs(method, c):
		case macro != nil && len(c.Named) == 0 && !c.Open:
			return b.M.Invoke(eval.Function(macro).BoundTo(eval.Own(b)), c.Args...)
		default:
			b.Unsure("the blueprint's method " + c.Name + " is not understood")
		}
	}
	return eval.Value{}
}

// command adds what drops a key, or a column with its key, or returns nil.
func (b *blueprint) command(method string, c *eval.Call) *fluent {
	at, first := b.Place(c.Node), c.Arg(0, "")
	if len(c.Args) == 0 && len(c.Named) > 0 {
		first = c.Named[0].Value
	}
	drop := func(columns ...string) *fluent {
		return b.add(&fluent{apply: func() { b.Directly(!b.isOld(), func() { b.DropColumns(b.table, columns, false, at) }) }}, c)
	}
	switch method {
	case "dropmorphs":
		columns := []string{b.Text(first) + "_type", b.Text(first) + "_id"}
		b.dropKey("index", cmp.Or(b.optional(c, 1, "indexName"), b.indexName("index", columns)), at)
		return drop(columns...)
	case "dropconstrainedforeignid":
		b.dropKey("foreign", b.indexName("foreign", b.Texts(first)), at)
		return drop(b.Text(first))
	case "dropforeignidfor", "dropconstrainedforeignidfor":
		column := cmp.Or(b.optional(c, 1, "column"), b.model(first).foreignKey)
		if method != "dropforeignidfor" || b.version > 0 && b.version < nativeChanges {
			if key := b.dropKey("foreign", b.indexName("foreign", []string{column}), at); method == "dropforeignidfor" {
				return key
			}
		}
		return drop(column)
	}
	switch suffix, drops := strings.CutPrefix(method, "drop"); {
	case !drops || b.keyKind(suffix) == "":
		return nil
	case suffix == "primary":
		return b.dropKey(suffix, "", at)
	case suffix == "foreign" && first.Kind != eval.List && b.Dialect == catalog.SQLite && !b.isOld():
		b.Reject(at, "give its columns, as in dropForeign(['user_id'])", "Laravel cannot drop a foreign key by its name on SQLite")
		return b.dropKey(suffix, b.Text(first), at)
	case first.Kind == eval.List:
		return b.dropKey(suffix, b.indexName(suffix, b.Texts(first)), at)
	default:
		return b.dropKey(suffix, b.Text(first), at)
	}
}

func (b *blueprint) dropKey(suffix, name string, at catalog.Place) *fluent {
	return b.add(&fluent{apply: func() {
		kind := b.keyKind(suffix)
		switch {
		case kind == builder.Primary && b.Dialect == catalog.Postgres:
			name = b.table[strings.LastIndexByte(b.table, '.')+1:] + "_pkey"
		case kind == builder.Unique && b.Dialect == catalog.SQLite:
			kind = builder.UniqueIndex
		case kind == builder.Foreign && b.Dialect == catalog.SQLite && b.isOld():
			b.Reject(at, "rebuild the table, or skip this on SQLite", "Laravel before %d cannot drop a foreign key on SQLite", nativeChanges)
		}
		b.DropKey(b.table, kind, name, at)
	}}, nil)
}
