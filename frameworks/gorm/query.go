// Package gorm is the Go code for GORM, in both its versions, whose methods orm.yaml lists. It reads structs and their
// tags. A query learns its table from whichever call names a model, often the last.
//
// It imports schema/orm, inflect, statement and usage, and internal packages. Where a caller or a scope may name another table, a use is not stated.
package gorm

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Library is GORM, for the ORM engine.
var Library = &orm.Library{
	Name: "gorm", Define: gormEvident, Given: gormModel, Typed: gormType, Method: gormMethod, Function: gormFunction, Member: gormField, Marks: gormMarks,
	Conditions: conditions, Columns: func(c *orm.Call, args []*ir.Node, frame string) { readList(c, args, frame) },
}

// Hooks are what the rules in orm.yaml name.
var Hooks = model.Hooks{
	"gorm.find":            func(c *orm.Call) { conditions(c, settleOn(c)); find(c) },
	"gorm.batches":         func(c *orm.Call) { settleOn(c); find(c) },
	"gorm.related":         related,
	"gorm.pluck":           pluck,
	"gorm.create":          func(c *orm.Call) { settleOn(c); create(c, c.Query.Upserts) },
	"gorm.save":            func(c *orm.Call) { settleOn(c); create(c, true) },
	"gorm.first_or_create": func(c *orm.Call) { conditions(c, settleOn(c)); create(c, true) },
	"gorm.update":          func(c *orm.Call) { update(c, false) },
	"gorm.update_columns":  func(c *orm.Call) { update(c, true) },
	"gorm.delete":          func(c *orm.Call) { c.Query.Untouched = true; conditions(c, settleOn(c)); c.Remove() },

	"gorm.model":       setModel,
	"gorm.table":       setTable,
	"gorm.select":      selecting,
	"gorm.omit":        omit,
	"gorm.joins":       func(c *orm.Call) { joins(c, c.Constant(c.Arg(0, ""))) },
	"gorm.scopes":      scopes,
	"gorm.clauses":     clauses,
	"gorm.unscoped":    func(c *orm.Call) { c.Query.Unscoped = true },
	"gorm.association": association,
	"gorm.associate":   associate,
	"gorm.dissociate":  dissociate,
}

func gormType(s *orm.Scan, v resolve.Value) *orm.Value {
	if v.Kind == resolve.Extern && s.Rules().Declares(orm.Handle, inGorm(v.Name)) {
		return &orm.Value{Kind: orm.Handle}
	}
	return nil
}

// gormFunction interprets gorm.G[T](db), and the methods of a *gorm.DB that is embedded.
func gormFunction(c *orm.Call) *orm.Value {
	fault.Bound()
	if c.Node.Kind != ir.Call {
		return nil
	}
	callee := c.Node.Kids[0]
	if c.Name == "G" {
		types := c.Node.TypeArguments()
		if callee.Kind == ir.Index {
			callee, types = callee.Kids[0], callee.Kids[1:]
		}
		if inGorm(c.Extern(callee)) == "G" && len(types) == 1 {
			on := c.Start(nil)
			if v := c.Value(types[0]); v.Decl != nil && v.Decl.Kind == ir.Struct {
				on.Query.Main().Entity, on.Query.Loose = gormModel(c.Scan, v.Decl), false
			}
			return on.On
		}
	}
	if fn := c.Value(callee); fn.Kind == resolve.Extern && inGorm(fn.Name) == "DB."+c.Name {
		return gormMethod(c.With(&orm.Value{Kind: orm.Handle, Doubt: fn.Doubt}))
	}
	return nil
}

func gormField(c *orm.Call) *orm.Value {
	if f, owner := c.On.Entity.Field(c.Name); c.On.Kind == orm.Row && f != nil && f.Column != "" {
		c.Attribute(owner, f.Column, true, orm.IsAssigned(c.Node))
	}
	return nil
}

func gormMethod(c *orm.Call) *orm.Value {
	if c.On.Kind != orm.Handle && c.On.Kind != orm.Builder {
		return gormFunction(c.With(&orm.Value{}))
	}
	if c.On.Kind == orm.Handle {
		if v, known := c.Apply(); known {
			return v
		}
		param := c.On.Param
		c = c.Start(nil)
		if c.On.Param, c.Query.Loose = param, false; param != nil && getsTabled(c, c.Node.In.Symbol().Name, map[string]bool{}) {
			c.Query.Main().Doubt = tabledElsewhere
		}
	}
	ended := len(c.Query.Ends)
	v, known := c.Apply()
	switch ends := c.Query.Ends[min(ended, len(c.Query.Ends)):]; {
	case !known && c.Query.Main().Target() != nil:
		return c.Unfollowed()
	case !known:
		return c.On
	case slices.Contains(ends, statement.Select) && c.Gives != orm.Plain:
		for _, path := range c.Query.Deferred { // the model is known by now
			c.LoadPath(path)
		}
	}
	return v
}

// find reads rows into a destination, whose struct may have fewer fields than the model.
func find(c *orm.Call) {
	if args := operands(c); len(args) > 0 && !c.Query.Projected {
		if into := modelIn(c, args[0]); into != nil && into != c.Entity() {
			c.End(statement.Select).Names(false, false, into.Columns()...)
			return
		}
	}
	c.Fetch(orm.Rows)
}

func related(c *orm.Call) {
	if c.End(statement.Select).Source = (&orm.Source{Derived: true}); len(operands(c)) > 0 {
		c.Start(modelIn(c, operands(c)[0])).Fetch(orm.Rows)
	}
}

func pluck(c *orm.Call) {
	c.End(statement.Select)
	readList(c, operands(c)[:min(1, len(operands(c)))], orm.AsResults)
}

func create(c *orm.Call, merges bool) {
	verb, given := statement.Insert, []string{""}
	if c.Query.Untouched = false; merges {
		verb = statement.Merge
	}
	if args := operands(c); len(args) > 0 {
		given = writable(c, args[0], true)
	}
	c.Bare().Insert(verb, given, false)
}

// update interprets a column with its value, or one struct or map.
func update(c *orm.Call, untouched bool) {
	c.Query.Untouched = untouched
	switch args := operands(c); {
	case len(args) == 0:
	case len(args) == 1 || strings.HasSuffix(c.Name, "s"):
		settleOn(c)
		c.End(statement.Update).Writes(writable(c, args[0], false)...)
	default:
		c.End(statement.Update).Writes(goColumn(c, c.TextOf(args[0], "")))
	}
}

// anew returns the call on a copy of its query, if that has run or has what is about to be set.
func anew(c *orm.Call, isSet bool) *orm.Call {
	if isSet || len(c.Query.Ends) > 0 {
		return c.With(c.On.Detached())
	}
	return c
}

func setModel(c *orm.Call) *orm.Value {
	c = anew(c, c.Entity() != nil)
	c.Query.Main().Entity, c.Query.Borrowed = modelIn(c, c.Arg(0, "")), false
	c.Use(c.Query.Main())
	return c.On
}

func setTable(c *orm.Call) *orm.Value {
	c = anew(c, c.Query.Main().Table != nil)
	main, given := c.Query.Main(), orm.SourceNamed(c.Constant(c.Arg(0, "")))
	main.Table, main.Alias, main.Derived, main.Doubt = given.Table, given.Alias, given.Derived, nil
	c.Use(main)
	return c.On
}

func selecting(c *orm.Call) {
	c.Query.Picked = readList(c, c.Node.Args(), orm.AsResults)
	c.Query.Projected = c.Query.Projected || len(c.Node.Args()) > 0
}

func omit(c *orm.Call) {
	for _, arg := range c.Node.Args() {
		c.Query.Omitted = orm.Add(c.Query.Omitted, orm.Texts(c.Constant(arg))...)
	}
	c.Query.Projected = true
}

func scopes(c *orm.Call) {
	c.Query.Loose = true
	if c.Bind(c.On, c.Node.Args()...); slices.ContainsFunc(c.Node.Args(), func(n *ir.Node) bool { return scopeNamesTable(c, n) }) {
		c.Query.Main().Doubt = tabledElsewhere
	}
}

func clauses(c *orm.Call) {
	c.Query.Upserts = c.Query.Upserts || slices.ContainsFunc(c.Node.Args(), func(n *ir.Node) bool { return strings.HasSuffix(c.Extern(n), ".OnConflict") })
}

func association(c *orm.Call) *orm.Value {
	if f, _ := c.Entity().Field(c.TextOf(c.Arg(0, ""), "")); f != nil && f.Link != nil {
		c.Refers(f, f.Name)
		c.Query.Ends = append(c.Query.Ends, orm.Save)
		return c.Cross(nil, f.Link)
	}
	return &orm.Value{}
}

func associate(c *orm.Call) {
	if c.Insert(statement.Merge, nil, false); c.Query.Pivot != nil {
		c.Pair(statement.Merge, nil)
	}
}

func dissociate(c *orm.Call) {
	if c.Query.Pivot != nil {
		c.Pair(statement.Delete, nil)
	} else if remote := c.Query.Link.Remote; len(remote) > 0 {
		c.End(statement.Update).Writes(remote...)
	}
}
