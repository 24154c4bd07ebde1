// Package nextjs reads the routes of Next.js from the names of its files, and its middleware.
//
// It imports the engines in routes and internal. What it cannot follow is a gap, or a step of unknown effect.
package nextjs

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Routes is the reader of the framework's routes.
var Routes = &wiring.Framework{
	Names: []string{"nextjs"}, Language: ir.TypeScript,
	Signs: []string{"next/server", "NextApi", " GET", " POST", "export default"},
	Marks: func(file string, _ []byte, _ *ir.File) bool {
		return !strings.HasSuffix(file, ".d.ts") &&
			(strings.Contains("/"+file, "/pages/api/") || wiring.Stem(file) == "route" && strings.Contains("/"+file, "/app/"))
	},
	Find: findNextRoutes,
}

// nextApp is one application: a folder whose package depends on Next.js.
type nextApp struct {
	*wiring.Scan
	router *wiring.Router
	// middleware runs for the paths that one of the matchers reaches.
	middleware []*wiring.Layer
	matchers   []func(pattern string) wiring.Reach
}

func findNextRoutes(s *wiring.Scan, marked []string) {
	apps := map[string]*nextApp{}
	for _, file := range marked {
		base, rest, ok := nextBase(s, file)
		if !ok {
			continue
		}
		if apps[base] == nil {
			apps[base] = newNextApp(s, base)
		}
		switch kind, inside, _ := strings.Cut(strings.TrimPrefix(rest, "src/"), "/"); {
		case kind == "app" && wiring.Stem(file) == "route" && !strings.Contains("/"+inside, "/_"):
			for method := range strings.FieldsSeq("GET HEAD POST PUT PATCH DELETE OPTIONS") {
				apps[base].add(s.File(file), method, nextPattern(path.Dir("/"+inside), true))
			}
		case kind == "pages" && strings.HasPrefix(inside, "api/"):
			apps[base].add(s.File(file), "default", nextPattern(strings.TrimSuffix(strings.TrimSuffix(inside, path.Ext(file)), "/index"), false))
		}
	}
}

// nextBase splits a file's path at the folder of its application.
func nextBase(s *wiring.Scan, file string) (base, rest string, ok bool) {
	for base = file; base != "."; {
		base = path.Dir(base)
		if manifest := path.Join(base, "package.json"); nextFile(s, base, "next.config") != nil || s.Has(manifest) && wiring.Mentions(s.Text(manifest), `"next"`) {
			return base, strings.TrimPrefix(file, base+"/"), true
		}
	}
	return "", "", false
}

// nextFile returns the first script that has one of some names.
func nextFile(s *wiring.Scan, base string, names ...string) *ir.File {
	for _, name := range names {
		for ext := range strings.FieldsSeq(".ts .js .mjs .cjs .mts") {
			if f := s.File(path.Join(base, name+ext)); f != nil {
				return f
			}
		}
	}
	return nil
}

// nextPattern turns folders into a path. In the app router, groups and slots add nothing.
func nextPattern(folders string, grouped bool) string {
	var parts []string
	for part := range strings.SplitSeq(folders, "/") {
		name := strings.Trim(part, "[].")
		switch {
		case grouped && (strings.HasPrefix(part, "@") || strings.HasPrefix(part, "(") && strings.HasSuffix(part, ")")):
		case strings.Contains(part, "[..."):
			parts = append(parts, "{"+name+"...}")
		case strings.HasPrefix(part, "["):
			parts = append(parts, "{"+name+"}")
		default:
			parts = append(parts, strings.Replace(part, "%5F", "_", 1))
		}
	}
	return wiring.Clean(strings.Join(parts, "/"))
}

func newNextApp(s *wiring.Scan, base string) *nextApp {
	a := &nextApp{Scan: s, router: s.NewRouter(wiring.Site{Path: base}, wiring.All)}
	root := s.NewRouter(wiring.Site{Path: base}, wiring.All)
	root.Served = true
	mount := root.Mount(&wiring.Mount{Router: a.router, Strips: true})
	if config := nextFile(s, base, "next.config"); config != nil {
		s.DependOn(config)
		config.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Pair && n.Kids[0].Text == "basePath" && n.Kids[1].Kind != ir.Bool {
				mount.Prefix = wiring.PathOf(s.M.Value(n.Kids[1]), wiring.Clean)
			}
			return true
		})
	}
	if f := nextFile(s, base, "proxy", "src/proxy", "middleware", "src/middleware"); f != nil {
		a.readMiddleware(f)
	}
	return a
}

// exported returns what a file exports under a name, and where.
func (a *nextApp) exported(f *ir.File, name string) (v eval.Value, at wiring.Site, ok bool) {
	nodes := a.Exports(f, name)
	if len(nodes) == 0 && len(a.Exports(f, "*")) == 0 && !wiring.Mentions(a.Text(f.Path), "module.exports") {
		return v, at, false
	}
	module := a.M.Run(f)
	if v, at = a.M.Get(module, name), (wiring.Site{Path: f.Path, Line: 1}); name == "default" && module.Kind != eval.Module && module.Kind != eval.Map {
		return module, at, true
	}
	if len(nodes) > 0 {
		return v, wiring.At(nodes[len(nodes)-1]), true
	}
	if name == "GET" && v.Kind != eval.Func && len(a.Exports(f, "*")) > 0 {
		a.Gap(at, "a route file exports all that another module does")
	}
	return v, at, v.Kind == eval.Func || v.From != nil
}

func (a *nextApp) add(f *ir.File, name, pattern string) {
	v, at, ok := a.exported(f, name)
	if !ok {
		return
	}
	e, reach := wiring.Endpoint{Site: at, Path: wiring.Literal(pattern)}, wiring.NoRequest
	if name != "default" {
		e.Methods = []string{name}
	}
	for _, matches := range a.matchers {
		reach = max(reach, matches(pattern))
	}
	for _, l := range a.middleware {
		e.Layers = append(e.Layers, wiring.Narrowed(*l, reach)...)
	}
	ways := a.Unwrap(v, "")
	for _, w := range ways {
		own := e
		if own.Layers, own.Handler = slices.Concat(e.Layers, w.Layers), wiring.NamedHandler(a.Scan, w.Inner); len(ways) > 1 {
			own.Doubt = graph.Probable.Because("its handler is one of several")
		}
		a.router.Add(&own)
	}
}

func (a *nextApp) readMiddleware(f *ir.File) {
	v, at, ok := a.exported(f, wiring.Stem(f.Path))
	if !ok {
		if v, at, ok = a.exported(f, "default"); !ok {
			return
		}
	}
	l := a.LayerOf(v, policy.Code{Style: policy.Answers})
	if ways := a.Unwrap(v, ""); len(ways) == 1 && len(ways[0].Layers) > 0 && ways[0].Inner.Kind == eval.Func {
		a.middleware, l = ways[0].Layers, a.LayerOf(ways[0].Inner, policy.Code{Style: policy.Answers})
	}
	if l.Name, l.Site = wiring.Stem(f.Path), at; wiring.Word("next-auth/middleware next-auth/middleware.withAuth", wiring.WithoutDefault(v.Text)) {
		l.Effect, l.Why = policy.Guards, ""
		l.Covers = func(_, route string) bool { return !strings.Contains(route+"/", "/api/auth/") }
	}
	a.middleware = append(a.middleware, l)
	config, _, _ := a.exported(f, "config")
	matcher, given := config.Field("matcher")
	switch {
	case !given && (config.Kind == eval.Map || len(a.Exports(f, "config")) == 0):
		a.matchers = append(a.matchers, nextMatcher(eval.Str("/:path*")))
	case matcher.Kind == eval.List:
		for _, item := range matcher.Items() {
			a.matchers = append(a.matchers, nextMatcher(item))
		}
	default:
		a.matchers = append(a.matchers, nextMatcher(matcher))
	}
}

// nextMatcher returns the test that one entry of a matcher makes.
func nextMatcher(v eval.Value) func(pattern string) wiring.Reach {
	most := wiring.EveryRequest
	if v.Kind == eval.Map {
		if slices.ContainsFunc(v.Entries(), func(e eval.Entry) bool { return e.Key.Text == "has" || e.Key.Text == "missing" }) {
			most = wiring.SomeRequests
		}
		v, _ = v.Field("source")
	}
	source, known := v.Known()
	return func(pattern string) wiring.Reach {
		switch {
		case !known:
			return wiring.SomeRequests
		case strings.Contains(source, "("):
			return min(most, expressionReach(source, pattern))
		}
		scope := wiring.Scope{Path: wiring.Literal(wiring.Tokens(source))}
		if at := strings.LastIndex(source, "/:"); at >= 0 && strings.HasSuffix(source, "*") {
			scope = wiring.Scope{Path: wiring.Literal(wiring.Tokens(source[:at])), Below: true}
		}
		return min(most, scope.Reaches(wiring.Any, pattern))
	}
}

// expressionReach tries a matcher with groups on samples of a route's paths. It reads the usual lookahead, as in /((?!a|b).*).
func expressionReach(source, pattern string) wiring.Reach {
	exempt := `[^\s\S]`
	if head, rest, ok := strings.Cut(source, "((?!"); ok {
		list, closed := strings.CutSuffix(rest, ").*)")
		if !closed {
			return wiring.SomeRequests
		}
		source, exempt = head+".*", "^"+head+"(?:"+list+")"
	}
	// A lookahead within the list only narrows what is exempt.
	exempt = regexp.MustCompile(`\(\?![^()]*\)`).ReplaceAllString(exempt, "")
	source = regexp.MustCompile(`/:\w+\(`).ReplaceAllString(source, "/(")
	source = regexp.MustCompile(`/:\w+`).ReplaceAllString(source, "(?:/[^/]+)")
	takes, err := regexp.Compile("^(?:" + source + ")/?$")
	skips, other := regexp.Compile(exempt)
	if err != nil || other != nil {
		return wiring.SomeRequests
	}
	matches := func(value string) bool {
		sample := strings.ReplaceAll(wiring.Holed(pattern), eval.Hole, value)
		return takes.MatchString(sample) && !skips.MatchString(sample)
	}
	switch digits, letters := matches("1"), matches("x"); {
	case digits && letters && matches("x.png"):
		return wiring.EveryRequest
	case digits || letters:
		return wiring.SomeRequests
	default:
		return wiring.NoRequest
	}
}
