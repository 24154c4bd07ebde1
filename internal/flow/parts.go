package flow

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
)

// How expressions and patterns hold their parts.

// sameItems links two containers that hold the same items, as a shallow copy and its original do.
func sameItems() link { return link{in: pathOf(element), at: pathOf(element)} }

// wholeOf returns the expression whose value is or holds that of n, and how; nil if none does. Calls are left to their summaries.
func wholeOf(n *ir.Node) (*ir.Node, link) {
	up := n.Up
	if up == nil {
		return nil, link{}
	}
	first, traits := up.Kids[0] == n, n.Traits()
	switch up.Kind {
	case ir.List, ir.Map:
		if n.Kind == ir.Pair || n.Kind == ir.Spread || n.Kind == ir.TypeArgs {
			return nil, link{}
		}
		if traits.SeveralResults && up.TypeArguments() == nil {
			return up, link{}
		}
		return up, link{in: pathOf(element)}
	case ir.Pair:
		if !first && up.Up != nil {
			if up.Up.Kind == ir.Map {
				return up.Up, link{in: pathOf(keyOf(up))}
			}
			return collectAround(up), link{in: pathOf(element)}
		}
	case ir.Spread:
		return up.Up, sameItems()
	case ir.Choice:
		if !first {
			return up, link{}
		}
	case ir.Cast:
		if first {
			return up, link{}
		}
	case ir.Binary:
		switch up.Text {
		case "||", "&&", "??":
			return up, link{}
		case "+", "*", "|":
			if traits.AugmentsInPlace || traits.CopiesArrays {
				return up, sameItems()
			}
		}
	case ir.Unary:
		switch up.Text {
		case "clone":
			return up, sameItems()
		case "<-":
			return up, link{at: pathOf(element)}
		case "!", "-", "+", "~", "^", "typeof", "void", "delete":
		default:
			return up, link{}
		}
	case ir.Other:
		if up.Text == "slice" && first && !traits.SharesSubslices {
			return up, sameItems()
		} else if up.Text == "slice" && first || up.Text != "slice" && up.Text != "format" && n == up.Kids[len(up.Kids)-1] {
			return up, link{}
		}
	case ir.Each, ir.If, ir.Block:
		if bodies(n) == nil && n.Kind != ir.Pair && slices.Contains(bodies(up), n) {
			return collectAround(n), link{in: pathOf(element)}
		}
	case ir.Case:
		if !first {
			return up.Up, link{}
		}
	}
	return nil, link{}
}

// collectAround returns the comprehension whose element n is, or nil.
func collectAround(n *ir.Node) *ir.Node {
	for n = n.Up; n != nil && bodies(n) != nil; {
		n = n.Up
	}
	if n != nil && n.Kind == ir.Collect {
		return n
	}
	return nil
}

// keyOf returns the step to the value of a Pair.
func keyOf(pair *ir.Node) string {
	if key := pair.Kids[0]; key.Kind == ir.String && !pair.Traits().CopiesArrays {
		return key.Text
	}
	return element
}

// pathTo returns the part of a value that one target of a pattern takes.
func pathTo(target, pattern *ir.Node) path {
	var steps []string
	for n := target; n != pattern; n = n.Up {
		switch up := n.Up; {
		case up.Kind == ir.Pair:
			steps = append(steps, keyOf(up))
		case n.Kind == ir.Pair:
		case up.Kind == ir.Map || up.Kind == ir.List && !n.Traits().SeveralResults:
			steps = append(steps, element)
		}
	}
	slices.Reverse(steps)
	return pathOf(steps...)
}

// restPath returns where a target holds what it takes: in its items, if it collects the rest of a pattern.
func restPath(target *ir.Node) path {
	if target.Up != nil && target.Up.Kind == ir.Spread {
		return pathOf(element)
	}
	return path{}
}

// selectionOf returns the part of a variable that a read goes on to, as b and c in a.b.c.f().
func selectionOf(read *ir.Node) (p path) {
	for up := read.Up; up != nil && (up.Kind == ir.Member || up.Kind == ir.Index) && up.Kids[0] == read; read, up = up, up.Up {
		if up.Up != nil && up.Up.IsCall() && up.Up.Kids[0] == up {
			break
		}
		p, _ = p.then([]string{stepOf(up)})
	}
	return p
}

func isRemoval(n *ir.Node) bool {
	return n != nil && (n.Kind == ir.Unary && n.Text == "delete" || n.Kind == ir.Other && (n.Text == "del" || n.Text == "unset"))
}

// consumes reports whether a node that is given an iterator may take items from it.
func consumes(n *ir.Node) bool {
	return n.Kind == ir.Each || n.Kind == ir.Spread || n.IsCall() || n.Kind == ir.Binary && n.Text == "in" || n.Kind == ir.Assign && n.Kids[0].Kind == ir.List
}

// eachHandler visits the handlers of the try statements around a node.
func eachHandler(n *ir.Node, visit func(*ir.Node)) {
	for ; n.Up != nil; n = n.Up {
		if up := n.Up; up.Kind == ir.Try && up.Kids[0] == n {
			for _, handler := range up.Kids[1 : len(up.Kids)-1] {
				visit(handler)
			}
		}
	}
}
