package models

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// classKind describes classes that work on one model and name its fields: admins, views, forms, serializers and filter sets.
type classKind struct {
	Extends model.Words `yaml:"extends" need:"yes" doc:"the library's base classes"`
	Meta    bool        `yaml:"meta" doc:"the model and the options are in an inner class Meta"`

	Lookups    model.Words   `yaml:"lookups" doc:"options that list look-ups, such as maker__name"`
	Attributes model.Words   `yaml:"attributes" doc:"options that list fields, or else properties of the model and members of the class"`
	Groups     model.Words   `yaml:"groups" doc:"options that hold such lists under the key fields"`
	Ignores    model.Words   `yaml:"ignores" doc:"options in which the name of a field that is gone does no harm"`
	Declared   declaredField `yaml:"declared" doc:"the members of the class that each read a field"`

	Saves     bool           `yaml:"saves" doc:"its save writes a row"`
	Queries   model.Words    `yaml:"queries" doc:"inherited methods that give a query set"`
	Fetches   model.Words    `yaml:"fetches" doc:"inherited methods that give a row"`
	Holds     model.Words    `yaml:"holds" doc:"attributes that hold a row"`
	RowParams map[string]int `yaml:"row_params" doc:"methods that the library hands a row, with its position; self is 0"`
}

type declaredField struct {
	Field  model.Words `yaml:"field" doc:"the classes that they are made from"`
	But    model.Words `yaml:"but" doc:"those among them that read no field"`
	Path   string      `yaml:"path" doc:"the argument that names the field; by default it is named like the member"`
	Unless string      `yaml:"unless" doc:"an argument with which it reads none"`
}

var classKindsOf = model.Section[[]classKind]("model_classes", "the classes that work on one Django model, and where they name its fields")

var classKinds = model.Derived(func(set *model.Set) (all []classKind) {
	for _, m := range set.Models() {
		if kinds := classKindsOf(m); kinds != nil {
			all = append(all, *kinds...)
		}
	}
	return all
})

type (
	kindNote  struct{ class *ir.Decl }
	modelNote struct{ class *ir.Decl }
)

// kindOf returns the kind of a class, or nil. The class may be nil.
func kindOf(s *orm.Scan, class *ir.Decl) *classKind {
	if class == nil || len(class.Supers) == 0 {
		return nil
	}
	return orm.Noted(s, kindNote{class}, func() *classKind {
		all := classKinds(s.Models)
		for i := range all {
			if s.InheritsName(class, func(name string) bool { return name != class.Qualified && all[i].Extends.Has(name) }) {
				return &all[i]
			}
		}
		return nil
	})
}

// option returns the value of an option of a class that has a kind, or nil.
func option(s *orm.Scan, class *ir.Decl, name string) *ir.Node {
	if kindOf(s, class).Meta {
		class = s.Declared(class, "Meta", false)
	}
	if d := s.Declared(class, name, false); d != nil && d.Kind == ir.Field {
		return d.Body
	}
	return nil
}

// companion returns the form or the serializer that a class names, or nil.
func companion(s *orm.Scan, class *ir.Decl) *ir.Decl {
	if n := cmp.Or(option(s, class, "serializer_class"), option(s, class, "form_class"), option(s, class, "form")); n != nil {
		if v := s.Value(n); v.Kind == resolve.Class {
			return v.Decl
		}
	}
	return nil
}

// modelOf returns the model that a class with a kind works on, or nil.
func modelOf(s *orm.Scan, class *ir.Decl) *orm.Entity {
	fault.Bound()
	return orm.Noted(s, modelNote{class}, func() *orm.Entity {
		if m := cmp.Or(s.ValueOf(option(s, class, "queryset")).Subject(), s.ValueOf(option(s, class, "model")).Subject(), registered(s, class)); m != nil {
			return m
		}
		if method := s.Declared(class, "get_queryset", true); method != nil {
			if v := s.ResultOf(method); v.Subject() != nil {
				return v.Subject()
			}
		}
		if other := companion(s, class); kindOf(s, other) != nil {
			return modelOf(s, other)
		}
		return nil
	})
}

// registered returns the model that an admin's decorator, or a call of register in its file, gives it; or nil.
func registered(s *orm.Scan, admin *ir.Decl) *orm.Entity {
	var given []*ir.Node
	for _, n := range admin.Annotations {
		if n.Kind == ir.Call && n.ShortName() == "register" {
			given = append(given, n.Args()...)
		}
	}
	for _, call := range topLevelCalls(s, admin.File, "register") {
		if second := call.Arg(1, "admin_class"); second != nil && s.Value(second).Decl == admin && call.Arg(0, "model_or_iterable") != nil {
			given = append(given, call.Arg(0, "model_or_iterable"))
		}
	}
	return anyOf(s, given)
}

// anyOf returns an entity that stands for the models which some expressions name, or nil.
func anyOf(s *orm.Scan, given []*ir.Node) *orm.Entity {
	var all []*orm.Entity
	for _, n := range given {
		if m := djangoTarget(s, nil, n); m != nil && !slices.Contains(all, m) {
			all = append(all, m)
		}
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	default:
		return &orm.Entity{Options: all}
	}
}

func topLevelCalls(s *orm.Scan, f *ir.File, name string) (calls []*ir.Node) {
	if body := f.Root().Body; body != nil {
		s.DependOnBody(f.Root())
		body.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Call && n.ShortName() == name {
				calls = append(calls, n)
			}
			return !n.IsCall()
		})
	}
	return calls
}

// inherited interprets self.get_object(), super().get_queryset() and the like, where the library's own method answers.
func inherited(c *orm.Call) *orm.Value {
	callee, class := c.Node.Kids[0], c.Node.In.Class()
	if callee.Kind != ir.Member || !strings.HasSuffix(c.Name, "_queryset") && !strings.HasSuffix(c.Name, "_object") {
		return nil
	}
	on, kind := callee.Kids[0], kindOf(c.Scan, class)
	if on.Kind == ir.Super && c.Name == "get_queryset" && class != nil && isManager(c.Scan, class) {
		v := orm.Building(managed(c.Scan, class), nil)
		v.Query.Loose = true
		return v
	}
	if kind == nil || on.Kind != ir.Super && (!c.Value(on).Self || c.Declared(class, c.Name, true) != nil) {
		return nil
	}
	m := modelOf(c.Scan, class)
	switch given := c.ValueOf(c.Arg(0, "queryset")); {
	case kind.Queries.Has(c.Name) && given.Is(orm.Builder):
		return given
	case m == nil:
		return nil
	case kind.Queries.Has(c.Name):
		v := orm.Building(m, nil)
		v.Query.Loose, v.Query.Aliases = true, c.ValueOf(option(c.Scan, class, "queryset")).Computed()
		return v
	case kind.Fetches.Has(c.Name):
		return rowOf(c.Scan, class)
	}
	return nil
}

// rowOf returns a row as a class with a kind comes by it, or nil.
func rowOf(s *orm.Scan, class *ir.Decl) *orm.Value {
	m := modelOf(s, class)
	if m == nil {
		return nil
	}
	computed := slices.Concat(annotatedBy(s, class), s.ValueOf(option(s, class, "queryset")).Computed())
	return &orm.Value{Kind: orm.Row, Entity: m, Record: &orm.Record{Open: true, Computed: computed}}
}

// ownAttribute interprets an attribute of an instance of a class with a kind.
func ownAttribute(c *orm.Call) *orm.Value {
	switch kind := kindOf(c.Scan, c.On.Own); {
	case c.Name == "request":
		return &orm.Value{Kind: orm.Handle, Doubt: c.On.Doubt}
	case kind.Holds.Has(c.Name):
		return rowOf(c.Scan, c.On.Own).Doubted(c.On.Doubt)
	}
	return nil
}
