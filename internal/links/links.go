// Package links follows the calls that a library makes between two parts of the corpus: one publishes under a key,
// and the library runs whatever has subscribed to that key. Hooks, events, signals and jobs all work so.
//
//	rules:
//	  - {on: bus, call: emit, do: publish, with: {key: 0}}
//	  - {on: bus, call: on, do: subscribe, with: {key: 0, target: 1}}
//	  - {annotation: Listen, do: subscribe, with: {key: 0}}
//
// Each file records only its own publishers and subscribers, and internal/graph joins them when it is asked.
// The package imports internal/fault, graph, ir, model and resolve. Every edge is derived, and a key that is not
// known is recorded as computed, so that it shows as a residual on the subscribers that it may reach.
package links

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Engine is how the resolver runs the rules of this package.
var Engine = &resolve.Library{Call: onCall, Edges: onAnnotations}

// Link holds what both verbs take.
type Link struct {
	Channel string    `yaml:"channel" doc:"a word that keeps these keys apart from others; by default, the model's name"`
	Key     model.Arg `yaml:"key" doc:"the key, or a list of keys: a string, a constant, a class or an object of one. Without it, the key is a method's receiver, or the type of an annotated function's first parameter"`
	Reason  string    `yaml:"reason" doc:"what an edge gives as its reason"`
}

// Validate refuses a channel that is no plain word.
func (l *Link) Validate() error {
	if strings.ContainsAny(l.Channel, " ="+graph.Computed) {
		return errors.New("a channel is one plain word, such as orders")
	}
	return nil
}

// Publish is the verb for a call that has the subscribers of a key run.
type Publish struct {
	Link  `yaml:",inline"`
	Runs  model.Words `yaml:"runs" doc:"for a message that handles itself, as a job does: its methods, of which the first that exists is run"`
	Makes bool        `yaml:"makes" doc:"the call also makes an object of the key's class"`
}

// Subscribe is the verb for a call or annotation that asks for code to be run when a key is published.
type Subscribe struct {
	Link   `yaml:",inline"`
	Target model.Arg   `yaml:"target" doc:"the function to run, or a list of them. Without it, the one that is annotated or decorated"`
	Runs   model.Words `yaml:"runs" doc:"for a target that is a class or an object: its methods, of which the first that exists is run"`
}

// Bus is the kind of a type whose methods publish and subscribe.
type Bus struct{}

func init() {
	model.Verb[Publish]("publish", "runs whatever has subscribed to a key. An object also reaches the subscribers of its supertypes")
	model.Verb[Subscribe]("subscribe", "has a function run whenever a key is published")
	model.Kind[Bus]("bus", "an event bus, queue or dispatcher: a type whose methods publish and subscribe")
}

// linkOf returns what a rule of this package says, or nil for another engine's.
func linkOf(rule *model.Rule) *Link {
	switch action := rule.Action.(type) {
	case *Publish:
		return &action.Link
	case *Subscribe:
		return &action.Link
	case *Enter:
		return &action.link
	default:
		return nil
	}
}

// site is a call or annotation that a rule applies to.
type site struct {
	r       *resolve.Resolver
	out     *resolve.Emitter
	node    *ir.Node
	library library
	rule    *model.Rule
	// doubt is set when it is not sure that the rule applies.
	doubt *graph.Doubt
}

func (s *site) apply() {
	switch action := s.rule.Action.(type) {
	case *Publish:
		s.publish(action)
	case *Subscribe:
		s.subscribe(action)
	case *Enter:
		s.enter(action)
	}
}

// why returns the doubt of an edge that the rule gives.
func (s *site) why(otherwise string, grade graph.Grade) *graph.Doubt {
	m := s.rule.Model
	return (&graph.Doubt{Reason: cmp.Or(linkOf(s.rule).Reason, otherwise+" "+m.Name), Confidence: float64(grade), Model: m.File}).Weaker(s.doubt)
}

func (s *site) topic(key string) string {
	return graph.Topic(cmp.Or(linkOf(s.rule).Channel, strings.ReplaceAll(s.rule.Model.Name, " ", "-")), key)
}

// inLibrary reports whether the site lies in the library's own code.
func (s *site) inLibrary() bool { return s.library.Files.Has(s.node.File().Path) }

// annotated returns the declaration that the site is an annotation of, or nil.
func (s *site) annotated() *ir.Decl {
	if slices.Contains(s.node.In.Annotations, s.node) {
		return s.node.In
	}
	return nil
}

func (s *site) publish(p *Publish) {
	for _, k := range s.keys(&p.Link) {
		for _, name := range s.published(k) {
			s.out.Publish(k.at, s.node.ShortName(), s.topic(name), s.why("published through", graph.Usual).Weaker(k.value.Doubt))
		}
		if len(p.Runs) > 0 {
			s.runMessage(p, k.value)
		}
	}
}

// runMessage adds the calls of a message's own methods.
func (s *site) runMessage(p *Publish, message resolve.Value) {
	why := s.why("run by", graph.VeryLikely)
	for _, v := range message.Options() {
		if v.Kind == resolve.Class && p.Makes {
			if made := s.r.Constructor(v); made.Kind == resolve.Func {
				s.out.Indirect(s.node, made.Decl.Name, s.r.Callback(s.node, made, why))
			}
		}
		if method := s.method(v, p.Runs); method.Kind == resolve.Func {
			s.out.Indirect(s.node, method.Decl.Name, s.r.Callback(s.node, method, why))
		} else if (v.Kind == resolve.Unknown || v.Loose) && s.doubt != onUnknown {
			s.out.Indirect(s.node, p.Runs[0], resolve.Callee{Open: true})
		}
	}
}

// method returns the first of some methods that a class or object of the corpus has, or an unknown value.
func (s *site) method(of resolve.Value, names model.Words) resolve.Value {
	if of.Kind != resolve.Class && of.Kind != resolve.Instance {
		return resolve.Value{}
	}
	of.Kind = resolve.Instance
	for _, name := range names {
		if found := s.r.Member(of, resolve.Access{Name: name, Called: true}); found.Kind == resolve.Func && strings.EqualFold(found.Decl.Name, name) {
			return found
		}
	}
	return resolve.Value{}
}

func (s *site) subscribe(sub *Subscribe) {
	targets := s.targets(sub)
	for _, k := range s.keys(&sub.Link) {
		own, wider := s.subscribed(k)
		for _, target := range targets {
			target.Targets = slices.Clone(target.Targets)
			target.Doubt(k.value.Doubt)
			for _, name := range own {
				s.out.Subscribe(k.at, s.topic(name), target)
			}
			target.Doubt(ofSubclass)
			for _, name := range wider {
				s.out.Subscribe(k.at, s.topic(name), target)
			}
		}
	}
}

var (
	ofSubclass = graph.Possible.Because("what is published may be of the subclass that this subscribes to")
	inClosure  = graph.Probable.Because("a closure in this code subscribes to what is published")
)

// targets returns what a subscription has run. What is not known is Open.
func (s *site) targets(sub *Subscribe) (targets []resolve.Callee) {
	why := s.why("subscribed through", graph.Usual)
	resolved := func(v resolve.Value) resolve.Callee {
		var closures []resolve.Target
		c := s.r.Callback(s.node, s.r.Each(v, func(v resolve.Value) resolve.Value {
			if method := s.method(v, sub.Runs); method.Kind == resolve.Func {
				return method
			} else if v.Kind == resolve.Func && !v.Decl.IsSymbol() && v.Decl.Body != nil {
				closures = append(closures, resolve.Target{Decl: v.Decl.Symbol(), Doubt: why.Weaker(inClosure)})
				return resolve.Value{Kind: resolve.Void}
			}
			return v
		}), why)
		c.Targets = append(c.Targets, closures...)
		return c
	}
	nodes := sub.Target.Nodes(s.node)
	if d := s.annotated(); d != nil && len(nodes) == 0 {
		v := s.r.DefaultOfDecl(d)
		v.On, v.Exact = d.Class(), false
		return []resolve.Callee{resolved(v)}
	}
	for _, n := range nodes {
		items := []*ir.Node{n}
		if n.Kind == ir.List && !slices.ContainsFunc(n.Items(), func(item *ir.Node) bool { return item.Kind == ir.String }) {
			items = n.Items() // with a string, it may be an object and the name of its method
		}
		for _, item := range items {
			v := s.r.Value(item)
			if s.method(v, sub.Runs).Kind != resolve.Func {
				v = s.r.Callable(item)
			}
			c := resolved(v)
			if name := spelt(item); c.Open && name != "" {
				s.out.Unresolved(item, name)
			}
			targets = append(targets, c)
		}
	}
	if targets == nil {
		return []resolve.Callee{{Open: true}}
	}
	return targets
}

// spelt returns the name of the method that a target spells, or "".
func spelt(target *ir.Node) string {
	switch {
	case target.Kind == ir.Member:
		return target.Text
	case target.Kind == ir.List && len(target.Kids) == 2 && target.Kids[1].Kind == ir.String:
		return target.Kids[1].Text
	default:
		return ""
	}
}
