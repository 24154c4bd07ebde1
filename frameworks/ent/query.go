// Package ent is the Go code for the ORM ent, whose methods orm.yaml lists. It reads the schema types (schema.go,
// edge.go), and takes the generated client to be what ent makes of them (generated.go).
//
// It imports schema/orm, inflect, statement and usage, and internal packages. A generated name that fits no field
// still counts, as a column that the schema may have lost.
package ent

import (
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Library is ent, for the ORM engine.
var Library = &orm.Library{
	Name: "ent", Define: define, Typed: typed, Annotated: annotated, Method: method, Function: function, Member: member, File: rest, Marks: marks,
}

// Hooks are what the rules in orm.yaml name.
var Hooks = model.Hooks{
	"ent.begin": begin, "ent.traverse": traverse, "ent.load": load, "ent.set": set, "ent.select": selecting, "ent.conflict": conflict,
	"ent.refine": func(c *orm.Call) { readNames(c) },
	"ent.count":  func(c *orm.Call) { c.End(statement.Select).Reads(c.Key()...) },
	"ent.clone":  func(c *orm.Call) *orm.Value { return c.On.Detached() },
}

// inGenerated reports whether a node lies in ent's own code, which does only what its callers ask.
func inGenerated(s *orm.Scan, f *ir.File) bool {
	return orm.Noted(s, f, func() bool { return isGenerated(s.Text(f.Path)) })
}

// function interprets client.User.Query() and its like, where the type of client.User is not known.
func function(c *orm.Call) *orm.Value {
	callee := c.Node.Kids[0]
	if c.Node.Kind != ir.Call || callee.Kind != ir.Member || callee.Kids[0].Kind != ir.Member {
		return nil
	}
	field := callee.Kids[0]
	if r, _ := c.Rules().Find(c.Name, len(c.Node.Args()), orm.Class); r == nil || len(c.Marked(schemaMark+strings.ToLower(field.Text))) == 0 {
		return nil
	}
	root, doubt := clientOf(c.Scan, field.Kids[0], 0)
	if v := c.Value(field); root == "" && (v.Kind != resolve.Unknown && !v.Loose || field.Text[0] > 'Z') {
		return nil
	}
	return method(c.With(&orm.Value{Kind: orm.Class, Entity: entityIn(c.Scan, root, field.Text), Doubt: doubt}))
}

func method(c *orm.Call) *orm.Value {
	if c.On.Kind == orm.Rows || inGenerated(c.Scan, c.Node.File()) {
		return nil
	}
	if c.On.Kind == orm.Row && !strings.HasPrefix(c.Name, "Query") && c.Name != "Update" {
		return nil
	}
	if v, known := c.Apply(); known {
		return v
	}
	return c.Unfollowed()
}

func member(c *orm.Call) *orm.Value {
	if c.On.Kind != orm.Row || c.Name == "Edges" || inGenerated(c.Scan, c.Node.File()) {
		return nil
	}
	if f := fieldNamed(c.On.Entity, c.Name); f != nil {
		c.Attribute(c.On.Entity, f.Column, true, false)
	} else {
		c.Attribute(c.On.Entity, snake(c.Name), false, false)
	}
	return nil
}

func begin(c *orm.Call) *orm.Value {
	m := c.Entity()
	switch name := c.Name; {
	case name == "Query":
		c = c.Begin(m, statement.Select)
		c.Use(c.Query.Main())
	case name == "Create":
		c = c.Begin(m, statement.Insert)
		verb := statement.Insert
		if c.IsFollowedBy("OnConflict OnConflictColumns") {
			verb = statement.Merge
		}
		c.Query.Inserted = c.Insert(verb, nil, !c.IsFollowedBy("Exec ExecX Save SaveX ID IDX"))
	case strings.HasSuffix(name, "Bulk"): // each row's own builder gives its columns
		c = c.Begin(m, statement.Insert)
		c.End(statement.Insert)
	case strings.HasPrefix(name, "Update"):
		one := name != "Update" || c.On.Kind == orm.Row
		c = c.Begin(m, statement.Update)
		if c.End(statement.Update); one && !c.IsFollowedBy("Select") { // it reads the row back
			c.Whole(c.Query.Main())
		}
	default:
		c = c.Begin(m, statement.Delete)
		if d := c.End(statement.Delete); name != "Delete" {
			d.Reads(c.Key()...)
		}
	}
	return c.On
}

// cross follows the edge that a name spells, and returns the call on its far end. That is on no known table if there is no such edge.
func cross(c *orm.Call, spelled string) *orm.Call {
	e := edgeNamed(c.Scan, c.Entity(), spelled)
	if e == nil {
		c = c.Begin(nil, statement.Select)
		c.End(statement.Select).Open = true
		return c
	}
	var from *orm.Source
	if c.Query != nil {
		from = c.Query.Main()
	}
	c = c.With(c.Cross(from, e.link(c.Scan)))
	c.Query.Does, c.Query.Outer = statement.Select, nil
	return c
}

func traverse(c *orm.Call) *orm.Value { return cross(c, strings.TrimPrefix(c.Name, "Query")).On }

func load(c *orm.Call) {
	to := cross(c, strings.TrimPrefix(strings.TrimPrefix(c.Name, "With"), "Named"))
	c.Enter(to.On, c.Node.Args()...)
	to.Fetch(orm.Rows)
}

// set interprets SetName, ClearName, AddPetIDs and the like.
func set(c *orm.Call) {
	m, name := c.Entity(), c.Name
	for _, prefix := range [...]string{"SetNillable", "Set", "Add", "Append", "Clear", "Remove", "Update"} {
		if stem, cut := strings.CutPrefix(c.Name, prefix); cut {
			name = stem
			break
		}
	}
	e := edgeNamed(c.Scan, m, name)
	if e == nil {
		e = edgeNamed(c.Scan, m, strings.TrimSuffix(strings.TrimSuffix(name, "IDs"), "ID"))
	}
	switch f := fieldNamed(m, name); {
	case f != nil:
		write(c, f.Column)
	case e == nil: // a field that the schema has lost, or a template's method
		d := c.Use(c.Query.Main())
		d.Names(false, true, snake(name))
		d.Open = d.Open || m == nil || m.Partial || name == "Input"
	default:
		l := e.link(c.Scan)
		switch removes := strings.HasPrefix(c.Name, "Clear") || strings.HasPrefix(c.Name, "Remove"); {
		case l.Through != nil && removes:
			c.Start(l.Through()).End(statement.Delete).Reads(l.Between...)
		case l.Through != nil:
			c.Start(l.Through()).Insert(statement.Insert, l.Between, false)
		case l.Local != nil:
			write(c, l.Local...)
		default:
			c.Start(l.To()).Bare().End(statement.Update).Writes(l.Remote...)
		}
	}
}

func write(c *orm.Call, columns ...string) {
	if c.Query.Does == statement.Insert {
		c.Fill(columns...)
	} else {
		c.End(statement.Update).Writes(columns...)
	}
}

func conflict(c *orm.Call) {
	if c.Name != "Update" || !c.Enter(c.On, c.Node.Args()...) {
		readNames(c)
	}
}

func selecting(c *orm.Call) {
	if c.Name != "Aggregate" {
		for _, n := range c.Node.Args() {
			if packageEntity(c.Scan, n) == nil {
				if n.Kind == ir.Spread {
					n = n.Kids[0]
				}
				c.Use(c.Query.Main()).Reads(orm.Texts(c.Constant(n))...)
			}
		}
	}
	if readNames(c); len(c.Node.Args()) > 0 {
		c.Narrow()
	}
}

// readNames reads the predicates, orders and constants among a call's arguments. A function on the selector may name any column.
func readNames(c *orm.Call) {
	for _, arg := range c.Node.Args() {
		arg.Walk(func(n *ir.Node) bool {
			switch m := packageEntity(c.Scan, n); {
			case n.Kind == ir.Declared:
				c.Use(c.Query.Main()).Open = true
			case m != nil && m == c.Entity():
				c.Notes[n] = true
				readName(c, n.Text)
			case n.Kind == ir.Call && orm.Among(n.ShortName(), "Asc Desc") && isRoot(c.Scan, importOf(n.Kids[0])):
				for _, field := range n.Args() {
					if packageEntity(c.Scan, field) == nil {
						c.Use(c.Query.Main()).Reads(c.TextOf(field, ""))
					}
				}
			}
			return true
		})
	}
}

// operators end the name of a predicate.
const operators = "NEQ EQ NotIn In GTE GT LTE LT ContainsFold Contains HasPrefix HasSuffix EqualFold IsNil NotNil"

// readName records what a name in an entity's package reads: NameEQ, ByName, FieldName, HasPetsWith.
func readName(c *orm.Call, name string) {
	stems := []string{name, strings.TrimPrefix(name, "Field"), strings.TrimPrefix(name, "By")}
	for operator := range strings.FieldsSeq(operators) {
		if stem, cut := strings.CutSuffix(name, operator); cut {
			stems = append(stems, stem)
		}
	}
	for _, stem := range stems {
		if f := fieldNamed(c.Entity(), stem); f != nil {
			c.Use(c.Query.Main()).Reads(f.Column)
			return
		}
	}
	for _, stem := range []string{strings.TrimPrefix(name, "Has"), strings.TrimPrefix(name, "By")} {
		for _, suffix := range [...]string{"", "With", "Count", "Field"} {
			if spelled := strings.TrimSuffix(stem, suffix); stem != name && edgeNamed(c.Scan, c.Entity(), spelled) != nil {
				cross(c, spelled)
				return
			}
		}
	}
	if !orm.Among(name, "And Or Not Label Table Columns ValidColumn OrderOption Hooks Policy Interceptors") {
		for _, stem := range stems {
			if stem != name {
				c.Use(c.Query.Main()).Names(false, false, snake(stem))
			}
		}
		c.Use(c.Query.Main()).Names(false, false, snake(name))
	}
}

// rest reports the predicates that stand in no query on their entity, and the fields that the file's schemas declare.
func rest(s *orm.Scan) {
	if inGenerated(s, s.Current) {
		return
	}
	s.Current.Walk(func(n *ir.Node) bool {
		m := packageEntity(s, n)
		if pkg := importOf(n); m == nil && path.Base(pkg) == "predicate" && isRoot(s, path.Dir(pkg)) && resolve.IsCallee(n) {
			s.At(n, &orm.Value{}).Aside(&orm.Source{Entity: entityIn(s, path.Dir(pkg), n.Text)}, false, nil).Open = true
		} else if m != nil && s.Notes[n] == nil {
			c := s.At(n, orm.Building(m, nil))
			c.Query.Listed = true
			readName(c, n.Text)
		}
		return true
	})
	for _, class := range s.Current.Decls {
		if m := s.EntityOf(class); m != nil {
			for _, f := range m.Fields {
				if at, _ := s.Notes[site{f}].(*ir.Node); at != nil {
					s.At(at, &orm.Value{}).Declaration(m).Reads(f.Column)
				}
			}
		}
	}
}
