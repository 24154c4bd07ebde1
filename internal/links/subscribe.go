package links

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

var (
	ofSubclass = graph.Possible.Because("what is published may be of the subclass that this subscribes to")
	inClosure  = graph.Probable.Because("a closure in this code subscribes to what is published")
)

func (s *site) subscribe(sub *Subscribe) {
	for _, target := range s.targets(sub) {
		var handler *ir.Decl
		if target.Kind == resolve.Func {
			handler = target.Decl
		}
		s.listen(s.keys(&sub.Link, handler), target)
	}
}

// listen records that a function runs when one of some keys is published.
func (s *site) listen(keys []key, fn resolve.Value) {
	target, subjects := s.callee(fn), s.subscribedAbout(linkOf(s.rule))
	for _, k := range keys {
		own, wider := s.subscribed(k)
		for i, name := range slices.Concat(own, wider) {
			for _, subject := range subjects {
				c := target
				c.Targets = slices.Clone(c.Targets)
				c.Doubt(k.value.Doubt.Weaker(subject.doubt))
				if i >= len(own) {
					c.Doubt(ofSubclass)
				}
				s.out.Subscribe(k.at, s.topic(name+subject.suffix), c)
			}
		}
	}
}

// callee says where the call of a subscriber goes. A closure stands for the symbol that holds it, and what is not known is Open.
func (s *site) callee(fn resolve.Value) resolve.Callee {
	why := s.why("subscribed through", graph.Usual)
	if fn.Kind == resolve.Func && !fn.Decl.IsSymbol() && fn.Decl.Body != nil {
		return resolve.Callee{Targets: []resolve.Target{{Decl: fn.Decl.Symbol(), Doubt: why.Weaker(inClosure)}}}
	}
	return s.r.Callback(s.node, fn, why)
}

// targets returns the functions that a subscription has run. One that is not known is an unknown value.
func (s *site) targets(sub *Subscribe) (targets []resolve.Value) {
	runs := sub.Runs
	if name := sub.Method.Node(s.node); name != nil {
		runs = model.Words{textOf(s.r, name, 0)}
	}
	for _, n := range sub.Target.Nodes(s.node) {
		targets = append(targets, s.targetsIn(n, runs, sub.Each)...)
	}
	d, class := s.annotated(), s.node.In.Class()
	switch {
	case len(sub.Target.Nodes(s.node)) > 0:
		return targets
	case d != nil && !d.Kind.IsType():
		v := s.r.DefaultOfDecl(d)
		v.On, v.Exact = class, false
		return []resolve.Value{v}
	case class != nil && len(sub.Target) == 0 && len(runs)+len(sub.Each) > 0:
		return s.methods(resolve.InstanceOf(class), runs, sub.Each)
	default:
		return []resolve.Value{{}}
	}
}

// targetsIn returns the functions that an expression hands over.
func (s *site) targetsIn(n *ir.Node, runs, each model.Words) (targets []resolve.Value) {
	fault.Bound()
	// With a string, a list may be an object and the name of its method.
	if n.Kind == ir.List && !slices.ContainsFunc(n.Items(), func(item *ir.Node) bool { return item.Kind == ir.String }) {
		for _, item := range n.Items() {
			targets = append(targets, s.targetsIn(item, runs, each)...)
		}
		return targets
	}
	for _, v := range s.r.Value(n).Options() {
		targets = append(targets, s.methods(v, runs, each)...)
	}
	if targets != nil || len(each) > 0 && isMessage(s.r.Value(n)) {
		return targets
	}
	for _, v := range s.r.Callable(n).Options() {
		if n.Kind == ir.String && v.Kind != resolve.Func && len(runs) > 0 {
			v = resolve.Value{} // it names a class in a way that only the library reads
		}
		if name := spelt(n); name != "" && s.callee(v).Open {
			s.out.Unresolved(n, name)
		}
		targets = append(targets, v)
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
