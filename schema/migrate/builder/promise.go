package builder

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
)

// This file follows promises. The interpreter takes a promise for its result, so a callback of then runs at once.

// Fate is what code does with the result of a chain of calls.
type Fate int

// The fates.
const (
	// Kept is a result that is stored or handed on.
	Kept Fate = iota
	// Dropped is one that nothing uses.
	Dropped
	// Awaited is one that is awaited, or given a callback.
	Awaited
	// Returned is one that is returned, or put in a list.
	Returned
)

// next returns the method that is called on a call's result, or nil.
func next(call *ir.Node) *ir.Node {
	if call != nil && call.Up != nil && call.Up.Kind == ir.Member && call.Up.Up != nil && call.Up.Up.Kind == ir.Call && call.Up.Up.Kids[0] == call.Up {
		return call.Up
	}
	return nil
}

func settles(method string) bool { return method == "then" || method == "catch" || method == "finally" }

// Continues reports whether the chain goes on after a call, with a method of the builder's own.
func Continues(call *ir.Node) bool { return next(call) != nil && !settles(next(call).Text) }

// FateOf returns what becomes of the chain that a call is part of.
func FateOf(n *ir.Node) Fate {
	for Continues(n) {
		n = next(n).Up
	}
	if next(n) != nil {
		return Awaited
	}
	for n != nil && n.Up != nil && (n.Up.Kind == ir.Choice || n.Up.Kind == ir.Cast || n.Up.Kind == ir.Binary) {
		n = n.Up
	}
	switch {
	case n == nil || n.Up == nil:
		return Kept
	case n.Up.Kind == ir.Unary && (n.Up.Text == "await" || n.Up.Text == "yield"):
		return Awaited
	case n.Up.Kind == ir.Return, n.Up.Kind == ir.List, n.Up.Kind == ir.Call && n.Up.ShortName() == "push":
		return Returned
	case n.Up.Kind >= ir.Block:
		return Dropped
	}
	return Kept
}

// Awaited makes the session unsure of a statement that is sent only once it is awaited, unless that is seen to happen.
func (ch *Chain) Awaited(c *eval.Call) {
	fate := FateOf(c.Node)
	if calls := ch.M.Calls(); fate == Returned && len(calls) > 0 {
		if by := calls[len(calls)-1].Node; by != nil && by.Kind == ir.Call && (by.ShortName() == "forEach" || FateOf(by) == Dropped && !settles(by.ShortName())) {
			fate = Dropped
		}
	}
	if fate == Dropped || fate == Kept {
		ch.Unsure("it is sent only when it is awaited, which is not seen to happen")
	}
}

// promised runs the callbacks of a promise that gives a value, or those of a loop over something unknown.
func (ch *Chain) promised(c *eval.Call, value eval.Value) (result eval.Value, followed bool) {
	name := c.Short()
	loops := c.Receiver.Kind != eval.Hosted && slices.Contains([]string{"map", "flatMap", "forEach", "reduce", "each", "mapSeries"}, name)
	if !settles(name) && !loops || !slices.ContainsFunc(c.Args, func(v eval.Value) bool { return v.Kind == eval.Func }) {
		return result, false
	}
	for i, fn := range c.Args {
		switch {
		case fn.Kind != eval.Func:
		case loops:
			ch.M.Under(eval.Condition{Kind: eval.InLoop, Node: c.Node, Holds: true}, func() { ch.M.Invoke(fn, eval.Value{}, eval.Value{}) })
		case name == "catch" || i > 0:
			ch.M.Under(eval.Condition{Kind: eval.InCatch, Node: c.Node, Holds: true}, func() { ch.M.Invoke(fn, eval.Value{}) })
		case name == "then":
			result = ch.M.Invoke(fn, value)
		default:
			ch.M.Invoke(fn)
		}
	}
	return result, true
}
