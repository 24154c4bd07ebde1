package php

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

var (
	asText     = resolve.Runs("to turn the object into text", "__toString")
	aggregated = resolve.Runs("to iterate over the object", "getIterator")
	asJSON     = resolve.Runs("for json_encode", "jsonSerialize")
)

// implicit says which magic methods, and which methods of PHP's own interfaces, a node runs.
func implicit(r *resolve.Resolver, n *ir.Node, im *resolve.Implied) {
	switch n.Kind {
	case ir.Concat:
		im.Ask(asText, n.Kids...)
	case ir.Assign:
		if n.Text == ".=" || n.Text == "." {
			im.Ask(asText, n.Kids[1])
		}
	case ir.Cast:
		if n.Kids[1].ShortName() == "string" {
			im.Ask(asText, n.Kids[0])
		}
	case ir.Other:
		if n.Text == "echo" {
			im.Ask(asText, n.Kids...)
		}
	case ir.Unary:
		switch n.Text {
		case "clone":
			im.Ask(resolve.Runs("for clone", "__clone"), n.Kids[0])
		case "yield from":
			iterate(r, n.Kids[0], im)
		}
	case ir.Each, ir.Spread:
		iterate(r, n.Kids[0], im)
	case ir.Index:
		access(n, im, "when the object is used as an array", "offsetGet", "offsetSet", "offsetExists", "offsetUnset")
	case ir.Member:
		if !n.Is(ir.Static) && !resolve.IsCallee(n) && im.Declares("__get", "__set", "__isset", "__unset") {
			if d := r.Value(n).Via.Decl; d == nil || d.Is(ir.Documented) {
				access(n, im, "for a property that the class lacks", "__get", "__set", "__isset", "__unset")
			}
		}
	case ir.New:
		if resolve.HasNamedArgument(n) {
			im.NamedFields(n, r.Value(n))
		}
	case ir.Call:
		functionProtocols(r, n, im)
	}
}

// access asks the object of an Index or Member for the method that reads, writes, tests or removes the entry.
func access(n *ir.Node, im *resolve.Implied, when, get, set, test, remove string) {
	ask := func(method string) { im.Ask(resolve.Runs(when, method), n.Kids[0]) }
	read, written := resolve.Use(n)
	switch up := n.Up; {
	case up == nil:
	case up.Kind == ir.Other && up.Text == "unset":
		ask(remove)
		return
	case up.Kind == ir.Other && up.Text == "isset":
		ask(test)
		return
	case up.Kind == ir.Other && up.Text == "empty", strings.HasPrefix(up.Text, "??") && up.Kids[0] == n:
		ask(test)
	}
	if read {
		ask(get)
	}
	if written {
		ask(set)
	}
}

// iterate follows an IteratorAggregate to its Iterator.
func iterate(r *resolve.Resolver, over *ir.Node, im *resolve.Implied) {
	if over == nil || !im.Declares("getIterator", "rewind") {
		return
	}
	iterators := []resolve.Value{r.Value(over)}
	for _, method := range im.AskValue(aggregated, iterators[0]) {
		iterators = append(iterators, r.ResultOf(method.Decl).Doubted(method.Doubt))
	}
	for _, v := range iterators {
		if v.Kind == resolve.Instance && r.InheritsName(v.Decl, func(name string) bool { return strings.HasSuffix(name, "Iterator") }) {
			for _, method := range []string{"rewind", "valid", "current", "key", "next"} {
				im.AskValue(resolve.Runs(aggregated.When, method), v)
			}
		}
	}
}

func functionProtocols(r *resolve.Resolver, call *ir.Node, im *resolve.Implied) {
	switch first := call.Arg(0, ""); outsideFunction(r, call) {
	case "count", "sizeof":
		im.Ask(resolve.Runs("for count()", "count"), first)
	case "json_encode":
		encoded(first, im)
	case "serialize":
		im.Ask(resolve.Runs("for serialize", "__serialize", "__sleep"), first)
	case "iterator_to_array", "iterator_count":
		iterate(r, first, im)
	case "strval", "sprintf", "printf", "trim", "strlen", "htmlspecialchars":
		im.Ask(asText, call.Args()...)
	}
}

// encoded asks a value for its JSON, and so each value of an array literal.
func encoded(n *ir.Node, im *resolve.Implied) {
	fault.Bound()
	switch {
	case n == nil:
	case n.Kind == ir.List, n.Kind == ir.Map, n.Kind == ir.Pair:
		for _, part := range n.Kids {
			encoded(part, im)
		}
	default:
		im.Ask(asJSON, n)
	}
}

// heirs lists the classes below one, and reports whether those are all.
func heirs(r *resolve.Resolver, class *ir.Decl) (found []*ir.Decl, all bool) {
	below := subtypes(r, class.Qualified, false)
	for _, v := range below.Args {
		found = append(found, v.Decl)
	}
	return found, below.Kind == resolve.Tuple
}

// formatEnds returns the constant ends of sprintf('on%s', $x).
func formatEnds(n *ir.Node) (prefix, suffix string, ok bool) {
	if n.Kind != ir.Call || n.Kids[0].Kind != ir.Name || n.ShortName() != "sprintf" || len(n.Kids) < 2 || n.Kids[1].Kind != ir.String {
		return "", "", false
	}
	prefix, suffix = resolve.PrintfEnds(n.Kids[1].Text)
	return prefix, suffix, true
}
