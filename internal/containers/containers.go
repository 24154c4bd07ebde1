// Package containers tells the resolver what a dependency injection container gives: asked for a class, an instance of it.
//
//	types:
//	  container: {declared: Injector, with: {named: injector}}
//	rules:
//	  - {call: inject, do: instance, with: {class: 0}}
//	  - {on: container, call: get, do: instance, with: {class: 0}}
//
// It imports internal/graph, ir, model and resolve. A container can be set up to give something else, so every value carries a doubt.
package containers

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Engine is how the resolver runs the rules of this package.
var Engine = &resolve.Library{Result: result}

// Made is the doubt about all that a container gives.
var Made = graph.Usual.Because("made by the service container")

// Instance is the verb for a call that asks a container for an object.
type Instance struct {
	Class model.Arg `yaml:"class" need:"yes" doc:"the class that is asked for. If that is a name or a token, the call's type argument counts"`
}

// Container is the kind of a type whose methods give objects by their class.
type Container struct {
	Named model.Words `yaml:"named" doc:"the variables, fields and functions that give one, for code that declares no type"`
}

func init() {
	model.Verb[Instance]("instance", "gives an object of a class")
	model.Kind[Container]("container", "a dependency injection container")
}

type method struct {
	language ir.Lang
	name     string
}

var rulesOf = model.Derived(func(s *model.Set) map[method][]*model.Rule {
	index := map[method][]*model.Rule{}
	for _, m := range s.Models() {
		for _, rule := range m.Rules {
			if _, ours := rule.Action.(*Instance); ours {
				for _, name := range rule.Call {
					k := method{m.Language, ir.LastSegment(name)}
					index[k] = append(index[k], rule)
				}
			}
		}
	}
	return index
})

// Asked returns the argument that says what a call asks a container for, and the rule that knows the call. Both are nil for any other call.
func Asked(r *resolve.Resolver, call *ir.Node) (*ir.Node, *model.Rule) {
	for _, rule := range rulesOf(r.Models)[method{call.File().Lang.Family(), call.ShortName()}] {
		if rule.Args.Admits(len(call.Args())) && applies(r, rule, call.Kids[0]) {
			if asked := rule.Action.(*Instance).Class.Node(call); asked != nil {
				return asked, rule
			}
		}
	}
	return nil, nil
}

func applies(r *resolve.Resolver, rule *model.Rule, callee *ir.Node) bool {
	m, fn := rule.Model, r.Value(callee)
	if _, own := m.Declares(fn.Decl); fn.Kind == resolve.Func && !own && r.Value(fn.Decl.Type).Kind != resolve.Unknown {
		return false // the function itself says what it returns
	}
	if len(rule.On) == 0 {
		member, ok := memberOf(m, fn)
		return ok && rule.Call.Has(member) || len(m.Imports)+len(m.Files) == 0 && callee.Kind == ir.Name
	}
	return callee.Kind == ir.Member && slices.ContainsFunc(rule.On, func(name string) bool { return isOfType(r, m.Types[name], callee.Kids[0]) })
}

// memberOf returns the name that a library has for a value, and whether it has one.
func memberOf(m *model.Model, v resolve.Value) (string, bool) {
	if v.Decl == nil {
		return m.Member(v.Name)
	} else if member, ok := m.Declares(v.Decl); ok {
		return member, true
	}
	return m.Member(v.Decl.Qualified)
}

// isOfType reports whether an expression gives a container of some type.
func isOfType(r *resolve.Resolver, t *model.Type, n *ir.Node) bool {
	if kind, ok := t.Kind.(*Container); ok && kind.Named.Has(strings.TrimPrefix(n.ShortName(), "$")) {
		return true
	}
	return slices.ContainsFunc(r.Value(n).Options(), func(v resolve.Value) bool {
		return slices.ContainsFunc(r.AncestorsOf(v), func(class resolve.Value) bool {
			member, ok := memberOf(t.Model, class)
			member = strings.TrimSuffix(member, "()")
			return ok && (t.Declared.Has(member) || t.MadeBy.Has(member))
		})
	})
}

func result(r *resolve.Resolver, call *ir.Node, v resolve.Value) (resolve.Value, bool) {
	asked, rule := Asked(r, call)
	if asked == nil {
		return v, false
	}
	object := instanceOf(r, asked)
	if given := call.TypeArguments(); object.Kind == resolve.Unknown && len(given) > 0 {
		object = r.Value(given[0])
	}
	if object.Kind == resolve.Unknown {
		return v, false
	}
	why := *Made
	why.Model = rule.Model.File
	return object.Named(nil).Doubted(&why), true
}

// instanceOf returns an instance of the class that an expression names, or an unknown value.
func instanceOf(r *resolve.Resolver, n *ir.Node) resolve.Value {
	if n.Kind == ir.Member && n.Kids[0].Kind == ir.Type { // a class literal
		return r.Value(n.Kids[0])
	}
	return r.Each(r.Value(n), func(class resolve.Value) resolve.Value {
		switch name := ir.LastSegment(class.Name); {
		case class.Kind == resolve.Class:
			return r.Instantiate(class, nil)
		case class.Kind == resolve.Extern && !class.Loose && class.Via.Decl == nil && name != strings.ToUpper(name) && name != class.Name && len(class.Args) == 0:
			return class // an outside class; a name in capitals is a token
		default:
			return resolve.Value{}
		}
	})
}
