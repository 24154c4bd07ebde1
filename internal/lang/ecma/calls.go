package ecma

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/ecma/modules"
	"github.com/sworn-index/sworn/internal/lang/ecma/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

// calleeValue returns the value of what a call calls.
func calleeValue(r *resolve.Resolver, call *ir.Node) resolve.Value {
	return whole(r, r.Value(call.Kids[0]))
}

func callee(r *resolve.Resolver, call *ir.Node) (resolve.Callee, bool) {
	v := calleeValue(r, call)
	if call.Is(ir.Implicit) {
		if f := componentOf(r, v); f != nil {
			return resolve.Callee{Targets: []resolve.Target{{Decl: f.Root(), Doubt: v.Doubt}}}, true
		}
	}
	if fn, how := reflected(r, call); how != "" {
		if c := calleeOf(r, call, fn); len(c.Targets) > 0 && fn.Kind != resolve.Unknown {
			if c.Doubt(borrowed); how == "bind" {
				c.Doubt(resolve.NamedNotCalled)
			}
			return c, true
		}
	}
	if name := call.Kids[0]; name.Kind == ir.Name && v.Kind == resolve.Extern && !isPlatformName(name.Text) {
		return unimported(r, name), true
	}
	c := calleeOf(r, call, v)
	if len(c.Targets) == 0 {
		if to := wrappedBy(r, v); to != nil {
			if c = (resolve.Callee{Targets: []resolve.Target{{Decl: to}}}); to.Kind == ir.Class && call.Kind == ir.New {
				c = r.CalleeOf(call, resolve.Value{Kind: resolve.Class, Decl: to})
			}
			c.Doubt(v.Via.Doubt.Weaker(wrapped))
		}
	}
	return c, true
}

func calleeOf(r *resolve.Resolver, call *ir.Node, v resolve.Value) resolve.Callee {
	if v.Kind == resolve.Class && v.Decl.File.Library {
		return resolve.Callee{Extern: v.Decl.Qualified}
	}
	c := r.CalleeOf(call, r.Each(v, func(fn resolve.Value) resolve.Value {
		switch {
		case fn.Kind == resolve.Func && !fn.Exact && fn.On == nil && fn.Decl.Kind != ir.Shape:
			return fn.Doubted(sameType)
		case fn.Kind == resolve.Extern && fn.Bound && call.Kids[0].Kind != ir.Super:
			return resolve.Value{} // a value of an outside function type may be any function
		case fn.Kind == resolve.Instance && call.Kids[0].Kind == ir.Super && fn.Decl.Kind == ir.Function:
			fn.Kind = resolve.Func
		}
		return fn
	}))
	c.Open = c.Open || v.Doubt == literalThis
	if v.Kind == resolve.Func && !v.Decl.File.Library && v.Decl.Kind == ir.Method && !v.Decl.IsSymbol() {
		c.Extern = "" // a method of a type without a name, which anything may implement
	}
	// The result of an outside call, kept in a variable, is outside code as a rule.
	if v.Kind == resolve.Extern && !v.Bound && call.Kids[0].Kind == ir.Var && len(c.Targets) == 0 && c.Extern == "" {
		c.Extern, c.Open = v.Name, true
	}
	if v.Kind == resolve.Extern && call.Kids[0].Kind == ir.Var && isUndeclaredImport(r, call.Kids[0].Variable()) {
		c.Open = c.Open || r.HasNamesakes(ir.TypeScript, call.ShortName())
	}
	return c
}

func isUndeclaredImport(r *resolve.Resolver, v *ir.Variable) bool {
	if len(v.Writes()) != 1 {
		return false
	}
	binder, _ := v.Writes()[0].Node.Binder()
	if binder == nil || binder.Kind != ir.Assign {
		return false
	}
	from := binder.Kids[1]
	if from.Kind == ir.Member {
		from = from.Kids[0]
	}
	return from.Kind == ir.Load && modules.Find(r.Program, from).Undeclared
}

// reflected returns the function in f.call(...), f.apply(...) or f.bind(...), and which of those it is.
func reflected(r *resolve.Resolver, call *ir.Node) (resolve.Value, string) {
	member := call.Kids[0]
	if call.Kind != ir.Call || member.Kind != ir.Member || member.Text != "call" && member.Text != "apply" && member.Text != "bind" {
		return resolve.Value{}, ""
	}
	if fn := r.Value(member.Kids[0]); fn.Kind == resolve.Func && r.Value(member).Kind == resolve.Extern {
		return fn, member.Text
	}
	return resolve.Value{}, ""
}

// unimported resolves a call of a name that nothing declares. Build tools import exports and components by their names.
func unimported(r *resolve.Resolver, name *ir.Node) resolve.Callee {
	if name.Is(syntax.InTemplate) && name.Up.Is(ir.Implicit) {
		if files := r.Marked(componentMark + name.Text); len(files) == 1 && r.File(files[0]) != nil {
			return resolve.Callee{Targets: []resolve.Target{{Decl: r.File(files[0]).Root(), Doubt: autoImport}}}
		}
	}
	files := r.Marked(exportMark + name.Text)
	if len(files) == 1 && name.File().Lang == ir.Vue && r.File(files[0]) != nil {
		if fn, _ := exported(r, r.File(files[0]), name.Text, values); fn.Via.Decl != nil && !fn.Via.Decl.File.Library {
			return resolve.Callee{Targets: []resolve.Target{{Decl: fn.Via.Decl, Doubt: autoImport}}}
		}
	}
	open := len(files) > 0
	if name.Is(syntax.InTemplate) && !open { // a mixin or plugin may supply it
		open = r.HasNamesakes(ir.Vue, name.Text)
	}
	return resolve.Callee{Extern: name.Text, Open: open}
}

// wrappedBy returns the code behind a top-level `const f = wrap(code)` that is called: the
// variable if the code is written in place, or else the one function that is passed.
func wrappedBy(r *resolve.Resolver, v resolve.Value) *ir.Decl {
	d := v.Via.Decl
	if d == nil || d.Kind != ir.Global || d.File.Library {
		return wrappedArgument(r, v.Node)
	}
	variable := r.TopLevel(d.Parent, d.Name)
	if variable == nil || len(variable.Writes()) != 1 {
		return nil
	}
	binder, _ := variable.Writes()[0].Node.Binder()
	if binder == nil || binder.Kind != ir.Assign {
		return nil
	}
	if slices.ContainsFunc(d.Members, func(m *ir.Decl) bool { return m.Kind.IsCallable() }) {
		return d
	}
	return wrappedArgument(r, binder.Kids[1])
}

func wrappedArgument(r *resolve.Resolver, call *ir.Node) *ir.Decl {
	fault.Bound()
	if call == nil || call.Kind != ir.Call || len(call.Args()) == 0 {
		return nil
	}
	switch first := r.Value(call.Args()[0]); {
	case first.Kind != resolve.Func && first.Kind != resolve.Class:
		return wrappedArgument(r, call.Args()[0])
	case first.Decl.IsSymbol() && !first.Decl.File.Library:
		return first.Decl
	default:
		return nil
	}
}

// callResult evaluates a Call or New.
func callResult(r *resolve.Resolver, call *ir.Node) resolve.Value {
	if call.Is(ir.Implicit) {
		return resolve.Outside("JSX.Element")
	}
	if fn, how := reflected(r, call); how == "bind" {
		return fn
	} else if how != "" && len(fn.Decl.TypeParams()) == 0 && len(shapes(fn.Decl, syntax.CallSignature)) == 0 {
		return r.Subst(r.ResultOf(fn.Decl), fn.Env).Doubted(fn.Doubt).Named(nil)
	}
	return r.Each(r.Bound(calleeValue(r, call)), func(fn resolve.Value) resolve.Value { return apply(r, call, fn) }).Named(nil)
}

func apply(r *resolve.Resolver, call *ir.Node, fn resolve.Value) resolve.Value {
	switch {
	case fn.Kind == resolve.Void:
		return fn
	case fn.Kind == resolve.Extern && fn.Name == "Proxy" && len(call.Args()) > 0:
		return r.Value(call.Args()[0]).Doubted(wrapped)
	case fn.Kind == resolve.Extern:
		v := r.Apply(call, fn)
		v.Bound, v.Node = call.Kind == ir.New, call
		return v
	case fn.Kind == resolve.Func && call.Kind == ir.New:
		return newObject(r, fn)
	case fn.Kind == resolve.Class && call.Kind == ir.Call && fn.Decl == builtIns()["String"]:
		return resolve.Outside("string")
	case fn.Kind == resolve.Func && fn.Decl.File.Library && fn.Decl.Qualified == "Promise.all":
		if v, ok := allOf(r, call); ok {
			return v
		}
	}
	v := r.Apply(call, fn)
	if isBuiltIn(v, "Array") {
		return resolve.ArrayOf(v.Arg(0))
	}
	if v.Kind == resolve.Unknown {
		v.Node = call
	}
	return v
}

// newObject returns what `new` makes of a plain function: an object of its own, unless it returns another.
func newObject(r *resolve.Resolver, fn resolve.Value) resolve.Value {
	if fn.Decl.Kind != ir.Function {
		return resolve.Value{}
	}
	v := resolve.Value{Kind: resolve.Instance, Decl: fn.Decl, Exact: true, Doubt: fn.Doubt}
	if returned := r.ResultOf(fn.Decl); returned.Kind == resolve.Object || returned.Kind == resolve.Instance && returned.Decl != fn.Decl {
		return returned
	}
	return v
}

// allOf keeps the places of Promise.all([a, b]).
func allOf(r *resolve.Resolver, call *ir.Node) (resolve.Value, bool) {
	list := call.Arg(0, "")
	if list == nil || list.Kind != ir.List || slices.ContainsFunc(list.Kids, func(item *ir.Node) bool { return item.Kind == ir.Spread }) {
		return resolve.Value{}, false
	}
	tuple := resolve.Value{Kind: resolve.Tuple}
	for _, item := range list.Kids {
		tuple.Args = append(tuple.Args, awaited(r, r.Value(item)).Named(nil))
	}
	return builtIn("Promise", tuple), true
}
