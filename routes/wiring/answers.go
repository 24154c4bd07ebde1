package wiring

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/routes/policy"
)

// Functions that are registered as middleware, and that answer requests themselves.

// WalkWithin visits the nodes of a function and of its closures.
func WalkWithin(d *ir.Decl, visit func(*ir.Node)) {
	fault.Bound()
	if d.Body == nil {
		return
	}
	d.Body.Walk(func(n *ir.Node) bool {
		if visit(n); n.Kind == ir.Declared && n.Decl().Kind.IsCallable() {
			WalkWithin(n.Decl(), visit)
		}
		return true
	})
}

// Ends reports whether a function in a chain is seen never to hand a request on, other than with an error.
func (s *Scan) Ends(fn eval.Value, code policy.Code) bool {
	ways := s.Unwrap(fn, "")
	return len(ways) > 0 && !slices.ContainsFunc(ways, func(w Wrapped) bool {
		if w.Inner.Kind != eval.Func || w.Inner.Decl.Body == nil {
			return true
		}
		s.DependOnBody(w.Inner.Decl)
		return mayHandOn(w.Inner.Decl, code)
	})
}

func mayHandOn(d *ir.Decl, code policy.Code) (may bool) {
	params, next := resolve.ParamsOf(resolve.Value{Decl: d, Bound: true}), "arguments"
	if slices.ContainsFunc(params, func(p ir.Param) bool { return p.Flags&ir.Variadic != 0 }) {
		return true
	}
	if at := max(code.Next, 1) - 1; at < len(params) {
		next = params[at].Name
	}
	WalkWithin(d, func(n *ir.Node) {
		switch up := n.Up; {
		case n.Kind != ir.Var && n.Kind != ir.Name || n.ShortName() != next && n.ShortName() != "arguments":
		case code.Continues != "":
			may = may || up == nil || up.Kind != ir.Member || up.Text == code.Continues
		default:
			may = may || !reportsError(n)
		}
	})
	return may
}

// reportsError reports whether a use of the next handler is .catch(next), next(new Error()), or next(err) in a catch.
func reportsError(next *ir.Node) bool {
	call := next.Up
	switch {
	case call == nil || call.Kind != ir.Call || len(call.Args()) == 0:
		return false
	case call.Kids[0] != next:
		return call.ShortName() == "catch"
	}
	for n := call; n != nil; n = n.Up {
		if n.Kind == ir.Catch {
			return true
		}
	}
	return call.Args()[0].Kind == ir.New
}

// written returns the text of a node.
func (s *Scan) written(n *ir.Node) []byte {
	if text := s.Text(n.File().Path); 0 <= n.Pos && n.Pos < n.End && int(n.End) <= len(text) {
		return text[n.Pos:n.End]
	}
	return nil
}

// TurnsAway reports whether some code spells a refusal, a redirect or a page that is not found.
func (s *Scan) TurnsAway(n *ir.Node) bool {
	text := strings.ToLower(strings.ReplaceAll(string(s.written(n)), "_", ""))
	return Mentions([]byte(text), "400", "401", "403", "404", "405", "429", "500", "503", "unauthorized", "forbidden", "notfound", "redirect", "error(")
}

// noteServedPaths notes the middleware that answers a path which no route has, as in: if (req.path === "/metrics") return res.send(text).
func (s *Scan) noteServedPaths(routes []Route) {
	var code []*ir.Decl
	seen := map[*ir.Decl]bool{}
	add := func(l *Layer) {
		if fn := l.Code.Fn; fn.Kind == eval.Func && !seen[fn.Decl] {
			seen[fn.Decl], code = true, append(code, fn.Decl)
		}
	}
	for _, r := range routes {
		for _, l := range r.Layers {
			add(l.Layer)
		}
	}
	for _, r := range s.routers { // it may come after the last route
		for _, l := range r.layers {
			add(l)
		}
	}
	for _, d := range code {
		s.DependOnBody(d)
		WalkWithin(d, func(n *ir.Node) {
			if n.Kind != ir.If || !s.sendsAnswer(n.Kids[1]) {
				return
			}
			for _, path := range s.pathsTested(n.Kids[0]) {
				if !slices.ContainsFunc(routes, func(r Route) bool { return strings.HasSuffix(Display(r.Pattern), Clean(path)) }) {
					s.Gap(At(n), "middleware answers a path itself")
				}
			}
		})
	}
}

// pathsTested lists the paths that a condition compares the request's with.
func (s *Scan) pathsTested(test *ir.Node) (paths []string) {
	test.Walk(func(n *ir.Node) bool {
		for i := 0; n.Kind == ir.Binary && Word("== ===", n.Text) && i < 2; i++ {
			if Mentions([]byte(strings.ToLower(s.Source(n.Kids[1-i]))), "path", "url", "uri") {
				if text, ok := s.M.Value(n.Kids[i]).Known(); ok && len(text) > 1 && text[0] == '/' {
					paths = append(paths, text)
				}
			}
		}
		return n.Kind != ir.Unary
	})
	return paths
}

// sendsAnswer reports whether a branch does some work and leaves, and neither hands the request on nor turns it away.
func (s *Scan) sendsAnswer(branch *ir.Node) bool {
	works, leaves, handsOn := false, branch.Up.Kids[2].Kind != ir.Empty, false
	branch.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Return && len(n.Kids) > 0 {
			leaves, works = true, works || n.Kids[0].Kind == ir.String || n.Kids[0].Kind == ir.Map
		}
		if n.IsCall() {
			callee := n.Kids[0]
			if callee.Kind == ir.Member && callee.Text == s.Lists.HandlerMethod {
				callee = callee.Kids[0]
			}
			works = true
			handsOn = handsOn || callee.Kind == ir.Var && callee.Variable().IsParam() ||
				Mentions([]byte(strings.ToLower(n.ShortName())), "next", "get_response", "dofilter", "handle")
		}
		return true
	})
	return works && leaves && !handsOn && !s.TurnsAway(branch)
}
