// Package nuxt reads the server middleware of Nuxt, and the names that its server imports by itself. Its model gives the routes.
//
// It imports the engines in routes and internal. What it cannot follow is a gap, or a step of unknown effect.
package nuxt

import (
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/routes/filed"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Routes is the reader of the framework's routes.
var Routes = &filed.Reader{Name: "nuxt", Read: read}

func read(a *filed.App) {
	layers := modules(a)
	for _, e := range a.Entries(filed.Folder{Under: []string{"server/plugins"}}) {
		if filed.IsScript(e.File) && wiring.Mentions(a.Text(e.File), "h3App", ".router.", `'request'`, `"request"`) {
			layers = append(layers, &wiring.Layer{Site: wiring.Site{Path: e.File, Line: 1}, Name: wiring.Stem(e.File), Unlisted: true, Why: "a plugin hooks into requests, and is not followed"})
		}
	}
	for _, e := range a.Entries(filed.Folder{Under: []string{"server/middleware"}}) { // in the order of their names
		if v, at, ok := a.Exported(a.Code(e), "default"); ok {
			layers = append(layers, a.Steps(v, policy.Code{Style: policy.Answers}, wiring.Stem(e.File), at)...)
		}
	}
	for _, e := range a.Entries(filed.Folder{Under: []string{"layers", "modules"}}) {
		if at := (wiring.Site{Path: e.File, Line: 1}); filed.IsScript(e.File) &&
			(strings.Contains(e.File[len(e.Root):], "/server/middleware/") || wiring.Mentions(a.Text(e.File), "addServerHandler(")) {
			a.Gap(at, "the routes of a layer or module are not followed")
			layers = append(layers, &wiring.Layer{Site: at, Name: wiring.Stem(e.File), Unlisted: true, Why: "the middleware of a layer or module is not followed"})
		} else if strings.Contains(e.File[len(e.Root):], "/server/api/") || strings.Contains(e.File[len(e.Root):], "/server/routes/") {
			a.Gap(at, "the routes of a layer or module are not followed")
		}
	}
	a.Middleware = func(string) []*wiring.Layer { return layers }
}

// modules returns a step for each module or base layer of the configuration that is not known to refuse nobody.
func modules(a *filed.App) (layers []*wiring.Layer) {
	for _, n := range a.Setting("defineNuxtConfig.modules", "defineNuxtConfig.extends") {
		wiring.Each(a.M.Value(n), func(v eval.Value) {
			if v.Kind != eval.String && v.Kind != eval.Unknown || v.Node != nil && v.Node.Up != nil && v.Node.Up.Kind == ir.Pair && v.Node.Up != n.Up {
				return // an option of a module
			}
			name, known := v.Known()
			if !known {
				name = a.Source(n)
			}
			if l := a.Outside(wiring.At(n), name, name); l.Effect != policy.Passes {
				l.Unlisted, l.Why, layers = true, "a module may add middleware", append(layers, l)
			}
		})
	}
	return layers
}

// AutoImports tells the resolver of the exports of server/utils and shared/utils, which the server's files use without importing them.
var AutoImports = &resolve.Library{Language: ir.TypeScript, Marks: utilities, Global: autoImported}

const utilityMark = "nuxt:utility:"

// utilities marks a file of those folders with the name of each export. A default export goes by the file's name.
func utilities(f *ir.File) (words []string) {
	if strings.Contains("/"+f.Path, "/server/utils/") || strings.HasSuffix("/"+path.Dir(f.Path), "/shared/utils") {
		for _, export := range f.Exports {
			if export.Name == "default" {
				export.Name = wiring.Stem(f.Path)
			}
			words = append(words, utilityMark+export.Name)
		}
	}
	return words
}

func autoImported(r *resolve.Resolver, from *ir.File, name string) (resolve.Value, bool) {
	base, _, inServer := strings.Cut("/"+from.Path, "/server/")
	if !inServer {
		return resolve.Value{}, false
	}
	var options []resolve.Value
	for _, file := range r.Marked(utilityMark + name) {
		if !strings.HasPrefix("/"+file, base+"/server/") && !strings.HasPrefix("/"+file, base+"/shared/") || !isApplication(r, base) {
			continue
		}
		nodes := r.Exports(r.File(file), name)
		if len(nodes) == 0 {
			nodes = r.Exports(r.File(file), "default")
		}
		for _, n := range nodes {
			options = append(options, r.Value(n))
		}
	}
	return r.Join(options...), len(options) > 0
}

// isApplication reports whether a folder, or the one above it, has Nuxt's configuration.
func isApplication(r *resolve.Resolver, folder string) bool {
	for _, name := range []string{"nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs", "../nuxt.config.ts", "../nuxt.config.js"} {
		if r.Has(path.Join("."+folder, name)) {
			return true
		}
	}
	return false
}
