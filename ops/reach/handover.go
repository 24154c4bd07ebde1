package reach

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/links"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/routes"
)

// Outside code runs a hook, such as a serializer's validate_title or a Runnable's run, on behalf of whoever gave it the object or
// the class. No call leads from there to the hook, so these edges are made when they are asked for.

var (
	runsHook    = graph.Likely.Because("it makes or names a class whose member outside code then uses")
	mayRunHook  = graph.Possible.Because("it makes or names a class whose member outside code may use")
	byProtocol  = graph.Possible.Because("it makes an object whose special method outside code may call")
	servesHook  = graph.Likely.Because("the library uses this member of the class while it serves the route")
	relaysCall  = graph.Plausible.Because("it calls a method of this name on a library's object, which may be of this class")
	inheritHook = graph.Likely.Because("it inherits a member that outside code uses")
)

const handover = "handover"

// OnlyLists reports whether an edge is a file's naming of a class with a hook, as in a list of providers.
// Those who read the file's other values do not run the hook.
func OnlyLists(edge *graph.Edge) bool {
	return edge.Name == handover && edge.Kind == graph.Uses && edge.From.Local == 0
}

// Handovers lists, for a member that outside code may use, a derived edge from each place that makes or names its class.
func Handovers(e *ops.Env, id graph.ID) []*graph.Edge {
	s := e.Graph().Symbol(id)
	if s == nil || s.Kind != ir.Method && s.Kind != ir.Field || s.Flags&(ir.Private|ir.Documented) != 0 {
		return nil
	}
	f := newWayFinder(e)
	if why := f.asHook(s); why != nil {
		return append(f.handovers(s, why), f.relayed(s)...)
	}
	return nil
}

// relayed lists the calls of a hook's name on what a library gives, as auth()->attempt() is of a guard's. A common name counts for nothing.
func (f *wayFinder) relayed(s *graph.Symbol) (edges []*graph.Edge) {
	if s.Kind != ir.Method || s.Lang.Traits().Compiled {
		return nil
	}
	for _, call := range f.Graph().Loose(s.Name) {
		if call.Kind == graph.Calls && strings.Contains(call.Extern, "()") && f.Index.Manifest.Find(call.Path).Lang.Family() == s.Lang.Family() {
			edges = append(edges, &graph.Edge{Kind: graph.Calls, Path: call.Path, Line: call.Line, From: call.From, To: s.ID, Doubt: relaysCall, Through: call})
		}
	}
	if common := 5; len(edges) > common {
		return nil
	}
	return edges
}

// asHook says how sure it is that outside code uses a member, or returns nil. Where no model says what an outside base
// uses, that may be any member that no other class uses. A route's handler is left out: its routes say who runs it.
func (f *wayFinder) asHook(s *graph.Symbol) *graph.Doubt {
	bases, unmodelled := f.outsideBases(s), false
	var why *graph.Doubt
	for _, base := range bases {
		types := f.outside(s).BasesNamed(base.Extern)
		unmodelled = unmodelled || len(types) == 0
		for _, t := range types {
			if t.Kind.(*links.Base).Runs.Has(s.Name) {
				why = &graph.Doubt{Reason: runsHook.Reason, Confidence: runsHook.Confidence, Model: t.Model.File}
			}
		}
	}
	conventions := slices.DeleteFunc(f.conventions(s), func(c links.Convention) bool { return !c.Methods })
	switch {
	case why != nil:
	case s.Kind == ir.Field: // a setting, which only the base reads
		if len(bases) > 0 && !s.Lang.Traits().Compiled && len(f.Graph().Into(s.ID)) == 0 {
			why = mayRunHook
		}
	case slices.ContainsFunc(conventions, func(c links.Convention) bool { return !c.Maybe }), len(conventions) > 0 && !f.called(s):
		why = byProtocol
	case len(bases) > 0 && f.overridesOutside(s):
		why = runsHook
	case unmodelled && !f.calledByOthers(s), len(bases) > 0 && s.Flags&ir.Protected != 0 && !f.called(s):
		why = mayRunHook
	}
	if why == nil || len(f.RoutesTo(s)) > 0 {
		return nil
	}
	return why
}

// calledByOthers reports whether code outside a method's class calls it or reads it. A helper with an underscore counts as called.
func (f *wayFinder) calledByOthers(s *graph.Symbol) bool {
	return slices.ContainsFunc(slices.Concat(f.Graph().Callers(s.ID), f.Graph().Into(s.ID)), func(edge *graph.Edge) bool {
		return edge.Kind != graph.Overrides && (strings.HasPrefix(s.Name, "_") || !holds(s.Parent, edge.Path, int(edge.Line)))
	})
}

// handovers lists the edges to a member from the places that hand over its class, or an heir that does not override it.
func (f *wayFinder) handovers(member *graph.Symbol, why *graph.Doubt) (edges []*graph.Edge) {
	g, owner := f.Graph(), f.Graph().TypeOf(member)
	if owner == nil {
		return nil
	}
	var replaced []graph.ID
	for _, override := range f.Symbols(g.Below(member.ID, graph.Overrides)) {
		replaced = append(append(replaced, override.Parent.ID), g.Below(override.Parent.ID, graph.Extends)...)
	}
	add := func(from graph.ID, path string, line int32, doubt *graph.Doubt) {
		if from != member.ID {
			edges = append(edges, &graph.Edge{Kind: graph.Uses, Path: path, Line: line, From: from, To: member.ID, Name: handover, Doubt: doubt})
		}
	}
	for _, class := range append([]*graph.Symbol{owner}, f.Symbols(g.Below(owner.ID, graph.Extends))...) {
		if slices.Contains(replaced, class.ID) {
			continue
		}
		for _, handler := range append(f.OwnMembers(class), class) {
			if why != byProtocol && slices.ContainsFunc(f.routesThrough(handler.ID), func(r routes.Route) bool { return r.HandlerID == handler.ID }) {
				add(handler.ID, handler.Path, handler.Line, why.Weaker(servesHook))
			}
		}
		places := f.handingOver(class, why == byProtocol && !class.Lang.Traits().Embeds)
		for _, edge := range places {
			add(edge.From, edge.Path, edge.Line, why.Weaker(edge.Doubt))
		}
		switch {
		case len(places) > 0:
		case class.Nested || class.Flags&ir.Anonymous != 0:
			add(class.Parent.ID, class.Path, class.Line, why)
		case class != owner: // a test case or a command, which its library finds by itself
			add(class.ID, class.Path, class.Line, why.Weaker(inheritHook))
		}
	}
	return edges
}

// handingOver lists the edges that make an object of a class, or that name it from outside. Where
// types are declared, most names of a class are declarations, so they count only if nothing makes one.
func (f *wayFinder) handingOver(class *graph.Symbol, onlyMade bool) []*graph.Edge {
	var made, named []*graph.Edge
	for _, edge := range f.Graph().Into(class.ID) {
		switch {
		case edge.Kind == graph.Calls:
			made = append(made, edge)
		case edge.Kind == graph.Uses && !holds(class, edge.Path, int(edge.Line)):
			named = append(named, edge)
		}
	}
	for _, member := range f.OwnMembers(class) {
		if member.Kind == ir.Constructor {
			made = append(made, slices.DeleteFunc(slices.Clone(f.Graph().Callers(member.ID)), func(call *graph.Edge) bool {
				return !strings.EqualFold(call.Name, class.Name) && !holds(class, call.Path, int(call.Line)) // an heir's, which counts by itself
			})...)
		}
	}
	if onlyMade || len(made) > 0 && class.Lang.Traits().OwnConstructors {
		return made
	}
	return append(made, named...)
}
