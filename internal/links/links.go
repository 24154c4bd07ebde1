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
var Engine = &resolve.Library{Call: onCall, Edges: onDeclarations}

// Link holds what both verbs take.
type Link struct {
	Channel   string      `yaml:"channel" doc:"a word that keeps these keys apart from others; by default, the model's name"`
	Key       model.Arg   `yaml:"key" doc:"the key, or a list of keys: a string, a constant, a class or an object of one. Without it, the key is a method's receiver, or the type of an annotated function's first parameter"`
	Keys      model.Words `yaml:"keys" doc:"in place of key: keys that are always the same, such as the events that saving a row raises"`
	FirstWord bool        `yaml:"first_word" doc:"only the first word of a text is the key, as in a command line"`
	About     Subject     `yaml:"about" doc:"what the event is about, where a subscriber may ask for that too: an argument, or self for the receiver or the annotated class"`
	Sure      bool        `yaml:"sure" doc:"the method's name is common, so the rule does not apply to a receiver that is unknown"`
	Reason    string      `yaml:"reason" doc:"what an edge gives as its reason"`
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
	Each  model.Words `yaml:"each" doc:"the same, for methods that are all run. A star stands for any characters"`
	Makes bool        `yaml:"makes" doc:"the call also makes an object of the key's class"`
}

// Subscribe is the verb for a call or annotation that asks for code to be run when a key is published.
type Subscribe struct {
	Link   `yaml:",inline"`
	Target model.Arg   `yaml:"target" doc:"the function to run, or a list of them. Without it, the one that is annotated or decorated"`
	Runs   model.Words `yaml:"runs" doc:"for a target that is a class or an object: its methods, of which the first that exists is run"`
	Each   model.Words `yaml:"each" doc:"the same, for methods that are all run, if it has none of those. A star stands for any characters"`
	Method model.Arg   `yaml:"method" doc:"the name of the method to run, where the call gives it"`
	Within model.Words `yaml:"within" doc:"the annotations of the enclosing class from which key is read"`
	ByName bool        `yaml:"by_name" doc:"where no key is given, it is the function's full name"`
}

// Bus is the kind of a type whose methods publish and subscribe.
type Bus struct {
	Named      model.Arg   `yaml:"named" doc:"for one that is known by a name, as a queue is: where its constructor, or the annotation that injects it, takes the name. That is then the key of its methods"`
	InjectedBy model.Words `yaml:"injected_by" doc:"those annotations"`
}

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
	// on is the bus that the method is called on, if that is known.
	on *model.Type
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
	suffixes := s.publishedAbout(&p.Link)
	for _, k := range s.keys(&p.Link, nil) {
		if fn := s.ownFunction(k); fn.Kind == resolve.Func {
			s.out.Indirect(s.node, fn.Decl.Name, s.r.Callback(s.node, fn, s.why("run by", graph.Usual)))
			continue
		}
		for _, name := range s.published(k) {
			for _, suffix := range suffixes {
				s.out.Publish(k.at, s.node.ShortName(), s.topic(name+suffix), s.why("published through", graph.Usual).Weaker(k.value.Doubt))
			}
		}
		s.runMessage(p, k.value)
	}
}

// ownFunction returns the function that a key is, if a decorator made it a bus, as it does a task. Else the value is unknown.
func (s *site) ownFunction(k key) resolve.Value {
	if d := functionIn(k.value); d != nil && k.implied {
		return s.r.DefaultOfDecl(d)
	}
	return resolve.Value{}
}

// runMessage adds the calls of a message's own methods.
func (s *site) runMessage(p *Publish, message resolve.Value) {
	why, names := s.why("run by", graph.VeryLikely), slices.Concat(p.Runs, p.Each)
	for _, v := range message.Options() {
		if v.Kind == resolve.Class && p.Makes {
			if made := s.r.Constructor(v); made.Kind == resolve.Func {
				s.out.Indirect(s.node, made.Decl.Name, s.r.Callback(s.node, made, why))
			}
		}
		for _, method := range s.methods(v, p.Runs, p.Each) {
			s.out.Indirect(s.node, method.Decl.Name, s.r.Callback(s.node, method, why))
		}
		if (v.Kind == resolve.Unknown || v.Loose) && s.doubt != onUnknown && len(names) > 0 {
			s.out.Indirect(s.node, names[0], resolve.Callee{Open: true})
		}
	}
}

// methods returns what is run of a class or an object: the first method of some, or else all that fit some patterns.
func (s *site) methods(of resolve.Value, first, each model.Words) (found []resolve.Value) {
	if method := s.method(of, first); method.Kind == resolve.Func {
		return []resolve.Value{method}
	} else if !isMessage(of) {
		return nil
	}
	for _, d := range s.membersRun(of.Decl, each) {
		if method := s.method(of, model.Words{d.Name}); method.Kind == resolve.Func && !d.Is(ir.Private) {
			found = append(found, method)
		}
	}
	return found
}

// method returns the first of some methods that a class or object of the corpus has, or an unknown value.
func (s *site) method(of resolve.Value, names model.Words) resolve.Value {
	if of.Kind != resolve.Class && of.Kind != resolve.Instance {
		return resolve.Value{}
	}
	of.Kind = resolve.Instance
	for _, name := range names {
		found := s.r.Member(of, resolve.Access{Name: name, Called: true})
		if found.Kind == resolve.Overloads {
			found = found.Arg(0)
		}
		if found.Kind == resolve.Func && strings.EqualFold(found.Decl.Name, name) {
			return found
		}
	}
	return resolve.Value{}
}
