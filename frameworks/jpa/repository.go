package jpa

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/usage"
)

// repository returns the value of a Spring Data repository for a JPA entity, or nil for any other type.
// Its entity is nil where a type parameter stands for that.
func repository(s *orm.Scan, v resolve.Value) *orm.Value {
	line, in := []resolve.Value{v}, s.Current
	switch {
	case v.Kind == resolve.Extern && !v.Loose:
	case v.Kind == resolve.Instance && !v.IsTypeParam() && !v.Decl.File.Library && v.Decl.Kind != ir.Enum:
		line, in = s.AncestorsOf(v), v.Decl.File
		if len(v.Decl.Annotations) > 0 {
			if m := entityIn(s, valueOf(s, argument(annotation(s, v.Decl, "RepositoryDefinition"), "domainClass"))); m != nil {
				return &orm.Value{Kind: orm.Class, Entity: m, Own: v.Decl}
			}
		}
	default:
		return nil
	}
	for _, above := range line {
		name := libraryName(above, in)
		if !s.Rules().Declares(orm.Class, name) {
			continue
		}
		// Repositories of other stores have the same supertypes.
		if t := above.Arg(0); t.Kind == resolve.Instance && s.EntityOf(t.Decl) != nil || strings.Contains(name, "Jpa") || t.IsTypeParam() {
			return &orm.Value{Kind: orm.Class, Entity: s.EntityOf(t.Decl), Own: v.Decl}
		}
	}
	return nil
}

func valueOf(s *orm.Scan, n *ir.Node) resolve.Value {
	if n == nil {
		return resolve.Value{}
	}
	return s.Value(n)
}

func repositoryMethod(c *orm.Call) *orm.Value {
	own := ownMethods(c)
	if len(own) > 1 {
		c = c.With(c.On.Doubted(resolve.OneOfSeveral))
	}
	for _, d := range own {
		if declaredQuery(c, d) && len(own) == 1 {
			return nil
		}
	}
	v, known := c.Apply()
	if !known && len(own) == 0 {
		c.Start(c.Entity()).Unfollowed()
	}
	return v
}

// ownMethods returns the methods of the corpus that a call on a repository may mean.
func ownMethods(c *orm.Call) (found []*ir.Decl) {
	if targets := c.Callee(c.Node).Targets; len(targets) == 1 {
		return []*ir.Decl{targets[0].Decl}
	}
	if c.On.Own != nil {
		for _, class := range c.Lineage(c.On.Own) {
			for _, d := range c.Members(class, c.Name) {
				if d.Kind == ir.Method && (len(d.Params) == len(c.Node.Args()) || c.Node.Is(ir.Reference)) {
					found = append(found, d)
				}
			}
		}
	}
	return found
}

// declaredQuery runs a method that a repository declares. It is not done if that only repeats one of Spring Data's own.
func declaredQuery(c *orm.Call, d *ir.Decl) (done bool) {
	c.DependOn(d.File)
	if d.Body != nil || isImplemented(c, d) {
		return true
	}
	loadGraph(c, d)
	query := annotation(c.Scan, d, "Query", "NativeQuery")
	if r, _ := c.Rules().Find(d.Name, len(d.Params), orm.Class); r != nil && query == nil {
		return false
	}
	name := ""
	if m := c.Entity(); hasClass(m) {
		name = m.Class.Name + "." + d.Name
	}
	switch {
	case annotation(c.Scan, d, "Procedure") != nil:
		c.Start(nil).Unfollowed()
	case argument(query, "value") != nil:
		runAnnotated(c, query)
	case !runNamed(c, text(c.Scan, query, "name", name)):
		derive(c.Start(c.Entity()), d)
	}
	return true
}

// isImplemented reports whether a method has code in a class that is named for its interface, as Spring Data's fragments do.
func isImplemented(c *orm.Call, d *ir.Decl) bool {
	for _, owner := range []*ir.Decl{d.Parent, cmp.Or(c.On.Own, d.Parent)} {
		classes, _ := c.Namesakes(ir.Java, owner.Name+"Impl")
		if slices.ContainsFunc(classes, func(class *ir.Decl) bool {
			own := c.Declared(class.Class(), d.Name, true)
			return own != nil && own.Body != nil
		}) {
			return true
		}
	}
	return false
}

// runAnnotated runs the query of a @Query, and the one that counts its rows.
func runAnnotated(c *orm.Call, a *ir.Node) {
	for _, element := range []string{"value", "countQuery"} {
		if argument(a, element) == nil {
			continue
		}
		query := c.Constant(argument(a, element))
		switch {
		case a.ShortName() == "NativeQuery" || option(a, "nativeQuery") != "" && option(a, "nativeQuery") != "false":
			runNative(c, query)
		case query.Kind == eval.String && strings.Contains(query.Text, "#{"):
			language(c.Scan).Continue(c.Start(nil), withoutExpressions(query.Text, c.Entity()))
		default:
			language(c.Scan).Run(c, query)
		}
	}
}

// withoutExpressions puts the entity's name in place of #{#entityName}, and a parameter in place of :#{…}.
func withoutExpressions(query string, m *orm.Entity) string {
	if m != nil {
		query = strings.ReplaceAll(query, "#{#entityName}", m.Name)
	}
	for {
		before, rest, found := strings.Cut(query, "#{")
		if !found {
			return query
		}
		_, after, _ := strings.Cut(rest, "}")
		if trimmed := strings.TrimRight(before, ":?"); trimmed != before {
			query = trimmed + " ?1 " + after
		} else {
			query = before + usage.Hole + after
		}
	}
}

// loadGraph reads the relations that an @EntityGraph lists. One that is given by name may load any of them.
func loadGraph(c *orm.Call, d *ir.Decl) {
	graph := annotation(c.Scan, d, "EntityGraph")
	if graph == nil || c.Entity() == nil {
		return
	}
	var paths []string
	for _, n := range items(argument(graph, "attributePaths")) {
		paths = append(paths, c.TextOf(n, ""))
	}
	if len(paths) == 0 || slices.Contains(paths, "") {
		c = c.With(c.On.Doubted(orm.LikelyName))
		for _, f := range c.Entity().Fields {
			paths = append(paths, f.Name)
		}
	}
	for _, path := range paths {
		c.Start(c.Entity()).LoadPath(path)
	}
}

// declareQueries reads a repository's queries where they are declared: Spring Data checks them all when it starts.
func declareQueries(s *orm.Scan, on *orm.Value) {
	for _, d := range on.Own.Members {
		if d.Kind != ir.Method || d.Body != nil || on.Entity == nil {
			continue
		}
		if query := annotation(s, d, "Query", "NativeQuery"); query != nil {
			runAnnotated(s.At(query, on), query)
		} else if q, ok := parseDerived(d.Name); ok && d.Type != nil && len(s.Marked(queriesMark)) == 0 && !isImplemented(s.At(d.Type, on), d) {
			if r, _ := s.Rules().Find(d.Name, len(d.Params), orm.Class); r == nil {
				c := s.At(d.Type, orm.Building(on.Entity, nil))
				c.Query.Listed = true
				q.read(c)
			}
		}
	}
}
