package models

import (
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// Results tells the resolver which model a manager, a query set or a relation gives.
var Results = &resolve.Library{
	Language: ir.Python, Result: result, Member: member, Declared: relatedModel,
	Element: func(_ *resolve.Resolver, of resolve.Value) (resolve.Value, bool) { return queried(of) },
}

var byConvention = graph.Usual.Because("by Django's conventions")

// The outside names under which managers and query sets go.
const (
	manager  = "django.db.models.Manager()"
	queryset = "django.db.models.QuerySet()"
)

func isModel(r *resolve.Resolver, class *ir.Decl) bool {
	rules := orm.RulesOf(r.Models, library)
	return r.InheritsName(class, func(name string) bool { return rules.Declares(orm.Row, name) })
}

// member hands a query set's model on to its methods, and knows a model's managers.
func member(r *resolve.Resolver, on resolve.Value, a resolve.Access, found resolve.Value) (resolve.Value, bool) {
	if row, ok := queried(on); ok {
		found.Args = []resolve.Value{querySet(on.Name, row)}
		return found, true
	}
	if on.Kind != resolve.Class && on.Kind != resolve.Instance {
		return found, false
	}
	return modelAttribute(r, on, a)
}

// querySet is a manager or query set that gives instances of a model.
func querySet(name string, row resolve.Value) resolve.Value {
	row.Exact = false
	return resolve.Value{Kind: resolve.Extern, Name: name, Args: []resolve.Value{row.Named(nil).Doubted(byConvention)}}
}

// queried returns the model of a manager or query set.
func queried(v resolve.Value) (resolve.Value, bool) {
	ok := v.Kind == resolve.Extern && len(v.Args) > 0 && (v.Name == manager || v.Name == queryset || v.Name == "django.db.models.query.QuerySet()")
	return v.Arg(0), ok
}

// modelAttribute knows the manager that a model has without declaring one, and those of its reverse relations.
func modelAttribute(r *resolve.Resolver, on resolve.Value, a resolve.Access) (resolve.Value, bool) {
	related, reverse := strings.CutSuffix(a.Name, "_set")
	if a.Name != "objects" && !reverse || !isModel(r, on.Decl) {
		return resolve.Value{}, false
	}
	if !reverse {
		return querySet(manager, r.Instantiate(on, nil)), true
	}
	r.DependOnOutline(on.Decl.File)
	for _, d := range on.Decl.File.Root().Members {
		if d.Kind == ir.Class && strings.ToLower(d.Name) == related {
			return querySet(manager, resolve.InstanceOf(d)), true
		}
	}
	return resolve.Value{}, false
}

// relatedModel evaluates a model's field that leads to another.
func relatedModel(r *resolve.Resolver, field *ir.Decl) (resolve.Value, bool) {
	if field.Kind != ir.Field || field.Body == nil || field.Body.Kind != ir.Call {
		return resolve.Value{}, false
	}
	kind, to := field.Body.ShortName(), field.Body.Arg(0, "to")
	if to == nil || !isRelationField(kind) || !isModel(r, field.Parent) {
		return resolve.Value{}, false
	}
	class := r.Value(to)
	if to.Kind == ir.String {
		if class = r.Member(r.OfDecl(field.File.Root()), resolve.Access{Name: ir.LastSegment(to.Text)}); to.Text == "self" {
			class = r.DefaultOfDecl(field.Parent)
		}
	}
	if class.Kind != resolve.Class {
		return resolve.Value{}, false
	}
	row := r.Instantiate(class, nil).Doubted(byConvention)
	if strings.HasSuffix(kind, "ManyToManyField") {
		return querySet(manager, row), true
	}
	return row, true
}

// result evaluates the calls that fetch or make instances of a model, by what their rules give.
func result(r *resolve.Resolver, call *ir.Node, outside resolve.Value) (resolve.Value, bool) {
	if outside.Kind != resolve.Extern || !strings.HasPrefix(outside.Name, "django.") {
		return outside, false
	}
	fn := r.Value(call.Kids[0])
	if fn.Name == "django.shortcuts.get_object_or_404" {
		from := r.Value(call.Arg(0, "klass"))
		if from.Kind == resolve.Class {
			return r.Instantiate(from, nil).Doubted(byConvention.Weaker(outside.Doubt)), true
		}
		return queried(from)
	}
	v, ok := queried(fn.Arg(0))
	if !ok || strings.HasSuffix(fn.Name, "()") {
		return outside, false
	}
	rules := orm.RulesOf(r.Models, library)
	rule, name := rules.Find(ir.LastSegment(fn.Name), len(call.Args()), orm.Builder)
	switch rules.Gives(rule, orm.Builder) {
	case orm.Builder:
		return querySet(queryset, v).Doubted(outside.Doubt), true
	case orm.Outcome:
		v = resolve.Value{Kind: resolve.Tuple, Args: []resolve.Value{v, resolve.Outside("bool")}}
	case orm.Row:
	default:
		return outside, false
	}
	if name != ir.LastSegment(fn.Name) { // aget
		v = resolve.Value{Kind: resolve.Extern, Name: "typing.Coroutine()", Args: []resolve.Value{v}}
	}
	return v.Doubted(outside.Doubt), true
}
