package resolve

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// Supertype returns an instance of one of a class's direct supertypes.
func (r *Resolver) Supertype(s ir.Supertype) Value {
	v := r.Value(s.Type)
	if v.Kind == Class {
		return r.Instantiate(v, nil)
	}
	return v
}

// mostAncestors bounds a hierarchy.
const mostAncestors = 256

// Ancestors lists instances of a class and of all its supertypes, in the order of member
// look-up, in terms of the class's own type parameters. One that is not an Instance lies outside the corpus or is unknown.
func (r *Resolver) Ancestors(class *ir.Decl) []Value {
	if line, ok := r.ancestors[class]; ok {
		return line
	}
	self := InstanceOf(class)
	r.ancestors[class] = []Value{self} // all that a cycle gets to see
	if r.depth++; r.depth < deepest {
		r.DependOnName(class.File, class.Name)
		var supers []Value
		for _, s := range class.Supers {
			supers = append(supers, r.Supertype(s))
		}
		order := r.Rules(class.File).Ancestors
		if order == nil {
			order = (*Resolver).DepthFirst
		}
		line := order(r, self, supers)
		r.ancestors[class] = line[:min(len(line), mostAncestors)]
	}
	r.depth--
	return r.ancestors[class]
}

// DepthFirst is the usual order of ancestors: each supertype's own in turn, and then all
// interfaces, each after those that extend it.
func (r *Resolver) DepthFirst(class Value, supers []Value) []Value {
	line, interfaces := append(make([]Value, 0, 32), class), make([]Value, 0, 16)
	for i, s := range supers {
		implemented := i < len(class.Decl.Supers) && class.Decl.Supers[i].Relation == ir.Implements || class.Decl.Kind == ir.Interface
		for _, a := range r.AncestorsOf(s) {
			seen := func(b Value) bool { return sameHead(a, b) }
			switch {
			case a.Decl == class.Decl:
			case implemented || a.Decl != nil && a.Decl.Kind == ir.Interface || a.Kind == Extern && a.Exact:
				a.Exact = a.Kind == Extern // marks an outside interface, which hides nothing
				interfaces = append(slices.DeleteFunc(interfaces, seen), a)
			case !slices.ContainsFunc(line, seen):
				line = append(line, a)
			}
		}
	}
	return slices.Concat(line, interfaces)
}

// AncestorsOf is Ancestors for an instance, with its type arguments and doubt applied.
func (r *Resolver) AncestorsOf(v Value) []Value {
	fault.Bound()
	if v.Kind == Intersection {
		var line []Value
		for i := range v.Args {
			line = append(line, r.AncestorsOf(v.Arg(i))...)
		}
		return line
	}
	if v.Kind != Instance && v.Kind != Class {
		return []Value{v}
	}
	line, env := r.Ancestors(v.Decl), EnvOf(v)
	if len(env) == 0 && v.Doubt == nil {
		return line
	}
	line = slices.Clone(line)
	for i := range line {
		line[i] = r.Subst(line[i], env).Doubted(v.Doubt)
	}
	return line
}

// Inherits reports whether class is ancestor or descends from it.
func (r *Resolver) Inherits(class, ancestor *ir.Decl) bool {
	return class == ancestor || len(class.Supers) > 0 && slices.ContainsFunc(r.Ancestors(class), func(a Value) bool { return a.Decl == ancestor })
}

// InheritsName reports whether a class is, or descends from, one whose qualified name match
// accepts, inside the corpus or outside it.
func (r *Resolver) InheritsName(class *ir.Decl, match func(qualified string) bool) bool {
	return slices.ContainsFunc(r.Ancestors(class), func(a Value) bool {
		return a.Kind == Extern && match(a.Name) || a.Decl != nil && match(a.Decl.Qualified)
	})
}

// IsA reports whether v is known to be an instance of the class that t is an instance of.
func (r *Resolver) IsA(v, t Value) bool {
	return t.Kind != Unknown && slices.ContainsFunc(r.AncestorsOf(v), func(a Value) bool { return sameHead(a, t) })
}

// As returns an instance as one of its ancestors, with that one's type arguments; unknown if it is none.
func (r *Resolver) As(v Value, ancestor *ir.Decl) Value {
	for _, a := range r.AncestorsOf(v) {
		if a.Decl == ancestor {
			return a
		}
	}
	return Value{}
}
