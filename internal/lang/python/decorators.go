package python

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// declared evaluates a definition behind its decorators, and the fields that are more than their values.
func declared(r *resolve.Resolver, d *ir.Decl) (resolve.Value, bool) {
	if d.Kind == ir.Field {
		if d.Body != nil && !strings.HasPrefix(d.Name, "_") && isEnum(r, d.Parent) {
			return resolve.InstanceOf(d.Parent), true
		}
		return resolve.Value{}, false
	}
	if d.Kind == ir.Method && d.Is(ir.Setter) {
		return resolve.Value{}, true
	}
	if !slices.ContainsFunc(d.Annotations, func(n *ir.Node) bool { return !keeps(r, n) }) {
		return resolve.Value{}, false
	}
	return r.DefaultOfDecl(d).Doubted(behindDecorator), true
}

type keptBy struct{ code any }

// holds remembers a yes or no under a key. A question that leads back to itself is answered no.
func holds(r *resolve.Resolver, code any, test func() bool) bool {
	return r.Once(keptBy{code}, func() resolve.Value { return resolve.Value{Exact: test()} }).Exact
}

// keeps reports whether a call of what a decorator returns is sure to be one of what it was given.
func keeps(r *resolve.Resolver, decorator *ir.Node) bool {
	fault.Bound()
	return holds(r, decorator, func() bool {
		named := decorator
		if decorator.Kind == ir.Call {
			named = decorator.Kids[0]
		}
		switch v := r.Value(named); {
		case named.Kind == ir.Member && (named.Text == "setter" || named.Text == "getter" || named.Text == "deleter"):
			return true
		case v.Doubt != nil:
			return false
		case v.Kind == resolve.Extern:
			return !v.Loose && knownToKeep(r, canonical(v.Name))
		case v.Kind != resolve.Func:
			return false
		case decorator.Kind == ir.Call:
			return makesKeeper(r, v.Decl)
		default:
			return isKeeper(r, v)
		}
	})
}

// everyReturn reports whether a function returns a value, and only ones that test accepts.
func everyReturn(r *resolve.Resolver, fn *ir.Decl, test func(*ir.Node) bool) bool {
	if fn.Body == nil || fn.Is(ir.Generator|ir.Async) {
		return false
	}
	r.DependOnBody(fn)
	some, all := false, true
	var accepts func(n *ir.Node) bool
	accepts = func(n *ir.Node) bool {
		fault.Bound()
		if n = uncast(r, n); n.Kind == ir.Choice {
			return accepts(n.Kids[1]) && accepts(n.Kids[2])
		}
		return test(n)
	}
	fn.Body.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Return {
			some, all = true, all && accepts(n.Kids[0])
		}
		return all && n.Kind >= ir.Block
	})
	return some && all
}

func uncast(r *resolve.Resolver, n *ir.Node) *ir.Node {
	if n.Kind == ir.Call && len(n.Kids) == 3 && canonical(r.Value(n.Kids[0]).Name) == "typing.cast" {
		return n.Kids[2]
	}
	return n
}

// isKeeper reports whether a function returns its first argument, or a wrapper that functools marks as one and that uses it.
func isKeeper(r *resolve.Resolver, fn resolve.Value) bool {
	params := resolve.ParamsOf(fn)
	if len(params) == 0 || params[0].Target == nil || params[0].Flags&(ir.Variadic|ir.Keywords) != 0 {
		return false
	}
	given := params[0].Target.Variable()
	return len(given.Writes()) == 1 && everyReturn(r, fn.Decl, func(n *ir.Node) bool { return isVar(n, given) || wraps(r, n, given) })
}

// makesKeeper reports whether a function returns only decorators that keep their function.
func makesKeeper(r *resolve.Resolver, factory *ir.Decl) bool {
	return everyReturn(r, factory, func(n *ir.Node) bool { return keeps(r, n) })
}

func isVar(n *ir.Node, v *ir.Variable) bool {
	return n != nil && n.Kind == ir.Var && n.Variable() == v
}

// wraps reports whether an expression is a wrapper of the function in a variable.
func wraps(r *resolve.Resolver, n *ir.Node, given *ir.Variable) bool {
	marks := func(n *ir.Node) bool {
		return n.Kind == ir.Call && r.Value(n.Kids[0]).Name == "functools.wraps" && isVar(n.Arg(0, "wrapped"), given)
	}
	marked := false
	if n.Kind == ir.Call && len(n.Kids) > 1 {
		marked = marks(n.Kids[0]) || r.Value(n.Kids[0]).Name == "functools.update_wrapper" && isVar(n.Arg(1, "wrapped"), given)
		if n = n.Kids[1]; !marked {
			return false
		}
	}
	return !slices.ContainsFunc(r.Value(n).Options(), func(v resolve.Value) bool {
		return v.Kind != resolve.Func || v.Doubt != nil || !marked && !slices.ContainsFunc(v.Decl.Annotations, marks) || !runs(v.Decl, given)
	})
}

// runs reports whether a function's code calls the one in a variable, or hands it on.
func runs(fn *ir.Decl, given *ir.Variable) (found bool) {
	fault.Bound()
	if fn.Body != nil {
		fn.Body.Walk(func(n *ir.Node) bool {
			found = found || n.Kind == ir.Call && slices.ContainsFunc(n.Kids, func(kid *ir.Node) bool { return isVar(kid, given) }) ||
				n.Kind == ir.Declared && runs(n.Decl(), given)
			return !found
		})
	}
	return found
}

func makesDataClass(r *resolve.Resolver, decorator string) bool {
	return decorator == "dataclasses.dataclass" || r.Names(ir.Python).DataClasses.Has(decorator)
}

// knownToKeep reports whether a decorator of the standard library, or one that a model lists, leaves a function callable under its name.
func knownToKeep(r *resolve.Resolver, decorator string) bool {
	return isStandardKeeper(decorator) || makesDataClass(r, decorator) || r.Names(ir.Python).Keeps.Has(decorator)
}
