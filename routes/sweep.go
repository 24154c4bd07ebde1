package routes

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/routes/wiring"
)

const sweepMark = "routes:sweep"

// sweep returns a gap for whatever has the shape of a registration and that no framework followed. It is where a
// router lands that sworn has never heard of. A file that has a gap already gets no other.
func sweep(pass *analysis.Pass, followed map[wiring.Site]bool, known []Gap) (gaps []Gap) {
	hasGap := map[string]bool{}
	for _, gap := range known {
		hasGap[gap.Path] = true
	}
	for _, path := range shippedWith(pass, sweepMark) {
		for _, r := range registrations(pass.Models, path, pass.Text(path), pass.File(path)) {
			if at := (wiring.Site{Path: path, Line: r.line}); !hasGap[path] && !followed[at] && r.handles(pass.Resolver) {
				gaps = append(gaps, Gap{Site: at, Why: "this looks like the registration of a route, and was not followed"})
			}
		}
	}
	return gaps
}

// A registration is a call that names a method or a route, and is given a path and something more.
type registration struct {
	line int
	// given are the arguments of which one must be code. There are none in a decorator, or in code that is not parsed.
	given []*ir.Node
}

func (r registration) handles(resolver *resolve.Resolver) bool {
	return len(r.given) == 0 || slices.ContainsFunc(r.given, func(n *ir.Node) bool {
		if n.Kind == ir.List && len(n.Items()) > 0 { // a class and its method, or a list of middleware
			n = n.Items()[0]
		}
		kind := resolver.Value(n).Kind
		return kind == resolve.Func || kind == resolve.Class || n.Kind == ir.Member && n.Is(ir.Static) && n.Text == "class"
	})
}

var unparsedRegistration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(?:^\s*|#\[|\.Map|\.)(?:get|post|put|patch|delete|route|resources?|live)[ (]\s*["']/[^"'\n]*["']\s*(?:,\s*(?:to:|[A-Z(:]|async|get\(|post\(|web::)|do\b|=>|\)\s*[{\]])` +
		`|@(?:Get|Post|Put|Patch|Delete|Request)Mapping\b|\[Http(?:Get|Post|Put|Patch|Delete)\b`)
})

func registrations(models *model.Set, path string, text []byte, f *ir.File) (found []registration) {
	if f == nil {
		if category, _ := corpus.Classify(path); category == corpus.Code {
			if at := unparsedRegistration().FindIndex(text); at != nil {
				found = append(found, registration{line: 1 + bytes.Count(text[:at[1]], []byte("\n"))})
			}
		}
		return found
	}
	if !bytes.Contains(text, []byte(`"/`)) && !bytes.Contains(text, []byte(`'/`)) && !bytes.Contains(text, []byte(" /")) && !bytes.Contains(text, []byte("`/")) {
		return nil
	}
	aliases := map[string]bool{} // variables that hold a router's method
	f.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Assign && n.Kids[1].Kind == ir.Member && wiring.Word("Handle HandleFunc GET POST PUT PATCH DELETE", n.Kids[1].Text) && f.Lang.Traits().Compiled {
			aliases[n.Kids[0].ShortName()] = true
		}
		if n.Kind != ir.Call || !aliases[n.ShortName()] && !wiring.Word("get post put patch delete del all any route addroute add_route add_url_rule handle handlefunc", strings.ToLower(n.ShortName())) {
			return true
		}
		switch args, at := n.Args(), slices.IndexFunc(n.Args(), isPath); {
		case len(args) == 1 && n.ShortName() == "route" && hasKeys(args[0], "method", "handler"):
			found = append(found, registration{line: int(n.Line)})
		case at < 0 || at > 1 || isClient(models, n.Kids[0]):
		case slices.Contains(n.In.Annotations, n):
			if n.In.Body != nil && n.In.Kind.IsCallable() {
				found = append(found, registration{line: int(n.Line)})
			}
		case at+1 < len(args):
			found = append(found, registration{int(n.Line), args[at+1:]})
		}
		return true
	})
	return found
}

// hasKeys reports whether a node is an object that has all of some keys.
func hasKeys(n *ir.Node, keys ...string) bool {
	return n.Kind == ir.Map && !slices.ContainsFunc(keys, func(key string) bool {
		return !slices.ContainsFunc(n.Items(), func(item *ir.Node) bool { return item.Kind == ir.Pair && item.Kids[0].Text == key })
	})
}

// isPath takes "/orders", and "GET /orders".
func isPath(n *ir.Node) bool {
	method, rest, spaced := strings.Cut(n.Text, " ")
	return n.Kind == ir.String && (strings.HasPrefix(n.Text, "/") && !spaced || spaced && method == strings.ToUpper(method) && strings.HasPrefix(rest, "/"))
}

// isClient reports whether a callee is a method of one of the objects that send a request and take a callback, mock a server, or cache by path.
func isClient(models *model.Set, callee *ir.Node) bool {
	return callee.Kind == ir.Member && slices.ContainsFunc(models.Models(), func(m *model.Model) bool {
		lists := wiring.ListsOf(m)
		return lists != nil && m.Reads(callee.File()) && lists.Clients.Has(strings.ToLower(callee.Kids[0].ShortName()))
	})
}
