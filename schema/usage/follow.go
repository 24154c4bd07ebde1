package usage

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// mostEnds bounds the places to which one literal is followed.
const mostEnds = 32

// whole returns the largest expression around n that only puts strings together.
func whole(n *ir.Node) *ir.Node {
	for up := n.Up; up != nil; n, up = up, up.Up {
		switch {
		case up.Kind == ir.Concat, up.Kind == ir.Cast, up.Kind == ir.Choice && up.Kids[0] != n,
			up.Kind == ir.Binary && (up.Text == "+" || up.Text == "%"),
			up.Kind == ir.Call && composes(up.ShortName()),
			up.Kind == ir.New && strings.HasPrefix(up.ShortName(), "StringBu"):
		case up.Kind == ir.Member && up.Up != nil && up.Up.Kind == ir.Call && up.Up.Kids[0] == up && composes(up.Text):
		case up.Kind == ir.List && joins(up.Up):
		default:
			return n
		}
	}
	return n
}

// composes reports whether libraries use this name for a function that makes a string of its receiver and arguments.
func composes(name string) bool {
	switch name {
	case "Sprintf", "sprintf", "vsprintf", "format", "formatted", "Join", "join", "implode", "concat", "dedent", "stripIndent",
		"trim", "strip", "TrimSpace", "replace", "Replace", "ReplaceAll", "replaceAll", "str_replace", "String", "toString", "getvalue":
		return true
	default:
		return false
	}
}

func joins(n *ir.Node) bool {
	return n != nil && (n.Kind == ir.Call || n.Kind == ir.Member) && (strings.EqualFold(n.ShortName(), "join") || n.ShortName() == "implode")
}

// carrier returns the Var into whose variable an expression's text goes: by assignment, or into a builder or list.
func carrier(n *ir.Node) *ir.Node {
	fault.Bound()
	up := n.Up
	switch {
	case up == nil:
		return nil
	case up.Kind == ir.Assign && up.Kids[1] == n:
		target := up.Kids[0]
		if target.Kind == ir.Index && target.Kids[1].Kind == ir.Empty {
			target = target.Kids[0]
		}
		return variable(target)
	case up.Kind == ir.List && up.Up != nil && up.Up.Kind == ir.Assign:
		if targets := up.Up.Kids[0]; targets.Kind == ir.List && len(targets.Kids) == len(up.Kids) { // a, b = x, y
			return variable(targets.Kids[slices.Index(up.Kids, n)])
		}
		return carrier(up)
	case up.Kind != ir.Call || up.Kids[0] == n:
		return nil
	case up.ShortName() == "Fprintf":
		return variable(up.Kids[1])
	case !gathers(up.ShortName()):
		return nil
	case up.Kids[0].Kind != ir.Member: // Go's append
		return carrier(up)
	}
	for up.Kind == ir.Call && up.Kids[0].Kind == ir.Member && gathers(up.ShortName()) {
		up = up.Kids[0].Kids[0]
	}
	return variable(up)
}

func gathers(name string) bool {
	return name == "WriteString" || name == "append" || name == "push" || name == "add" || name == "write"
}

func variable(n *ir.Node) *ir.Node {
	if n.Kind == ir.Unary && n.Text == "&" {
		n = n.Kids[0]
	}
	if n.Kind != ir.Var {
		return nil
	}
	return n
}

// ends follows an expression's text through the variables of its own symbol, to the expressions in which it is complete.
func (s *scanner) ends(start *ir.Node) (ends []*ir.Node) {
	seen := map[*ir.Variable]bool{}
	for todo := []*ir.Node{start}; len(todo) > 0 && len(ends) < mostEnds; todo = todo[1:] {
		into := carrier(todo[0])
		if into == nil {
			ends = append(ends, todo[0])
			continue
		}
		if v := into.Variable(); !seen[v] {
			seen[v] = true
			for _, read := range s.readsOf(v) {
				if read.In.Symbol() == start.In.Symbol() && !isFilled(read) {
					todo = append(todo, whole(read))
				}
			}
		}
	}
	return ends
}

// isFilled reports whether a variable stands here to be written, or for a member that gives no text.
func isFilled(n *ir.Node) bool {
	up := n.Up
	return up == nil || up.Kind == ir.Assign && up.Kids[0] == n || up.Kind == ir.Unary || up.Kind == ir.Index ||
		up.Kind == ir.Member && !composes(up.Text)
}

func (s *scanner) readsOf(v *ir.Variable) []*ir.Node {
	if s.reads == nil {
		s.reads = map[*ir.Variable][]*ir.Node{}
		s.file.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Var {
				s.reads[n.Variable()] = append(s.reads[n.Variable()], n)
			}
			return true
		})
	}
	return s.reads[v]
}
