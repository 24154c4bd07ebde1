package eval

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// Kind classifies a value.
type Kind uint8

// The kinds of value.
const (
	Unknown Kind = iota // Text names it if it came from outside the corpus, as in "express.Router()"
	Null
	Bool   // Text is "true" or "false"
	Number // Text is in decimal
	String // Text has a Hole for each unknown piece: see Known and Pieces
	List   // see Items and Entries
	Map    // see Entries and Field
	Object // an instance of the class Decl: see Machine.Get
	Func   // the function, method or closure Decl, with its environment and receiver
	Class  // the class Decl itself
	Module // the file or namespace Decl, or the package Text
	Extern // what is declared outside the corpus under the name Text
	Hosted // a value of the host's own: see Own and As
	OneOf  // see Options
)

// Value is what an expression evaluates to. The zero Value is unknown. Lists, maps and objects
// are references: they show the writes that come later.
type Value struct {
	Kind Kind
	// Likely is set when the value is not proven: the default of a setting, say, or the first
	// content of a field that may be reassigned.
	Likely bool
	marks  marks
	Text   string
	// Node is the expression that made the value, if one did.
	Node *ir.Node
	Decl *ir.Decl
	// From is the call that gave an unknown value, a function or an object, if one did.
	From *Call
	ref  any
}

type marks uint8

const (
	holed   marks = 1 << iota // a String with an unknown piece
	widened                   // a String whose hole stands for too many options to list
	pointer                   // an Object that assignment does not copy
	setting                   // an Unknown read from the environment, which gives way to a default
	builder                   // an Object that gathers a string
	paired                    // a Map whose entries are no properties and are gone through in pairs
	public                    // an Object in a package's variable, which code that is not followed may fill
)

// Str returns a string value.
func Str(text string) Value { return Value{Kind: String, Text: text} }

// Int returns a number.
func Int(n int) Value { return Value{Kind: Number, Text: strconv.Itoa(n)} }

// Boolean returns true or false.
func Boolean(b bool) Value { return Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// Own wraps a value of the host's own, as a rule a pointer.
func Own(x any) Value { return Value{Kind: Hosted, ref: &owned{x}} }

type owned struct{ x any }

// As returns the host's value in v, if it has that type.
func As[T any](v Value) (x T, ok bool) {
	if o, is := v.ref.(*owned); is {
		x, ok = o.x.(T)
	}
	return x, ok
}

// Known returns the text of a string that has no hole.
func (v Value) Known() (string, bool) {
	if v.Kind != String || v.marks&holed != 0 {
		return "", false
	}
	return v.Text, true
}

// Proven reports whether v is one value, without holes, that the source proves. The entries of
// a list or map each answer for themselves.
func (v Value) Proven() bool {
	return !v.Likely && v.Kind != Unknown && v.Kind != OneOf && v.marks&holed == 0 && !v.Open()
}

// Int returns a whole number.
func (v Value) Int() (int, bool) {
	if v.Kind != Number {
		return 0, false
	}
	n, err := strconv.Atoi(v.Text)
	return n, err == nil
}

// Options returns the values that v may be: those of a OneOf, or else v alone.
func (v Value) Options() []Value {
	if v.Kind != OneOf {
		return []Value{v}
	}
	options := slices.Clone(v.ref.([]Value))
	for i := range options {
		options[i] = options[i].doubted(v.Likely)
	}
	return options
}

// Receiver returns what a method is bound to, or an unknown value.
func (v Value) Receiver() Value {
	if fn, ok := v.ref.(*function); ok {
		return fn.this
	}
	return Value{}
}

func (v Value) doubted(likely bool) Value {
	v.Likely = v.Likely || likely
	return v
}

func (v Value) isScalar() bool { return Null <= v.Kind && v.Kind <= String }

func (v Value) isCollection() bool { return v.Kind == List || v.Kind == Map }

// Same reports whether two values cannot be told apart, but for where they were made and how sure they are.
func Same(a, b Value) bool {
	fault.Bound()
	if a.Kind != b.Kind || a.Text != b.Text || a.Decl != b.Decl {
		return false
	}
	switch x := a.ref.(type) {
	case *cell:
		return x == b.ref
	case *owned:
		y := b.ref.(*owned)
		return x == y || reflect.ValueOf(x.x).Comparable() && x.x == y.x
	case *function:
		y := b.ref.(*function)
		return x == y || x.env == y.env && x.this.Kind == y.this.Kind && x.this.cell() == y.this.cell()
	case []Value:
		return slices.EqualFunc(x, b.ref.([]Value), Same)
	default:
		return a.Kind != Unknown || a.From == b.From && a.marks == b.marks
	}
}

// String renders the value for a message or a test; "~" marks one that is only likely.
func (v Value) String() string {
	var out strings.Builder
	v.render(&out, 0)
	return out.String()
}

func (v Value) render(out *strings.Builder, depth int) {
	fault.Bound()
	if depth > 5 || out.Len() > 4096 {
		out.WriteString("…")
		return
	}
	if v.Likely && v.Kind != Unknown {
		out.WriteByte('~')
	}
	switch v.Kind {
	case Unknown:
		out.WriteByte('?')
	case Null:
		out.WriteString("null")
	case String:
		out.WriteString(strconv.Quote(strings.ReplaceAll(v.Text, Hole, "{?}")))
	case List, Map:
		v.renderEntries(out, depth)
	case Hosted:
		out.WriteString("hosted")
	case OneOf:
		for i, option := range v.ref.([]Value) {
			if i > 0 {
				out.WriteString(" | ")
			}
			option.render(out, depth+1)
		}
	default:
		out.WriteString(v.name())
	}
}

func (v Value) name() string {
	switch {
	case v.Decl == nil:
		return v.Text
	case v.Decl.Kind == ir.Closure:
		return "closure"
	default:
		return v.Decl.Name
	}
}

func (v Value) renderEntries(out *strings.Builder, depth int) {
	out.WriteByte('[')
	for i, e := range v.Entries() {
		if i > 0 {
			out.WriteString(", ")
		}
		if e.When != nil {
			out.WriteString("maybe ")
		}
		if v.Kind == Map {
			e.Key.render(out, depth+1)
			out.WriteString(": ")
		}
		e.Value.render(out, depth+1)
	}
	if v.Open() {
		out.WriteString(" ...")
	}
	out.WriteByte(']')
}
