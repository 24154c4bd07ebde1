package python

import (
	"strconv"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// subject makes a new node for the value that a pattern is matched against.
type subject func() *ir.Node

// match lowers a match statement to a chain of conditions, so that class patterns narrow as isinstance does.
func (l *lowerer) match(n cst.Node) *ir.Node {
	mark := l.Height()
	of := l.matched(n)
	var last *ir.Node
	for arm := range n.Field("body").Children() {
		test := l.armTest(arm, of)
		if guard := arm.Field("guard"); guard.Exists() {
			test = l.both(test, l.expression(guard.Child(0)))
		}
		next := l.guarded(arm.Field("consequence"))
		if test != nil {
			next = l.Make(ir.If, arm, "", test, next, nil)
			next.End = l.At(n).End
		}
		if last == nil {
			l.Push(next)
		} else {
			last.Kids[2] = next
		}
		if last = next; test == nil {
			last = nil
		}
	}
	return l.Pop(ir.Block, l.At(n), "", mark)
}

// matched returns a match's subject. Unless that is a name, it pushes the statement that computes it.
func (l *lowerer) matched(n cst.Node) subject {
	first, several := n.Field("subject"), n.Has(",")
	at := l.At(first)
	if first.Kind() == "identifier" && !several {
		return func() *ir.Node { return l.use(first.Text(), at) }
	}
	var parts []*ir.Node
	for child := range n.Children() {
		if child.Role() == "subject" {
			parts = append(parts, l.expression(child))
		}
	}
	if several || len(parts) != 1 {
		parts = []*ir.Node{l.Node(ir.List, at, "", parts...).With(Tuple)}
	}
	v := l.local("match " + strconv.Itoa(l.frame.conditions))
	l.Push(l.Node(ir.Assign, at, "", l.Var(v, at).With(ir.Implicit), parts[0]))
	return func() *ir.Node { return l.Var(v, at).With(ir.Implicit) }
}

func (l *lowerer) armTest(arm cst.Node, of subject) *ir.Node {
	if arm.Has(",") {
		return l.sequenceTest(arm, of)
	}
	return l.test(arm.Find("case_pattern"), of)
}

// both joins two conditions, either of which may be nil for one that always holds.
func (l *lowerer) both(a, b *ir.Node) *ir.Node {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return l.Node(ir.Binary, ir.Span{Line: a.Line, Pos: min(a.Pos, b.Pos), End: max(a.End, b.End)}, "&&", a, b)
}

// test returns the condition under which a pattern matches, or nil if it always does and binds nothing.
func (l *lowerer) test(n cst.Node, of subject) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "":
		return nil
	case "case_pattern":
		if n.Has("-") {
			return l.Make(ir.Binary, n, "==", of(), l.Make(ir.Unary, n, "-", l.expression(n.Child(0))))
		}
		return l.test(n.Child(0), of)
	case "as_pattern":
		return l.both(l.test(n.Child(0), of), l.capture(n.Child(1), of()))
	case "union_pattern":
		return l.unionTest(n, of)
	case "class_pattern":
		return l.classTest(n, of)
	case "tuple_pattern", "list_pattern":
		if n.Kind() == "tuple_pattern" && !n.Has(",") && n.Child(0).Exists() {
			return l.test(n.Child(0), of)
		}
		return l.sequenceTest(n, of)
	case "dict_pattern":
		return l.mappingTest(n, of)
	case "splat_pattern":
		return l.capture(n.Child(0), l.Make(ir.Other, n, "rest", of()))
	case "dotted_name":
		if !n.Child(1).Exists() {
			return l.capture(n.Child(0), of())
		}
	}
	return l.Make(ir.Binary, n, "==", of(), l.expression(n))
}

func (l *lowerer) capture(name cst.Node, value *ir.Node) *ir.Node {
	if !name.Exists() {
		return nil
	}
	return l.Make(ir.Other, name, "capture", l.Make(ir.Assign, name, "", l.written(name, name), value))
}

func (l *lowerer) unionTest(n cst.Node, of subject) (test *ir.Node) {
	for option := range n.Children() {
		next := l.test(option, of)
		if n.Has("-") || n.Has("_") { // these tokens belong to no option
			next = l.Make(ir.Other, option, "pattern", next)
		}
		if test != nil {
			next = l.Make(ir.Binary, n, "||", test, next)
		}
		test = next
	}
	return test
}

func (l *lowerer) classTest(n cst.Node, of subject) *ir.Node {
	test := l.Make(ir.Is, n, "", of(), l.classes(n.Child(0)))
	for part := range n.Children() {
		if part.Kind() != "case_pattern" {
			continue
		}
		// In `A(x=B() as y)` the grammar puts the "as" around the keyword.
		inner, alias := part.Child(0), cst.Node{}
		if inner.Kind() == "as_pattern" && inner.Child(0).Child(0).Kind() == "keyword_pattern" {
			inner, alias = inner.Child(0).Child(0), inner.Child(1)
		}
		if inner.Kind() != "keyword_pattern" {
			test = l.both(test, l.test(part, func() *ir.Node { return l.Make(ir.Other, part, "positional", of()) }))
			continue
		}
		attribute := func() *ir.Node { return l.Make(ir.Member, inner, inner.Child(0).Text(), of()) }
		test = l.both(l.both(test, l.test(inner.Child(1), attribute)), l.capture(alias, attribute()))
	}
	return test
}

func (l *lowerer) sequenceTest(n cst.Node, of subject) *ir.Node {
	test, i := l.Make(ir.Other, n, "sequence", of()), 0
	for item := range n.Children() {
		switch {
		case item.Kind() != "case_pattern":
		case item.Child(0).Kind() == "splat_pattern":
			test, i = l.both(test, l.test(item, of)), -1
		case i < 0:
			test = l.both(test, l.test(item, func() *ir.Node { return l.Make(ir.Index, item, "", of(), l.Make(ir.Other, item, "position")) }))
		default:
			position := strconv.Itoa(i)
			test = l.both(test, l.test(item, func() *ir.Node { return l.Make(ir.Index, item, "", of(), l.Make(ir.Number, item, position)) }))
			i++
		}
	}
	return test
}

func (l *lowerer) mappingTest(n cst.Node, of subject) *ir.Node {
	test := l.Make(ir.Other, n, "mapping", of())
	var key cst.Node
	for item := range n.Children() {
		switch item.Role() {
		case "key":
			key = item
		case "value":
			test = l.both(test, l.test(item, func() *ir.Node { return l.Make(ir.Index, item, "", of(), l.expression(key)) }))
		default:
			test = l.both(test, l.test(item, of))
		}
	}
	return test
}
