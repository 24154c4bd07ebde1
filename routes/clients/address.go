package clients

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// deepest bounds the functions that are looked into for one URL.
const deepest = 3

// addresses returns where a URL may lead, as requests that have no more filled in. A guess takes no bare word for a URL.
func (s *scanner) addresses(url *ir.Node, base string, guessed bool) []Request {
	var all []Request
	var read func(v eval.Value, at *ir.Node, open bool, depth int)
	read = func(value eval.Value, at *ir.Node, open bool, depth int) {
		fault.Bound()
		for _, v := range value.Options() {
			var given eval.Value
			if v.From != nil {
				given = v.From.Arg(0, "")
			}
			name, named := given.Known()
			switch text, _, _ := strings.Cut(v.Text, "?"); {
			case depth > deepest:
				all = append(all, Request{})
			case v.Kind == eval.String && text == eval.Hole && v.Text != text && v.Pieces()[0].Node != nil: // only a query string was added
				before := v.Pieces()[0].Node
				read(s.machine.Value(before), before, open, depth+1)
			case v.Kind == eval.String:
				r := address(base, v.Text, guessed)
				r.Open = r.Open || open && r.URL != ""
				all = append(all, r)
			case v.Kind != eval.Unknown:
			case named && s.named.Has(v.From.Short()):
				last := name[strings.LastIndexAny(name, ".-:")+1:]
				all = append(all, Request{Name: name, Actions: s.actions[last]})
			default:
				had, own := len(all), false
				if v.From != nil && depth == 0 {
					at = v.From.Node
				}
				for _, result := range s.results(at) {
					read(result, nil, open, depth+1)
					own = true
				}
				if slices.ContainsFunc(all[had:], func(r Request) bool { return !r.Unknown() }) {
					continue
				}
				// A function that is given a path, as url("/a") is, gives it back. One of the corpus, or a method, may put more in front.
				if all = all[:had]; v.From != nil && (given.Kind == eval.String || given.Kind == eval.OneOf) {
					method := v.From.Node != nil && v.From.Node.IsCall() && v.From.Node.Kids[0].Kind == ir.Member
					read(given, nil, open || own || method || v.From.Callee.Kind == eval.Func, depth+1)
				} else {
					all = append(all, Request{})
				}
			}
		}
	}
	read(s.machine.Value(url), url, false, 0)
	if len(all) == 0 {
		return []Request{{}}
	}
	return all
}

// results returns what a method gives that the evaluator did not enter because its object is not known, as for page.url("/edit").
func (s *scanner) results(call *ir.Node) (values []eval.Value) {
	if call == nil || call.Kind != ir.Call || call.Kids[0].Kind != ir.Member {
		return nil
	}
	var args []eval.Value
	for _, arg := range call.Args() {
		args = append(args, s.machine.Value(arg))
	}
	const longest = 40 // lines; a longer method does more than spell a URL
	for _, t := range s.pass.Callee(call).Targets {
		if d := t.Decl; d.Kind == ir.Method && d.Body != nil && d.Parent.Kind.IsType() && d.EndLine-d.StartLine <= longest {
			values = append(values, s.machine.Invoke(eval.Function(d).BoundTo(s.machine.Instance(d.Parent)), args...))
		}
	}
	return values
}

// address takes a URL apart. Without a base, one that does not start at the root is open: its start is wherever the page lies.
func address(base, url string, guessed bool) (r Request) {
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	if guessed && !strings.Contains(url, "/") || strings.ContainsAny(url, " \n") || strings.HasPrefix(url, ".") && guessed {
		return r
	}
	if base != "" && !strings.Contains(url, "://") {
		url = strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(url, "/")
	}
	if scheme, rest, whole := strings.Cut(url, "//"); whole && (scheme == "" || strings.HasSuffix(scheme, ":")) {
		r.Host, url, _ = strings.Cut(rest, "/")
		r.Host = r.Host[strings.LastIndexByte(r.Host, '@')+1:]
		r.Open = strings.HasSuffix(r.Host, eval.Hole) // what is computed may go on past the host
	} else if !strings.HasPrefix(url, "/") {
		r.Open, url = true, strings.TrimLeft(strings.TrimLeft(url, eval.Hole), "./")
	}
	if url = strings.Trim(url, "/"); strings.Trim(url, "/"+eval.Hole) != "" || url == "" && !r.Open {
		r.URL = "/" + url
	} else if r.Open = false; r.Stays() {
		r.Host = ""
	}
	return r
}
