package orm

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/statement"
)

// Cross follows a relation from a source, and returns a builder on the rows at its other end.
func (c *Call) Cross(from *Source, l *Link) *Value {
	v := Building(l.To(), c.On.Doubt)
	v.Query.Link, v.Query.Outer = l, c.Query
	v.Query.Listed = c.Query != nil && c.Query.Listed
	to := c.With(v)
	if from != nil && c.Query != nil {
		c.Use(from).Reads(l.Local...)
	} else if m := c.Entity(); m != nil && len(l.Local) > 0 {
		c.Aside(&Source{Entity: m}, false, nil).Reads(l.Local...)
	}
	if l.Through != nil {
		v.Query.Pivot = v.Query.Join(&Source{Entity: l.Through()})
		to.Use(v.Query.Pivot).Reads(l.Between...)
	}
	if v.Subject() != nil {
		to.Use(v.Query.Main()).Reads(l.Remote...)
	}
	return v
}

// load follows a relation and reads the rows at its other end.
func (c *Call) load(l *Link) *Value {
	if to := c.With(c.Cross(nil, l)); to.Entity() != nil {
		return to.Loaded()
	}
	return &Value{}
}

// Loaded records that reading an attribute fetches the rows of the query's relation, and returns them.
func (c *Call) Loaded() *Value {
	c.With(c.On.Doubted(unlessLoaded)).Fetch(Rows)
	return c.Stored(RowsIf(c.Query.Link.Many))
}

// RowsIf returns Rows for many, and else Row.
func RowsIf(many bool) Kind {
	if many {
		return Rows
	}
	return Row
}

// Pair records a write to the table between the two ends of the query's relation.
func (c *Call) Pair(verb statement.Verb, extra []string) {
	if d := c.placed[place{head: head(c.Node), Source: c.Query.Main()}]; d != nil && len(d.Columns)+len(d.Candidates) <= len(c.Query.Link.Remote) && !d.ended {
		d.Source = &Source{Derived: true} // only the table between is touched
	}
	between := c.With(&Value{Kind: Builder, Query: &Query{Sources: []*Source{c.Query.Pivot}}, Doubt: c.On.Doubt})
	switch verb {
	case statement.Delete:
		between.End(verb).Reads(c.Query.Link.Between...)
	case statement.Update:
		between.End(verb).Writes(extra...)
	default:
		between.Insert(verb, slices.Concat(c.Query.Link.Between, extra), false)
	}
}

// LoadPath reads the rows along a path of relations such as "author.country", and reports whether it knew them all.
func (c *Call) LoadPath(path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		f, _ := c.Entity().Field(name)
		if f == nil || f.Link == nil {
			return false
		}
		c.Refers(f, name)
		c = c.With(c.Cross(c.Query.Main(), f.Link))
		c.Fetch(Rows)
	}
	return true
}
