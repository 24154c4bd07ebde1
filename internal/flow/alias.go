package flow

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
)

// element is the step to any item of a container, or to a member whose name is computed.
const element = ""

// path leads from a value to one of its parts: a.b[i] is the path "b", element from a.
type path struct {
	length int
	steps  [4]string
}

func pathOf(steps ...string) path {
	p, _ := path{}.then(steps)
	return p
}

func (p *path) list() []string { return p.steps[:p.length] }

// then returns a longer path, and whether all the steps fitted in.
func (p path) then(steps []string) (path, bool) {
	added := copy(p.steps[p.length:], steps)
	p.length += added
	return p, added == len(steps)
}

// overlaps reports whether one path may lead to the other's place, or through it.
func (p path) overlaps(other path) bool {
	for i := range min(p.length, other.length) {
		if a, b := p.steps[i], other.steps[i]; a != element && b != element && !sameName(a, b) {
			return false
		}
	}
	return true
}

func (p path) hasMember() bool {
	return slices.ContainsFunc(p.list(), func(step string) bool { return step != element })
}

// stepOf returns the step that a Member or Index takes.
func stepOf(n *ir.Node) string {
	if n.Kind == ir.Member {
		return n.Text
	}
	return element
}

// alias says how an expression shares memory with the subject, the value that a search started from: the
// expression's part `in` may be the subject's part `at`. For the subject o, after box = [o.a], box has in = element and at = "a".
type alias struct {
	in, at path
	// own is set while no second name is involved: for the subject itself, and for a parameter that it is passed to.
	own bool
	// origin is set when the shared value flows from here to the subject, so that what is put here is shared too.
	origin bool
	// copied is set when the language copied the shared value on the way. Only the objects that it refers to are still shared.
	copied bool
	// reference is set when the place itself is shared, so that assigning to it is a write. pointer is set once its address is taken.
	reference, pointer bool
	// loose is set when the paths are not known, as in a wrapper. Any write through the expression counts.
	loose bool
	// wide is set on a loose alias that stands for many exact ones. What is put in the expression is shared too.
	wide bool
	// cut is set when at was too long to keep whole.
	cut bool
	// escape is the call without a model that the way passed, if any. A write behind it is a residual.
	escape *ir.Node
}

// isCoveredBy reports whether following another alias finds all that following this one would.
func (a *alias) isCoveredBy(b alias) bool {
	if a.own && !b.own || a.reference && !b.reference || a.pointer && !b.pointer || b.copied && !a.copied || a.wide && !b.wide {
		return false
	}
	if b.loose {
		return b.at.length == 0 || a.loose && a.at == b.at
	}
	return !a.loose && a.in == b.in && (b.origin || !a.origin) && a.at.length == b.at.length && (a.at == b.at || !b.at.hasMember())
}

// via returns the alias of a second expression, whose part `to` is this one's part `from`, and whether it shares anything.
func (a alias) via(from, to path, traits *ir.Traits) (alias, bool) {
	if a.loose {
		return a, true
	}
	if !a.in.overlaps(from) {
		return a, false
	}
	if from == to && from.length <= a.in.length { // a shallow copy keeps each part where it was
		return a, true
	}
	common := min(a.in.length, from.length)
	deeper := pathOf(from.list()[common:]...)
	if a.copied && (traits.CopiesArrays && deeper.hasMember() || traits.CopiesStructs && deeper.length > 0) {
		a.copied, a.own = false, a.own && traits.CopiesArrays
	}
	at, atFits := a.at.then(deeper.list())
	in, inFits := to.then(a.in.list()[common:])
	a.at, a.in, a.origin = at, in, a.origin || deeper.length > 0
	if a.cut = a.cut || !atFits; !inFits {
		return a.widened(), true
	}
	return a, true
}

// inside returns the alias of a value that holds this expression at a step.
func (a alias) inside(step string, traits *ir.Traits) alias {
	a, _ = a.via(path{}, pathOf(step), traits)
	return a
}

func (a alias) loosened() alias {
	a.in, a.loose, a.own = path{}, true, false
	return a
}

// widened returns the alias by which any part of the expression may be any part of the subject.
func (a alias) widened() alias {
	return alias{origin: true, loose: true, wide: true, reference: a.reference, pointer: a.pointer, escape: a.escape}
}

// isWrapper reports whether the expression only passes writes on, so that what is put in it is not followed.
func (a alias) isWrapper() bool { return a.loose && !a.wide }

// across returns the alias on the far side of a link.
func (a alias) across(l link, traits *ir.Traits) (alias, bool) {
	a, ok := a.via(l.at, l.in, traits)
	a.own, a.reference, a.copied = false, false, a.copied || l.copied
	if l.wide {
		a = a.widened()
	} else if l.loose || l.cut {
		a = a.loosened()
	}
	if a.escape == nil {
		a.escape = l.escape
	}
	return a, ok
}

// link is an alias that is used as a step: it relates two expressions, such as a call's result (in) and its argument (at).
type link = alias

func (a alias) reversed() link {
	a.in, a.at = a.at, a.in
	return a
}

// assigned returns the alias on the other side of an assignment, or of passing an argument. target may be nil.
func (c *code) assigned(a alias, value, target *ir.Node) alias {
	traits := value.Traits()
	a.reference = traits.References && bindsReference(value, target)
	switch {
	case a.reference || a.loose:
	case traits.CopiesArrays:
		a.copied = a.copied || !a.in.hasMember() && (a.in.length > 0 || !isObject(value))
	case traits.CopiesStructs && a.in.length == 0:
		a.copied = a.copied || c.isStruct(value) || target != nil && c.isStruct(target)
	}
	return a
}

// bindsReference reports whether a target becomes another name for a place, as in $b = &$a and foreach ($a as &$b).
func bindsReference(value, target *ir.Node) bool {
	if isAddress(value) || target == nil || target.Kind != ir.Var {
		return isAddress(value)
	}
	by, pattern := target.Binder()
	if i := target.In.ParamIndex(pattern); i >= 0 {
		return target.In.Params[i].Flags&ir.ByRef != 0
	}
	return target.Variable().Escapes && by != nil && (by.Kind == ir.Each || pattern != target)
}

func isAddress(n *ir.Node) bool { return n != nil && n.Kind == ir.Unary && n.Text == "&" }
