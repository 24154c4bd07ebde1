package builder

import (
	"crypto/md5"
	"encoding/hex"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// Made is an object of a library that only describes something, such as a field or a type, kept as the call that made it.
type Made struct{ *eval.Call }

// Make returns the value of such an object, for a host's Call.
func Make(c *eval.Call) eval.Value { return eval.Own(Made{c}) }

// MadeOf returns the object that a value is. A library's class stands for its instance without arguments; anything else has no name.
func MadeOf(v eval.Value) Made {
	if made, ok := eval.As[Made](v); ok {
		return made
	}
	if v.Kind == eval.Extern || v.Kind == eval.Unknown && v.From == nil {
		return Made{&eval.Call{Name: v.Text, Node: v.Node}}
	}
	return Made{&eval.Call{Node: v.Node}}
}

// Given returns an argument, unless it is left out or null. The position may be -1.
func (m Made) Given(position int, name string) (eval.Value, bool) {
	v, ok := m.Lookup(position, name)
	return v, ok && v.Kind != eval.Null
}

// Option spells an argument; it is "" if that is left out or null.
func (s *Session) Option(m Made, position int, name string) string {
	if v, ok := m.Given(position, name); ok {
		return s.Text(v)
	}
	return ""
}

// Switch reads an argument, given by name, as true or false.
func (s *Session) Switch(m Made, name string, usual bool) bool {
	if v, ok := m.Given(-1, name); ok {
		return s.Flag(v)
	}
	return usual
}

// Assigned returns what a file's top level last assigns to a name, or nil.
func Assigned(f *ir.File, name string) (value *ir.Node) {
	if body := f.Root().Body; body != nil {
		body.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Assign && n.Kids[0].Kind == ir.Var && n.Kids[0].Text == name {
				value = n.Kids[1]
			}
			return n.Kind >= ir.Block
		})
	}
	return value
}

// Order puts each node after its parents, and otherwise keeps the order given, parents too. It also returns the nodes that close a cycle.
func Order[T comparable](nodes []T, parents func(T) []T) (ordered []T, cyclic map[T]bool) {
	done := map[T]bool{}
	cyclic = map[T]bool{}
	var visit func(T)
	visit = func(node T) {
		fault.Bound()
		if finished, seen := done[node]; seen {
			cyclic[node] = cyclic[node] || !finished
			return
		}
		done[node] = false
		for _, parent := range parents(node) {
			visit(parent)
		}
		done[node], ordered = true, append(ordered, node)
	}
	for _, node := range nodes {
		visit(node)
	}
	return ordered, cyclic
}

// Digest returns the MD5 of a text in hexadecimal, with which libraries shorten names.
func Digest(text string) string {
	sum := md5.Sum([]byte(text)) //nolint:gosec // it only names things
	return hex.EncodeToString(sum[:])
}
