package python

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// freeName evaluates a name that no scope binds: one of a star import, or a built-in.
func freeName(r *resolve.Resolver, n *ir.Node) resolve.Value {
	var v resolve.Value
	switch {
	case n.Text == "__class__" && n.In.Class() != nil:
		return r.DefaultOfDecl(n.In.Class())
	case isBuiltin(n.Text):
		v = resolve.Outside(n.Text)
	}
	return throughStars(r, n.File(), n.Text, v, -1, readAt(n))
}

// readAt returns the offset up to which the module has run when a name is read.
func readAt(n *ir.Node) int32 {
	for d := n.In; d != nil; d = d.Parent {
		if d.Kind.IsCallable() {
			return n.File().Root().End
		}
	}
	return n.Pos
}

// globalValue corrects what the assignments of a module's variable give it, for what else may have bound the name by then.
func globalValue(r *resolve.Resolver, v *ir.Variable, assigned resolve.Value, def *ir.Def, at int32) resolve.Value {
	f := v.Owner.File
	if len(f.Exports) == 0 && !isBuiltin(v.Name) {
		return assigned
	}
	r.DependOn(f)
	last := int32(-1)
	for _, write := range def.Sources() {
		last = max(last, write.Node.Pos)
	}
	if !binds(f.Root().Body, v) {
		var before resolve.Value
		if isBuiltin(v.Name) {
			before = resolve.Outside(v.Name)
		}
		if before = throughStars(r, f, v.Name, before, -1, last); def == nil {
			assigned = before
		} else if before.Kind != resolve.Unknown && !before.Loose {
			assigned = r.Join(assigned, before)
		}
	}
	return throughStars(r, f, v.Name, assigned, last, at)
}

// binds reports whether a statement writes a variable on every way through it.
func binds(n *ir.Node, v *ir.Variable) (sure bool) {
	fault.Bound()
	writes := func(n *ir.Node) bool { return binds(n, v) }
	switch n.Kind {
	case ir.Assign:
		n.Kids[0].EachTarget(func(t *ir.Node) { sure = sure || t.Kind == ir.Var && t.Variable() == v })
		return sure || writes(n.Kids[1])
	case ir.Block:
		return slices.ContainsFunc(n.Kids, writes)
	case ir.If:
		return writes(n.Kids[1]) && writes(n.Kids[2])
	case ir.Try:
		return writes(n.Kids[0]) && !slices.ContainsFunc(n.Kids[1:len(n.Kids)-1], func(catch *ir.Node) bool { return !writes(catch.Kids[2]) })
	default:
		return n.Kind == ir.Throw
	}
}

// throughStars returns what a name that holds v means after a file's star imports between two offsets.
func throughStars(r *resolve.Resolver, f *ir.File, name string, v resolve.Value, from, to int32) resolve.Value {
	for _, star := range r.Exports(f, "*") {
		if star.Pos < from || star.Pos > to {
			continue
		}
		module := load(r, f, star.Text)
		found := starred(r, module, name)
		switch {
		case found.Kind != resolve.Unknown || found.Via.Decl != nil:
			if (star.Is(ir.Optional) || found.Doubt == byStarImport) && v.Kind != resolve.Unknown {
				found = r.Join(v, found)
			}
			v = found
		case module.Kind == resolve.Module && found.Doubt == nil, strings.HasPrefix(name, "_"), v.Kind == resolve.Extern:
		case v.Kind != resolve.Unknown:
			v = v.ReachedWith(byStarImport)
		case module.Kind == resolve.Extern:
			v = resolve.Value{Kind: resolve.Extern, Name: module.Name + "." + name, Loose: true}
		default:
			v.Doubt = byStarImport
		}
	}
	return v
}

// starred returns what a star import of a module binds to a name. An unknown value has a doubt if it may bind something.
func starred(r *resolve.Resolver, module resolve.Value, name string) resolve.Value {
	if module.Decl == nil {
		return resolve.Value{}
	}
	f := module.Decl.File
	r.DependOnOutline(f)
	lists := func(name string) bool { return slices.Contains(f.Attrs, ir.Attr{Key: publicAttr, Value: name}) }
	var doubt *graph.Doubt
	switch {
	case lists(name):
		return moduleMember(r, module, resolve.Access{Name: name}).ReachedWith(module.Doubt)
	case f.Attrs.Get(computedAttr) != "":
		doubt = byStarImport
	case lists(""), strings.HasPrefix(name, "_"):
		return resolve.Value{}
	}
	v := boundIn(r, f, name)
	switch {
	case v.Decl == nil && isForTypesOnly(r, f, name):
		return resolve.Value{}
	case v.Kind == resolve.Unknown && v.Via.Decl == nil:
		if r.TopLevel(f.Root(), name) != nil {
			v.Doubt = byStarImport
		}
		return v
	case v.Kind == resolve.Extern && v.Loose && r.TopLevel(f.Root(), name) == nil:
		doubt = byStarImport // only a guess at what an outside module has
	}
	return v.ReachedWith(module.Doubt.Weaker(doubt))
}

// isForTypesOnly reports whether a module binds a name only under if TYPE_CHECKING, and so not when it runs.
func isForTypesOnly(r *resolve.Resolver, f *ir.File, name string) bool {
	v := r.TopLevel(f.Root(), name)
	if v == nil || len(v.Writes()) == 0 || len(r.Exports(f, "*")) > 0 {
		return false
	}
	r.DependOnBody(f.Root())
	return !slices.ContainsFunc(v.Writes(), func(def *ir.Def) bool {
		for n := def.Node; n.Up != nil; n = n.Up {
			if n.Up.Kind == ir.If && n.Up.Kids[1] == n && n.Up.Kids[0].ShortName() == "TYPE_CHECKING" {
				return false
			}
		}
		return true
	})
}

type boundName struct {
	file *ir.File
	name string
}

// boundIn returns what a name means in a module that has run.
func boundIn(r *resolve.Resolver, f *ir.File, name string) resolve.Value {
	fault.Bound()
	r.Exports(f, "*")
	v := r.TopLevel(f.Root(), name)
	if v != nil && len(f.Exports) == 0 {
		return r.Final(v)
	}
	return r.Once(boundName{f, name}, func() resolve.Value {
		if v == nil {
			return throughStars(r, f, name, resolve.Value{}, -1, f.Root().End)
		}
		return globalValue(r, v, r.Final(v), v.Final(), f.Root().End)
	})
}

// moduleMember looks a name up in a module, and then among a package's modules.
func moduleMember(r *resolve.Resolver, module resolve.Value, a resolve.Access) resolve.Value {
	if module.Decl == nil {
		return namespaceMember(r, module, a)
	}
	f := module.Decl.File
	if a.Node != nil && a.Node.File() == f && a.Node.Kind == ir.Member && a.Node.Kids[0].Kind == ir.Load { // a package imports its own module
		if sub := submodule(r, module, a.Name); sub.Kind == resolve.Module {
			return sub
		}
	}
	v := boundIn(r, f, a.Name)
	if v.Via.Decl == nil && (v.Kind == resolve.Unknown || v.Loose && r.TopLevel(f.Root(), a.Name) == nil) {
		if sub := submodule(r, module, a.Name); sub.Kind == resolve.Module {
			return sub
		}
	}
	return v
}

// namespaceMember looks in a package that may have portions on other roots, or be an installed one that a folder is named after.
func namespaceMember(r *resolve.Resolver, module resolve.Value, a resolve.Access) resolve.Value {
	_, dotted, _ := strings.Cut(module.Name, namespaceSeparator)
	sub := submodule(r, module, a.Name)
	if sub.Kind == resolve.Module || dotted == "" || a.Node == nil {
		return sub
	}
	return load(r, a.Node.File(), dotted+"."+a.Name)
}
