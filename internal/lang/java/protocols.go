package java

import (
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

var (
	asText   = resolve.Protocol{Methods: []string{"toString"}, NoArgs: true, When: "to turn the object into text"}
	closes   = resolve.Protocol{Methods: []string{"close"}, NoArgs: true, When: "at the end of a try-with-resources"}
	iterated = resolve.Protocol{Methods: []string{"iterator"}, NoArgs: true, When: "to iterate over the object"}
)

// implicit says which methods the compiler calls at a node, and where the JDK turns an argument into text.
func implicit(r *resolve.Resolver, n *ir.Node, im *resolve.Implied) {
	switch {
	case n.Is(resource) && n.Kind == ir.Assign:
		im.Ask(closes, n.Kids[1])
	case n.Is(resource):
		im.Ask(closes, n)
	case n.Kind == ir.Binary && n.Text == "+", n.Kind == ir.Assign && (n.Text == "+=" || n.Text == "+"):
		for _, operand := range n.Kids {
			if operand.Kind != ir.Binary {
				im.Ask(asText, operand)
			}
		}
	case n.Kind == ir.Each && im.Declares(iterated.Methods...):
		for _, method := range im.AskValue(iterated, r.Value(n.Kids[0])) {
			if iterator := r.ResultOf(method.Decl).Doubted(method.Doubt); iterator.Kind == resolve.Instance {
				im.AskValue(resolve.Runs(iterated.When, "hasNext"), iterator)
				im.AskValue(resolve.Runs(iterated.When, "next"), iterator)
			}
		}
	case n.Kind == ir.Call && !n.Is(ir.Reference):
		switch n.ShortName() {
		case "print", "println", "printf", "format", "formatted", "append", "valueOf":
			if c := r.Callee(n); len(c.Targets) == 0 && c.Extern != "" {
				im.Ask(asText, n.Args()...)
			}
		}
	}
}
