package ecma

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// optionsOf returns the literal that a Vue file exports as its component's options, or nil.
func optionsOf(r *resolve.Resolver, f *ir.File) *ir.Node {
	v, _ := exported(r, f, "default", values)
	return optionsIn(v)
}

// optionsIn returns the literal behind `{...}` or `defineComponent({...})`, or nil.
func optionsIn(v resolve.Value) *ir.Node {
	n := v.Node
	if n != nil && n.Kind == ir.Call {
		n = n.Arg(0, "")
	}
	if n == nil || n.Kind != ir.Map {
		return nil
	}
	return n
}

// componentOf returns the Vue file whose component a value is, or nil.
func componentOf(r *resolve.Resolver, v resolve.Value) *ir.File {
	if v.Kind == resolve.Module && v.Decl.Kind == ir.FileDecl && v.Decl.File.Lang == ir.Vue {
		return v.Decl.File
	}
	if options := optionsIn(v); options != nil && options.File().Lang == ir.Vue && optionsOf(r, options.File()) == options {
		return options.File()
	}
	return nil
}

// option returns the value under a key of a literal, or nil.
func option(literal *ir.Node, name string) *ir.Node {
	for _, pair := range literal.Kids {
		if pair.Kind == ir.Pair && pair.Kids[0].Kind == ir.String && pair.Kids[0].Text == name {
			return pair.Kids[1]
		}
	}
	return nil
}

// enclosingOptions returns the options of the component or store that a literal is, or is a section of; or nil.
func enclosingOptions(literal *ir.Node) *ir.Node {
	for n, depth := literal, 0; n != nil && n.Kind == ir.Map && depth < 3; depth++ {
		inComponent := n.File().Lang == ir.Vue && n.In.Kind == ir.FileDecl && (n.Up == nil || n.Up.Kind != ir.Pair)
		if inComponent && (option(n, "data") != nil || option(n, "mixins") != nil || option(n, "setup") != nil) ||
			slices.ContainsFunc([]string{"methods", "computed", "actions"}, func(section string) bool {
				entries := option(n, section)
				return entries != nil && entries.Kind == ir.Map && (section != "actions" || option(n, "state") != nil)
			}) {
			return n
		}
		if n.Up == nil || n.Up.Kind != ir.Pair {
			break
		}
		n = n.Up.Up
	}
	return nil
}

// optionMember looks a name up in the instance that Vue makes of a component's options.
func optionMember(r *resolve.Resolver, options *ir.Node, a resolve.Access) (found resolve.Value) {
	fault.Bound()
	if options == nil {
		return found
	}
	for _, section := range [...]string{"setup", "data", "state", "methods", "actions", "computed", "getters", "components"} {
		entries := r.Value(option(options, section))
		if entries.Kind == resolve.Func {
			entries = r.ResultOf(entries.Decl)
		}
		if entries.Kind != resolve.Object {
			continue
		}
		v, ok := entry(r, entries.Node, a)
		if !ok {
			continue
		}
		if via := v.Via; v.Kind == resolve.Func && (section == "computed" || section == "getters") {
			v = r.ResultOf(v.Decl)
			v.Via = via
		}
		return v.ReachedWith(byOptions)
	}
	bases := []*ir.Node{option(options, "extends")}
	if mixins := option(options, "mixins"); mixins != nil && mixins.Kind == ir.List {
		bases = append(bases, mixins.Kids...)
	}
	for _, base := range slices.Backward(bases) {
		if inherited := optionsIn(whole(r, r.Value(base))); inherited != nil && found.Kind == resolve.Unknown {
			found = r.Once(inheritedOption{inherited, a.Name}, func() resolve.Value { return optionMember(r, inherited, a) })
		}
	}
	return found
}

type inheritedOption struct {
	options *ir.Node
	name    string
}
