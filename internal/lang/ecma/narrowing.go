package ecma

import (
	"slices"
	"sort"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Reaching definitions follow variables; the compiler also narrows property paths such as
// this.a.b. So a reference is narrowed by walking up from it to the conditions that hold there.

// reference identifies a variable or `this`, and the properties after it.
type reference struct {
	root  *ir.Variable
	names string
}

func pathOf(n *ir.Node) (reference, bool) {
	fault.Bound()
	switch {
	case n.Kind == ir.Var:
		return reference{root: n.Variable()}, true
	case n.Kind == ir.This:
		return reference{}, true
	case n.Kind == ir.Member:
		p, ok := pathOf(n.Kids[0])
		if ok {
			p.names += "." + n.Text
		}
		return p, ok
	case n.Kind == ir.Index && (n.Kids[1].Kind == ir.String || n.Kids[1].Kind == ir.Number || n.Kids[1].Kind == ir.Var):
		p, ok := pathOf(n.Kids[0])
		p.names += "[" + n.Kids[1].Text
		return p, ok
	default:
		return reference{}, false
	}
}

// samePath reports whether two expressions are the same reference.
func samePath(a, b *ir.Node) bool {
	fault.Bound()
	switch {
	case a.Kind != b.Kind || a.Text != b.Text:
		return false
	case a.Kind == ir.Var:
		return a.Variable() == b.Variable()
	case a.Kind == ir.Member:
		return samePath(a.Kids[0], b.Kids[0])
	case a.Kind == ir.Index:
		return samePath(a.Kids[0], b.Kids[0]) && samePath(a.Kids[1], b.Kids[1])
	default:
		return a.Kind == ir.This || a.Kind == ir.String || a.Kind == ir.Number
	}
}

// survey is what narrowing needs to know of one function, with those inside it.
type survey struct {
	// tested holds the references that some condition may narrow.
	tested map[reference]bool
	// writes are the targets of assignments.
	writes []*ir.Node
	// proving holds, for each block, the statements that can prove something to those after them.
	proving map[*ir.Node][]*ir.Node
}

type surveyOf struct{ function *ir.Decl }

// surveyed returns the survey of the outermost function around a node, or else of the declaration that holds it.
func surveyed(r *resolve.Resolver, n *ir.Node) *survey {
	unit := n.In
	for d := unit; d != nil; d = d.Parent {
		if d.Kind.IsCallable() {
			unit = d
		}
	}
	return resolve.Shared(r.Program, surveyOf{unit}, func() *survey {
		s := &survey{proving: map[*ir.Node][]*ir.Node{}}
		s.add(unit, unit.Kind.IsCallable())
		return s
	})
}

func (s *survey) add(d *ir.Decl, deep bool) {
	fault.Bound()
	if d.Body != nil {
		d.Body.Walk(s.visit)
	}
	for _, member := range d.Members {
		if deep {
			s.add(member, deep)
		}
	}
}

func (s *survey) visit(n *ir.Node) bool {
	if n.Up != nil && n.Up.Kind == ir.Block && (n.Kind == ir.If || n.Kind == ir.Call && isAssertion(n)) {
		s.proving[n.Up] = append(s.proving[n.Up], n)
	}
	switch n.Kind {
	case ir.If, ir.Choice, ir.Loop:
		s.condition(n.Kids[0])
	case ir.Switch:
		s.compared(n.Kids[0])
	case ir.Binary:
		if n.Text == "&&" || n.Text == "||" {
			s.condition(n.Kids[0])
		}
	case ir.Assign:
		n.Kids[0].EachTarget(func(target *ir.Node) { s.writes = append(s.writes, target) })
	case ir.Call:
		if isAssertion(n) {
			s.condition(n)
			s.condition(n.Kids[1])
		}
	}
	return true
}

func (s *survey) condition(n *ir.Node) {
	fault.Bound()
	switch n.Kind {
	case ir.Unary:
		s.condition(n.Kids[0])
	case ir.Is:
		s.note(n.Kids[0])
	case ir.Var:
		if test := aliasedCondition(n); test != nil {
			s.condition(test)
		}
	case ir.Call:
		for _, arg := range n.Args() {
			s.note(arg)
		}
		if n.Kids[0].Kind == ir.Member && len(n.Args()) == 0 {
			s.note(n.Kids[0].Kids[0])
		}
	case ir.Binary:
		for _, side := range n.Kids {
			switch n.Text {
			case "&&", "||":
				s.condition(side)
			case "in":
				s.note(side)
			case "==", "===", "!=", "!==":
				s.compared(side)
			}
		}
	}
}

// compared notes the subject of `typeof x` or `x.kind`.
func (s *survey) compared(n *ir.Node) {
	if n.Kind == ir.Unary || n.Kind == ir.Member {
		s.note(n.Kids[0])
	}
}

func (s *survey) note(n *ir.Node) {
	if p, ok := pathOf(n); ok {
		if s.tested == nil {
			s.tested = map[reference]bool{}
		}
		s.tested[p] = true
	}
}

// written reports whether a reference, or a part of the way to it, is assigned between two offsets.
func (s *survey) written(ref *ir.Node, from, to int32) bool {
	return slices.ContainsFunc(s.writes, func(target *ir.Node) bool {
		// The value is evaluated before the target is written.
		if binder, _ := target.Binder(); target.Pos < from || binder.End > to {
			return false
		}
		for part := ref; ; part = part.Kids[0] {
			if samePath(part, target) || part.Kind == ir.Index && samePath(part.Kids[1], target) {
				return true
			}
			if part.Kind != ir.Member && part.Kind != ir.Index {
				return false
			}
		}
	})
}

// fact is a condition that is known to have come out one way; or, as a Case, that its arm was entered.
type fact struct {
	test  *ir.Node
	holds bool
}

// narrowed returns the value of a reference, given the conditions that hold where it stands.
func narrowed(r *resolve.Resolver, ref *ir.Node, v resolve.Value) resolve.Value {
	if v.Kind == resolve.Module || v.Kind == resolve.Class || v.Kind == resolve.Func && v.Decl.Kind != ir.Shape || v.Exact || ref.In.File.Library {
		return v
	}
	s := surveyed(r, ref)
	if len(s.tested) == 0 {
		return v
	}
	if p, ok := pathOf(ref); !ok || !s.tested[p] {
		return v
	}
	via := v.Via
	for _, f := range slices.Backward(s.facts(ref)) {
		if !s.written(ref, f.test.Pos, ref.Pos) {
			v = assume(r, ref, v, f)
		}
	}
	v.Via = via
	return v
}

// facts lists the conditions that hold at a reference, the innermost first.
func (s *survey) facts(ref *ir.Node) (facts []fact) {
	for n := ref; ; n = n.Up {
		if n.Up == nil { // a closure keeps what is known of a variable that is never assigned again
			if n.In.Site == nil || ref.Kind != ir.Var || len(ref.Variable().Writes()) != 1 {
				return facts
			}
			if n = n.In.Site; n.Up == nil || !n.In.Kind.IsCallable() {
				return facts
			}
		}
		up := n.Up
		switch first := up.Kids[0]; {
		case up.Kind == ir.Block && up.In.Kind.IsCallable():
			proving := s.proving[up]
			facts = earlier(proving[:sort.Search(len(proving), func(i int) bool { return proving[i].Pos >= n.Pos })], facts)
		case n == first:
		case up.Kind == ir.If || up.Kind == ir.Choice:
			facts = append(facts, fact{first, n == up.Kids[1]})
		case up.Kind == ir.Binary && (up.Text == "&&" || up.Text == "||"):
			facts = append(facts, fact{first, up.Text == "&&"})
		case up.Kind == ir.Loop && !up.Is(ir.BodyFirst):
			facts = append(facts, fact{first, true})
		case up.Kind == ir.Case:
			facts = append(facts, fact{up, true})
		}
		if (up.Kind == ir.Loop || up.Kind == ir.Each) && s.written(ref, up.Pos, up.End) {
			return facts
		}
	}
}

// earlier appends what statements prove by having ended normally.
func earlier(statements []*ir.Node, facts []fact) []fact {
	fault.Bound()
	for _, s := range slices.Backward(statements) {
		switch {
		case s.Kind == ir.Call && isAssertion(s):
			facts = append(facts, fact{s, true})
		case s.Kind != ir.If:
		case leaves(s.Kids[1]):
			facts = append(earlier(s.Kids[2:], facts), fact{s.Kids[0], false})
		case leaves(s.Kids[2]):
			facts = append(facts, fact{s.Kids[0], true})
		}
	}
	return facts
}

// leaves reports whether control never reaches the end of a statement.
func leaves(n *ir.Node) bool {
	fault.Bound()
	switch n.Kind {
	case ir.Return, ir.Throw, ir.Break, ir.Continue:
		return true
	case ir.Block:
		return len(n.Kids) > 0 && leaves(n.Kids[len(n.Kids)-1])
	case ir.If:
		return leaves(n.Kids[1]) && leaves(n.Kids[2])
	default:
		return false
	}
}
