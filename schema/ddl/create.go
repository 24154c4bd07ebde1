package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// admit puts a new table or view in the catalog, or returns nil if its name is in use.
func (r *run) admit(name catalog.Name, modifiers cursor, optional bool) *catalog.Table {
	t := &catalog.Table{Name: r.placed(name), Dialect: r.d, At: r.effect.At}
	if modifiers.Has("temp", "temporary") || name.Schema == "pg_temp" || name.Schema == "temp" && r.d == catalog.SQLite {
		if optional && r.isTemporary(r.find(name)) {
			return nil
		}
		t.Schema, r.temporary = "", append(without(r.temporary, is(r.find(name))), t)
		return t
	}
	old := r.c.Table(t.Name)
	switch {
	case name.Name == "" || optional && (old != nil || r.d == catalog.Postgres && r.isRelation(t.Name)):
		return nil
	case old != nil && modifiers.Has("replace"):
		r.dropTable(old)
	case old != nil:
		r.refuseOn(old, DuplicateTable, "the table %s exists already", old)
		r.c.Tables = without(r.c.Tables, is(old))
	case optional && r.mayExist(t.Name):
		r.unsure = cmp.Or(r.unsure, "a step that is not understood may have made this table before")
	}
	r.c.Tables = append(r.c.Tables, t)
	r.record(t, catalog.Change{Action: catalog.CreateTable})
	return t
}

// mayExist reports whether a step that was not understood names a table, which was not dropped since.
func (r *run) mayExist(name catalog.Name) bool {
	return r.c.TableFate(name) == nil &&
		slices.ContainsFunc(r.c.Doubts, func(d catalog.Doubt) bool { return slices.Contains(d.Tables, name.String()) })
}

func (r *run) createTable(in, modifiers cursor) {
	optional := in.Take("if", "not", "exists")
	t := r.admit(r.name(&in), modifiers, optional)
	if t == nil {
		return
	}
	t.Virtual = modifiers.Has("virtual", "foreign")
	t.Unlogged = modifiers.Has("unlogged")
	var elements cursor
	switch {
	case modifiers.Has("virtual"):
		r.virtualColumns(t, in)
	case in.Take("partition", "of"):
		r.inherit(t, r.table(r.name(&in), false), true)
		elements, _ = in.Group()
		bound := in
		t.Bound = bound.Until("partition", "tablespace", "using").String()
	case in.Starts("like"):
		elements, in = in, nil
	case in.Starts("(") && !in.At(1).Is("select", "with"):
		elements, _ = in.Group()
	case !in.Has("as", "select", "("):
		r.stumble(in)
	}
	r.storageOptions(t, in)
	query := r.tableOptions(t, in)
	if len(query) > 0 && r.d == catalog.Postgres {
		r.copyQuery(t, query, elements)
	} else if len(query) > 0 && r.d == catalog.MySQL { // its keys may be on the query's columns
		for _, element := range without(elements.List(), r.startsConstraint) {
			r.elements(t, element)
		}
		r.copyQuery(t, query, nil)
		for _, element := range elements.List() {
			if r.startsConstraint(element) {
				r.elements(t, element)
			}
		}
	} else if r.elements(t, elements); len(query) > 0 {
		r.copyQuery(t, query, nil)
	}
	// That a new table has keys and columns is no change to anything that was there.
	r.effect.Changes = without(r.effect.Changes, func(c catalog.Change) bool {
		return c.Table == t.Name && c.Action != catalog.CreateTable && c.Action != catalog.DropTable
	})
	r.adoptReferrers(t)
	r.numberRows(t, t.Columns)
	r.checkTable(t)
}

// tableOptions reads what follows the list of columns, and returns the query that fills the table, if there is one.
func (r *run) tableOptions(t *catalog.Table, in cursor) cursor {
	for len(in) > 0 && !t.Virtual {
		switch {
		case in.Take("inherits"):
			parents, _ := in.Group()
			for _, parent := range parents.List() {
				r.inherit(t, r.table(r.name(&parent), false), false)
			}
		case in.Take("partition", "by"):
			if t.Partitioned = r.d != catalog.SQLite; t.Partitioned {
				var key constraint
				t.PartitionBy = strings.ToLower(in.Next().Text)
				r.indexed(&key, &in)
				t.PartitionKey = key.columns
			}
		case in.Take("on", "commit", "drop"):
			r.fleeting = append(r.fleeting, t)
		case in.Take("strict"):
			t.Strict = true
		case in.Take("without", "rowid"):
			t.WithoutRowID = true
		case in.Take("as"), in.Starts("select"), in.Starts("(", "select"):
			return in
		case in.Starts("of"), in.At(0).Is("create", "alter", "insert"):
			r.stumble(in)
			return nil
		default:
			if _, ok := in.Group(); !ok {
				in.Next()
			}
		}
	}
	return nil
}

// elements adds the columns and constraints of CREATE TABLE.
func (r *run) elements(t *catalog.Table, list cursor) {
	var constraints []*constraint
	descending := false
	if r.d == catalog.SQLite {
		noteClauses(t, list)
	}
	for _, in := range list.List() {
		switch {
		case r.d != catalog.SQLite && in.Take("like"):
			constraints = append(constraints, r.like(t, in)...)
		case r.startsConstraint(in):
			for len(in) > 0 && r.unclear == "" {
				constraints = append(constraints, r.constraint(&in))
			}
		case t.Partition:
			if d := (&definition{Column: r.column(t, r.word(&in), false)}); d.Column != nil {
				in.Take("with", "options")
				r.attributes(d, in)
				constraints = append(constraints, d.constraints...)
			}
		default:
			d := r.definition(in)
			r.declare(t, d.Column)
			constraints, descending = append(constraints, d.constraints...), descending || d.descending
		}
	}
	places := make([]catalog.Place, len(t.Columns))
	for i, c := range t.Columns {
		places[i] = c.At
	}
	r.addConstraints(t, r.distinctKeys(constraints))
	for i, c := range t.Columns {
		c.At = places[i] // a primary key further down is not what made the column
	}
	if r.d == catalog.SQLite && len(t.PrimaryKey) == 1 && !t.WithoutRowID && !descending {
		if c := t.Column(t.PrimaryKey[0]); c != nil && c.Type.Spelling == "INTEGER" {
			c.NotNull, c.Identity = true, catalog.RowID
		}
	}
}

// distinctKeys leaves out the unnamed unique keys that repeat another, as PostgreSQL and SQLite do.
func (r *run) distinctKeys(constraints []*constraint) []*constraint {
	return without(constraints, func(k *constraint) bool {
		return r.d != catalog.MySQL && k.kind == unique && k.name == "" && slices.ContainsFunc(constraints, func(other *constraint) bool {
			return slices.Equal(k.columns, other.columns) &&
				(other.kind == primary || other.kind == unique && (other.name != "" || slices.Index(constraints, other) < slices.Index(constraints, k)))
		})
	})
}

// declare adds a column to a new table, or merges it with the one that it inherits.
func (r *run) declare(t *catalog.Table, c *catalog.Column) {
	switch old := t.Column(c.Name); {
	case old == nil:
		t.Columns = append(t.Columns, c)
		r.checkColumn(t, c)
	case old.Inherited:
		c.NotNull, c.Default = c.NotNull || old.NotNull, cmp.Or(c.Default, old.Default)
		*old = *c
	default:
		r.refuseOn(t, DuplicateColumn, "the column %s is declared twice", c.Name)
	}
}

// canCopy reports whether the columns of the table that t is to take after are known.
func (r *run) canCopy(t, model *catalog.Table) bool {
	if model == t {
		r.refuse(InvalidDefinition, "the table %s cannot take after itself", t)
	} else if model == nil && r.effect.Refusal == nil {
		r.unsure = cmp.Or(r.unsure, "the columns of the table that it takes after are not known")
	}
	return model != nil && model != t
}

// inherit gives a new table its parent's columns, and a partition its keys too.
func (r *run) inherit(t, parent *catalog.Table, partition bool) {
	if !r.canCopy(t, parent) {
		return
	}
	from := parent.Clone()
	t.Inherits, t.Partition, t.Checks, t.Doubt = append(slices.Clip(t.Inherits), parent.Name), partition, append(t.Checks, from.Checks...), cmp.Or(t.Doubt, parent.Doubt)
	for _, c := range from.Columns {
		if c.Inherited = true; c.Identity != catalog.Serial {
			c.Identity = ""
		}
		r.declare(t, c)
	}
	if partition {
		r.shareKeys(t, from)
	}
}

// shareKeys gives a partition the keys of its parent.
func (r *run) shareKeys(t, parent *catalog.Table) {
	if t.PrimaryKey == nil && parent.PrimaryKey != nil {
		t.PrimaryKey, t.PrimaryKeyName = parent.PrimaryKey, r.nameFor(t, &constraint{kind: primary})
	}
	for _, key := range parent.Clone().ForeignKeys {
		if r.foreignKey(t, key.Name) == nil {
			t.ForeignKeys = append(t.ForeignKeys, key)
		}
	}
}

// like copies the columns of another table, and returns its constraints that are to be copied.
func (r *run) like(t *catalog.Table, in cursor) (constraints []*constraint) {
	model := r.table(r.name(&in), false)
	if !r.canCopy(t, model) {
		return nil
	}
	copies := func(what string) bool {
		wanted := r.d == catalog.MySQL
		for i := range in {
			if in.At(i+1).Is(what, "all") {
				wanted = in[i].Is("including")
			}
		}
		return wanted
	}
	t.Doubt = cmp.Or(t.Doubt, model.Doubt)
	t.Engine, t.RowFormat, t.Charset, t.Collation = model.Engine, model.RowFormat, model.Charset, model.Collation
	for _, c := range model.Clone().Columns {
		if !copies("defaults") {
			c.Default = ""
		}
		if c.Identity == catalog.Serial && !copies("defaults") || c.Identity != catalog.Serial && !copies("identity") {
			c.Identity = ""
		}
		if s := r.ownedBy(catalog.ColumnRef{Table: model.Name, Column: c.Name}); s != nil && c.Identity == catalog.Serial {
			c.Identity, c.Default = "", "nextval("+r.d.Literal(Spell(s.Name))+")"
		}
		if !copies("generated") {
			c.Generated = ""
		}
		c.At, c.Inherited, c.Base = r.effect.At, false, nil
		r.declare(t, c)
	}
	if copies("constraints") {
		t.Checks = append(t.Checks, model.Checks...)
	}
	if copies("indexes") {
		return r.keysLike(t, model)
	}
	return nil
}

func (r *run) keysLike(t, model *catalog.Table) (constraints []*constraint) {
	if model.PrimaryKey != nil {
		constraints = append(constraints, &constraint{kind: primary, columns: model.PrimaryKey, prefixed: model.PrimaryKeyPrefixed, at: r.effect.At})
	}
	for _, i := range model.Indexes {
		k := &constraint{kind: index, columns: i.Columns, prefixed: i.Prefixed, at: r.effect.At}
		if r.d == catalog.Postgres && !i.Constraint {
			copied := *i
			copied.Name, copied.At = r.nameFor(t, k), k.at
			t.Indexes = append(t.Indexes, &copied)
			continue
		}
		if i.Unique {
			k.kind = unique
		}
		if r.d == catalog.MySQL {
			k.name, k.implicit, k.method = i.Name, i.Implicit, i.Method
		}
		constraints = append(constraints, k)
	}
	return constraints
}

// virtualColumns reads the arguments of the SQLite modules that take them for columns.
func (r *run) virtualColumns(t *catalog.Table, in cursor) {
	in.Take("using")
	t.Module = in.String()
	module := in.Next()
	if !module.Is("fts3", "fts4", "fts5", "rtree", "rtree_i32") {
		r.unclear = "only the module " + module.Text + " knows the table's columns"
	}
	arguments, _ := in.Group()
	for _, argument := range arguments.List() {
		if argument.Take("+"); !argument.Has("=") && argument.At(0).Kind != sqltext.End {
			t.Columns = append(t.Columns, &catalog.Column{Name: argument[0].Value(), At: r.at(argument)})
		}
	}
}

// checkTable applies MySQL's rules for a table as a whole.
func (r *run) checkTable(t *catalog.Table) {
	if r.d != catalog.MySQL || t.View != nil {
		return
	}
	if len(t.Columns) == 0 {
		r.refuseOn(t, InvalidDefinition, "the table %s would have no columns", t)
	}
	var automatic []string
	for _, c := range t.Columns {
		if c.Identity == catalog.AutoIncrement {
			automatic = append(automatic, c.Name)
		}
	}
	// A dump may add the key in a later statement, and MyISAM takes the column anywhere in one.
	if len(automatic) > 1 || len(automatic) == 1 && !r.Trusting && !r.hasKey(t, automatic) {
		r.refuseOn(t, InvalidDefinition, "there can be one AUTO_INCREMENT column, which must start a key: %s", strings.Join(automatic, ", "))
	}
}
