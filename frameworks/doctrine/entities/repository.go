// Package entities is the Go code for Doctrine's ORM, whose methods ../orm.yaml lists. It reads mappings from attributes and
// docblocks (annotation.go, entity.go, naming.go), repositories and the entity manager (this file), and DQL with its builder (builder.go).
//
// It imports ../dbal, schema/orm, statement and usage, and internal packages. A class whose mapping is not read, as one in XML is not,
// gives uses of an unknown table.
package entities

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

// Library is Doctrine's ORM, for the ORM engine.
var Library = &orm.Library{
	Name: "doctrine", Define: define, Typed: typed, Method: method, Function: function, Member: member, Marks: marks, Class: declare, File: readClauses,
	Conditions: func(c *orm.Call, args []*ir.Node) {
		for _, n := range args {
			for _, name := range orm.Keys(c.Constant(n)) {
				explain(c, c.Entity(), name)
				c.ReadPath(strings.Split(name, ".")...)
			}
		}
	},
}

// Hooks are what the rules in ../orm.yaml name.
var Hooks = model.Hooks{
	"doctrine.repository": repository, "doctrine.find": find, "doctrine.persist": persist, "doctrine.row": onRow, "doctrine.magic": magic,
	"doctrine.dql": dql, "doctrine.builder": newBuilder, "doctrine.from": from, "doctrine.join": join, "doctrine.select": selecting,
	"doctrine.clause": clause, "doctrine.set": set, "doctrine.query": query,
}

// Results tells the resolver what repositories give.
var Results = &resolve.Library{Language: ir.PHP, Result: result}

var (
	byFlush      = graph.Probable.Because("the method changes the entity, which the next flush writes if it is stored")
	runElsewhere = graph.Plausible.Because("the builder selects whole rows, unless the code that runs it selects something else")
	whenUsed     = graph.Probable.Because("the relation is loaded when it is first used")
	byConvention = graph.Usual.Because("by Doctrine's conventions")
)

func typed(s *orm.Scan, v resolve.Value) *orm.Value {
	rules := s.Rules()
	switch {
	case v.Kind == resolve.Instance && v.Decl.Kind == ir.Class && s.InheritsName(v.Decl, func(name string) bool { return rules.Declares(orm.Class, name) }):
		return &orm.Value{Kind: orm.Class, Own: v.Decl, Entity: served(s, v.Decl)}
	case v.Kind != resolve.Extern:
		return nil
	case rules.Declares(orm.Handle, v.Name), strings.HasSuffix(v.Name, "::getDoctrine()"),
		strings.HasPrefix(v.Name, `Doctrine\`) && orm.Among(ir.LastSegment(v.Name), "getEntityManager() getObjectManager()"):
		return &orm.Value{Kind: orm.Handle}
	case rules.Declares(orm.Class, v.Name):
		return &orm.Value{Kind: orm.Class, Entity: s.EntityOf(v.Arg(0).Decl)}
	case rules.Declares(orm.Builder, v.Name):
		return orm.Handed(nil, orm.Save)
	default:
		return nil
	}
}

type servedKey struct{ repository *ir.Decl }

// served returns the entity that a repository's constructor names, or those that name the repository; or nil.
func served(s *orm.Scan, class *ir.Decl) *orm.Entity {
	return orm.Noted(s, servedKey{class}, func() *orm.Entity {
		if m := s.EntityOf(constructed(s.Resolver, class)); m != nil {
			return m
		}
		var options []*orm.Entity
		for _, d := range s.ClassesIn(s.Marked(repositoryMark + class.Name)) {
			if m := s.EntityOf(d); m != nil && repositoryOf(s, m) == class {
				options = append(options, m)
			}
		}
		switch len(options) {
		case 0:
			return nil
		case 1:
			return options[0]
		default:
			return &orm.Entity{Options: options}
		}
	})
}

// constructed returns the class that a repository's constructor hands to its parent's, or nil.
func constructed(r *resolve.Resolver, class *ir.Decl) (found *ir.Decl) {
	for _, constructor := range r.Members(class, "__construct") {
		if r.DependOnBody(constructor); constructor.Body != nil {
			constructor.Body.Walk(func(n *ir.Node) bool {
				if n.Kind == ir.Call && n.ShortName() == "__construct" {
					found = classIn(r, n.Arg(1, "entityClass"))
				}
				return found == nil
			})
		}
	}
	return found
}

// classIn returns the class that User::class names, or nil.
func classIn(r *resolve.Resolver, n *ir.Node) *ir.Decl {
	if n != nil {
		if v := r.Value(n); v.Kind == resolve.Class && v.Doubt == nil {
			return v.Decl
		}
	}
	return nil
}

func repositoryOf(s *orm.Scan, m *orm.Entity) *ir.Decl {
	if m == nil || m.Class == nil || termsOf(s, m.Class).named("Entity").get("repositoryClass", "0").text == "" {
		return nil
	}
	return target(s, m.Class, termsOf(s, m.Class).named("Entity").get("repositoryClass", "0").text)
}

// entityIn returns the entity that a class or its name gives, or nil.
func entityIn(s *orm.Scan, n *ir.Node) *orm.Entity {
	switch v := s.Constant(n); {
	case !v.Proven():
		return nil
	case v.Kind == eval.Class:
		return s.EntityOf(v.Decl)
	case v.Kind == eval.String:
		return s.EntityOf(classNamed(s, v.Text))
	default:
		return nil
	}
}

// function interprets new entities, and the entity manager's methods on a receiver of which nothing is known.
func function(c *orm.Call) *orm.Value {
	if c.Node.Kind == ir.New {
		if made := c.Typed(c.Value(c.Node)); made.Is(orm.Row) {
			return c.With(made).Made(made.Entity, nil)
		}
		return nil
	}
	callee, fits := c.Node.Kids[0], false
	if callee.Kind != ir.Member {
		return nil
	}
	switch first := c.Arg(0, ""); c.Name {
	case "getRepository", "find", "getReference":
		fits = entityIn(c.Scan, first) != nil
	case "persist", "remove":
		fits = c.ValueOf(first).Is(orm.Row) && (c.Name == "persist" || isManagerName(callee.Kids[0].ShortName()))
	case "createQuery", "createQueryBuilder":
		fits = isManagerName(callee.Kids[0].ShortName())
	}
	if !fits {
		return nil
	}
	if v := c.Value(callee); v.Kind == resolve.Unknown || v.Kind == resolve.Extern {
		return method(c.With(&orm.Value{Kind: orm.Handle, Doubt: orm.ByName}))
	}
	return nil
}

func isManagerName(name string) bool {
	name = strings.ToLower(strings.TrimLeft(name, "$_"))
	return name == "em" || strings.HasSuffix(name, "entitymanager") || name == "getmanager"
}

func method(c *orm.Call) *orm.Value {
	switch on := c.On; {
	case on.Kind == orm.Row:
		change(c)
		return nil
	case on.Kind == orm.Rows, on.Kind == orm.Class && on.Own == nil && c.Node.Kids[0].Is(ir.Static), on.Own != nil && c.IsReplaced():
		return nil
	case c.Node.Kind != ir.Call:
		return nil
	}
	if v, known := c.Apply(); known {
		return v
	}
	return c.Unfollowed()
}

// change records the write that a method of an entity, such as a setter, brings about by assigning to its fields.
func change(c *orm.Call) {
	m, r := c.On.Entity, c.On.Record
	if m == nil || r != nil && r.Fresh || c.Node.Kind != ir.Call || c.Node.Kids[0].Kids[0].Kind == ir.This {
		return
	}
	own := c.Declared(m.Class, c.Name, true)
	if own == nil || own.Body == nil {
		return
	}
	c.DependOnBody(own)
	own.Body.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Member && n.Kids[0].Kind == ir.This && orm.IsAssigned(n) {
			if f, owner := m.Field(n.Text); f != nil && f.Column != "" {
				c.With(c.On.Doubted(byFlush)).Start(owner).End(statement.Update).Writes(f.Column)
			}
		}
		return true
	})
}

func member(c *orm.Call) *orm.Value {
	if c.On.Kind == orm.Class && c.Name == "_em" {
		return &orm.Value{Kind: orm.Handle, Doubt: c.On.Doubt}
	}
	f, owner := c.On.Entity.Field(c.Name)
	switch {
	case c.On.Kind != orm.Row || f == nil:
	case f.Link == nil || orm.IsAssigned(c.Node):
		c.Mapped(f, owner)
	case f.Link.To() != nil:
		c = c.With(c.On.Doubted(whenUsed))
		return c.With(c.Cross(nil, f.Link)).Stored(orm.RowsIf(f.Link.Many))
	}
	return nil
}

// unread stands for a class whose mapping is not read. Its uses may name any column of any table.
func unread(c *orm.Call, n *ir.Node) *orm.Entity {
	if m := entityIn(c.Scan, n); m != nil {
		return m
	}
	if v := c.Constant(n); v.Proven() && v.Kind != eval.Null {
		c.Start(nil).End(statement.Select).Open = true
	}
	return &orm.Entity{Table: usage.Hole}
}

func repository(c *orm.Call) *orm.Value {
	m := unread(c, c.Arg(0, "className"))
	return &orm.Value{Kind: orm.Class, Entity: m, Own: repositoryOf(c.Scan, m), Doubt: c.On.Doubt}
}

func find(c *orm.Call) *orm.Value {
	if c = c.Start(unread(c, c.Arg(0, "className"))); c.Name != "find" {
		return c.Stored(orm.Row)
	}
	return c.Fetch(orm.Row)
}

func persist(c *orm.Call) {
	row := c.ValueOf(c.Arg(0, "object"))
	if !row.Is(orm.Row) {
		row = &orm.Value{Kind: orm.Row}
	}
	if c.Persist(row); row.Record == nil || !row.Record.Stored {
		c.Parents(row.Entity, orm.Save)
	}
}

func onRow(c *orm.Call) {
	row := c.ValueOf(c.Arg(0, "object"))
	if row != nil {
		c = c.With(c.On.Doubted(row.Doubt))
	}
	if c = c.Start(row.Subject()); c.Name == "refresh" {
		c.Fetch(orm.Row)
	} else {
		c.Remove().Reads(c.Key()...)
	}
}

// magic interprets findByTenantName and its like. What follows By is one field.
func magic(c *orm.Call) *orm.Value {
	_, name, _ := strings.Cut(c.Name, "By")
	gives := c.Gives
	c = c.Start(c.Entity())
	if c.ReadPath(strings.ToLower(name[:min(1, len(name))]) + name[min(1, len(name)):]); gives == orm.Plain {
		c.End(statement.Select)
		return &orm.Value{}
	}
	return c.Fetch(gives)
}

// result gives the entity that a repository's finder returns. An outside repository carries its entity in On.
func result(r *resolve.Resolver, call *ir.Node, v resolve.Value) (resolve.Value, bool) {
	name := call.ShortName()
	if v.Kind != resolve.Extern || !v.Loose || call.Kids[0].Kind != ir.Member || !strings.HasPrefix(v.Name, `Doctrine\`) || name != "getRepository" && !strings.HasPrefix(name, "find") {
		return v, false
	}
	on, class := r.Value(call.Kids[0].Kids[0]), classIn(r, call.Arg(0, ""))
	switch {
	case name == "getRepository":
		v.On = class
		return v, class != nil
	case on.Kind == resolve.Instance:
		class = constructed(r, on.Decl)
	case on.On != nil:
		class = on.On
	}
	if class == nil {
		return v, false
	}
	row := resolve.InstanceOf(class).Doubted(on.Doubt.Weaker(byConvention))
	if name == "findAll" || strings.HasPrefix(name, "findBy") {
		return resolve.ArrayOf(row), true
	}
	return row, name == "find" || strings.HasPrefix(name, "findOneBy")
}
