package flow

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// deepestChange is the number of calls through which a value is followed. A call below them counts as one without a model.
const deepestChange = 3

// The subjects of a summary, beside the parameters, which go by their positions.
const (
	theReceiver = -1 - iota
	theResult
)

type summaryOf struct {
	fn               *ir.Decl
	subject, nesting int
}

// summary returns what a function does with one parameter or its receiver, or where its result comes from.
func (c *code) summary(fn *ir.Decl, subject int) *sharing {
	fault.Bound()
	return c.summaries.Get(summaryOf{fn, subject, c.nesting}, func() *sharing {
		c.nesting++
		defer func() { c.nesting-- }()
		return c.search(fn, func(s *search) {
			switch subject {
			case theResult:
				s.results(fn, alias{origin: true})
			case theReceiver:
				for _, use := range s.file(fn.File.Path).free[freeName{fn, ir.This, ""}] {
					s.use(use, alias{own: true})
				}
			default:
				p := &fn.Params[subject]
				if field := promotedTo(p, fn); field != nil {
					s.exits = append(s.exits, name{&ir.Node{Kind: ir.This, In: fn}, alias{in: pathOf(field.Name)}})
				}
				if p.Target.Kind == ir.Var && (p.Flags&ir.ByRef != 0 || !isScalar(p.Target)) {
					s.reads(p.Target, alias{own: true, reference: p.Flags&ir.ByRef != 0})
				} else if p.Target.Kind != ir.Var {
					s.bind(p.Target, p.Target, alias{})
				}
			}
		})
	})
}

// results goes back from a function's result to the expressions that give it.
func (s *search) results(fn *ir.Decl, a alias) {
	fault.Bound()
	fn.Body.Walk(func(n *ir.Node) bool {
		if isResult(n) && len(n.Kids) > 0 {
			s.backAcross(n.Kids[0], a, resultLink(n).reversed())
		}
		return true
	})
}

// resultLink links a function's result to the value of one of its return or yield statements.
func resultLink(n *ir.Node) link {
	if n.Text == "yield" {
		return link{in: pathOf(element)}
	}
	return link{}
}

// returned follows a value out of the function that returns it.
func (s *search) returned(by *ir.Node, a alias) {
	fault.Bound()
	a, _ = a.across(resultLink(by), by.Traits())
	if by.In == s.within {
		s.exits = append(s.exits, name{by, a})
		return
	}
	// A function that returns its own local is followed from the call. One that returns a variable from around it is not.
	if outer := by.In.Parent; by.In.IsSymbol() && (outer.Kind.IsType() || !s.seesOuter(by)) {
		return
	}
	for _, site := range s.callsOf(by.In) {
		if site.node.File() != by.File() {
			continue
		}
		if s.forward(site.node, a); !s.runs(site.node, by.In) {
			s.forward(site.node, a.inside(element, by.Traits()))
		}
	}
}

// seesOuter reports whether the search has met a variable that is declared around the function of a node.
func (s *search) seesOuter(n *ir.Node) bool {
	return slices.ContainsFunc(s.names, func(met name) bool {
		return met.node.Kind == ir.Var && met.node.In == n.In && met.node.Variable().Owner != n.In
	})
}

// outOfParameter goes back from a parameter: out of the summary, or from a closure to what it is called with.
func (s *search) outOfParameter(pattern *ir.Node, a alias, l link) {
	fault.Bound()
	fn := pattern.In
	i := fn.ParamIndex(pattern)
	a, ok := a.across(l, pattern.Traits())
	switch {
	case i < 0 || !ok:
	case fn == s.within:
		s.exits = append(s.exits, name{pattern, a})
	case !fn.IsSymbol():
		for _, site := range s.callsOf(fn) {
			for _, part := range s.bindings(site.node, fn)[i] {
				if s.back(unwrapped(part), a); !s.runs(site.node, fn) {
					s.back(unwrapped(part), a.inside(element, part.Traits()))
				}
			}
		}
	}
}

func unwrapped(arg *ir.Node) *ir.Node {
	if arg.Kind == ir.Named || arg.Kind == ir.Spread {
		return arg.Kids[0]
	}
	return arg
}

// argumentLink links a parameter to one of the arguments that go to it.
func argumentLink(p *ir.Param, arg *ir.Node) (l link) {
	if arg.Kind == ir.Spread {
		l.at = pathOf(element)
	}
	if p.Flags&(ir.Variadic|ir.Keywords) != 0 {
		l.in = pathOf(element)
	}
	return l
}

// followed returns a call's destination as far as the search may still go down.
// A value that has escaped is not followed into callees.
func (s *search) followed(call *ir.Node, a alias) destination {
	to := s.destinationOf(call)
	if (s.nesting >= deepestChange || a.escape != nil) && len(to.callees) > 0 {
		return destination{opaque: true}
	}
	return to
}

// intoCall follows an argument or a receiver into a call.
func (s *search) intoCall(call, part *ir.Node, a alias) {
	fault.Bound()
	to, isReceiver := s.followed(call, a), slices.Contains(receiverOf(call), part)
	for _, callee := range to.callees {
		if isReceiver {
			s.apply(call, part, callee, theReceiver, a)
		}
		for i, args := range s.bindings(call, callee.decl) {
			p := &callee.decl.Params[i]
			at := slices.IndexFunc(args, func(arg *ir.Node) bool { return unwrapped(arg) == part })
			if at < 0 || p.Target == nil {
				continue
			}
			l := argumentLink(p, args[at])
			if b, ok := a.via(l.at, l.in, call.Traits()); ok && isReceiver && (!call.Traits().CopiesStructs || !s.isStruct(p.Target)) {
				s.apply(call, part, callee, i, b)
			} else if ok {
				s.apply(call, part, callee, i, s.passed(b, part, p))
			}
		}
	}
	if to.opaque {
		s.intoLibrary(call, part, to, a)
	}
	s.intoCallbacks(call, part, a)
}

// passed is assigned for an argument. A struct whose address is taken for a method is not copied.
func (s *search) passed(a alias, arg *ir.Node, p *ir.Param) alias {
	if arg.Traits().CopiesStructs {
		arg = p.Target
	}
	return s.assigned(a, arg, p.Target)
}

// intoCallbacks follows a value, and its items, into the parameters of the functions that a call is handed with it.
func (s *search) intoCallbacks(call, part *ir.Node, a alias) {
	fault.Bound()
	for _, arg := range call.Args() {
		if unwrapped(arg) == part {
			continue
		}
		for _, fn := range s.functionsIn(arg) {
			for _, l := range callbackLinks(call, part) {
				b, ok := a.across(l, call.Traits())
				for i := 0; ok && i < len(fn.Params); i++ {
					switch target := fn.Params[i].Target; {
					case target == nil:
					case !fn.IsSymbol():
						s.bind(target, part, b)
					case s.nesting < deepestChange:
						s.apply(call, part, callee{fn, viaValue}, i, s.assigned(b, part, target))
					}
				}
			}
		}
	}
}

// apply carries a callee's summary over to a call, at which part goes to the subject.
func (s *search) apply(call, part *ir.Node, to callee, subject int, a alias) {
	fault.Bound()
	found := s.summary(to.decl, subject)
	onReceiver := subject == theReceiver || to.decl.Params[subject].Flags&ir.Receiver != 0
	for i := 0; i < len(found.changes) && !s.wholeOnly; i++ {
		inner := &found.changes[i]
		if onReceiver && inner.by.IsCall() && (inner.object.length == 0 && inner.inner == nil || a.own && (inner.inner != nil || inner.escape != nil)) {
			continue // what a method has others do to its receiver is left to the fields
		}
		if (!a.own || inner.doubt == viaAlias) && !s.spend(call) {
			continue
		}
		outer := *inner
		outer.by, outer.target, outer.callee, outer.inner = call, part, to, inner
		s.note(a, outer)
	}
	s.leaveBy(call, to.decl, found.exits, a)
}

// leaveBy goes on at a call from the exits of its callee's summary.
func (s *search) leaveBy(call *ir.Node, fn *ir.Decl, exits []name, a alias) {
	fault.Bound()
	for _, exit := range exits {
		if s.overflow != nil {
			return
		}
		b, ok := a.across(exit.alias, call.Traits())
		if exit.escape != nil && a.escape == nil {
			b.escape = call
		}
		i := fn.ParamIndex(exit.node)
		switch {
		case !ok:
		case isResult(exit.node):
			s.forward(call, b)
		case exit.node.Kind == ir.This || i >= 0 && fn.Params[i].Flags&ir.Receiver != 0:
			if fn.Kind == ir.Constructor && (call.Kind == ir.New || call.ShortName() != fn.Name) {
				s.forward(call, b)
			} else if receiver := receiverOf(call); receiver != nil {
				s.back(receiver[0], b)
			}
		case i >= 0:
			for _, arg := range s.bindings(call, fn)[i] {
				s.backAcross(unwrapped(arg), b, argumentLink(&fn.Params[i], arg).reversed())
			}
		case exit.node.Kind == ir.Var && isTarget(exit.node):
			s.reads(exit.node, b)
		default:
			s.back(exit.node, b)
		}
	}
}

// outOfCall goes back from a call's result to the arguments, receiver and outer variables that it may share with.
func (s *search) outOfCall(call *ir.Node, a alias) {
	fault.Bound()
	to := s.followed(call, a)
	for _, callee := range to.callees {
		if callee.decl.Kind == ir.Constructor {
			s.outOfConstructor(call, callee.decl, a)
			continue
		}
		if isScalarType(callee.decl.Type) {
			continue
		}
		exits := slices.DeleteFunc(slices.Clone(s.summary(callee.decl, theResult).exits), func(exit name) bool { return isResult(exit.node) })
		s.leaveBy(call, callee.decl, exits, a)
	}
	if to.opaque {
		s.outOfLibrary(call, a)
	}
}

// outOfConstructor goes back from a new object to the arguments that its constructor keeps.
func (s *search) outOfConstructor(call *ir.Node, fn *ir.Decl, a alias) {
	fault.Bound()
	for i, args := range s.bindings(call, fn) {
		if p := &fn.Params[i]; p.Target == nil || p.Flags&ir.Receiver != 0 {
			continue
		}
		for _, exit := range s.summary(fn, i).exits {
			if exit.node.Kind == ir.This || isReceiver(exit.node) {
				for _, arg := range args {
					s.backAcross(unwrapped(arg), a, exit.reversed())
				}
			}
		}
	}
}

// promotedTo returns the field that a constructor's parameter declares, or nil.
func promotedTo(p *ir.Param, fn *ir.Decl) *ir.Decl {
	if fn.Kind == ir.Constructor {
		for _, field := range fn.Parent.Members {
			if field.Kind == ir.Field && promotedFrom(field) == p.Target {
				return field
			}
		}
	}
	return nil
}
