package nestjs

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// include adds a module: a class, a dynamic module, or a call that gives one. Owner is the module that imports it.
func (a *nestApp) include(v eval.Value, owner *ir.Decl, depth int) {
	fault.Bound()
	defer func(was bool) { a.perhaps = was }(a.perhaps)
	a.perhaps = a.perhaps || v.Kind == eval.OneOf || v.Likely && v.Kind == eval.Class || v.From != nil && v.From.Short() == "registerWhen"
	switch c := v.From; {
	case depth > 200:
		a.incomplete = true
	case v.Kind == eval.Null:
	case v.Kind == eval.OneOf || v.Kind == eval.List:
		options := v.Items()
		if v.Kind == eval.OneOf {
			options = v.Options()
		}
		for _, option := range options {
			a.include(option, owner, depth+1)
		}
		if v.Open() {
			a.lose(v, "a list of modules is not wholly known")
		}
	case v.Kind == eval.Class:
		if !a.modules[v.Decl] {
			a.modules[v.Decl] = true
			a.readConsumer(v.Decl)
			for _, d := range a.named(v.Decl, "Module") {
				a.readModule(d.Arg(0, ""), v.Decl, depth)
			}
		}
	case v.Kind == eval.Map:
		if class, _ := v.Field("module"); class.Kind == eval.Class {
			a.include(class, owner, depth+1)
			owner = class.Decl
		}
		a.readModule(v, owner, depth)
	case v.Kind == eval.Func:
		a.includeResults(v.Decl, owner, depth)
	case c != nil && c.Callee.Kind == eval.Func:
		a.includeResults(c.Callee.Decl, owner, depth)
	case c != nil && strings.HasPrefix(c.Name, "@nestjs/core.RouterModule."):
		a.readModulePaths(wiring.Written(a.Scan, c.Node).Arg(0, ""), wiring.Path{}, 0)
	case c != nil && (c.Short() == "forwardRef" || c.Short() == "registerWhen"):
		a.include(c.Arg(0, ""), owner, depth+1)
	case c != nil && c.Receiver.Kind == eval.Class:
		a.include(c.Receiver, owner, depth+1)
	case v.Text == "" || strings.HasPrefix(v.Text, "?"):
		a.lose(v, "a module is not known")
	}
}

func (a *nestApp) lose(v eval.Value, why string) {
	a.incomplete = true
	a.Gap(wiring.At(v.Node), why)
}

// includeResults adds the modules that a function returns.
func (a *nestApp) includeResults(fn, owner *ir.Decl, depth int) {
	if a.modules[fn] || fn.Body == nil {
		return
	}
	a.modules[fn] = true
	if fn.Body.Kind < ir.Block {
		a.include(a.M.Value(fn.Body), owner, depth+1)
	}
	fn.Body.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Return {
			a.include(a.M.Value(n.Kids[0]), owner, depth+1)
		}
		return true
	})
}

func (a *nestApp) readModule(options eval.Value, module *ir.Decl, depth int) {
	if options.Kind != eval.Map {
		a.lose(options, "what a module holds is not known")
	}
	if controllers, ok := options.Field("controllers"); ok {
		wiring.Each(controllers, func(v eval.Value) {
			if entry := (nestController{v.Decl, module, a.perhaps || v.Likely}); v.Kind != eval.Class {
				a.lose(v, "a controller is not known")
			} else if !slices.Contains(a.controllers, entry) {
				a.controllers = append(a.controllers, entry)
			}
		})
	}
	providers, _ := options.Field("providers")
	for _, e := range providers.Entries() {
		if token, _ := e.Value.Field("provide"); ir.LastSegment(token.Text) == "APP_GUARD" {
			guard, ok := e.Value.Field("useClass")
			for _, other := range [...]string{"useExisting", "useValue"} {
				if !ok {
					guard, ok = e.Value.Field(other)
				}
			}
			a.provided = append(a.provided, nestGuard{guard, wiring.At(e.Value.Node), a.perhaps || e.When != nil})
		}
	}
	if imports, ok := options.Field("imports"); ok {
		a.include(imports, module, depth+1)
	}
}

// readModulePaths reads the tree that RouterModule is given.
func (a *nestApp) readModulePaths(routes eval.Value, above wiring.Path, depth int) {
	fault.Bound()
	if routes.Kind != eval.List || depth > 16 {
		a.doubt = graph.Plausible.Because("the paths that RouterModule gives are not known")
		return
	}
	for _, route := range routes.Items() {
		own, module := above, route
		if route.Kind == eval.Map {
			path, _ := route.Field("path")
			own = above.Then(wiring.PathOf(path, wiring.Tokens), false)
			module, _ = route.Field("module")
			if children, ok := route.Field("children"); ok {
				a.readModulePaths(children, own, depth+1)
			}
		}
		if module.Kind == eval.Class {
			a.modulePaths[module.Decl] = own
		}
	}
}
