// Package models is the Go code for Django's ORM, whose methods ../orm.yaml lists. It reads models, their fields and
// look-ups such as maker__name, and the classes that name those fields: admins, views, forms and serializers.
// It tells the resolver which model a query set gives.
//
// It imports schema/orm and statement, and internal packages. A name that no model declares is only a candidate for a column.
package models

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

const library = "django"

// Library is Django's ORM, for the ORM engine.
var Library = &orm.Library{
	Name: library, Define: djangoModel, Typed: djangoType, Method: method, Function: djangoFunction, Member: djangoAttribute,
	Param: djangoParam, Marks: djangoMarks, Class: djangoClass, Columns: readFields, Conditions: filter,
}

func djangoType(s *orm.Scan, v resolve.Value) *orm.Value {
	switch name, instance := strings.CutSuffix(v.Name, "()"); {
	case v.Kind == resolve.Instance && len(v.Decl.Supers) > 0:
		return djangoHelper(s, v.Decl)
	case v.Kind != resolve.Extern:
	case strings.HasPrefix(name, djangoAuth) && authModel(s, name[len(djangoAuth):]) != nil:
		if instance {
			return &orm.Value{Kind: orm.Row, Entity: authModel(s, name[len(djangoAuth):])}
		}
		return &orm.Value{Kind: orm.Class, Entity: authModel(s, name[len(djangoAuth):])}
	case instance && s.Rules().Declares(orm.Builder, name):
		found := orm.Building(s.EntityOf(v.Arg(0).Decl), v.Arg(0).Doubt)
		found.Query.Loose = true
		return found
	}
	return nil
}

// djangoHelper knows an instance of the corpus's own manager, query set, or class that works on a model.
func djangoHelper(s *orm.Scan, helper *ir.Decl) *orm.Value {
	if isManager(s, helper) {
		v := orm.Building(managed(s, helper), nil)
		v.Own, v.Query.Loose = helper, true
		return v
	}
	if kindOf(s, helper) != nil {
		return &orm.Value{Kind: orm.Handle, Entity: modelOf(s, helper), Own: helper}
	}
	return nil
}

var byView = graph.Usual.Because("a generic view of the model does so, unless it is overridden")

// djangoView records the statements of a generic view, at the line that names its model.
func djangoView(s *orm.Scan, view *ir.Decl) {
	at := slices.IndexFunc(view.Members, func(d *ir.Decl) bool { return d.Name == "model" && d.Kind == ir.Field && d.Body != nil })
	if at < 0 || len(view.Supers) == 0 || !s.ValueOf(view.Members[at].Body).Is(orm.Class) {
		return
	}
	is := func(kind string) bool {
		return s.InheritsName(view, func(name string) bool {
			return strings.HasPrefix(name, "django.views.generic") && strings.HasSuffix(name, kind)
		})
	}
	named := view.Members[at].Body
	switch c := s.At(named, orm.Building(s.ValueOf(named).Entity, byView)); {
	case is("CreateView"):
		c.Insert(statement.Insert, []string{""}, false)
	case is("UpdateView"):
		c.End(statement.Update).Writes("")
	case is("DeleteView"):
		c.Remove()
	case is("ListView"), is("DetailView"):
		c.Fetch(orm.Rows)
	}
}

func djangoFunction(c *orm.Call) *orm.Value {
	callee := c.Node.Kids[0]
	if v := inherited(c); v != nil {
		return v
	}
	switch name := strings.TrimPrefix(c.Name, "a"); {
	case orm.Among(name, "get_object_or_404 get_list_or_404") && strings.HasPrefix(c.Extern(callee), "django.shortcuts."):
		on := c.ValueOf(c.Arg(0, "klass"))
		if on.Is(orm.Builder) {
			c = c.With(on)
		} else if c = c.Start(on.Subject()); on != nil {
			c.On.Doubt = on.Doubt
		}
		filter(c, c.Positional()[min(1, len(c.Positional())):])
		return c.Fetch(orm.RowsIf(name == "get_list_or_404"))
	case c.Name == "get_user_model" && strings.HasPrefix(c.Extern(callee), "django.contrib.auth."):
		return &orm.Value{Kind: orm.Class, Entity: userModel(c.Scan)}
	case c.Name == "get_model" && callee.Kind == ir.Member && callee.Kids[0].ShortName() == "apps":
		label, name, _ := strings.Cut(c.TextOf(c.Arg(0, "app_label"), ""), ".")
		if m := djangoNamed(c.Scan, label, c.TextOf(c.Arg(1, "model_name"), name)); m != nil {
			return &orm.Value{Kind: orm.Class, Entity: m, Doubt: orm.ByName}
		}
	case orm.Among(c.Name, "list sorted reversed tuple set") && len(c.Node.Args()) > 0 && c.Extern(callee) == c.Name:
		if of := c.ValueOf(c.Arg(0, "")); of.Is(orm.Rows) || of.Is(orm.Builder) && !of.Query.Scalar {
			return &orm.Value{Kind: orm.Rows, Entity: of.Subject(), Record: of.Element().Record, Doubt: of.Doubt}
		}
	case callee.Kind == ir.Var || callee.Kind == ir.Member:
		if made := c.ValueOf(callee); made.Is(orm.Class) {
			c = c.With(made)
			row := c.Made(made.Entity, keywordColumns(c, made.Entity))
			row.Record.Open = row.Record.Open || c.SetsProperty(made.Entity)
			return row
		}
	}
	return nil
}

// keywordColumns returns the columns that a call's keywords set; "" stands for unknown ones.
func keywordColumns(c *orm.Call, m *orm.Entity) (names []string) {
	c.Keywords(func(name string, arg *ir.Node) {
		all := []string{name}
		if name == "defaults" || name == "create_defaults" {
			all = orm.Keys(c.Constant(arg))
		}
		for _, name := range all {
			if f, _ := djangoMember(c.Scan, m, name, false); f == nil && !c.Provides(m, name) && !strings.Contains(name, "__") {
				names = append(names, name)
			} else if f != nil && f.Column != "" {
				names = append(names, f.Column)
			}
		}
	})
	if len(c.Positional()) > 0 {
		names = append(names, "")
	}
	return names
}

func djangoAttribute(c *orm.Call) *orm.Value {
	m := c.Entity()
	switch c.On.Kind {
	case orm.Handle:
		if c.On.Own != nil {
			return ownAttribute(c)
		}
		if c.Name == "instance" && m != nil {
			return &orm.Value{Kind: orm.Row, Entity: m, Doubt: c.On.Doubt}
		}
		if c.Name == "user" && m == nil {
			return &orm.Value{Kind: orm.Row, Entity: userModel(c.Scan), Record: &orm.Record{Stored: true}, Doubt: c.On.Doubt}
		}
	case orm.Builder:
		if c.Name == "model" {
			return &orm.Value{Kind: orm.Class, Entity: m, Doubt: c.On.Doubt}
		}
	case orm.Class:
		return onClass(c, m)
	case orm.Column:
		if l := c.On.Field.Link; c.Name == "through" && l != nil && l.Through != nil {
			return &orm.Value{Kind: orm.Class, Entity: l.Through(), Doubt: c.On.Doubt}
		}
	case orm.Row:
		if slices.Contains(c.On.Computed(), c.Name) {
			c.Explain(c.Node, c.Name)
		} else if m != nil {
			f, owner := djangoMember(c.Scan, m, c.Name, false)
			return unlessAnnotated(c, f, c.Name).Mapped(f, owner)
		}
	default:
	}
	return nil
}

// onClass interprets a member of a model's class.
func onClass(c *orm.Call, m *orm.Entity) *orm.Value {
	if f, _ := m.Field(c.Name); f != nil {
		return &orm.Value{Kind: orm.Column, Entity: m, Field: f, Doubt: c.On.Doubt}
	}
	var own *ir.Decl
	manages := orm.Among(c.Name, "objects _default_manager _base_manager")
	if m != nil {
		if d := c.Declared(m.Class, c.Name, false); d != nil && d.Body != nil && d.Body.Kind == ir.Call {
			own = managerClass(c.Scan, d)
			manages = manages || own != nil || strings.HasSuffix(d.Body.ShortName(), "Manager")
		}
	}
	if !manages {
		return nil
	}
	on := c.Start(m)
	on.On.Own, on.Query.Aliases = own, annotatedBy(c.Scan, own)
	on.Use(on.Query.Main())
	return on.On
}
