package eval

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// builtin computes a function of a standard library. A method's receiver is its first argument.
type builtin func(m *Machine, c *Call, args []Value) Value

// library is what is known of one language's standard library.
type library struct {
	// prefixes are left out of names before they are looked up.
	prefixes  []string
	functions map[string]builtin
	constants map[string]string
	// The methods of strings, of lists and maps, and of builders.
	texts, collections, builders map[string]builtin
	// changing lists those methods of collections that write to them.
	changing []string
}

func libraryOf(lang ir.Lang) *library {
	switch lang {
	case ir.Go:
		return goLibrary()
	case ir.PHP:
		return phpLibrary()
	case ir.TypeScript:
		return scriptLibrary()
	case ir.Python:
		return pythonLibrary()
	case ir.Java:
		return javaLibrary()
	default:
		return &library{}
	}
}

func (m *Machine) lang() ir.Lang {
	if m.at == nil {
		return ""
	}
	return langOf(m.at)
}

func (m *Machine) library() *library { return libraryOf(m.lang()) }

func (l *library) short(name string) string {
	for _, prefix := range l.prefixes {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

func (l *library) function(name string) builtin { return l.functions[l.short(name)] }

func (l *library) constant(name string) (Value, bool) {
	text, ok := l.constants[l.short(name)]
	return Str(text), ok
}

func (l *library) method(of Value, name string) builtin {
	switch {
	case of.marks&builder != 0:
		return l.builders[name]
	case of.isCollection():
		return l.collections[name]
	default:
		return l.texts[name]
	}
}

// keeps reports whether a method of this name is known to leave its receiver as it is.
func (l *library) keeps(name string) bool {
	if l.collections[name] != nil {
		return !slices.Contains(l.changing, name)
	}
	return name == "String" || name == "toString" || name == "Len" || name == "length" || name == "getvalue"
}

// builtin calls a library function. A scalar result is only as sure as the scalars that went in.
func (m *Machine) builtin(f builtin, c *Call, args []Value) Value {
	v := f(m, c, args)
	if v.Kind == Unknown && v.From == nil {
		v.From = c
	}
	doubtful := func(arg Value) bool { return arg.Likely }
	return v.doubted((v.isScalar() || v.Kind == OneOf) && (c.Open || slices.ContainsFunc(args, doubtful)))
}

// arg returns the i'th argument, or null if it is not given.
func arg(args []Value, i int) Value {
	if i < len(args) {
		return args[i]
	}
	return Value{Kind: Null}
}

// pure makes a function without effects work on each option of its arguments.
func pure(f builtin) builtin {
	var each builtin
	each = func(m *Machine, c *Call, args []Value) Value {
		fault.Bound()
		i := slices.IndexFunc(args, func(v Value) bool { return v.Kind == OneOf })
		if i < 0 {
			return f(m, c, args)
		}
		return m.either(args[i], func(option Value) Value {
			if !m.spend(len(args)) {
				return Value{}
			}
			chosen := slices.Clone(args)
			chosen[i] = option
			return each(m, c, chosen).doubted(option.Likely)
		})
	}
	return each
}

// reordered makes a function take its arguments in another order: the i'th that it gets is the order[i]'th given.
func reordered(f builtin, order ...int) builtin {
	return func(m *Machine, c *Call, args []Value) Value {
		moved := make([]Value, len(order))
		for i, from := range order {
			moved[i] = arg(args, from)
		}
		return f(m, c, moved)
	}
}

// with gives a function further arguments after the first n, where the call gives none.
func with(f builtin, n int, rest ...Value) builtin {
	return func(m *Machine, c *Call, args []Value) Value {
		if given := len(args) - n; 0 <= given && given < len(rest) {
			args = append(slices.Clip(args), rest[given:]...)
		}
		return f(m, c, args)
	}
}

func identity(_ *Machine, _ *Call, args []Value) Value { return arg(args, 0) }

// harmless is a function that keeps and changes nothing that it is given.
func harmless(*Machine, *Call, []Value) Value { return Value{} }

func exit(m *Machine, _ *Call, _ []Value) Value {
	m.dead = true
	return Value{}
}

// environment reads a setting: its default is the likely value.
func environment(_ *Machine, c *Call, _ []Value) Value {
	if fallback, ok := c.Lookup(1, "default"); ok && fallback.Kind != Null && fallback.Kind != Unknown {
		return fallback.doubted(true)
	}
	return Value{marks: setting}
}

// invoke calls its first argument with the rest.
func invoke(m *Machine, c *Call, args []Value) Value {
	return m.each(arg(args, 0), c.Node, func(fn Value) Value {
		return m.apply(&Call{Node: c.Node, Args: args[min(1, len(args)):], Open: c.Open}, fn)
	})
}

// isKind tests whether its argument is of one of the kinds.
func isKind(kinds ...Kind) builtin {
	return pure(func(_ *Machine, _ *Call, args []Value) Value {
		v := arg(args, 0)
		return decided(slices.Contains(kinds, v.Kind), v.Kind != Unknown && v.Kind != Extern && v.Kind != Hosted)
	})
}

// not negates a test.
func not(f builtin) builtin {
	return func(m *Machine, c *Call, args []Value) Value {
		holds, known := truth(f(m, c, args), m.lang())
		return decided(!holds, known)
	}
}
