package fastify

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Files that are loaded by their place: by @fastify/autoload, and by the command "fastify start".

// loader is one use of @fastify/autoload.
type loader struct {
	*instance
	at      *ir.Node
	options eval.Value
}

// readOptions are those that the loader follows, or that do not bear on routes.
const readOptions = "dir options autoHooks cascadeHooks overwriteHooks routeParams dirNameRoutePrefix encapsulate maxDepth forceESM prefix"

func (in *instance) autoload(at *ir.Node, options eval.Value) {
	dir, _ := modelled.Option(options, "dir").Known()
	folder, inside := strings.CutPrefix(path.Clean(dir), eval.Root+"/")
	if !inside || len(in.s.Under(folder)) == 0 {
		in.s.Gap(wiring.At(at), "the folder that plugins are loaded from is not known")
		in.doubt(at, "autoload", "a plugin that is not known may add hooks")
		return
	}
	l := &loader{in, at, options}
	unread := options.Open() || slices.ContainsFunc(options.Entries(), func(e eval.Entry) bool {
		return !wiring.Word(readOptions, e.Key.Text) || !wiring.Word("dir options prefix", e.Key.Text) && (e.When != nil || e.Value.Likely || e.Value.Kind != eval.Bool && e.Value.Kind != eval.Number)
	})
	if !unread {
		l.folder(folder, "", nil)
		return
	}
	in.s.Gap(wiring.At(at), "an option that picks the files to load, or their prefixes, is not followed")
	in.s.M.Under(eval.Condition{}, func() { l.folder(folder, "", nil) })
}

func (l *loader) is(option, value string) bool {
	return modelled.Option(l.options, option).Text == value
}

func isScript(name string) bool {
	return wiring.Word(".js .cjs .mjs .ts .cts .mts", path.Ext(name)) && !strings.HasSuffix(name, ".d.ts")
}

// list returns the scripts and the folders that lie directly in a folder, and the script that holds its hooks.
func (l *loader) list(folder string) (scripts, folders []string, hooks string) {
	for _, file := range l.s.Under(folder) {
		name, _, deeper := strings.Cut(strings.TrimPrefix(file, folder+"/"), "/")
		switch stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name))); {
		case deeper:
			folders = append(folders, name)
		case !isScript(name):
		case wiring.Word("autohooks auto_hooks", strings.TrimLeft(stem, "_.")):
			hooks = file
		default:
			scripts = append(scripts, file)
		}
	}
	if at := slices.IndexFunc(scripts, func(file string) bool {
		return strings.HasPrefix(path.Base(file), "index.") && strings.Count(path.Base(file), ".") == 1
	}); at >= 0 {
		scripts = scripts[at : at+1]
	}
	return scripts, slices.Compact(folders), hooks
}

// folder loads a folder's plugins behind its hooks, and then the folders in it. Below is its path from the first folder.
func (l *loader) folder(folder, below string, hooks []string) {
	fault.Bound()
	scripts, folders, own := l.list(folder)
	if own != "" && l.is("autoHooks", "true") {
		if hooks = append(slices.Clip(hooks), own); l.is("overwriteHooks", "true") {
			hooks = []string{own}
		}
	}
	on := l.instance
	if len(hooks) > 0 {
		on = l.child(l.at, wiring.Path{})
	}
	for _, file := range hooks {
		l.queue(func() {
			on.run(l.at, eval.Own(&shared{fn: l.module(file)}), eval.Value{Kind: eval.Null}, wiring.Path{})
		})
	}
	for _, file := range scripts {
		l.queue(func() { l.script(on, file, below) })
	}
	if !l.is("cascadeHooks", "true") {
		hooks = nil
	}
	if most, limited := modelled.Option(l.options, "maxDepth").Int(); !limited || strings.Count(below, "/") < most {
		for _, name := range folders {
			l.folder(folder+"/"+name, below+"/"+name, hooks)
		}
	}
}

func (l *loader) module(file string) eval.Value {
	if f := l.s.File(file); f != nil {
		return l.s.M.Run(f)
	}
	return eval.Value{}
}

// setting returns what a file exports under a name, or sets on its plugin; or null.
func (l *loader) setting(f *ir.File, name string) eval.Value {
	v := eval.Value{Kind: eval.Null}
	if len(l.s.Exports(f, name)) > 0 {
		v = l.s.M.Get(l.s.M.Run(f), name)
	}
	l.s.DependOn(f)
	f.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Assign && n.Kids[0].Kind == ir.Member && n.Kids[0].Text == name {
			v = l.s.M.Value(n.Kids[1])
		}
		return true
	})
	return v
}

func (l *loader) script(on *instance, file, below string) {
	f, plugin := l.s.File(file), l.module(file)
	if f == nil {
		l.s.Gap(wiring.Site{Path: file, Line: 1}, "a file that is loaded as a plugin was not read")
		return
	}
	if plugin.Kind == eval.Module && len(l.s.Exports(f, "default")) == 0 || l.setting(f, "autoload").Text == "false" {
		return
	}
	plugin = defaultOf(l.s, plugin)
	options, config := modelled.Option(l.options, "options"), l.setting(f, "autoConfig")
	prefix := l.prefix(f, below, options, config)
	if config.Kind == eval.Map && len(options.Entries()) == 0 {
		options = config
	} else if config.Kind != eval.Null {
		options = eval.Value{}
	}
	switch _, isRoute := plugin.Field("method"); {
	case isRoute:
		on.child(l.at, prefix).route(&eval.Call{Node: plugin.Node, Args: []eval.Value{plugin}})
	case plugin.Kind == eval.Map || plugin.Kind == eval.List: // no plugin, so it is passed over
	case l.is("encapsulate", "false") && plugin.Kind == eval.Func:
		on.run(l.at, eval.Own(&shared{fn: plugin}), options, prefix)
	default:
		on.run(l.at, plugin, options, prefix)
	}
}

// prefix returns that of a file's routes: the one in its options, and then its own or that of its folder.
func (l *loader) prefix(f *ir.File, below string, options, config eval.Value) (prefix wiring.Path) {
	if v := l.setting(f, "prefixOverride"); v.Kind != eval.Null {
		return l.Path(v)
	}
	v := modelled.Option(options, "prefix")
	if v.Kind == eval.Null {
		v = modelled.Option(config, "prefix")
	}
	if v.Kind == eval.Unknown && options.Kind == eval.Map { // the options of another plugin are spread into these
		prefix.Doubt = graph.Likely.Because("options that are not known may give it a prefix")
	} else if v.Kind != eval.Null {
		prefix = l.Path(v)
	}
	if own := l.setting(f, "autoPrefix"); own.Kind != eval.Null {
		return prefix.Then(l.Path(own), false)
	}
	if l.is("dirNameRoutePrefix", "false") {
		below = ""
	} else if l.is("routeParams", "true") && strings.Contains(below, "__") {
		below = strings.ReplaceAll(below, "__", ":")
	} else if l.is("routeParams", "true") {
		below = strings.ReplaceAll(below, "/_", "/:")
	}
	return prefix.Then(l.Path(eval.Str(below)), false)
}

// Launcher finds the plugins that a script in package.json serves with "fastify start".
var Launcher = modelled.Launcher{Library: "fastify", Find: func(s *modelled.Scan, marked []string) (programs []func()) {
	seen := map[string]bool{}
	for _, file := range marked {
		for folder := path.Dir(file); !seen[folder]; folder = path.Dir(folder) {
			seen[folder] = true
			if manifest := path.Join(folder, "package.json"); s.Has(manifest) && wiring.Mentions(s.Text(manifest), "fastify start") {
				programs = append(programs, func() { launch(s, manifest) })
			}
		}
	}
	return programs
}}

// launch serves the plugin that a manifest's command names, unless the project makes a server of its own.
func launch(s *modelled.Scan, manifest string) {
	if s.HasMade(s.Type("fastify", "instance")) {
		return
	}
	var f *ir.File
	command := regexp.MustCompile(`fastify start([^"&]*?) ([\w./-]+)\.[cm]?[jt]s\b`).FindStringSubmatch(string(s.Text(manifest)))
	if command != nil {
		source := regexp.MustCompile(`^(dist|build|lib)/`).ReplaceAllString(path.Clean(command[2]), "src/")
		for _, name := range []string{source + ".ts", source + ".js", command[2] + ".js", command[2] + ".mjs", command[2] + ".cjs"} {
			if f == nil {
				f = s.File(path.Join(path.Dir(manifest), name))
			}
		}
	}
	if f == nil || wiring.Mentions([]byte(command[1]), " -x", "--prefix") {
		s.Gap(wiring.Site{Path: manifest, Line: 1}, "the plugin that fastify start serves, or its prefix, is not known")
		return
	}
	root := instanceOf(s, s.New(s.Type("fastify", "instance"), wiring.Site{Path: f.Path, Line: 1}))
	root.queue(func() { root.run(f.Root().Body, s.M.Run(f), eval.Value{Kind: eval.Null}, wiring.Path{}) })
}
