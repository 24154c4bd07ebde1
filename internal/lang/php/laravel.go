package php

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

const (
	modelClass = `Illuminate\Database\Eloquent\Model`
)

func isModel(r *resolve.Resolver, v resolve.Value) bool {
	return (v.Kind == resolve.Instance || v.Kind == resolve.Class) && r.InheritsName(v.Decl, func(name string) bool {
		return name == modelClass || name == `Illuminate\Foundation\Auth\User` || name == `Illuminate\Database\Eloquent\Relations\Pivot`
	})
}

// queriedModel returns the model whose query, relation or collection an outside value is, or nil.
// A chain of calls carries it in On, a docblock in the type arguments.
func queriedModel(r *resolve.Resolver, v resolve.Value) *ir.Decl {
	if v.Kind != resolve.Extern || v.On != nil {
		return v.On
	}
	if strings.HasPrefix(v.Name, `Illuminate\`) {
		for _, arg := range v.Args {
			if isModel(r, arg) {
				return arg.Decl
			}
		}
	}
	return nil
}

// onModel finds the scope that a call on a model means, or the related model that a property is.
func onModel(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	switch {
	case !isModel(r, on):
		return resolve.Value{}
	case a.Called:
		return eloquentScope(r, on.Decl, a)
	}
	relation := declaredMember(r, on, resolve.Access{Name: a.Name, Called: true})
	if relation.Kind != resolve.Func || relation.Decl.Body == nil || a.Node == nil || !a.Node.Is(Property) {
		return resolve.Value{}
	}
	related := r.Returned(relation.Decl)
	if related.Kind != resolve.Extern || related.On == nil {
		return resolve.Value{}
	}
	if strings.Contains(related.Name, "::belongsTo()") || strings.Contains(related.Name, "One()") {
		related = resolve.InstanceOf(related.On)
	}
	return related.Named(relation.Decl).ReachedWith(byEloquent)
}

func eloquentScope(r *resolve.Resolver, model *ir.Decl, a resolve.Access) resolve.Value {
	if model == nil || !a.Called {
		return resolve.Value{}
	}
	if found := declaredMember(r, resolve.InstanceOf(model), resolve.Access{Name: "scope" + a.Name, Called: true}); found.Kind == resolve.Func {
		return found.ReachedWith(byEloquent)
	}
	return resolve.Value{}
}

// eloquentResult adds to the outside result of a call on a model or its query which model that yields.
func eloquentResult(r *resolve.Resolver, call *ir.Node, on, result resolve.Value) resolve.Value {
	model, name := on.Decl, call.ShortName()
	if !isModel(r, on) {
		if model = queriedModel(r, on); model == nil || on.Kind != resolve.Extern {
			return result
		}
	}
	switch name {
	case "find", "findOrFail", "findOrNew", "first", "firstOrFail", "firstOrNew", "firstOrCreate", "firstWhere", "sole", "last",
		"create", "forceCreate", "updateOrCreate", "make", "newInstance", "fresh", "refresh", "replicate", "fill", "forceFill":
		return resolve.InstanceOf(model).Doubted(on.Doubt.Weaker(byEloquent))
	case "hasOne", "hasMany", "belongsTo", "belongsToMany", "morphOne", "morphMany", "morphToMany", "morphedByMany", "hasManyThrough":
		if related := r.Value(call.Arg(0, "related")); isModel(r, related) {
			result.On = related.Decl
		}
	case "query", "newQuery", "on", "all", "get", "cursor", "lazy", "paginate", "select", "addSelect", "with", "withCount", "withTrashed",
		"onlyTrashed", "has", "doesntHave", "join", "leftJoin", "latest", "oldest", "take", "skip", "limit", "offset", "distinct",
		"when", "unless", "scopes", "filter", "sortBy", "values", "withPivot", "withTimestamps", "withoutGlobalScopes":
		result.On = model
	default:
		if strings.HasPrefix(name, "where") || strings.HasPrefix(name, "orWhere") || strings.HasPrefix(name, "orderBy") {
			result.On = model
		}
	}
	return result
}
