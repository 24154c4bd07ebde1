package eval

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
)

// The functions on lists and maps that libraries share. The collection comes first.

func listOf(m *Machine, c *Call, args []Value) Value {
	v := m.List(args...)
	v.table().open = c.Open
	return v
}

// mapOf takes keys and values in turn.
func mapOf(m *Machine, _ *Call, args []Value) Value {
	t := &table{}
	for i := 0; i+1 < len(args); i += 2 {
		t = m.put(t, Entry{Key: args[i], Value: args[i+1]})
	}
	return m.collection(Map, t)
}

// copyOf makes a list of what a loop over its argument gives.
func copyOf(m *Machine, _ *Call, args []Value) Value {
	if arg(args, 0).Kind == Number { // a capacity
		return m.List()
	}
	return m.collection(List, m.spread(&table{}, m.iterable(arg(args, 0), m.lang()), false))
}

// merge makes one collection of several: a map if any of them is one.
func merge(m *Machine, c *Call, args []Value) Value {
	kind, t := List, &table{open: c.Open}
	if slices.ContainsFunc(args, func(v Value) bool { return v.Kind == Map }) {
		kind = Map
	}
	for _, v := range args {
		if v.isCollection() || v.Kind == Unknown || v.Kind == OneOf || v.Kind == Null {
			t = m.spread(t, v, kind == Map)
		} else {
			t = m.extend(t, Entry{Value: v})
		}
	}
	return m.collection(kind, t)
}

// appended returns a longer list, and leaves the one that it is given as it is.
func appended(m *Machine, c *Call, args []Value) Value {
	return m.either(arg(args, 0), func(list Value) Value {
		t := list.table()
		if t == nil {
			t = m.spread(&table{}, list, false)
		}
		if c.Open && len(args) > 0 {
			last := c.Node.Kids[len(c.Node.Kids)-1]
			return m.collection(List, m.extend(t, conditional(m.List(args[1:]...).Entries(), &Condition{InBranch, last, true})...).opened())
		}
		return m.collection(List, m.extend(t, m.List(args[min(1, len(args)):]...).Entries()...)).doubted(list.Likely)
	})
}

func push(m *Machine, c *Call, args []Value) Value {
	if list := args[0]; list.Kind == List {
		m.store(list, m.spread(list.table(), listOf(m, c, args[1:]), false))
	}
	return Value{}
}

func unshift(m *Machine, c *Call, args []Value) Value {
	m.store(args[0], m.spread(listOf(m, c, args[1:]).table(), args[0], false))
	return Value{}
}

// insert takes a position and an item.
func insert(m *Machine, _ *Call, args []Value) Value {
	list := args[0]
	i, ok := arg(args, 1).Int()
	if !ok || i < 0 || i > len(list.Entries()) {
		i = len(list.Entries())
		m.blur(list, 2)
	}
	if m.spend(len(list.Entries())) {
		m.store(list, &table{entries: slices.Insert(slices.Clone(list.Entries()), i, Entry{Value: arg(args, 2)}), open: list.Open()})
	}
	return Value{}
}

// update adds to a collection all that the other arguments hold, and the named ones.
func update(m *Machine, c *Call, args []Value) Value {
	to := arg(args, 0)
	if to.table() == nil {
		return m.unfollowed(c)
	}
	t := to.table()
	for _, from := range args[1:] {
		t = m.spread(t, from, to.Kind != List)
	}
	for _, e := range c.Named {
		t = m.put(t, e)
	}
	m.store(to, t)
	return to
}

// dict makes a map of another and of the named arguments.
func dict(m *Machine, c *Call, args []Value) Value {
	if first := arg(args, 0); first.Kind != Map && first.Kind != Null {
		return Value{}
	}
	return update(m, c, append([]Value{m.collection(Map, &table{open: c.Open})}, args...))
}

// fromPairs makes a JavaScript Map of a whole list of keys and values.
func fromPairs(m *Machine, _ *Call, args []Value) Value {
	if arg(args, 0).Kind != List || !args[0].exact() {
		return Value{}
	}
	t := &table{}
	for _, pair := range args[0].Items() {
		both := pair.Items()
		if pair.Kind != List || !pair.exact() || len(both) != 2 || both[0].Kind != String || !both[0].Proven() {
			return Value{}
		}
		t = m.put(t, Entry{Key: both[0], Value: both[1]})
	}
	v := m.collection(Map, t).doubted(args[0].Likely)
	v.marks |= paired
	return v
}

// lenient reads a missing entry as null.
var lenient = Rules{MissingIsNull: true}

// get takes a key and a default.
func get(m *Machine, _ *Call, args []Value) Value {
	return m.either(m.index(arg(args, 0), arg(args, 1), &lenient), func(v Value) Value {
		if v.Kind == Null {
			return arg(args, 2).doubted(v.Likely)
		}
		return v
	})
}

func set(m *Machine, c *Call, args []Value) Value {
	m.setPart(args[0], arg(args, 1), arg(args, 2), c.Node)
	return args[0]
}

func setDefault(m *Machine, c *Call, args []Value) Value {
	v := get(m, c, args)
	m.setPart(args[0], arg(args, 1), v, c.Node)
	return v
}

func has(m *Machine, _ *Call, args []Value) Value {
	m.spend(len(arg(args, 0).Entries()) / 8)
	return decided(contains(arg(args, 0), arg(args, 1), m.lang()))
}

// project makes a list of what f makes of each entry.
func (m *Machine) project(v Value, f func(key, item Value) Value) Value {
	if v.table() == nil || !m.spend(len(v.Entries())) {
		return Value{}
	}
	entries, exact := slices.Clone(v.Entries()), v.exact()
	for i, e := range entries {
		if v.Kind == List && exact {
			e.Key = Int(i)
		}
		entries[i] = Entry{Value: f(e.Key, e.Value), When: e.When}
	}
	return m.collection(List, &table{entries: entries, open: v.Open()}).doubted(v.Likely)
}

func keys(m *Machine, _ *Call, args []Value) Value {
	return m.project(arg(args, 0), func(key, _ Value) Value { return key })
}

func values(m *Machine, _ *Call, args []Value) Value {
	return m.project(arg(args, 0), func(_, item Value) Value { return item })
}

func pairs(m *Machine, _ *Call, args []Value) Value {
	return m.project(arg(args, 0), func(key, item Value) Value { return m.List(key, item) })
}

func reversed(m *Machine, c *Call, args []Value) Value {
	v := values(m, c, args)
	if t := v.table(); t != nil {
		slices.Reverse(t.entries) // no one else has seen them yet
	}
	return v
}

// count lists the numbers from one up to another.
func (m *Machine) count(from, to Value) Value {
	start, ok := from.Int()
	end, okToo := to.Int()
	if !ok || !okToo || start < 0 || end-start > mostRounds || end < 0 {
		return Value{}
	}
	var items []Value
	for i := start; i < end; i++ {
		items = append(items, Int(i))
	}
	m.spend(len(items))
	return m.List(items...).doubted(from.Likely || to.Likely)
}

func rangeOf(m *Machine, _ *Call, args []Value) Value {
	switch len(args) {
	case 1:
		return m.count(Int(0), args[0])
	case 2:
		return m.count(args[0], args[1])
	default:
		return Value{}
	}
}

// callBack calls a function with each item, and hands each result to use.
func (m *Machine) callBack(c *Call, args []Value, use func(key, item, result Value)) {
	fn := arg(args, 1)
	m.each(arg(args, 0), c.Node, func(over Value) Value {
		m.iterate(c.Node, over, func(key, item Value) {
			back := Call{Node: c.Node, Args: []Value{item}, forced: fn.Kind == Func && fn.Decl.Kind == ir.Closure}
			if given := m.lang().CallbackArguments; given != nil {
				back.Args = given(key, item, over.Kind == Map)
			}
			result := item
			if fn.Kind != Null {
				result = m.each(fn, c.Node, func(fn Value) Value { return m.apply(&back, fn) })
			}
			use(key, item, result)
		})
		return Value{}
	})
}

func forEach(m *Machine, c *Call, args []Value) Value {
	m.callBack(c, args, func(_, _, _ Value) {})
	return Value{Kind: Null}
}

// gather makes a collection by calling a function on each item. PHP keeps the keys of a map.
func gather(keep func(m *Machine, item, result Value, add func(Value))) builtin {
	return func(m *Machine, c *Call, args []Value) Value {
		out := m.List()
		if arg(args, 0).Kind == Map && m.lang().ArraysAreValues {
			out.Kind = Map
		}
		m.callBack(c, args, func(key, item, result Value) {
			if out.Kind == List {
				key = Value{}
			}
			keep(m, item, result, func(v Value) { m.store(out, m.extend(out.table(), Entry{Key: key, Value: v})) })
		})
		return out
	}
}

func mapItems() builtin {
	return gather(func(_ *Machine, _, result Value, add func(Value)) { add(result) })
}

func filter() builtin {
	return gather(func(m *Machine, item, result Value, add func(Value)) {
		if holds, known := truth(result, m.lang()); !known {
			m.under(&Condition{InBranch, m.at, true}, func() { add(item) })
		} else if holds {
			add(item)
		}
	})
}
