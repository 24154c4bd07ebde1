package orm

import "strings"

// objectPath is where a path of fields such as r.dock.name has led: to a table's rows, an embedded object, or a field.
type objectPath struct {
	c *Call
	*Source
	alias string
	// prefix is the path to an embedded object, with a dot after it.
	prefix string
	field  *Field
}

// ReadPath records that a path of fields from the query's first table is read, with the joins on its way.
// It reports whether the entities have those fields; if not, the use is left open.
func (c *Call) ReadPath(names ...string) bool {
	p, ok := objectPath{c: c, Source: c.Query.Main()}.walk(names)
	if ok {
		p.use(false)
	}
	return ok
}

// step finds a field or an embedded object by name. It records nothing.
func (p objectPath) step(name string) (objectPath, bool) {
	name = p.prefix + name
	for m, depth := p.Entity, 0; m != nil && depth < Deepest; m, depth = m.Parent, depth+1 {
		for _, f := range m.Fields {
			if f.Name != name && !strings.HasPrefix(f.Name, name+".") {
				continue
			}
			if m != p.Entity {
				p.Source = &Source{Entity: m}
			}
			if f.Name == name {
				p.field = f
			} else {
				p.prefix = name + "."
			}
			return p, true
		}
	}
	return p, false
}

func (p objectPath) walk(names []string) (objectPath, bool) {
	for i, name := range names {
		if f := p.field; f != nil && f.Link != nil && f.Column != "" && i == len(names)-1 {
			// The other row's key is this row's foreign key, which takes no join.
			if key, owner := f.Link.To().Field(name); key != nil && key.Column == owner.Key && len(f.Link.Remote) == 1 && f.Link.Remote[0] == key.Column {
				break
			}
		}
		p = p.entered()
		next, ok := p.step(name)
		if !ok || p.field != nil {
			p.use(false)
			p.c.Use(p.Source).Open = true
			return p, false
		}
		p = next
		p.c.Refers(p.field, name)
	}
	return p, true
}

// entered joins the table at the other end, if the path has led to a relation.
func (p objectPath) entered() objectPath {
	if p.field == nil || p.field.Link == nil {
		return p
	}
	to := p.c.With(p.c.Cross(p.Source, p.field.Link))
	if to.Entity() == nil {
		to.Start(nil).Unfollowed()
	}
	return objectPath{c: to, Source: to.Query.Main()}
}

// use records the columns that stand for the path in a comparison or an assignment.
func (p objectPath) use(written bool) {
	switch {
	case p.field != nil && p.field.Column != "":
		p.c.Use(p.Source).Names(true, written, p.field.Column)
	case p.field != nil && p.field.Link != nil:
		p.entered()
	case p.field != nil:
		p.c.Use(p.Source).Open = true
	case p.prefix != "":
		for _, f := range p.Entity.Fields {
			if strings.HasPrefix(f.Name, p.prefix) && f.Column != "" {
				p.c.Use(p.Source).Names(true, written, f.Column)
			}
		}
	case p.Entity != nil:
		p.c.Use(p.Source).Reads(p.Entity.Key)
	}
}
