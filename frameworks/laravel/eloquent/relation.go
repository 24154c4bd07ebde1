package eloquent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/inflect"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

const linkHook = "eloquent.link"

// declaredLink returns the relation that a call of hasMany or its like makes.
func declaredLink(c *orm.Call, owner *orm.Entity) *orm.Link {
	if owner == nil {
		owner = &orm.Entity{}
	}
	var related *orm.Entity
	if c.Name != "morphTo" {
		related = eloquentClass(c.Scan, c.Arg(0, "related"))
	}
	l := &orm.Link{To: orm.Fixed(related), Many: strings.Contains(c.Name, "Many")}
	named := func(position int, name, usual string) []string {
		return orm.Add(nil, c.TextOf(c.Arg(position, name), usual))
	}
	morph := func(position int, usual string) []string {
		name := c.TextOf(c.Arg(position, "name"), usual)
		return append(named(position+1, "type", name+"_type"), named(position+2, "id", name+"_id")...)
	}
	switch method := inflect.Snake(c.Node.In.Symbol().Name); c.Name {
	case "hasOne", "hasMany":
		l.Remote, l.Local = named(1, "foreignKey", foreignKey(owner)), named(2, "localKey", "")
	case "belongsTo":
		l.Local, l.Remote = named(1, "foreignKey", method+"_"+keyOf(related)), named(2, "ownerKey", keyOf(related))
	case "morphOne", "morphMany":
		l.Remote = morph(1, "")
	case "morphTo":
		l.Local = morph(0, method)
	case "hasOneThrough", "hasManyThrough":
		through := eloquentClass(c.Scan, c.Arg(1, "through"))
		l.Through, l.Between, l.Remote = orm.Fixed(through), named(2, "firstKey", foreignKey(owner)), named(3, "secondKey", foreignKey(through))
	case "belongsToMany":
		l.Through = orm.Fixed(pivotTable(c, c.Arg(1, "table"), joiningTable(owner, related)))
		l.Between = append(named(2, "foreignPivotKey", foreignKey(owner)), named(3, "relatedPivotKey", foreignKey(related))...)
	default:
		name := c.TextOf(c.Arg(1, "name"), "")
		own, other := name+"_id", foreignKey(related)
		if c.Name == "morphedByMany" {
			own, other = foreignKey(owner), own
		}
		l.Through = orm.Fixed(pivotTable(c, c.Arg(2, "table"), inflect.Plural(c.Models, library, name)))
		l.Between = slices.Concat(named(3, "foreignPivotKey", own), named(4, "relatedPivotKey", other), []string{name + "_type"})
	}
	return l
}

// eloquentClass returns the model that A::class, or a class's name in a string, stands for, or nil.
func eloquentClass(s *orm.Scan, n *ir.Node) *orm.Entity {
	if v := s.ValueOf(n); v.Is(orm.Class) {
		return v.Entity
	}
	return s.EntityOf(classNamed(s, n))
}

// classNamed returns the class whose name an expression gives, or nil. The expression may be nil.
func classNamed(s *orm.Scan, n *ir.Node) *ir.Decl {
	if v := s.Constant(n); v.Kind == eval.Class {
		return v.Decl
	}
	return classCalled(s, s.TextOf(n, ""))
}

// classCalled returns the only class with a qualified name, or nil.
func classCalled(s *orm.Scan, name string) *ir.Decl {
	if name = strings.TrimPrefix(name, `\`); name != "" {
		if found := s.Find(ir.PHP, name); len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

func keyOf(m *orm.Entity) string {
	if m == nil {
		return "id"
	}
	return cmp.Or(m.Key, "id")
}

// foreignKey returns the column by which other tables refer to a model by default, or "" if that depends on its heir.
func foreignKey(m *orm.Entity) string {
	if m == nil || m.Table == "" {
		return ""
	}
	return inflect.Snake(m.Name) + "_" + keyOf(m)
}

func joiningTable(a, b *orm.Entity) string {
	if foreignKey(a) == "" || foreignKey(b) == "" {
		return ""
	}
	first, second := inflect.Snake(a.Name), inflect.Snake(b.Name)
	return min(first, second) + "_" + max(first, second)
}

func pivotTable(c *orm.Call, given *ir.Node, usual string) *orm.Entity {
	if m := eloquentClass(c.Scan, given); m != nil {
		return m
	}
	m, name := &orm.Entity{}, c.Constant(given)
	if name.Kind == eval.Null {
		name = eval.Str(usual)
	}
	m.NameFrom(name)
	return m
}

// relationNamed returns a builder for the relation that a model's method of that name declares, or nil.
func relationNamed(s *orm.Scan, m *orm.Entity, name string) *orm.Value {
	if m == nil {
		return nil
	}
	if method := s.Declared(m.Class, name, true); method != nil {
		if v := s.ResultOf(method); v.Is(orm.Builder) && v.Query.Link != nil {
			return v.Detached()
		}
	}
	return nil
}

// follow reads along a path of relations such as "book.shelves", and returns the call on the last, or nil.
func follow(c *orm.Call, m *orm.Entity, outer *orm.Query, path string, load bool) (last *orm.Call) {
	for name := range strings.SplitSeq(path, ".") {
		if last != nil && load {
			last.Whole(last.Query.Main())
		}
		related := relationNamed(c.Scan, m, name)
		if related == nil || related.Subject() == nil {
			return nil
		}
		last = c.With(related.Doubted(c.On.Doubt))
		last.Query.Outer, m, outer = outer, last.Entity(), last.Query
		last.End(statement.Select).Reads(last.Query.Link.Remote...)
	}
	return last
}

// eager interprets the relations that with, load or withCount lists.
func eager(c *orm.Call, m *orm.Entity, outer *orm.Query, counts bool) {
	one := func(spec string, callback *ir.Node) {
		path, listed, narrowed := strings.Cut(spec, ":")
		path, alias := orm.CutAlias(path)
		if outer != nil && counts {
			outer.Aliases = orm.Add(outer.Aliases, alias, inflect.Snake(path)+"_count")
		}
		to := follow(c, m, outer, path, !counts)
		switch {
		case to == nil:
		case c.Bind(to.On, callback), counts:
		case narrowed:
			to.Use(to.Query.Main()).Names(false, false, strings.Split(listed, ",")...)
		case !to.Query.Projected:
			to.Whole(to.Query.Main())
		}
	}
	for _, arg := range c.Node.Args() {
		v := c.Constant(arg)
		if spec, known := v.Known(); known {
			one(spec, c.Arg(1, "callback"))
		}
		for _, e := range v.Entries() {
			if spec, known := e.Key.Known(); known {
				one(spec, orm.SiteOf(e.Value))
			} else if spec, known := e.Value.Known(); known {
				one(spec, nil)
			}
		}
	}
}

func attach(c *orm.Call, verb statement.Verb, extra []string) {
	c.Pair(verb, append(extra, c.Query.Picked...))
}

// syncing interprets sync([id => [column => value]]).
func syncing(c *orm.Call) {
	var extra []string
	for _, item := range c.Constant(c.Arg(0, "ids")).Items() {
		if item.Kind == eval.Map {
			extra = append(extra, orm.Keys(item)...)
		}
	}
	attach(c, statement.Merge, extra)
}

func pivotStamps(c *orm.Call) {
	c.Query.Picked = orm.Add(c.Query.Picked, "created_at", "updated_at")
	c.Use(c.Query.Pivot).Reads(c.Query.Picked...)
}

func pivotColumns(c *orm.Call) {
	for i, arg := range c.Node.Args() {
		if i == 0 || c.Name == "withPivot" {
			c.Use(c.Query.Pivot).Reads(orm.Texts(c.Constant(arg))...)
		}
	}
}

func saveRelated(c *orm.Call) {
	saved := c.ValueOf(c.Arg(0, "model"))
	if !saved.Is(orm.Row) || saved.Entity != c.Entity() {
		saved = &orm.Value{Kind: orm.Row, Entity: c.Entity()}
	}
	if c.Persist(saved); c.Query.Pivot != nil {
		c.Pair(statement.Insert, c.Query.Picked)
	}
}

func associate(c *orm.Call) {
	c.Use(c.Query.Main()).Source = &orm.Source{Derived: true}
	if owner := c.Receiver(c.Node.Kids[0].Kids[0]); owner.Is(orm.Row) {
		for _, name := range c.Query.Link.Local {
			c.With(owner).Attribute(owner.Entity, name, true, true)
		}
	}
}
