// Package bun is the Go code for the ORM Bun, whose methods orm.yaml lists. It reads structs and their tags, and fills
// Bun's placeholders before a piece of SQL is read.
//
// It imports schema/orm, inflect and statement, and internal packages. A name that a placeholder hides leaves its use open.
package bun

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/golang/syntax"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Library is Bun, for the ORM engine.
var Library = &orm.Library{
	Name: "bun", Define: evident, Typed: typed, Method: method, Function: function, Member: field, Marks: marks,
	Conditions: func(c *orm.Call, _ []*ir.Node) { c.Fragment(filled(c, 0), orm.AsCondition) },
	Columns: func(c *orm.Call, args []*ir.Node, frame string) {
		for _, name := range texts(c, args) {
			c.Fragment(name, frame)
		}
	},
}

// Hooks are what the rules in orm.yaml name.
var Hooks = model.Hooks{
	"bun.begin": func(c *orm.Call) *orm.Value { return c.Begin(nil, verbs[strings.TrimPrefix(c.Name, "New")]).On },
	"bun.model": setModel, "bun.table": setTable, "bun.relation": relation, "bun.column": column, "bun.set": set, "bun.run": run,
	"bun.key": key, "bun.apply": apply, "bun.conflict": conflict, "bun.exclude": exclude,

	"bun.with":       func(c *orm.Call) { c.Notes[commonTable(c.TextOf(c.Arg(0, ""), ""))] = true },
	"bun.join":       func(c *orm.Call) { c.JoinSQL("", filled(c, 0)) },
	"bun.expression": func(c *orm.Call) { c.Fragment(filled(c, 0), frames[c.Name]) },
	"bun.omit_zero":  func(c *orm.Call) { c.Query.Untouched = true },
	"bun.unscoped":   func(c *orm.Call) { c.Query.Unscoped = true },
	"bun.clone":      func(c *orm.Call) *orm.Value { return c.On.Detached() },
}

var verbs = map[string]statement.Verb{
	"Select": statement.Select, "Insert": statement.Insert, "Update": statement.Update, "Delete": statement.Delete,
	"Merge": statement.Merge, "TruncateTable": statement.Truncate,
}

var frames = map[string]string{"OrderExpr": orm.AsOrder, "GroupExpr": orm.AsOrder, "DistinctOn": orm.AsOrder, "Returning": orm.AsResults}

// These find the files that change how tables are named, those with a belongs-to relation, and those that embed a struct of some name.
const (
	inflectorMark = "bun.inflector"
	belongsMark   = "bun.belongs"
	embeddedMark  = "bun.embeds "
)

var (
	byInflector = graph.Plausible.Because("the corpus sets its own way to name tables")
	byCallback  = graph.Probable.Because("a function that the query is handed to may choose its columns or its table")
	byView      = graph.Probable.Because("the struct names another source for its selects")
)

// commonTable is a key in the scan's notes: a name that With has given.
type commonTable string

func marks(text []byte, f *ir.File) (words []string) {
	if bytes.Contains(text, []byte("SetTableNameInflector(")) {
		words = append(words, inflectorMark)
	}
	if bytes.Contains(text, []byte("rel:belongs-to")) {
		words = append(words, belongsMark)
	}
	if bytes.Contains(text, []byte(`bun:"`)) {
		for _, d := range f.Decls {
			if d.Kind == ir.Field && d.Is(syntax.Embedded) {
				words = append(words, embeddedMark+d.Name)
			}
		}
	}
	return words
}

// member returns what follows the package in an outside name of Bun's, or "".
func member(name string) string {
	if rest, ours := strings.CutPrefix(name, "github.com/uptrace/bun."); ours {
		return rest
	}
	return ""
}

func typed(s *orm.Scan, v resolve.Value) *orm.Value {
	switch name := member(v.Name); {
	case v.Kind != resolve.Extern:
		return nil
	case s.Rules().Declares(orm.Handle, name):
		return &orm.Value{Kind: orm.Handle}
	case s.Rules().Declares(orm.Builder, name):
		return orm.Handed(nil, verbs[strings.TrimSuffix(name, "Query")])
	default:
		return nil
	}
}

// function interprets NewSelect and its like on a database that is embedded, or that lies behind the corpus's own interface.
func function(c *orm.Call) *orm.Value {
	verb, begins := verbs[strings.TrimPrefix(c.Name, "New")]
	if !begins || !strings.HasPrefix(c.Name, "New") || c.Node.Kind != ir.Call || len(c.Node.Args()) > 0 {
		return nil
	}
	switch v := c.Value(c.Node); {
	case v.Kind == resolve.Extern && member(v.Name) != "":
		return c.With(&orm.Value{Doubt: v.Doubt}).Begin(nil, verb).On
	case v.Kind == resolve.Unknown && c.IsFollowedBy("Model Table TableExpr"):
		return c.With(&orm.Value{Doubt: orm.ByName}).Begin(nil, verb).On
	default:
		return nil
	}
}

func method(c *orm.Call) *orm.Value {
	if c.On.Kind != orm.Handle && c.On.Kind != orm.Builder {
		return nil
	}
	if v, known := c.Apply(); known {
		return v
	}
	return c.Unfollowed()
}

func field(c *orm.Call) *orm.Value {
	if f, owner := c.On.Entity.Field(c.Name); c.On.Kind == orm.Row && f != nil && f.Column != "" {
		c.Attribute(owner, f.Column, true, orm.IsAssigned(c.Node))
	}
	return nil
}

func setModel(c *orm.Call) {
	if c.Arg(0, "") == nil {
		return
	}
	v, main := c.Value(c.Arg(0, "")), c.Query.Main()
	if v.Kind == resolve.Instance && v.Decl.Kind == ir.Alias {
		v = c.Value(v.Decl.Type)
	}
	if main.Table != nil && c.Notes[main] != nil { // Table has come first, and is one more source
		c.Use(c.Query.Join(&orm.Source{Table: main.Table, Alias: main.Alias, Derived: main.Derived}))
		main.Table, main.Derived = nil, false
	}
	if class := orm.StructOf(v); class != nil {
		m := modelOf(c.Scan, class)
		if main.Entity, main.Doubt = m.Entity, v.Doubt; main.Table == nil {
			main.Alias = m.alias
		}
		if m.Deleted != "" && c.Query.Does != statement.Insert && !c.IsFollowedBy("WhereAllWithDeleted ForceDelete") {
			c.Use(main).Reads(m.Deleted)
		}
	} else if keys := c.Constant(c.Arg(0, "")); c.Query.Does != statement.Select {
		if n := c.Arg(0, ""); n != nil && n.Kind == ir.Unary {
			keys = c.Constant(n.Kids[0])
		}
		c.Query.Picked = append(slices.Clip(c.Query.Picked), orm.Keys(keys)...)
	}
	c.Use(main)
}

// setTable interprets ModelTableExpr, which replaces the model's table, and Table and TableExpr, which add one.
func setTable(c *orm.Call) {
	tables, main := []eval.Value{filled(c, 0)}, c.Query.Main()
	if c.Name == "Table" {
		tables = texts(c, c.Node.Args())
	}
	for _, v := range tables {
		own := c.Name == "ModelTableExpr" || main.Target() == nil && !main.Derived
		if first, _, _ := strings.Cut(v.Text, " "); c.Notes[commonTable(first)] != nil && first != "" {
			v = eval.Str("(SELECT 1) " + v.Text[strings.LastIndexByte(v.Text, ' ')+1:])
		}
		if c.FromSQL(v, own); own && c.Name != "ModelTableExpr" {
			c.Notes[main] = true
		}
	}
}

func relation(c *orm.Call) {
	at, alias := c, ""
	for name := range strings.SplitSeq(c.TextOf(c.Arg(0, ""), ""), ".") {
		f, _ := at.Entity().Field(name)
		if f == nil || f.Link == nil || f.Link.To() == nil {
			c.Query.Loose = true
			c.Start(nil).End(statement.Select).Open = true
			return
		}
		if at != c {
			at.Fetch(orm.Rows)
		}
		at.Refers(f, name)
		at = at.With(at.Cross(at.Query.Main(), f.Link))
		at.Query.Does, at.Query.Main().Alias = statement.Select, modelOf(c.Scan, at.Entity().Class).alias
		if alias += "__" + underscore(name); !f.Link.Many { // one row is joined, and many are a query of their own
			at.Query.Main().Alias = alias[2:]
			c.Query.Join(at.Query.Main())
		}
	}
	c.Enter(at.On, c.Node.Args()...)
	run(at)
}

func column(c *orm.Call) {
	names := []eval.Value{filled(c, 0)}
	if c.Name == "Column" {
		names = texts(c, c.Node.Args())
	}
	for _, v := range names {
		switch name, _ := v.Known(); {
		case c.Query.Does != statement.Select && c.Query.Does != orm.Save:
			c.Query.Picked = append(slices.Clip(c.Query.Picked), name)
		case name == "_":
		case c.Name == "Column":
			if qualifier := c.Query.Main().Alias; slices.Contains(c.Entity().Columns(), name) && qualifier != "" {
				v.Text = qualifier + "." + name
			}
			c.Mention(v, false)
		default:
			c.Fragment(v, orm.AsResults)
		}
	}
	c.Narrow()
}

func exclude(c *orm.Call) {
	for _, v := range texts(c, c.Node.Args()) {
		if v.Text == "*" {
			c.Narrow()
		} else if name, known := v.Known(); known {
			c.Query.Omitted = orm.Add(c.Query.Omitted, name)
			c.Ignore(c.Node, name)
		}
	}
}

func key(c *orm.Call) {
	if args := c.Node.Args(); len(args) > 0 {
		for _, v := range texts(c, args) {
			c.Mention(v, false)
		}
	} else if m := c.Entity(); m != nil && m.Class != nil {
		c.Use(c.Query.Main()).Reads(modelOf(c.Scan, m.Class).keys...)
	}
}

// apply hands the query to callbacks. A function that is declared elsewhere reports its own columns, on a table that it does not know.
func apply(c *orm.Call) {
	if c.Enter(c.On, c.Node.Args()...) || len(c.Node.Args()) == 0 {
		return
	}
	fn := c.Value(c.Node.Args()[len(c.Node.Args())-1])
	narrows := fn.Kind != resolve.Func || fn.Decl.Body == nil
	if !narrows {
		c.DependOnBody(fn.Decl)
		fn.Decl.Body.Walk(func(n *ir.Node) bool {
			narrows = narrows || n.Kind == ir.Call && orm.Among(n.ShortName(), "Column ColumnExpr ExcludeColumn Set ModelTableExpr Apply")
			return !narrows
		})
	}
	if c.Query.Loose = true; narrows {
		c.Query.Main().Doubt = byCallback
	}
}

func set(c *orm.Call) {
	if c.Name == "Set" {
		c.SetSQL(filled(c, 0))
	} else {
		c.Mention(c.Constant(c.Arg(0, "")), true)
		c.Fragment(filled(c, 1), orm.AsCondition)
	}
	c.Query.Scalar = c.Query.Scalar || c.Name != "Value" && c.Query.Does == statement.Update
}

func conflict(c *orm.Call) {
	if c.Query.Upserts = true; c.Name == "On" && !c.TailSQL(c.Machine().Concat(eval.Str("ON "), filled(c, 0))) {
		c.Use(c.Query.Main()).Open = true
	}
}

// run records the statement. Scalar is set on an update whose Set has replaced the model's fields, and Untouched on one that omits zeros.
func run(c *orm.Call) {
	q, m := c.Query, c.Entity()
	given := slices.DeleteFunc(m.Columns(), func(name string) bool { return slices.Contains(q.Omitted, name) })
	if m == nil || m.Partial {
		given = append(given, "")
	}
	if len(q.Picked) > 0 {
		given = q.Picked
	}
	switch q.Does {
	case statement.Select:
		if len(q.Omitted) > 0 && !q.Projected {
			c.End(statement.Select).Reads(given...)
		} else {
			c.Fetch(orm.Rows)
		}
	case statement.Insert:
		verb := statement.Insert
		if q.Upserts {
			verb = statement.Merge
		}
		main := q.Main()
		was := *main
		c.Bare().Insert(verb, given, m != nil && m.Hooked)
		*main = was
	case statement.Update:
		d := c.End(statement.Update)
		if m != nil && m.Class != nil && len(q.Picked) == 0 {
			given = slices.DeleteFunc(given, func(name string) bool { return slices.Contains(modelOf(c.Scan, m.Class).keys, name) })
		}
		if q.Untouched && !q.Scalar {
			c.Aside(q.Main(), true, orm.NotZero).Writes(given...)
		} else if !q.Scalar || len(q.Picked) > 0 {
			d.Writes(given...)
		}
	case statement.Delete:
		c.Remove()
	case statement.Truncate:
		c.End(statement.Truncate)
	default:
		c.Unfollowed()
	}
}
