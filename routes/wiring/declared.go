package wiring

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Help for the frameworks that are read from declarations and chains of calls, without running them.

// Written returns a call, or an annotation with or without arguments, with its arguments evaluated on demand.
func Written(s *Scan, n *ir.Node) *eval.Call {
	c := &eval.Call{Node: n, Name: n.ShortName()}
	if !n.IsCall() {
		return c
	}
	for _, arg := range n.Args() {
		switch arg.Kind {
		case ir.Named:
			c.Named = append(c.Named, eval.Entry{Key: eval.Str(arg.Text), Value: s.M.Value(arg.Kids[0])})
		case ir.Spread:
			list := s.M.Value(arg.Kids[0])
			if c.Args = append(c.Args, list.Items()...); list.Kind != eval.List || list.Open() {
				c.Args = append(c.Args, eval.Value{Node: arg})
			}
		default:
			v := s.M.Value(arg)
			if v.Node == nil {
				v.Node = arg
			}
			c.Args = append(c.Args, v)
		}
	}
	return c
}

// CallsWithin lists the calls in a function and its closures: a receiver's first, then the call, then those in its arguments.
func CallsWithin(d *ir.Decl) (calls []*ir.Node) {
	var visit func(n *ir.Node) bool
	visit = func(n *ir.Node) bool {
		fault.Bound()
		switch {
		case n.Kind == ir.Declared && n.Decl().Kind.IsCallable() && n.Decl().Body != nil:
			n.Decl().Body.Walk(visit)
		case n.Kind == ir.Call:
			n.Kids[0].Walk(visit)
			calls = append(calls, n)
			for _, arg := range n.Args() {
				arg.Walk(visit)
			}
			return false
		}
		return true
	}
	if d.Body != nil {
		d.Body.Walk(visit)
	}
	return calls
}

// ChainedTo returns the call that is made on a call's result, or nil.
func ChainedTo(call *ir.Node) *ir.Node {
	if member := call.Up; member != nil && member.Kind == ir.Member && member.Up != nil && member.Up.Kind == ir.Call && member.Up.Kids[0] == member {
		return member.Up
	}
	return nil
}

// IsConditional reports whether a node lies in a branch or loop of its symbol's code.
func IsConditional(n *ir.Node) bool {
	for n != nil {
		switch up := n.Up; {
		case up == nil && n.In.Kind == ir.Closure:
			n = n.In.Site
		case up != nil && up.Kids[0] != n && (up.Kind == ir.If || up.Kind == ir.Choice || up.Kind == ir.Case || up.Kind == ir.Catch ||
			up.Kind == ir.Loop || up.Kind == ir.Each || up.Kind == ir.Binary && Word("&& || ??", up.Text)):
			return true
		default:
			n = up
		}
	}
	return false
}

// CalledBy returns the one function of the corpus that a call runs, or nil.
func CalledBy(s *Scan, call *ir.Node) *ir.Decl {
	if targets := s.Callee(call).Targets; len(targets) == 1 && targets[0].Decl.Kind.IsCallable() && !targets[0].Decl.File.Library {
		s.DependOnBody(targets[0].Decl)
		return targets[0].Decl
	}
	return nil
}

// MethodsOf lists the methods that a class has or inherits, without those that are overridden.
func MethodsOf(s *Scan, class *ir.Decl) (methods []*ir.Decl) {
	for _, ancestor := range s.Ancestors(class) {
		if ancestor.Decl == nil || ancestor.Decl.File.Library {
			continue
		}
		s.DependOn(ancestor.Decl.File)
		lower := methods
		for _, d := range ancestor.Decl.Members {
			if d.Kind == ir.Method && d.Body != nil && !slices.ContainsFunc(lower, func(have *ir.Decl) bool { return Overrides(have, d) }) {
				methods = append(methods, d)
			}
		}
	}
	return methods
}

// MethodNamed returns the code that a class has or inherits under a name, or an unknown value.
func MethodNamed(s *Scan, class *ir.Decl, name string) eval.Value {
	for _, d := range MethodsOf(s, class) {
		if d.Name == name {
			return eval.Function(d)
		}
	}
	return eval.Value{}
}

// Overrides reports whether a method takes the place of one in a supertype.
func Overrides(method, inherited *ir.Decl) bool {
	return method.Name == inherited.Name && (!method.File.Lang.Traits().Overloads || len(method.Params) == len(inherited.Params))
}

// OutsideAncestors names what a class extends or uses outside the corpus.
func OutsideAncestors(s *Scan, class *ir.Decl) (names []string) {
	for _, ancestor := range s.Ancestors(class) {
		if ancestor.Kind == resolve.Extern {
			names = append(names, ancestor.Name)
		}
	}
	return names
}

// InheritsOutside reports whether the name of one of those ends in a suffix.
func InheritsOutside(s *Scan, class *ir.Decl, suffix string) bool {
	return slices.ContainsFunc(OutsideAncestors(s, class), func(name string) bool { return strings.HasSuffix(name, suffix) })
}

// CallsIn lists the calls in some files that have one of the short names.
func CallsIn(s *Scan, paths []string, names string) (calls []*ir.Node) {
	for _, p := range paths {
		if f := s.File(p); f != nil {
			f.Walk(func(n *ir.Node) bool {
				if n.IsCall() && Word(names, n.ShortName()) {
					calls = append(calls, n)
				}
				return true
			})
		}
	}
	return calls
}

// Mentions reports whether a text holds any of the words.
func Mentions(text []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// Stem returns the name of a file without its folder and extension.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// IsYAML reports whether a file is named as YAML.
func IsYAML(path string) bool {
	return strings.HasSuffix(path, ".yaml") || strings.HasSuffix(path, ".yml")
}
