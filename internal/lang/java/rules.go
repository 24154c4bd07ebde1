package java

import (
	_ "embed"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/words"
)

var rules = &resolve.Rules{
	Separator: ".", CheckedTypes: true, FixedTypes: true, FieldsApart: true,
	Published: published, Value: value, Param: param, Member: member, Ancestors: ancestors, Overrides: overrides,
	Choose: choose, Callee: callee, Element: element, Signature: signature, Common: common, Edges: edges, Implicit: implicit,
}

// The doubts that are Java's own.
var (
	nearestModule   = graph.Probable.Because("declared in several modules; this one is nearest")
	outsideOverload = graph.AlmostSure.Because("a supertype or static import outside the corpus may have a better overload")
	outsideMember   = graph.AlmostSure.Because("an inner class may inherit this name from outside the corpus")
	likeliest       = graph.VeryLikely.Because("the likeliest overload; the type of an argument is not known")
	partlyInferred  = graph.Usual.Because("type argument inferred from part of a call")
	handedBack      = graph.Usual.Because("result of outside code that was given this type")
)

func published(d *ir.Decl) string {
	if d.Kind.IsType() && d.Parent.Kind == ir.FileDecl {
		return d.Qualified
	}
	return ""
}

// ancestors adds the superclass that an enum or a record does not spell. Object is left to look-up.
func ancestors(r *resolve.Resolver, class resolve.Value, supers []resolve.Value) []resolve.Value {
	switch {
	case class.Decl.Kind == ir.Enum:
		supers = append(supers, langType("Enum", class))
	case class.Decl.Is(record):
		supers = append(supers, langType("Record"))
	}
	return r.DepthFirst(class, supers)
}

func overrides(r *resolve.Resolver, method, inherited *ir.Decl) bool {
	if method.Is(ir.IsStatic) || packagePrivate(inherited) && method.File.Package != inherited.File.Package {
		return false
	}
	var env resolve.Env
	if as := r.As(resolve.InstanceOf(method.Parent), inherited.Parent); as.Kind == resolve.Instance {
		env = resolve.EnvOf(as)
	}
	return sameSignature(r, resolve.Value{Decl: method}, resolve.Value{Decl: inherited, Env: env})
}

func element(r *resolve.Resolver, of resolve.Value, keys bool) (resolve.Value, bool) {
	switch {
	case keys:
		return resolve.Value{}, false
	case of.Kind == resolve.Array:
		return capture(of.Arg(0)), true
	}
	if iterable := r.As(r.Bound(of), langType("Iterable").Decl); iterable.Kind == resolve.Instance {
		return capture(iterable.Arg(0)), true
	}
	return fromOutside("?", of), true
}

func edges(r *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	importEdges(r, f, out)
	superEdges(r, f, out)
}

func importEdges(r *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	for _, im := range f.Imports {
		if im.Alias == wholeModule {
			continue
		}
		targets := []resolve.Value{qualified(r, f, im.Path)}
		if im.Flags&ir.Static != 0 && im.Alias != "*" {
			targets = importedMembers(r, f, im)
		}
		for _, target := range targets {
			out.Reference(graph.Imports, f.Root(), im.Line, target)
		}
	}
}

// importedMembers returns all that a single static import brings in.
func importedMembers(r *resolve.Resolver, f *ir.File, im ir.Import) (found []resolve.Value) {
	class := qualified(r, f, strings.TrimSuffix(im.Path, "."+im.Alias))
	if class.Kind != resolve.Class || class.Decl.File.Library {
		return []resolve.Value{resolve.Outside(im.Path)}
	}
	for _, a := range r.Ancestors(class.Decl) {
		if a.Kind != resolve.Instance {
			continue
		}
		for _, d := range r.Members(a.Decl, im.Alias) {
			if (d.Is(ir.IsStatic) || d.Kind.IsType()) && !d.Is(ir.Private) {
				found = append(found, resolve.Value{}.Named(d).ReachedWith(class.Doubt))
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

//go:embed names.txt
var nameLists string

// common reports whether many classes of the JDK and of the most used libraries have a method of this name.
var common = words.List(nameLists, "common methods")
