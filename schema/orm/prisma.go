package orm

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/statement"
)

// prisma is Prisma Client. Its models are in the schema's files, and one call holds a whole query as nested objects.
var prisma = &orm{
	name: "prisma", lang: ir.TypeScript, manifests: []string{"*.prisma"}, dependency: "model ", maps: true,
	define: func(*scan, *model) bool { return false }, typed: prismaType, method: prismaMethod, function: prismaFunction, member: prismaMember,
}

var byNearest = &graph.Doubt{Reason: "several Prisma schemas have this model, and this is the nearest", Confidence: 0.8}

func isPrismaClient(name string) bool {
	name = ir.LastSegment(strings.TrimSuffix(name, "()"))
	return name == "PrismaClient" || name == "TransactionClient"
}

func prismaType(s *scan, v resolve.Value) *value {
	if v.Kind == resolve.Extern && isPrismaClient(v.Name) || v.Kind == resolve.Instance && s.InheritsName(v.Decl, isPrismaClient) {
		return &value{kind: handle}
	}
	return nil
}

// prismaFunction knows a client whose generated code is not in the corpus, and one that is only named like a client.
func prismaFunction(c *call) *value {
	callee := c.node.Kids[0]
	switch {
	case c.node.Kind == ir.New && c.name == "PrismaClient" && c.Value(c.node).Kind != resolve.Instance:
		return &value{kind: handle}
	case callee.Kind != ir.Member || callee.Kids[0].Kind != ir.Member || prismaVerb(c.name) == "":
		return nil
	}
	client := callee.Kids[0].Kids[0]
	name := strings.ToLower(strings.Trim(client.ShortName(), "_#"))
	if !strings.Contains(name, "prisma") && !among(name, "db tx trx client") {
		return nil
	}
	v, m := c.Value(client), c.prismaModel(callee.Kids[0].Text)
	if m == nil || v.Kind == resolve.Object || v.Kind == resolve.Instance && c.Value(callee).Kind == resolve.Func {
		return nil
	}
	return prismaMethod(c.with(&value{kind: class, model: m, doubt: byName}))
}

func prismaMember(c *call) *value {
	switch c.on.kind {
	case handle:
		if m := c.prismaModel(c.name); m != nil {
			return &value{kind: class, model: m, doubt: c.on.doubt}
		}
	case row:
		f, _ := c.on.model.field(c.name)
		switch {
		case f == nil:
			if c.on.model != nil && !strings.HasPrefix(c.name, "_") {
				c.attribute(c.on.model, c.name, false, false)
			}
		case f.link == nil:
			c.attribute(c.on.model, f.column, true, false)
		default:
			return &value{kind: rowsIf(f.link.many), model: f.link.to(), doubt: c.on.doubt}
		}
	default:
	}
	return nil
}

// prismaVerb returns what a method of a model does, or "".
func prismaVerb(method string) statement.Verb {
	switch strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(method, "OrThrow"), "AndReturn"), "Many") {
	case "find", "findUnique", "findFirst", "count", "aggregate", "groupBy":
		return statement.Select
	case "create":
		return statement.Insert
	case "update":
		return statement.Update
	case "upsert":
		return statement.Merge
	case "delete":
		return statement.Delete
	default:
		return ""
	}
}

func prismaMethod(c *call) *value {
	switch verb := prismaVerb(c.name); {
	case c.on.kind == handle && c.name == "$transaction":
		c.bind(c.on, c.arg(0, ""))
	case c.on.kind == handle && c.name == "$extends":
		return c.on
	case c.on.kind == rows && among(c.name, "map forEach filter find some every flatMap"):
		c.bind(c.on.element(), c.arg(0, ""))
	case c.on.kind == row:
		if f, _ := c.on.model.field(c.name); f != nil && f.link != nil {
			to := c.with(c.cross(nil, f.link))
			to.reading(c.constant(c.arg(0, "")), true)
			return to.stored(rowsIf(f.link.many))
		}
	case c.on.kind == class && verb != "":
		on, args := c.start(c.on.model), c.constant(c.arg(0, ""))
		many := strings.Contains(c.name, "Many")
		gives := !among(c.name, "count aggregate groupBy createMany updateMany deleteMany")
		on.performing(verb, args)
		if on.reading(args, gives); gives {
			return on.stored(rowsIf(many))
		}
		return &value{}
	}
	return nil
}

// each calls visit with the entries of an object, or of each in a list. What is not known leaves the use open.
func (c *call) each(v eval.Value, visit func(key string, v eval.Value)) {
	fault.Bound()
	if c.depth++; c.depth < deepest {
		for _, option := range v.Options() {
			open := option.Open() || option.Kind == eval.Unknown || option.Kind == eval.Extern
			for _, e := range option.Entries() {
				if key, known := e.Key.Known(); option.Kind == eval.List {
					c.each(e.Value, visit)
				} else if open = open || !known; known {
					visit(key, e.Value)
				}
			}
			if open {
				c.use(c.q.main()).Open = true
			}
		}
	}
	c.depth--
}

// named records a field's column, and returns the call on the other end if the field is a relation.
func (c *call) named(name string, written bool) *call {
	f, _ := c.model().field(name)
	switch {
	case f == nil:
		if b, _ := c.prismaBlock(c.model().name); b != nil && b.compounds[name] != nil {
			c.use(c.q.main()).reads(b.columnsOf(b.compounds[name])...)
		} else if !strings.HasPrefix(name, "_") {
			c.use(c.q.main()).name(false, written, name)
		}
	case f.link == nil:
		c.use(c.q.main()).name(true, written, f.column)
	case f.link.to() != nil:
		return c.with(c.cross(c.q.main(), f.link))
	}
	return nil
}

// reading interprets the arguments that filter, order and select. With gives, rows are returned.
func (c *call) reading(args eval.Value, gives bool) {
	fault.Bound()
	_, narrowed := args.Field("select")
	c.each(args, func(key string, v eval.Value) {
		switch key {
		case "where", "orderBy", "cursor", "having", "_count", "_sum", "_avg", "_min", "_max":
			c.filtering(v)
		case "distinct", "by":
			for _, name := range texts(v) {
				c.named(name, false)
			}
		case "select", "include":
			c.each(v, func(name string, inner eval.Value) {
				if counted, _ := inner.Field("select"); name == "_count" {
					c.filtering(counted)
				} else if inner.Text != "false" {
					if to := c.named(name, false); to != nil {
						to.reading(inner, true)
					}
				}
			})
		}
	})
	if omitted, _ := args.Field("omit"); gives && !narrowed {
		for _, f := range c.model().fields {
			if _, omit := omitted.Field(f.name); !omit && f.column != "" {
				c.use(c.q.main()).reads(f.column)
			}
		}
	}
}

func (c *call) filtering(where eval.Value) {
	fault.Bound()
	c.each(where, func(key string, v eval.Value) {
		if among(key, "AND OR NOT some every none is isNot") {
			c.filtering(v)
		} else if to := c.named(key, false); to != nil {
			to.filtering(v)
		}
	})
}

// performing records a statement on the call's model, given its arguments.
func (c *call) performing(verb statement.Verb, args eval.Value) {
	data := func(key string) eval.Value { v, _ := args.Field(key); return v }
	switch verb {
	case statement.Insert:
		c.insert(verb, c.written(data("data")), false)
	case statement.Merge:
		c.insert(verb, c.written(data("create")), false)
		if _, updates := args.Field("update"); updates {
			c.use(c.q.main()).writes(c.written(data("update"))...)
		}
	case statement.Update:
		c.end(verb).writes(c.written(data("data"))...)
	default:
		c.end(verb)
	}
}

// written returns the columns that data gives, and records the writes that are nested in it.
func (c *call) written(data eval.Value) (names []string) {
	for _, name := range keys(data) {
		f, _ := c.model().field(name)
		switch {
		case f == nil:
			names = append(names, name)
		case f.link == nil:
			names = append(names, f.column)
		default:
			names = append(names, f.link.local...)
		}
	}
	c.each(data, func(name string, v eval.Value) {
		if f, _ := c.model().field(name); f != nil && f.link != nil && f.link.to() != nil {
			c.each(v, func(action string, args eval.Value) { c.with(c.cross(c.q.main(), f.link)).nested(action, args) })
		}
	})
	return names
}

// nested interprets an action on a relation inside the data of a write.
func (c *call) nested(action string, args eval.Value) {
	fault.Bound()
	items := []eval.Value{args}
	if args.Kind == eval.List && !args.Open() {
		items = args.Items()
	}
	for _, item := range items {
		_, wrapped := item.Field("data")
		switch verb := prismaVerb(action); {
		case action == "connectOrCreate":
			c.performing(statement.Merge, item)
		case action == "create":
			c.insert(verb, c.written(item), false)
		case action == "update" && !wrapped:
			c.end(verb).writes(c.written(item)...)
		case verb == statement.Delete:
			c.end(verb)
			c.filtering(item)
		case verb != "":
			c.performing(verb, item)
			c.reading(item, false)
		default: // connect, disconnect, set
			if c.filtering(item); len(c.q.link.remote) > 0 {
				c.end(statement.Update).writes(c.q.link.remote...)
			}
		}
	}
	switch {
	case c.q.pivot == nil:
	case action == "disconnect":
		c.pair(statement.Delete, nil)
	case action == "set":
		c.pair(statement.Merge, nil)
	case among(action, "connect connectOrCreate create upsert"):
		c.pair(statement.Insert, nil)
	}
}
