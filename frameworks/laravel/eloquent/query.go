package eloquent

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/inflect"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Hooks are what the rules in orm.yaml name.
var Hooks = model.Hooks{
	"eloquent.make":          making,
	"eloquent.restore":       restoring,
	"eloquent.dynamic_where": dynamicWhere,
	"eloquent.has":           func(c *orm.Call) { onRelated(c, nil) },
	"eloquent.has_column":    func(c *orm.Call) { c.Query.Loose = true; onRelated(c, c.Arg(1, "column")) },
	"eloquent.load":          func(c *orm.Call) { eager(c, c.Entity(), c.Query, false) },
	"eloquent.count_related": func(c *orm.Call) { eager(c, c.Entity(), c.Query, true) },
	"eloquent.base":          func(c *orm.Call) *orm.Value { return c.With(c.On.Detached()).Bare().On },
	"eloquent.clone":         func(c *orm.Call) *orm.Value { return c.On.Detached() },
	"eloquent.scopes":        func(c *orm.Call) { c.Query.Loose = true },

	"eloquent.global_scope": func(c *orm.Call) *orm.Value { return bound(c, scoped(c.On.Entity).Doubted(c.On.Doubt)) },
	"eloquent.event": func(c *orm.Call) *orm.Value {
		return bound(c, &orm.Value{Kind: orm.Row, Entity: c.On.Entity, Doubt: c.On.Doubt})
	},

	"eloquent.update_row":    updateRow,
	"eloquent.as_builder":    func(c *orm.Call) { onBuilder(c.Start(c.On.Entity)) },
	"eloquent.fill":          fill,
	"eloquent.get_attribute": func(c *orm.Call) { attributes(c, false) },
	"eloquent.set_attribute": func(c *orm.Call) { attributes(c, true) },
	"eloquent.replicate":     replicate,

	linkHook:                 func(c *orm.Call) *orm.Value { return c.Cross(nil, declaredLink(c, c.On.Entity)) },
	"eloquent.attach":        func(c *orm.Call) { attach(c, statement.Insert, orm.Keys(c.Constant(c.Arg(1, "attributes")))) },
	"eloquent.sync_with":     func(c *orm.Call) { attach(c, statement.Merge, orm.Keys(c.Constant(c.Arg(1, "attributes")))) },
	"eloquent.sync":          syncing,
	"eloquent.detach":        func(c *orm.Call) { c.Pair(statement.Delete, nil) },
	"eloquent.update_pivot":  func(c *orm.Call) { c.Pair(statement.Update, orm.Keys(c.Constant(c.Arg(1, "attributes")))) },
	"eloquent.pivot_stamps":  pivotStamps,
	"eloquent.pivot_columns": pivotColumns,
	"eloquent.save_related":  saveRelated,
	"eloquent.associate":     associate,
}

// method interprets a call. A model, and its instance, hand on to a new builder what they do not answer themselves.
func method(c *orm.Call) *orm.Value {
	switch {
	case c.Name == "" || c.IsReplaced():
		return nil
	case c.On.Kind == orm.Builder:
		return onBuilder(c)
	case c.On.Kind == orm.Row && c.On.Own != nil:
		return resourceMethod(c)
	}
	m, receivers := c.On.Entity, []orm.Kind{c.On.Kind}
	isModel := c.On.Kind == orm.Row || c.On.Kind == orm.Class
	if c.On.Kind == orm.Row || isModel && c.Node.Kids[0].Kids[0].Kind == ir.Super {
		receivers = []orm.Kind{orm.Row, orm.Class}
	}
	for _, kind := range receivers {
		on := *c.On
		on.Kind = kind
		if v, known := c.With(&on).Apply(); known {
			return v
		}
	}
	if !isModel {
		return nil
	}
	rule, _ := c.Rules().Find(c.Name, len(c.Node.Args()), orm.Builder)
	known, own := rule != nil || isScope(c, m), customBuilder(c.Scan, m)
	if !known && c.Declared(own, c.Name, true) == nil {
		return nil
	}
	on := c.Start(m)
	if on.Use(on.Query.Main()); known {
		on.On.Own = own
	}
	return onBuilder(on)
}

func onBuilder(c *orm.Call) *orm.Value {
	if !isScope(c, c.Entity()) {
		if v, known := c.Apply(); known {
			return v
		}
	}
	c.Query.Loose = true // a scope or a macro
	return c.On
}

func isScope(c *orm.Call, m *orm.Entity) bool {
	if m == nil {
		return false
	}
	d := c.Declared(m.Class, c.Name, true)
	return d != nil && annotation(d, "Scope") != nil || c.Declared(m.Class, "scope"+c.Name, true) != nil
}

// scoped returns a builder that other code has started, and will go on with.
func scoped(m *orm.Entity) *orm.Value {
	v := orm.Building(m, nil)
	v.Query.Loose = true
	return v
}

// bound gives a value to a call's callbacks. The call's own result is not known.
func bound(c *orm.Call, v *orm.Value) *orm.Value {
	c.Bind(v, c.Node.Args()...)
	return nil
}

func making(c *orm.Call) *orm.Value {
	given := append(assigned(c, c.Arg(0, "attributes")), assigned(c, c.Arg(1, "values"))...)
	if c.Query.Link != nil {
		given = append(given, c.Query.Link.Remote...)
	}
	if c.Name != "firstOrNew" {
		c.Query.Ends = append(c.Query.Ends, statement.Insert)
		return c.Made(c.Entity(), given)
	}
	c.ReadCondition(c.Positional())
	c.Fetch(orm.Row)
	v := c.Made(c.Entity(), given)
	v.Record.Fresh = false
	return v
}

func restoring(c *orm.Call) {
	if d, m := c.End(statement.Update), c.Entity(); m != nil {
		d.Writes(orm.Add(nil, m.Deleted)...)
	}
}

// dynamicWhere interprets whereNameAndAge.
func dynamicWhere(c *orm.Call) {
	rest := strings.TrimPrefix(c.Name, "where")
	if rest[0] >= 'a' {
		c.Query.Loose = true // a macro
		return
	}
	for name := range strings.SplitSeq(strings.ReplaceAll(inflect.Snake(rest), "_or_", "_and_"), "_and_") {
		c.Mention(eval.Str(name), false)
	}
}

// onRelated interprets a condition on a relation's rows: a callback, or else a column, which may be nil.
func onRelated(c *orm.Call, column *ir.Node) {
	path, _ := orm.CutAlias(c.TextOf(c.Arg(0, "relation"), ""))
	if to := follow(c, c.Entity(), c.Query, path, false); to != nil && !c.Bind(to.On, c.Node.Args()...) {
		to.ReadColumns([]*ir.Node{column}, orm.AsCondition)
	}
}

func updateRow(c *orm.Call) {
	c.Start(c.On.Entity).End(statement.Update).Names(false, true, assigned(c, c.Arg(0, "attributes"))...)
}

func fill(c *orm.Call) {
	for _, name := range assigned(c, c.Arg(0, "attributes")) {
		c.Attribute(c.On.Entity, name, false, true)
	}
}

func attributes(c *orm.Call, written bool) {
	for _, name := range orm.Texts(c.Constant(c.Arg(0, "key"))) {
		if name == "" && written || name != "" && !isComputed(c.Scan, c.On.Entity, name, written) {
			c.Attribute(c.On.Entity, name, false, written)
		}
	}
}

func replicate(c *orm.Call) *orm.Value {
	v := c.Made(c.On.Entity, nil)
	v.Record.Open = true
	return v
}
