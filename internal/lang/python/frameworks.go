package python

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// The outside names under which Django's managers and query sets go.
const (
	manager  = "django.db.models.Manager()"
	queryset = "django.db.models.QuerySet()"
)

// querySet is a manager or query set that gives instances of a model.
func querySet(name string, model resolve.Value) resolve.Value {
	model.Exact = false
	return resolve.Value{Kind: resolve.Extern, Name: name, Args: []resolve.Value{model.Named(nil).Doubted(byDjango)}}
}

// queried returns the model of a manager or query set.
func queried(v resolve.Value) (resolve.Value, bool) {
	ok := v.Kind == resolve.Extern && len(v.Args) > 0 && (v.Name == manager || v.Name == queryset || v.Name == "django.db.models.query.QuerySet()")
	return v.Arg(0), ok
}

func isModel(r *resolve.Resolver, class *ir.Decl) bool {
	return r.InheritsName(class, func(name string) bool {
		return name == "django.db.models.Model" || strings.HasPrefix(name, "django.contrib.auth.") && strings.Contains(name, ".Abstract")
	})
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
	if field.Body == nil || field.Body.Kind != ir.Call {
		return resolve.Value{}, false
	}
	kind, to := field.Body.ShortName(), field.Body.Arg(0, "to")
	if to == nil || kind != "ForeignKey" && kind != "OneToOneField" && kind != "ManyToManyField" || !isModel(r, field.Parent) {
		return resolve.Value{}, false
	}
	class := r.Value(to)
	if to.Kind == ir.String {
		if class = boundIn(r, field.File, ir.LastSegment(to.Text)); to.Text == "self" {
			class = r.DefaultOfDecl(field.Parent)
		}
	}
	if class.Kind != resolve.Class {
		return resolve.Value{}, false
	}
	model := r.Instantiate(class, nil).Doubted(byDjango)
	if kind == "ManyToManyField" {
		return querySet(manager, model), true
	}
	return model, true
}

// djangoResult evaluates the calls that fetch or make instances of a model.
func djangoResult(r *resolve.Resolver, call *ir.Node, fn resolve.Value) (resolve.Value, bool) {
	if fn.Name == "django.shortcuts.get_object_or_404" {
		from := r.Value(call.Arg(0, "klass"))
		if from.Kind == resolve.Class {
			return r.Instantiate(from, nil).Doubted(byDjango), true
		}
		return queried(from)
	}
	model, ok := queried(fn.Arg(0))
	if !ok || strings.HasSuffix(fn.Name, "()") {
		return resolve.Value{}, false
	}
	switch ir.LastSegment(fn.Name) {
	case "get", "create", "first", "last", "latest", "earliest":
		return model, true
	case "aget", "acreate", "afirst", "alast":
		return wrapped(coroutine, model), true
	case "get_or_create", "update_or_create":
		return tupleOf(model, resolve.Outside("bool")), true
	case "all", "filter", "exclude", "order_by", "annotate", "select_related", "prefetch_related", "distinct", "only", "defer", "using",
		"select_for_update", "reverse", "none", "union", "iterator", "get_queryset":
		return querySet(queryset, model), true
	default:
		return resolve.Value{}, false
	}
}
