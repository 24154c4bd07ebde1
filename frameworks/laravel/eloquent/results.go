package eloquent

import (
	"cmp"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/php"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// Results tells the resolver which model a query, a relation or a collection gives, and finds scopes.
var Results = &resolve.Library{Language: ir.PHP, Result: result, Member: member, Element: element}

var byConvention = graph.Usual.Because("by Eloquent's conventions")

func isModel(r *resolve.Resolver, class *ir.Decl) bool {
	rules := orm.RulesOf(r.Models, library)
	return r.InheritsName(class, func(name string) bool { return rules.Declares(orm.Row, name) })
}

// modelIn returns the model that a value is, or is an instance of, or nil.
func modelIn(r *resolve.Resolver, v resolve.Value) *ir.Decl {
	if (v.Kind == resolve.Instance || v.Kind == resolve.Class) && isModel(r, v.Decl) {
		return v.Decl
	}
	return nil
}

// queried returns the model whose query, relation or collection an outside value is, or nil.
// A chain of calls carries it in On, a docblock in the type arguments.
func queried(r *resolve.Resolver, v resolve.Value) (found *ir.Decl) {
	if v.Kind != resolve.Extern {
		return nil
	}
	found = v.On
	for i := 0; found == nil && i < len(v.Args) && strings.HasPrefix(v.Name, illuminate); i++ {
		found = modelIn(r, v.Args[i])
	}
	return found
}

// member finds the scope that a call means, or the related model that a property is.
func member(r *resolve.Resolver, on resolve.Value, a resolve.Access, found resolve.Value) (resolve.Value, bool) {
	if d := found.Via.Decl; d != nil && d.Is(ir.Documented) {
		return found, false
	}
	class := cmp.Or(queried(r, on), modelIn(r, on))
	switch {
	case class == nil:
		return found, false
	case a.Called:
		scope := r.DefaultMember(resolve.InstanceOf(class), resolve.Access{Name: "scope" + a.Name, Called: true})
		return scope.ReachedWith(byConvention), scope.Kind == resolve.Func
	case on.Kind == resolve.Extern || a.Node == nil || !a.Node.Is(php.Property):
		return found, false
	}
	relation := r.DefaultMember(on, resolve.Access{Name: a.Name, Called: true})
	if relation.Kind != resolve.Func || relation.Decl.Body == nil {
		return found, false
	}
	related := r.Returned(relation.Decl)
	if related.Kind != resolve.Extern || related.On == nil {
		return found, false
	}
	if strings.Contains(related.Name, "::belongsTo()") || strings.Contains(related.Name, "One()") {
		related = resolve.InstanceOf(related.On)
	}
	return related.Named(relation.Decl).ReachedWith(byConvention), true
}

// result adds to the outside result of a call on a model or its query which model that yields, by what its rule gives.
func result(r *resolve.Resolver, call *ir.Node, v resolve.Value) (resolve.Value, bool) {
	if v.Kind != resolve.Extern || !v.Loose || call.Kids[0].Kind != ir.Member {
		return v, false
	}
	on := r.Value(call.Kids[0].Kids[0])
	class, receivers := modelIn(r, on), []orm.Kind{orm.Row, orm.Class, orm.Builder}
	if class == nil {
		class, receivers = queried(r, on), []orm.Kind{orm.Builder, orm.Pivot, orm.Rows}
	}
	if class == nil {
		return v, false
	}
	rules := orm.RulesOf(r.Models, library)
	for _, receiver := range receivers {
		rule, _ := rules.Find(call.ShortName(), len(call.Args()), receiver)
		switch gives := rules.Gives(rule, receiver); {
		case rule == nil:
			continue
		case rule.Hook == linkHook:
			v.On = modelIn(r, r.Value(call.Arg(0, "related")))
		case gives == orm.Row:
			v = resolve.InstanceOf(class).Doubted(on.Doubt.Weaker(byConvention))
		case gives != orm.Plain:
			v.On = class
		}
		return v, true
	}
	return v, false
}

func element(_ *resolve.Resolver, of resolve.Value) (resolve.Value, bool) {
	if of.Kind != resolve.Extern || of.On == nil {
		return of, false
	}
	return resolve.InstanceOf(of.On).Doubted(byConvention), true
}
