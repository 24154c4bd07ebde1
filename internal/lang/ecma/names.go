package ecma

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/ecma/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/words"
)

// space tells the name space of values from that of types.
type space bool

const (
	values space = false
	types  space = true
)

func spaceOf(n *ir.Node) space { return space(n.Is(ir.ClassName)) }

// keys returns the names to try for a name in this space, the better first: a class is both a value and a type.
func (s space) keys(name string) [2]string {
	if s == types {
		return [2]string{syntax.TypeSpace + name, name}
	}
	return [2]string{name, syntax.TypeSpace + name}
}

// builtIns indexes the standard library by name.
var builtIns = sync.OnceValue(func() map[string]*ir.Decl {
	index := map[string]*ir.Decl{}
	for _, f := range library() {
		for _, d := range f.Root().Members {
			index[d.Name] = d
		}
	}
	return index
})

func builtIn(name string, args ...resolve.Value) resolve.Value {
	return resolve.Value{Kind: resolve.Instance, Decl: builtIns()[name], Args: args}
}

// isBuiltIn reports whether v is an instance of the library's type of this name.
func isBuiltIn(v resolve.Value, name string) bool {
	return v.Kind == resolve.Instance && v.Decl.File.Library && v.Decl.Name == name
}

// readVariable evaluates a Var.
func readVariable(r *resolve.Resolver, n *ir.Node) resolve.Value {
	v := n.Variable()
	if spaceOf(n) == types {
		return typeVariable(r, v)
	}
	return narrowed(r, n, declaredOr(r, v, func() resolve.Value { return r.DefaultValue(n) }))
}

// declaredOr returns the function or class that a variable was declared as, or what flows into it.
func declaredOr(r *resolve.Resolver, v *ir.Variable, flow func() resolve.Value) resolve.Value {
	if v.Decl == nil || v.Decl.Kind.IsData() {
		return flow()
	}
	writes := v.Writes()
	if len(writes) == 0 {
		return flow()
	}
	if site := v.Decl.Site; site != nil && site.Up != nil && site.Up.Kind == ir.Assign {
		if len(writes) > 1 {
			return flow()
		}
		r.DependOnName(v.Owner.File, v.Name)
		return r.OfDecl(v.Decl) // whatever type the variable is given
	}
	return r.Join(r.OfDecl(v.Decl), flow()).ReachedWith(resolve.MayBeRewritten)
}

type typeOfVariable struct{ variable *ir.Variable }

func typeVariable(r *resolve.Resolver, v *ir.Variable) resolve.Value {
	if !v.Owner.Kind.IsCallable() {
		r.DependOnName(v.Owner.File, v.Name)
	}
	if v.Decl != nil && !v.Decl.Kind.IsData() {
		return r.OfDecl(v.Decl)
	}
	if writes := v.Writes(); len(writes) == 1 {
		if binder, pattern := writes[0].Node.Binder(); binder != nil && binder.Kind == ir.Assign {
			if pattern != writes[0].Node { // taken from a required module
				return r.Final(v)
			}
			return r.Once(typeOfVariable{v}, func() resolve.Value { return binding(r, binder.Kids[1], types) })
		}
	}
	return resolve.Value{}
}

// final returns what a variable of a module or namespace is to those outside.
func final(r *resolve.Resolver, v *ir.Variable, in space) resolve.Value {
	if in == types || strings.HasPrefix(v.Name, syntax.TypeSpace) {
		if found := typeVariable(r, v); found.Kind != resolve.Unknown {
			return found
		}
	}
	return declaredOr(r, v, func() resolve.Value { return r.Final(v) })
}

// binding evaluates what an import or export stands for.
func binding(r *resolve.Resolver, n *ir.Node, in space) resolve.Value {
	fault.Bound()
	switch n.Kind {
	case ir.Var:
		return final(r, n.Variable(), in)
	case ir.Member:
		return qualified(r, r.Value(n.Kids[0]), n, in)
	default:
		return r.Value(n)
	}
}

// qualified evaluates a name that follows a module, namespace or class.
func qualified(r *resolve.Resolver, of resolve.Value, n *ir.Node, in space) resolve.Value {
	if of.Kind == resolve.Module {
		return moduleMember(r, of, resolve.Access{Name: n.Text, Node: n}, in).ReachedWith(of.Doubt)
	}
	return r.Member(of, resolve.Access{Name: n.Text, Node: n})
}

// freeName evaluates a name that no scope binds.
func freeName(r *resolve.Resolver, n *ir.Node) resolve.Value {
	if n.Is(syntax.InTemplate) {
		if v := optionMember(r, optionsOf(r, n.File()), resolve.Access{Name: n.Text, Node: n}); v.Kind != resolve.Unknown {
			return v
		}
	}
	if spaceOf(n) == types {
		switch n.Text {
		case "any", "unknown", "object", "Object":
			return resolve.Value{}
		case "void", "never", "undefined", "null":
			return resolve.Value{Kind: resolve.Void}
		case "string", "number", "boolean", "symbol", "bigint":
			return resolve.Outside(n.Text)
		}
	}
	for d := n.In; d != nil; d = d.Parent { // the other blocks of a namespace are in scope too
		if d.Kind == ir.Namespace && !d.File.Library {
			if v, ok := namespaceMember(r, d, n.Text, spaceOf(n)); ok && (v.Via.Decl == nil || v.Via.Decl.Is(ir.Exported)) {
				return v
			}
		}
	}
	return global(r, n, n.Text, spaceOf(n))
}

func global(r *resolve.Resolver, from *ir.Node, name string, in space) resolve.Value {
	if d := builtIns()[name]; d != nil && (in == types || d.Kind != ir.Interface) {
		return r.OfDecl(d)
	}
	switch {
	case name == "arguments":
		return resolve.Value{}
	case name == "exports":
		return resolve.Value{Kind: resolve.Module, Decl: from.File().Root()}
	case from.File().Library:
		return resolve.Outside(name)
	}
	if v, ok := sloppilyHoisted(r, from, name); ok {
		return v
	}
	var options []resolve.Value
	for _, d := range globals(r, name) {
		isType := d.Kind == ir.Interface || d.Kind == ir.Alias
		if in == values && isType || in == types && !d.Kind.IsType() || d.Kind == ir.Interface && len(options) > 0 {
			continue
		}
		if isPlatformName(name) && (isType || d.Kind == ir.Namespace || d.File.Lang == ir.TypeScript) {
			continue // it adds to the platform's own declaration
		}
		v := r.OfDecl(d)
		if d.File.Lang != ir.TypeScript || from.File().Lang == ir.JavaScript || d.Kind == ir.Method {
			v = v.ReachedWith(globalName)
		}
		if onlyTestsLoad(d, from.File()) {
			v = v.ReachedWith(resolve.LoadedByTests)
		}
		options = append(options, v)
	}
	if len(options) == 0 {
		return r.LibraryGlobal(from, name)
	}
	return r.Join(options...)
}

// sloppilyHoisted finds a function that is declared in a block, and that outside strict mode the whole enclosing function sees.
func sloppilyHoisted(r *resolve.Resolver, from *ir.Node, name string) (resolve.Value, bool) {
	if from.File().Lang != ir.JavaScript {
		return resolve.Value{}, false
	}
	var options []resolve.Value
	for owner := from.In; owner != nil && options == nil; owner = owner.Parent {
		for _, d := range r.Members(owner, name) {
			if d.Kind == ir.Function && d.Is(ir.Conditional) && d.Site != nil && d.Site.Up != nil &&
				slices.Contains([]ir.Kind{ir.Block, ir.Assign}, d.Site.Up.Kind) {
				options = append(options, r.OfDecl(d).ReachedWith(resolve.MayBeRewritten))
			}
		}
	}
	return r.Join(options...), options != nil
}

//go:embed names.txt
var nameLists string

// isPlatformName reports whether a name is a global of browsers, Node or test runners that projects also use for their own.
var isPlatformName = words.List(nameLists, "platform names")

// common reports whether the platform or the most used libraries have a method of this name.
var common = words.List(nameLists, "common methods")
