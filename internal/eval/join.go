package eval

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
)

// mostOptions bounds a OneOf.
const mostOptions = 8

// join returns a value that may be any of the given ones.
func (m *Machine) join(values ...Value) Value {
	if len(values) == 1 {
		return values[0]
	}
	var options []Value
	var fromSetting Value
	for _, v := range values {
		for _, option := range v.Options() {
			if option.marks&setting != 0 {
				fromSetting = option
			} else if options = m.addOption(options, option); len(options) > mostOptions {
				options = append(options[:0], m.widen(options))
			}
		}
	}
	switch {
	case len(options) == 0:
		return fromSetting
	case len(options) == 1:
		return options[0].doubted(fromSetting.marks != 0)
	default:
		return Value{Kind: OneOf, Likely: fromSetting.marks != 0, Node: m.at, ref: options}
	}
}

func (m *Machine) addOption(options []Value, v Value) []Value {
	fault.Bound()
	m.spend(1)
	for i, have := range options {
		if Same(have, v) {
			options[i] = have.doubted(v.Likely)
			return options
		}
		if have.Kind == Unknown && v.Kind == Unknown && have.From == nil && v.From == nil {
			options[i].Text = ""
			return options
		}
		if (have.marks|v.marks)&widened != 0 && have.Kind == v.Kind {
			return m.addOption(slices.Delete(options, i, i+1), m.widenText([]Value{have, v}))
		}
		if covers(have, v) {
			options[i] = have.doubted(v.Likely)
			return options
		}
	}
	return append(options, v)
}

// covers reports whether a string with a single hole stands for another string too.
func covers(wide, v Value) bool {
	if wide.marks&holed == 0 || v.Kind != String {
		return false
	}
	head, tail, _ := strings.Cut(wide.Text, Hole)
	return tail == "" && head != "" && strings.HasPrefix(v.Text, wide.Text)
}

// widen gives up telling options apart.
func (m *Machine) widen(options []Value) Value {
	if !slices.ContainsFunc(options, func(v Value) bool { return v.Kind != String }) {
		return m.widenText(options)
	}
	m.escape(nil, options...)
	return Value{}
}

// either joins what f, which has no effects, makes of each option of v.
func (m *Machine) either(v Value, f func(Value) Value) Value {
	if v.Kind != OneOf {
		return f(v)
	}
	options := v.Options()
	for i := range options {
		options[i] = f(options[i])
	}
	return m.join(options...)
}

// joinPaths joins the values that two paths leave. A list that one of them has made longer
// becomes one list, whose last items are conditional.
func (m *Machine) joinPaths(a, b Value, whenA, whenB *Condition) Value {
	fault.Bound()
	if !a.isCollection() || !b.isCollection() || Same(a, b) {
		return m.join(a, b)
	}
	shorter := min(len(a.Entries()), len(b.Entries()))
	lists := a.Kind == List && b.Kind == List
	switch {
	case lists && commonEntries(a.Entries(), b.Entries()) == shorter:
	case !lists && a.lang().ArraysAreValues && (a.Kind == b.Kind || shorter == 0):
		a.Kind = Map
	default:
		return m.join(a, b)
	}
	a.ref = &cell{content: content{table: m.joinTables(a.table(), b.table(), whenA, whenB)}, born: m.clock}
	return a.doubted(b.Likely)
}

func commonEntries(a, b []Entry) int {
	n := 0
	for n < len(a) && n < len(b) && Same(a[n].Key, b[n].Key) && Same(a[n].Value, b[n].Value) {
		n++
	}
	return n
}

// joinTables joins two states of a collection or object.
func (m *Machine) joinTables(a, b *table, whenA, whenB *Condition) *table {
	if a == b {
		return a
	}
	if !m.spend(len(a.entries) + len(b.entries)) {
		return a.opened()
	}
	n := commonEntries(a.entries, b.entries)
	entries := append(slices.Clone(a.entries[:n]), conditional(a.entries[n:], whenA)...)
	for i, e := range b.entries {
		at := i
		if i >= n {
			if at = find(a.entries, e.Key); at < 0 {
				entries = append(entries, conditional(b.entries[i:i+1], whenB)...)
				continue
			}
		}
		entries[at].Value = m.joinPaths(a.entries[at].Value, e.Value, whenA, whenB)
		if entries[at].When = a.entries[at].When; e.When != nil {
			entries[at].When = e.When
		}
	}
	return &table{entries: entries[:min(len(entries), mostEntries)], open: a.open || b.open || len(entries) > mostEntries}
}

// repeated returns what a place may hold after any number of rounds of a loop, when one round takes it from before to after.
func (m *Machine) repeated(before, after Value, loop *Condition) Value {
	switch {
	case Same(before, after):
		return before.doubted(after.Likely)
	case extendsText(before, after):
		return m.concat(before, Value{Node: loop.Node}).doubted(after.Likely)
	}
	v := m.joinPaths(before, after, loop, loop)
	if v.isCollection() {
		v = m.clone(v)
		v.cell().table = v.table().opened()
		return v
	}
	if before.isScalar() && before.Kind == after.Kind && before.Kind != Bool {
		return Value{}
	}
	return v
}

// extendsText reports whether every option of after is a string that begins with an option of before.
func extendsText(before, after Value) bool {
	return !slices.ContainsFunc(after.Options(), func(v Value) bool {
		return v.Kind != String || !slices.ContainsFunc(before.Options(), func(start Value) bool {
			return start.Kind == String && strings.HasPrefix(v.Text, start.Text)
		})
	})
}

// repeatedTable is repeated for the states of a collection or object.
func (m *Machine) repeatedTable(before, after *table, loop *Condition) *table {
	if before == after || !m.spend(len(after.entries)) {
		return after
	}
	t := m.joinTables(before, after, loop, loop)
	t.open = t.open || len(t.entries) > len(before.entries)
	for i, e := range before.entries {
		if at := find(after.entries, e.Key); at >= 0 && i < len(t.entries) {
			t.entries[i].Value = m.repeated(e.Value, after.entries[at].Value, loop)
		}
	}
	return t
}

// blur notes that code which is not followed may have written to a collection or object.
func (m *Machine) blur(v Value, depth int) {
	fault.Bound()
	t := v.table()
	if t == nil || depth > 2 || !m.spend(len(t.entries)/2) {
		return
	}
	entries := slices.Clone(t.entries)
	for i := range entries {
		switch e := &entries[i]; {
		case v.marks&builder != 0:
			e.Value = m.concat(e.Value, Value{Node: m.at})
		case e.Value.isScalar() && v.Kind != List:
			e.Value.Likely = true
		case e.Value.isCollection() && e.Value.lang().ArraysAreValues:
			e.Value.Likely = true
		default:
			m.blur(e.Value, depth+1)
		}
	}
	m.store(v, &table{entries: entries, open: true})
}
