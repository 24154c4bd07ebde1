package flask

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/decorated"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Flask-RESTX and Flask-RESTful: classes that are added to a namespace, which is added to an Api, which is given an
// application or a blueprint. The three steps may come in any order.

// The methods of an Api or a Namespace that change no route: those that give a decorator, and the others.
const (
	documenting = "doc expect marshal marshal_with marshal_list_with param response header produces vendor errorhandler representation documentation"
	describing  = "model schema_model clone inherit extend parser as_list add_model abort url_for make_response handle_error owns_endpoint"
)

// namespace is a Namespace, or an Api with the namespace that it has of its own.
type namespace struct {
	*wiring.Router
	library    string
	file       *ir.File
	name, path eval.Value
	// decorators wrap each view, from the outermost in. Those of an Api also wrap the views of its namespaces.
	decorators eval.Value
	resources  []*resource
	// apis are those that it was added to.
	apis []membership

	// Of an Api: its prefix, the routers that it was given, and its namespaces.
	isAPI   bool
	prefix  wiring.Path
	targets []*flaskRouter
	members []membership
}

// membership is a namespace in an Api, under a path.
type membership struct {
	api, ns *namespace
	path    wiring.Path
	doubt   *graph.Doubt
}

// resource is a class, and the call that gives it its paths.
type resource struct {
	call   *eval.Call
	class  eval.Value
	paths  []eval.Value
	doubt  *graph.Doubt
	served bool
}

// restLibrary returns the library whose Api or Namespace an outside name is, or "".
func restLibrary(name string) string {
	module, _, _ := strings.Cut(name, ".")
	if !wiring.Word("flask_restx flask_restplus flask_restful", module) || !wiring.Word("Api Namespace", ir.LastSegment(name)) {
		return ""
	}
	return strings.Replace(strings.Replace(module, "restplus", "restx", 1), "_", "-", 1)
}

func optional(c *eval.Call, position int, name string) eval.Value {
	if v, given := c.Lookup(position, name); given || c.Open {
		return v
	}
	return eval.Value{Kind: eval.Null}
}

func (x *flaskScan) newNamespace(c *eval.Call, library string) *namespace {
	return &namespace{
		Router: x.NewRouter(wiring.At(c.Node), wiring.All), library: library, file: c.Node.File(),
		name: c.Arg(0, "name"), path: optional(c, 2, "path"), decorators: optional(c, 3, "decorators"),
	}
}

func (x *flaskScan) newAPI(c *eval.Call, library string) *namespace {
	api := x.newNamespace(c, library)
	api.isAPI, api.name, api.decorators = true, eval.Str(""), optional(c, -1, "decorators")
	if api.prefix = decorated.OptionalPath(c, "prefix", wiring.Angles); len(c.Args) > 1 && library == "flask-restful" {
		api.prefix = wiring.PathOf(c.Args[1], wiring.Angles)
	}
	x.join(membership{api: api, ns: api})
	x.attach(api, c)
	return api
}

// sure returns the doubt about what the present code registers.
func (x *flaskScan) sure() *graph.Doubt {
	if len(x.M.Conditions()) > 0 {
		return x.Doubt.Weaker(graph.Usual.Because("registered only under a condition"))
	}
	return x.Doubt
}

func (x *flaskScan) restCall(ns *namespace, c *eval.Call) (eval.Value, bool) {
	add := func(class eval.Value, paths []eval.Value) {
		r := &resource{call: c, class: class, paths: paths, doubt: x.sure()}
		ns.resources, x.resources = append(ns.resources, r), append(x.resources, r)
		for _, m := range ns.apis {
			x.serve(m, m.api.targets, r)
		}
	}
	switch {
	case c.Name == "route" || c.Name == "resource":
		return x.Now(c, -1, "resource", func(class eval.Value) { add(class, c.Args) })
	case c.Name == "add_resource":
		add(c.Arg(0, "resource"), c.Args[min(1, len(c.Args)):])
	case c.Name == "init_app":
		x.attach(ns, c)
	case c.Name == "namespace":
		inner := x.newNamespace(c, ns.library)
		x.addNamespace(ns, inner, eval.Value{Kind: eval.Null}, x.sure())
		return eval.Own(inner), true
	case c.Name == "add_namespace":
		x.Mount(c, c.Arg(0, "ns"), func(v eval.Value, doubt *graph.Doubt) {
			if inner, ok := eval.As[*namespace](v); ok {
				x.addNamespace(ns, inner, optional(c, 1, "path"), doubt.Weaker(x.sure()))
			}
		})
	case wiring.Word(documenting, c.Name):
		return x.Now(c, -1, "func", func(eval.Value) {})
	case !wiring.Word(describing+" hide deprecated", c.Name):
		x.Other(c)
	}
	return eval.Value{}, true
}

// addNamespace puts a namespace under the path that is given, or else its own, or else its name.
func (x *flaskScan) addNamespace(api, ns *namespace, path eval.Value, doubt *graph.Doubt) {
	for _, other := range []eval.Value{ns.path, ns.name} {
		if path.Kind == eval.Null || path.Kind == eval.String && path.Text == "" {
			path = other
		}
	}
	x.join(membership{api, ns, wiring.Literal("/").Then(wiring.PathOf(path, wiring.Angles), true), doubt})
}

func (x *flaskScan) join(m membership) {
	m.ns.apis, m.api.members = append(m.ns.apis, m), append(m.api.members, m)
	x.serve(m, m.api.targets, m.ns.resources...)
}

// attach gives an Api the application or blueprint that a call names, if it names one.
func (x *flaskScan) attach(api *namespace, c *eval.Call) {
	if app := optional(c, 0, "app"); app.Kind != eval.Null {
		x.Mount(c, app, func(v eval.Value, doubt *graph.Doubt) {
			if target, ok := eval.As[*flaskRouter](v); ok {
				api.targets = append(api.targets, target)
				for _, m := range api.members {
					m.doubt = m.doubt.Weaker(doubt)
					x.serve(m, []*flaskRouter{target}, m.ns.resources...)
				}
			}
		})
	}
}

func (x *flaskScan) serve(m membership, targets []*flaskRouter, resources ...*resource) {
	for _, target := range targets {
		for _, r := range resources {
			r.served = true
			x.addResource(m, target, r)
		}
	}
}

func (x *flaskScan) addResource(m membership, target *flaskRouter, r *resource) {
	w, at := x.Undecorate(r.class, 0), wiring.At(r.call.Node)
	if w.Inner.Kind != eval.Class || r.call.Open {
		x.Gap(at, "a resource or its paths are not known, or are outside the corpus")
		return
	}
	class := w.Inner.Decl
	e := wiring.Endpoint{Site: at, Doubt: r.doubt.Weaker(m.doubt), Layers: x.wrapping(m.api.decorators, class)}
	if !m.ns.isAPI {
		e.Layers = append(e.Layers, x.wrapping(m.ns.decorators, class)...)
	}
	if e.Layers = append(e.Layers, w.Layers...); x.changesDecorators(r.call.Node.File()) || x.changesDecorators(m.api.file) {
		e.Layers = append(e.Layers, &wiring.Layer{Site: at, Name: "decorators", Why: "a list of decorators may be changed after it is made"})
	}
	for _, base := range wiring.OutsideAncestors(x.Scan, class) {
		if !wiring.Word("Resource MethodView object ABC Generic", ir.LastSegment(base)) {
			x.Gap(at, "a resource may inherit methods from "+base)
		}
	}
	_, listed := r.call.Lookup(-1, "methods")
	e.Methods, e.Handler.Endpoint = wiring.MethodsOrGet(&e, r.call, -1, "methods"), endpointName(m.ns, r.call, class)
	group := &flaskRouter{Router: target.Group(at, wiring.Path{})}
	group.Framework = m.api.library
	for _, path := range r.paths {
		e.Path = m.api.prefix.Then(m.path, true).Then(wiring.PathOf(path, wiring.Angles), true)
		x.classView(group, e, class, listed)
	}
	target.endpoints = append(target.endpoints, group.endpoints...)
}

// changesDecorators reports whether a file writes to an object's list of decorators.
func (x *flaskScan) changesDecorators(f *ir.File) (changes bool) {
	if wiring.Mentions(x.Text(f.Path), "decorators =", "decorators +=", "decorators.") {
		f.Walk(func(n *ir.Node) bool {
			changes = changes || n.Kind == ir.Member && wiring.Word("decorators method_decorators", n.Text) && decorated.IsChanged(n)
			return !changes
		})
	}
	return changes
}

// endpointName returns the name that request.endpoint has for a resource, without that of its blueprint.
func endpointName(ns *namespace, c *eval.Call, class *ir.Decl) string {
	if v := optional(c, -1, "endpoint"); v.Kind != eval.Null {
		name, _ := v.Known()
		return name
	}
	if ns.library == "flask-restful" {
		return strings.ToLower(class.Name)
	}
	var name []rune
	if !ns.isAPI {
		name = []rune(cmp.Or(ns.name.Text, eval.Hole) + "_")
	}
	letters := []rune(class.Name)
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && (!unicode.IsUpper(letters[i-1]) && letters[i-1] != '_' || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			name = append(name, '_')
		}
		name = append(name, unicode.ToLower(letter))
	}
	return string(name)
}

// methodDecorators returns the layers that a resource puts round one of its methods. They are a list, or a list for each method.
func (x *flaskScan) methodDecorators(class *ir.Decl, verb string) []*wiring.Layer {
	list, set := x.Attribute(class, "method_decorators")
	if list.Kind == eval.Map && !list.Open() {
		list, set = list.Field(verb)
	} else if list.Kind == eval.Map {
		list = eval.Value{Node: list.Node}
	}
	if !set {
		return nil
	}
	return x.wrapping(list, class)
}

// wrapping returns the layers of a list of decorators, of which the last is outermost.
func (x *flaskScan) wrapping(decorators eval.Value, class *ir.Decl) []*wiring.Layer {
	layers := wiring.EachLayer(decorators, func(v eval.Value) []*wiring.Layer {
		own := slices.Clone(x.Applied(v, decorators.Node, x.AnyMethod(class), 0))
		slices.Reverse(own)
		return own
	})
	slices.Reverse(layers)
	return layers
}
