package remix

import (
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// configured runs routes.ts, and returns the routes that it exports.
func (a *app) configured(f *ir.File) []*route {
	at := wiring.Site{Path: f.Path, Line: 1}
	m := eval.New(a.Resolver, eval.Host{
		Settings: a.Settings.Stated(),
		Wants:    func(name string) bool { return strings.Contains(name, "react-router") },
		Call:     a.helper,
	})
	return a.routesIn(m.Get(m.Run(f), "default"), at, 0)
}

// helper answers a call of one of the functions that make routes.
func (a *app) helper(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
	at := wiring.At(c.Node)
	text := func(i int) string {
		text, known := c.Arg(i, "").Known()
		if !known && c.Arg(i, "").Kind != eval.Null {
			a.Gap(at, "the path or the file of a route is not known")
			return eval.Hole
		}
		return text
	}
	var children []*route
	if n := len(c.Args); n > 1 && c.Args[n-1].Kind != eval.Map && c.Args[n-1].Kind != eval.String && strings.HasPrefix(c.Name, "@react-router/dev/routes.") {
		children = a.routesIn(c.Args[n-1], at, 0)
	}
	switch c.Name {
	case "@react-router/dev/routes.route":
		return eval.Own(&route{path: wiring.Colons(text(0)), file: path.Join(a.folder, text(1)), children: children}), true
	case "@react-router/dev/routes.index":
		return eval.Own(&route{file: path.Join(a.folder, text(0))}), true
	case "@react-router/dev/routes.layout":
		return eval.Own(&route{file: path.Join(a.folder, text(0)), pathless: true, children: children}), true
	case "@react-router/dev/routes.prefix":
		return listOf(m, prefixed(wiring.Colons(text(0)), children)), true
	case "@react-router/fs-routes.flatRoutes", "react-router-auto-routes.autoRoutes":
		folder, ignored := "routes", []string(nil)
		if len(c.Args) > 0 && (c.Args[0].Kind != eval.Map || c.Args[0].Open()) {
			a.Gap(at, "the options of the routes are not known")
		}
		for _, option := range c.Arg(0, "").Entries() {
			switch name, known := option.Value.Known(); {
			case option.Key.Text == "ignoredRouteFiles":
				ignored = wiring.Strings(option.Value)
			case known && wiring.Word("rootDirectory routesDir", option.Key.Text):
				folder = name
			default:
				a.Gap(at, "the option "+option.Key.Text+" of the routes is not followed")
			}
		}
		routes := a.named(folder, ignored, c.Short() == "autoRoutes")
		if len(routes) == 0 {
			a.Gap(at, "no route is found in the folder "+folder)
		}
		return listOf(m, routes), true
	default:
		return eval.Value{}, false
	}
}

func listOf(m *eval.Machine, routes []*route) eval.Value {
	var items []eval.Value
	for _, r := range routes {
		items = append(items, eval.Own(r))
	}
	return m.List(items...)
}

// prefixed returns copies of routes with a text before their paths. A pathless one hands it on to its children.
func prefixed(prefix string, routes []*route) (copies []*route) {
	fault.Bound()
	for _, r := range routes {
		own := *r
		if own.pathless {
			own.children = prefixed(prefix, r.children)
		} else {
			own.path = prefix + "/" + r.path
		}
		copies = append(copies, &own)
	}
	return copies
}

// routesIn reads a list of routes, which helpers have made or which are written as objects.
func (a *app) routesIn(list eval.Value, at wiring.Site, depth int) (routes []*route) {
	fault.Bound()
	if list.Kind != eval.List || list.Open() || depth > 16 {
		if a.Gap(at, "a list of routes is not all known"); list.Kind != eval.List || depth > 16 {
			return nil
		}
	}
	for _, item := range list.Items() {
		if r, ok := eval.As[*route](item); ok {
			routes = append(routes, r)
			continue
		}
		file, _ := item.Field("file")
		written, hasPath := item.Field("path")
		name, known := file.Known()
		if !known || item.Open() || hasPath && !written.Proven() {
			a.Gap(at, "the path or the file of a route is not known")
			continue
		}
		_, isIndex := item.Field("index")
		r := &route{file: path.Join(a.folder, name), path: wiring.Colons(written.Text), pathless: !hasPath && !isIndex}
		if children, given := item.Field("children"); given {
			r.children = a.routesIn(children, at, depth+1)
		}
		routes = append(routes, r)
	}
	return routes
}
