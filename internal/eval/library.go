package eval

import (
	"fmt"
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
)

// builtin computes a function of a library. A method's receiver is its first argument.
type builtin func(m *Machine, c *Call, args []Value) Value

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

func identity(_ *Machine, _ *Call, args []Value) Value { return arg(args, 0) }

// harmless is a function that keeps and changes nothing that it is given.
func harmless(*Machine, *Call, []Value) Value { return Value{} }

func exit(m *Machine, _ *Call, _ []Value) Value {
	m.dead = true
	return Value{}
}

// Setting returns the value that the user states for a configuration key. The texts "true" and "false" are booleans.
func (m *Machine) Setting(name string) (Value, bool) {
	v, stated := m.Variable(name)
	if _, whole := m.host.Settings[name].(int64); whole {
		v.Kind = Number
	} else if v.Text == "true" || v.Text == "false" {
		v.Kind = Bool
	}
	return v, stated
}

// Variable returns the value that the user states for an environment variable, which is always a text.
func (m *Machine) Variable(name string) (Value, bool) {
	v, stated := m.host.Settings[name]
	if !stated {
		return Value{}, false
	}
	return Str(fmt.Sprint(v)), true
}

// option reads a configuration key, which unlike an environment variable may hold a boolean or a number.
func option(m *Machine, c *Call, args []Value) Value {
	if name := c.Arg(0, "key"); name.Kind == String && name.Proven() {
		if v, stated := m.Setting(name.Text); stated {
			return v
		}
	}
	return environment(m, c, args)
}

// environment reads an environment variable. Unless its value is stated, its default is the likely value.
func environment(m *Machine, c *Call, _ []Value) Value {
	if name := c.Arg(0, "key"); name.Kind == String && name.Proven() {
		if v, stated := m.Variable(name.Text); stated {
			return v
		}
	}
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
