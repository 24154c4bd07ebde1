package php

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// global evaluates the full name of a class, function or constant, as the flags of a Name describe it, in a file.
func global(r *resolve.Resolver, in *ir.File, name string, flags ir.NodeFlags) resolve.Value {
	fault.Bound()
	found := declarations(r, name, flags)
	short := ir.LastSegment(name)
	hides := flags&FallsBack != 0 && short != name
	if len(found) == 0 && hides {
		return global(r, in, short, flags)
	}
	v := oneOf(r, in, name, flags, found)
	if len(found) == 0 || slices.ContainsFunc(found, func(d *ir.Decl) bool { return !isStandIn(r, in, d, hides) }) {
		return v
	}
	// Without the tests, the name means the global one, or something outside the corpus.
	switch v = v.ReachedWith(resolve.LoadedByTests); {
	case flags&ir.FunctionName == 0:
		return v
	case hides:
		return r.Join(v, global(r, in, short, flags))
	default:
		return r.Join(v, resolve.Outside(name))
	}
}

// oneOf evaluates a name, given its declarations.
func oneOf(r *resolve.Resolver, in *ir.File, name string, flags ir.NodeFlags, found []*ir.Decl) resolve.Value {
	switch len(found) {
	case 0:
		if v := aliased(r, name, flags); v.Kind == resolve.Class {
			return v.ReachedWith(byClassAlias)
		}
		return resolve.Value{Kind: resolve.Extern, Name: name, Loose: flags&(ir.ClassName|ir.FunctionName) == 0}
	case 1:
		if found[0].Is(guarded) {
			return r.OfDecl(found[0]).ReachedWith(declaredIfMissing)
		}
		return r.OfDecl(found[0])
	default:
		return amongDuplicates(r, in, found)
	}
}

// aliasOfCall returns the mark of a call of class_alias, or "". It reads no more than the call.
func aliasOfCall(call *ir.Node) string {
	if len(call.Kids) < 3 || call.Kids[0].Kind != ir.Name || call.Kids[0].ShortName() != "class_alias" {
		return ""
	}
	if alias, ok := constantText(call.Kids[2]); ok {
		return aliasMark + strings.TrimPrefix(alias, `\`)
	}
	return ""
}

type aliasedAs struct{ name string }

// aliased returns the class that class_alias gives a name to, or an unknown value.
func aliased(r *resolve.Resolver, name string, flags ir.NodeFlags) resolve.Value {
	fault.Bound()
	if flags&ir.ClassName == 0 {
		return resolve.Value{}
	}
	return r.Once(aliasedAs{name}, func() resolve.Value {
		for _, call := range MarkedCalls(r, aliasMark+name, aliasOfCall) {
			return classOf(r, call, r.Value(call.Args()[0]))
		}
		return resolve.Value{}
	})
}

func declarations(r *resolve.Resolver, name string, flags ir.NodeFlags) []*ir.Decl {
	other := func(d *ir.Decl) bool {
		switch {
		case flags&ir.ClassName != 0:
			return !d.Kind.IsType()
		case flags&ir.FunctionName != 0:
			return d.Kind != ir.Function
		default:
			return d.Kind != ir.Constant || d.Name != ir.LastSegment(name)
		}
	}
	found := r.Find(ir.PHP, name)
	if slices.ContainsFunc(found, other) {
		return slices.DeleteFunc(slices.Clone(found), other)
	}
	return found
}

// amongDuplicates evaluates a name with several declarations. A file's own is proven, since
// loading another beside it would be fatal.
func amongDuplicates(r *resolve.Resolver, in *ir.File, found []*ir.Decl) resolve.Value {
	r.DependOn(in)
	for _, d := range found {
		if d.File == in && !d.Is(ir.Conditional) && d.Kind != ir.Constant {
			return r.OfDecl(d)
		}
	}
	near := slices.DeleteFunc(slices.Clone(found), func(d *ir.Decl) bool { return !alwaysIncludes(r, in, d.File) })
	if len(near) == 1 {
		return r.OfDecl(near[0]).ReachedWith(includedHere)
	}
	options := make([]resolve.Value, len(found))
	for i, d := range found {
		options[i] = r.OfDecl(d).ReachedWith(resolve.OneOfSeveral)
	}
	return r.Join(options...)
}
