package models

import (
	"strings"

	"github.com/jinzhu/inflection"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	described "github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// Library is Sequelize, for the ORM engine.
var Library = &orm.Library{
	Name: "sequelize", Define: define, Marks: marks, File: declarations, Named: named,
	Typed: typed, Method: method, Function: function, Member: orm.ObjectMember,
}

// Hooks are what the rules in orm.yaml name.
var Hooks = described.Hooks{"sequelize.scope": scoped, "sequelize.attribute": attribute, "sequelize.association": byAssociation}

// named knows db.User and models.User, which most projects fill from a folder at run time.
func named(s *orm.Scan, n *ir.Node) *orm.Entity {
	name := n.ShortName()
	if v := s.Value(n); name == "" || v.Kind != resolve.Unknown && (v.Kind != resolve.Extern || !v.Loose) {
		return nil
	}
	if name[:1] == strings.ToLower(name[:1]) && (n.Kind != ir.Member || !orm.Among(n.Kids[0].ShortName(), "db models")) {
		return nil
	}
	return modelNamed(s, name)
}

// typed knows the connection, and a class above models, which stands for each of them.
func typed(s *orm.Scan, v resolve.Value) *orm.Value {
	if v.Kind == resolve.Extern && v.Name == "sequelize()" {
		return &orm.Value{Kind: orm.Handle}
	}
	if (v.Kind == resolve.Class || v.Kind == resolve.Instance) && isModel(s, v.Decl) && s.EntityOf(v.Decl) == nil {
		base := &orm.Value{Kind: orm.Row, Entity: orm.Noted(s, v.Decl, func() *orm.Entity { return &orm.Entity{Class: v.Decl} })}
		if v.Kind == resolve.Class {
			base.Kind = orm.Class
		}
		return base
	}
	return orm.ObjectType(s, v)
}

func function(c *orm.Call) *orm.Value {
	if isDefine(c.Node) {
		if m := defined(c.Scan, c.Node); m != nil {
			return &orm.Value{Kind: orm.Class, Entity: m}
		}
	}
	if onSuper(c) {
		return method(c)
	}
	return orm.ObjectFunction(c)
}

// onSuper makes a call on super one on the model that it lies in, and reports whether it is such a call.
func onSuper(c *orm.Call) bool {
	callee := c.Node.Kids[0]
	if callee.Kind != ir.Member || callee.Kids[0].Kind != ir.Super || c.Node.In.Class() == nil {
		return false
	}
	v := resolve.InstanceOf(c.Node.In.Class())
	if c.Node.In.Symbol().Is(ir.IsStatic) {
		v = resolve.Value{Kind: resolve.Class, Decl: v.Decl}
	}
	on := c.Typed(v)
	if on.Subject() != nil {
		c.On = on
	}
	return on.Subject() != nil
}

// method knows the methods that an association gives to rows, such as getPosts and addPost.
func method(c *orm.Call) *orm.Value {
	fault.Bound()
	if onSuper(c); c.On.Kind == orm.Handle && isDefine(c.Node) {
		return function(c)
	}
	if m := c.On.Entity; c.On.Kind == orm.Row && m != nil && c.Declared(m.Class, c.Name, true) == nil {
		for action := range strings.FieldsSeq("get set add remove has count create") {
			if name, cut := strings.CutPrefix(c.Name, action); cut && relationNamed(m, name) != nil {
				return follow(c, relationNamed(m, name), action)
			}
		}
	}
	return orm.ObjectMethod(c)
}

// relationNamed finds a relation of an entity, which may be nil, by its singular or its plural.
func relationNamed(m *orm.Entity, name string) (found *orm.Field) {
	for i := 0; m != nil && name != "" && i < len(m.Fields); i++ {
		f := m.Fields[i]
		if f.Link != nil && (strings.EqualFold(name, f.Name) || found == nil && strings.EqualFold(inflection.Singular(name), inflection.Singular(f.Name))) {
			found = f
		}
	}
	return found
}

func follow(c *orm.Call, f *orm.Field, action string) *orm.Value {
	if f.Link.To(); !f.Link.Many && (action == "set" || action == "create") && len(f.Link.Local) > 0 && f.Link.Local[0] != c.On.Entity.Key {
		c.Start(c.On.Entity).End(statement.Update).Writes(f.Link.Local...)
	}
	return c.OnRelation(f, action)
}

// byAssociation interprets $get("posts") and its like.
func byAssociation(c *orm.Call) *orm.Value {
	if f := relationNamed(c.Entity(), c.TextOf(c.Arg(0, ""), "")); f != nil {
		return follow(c, f, c.Name)
	}
	c.Start(nil).Unfollowed()
	return nil
}

// attribute interprets get("name") and set("name", value), or set({name: value}).
func attribute(c *orm.Call) {
	given := c.Constant(c.Arg(0, ""))
	names := orm.Texts(given)
	if given.Kind == eval.Map {
		names = orm.Keys(given)
	}
	for _, name := range names {
		written := strings.HasPrefix(c.Name, "set")
		if f, _ := c.Entity().Field(name); f != nil && f.Column != "" {
			c.Attribute(c.Entity(), f.Column, true, written)
		} else if f == nil && (written || name != "" && given.Kind != eval.Map) {
			c.Attribute(c.Entity(), name, false, written)
		}
	}
}

// scoped returns the model with the scopes that a call names, in place of its default one.
func scoped(c *orm.Call) *orm.Value {
	d := modelOf(c.Scan, c.On.Entity)
	if d == nil {
		return c.On
	}
	twin := *d.Entity
	twin.Scope = func() (all []eval.Value) {
		for _, n := range c.Node.Args() {
			all = append(all, d.scope(c.Constant(n))...)
		}
		return all
	}
	return &orm.Value{Kind: orm.Class, Entity: &twin, Doubt: c.On.Doubt}
}

// scope returns the options of a scope: a name, {method: [name, arguments...]}, options themselves, or a list of those.
func (d *model) scope(given eval.Value) (all []eval.Value) {
	fault.Bound()
	var args []eval.Value
	if call, has := given.Field("method"); has && len(call.Items()) > 0 {
		given, args = call.Items()[0], call.Items()[1:]
	}
	switch given.Kind {
	case eval.List:
		for _, item := range given.Items() {
			all = append(all, d.scope(item)...)
		}
		if given.Open() {
			all = append(all, eval.Value{})
		}
		return all
	case eval.String:
		found := d.scopeNamed(given.Text)
		if found.Kind == eval.Func {
			found = d.scan.Machine().Invoke(found, args...)
		}
		return []eval.Value{found}
	default:
		return []eval.Value{given}
	}
}

func (d *model) scopeNamed(name string) eval.Value {
	type scopeKey struct {
		*model
		name string
	}
	return orm.Noted(d.scan, scopeKey{d, name}, func() (found eval.Value) {
		all, decorator := d.options.Get("scopes"), "Scopes"
		if name == "defaultScope" {
			found, decorator = d.options.Get(name), "DefaultScope"
		} else {
			found, _ = all.Field(name)
		}
		for i := len(d.decorators) - 1; i >= 0; i-- {
			if _, given := d.decorators[i].Find(decorator); len(given.Values) > 0 {
				v := given.Values[0]
				if v.Kind == eval.Func {
					v = d.scan.Machine().Invoke(v)
				}
				if inner, has := v.Field(name); has {
					found = inner
				} else if name == "defaultScope" {
					found = v
				}
			}
		}
		d.at.File().Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Call && n.Kids[0].Kind == ir.Member && n.ShortName() == "addScope" && d.scan.TextOf(n.Arg(0, ""), "") == name && modelAt(d.scan, n.Kids[0].Kids[0]) == d.Entity {
				found = d.scan.Constant(n.Arg(1, ""))
			}
			return true
		})
		return found
	})
}
