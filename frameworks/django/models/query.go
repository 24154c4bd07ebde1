package models

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Hooks are what the rules in orm.yaml name.
var Hooks = model.Hooks{
	"django.project":       project,
	"django.defer":         deferring,
	"django.load":          loadRelated,
	"django.raw":           func(c *orm.Call) { c.Query.Ends = append(c.Query.Ends, orm.Save) },
	"django.create":        func(c *orm.Call) { create(c, statement.Insert) },
	"django.merge":         func(c *orm.Call) { create(c, statement.Merge) },
	"django.bulk_create":   func(c *orm.Call) { c.Insert(statement.Insert, nil, true).Writes(c.Entity().Columns()...) },
	"django.bulk_update":   bulkUpdate,
	"django.update":        update,
	"django.save":          saving,
	"django.save_form":     saveForm,
	"django.set_key":       func(c *orm.Call) { c.End(statement.Update).Writes(c.Query.Link.Remote...) },
	"django.add_pairs":     func(c *orm.Call) { addPairs(c, statement.Insert) },
	"django.replace_pairs": func(c *orm.Call) { addPairs(c, statement.Merge) },
	"django.remove_pairs":  func(c *orm.Call) { c.Pair(statement.Delete, nil) },
}

func method(c *orm.Call) *orm.Value {
	if c.On.Kind != orm.Handle && c.IsReplaced() {
		if c.Query != nil {
			c.Query.Ends = append(c.Query.Ends, orm.Save) // what the manager's own method does is told where it does it
		}
		return nil
	}
	if c.On.Kind == orm.Handle && c.Name == "save" && c.Entity() != nil { // a serializer sets the fields that it is given
		c.Keywords(func(name string, _ *ir.Node) {
			if name != "" && name != "commit" {
				listing{Scan: c.Scan, m: c.Entity(), doubt: c.On.Doubt}.read(c.Node, name)
			}
		})
	}
	if c.On.Kind == orm.Handle && (c.Name != "save" || c.On.Own == nil || !kindOf(c.Scan, c.On.Own).Saves) {
		return djangoFunction(c.With(&orm.Value{}))
	}
	v, _ := c.Apply()
	if v.Is(orm.Builder) { // a query set is read wherever it ends up
		v.Query.Lazy = true
		c.With(v).Use(v.Query.Main())
	}
	return v
}

// project interprets values, values_list and only.
func project(c *orm.Call) *orm.Value {
	scalar := c.Gives == orm.Plain
	c = c.With(refined(c.On))
	c.Query.Projected, c.Query.Scalar = len(c.Positional()) > 0, scalar
	readFields(c, c.Positional(), orm.AsResults)
	return c.On
}

func deferring(c *orm.Call) {
	c.Query.Projected = true
	c.Use(c.Query.Main()).Reads(slices.DeleteFunc(c.Entity().Columns(), func(name string) bool {
		return slices.ContainsFunc(c.Node.Args(), func(n *ir.Node) bool { return n.Text == name })
	})...)
}

func create(c *orm.Call, verb statement.Verb) {
	m := c.Entity()
	c.Insert(verb, keywordColumns(c, m), c.SetsProperty(m)).Writes(m.Columns()...)
	if c.Parents(m, verb); c.Query.Pivot != nil {
		c.Pair(statement.Insert, nil)
	}
}

func bulkUpdate(c *orm.Call) {
	c.End(statement.Update)
	for _, name := range orm.Texts(c.Constant(c.Arg(1, "fields"))) {
		lookUp(c, name, true)
	}
}

func update(c *orm.Call) {
	c.End(statement.Update)
	c.Keywords(func(name string, given *ir.Node) { lookUp(c, name, true); expressionOf(c, given, false) })
}

// saveForm interprets the save of a model's form or serializer.
func saveForm(c *orm.Call) *orm.Value {
	saved := &orm.Value{Kind: orm.Row, Entity: c.On.Entity}
	switch {
	case saved.Entity == nil:
		return nil
	case c.Constant(c.Arg(0, "commit")).Text == "false":
		return saved
	}
	c.Persist(saved).Writes(saved.Entity.Columns()...)
	return c.Stored(orm.Row)
}

func addPairs(c *orm.Call, verb statement.Verb) {
	if len(c.Query.Link.Between) == 0 {
		c.Pair(verb, []string{""})
	} else {
		c.Pair(verb, nil)
	}
}

func saving(c *orm.Call) {
	m, listed := c.On.Entity, c.Arg(-1, "update_fields")
	if listed == nil {
		c.Persist(c.On).Writes(m.Columns()...)
		c.Parents(m, orm.Save)
		return
	}
	this := c.Start(m)
	this.End(statement.Update)
	for _, name := range orm.Texts(c.Constant(listed)) {
		lookUp(this, name, true)
	}
}

// refined returns a builder that goes on from this one and may read other columns, while the original reads none for its sake.
func refined(v *orm.Value) *orm.Value {
	twin := v.Detached()
	twin.Query.Sources[0] = v.Query.Main()
	v.Query.Ends = append(v.Query.Ends, statement.Select)
	return twin
}
