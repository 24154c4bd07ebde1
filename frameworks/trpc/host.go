package trpc

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/filed"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// host is the file in which an adapter is called. What runs before the adapter is known only in a route file of Next.js.
type host struct {
	s    *modelled.Scan
	call *eval.Call
	// why says why other code may turn a request away before the call, or is "".
	why string
	// steps holds, for each method, the function around the call and its wrappers, where they can be followed.
	steps map[string][]*wiring.Layer
	// under is the path that the procedures lie under, or "" if it is not plain. Middleware holds the files that may run for them.
	under      string
	middleware []*ir.File
}

func hostOf(s *modelled.Scan, c *eval.Call) *host {
	h, file := &host{s: s, call: c}, c.Node.File().Path
	_, below, inApp := strings.Cut("/"+path.Dir(path.Dir(file))+"/", "/app/")
	if inApp = inApp && wiring.Stem(file) == "route"; !inApp && !strings.Contains("/"+file, "/pages/api/") {
		h.why = "it is not known what runs before the adapter"
		return h
	}
	if inApp && !strings.ContainsAny(below, "([@") && !strings.Contains("/"+below, "/app/") {
		h.under = "/" + below
	}
	if runsMore(s, c.Node) {
		h.why = "the file that holds the adapter runs other code too"
		if inApp {
			h.steps = map[string][]*wiring.Layer{"GET": h.exported("GET"), "POST": h.exported("POST")}
		}
	}
	for folder := file; folder != "."; {
		folder = path.Dir(folder)
		for name := range strings.FieldsSeq("middleware.ts middleware.js proxy.ts proxy.js") {
			if s.Has(path.Join(folder, name)) {
				h.middleware = append(h.middleware, s.File(path.Join(folder, name)))
			}
		}
	}
	return h
}

// runsMore reports whether a route file does anything but call the adapter.
func runsMore(s *modelled.Scan, call *ir.Node) (more bool) {
	s.DependOn(call.File())
	call.File().Walk(func(n *ir.Node) bool {
		within := call.Pos <= n.Pos && n.End <= call.End
		if (n.IsCall() || n.Kind == ir.If) && !within && (n.In == call.In || n.In.Kind == ir.FileDecl || n.In.Kind.IsData() || len(s.Exports(call.File(), n.In.Name)) > 0) {
			more = true
		}
		return true
	})
	return more
}

// exported returns the steps of the handler for a method, or nil unless that is the one function which calls the adapter, once.
func (h *host) exported(method string) []*wiring.Layer {
	call := h.call.Node
	ways := h.s.Unwrap(h.s.M.Get(h.s.M.Run(call.File()), method), "")
	if len(ways) != 1 || ways[0].Inner.Kind != eval.Func || ways[0].Inner.Decl != call.In ||
		slices.ContainsFunc(wiring.CallsWithin(call.In), func(n *ir.Node) bool { return n != call && n.ShortName() == call.ShortName() }) {
		return nil
	}
	own := h.s.LayerOf(ways[0].Inner, policy.Code{Style: policy.Adapts, Continues: call.ShortName()})
	own.Site, own.Name, own.Unlisted = wiring.At(call), h.call.Short(), true
	return append(ways[0].Layers, own)
}

// before returns what runs before a procedure's middleware. The handler's steps replace those of the options, since it makes the context.
func (h *host) before(method, procedure string, options []*wiring.Layer) []*wiring.Layer {
	why := h.why
	if steps := h.steps[method]; steps != nil {
		why, options = "", slices.Clone(steps)
	}
	if why == "" && slices.ContainsFunc(h.middleware, func(f *ir.File) bool { return h.covers(f, procedure) }) {
		why = "the middleware of Next.js may run before the adapter"
	}
	if why == "" {
		return options
	}
	return slices.Insert(options, 0, &wiring.Layer{Site: wiring.At(h.call.Node), Name: h.call.Short(), Why: why, Unlisted: true})
}

// covers reports whether a file of middleware may run for a procedure.
func (h *host) covers(f *ir.File, procedure string) bool {
	tests := model.Parts[filed.Covers](h.s.Models)
	return f == nil || h.under == "" || len(tests) == 0 || strings.Contains(procedure, eval.Hole) ||
		slices.ContainsFunc(tests, func(covers filed.Covers) bool { return covers(h.s.Scan, f, h.under+procedure) })
}
