// Package container tells the resolver what Laravel's service container makes, and where its facades forward a call.
//
// It imports internal/containers, graph, ir, lang/php and resolve. A binding can change at run time, so every value carries a doubt.
package container

import (
	"strings"

	"github.com/sworn-index/sworn/internal/containers"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/php"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Library is the package's part in the resolver.
var Library = &resolve.Library{Language: ir.PHP, Marks: marks, Result: made, Member: throughFacade}

var byFacade = graph.Usual.Because("forwarded by a Laravel facade")

const (
	facadeClass = `Illuminate\Support\Facades\Facade`
	// bindingMark, before a name, is on the files that tell the container how to make it.
	bindingMark = "laravel binding "
)

// isContainer reports whether an expression is, by its name, a service container.
func isContainer(n *ir.Node) bool {
	switch strings.TrimPrefix(n.ShortName(), "$") {
	case "app", "App", "container", "laravel", "getContainer":
		return true
	case "getInstance":
		return n.Kind == ir.Call && n.Kids[0].Kind == ir.Member && n.Kids[0].Kids[0].ShortName() == "Container"
	default:
		return false
	}
}

// binding returns the mark of a call that binds a name in the container, or "".
func binding(call *ir.Node) string {
	if call.Kind != ir.Call || len(call.Kids) < 3 || call.Kids[0].Kind != ir.Member {
		return ""
	}
	switch callee := call.Kids[0]; callee.Text {
	case "bind", "bindIf", "singleton", "singletonIf", "scoped", "instance":
		if name, _ := php.Text(call.Kids[1]); name != "" && isContainer(callee.Kids[0]) {
			return bindingMark + name
		}
	}
	return ""
}

func marks(f *ir.File) (words []string) {
	f.Walk(func(n *ir.Node) bool {
		if word := binding(n); word != "" {
			words = append(words, word)
		}
		return true
	})
	return words
}

// made evaluates app('name') and $app->make('name'), by what is bound under that name.
func made(r *resolve.Resolver, call *ir.Node, _ resolve.Value) (resolve.Value, bool) {
	asked, _ := containers.Asked(r, call)
	if asked == nil {
		return resolve.Value{}, false
	}
	v := service(r, call.File(), r.Value(asked))
	return v.Doubted(containers.Made), v.Kind != resolve.Unknown
}

type serviceNamed struct{ name string }

// service returns what the container makes for a class or a name.
func service(r *resolve.Resolver, in *ir.File, abstract resolve.Value) resolve.Value {
	name := abstract.Name
	switch {
	case abstract.Kind == resolve.Class:
		return r.Instantiate(abstract, nil).Named(nil)
	case abstract.Kind != resolve.Extern || abstract.Loose:
		return resolve.Value{}
	case abstract.Node != nil:
		name, _ = php.Text(abstract.Node)
	}
	return r.Once(serviceNamed{name}, func() resolve.Value {
		var options []resolve.Value
		for _, call := range php.MarkedCalls(r, bindingMark+name, binding) {
			if concrete := r.Value(call.Kids[2]); concrete.Kind == resolve.Func {
				options = append(options, r.ResultOf(concrete.Decl))
			} else {
				options = append(options, r.Instantiate(php.ClassOf(r, call.Kids[2]), nil))
			}
		}
		switch {
		case len(options) > 0:
			return r.Join(options...).Named(nil)
		case strings.Contains(name, `\`):
			return r.Instantiate(php.ClassNamed(r, in, name), nil).Named(nil)
		default:
			return resolve.Value{}
		}
	})
}

// throughFacade finds the method of the corpus that a facade forwards a static call to.
func throughFacade(r *resolve.Resolver, on resolve.Value, a resolve.Access, _ resolve.Value) (resolve.Value, bool) {
	const accessorName = "getFacadeAccessor"
	if !a.Called || a.Name == accessorName {
		return resolve.Value{}, false
	}
	if on.Kind == resolve.Extern && a.Node != nil && a.Node.Is(ir.Static) {
		if class := facadeNamed(r, a.Node.File(), on.Name); class.Kind == resolve.Class {
			return r.Member(class.Doubted(byFacade), a), true
		}
	}
	if on.Kind != resolve.Class || !r.InheritsName(on.Decl, func(name string) bool { return name == facadeClass }) {
		return resolve.Value{}, false
	}
	accessor := r.Member(on, resolve.Access{Name: accessorName, Called: true})
	if accessor.Kind != resolve.Func || accessor.Decl.Body == nil {
		return resolve.Value{}, false
	}
	found := r.Member(service(r, accessor.Decl.File, r.Returned(accessor.Decl)), resolve.Access{Name: a.Name, Called: true})
	return found.ReachedWith(byFacade), found.Kind == resolve.Func && !strings.HasPrefix(found.Decl.Name, "__call")
}

// facadeNamed returns what Laravel makes of a class name that nothing declares: the class behind a
// real-time facade, or the facade that an alias in the global namespace is named after.
func facadeNamed(r *resolve.Resolver, in *ir.File, name string) resolve.Value {
	if class, ok := strings.CutPrefix(name, `Facades\`); ok {
		return php.ClassNamed(r, in, class)
	}
	if !strings.Contains(name, `\`) {
		for _, facade := range php.Subclasses(r, facadeClass) {
			if facade.Decl != nil && facade.Decl.Name == name {
				return r.OfDecl(facade.Decl)
			}
		}
	}
	return resolve.Value{}
}
