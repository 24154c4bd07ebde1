package php

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/words"
)

var rules = &resolve.Rules{
	Separator: "::", CheckedTypes: true, Narrows: true, FieldsApart: true, CatchAlls: []string{"__call", "__callStatic"},
	Published: published, Provides: provides, Value: value, Declared: declared, Member: member, Visible: visible,
	Ancestors: ancestors, Overrides: overrides, Callee: callee, Indirect: indirect, Callable: invoked, Element: element, Refine: refine,
	Twins: twins, Common: common, Edges: importEdges, Implicit: implicit, Formatted: formatEnds, Heirs: heirs,
}

// The doubts that are PHP's own.
var (
	declaredIfMissing = graph.AlmostSure.Because("declared under a condition; another declaration may come first")
	includedHere      = graph.AlmostSure.Because("declared more than once; this file includes this one")
	includePath       = graph.Usual.Because("a relative path, which the include path may lead elsewhere")
	documentedOnly    = graph.Usual.Because("declared only in a doc comment")
	mixedIn           = graph.VeryLikely.Because("forwarded to a class that a doc comment names as @mixin")
	magicCall         = graph.Likely.Because("no such method; __call or __callStatic answers unless a subclass has it")
	traitHost         = graph.VeryLikely.Because("inside a trait; found in a class that uses it")
	inSubclass        = graph.Plausible.Because("dispatch to a subclass of the receiver's type")
	lateConstant      = graph.VeryLikely.Because("a subclass may redefine the constant")
	rebound           = graph.Possible.Because("the closure may be bound to another object")
	classInString     = graph.Usual.Because("class named in a string")
	byClassAlias      = graph.Usual.Because("a name that class_alias gives the class")
	stringCallable    = graph.Usual.Because("string callable")
	arrayCallable     = graph.Usual.Because("array callable")
)

// The prefixes of the words with which files are marked. A prefix alone stands for a name that is computed.
const (
	globalMark    = "php global "    // a function may write the global variable
	referenceMark = "php reference " // a function of this name takes a reference; alone, any function
	subtypeMark   = "php subtype "   // a class extends, implements or uses this one
	aliasMark     = "php alias "     // class_alias gives a class this name
)

func published(d *ir.Decl) string {
	if d.Kind == ir.Function || d.Kind.IsType() && !d.Is(ir.Anonymous) || d.Kind == ir.Constant && !d.Parent.Kind.IsType() {
		return d.Qualified
	}
	return ""
}

func provides(f *ir.File) []key.Provision {
	var out []key.Provision
	for _, attr := range f.Attrs {
		out = append(out, key.Provision{Key: key.Mark(attr.Value), Listed: true})
	}
	for _, d := range f.Decls {
		for _, s := range d.Supers {
			out = append(out, key.Provision{Key: key.Mark(subtypeMark + s.Type.Kids[0].Text), Digest: uint64(d.Local), Listed: true})
		}
	}
	return out
}

func declared(r *resolve.Resolver, d *ir.Decl) (resolve.Value, bool) {
	if d.Kind == ir.Constant && d.Parent.Kind == ir.Enum && d.Type != nil {
		return resolve.InstanceOf(d.Parent), true
	}
	if d.Kind == ir.Field && d.Is(ir.Documented) {
		return r.Declared(nil, d.Hint), true
	}
	return resolve.Value{}, false
}

func overrides(_ *resolve.Resolver, method, inherited *ir.Decl) bool {
	return !method.Is(ir.Documented) && !inherited.Is(ir.Documented) && !strings.HasPrefix(method.Name, "$")
}

// element takes the last type argument of an outside collection for its values.
func element(r *resolve.Resolver, of resolve.Value, keys bool) (resolve.Value, bool) {
	if keys || of.Kind != resolve.Extern && of.Kind != resolve.Instance {
		return resolve.Value{}, false
	}
	for _, a := range r.AncestorsOf(of) {
		if a.Kind == resolve.Extern && len(a.Args) > 0 && !isOutsideTrait(a) {
			if a.Name == "Generator" {
				return a.Arg(min(1, len(a.Args)-1)).Doubted(resolve.Commented), true
			}
			return a.Arg(len(a.Args) - 1).Doubted(resolve.Commented), true
		}
	}
	return resolve.Value{}, false
}

// twins lists, for a variable that is global or declared so, its namesakes in its own file and in those that declare it global.
func twins(r *resolve.Resolver, v *ir.Variable) (found []*ir.Variable) {
	if !isGlobal(v) {
		return nil
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(append([]string{v.Owner.File.Path}, r.Marked(globalMark+v.Name)...)))) {
		if f := r.File(path); f != nil {
			for _, other := range f.Vars {
				if other != v && other.Name == v.Name && isGlobal(other) {
					found = append(found, other)
				}
			}
		}
	}
	return found
}

func isGlobal(v *ir.Variable) bool {
	return v.Owner.Kind == ir.FileDecl || v.Escapes && slices.ContainsFunc(v.Writes(), func(def *ir.Def) bool {
		by, _ := def.Node.Binder()
		return by != nil && by.Kind == ir.Assign && by.Is(ir.Declares) && by.Kids[1].Kind == ir.Index && by.Kids[1].Kids[0].Text == "$GLOBALS"
	})
}

func importEdges(r *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	for _, im := range f.Imports {
		out.Reference(graph.Imports, f.Root(), im.Line, global(r, f, im.Path, im.Flags))
	}
}

//go:embed names.txt
var nameLists string

var isCommonMethod = words.List(nameLists, "common methods")

// common reports whether PHP's own classes or the most used libraries have a method of this name.
func common(name string) bool { return isCommonMethod(strings.ToLower(name)) }
