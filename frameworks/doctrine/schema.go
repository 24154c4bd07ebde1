package doctrine

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// The Schema that a migration is handed is a copy of the database's. Once up() has returned and its own SQL has run,
// Doctrine applies the difference. So calls on it are gathered here, table by table, and applied then.

// table is one table of that copy.
type table struct {
	name string
	at   catalog.Place
	// was is the table as the migration found it, and nil for a new one.
	was               *catalog.Table
	created, dropped  bool
	columns           []*column
	droppedColumns    []string
	keys, droppedKeys []*builder.Key
	// unsure says why its changes are not known for certain, if they are not.
	unsure string
}

// identifier returns a name as the database has it. DBAL quotes only a name that it is given in quotes.
func (m *migration) identifier(v eval.Value) string {
	name := m.Text(v)
	if bare := strings.Trim(name, "`\""); bare != name || m.Dialect != catalog.Postgres {
		return bare
	}
	return strings.ToLower(name)
}

func (m *migration) identifiers(v eval.Value) (names []string) {
	for _, item := range m.Several(v) {
		names = append(names, m.identifier(item))
	}
	return names
}

// known returns what the migration has said of a table so far, or nil.
func (m *migration) known(name string) *table {
	for _, t := range slices.Backward(m.tables) {
		if t.name == name {
			return t
		}
	}
	return nil
}

func (m *migration) table(name string, at catalog.Place) *table {
	t := m.known(name)
	if t == nil {
		t = &table{name: name, at: at, was: m.Table(name)}
		m.tables = append(m.tables, t)
	}
	return t
}

// touch notes the doubt under which a table is changed.
func (m *migration) touch(t *table) {
	if t.unsure == "" {
		t.unsure = m.Reason()
	}
}

// onSchema interprets a method of the Schema, and reports whether it knows it.
func (m *migration) onSchema(name string, c *eval.Call) (eval.Value, bool) {
	if !slices.Contains([]string{"hastable", "gettable", "createtable", "droptable"}, name) {
		return eval.Value{}, false
	}
	own, at := m.identifier(c.Arg(0, "name")), m.Place(c.Node)
	exists := m.Has(own, nil)
	if t := m.known(own); t != nil && (t.created || t.dropped) {
		if exists = eval.Boolean(!t.dropped); t.unsure != "" {
			exists = eval.Value{}
		}
	}
	switch {
	case name == "hastable":
		return exists, true
	case name == "createtable":
		t := &table{name: own, at: at, created: true}
		if old := m.known(own); old != nil && old.dropped {
			t.unsure = "Doctrine alters a table that is dropped and made again"
		}
		m.touch(t)
		m.tables = append(m.tables, t)
		return eval.Own(t), true
	case exists.Text == "false" && m.Certain() && m.unsure == "":
		m.Reject(at, "check the name, or make the table in an earlier migration", "the schema has no table %s when up() starts", own)
	}
	t := m.table(own, at)
	if name == "droptable" {
		t.dropped, t.at = true, at
		m.touch(t)
	}
	return eval.Own(t), true
}

// onTable interprets a method of a Table. One that it does not know puts the table in doubt.
func (m *migration) onTable(t *table, name string, c *eval.Call) eval.Value {
	at, first := m.Place(c.Node), c.Arg(0, "name")
	switch name {
	case "getname":
		return eval.Str(t.name)
	case "hascolumn", "hasindex", "hasforeignkey":
		return m.has(t, name, m.identifier(first))
	case "getcolumn":
		return eval.Own(m.column(t, m.identifier(first), at))
	case "setcomment":
		return eval.Own(t)
	}
	defer m.touch(t)
	switch name {
	case "addcolumn":
		added := &column{table: t, name: m.identifier(first), added: true, at: at, options: map[string]eval.Value{"type": c.Arg(1, "typeName")}}
		t.columns = append(t.columns, added)
		m.setAll(added, optional(c, 2, "options"))
		return eval.Own(added)
	case "changecolumn", "modifycolumn":
		m.setAll(m.column(t, m.identifier(first), at), optional(c, 1, "options"))
	case "dropcolumn":
		own := m.identifier(first)
		t.columns = slices.DeleteFunc(t.columns, func(c *column) bool { return c.name == own })
		t.droppedColumns, t.at = append(t.droppedColumns, own), at
	case "setprimarykey":
		t.keys = append(t.keys, &builder.Key{Kind: builder.Primary, Columns: m.identifiers(c.Arg(0, "columnNames")), At: at})
	case "addindex":
		m.addKey(t, &builder.Key{Kind: builder.Index, At: at}, "idx", c.Arg(0, "columnNames"), optional(c, 1, "indexName"), optional(c, 2, "flags"), optional(c, 3, "options"))
	case "adduniqueindex":
		m.addKey(t, &builder.Key{Kind: builder.UniqueIndex, At: at}, "uniq", c.Arg(0, "columnNames"), optional(c, 1, "indexName"), optional(c, 2, "options"))
	case "addforeignkeyconstraint":
		m.addForeignKey(t, c)
	case "dropindex":
		t.droppedKeys = append(t.droppedKeys, &builder.Key{Kind: builder.Index, Name: m.identifier(first), At: at})
	case "removeforeignkey", "dropforeignkey":
		t.droppedKeys = append(t.droppedKeys, &builder.Key{Kind: builder.Foreign, Name: m.identifier(first), At: at})
	case "dropprimarykey":
		t.droppedKeys = append(t.droppedKeys, &builder.Key{Kind: builder.Primary, At: at})
	default:
		m.Unsure("the call " + c.Short() + " is not understood")
		return eval.Value{}
	}
	return eval.Own(t)
}

// has answers hasColumn, hasIndex and hasForeignKey.
func (m *migration) has(t *table, method, name string) eval.Value {
	named := func(k *builder.Key) bool { return strings.EqualFold(k.Name, name) }
	switch columns := method == "hascolumn"; {
	case t.unsure != "" || m.Reason() != "" && m.Reason() != builder.Undecided:
		return eval.Value{}
	case columns && slices.ContainsFunc(t.columns, func(c *column) bool { return c.added && c.name == name }), !columns && slices.ContainsFunc(t.keys, named):
		return eval.Boolean(true)
	case t.created, columns && slices.Contains(t.droppedColumns, name), !columns && slices.ContainsFunc(t.droppedKeys, named):
		return eval.Boolean(false)
	}
	return m.Has(t.name, func(was *catalog.Table) bool {
		switch method {
		case "hascolumn":
			return slices.ContainsFunc(was.Columns, func(c *catalog.Column) bool { return strings.EqualFold(c.Name, name) })
		case "hasindex":
			return slices.ContainsFunc(was.Indexes, func(i *catalog.Index) bool { return strings.EqualFold(i.Name, name) })
		default:
			return slices.ContainsFunc(was.ForeignKeys, func(k *catalog.ForeignKey) bool { return strings.EqualFold(k.Name, name) })
		}
	})
}

// optional returns an argument, which is null if it is left out.
func optional(c *eval.Call, position int, name string) eval.Value {
	if v, given := c.Lookup(position, name); given || c.Open {
		return v
	}
	return eval.Value{Kind: eval.Null}
}

func isGiven(v eval.Value) bool {
	return v.Kind != eval.Null && (v.Kind != eval.List && v.Kind != eval.Map || len(v.Items()) > 0 || v.Open())
}

// generated returns the name that DBAL makes for a key from checksums of its table and its columns.
func (m *migration) generated(prefix, table string, columns []string) string {
	name := prefix + "_"
	for _, part := range append([]string{table}, columns...) {
		name += fmt.Sprintf("%x", crc32.ChecksumIEEE([]byte(part)))
	}
	return m.identifier(eval.Str(strings.ToUpper(name[:min(len(name), 63)])))
}

func (m *migration) addKey(t *table, k *builder.Key, prefix string, columns, name eval.Value, options ...eval.Value) {
	k.Columns = m.identifiers(columns)
	if k.Name = m.generated(prefix, t.name, m.Texts(columns)); isGiven(name) {
		k.Name = m.identifier(name)
	}
	if slices.ContainsFunc(options, isGiven) {
		m.Unsure("the options of an index are not read")
	}
	t.keys = append(t.keys, k)
}

func (m *migration) addForeignKey(t *table, c *eval.Call) {
	k := &builder.Key{Kind: builder.Foreign, References: m.identifiers(c.Arg(2, "foreignColumnNames")), At: m.Place(c.Node)}
	if other, is := eval.As[*table](c.Arg(0, "foreignTableName")); is {
		k.Table = other.name
	} else {
		k.Table = m.identifier(c.Arg(0, "foreignTableName"))
	}
	if options := optional(c, 3, "options"); isGiven(options) {
		m.Items(options)
		for _, e := range options.Entries() {
			switch e.Key.Text {
			case "onDelete":
				k.OnDelete = m.Text(e.Value)
			case "onUpdate":
				k.OnUpdate = m.Text(e.Value)
			default:
				m.Unsure("the option " + e.Key.Text + " is not read")
			}
		}
	}
	m.addKey(t, k, "fk", c.Arg(1, "localColumnNames"), optional(c, 4, "name"))
}

// indexForeignKeys adds the index that DBAL gives a foreign key whose columns have none.
func (m *migration) indexForeignKeys(t *table) {
	for _, k := range t.keys {
		covered := slices.ContainsFunc(t.keys, func(other *builder.Key) bool {
			return other.Kind != builder.Foreign && slices.Equal(other.Columns, k.Columns)
		})
		if t.was != nil {
			covered = covered || slices.Equal(t.was.PrimaryKey, k.Columns) || slices.ContainsFunc(t.was.Indexes, func(i *catalog.Index) bool { return slices.Equal(i.Columns, k.Columns) })
		}
		if k.Kind == builder.Foreign && !covered {
			t.keys = append(t.keys, &builder.Key{Kind: builder.Index, Name: m.generated("idx", t.name, k.Columns), Columns: k.Columns, At: k.At})
		}
	}
}

// applySchema applies the difference. Old keys go first and foreign keys come last, since they may refer to any of the tables.
func (m *migration) applySchema() {
	each := func(step func(t *table)) {
		for _, t := range m.tables {
			m.Nested(func() {
				m.Unsure(t.unsure)
				m.Unsure(m.unsure)
				step(t)
			})
		}
	}
	each(func(t *table) {
		m.indexForeignKeys(t)
		for _, k := range t.droppedKeys {
			m.DropKey(t.name, k.Kind, k.Name, k.At)
		}
	})
	each(m.applyTable)
	each(func(t *table) {
		for _, k := range t.keys {
			if k.Kind == builder.Foreign && !t.dropped && (!t.created || m.Dialect != catalog.SQLite) {
				m.AddKey(t.name, k)
			}
		}
		if t.unsure != "" {
			m.DoubtTable(t.name, t.unsure, t.at)
		}
	})
	m.tables = nil
}

func (m *migration) applyTable(t *table) {
	keys := slices.DeleteFunc(slices.Clone(t.keys), func(k *builder.Key) bool {
		return k.Kind == builder.Foreign && (!t.created || m.Dialect != catalog.SQLite)
	})
	switch {
	case t.dropped && t.created:
	case t.dropped:
		m.DropTable(t.name, false, false, t.at)
	case t.created:
		var columns []*builder.Column
		for _, c := range t.columns {
			columns = append(columns, m.spell(c))
			if last := columns[len(columns)-1]; last.Numbered && m.Dialect == catalog.SQLite { // it is the key by itself
				last.Primary, keys = true, slices.DeleteFunc(keys, func(k *builder.Key) bool { return k.Kind == builder.Primary })
			}
		}
		m.CreateTable(t.name, columns, keys, t.at)
	default:
		m.alterColumns(t)
		for _, k := range keys {
			m.AddKey(t.name, k)
		}
	}
}
