package frameworks

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// What frameworks share that are read from declarations and chains of calls, without running them.

func doubted(reason string, confidence float64) *graph.Doubt {
	return &graph.Doubt{Reason: reason, Confidence: confidence}
}

// written returns a call, or an annotation with or without arguments, with its arguments evaluated on demand.
func written(s *wiring.Scan, n *ir.Node) *eval.Call {
	c := &eval.Call{Node: n, Name: n.ShortName()}
	if !n.IsCall() {
		return c
	}
	for _, arg := range n.Args() {
		switch arg.Kind {
		case ir.Named:
			c.Named = append(c.Named, eval.Entry{Key: eval.Str(arg.Text), Value: s.M.Value(arg.Kids[0])})
		case ir.Spread:
			list := s.M.Value(arg.Kids[0])
			if c.Args = append(c.Args, list.Items()...); list.Kind != eval.List || list.Open() {
				c.Args = append(c.Args, eval.Value{Node: arg})
			}
		default:
			v := s.M.Value(arg)
			if v.Node == nil {
				v.Node = arg
			}
			c.Args = append(c.Args, v)
		}
	}
	return c
}

// callsWithin lists the calls in a function and its closures: a receiver's first, then the call, then those in its arguments.
func callsWithin(d *ir.Decl) (calls []*ir.Node) {
	var visit func(n *ir.Node) bool
	visit = func(n *ir.Node) bool {
		fault.Bound()
		switch {
		case n.Kind == ir.Declared && n.Decl().Kind.IsCallable() && n.Decl().Body != nil:
			n.Decl().Body.Walk(visit)
		case n.Kind == ir.Call:
			n.Kids[0].Walk(visit)
			calls = append(calls, n)
			for _, arg := range n.Args() {
				arg.Walk(visit)
			}
			return false
		}
		return true
	}
	if d.Body != nil {
		d.Body.Walk(visit)
	}
	return calls
}

// chainedTo returns the call that is made on a call's result, or nil.
func chainedTo(call *ir.Node) *ir.Node {
	if member := call.Up; member != nil && member.Kind == ir.Member && member.Up != nil && member.Up.Kind == ir.Call && member.Up.Kids[0] == member {
		return member.Up
	}
	return nil
}

// isConditional reports whether a node lies in a branch or loop of its symbol's code.
func isConditional(n *ir.Node) bool {
	for n != nil {
		switch up := n.Up; {
		case up == nil && n.In.Kind == ir.Closure:
			n = n.In.Site
		case up != nil && up.Kids[0] != n && (up.Kind == ir.If || up.Kind == ir.Choice || up.Kind == ir.Case || up.Kind == ir.Catch ||
			up.Kind == ir.Loop || up.Kind == ir.Each || up.Kind == ir.Binary && wiring.Word("&& || ??", up.Text)):
			return true
		default:
			n = up
		}
	}
	return false
}

// calledBy returns the one function of the corpus that a call runs, or nil.
func calledBy(s *wiring.Scan, call *ir.Node) *ir.Decl {
	if targets := s.Callee(call).Targets; len(targets) == 1 && targets[0].Decl.Kind.IsCallable() && !targets[0].Decl.File.Library {
		s.DependOnBody(targets[0].Decl)
		return targets[0].Decl
	}
	return nil
}

// narrowed returns a layer for a route that it reaches so far: none, or a copy that may be uncertain.
func narrowed(l wiring.Layer, reach wiring.Reach) []*wiring.Layer {
	if reach == wiring.NoRequest {
		return nil
	}
	if reach == wiring.SomeRequests {
		l.Uncertain = "it covers only some of the route's requests"
	}
	return []*wiring.Layer{&l}
}

// methodsOf lists the methods that a class has or inherits, without those that are overridden.
func methodsOf(s *wiring.Scan, class *ir.Decl) (methods []*ir.Decl) {
	for _, ancestor := range s.Ancestors(class) {
		if ancestor.Decl == nil || ancestor.Decl.File.Library {
			continue
		}
		s.DependOn(ancestor.Decl.File)
		lower := methods
		for _, d := range ancestor.Decl.Members {
			if d.Kind == ir.Method && d.Body != nil && !slices.ContainsFunc(lower, func(have *ir.Decl) bool { return overrides(have, d) }) {
				methods = append(methods, d)
			}
		}
	}
	return methods
}

// overrides reports whether a method takes the place of one in a supertype.
func overrides(method, inherited *ir.Decl) bool {
	return method.Name == inherited.Name && (method.File.Lang != ir.Java || len(method.Params) == len(inherited.Params))
}
