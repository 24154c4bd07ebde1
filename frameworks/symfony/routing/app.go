// Package routing reads Symfony's routes and access rules, from its configuration and attributes.
//
// It imports the engines in routes and internal. What it cannot follow is a gap, or a step of unknown effect.
package routing

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/callable"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Routes is the reader of the framework's routes.
var Routes = &wiring.Framework{
	Names: []string{"symfony"}, Language: ir.PHP, Configured: true,
	Signs: []string{"Route(", "RoutingConfigurator", "controller"},
	Marks: func(path string, text []byte, f *ir.File) bool {
		if f != nil {
			return wiring.Mentions(text, `Symfony\Component\Routing\A`) && wiring.Mentions(text, "Route(") || symfonyBase(path) != "" && wiring.Mentions(text, "RoutingConfigurator")
		}
		return wiring.IsYAML(path) && symfonyBase(path) != "" && wiring.Mentions(text, "resource:", "controller")
	},
	Find: findSymfonyRoutes,
}

// symfonyBase returns the folder of the application whose kernel loads a file of routes, or "".
func symfonyBase(file string) string {
	dir, name := path.Dir(file), strings.TrimSuffix(path.Base(file), path.Ext(file))
	if path.Base(dir) == "routes" {
		dir, name = path.Dir(dir), "routes"
	}
	if path.Base(dir) != "config" || name != "routes" && name != "routing" || strings.HasSuffix(dir, "Resources/config") {
		return ""
	}
	return path.Dir(dir)
}

type symfonyApp struct {
	*wiring.Scan
	root   *wiring.Router
	access *accessControl
	// annotated lists the files with Route attributes, and imported those that the configuration has loaded.
	annotated []string
	imported  map[string]bool
	loading   []string
	// base is the folder of the application that is being read, and named holds its routes so far.
	base  string
	named []symfonyRoute
}

// symfonyRoute is what one name stands for. A later route of that name replaces it.
type symfonyRoute struct {
	base, name string
	priority   int
	endpoints  []*wiring.Endpoint
}

// symfonyImport is what an import adds to the routes under it.
type symfonyImport struct {
	prefix  wiring.Path
	names   string
	methods []string
	doubt   *graph.Doubt
	// requirements constrain parameters. Narrow is set by a host or a condition.
	requirements []eval.Entry
	narrow       bool
	priority     int
}

func findSymfonyRoutes(s *wiring.Scan, marked []string) {
	a := &symfonyApp{Scan: s, root: s.NewRouter(wiring.Site{Path: marked[0]}, wiring.All), imported: map[string]bool{}}
	a.root.Served, s.Deciders = true, voters(s)
	a.annotated = slices.DeleteFunc(slices.Clone(marked), func(p string) bool { return symfonyBase(p) != "" })
	a.read(marked)
	slices.SortStableFunc(a.named, func(x, y symfonyRoute) int { return y.priority - x.priority })
	apps := map[string]*wiring.Router{}
	for _, r := range a.named {
		if apps[r.base] == nil {
			apps[r.base] = a.root.Group(wiring.Site{Path: r.base}, wiring.Path{})
			apps[r.base].Precedence = wiring.InOrder
		}
		for _, e := range r.endpoints {
			apps[r.base].Add(e)
		}
	}
}

func (a *symfonyApp) read(marked []string) {
	s := a.Scan
	// The kernel loads the folder of routes before the file.
	inFolder := func(p string) bool { return path.Base(path.Dir(p)) == "routes" }
	first := slices.DeleteFunc(slices.Clone(marked), func(p string) bool { return !inFolder(p) })
	for _, p := range append(first, slices.DeleteFunc(slices.Clone(marked), inFolder)...) {
		switch base := symfonyBase(p); {
		case base == "":
		case wiring.IsYAML(p):
			a.base, a.access = base, readAccessControl(s, base)
			a.load(p, symfonyImport{})
		default:
			s.Gap(wiring.Site{Path: p, Line: 1}, "routes that are configured in PHP are not followed")
		}
	}
	if len(a.imported) > 0 && !slices.ContainsFunc(marked, func(p string) bool { return symfonyBase(p) != "" && !wiring.IsYAML(p) }) {
		for _, p := range a.annotated {
			if !a.imported[p] {
				s.Gap(wiring.Site{Path: p, Line: 1}, "no configuration is seen to import this controller")
			}
		}
		return
	}
	for _, p := range a.annotated {
		if base, _, _ := strings.Cut("./"+p, "/src/"); !a.imported[p] {
			a.access = readAccessControl(s, path.Clean(base))
			a.readAttributes(p, symfonyImport{doubt: graph.Usual.Because("no configuration is seen to import its controller")})
		}
	}
}

// readYAML returns the root of a YAML file, or nil.
func readYAML(s *wiring.Scan, file string) *yaml.Node {
	var document yaml.Node
	if err := yaml.Unmarshal(s.Text(file), &document); err != nil {
		s.Gap(wiring.Site{Path: file, Line: 1}, "a configuration file is not valid YAML")
	}
	if len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

// yamlAt returns what mappings hold under a chain of keys, or an empty node.
func yamlAt(n *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		var found *yaml.Node
		for i := 0; n != nil && n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
			if n.Content[i].Value == key {
				found = cmp.Or(n.Content[i+1].Alias, n.Content[i+1])
			}
		}
		n = found
	}
	return cmp.Or(n, &yaml.Node{})
}

// yamlTexts returns a scalar, the items of a sequence, or the values of a mapping.
func yamlTexts(n *yaml.Node) (texts []string) {
	if n.Kind == yaml.ScalarNode && n.Tag != "!!null" {
		return []string{n.Value}
	}
	for i, item := range n.Content {
		if n.Kind != yaml.MappingNode || i%2 == 1 {
			texts = append(texts, item.Value)
		}
	}
	return texts
}

// yamlPath reads a path, or one for each locale. A %parameter% in it is not known.
func yamlPath(n *yaml.Node) (p wiring.Path) {
	for _, text := range yamlTexts(n) {
		p.Options, p.Limits = append(p.Options, wiring.Braces(withoutParameters(text, eval.Hole))), wiring.LimitsIn(text)
	}
	return p
}

func withoutParameters(text, instead string) string {
	parts := strings.Split(text, "%")
	for i := 1; i+1 < len(parts); i += 2 {
		parts[i] = instead
	}
	return strings.Join(parts, "")
}

func yamlMethods(n *yaml.Node) []string {
	methods, _ := wiring.Methods(eval.Str(strings.Join(yamlTexts(n), "|")))
	return methods
}

func (a *symfonyApp) load(file string, in symfonyImport) {
	if slices.Contains(a.loading, file) || len(a.loading) > 8 {
		return
	}
	a.loading = append(a.loading, file)
	a.loadEntries(file, readYAML(a.Scan, file), in)
	a.loading = a.loading[:len(a.loading)-1]
}

func (a *symfonyApp) loadEntries(file string, entries *yaml.Node, in symfonyImport) {
	fault.Bound()
	for i := 0; entries != nil && entries.Kind == yaml.MappingNode && i+1 < len(entries.Content); i += 2 {
		name, entry, own := entries.Content[i], entries.Content[i+1], in
		at := wiring.Site{Path: file, Line: name.Line}
		if methods := yamlMethods(yamlAt(entry, "methods")); methods != nil && in.methods == nil {
			own.methods = methods
		}
		own.narrow = in.narrow || yamlAt(entry, "host").Kind != 0 || yamlAt(entry, "condition").Kind != 0
		for pair := range slices.Chunk(yamlAt(entry, "requirements").Content, 2) {
			own.requirements = append(slices.Clip(own.requirements), eval.Entry{Key: eval.Str(pair[0].Value), Value: eval.Str(withoutParameters(pair[len(pair)-1].Value, eval.Hole))})
		}
		if environment, ok := strings.CutPrefix(name.Value, "when@"); ok {
			own.doubt = graph.Usual.Because("registered only in the " + environment + " environment")
			a.loadEntries(file, entry, own)
		} else if resource := cmp.Or(yamlAt(entry, "resource", "path").Value, yamlAt(entry, "resource").Value); resource != "" {
			own.prefix = in.prefix.Then(yamlPath(yamlAt(entry, "prefix")), false)
			own.names += yamlAt(entry, "name_prefix").Value
			a.importResource(at, resource, own)
		} else if pattern := yamlPath(yamlAt(entry, "path")); len(pattern.Options) > 0 {
			handler := wiring.Handler{Name: "none"} // the firewall answers it
			if controller := cmp.Or(yamlAt(entry, "controller").Value, yamlAt(entry, "defaults", "_controller").Value); controller != "" {
				handler = callable.Handler(a.Scan, file, eval.Str(controller), "::")
			}
			a.add(at, own, name.Value, pattern, own.methods, handler)
		}
	}
}

func (a *symfonyApp) importResource(at wiring.Site, resource string, in symfonyImport) {
	target, found := path.Join(path.Dir(at.Path), resource), false
	matches := func(file string) bool {
		globbed, _ := doublestar.Match(target, file)
		return globbed || strings.HasPrefix(file, target+"/") || resource == "routing.controllers" && !wiring.IsYAML(file)
	}
	for _, file := range a.annotated {
		if class := callable.Decl(a.Scan, resource, true); matches(file) || class != nil && class.File.Path == file {
			found, a.imported[file] = true, true
			a.readAttributes(file, in)
		}
	}
	folder, _ := doublestar.SplitPattern(target)
	for _, file := range a.Under(strings.TrimPrefix(folder, ".")) {
		if found = found || matches(file) && strings.HasPrefix(file, target+"/"); wiring.IsYAML(file) && matches(file) {
			found = true
			a.load(file, in)
		}
	}
	if !found && in.doubt == nil {
		a.Gap(at, "routes are imported from a bundle, a loader or a file that is not read")
	}
}

func (a *symfonyApp) add(at wiring.Site, in symfonyImport, name string, pattern wiring.Path, methods []string, handler wiring.Handler) {
	if in.methods != nil {
		methods = in.methods
	}
	if methods, _ = wiring.Methods(eval.Str(strings.Join(methods, "|"))); len(methods) == 0 {
		methods = []string{wiring.Any}
	}
	full, route := in.prefix.Then(pattern, false), symfonyRoute{base: a.base, name: in.names + name, priority: in.priority}
	limits := maps.Clone(full.Limits)
	for _, e := range in.requirements {
		if e.Key.Kind != eval.String {
			clear(limits)
		}
		limits.Set(e.Key.Text, e.Value)
	}
	for _, method := range methods {
		for _, text := range full.Options {
			route.endpoints = append(route.endpoints, &wiring.Endpoint{
				Site: at, Methods: []string{method}, Path: wiring.Path{Options: []string{text}, Limits: limits}, Narrow: in.narrow,
				Handler: handler, Doubt: in.doubt.Weaker(full.Doubt),
				Layers: slices.Concat(a.access.layers(method, wiring.Display(text)), a.granted(handler, method)),
			})
		}
	}
	if in.doubt == nil && !strings.Contains(route.name, eval.Hole) {
		a.named = slices.DeleteFunc(a.named, func(have symfonyRoute) bool { return have.base == route.base && have.name == route.name })
	}
	a.named = append(a.named, route)
}
