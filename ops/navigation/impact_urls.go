package navigation

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// request is what is known of where a test sends one: a path, the end of one, or a route's name.
type request struct{ method, path, tail, name string }

// unknownPiece stands in a path for a piece that is computed. It fits only a route's parameter.
const unknownPiece = "0"

// requestsIn reads a call such as get("/a") or call("GET", "/a").
func requestsIn(m *eval.Machine, call *ir.Node) (requests []request) {
	if call.Kind != ir.Call {
		return nil
	}
	args := call.Args()
	method := httpMethod(strings.TrimSuffix(call.ShortName(), "Json"))
	if method == "" && len(args) > 1 {
		method, args = httpMethod(args[0].Text), args[1:]
	}
	if method == "" || len(args) == 0 {
		return nil
	}
	for _, target := range m.Value(args[0]).Options() {
		if asked := requestFor(m, target); asked != (request{}) {
			asked.method = method
			requests = append(requests, asked)
		}
	}
	return requests
}

func httpMethod(name string) string {
	name = strings.TrimPrefix(strings.ToUpper(name), "METHOD")
	if slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}, name) {
		return name
	}
	return ""
}

// reversers are the functions by which frameworks give the URL of a named route.
var reversers = []string{"reverse", "reverse_lazy", "route", "url_for", "url_path_for", "generate"}

// requestFor reads a URL: a string, or the result of a function that makes one.
func requestFor(m *eval.Machine, target eval.Value) request {
	fault.Bound()
	if target.Kind == eval.Unknown && target.From != nil {
		given := target.From.Arg(0, "")
		if name, known := given.Known(); known && slices.Contains(reversers, target.From.Short()) {
			return request{name: name}
		}
		if given.Kind != eval.String {
			return request{}
		}
		asked := requestFor(m, given)
		if target.From.Callee.Kind == eval.Func || target.From.Node.IsCall() && target.From.Node.Kids[0].Kind == ir.Member { // as $page->url('/edit') does, it may put more in front
			asked.path, asked.tail = "", asked.path+asked.tail
		}
		return asked
	}
	if target.Kind != eval.String {
		return request{}
	}
	text, _, _ := strings.Cut(target.Text, "?")
	rest, open := strings.CutPrefix(text, eval.Hole)
	rest = strings.ReplaceAll(rest, eval.Hole, unknownPiece)
	switch whole, err := url.Parse(rest); {
	case open && rest == "" && target.Pieces()[0].Node != nil: // only a query string was added
		if base := m.Value(target.Pieces()[0].Node); base.Kind == eval.Unknown {
			return requestFor(m, base)
		}
	case open && strings.HasPrefix(rest, "/"):
		return request{tail: rest}
	case !open && strings.HasPrefix(rest, "/"):
		return request{path: rest}
	case !open && err == nil && whole.Host != "":
		return request{path: whole.Path}
	}
	return request{}
}
