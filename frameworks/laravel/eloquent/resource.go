package eloquent

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// An API resource wraps a row, and hands on to it the properties and methods that it lacks itself.
// Its value is that row, with the resource's class as Own.

// wrapperMark finds the files that hand something to a class with a name, to make an instance of it.
const wrapperMark = "eloquent.wraps "

var byWrapped = graph.Probable.Because("the resource is taken to wrap this model, but not all that it is given is known")

func wrapperMarks(f *ir.File) (words []string) {
	f.Walk(func(n *ir.Node) bool {
		if class := wrapperIn(n); class != nil {
			words = append(words, wrapperMark+class.ShortName())
		}
		return true
	})
	return words
}

// wrapperIn returns the class in new A(x), A::make(x) or A::collection(x), or nil.
func wrapperIn(n *ir.Node) *ir.Node {
	switch {
	case !n.IsCall() || len(n.Args()) != 1 || n.Args()[0].Kind == ir.String:
		return nil
	case n.Kind == ir.New:
		return n.Kids[0]
	case n.Kids[0].Kind == ir.Member && n.Kids[0].Is(ir.Static) && orm.Among(n.ShortName(), "make collection"):
		return n.Kids[0].Kids[0]
	default:
		return nil
	}
}

func isResource(s *orm.Scan, class *ir.Decl) bool {
	const space = illuminate + `Http\Resources\Json\`
	return s.InheritsName(class, func(name string) bool { return name == space+"JsonResource" || name == space+"Resource" })
}

// wrapped returns the row in a resource, or nil if its model is not known. That is the model
// of the rows that the resource is given, or else the one that its docblock or its name says.
func wrapped(s *orm.Scan, class *ir.Decl) *orm.Value {
	return orm.Noted(s, [2]any{wrapperMark, class}, func() *orm.Value {
		models, doubt := givenTo(s, class)
		if len(models) == 0 {
			s.DependOnOutline(class.File)
			m := s.EntityOf(classCalled(s, class.Attrs.Get("mixin")))
			if stem, cut := strings.CutSuffix(class.Name, "Resource"); m == nil && cut {
				m = s.EntityNamed(stem, func(*orm.Entity) bool { return true })
			}
			if m == nil {
				return nil
			}
			models, doubt = []*orm.Entity{m}, byWrapped
		}
		row := &orm.Value{Kind: orm.Row, Entity: models[0], Own: class, Doubt: doubt}
		if len(models) > 1 {
			row.Entity = &orm.Entity{Options: models}
		}
		return row
	})
}

// givenTo returns the models of the rows that the corpus wraps in a resource.
func givenTo(s *orm.Scan, class *ir.Decl) (models []*orm.Entity, doubt *graph.Doubt) {
	const most = 12
	paths := s.Marked(wrapperMark + class.Name)
	if len(paths) > most || s.IsExtended(class) {
		paths, doubt = paths[:min(len(paths), most)], byWrapped
	}
	for _, path := range paths {
		f := s.File(path)
		if f == nil {
			continue
		}
		s.DependOn(f)
		f.Walk(func(n *ir.Node) bool {
			if named := wrapperIn(n); named == nil || named.ShortName() != class.Name || s.Value(named).Decl != class {
				return true
			}
			given := s.ValueOf(n.Args()[0])
			if m := given.Subject(); m == nil {
				doubt = doubt.Weaker(byWrapped)
			} else if doubt = doubt.Weaker(given.Doubt); !slices.Contains(models, m) {
				models = append(models, m)
			}
			return true
		})
	}
	return models, doubt
}

// unwrapped returns the same call, on the row itself.
func unwrapped(c *orm.Call) *orm.Call {
	return c.With(&orm.Value{Kind: orm.Row, Entity: c.On.Entity, Doubt: c.On.Doubt})
}

func resourceProperty(c *orm.Call) *orm.Value {
	fault.Bound()
	switch {
	case c.Name == "resource":
		return unwrapped(c).On
	case orm.Among(c.Name, "with additional preserveKeys") || c.Declared(c.On.Own, c.Name, false) != nil:
		return nil
	default:
		return eloquentProperty(unwrapped(c))
	}
}

func resourceMethod(c *orm.Call) *orm.Value {
	row := unwrapped(c)
	switch {
	case c.Name == "whenLoaded":
		if related := relationNamed(c.Scan, c.On.Entity, c.TextOf(c.Arg(0, "relationship"), "")); related.Subject() != nil {
			return row.With(related.Doubted(c.On.Doubt)).Stored(orm.RowsIf(related.Query.Link.Many))
		}
	case c.Name == "whenHas" || c.Name == "only":
		attributes(row, false)
	case c.Declared(c.On.Entity.Class, c.Name, true) != nil:
		return relationNamed(c.Scan, c.On.Entity, c.Name).Doubted(c.On.Doubt.Weaker(resolve.Inferred))
	}
	return nil
}
