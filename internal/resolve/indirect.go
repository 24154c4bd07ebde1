package resolve

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

// Callable returns the function that runs when an expression is handed to something that calls it.
func (r *Resolver) Callable(n *ir.Node) Value {
	if own := r.Rules(n.File()).Callable; own != nil {
		return own(r, n, r.Value(n))
	}
	return r.Value(n)
}

// Callback says where the call of a function goes that is handed over at a node, for other code to call.
func (r *Resolver) Callback(at *ir.Node, callable Value, why *graph.Doubt) (c Callee) {
	for _, option := range callable.Options() {
		functions := []Value{option}
		if option.Kind == Overloads {
			functions = option.Args
		}
		for _, fn := range functions {
			switch {
			case fn.Kind == Extern && !fn.Loose:
				c.Extern = fn.Name
			case fn.Kind != Func:
				c.Open = c.Open || fn.Kind != Void
			case fn.Decl.IsSymbol() && !r.answersForMissing(fn.Decl):
				c.Targets = append(c.Targets, Target{fn.Decl, why.Weaker(fn.Doubt)})
				c.Virtual = c.Virtual || fn.On != nil && !fn.Exact && fn.Decl.Kind != ir.Constructor
			case fn.Decl.Symbol() != at.In.Symbol() || fn.Decl.Body == nil:
				c.Open = true
			}
		}
	}
	return c
}

func (r *Resolver) answersForMissing(d *ir.Decl) bool {
	return slices.ContainsFunc(r.Rules(d.File).CatchAlls, func(name string) bool { return strings.EqualFold(name, d.Name) })
}

// Indirect adds the edges of a call that another brings about. It is no call site of its own.
func (e *Emitter) Indirect(at *ir.Node, name string, c Callee) {
	if len(c.Targets) > 0 || c.Open || c.Extern != "" {
		e.call(at, name, c)
	}
}

// Unresolved adds an unresolved call of a name, unless the line has one.
func (e *Emitter) Unresolved(at *ir.Node, name string) {
	if !slices.ContainsFunc(e.edges, func(edge graph.Edge) bool { return edge.Line == at.Line && edge.Name == name && edge.Unresolved() }) {
		e.call(at, name, Callee{Open: true})
	}
}

// Publish records that the code at a node, a call of some name, runs the subscribers of a topic.
func (e *Emitter) Publish(at *ir.Node, name, topic string, why *graph.Doubt) {
	e.edges = append(e.edges, graph.Edge{Kind: graph.Publishes, Line: at.Line, From: e.idOf(at.In), Name: name, Extern: topic, Doubt: why})
}

// Subscribe records that the code at a node has a callee run when a topic is published.
func (e *Emitter) Subscribe(at *ir.Node, topic string, c Callee) {
	half := graph.Edge{Kind: graph.Subscribes, Line: at.Line, From: e.idOf(at.In), Extern: topic}
	if c.Open {
		e.edges = append(e.edges, half)
	}
	for _, to := range c.Targets {
		if !to.Decl.File.Library {
			half.To, half.Name, half.Virtual, half.Doubt = e.idOf(to.Decl), to.Decl.Name, c.Virtual, e.doubt(at.In, at.Line, to)
			e.edges = append(e.edges, half)
		}
	}
}
