package eloquent

import (
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// A factory makes rows for tests and seeders, from maps whose keys are attributes.

// factoryClass records the attributes in the definition and the states of a class that is a factory.
func factoryClass(s *orm.Scan, class *ir.Decl) {
	if len(class.Supers) == 0 || !s.InheritsName(class, func(name string) bool { return name == eloquentSpace+`Factories\Factory` }) {
		return
	}
	var m *orm.Entity
	var doubt *graph.Doubt
	if field := s.Declared(class, "model", false); field != nil {
		s.DependOn(field.File)
		m = eloquentClass(s, field.Body)
	} else {
		m, doubt = s.EntityNamed(strings.TrimSuffix(class.Name, "Factory"), func(*orm.Entity) bool { return true }), byConvention
	}
	if m == nil {
		return
	}
	class.File.Walk(func(n *ir.Node) bool {
		switch {
		case !n.In.Within(class):
		case n.Kind == ir.Return && n.In.Kind == ir.Method && n.In.Name == "definition":
			given(s, m, doubt, n.Kids[0])
		case n.Kind == ir.Call && n.Kids[0].Kind == ir.Member && n.Kids[0].Kids[0].Kind == ir.This && orm.Among(n.ShortName(), "state sequence"):
			given(s, m, doubt, n.Args()...)
		}
		return true
	})
}

// given records as written the keys of some maps, and of those that some closures return.
func given(s *orm.Scan, m *orm.Entity, doubt *graph.Doubt, args ...*ir.Node) {
	for _, arg := range args {
		maps := []*ir.Node{arg}
		if arg.Kind == ir.Declared {
			maps = s.Returns(arg.Decl())
		}
		for _, n := range maps {
			eachName(s, n, true, func(at *ir.Node, key string) {
				if column, _, _ := strings.Cut(key, "->"); !isComputed(s, m, column, true) {
					s.At(at, &orm.Value{Doubt: doubt}).Attribute(m, column, false, true)
				}
			})
		}
	}
}

// factoryCall interprets a call in a chain that starts with Model::factory() or factory(Model::class), and $factory->define(Model::class, ...).
func factoryCall(c *orm.Call) *orm.Value {
	callee := c.Node.Kids[0]
	if callee.Kind != ir.Member || !orm.Among(strings.TrimSuffix(c.Name, "Quietly"), "create createOne make makeOne state sequence define") {
		return nil
	}
	if on := callee.Kids[0]; on.Kind == ir.Var && strings.TrimPrefix(on.Text, "$") == "factory" {
		if m := eloquentClass(c.Scan, c.Arg(0, "class")); m != nil {
			given(c.Scan, m, byConvention, c.Node.Args()[1:]...)
		}
		return nil
	}
	m, many := factoryOf(c.Scan, callee.Kids[0])
	if m == nil {
		return nil
	}
	if given(c.Scan, m, nil, c.Node.Args()...); orm.Among(c.Name, "state sequence define") {
		return nil
	}
	made := &orm.Value{Kind: orm.RowsIf(many && !strings.Contains(c.Name, "One")), Entity: m, Doubt: byConvention}
	if strings.HasPrefix(c.Name, "create") {
		made.Record = &orm.Record{Stored: true}
	}
	return made
}

// factoryOf returns the model of the factory that a chain of calls gives, or nil; and whether it is told to make several rows.
func factoryOf(s *orm.Scan, n *ir.Node) (m *orm.Entity, many bool) {
	for ; n.Kind == ir.Call; n = n.Kids[0].Kids[0] {
		name := n.ShortName()
		switch {
		case n.Kids[0].Kind != ir.Member && name == "factory":
			return eloquentClass(s, n.Arg(0, "class")), many || len(n.Args()) > 1
		case n.Kids[0].Kind != ir.Member, strings.HasPrefix(name, "create"), strings.HasPrefix(name, "make"):
			return nil, false
		case name == "factory":
			if class := s.ValueOf(n.Kids[0].Kids[0]); class.Is(orm.Class) {
				return class.Entity, many || len(n.Args()) > 0 && n.Args()[0].Kind != ir.Map
			}
		}
		many = many || orm.Among(name, "count times")
	}
	return nil, false
}
