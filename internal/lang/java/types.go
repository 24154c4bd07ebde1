package java

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// A primitive type is an Extern of its name, and the type of null is Void. A wildcard is an
// Intersection with its operator for a Name: of its bound, and then of what its parameter is declared to extend.

// primitives lists each primitive type with its box; a number widens to those after it.
var primitives = [...]struct{ name, box string }{
	{"boolean", "Boolean"}, {"byte", "Byte"}, {"short", "Short"}, {"char", "Character"},
	{"int", "Integer"}, {"long", "Long"}, {"float", "Float"}, {"double", "Double"},
}

// The places of some types in primitives.
const (
	booleanRank = 0
	charRank    = 3
	intRank     = 4
)

// rank returns a type's place in primitives, or -1.
func rank(t resolve.Value) int {
	if t.Kind == resolve.Extern {
		for i := range primitives {
			if primitives[i].name == t.Name {
				return i
			}
		}
	}
	return -1
}

func boxed(t resolve.Value) resolve.Value {
	if i := rank(t); i >= 0 {
		return langType(primitives[i].box).Doubted(t.Doubt)
	}
	return t
}

func unboxed(t resolve.Value) resolve.Value {
	for i := range primitives {
		if isLang(t, primitives[i].box) {
			return resolve.Outside(primitives[i].name).Doubted(t.Doubt)
		}
	}
	return t
}

// opaque reports whether nothing is known of a type.
func opaque(t resolve.Value) bool {
	switch t.Kind {
	case resolve.Instance, resolve.Array, resolve.Intersection, resolve.Void:
		return false
	default:
		return t.Kind != resolve.Extern || t.Loose
	}
}

func wildcard(operator string, bounds ...resolve.Value) resolve.Value {
	return resolve.Value{Kind: resolve.Intersection, Name: operator, Args: bounds}
}

func isWildcard(t resolve.Value) bool { return t.Kind == resolve.Intersection && t.Name != "" }

// capture returns what a value of a type is known to be, when that type may be a wildcard.
func capture(t resolve.Value) resolve.Value {
	fault.Bound()
	if !isWildcard(t) {
		return t
	}
	bounds := t.Args
	if t.Name == opSuper {
		bounds = bounds[1:]
	}
	v := langType("Object")
	switch len(bounds) {
	case 0:
	case 1:
		v = capture(bounds[0])
	default:
		v = resolve.Value{Kind: resolve.Intersection, Args: []resolve.Value{capture(bounds[0]), bounds[1]}}
	}
	v.Via = t.Via
	return v.Doubted(t.Doubt)
}

// stripped returns the bound of a wildcard: the type argument of a lambda whose target has it.
func stripped(t resolve.Value) resolve.Value {
	if isWildcard(t) && len(t.Args) > 0 {
		return t.Arg(0)
	}
	return t
}

// typeValue evaluates a Type or a TypeOp.
func typeValue(r *resolve.Resolver, n *ir.Node) resolve.Value {
	if n.Kind == ir.TypeOp && (n.Text == opExtends || n.Text == opSuper) {
		if len(n.Kids) == 0 {
			return wildcard(n.Text)
		}
		return wildcard(n.Text, r.Value(n.Kids[0]).Named(nil))
	}
	v := r.DefaultValue(n)
	if v.Kind == resolve.Instance {
		for i, param := range v.Decl.TypeParams() {
			if param.Type != nil && i < len(v.Args) && isWildcard(v.Args[i]) {
				v.Args[i] = withDeclaredBound(r, v.Args[i], param)
			}
		}
	}
	return v
}

type rawBound struct{ param *ir.Decl }

// withDeclaredBound tells a wildcard what its parameter extends, unless its own bound says as much.
func withDeclaredBound(r *resolve.Resolver, w resolve.Value, param *ir.Decl) resolve.Value {
	bound := r.Once(rawBound{param}, func() resolve.Value { return erasure(r, r.Value(param.Type)) })
	if w.Name == opExtends && len(w.Args) > 0 && (opaque(w.Args[0]) || r.IsA(r.Bound(w.Args[0]), bound)) {
		return w
	}
	return wildcard(w.Name, append(slices.Clip(w.Args), bound)...)
}

// upperBound returns a type parameter's bound, and any other type as it is.
func upperBound(r *resolve.Resolver, t resolve.Value) resolve.Value {
	for range deepestType {
		if t = capture(t); !t.IsTypeParam() {
			return t
		}
		if t.Decl.Type == nil {
			return langType("Object").Doubted(t.Doubt)
		}
		t = r.Value(t.Decl.Type).Named(nil).Doubted(t.Doubt)
	}
	return resolve.Value{}
}

// deepestType bounds the recursion over types, which may mention themselves.
const deepestType = 8

func erasure(r *resolve.Resolver, t resolve.Value) resolve.Value {
	for range deepestType {
		if t = upperBound(r, t); t.Kind != resolve.Intersection {
			if t.Kind != resolve.Array {
				t.Args = nil
			}
			return t.Named(nil)
		}
		t = t.Arg(0)
	}
	return resolve.Value{}
}

func sameErasure(r *resolve.Resolver, a, b resolve.Value) bool {
	for range deepestType {
		if a, b = erasure(r, a), erasure(r, b); a.Kind != resolve.Array || b.Kind != resolve.Array {
			return sameClass(a, b)
		}
		a, b = a.Arg(0), b.Arg(0)
	}
	return false
}

// sameClass reports whether two types are of one class. A file may know an outside one by its simple name only.
func sameClass(a, b resolve.Value) bool {
	if a.Kind != b.Kind || opaque(a) || opaque(b) {
		return false
	}
	if a.Kind == resolve.Extern {
		return a.Name == b.Name || strings.HasSuffix(a.Name, "."+b.Name) || strings.HasSuffix(b.Name, "."+a.Name)
	}
	return a.Kind == resolve.Instance && (a.Decl == b.Decl || !a.IsTypeParam() && a.Decl.Qualified == b.Decl.Qualified)
}

// paramType returns the declared type of a function's parameter; for a variadic one, the array.
func paramType(r *resolve.Resolver, fn *ir.Decl, i int) resolve.Value {
	t := r.Value(fn.Params[i].Type).Named(nil)
	if fn.Params[i].Flags&ir.Variadic != 0 {
		return resolve.ArrayOf(t)
	}
	return t
}

// sameSignature reports whether two methods' parameters have the same erasure, as declared or as one class inherits them.
func sameSignature(r *resolve.Resolver, a, b resolve.Value) bool {
	if len(a.Decl.Params) != len(b.Decl.Params) {
		return false
	}
	declared, substituted := true, true
	for i := range a.Decl.Params {
		mine, theirs := paramType(r, a.Decl, i), paramType(r, b.Decl, i)
		declared = declared && sameErasure(r, mine, theirs)
		substituted = substituted && sameErasure(r, inheritedAs(r, mine, a), inheritedAs(r, theirs, b))
	}
	return declared || substituted
}

// inheritedAs substitutes in a parameter's type, or in its bound if it is the method's own type parameter.
func inheritedAs(r *resolve.Resolver, t, fn resolve.Value) resolve.Value {
	if t.IsTypeParam() && t.Decl.Parent == fn.Decl && t.Decl.Type != nil {
		t = r.Value(t.Decl.Type)
	}
	return r.Subst(t, fn.Env)
}

// ancestorsOf lists a type and its supertypes but Object, looking through type parameters and intersections.
func ancestorsOf(r *resolve.Resolver, t resolve.Value) (line []resolve.Value) {
	if t = upperBound(r, t); t.Kind != resolve.Intersection {
		return r.AncestorsOf(t)
	}
	for i := range t.Args {
		line = append(line, r.AncestorsOf(upperBound(r, t.Arg(i)))...)
	}
	return line
}

// leastUpper returns the narrowest type that all of some reference types have, or an unknown one.
func leastUpper(r *resolve.Resolver, types ...resolve.Value) resolve.Value {
	t := resolve.Value{Kind: resolve.Void}
	for _, other := range types {
		other = boxed(other).Named(nil)
		other.Exact = false
		t = meet(r, t, other).Doubted(t.Doubt).Doubted(other.Doubt)
	}
	return t
}

func meet(r *resolve.Resolver, a, b resolve.Value) resolve.Value {
	rel := relation{r: r}
	switch {
	case a.Kind == resolve.Void:
		return b
	case b.Kind == resolve.Void:
		return a
	case opaque(a) || opaque(b):
		return resolve.Value{}
	case rel.subtype(b, a) == yes:
		return a
	case rel.subtype(a, b) == yes:
		return b
	}
	mine, theirs := ancestorsOf(r, a), ancestorsOf(r, b)
	if slices.ContainsFunc(slices.Concat(mine, theirs), func(t resolve.Value) bool { return t.Kind != resolve.Instance }) {
		return resolve.Value{}
	}
	var shared []resolve.Value
	for _, t := range mine {
		i := slices.IndexFunc(theirs, func(other resolve.Value) bool { return other.Decl == t.Decl })
		if i < 0 || slices.ContainsFunc(shared, func(s resolve.Value) bool { return r.Inherits(s.Decl, t.Decl) }) {
			continue
		}
		if rel.subtype(theirs[i], t) != yes {
			t.Args = sharedArgs(t, theirs[i])
		}
		shared = append(shared, t)
	}
	switch len(shared) {
	case 0:
		return langType("Object")
	case 1:
		return shared[0]
	default:
		return resolve.Value{Kind: resolve.Intersection, Args: shared}
	}
}

// sharedArgs keeps the type arguments on which two instances of a class agree.
func sharedArgs(a, b resolve.Value) []resolve.Value {
	args := make([]resolve.Value, len(a.Args))
	for i := range args {
		if sameClass(a.Arg(i), b.Arg(i)) && len(a.Args[i].Args) == 0 {
			args[i] = a.Args[i]
		}
	}
	return args
}
