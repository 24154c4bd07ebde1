package policy

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
)

// Steps that are given one object, as in ({ ctx, next, input }), and that hand a context from one to the next.

// bundle returns that object. Its context is the state of the request; Args may hold a map of further members.
func (r *run) bundle() *value {
	input := &value{kind: part, bag: inputBag}
	v := &value{kind: object, id: r.newID(), open: true, entries: []entry{
		{"ctx", &value{kind: part, bag: stateBag}}, {"next", &value{kind: successor}},
		{"input", &value{from: fromInput}}, {"rawInput", input}, {"parsedInput", &value{from: fromInput}}, {"clientInput", input}, {"path", &value{from: fromRoute}},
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

// adapting deals with the call of an adapter, and reports whether a call is one.
func (r *run) adapting(f *frame, c *call, w world) ([]world, bool) {
	fault.Bound()
	if f != r.root || c.name != r.code.Continues || len(c.args) == 0 {
		return nil, false
	}
	if r.checksAfter(f, c) {
		w = w.doubting("it may refuse after the handler has run")
	}
	create := r.field(c.args[0], "createContext", w)
	switch {
	case create != nil && create.isNull():
		return w.ending(handedOn, unknown), true
	case create == nil || create.kind != function || create.known.Decl.Body == nil:
		return w.doubting("the context that it gives is not known").ending(handedOn, unknown), true
	}
	made := r.enter(f, &call{node: c.node, name: "createContext", args: []*value{theRequest}}, create, w)
	return then(then(made, r.await), func(w world) []world { return r.provided(w.v, w).ending(handedOn, unknown) }), true
}
