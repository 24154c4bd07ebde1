package frameworks

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Go's routers are all handlers, and can be mounted on one another, so one scan runs them all.
var golang = &wiring.Framework{
	Names: []string{"net/http", "chi", "gin", "echo", "gorilla/mux"},
	Marks: func(_ string, text []byte, f *ir.File) bool {
		if f == nil || f.Lang != ir.Go {
			return false
		}
		return isGoMain(f) || len(f.ImportsOf(selfRegistering)) > 0 || slices.ContainsFunc(f.Imports, func(im ir.Import) bool {
			d := dialectOf(im.Path + ".")
			return d != nil && mentions(text, d.words...)
		})
	},
	Find: findGoRoutes,
	Guards: "middleware.BasicAuth gin.BasicAuth middleware.KeyAuth middleware.JWT echo-jwt echojwt jwtauth/v5.Authenticator jwtauth.Authenticator " +
		"GinJWTMiddleware.MiddlewareFunc .CheckJWT goji/httpauth",
	Harmless: "net/http.TimeoutHandler net/http.MaxBytesHandler net/http.AllowQuerySemicolons CrossOriginProtection go-chi/chi labstack/echo gin-gonic/gin " +
		"gin-contrib/ gorilla/handlers gorilla/mux gorilla/csrf cors CORS otel promhttp httprate httplog hlog gzip gzhttp h2c nosurf sentry jwtauth.Verif jwtauth/v5.Verif .LoadAndSave unrolled/secure",
	Doubtful: "authz casbin",
}

// dialect is one Go router.
type dialect struct {
	name, module string
	// words are those of which a file that registers routes has one.
	words []string
	// makers are the functions that make a router, and types those that hold one.
	makers, types string
	order         wiring.Order
	// method answers a call on a router.
	method func(g *goScan, r *wiring.Router, c *eval.Call) (eval.Value, bool)
}

var dialects []*dialect

func init() { dialects = []*dialect{&netHTTP, &chi, &gin, &echo, &gorilla} }

// dialectOf returns the router whose own package declares an outside name, or nil.
func dialectOf(name string) *dialect {
	d, _ := splitGoName(name)
	return d
}

func splitGoName(name string) (*dialect, string) {
	for _, d := range dialects {
		if rest, ok := strings.CutPrefix(name, d.module); ok {
			if strings.HasPrefix(rest, "/v") {
				rest = strings.TrimLeft(rest[2:], "0123456789")
			}
			if member, ok := strings.CutPrefix(rest, "."); ok {
				return d, member
			}
		}
	}
	return nil, ""
}

// routerMethod returns the dialect of an outside name that is a method of a router, or nil.
func routerMethod(name string) *dialect {
	d, member := splitGoName(name)
	if owner, _, ok := strings.Cut(member, "."); ok && wiring.Word(d.types, owner) {
		return d
	}
	return nil
}

func isGoMain(f *ir.File) bool {
	return f.Package == "main" && slices.ContainsFunc(f.Root().Members, func(d *ir.Decl) bool { return d.Name == "main" })
}

type goScan struct {
	*wiring.Scan
	defaultMux *wiring.Router
	// seen holds the calls that were run, and later the functions that went to outside code, which may call them.
	seen   map[*ir.Node]bool
	later  []eval.Value
	queued map[*ir.Decl]bool
	// hook stands for the next handler when middleware is applied.
	hook eval.Value
}

func findGoRoutes(s *wiring.Scan, marked []string) {
	g := &goScan{Scan: s, seen: map[*ir.Node]bool{}, queued: map[*ir.Decl]bool{}, hook: eval.Own(new(int))}
	var files []*ir.File
	var sites []*ir.Node
	for _, path := range marked {
		if f := s.File(path); f != nil {
			files, sites = append(files, f), append(sites, g.registrations(f)...)
		}
	}
	if len(sites) == 0 {
		return
	}
	s.Interpret(eval.Host{Wants: wantedInGo, Call: g.call, Method: g.method, Get: g.get, Set: g.set, Lost: g.lost})
	for _, f := range files {
		if slices.ContainsFunc(sites, func(n *ir.Node) bool { return n.File() == f }) {
			s.M.Run(f)
		}
		if isGoMain(f) {
			g.start(s.M.Of(s.Members(f.Root(), "main")[0]))
		}
	}
	// What no program reaches is run on its own: first what makes a router, then what is given one.
	for _, makers := range [...]bool{true, false} {
		for _, n := range sites {
			if d := n.In.Symbol(); !g.seen[n] && d.Kind.IsCallable() && makers == (routerMethod(s.Callee(n).Extern) == nil) && g.once(d) {
				g.start(s.M.Of(d))
			}
		}
	}
	for _, n := range sites {
		if !g.seen[n] && routerMethod(s.Callee(n).Extern) != nil && len(n.Args()) > 1 {
			s.Gap(wiring.At(n), "a registration lies in code that is not seen to run")
		}
	}
	for _, f := range files {
		for _, im := range f.ImportsOf(selfRegistering) {
			if g.defaultRouter().Served {
				s.Gap(wiring.Site{Path: f.Path, Line: int(im.Line)}, im.Path+" adds routes to the default router, which is served")
			}
		}
	}
}

func (g *goScan) once(d *ir.Decl) bool {
	first := !g.queued[d]
	g.queued[d] = true
	return first
}

func (g *goScan) start(fn eval.Value) {
	for g.later = append(g.later, fn); len(g.later) > 0; {
		fn, g.later = g.later[0], g.later[1:]
		for _, w := range g.Unwrap(g.M.Invoke(fn), "ServeHTTP") {
			if r := wiring.RouterIn(w.Inner); r != nil && len(w.Layers) > 0 { // a router that is handed out, in its wrappers
				g.attach(g.NewRouter(wiring.At(w.Inner.Node), wiring.All), w, &wiring.Mount{})
			}
		}
	}
}

// registrations lists a file's calls that make a router or use one.
func (g *goScan) registrations(f *ir.File) (calls []*ir.Node) {
	f.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Call && wiring.Word(goVerbs, n.ShortName()) {
			if name := g.Callee(n).Extern; wantedInGo(name) {
				calls = append(calls, n)
			}
		}
		return true
	})
	return calls
}

const goVerbs = "NewServeMux NewRouter NewMux New Default Handle HandleFunc Get Post Put Patch Delete GET POST PUT PATCH DELETE Any Method MethodFunc Mount Route Group Add Match " +
	"ListenAndServe ListenAndServeTLS Serve ServeTLS"

func wantedInGo(name string) bool {
	d, member := splitGoName(name)
	return d != nil && (wiring.Word(d.makers, member) || d == &netHTTP && wiring.Word(serving, member) || routerMethod(name) != nil && !strings.HasSuffix(name, "ServeHTTP"))
}

func (g *goScan) newRouter(d *dialect, c *eval.Call) *wiring.Router {
	r := g.NewRouter(wiring.At(c.Node), d.order)
	r.Framework, r.Glued = d.name, d == &echo
	return r
}

func (g *goScan) call(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
	g.seen[c.Node] = true
	d, member := splitGoName(c.Name)
	switch {
	case strings.Contains(c.Name, "justinas/alice"):
		return eval.Own(&aliceChain{c.Args}), strings.HasSuffix(c.Name, ".New")
	case d == nil:
		return eval.Value{}, false
	case wiring.Word(d.makers, member) || c.New && wiring.Word(d.types, member):
		return eval.Own(g.newRouter(d, c)), true
	case routerMethod(c.Name) != nil && len(c.Args) > 0:
		r := g.newRouter(d, c)
		r.Stray, c.Name, c.Receiver = true, c.Short(), eval.Own(r)
		return g.method(m, c)
	case c.New && wiring.Word("Middlewares HandlersChain", member):
		return m.List(c.Args...), true
	case wiring.Word("WrapH WrapF WrapHandler", member):
		return c.Arg(0, ""), true
	case d == &netHTTP:
		return g.httpFunction(member, c)
	default:
		return eval.Value{}, false
	}
}

func (g *goScan) method(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	g.seen[c.Node] = true
	if own, ok := eval.As[goValue](c.Receiver); ok {
		return own.call(g, c), true
	}
	r, ok := eval.As[*wiring.Router](c.Receiver)
	if !ok || c.Name == "ServeHTTP" {
		return eval.Value{}, true
	}
	if verb := strings.TrimSuffix(strings.TrimSuffix(c.Name, "TLS"), "Auto"); wiring.Word("Run RunUnix RunListener RunFd Start StartServer StartH2CServer", verb) {
		r.Served = true
		return eval.Value{}, true
	}
	return dialects[slices.IndexFunc(dialects, func(d *dialect) bool { return d.name == r.Framework })].method(g, r, c)
}

// goValue is a value of a router's package that is no router.
type goValue interface {
	call(g *goScan, c *eval.Call) eval.Value
}

func (g *goScan) get(_ *eval.Machine, of eval.Value, name string) (eval.Value, bool) {
	if of.Kind == eval.Extern && of.Text == "net/http" && name == "DefaultServeMux" {
		return eval.Own(g.defaultRouter()), true
	}
	return of, wiring.RouterIn(of) != nil && (name == "ServeHTTP" || name == "RouterGroup")
}

func (g *goScan) set(m *eval.Machine, of eval.Value, name string, v eval.Value) bool {
	if _, ok := eval.As[httpServer](of); ok && name == "Handler" {
		g.serve(wiring.At(m.At()), v)
	}
	return true
}

func (g *goScan) lost(_ *eval.Machine, loss eval.Loss) {
	if loss.Reason == eval.Escaped && loss.Value.Kind == eval.Func && g.once(loss.Value.Decl) {
		g.later = append(g.later, loss.Value)
	}
	g.Lost(loss)
}

// serve makes a handler the root of a server.
func (g *goScan) serve(at wiring.Site, handler eval.Value) {
	if handler.Kind == eval.Null || handler.Text == "net/http.DefaultServeMux" {
		g.defaultRouter().Served = true
		return
	}
	for _, w := range g.Unwrap(handler, "ServeHTTP") {
		if wiring.RouterIn(w.Inner) != nil {
			root := g.NewRouter(at, wiring.All)
			root.Served = true
			g.attach(root, w, &wiring.Mount{})
		} else if w.Inner.Kind == eval.Null || w.Inner.Text == "net/http.DefaultServeMux" {
			g.defaultRouter().Served = true
		} else if !strings.Contains(w.Inner.Text, "autocert") && !strings.Contains(w.Inner.Text, "RedirectHandler") {
			g.Gap(at, "what is served is not seen to be a router")
		}
	}
}

// attach mounts a wrapped router. Each http.StripPrefix round it adds to its paths.
func (g *goScan) attach(r *wiring.Router, w wiring.Wrapped, m *wiring.Mount) {
	fault.Bound()
	m.Router = wiring.RouterIn(w.Inner)
	at := slices.IndexFunc(w.Layers, stripsPrefix)
	if at < 0 {
		m.Layers = append(m.Layers, w.Layers...)
		r.Mount(m)
		return
	}
	strip := w.Layers[at]
	m.Router, m.Layers = g.NewRouter(strip.Site, wiring.All), append(m.Layers, w.Layers[:at]...)
	r.Mount(m)
	prefix := wiring.PathOf(strip.Call.Arg(0, ""), wiring.Braces)
	if len(m.Prefix.Options) > 0 { // the prefix that is stripped is the one that the mount has given
		prefix = wiring.Path{}
	}
	g.attach(m.Router, wiring.Wrapped{Layers: w.Layers[at+1:], Inner: w.Inner}, &wiring.Mount{Prefix: prefix, Strips: true})
}

func stripsPrefix(l *wiring.Layer) bool {
	return l.Call != nil && l.Call.Name == "net/http.StripPrefix"
}

// handle registers a handler. If it is a router, mount says how, and may be nil for one that keeps its own paths.
func (g *goScan) handle(r *wiring.Router, e wiring.Endpoint, handler eval.Value, mount *wiring.Mount) (added []*wiring.Endpoint) {
	ways := g.Unwrap(handler, "ServeHTTP")
	mounts := slices.ContainsFunc(ways, func(w wiring.Wrapped) bool { return wiring.RouterIn(w.Inner) != nil })
	for _, w := range ways {
		switch own := e; {
		case wiring.RouterIn(w.Inner) != nil:
			m := wiring.Mount{Admits: reaching(e.Methods, e.Path), Doubt: e.Doubt}
			if mount != nil {
				m = *mount
			}
			m.Layers = slices.Clip(e.Layers)
			g.attach(r, w, &m)
		case !mounts: // beside a router, it stands in for that router's routes, as a maintenance page does
			own.Layers, own.Handler = slices.Concat(e.Layers, slices.DeleteFunc(w.Layers, stripsPrefix)), g.HandlerOf(w.Inner)
			if w.Inner.From != nil && wiring.Word("FileServer FileServerFS RedirectHandler NotFoundHandler", w.Inner.From.Short()) {
				own.Handler.Opaque = false
			}
			if len(ways) > 1 {
				own.Doubt = &graph.Doubt{Reason: "its handler is one of several", Confidence: 0.7}
			}
			added = append(added, r.Add(&own))
		}
	}
	return added
}

// reaching returns the test of which of an inner router's routes an outer pattern lets through.
func reaching(methods []string, outer wiring.Path) func(method, pattern string) string {
	return func(method, pattern string) string {
		inner := wiring.Holed(wiring.Clean(pattern))
		if !slices.ContainsFunc(outer.Options, func(option string) bool {
			head, _, open := strings.Cut(wiring.Holed(wiring.Clean(option)), eval.Hole)
			return strings.HasPrefix(inner+"/", head) && open || inner == head
		}) {
			return ""
		}
		if len(methods) == 0 || slices.Contains(methods, method) {
			return method
		} else if method == wiring.Any {
			return methods[0]
		}
		return ""
	}
}

// endpoint starts the registration that a call makes.
func endpoint(c *eval.Call, path wiring.Path, methods ...eval.Value) wiring.Endpoint {
	e := wiring.Endpoint{Site: wiring.At(c.Node), Path: path}
	e.Methods, e.Doubt = wiring.Methods(methods...)
	return e
}

// isVerb reports whether a name is that of an HTTP method, in any case.
func isVerb(name string) bool {
	return wiring.Word("GET POST PUT PATCH DELETE HEAD OPTIONS CONNECT TRACE", strings.ToUpper(name))
}

// wrappers returns the layers of middleware that takes the next handler and returns another.
func (g *goScan) wrappers(c *eval.Call, middleware []eval.Value) (layers []*wiring.Layer) {
	for _, v := range middleware {
		named := g.LayerOf(v, policy.Code{})
		if named.Code.Fn.Kind != eval.Func {
			layers = append(layers, named)
			continue
		}
		ways := g.Unwrap(g.M.Invoke(named.Code.Fn, g.hook), "ServeHTTP")
		if len(ways) != 1 || ways[0].Inner.Kind != eval.Hosted {
			layers = append(layers, &wiring.Layer{Site: named.Site, Name: named.Name, Why: "it is not seen to hand the request on"})
			continue
		}
		for _, l := range ways[0].Layers {
			own := *l
			if own.Site = named.Site; len(ways[0].Layers) == 1 {
				own.Name = named.Name
			}
			if named.Uncertain != "" {
				own.Uncertain = named.Uncertain
			}
			layers = append(layers, &own)
		}
	}
	return append(layers, unseen(c)...)
}

// unseen returns a layer for the middleware that a call spreads from a list that is not known.
func unseen(c *eval.Call) []*wiring.Layer {
	if !c.Open {
		return nil
	}
	return []*wiring.Layer{{Site: wiring.At(c.Node), Name: "...", Why: "a list of middleware is not known"}}
}

// from returns a call's arguments from a position on.
func from(c *eval.Call, position int) []eval.Value { return c.Args[min(position, len(c.Args)):] }
