package php

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// undeclared evaluates a member that no class in the corpus declares for the receiver. outside is
// what an outside ancestor would make of it, if there is one.
func undeclared(r *resolve.Resolver, on resolve.Value, a resolve.Access, outside resolve.Value) resolve.Value {
	if on.Decl.Kind == ir.Enum && a.Called && slices.Contains([]string{"from", "tryfrom", "cases"}, strings.ToLower(a.Name)) {
		return resolve.Outside(enumInterface + "::" + a.Name)
	}
	if found := documentedMember(r, on, a); found.Kind != resolve.Unknown || found.Via.Decl != nil {
		return found
	}
	if !a.Called || outside.Kind == resolve.Extern && !outside.Loose {
		return outside
	}
	if magic := magicMethod(r, on, a); magic.Kind == resolve.Func {
		return magic
	}
	return outside
}

// documentedMember looks for a member that a docblock declares, or that a class named as @mixin has.
func documentedMember(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	line := r.Ancestors(on.Decl)
	for _, ancestor := range line {
		if ancestor.Decl == nil {
			continue
		}
		for _, d := range r.Members(ancestor.Decl, a.Name) {
			if d.Is(ir.Documented) && d.Kind.IsCallable() == a.Called {
				return r.Reach(on, ancestor, []*ir.Decl{d}).ReachedWith(documentedOnly)
			}
		}
	}
	for _, ancestor := range line {
		if ancestor.Decl == nil {
			continue
		}
		for _, attr := range ancestor.Decl.Attrs {
			if attr.Key != mixinAttr {
				continue
			}
			if mixin := global(r, ancestor.Decl.File, attr.Value, ir.ClassName); mixin.Kind == resolve.Class {
				if found := declaredMember(r, r.Instantiate(mixin, nil), a); found.Via.Decl != nil {
					found.Env = append(resolve.Env{{Value: r.Instantiate(on, nil).Named(nil)}}, found.Env...)
					return found.ReachedWith(mixedIn)
				}
			}
		}
	}
	return resolve.Value{}
}

// magicMethod returns the __call or __callStatic that answers for a missing method.
func magicMethod(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	name, static := "__call", a.Node != nil && a.Node.Is(ir.Static)
	// With a double colon, the caller's $this is passed on if it fits.
	inObject := static && a.Node.In.Class() != nil && !a.Node.In.Symbol().Is(ir.IsStatic) && r.Inherits(a.Node.In.Class(), on.Decl)
	if static && !inObject {
		name = "__callStatic"
	}
	found := declaredMember(r, on, resolve.Access{Name: name, Called: true})
	if inObject || !on.Exact && !on.Decl.Is(ir.Final) {
		return found.ReachedWith(magicCall)
	}
	return found
}
