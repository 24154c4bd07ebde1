package java

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// The look-up of fields and methods. Methods come as a Func or as Overloads, among which an
// Extern stands for those that an outside supertype has, or, if it is Loose, may have.

func member(r *resolve.Resolver, on resolve.Value, a resolve.Access) (resolve.Value, bool) {
	fault.Bound()
	switch {
	case on.Kind == resolve.Module && a.Node != nil && !a.Called, a.Node != nil && a.Node.Is(ir.ClassName):
		return typeWithin(r, a.Node.File(), on, a.Name), true
	case on.Kind == resolve.Array && a.Name == "length" && !a.Called:
		return resolve.Outside("int"), true
	case on.Kind == resolve.Array && a.Name == "clone":
		return known("java.lang.Object.clone", on), true
	case on.Kind == resolve.Array:
		return member(r, langType("Object"), a)
	case on.Kind == resolve.Instance, on.Kind == resolve.Class, on.Kind == resolve.Intersection:
		return classMember(r, on, a), true
	default:
		return outsideMemberOf(r, on, a), true
	}
}

func classMember(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	var found resolve.Value
	if a.Called {
		found = overloaded(methods(r, on, a))
	} else if found = field(r, on, a); found.Kind == resolve.Unknown && found.Via.Decl == nil && on.Kind == resolve.Class {
		found = memberType(r, on.Decl, a.Name)
	}
	switch {
	case found.Kind != resolve.Unknown || found.Via.Decl != nil || on.Decl == nil:
		return found
	case on.Decl.File.Library:
		return outsideMemberOf(r, resolve.Outside(on.Decl.Qualified), a)
	default:
		return resolve.Value{}
	}
}

// overloaded makes one value of the methods that a name may mean.
func overloaded(found []resolve.Value) resolve.Value {
	switch {
	case len(found) == 0:
		return resolve.Value{}
	case len(found) == 1 || !slices.ContainsFunc(found, isFunc):
		return found[0]
	default:
		return resolve.Value{Kind: resolve.Overloads, Args: found, Via: found[slices.IndexFunc(found, isFunc)].Via}
	}
}

func isFunc(v resolve.Value) bool { return v.Kind == resolve.Func }

// lineOf returns a receiver's ancestors in terms of its class's type parameters, and what the receiver binds those to.
func lineOf(r *resolve.Resolver, on resolve.Value) ([]resolve.Value, resolve.Env) {
	if on.Kind == resolve.Intersection {
		return ancestorsOf(r, on), nil
	}
	return r.Ancestors(on.Decl), resolve.EnvOf(on)
}

// reachable reports whether an access on a receiver can mean a member of one of its ancestors.
func reachable(r *resolve.Resolver, d *ir.Decl, on resolve.Value, a resolve.Access) bool {
	if on.Decl != nil && !inherited(d, on.Decl) {
		return false
	}
	if a.Node == nil {
		return true
	}
	through := on.Decl
	if a.Node.Kind != ir.Member || a.Node.Kids[0].Kind == ir.Super {
		through = nil
	}
	return accessible(r, d, a.Node.In, through)
}

func field(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	line, env := lineOf(r, on)
	for _, ancestor := range line {
		if ancestor.Kind != resolve.Instance {
			continue
		}
		for _, d := range r.Members(ancestor.Decl, a.Name) {
			if d.Kind.IsData() && reachable(r, d, on, a) {
				v := r.Subst(r.Value(d.Type), resolve.EnvOf(r.Subst(ancestor, env)))
				return v.Named(d).ReachedWith(ancestor.Doubt)
			}
		}
		if leavesOut(ancestor.Decl, a.Name) {
			return fromOutside(ancestor.Decl.Qualified+"."+a.Name, on)
		}
	}
	return resolve.Value{}
}

// methods returns a receiver's methods of one name, without those that others override.
func methods(r *resolve.Resolver, on resolve.Value, a resolve.Access) (found []resolve.Value) {
	line, env := lineOf(r, on)
	for _, ancestor := range withObject(line, a.Name) {
		if ancestor.Kind != resolve.Instance {
			found = append(found, mayInherit(r.Subst(ancestor, env), on, a.Name))
			continue
		}
		for _, d := range r.Members(ancestor.Decl, a.Name) {
			if d.Kind == ir.Method && reachable(r, d, on, a) {
				found = addMethod(r, found, resolve.Value{Kind: resolve.Func, Decl: d, Env: resolve.EnvOf(ancestor), Doubt: ancestor.Doubt})
			}
		}
		if leavesOut(ancestor.Decl, a.Name) {
			found = append(found, resolve.Value{Kind: resolve.Extern, Name: ancestor.Decl.Qualified + "." + a.Name, Args: given(nil, r.Subst(ancestor, env))})
		}
		if ancestor.Decl.Kind == ir.Enum && (a.Name == "values" || a.Name == "valueOf") {
			found = append(found, enumMethod(ancestor, a.Name))
		}
	}
	for i, fn := range found {
		if isFunc(fn) {
			found[i] = reached(r, fn, on, env)
		}
	}
	return found
}

// withObject puts Object after the classes of a line, if it has the name. An interface's own methods come first.
func withObject(line []resolve.Value, name string) []resolve.Value {
	if !ofObject(name) || len(line) == 0 || isLang(line[0], "Object") {
		return line
	}
	at := slices.IndexFunc(line, func(a resolve.Value) bool {
		return a.Kind == resolve.Extern && a.Exact || a.Decl != nil && a.Decl.Kind == ir.Interface
	})
	if at <= 0 {
		at = len(line)
	}
	return slices.Insert(slices.Clone(line), at, langType("Object"))
}

func ofObject(name string) bool {
	switch name {
	case "toString", "equals", "hashCode", "getClass", "clone", "finalize", "wait", "notify", "notifyAll":
		return true
	default:
		return false
	}
}

// addMethod adds one unless an earlier overrides it. Of two abstract ones that meet in a subtype, that with the narrower result counts.
func addMethod(r *resolve.Resolver, found []resolve.Value, fn resolve.Value) []resolve.Value {
	for i, have := range found {
		if !isFunc(have) || have.Decl != fn.Decl && (have.Decl.Parent == fn.Decl.Parent || !sameSignature(r, have, fn)) {
			continue
		}
		if have.Decl.Is(ir.Abstract) && have.Decl != fn.Decl && !r.Inherits(have.Decl.Parent, fn.Decl.Parent) && !isLang(resolve.InstanceOf(fn.Decl.Parent), "Object") {
			mine, theirs := r.Subst(r.Value(have.Decl.Type), have.Env), r.Subst(r.Value(fn.Decl.Type), fn.Env)
			if !sameErasure(r, mine, theirs) && (relation{r: r}).subtype(theirs, mine) == yes {
				found[i] = fn
			}
		}
		return found
	}
	return append(found, fn)
}

// reached completes a method with what its receiver says.
func reached(r *resolve.Resolver, fn, on resolve.Value, env resolve.Env) resolve.Value {
	for i := range fn.Env {
		fn.Env[i].Value = r.Subst(fn.Env[i].Value, env)
	}
	d := fn.Decl
	fn.On, fn.Bound, fn.Via = on.Decl, true, resolve.Target{Decl: d, Doubt: fn.Doubt}
	if on.Decl == nil {
		fn.On = d.Parent
	}
	fn.Exact = on.Exact && on.Kind == resolve.Instance || d.Is(ir.Private|ir.Final|ir.IsStatic) || fn.On.Is(ir.Final)
	return fn.ReachedWith(generatedDoubt(d))
}

func enumMethod(enum resolve.Value, name string) resolve.Value {
	if name == "values" {
		enum = resolve.ArrayOf(enum)
	}
	return known("java.lang.Enum."+name, enum)
}

// bareMethod looks a called name up in the innermost class that has it, and then among the static imports.
func bareMethod(r *resolve.Resolver, n *ir.Node) resolve.Value {
	a := resolve.Access{Name: n.Text, Node: n, Called: true}
	var outside []resolve.Value
	doubted := func(found []resolve.Value) resolve.Value {
		if len(outside) > 0 {
			return overloaded(found).ReachedWith(outsideMember)
		}
		return overloaded(found)
	}
	for class := scopeOf(n); class != nil; class = outerClass(class) {
		found := methods(r, resolve.InstanceOf(class), a)
		if slices.ContainsFunc(found, func(fn resolve.Value) bool { return !fn.Loose && fn.Kind != resolve.Unknown }) {
			return doubted(found)
		}
		outside = append(outside, found...)
	}
	if found := append(topLevelMethods(r, n), importedMethods(r, a)...); len(found) > 0 {
		return doubted(found)
	}
	return overloaded(outside)
}

// topLevelMethods returns those of a compact source file.
func topLevelMethods(r *resolve.Resolver, n *ir.Node) (found []resolve.Value) {
	for _, d := range r.Members(n.File().Root(), n.Text) {
		if d.Kind == ir.Function {
			found = append(found, r.OfDecl(d))
		}
	}
	return found
}

// importedMethods returns the static methods that a file imports under a name. A single import hides one on demand of the same signature.
func importedMethods(r *resolve.Resolver, a resolve.Access) (found []resolve.Value) {
	single, whole := staticImports(r, a.Node.File(), a.Name)
	for i, class := range append(single, whole...) {
		switch class.Kind {
		case resolve.Extern:
			found = append(found, resolve.Value{Kind: resolve.Extern, Name: class.Name + "." + a.Name, Loose: i >= len(single)})
		case resolve.Class:
			for _, fn := range methods(r, class, a) {
				if !isFunc(fn) {
					found = append(found, fn)
				} else if fn.Decl.Is(ir.IsStatic) {
					found = addMethod(r, found, fn.ReachedWith(class.Doubt))
				}
			}
		}
	}
	if len(single) == 0 && len(found) > 1 && !slices.ContainsFunc(found, func(fn resolve.Value) bool { return !fn.Loose }) {
		return []resolve.Value{{Kind: resolve.Extern, Name: "?." + a.Name, Loose: true}}
	}
	return found
}

// bareField looks a name up among the fields of the classes around it, and then among the static imports.
func bareField(r *resolve.Resolver, n *ir.Node) (resolve.Value, bool) {
	a := resolve.Access{Name: n.Text, Node: n}
	var doubt *graph.Doubt
	for class := scopeOf(n); class != nil; class = outerClass(class) {
		if v := field(r, resolve.InstanceOf(class), a); v.Via.Decl != nil || v.Kind != resolve.Unknown {
			return v.ReachedWith(doubt), true
		}
		if p := processorOf(n.File()); p != nil && p.Field(class, n.Text) != "" {
			return resolve.Outside(p.Field(class, n.Text)), true
		}
		if slices.ContainsFunc(r.Ancestors(class), func(a resolve.Value) bool { return a.Kind != resolve.Instance && !a.Exact }) && !capitalised(n.Text) {
			doubt = outsideMember
		}
	}
	for _, d := range r.Members(n.File().Root(), n.Text) {
		if d.Kind.IsData() {
			return r.OfDecl(d), true
		}
	}
	single, whole := staticImports(r, n.File(), n.Text)
	for i, class := range append(single, whole...) {
		if class.Kind == resolve.Class {
			if v := field(r, class, a); v.Via.Decl != nil && v.Via.Decl.Is(ir.IsStatic) {
				return v.ReachedWith(class.Doubt), true
			}
		}
		if i < len(single) && (class.Kind == resolve.Extern || class.Decl != nil && class.Decl.File.Library) {
			return r.Member(class, a), true
		}
	}
	return resolve.Value{}, false
}
