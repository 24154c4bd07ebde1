package jaxrs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// filter is a request filter of the project.
type filter struct {
	wiring.Layer
	// bindings are the annotations that a resource must all have for it to run.
	bindings []string
	priority int
}

func (a *app) readFilters(marked []string) {
	adds := wiring.CallsIn(a.Scan, marked, "addFilter through")
	for _, n := range adds {
		if slices.ContainsFunc(classesIn(n), func(class *ir.Node) bool {
			return a.declarationOf(class) == nil && wiring.Mentions([]byte(class.ShortName()), "Auth", "Secur", "Shiro", "Keycloak", "Proxy")
		}) {
			a.before = append(a.before, unknown(wiring.At(n), a.Source(n)))
		}
	}
	for _, class := range a.types {
		at := wiring.Site{Path: class.File.Path, Line: int(class.Line)}
		for _, d := range class.Members {
			if n := annotation(d, "ServerRequestFilter RouteFilter"); n != nil {
				a.unread = append(a.unread, unknown(wiring.At(n), d.Name))
			}
		}
		if !a.extends(class, "ContainerRequestFilter AuthFilter") {
			if !class.Is(ir.Abstract) {
				a.readServletFilter(class, adds)
			}
			continue
		}
		heirs := a.heirs(class)
		for _, d := range append([]*ir.Decl{class}, heirs...) {
			if !d.Is(ir.Abstract) && d.Kind == ir.Class && (d == class || !slices.Contains(a.types, d)) {
				a.filters = append(a.filters, a.filterOf(d, at))
			}
		}
	}
	slices.SortStableFunc(a.filters, func(x, y filter) int { return cmp.Compare(x.priority, y.priority) })
}

func (a *app) filterOf(class *ir.Decl, at wiring.Site) filter {
	f := filter{Layer: wiring.Layer{Site: at, Name: class.Name, Why: "its code is not known", Uncertain: a.registration(class)}, priority: 5000}
	for _, d := range wiring.MethodsOf(a.Scan, class) {
		if d.Name == "filter" && len(d.Params) == 1 {
			f.Code, f.Why = policy.Code{Fn: eval.Function(d), Style: policy.Falls}, ""
		}
	}
	if a.configs > 1 {
		f.Uncertain = "it is not known which of several applications has it"
	}
	for _, n := range class.Annotations {
		switch own, name := a.declarationOf(n), n.ShortName(); {
		case own != nil && annotation(own, "NameBinding") != nil:
			f.bindings = append(f.bindings, name)
		case name == "Priority":
			v := wiring.Written(a.Scan, n).Arg(0, "value")
			number, _ := v.Int()
			f.priority = cmp.Or(number, map[string]int{"AUTHENTICATION": 1000, "AUTHORIZATION": 2000, "HEADER_DECORATOR": 3000}[ir.LastSegment(v.Text)], f.priority)
		case own == nil && !wiring.Word("Provider PreMatching Singleton ApplicationScoped RequestScoped Component Named Slf4j SuppressWarnings RequiredArgsConstructor", name):
			f.Uncertain = "@" + name + " may limit it to some resources"
		}
	}
	if annotation(class, "PreMatching") != nil { // it runs before the resource is known
		f.priority, f.bindings = f.priority-1<<20, nil
	}
	return f
}

// layers returns the steps before a handler, given the declaration that has its path.
func (a *app) layers(h wiring.Handler, definition *ir.Decl) (layers []*wiring.Layer) {
	for _, f := range a.filters {
		reach := wiring.EveryRequest
		for _, name := range f.bindings {
			switch has := func(d *ir.Decl) bool { return annotation(d, name) != nil }; {
			case has(h.Class) || has(definition) && has(h.Fn.Decl) || slices.ContainsFunc(a.applications, has):
			case has(definition) || has(h.Fn.Decl) || a.onType(h.Class, name) != nil: // implementations differ on what is inherited
				reach = min(reach, wiring.SomeRequests)
			default:
				reach = wiring.NoRequest
			}
		}
		f.Code.Asked = a.asked(h, definition)
		layers = append(layers, wiring.Narrowed(f.Layer, reach)...)
	}
	return slices.Concat(layers, a.unread, a.annotated(h, definition))
}

// annotated returns the steps for a handler's annotations. One about roles on the method replaces that of the class.
func (a *app) annotated(h wiring.Handler, definition *ir.Decl) (layers []*wiring.Layer) {
	const roles = "RolesAllowed PermitAll DenyAll Authenticated"
	method := h.Fn.Decl
	registered := func(name string) bool {
		why, named := a.named[name]
		return named && why == "" && a.configs <= 1
	}
	_, dropwizard := a.named["AuthDynamicFeature"]
	if n := cmp.Or(annotation(method, roles), annotation(definition, roles), a.onType(h.Class, roles)); n != nil && a.declarationOf(n) == nil {
		l := &wiring.Layer{Site: wiring.At(n), Name: n.ShortName(), Effect: policy.Guards, Requires: wiring.Strings(wiring.Written(a.Scan, n).Args...)}
		switch {
		case l.Name == "PermitAll" && !dropwizard: // to Dropwizard it means any caller who has signed in
			l.Effect = policy.Passes
		case !a.quarkus && !registered("RolesAllowedDynamicFeature") && !registered("AuthDynamicFeature"):
			l.Uncertain = "nothing is seen to enforce it"
		case !slices.Contains(definition.Annotations, n) && !slices.Contains(h.Class.Annotations, n) || definition != method || method.Parent != h.Class && !slices.Contains(method.Annotations, n):
			l.Uncertain = "implementations differ on whether it is inherited"
		}
		layers = append(layers, l)
	}
	for _, p := range definition.Params {
		for _, n := range p.Annotations {
			if n.ShortName() == "Auth" && p.Type != nil && p.Type.ShortName() != "Optional" {
				l := &wiring.Layer{Site: wiring.At(n), Name: "Auth", Effect: policy.Guards}
				if layers = append(layers, l); !registered("AuthDynamicFeature") {
					l.Uncertain = "nothing is seen to enforce it"
				}
			}
		}
	}
	for _, n := range slices.Concat(h.Class.Annotations, method.Annotations) {
		own, name := a.declarationOf(n), n.ShortName()
		if own != nil && annotation(own, "InterceptorBinding") != nil || own == nil && !wiring.Word(roles, name) && !strings.HasPrefix(name, "SecurityRequirement") &&
			wiring.Mentions([]byte(name), "Auth", "Secur", "Permission", "Requires", "Role", "Interceptors") {
			layers = append(layers, unknown(wiring.At(n), name))
		}
	}
	return layers
}

// The values that stand for the results of ResourceInfo's methods.
const (
	resourceMethod = "\x02method"
	resourceClass  = "\x02class"
)

// asked answers what a filter asks of ResourceInfo: how the handler and its class are annotated.
func (a *app) asked(h wiring.Handler, definition *ir.Decl) policy.Asked {
	return func(n *ir.Node, on eval.Value) (eval.Value, bool) {
		if n.Kind != ir.Call || n.Kids[0].Kind != ir.Member || wiring.CalledBy(a.Scan, n) != nil {
			return eval.Value{}, false
		}
		switch name, args := n.ShortName(), n.Args(); {
		case name == "getResourceMethod":
			return eval.Str(resourceMethod), true
		case name == "getResourceClass", name == "getDeclaringClass" && on.Text == resourceMethod && h.Fn.Decl.Parent == h.Class:
			return eval.Str(resourceClass), true
		case name == "getPath" || name == "getRequestURI" || name == "getServletPath" || name == "getPathInfo":
			// Only Jersey's UriInfo is known to give the path without the prefix and the first slash.
			return eval.Value{}, !a.jersey || name != "getPath" || !wiring.Word("getUriInfo uriInfo", n.Kids[0].Kids[0].ShortName())
		case on.Text != resourceMethod && on.Text != resourceClass:
			return eval.Value{}, false
		case !wiring.Word("isAnnotationPresent getAnnotation", name) || len(args) != 1 || args[0].Text != "class":
			return eval.Value{}, true
		default:
			return a.annotationOn(h, definition, on.Text == resourceClass, args[0].Kids[0], name == "getAnnotation"), true
		}
	}
}

// annotationOn tells whether a handler or its class has an annotation. With gets, the answer is an object or null.
func (a *app) annotationOn(h wiring.Handler, definition *ir.Decl, ofClass bool, class *ir.Node, gets bool) eval.Value {
	name := class.ShortName()
	own, inherited := annotation(h.Fn.Decl, name) != nil, annotation(definition, name) != nil
	if ofClass {
		own, inherited = annotation(h.Class, name) != nil, a.onType(h.Class, name) != nil
	}
	if own != inherited {
		return eval.Value{}
	}
	if d := a.declarationOf(class); d != nil && !wiring.Mentions(a.Text(d.File.Path), "RUNTIME") {
		own = false
	}
	switch {
	case !gets:
		return eval.Boolean(own)
	case own:
		return eval.Str("@" + name)
	default:
		return eval.Value{Kind: eval.Null}
	}
}
