package jaxrs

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

// app is what a project's code and settings say of its JAX-RS application.
type app struct {
	*wiring.Scan
	router *wiring.Router
	// types are those of the marked files, and applications the ones among them that extend Application or ResourceConfig.
	types, applications []*ir.Decl
	// named holds the short names of the classes that are registered, each with the reason why that may not happen, or "".
	named map[string]string
	// packages are those that are scanned. Without lists, every class is found.
	packages []string
	lists    bool
	// configs counts the applications.
	configs int
	// jersey and quarkus tell the implementation.
	jersey, quarkus bool
	prefixes        []wiring.Path
	filters         []filter
	// before runs ahead of the application, and unread stands for what is registered in it and not followed.
	before, unread []*wiring.Layer
}

func newApp(s *wiring.Scan, marked []string) *app {
	a := &app{Scan: s, router: s.NewRouter(wiring.Site{Path: marked[0]}, wiring.All), named: map[string]string{}}
	var modules []string
	for _, file := range marked {
		f := s.File(file)
		s.DependOn(f)
		a.jersey = a.jersey || wiring.Mentions(s.Text(file), ".jersey.", "io.dropwizard.")
		if wiring.Mentions(s.Text(file), "SecurityFilterChain", "WebSecurityConfigurerAdapter") {
			a.before = append(a.before, unknown(wiring.Site{Path: file, Line: 1}, "Spring Security"))
		}
		for _, d := range f.Decls {
			if d.Kind.IsType() {
				a.readType(d)
			}
		}
		if base, _, _ := strings.Cut("./"+file, "/src/"); !slices.Contains(modules, base) && base != "./"+file {
			modules = append(modules, base)
		}
	}
	for _, file := range marked {
		s.File(file).Walk(func(n *ir.Node) bool {
			a.readCode(n)
			return true
		})
	}
	for _, base := range modules {
		a.readSettings(base)
	}
	a.readFilters(marked)
	root := s.NewRouter(wiring.Site{Path: marked[0]}, wiring.All)
	root.Served = true
	root.Use(a.before...)
	root.Mount(&wiring.Mount{Router: a.router, Prefix: a.prefix(), Strips: true})
	return a
}

func unknown(at wiring.Site, name string) *wiring.Layer {
	return &wiring.Layer{Site: at, Name: name, Unlisted: true, Why: "it is not followed"}
}

// prefix returns what comes before every path.
func (a *app) prefix() (p wiring.Path) {
	for i, own := range a.prefixes {
		if i == 0 {
			p = own
		} else if !slices.Equal(p.Options, own.Options) {
			p.Doubt = graph.Plausible.Because("it is not known which of several prefixes its path has")
		}
	}
	return p
}

func (a *app) addPrefix(v eval.Value) {
	a.prefixes = append(a.prefixes, wiring.PathOf(v, func(text string) string { return wiring.Clean(strings.TrimSuffix(text, "*")) }))
}

func (a *app) extends(class *ir.Decl, names string) bool {
	return slices.ContainsFunc(wiring.OutsideAncestors(a.Scan, class), func(name string) bool { return wiring.Word(names, ir.LastSegment(name)) })
}

func (a *app) readType(d *ir.Decl) {
	a.types = append(a.types, d)
	if a.extends(d, "Application ResourceConfig") {
		a.applications, a.configs = append(a.applications, d), a.configs+1
		a.lists = a.lists || a.extends(d, "ResourceConfig") || len(a.Members(d, "getClasses"))+len(a.Members(d, "getSingletons")) > 0
	}
	if n := annotation(d, "ApplicationPath"); n != nil {
		a.addPrefix(wiring.Written(a.Scan, n).Arg(0, "value"))
	}
}

// readCode notes what a call registers.
func (a *app) readCode(n *ir.Node) {
	if !n.IsCall() {
		return
	}
	name, args, symbol := n.ShortName(), n.Args(), n.In.Symbol()
	switch {
	case n.Kind == ir.New && name == "ResourceConfig":
		a.configs, a.lists = a.configs+1, true
		a.register(n)
	case wiring.Word("register registerClasses registerInstances", name) && wiring.CalledBy(a.Scan, n) == nil &&
		wiring.Mentions(a.Text(n.File().Path), "ResourceConfig", "FeatureContext", "jersey()", "JerseyEnvironment"):
		a.lists = a.lists || !a.extends(symbol.Parent, "Feature DynamicFeature")
		a.register(n)
	case wiring.Word("getClasses getSingletons", symbol.Name) && n.Kind == ir.Call && wiring.Word("add of asList singleton", name):
		a.register(n)
	case name == "packages":
		for _, arg := range args {
			if text, known := a.M.Value(arg).Known(); known {
				a.packages = append(a.packages, strings.FieldsFunc(text, func(c rune) bool { return c == ';' || c == ',' || c == ' ' })...)
			} else if classes := classesIn(arg); len(classes) == 1 && a.declarationOf(classes[0]) != nil { // as in X.class.getPackage().getName()
				a.packages = append(a.packages, a.declarationOf(classes[0]).File.Package)
			}
		}
	case name == "setUrlPattern" && len(args) == 1:
		a.addPrefix(a.M.Value(args[0]))
	case name == "addServlet" && len(args) == 2 && a.makesContainer(args[0]):
		a.addPrefix(a.M.Value(args[1]))
	case name == "addServlet" && len(args) == 2:
		a.Gap(wiring.At(n), "the routes of a servlet are not read")
	case wiring.Word("createHttpServer createServer", name) && len(args) > 1:
		if address := wiring.Written(a.Scan, n).Args[0].From; address != nil && len(address.Args) == 1 {
			a.prefixes = append(a.prefixes, wiring.PathOf(address.Args[0], func(text string) string {
				_, rest, _ := strings.Cut(strings.Replace(text, "://", "", 1), "/")
				return wiring.Clean(rest)
			}))
		} else {
			a.prefixes = append(a.prefixes, wiring.Path{Doubt: graph.Likely.Because("the base address of its server is not known")})
		}
	}
}

// makesContainer reports whether an expression, or what is assigned to its variables, names Jersey's servlet.
func (a *app) makesContainer(n *ir.Node) bool {
	return slices.ContainsFunc(classesIn(n), func(class *ir.Node) bool { return class.ShortName() == "ServletContainer" })
}

// classesIn lists the classes that an expression names, as X.class or new X(), itself or through its variables.
func classesIn(root *ir.Node) (classes []*ir.Node) {
	queue := []*ir.Node{root}
	for i := 0; i < len(queue) && i < 16; i++ {
		queue[i].Walk(func(n *ir.Node) bool {
			switch {
			case n.Kind == ir.New, n.Text == "class" && n.Kind != ir.String && len(n.Kids) > 0:
				classes = append(classes, n.Kids[0])
			case n.Kind == ir.Var && len(n.Variable().Writes()) == 1:
				if binder, _ := n.Variable().Writes()[0].Node.Binder(); binder != nil && binder.Kind == ir.Assign {
					queue = append(queue, binder.Kids[1])
				}
			}
			return true
		})
	}
	return classes
}

// register notes the classes that a call registers. One outside the corpus that may refuse a request is an unknown step.
func (a *app) register(call *ir.Node) {
	why := ""
	if wiring.IsConditional(call) || a.extends(call.In.Symbol().Parent, "Feature DynamicFeature") {
		why = "it is registered only under a condition"
	}
	for _, arg := range call.Args() {
		classes := classesIn(arg)
		if len(classes) == 0 {
			if d := a.Value(arg).Decl; d != nil && d.Kind.IsType() && !d.File.Library {
				a.named[d.Name] = why
			} else if arg.Kind != ir.Number {
				a.unread = append(a.unread, unknown(wiring.At(call), a.Source(arg)))
			}
			continue
		}
		name := classes[0].ShortName()
		if have, seen := a.named[name]; !seen || have != "" {
			a.named[name] = why
		}
		if a.declarationOf(classes[0]) == nil && !wiring.Word("AuthDynamicFeature RolesAllowedDynamicFeature Binder AbstractBinder LoggingFeature JacksonFeature MultiPartFeature SseFeature", name) &&
			wiring.Mentions([]byte(name), "Filter", "Feature", "Auth", "Secur") {
			a.unread = append(a.unread, unknown(wiring.At(call), name))
		}
	}
}

// registration says why a resource or provider may be no part of the application, or returns "".
func (a *app) registration(class *ir.Decl) string {
	why, named := a.named[class.Name]
	found := annotation(class, "Provider") != nil || a.onType(class, "Path") != nil
	switch {
	case named:
		return why
	case found && (!a.lists || slices.ContainsFunc(a.packages, func(name string) bool { return strings.HasPrefix(class.File.Package+".", name+".") })):
		return ""
	default:
		return "it is not seen to be registered"
	}
}

// readSettings reads a module's web.xml and its settings files.
func (a *app) readSettings(base string) {
	for _, name := range []string{"pom.xml", "build.gradle", "build.gradle.kts"} {
		if file := path.Join(base, name); a.Has(file) {
			a.quarkus = a.quarkus || wiring.Mentions(a.Text(file), "io.quarkus")
		}
	}
	prefix := regexp.MustCompile(`(?m)^\s*(?:quarkus\.(?:rest|resteasy|resteasy-reactive)\.path|quarkus\.http\.root-path|spring\.jersey\.application-path|application-path|root-path|rootPath)\s*[=:]\s*["']?([^\s"']+)` +
		`|(?s:<servlet-mapping>.*?<url-pattern>\s*([^<\s]*\*))`)
	files := slices.Concat(a.Under(path.Join(base, "src/main/resources")), a.Under(path.Join(base, "src/main/webapp/WEB-INF")), []string{path.Join(base, "config.yml")})
	for _, file := range files {
		if name := path.Base(file); name != "web.xml" && name != "config.yml" && !strings.HasPrefix(name, "application") || !a.Has(file) {
			continue
		}
		text := a.Text(file)
		for _, found := range prefix.FindAllSubmatch(text, -1) {
			a.addPrefix(eval.Str(string(found[1]) + string(found[2])))
		}
		if wiring.Mentions(text, "<security-constraint", "<filter-mapping", "http.auth.permission", "permission:", "deny-unannotated", "default-roles-allowed", "policy-enforcer") {
			a.before = append(a.before, unknown(wiring.Site{Path: file, Line: 1}, path.Base(file)))
		}
		if wiring.Mentions(text, "provider.packages", "provider.classnames", "resteasy.providers") {
			a.lists = true
		}
	}
}

// readServletFilter adds a servlet filter of the project, for the paths that addFilter gives it or else for any.
func (a *app) readServletFilter(class *ir.Decl, adds []*ir.Node) {
	fn := wiring.MethodNamed(a.Scan, class, "doFilter")
	if fn.Kind != eval.Func {
		fn = wiring.MethodNamed(a.Scan, class, "doFilterInternal")
	}
	if fn.Kind != eval.Func || len(fn.Decl.Params) != 3 {
		return
	}
	l := &wiring.Layer{
		Site: wiring.Site{Path: class.File.Path, Line: int(class.Line)}, Name: class.Name, Unlisted: true,
		Code: policy.Code{Fn: fn, Style: policy.Chains, Next: 3}, Uncertain: "it is not known for which requests it runs",
	}
	adds = slices.DeleteFunc(slices.Clone(adds), func(n *ir.Node) bool {
		return len(n.Args()) != 3 || !slices.ContainsFunc(classesIn(n.Args()[0]), func(named *ir.Node) bool { return named.ShortName() == class.Name })
	})
	if len(adds) == 1 {
		if pattern, known := a.M.Value(adds[0].Args()[1]).Known(); known && strings.HasPrefix(pattern, "/") {
			folder, below := strings.CutSuffix(pattern, "/*")
			l.Covers = func(method, route string) bool {
				return wiring.Scope{Path: wiring.Literal(folder), Below: below}.Reaches(method, route) != wiring.NoRequest
			}
		}
	}
	a.before = append(a.before, l)
}
