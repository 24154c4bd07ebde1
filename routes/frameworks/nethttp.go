package frameworks

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/routes/wiring"
)

var netHTTP = dialect{
	name: "net/http", module: "net/http", words: []string{"ServeMux", "HandleFunc(", ".Handle("},
	makers: "NewServeMux", types: "ServeMux", order: wiring.All, method: serveMuxMethod,
}

// serving lists the functions of net/http that serve a handler, or use the default router.
const serving = "Handle HandleFunc ListenAndServe ListenAndServeTLS Serve ServeTLS Server.ListenAndServe Server.ListenAndServeTLS Server.Serve Server.ServeTLS"

// selfRegistering lists the packages that add routes to the default router when they are imported.
var selfRegistering = []string{"net/http/pprof", "expvar", "golang.org/x/net/trace"}

func serveMuxMethod(g *goScan, r *wiring.Router, c *eval.Call) (eval.Value, bool) {
	if c.Name != "Handle" && c.Name != "HandleFunc" {
		return eval.Value{}, c.Name == "Handler"
	}
	for _, pattern := range c.Arg(0, "").Options() {
		var methods []eval.Value
		path := wiring.PathOf(pattern, func(text string) string {
			if method, rest, ok := strings.Cut(text, " "); ok {
				text, methods = strings.TrimSpace(rest), []eval.Value{eval.Str(method)}
				if strings.Contains(method, eval.Hole) {
					methods[0] = eval.Value{}
				}
			}
			if host := strings.IndexByte(text, '/'); host > 0 && !strings.Contains(text[:host], eval.Hole) {
				text = text[host:]
			}
			if strings.HasSuffix(text, "/") {
				return wiring.Braces(text) + "{...}"
			}
			return wiring.Braces(text)
		})
		path.Doubt = wiring.PathOf(c.Arg(0, ""), wiring.Braces).Doubt
		g.handle(r, endpoint(c, path, methods...), c.Arg(1, ""), nil)
	}
	return eval.Value{}, true
}

func (g *goScan) defaultRouter() *wiring.Router {
	if g.defaultMux == nil {
		g.defaultMux = g.NewRouter(wiring.Site{}, wiring.All)
	}
	return g.defaultMux
}

// httpFunction answers a call of a function of net/http, or the making of a Server.
func (g *goScan) httpFunction(name string, c *eval.Call) (eval.Value, bool) {
	switch at := wiring.At(c.Node); name {
	case "Handle", "HandleFunc":
		c.Name = name
		return serveMuxMethod(g, g.defaultRouter(), c)
	case "ListenAndServe", "Serve", "ServeTLS":
		g.serve(at, c.Arg(1, ""))
	case "ListenAndServeTLS":
		g.serve(at, c.Arg(3, ""))
	case "Server":
		if handler, ok := c.Lookup(-1, "Handler"); ok {
			g.serve(at, handler)
		}
		return eval.Own(httpServer{}), true
	default:
		return eval.Value{}, false
	}
	return eval.Value{}, true
}

// httpServer is an http.Server, which matters for the handler that it is given.
type httpServer struct{}

func (httpServer) call(*goScan, *eval.Call) eval.Value { return eval.Value{} }

// aliceChain is a list of middleware, as github.com/justinas/alice keeps one.
type aliceChain struct{ middleware []eval.Value }

func (a *aliceChain) call(g *goScan, c *eval.Call) eval.Value {
	more := c.Args
	if other, ok := eval.As[*aliceChain](c.Arg(0, "")); ok {
		more = other.middleware
	}
	if !strings.HasPrefix(c.Name, "Then") {
		return eval.Own(&aliceChain{slices.Concat(a.middleware, more)})
	}
	handler := c.Arg(0, "")
	for _, wrapper := range slices.Backward(a.middleware) {
		handler = g.M.Invoke(g.Made(wrapper), handler)
	}
	return handler
}
