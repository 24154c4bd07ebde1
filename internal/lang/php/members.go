package php

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

// enumInterface declares the methods that PHP gives to every enum.
const enumInterface = "BackedEnum"

// ancestors puts a class's traits before its parent.
func ancestors(r *resolve.Resolver, class resolve.Value, supers []resolve.Value) []resolve.Value {
	line := append(make([]resolve.Value, 0, 64), class)
	for i, s := range class.Decl.Supers {
		if s.Relation != ir.Mixes {
			continue
		}
		supers[i].Bound = supers[i].Kind == resolve.Extern
		line = append(line, r.AncestorsOf(supers[i])...)
	}
	if len(line) == 1 {
		return r.DepthFirst(class, supers)
	}
	line = append(line, r.DepthFirst(class, supers)...)
	unique := line[:0]
	for _, a := range line {
		if !slices.ContainsFunc(unique, func(b resolve.Value) bool { return a.Decl == b.Decl && a.Name == b.Name }) {
			unique = append(unique, a)
		}
	}
	return slices.Clone(unique)
}

// isOutsideTrait tells an ancestor that is an outside trait from an outside class.
func isOutsideTrait(a resolve.Value) bool { return a.Kind == resolve.Extern && a.Bound }

func member(r *resolve.Resolver, on resolve.Value, a resolve.Access) (resolve.Value, bool) {
	var found resolve.Value
	switch {
	case a.Node != nil && a.Node.Kind == ir.String && on.Kind == resolve.Object: // a key of an array
		return found, false
	case isScalar(on):
		return resolve.Value{Kind: resolve.Void}, true
	case on.Kind == resolve.Extern:
		found = r.DefaultMember(on, a)
	case on.Kind != resolve.Instance && on.Kind != resolve.Class || on.Decl.Kind == ir.TypeParam:
		return found, false
	case on.Decl.Kind == ir.Trait && (on.Kind == resolve.Instance || on.Self || isRelative(a)):
		found = inTrait(r, on, a)
	default:
		found = inClass(r, on, a)
	}
	if found.Kind == resolve.Extern && !a.Called && found.Via.Decl == nil {
		found.Loose = true // an outside property may hold anything
	}
	return found, true
}

// isRelative reports whether an access goes through self, static or parent.
func isRelative(a resolve.Access) bool {
	if a.Node == nil || a.Node.Kind != ir.Member || !a.Node.Is(ir.Static) {
		return false
	}
	return a.Node.Kids[0].Kind == ir.This || a.Node.Kids[0].Kind == ir.Super
}

func inClass(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	found := declaredMember(r, on, a)
	d := found.Via.Decl
	switch {
	case d == nil:
		return undeclared(r, on, a, found)
	case d.Kind == ir.Constant && !on.Exact && !on.Decl.Is(ir.Final) && !d.Is(ir.Final|ir.Private):
		return found.Doubted(lateConstant)
	case found.Kind == resolve.Func && isRelative(a) && a.Node.In.Class() != nil:
		// self and parent pass the caller's own class on, as what static means.
		own := resolve.InstanceOf(a.Node.In.Class())
		own.Self = true
		found.Env = append(resolve.Env{{Value: own}}, found.Env...)
	}
	return found
}

// declaredMember looks for a member that is really declared. It gives an Extern if only an outside ancestor can have it.
func declaredMember(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	line := r.Ancestors(on.Decl)
	if own := callersPrivate(r, on, a); own.Via.Decl != nil {
		return own
	}
	if slices.ContainsFunc(line, isOutsideTrait) {
		line = slices.DeleteFunc(slices.Clone(line), func(t resolve.Value) bool { return isOutsideTrait(t) && lacks(r, t.Name, a) })
	}
	found := adapted(r, on, line, a)
	d := found.Via.Decl
	if d == nil {
		return asOutsideParents(r, found, line, a)
	}
	at := slices.IndexFunc(line, func(v resolve.Value) bool { return v.Decl == d.Parent })
	if d.Is(ir.Abstract) && d.Parent.Kind == ir.Trait {
		// A trait's abstract method is a demand, which any other ancestor may meet.
		if met := r.MemberIn(on, line[at+1:], a); met.Via.Decl != nil && !met.Via.Decl.Is(ir.Abstract) {
			return met.ReachedWith(found.Via.Doubt)
		}
	}
	if slices.ContainsFunc(line[:max(at, 0)], func(v resolve.Value) bool { return v.Decl != nil && len(v.Decl.File.Damage) > 0 }) {
		return found.ReachedWith(resolve.SyntaxError) // the error may hide a nearer one
	}
	return found
}

// lacks reports whether an outside trait is known not to have a member. A property keeps its type wherever it is declared again.
func lacks(r *resolve.Resolver, trait string, a resolve.Access) bool {
	methods := r.Names(ir.PHP).Traits[trait]
	return methods != nil && (!a.Called || !slices.ContainsFunc(methods, func(pattern string) bool {
		return model.Matches(strings.ToLower(pattern), strings.ToLower(a.Name))
	}))
}

// asOutsideParents names an outside member after the parent class rather than a trait that nothing is known of.
func asOutsideParents(r *resolve.Resolver, found resolve.Value, line []resolve.Value, a resolve.Access) resolve.Value {
	for _, ancestor := range line {
		if isOutsideTrait(ancestor) && r.Names(ir.PHP).Traits[ancestor.Name] != nil {
			break
		}
		if ancestor.Kind == resolve.Extern && !ancestor.Exact && !isOutsideTrait(ancestor) {
			found.Name = ancestor.Name + "::" + a.Name
			break
		}
	}
	return found
}

// callersPrivate finds a private member of the calling class, which goes before any of a subclass.
func callersPrivate(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	if a.Node == nil || a.Node.Is(ir.Static) {
		return resolve.Value{}
	}
	if caller := a.Node.In.Class(); caller != nil && caller != on.Decl && caller.Kind == ir.Class && r.Inherits(on.Decl, caller) {
		if found := r.MemberIn(on, r.Ancestors(caller), a); found.Via.Decl != nil && found.Via.Decl.Is(ir.Private) {
			return found
		}
	}
	return resolve.Value{}
}

// adapted is MemberIn under the insteadof and as clauses along the line.
func adapted(r *resolve.Resolver, on resolve.Value, line []resolve.Value, a resolve.Access) resolve.Value {
	for i, ancestor := range line {
		if ancestor.Decl == nil || !a.Called {
			continue
		}
		method, trait, ok := adaptation(ancestor.Decl, a.Name)
		if !ok {
			continue
		}
		nearer := r.MemberIn(on, line[:i+1], a)
		if nearer.Via.Decl != nil {
			return nearer
		}
		from := r.Ancestors(ancestor.Decl)[1:]
		if trait != "" {
			from = r.AncestorsOf(r.Instantiate(global(r, ancestor.Decl.File, trait, ir.ClassName), nil))
		}
		found := r.MemberIn(on, from, resolve.Access{Name: method, Called: true})
		if found.Exact = on.Exact; nearer.Kind == resolve.Extern {
			return found.ReachedWith(resolve.OutsideMayHide)
		}
		return found
	}
	return r.MemberIn(on, line, a)
}

func adaptation(class *ir.Decl, name string) (method, trait string, ok bool) {
	for _, attr := range class.Attrs {
		if given, rest, _ := strings.Cut(attr.Value, " "); attr.Key == adaptAttr && strings.EqualFold(given, name) && trait == "" {
			method, trait, ok = strings.Cut(rest, " ")
		}
	}
	return method, trait, ok
}

func visible(r *resolve.Resolver, d *ir.Decl, a resolve.Access) bool {
	switch {
	case d.Is(ir.Documented), d.Kind.IsType():
		return false
	case a.Node == nil:
		return true
	case d.Kind.IsData() && a.Node.Is(Property) != (d.Kind == ir.Field):
		return false
	case !d.Is(ir.Private | ir.Protected):
		return true
	}
	caller := a.Node.In.Class()
	switch {
	case caller == nil:
		return false
	case caller == d.Parent || caller.Kind == ir.Trait:
		return true
	case d.Is(ir.Private):
		return usesTrait(r, caller, d.Parent)
	}
	return r.Inherits(d.Parent, caller) || slices.ContainsFunc(r.Ancestors(caller), func(v resolve.Value) bool {
		return v.Decl == d.Parent || v.Decl != nil && r.Inherits(d.Parent, v.Decl) && len(r.Members(v.Decl, d.Name)) > 0
	})
}

// usesTrait reports whether a trait's members are copied into the class itself, and not into an ancestor.
func usesTrait(r *resolve.Resolver, class, trait *ir.Decl) bool {
	return trait.Kind == ir.Trait && slices.ContainsFunc(class.Supers, func(s ir.Supertype) bool {
		used := r.Supertype(s).Decl
		return s.Relation == ir.Mixes && used != nil && r.Inherits(used, trait)
	})
}
