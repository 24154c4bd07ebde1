package wiring

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/routes/policy"
)

// Wrapped is a handler or a router, and the wrappers round it from the outermost in.
// A hook may give a pointer to one as the value of a call that wraps a handler.
type Wrapped struct {
	Layers []*Layer
	Inner  eval.Value
}

// Made returns what a call of the corpus's own gave, which the interpreter had no reason to enter before. Any other value is returned as it is.
func (s *Scan) Made(v eval.Value) eval.Value {
	fault.Bound()
	for range 8 {
		c := v.From
		if v.Kind != eval.Unknown || c == nil {
			break
		}
		callee := s.Made(c.Callee)
		if callee.Kind != eval.Func {
			break
		}
		made, done := s.made[c]
		if !done {
			s.made[c] = v
			made = s.M.Invoke(callee, c.Args...)
			s.made[c] = made
			s.explained(c)
		}
		if made.Kind == eval.Unknown && (made.From == nil || made.From.Callee.Decl == callee.Decl) {
			v.Text = cmp.Or(v.Text, made.Text) // it may be a member of something outside the corpus
			break
		}
		v = made
	}
	return v
}

// Unwrap takes a handler apart. A wrapper of the corpus's own is a function that hands its request
// to one that it was made with; an outside one is a call that is given a handler or router. Objects
// stand for their method of the given name, if any. There are several results when the value is one of several.
func (s *Scan) Unwrap(v eval.Value, method string) []Wrapped {
	budget := 256
	return s.unwrap(v, method, &budget)
}

func (s *Scan) unwrap(v eval.Value, method string, budget *int) (all []Wrapped) {
	fault.Bound()
	if *budget--; *budget < 0 {
		return []Wrapped{{}}
	}
	if v = s.Made(v); v.Kind == eval.OneOf {
		for _, option := range v.Options() {
			if option.Kind != eval.Null {
				all = mergeWrapped(all, s.unwrap(option, method, budget))
			}
		}
		return all
	}
	if held, ok := eval.As[*Wrapped](v); ok {
		all = s.unwrap(held.Inner, method, budget)
		for i := range all {
			all[i].Layers = slices.Concat(held.Layers, all[i].Layers)
		}
		return all
	}
	if v.Kind == eval.Object && v.Decl != nil && method != "" {
		if fn := s.M.Get(v, method); fn.Kind == eval.Func || fn.Kind == eval.Hosted {
			v = fn
		} else if inner := s.embeddedHandlers(v); len(inner) == 1 {
			return s.unwrap(inner[0], method, budget)
		}
	}
	layer, inner := s.peel(v)
	if layer == nil {
		return []Wrapped{{Inner: v}}
	}
	for _, handler := range inner {
		all = mergeWrapped(all, s.unwrap(handler, method, budget))
	}
	for i := range all {
		all[i].Layers = append([]*Layer{layer}, all[i].Layers...)
	}
	return all
}

// embeddedHandlers returns the handlers that an object holds in embedded fields, whose methods it takes on.
func (s *Scan) embeddedHandlers(v eval.Value) (handlers []eval.Value) {
	if !v.Decl.File.Lang.Traits().Embeds {
		return nil
	}
	for _, super := range v.Decl.Supers {
		if held, ok := v.Field(typeName(super.Type)); ok && s.isHandler(held, 1) {
			handlers = append(handlers, held)
		}
	}
	return handlers
}

// mergeWrapped joins the ways to one handler: the wrappers that they do not share become uncertain.
func mergeWrapped(all, more []Wrapped) []Wrapped {
	for _, w := range more {
		at := slices.IndexFunc(all, func(have Wrapped) bool {
			if w.Inner.Kind == eval.Func && w.Inner.Decl.Parent != nil && w.Inner.Decl.Parent.Kind.IsCallable() { // one factory may make a strict check and a lax one
				return eval.Same(have.Inner, w.Inner)
			}
			return have.Inner.Kind == w.Inner.Kind && have.Inner.Decl == w.Inner.Decl && have.Inner.Text == w.Inner.Text && RouterIn(have.Inner) == RouterIn(w.Inner)
		})
		if at < 0 {
			all = append(all, w)
			continue
		}
		place := func(layers []*Layer) (placed []Placed) {
			for _, l := range layers {
				placed = append(placed, Placed{Layer: l, Uncertain: l.Uncertain})
			}
			return placed
		}
		var layers []*Layer
		for _, l := range shared(place(all[at].Layers), place(w.Layers)) {
			own := *l.Layer
			own.Uncertain, layers = l.Uncertain, append(layers, &own)
		}
		all[at].Layers = layers
	}
	return all
}

// HarmlessWrapper is Go code that tells, from how a library is set up, that its wrapper of a handler refuses nobody.
type HarmlessWrapper func(s *Scan, wrap *eval.Call) bool

// peel returns the outermost wrapper of a value and the handlers inside it, or nil.
func (s *Scan) peel(v eval.Value) (*Layer, []eval.Value) {
	if c := v.From; v.Kind == eval.Unknown && c != nil && c.Callee.Kind != eval.Func {
		at := slices.IndexFunc(c.Args, func(arg eval.Value) bool { return s.isHandler(arg, 1) })
		if at < 0 {
			return nil, nil
		}
		s.explained(c)
		layer := s.Outside(At(c.Node), s.calleeText(c), c.Name)
		layer.Call = c
		for _, harmless := range model.Parts[HarmlessWrapper](s.Models) {
			if layer.Effect == policy.Unknown && harmless(s, c) {
				layer.Effect, layer.Why = policy.Passes, ""
			}
		}
		return layer, c.Args[at : at+1]
	}
	if v.Kind != eval.Func || v.Decl.Body == nil {
		return nil, nil
	}
	var inner []eval.Value
	s.DependOnBody(v.Decl)
	for _, call := range CallsWithin(v.Decl) {
		if to := policy.Forwarded(call, v.Decl); to != nil {
			if handler := s.heldBy(v, to); s.isHandler(handler, 0) || handler.From != nil && to != call.Kids[0] {
				inner = append(inner, handler)
			}
			continue
		}
		for _, arg := range call.Args() { // a helper may be left to call it
			if arg.Kind == ir.Member && arg.Text == s.Lists.HandlerMethod {
				arg = arg.Kids[0]
			}
			if arg.Kind == ir.Var && policy.IsSuccessor(arg.Variable(), v.Decl) {
				if handler := s.heldBy(v, arg); s.isHandler(handler, 0) {
					inner = append(inner, handler)
				}
			}
		}
	}
	if len(inner) == 0 {
		return nil, nil
	}
	layer := s.LayerOf(v, policy.Code{Style: policy.Chains})
	return layer, inner
}

// explained withdraws the gap about a call that was given a router.
func (s *Scan) explained(c *eval.Call) {
	s.escapes = slices.DeleteFunc(s.escapes, func(loss eval.Loss) bool { return loss.Node == c.Node })
}

func (s *Scan) calleeText(c *eval.Call) string {
	if c.Node == nil || !c.Node.IsCall() {
		return c.Short()
	}
	name, _, _ := strings.Cut(s.Source(c.Node.Kids[0]), "(")
	return name
}

// heldBy evaluates a variable or a chain of fields in the environment of a function.
func (s *Scan) heldBy(fn eval.Value, n *ir.Node) eval.Value {
	fault.Bound()
	switch {
	case n.Kind == ir.This, n.Kind == ir.Var && n.Variable().Owner == fn.Decl && len(fn.Decl.Params) > 0 &&
		fn.Decl.Params[0].Flags&ir.Receiver != 0 && fn.Decl.Params[0].Name == n.Text:
		return fn.Receiver()
	case n.Kind == ir.Var:
		return s.M.Captured(fn, n.Variable())
	case n.Kind == ir.Member:
		if of := s.heldBy(fn, n.Kids[0]); of.Kind == eval.Object {
			return s.M.Get(of, n.Text)
		}
	}
	return eval.Value{}
}

// isHandler reports whether a value is, or may wrap, a function or router.
func (s *Scan) isHandler(v eval.Value, depth int) bool {
	fault.Bound()
	switch v = s.Made(v); {
	case depth > 8:
		return false
	case v.Kind == eval.OneOf:
		return slices.ContainsFunc(v.Options(), func(option eval.Value) bool { return s.isHandler(option, depth) })
	case v.Kind == eval.Unknown && v.From != nil:
		return slices.ContainsFunc(v.From.Args, func(arg eval.Value) bool { return s.isHandler(arg, depth+1) })
	case v.Kind == eval.Object:
		return v.Decl != nil && s.Lists.HandlerMethod != "" && s.M.Get(v, s.Lists.HandlerMethod).Kind != eval.Unknown
	case v.Kind == eval.Func && depth > 0 && len(s.Lists.HandlerTypes) > 0: // outside code takes callbacks of all kinds
		params := resolve.ParamsOf(resolve.Value{Decl: v.Decl, Bound: true})
		return len(params) > 0 && s.Lists.HandlerTypes.Has(typeName(params[0].Type)+"/"+strconv.Itoa(len(params)))
	default:
		return v.Kind == eval.Func || v.Kind == eval.Hosted
	}
}

// typeName returns the short name of a type, or of the one that it points to.
func typeName(t *ir.Node) string {
	for t != nil && t.Kind == ir.TypeOp && len(t.Kids) == 1 {
		t = t.Kids[0]
	}
	if t == nil {
		return ""
	}
	return t.ShortName()
}

// LayerOf returns the layer for a value that a framework calls as code describes: a function, a
// call that makes one, or something outside the corpus.
func (s *Scan) LayerOf(v eval.Value, code policy.Code) *Layer {
	made := s.Made(v)
	l := &Layer{Site: At(v.Node), Name: s.Source(v.Node), Why: "it is not known what it is"}
	switch c := made.From; {
	case made.Kind == eval.Func:
		code.Fn = made
		l.Code, l.Name, l.Why = code, ShortName(made.Decl), ""
		if v.Kind == eval.Unknown && v.From.Callee.Decl != nil {
			l.Name = ShortName(v.From.Callee.Decl)
		} else if made.Decl.Kind == ir.Closure && made.From == nil {
			l.Name = "closure"
		}
		if l.Path == "" {
			l.Site = Site{made.Decl.File.Path, int(made.Decl.Line)}
		}
	case made.Kind == eval.Unknown && c != nil && c.Callee.Kind != eval.Func:
		l = s.Outside(At(c.Node), s.calleeText(c), c.Name)
		l.Call = c
	case made.Kind == eval.Extern || made.Kind == eval.Unknown && made.Text != "":
		l = s.Outside(l.Site, l.Name, made.Text)
	}
	if v.Likely && l.Uncertain == "" {
		l.Uncertain = "it is added only under a condition"
	}
	return l
}

// ShortName returns the name of the symbol that code belongs to, with its class if it has one.
func ShortName(d *ir.Decl) string {
	d = d.Symbol()
	if d.Kind != ir.Method {
		return d.Name
	}
	owner := strings.TrimRight(strings.TrimSuffix(d.Qualified, d.Name), ".:")
	return ir.LastSegment(owner) + d.Qualified[len(owner):]
}

// HandlerOf describes the handler that a value is.
func (s *Scan) HandlerOf(v eval.Value) Handler {
	switch v = s.Made(v); {
	case v.Kind == eval.Func && v.Decl.Kind == ir.Closure && (v.From == nil || v.Decl.Symbol().Kind == ir.FileDecl):
		return Handler{Name: "closure", Fn: v}
	case v.Kind == eval.Func:
		return Handler{Name: v.Decl.Symbol().Qualified, Fn: v}
	case v.Text != "" && v.Kind != eval.String:
		return Handler{Name: strings.TrimSuffix(v.Text, "()"), Opaque: true}
	default:
		return Handler{Name: s.Source(v.Node), Opaque: true}
	}
}

// MethodOf describes the handler that is a method of a class of the corpus.
func (s *Scan) MethodOf(class *ir.Decl, name string) Handler {
	fn := s.M.Method(s.M.Instance(class), name)
	if fn.Kind == eval.Func {
		return Handler{Name: fn.Decl.Qualified, Fn: fn, Class: class}
	}
	return Handler{Name: class.Qualified + s.Rules(class.File).Separator + name, Class: class, Opaque: true}
}
