package orm

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

// Table is a table as an entity declares it.
type Table struct {
	Name, Schema string
	Columns      []Definition
	// Open is set when the entity may have columns that are not listed.
	Open  bool
	Doubt *graph.Doubt
}

// Definition is a column as an entity declares it.
type Definition struct {
	Name string
	// Type is one of the SQL types under the model's column_types, or the type that the entity spells out. It is "" if not known.
	Type   string
	Length int

	Nullable, PrimaryKey, Unique bool
	// Indexed is set when the library says that an index has the column.
	Indexed bool
	// Default is the database's default, as the entity gives it. HasDefault tells an empty one from none.
	Default    string
	HasDefault bool
	// Filled is set when the library sends a value although the code gives none.
	Filled bool
	// References is "table.column" for a foreign key.
	References string
	// Unsure is set when the declaration holds something that could not be worked out.
	Unsure bool
}

// Tables returns the tables that the entities of a file declare. An entity that declares no columns gives an open table.
func Tables(pass *analysis.Pass, file string) (tables []Table) {
	for _, o := range described(pass.Models) {
		f := pass.File(file)
		var entities []*Entity
		switch {
		case f == nil && o.code.Entities != nil && o.Manifests.Has(path.Base(file)):
			entities = o.code.Entities(newScan(pass, o, &ir.File{Path: file}), file)
		case o.model.Reads(f) && o.isUsed(pass.Resolver):
			pass.DependOn(f)
			entities = newScan(pass, o, f).entities()
		}
		for _, m := range entities {
			if m.Table != "" {
				tables = append(tables, m.definition())
			}
		}
	}
	return tables
}

// entities lists those that the file declares, by classes and by calls.
func (s *Scan) entities() (all []*Entity) {
	for _, d := range s.Current.Decls {
		if m := s.EntityOf(d); m != nil {
			all = append(all, m)
		}
	}
	s.Current.Walk(func(n *ir.Node) bool {
		if n.IsCall() {
			if v := s.interpret(n); v.Is(Class) && v.Entity != nil && v.Entity.Site == n {
				all = append(all, v.Entity)
			}
		}
		return true
	})
	return all
}

func (m *Entity) definition() Table {
	t := Table{Name: m.Table, Schema: m.Schema, Open: m.Partial || len(m.Fields) == 0, Doubt: m.Doubt}
	for _, f := range m.Fields {
		if f.Column == "" {
			t.Open = t.Open || f.Link == nil
			continue
		}
		d := Definition{Unsure: true}
		if f.Describe != nil {
			d = f.Describe()
		}
		if f.Link != nil && d.References == "" {
			d.Refer(f.Link.To(), "")
		}
		d.Name, d.Filled, d.Nullable, d.Unsure = f.Column, f.Filled, d.Nullable && !d.PrimaryKey, d.Unsure || d.Type == ""
		t.Columns = append(t.Columns, d)
	}
	return t
}

// Refer makes the column a foreign key to a column of an entity, by default its key. It takes that column's type if it has none.
func (d *Definition) Refer(to *Entity, column string) {
	fault.Bound()
	if to == nil || to.Table == "" || cmp.Or(column, to.Key) == "" {
		d.Unsure = true
		return
	}
	column = cmp.Or(column, to.Key)
	d.References = to.Table + "." + column
	for _, f := range to.Fields {
		if d.Type == "" && f.Column == column && f.Link == nil && f.Describe != nil {
			key := f.Describe()
			d.Type, d.Length = key.Type, key.Length
		}
	}
}

// SQLType returns the SQL type under which the model lists one of the library's names, or "".
func (s *Scan) SQLType(name string) string {
	for _, sql := range slices.Sorted(maps.Keys(s.orm.ColumnTypes)) {
		if s.orm.ColumnTypes[sql].Has(name) {
			return sql
		}
	}
	return ""
}

// Describe reads the call that declares a column by the column rule for its last name, for a library that finds its fields itself.
func (s *Scan) Describe(call *ir.Node) Definition {
	if r, _ := s.orm.Find(call.ShortName(), len(call.Args()), Plain); r != nil {
		if v, is := r.Action.(*columnVerb); is {
			return v.describe(s, call)
		}
	}
	return Definition{Unsure: true}
}

func (v *columnVerb) describe(s *Scan, site *ir.Node) (d Definition) {
	text := func(a model.Arg) string {
		given := s.Constant(a.Node(site))
		_, known := given.Known()
		d.Unsure = d.Unsure || given.Likely || !known && given.Kind != eval.Null && given.Kind != eval.Bool && given.Kind != eval.Number
		if d.Unsure && !known && given.Kind != eval.Bool && given.Kind != eval.Number {
			return ""
		}
		return given.Text
	}
	if n := v.Type.Node(site); n != nil {
		d.Type = s.SQLType(cmp.Or(n.ShortName(), n.Text))
	}
	d.Length, _ = strconv.Atoi(text(v.Length))
	d.Nullable, d.PrimaryKey, d.Unique = text(v.Nullable) == "true", text(v.PrimaryKey) == "true", text(v.Unique) == "true"
	d.Default, d.HasDefault = text(v.Default), IsGiven(v.Default.Node(site))
	d.Unsure = d.Unsure || site.IsCall() && slices.ContainsFunc(site.Args(), func(n *ir.Node) bool { return n.Kind == ir.Spread })
	return d
}
