package php

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// What the code of PHP's libraries needs of the language's rules.

// ClassNamed evaluates the full name of a class in a file.
func ClassNamed(r *resolve.Resolver, in *ir.File, name string) resolve.Value {
	return global(r, in, strings.TrimPrefix(name, `\`), ir.ClassName)
}

// ClassOf returns the class that an expression stands for: a class, an object, or a name in a string.
func ClassOf(r *resolve.Resolver, n *ir.Node) resolve.Value { return classOf(r, n, r.Value(n)) }

// Text returns the text of a string, of A::class, or of a concatenation of those.
func Text(n *ir.Node) (string, bool) { return constantText(n) }

// Subclasses returns instances of the classes that extend one directly, or none if there are too many.
func Subclasses(r *resolve.Resolver, class string) []resolve.Value {
	return subtypes(r, class, true).Args
}

// MarkedCalls returns the calls in the corpus to which mark gives a word. Their files must carry that mark.
func MarkedCalls(r *resolve.Resolver, word string, mark func(call *ir.Node) string) (calls []*ir.Node) {
	for _, path := range r.Marked(word) {
		if f := r.File(path); f != nil {
			r.DependOn(f)
			f.Walk(func(n *ir.Node) bool {
				if n.Kind == ir.Call && mark(n) == word {
					calls = append(calls, n)
				}
				return true
			})
		}
	}
	return calls
}
