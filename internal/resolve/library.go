package resolve

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

// Library is Go code by which a library tells the resolver what its language's rules cannot. Every function is
// optional, and declines by returning false. The first library that answers counts. What it adds is a convention
// and no proof, so it must carry a doubt.
type Library struct {
	// Language is the family of languages that it is for; with none, it is for all.
	Language ir.Lang
	// Result evaluates a Call, given what the language made of it.
	Result func(r *Resolver, call *ir.Node, result Value) (Value, bool)
	// Member finds a member that no code in the corpus declares. What the language made of it is nothing, an outside
	// name, a member that a comment declares, or a method that answers for missing ones.
	Member func(r *Resolver, on Value, a Access, found Value) (Value, bool)
	// Declared evaluates a field or function that the library replaces.
	Declared func(r *Resolver, d *ir.Decl) (Value, bool)
	// Param evaluates a parameter that the library fills, and of which nothing else is known.
	Param func(r *Resolver, fn *ir.Decl, i int) (Value, bool)
	// Global evaluates a name that nothing declares, and that the library imports by itself.
	Global func(r *Resolver, from *ir.File, name string) (Value, bool)
	// Element returns what iterating over a value of the library yields.
	Element func(r *Resolver, of Value) (Value, bool)

	// Marks returns the words under which Resolver.Marked finds a file. It must be quick.
	Marks func(f *ir.File) []string
	// Call adds the edges that a call brings about, given where it goes itself. Edges adds any others of a file.
	Call  func(r *Resolver, call *ir.Node, direct Callee, out *Emitter)
	Edges func(r *Resolver, f *ir.File, out *Emitter)
}

type libraryIndex map[ir.Lang][]*Library

var librariesOf = model.Derived(func(s *model.Set) libraryIndex {
	index := libraryIndex{}
	for _, library := range model.Parts[*Library](s) {
		for _, name := range ir.Families() {
			if family := ir.Lang(name); library.Language == "" || library.Language == family {
				index[family] = append(index[family], library)
			}
		}
	}
	return index
})

// Marks returns the words with which libraries mark a file of code.
func Marks(models *model.Set, f *ir.File) (words []string) {
	for _, library := range librariesOf(models)[f.Lang.Family()] {
		if library.Marks != nil {
			words = append(words, library.Marks(f)...)
		}
	}
	return words
}

// ask returns the first answer of the libraries for a file's language, or else the given value and false.
func (r *Resolver) ask(in *ir.File, otherwise Value, question func(*Library) (Value, bool)) (Value, bool) {
	if in != nil {
		for _, library := range r.libraries[in.Lang.Family()] {
			if v, ok := question(library); ok {
				return v, true
			}
		}
	}
	return otherwise, false
}

func (r *Resolver) libraryResult(call *ir.Node, result Value) Value {
	result, _ = r.ask(call.File(), result, func(l *Library) (Value, bool) {
		if l.Result == nil {
			return result, false
		}
		return l.Result(r, call, result)
	})
	return result
}

func (r *Resolver) libraryMember(in *ir.File, on Value, a Access, found Value) Value {
	if d := found.Via.Decl; d != nil && !d.Is(ir.Documented) && strings.EqualFold(d.Name, a.Name) {
		return found
	}
	found, _ = r.ask(r.fileFor(on, in), found, func(l *Library) (Value, bool) {
		if l.Member == nil {
			return found, false
		}
		return l.Member(r, on, a, found)
	})
	return found
}

func (r *Resolver) libraryDeclared(d *ir.Decl) (Value, bool) {
	return r.ask(d.File, Value{}, func(l *Library) (Value, bool) {
		if l.Declared == nil {
			return Value{}, false
		}
		return l.Declared(r, d)
	})
}

// LibraryParam returns what a library passes for a parameter. A language asks when it knows nothing else of one.
func (r *Resolver) LibraryParam(fn *ir.Decl, i int) (Value, bool) {
	return r.ask(fn.File, Value{}, func(l *Library) (Value, bool) {
		if l.Param == nil {
			return Value{}, false
		}
		return l.Param(r, fn, i)
	})
}

func (r *Resolver) libraryElement(in *ir.File, of Value) (Value, bool) {
	return r.ask(r.fileFor(of, in), Value{}, func(l *Library) (Value, bool) {
		if l.Element == nil {
			return Value{}, false
		}
		return l.Element(r, of)
	})
}

// LibraryGlobal evaluates a name that nothing declares. Unless a library imports it, it lies outside the corpus.
func (r *Resolver) LibraryGlobal(from *ir.Node, name string) Value {
	if v, ok := r.ask(from.File(), Value{}, func(l *Library) (Value, bool) {
		if l.Global == nil {
			return Value{}, false
		}
		return l.Global(r, from.File(), name)
	}); ok {
		return v
	}
	return Outside(name)
}
