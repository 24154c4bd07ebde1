package policy

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
)

// Steps that are given one object, as in ({ ctx, next, input }), and that hand a context from one to the next.

// bundle returns that object. Its context is the state of the request; Args may hold a map of further members.
func (r *run) bundle() *value {
	input := &value{kind: part, bag: inputBag}
	v := &value{kind: object, id: r.newID(), open: true, entries: []entry{
		{"ctx", &value{kind: part, bag: stateBag}}, {"next", &value{kind: successor}},
		{"input", &value{from: fromInput}}, {"rawInput", input}, {"path", &value{from: fromRoute}},
	}}
	for _, more := range r.code.Args {
		for _, e := range more.Entries() {
			v.entries = append(v.entries, entry{e.Key.Text, r.lift(e.Value, "").tainted(fromRoute)})
		}
	}
	return v
}

// extended adds to the context what a step hands on, as in next({ ctx: { user } }).
func (r *run) extended(c *call, w world) world {
	if len(c.args) > 0 {
		if more := r.field(c.args[0], "ctx", w); more != nil && !more.isNull() {
			return r.provided(more, w)
		}
	}
	return w
}

// provided leaves the members of a context in the state of the request.
func (r *run) provided(context *value, w world) world {
	var keys []string
	for _, e := range context.entries {
		keys = append(keys, e.key)
	}
	for _, e := range context.known.Entries() {
		keys = append(keys, e.Key.Text)
	}
	for s := w.store; s != nil && context.id != 0; s = s.previous {
		if s.owner == context.id {
			keys = append(keys, s.key)
		}
	}
	if context.kind != object && context.kind != part && context.known.Kind != eval.Map && !context.isNull() {
		w = w.doubting("the context that it gives is not known")
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if v := r.field(context, key, w); key != "" && v != nil {
			w.store = w.store.put(slot{owner: ofState, key: fold(key)}, v)
		}
	}
	return w
}
