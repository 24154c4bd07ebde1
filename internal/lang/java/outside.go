package java

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Code that is neither in the corpus nor in the stubs. What comes out of it is a Loose Extern,
// of no known type; its Args are the corpus's classes that went in, and so may come out again.

// mostGiven bounds the classes that are remembered.
const mostGiven = 4

// fromOutside returns what outside code hands back when it was given these values.
func fromOutside(name string, from ...resolve.Value) resolve.Value {
	const longest = 300 // a chain of calls must not grow a name without end
	if len(name) > longest {
		name = strings.ToValidUTF8(name[:longest/2], "") + "…"
	}
	return resolve.Value{Kind: resolve.Extern, Name: name, Loose: true, Args: given(nil, from...)}
}

// given adds the corpus's classes that some types mention.
func given(classes []resolve.Value, types ...resolve.Value) []resolve.Value {
	fault.Bound()
	for _, t := range types {
		seen := func(c resolve.Value) bool { return c.Decl == t.Decl }
		if t.Kind == resolve.Instance && !t.IsTypeParam() && !t.Decl.File.Library && len(classes) < mostGiven && !slices.ContainsFunc(classes, seen) {
			classes = append(classes, resolve.Value{Kind: resolve.Instance, Decl: t.Decl, Args: t.Args})
		}
		if t.Kind != resolve.Overloads {
			classes = given(classes, t.Args...)
		}
	}
	return classes
}

// known returns an outside method whose result is known.
func known(name string, result resolve.Value) resolve.Value {
	return resolve.Value{Kind: resolve.Extern, Name: name, Env: resolve.Env{{Value: result}}}
}

// mayInherit returns the method that a receiver may have from an ancestor that is not described.
func mayInherit(ancestor, on resolve.Value, name string) resolve.Value {
	owner := ancestor.Name
	if ancestor.Kind != resolve.Extern {
		owner = "?"
	}
	v := fromOutside(owner+"."+name, ancestor)
	v.On = on.Decl
	return v
}

// outsideMemberOf looks a name up in an outside class, or in a value whose type is not known.
func outsideMemberOf(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	if on.Loose && a.Called && !ofObject(a.Name) {
		for _, class := range on.Args {
			if found := methods(r, class, a); slices.ContainsFunc(found, func(fn resolve.Value) bool { return isFunc(fn) && !fn.Decl.File.Library && fits(fn, a.Node) }) {
				return overloaded(slices.DeleteFunc(found, func(fn resolve.Value) bool { return !isFunc(fn) })).ReachedWith(handedBack)
			}
		}
	}
	if on.Kind != resolve.Extern {
		return resolve.Value{}
	}
	v := fromOutside(on.Name+"."+a.Name, on)
	v.Loose = on.Loose || !a.Called && (!capitalised(a.Name) || strings.ToUpper(a.Name) == a.Name)
	return v
}

// fits reports whether a method takes as many arguments as the call of callee has.
func fits(fn resolve.Value, callee *ir.Node) bool {
	return callee == nil || !resolve.IsCallee(callee) || resolve.Accepts(fn, callee.Up)
}

// outsideResult returns what an outside method gives.
func outsideResult(r *resolve.Resolver, call *ir.Node, fn resolve.Value) resolve.Value {
	if result, ok := fn.Env.Lookup(nil); ok {
		return result.Doubted(fn.Doubt)
	}
	switch name := call.ShortName(); {
	case name == "toString" && len(call.Args()) == 0:
		return langType("String")
	case name == "hashCode" && len(call.Args()) == 0:
		return resolve.Outside("int")
	case name == "getClass" && len(call.Args()) == 0:
		return langType("Class", wildcard(opExtends))
	case fn.Kind != resolve.Extern:
		return resolve.Value{}
	}
	from := []resolve.Value{fn}
	for _, arg := range call.Args() {
		if !deferred(r, arg) {
			from = append(from, r.Value(arg))
		}
	}
	return fromOutside(fn.Name+"()", from...)
}
