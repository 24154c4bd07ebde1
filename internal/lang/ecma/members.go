package ecma

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/ecma/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

// access evaluates a member access. The compiler accepts one on a union only after the options
// that lack the member have been ruled out, so those are left out however that was done.
func access(r *resolve.Resolver, of resolve.Value, a resolve.Access) resolve.Value {
	if of = r.Bound(of); of.Kind == resolve.Union && a.Node.File().Lang != ir.JavaScript {
		if rest := slices.DeleteFunc(of.Options(), func(v resolve.Value) bool { return lacks(r, v, a.Name) }); len(rest) > 0 {
			of = r.Join(rest...)
		}
	}
	return r.Member(of, a)
}

// lacks reports whether a value's type is known not to have a member.
func lacks(r *resolve.Resolver, v resolve.Value, name string) bool {
	if v.Doubt != nil || isObjectMethod(name) {
		return false
	}
	switch v.Kind {
	case resolve.Extern:
		switch v.Name {
		case "string":
			return !isStringMember(name)
		case "number", "boolean", "bigint", "symbol":
			return !strings.HasPrefix(name, "to")
		case "Function":
			return !isFunctionMember(name)
		}
	case resolve.Array, resolve.Tuple:
		return !isArrayMember(name)
	case resolve.Func:
		return v.Decl.Kind == ir.Shape && !isFunctionMember(name)
	case resolve.Instance, resolve.Intersection:
		for _, a := range r.AncestorsOf(v) {
			if a.Kind != resolve.Instance || a.Decl.File.Library || a.IsTypeParam() ||
				len(r.Members(a.Decl, name)) > 0 || len(shapes(a.Decl, syntax.IndexSignature)) > 0 {
				return false
			}
		}
		return true
	}
	return false
}

func isObjectMethod(name string) bool {
	return name == "toString" || name == "valueOf" || name == "hasOwnProperty" || name == "constructor" || name == "toLocaleString"
}

func isFunctionMember(name string) bool {
	return name == "call" || name == "apply" || name == "bind" || name == "name" || name == "length" || name == "prototype"
}

func isStringMember(name string) bool {
	return describes("String", name) || strings.Contains(" charCodeAt codePointAt endsWith includes indexOf lastIndexOf localeCompare match"+
		" matchAll normalize search startsWith toLocaleLowerCase toLocaleUpperCase trimLeft trimRight ", " "+name+" ")
}

func isArrayMember(name string) bool {
	return describes("Array", name) || strings.Contains(" copyWithin fill flat keys lastIndexOf toSpliced with ", " "+name+" ")
}

func describes(class, name string) bool {
	return slices.ContainsFunc(builtIns()[class].Members, func(d *ir.Decl) bool { return d.Name == name })
}

func member(r *resolve.Resolver, on resolve.Value, a resolve.Access) (resolve.Value, bool) {
	if isComputed(on) {
		if on = reduce(r, on); isComputed(on) { // of a type parameter: as far as its bound tells
			on.Args = []resolve.Value{r.Bound(on.Arg(0)), r.Bound(on.Arg(1))}
			if on = reduce(r, on); isComputed(on) {
				return resolve.Value{}, true
			}
		}
		var found resolve.Value
		r.Nested(func() { found = r.Member(on, a) })
		return found, true
	}
	switch on.Kind {
	case resolve.Module:
		return moduleMember(r, on, a, values), true
	case resolve.Extern:
		return outsideMember(r, on, a), true
	case resolve.Array, resolve.Tuple:
		return classMember(r, builtIn("Array", r.Element(on, false)), a), true
	case resolve.Object:
		if on.Bound {
			return optionMember(r, on.Node, a), true
		}
		return r.Subst(literalMember(r, on.Node, a), on.Env), true
	case resolve.Func:
		return functionMember(r, on, a), true
	case resolve.Intersection:
		return intersectionMember(r, on, a), true
	case resolve.Class, resolve.Instance:
		if !on.IsTypeParam() {
			return classMember(r, on, a), true
		}
	}
	return resolve.Value{}, false
}

func outsideMember(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	switch {
	case on.Name == "string":
		return classMember(r, builtIn("String"), a)
	case a.Name == "default" && !on.Bound && !on.Loose:
		return on
	case isGlobalObject(on.Name) && a.Node != nil:
		v := global(r, a.Node, a.Name, values)
		v.Loose = v.Kind == resolve.Extern && !isPlatformName(a.Name) // any script may have put it there
		return v
	}
	v := r.DefaultMember(on, a)
	// What an outside object holds may be the corpus's own, and an outside generic type may be a view of its argument.
	v.Loose = v.Loose || on.Bound && (!a.Called || slices.ContainsFunc(on.Args, func(arg resolve.Value) bool { return declares(r, arg, a) }))
	return v
}

// declares reports whether a type argument has a member. It may be the very class that extends the outside type, as
// in `Tank extends Model<Tank>`.
func declares(r *resolve.Resolver, arg resolve.Value, a resolve.Access) (found bool) {
	r.Nested(func() {
		if arg.Decl == nil {
			found = r.Member(arg, a).Via.Decl != nil
		} else {
			found = r.Once(argumentMember{arg.Decl, arg.Kind, a.Name}, func() resolve.Value { return r.Member(arg, a) }).Via.Decl != nil
		}
	})
	return found
}

type argumentMember struct {
	of   *ir.Decl
	kind resolve.Kind
	name string
}

func intersectionMember(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	parts := slices.Clone(on.Args)
	slices.SortStableFunc(parts, func(x, y resolve.Value) int { // a view may have left the member out
		switch {
		case x.Loose == y.Loose:
			return 0
		case y.Loose:
			return -1
		default:
			return 1
		}
	})
	var best resolve.Value
	var hidden *graph.Doubt
	for _, part := range parts {
		found := r.Member(part, a)
		switch {
		case found.Via.Decl != nil && !found.Via.Decl.File.Library:
			return found.ReachedWith(hidden)
		case part.Kind == resolve.Unknown:
			hidden = resolve.OutsideMayHide
		case best.Kind == resolve.Unknown:
			best = found
		}
	}
	best.Loose = best.Loose || best.Kind == resolve.Extern && slices.ContainsFunc(parts, func(part resolve.Value) bool { return part.Kind == resolve.Unknown })
	return best
}

// classMember looks a name up in an instance, or among the static members of a class.
func classMember(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	fault.Bound()
	static := on.Kind == resolve.Class
	switch {
	case static && a.Name == "prototype":
		return resolve.InstanceOf(on.Decl)
	case a.Name == "constructor":
		return resolve.Value{}
	}
	var outside resolve.Value
	var hidden *graph.Doubt
	for _, ancestor := range r.Ancestors(on.Decl) {
		if ancestor.Kind == resolve.Instance {
			if v, ok := ownMember(r, on, ancestor, a); ok {
				return v.ReachedWith(ancestor.Doubt.Weaker(hidden))
			}
			if resolve.MayHaveLostMembers(ancestor.Decl) {
				hidden = resolve.SyntaxError
			}
			if !ancestor.Decl.File.Library || ancestor.Decl.Name == "Record" {
				continue
			}
			ancestor = resolve.Value{Kind: resolve.Extern, Name: ancestor.Decl.Qualified, Exact: true} // described only in part
		}
		if !ancestor.Exact {
			hidden = resolve.OutsideMayHide
		}
		if outside.Kind == resolve.Unknown && ancestor.Kind == resolve.Extern {
			ancestor.Bound = true
			outside = outsideMember(r, ancestor, a)
			outside.Loose = outside.Loose || ancestor.Exact && !on.Decl.File.Library
		}
	}
	if indexed, ok := indexSignature(r, on); ok && !isObjectMethod(a.Name) {
		return indexed
	}
	return outside
}

// ownMember looks in one ancestor: at what it declares, and what is assigned to it or merged with it.
func ownMember(r *resolve.Resolver, on, ancestor resolve.Value, a resolve.Access) (resolve.Value, bool) {
	static := on.Kind == resolve.Class
	found := slices.DeleteFunc(r.OwnMembers(ancestor.Decl, a), func(d *ir.Decl) bool {
		if ancestor.Decl.Kind == ir.Function { // `this.name = function` in a constructor function
			return d.Kind != ir.Method || d.Is(ir.IsStatic) || d.Site.Up.Kind != ir.Assign
		}
		return d.Is(ir.IsStatic) != static || d.Site != nil
	})
	if !ancestor.Decl.File.Library && ancestor.Decl.Kind != ir.Interface && ancestor.Decl.Kind != ir.Shape {
		found = append(found, assigned(r, ancestor.Decl.Parent, ancestor.Decl.Name, a.Name, static)...)
	}
	if len(found) == 0 {
		if static {
			return namespaceMember(r, ancestor.Decl, a.Name, values)
		}
		return resolve.Value{}, false
	}
	options := make([]resolve.Value, len(found))
	for i, d := range found {
		options[i] = reach(r, on, ancestor, d)
		if d.Site == nil && (i+1 == len(found) || found[i+1].Site == nil) && i == 0 {
			return options[0], true // further signatures of the same member
		}
	}
	return r.Join(options...), true
}

func reach(r *resolve.Resolver, on, ancestor resolve.Value, d *ir.Decl) resolve.Value {
	if d.Kind == ir.Constant {
		return resolve.Outside("number").Named(d)
	}
	if ancestor.Loose && on.Kind == resolve.Instance { // a mapped type has fixed `this` to the class that it was made from
		on = r.Subst(ancestor, resolve.EnvOf(on))
	}
	v := r.Reach(on, ancestor, []*ir.Decl{d})
	switch {
	case d.Kind == ir.Method && d.Is(syntax.Reassigned) && !d.Is(ir.Getter):
		return v.Doubted(overwritten)
	case d.Kind == ir.Field && v.Kind == resolve.Func && !d.Is(ir.Final):
		v.On, v.Exact = nil, false
	case d.Kind == ir.Field && v.Kind == resolve.Func:
		v.On, v.Exact = nil, d.Type == nil
	}
	return v
}

// assigned returns the functions that a scope assigns to a property of one of its variables, or of that variable's prototype.
func assigned(r *resolve.Resolver, scope *ir.Decl, owner, name string, static bool) []*ir.Decl {
	return slices.DeleteFunc(r.Members(scope, name), func(d *ir.Decl) bool {
		return d.Is(ir.IsStatic) != static || d.Attrs.Get(syntax.OwnerAttr) != owner
	})
}

func assignedValues(r *resolve.Resolver, scope *ir.Decl, owner, name string) (options []resolve.Value) {
	for _, d := range assigned(r, scope, owner, name, true) {
		v := r.OfDecl(d)
		if d.Is(syntax.Reassigned) {
			v = v.Doubted(overwritten)
		}
		options = append(options, v)
	}
	return options
}

func functionMember(r *resolve.Resolver, fn resolve.Value, a resolve.Access) resolve.Value {
	d := fn.Decl
	if d.Kind == ir.Function && !d.File.Library {
		if options := assignedValues(r, d.Parent, d.Name, a.Name); len(options) > 0 {
			return r.Join(options...)
		}
		if v, ok := namespaceMember(r, d, a.Name, values); ok {
			return v
		}
		if a.Name == "prototype" {
			return resolve.Value{Kind: resolve.Instance, Decl: d}
		}
	}
	if isFunctionMember(a.Name) {
		return resolve.Outside("Function." + a.Name)
	}
	return resolve.Value{}
}
