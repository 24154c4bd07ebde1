// Package jpa reads JPA as Hibernate implements it, and Spring Data's repositories on top of that.
//
// Annotations give the entities (entity.go, attribute.go, relation.go), under the names that the project's naming
// strategy makes (naming.go). Calls load and save them (rows.go), or run queries (query.go, repository.go, derived.go).
//
// It imports schema/orm, statement and usage, and internal packages. A mapping annotation that it does not know
// leaves the entity's columns open, and a naming strategy that it does not know leaves the table unknown.
package jpa

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Library is the package's part in the engine for ORMs.
var Library = &orm.Library{
	Name: "jpa", Define: define, Typed: typed, Method: method, Function: function, Member: member, Param: specificationRoot,
	File: func(s *orm.Scan) { declarations(s); references(s) }, Marks: marks, OtherMarks: settingMarks,
}

// Hooks are the functions that the model's rules name.
var Hooks = model.Hooks{
	"jpa.find":        func(c *orm.Call) *orm.Value { return find(start(c), c.Gives) },
	"jpa.count":       func(c *orm.Call) { start(c).End(statement.Select) },
	"jpa.persist":     func(c *orm.Call) { write(start(c), statement.Insert, nil) },
	"jpa.save":        func(c *orm.Call) { write(start(c), orm.Save, nil) },
	"jpa.remove":      func(c *orm.Call) { remove(start(c)) },
	"jpa.query":       createQuery,
	"jpa.named_query": createNamedQuery,
	"jpa.path":        path,
	"jpa.join":        join,
}

// These find the files with an entity of a name, and with named queries.
const (
	entityMark  = "jpa.entity "
	queriesMark = "jpa.queries"
)

func marks(text []byte, f *ir.File) (words []string) {
	for _, d := range f.Decls {
		for _, a := range d.Annotations {
			switch a.ShortName() {
			case "Entity":
				if name := argument(a, "name"); name == nil {
					words = append(words, entityMark+d.Name)
				} else if name.Kind == ir.String {
					words = append(words, entityMark+d.Name, entityMark+name.Text)
				} else {
					words = append(words, entityMark)
				}
			case "NamedQuery", "NamedQueries", "NamedNativeQuery", "NamedNativeQueries":
				words = append(words, queriesMark)
			}
		}
	}
	if bytes.Contains(text, []byte("NamingStrategy")) || bytes.Contains(text, []byte("FactoryBean")) {
		words = append(words, codeMarks(f.Path, text)...)
	}
	return words
}

// packages are those of the three libraries.
var packages = []string{"jakarta.persistence", "javax.persistence", "org.hibernate", "org.springframework.data"}

// libraryName returns the short name of a class of the libraries, or "". A class that one of several
// imports on demand brings in has no package, and counts if the file has such an import of theirs.
func libraryName(v resolve.Value, in *ir.File) string {
	ours := func(name string) bool {
		return slices.ContainsFunc(packages, func(p string) bool { return strings.HasPrefix(name+".", p+".") })
	}
	if v.Kind == resolve.Extern && (ours(v.Name) ||
		!strings.Contains(v.Name, ".") && slices.ContainsFunc(in.Imports, func(im ir.Import) bool { return im.Alias == "*" && ours(im.Path) })) {
		return ir.LastSegment(v.Name)
	}
	return ""
}

// annotationType returns the class of an annotation.
func annotationType(s *orm.Scan, a *ir.Node) resolve.Value {
	if a.Kind == ir.Call {
		return s.Value(a.Kids[0])
	}
	return s.Value(a)
}

// annotations returns a declaration's annotations of a name, with those inside a container such as @JoinColumns.
func annotations(s *orm.Scan, d *ir.Decl, name string) (found []*ir.Node) {
	for _, a := range d.Annotations {
		switch short := a.ShortName(); {
		case short != name && short != name+"s" && short != strings.TrimSuffix(name, "y")+"ies":
		case libraryName(annotationType(s, a), d.File) == "":
		case short == name:
			found = append(found, a)
		default:
			found = append(found, items(argument(a, "value"))...)
		}
	}
	return found
}

// annotation returns a declaration's first annotation that has one of some names, or nil.
func annotation(s *orm.Scan, d *ir.Decl, names ...string) *ir.Node {
	for _, name := range names {
		if found := annotations(s, d, name); len(found) > 0 {
			return found[0]
		}
	}
	return nil
}

// argument returns an element of an annotation, which may be nil, or nil.
func argument(a *ir.Node, name string) *ir.Node {
	switch {
	case a == nil || a.Kind != ir.Call:
		return nil
	case name == "value":
		return a.Arg(0, name)
	default:
		return a.Arg(-1, name)
	}
}

// items returns the values of an element that takes an array, where one value may stand without braces.
func items(n *ir.Node) []*ir.Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == ir.List:
		return n.Items()
	default:
		return []*ir.Node{n}
	}
}

// option returns the last word of an element, such as LAZY or false, or "" if it is not given.
func option(a *ir.Node, name string) string {
	if n := argument(a, name); n != nil {
		return ir.LastSegment(n.Text)
	}
	return ""
}

// entityIn returns the first entity that a type mentions, as List<Owner> and Class<Owner> do; or nil.
func entityIn(s *orm.Scan, t resolve.Value) *orm.Entity {
	fault.Bound()
	if t.Kind == resolve.Instance && !t.IsTypeParam() {
		if m := s.EntityOf(t.Decl); m != nil {
			return m
		}
	}
	for _, arg := range t.Args {
		if m := entityIn(s, arg); m != nil && !t.Loose {
			return m
		}
	}
	return nil
}

func typed(s *orm.Scan, v resolve.Value) *orm.Value {
	switch name := libraryName(v, s.Current); {
	case name == "":
	case s.Rules().Declares(orm.Handle, name):
		return &orm.Value{Kind: orm.Handle}
	case s.Rules().Declares(orm.Builder, name) && len(v.Args) > 0 && !v.Loose:
		if m := entityIn(s, v.Arg(len(v.Args)-1)); m != nil {
			return orm.Building(m, nil)
		}
	}
	if v.Kind == resolve.Extern && v.Name == "EntityManager" {
		return &orm.Value{Kind: orm.Handle}
	}
	return repository(s, v)
}

func method(c *orm.Call) *orm.Value {
	switch {
	case c.On.Kind == orm.Row || c.On.Kind == orm.Class && c.Value(c.Node.Kids[0].Kids[0]).Kind == resolve.Class:
		return entityMethod(c)
	case c.On.Kind == orm.Class:
		return repositoryMethod(c)
	}
	v, known := c.Apply()
	if !known && c.On.Kind == orm.Handle {
		start(c).Unfollowed()
	}
	return v
}

// references takes a method reference such as owners::save for a call.
func references(s *orm.Scan) {
	s.Current.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Call && n.Is(ir.Reference) {
			if on := s.Receiver(n); on.Is(orm.Class) || on.Is(orm.Handle) {
				method(s.At(n, on))
			}
		}
		return true
	})
}

func function(c *orm.Call) *orm.Value {
	switch callee := c.Node.Kids[0]; {
	case c.Node.Kind == ir.New || callee.Is(ir.ClassName):
	case callee.Kind == ir.Name && c.Node.In.Class() != nil:
		// Within a repository, a method may be called without a receiver.
		if self := repository(c.Scan, resolve.InstanceOf(c.Node.In.Class())); self != nil {
			if r, _ := c.Rules().Find(c.Name, len(c.Node.Args()), orm.Class); r != nil || c.Declared(self.Own, c.Name, true) != nil {
				return repositoryMethod(c.With(self))
			}
		}
	case c.Name == "from" && len(c.Node.Args()) == 1 && strings.Contains(c.Callee(c.Node).Extern, "Criteria"):
		on := c.Start(entityIn(c.Scan, c.Value(c.Node.Args()[0])))
		on.End(statement.Select)
		return on.On
	case callee.Kind == ir.Member && strings.HasPrefix(c.Callee(c.Node).Extern, "io.quarkus.hibernate."):
		c.Start(entityIn(c.Scan, c.Value(callee.Kids[0]))).Unfollowed()
	}
	return nil
}
