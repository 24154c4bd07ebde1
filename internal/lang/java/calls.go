package java

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

func isAnnotationCall(n *ir.Node) bool { return n.Kind == ir.Call && n.Kids[0].Is(ir.ClassName) }

func constructs(call *ir.Node) bool {
	return call.Kind == ir.New || call.Kids[0].Kind == ir.This || call.Kids[0].Kind == ir.Super
}

// createdType returns the type that a New spells, which is the supertype of an anonymous class.
func createdType(call *ir.Node) *ir.Node {
	if class := call.Kids[0]; class.Kind == ir.Declared && len(class.Decl().Supers) > 0 {
		return class.Decl().Supers[0].Type
	}
	return call.Kids[0]
}

// candidates returns all that a call's name may mean, whatever its arguments.
func candidates(r *resolve.Resolver, call *ir.Node) []resolve.Value {
	if constructs(call) {
		return constructors(r, call, r.Value(createdType(call)))
	}
	v := r.Value(call.Kids[0])
	if v.Kind != resolve.Overloads {
		return []resolve.Value{v}
	}
	found := make([]resolve.Value, len(v.Args))
	for i := range found {
		found[i] = v.Arg(i)
	}
	return found
}

func constructors(r *resolve.Resolver, call *ir.Node, class resolve.Value) (found []resolve.Value) {
	if class.Kind != resolve.Instance || class.IsTypeParam() {
		return []resolve.Value{class}
	}
	var env resolve.Env
	if !createdType(call).Is(diamond) {
		env = resolve.EnvOf(class)
	}
	subclassing := call.Kind == ir.Call || call.Kids[0].Kind == ir.Declared
	for _, d := range r.Members(class.Decl, class.Decl.Name) {
		if d.Kind != ir.Constructor || (!d.Is(ir.Protected) || !subclassing) && !accessible(r, d, call.In, class.Decl) {
			continue
		}
		fn := resolve.Value{Kind: resolve.Func, Decl: d, Env: env, Exact: true, Doubt: class.Doubt}
		found = append(found, fn.Doubted(generatedDoubt(d)))
	}
	if len(found) == 0 {
		return []resolve.Value{classValue(class.Decl).Doubted(class.Doubt)}
	}
	return found
}

func callee(r *resolve.Resolver, call *ir.Node) (resolve.Callee, bool) {
	if isAnnotationCall(call) {
		return resolve.Callee{NoCall: true, Extern: outsideName(r.Value(call.Kids[0]))}, true
	}
	found := chosen(r, call)
	var c resolve.Callee
	unsure := false
	for _, fn := range found {
		switch name := outsideName(fn); {
		case name != "":
			c.Extern, unsure = name, unsure || fn.Loose || fn.Doubt != nil
		case fn.Kind == resolve.Array: // int[]::new
			c.NoCall = true
		case isFunc(fn) || fn.Kind == resolve.Class && constructs(call):
			c.Targets = append(c.Targets, resolve.Target{Decl: fn.Decl, Doubt: fn.Doubt})
			c.On, c.Virtual = fn.On, c.Virtual || fn.On != nil && !fn.Exact
			c.Open = c.Open || fn.Doubt == nearestModule
			c.NoCall = fn.Kind == resolve.Class && fn.Decl.Kind == ir.Enum && len(call.Args()) == 0
		default:
			c.Open = true
		}
	}
	switch {
	case len(c.Targets) > 1: // nothing speaks for one overload above the others
		return resolve.Callee{}, true
	case len(c.Targets) == 1 && c.Extern != "":
		c.Doubt(resolve.OneOfSeveral)
	case len(c.Targets) == 0 && (c.Open || unsure) && !constructs(call):
		return guess(r, call, found, c.Extern), true
	}
	return c, true
}

// outsideName returns the name of a class or function that is not in the corpus, or "".
func outsideName(v resolve.Value) string {
	switch {
	case v.Kind == resolve.Extern:
		return v.Name
	case v.Decl == nil || !v.Decl.File.Library:
		return ""
	case v.Decl.Kind == ir.Constructor:
		return v.Decl.Parent.Qualified
	default:
		return v.Decl.Qualified
	}
}

// guess settles a call that no type leads to a method of the corpus.
func guess(r *resolve.Resolver, call *ir.Node, found []resolve.Value, extern string) resolve.Callee {
	// The receiver's type is known and does not declare the method, so it inherits it.
	if len(found) == 1 && found[0].Kind == resolve.Extern && found[0].Doubt == nil && (found[0].On != nil || call.Kids[0].Kind == ir.Name) {
		return resolve.Callee{Extern: extern}
	}
	if slices.ContainsFunc(found, isFunc) && !slices.ContainsFunc(found, func(fn resolve.Value) bool { return fn.Doubt != nil }) {
		return resolve.Callee{Extern: extern}
	}
	return r.Guess(call, extern)
}

// result returns the type of a Call or New.
func result(r *resolve.Resolver, call *ir.Node) resolve.Value {
	switch {
	case call.Is(ir.Reference) || isAnnotationCall(call):
		return r.Value(call.Kids[0])
	case call.Kind == ir.New:
		return created(r, call).Named(nil)
	}
	found := chosen(r, call)
	types := make([]resolve.Value, len(found))
	for i, fn := range found {
		if isFunc(fn) {
			types[i] = methodResult(r, call, fn).Doubted(fn.Doubt)
		} else {
			types[i] = outsideResult(r, call, fn)
		}
	}
	return agreed(types).Named(nil)
}

func methodResult(r *resolve.Resolver, call *ir.Node, fn resolve.Value) resolve.Value {
	if fn.Decl.Name == "getClass" && fn.Decl.File.Library && fn.On != nil {
		return langType("Class", wildcard(opExtends, resolve.Value{Kind: resolve.Instance, Decl: fn.On}))
	}
	declared := declaredResult(r, fn.Decl)
	t := capture(r.Subst(declared, bindings(r, call, fn, -1)))
	if t.Kind != resolve.Unknown || !declared.IsTypeParam() {
		return t
	}
	if declared.Decl.Type != nil && standsAlone(call) { // a raw type's, or one that nothing fixes
		return erasure(r, declared).Doubted(partlyInferred)
	}
	var from []resolve.Value
	for _, arg := range call.Args() {
		if !deferred(r, arg) && r.Value(arg).Loose {
			from = append(from, r.Value(arg))
		}
	}
	if len(from) > 0 {
		return fromOutside("?", from...)
	}
	return t
}

func created(r *resolve.Resolver, call *ir.Node) resolve.Value {
	if class := call.Kids[0]; class.Kind == ir.Declared {
		return resolve.Value{Kind: resolve.Instance, Decl: class.Decl(), Exact: true}
	}
	t := r.Value(call.Kids[0])
	if call.Kids[0].Is(diamond) && t.Kind == resolve.Instance {
		var types []resolve.Value
		for _, fn := range chosen(r, call) {
			if !isFunc(fn) {
				types = nil
				break
			}
			types = append(types, r.Subst(resolve.InstanceOf(t.Decl), bindings(r, call, fn, -1)))
		}
		t.Args = agreed(types).Args
	}
	t.Exact = t.Kind == resolve.Instance
	return t
}
