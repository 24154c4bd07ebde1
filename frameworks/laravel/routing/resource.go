package routing

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/routes/callable"
	"github.com/sworn-index/sworn/routes/wiring"
)

// laravelResource is the routes of a resource controller, which are made once all its options are known.
type laravelResource struct {
	at               wiring.Site
	group            laravelGroup
	name, controller eval.Value
	// actions lists those that it has by default, as words.
	actions            string
	singleton, shallow bool
	only, except       []string
	parameters         map[string]string
	middleware         map[string][]*wiring.Layer // by action; "" for those that have none of their own
	without            map[string][]eval.Value    // by action; "" for all
}

func (r *laravelRegistrar) resource(a *laravelApp, kind string, at wiring.Site, name, controller, options eval.Value) *laravelResource {
	rest := *r
	rest.middleware = nil // it becomes an option of the resource, which a later call replaces
	res := &laravelResource{
		middleware: map[string][]*wiring.Layer{},
		at:         at, group: rest.open(a, at), name: name, controller: controller, singleton: strings.HasSuffix(kind, "ingleton"),
		actions: "index create store show edit update destroy", parameters: map[string]string{}, without: map[string][]eval.Value{},
	}
	res.group.router = res.group.router.Group(at, wiring.Path{})
	if res.singleton {
		res.actions = "show edit update"
	}
	if strings.HasPrefix(kind, "api") {
		res.except = []string{"create", "edit"}
	}
	for _, e := range options.Entries() {
		res.option(a, e.Key.Text, []eval.Value{e.Value})
	}
	if len(r.middleware) > 0 {
		res.middleware[""] = a.layers(at, r.middleware...)
	}
	a.resources = append(a.resources, res)
	return res
}

func (r *laravelResource) call(a *laravelApp, c *eval.Call) eval.Value {
	r.option(a, c.Name, c.Args)
	return c.Receiver
}

func (r *laravelResource) option(a *laravelApp, name string, args []eval.Value) {
	c := &eval.Call{Args: args}
	r.group.where = slices.Concat(r.group.where, constraints(strings.Replace(name, "wheres", "where", 1), args))
	switch name {
	case "only":
		r.only = wiring.Strings(args...)
	case "except":
		r.except = append(r.except, wiring.Strings(args...)...)
	case "parameters":
		for _, e := range c.Arg(0, "").Entries() {
			r.parameters[e.Key.Text] = e.Value.Text
		}
	case "parameter":
		r.parameters[c.Arg(0, "").Text] = c.Arg(1, "").Text
	case "shallow":
		r.shallow = c.Arg(0, "").Text != "false"
	case "creatable":
		r.actions += " create store destroy"
	case "destroyable":
		r.actions += " destroy"
	case "middleware": // unlike a route's, it replaces what an earlier call gave
		layers := a.layers(r.at, c.Arg(0, ""))
		for action, own := range r.middleware {
			r.middleware[action] = slices.Concat(own, layers)
		}
		r.middleware[""] = layers
	case "middlewareFor":
		for _, action := range wiring.Strings(c.Arg(0, "")) {
			r.middleware[action] = slices.Concat(r.middleware[""], a.layers(r.at, c.Arg(1, "")))
		}
	case "withoutMiddleware", "excluded_middleware":
		r.without[""] = append(r.without[""], args...)
	case "withoutMiddlewareFor":
		for _, action := range wiring.Strings(c.Arg(0, "")) {
			r.without[action] = append(r.without[action], c.Arg(1, ""))
		}
	}
}

func (r *laravelResource) parameter(name string) string {
	if own, ok := r.parameters[name]; ok {
		return wiring.Braces("{" + strings.ReplaceAll(own, "-", "_") + "}")
	}
	return "{" + strings.ReplaceAll(singular(name), "-", "_") + "}"
}

// paths returns the path of the collection and that of one member, given the resource's name.
func (r *laravelResource) paths(name string) (collection, member string) {
	at := strings.LastIndexByte(name, '/') + 1
	prefix, names := wiring.Braces(name[:at]), strings.Split(name[at:], ".")
	collection = prefix
	last := names[len(names)-1]
	for _, parent := range names[:len(names)-1] {
		collection += parent + "/" + r.parameter(parent) + "/"
	}
	switch collection += last; {
	case r.singleton:
		return collection, collection
	case r.shallow:
		return collection, prefix + last + "/" + r.parameter(last)
	default:
		return collection, collection + "/" + r.parameter(last)
	}
}

func (r *laravelResource) expand(a *laravelApp) {
	for _, action := range [...]struct {
		name, methods, suffix string
		member                bool
	}{
		{"index", "GET", "", false}, {"create", "GET", "/create", false}, {"store", "POST", "", false}, {"show", "GET", "", true},
		{"edit", "GET", "/edit", true}, {"update", "PUT PATCH", "", true}, {"destroy", "DELETE", "", true},
	} {
		if !wiring.Word(r.actions, action.name) || r.only != nil && !slices.Contains(r.only, action.name) || slices.Contains(r.except, action.name) {
			continue
		}
		e := &wiring.Endpoint{Site: r.at, Methods: strings.Fields(action.methods), Without: a.excluding(slices.Concat(r.without[""], r.without[action.name]))}
		e.Path = wiring.PathOf(r.name, func(name string) string {
			collection, member := r.paths(strings.Trim(name, "/"))
			if action.member {
				return member + action.suffix
			}
			return collection + action.suffix
		})
		if e.Handler = a.HandlerOf(r.controller); r.controller.Kind == eval.String {
			e.Handler = callable.Action(a.Scan, r.at.Path, a.controllerName(r.group, r.controller.Text), action.name)
		}
		layers, own := r.middleware[action.name]
		if !own {
			layers = r.middleware[""]
		}
		e.Layers, e.Path.Limits = slices.Clip(layers), wiring.LimitsIn(strings.Join(e.Path.Options, "/"))
		a.routes = append(a.routes, &laravelRoute{Endpoint: r.group.router.Add(e), group: r.group})
	}
}

// singular undoes the regular English plurals, and the irregular ones that name resources.
func singular(word string) string {
	for _, rule := range [...][2]string{
		{"people", "person"}, {"children", "child"}, {"women", "woman"}, {"movies", "movie"}, {"cookies", "cookie"}, {"series", "series"}, {"species", "species"},
		{"news", "news"}, {"media", "medium"}, {"criteria", "criterion"}, {"indices", "index"}, {"matrices", "matrix"}, {"analyses", "analysis"}, {"quizzes", "quiz"},
		{"statuses", "status"}, {"aliases", "alias"}, {"buses", "bus"}, {"campuses", "campus"}, {"bonuses", "bonus"}, {"caches", "cache"}, {"heroes", "hero"},
		{"leaves", "leaf"}, {"lves", "lf"}, {"knives", "knife"}, {"menus", "menu"}, {"skus", "sku"}, {"apis", "api"}, {"wikis", "wiki"}, {"alias", "alias"},
		{"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"}, {"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"s", ""},
	} {
		if stem, ok := strings.CutSuffix(word, rule[0]); ok {
			return stem + rule[1]
		}
	}
	return word
}
