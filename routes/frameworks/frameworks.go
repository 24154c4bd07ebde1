// Package frameworks describes web frameworks on top of routes/wiring, each in a file of its own.
//
// It imports routes/wiring, routes/policy and internal packages. A call is a route because its
// receiver is the framework's router, never because of its name.
package frameworks

import (
	"bytes"
	"slices"

	"github.com/sworn-index/sworn/routes/wiring"
)

// All lists the frameworks.
var All = []*wiring.Framework{
	golang,
	laravel,
	symfony,
	slim,
	wordPress,
	express,
	nestJS,
	nextJS,
	spring,
	django,
	fastAPI,
	flask,
}

// mentions reports whether a text holds any of the words.
func mentions(text []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}
