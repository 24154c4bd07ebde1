package jpa

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

var (
	eagerly     = graph.Usual.Because("an eager relation is loaded with the row, unless it is empty or loaded already")
	byCascade   = graph.Likely.Because("the relation's rows are written with their owner, if it has any")
	whenFlushed = graph.Plausible.Because("a change to a loaded entity is written when the transaction ends")
)

// start returns the call on a new query. The entity is the repository's, or that of the entity manager's first argument.
func start(c *orm.Call) *orm.Call {
	m, first := c.Entity(), c.Arg(0, "")
	if c.On.Kind == orm.Handle && first != nil {
		if given := c.ValueOf(first); given.Is(orm.Row) {
			return c.With(orm.Building(given.Entity, c.On.Doubt.Weaker(given.Doubt)))
		}
		m = entityIn(c.Scan, c.Value(first))
	} else if given := c.ValueOf(first); given.Is(orm.Row) && given.Doubt == nil && hasClass(given.Entity) && hasClass(m) && c.Inherits(given.Entity.Class, m.Class) {
		m = given.Entity
	}
	on := c.Start(m)
	c.Bind(orm.Building(m, c.On.Doubt), c.Node.Args()...) // the root of a Specification
	return on
}

func hasClass(m *orm.Entity) bool { return m != nil && m.Class != nil }

// find records that whole rows are loaded, and returns them.
func find(c *orm.Call, k orm.Kind) *orm.Value {
	c.End(statement.Select)
	if load(c, c.Query.Main()); strings.HasSuffix(c.Name, "indById") {
		k = orm.Rows // an Optional
	}
	return c.Stored(k)
}

// load reads all that Hibernate selects for an entity: the columns of its superclasses and subclasses, and its eager relations.
func load(c *orm.Call, s *orm.Source) { loadOnce(c, s, map[*orm.Entity]bool{}) }

func loadOnce(c *orm.Call, s *orm.Source, seen map[*orm.Entity]bool) {
	fault.Bound()
	m, d := s.Entity, c.Use(s)
	if m == nil || len(m.Fields) == 0 {
		d.All = true
		return
	}
	d.Reads(m.Columns()...)
	if d.Open = d.Open || m.Partial; seen[m] {
		return
	}
	seen[m] = true
	for _, f := range m.Fields {
		if behaviourOf(c.Scan, f).eager {
			to := c.With(c.Cross(s, f.Link).Doubted(eagerly))
			for _, source := range to.Query.Sources {
				source.Doubt = eagerly
			}
			loadOnce(to, to.Query.Main(), seen)
		}
	}
	if m.Parent != nil && !seen[m.Parent] {
		above := *m.Parent
		above.Class = nil // without its other subclasses
		loadOnce(c, &orm.Source{Entity: &above, Doubt: s.Doubt}, seen)
	}
	if m.Class != nil && c.IsExtended(m.Class) {
		for _, heir := range c.Heirs(m.Class) {
			loadOnce(c, &orm.Source{Entity: heir, Doubt: s.Doubt}, seen)
		}
	}
}

// write records an insert, a save or a delete of an entity, with what that does to other tables.
func write(c *orm.Call, verb statement.Verb, seen []*orm.Entity) {
	fault.Bound()
	m, operations := c.Entity(), "ALL PERSIST MERGE SAVE_UPDATE"
	if verb == statement.Delete {
		operations = "ALL REMOVE DELETE"
		c.Remove().Reads(c.Key()...)
	} else if d := c.Insert(verb, nil, m == nil); verb == orm.Save {
		d.Reads(m.Columns()...)
	}
	if m == nil || slices.Contains(seen, m) || len(seen) > 4 {
		return
	}
	if seen = append(seen, m); m.Parent != nil {
		write(c.Start(m.Parent), verb, seen)
	}
	related := func(to *orm.Entity) *orm.Call { return c.With(orm.Building(to, c.On.Doubt.Weaker(byCascade))) }
	for _, f := range m.Fields {
		b := behaviourOf(c.Scan, f)
		if b.owned && f.Link.Through != nil {
			write(related(f.Link.Through()), verb, seen)
		} else if b.owned && f.Link.Many && hasClass(f.Link.To()) {
			related(f.Link.To()).End(statement.Update).Writes(f.Link.Remote...)
		}
		if slices.ContainsFunc(strings.Fields(b.cascade), func(op string) bool { return orm.Among(op, operations) }) && !slices.Contains(seen, f.Link.To()) {
			write(related(f.Link.To()), verb, seen)
		}
	}
}

// remove records a delete of entities. A repository loads them first.
func remove(c *orm.Call) {
	write(c, statement.Delete, nil)
	if c.Name != "remove" {
		find(c.Start(c.Entity()), orm.Rows)
	}
}

// entityMethod interprets a call on an entity: a getter or a setter stands for its attribute.
func entityMethod(c *orm.Call) *orm.Value {
	if strings.HasPrefix(c.Callee(c.Node).Extern, "io.quarkus.hibernate.") {
		c.Start(c.Entity()).Unfollowed()
		return nil
	}
	name, args := propertyOf(c.Name, "get", "is", "set"), len(c.Node.Args())
	f, owner := c.Entity().Field(name)
	sets := strings.HasPrefix(c.Name, "set")
	switch {
	case f == nil || sets != (args == 1) || args > 1:
	case f.Column != "" && (sets || f.Link == nil):
		c.Attribute(owner, f.Column, true, sets)
		if sets && isManaged(c) {
			c.With(orm.Building(owner, c.On.Doubt.Weaker(whenFlushed))).End(statement.Update)
		}
	case f.Link != nil && !sets && !behaviourOf(c.Scan, f).eager && f.Link.To() != nil:
		to := c.Cross(nil, f.Link)
		for _, source := range to.Query.Sources {
			source.Doubt = lazily
		}
		return c.With(to).Loaded()
	}
	return nil
}

var lazily = graph.Likely.Because("a lazy relation is loaded once its rows are used")

// isManaged reports whether a setter's receiver came from a query, or may have and is changed in a transaction.
func isManaged(c *orm.Call) bool {
	if r := c.On.Record; r != nil && r.Stored {
		return true
	}
	if c.Value(c.Node.Kids[0].Kids[0]).Exact {
		return false // just constructed
	}
	for d := c.Node.In; d != nil; d = d.Parent {
		if slices.ContainsFunc(d.Annotations, func(a *ir.Node) bool { return a.ShortName() == "Transactional" && option(a, "readOnly") != "true" }) {
			return true
		}
	}
	return false
}

// member interprets an entity's field that is used directly, other than by an accessor that Lombok writes.
func member(c *orm.Call) *orm.Value {
	if c.Node.In.Is(ir.Documented) {
		return nil
	}
	if f, owner := c.Entity().Field(c.Name); c.On.Kind == orm.Row && f != nil && f.Column != "" && c.Value(c.Node.Kids[0]).Kind != resolve.Class {
		c.Attribute(owner, f.Column, true, orm.IsAssigned(c.Node))
	}
	return nil
}
