// Package prisma is the Go code for Prisma Client, whose methods orm.yaml lists. Its models are in the schema's files,
// and one call holds a whole query as nested objects.
//
// It imports schema/orm and statement, and internal packages. An object that is not wholly known leaves the use open.
package prisma

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Library is Prisma Client, for the ORM engine.
var Library = &orm.Library{
	Name: "prisma", Define: func(*orm.Scan, *orm.Entity) bool { return false }, Entities: entities,
	Typed: prismaType, Method: prismaMethod, Function: prismaFunction, Member: prismaMember, Annotated: annotatedRow, Marks: computedMarks,
}

// Hooks are what the rules in orm.yaml name.
var Hooks = model.Hooks{
	"prisma.select": perform, "prisma.insert": perform, "prisma.update": perform, "prisma.merge": perform, "prisma.delete": perform,
}

var verbs = map[string]statement.Verb{
	"prisma.select": statement.Select, "prisma.insert": statement.Insert, "prisma.update": statement.Update,
	"prisma.merge": statement.Merge, "prisma.delete": statement.Delete,
}

var byNearest = graph.Likely.Because("several Prisma schemas have this model, and this is the nearest")

func prismaType(s *orm.Scan, v resolve.Value) *orm.Value {
	isPrismaClient := func(name string) bool {
		return s.Rules().Declares(orm.Handle, ir.LastSegment(strings.TrimSuffix(name, "()")))
	}
	if v.Kind == resolve.Extern && isPrismaClient(v.Name) || v.Kind == resolve.Instance && s.InheritsName(v.Decl, isPrismaClient) {
		return &orm.Value{Kind: orm.Handle}
	}
	return typedRow(s, v)
}

// prismaFunction knows a client whose generated code is not in the corpus, and one that is only named like a client.
func prismaFunction(c *orm.Call) *orm.Value {
	callee := c.Node.Kids[0]
	switch {
	case c.Node.Kind == ir.New && c.Name == "PrismaClient" && c.Value(c.Node).Kind != resolve.Instance:
		return &orm.Value{Kind: orm.Handle}
	case callee.Kind != ir.Member || callee.Kids[0].Kind != ir.Member || prismaVerb(c, c.Name) == "":
		return nil
	}
	client := callee.Kids[0].Kids[0]
	name := strings.ToLower(strings.Trim(client.ShortName(), "_#"))
	if !strings.Contains(name, "prisma") && !orm.Among(name, "db tx trx client") {
		return nil
	}
	v, m := c.Value(client), prismaModel(c.Scan, callee.Kids[0].Text)
	if m == nil || v.Kind == resolve.Object || v.Kind == resolve.Instance && c.Value(callee).Kind == resolve.Func {
		return nil
	}
	return prismaMethod(c.With(&orm.Value{Kind: orm.Class, Entity: m, Doubt: orm.ByName}))
}

func prismaMember(c *orm.Call) *orm.Value {
	switch c.On.Kind {
	case orm.Handle:
		if m := prismaModel(c.Scan, c.Name); m != nil {
			return &orm.Value{Kind: orm.Class, Entity: m, Doubt: c.On.Doubt}
		}
	case orm.Row:
		f, _ := c.On.Entity.Field(c.Name)
		switch {
		case f == nil:
			if c.On.Entity == nil || strings.HasPrefix(c.Name, "_") {
				break
			}
			if isComputed(c, c.Name) || isDeclaredByType(c) {
				c.Explain(c.Node, c.Name)
			} else {
				c.Attribute(c.On.Entity, c.Name, false, false)
			}
		case f.Link == nil:
			c.Attribute(c.On.Entity, f.Column, true, false)
		default:
			return &orm.Value{Kind: orm.RowsIf(f.Link.Many), Entity: f.Link.To(), Doubt: c.On.Doubt}
		}
	default:
	}
	return nil
}

// prismaVerb returns what a method of a model does, or "".
func prismaVerb(c *orm.Call, method string) statement.Verb {
	if rule, _ := c.Rules().Find(method, 1, orm.Class); rule != nil {
		return verbs[rule.Hook]
	}
	return ""
}

func prismaMethod(c *orm.Call) *orm.Value {
	if f, _ := c.On.Entity.Field(c.Name); c.On.Kind == orm.Row && f != nil && f.Link != nil {
		to := c.With(c.Cross(nil, f.Link))
		reading(to, c.Constant(c.Arg(0, "")), true)
		return to.Stored(orm.RowsIf(f.Link.Many))
	}
	v, _ := c.Apply()
	return v
}

// perform interprets a method of a model.
func perform(c *orm.Call) {
	on, args := c.Start(c.On.Entity), c.Constant(c.Arg(0, ""))
	performing(on, prismaVerb(c, c.Name), args)
	reading(on, args, c.Gives != orm.Plain)
}

// eachEntry calls visit with the entries of an object, or of each in a list. What is not known leaves the use open.
func eachEntry(c *orm.Call, v eval.Value, visit func(key string, v eval.Value)) {
	fault.Bound()
	if c.Depth++; c.Depth < orm.Deepest {
		for _, option := range v.Options() {
			open := option.Open() || option.Kind == eval.Unknown || option.Kind == eval.Extern
			for _, e := range option.Entries() {
				if key, known := e.Key.Known(); option.Kind == eval.List {
					eachEntry(c, e.Value, visit)
				} else if open = open || !known; known {
					visit(key, e.Value)
				}
			}
			if open {
				c.Use(c.Query.Main()).Open = true
			}
		}
	}
	c.Depth--
}

// nameField records a field's column, and returns the call on the other end if the field is a relation.
func nameField(c *orm.Call, name string, written bool) *orm.Call {
	f, _ := c.Entity().Field(name)
	switch {
	case f == nil:
		if b, _ := findBlock(c.Scan, c.Entity().Name); b != nil && b.compounds[name] != nil {
			c.Use(c.Query.Main()).Reads(b.columnsOf(b.compounds[name])...)
		} else if isComputed(c, name) {
			c.Explain(c.Node, name)
		} else if !strings.HasPrefix(name, "_") {
			c.Use(c.Query.Main()).Names(false, written, name)
		}
	case f.Link == nil:
		c.Use(c.Query.Main()).Names(true, written, f.Column)
	case f.Link.To() != nil:
		return c.With(c.Cross(c.Query.Main(), f.Link))
	}
	return nil
}

// reading interprets the arguments that filter, order and select. With gives, rows are returned.
func reading(c *orm.Call, args eval.Value, gives bool) {
	fault.Bound()
	_, narrowed := args.Field("select")
	eachEntry(c, args, func(key string, v eval.Value) {
		switch key {
		case "where", "orderBy", "cursor", "having", "_count", "_sum", "_avg", "_min", "_max":
			filtering(c, v)
		case "distinct", "by":
			for _, name := range orm.Texts(v) {
				nameField(c, name, false)
			}
		case "select", "include":
			eachEntry(c, v, func(name string, inner eval.Value) {
				if counted, _ := inner.Field("select"); name == "_count" {
					filtering(c, counted)
				} else if inner.Text != "false" {
					if to := nameField(c, name, false); to != nil {
						reading(to, inner, true)
					}
				}
			})
		}
	})
	if omitted, _ := args.Field("omit"); gives && !narrowed {
		for _, f := range c.Entity().Fields {
			if _, omit := omitted.Field(f.Name); !omit && f.Column != "" {
				c.Use(c.Query.Main()).Reads(f.Column)
			}
		}
	}
}

func filtering(c *orm.Call, where eval.Value) {
	fault.Bound()
	eachEntry(c, where, func(key string, v eval.Value) {
		if orm.Among(key, "AND OR NOT some every none is isNot") {
			filtering(c, v)
		} else if to := nameField(c, key, false); to != nil {
			filtering(to, v)
		}
	})
}

// performing records a statement on the call's model, given its arguments.
func performing(c *orm.Call, verb statement.Verb, args eval.Value) {
	data := func(key string) eval.Value { v, _ := args.Field(key); return v }
	switch verb {
	case statement.Insert:
		c.Insert(verb, writtenBy(c, data("data")), false)
	case statement.Merge:
		c.Insert(verb, writtenBy(c, data("create")), false)
		if _, updates := args.Field("update"); updates {
			c.Use(c.Query.Main()).Writes(writtenBy(c, data("update"))...)
		}
	case statement.Update:
		c.End(verb).Writes(writtenBy(c, data("data"))...)
	default:
		c.End(verb)
	}
}

// writtenBy returns the columns that data gives, and records the writes that are nested in it.
func writtenBy(c *orm.Call, data eval.Value) (names []string) {
	for _, name := range orm.Keys(data) {
		f, _ := c.Entity().Field(name)
		switch {
		case f == nil:
			names = append(names, name)
		case f.Link == nil:
			names = append(names, f.Column)
		default:
			names = append(names, f.Link.Local...)
		}
	}
	eachEntry(c, data, func(name string, v eval.Value) {
		if f, _ := c.Entity().Field(name); f != nil && f.Link != nil && f.Link.To() != nil {
			eachEntry(c, v, func(action string, args eval.Value) { nested(c.With(c.Cross(c.Query.Main(), f.Link)), action, args) })
		}
	})
	return names
}

// nested interprets an action on a relation inside the data of a write.
func nested(c *orm.Call, action string, args eval.Value) {
	fault.Bound()
	items := []eval.Value{args}
	if args.Kind == eval.List && !args.Open() {
		items = args.Items()
	}
	for _, item := range items {
		_, wrapped := item.Field("data")
		switch verb := prismaVerb(c, action); {
		case action == "connectOrCreate":
			performing(c, statement.Merge, item)
		case action == "create":
			c.Insert(verb, writtenBy(c, item), false)
		case action == "update" && !wrapped:
			c.End(verb).Writes(writtenBy(c, item)...)
		case verb == statement.Delete:
			c.End(verb)
			filtering(c, item)
		case verb != "":
			performing(c, verb, item)
			reading(c, item, false)
		default: // connect, disconnect, set
			if filtering(c, item); len(c.Query.Link.Remote) > 0 {
				c.End(statement.Update).Writes(c.Query.Link.Remote...)
			}
		}
	}
	switch {
	case c.Query.Pivot == nil:
	case action == "disconnect":
		c.Pair(statement.Delete, nil)
	case action == "set":
		c.Pair(statement.Merge, nil)
	case orm.Among(action, "connect connectOrCreate create upsert"):
		c.Pair(statement.Insert, nil)
	}
}
