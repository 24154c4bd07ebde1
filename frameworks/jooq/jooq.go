// Package jooq reads jOOQ's queries. Tables and fields come from the generated classes where those are in the corpus,
// from the names of their constants where they are not, and from DSL.table and DSL.field (table.go).
//
// It imports schema/inflect, orm, statement and usage, and internal packages. A field counts as a use of its column
// wherever it is named, so none is lost when a query is put together in a way that is not followed.
package jooq

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Library is the package's part in the engine for ORMs. A table is a value of the kind Class, and a field one of the kind Column.
var Library = &orm.Library{
	Name: "jooq", Define: define, Typed: typed, Constant: constant, Method: method, Function: function, Member: member,
	File: looseFields, Marks: codeMarks, OtherMarks: settingMarks,
}

// Hooks are the functions that the model's rules name.
var Hooks = model.Hooks{
	"jooq.select":      func(c *orm.Call) *orm.Value { return project(begin(c)) },
	"jooq.select_from": func(c *orm.Call) *orm.Value { return from(begin(c)) },
	"jooq.fetch":       fetch,
	"jooq.with":        func(*orm.Call) {},
	"jooq.insert":      insert,
	"jooq.update":      func(c *orm.Call) *orm.Value { return change(c, statement.Update).On },
	"jooq.delete":      remove,
	"jooq.record": func(c *orm.Call) *orm.Value {
		return &orm.Value{Kind: orm.Row, Entity: c.ValueOf(c.Arg(0, "")).Subject()}
	},
	"jooq.store":     store,
	"jooq.from":      from,
	"jooq.project":   project,
	"jooq.set":       set,
	"jooq.values":    values,
	"jooq.returning": returning,
	"jooq.condition": condition,
	"jooq.read":      func(c *orm.Call) { read(begin(c), c.Node.Args()...) },
}

// libraryName returns the short name of one of jOOQ's classes or functions, or "". One that comes
// from one of several imports on demand has no package, and counts if the file has such an import of jOOQ's.
func libraryName(name string, in *ir.File) string {
	if strings.HasPrefix(name, "org.jooq.") && !isGenerated(name) {
		return ir.LastSegment(name)
	}
	for _, im := range in.Imports {
		if bare := strings.TrimPrefix(name, "?."); im.Alias == "*" && orm.Among(im.Path, "org.jooq org.jooq.impl org.jooq.impl.DSL") && !strings.Contains(strings.TrimPrefix(bare, "DSL."), ".") {
			return ir.LastSegment(bare)
		}
	}
	return ""
}

func typed(s *orm.Scan, v resolve.Value) *orm.Value {
	switch {
	case v.Kind == resolve.Extern && s.Rules().Declares(orm.Handle, libraryName(v.Name, s.Current)):
		return &orm.Value{Kind: orm.Handle}
	case v.Kind == resolve.Extern:
		return absent(s, v)
	case v.Kind != resolve.Instance && v.Kind != resolve.Class || v.IsTypeParam() || v.Decl.File.Library:
		return nil
	case v.Kind == resolve.Class && s.EntityOf(v.Decl) != nil:
		return &orm.Value{}
	case v.Kind == resolve.Class:
		return nil
	}
	return generated(s, v.Decl)
}

func method(c *orm.Call) *orm.Value {
	switch {
	case c.On.Kind == orm.Class:
		return tableMethod(c)
	case c.On.Kind == orm.Column:
		return nil
	case c.On.Kind == orm.Handle && c.On.Entity != nil:
		daoMethod(c)
		return nil
	}
	v, known := c.Apply()
	switch {
	case known:
	case c.On.Kind == orm.Row:
		recordAccessor(c)
	case c.On.Kind == orm.Handle && c.Name == "as": // with("name").as(…)
		return c.On
	case c.On.Kind == orm.Handle:
		c.Start(nil).Unfollowed()
	}
	return v
}

// function interprets the static methods of DSL.
func function(c *orm.Call) *orm.Value {
	if c.Node.Kind != ir.Call || c.Node.Kids[0].Is(ir.ClassName) {
		return nil
	}
	switch name := c.Callee(c.Node).Extern; {
	case libraryName(name, c.Node.File()) == "" || strings.HasPrefix(name, "org.jooq.") && name != "org.jooq.impl.DSL."+c.Name:
	case c.Name == "table":
		return plainTable(c)
	case c.Name == "field" || c.Name == "condition":
		return plainField(c)
	case c.Name == "using":
		return &orm.Value{Kind: orm.Handle}
	case strings.HasPrefix(c.Name, "select") || orm.Among(c.Name, "insertInto mergeInto update delete deleteFrom truncate with withRecursive"):
		v, _ := c.With(&orm.Value{Kind: orm.Handle}).Apply()
		return v
	}
	return nil
}
