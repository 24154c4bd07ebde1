package links

import (
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Enter is the verb for a call or annotation that hands code to a library, which runs it with no publisher in the corpus.
type Enter struct {
	As     string      `yaml:"as" need:"yes" doc:"what the code is to the library, in one word: job, command, listener, hook. data_flow leads from a request_hook to every route"`
	Target model.Arg   `yaml:"target" doc:"the function, class or object, or a list of them. Without it, the one that is annotated or decorated"`
	Runs   model.Words `yaml:"runs" doc:"for a class or an object: the methods that are run, beside its constructor. A star stands for any characters"`
	Reason string      `yaml:"reason" doc:"what entered_by gives as its reason"`

	link Link
}

// Validate gives the rule the Link that every rule of this package has.
func (e *Enter) Validate() error {
	e.link.Reason = e.Reason
	return nil
}

// Base is the kind of an outside class or interface whose heirs a library runs.
type Base struct {
	As   string      `yaml:"as" doc:"what an heir is to the library, in one word: command, job, view. With it, the library also makes the objects"`
	Runs model.Words `yaml:"runs" doc:"all the methods of an heir that the library may run. A star stands for any characters"`
}

func init() {
	model.Verb[Enter]("enter", "hands code to the library, which runs it of its own accord: on a schedule, from a command line, as a hook")
	model.Kind[Base]("base", "a class or interface that the project extends, and some of whose methods the library calls")
}

// enter records what a site hands over, as subscriptions that nothing publishes to.
func (s *site) enter(e *Enter) {
	why := s.why("run by", graph.Usual)
	add := func(channel string, d *ir.Decl) {
		s.out.Subscribe(s.node, graph.Topic(channel, e.As), resolve.Callee{Targets: []resolve.Target{{Decl: d, Doubt: why}}})
	}
	var values []resolve.Value
	for _, n := range e.Target.Nodes(s.node) {
		items := []*ir.Node{n}
		if n.Kind == ir.List && spelt(n) == "" {
			items = n.Items()
		}
		for _, item := range items {
			v := s.r.Value(item)
			if !isMessage(v) {
				v = s.r.Callable(item)
			}
			values = append(values, v.Options()...)
		}
	}
	switch d := s.annotated(); {
	case values != nil:
	case d == nil && len(e.Target) == 0:
		add(graph.EnteredWithin, s.node.In.Symbol())
	case d != nil && d.Kind.IsType():
		values = []resolve.Value{{Kind: resolve.Class, Decl: d}}
	case d != nil:
		add(graph.Entered, d.Symbol())
	}
	for _, v := range values {
		switch {
		case isMessage(v):
			for _, d := range append(s.membersRun(v.Decl, e.Runs), v.Decl) {
				add(graph.Entered, d)
			}
		case v.Kind == resolve.Func && v.Decl.IsSymbol():
			add(graph.Entered, v.Decl)
		case v.Kind == resolve.Func:
			add(graph.EnteredWithin, v.Decl.Symbol())
		}
	}
}

// membersRun lists the methods of a class, inherited ones too, that fit some patterns.
func (s *site) membersRun(class *ir.Decl, runs model.Words) (found []*ir.Decl) {
	if len(runs) == 0 {
		return nil
	}
	for _, ancestor := range s.r.Ancestors(class) {
		if ancestor.Kind != resolve.Instance || ancestor.Decl.File.Library {
			continue
		}
		s.r.DependOnMembers(ancestor.Decl)
		for _, d := range ancestor.Decl.Members {
			if d.Kind == ir.Method && runs.Has(d.Name) && !slices.ContainsFunc(found, func(have *ir.Decl) bool { return have.Name == d.Name && have.Parent != d.Parent }) {
				found = append(found, d)
			}
		}
	}
	return found
}

// IsForClosure reports whether a subscription has a closure run, and not the symbol around it at which it ends.
func IsForClosure(half *graph.Edge) bool {
	return half.From == half.To && half.Doubt != nil && half.Doubt.Reason == inClosure.Reason
}
