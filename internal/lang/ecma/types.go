package ecma

import (
	"slices"
	"strconv"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/ecma/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

// typeValue evaluates a type. It uses two marks of a Value in ways of its own: Bound on an
// Extern says that it is an instance of an outside type rather than an outside module or
// global, and Loose on anything else that it is a view, which may lack some of its members.
func typeValue(r *resolve.Resolver, n *ir.Node) resolve.Value {
	if n.Kind == ir.TypeOp {
		return typeOperator(r, n)
	}
	if name := n.Kids[0]; name.Kind == ir.Name && len(n.Kids) > 1 {
		if v, ok := utility(r, name.Text, n.Kids[1:]); ok {
			return v
		}
	}
	switch class := r.Value(n.Kids[0]); {
	case class.Kind == resolve.Func && class.Decl.Kind == ir.Function && class.Decl.File.Lang == ir.JavaScript:
		return resolve.Value{Kind: resolve.Instance, Decl: class.Decl, Doubt: class.Doubt, Via: class.Via}
	case class.Kind == resolve.Instance && n.Kids[0].Kind != ir.This: // a variable that holds a class
		return constructed(r, class).Named(nil)
	}
	v := r.DefaultValue(n)
	switch {
	case v.Kind == resolve.Extern:
		v.Bound = true
	case isBuiltIn(v, "Array") && !slices.ContainsFunc(n.In.Supers, func(s ir.Supertype) bool { return s.Type == n }):
		return resolve.ArrayOf(v.Arg(0))
	}
	return reduce(r, v)
}

// utility evaluates the built-in types that keep the members of their first argument.
func utility(r *resolve.Resolver, name string, args []*ir.Node) (resolve.Value, bool) {
	first := func() resolve.Value { return r.Value(args[0]).Named(nil) }
	switch name {
	case "ReadonlyArray":
		return resolve.ArrayOf(first()), true
	case "Readonly", "Required", "Partial", "NonNullable", "NoInfer":
		return first(), true
	case "Pick", "Omit":
		return view(r, first()), true
	case "Exclude", "Extract":
		from := first()
		if len(args) < 2 || from.Kind != resolve.Union {
			return view(r, from), name == "Exclude"
		}
		if tested := r.Value(args[1]); tested.Kind != resolve.Instance || tested.Decl.Kind != ir.Shape {
			return narrowTo(r, from, tested, name == "Extract"), true
		}
		return from, true
	default:
		return resolve.Value{}, false
	}
}

func view(r *resolve.Resolver, of resolve.Value) resolve.Value {
	return r.Each(of, func(v resolve.Value) resolve.Value {
		v.Loose = true
		return v
	})
}

func typeOperator(r *resolve.Resolver, n *ir.Node) resolve.Value {
	switch n.Text {
	case syntax.OpIs:
		return predicate(r.Value(n.Kids[1]))
	case syntax.OpAsserts:
		return resolve.Value{Kind: resolve.Void}
	case syntax.OpView:
		return view(r, r.Value(n.Kids[0]).Named(nil))
	case syntax.OpLookup:
		return reduce(r, builtIn("PropertyType", r.Value(n.Kids[0]).Named(nil), r.Value(n.Kids[1]).Named(nil)))
	case "index_type_query":
		return resolve.Outside("string")
	case ir.OpTypeOf:
		return r.Each(whole(r, r.Value(n.Kids[0])).Named(nil), inexact)
	case ir.OpIntersection:
		return intersect(r, r.DefaultValue(n).Args)
	default:
		return r.DefaultValue(n)
	}
}

// intersect flattens the parts of an intersection.
func intersect(r *resolve.Resolver, parts []resolve.Value) resolve.Value {
	v := resolve.Value{Kind: resolve.Intersection}
	for _, part := range parts {
		if part.Kind == resolve.Intersection && part.Doubt == nil {
			v.Args = append(v.Args, part.Args...)
		} else {
			v.Args = append(v.Args, reduce(r, part))
		}
	}
	return v
}

// predicate is the result of a type guard: a boolean that carries the type, from which a caller's type parameter is inferred.
func predicate(proves resolve.Value) resolve.Value {
	return resolve.Value{Kind: resolve.Extern, Name: "boolean", Args: []resolve.Value{proves.Named(nil)}}
}

// inferredPredicate returns the test in a function that is just `x => x instanceof T`, or nil.
func inferredPredicate(fn *ir.Decl) *ir.Node {
	if !fn.Kind.IsCallable() || fn.Body == nil || fn.Type != nil || len(fn.Body.Kids) != 1 || len(fn.Params) == 0 || fn.Body.Kids[0].Kind != ir.Return {
		return nil
	}
	if test := fn.Body.Kids[0].Kids[0]; test.Kind == ir.Is && test.Kids[0].Kind == ir.Var && test.Kids[0].Text == fn.Params[0].Name {
		return test
	}
	return nil
}

// reduce computes the types that waited for their arguments.
func reduce(r *resolve.Resolver, v resolve.Value) resolve.Value {
	fault.Bound()
	if v.Kind == resolve.Union && slices.ContainsFunc(v.Args, isComputed) {
		reduced := r.Each(v, func(option resolve.Value) resolve.Value { return reduce(r, option) })
		reduced.Via = v.Via
		return reduced
	}
	if !isComputed(v) {
		return v
	}
	operand := reduce(r, v.Arg(0))
	if operand.IsTypeParam() || isComputed(operand) || v.Arg(1).IsTypeParam() {
		return v
	}
	var reduced resolve.Value
	r.Nested(func() { reduced = compute(r, v.Decl.Name, operand, v.Arg(1)) })
	reduced.Via = v.Via
	return reduced
}

func isComputed(v resolve.Value) bool {
	if v.Kind != resolve.Instance || !v.Decl.File.Library {
		return false
	}
	switch v.Decl.Name {
	case "Awaited", "ReturnType", "InstanceType", "Parameters", "PropertyType":
		return true
	default:
		return false
	}
}

func compute(r *resolve.Resolver, operator string, operand, key resolve.Value) resolve.Value {
	switch operator {
	case "Awaited":
		return awaited(r, operand)
	case "PropertyType":
		return r.Each(reduce(r, index(r, operand, key, nil)), inexact)
	case "InstanceType":
		return r.Each(operand, func(class resolve.Value) resolve.Value { return constructed(r, class) })
	}
	fn := r.Signature(operand)
	if fn.Kind != resolve.Func {
		return resolve.Value{}
	}
	if overloads := shapes(fn.Decl, syntax.CallSignature); len(overloads) > 0 {
		fn.Decl = overloads[len(overloads)-1]
	}
	if operator == "ReturnType" {
		return reduce(r, r.Subst(r.ResultOf(fn.Decl), fn.Env).Doubted(fn.Doubt))
	}
	tuple := resolve.Value{Kind: resolve.Tuple, Doubt: fn.Doubt}
	for i := range fn.Decl.Params {
		tuple.Args = append(tuple.Args, r.Subst(r.ArgumentType(&fn.Decl.Params[i]), fn.Env))
	}
	return tuple
}

// constructed returns the type of what `new` makes of a class, or of something with a construct signature.
func constructed(r *resolve.Resolver, class resolve.Value) resolve.Value {
	if class = r.Bound(class); class.Kind == resolve.Class {
		return r.Instantiate(class, nil)
	}
	if class.Kind == resolve.Extern {
		return class
	}
	if found := ownSignatures(r, class, syntax.NewSignature); len(found) > 0 {
		return r.Subst(r.ResultOf(found[0].Decl), found[0].Env).Doubted(class.Doubt)
	}
	return resolve.Value{}
}

// awaited returns what a promise gives, and any other value as it is.
func awaited(r *resolve.Resolver, of resolve.Value) resolve.Value {
	fault.Bound()
	return r.Each(reduce(r, of), func(v resolve.Value) (given resolve.Value) {
		switch {
		case v.Kind == resolve.Extern && len(v.Args) > 0: // an outside kind of promise, perhaps
			v.Loose = true
		case v.IsTypeParam() && v.Decl.Type == nil:
			return builtIn("Awaited", v)
		case v.Kind == resolve.Intersection:
			if i := slices.IndexFunc(v.Args, func(part resolve.Value) bool { return isBuiltIn(part, "Promise") }); i >= 0 {
				return awaited(r, v.Arg(i))
			}
		case v.Kind == resolve.Instance:
			class := r.Bound(v)
			if promise := r.As(class, builtIns()["PromiseLike"]); promise.Kind == resolve.Instance {
				r.Nested(func() { given = awaited(r, promise.Arg(0)) })
				return given
			}
			if class.Kind == resolve.Instance && r.Member(class, resolve.Access{Name: "then"}).Kind == resolve.Func {
				return resolve.Value{}
			}
		}
		return v
	})
}

// index evaluates of[key], for a value or a type.
func index(r *resolve.Resolver, of, key resolve.Value, at *ir.Node) resolve.Value {
	literal := key.Node
	if at != nil && at.Kids[1] != literal && !isConstant(at.Kids[1]) {
		literal = nil
	}
	return r.Each(r.Bound(of), func(v resolve.Value) resolve.Value {
		if literal != nil && literal.Kind == ir.String {
			return r.Member(v, resolve.Access{Name: literal.Text, Node: at}).ReachedWith(key.Doubt)
		}
		if v.Kind == resolve.Tuple && literal != nil {
			if i, err := strconv.Atoi(literal.Text); err == nil {
				return v.Arg(i)
			}
		}
		switch v.Kind {
		case resolve.Object:
			return anyEntry(r, v)
		case resolve.Instance, resolve.Intersection:
			if indexed, ok := indexSignature(r, v); ok {
				return indexed
			}
			if v.Kind == resolve.Instance && r.As(v, builtIns()["Array"]).Kind == resolve.Unknown {
				return resolve.Value{}
			}
		}
		return r.Element(v, false)
	})
}

// isConstant reports whether an expression is a variable that is written once.
func isConstant(n *ir.Node) bool {
	return n.Kind == ir.Var && len(n.Variable().Writes()) == 1 && n.Variable().Writes()[0].Node.Up != nil &&
		n.Variable().Writes()[0].Node.Up.Kind == ir.Assign
}

func indexSignature(r *resolve.Resolver, of resolve.Value) (resolve.Value, bool) {
	found := ownSignatures(r, of, syntax.IndexSignature)
	if len(found) == 0 {
		return resolve.Value{}, false
	}
	return r.Subst(r.ResultOf(found[0].Decl), found[0].Env).Doubted(of.Doubt).Named(nil), true
}

// ownSignatures returns, as Funcs, a type's call, construct or index signatures.
func ownSignatures(r *resolve.Resolver, of resolve.Value, name string) (found []resolve.Value) {
	if of.Kind != resolve.Instance && of.Kind != resolve.Intersection {
		return nil
	}
	for _, a := range r.AncestorsOf(of) {
		if a.Kind == resolve.Func && name == syntax.CallSignature {
			found = append(found, a)
		}
		if a.Kind != resolve.Instance || a.Decl.Kind.IsCallable() {
			continue
		}
		for _, d := range shapes(a.Decl, name) {
			found = append(found, resolve.Value{Kind: resolve.Func, Decl: d, Env: append(resolve.EnvOf(a), of.Env...), Doubt: a.Doubt})
		}
	}
	return found
}

// signature returns the one call signature of a type, or else its one construct signature.
func signature(r *resolve.Resolver, of resolve.Value) (resolve.Value, bool) {
	for _, name := range [...]string{syntax.CallSignature, syntax.NewSignature} {
		if found := ownSignatures(r, of, name); len(found) > 0 {
			return found[0], len(found) == 1
		}
	}
	return resolve.Value{}, false
}

// ancestors puts the interfaces that are merged with a type right after it.
func ancestors(r *resolve.Resolver, class resolve.Value, supers []resolve.Value) []resolve.Value {
	for i, s := range supers {
		if supers[i] = r.Bound(s); supers[i].Kind == resolve.Func || supers[i].Kind == resolve.Instance && class.Decl.Supers[i].Type.Kind != ir.Type {
			supers[i] = resolve.Value{} // made by a call, in ways that are not followed
		}
	}
	line := r.DepthFirst(class, supers)
	for i, a := range line {
		line[i].Loose = a.Loose || a.Decl != nil && slices.ContainsFunc(supers, func(s resolve.Value) bool { return s.Loose && s.Decl == a.Decl })
	}
	for _, s := range class.Decl.Supers {
		line = append(line, mixedIn(r, s.Type)...)
	}
	if class.Decl.File.Lang == ir.JavaScript || class.Decl.Kind != ir.Class && class.Decl.Kind != ir.Interface {
		return line
	}
	for _, part := range merged(r, class.Decl) {
		if part.Kind != ir.Interface || part == class.Decl {
			continue
		}
		own := resolve.Value{Kind: resolve.Instance, Decl: part, Args: class.Args}
		line = slices.Insert(line, 1, own)
		for _, s := range part.Supers {
			line = append(line, r.AncestorsOf(r.Subst(r.Supertype(s), resolve.EnvOf(own)))...)
		}
	}
	return line
}

// mixedIn returns the ancestors that a class is taken to have from `extends mixin(Base)`: the classes that the call is given.
func mixedIn(r *resolve.Resolver, call *ir.Node) (line []resolve.Value) {
	fault.Bound()
	if call.Kind != ir.Call {
		return nil
	}
	for _, arg := range call.Args() {
		if base := r.Value(arg); base.Kind == resolve.Class && arg.Kind != ir.Call {
			line = append(line, r.AncestorsOf(r.Instantiate(base, nil).Doubted(byMixin))...)
		}
		line = append(line, mixedIn(r, arg)...)
	}
	return line
}
