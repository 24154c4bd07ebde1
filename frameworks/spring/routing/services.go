package routing

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Method security on the beans that a handler calls. Spring enforces it in a proxy, so only on calls of an injected bean.

// proxies returns what method security does to a call, where all applications that hold the call agree.
func proxies(apps []*springApp) func(call *ir.Node, target *ir.Decl) (policy.Interception, bool) {
	return func(call *ir.Node, target *ir.Decl) (all policy.Interception, found bool) {
		for _, a := range apps {
			if !a.holds(call.File().Path) {
				continue
			}
			own, ok := a.intercepted(call, target)
			if ok && found && own.Effect != all.Effect {
				own.Effect = policy.Unknown
			}
			all, found = own, ok
		}
		return all, found
	}
}

func (a *springApp) intercepted(call *ir.Node, target *ir.Decl) (in policy.Interception, found bool) {
	if target == nil {
		target = wiring.CalledBy(a.Scan, call)
	}
	if target == nil || target.Kind != ir.Method || target.File.Library || target.Is(ir.IsStatic) || target.Parent == nil || !target.Parent.Kind.IsType() {
		return in, false
	}
	layers := a.methodSecurity(wiring.Handler{Fn: eval.Function(target), Class: target.Parent})
	if len(layers) == 0 {
		return in, false
	}
	on := receiver(call)
	in.Name = layers[0].Name
	switch {
	case a.weaves || wiring.Mentions(a.Text(call.File().Path), "setAuthentication", "setContext"): // the code may act as another user
		return in, true
	case on == nil || on.Kind == ir.This || on.Kind == ir.Super || origin(on).Kind == ir.New || !slices.ContainsFunc(layers, func(l *wiring.Layer) bool { return l.Effect != policy.Passes }):
		in.Effect = policy.Passes
	case target.Body != nil && a.isBean(target.Parent) && a.isInjected(on) && a.nearest(target.Parent, target, "Async") == nil && a.nearest(target.Parent, nil, "Async") == nil:
		for _, l := range layers {
			if l.Effect == policy.Guards && l.Uncertain == "" {
				return policy.Interception{Name: l.Name, Effect: policy.Guards, Requires: l.Requires}, true
			}
		}
	}
	return in, true
}

// isInjected reports whether an expression is one that Spring fills: a parameter of a @Bean method, or a field
// that gets no value but a parameter's.
func (a *springApp) isInjected(n *ir.Node) bool {
	if n.Kind == ir.Var {
		return n.Variable().IsParam() && a.annotation(n.Variable().Owner, "Bean") != nil
	}
	field := a.Value(n).Via.Decl
	if field == nil || field.Kind != ir.Field || field.Body != nil || field.Is(ir.IsStatic) {
		return false
	}
	a.DependOn(field.File)
	injected := a.isBean(field.Parent) || a.nearest(field.Parent, nil, "Controller RestController") != nil || a.annotation(field, "Autowired Resource Inject") != nil
	field.File.Walk(func(w *ir.Node) bool {
		if w.Kind == ir.Assign && w.Kids[0].Kind != ir.Var && w.Kids[0].ShortName() == field.Name {
			injected = injected && w.Kids[1].Kind == ir.Var && w.Kids[1].Variable().IsParam()
		}
		return injected
	})
	return injected
}
