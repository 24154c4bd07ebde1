package eval

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
)

// mostEntries bounds a list, map or object; past it, the rest is unknown.
const mostEntries = 1 << 14

// Entry is an item of a list, an entry of a map or a field of an object. An item has no Key.
type Entry struct {
	Key, Value Value
	// When is the undecided condition under which the entry is there, or nil if it always is.
	When *Condition
}

// table is one state of a list, map or object. Its entries never change, so that a branch can be undone.
type table struct {
	entries []Entry
	open    bool
	// extended is set once another table uses the spare capacity of entries.
	extended bool
}

// Entries returns what is known to be in a list, map or object, in order. The caller must not change it.
func (v Value) Entries() []Entry {
	if t := v.table(); t != nil {
		return slices.Clip(t.entries)
	}
	return nil
}

// Open reports whether a list, map or object may hold more than its Entries.
func (v Value) Open() bool {
	t := v.table()
	return t != nil && t.open
}

// Items returns the values of Entries. One that is there only under a condition is Likely.
func (v Value) Items() []Value {
	entries := v.Entries()
	items := make([]Value, len(entries))
	for i, e := range entries {
		items[i] = e.Value.doubted(v.Likely || e.When != nil)
	}
	return items
}

// Field returns what a map or object is known to hold under a name.
func (v Value) Field(name string) (Value, bool) { return v.entry(Str(name)) }

func (v Value) entry(key Value) (Value, bool) {
	entries := v.Entries()
	if i := find(entries, key); i >= 0 {
		return entries[i].Value.doubted(v.Likely || key.Likely || entries[i].When != nil), true
	}
	return Value{}, false
}

func find(entries []Entry, key Value) int {
	if key.Kind == Unknown || key.Kind == OneOf || key.marks&holed != 0 {
		return -1
	}
	for i := range entries {
		if k := &entries[i].Key; k.Text == key.Text && (k.isScalar() && key.isScalar() || Same(*k, key)) {
			return i
		}
	}
	return -1
}

// exact reports whether a collection holds just its Entries, each for certain.
func (v Value) exact() bool {
	return v.isCollection() && !v.Open() && !slices.ContainsFunc(v.Entries(), func(e Entry) bool { return e.When != nil })
}

func (v Value) cell() *cell {
	c, _ := v.ref.(*cell)
	return c
}

func (v Value) table() *table {
	if c := v.cell(); c != nil {
		return c.table
	}
	return nil
}

// List returns a new list.
func (m *Machine) List(items ...Value) Value {
	entries := make([]Entry, len(items))
	for i, item := range items {
		entries[i].Value = item
	}
	return m.collection(List, &table{entries: entries})
}

// Map returns a new map, which may hold more than these entries.
func (m *Machine) Map(entries ...Entry) Value {
	return m.collection(Map, &table{entries: entries, open: true})
}

// Whole returns a new map that holds these entries and no others.
func (m *Machine) Whole(entries ...Entry) Value { return m.collection(Map, &table{entries: entries}) }

func (m *Machine) collection(kind Kind, t *table) Value {
	return Value{Kind: kind, Node: m.at, ref: &cell{content: content{table: t}, born: m.clock}}
}

// clone returns a collection or object with the same entries, which later writes do not share.
func (m *Machine) clone(v Value) Value {
	if t := v.table(); t != nil {
		v.ref = &cell{content: content{table: t}, born: m.clock}
	}
	return v
}

// store gives a collection or object its next state.
func (m *Machine) store(v Value, t *table) { m.write(v.cell(), content{table: t}) }

// extend returns t with more entries at its end.
func (m *Machine) extend(t *table, more ...Entry) *table {
	entries := t.entries
	if len(entries)+len(more) > mostEntries {
		m.lose(TooLarge, nil, Value{})
		return t.opened()
	}
	cost := len(more)
	if t.extended {
		entries, cost = slices.Clip(entries), cost+len(entries)
	}
	if !m.spend(cost) {
		return t.opened()
	}
	t.extended = true
	return &table{entries: append(entries, more...), open: t.open}
}

func (t *table) opened() *table { return &table{entries: slices.Clip(t.entries), open: true} }

// put returns t with an entry under its key.
func (m *Machine) put(t *table, e Entry) *table {
	m.spend(len(t.entries) / 64)
	i := find(t.entries, e.Key)
	if i < 0 {
		return m.extend(t, e)
	}
	if old := t.entries[i]; e.When != nil {
		e.Value, e.When = m.join(old.Value, e.Value), old.When
	}
	return m.replace(t, i, e)
}

func (m *Machine) replace(t *table, i int, e Entry) *table {
	if !m.spend(len(t.entries) / 2) {
		return t.opened()
	}
	entries := slices.Clone(t.entries)
	entries[i] = e
	return &table{entries: entries, open: t.open}
}

// spread returns t with all that another value holds, by key or at its end.
func (m *Machine) spread(t *table, from Value, keyed bool) *table {
	fault.Bound()
	if from.Kind == OneOf {
		return m.spreadOptions(t, from, keyed)
	}
	if from.marks&paired != 0 {
		from = pairs(m, nil, []Value{from})
	}
	if from.table() == nil {
		if from.Kind == Null {
			return t
		}
		if !keyed { // the item keeps what is known of the call that gave it
			t = m.extend(t, Entry{Value: Value{From: from.From, Node: from.Node, Text: from.Text}, When: &Condition{Kind: InLoop, Node: m.at}})
		}
		return t.opened()
	}
	for _, e := range from.Entries() {
		e.Value = e.Value.doubted(from.Likely)
		switch {
		case !keyed:
			e.Key = Value{}
			t = m.extend(t, e)
		case from.Kind == List:
			e.Key = Int(nextIndex(t))
			t = m.extend(t, e)
		default:
			t = m.put(t, e)
		}
		if m.steps < 0 {
			break
		}
	}
	if from.Open() {
		return t.opened()
	}
	return t
}

func (m *Machine) spreadOptions(t *table, from Value, keyed bool) *table {
	when := &Condition{Kind: InBranch, Node: m.at}
	for _, option := range from.Options() {
		if option.table() != nil {
			option = m.collection(option.Kind, &table{entries: conditional(option.Entries(), when), open: option.Open()})
		}
		t = m.spread(t, option, keyed)
	}
	return t
}

// conditional returns a copy of entries in which none is certain.
func conditional(entries []Entry, when *Condition) []Entry {
	entries = slices.Clone(entries)
	for i := range entries {
		if entries[i].When == nil {
			entries[i].When = when
		}
	}
	return entries
}

// nextIndex returns the key that PHP gives to an item without one.
func nextIndex(t *table) int {
	for _, e := range slices.Backward(t.entries) {
		if n, ok := e.Key.Int(); ok {
			return n + 1
		}
	}
	return 0
}

// index reads an item or entry.
func (m *Machine) index(of, key Value, lang *Rules) Value {
	fault.Bound()
	if key.Kind == OneOf {
		return m.either(key, func(k Value) Value { return m.index(of, k, lang) })
	}
	entries := of.Entries()
	m.spend(len(entries) / 64)
	if key.Kind == Unknown || key.marks&holed != 0 {
		return m.anyItem(of)
	}
	if of.Kind == List {
		i, ok := key.Int()
		if i < 0 && lang.NegativeIndexes && of.exact() {
			i += len(entries)
		}
		if ok && 0 <= i && i < len(entries) && !slices.ContainsFunc(entries[:i+1], func(e Entry) bool { return e.When != nil }) {
			return entries[i].Value.doubted(of.Likely || key.Likely || of.Open())
		}
	} else if v, ok := of.entry(key); ok {
		return v
	}
	unknownKey := func(e Entry) bool { return of.Kind == Map && !e.Key.Proven() }
	if of.exact() && key.isScalar() && lang.MissingIsNull && !slices.ContainsFunc(entries, unknownKey) {
		return Value{Kind: Null, Likely: of.Likely || key.Likely, Node: m.at}
	}
	return Value{}
}

// anyItem returns what a collection gives under a key that is not known.
func (m *Machine) anyItem(of Value) Value {
	items := of.Items()
	if len(items) == 0 || of.Open() {
		items = append(items, Value{})
	}
	return m.join(items...).doubted(true)
}
