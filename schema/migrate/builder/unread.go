package builder

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
)

// This file records which options of a call its rule has read, so that any other makes a migration on trial unknown.

// optionsRead is an object of options, with the names that were looked up in it.
type optionsRead struct {
	object eval.Value
	names  []string
	// whole is set when all of it counts as read.
	whole bool
}

// ReadingOptions applies a call of the builder, and then reports each option that apply has not looked at.
// It does not if apply returns false, for a call that it does not know.
func (s *Session) ReadingOptions(c *eval.Call, apply func() bool) {
	s.reading = s.OnTrial()
	for _, arg := range c.Args {
		s.readOf(arg)
	}
	if apply() {
		for _, r := range s.read {
			for _, e := range r.object.Entries() {
				if !r.whole && e.Value.Kind != eval.Null && !slices.Contains(r.names, e.Key.Text) && !s.Description().Harmless.Has(e.Key.Text) {
					s.Unchecked("the option "+e.Key.Text+" of "+c.Name, s.Place(c.Node))
				}
			}
		}
	}
	s.reading, s.read = false, nil
}

// readOf returns the record of an object of options. Outside ReadingOptions it is one that nothing looks at.
func (s *Session) readOf(object eval.Value) *optionsRead {
	r := &optionsRead{object: object}
	if !s.reading || object.Kind != eval.Map && object.Kind != eval.Object {
		return r
	}
	if i := slices.IndexFunc(s.read, func(r *optionsRead) bool { return eval.Same(r.object, object) }); i >= 0 {
		return s.read[i]
	}
	s.read = append(s.read, r)
	return r
}

// field returns an option by the name that the code gives it, and records that it was read.
func (a Attributes) field(name string) (eval.Value, bool) {
	r := a.s.readOf(a.options)
	r.names = append(r.names, name)
	return a.options.Field(name)
}

// All returns every option, and counts them as read. It is for an object whose keys are names, or that cannot matter.
func (a Attributes) All() []eval.Entry {
	a.s.readOf(a.options).whole = true
	return a.options.Entries()
}
