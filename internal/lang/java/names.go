package java

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// The names of types and packages. A package is a Module with a Name.

func capitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// looksLikeType tells by convention what a name that nothing declares stands for.
func looksLikeType(name string) bool {
	return capitalised(name) && (strings.ContainsFunc(name, unicode.IsLower) || len(name) <= 4 && !strings.Contains(name, "_"))
}

// outerClass returns the class around a class, or nil.
func outerClass(class *ir.Decl) *ir.Decl { return class.Parent.Class() }

// scopeOf returns the innermost class whose members a node sees. A class's header does not see its own.
func scopeOf(n *ir.Node) *ir.Decl {
	class := n.In.Class()
	if class == n.In {
		for n.Up != nil {
			n = n.Up
		}
		if n.Kind == ir.Type {
			return outerClass(class)
		}
	}
	return class
}

type typeIn struct {
	scope *ir.Decl
	name  string
}

// visibleType returns the class that a simple name means in a class, or at the top of the file for nil; unknown if none is found.
func visibleType(r *resolve.Resolver, f *ir.File, class *ir.Decl, name string) resolve.Value {
	fault.Bound()
	if class == nil {
		return r.Once(typeIn{f.Root(), name}, func() resolve.Value { return importedType(r, f, name) })
	}
	if v := memberType(r, class, name); v.Kind != resolve.Unknown {
		return v
	}
	return visibleType(r, f, outerClass(class), name)
}

// memberType returns the class that another declares or inherits.
func memberType(r *resolve.Resolver, class *ir.Decl, name string) resolve.Value {
	if d := ownType(r, class, name); d != nil {
		return classValue(d)
	}
	if len(class.Supers) == 0 {
		return resolve.Value{}
	}
	for _, a := range r.Ancestors(class)[1:] {
		if a.Kind != resolve.Instance {
			continue
		}
		if d := ownType(r, a.Decl, name); d != nil && inherited(d, class) {
			return classValue(d).ReachedWith(a.Doubt)
		}
	}
	return resolve.Value{}
}

func ownType(r *resolve.Resolver, owner *ir.Decl, name string) *ir.Decl {
	for _, d := range r.Members(owner, name) {
		if d.Kind.IsType() && d.Site == nil {
			return d
		}
	}
	return nil
}

// importedType searches the file, its single imports, its package, and last all that it imports on demand.
func importedType(r *resolve.Resolver, f *ir.File, name string) resolve.Value {
	if d := ownType(r, f.Root(), name); d != nil {
		return classValue(d)
	}
	for _, im := range f.Imports {
		if im.Alias != name {
			continue
		}
		if v := qualified(r, f, im.Path); v.Kind == resolve.Class || v.Kind == resolve.Extern && (im.Flags == 0 || looksLikeType(name)) {
			return v
		}
	}
	if v := topLevelType(r, f, f.Package, name); v.Kind != resolve.Unknown {
		return v
	}
	for _, from := range onDemand(f) {
		v := topLevelType(r, f, from, name)
		if v.Kind == resolve.Unknown && capitalised(ir.LastSegment(from)) {
			if class := qualified(r, f, from); class.Kind == resolve.Class {
				v = memberType(r, class.Decl, name).ReachedWith(class.Doubt)
			}
		}
		if v.Kind == resolve.Extern || v.Kind == resolve.Class && accessible(r, v.Decl, f.Root(), nil) {
			return v
		}
	}
	return resolve.Value{}
}

// onDemand lists the packages and classes whose types a file imports all at once.
func onDemand(f *ir.File) []string {
	var from []string
	for _, im := range f.Imports {
		switch {
		case im.Alias == "*":
			from = append(from, im.Path)
		case im.Alias == wholeModule && im.Path == "java.base":
			from = append(from, "java.util", "java.util.function", "java.util.stream", "java.util.concurrent", "java.io", "java.nio.file", "java.time", "java.math")
		case im.Alias == wholeModule:
			from = append(from, im.Path)
		}
	}
	return append(from, "java.lang")
}

// outsideType names a class that nothing declares: with its package, if only one can have it.
func outsideType(f *ir.File, name string) resolve.Value {
	var packages []string
	for _, im := range f.Imports {
		if im.Alias == "*" && im.Flags == 0 && jdk()[im.Path] == nil && !sameProject(im.Path, f.Package) {
			packages = append(packages, im.Path)
		}
	}
	if len(packages) == 1 {
		return resolve.Outside(packages[0] + "." + name)
	}
	return resolve.Outside(name)
}

// sameProject reports whether two qualified names start with the same two words.
func sameProject(a, b string) bool {
	first, rest, _ := strings.Cut(a, ".")
	second, _, _ := strings.Cut(rest, ".")
	return strings.HasPrefix(b+".", first+"."+second+".") || b == first
}

// qualified returns the class or package that a full name means.
func qualified(r *resolve.Resolver, f *ir.File, name string) resolve.Value {
	fault.Bound()
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return resolve.Value{Kind: resolve.Module, Name: name}
	}
	return typeWithin(r, f, qualified(r, f, name[:dot]), name[dot+1:])
}

// typeWithin returns the class or package that lies in another.
func typeWithin(r *resolve.Resolver, f *ir.File, outer resolve.Value, name string) resolve.Value {
	switch outer.Kind {
	case resolve.Module:
		if v := topLevelType(r, f, outer.Name, name); v.Kind != resolve.Unknown {
			return v
		}
		if !capitalised(name) {
			return resolve.Value{Kind: resolve.Module, Name: outer.Name + "." + name}
		}
	case resolve.Class, resolve.Instance:
		if v := memberType(r, outer.Decl, name); v.Kind != resolve.Unknown || !outer.Decl.File.Library {
			return v.ReachedWith(outer.Doubt)
		}
		outer.Name = outer.Decl.Qualified
	case resolve.Extern:
	default:
		return resolve.Value{}
	}
	return resolve.Outside(outer.Name + "." + name)
}

func topLevelType(r *resolve.Resolver, f *ir.File, pkg, name string) resolve.Value {
	if !f.Library {
		if v := nearestClass(f, r.Find(ir.Java, strings.TrimPrefix(pkg+"."+name, "."))); v.Kind != resolve.Unknown {
			return v
		}
	}
	return jdkClass(pkg, name)
}

// staticImports lists the classes from which a file imports a name singly, and then those that it imports whole.
func staticImports(r *resolve.Resolver, f *ir.File, name string) (single, whole []resolve.Value) {
	for _, im := range f.Imports {
		switch {
		case im.Flags&ir.Static == 0:
		case im.Alias == name:
			single = append(single, qualified(r, f, strings.TrimSuffix(im.Path, "."+name)))
		case im.Alias == "*":
			whole = append(whole, qualified(r, f, im.Path))
		}
	}
	return single, whole
}
