package flow

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// change is a statement that may alter a value in place. Unlike an assignment to a variable, it hides no earlier write.
type change struct {
	// by is the Assign, with its target, the send, with its channel, or the call, with the argument or receiver that it is handed.
	by, target *ir.Node
	// field is the first member on the way from the variable to what is changed, if there is one.
	field string
	// doubt is nil for an assignment, and for a call that is read down to one.
	doubt *graph.Doubt
}

// mayReach reports whether a read of the variable can see the change.
func (c change) mayReach(read *ir.Node) bool {
	if up := read.Up; c.field != "" && up != nil && up.Kind == ir.Member && up.Kids[0] == read && !resolve.IsCallee(up) && up.Text != "" && up.Text != c.field {
		return false
	}
	return mayPrecede(c.by, read, nil) && !holds(c.by, read) || holds(c.by, read) && mayPrecede(c.by, c.by, nil)
}

func isPointerOp(n *ir.Node) bool { return n.Kind == ir.Unary && (n.Text == "*" || n.Text == "&") }

// rootOf returns the variable or name at the root of a.b[c].d.
func rootOf(n *ir.Node) *ir.Node {
	for n.Kind == ir.Member || n.Kind == ir.Index || isPointerOp(n) || n.Kind == ir.Named {
		n = n.Kids[0]
	}
	return n
}

// changeAt reports whether the place that starts with a node is written, or handed to a call that may write it.
func (c *code) changeAt(n *ir.Node) (change, bool) {
	fault.Bound()
	place, field := n, ""
	for up := place.Up; up != nil && up.Kids[0] == place && (up.Kind == ir.Member || up.Kind == ir.Index || isPointerOp(up)); up = place.Up {
		if resolve.IsCallee(up) {
			return c.changeBy(up.Up, place, field)
		}
		if place == n && up.Kind == ir.Member {
			field = up.Text
		}
		place = up
	}
	if by, pattern := place.Binder(); by != nil && slices.Contains(by.Patterns(), pattern) {
		return change{by, place, field, nil}, true
	}
	if isSend(place.Up) && place.Up.Kids[0] == place {
		return change{place.Up, place, field, nil}, true
	}
	if call := callTaking(place); call != nil {
		return c.changeBy(call, place, field)
	}
	return change{}, false
}

func isSend(n *ir.Node) bool { return n != nil && n.Kind == ir.Binary && n.Text == "<-" }

// changeBy reports whether a call may alter one of its arguments or its receiver.
func (c *code) changeBy(call, part *ir.Node, field string) (change, bool) {
	to, found := c.destinationOf(call), change{call, part, field, viaCall}
	changes := to.opaque && c.guessesChange(call, part, to.unresolved)
	for _, callee := range to.callees {
		for _, inner := range c.changesIn(callee.decl, call, part) {
			if changes = true; inner.doubt == nil {
				found.doubt = nil
			}
		}
	}
	return found, changes
}

// deepestChange is the number of calls through which a change to an argument is looked for.
const deepestChange = 3

type parameterAt struct {
	variable *ir.Variable
	nesting  int
}

// changesIn returns the changes that fn makes to what it is handed as one part of a call.
func (c *code) changesIn(fn *ir.Decl, call, part *ir.Node) (changes []change) {
	for i, parts := range c.bindings(call, fn) {
		p := &fn.Params[i]
		if p.Target != nil && p.Target.Kind == ir.Var && slices.ContainsFunc(parts, func(n *ir.Node) bool { return holds(n, part) }) {
			changes = append(changes, c.parameters.Get(parameterAt{p.Target.Variable(), c.nesting}, func() []change { return c.changesTo(p) })...)
		}
	}
	return changes
}

// changesTo lists the changes to a parameter that its caller sees. What a method has others do
// to its receiver is left to the fields.
func (c *code) changesTo(p *ir.Param) (changes []change) {
	c.nesting++
	defer func() { c.nesting-- }()
	for _, use := range c.usesOf(p.Target.Variable()) {
		if (c.nesting >= deepestChange || p.Flags&ir.Receiver != 0) && statementOf(use).Kind != ir.Assign || c.nesting > deepestChange {
			continue
		}
		change, ok := c.changeAt(use)
		if ok && (change.isInPlace(use) || p.Flags&ir.ByRef != 0) && (p.Flags&ir.Receiver == 0 || !change.by.IsCall()) {
			changes = append(changes, change)
		}
	}
	return changes
}

// isInPlace reports whether a change that starts at a variable alters its value, rather than giving it another.
func (c change) isInPlace(variable *ir.Node) bool {
	return c.target != variable || c.by.IsCall() || isSend(c.by)
}

// changesOf lists what may alter a variable's value in place, through the variable or through a direct alias of it.
func (c *code) changesOf(v *ir.Variable) []change {
	return c.changes.Get(v, func() []change { return c.findChanges(v) })
}

func (c *code) findChanges(v *ir.Variable) []change {
	var changes []change
	for _, name := range append(c.aliasesOf(v), v) {
		for _, use := range c.usesOf(name) {
			if change, ok := c.changeAt(use); ok && change.isInPlace(use) {
				if name != v {
					change.doubt = viaAlias
				}
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// aliasesOf lists the variables that are assigned v or its address, or that v is assigned; a loop joins its variable and its container.
func (c *code) aliasesOf(v *ir.Variable) []*ir.Variable {
	var aliases []*ir.Variable
	for _, n := range c.usesOf(v) {
		if n.Up != nil && isPointerOp(n.Up) {
			n = n.Up
		}
		if up := n.Up; up != nil && up.Kind == ir.Each && up.Kids[0].Kind == ir.Var && up.Kids[1].Kind == ir.Var && slices.Contains(up.Kids[:2], n) {
			aliases = append(aliases, up.Kids[1-slices.Index(up.Kids, n)].Variable())
		}
		if up := n.Up; up != nil && up.Kind == ir.Assign && up.Text == "" && up.Kids[0].Kind == ir.Var {
			for _, side := range up.Kids {
				if side.Kind == ir.Unary && side.Text == "&" {
					side = side.Kids[0]
				}
				if side.Kind == ir.Var && side.Variable() != v && !slices.Contains(aliases, side.Variable()) {
					aliases = append(aliases, side.Variable())
				}
			}
		}
	}
	return aliases
}

// needChange adds a change, and what it depends on.
func (s *slicer) needChange(c change, w way) {
	fault.Bound()
	if isSend(c.by) {
		s.include(c.by, w.doubted(c.doubt))
		s.push(needed, c.by.Kids[1], w.doubted(c.doubt))
		return
	}
	if !c.by.IsCall() {
		s.push(written, c.target, w.doubted(c.doubt))
		if root := rootOf(c.target); c.doubt == viaAlias {
			s.push(needed, root, w.doubted(c.doubt))
		}
		return
	}
	if c.doubt == viaAlias {
		w = w.doubted(viaAlias)
	}
	to := s.destinationOf(c.by)
	for _, callee := range to.callees {
		for _, inner := range s.changesIn(callee.decl, c.by, c.target) {
			inside, ok := s.enter(c.by, callee, w)
			if to.opaque = to.opaque || !ok; ok {
				s.include(c.by, w.doubted(callee.doubt).doubted(inner.doubt))
				if s.isFirst(altered, inner.target, inside) {
					s.needChange(inner, inside)
				}
			}
		}
	}
	if to.opaque {
		s.needGuessedChange(c, to, w.doubted(viaCall))
	}
}

// needGuessedChange adds a call that cannot be read, with all that it and the rest of its chain are given.
func (s *slicer) needGuessedChange(c change, to destination, w way) {
	if to.unresolved {
		s.Unresolved = append(s.Unresolved, c.by)
	}
	s.include(c.by, w)
	for call := c.by; call != nil; call = chainedOn(call) {
		s.needAll(call.Args(), w)
	}
	if !slices.Contains(receiverOf(c.by), c.target) {
		s.needAll(receiverOf(c.by), w)
	}
}
