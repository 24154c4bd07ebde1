package resolve

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

// Kind classifies a value.
type Kind uint8

// The kinds of value.
const (
	Unknown      Kind = iota
	Void              // null, or no value at all: nothing can be called on it
	Instance          // of the class, shape or type parameter Decl, with the type arguments Args
	Class             // the class Decl itself
	Func              // the function, method, closure or function shape Decl
	Overloads         // one of the Funcs in Args, to be chosen by a call
	Module            // the file or namespace Decl; or the package Name, as the language's rules see fit
	Extern            // something declared outside the corpus under Name, or an instance of it
	Object            // the Map literal Node
	Array             // a sequence or map of Args[0], with keys Args[1] if they are known
	Tuple             // of Args
	Union             // any one of Args
	Intersection      // all of Args
)

// Value is what is known of an expression. The zero Value knows nothing.
type Value struct {
	Kind Kind
	// Self marks the type of the receiver itself, which a subclass narrows: this, static, Self.
	Self bool
	// Exact marks an Instance or Class that is no subclass, and a Func that no override can answer.
	Exact bool
	// Bound marks a Func whose Receiver parameter is already given.
	Bound bool
	// Loose marks an Extern that came out of outside code, which may hand back anything, even the corpus's own objects.
	Loose bool

	Decl *ir.Decl
	Name string
	Args []Value
	// Node is the literal that made the value, if one did.
	Node *ir.Node
	// Env gives the type parameters that a Func, a shape or an Object still mentions.
	Env Env
	// On is the class on which a Func was looked up.
	On *ir.Decl
	// Doubt is nil when all of this is proven.
	Doubt *graph.Doubt
	// Via is the symbol that the expression names: a field, say, whereas the rest describes its content.
	Via Target
}

// Target is a declaration that is referred to, and why that may not be so.
type Target struct {
	Decl  *ir.Decl
	Doubt *graph.Doubt
}

// Outside returns the value of something declared outside the corpus.
func Outside(name string) Value { return Value{Kind: Extern, Name: name} }

// ArrayOf returns a sequence of elements.
func ArrayOf(element Value) Value { return Value{Kind: Array, Args: []Value{element}} }

// Doubted returns v with the weaker of its own doubt and d.
func (v Value) Doubted(d *graph.Doubt) Value {
	v.Doubt = v.Doubt.Weaker(d)
	return v
}

// ReachedWith is Doubted for a doubt about the way to v, which also bears on the symbol it names.
func (v Value) ReachedWith(d *graph.Doubt) Value {
	v.Via.Doubt = v.Via.Doubt.Weaker(d)
	return v.Doubted(d)
}

// Named returns v as the value of an expression that names d.
func (v Value) Named(d *ir.Decl) Value {
	v.Via = Target{Decl: d}
	return v
}

// Arg returns the i'th of Args under v's own doubt, or an unknown value.
func (v Value) Arg(i int) Value {
	if i < 0 || i >= len(v.Args) {
		return Value{}
	}
	return v.Args[i].Doubted(v.Doubt)
}

// Options returns the values that v may be: those of a union, or else v alone.
func (v Value) Options() []Value {
	if v.Kind != Union {
		return []Value{v} // small enough to be inlined, which keeps this off the heap
	}
	return v.unionOptions()
}

func (v Value) unionOptions() []Value {
	options := make([]Value, len(v.Args))
	for i := range options {
		options[i] = v.Args[i].ReachedWith(v.Doubt)
	}
	return options
}

// IsTypeParam reports whether v is an instance of a type parameter.
func (v Value) IsTypeParam() bool { return v.Kind == Instance && v.Decl.Kind == ir.TypeParam }

// sameHead reports whether two values are of one class or declaration, whatever their type arguments.
func sameHead(a, b Value) bool {
	return a.Kind == b.Kind && a.Decl == b.Decl && a.Name == b.Name && (a.Kind != Object || a.Node == b.Node)
}

func same(a, b Value) bool {
	fault.Bound()
	return sameHead(a, b) && a.Doubt == b.Doubt && a.Self == b.Self && a.Exact == b.Exact && slices.EqualFunc(a.Args, b.Args, same)
}

// widestUnion is the most options that a union keeps; a wider one is unknown.
const widestUnion = 24

// Join returns a value that may be any of the given ones. An instance of a subclass is absorbed by one of its superclass.
func (r *Resolver) Join(values ...Value) Value {
	if len(values) == 1 {
		return values[0]
	}
	var options []Value
	var doubt *graph.Doubt // what is only thought to be null may be anything
	for _, v := range values {
		if v.Kind == Void {
			doubt = doubt.Weaker(v.Doubt)
		}
		for _, option := range v.Options() {
			options = r.addOption(options, option)
		}
		if len(options) > widestUnion {
			return Value{}
		}
	}
	switch len(options) {
	case 0:
		return Value{Kind: Void, Doubt: doubt}
	case 1:
		return options[0].ReachedWith(doubt)
	}
	union := Value{Kind: Union, Args: options, Via: options[0].Via}
	for _, option := range options {
		union.Via = commonTarget(union.Via, option.Via)
	}
	return union.ReachedWith(doubt)
}

func (r *Resolver) addOption(options []Value, v Value) []Value {
	fault.Bound()
	if v.Kind == Void {
		return options
	}
	for i, have := range options {
		switch {
		case sameHead(have, v) && (v.Kind != Tuple && v.Kind != Intersection || len(v.Args) == len(have.Args)):
			options[i] = r.blend(have, v)
		case v.Kind != Instance || have.Kind != Instance:
			continue
		case r.Inherits(v.Decl, have.Decl):
			options[i].Exact, options[i].Self, options[i].Doubt = false, have.Self && v.Self, have.Doubt.Weaker(v.Doubt)
		case r.Inherits(have.Decl, v.Decl):
			v.Exact, v.Self, v.Doubt = false, have.Self && v.Self, have.Doubt.Weaker(v.Doubt)
			return r.addOption(slices.Delete(options, i, i+1), v)
		default:
			continue
		}
		return options
	}
	return append(options, v)
}

// blend joins two values with the same head.
func (r *Resolver) blend(a, b Value) Value {
	a.Self, a.Exact, a.Loose = a.Self && b.Self, a.Exact && b.Exact, a.Loose || b.Loose
	a.Doubt, a.Via = a.Doubt.Weaker(b.Doubt), commonTarget(a.Via, b.Via)
	if a.Node != b.Node {
		a.Node = nil
	}
	if a.On != b.On {
		a.On = nil
	}
	if !slices.EqualFunc(a.Args, b.Args, same) {
		args := make([]Value, min(len(a.Args), len(b.Args)))
		for i := range args {
			args[i] = r.Join(a.Args[i], b.Args[i])
		}
		a.Args = args
	}
	if a.Kind == Func && !slices.EqualFunc(a.Env, b.Env, func(x, y Binding) bool { return x.Param == y.Param && same(x.Value, y.Value) }) {
		var env Env
		for _, binding := range a.Env {
			other, _ := b.Env.Lookup(binding.Param)
			env = append(env, Binding{binding.Param, r.Join(binding.Value, other)})
		}
		a.Env = env
	}
	return a
}

func commonTarget(a, b Target) Target {
	if a.Decl != b.Decl {
		return Target{}
	}
	return Target{a.Decl, a.Doubt.Weaker(b.Doubt)}
}

// Each applies f to every option of v, and joins the results.
func (r *Resolver) Each(v Value, f func(Value) Value) Value {
	if v.Kind != Union {
		return f(v)
	}
	options := make([]Value, 0, 4)
	for i := range v.Args {
		options = append(options, f(v.Args[i].ReachedWith(v.Doubt)))
	}
	return r.Join(options...)
}
