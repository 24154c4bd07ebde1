package php

import (
	"math"
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// frame holds the variables of one function, or of the top-level code.
type frame struct {
	scope  *ir.Scope
	locals map[string]*local
	// outer is the frame around an arrow function, which captures whatever it mentions.
	outer *frame
	// captures are the assignments that copy variables in from outside.
	captures []*ir.Node
	// exposed is set when variables may exist before the code first mentions them; dynamic, when
	// it can write variables that it does not name.
	exposed, dynamic bool
	// includes are the places of its include statements, which run in this frame.
	includes []int32
	// loop is the outermost loop around the code being lowered.
	loop ir.Span
}

// local is a variable, and the stretch of code in which it matters.
type local struct {
	*ir.Variable
	first, last int32
	// setUntil ends the code that can only be reached through the variable's first assignment.
	setUntil int32
	variadic bool
}

// settle marks the variables that code in other files may have written.
func (f *frame) settle() {
	for _, v := range f.locals {
		crossesInclude := slices.ContainsFunc(f.includes, func(at int32) bool { return v.first < at && at < v.last })
		if f.dynamic || crossesInclude || f.exposed && v.last > v.setUntil {
			v.Escapes = true
		}
	}
}

func (l *lowerer) openFrame() *frame {
	l.OpenScope().Parent = nil
	before := l.frame
	l.frame = &frame{scope: l.Scope()}
	return before
}

func (l *lowerer) closeFrame(before *frame) {
	l.frame.settle()
	l.frame = before
	l.CloseScope()
}

// declare returns a frame's own variable of that name, and notes that it is mentioned.
func (l *lowerer) declare(f *frame, name string, at ir.Span) *local {
	v := f.locals[name]
	if v == nil {
		if f.locals == nil {
			f.locals = make(map[string]*local, 4)
		}
		v = &local{Variable: l.Declare(f.scope, name), first: at.Pos}
		f.locals[name] = v
	}
	v.last = max(v.last, at.Pos, f.loop.End)
	return v
}

// mention is declare for a name in running code.
func (l *lowerer) mention(f *frame, name string, at ir.Span) *local {
	if f.outer != nil && f.locals[name] == nil {
		l.capture(f, f.outer, name, at)
	}
	return l.declare(f, name, at)
}

// capture gives a closure its own copy of a variable, so that its writes stay inside.
func (l *lowerer) capture(inner, outer *frame, name string, at ir.Span) {
	fault.Bound()
	from, to := l.mention(outer, name, at), l.declare(inner, name, at)
	to.setUntil = math.MaxInt32
	copied := l.Node(ir.Assign, at, "", l.Var(to.Variable, at), l.Var(from.Variable, at))
	inner.captures = append(inner.captures, copied.With(ir.Implicit|ir.Declares))
}

// captureAll lowers a closure's use clause.
func (l *lowerer) captureAll(clause cst.Node, outer *frame) {
	for item := range clause.Children() {
		if item.Kind() != "by_ref" {
			l.capture(l.frame, outer, item.Text(), l.At(item))
			continue
		}
		name := item.Child(0).Text()
		shared := l.mention(outer, name, l.At(item))
		shared.Escapes = true // nothing tells when the closure runs
		l.frame.scope.Bind(name, shared.Variable)
		l.declare(l.frame, name, l.At(item))
	}
}

func (l *lowerer) variable(name string, at ir.Span) *ir.Node {
	switch name {
	case "$this":
		return l.Node(ir.This, at, name)
	case "$GLOBALS", "$_GET", "$_POST", "$_REQUEST", "$_COOKIE", "$_FILES", "$_SERVER", "$_SESSION", "$_ENV":
		return l.Node(ir.Name, at, name)
	default:
		return l.Var(l.mention(l.frame, name, at).Variable, at)
	}
}

// aliased notes that a reference to a place is taken.
func (l *lowerer) aliased(place *ir.Node) *ir.Node {
	root := place
	for root != nil && root.Kind == ir.Index {
		l.written(root)
		root = root.Kids[0]
	}
	if root != nil && root.Kind == ir.Var {
		l.frame.locals[root.Text].Escapes = true
	}
	return place
}

// written notes what an assignment to an array element may change beside it.
func (l *lowerer) written(target *ir.Node) {
	if target.Kind != ir.Index {
		return
	}
	switch array, at := target.Kids[0], target.Kids[1]; {
	case array.Kind == ir.Var && l.frame.locals[array.Text].variadic:
		l.frame.locals[array.Text].Escapes = true // the elements' type was checked on entry only
	case array.Kind != ir.Name || array.Text != "$GLOBALS":
	case at.Kind == ir.String:
		l.mark(globalMark + "$" + at.Text)
	default:
		l.mark(globalMark)
	}
}

// firstSet notes that the code up to end is only reached through a write of target.
func (l *lowerer) firstSet(target *ir.Node, end int32) {
	if target == nil {
		return
	}
	target.EachTarget(func(n *ir.Node) {
		if n.Kind == ir.Var {
			if v := l.frame.locals[n.Text]; v.first == n.Pos {
				v.setUntil = end
			}
		}
	})
}

func (l *lowerer) global(n cst.Node) *ir.Node {
	if n.Kind() != "variable_name" {
		l.mark(globalMark)
		return l.expression(n)
	}
	name := n.Text()
	l.mark(globalMark + name)
	value := l.Make(ir.Index, n, "", l.Make(ir.Name, n, "$GLOBALS").With(ir.Implicit), l.Make(ir.String, n, name[1:]))
	return l.Make(ir.Assign, n, "", l.aliased(l.expression(n)), value).With(ir.Declares)
}

func (l *lowerer) static(n cst.Node) *ir.Node {
	target := l.aliased(l.expression(n.Field("name")))
	if value := n.Field("value"); value.Exists() {
		return l.Make(ir.Assign, n, "??=", target, l.expression(value)).With(ir.Declares)
	}
	return target
}

func (l *lowerer) include(n cst.Node, flags ir.NodeFlags) *ir.Node {
	load := l.Make(ir.Load, n, "", l.expression(n.Child(0))).With(flags)
	l.frame.exposed = true
	l.frame.includes = append(l.frame.includes, load.End-1)
	return load
}
