package eval

import (
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// The operations that are about neither strings nor lists, or that few languages have.

// madeType returns the type that a call such as make(T) or new(T) is given.
func madeType(c *Call) *ir.Node {
	if c.Node == nil || !c.Node.IsCall() || len(c.Node.Kids) < 2 {
		return nil
	}
	if types := c.Node.TypeArguments(); len(types) > 0 {
		return types[0]
	}
	return c.Node.Kids[1]
}

func makeCollection(m *Machine, c *Call, args []Value) Value {
	switch t := madeType(c); {
	case t == nil || t.Kind != ir.TypeOp:
		return Value{}
	case t.Text == "map":
		return m.collection(Map, &table{})
	case t.Text == ir.OpArray:
		return m.collection(List, &table{open: arg(args, 1).Text != "0"})
	default:
		return Value{}
	}
}

func newObject(m *Machine, c *Call, _ []Value) Value {
	v := m.zero(madeType(c), m.lang())
	if v.Kind != Object {
		return Value{}
	}
	v.marks |= pointer
	return v
}

func character(_ *Machine, _ *Call, args []Value) Value {
	if v := arg(args, 0); v.Kind == String {
		return v
	}
	return Value{}
}

func reset(m *Machine, c *Call, args []Value) Value {
	m.store(args[0], newBuilder(m, c, nil).table())
	return Value{}
}

// fileExists knows only of the files that are there: one that is not may be made on deployment.
func fileExists(m *Machine, _ *Call, args []Value) Value {
	return decided(true, m.File(arg(args, 0)) != nil)
}

// pushToVariable adds items to the list in the variable that is its first argument.
func pushToVariable(m *Machine, c *Call, args []Value) Value {
	if len(args) == 0 || c.Node == nil || !c.Node.IsCall() || len(c.Node.Args()) == 0 {
		return Value{}
	}
	list := args[0]
	for _, item := range args[1:] {
		list = m.either(list, func(list Value) Value { return m.withEntry(list, Value{}, item, true) })
	}
	m.bind(c.Node.Args()[0], list, false)
	return Value{}
}

func define(m *Machine, _ *Call, args []Value) Value {
	if name, ok := arg(args, 0).Known(); ok && !m.lazy {
		v := arg(args, 1).doubted(len(m.conditions) > 0)
		if old, again := m.defined[name]; again && old.Likely {
			v = m.join(old, v)
		} else if again {
			v = old
		}
		remember(&m.defined, name, v)
	}
	return Value{}
}

func memberNamed(m *Machine, _ *Call, args []Value) Value {
	name, ok := arg(args, 1).Known()
	if !ok {
		return Value{}
	}
	v := m.either(args[0], func(of Value) Value { return m.member(of, resolve.Access{Name: name}) })
	if len(args) > 2 && (v.Kind == Unknown || v.Kind == Extern) {
		return args[2].doubted(true)
	}
	return v
}

func equals(m *Machine, _ *Call, args []Value) Value {
	return decided(equal(arg(args, 0), arg(args, 1), m.lang()))
}

// joinWith takes a separator, and then a list or the items themselves.
func joinWith(m *Machine, c *Call, args []Value) Value {
	if len(args) == 2 && args[1].Kind != String {
		return joinItems(m, c, []Value{args[1], args[0]})
	}
	return joinItems(m, c, []Value{m.List(args[min(1, len(args)):]...), arg(args, 0)})
}

// addItem takes a list, perhaps a position, and an item.
func addItem(m *Machine, c *Call, args []Value) Value {
	if len(args) == 3 {
		return insert(m, c, args)
	}
	return push(m, c, args)
}

// among makes a test of whether its second argument is in the list that f makes of its first.
func among(f builtin) builtin {
	return func(m *Machine, c *Call, args []Value) Value { return has(m, c, []Value{f(m, c, args), arg(args, 1)}) }
}
