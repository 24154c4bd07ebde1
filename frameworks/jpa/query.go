package jpa

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

// language returns the reader of JPQL.
func language(s *orm.Scan) orm.ObjectLanguage {
	return orm.ObjectLanguage{Load: load, Entity: func(name string) (found *orm.Entity) {
		for _, class := range s.ClassesIn(slices.Concat(s.Marked(entityMark+ir.LastSegment(name)), s.Marked(entityMark))) {
			if m := s.EntityOf(class); m != nil && m != found && (m.Name == name || class.Qualified == name) {
				if found != nil {
					return &orm.Entity{Options: []*orm.Entity{found, m}}
				}
				found = m
			}
		}
		return found
	}}
}

// createQuery interprets JPQL, or a query of the Criteria API.
func createQuery(c *orm.Call) {
	given := c.Arg(0, "")
	if given == nil {
		return
	}
	t := c.Value(given)
	on := c.Start(entityIn(c.Scan, t))
	if t.Loose { // a chain of the API's calls, of which only the classes that went in are known
		on = c.With(orm.Building(entityIn(c.Scan, t.Arg(0)), orm.LikelyName))
	}
	switch {
	case t.Kind != resolve.Extern || !strings.Contains(t.Name, "Criteria"):
		language(c.Scan).Run(c, c.Constant(given))
	case strings.Contains(t.Name, "CriteriaUpdate"):
		on.End(statement.Update).Open = true
	case strings.Contains(t.Name, "CriteriaDelete"):
		on.End(statement.Delete)
	case on.Entity() != nil: // any other result's tables are reported where from() names them
		find(on, orm.Rows)
	}
}

func createNamedQuery(c *orm.Call) {
	for _, name := range orm.Texts(c.Constant(c.Arg(0, ""))) {
		if !runNamed(c, name) {
			c.Start(nil).Unfollowed()
		}
	}
}

// runNamed runs the query that an annotation declares under a name, and reports whether there is one.
func runNamed(c *orm.Call, name string) bool {
	for _, class := range c.ClassesIn(c.Marked(queriesMark)) {
		c.DependOn(class.File)
		for _, a := range slices.Concat(annotations(c.Scan, class, "NamedQuery"), annotations(c.Scan, class, "NamedNativeQuery")) {
			if text(c.Scan, a, "name", "") != name {
				continue
			}
			if query := c.Constant(argument(a, "query")); a.ShortName() == "NamedQuery" {
				language(c.Scan).Run(c, query)
			} else {
				runNative(c, query)
			}
			return true
		}
	}
	return false
}

// runNative deals with SQL in an annotation. Package usage reports what is known of it where it is written.
func runNative(c *orm.Call, sql eval.Value) {
	if sql.Kind != eval.String || strings.Contains(sql.Text, "#{#entityName}") || strings.Trim(sql.Text, usage.Hole+" ") == "" {
		c.Start(nil).Unfollowed()
	}
}

// specificationRoot knows the first parameter of a lambda that stands where a Specification<T> is expected.
func specificationRoot(s *orm.Scan, fn *ir.Decl, i int) *orm.Value {
	if i != 0 || fn.Kind != ir.Closure || len(fn.Params) != 3 {
		return nil
	}
	// It may be an argument of Specification.where(…).and(…).
	for n := fn.Site; n != nil && (n == fn.Site || n.Kind == ir.Call || n.Kind == ir.Member); n = n.Up {
		types := []resolve.Value{s.Expected(n)}
		if n.Kind == ir.Call && n.Kids[0].Kind == ir.Member {
			types = append(types, s.Value(n.Kids[0].Kids[0]))
		}
		for _, t := range types {
			if m := entityIn(s, t); m != nil && libraryName(t, fn.File) == "Specification" {
				return orm.Building(m, nil)
			}
		}
	}
	return nil
}

// attributePath returns the path that a call such as root.get("name") or root.get(Owner_.name) arrives at.
func attributePath(c *orm.Call) string {
	given := c.Arg(0, "")
	name := c.TextOf(given, "")
	if name == "" && given != nil && given.Kind == ir.Member && strings.HasSuffix(given.Kids[0].ShortName(), "_") {
		name = given.Text
		for m := c.Entity(); m != nil && c.On.Field == nil; m = m.Parent { // Owner_.LAST_NAME is "lastName"
			if i := slices.IndexFunc(m.Fields, func(f *orm.Field) bool { return strings.ToUpper(f.Name) == strings.ReplaceAll(given.Text, "_", "") }); i >= 0 {
				return m.Fields[i].Name
			}
		}
	}
	if c.On.Field != nil {
		return c.On.Field.Name + "." + name
	}
	return name
}

func path(c *orm.Call) *orm.Value {
	v := *c.On
	v.Field = &orm.Field{Name: attributePath(c)}
	c.ReadPath(strings.Split(v.Field.Name, ".")...)
	return &v
}

func join(c *orm.Call) *orm.Value {
	f, _ := c.Entity().Field(attributePath(c))
	if f == nil || f.Link == nil {
		return path(c)
	}
	to := c.With(c.Cross(c.Query.Main(), f.Link))
	if c.Name == "fetch" {
		load(to, to.Query.Main())
	}
	return to.On
}
