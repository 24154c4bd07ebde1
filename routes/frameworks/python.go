package frameworks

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

// What the Python frameworks share: decorators, and views that are classes.

const pythonVerbs = "get post put patch delete"

// deepestWrapping bounds the decorators round a view, and the dependencies below one.
const deepestWrapping = 32

func isPython(f *ir.File) bool { return f != nil && f.Lang == ir.Python }

// pythonScan keeps a decorated function as it is, and notes the layers that each decorator puts round it.
type pythonScan struct {
	*wiring.Scan
	adds map[*eval.Call][]*wiring.Layer
	// worn holds all that the decorators of a declaration add, outermost first.
	worn map[*ir.Decl][]*wiring.Layer
}

func newPythonScan(s *wiring.Scan) *pythonScan {
	return &pythonScan{Scan: s, adds: map[*eval.Call][]*wiring.Layer{}, worn: map[*ir.Decl][]*wiring.Layer{}}
}

func (x *pythonScan) interpret(host eval.Host) {
	host.Decorate, host.Enter = x.decorate, enterInPython
	host.Set = func(*eval.Machine, eval.Value, string, eval.Value) bool { return true }
	call := host.Call
	host.Call = func(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
		if onlyReads(c.Name) {
			return eval.Value{Text: c.Name + "()", From: c}, true
		}
		return call(m, c)
	}
	x.Interpret(host)
}

// onlyReads reports whether an outside function is known to leave the lists and objects that it is given as they are.
func onlyReads(name string) bool {
	return strings.HasPrefix(name, "rest_framework.decorators.") || strings.HasPrefix(name, "django.") && strings.Contains(name, ".decorators.") ||
		wiring.Word("fastapi.Depends fastapi.Security", name)
}

// enterInPython enters the functions that make others, so that those keep the arguments given by name.
func enterInPython(_ *eval.Machine, c *eval.Call) eval.Choice {
	switch d := c.Callee.Decl; {
	case d.Name == "as_view":
		return eval.Skip
	case slices.ContainsFunc(d.Members, func(m *ir.Decl) bool { return m.Kind.IsCallable() && m.Body != nil && m.Body.Kind == ir.Block }):
		return eval.Enter
	default:
		return eval.Default
	}
}

func (x *pythonScan) decorate(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	if c.Callee.Kind == eval.Hosted {
		return eval.Value{}, false
	}
	x.adds[c] = x.applied(c.Callee, c.Node, c.Args[0], 0)
	if d := c.Args[0].Decl; d != nil {
		if n := len(d.Annotations); n > 0 && c.Node == d.Annotations[n-1] {
			x.worn[d] = nil
		}
		x.worn[d] = slices.Concat(x.adds[c], x.worn[d])
	}
	return eval.Value{}, true
}

// applied returns the layers that a decorator puts round a view.
func (x *pythonScan) applied(decorator eval.Value, at *ir.Node, view eval.Value, depth int) []*wiring.Layer {
	fault.Bound()
	name := x.nameOf(decorator)
	unknown := []*wiring.Layer{{Site: wiring.At(at), Name: name, Why: "it is not known what the decorator does"}}
	switch made := x.Made(decorator); {
	case depth > deepestWrapping:
		return unknown
	case made.Kind == eval.Hosted:
		x.M.Invoke(made, view)
		return nil
	case made.Kind == eval.Func && view.Kind != eval.Class:
		before, after := x.unwrap(view, depth+1), x.unwrap(x.M.Invoke(made, view), depth+1)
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

func (x *pythonScan) outsideDecorator(decorator eval.Value, at *ir.Node, view eval.Value, depth int) (layers []*wiring.Layer) {
	l := x.Outside(wiring.At(at), x.nameOf(decorator), decorator.Text)
	c := cmp.Or(decorator.From, &eval.Call{})
	switch l.Call = c; {
	case wiring.Word("wraps staticmethod classmethod override final", l.Name):
		return nil
	case l.Name == "method_decorator":
		if view.Kind == eval.Class { // it is applied to a method, for which any function will do
			view = x.anyMethod(view.Decl)
		}
		wiring.Each(c.Arg(0, "decorator"), func(each eval.Value) {
			for _, inner := range x.applied(each, at, view, depth+1) {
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

func (x *pythonScan) anyMethod(class *ir.Decl) eval.Value {
	if methods := methodsOf(x.Scan, class); len(methods) > 0 {
		return eval.Function(methods[0])
	}
	return eval.Value{Kind: eval.Extern, Text: class.Name}
}

// nameOf returns the short name of a function or class, or of the one that was called to make a value.
func (x *pythonScan) nameOf(v eval.Value) string {
	for range deepestWrapping {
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

func isAsView(v eval.Value) bool {
	return v.Kind == eval.Unknown && v.From != nil && v.From.Short() == "as_view"
}

// mayBeView reports whether a value is a function, a class's view, or a call that was given one.
func mayBeView(v eval.Value) bool {
	for range deepestWrapping {
		if v.Kind == eval.Func || isAsView(v) {
			return true
		}
		if v.Kind != eval.Unknown || v.From == nil || len(v.From.Args) == 0 {
			break
		}
		v = v.From.Args[0]
	}
	return v.Kind == eval.Extern && strings.Contains(v.Text, "view")
}

// unwrap takes the decorators off a view.
func (x *pythonScan) unwrap(v eval.Value, depth int) wiring.Wrapped {
	fault.Bound()
	round := func(layers []*wiring.Layer, inner eval.Value) wiring.Wrapped {
		inner.Likely = inner.Likely || v.Likely
		w := x.unwrap(inner, depth+1)
		w.Layers = slices.Concat(layers, w.Layers)
		return w
	}
	c := v.From
	switch layers, decorated := x.adds[c]; {
	case depth > deepestWrapping:
		return wiring.Wrapped{}
	case isAsView(v) || v.Kind != eval.Func && v.Kind != eval.Unknown:
	case decorated:
		return round(layers, c.Args[0])
	case c != nil && v.Kind == eval.Func: // a function returned it
		if len(c.Args) > 0 && c.Args[0].Decl == v.Decl {
			return round([]*wiring.Layer{{Site: wiring.At(c.Node), Name: x.nameOf(c.Callee), Effect: policy.Passes}}, c.Args[0])
		}
		bare := v
		bare.From = nil
		return round(x.worn[v.Decl], bare)
	case c != nil && len(c.Args) > 0 && mayBeView(c.Args[0]):
		return round(x.called(c, depth), c.Args[0])
	case v.Kind == eval.Func:
		if inner, wraps := x.wrappedBy(v); wraps {
			at := wiring.Site{Path: v.Decl.File.Path, Line: int(v.Decl.Line)}
			return round([]*wiring.Layer{{Site: at, Name: v.Decl.Parent.Name, Code: policy.Code{Fn: v, Style: policy.Chains}}}, inner)
		}
	default:
		if made := x.Made(v); made.Kind == eval.Func || isAsView(made) {
			return round(nil, made)
		}
	}
	return wiring.Wrapped{Inner: v}
}

// called returns the layers of a decorator that is written as a call.
func (x *pythonScan) called(c *eval.Call, depth int) []*wiring.Layer {
	if x.nameOf(c.Callee) == "partial" {
		return nil
	}
	x.adds[c] = []*wiring.Layer{{Site: wiring.At(c.Node), Name: x.nameOf(c.Callee), Why: "it is not known what the decorator does"}}
	x.adds[c] = x.applied(c.Callee, c.Node, c.Args[0], depth+1)
	return x.adds[c]
}

// wrappedBy returns the view that a function was made with, and hands its request to.
func (x *pythonScan) wrappedBy(fn eval.Value) (inner eval.Value, wraps bool) {
	if fn.Decl.Parent == nil || !fn.Decl.Parent.Kind.IsCallable() {
		return inner, false
	}
	x.DependOnBody(fn.Decl)
	for _, call := range callsWithin(fn.Decl) {
		if to := policy.Forwarded(call, fn.Decl); to != nil && to.Kind == ir.Var {
			if inner = x.M.Captured(fn, to.Variable()); mayBeView(inner) || inner.Kind == eval.Extern {
				return inner, true
			}
		}
	}
	return inner, false
}

// handler describes a view without its decorators.
func (x *pythonScan) handler(view eval.Value) wiring.Handler {
	if view.Kind == eval.Func && view.Decl.Kind != ir.Closure {
		return wiring.Handler{Name: view.Decl.Qualified, Fn: view}
	}
	return x.HandlerOf(view)
}

// method returns a method of the corpus that a class has or inherits, without its decorators, and those.
func (x *pythonScan) method(class *ir.Decl, name string) (wiring.Wrapped, bool) {
	fn := x.M.Get(x.M.Instance(class), name)
	w := x.unwrap(fn, 0)
	w.Inner.Likely = false
	return w, w.Inner.Kind == eval.Func
}

// attribute returns what a class sets or inherits from the corpus, before a view class of the framework gives its default.
func (x *pythonScan) attribute(class *ir.Decl, name string) (eval.Value, bool) {
	for _, ancestor := range x.Ancestors(class) {
		if ancestor.Decl == nil {
			if isViewClass(ancestor.Name) {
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

func isViewClass(name string) bool {
	return strings.HasSuffix(name, "View") || strings.HasSuffix(name, "ViewSet")
}

// judged returns the layer for a method of a class that a framework calls, if the corpus has it.
func (x *pythonScan) judged(at wiring.Site, of eval.Value, method string, code policy.Code) []*wiring.Layer {
	if code.Fn = x.M.Get(of, method); code.Fn.Kind != eval.Func {
		return nil
	}
	return []*wiring.Layer{{Site: at, Name: of.Decl.Name, Code: code}}
}

// eachLayer gathers the layers of a list's items. Those that may not be in it are uncertain.
func eachLayer(list eval.Value, of func(eval.Value) []*wiring.Layer) (layers []*wiring.Layer) {
	for _, option := range list.Options() {
		wiring.Each(option, func(item eval.Value) {
			if list.Kind == eval.OneOf || item.Likely {
				layers = append(layers, uncertain(of(item), "it is there only under a condition")...)
			} else {
				layers = append(layers, of(item)...)
			}
		})
	}
	return layers
}

// uncertain returns copies of layers that may not run, for a reason; or the layers, without one.
func uncertain(layers []*wiring.Layer, why string) (copies []*wiring.Layer) {
	if why == "" {
		return layers
	}
	for _, l := range layers {
		own := *l
		own.Uncertain, copies = why, append(copies, &own)
	}
	return copies
}

// layerNamed returns the position of the first layer that is, or stands for, an outside decorator; or -1.
func layerNamed(layers []*wiring.Layer, name string) int {
	return slices.IndexFunc(layers, func(l *wiring.Layer) bool { return outsideNameOf(l) == name })
}
