package builder

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/schema/catalog"
)

// attributeNames are those that this file reads.
const attributeNames = "name schema type length precision scale values unsigned array nullable primary unique default default_sql generated stored " +
	"numbered uuid columns table references on_delete on_update condition uniques checks foreign_keys indexes " +
	"charset collation concurrently fulltext spatial"

// Attributes is what code says of a table, a column or a key: in an object of options, or by calling modifiers.
type Attributes struct {
	s       *Session
	options eval.Value
	set     map[string]eval.Value
}

// Raw is a value that stands for SQL which is not to be quoted.
type Raw struct{ SQL eval.Value }

// Unwrapped returns the SQL of a Raw, and any other value as it is.
func Unwrapped(v eval.Value) eval.Value {
	if raw, ok := eval.As[Raw](v); ok {
		return raw.SQL
	}
	return v
}

// NoAttributes returns attributes that are yet to be set.
func (s *Session) NoAttributes() Attributes { return Attributes{s: s, set: map[string]eval.Value{}} }

// Options reads an object of options. One that is not known in full makes the session unsure.
func (s *Session) Options(v eval.Value) Attributes {
	if !v.Proven() {
		s.Unsure("its options are not known in full")
	}
	s.readOf(v)
	return Attributes{s, v, map[string]eval.Value{}}
}

// Set gives an attribute a value.
func (a Attributes) Set(name string, v eval.Value) { a.set[name] = v }

// Lookup returns an attribute, and whether it is given, though it be null.
func (a Attributes) Lookup(name string) (eval.Value, bool) {
	if v, ok := a.set[name]; ok {
		return v, true
	}
	own := a.s.Description().Options[name]
	if own == nil {
		return a.field(name)
	}
	for _, option := range own {
		option, wanted, compared := strings.Cut(option, "=")
		if v, ok := a.field(option); ok && compared && v.Kind != eval.Null {
			return eval.Boolean(a.s.Text(v) == wanted), true
		} else if ok {
			return v, true
		}
	}
	return eval.Value{}, false
}

// Get returns an attribute, unless it is left out or null.
func (a Attributes) Get(name string) (eval.Value, bool) {
	v, ok := a.Lookup(name)
	return v, ok && v.Kind != eval.Null
}

// Has reports whether an attribute is given, and is not null.
func (a Attributes) Has(name string) bool {
	_, ok := a.Get(name)
	return ok
}

// Is reads an attribute as true or false.
func (a Attributes) Is(name string) bool {
	v, ok := a.Get(name)
	return ok && a.s.Flag(v)
}

// Text spells an attribute, or returns "".
func (a Attributes) Text(name string) string {
	if v, ok := a.Get(name); ok {
		return a.s.Text(Unwrapped(v))
	}
	return ""
}

// Texts spells an attribute that is a list, or one value; or returns nil.
func (a Attributes) Texts(name string) []string {
	if v, ok := a.Get(name); ok {
		return a.s.Texts(v)
	}
	return nil
}

// Each returns the objects of options that an attribute holds: a list of them, or one.
func (a Attributes) Each(name string) (all []Attributes) {
	if v, ok := a.Get(name); ok {
		for _, item := range a.s.Several(v) {
			all = append(all, a.s.Options(item))
		}
	}
	return all
}

// Column describes a column, which is NOT NULL unless it is nullable.
func (a Attributes) Column() *Column {
	s, kind, size := a.s, a.Text("type"), cmp.Or(a.Text("length"), a.Text("precision")+clause(",", a.Text("scale"), ""))
	c := &Column{
		Name: cmp.Or(a.Text("name"), eval.Hole), Type: cmp.Or(s.Spell(kind, size), Sized(clause("", kind, "()"), size)), NotNull: !a.Is("nullable"),
		Primary: a.Is("primary"), Unique: a.Is("unique"), Generated: a.Text("generated"), Stored: a.Is("stored"), At: s.Place(a.options.Node),
	}
	if values := a.Texts("values"); values != nil {
		if s.Dialect == catalog.MySQL && kind != "enum" && kind != "set" {
			s.Unchecked("a list of values for the type "+kind, c.At)
		}
		c.Type = s.Pick("", "enum("+s.Literals(values)+")", "varchar")
	}
	c.Type += when(a.Is("unsigned") && s.Dialect == catalog.MySQL, " unsigned") + when(a.Is("array"), "[]")
	if s.Dialect == catalog.MySQL {
		c.Type += clause(" CHARACTER SET ", a.Text("charset"), "") + clause(" COLLATE ", a.Text("collation"), "")
		c.Extra = clause("ON UPDATE ", a.Text("on_update"), "")
	}
	if v, ok := a.Get("default_sql"); ok && v.Kind == eval.String {
		if c.Default = s.Text(v); c.Default == "" {
			s.Reject(c.At, `write "''"`, "the default of %s goes into the statement as SQL, and is empty", c.Name)
		}
	} else if v, ok := a.Get("default"); ok {
		c.Default = s.Literal(v)
	}
	uuid := a.Is("uuid")
	if c.Numbered = a.Is("numbered"); c.Numbered && s.Dialect != catalog.MySQL && !strings.Contains(kind, cmp.Or(when(uuid && s.Dialect == catalog.Postgres, "uuid"), when(!uuid, "int"))) {
		s.Unchecked("generated values of the type "+kind, c.At)
	}
	if c.Numbered && uuid {
		c.Numbered, c.Default = false, cmp.Or(c.Default, s.Pick("uuid_generate_v4()", "", ""))
	}
	return c
}

// Key describes a constraint or an index.
func (a Attributes) Key(kind KeyKind) *Key {
	if kind == Index && a.Is("unique") {
		kind = UniqueIndex
	}
	k := &Key{
		Kind: kind, Name: a.Text("name"), Columns: a.Texts("columns"), Table: a.Text("table"), References: a.Texts("references"),
		OnDelete: a.Text("on_delete"), OnUpdate: a.Text("on_update"), Condition: a.Text("condition"), At: a.s.Place(a.options.Node),
	}
	if k.isIndex() {
		k.Concurrently = a.Is("concurrently")
		k.Method = cmp.Or(when(a.Is("spatial"), a.s.Pick("gist", "SPATIAL", "")), when(a.Is("fulltext"), a.s.Pick("", "FULLTEXT", "")))
	}
	return k
}

// create makes the table that the attributes describe.
func (a Attributes) create(table string, at catalog.Place) {
	var columns []*Column
	for _, column := range a.Each("columns") {
		columns = append(columns, column.Column())
	}
	keys := JoinPrimary(columns, at)
	for i, list := range [...]string{"uniques", "checks", "foreign_keys", "indexes"} {
		for _, key := range a.Each(list) {
			keys = append(keys, key.Key([...]KeyKind{Unique, Check, Foreign, Index}[i]))
		}
	}
	a.s.CreateTable(table, columns, keys, at)
}

// JoinPrimary returns one primary key in place of the columns' own, if several have one.
func JoinPrimary(columns []*Column, at catalog.Place) []*Key {
	primary := slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return !c.Primary })
	if len(primary) < 2 {
		return nil
	}
	key := &Key{Kind: Primary, At: at}
	for _, c := range primary {
		c.Primary, key.Columns = false, append(key.Columns, c.Name)
	}
	return []*Key{key}
}
