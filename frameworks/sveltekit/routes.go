// Package sveltekit reads the handle hook, the pages and the form actions of SvelteKit. Its model gives the +server routes.
//
// It imports the engines in routes and internal. What it cannot follow is a gap, or a step of unknown effect.
package sveltekit

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/filed"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Routes is the reader of the framework's routes.
var Routes = &filed.Reader{Name: "sveltekit", Read: read}

func read(a *filed.App) {
	var hooks []*wiring.Layer
	if v, at, ok := a.Exported(filed.Script(a.Scan, a.Base, "src/hooks.server", "src/hooks.server/index"), "handle"); ok {
		hooks = handles(a, v, at, 0)
	}
	if _, at, ok := a.Exported(filed.Script(a.Scan, a.Base, "src/hooks"), "reroute"); ok {
		a.Gap(at, "reroute may serve routes under other paths")
		hooks = wiring.Uncertain(hooks, "reroute may give the route a path that the hook does not expect")
	}
	a.Middleware = func(string) []*wiring.Layer { return hooks }
	for _, file := range a.Marked {
		if strings.HasSuffix(wiring.Stem(file), ".remote") {
			a.Gap(wiring.Site{Path: file, Line: 1}, "remote functions are not followed")
		}
	}
	done := map[string]bool{}
	for _, e := range a.Entries(filed.Folder{Under: []string{"src/routes"}, Named: []string{"+page", "+page@*", "+page.server"}, Groups: true}) {
		if !done[e.Folder()] {
			done[e.Folder()] = true
			addPage(a, e, len(hooks) > 0)
		}
	}
}

// handles returns the steps of a handle hook, or of each one in a sequence.
func handles(a *filed.App, v eval.Value, at wiring.Site, depth int) (layers []*wiring.Layer) {
	fault.Bound()
	c := a.Made(v).From
	if c == nil || c.Name != "@sveltejs/kit/hooks.sequence" || depth > 8 {
		l := a.LayerOf(v, policy.Code{Style: policy.Chains, Continues: "resolve"})
		if l.Path == "" {
			l.Site = at
		}
		return []*wiring.Layer{l}
	}
	for _, arg := range c.Args {
		layers = append(layers, handles(a, arg, at, depth+1)...)
	}
	return append(layers, wiring.Unseen(c)...)
}

// addPage adds the load and the actions of a folder's page. A page for which no code runs on the server is left out.
func addPage(a *filed.App, e filed.Entry, hooked bool) {
	server := filed.Script(a.Scan, path.Dir(e.File), "+page.server")
	layouts := a.Loads(a.Above(e, "+layout.server"), "load")
	if resets(a, e) {
		layouts = wiring.Uncertain(layouts, "the page may leave this layout out")
	}
	if v, at, ok := a.Exported(server, "load"); ok {
		if !awaitsParent(a, a.Made(v)) {
			layouts = wiring.Uncertain(layouts, filed.Skippable)
		}
		a.Add(e, at, "GET", v, layouts)
	} else if hooked || len(layouts) > 0 {
		a.AddView(e, layouts)
	}
	actions, at, ok := a.Exported(server, "actions")
	if actions = a.Made(actions); ok && (actions.Kind != eval.Map || actions.Open()) {
		a.Gap(at, "the form actions of a page are not all known")
	}
	for _, action := range actions.Entries() {
		if n := action.Value.Node; n != nil && n.File() == server {
			at = wiring.At(n)
		}
		for _, endpoint := range a.Add(e, at, "POST", action.Value, nil) {
			endpoint.Handler.Name = server.Path + "?/" + action.Key.Text
		}
	}
}

// resets reports whether a page, or a layout above it, picks its own parent, as +page@(app).svelte does.
func resets(a *filed.App, e filed.Entry) bool {
	return slices.ContainsFunc(a.Under(e.Root), func(file string) bool {
		name, dir := path.Base(file), path.Dir(file)
		return strings.HasPrefix(name, "+page@") && dir == path.Dir(e.File) || strings.HasPrefix(name, "+layout@") && strings.HasPrefix(e.File, dir+"/")
	})
}

// awaitsParent reports whether a load function starts by awaiting parent(), which runs the layouts and throws what they do.
func awaitsParent(a *filed.App, load eval.Value) bool {
	if load.Kind != eval.Func || load.Decl.Body == nil || load.Decl.Body.Kind != ir.Block || len(load.Decl.Body.Kids) == 0 {
		return false
	}
	a.DependOnBody(load.Decl)
	n := load.Decl.Body.Kids[0]
	if n.Kind == ir.Assign {
		n = n.Kids[1]
	}
	return n.Kind == ir.Unary && n.Text == "await" && n.Kids[0].Kind == ir.Call && n.Kids[0].ShortName() == "parent" && wiring.CalledBy(a.Scan, n.Kids[0]) == nil
}
