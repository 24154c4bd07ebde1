package links

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

var onUnknown = graph.Possible.Because("receiver unknown; a bus has a method of this name, and the key is the same")

var inTrait = graph.Probable.Because("in a trait, for the classes that use it")

// library is a model with those of its rules that publish or subscribe.
type library struct {
	*model.Model
	rules []*model.Rule
	// called holds, in lower case, the names of the calls that can matter. It is nil if any call can.
	called map[string]bool
}

var librariesOf = model.Derived(func(s *model.Set) map[ir.Lang][]library {
	index := map[ir.Lang][]library{}
	for _, m := range s.Models() {
		if rules := slices.DeleteFunc(slices.Clone(m.Rules), func(rule *model.Rule) bool { return linkOf(rule) == nil }); len(rules) > 0 {
			index[m.Language] = append(index[m.Language], library{m, rules, calledNames(m, rules)})
		}
	}
	return index
})

// calledNames lets the calls that are nothing to a library be passed over without resolving their receivers.
func calledNames(m *model.Model, rules []*model.Rule) map[string]bool {
	for _, t := range m.Types {
		if _, isBus := t.Kind.(*Bus); isBus && !slices.Contains(t.Inert, "*") {
			return nil
		}
	}
	names := map[string]bool{}
	for _, rule := range rules {
		for _, name := range rule.Call {
			if strings.Contains(name, "*") || len(m.Files) > 0 {
				return nil
			}
			names[strings.ToLower(ir.LastSegment(name))] = true
		}
	}
	return names
}

// callee is what a call or annotation names.
type callee struct {
	// node is the expression, and short its last name.
	node  *ir.Node
	short string
	resolve.Callee
}

func onCall(r *resolve.Resolver, call *ir.Node, direct resolve.Callee, out *resolve.Emitter) {
	c := callee{call.Kids[0], call.ShortName(), direct}
	written, outside := strings.ToLower(c.short), strings.ToLower(ir.LastSegment(direct.Extern))
	for _, l := range librariesOf(r.Models)[call.File().Lang.Family()] {
		if l.called != nil && !l.called[written] && !l.called[outside] {
			continue
		}
		l.match(site{r: r, out: out, node: call}, c, func(rule *model.Rule) model.Words { return rule.Call })
	}
}

func onAnnotations(r *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	for _, l := range librariesOf(r.Models)[f.Lang.Family()] {
		if !slices.ContainsFunc(l.rules, func(rule *model.Rule) bool { return len(rule.Annotation) > 0 }) {
			continue
		}
		for _, d := range f.Decls {
			for _, annotation := range d.Annotations {
				c := callee{node: annotation, short: annotation.ShortName()}
				if annotation.IsCall() {
					c.node = annotation.Kids[0]
				}
				if v := r.Value(c.node); v.Decl != nil {
					c.Targets = []resolve.Target{{Decl: v.Decl}}
				} else {
					c.Extern = v.Name
				}
				l.match(site{r: r, out: out, node: annotation}, c, func(rule *model.Rule) model.Words { return rule.Annotation })
			}
		}
	}
}

// match applies each rule that fits a site. names gives a rule's names for that kind of site.
func (l library) match(s site, c callee, names func(*model.Rule) model.Words) {
	s.library = l
	member, on, applied := l.member(c, s.node.File()), l.receiver(s.r, c), false
	if on != nil && c.node.Kind != ir.Member {
		c.short = ir.LastSegment(member) // a method that was taken from its bus
	}
	s.on = on
	args := 0
	if s.node.IsCall() {
		args = len(s.node.Args())
	}
	folds := s.node.Traits().FoldsCase
	for _, rule := range l.rules {
		name := c.short
		if len(rule.On) == 0 {
			name = member
		}
		if name == "" || !rule.Args.Admits(args) || !names(rule).Has(name) &&
			(!folds || !slices.ContainsFunc(names(rule), func(word string) bool { return strings.EqualFold(word, name) })) {
			continue
		}
		switch s.rule, s.doubt = rule, nil; {
		case len(rule.On) == 0:
		case on != nil && rule.On.Has(on.Name):
			s.doubt = s.r.Value(c.node).Doubt
		case on == nil && linkOf(rule).About.self && len(linkOf(rule).Keys) > 0 && isOnOwnTrait(c):
			s.doubt = inTrait
		case on == nil && len(linkOf(rule).Key)+len(linkOf(rule).Keys) > 0 && !linkOf(rule).Sure && hasUnknownReceiver(s.r, c):
			s.doubt = onUnknown
		default:
			continue
		}
		s.apply()
		applied = true
	}
	if on != nil && !applied && !on.Inert.Has(c.short) && l.Rule(on, c.short, args) == nil && s.annotated() == nil && !s.inLibrary() {
		l.unfollowed(s, on)
	}
}

// unfollowed records a method of a bus that the model does not know. It may publish anything.
func (l library) unfollowed(s site, on *model.Type) {
	for _, s.rule = range l.rules {
		if s.rule.On.Has(on.Name) {
			s.out.Publish(s.node, s.node.ShortName(), s.topic(graph.Computed), s.why("published through", graph.Usual))
		}
	}
}

// member returns the name that the library has for a function, or "".
func (l library) member(c callee, in *ir.File) string {
	if len(l.Imports)+len(l.Files) == 0 && c.node.Kind != ir.Member {
		return c.short // a global function, even where the corpus holds the library or a stand-in for it
	}
	for _, t := range c.Targets {
		if member, ok := l.Declares(t.Decl); ok {
			return member
		}
	}
	if member, ok := l.Member(c.Extern); ok {
		return member
	}
	if c.node.Kind != ir.Member && len(c.Targets) == 0 && (c.Extern == "" || c.Extern == c.short) && len(l.Imports) > 0 && len(in.ImportsOf(l.Imports)) > 0 {
		return c.short // an import of all of a package may bind it
	}
	return ""
}

// receiver returns the bus that a method is called on, or nil.
func (l library) receiver(r *resolve.Resolver, c callee) *model.Type {
	if len(l.Types) == 0 {
		return nil
	} else if c.node.Kind != ir.Member {
		return l.busNamed(owner(l.member(c, c.node.File())))
	}
	for _, t := range c.Targets {
		if _, own := l.Declares(t.Decl); !own && t.Doubt == nil {
			return nil // the corpus's own method answers
		}
	}
	if t := l.busOf(r, r.Value(c.node.Kids[0])); t != nil {
		return t
	}
	if member, ok := l.Member(c.Extern); ok {
		return l.busNamed(owner(member))
	}
	return nil
}

// busOf returns the bus that a value may be, or nil.
func (l library) busOf(r *resolve.Resolver, of resolve.Value) *model.Type {
	if d := functionIn(of); d != nil {
		for _, decorator := range d.Annotations {
			if decorator.IsCall() {
				decorator = decorator.Kids[0]
			}
			if member, ok := l.Member(r.Value(decorator).Name); ok && l.Made(member) != nil {
				return l.busNamed(member)
			}
		}
	}
	for _, v := range of.Options() {
		for _, class := range r.AncestorsOf(v) {
			member, ok := l.Member(class.Name)
			if class.Decl != nil {
				if member, ok = l.Declares(class.Decl); !ok {
					member, ok = l.Member(class.Decl.Qualified)
				}
			}
			if member == "" {
				member = class.Name // the module itself is the class
			}
			if t := l.busNamed(member); ok && t != nil {
				return t
			}
		}
	}
	return nil
}

// functionIn returns the function that a value is or names, whatever a decorator made of it, or nil.
func functionIn(v resolve.Value) *ir.Decl {
	if d := v.Via.Decl; d != nil && d.Kind == ir.Function {
		return d
	} else if v.Kind == resolve.Func && v.Decl.Kind == ir.Function {
		return v.Decl
	}
	return nil
}

// owner returns a member's name without its last part.
func owner(member string) string {
	return strings.TrimRight(strings.TrimSuffix(member, ir.LastSegment(member)), ".:")
}

// busNamed returns the bus that a name stands for, or nil: "Bus", "newBus()" and "newBus().on()" are such names.
func (l library) busNamed(member string) *model.Type {
	fault.Bound()
	name, called := strings.CutSuffix(member, "()")
	if name == "" {
		return nil
	}
	t := l.Declared(name)
	if t == nil {
		t = l.Made(name)
	}
	if t == nil && called {
		if before := l.busNamed(owner(name)); before != nil {
			for _, rule := range l.Rules {
				if rule.Gives != "" && rule.On.Has(before.Name) && rule.Call.Has(ir.LastSegment(name)) {
					if t = l.Types[rule.Gives]; t == nil {
						t = before
					}
				}
			}
		}
	}
	if t != nil {
		if _, isBus := t.Kind.(*Bus); isBus {
			return t
		}
	}
	return nil
}

// isOnOwnTrait reports whether a trait calls a method that it leaves to the class that uses it.
func isOnOwnTrait(c callee) bool {
	class := c.node.In.Class()
	return c.node.Kind == ir.Member && c.node.Kids[0].Kind == ir.This && class != nil && class.Kind == ir.Trait &&
		!slices.ContainsFunc(c.Targets, func(t resolve.Target) bool { return t.Doubt == nil })
}

// hasUnknownReceiver reports whether a method is called on something that may be any object, or any that fits an interface.
func hasUnknownReceiver(r *resolve.Resolver, c callee) bool {
	return c.node.Kind == ir.Member && slices.ContainsFunc(r.Value(c.node.Kids[0]).Options(), func(v resolve.Value) bool {
		return v.Kind == resolve.Unknown || v.Loose || v.Kind == resolve.Instance && (v.Decl.Kind == ir.Interface || !v.Decl.Kind.IsType())
	})
}
