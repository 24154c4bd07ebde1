package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
)

// The kinds of relation, which share one set of names in a schema.
const (
	table        = "table"
	view         = "view"
	materialized = "materialized view"
	foreign      = "foreign table"
	index        = "index"
	sequence     = "sequence"
)

// relation is a table, a view, an index or a sequence. The zero relation is none.
type relation struct {
	kind string
	name catalog.Name
	// table is the table or view itself, or the one that an index is on.
	table *catalog.Table
}

func kindOf(t *catalog.Table) string {
	switch {
	case t.Virtual:
		return foreign
	case t.View == nil:
		return table
	case t.View.Materialized:
		return materialized
	}
	return view
}

// nameOf reads a RangeVar. A database's name before the schema is left unread.
func nameOf(n node) catalog.Name {
	n.Accept("inh", "relpersistence")
	return catalog.Name{Schema: n.Text("schemaname"), Name: n.Text("relname")}
}

// candidates returns what a name may mean, in the order of the search path.
func (j *judge) candidates(name catalog.Name) (all []catalog.Name) {
	if name.Schema != "" || len(j.SearchPath) == 0 {
		return []catalog.Name{j.Before.Canonical(name)}
	}
	for _, schema := range j.SearchPath {
		all = append(all, j.Before.Canonical(catalog.Name{Schema: schema, Name: name.Name}))
	}
	return all
}

func relationAt(c *catalog.Catalog, tables []*catalog.Table, name catalog.Name) relation {
	for _, t := range tables {
		switch {
		case t.Schema != name.Schema:
		case t.Name == name:
			return relation{kindOf(t), name, t}
		case t.Index(name.Name) != nil || t.PrimaryKeyName == name.Name:
			return relation{index, name, t}
		}
	}
	if c != nil && c.Sequence(name) != nil {
		return relation{kind: sequence, name: name}
	}
	return relation{}
}

// find looks a relation up, and reports nothing.
func (j *judge) find(name catalog.Name) relation {
	if r := relationAt(nil, j.Temporary, catalog.Name{Name: name.Name}); r.kind != "" && oneOf(name.Schema, "", "pg_temp") {
		return r
	}
	for _, candidate := range j.candidates(name) {
		if r := relationAt(j.Before, j.Before.Tables, candidate); r.kind != "" {
			return r
		}
	}
	return relation{}
}

// relation finds one that must be of one of the kinds, and must exist unless it is optional.
func (j *judge) relation(name catalog.Name, optional bool, kinds ...string) relation {
	r := j.find(name)
	if r.table != nil {
		j.rely(r.table)
	}
	switch {
	case r.kind == "" && !optional:
		known := j.Before.Names()
		for _, s := range j.Before.Sequences {
			known = append(known, s.String())
		}
		j.missing(kinds[0], name, known)
	case r.kind != "" && !slices.Contains(kinds, r.kind):
		j.invalid("use the statement that is meant for a "+r.kind, "%s is of the kind %s, and this needs: %s", name, r.kind, strings.Join(kinds, ", "))
		return relation{}
	}
	return r
}

// table finds the table or view of a RangeVar, or reports why not and returns nil.
func (j *judge) table(n node, kinds ...string) *catalog.Table {
	return j.relation(nameOf(n), false, kinds...).table
}

// rely notes that the verdict rests on a table. If that is in doubt, nothing that is found from here on is an error.
func (j *judge) rely(t *catalog.Table) {
	if t.Doubt != nil {
		j.Unsure = cmp.Or(j.Unsure, "a step at "+t.Doubt.At.String()+" may have changed "+t.String())
		j.Doubt(proof.UncertainSchema, "%s may not be as it was read: %s", t, t.Doubt.Reason).About(t, "")
	}
}

// left returns a table as the statement left it, or nil.
func (j *judge) left(name catalog.Name) *catalog.Table {
	return ddl.Setting{Temporary: j.TemporaryAfter, SearchPath: j.SearchPath}.Find(j.After, name)
}

func (j *judge) isTemporary(t *catalog.Table) bool {
	return slices.Contains(j.Temporary, t) || slices.Contains(j.TemporaryAfter, t)
}

// missing reports an object that the catalog lacks. It is an error only if nothing else can have made it.
func (j *judge) missing(kind string, name catalog.Name, known []string) {
	code, c := ddl.UnknownObject, j.Before
	if oneOf(kind, table, view, materialized) {
		code = ddl.UnknownTable
	}
	f := j.Refuse(code, "the %s %s does not exist", kind, name).Suggest(suggest.Nearest(name.Name, known)...)
	switch {
	case !c.HasSchema(name.Schema) || strings.HasPrefix(name.Name, "pg_") || j.IsOutside(c, name) || code != ddl.UnknownTable && len(j.Outside) > 0:
		f.Weaken(graph.Plausible.Because("something other than the migrations may have made it"))
	case code == ddl.UnknownTable:
		f.Weaken(proof.SchemaDoubt(c.MayHave(name)))
	case len(c.Doubts) > 0:
		f.Weaken(proof.SchemaDoubt(&c.Doubts[0]))
	default:
		f.Weaken(proof.SchemaDoubt(c.ObjectDoubt))
	}
}

// column finds a column that must exist.
func (j *judge) column(t *catalog.Table, name string) *catalog.Column {
	c := t.Column(name)
	if c == nil {
		j.Refuse(proof.UnknownColumn, "%s has no column %s", t, name).About(t, name).Suggest(suggest.Nearest(name, t.ColumnNames())...)
	}
	return c
}

// columns reads a list of names of columns that must exist.
func (j *judge) columns(t *catalog.Table, list []node) []string {
	names := query.Names(list)
	for _, name := range names {
		j.column(t, name)
	}
	return names
}

// typeOf returns the type of a column. That of one which is not there is not known.
func (j *judge) typeOf(t *catalog.Table, column string) query.Type {
	if c := t.Column(column); c != nil {
		return j.after.TypeOf(c.Type)
	}
	return query.Type{}
}

// schema reports a schema that does not exist.
func (j *judge) schema(name string) {
	c := j.Before
	if c.HasSchema(name) {
		return
	}
	f := j.Refuse(ddl.UnknownObject, "the schema %s does not exist", name).Suggest("CREATE SCHEMA IF NOT EXISTS " + name).Weaken(proof.SchemaDoubt(c.ObjectDoubt))
	// A migration tool may make the schemas of its settings, and hosted databases bring their own.
	if len(c.Tables) == 0 || len(c.Doubts) > 0 || len(c.Schemas) == 0 || strings.HasPrefix(name, "pg_") ||
		oneOf(name, "information_schema", "auth", "storage", "extensions") || j.hasObjectsIn(name) {
		f.Weaken(graph.Plausible.Because("something other than the migrations may have made it"))
	}
}

func (j *judge) hasObjectsIn(schema string) bool {
	return slices.ContainsFunc(j.Before.Functions, func(f *catalog.Function) bool { return f.In(schema) }) ||
		slices.ContainsFunc(j.Before.Types, func(t *catalog.UserType) bool { return t.In(schema) }) ||
		slices.ContainsFunc(j.Before.Extensions, func(e *catalog.Extension) bool { return e.In(schema) })
}

// place returns the name that something new gets, whose schema must exist.
func (j *judge) place(name catalog.Name) catalog.Name {
	if name.Schema == "" && len(j.SearchPath) > 0 && !j.Before.HasSchema(j.SearchPath[0]) {
		j.Doubt(proof.UncertainSchema, "it is not known whether the schema %s of the search path exists", j.SearchPath[0])
	}
	j.schema(j.Before.Canonical(name).Schema)
	return j.candidates(name)[0]
}

// claim reports a name that a new relation cannot have. One that has rows needs the name for its type too.
func (j *judge) claim(name catalog.Name, hasRows bool) {
	if r := relationAt(j.Before, j.Before.Tables, name); r.kind != "" {
		if r.table != nil {
			j.rely(r.table)
		}
		j.taken(r.kind, name)
	} else if user := j.Before.Type(name); user != nil && (hasRows || user.Fields != nil) {
		j.taken("type", name)
	}
}

func (j *judge) taken(kind string, name catalog.Name) {
	j.Refuse(ddl.DuplicateObject, "the name %s is taken by a %s", name, kind).Suggest("choose another name").Weaken(proof.SchemaDoubt(j.Before.ObjectDoubt))
}

func (j *judge) userType(name catalog.Name) *catalog.UserType {
	for _, candidate := range j.candidates(name) {
		if user := j.Before.Type(candidate); user != nil {
			return user
		}
	}
	return nil
}

// constraintNames lists those of a table. An index is among them only if it was declared as a constraint.
func constraintNames(t *catalog.Table) []string {
	names := []string{t.PrimaryKeyName}
	for _, i := range t.Indexes {
		if i.Constraint {
			names = append(names, i.Name)
		}
	}
	for _, key := range t.ForeignKeys {
		names = append(names, key.Name)
	}
	for _, k := range t.Checks {
		names = append(names, k.Name)
	}
	return names
}

func (j *judge) constraintOf(t *catalog.Table, name string) {
	switch names := constraintNames(t); {
	case slices.Contains(names, name):
	case t.Partition || ddl.MayNameNotNull(j.Before, name):
		j.Doubt(proof.UncertainSchema, "it is not known whether the server has given %s a constraint %s", t, name)
	default:
		j.Refuse(ddl.UnknownObject, "%s has no constraint %s", t, name).About(t, "").Suggest(suggest.Nearest(name, names)...)
	}
}
