package ecma

import (
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/ecma/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

var (
	asText        = resolve.Runs("to turn the object into text", "[Symbol.toPrimitive]", "toString")
	asPrimitive   = resolve.Runs("for the operator +", "[Symbol.toPrimitive]", "valueOf", "toString")
	asJSON        = resolve.Runs("for JSON.stringify", "toJSON")
	iterated      = resolve.Runs("to iterate over the object", "[Symbol.iterator]")
	iteratedAsync = resolve.Runs("to iterate over the object", "[Symbol.asyncIterator]", "[Symbol.iterator]")
	disposes      = resolve.Runs("at the end of a block with using", "[Symbol.dispose]", "[Symbol.asyncDispose]")
	disposesAsync = resolve.Runs(disposes.When, "[Symbol.asyncDispose]", "[Symbol.dispose]")
)

// implicit says which accessors and protocol methods a node runs, and which properties it names.
func implicit(r *resolve.Resolver, n *ir.Node, im *resolve.Implied) {
	switch n.Kind {
	case ir.Member:
		im.Accessors(n)
	case ir.Index:
		if key := n.Kids[1]; key.Kind == ir.String && im.Declares(key.Text) {
			im.Field(key, r.Value(n.Kids[0]), nil)
		}
	case ir.Map:
		im.Keys(n, awaited)
	case ir.Concat:
		im.Ask(asText, n.Kids...)
	case ir.Binary:
		if n.Text == "+" {
			im.Ask(asPrimitive, n.Kids...)
		}
	case ir.Each:
		if n.Text == "await" {
			im.Ask(iteratedAsync, n.Kids[0])
		} else if n.Kids[1].Kind != ir.Empty {
			im.Ask(iterated, n.Kids[0])
		}
	case ir.Spread:
		if n.Up != nil && n.Up.Kind != ir.Map && !resolve.IsPattern(n) {
			im.Ask(iterated, n.Kids[0])
		}
	case ir.List:
		if im.Declares(iterated.Methods...) && resolve.IsPattern(n) {
			im.AskValue(iterated, r.Taken(n))
		}
	case ir.Assign:
		if n.Is(syntax.Disposed) && n.Up != nil && n.Up.Kind == ir.Unary && n.Up.Text == "await" {
			im.Ask(disposesAsync, n.Kids[1])
		} else if n.Is(syntax.Disposed) {
			im.Ask(disposes, n.Kids[1])
		}
	case ir.Call:
		globalProtocols(r, n, im)
	}
}

// globalProtocols covers the global functions that hand over to a method of their argument.
func globalProtocols(r *resolve.Resolver, call *ir.Node, im *resolve.Implied) {
	named, first, owner := call.Kids[0], call.Arg(0, ""), ""
	if named.Kind == ir.Member && named.Kids[0].Kind == ir.Name {
		owner = named.Kids[0].Text
	}
	switch {
	case first == nil:
	case named.Kind == ir.Name && named.Text == "String":
		im.Ask(asText, first)
	case owner == "Array" && named.Text == "from":
		im.Ask(iterated, first)
	case owner == "JSON" && named.Text == "stringify" && im.Declares(asJSON.Methods...):
		encoded(r, first, im)
	}
}

// encoded asks a value for its JSON, and so each value of a literal and each element of an array.
func encoded(r *resolve.Resolver, n *ir.Node, im *resolve.Implied) {
	fault.Bound()
	if n.Kind == ir.List || n.Kind == ir.Map || n.Kind == ir.Pair {
		for _, part := range n.Kids {
			encoded(r, part, im)
		}
	} else if v := r.Value(n); v.Kind == resolve.Array {
		im.AskValue(asJSON, r.Element(v, false))
	} else {
		im.Ask(asJSON, n)
	}
}
