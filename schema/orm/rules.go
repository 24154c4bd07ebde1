package orm

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/model"
)

// kinds are the words for a type's "is".
var kinds = map[string]struct {
	kind Kind
	doc  string
}{
	"builder":    {Builder, "a query that calls refine"},
	"relation":   {Relation, "a builder on the rows of a relation; its rules go before a builder's"},
	"pivot":      {Pivot, "a relation with a table between its ends; its rules go before a relation's"},
	"repository": {Class, "what stands for one entity, and starts a new query with each call: its class, or a repository"},
	"database":   {Handle, "a connection, session or client, which starts a query on no table yet"},
	"row":        {Row, "an instance of an entity; declared names the classes that entities extend"},
	"rows":       {Rows, "a collection of rows"},
	"outcome":    {Outcome, "a tuple that starts with a row"},
	"scalar":     {Plain, "a query's result that holds no rows"},
}

// role is the settings of those kinds, which have none.
type role struct{}

func init() {
	for name, k := range kinds {
		model.Kind[role](name, k.doc)
	}
}

// Rules is the model of one ORM, indexed. It is shared, and never changed.
type Rules struct {
	habits
	model *model.Model
	code  Library
	types map[Kind][]*model.Type
	// named holds the rules by receiver and name, and starred those whose names have a star. A function's receiver is Plain.
	named   map[method][]*model.Rule
	starred map[Kind][]*model.Rule
}

type method struct {
	on   Kind
	name string
}

var described = model.Derived(func(set *model.Set) (all []*Rules) {
	for _, m := range set.Models() {
		if o := index(m); o != nil {
			for _, code := range model.Parts[*Library](set) {
				if code.Name == m.Name && m.File == "" {
					o.code = *code
				}
			}
			o.code = o.code.completed()
			all = append(all, o)
		}
	}
	return all
})

// index returns nil for a model that describes no ORM.
func index(m *model.Model) *Rules {
	o := &Rules{model: m, types: map[Kind][]*model.Type{}, named: map[method][]*model.Rule{}, starred: map[Kind][]*model.Rule{}}
	for _, name := range slices.Sorted(maps.Keys(m.Types)) {
		if k, ours := kindOf(m.Types[name]); ours {
			o.types[k] = append(o.types[k], m.Types[name])
		}
	}
	if h := habitsOf(m); h != nil {
		o.habits = *h
	} else if len(o.types) == 0 && !slices.ContainsFunc(m.Rules, func(r *model.Rule) bool { _, ours := r.Action.(verb); return ours }) {
		return nil
	}
	for _, r := range m.Rules {
		if _, ours := r.Action.(verb); ours && len(r.On) == 0 {
			o.add(Plain, r)
		}
		for _, on := range r.On {
			if k, ours := kindOf(m.Types[on]); ours {
				o.add(k, r)
			}
		}
	}
	return o
}

func (o *Rules) add(on Kind, r *model.Rule) {
	for _, name := range r.Call {
		if strings.Contains(name, "*") {
			o.starred[on] = append(o.starred[on], r)
		} else {
			o.named[method{on, name}] = append(o.named[method{on, name}], r)
		}
	}
}

func kindOf(t *model.Type) (k Kind, ours bool) {
	if t == nil {
		return Plain, false
	}
	_, ours = t.Kind.(*role)
	return kinds[cmp.Or(t.Is, t.Name)].kind, ours
}

// RulesOf returns the rules of the ORM of that name, which must be among the models.
func RulesOf(models *model.Set, name string) *Rules {
	all := described(models)
	return all[slices.IndexFunc(all, func(o *Rules) bool { return o.model.Name == name })]
}

// Rules returns the rules of the scan's library.
func (s *Scan) Rules() *Rules { return s.orm }

// Declares reports whether code declares a type of some kind under a name.
func (o *Rules) Declares(k Kind, name string) bool {
	return slices.ContainsFunc(o.types[k], func(t *model.Type) bool { return t.Declared.Has(name) })
}

// IsInert reports whether a method of a kind of receiver is listed as one that does not matter.
func (o *Rules) IsInert(on Kind, name string) bool {
	return slices.ContainsFunc(o.types[on], func(t *model.Type) bool { return t.Inert.Has(name) })
}

// Find returns the rule for a call on the first of some receivers that has one, or nil; and the
// name without the prefix or suffix that was dropped to find it. A whole name goes before a pattern.
func (o *Rules) Find(name string, args int, receivers ...Kind) (*model.Rule, string) {
	names := append(make([]string, 0, 4), name)
	for _, suffix := range o.Suffixes {
		if stem, cut := strings.CutSuffix(names[len(names)-1], suffix); cut {
			names = append(names, stem)
		}
	}
	for _, prefix := range o.Prefixes {
		if stem, cut := strings.CutPrefix(name, prefix); cut && stem != "" {
			names = append(names, strings.ToLower(stem[:1])+stem[1:])
		}
	}
	for _, on := range receivers {
		for _, each := range names {
			for _, rules := range [...][]*model.Rule{o.named[method{on, each}], o.starred[on]} {
				if i := slices.IndexFunc(rules, func(r *model.Rule) bool { return r.Args.Admits(args) && r.Call.Has(each) }); i >= 0 {
					return rules[i], each
				}
			}
		}
	}
	return nil, name
}

// Gives returns the kind of a rule's result on a kind of receiver. The rule may be nil.
func (o *Rules) Gives(r *model.Rule, on Kind) Kind {
	switch {
	case r == nil:
		return Plain
	case r.Gives == model.Self:
		return on
	default:
		k, _ := kindOf(o.model.Types[r.Gives])
		return k
	}
}

// Apply runs the rule for a call, and reports whether there is one or the method is inert.
//
// A rule's action is a verb or a hook. A hook is a func(*Call), or a func(*Call) *Value that works out the result itself.
func (c *Call) Apply() (*Value, bool) {
	receivers := []Kind{c.On.Kind}
	if c.On.Kind == Builder && c.Query.Pivot != nil && c.Query.Link != nil {
		receivers = []Kind{Pivot, Relation, Builder}
	} else if c.On.Kind == Builder && c.Query.Link != nil {
		receivers = []Kind{Relation, Builder}
	}
	r, name := c.orm.Find(c.Name, len(c.Node.Args()), receivers...)
	if r == nil {
		inert := slices.ContainsFunc(receivers, func(on Kind) bool { return c.orm.IsInert(on, name) })
		if inert && c.On.Kind == Builder {
			return c.On, true
		}
		return nil, inert
	}
	c.Name, c.Gives = name, c.orm.Gives(r, c.On.Kind)
	switch action := r.Action.(type) {
	case func(*Call) *Value:
		return action(c), true
	case func(*Call):
		action(c)
	case verb:
		if v, done := action.run(c); done {
			return v, true
		}
	}
	return c.given(r), true
}

// given returns the result that a rule declares.
func (c *Call) given(r *model.Rule) *Value {
	switch {
	case r.Gives == model.Self && c.Gives == c.On.Kind:
		return c.On
	case c.Gives == Builder || c.Gives == Relation || c.Gives == Pivot:
		if c.On.Kind == Class {
			c.Use(c.querying().Query.Main())
		}
		return c.querying().On
	case c.Gives == Row && c.On.Kind == Rows:
		return c.On.Element()
	case c.Gives == Row || c.Gives == Rows || c.Gives == Outcome:
		return c.Stored(c.Gives)
	default:
		return &Value{Kind: c.Gives, Entity: c.Entity(), Doubt: c.On.Doubt}
	}
}

// querying makes the call one on a builder, which is a new one unless its receiver is one.
func (c *Call) querying() *Call {
	if c.On.Kind != Builder {
		c.On = Building(c.On.Entity, c.On.Doubt)
		c.Query = c.On.Query
	}
	return c
}

// Unfollowed records that a method without a rule may do anything to the receiver's table, and returns a builder.
func (c *Call) Unfollowed() *Value {
	q := c.querying().Query
	q.Loose, q.Ends = true, append(q.Ends, Save)
	d := c.draft(place{head: c.Node, Source: c.Query.Main(), doubt: withoutRule})
	d.Verb, d.ended, d.Open = Save, true, true
	return c.On
}
