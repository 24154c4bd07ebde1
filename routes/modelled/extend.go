package modelled

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/wiring"
)

// What the hooks of a library may use beside the verbs.

// Function is a value that a hook makes, and that is called.
type Function func(c *eval.Call) eval.Value

// Call implements Object.
func (f *Function) Call(_ *Scan, c *eval.Call) eval.Value { return (*f)(c) }

// Value returns the function as the project's code holds it.
func (f Function) Value() eval.Value { return eval.Own(&f) }

// Getter is an Object whose fields can be read, or what a library keeps in Value.Own if projects add members to its routers.
type Getter interface {
	Get(s *Scan, name string) eval.Value
}

// Launcher is a library's Go code that finds the programs which its own command starts, given the marked files.
type Launcher struct {
	Library string
	Find    func(s *Scan, marked []string) (programs []func())
}

// Finally runs f when all programs have run.
func (s *Scan) Finally(f func()) { s.last = append(s.last, f) }

// HasMade reports whether a router of a type has been made.
func (s *Scan) HasMade(t *model.Type) bool {
	return slices.ContainsFunc(s.made, func(v *Value) bool { return v.Type == t })
}

// Afterwards runs f when the present program is done.
func (s *Scan) Afterwards(f func()) {
	s.Defer(Function(func(*eval.Call) eval.Value { f(); return eval.Value{} }).Value())
}

// Type returns a type of the model that has a name.
func (s *Scan) Type(library, name string) *model.Type {
	return s.models[slices.IndexFunc(s.models, func(m *model.Model) bool { return m.Name == library && m.Types[name] != nil })].Types[name]
}

// Apply makes a call of an outside function on a library's behalf, and reports whether a model has a rule for it.
func (s *Scan) Apply(c *eval.Call) bool {
	rule := s.meaningOf(nil, c.Name, len(c.Args), false).rule
	if rule != nil {
		s.apply(rule, nil, c)
	}
	return rule != nil
}

// Do runs a verb on a router, with the inputs that it picks from a call.
func (s *Scan) Do(verb any, on *Value, c *eval.Call) eval.Value {
	return s.apply(&model.Rule{Model: on.Type.Model, Action: verb, Gives: model.Self}, on, c)
}

// Inside returns a new router of the same type, under a prefix.
func (v *Value) Inside(at wiring.Site, prefix wiring.Path) *Value {
	return &Value{Router: v.Group(at, prefix), Type: v.Type, kind: v.kind}
}

// Path reads a path, or a list of them, as the router spells it.
func (v *Value) Path(given eval.Value) wiring.Path { return v.kind.path(given) }

// Option returns a field of an object of options. It is null if the object surely lacks it, and unknown if that is not sure.
func Option(options eval.Value, name string) eval.Value {
	if at := slices.IndexFunc(options.Entries(), func(e eval.Entry) bool { return e.Key.Text == name }); at >= 0 {
		v := options.Items()[at]
		v.Likely = v.Likely || options.Likely
		return v
	}
	if options.Kind == eval.Null || options.Kind == eval.Map && !options.Open() {
		return eval.Value{Kind: eval.Null}
	}
	return eval.Value{Node: options.Node}
}

// Given returns an argument, or null if the call has none there.
func Given(c *eval.Call, position int) eval.Value {
	if v, given := c.Lookup(position, ""); given || c.Open {
		return v
	}
	return eval.Value{Kind: eval.Null}
}
