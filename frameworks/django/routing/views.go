package routing

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/decorated"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// view registers a function, or the methods of a class.
func (x *djangoScan) view(r *wiring.Router, e wiring.Endpoint, view eval.Value) {
	w := x.Undecorate(view, 0)
	e.Layers = w.Layers
	switch c := w.Inner.From; {
	case decorated.IsAsView(w.Inner) && c.Receiver.Kind == eval.Class:
		if view.Likely {
			e.Doubt = graph.Likely.Because("its handler is not proven")
		}
		x.classView(r, e, c.Receiver.Decl, c)
	case decorated.IsAsView(w.Inner):
		x.outsideView(r, e, strings.TrimSuffix(c.Name, ".as_view"))
	case decorated.LayerNamed(w.Layers, "api_view") >= 0:
		e.Handler = x.View(w.Inner)
		x.apiView(r, e)
	default:
		e.Handler = x.View(w.Inner)
		x.add(r, e, false)
	}
}

// isMissing reports whether an expression names what a module of the corpus surely does not have.
func (x *djangoScan) isMissing(n *ir.Node) bool {
	if n == nil || n.Kind != ir.Member || n.Text == "" {
		return false
	}
	of := x.M.Value(n.Kids[0])
	return of.Kind == eval.Module && of.Decl != nil && !strings.HasSuffix(of.Decl.File.Path, "__init__.py") &&
		!wiring.Mentions(x.Text(of.Decl.File.Path), n.Text, "import *", "__getattr__", "globals()")
}

// isLoginView reports whether a class is one of Django's own views for those who are not logged in.
func isLoginView(class string) bool {
	return strings.HasPrefix(class, "django.contrib.auth.views.") && !strings.Contains(class, "PasswordChange")
}

// outsideView registers a class outside the corpus, which is known only if it is one of Django's generic or login views.
func (x *djangoScan) outsideView(r *wiring.Router, e wiring.Endpoint, class string) {
	e.Handler = wiring.Handler{Name: class, Opaque: !strings.HasPrefix(class, "django.views.") && !isLoginView(class)}
	e.Methods = strings.Fields(strings.ToUpper(inheritedVerbs(class)))
	x.add(r, e, isLoginView(class))
}

// inheritedVerbs returns the methods that a view class of Django or DRF answers.
func inheritedVerbs(class string) (verbs string) {
	name := ir.LastSegment(class)
	switch generic, isAPI := strings.CutSuffix(name, "APIView"); {
	case isAPI && strings.HasPrefix(class, "rest_framework."):
		for _, part := range [...][2]string{{"List", "get "}, {"Retrieve", "get "}, {"Create", "post "}, {"Update", "put patch "}, {"Destroy", "delete "}} {
			if strings.Contains(generic, part[0]) {
				verbs += part[1]
			}
		}
		return verbs
	case !strings.HasPrefix(class, "django.") || name == "View" || !decorated.IsViewClass(name):
		return ""
	case name == "RedirectView":
		return decorated.Verbs
	case name == "LogoutView":
		return "post"
	case strings.HasSuffix(name, "DeleteView"):
		return "get post delete"
	case wiring.Word("FormView CreateView UpdateView ProcessFormView LoginView PasswordChangeView PasswordResetView PasswordResetConfirmView", strings.TrimPrefix(name, "Base")):
		return "get post put"
	default:
		return "get"
	}
}

// classView registers the methods of a class, given the call of as_view.
func (x *djangoScan) classView(r *wiring.Router, e wiring.Endpoint, class *ir.Decl, asView *eval.Call) {
	if asView.Callee.Kind == eval.Func {
		e.Layers = append(slices.Clip(e.Layers), &wiring.Layer{Site: e.Site, Name: "as_view", Why: "the class makes its view in its own way", Unlisted: true})
	}
	if actions := asView.Arg(0, "actions"); actions.Kind == eval.Map {
		for _, entry := range actions.Entries() {
			x.classMethod(r, e, class, entry.Key.Text, entry.Value.Text, asView)
		}
		return
	}
	var inherited string
	for _, base := range wiring.OutsideAncestors(x.Scan, class) {
		inherited += " " + inheritedVerbs(base)
	}
	found := false
	for verb := range strings.FieldsSeq(decorated.Verbs + " head options") {
		if _, own := x.ClassMethod(class, verb); own || wiring.Word(inherited, verb) {
			found = true
			x.classMethod(r, e, class, verb, verb, asView)
		}
	}
	if !found {
		x.classMethod(r, e, class, "", "dispatch", asView)
	}
}

// classMethod registers the method that answers a verb, or any. The call's named arguments replace the class's attributes.
func (x *djangoScan) classMethod(r *wiring.Router, e wiring.Endpoint, class *ir.Decl, verb, name string, options *eval.Call) {
	if verb != "" {
		e.Methods = []string{strings.ToUpper(verb)}
		if allowed, set := x.option(class, options, "http_method_names"); set && allowed.Proven() && !slices.Contains(wiring.Strings(allowed), verb) {
			return
		}
	}
	w, own := x.ClassMethod(class, name)
	if e.Handler = (wiring.Handler{Name: class.Qualified + "." + name, Class: class, Opaque: verb == ""}); own {
		e.Handler = x.View(w.Inner)
	}
	e.Layers = slices.Concat(e.Layers, x.dispatching(class, options))
	bases := wiring.OutsideAncestors(x.Scan, class)
	isAPI := slices.ContainsFunc(bases, func(base string) bool { return strings.HasPrefix(base, "rest_framework") })
	if isAPI {
		r = drfGroup(r, e.Site)
		e.Layers = append(e.Layers, x.classPermissions(class, verb, name, options)...)
	}
	if name != "dispatch" {
		e.Layers = slices.Concat(e.Layers, x.classDecorators(class, name, w.Inner.Decl), withoutMarkers(w.Layers))
	}
	x.add(r, e, isAPI || slices.ContainsFunc(bases, isLoginView))
}

func (x *djangoScan) option(class *ir.Decl, options *eval.Call, name string) (eval.Value, bool) {
	if v, given := options.Lookup(-1, name); given {
		return v, true
	}
	return x.Attribute(class, name)
}

// decoratorsFor returns what the decorators of one class put round a method.
func (x *djangoScan) decoratorsFor(class *ir.Decl, method string) []*wiring.Layer {
	x.M.Of(class) // its module must have run
	return slices.DeleteFunc(slices.Clone(x.Worn[class]), func(l *wiring.Layer) bool {
		if l.Call != nil && l.Call.Short() == "method_decorator" {
			return l.Call.Arg(1, "name").Text != method
		}
		return method != "dispatch" || l.Effect != policy.Unknown
	})
}

// classDecorators returns decoratorsFor of a class and its ancestors, up to the one that defines the method.
func (x *djangoScan) classDecorators(class *ir.Decl, name string, method *ir.Decl) (layers []*wiring.Layer) {
	for _, ancestor := range x.Ancestors(class) {
		if ancestor.Decl == nil {
			continue
		}
		if layers = append(layers, x.decoratorsFor(ancestor.Decl, name)...); method != nil && method.Parent == ancestor.Decl {
			break
		}
	}
	return layers
}

// dispatching returns what runs in dispatch, in the order of the bases. A mixin after the view class is never reached.
func (x *djangoScan) dispatching(class *ir.Decl, options *eval.Call) (layers []*wiring.Layer) {
	at, doubt := wiring.Site{Path: class.File.Path, Line: int(class.Line)}, ""
	for _, ancestor := range x.Ancestors(class) {
		if ancestor.Decl == nil {
			if layers = append(layers, wiring.Uncertain(x.mixin(at, class, ancestor.Name, options), doubt)...); decorated.IsViewClass(ancestor.Name) {
				break
			}
			continue
		}
		layers = append(layers, wiring.Uncertain(x.decoratorsFor(ancestor.Decl, "dispatch"), doubt)...)
		for _, d := range x.Members(ancestor.Decl, "dispatch") {
			w := x.Undecorate(x.M.Of(d), 0)
			code := &wiring.Layer{Site: at, Name: ancestor.Decl.Name, Code: policy.Code{Fn: w.Inner.BoundTo(x.M.Instance(class)), Style: policy.Handles}}
			layers = append(layers, wiring.Uncertain(append(slices.Clip(w.Layers), code), doubt)...)
			if x.DependOnBody(d); !onlyDispatchesUp(d) {
				doubt = ancestor.Decl.Name + ".dispatch may go round it"
			}
		}
	}
	return layers
}

// onlyDispatchesUp reports whether a dispatch method reaches the handlers through the next base, and in no other way.
func onlyDispatchesUp(d *ir.Decl) (up bool) {
	for _, call := range wiring.CallsWithin(d) {
		callee := call.Kids[0]
		if callee.Kind != ir.Member {
			continue
		}
		isSuper := callee.Kids[0].Kind == ir.Super
		if callee.Text == "dispatch" && !isSuper || wiring.Word(decorated.Verbs, callee.Text) && (isSuper || callee.Kids[0].Text == "self") {
			return false
		}
		up = up || callee.Text == "dispatch"
	}
	return up
}

// mixin returns the layer for a base outside the corpus, unless that is known to check nothing.
func (x *djangoScan) mixin(at wiring.Site, class *ir.Decl, base string, options *eval.Call) []*wiring.Layer {
	l := x.Outside(at, ir.LastSegment(base), base)
	if l.Effect == policy.Passes || wiring.Word("object AccessMixin LoginView LogoutView", l.Name) {
		return nil
	}
	if test := map[string]string{"UserPassesTestMixin": "test_func", "PermissionRequiredMixin": "has_permission"}[l.Name]; test != "" {
		if w, own := x.ClassMethod(class, test); own {
			l.Code, l.Why = policy.Code{Fn: w.Inner, Style: policy.Decides}, ""
		}
	}
	if l.Name == "PermissionRequiredMixin" {
		required, _ := x.option(class, options, "permission_required")
		if l.Requires = wiring.Strings(required); required.Kind == eval.List && len(required.Items()) == 0 {
			l.Uncertain = "it requires no permission"
		}
	}
	return []*wiring.Layer{l}
}
