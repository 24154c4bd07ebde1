// Package decorated follows handlers that decorators wrap and register, views that are classes, and the application
// objects that hold them.
//
// It imports routes/wiring, routes/policy and internal packages. A decorator that is not understood is a step of unknown effect.
package decorated

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Verbs are the methods of a view class that answer requests.
const Verbs = "get post put patch delete"

// Deepest bounds the decorators round a view, and the dependencies below one.
const Deepest = 32

// Views keeps a decorated function as it is, and notes the layers that each decorator puts round it.
type Views struct {
	*wiring.Scan
	adds map[*eval.Call][]*wiring.Layer
	// Worn holds all that the decorators of a declaration add, outermost first.
	Worn map[*ir.Decl][]*wiring.Layer
}

// NewViews starts to follow decorators.
func NewViews(s *wiring.Scan) *Views {
	return &Views{Scan: s, adds: map[*eval.Call][]*wiring.Layer{}, Worn: map[*ir.Decl][]*wiring.Layer{}}
}

// InterpretViews is Interpret with a host that notes decorators.
func (x *Views) InterpretViews(host eval.Host) {
	host.Decorate, host.Enter = x.decorate, enterMakers
	host.Set = func(*eval.Machine, eval.Value, string, eval.Value) bool { return true }
	call := host.Call
	host.Call = func(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
		if x.Lists.ReadsOnly.Has(c.Name) {
			return eval.Value{Text: c.Name + "()", From: c}, true
		}
		return call(m, c)
	}
	x.Interpret(host)
}

// enterMakers enters the functions that make others, so that those keep the arguments given by name.
func enterMakers(_ *eval.Machine, c *eval.Call) eval.Choice {
	switch d := c.Callee.Decl; {
	case d.Name == "as_view":
		return eval.Skip
	case slices.ContainsFunc(d.Members, func(m *ir.Decl) bool { return m.Kind.IsCallable() && m.Body != nil && m.Body.Kind == ir.Block }):
		return eval.Enter
	default:
		return eval.Default
	}
}

func (x *Views) decorate(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	if c.Callee.Kind == eval.Hosted {
		return eval.Value{}, false
	}
	x.adds[c] = x.Applied(c.Callee, c.Node, c.Args[0], 0)
	if d := c.Args[0].Decl; d != nil {
		if n := len(d.Annotations); n > 0 && c.Node == d.Annotations[n-1] {
			x.Worn[d] = nil
		}
		x.Worn[d] = slices.Concat(x.adds[c], x.Worn[d])
	}
	return eval.Value{}, true
}

// Applied returns the layers that a decorator puts round a view.
func (x *Views) Applied(decorator eval.Value, at *ir.Node, view eval.Value, depth int) []*wiring.Layer {
	fault.Bound()
	name := x.NameOf(decorator)
	unknown := []*wiring.Layer{{Site: wiring.At(at), Name: name, Why: "it is not known what the decorator does"}}
	switch made := x.Made(decorator); {
	case depth > Deepest:
		return unknown
	case made.Kind == eval.Hosted:
		x.M.Invoke(made, view)
		return nil
	case made.Kind == eval.Func && view.Kind != eval.Class:
		before, after := x.Undecorate(view, depth+1), x.Undecorate(x.M.Invoke(made, view), depth+1)
		added := len(after.Layers) - len(before.Layers)
		if added < 0 || after.Inner.Decl != before.Inner.Decl || after.Inner.Kind != before.Inner.Kind {
			return unknown
		}
		own := wiring.Layer{Effect: policy.Passes}
		if added > 0 {
			if own = *after.Layers[0]; outsideNameOf(&own) != name {
				own.Means = outsideNameOf(&own)
			}
		}
		own.Site, own.Name = wiring.At(at), name
		return append([]*wiring.Layer{&own}, after.Layers[min(1, added):added]...)
	case made.Text == "" || made.Kind != eval.Extern && made.Kind != eval.Unknown:
		return unknown
	default:
		return x.outsideDecorator(made, at, view, depth)
	}
}

// outsideNameOf returns the name of a layer that has no code of its own.
func outsideNameOf(l *wiring.Layer) string {
	if l.Code.Fn.Kind == eval.Func {
		return l.Means
	}
	return cmp.Or(l.Means, l.Name)
}

func (x *Views) outsideDecorator(decorator eval.Value, at *ir.Node, view eval.Value, depth int) (layers []*wiring.Layer) {
	l := x.Outside(wiring.At(at), x.NameOf(decorator), decorator.Text)
	c := cmp.Or(decorator.From, &eval.Call{})
	switch l.Call = c; {
	case wiring.Word("wraps staticmethod classmethod override final", l.Name):
		return nil
	case l.Name == "method_decorator":
		if view.Kind == eval.Class { // it is applied to a method, for which any function will do
			view = x.AnyMethod(view.Decl)
		}
		wiring.Each(c.Arg(0, "decorator"), func(each eval.Value) {
			for _, inner := range x.Applied(each, at, view, depth+1) {
				own := *inner
				own.Call, layers = c, append(layers, &own)
			}
		})
		return layers
	case l.Name == "user_passes_test" && c.Arg(0, "test_func").Kind == eval.Func:
		l.Code, l.Why = policy.Code{Fn: c.Arg(0, "test_func"), Style: policy.Decides, OfCaller: true}, ""
	case l.Effect == policy.Guards:
		if optional, given := c.Lookup(-1, "optional"); given && optional.Text != "false" || l.Name == "jwt_required" && len(c.Args) > 0 {
			l.Effect, l.Why = policy.Unknown, "it may let a caller without credentials through"
		}
		l.Requires = wiring.Strings(c.Args...)
	}
	return []*wiring.Layer{l}
}

// AnyMethod returns a method of a class, for a decorator to be tried on.
func (x *Views) AnyMethod(class *ir.Decl) eval.Value {
	if methods := wiring.MethodsOf(x.Scan, class); len(methods) > 0 {
		return eval.Function(methods[0])
	}
	return eval.Value{Kind: eval.Extern, Text: class.Name}
}

// NameOf returns the short name of a function or class, or of the one that was called to make a value.
func (x *Views) NameOf(v eval.Value) string {
	for range Deepest {
		_, decorated := x.adds[v.From]
		if v.From == nil || decorated || v.Decl != nil && (v.Decl.Parent == nil || !v.Decl.Parent.Kind.IsCallable()) {
			break
		}
		v = v.From.Callee
	}
	switch {
	case v.Decl != nil:
		return cmp.Or(v.Decl.Name, "closure")
	case v.Text != "":
		return ir.LastSegment(strings.TrimRight(v.Text, "()"))
	default:
		return x.Source(v.Node)
	}
}

// IsAsView reports whether a value is the view that a class makes of itself.
func IsAsView(v eval.Value) bool {
	return v.Kind == eval.Unknown && v.From != nil && v.From.Short() == "as_view"
}

// mayBeView reports whether a value is a function, a class's view, or a call that was given one.
func mayBeView(v eval.Value) bool {
	for range Deepest {
		if v.Kind == eval.Func || IsAsView(v) {
			return true
		}
		if v.Kind != eval.Unknown || v.From == nil || len(v.From.Args) == 0 {
			break
		}
		v = v.From.Args[0]
	}
	return v.Kind == eval.Extern && strings.Contains(v.Text, "view")
}

// Undecorate takes the decorators off a view.
func (x *Views) Undecorate(v eval.Value, depth int) wiring.Wrapped {
	fault.Bound()
	round := func(layers []*wiring.Layer, inner eval.Value) wiring.Wrapped {
		inner.Likely = inner.Likely || v.Likely
		w := x.Undecorate(inner, depth+1)
		w.Layers = slices.Concat(layers, w.Layers)
		return w
	}
	c := v.From
	switch layers, decorated := x.adds[c]; {
	case depth > Deepest:
		return wiring.Wrapped{}
	case IsAsView(v) || v.Kind != eval.Func && v.Kind != eval.Unknown:
	case decorated:
		return round(layers, c.Args[0])
	case c != nil && v.Kind == eval.Func: // a function returned it
		if len(c.Args) > 0 && c.Args[0].Decl == v.Decl {
			return round([]*wiring.Layer{{Site: wiring.At(c.Node), Name: x.NameOf(c.Callee), Effect: policy.Passes}}, c.Args[0])
		}
		bare := v
		bare.From = nil
		return round(x.Worn[v.Decl], bare)
	case c != nil && len(c.Args) > 0 && mayBeView(c.Args[0]):
		return round(x.called(c, depth), c.Args[0])
	case v.Kind == eval.Func:
		if inner, wraps := x.wrappedBy(v); wraps {
			at := wiring.Site{Path: v.Decl.File.Path, Line: int(v.Decl.Line)}
			return round([]*wiring.Layer{{Site: at, Name: v.Decl.Parent.Name, Code: policy.Code{Fn: v, Style: policy.Chains}}}, inner)
		}
	default:
		if made := x.Made(v); made.Kind == eval.Func || IsAsView(made) {
			return round(nil, made)
		}
	}
	return wiring.Wrapped{Inner: v}
}

// called returns the layers of a decorator that is written as a call.
func (x *Views) called(c *eval.Call, depth int) []*wiring.Layer {
	if x.NameOf(c.Callee) == "partial" {
		return nil
	}
	x.adds[c] = []*wiring.Layer{{Site: wiring.At(c.Node), Name: x.NameOf(c.Callee), Why: "it is not known what the decorator does"}}
	x.adds[c] = x.Applied(c.Callee, c.Node, c.Args[0], depth+1)
	return x.adds[c]
}

// wrappedBy returns the view that a function was made with, and hands its request to.
func (x *Views) wrappedBy(fn eval.Value) (inner eval.Value, wraps bool) {
	if fn.Decl.Parent == nil || !fn.Decl.Parent.Kind.IsCallable() {
		return inner, false
	}
	x.DependOnBody(fn.Decl)
	for _, call := range wiring.CallsWithin(fn.Decl) {
		if to := policy.Forwarded(call, fn.Decl); to != nil && to.Kind == ir.Var {
			if inner = x.M.Captured(fn, to.Variable()); mayBeView(inner) || inner.Kind == eval.Extern {
				return inner, true
			}
		}
	}
	return inner, false
}

// View describes a view without its decorators.
func (x *Views) View(view eval.Value) wiring.Handler {
	if view.Kind == eval.Func && view.Decl.Kind != ir.Closure {
		return wiring.Handler{Name: view.Decl.Qualified, Fn: view}
	}
	return x.HandlerOf(view)
}

// ClassMethod returns a method of the corpus that a class has or inherits, without its decorators, and those.
func (x *Views) ClassMethod(class *ir.Decl, name string) (wiring.Wrapped, bool) {
	fn := x.M.Get(x.M.Instance(class), name)
	w := x.Undecorate(fn, 0)
	w.Inner.Likely = false
	return w, w.Inner.Kind == eval.Func
}

// Attribute returns what a class sets or inherits from the corpus, before a view class of the framework gives its default.
func (x *Views) Attribute(class *ir.Decl, name string) (eval.Value, bool) {
	for _, ancestor := range x.Ancestors(class) {
		if ancestor.Decl == nil {
			if IsViewClass(ancestor.Name) {
				break
			}
			continue
		}
		if found := x.Members(ancestor.Decl, name); len(found) > 0 {
			v := x.M.Of(found[len(found)-1])
			v.Likely = v.Likely && v.Kind != eval.String
			return v, true
		}
	}
	return eval.Value{}, false
}

// IsViewClass reports whether a class is named as a view.
func IsViewClass(name string) bool {
	return strings.HasSuffix(name, "View") || strings.HasSuffix(name, "ViewSet")
}

// Judged returns the layer for a method of a class that a framework calls, if the corpus has it.
func (x *Views) Judged(at wiring.Site, of eval.Value, method string, code policy.Code) []*wiring.Layer {
	if code.Fn = x.M.Get(of, method); code.Fn.Kind != eval.Func {
		return nil
	}
	return []*wiring.Layer{{Site: at, Name: of.Decl.Name, Code: code}}
}

// LayerNamed returns the position of the first layer that is, or stands for, an outside decorator; or -1.
func LayerNamed(layers []*wiring.Layer, name string) int {
	return slices.IndexFunc(layers, func(l *wiring.Layer) bool { return outsideNameOf(l) == name })
}
