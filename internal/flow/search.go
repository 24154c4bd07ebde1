package flow

import (
	"cmp"
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// A search may take mostAliasSteps under other names while the slice has spareAliasSteps left, and fewestAliasSteps after that.
// The function that the slice starts in always has the most. The nearest names come first. A value with more counts as escaped.
const (
	mostAliasSteps   = 3000
	fewestAliasSteps = 12
	spareAliasSteps  = 12000
)

// search is the may-alias analysis. From one value it goes back to where the value came from, and from each such
// place forward to where it goes. It crosses a call by the callee's summary, which is a search of its own.
type search struct {
	*code
	sharing
	// within is the function that is being summarized, or nil.
	within *ir.Decl
	// wholeOnly is set when the other names of the subject's parts are of no interest.
	wholeOnly bool
	todo      []step
	steps     int
	seen      map[searched][]alias
	noted     map[noted]bool
}

// sharing is what a search finds.
type sharing struct {
	changes []change
	// names are the uses of variables and receivers that share something with the subject.
	names []name
	// exits are the places outside the function that do, when a function is summarized.
	exits []name
	// overflow is the node at which the search gave up, or nil.
	overflow *ir.Node
}

// name is a node that shares something with the subject.
type name struct {
	node *ir.Node
	alias
}

type direction uint8

const (
	toUses direction = iota
	toSources
	toReads
	toValue
)

type searched struct {
	node      *ir.Node
	direction direction
	escaped   bool
}

func (c *code) search(within *ir.Decl, start func(*search)) *sharing {
	fault.Bound()
	s := &search{code: c, within: within, seen: map[searched][]alias{}, noted: map[noted]bool{}}
	start(s)
	s.run()
	if s.overflow != nil {
		s.changes = append(s.changes, change{by: s.overflow, target: s.overflow, escape: s.overflow, always: true})
	}
	found := s.sharing
	return &found
}

// mostVariants bounds the aliases that are kept apart at one node. Further ones are widened.
const mostVariants = 8

// step is a node that a search has yet to go on from.
type step struct {
	name
	direction direction
}

// spend counts work under another name, and reports whether the search may still do it.
func (s *search) spend(n *ir.Node) bool {
	if s.steps >= mostAliasSteps || s.steps >= fewestAliasSteps && s.aliasSteps >= spareAliasSteps && n.In.Symbol() != s.home {
		s.overflow = cmp.Or(s.overflow, n)
		return false
	}
	s.steps++
	s.aliasSteps++
	return true
}

// queue adds a step, unless an earlier one covers it. Parts of the subject that meet at one place are merged.
func (s *search) queue(n *ir.Node, a alias, d direction) {
	key := searched{n, d, a.escape != nil}
	met := s.seen[key]
	if s.wholeOnly && a.at.length > 0 || slices.ContainsFunc(met, a.isCoveredBy) || !a.own && !s.spend(n) {
		return
	}
	if len(met) >= mostVariants && !a.own {
		a = a.widened()
	} else if !a.own && slices.ContainsFunc(met, func(b alias) bool { return b.in == a.in && b.at != a.at && b.at.length == a.at.length }) {
		a.at.steps = [len(a.at.steps)]string{}
	}
	s.seen[key], s.todo = append(met, a), append(s.todo, step{name{n, a}, d})
}

func (s *search) run() {
	fault.Bound()
	for i := 0; i < len(s.todo); i++ {
		switch next := s.todo[i]; next.direction {
		case toUses:
			s.stepForward(next.node, next.alias)
		case toSources:
			s.stepBack(next.node, next.alias)
		case toReads:
			s.stepToReads(next.node, next.alias)
		case toValue:
			s.stepToValue(next.node, next.alias)
		}
	}
}

// isTarget reports whether a node is a place that a statement assigns to.
func isTarget(n *ir.Node) (found bool) {
	if by, pattern := n.Binder(); by != nil && slices.Contains(by.Patterns(), pattern) {
		pattern.EachTarget(func(target *ir.Node) { found = found || target == n })
	}
	return found
}

// isOutside reports whether a node names something that outlives the function that is being summarized.
func (s *search) isOutside(n *ir.Node) bool {
	return s.within != nil && (n.Kind == ir.Name || n.Kind == ir.Var && !n.Variable().Owner.Within(s.within))
}

// reads goes forward from a definition of a variable to the uses that it reaches.
func (s *search) reads(def *ir.Node, a alias) {
	s.queue(def, a, toReads)
}

func (s *search) stepToReads(def *ir.Node, a alias) {
	fault.Bound()
	if !a.reference && !a.own && isScalar(def) {
		return
	}
	if s.isOutside(def) {
		s.exits = append(s.exits, name{def, a})
		return
	}
	v := def.Variable()
	for _, use := range s.usesOf(v) {
		if a.reference || v.Escapes || isAddress(use.Up) || s.reaches(def, use) {
			s.use(use, a)
		}
	}
}

func (c *code) reaches(def, use *ir.Node) bool {
	if len(def.Variable().Writes()) < 2 {
		return true
	}
	sources := c.sourcesOf(use)
	return len(sources) == 0 || slices.ContainsFunc(sources, func(d *ir.Def) bool { return d.Node == def })
}

func (c *code) sourcesOf(use *ir.Node) []*ir.Def {
	return c.sources.Get(use, func() []*ir.Def { return use.Reaching().Sources() })
}

// use takes one mention of a variable or receiver that shares the value.
func (s *search) use(n *ir.Node, a alias) {
	if isRead(n) {
		s.names = append(s.names, name{n, a})
	}
	if !isTarget(n) {
		if isRead(n) {
			s.forward(n, a)
		}
		return
	}
	by, _ := n.Binder()
	switch {
	case a.reference && (by.Kind != ir.Assign || !isAddress(by.Kids[1])):
		s.note(a, change{by: by, target: n})
		s.value(n, a)
	case by.Kind == ir.Assign && by.Text != "" && n.Traits().AugmentsInPlace && !isScalar(by.Kids[1]) && !isScalar(n) && n.Kind == ir.Var:
		if !a.own || s.within != nil {
			s.note(a, change{by: by, target: n, doubt: viaAlias})
		}
		s.reads(n, a)
	}
}

// forward follows the value of an expression to what takes it.
func (s *search) forward(n *ir.Node, a alias) {
	s.queue(n, a, toUses)
}

func (s *search) stepForward(n *ir.Node, a alias) {
	fault.Bound()
	up := n.Up
	if up == nil {
		return
	}
	if s.isIterator(n) && consumes(up) {
		s.note(a, change{by: up, target: n, doubt: viaCall, always: true})
	}
	first, traits := up.Kids[0] == n, n.Traits()
	switch {
	case up.Kind == ir.Member && first && resolve.IsCallee(up):
		s.intoCall(up.Up, n, a)
	case callTaking(n) != nil:
		s.intoCall(callTaking(n), n, a)
	case (up.Kind == ir.Member || up.Kind == ir.Index) && first:
		s.intoPart(up, a)
	case isSend(up) && first:
		s.note(a, change{by: up, target: n, always: true})
		s.backAcross(up.Kids[1], a, link{at: pathOf(element)})
	case isSend(up):
		s.store(up.Kids[0], a.inside(element, traits))
	case isResult(up):
		s.returned(up, a)
	case up.Kind == ir.Assign && !first:
		if up.Text == "" || up.Text == "??" || up.Text == "||" || up.Text == "&&" || up.Text == "??=" {
			s.bind(up.Kids[0], n, a)
			s.forward(up, a)
		} else if items, ok := a.across(sameItems(), traits); ok && traits.AugmentsInPlace && !a.isWrapper() {
			s.store(up.Kids[0], items)
		}
	case up.Kind == ir.Each && first:
		if item, ok := a.across(link{at: pathOf(element)}, traits); ok {
			s.bind(up.Kids[1], n, item)
			if traits.CopiesStructs { // the one variable of a loop over a channel stands as its key
				s.bind(up.Kids[2], n, item)
			}
		}
	case up.Kind == ir.Is && first && len(up.Kids) > 2:
		s.bind(up.Kids[2], n, a)
	case up.Kind == ir.Default && !first:
		s.bind(up.Kids[0], n, a)
	case up.Kind == ir.Throw:
		eachHandler(up, func(handler *ir.Node) { s.bind(handler.Kids[1], n, a) })
	case up.Kind == ir.Unary && up.Text == "*" && isTarget(up):
		s.note(a, change{by: statementOf(up), target: up})
		s.value(up, a)
	case isPointerOp(up):
		a.pointer = true
		s.forward(up, a)
	default:
		whole, l := wholeOf(n)
		if b, ok := a.across(l, traits); ok && whole != nil {
			b.origin = b.origin && (b.in.length == 0 || a.in.length > 0)
			s.forward(whole, b)
		}
	}
}

// intoPart follows a value to a member or item of it that is read, written or removed.
func (s *search) intoPart(part *ir.Node, a alias) {
	fault.Bound()
	step, traits := stepOf(part), part.Traits()
	inner, ok := a.via(pathOf(step), path{}, traits)
	switch {
	case !ok:
	case isRemoval(part.Up):
		s.note(a, change{by: part.Up, target: part, field: step, always: traits.CopiesArrays && step != element})
	case isTarget(part):
		by, _ := part.Binder()
		s.note(a, change{by: by, target: part, field: step, always: traits.CopiesArrays && step != element})
		if a.reference && a.in.length == 1 {
			s.note(inner, change{by: by, target: part})
		}
		if (inner.origin || inner.in.length > 0) && !inner.copied && !inner.isWrapper() && !s.holdsScalar(part) {
			s.value(part, inner)
		}
	case !isAddress(part.Up) && !inner.reference && s.holdsScalar(part):
	default:
		inner.reference = inner.reference && a.in.length > 0
		s.forward(part, inner)
	}
}

// bind follows a value into the target or pattern that it is assigned to.
func (s *search) bind(pattern, value *ir.Node, a alias) {
	fault.Bound()
	pattern.EachTarget(func(target *ir.Node) {
		b, ok := a.across(link{at: pathTo(target, pattern), in: restPath(target)}, value.Traits())
		switch {
		case !ok:
		case target.Kind == ir.Var:
			s.reads(target, s.assigned(b, value, target))
		default:
			b.origin = b.origin && b.in.length > 0
			s.store(target, s.assigned(b, value, target))
		}
	})
}

// store follows a value that is put in a place to the other names of that place.
func (s *search) store(place *ir.Node, a alias) {
	fault.Bound()
	if a.own = false; a.escape != nil {
		return
	}
	if root := rootOf(place); root.Kind == ir.Name && s.within == nil {
		s.note(alias{}, change{by: place, target: place, escape: place, always: true})
	}
	s.back(place, a)
}

// value goes back from a target to what it is assigned.
func (s *search) value(target *ir.Node, a alias) {
	s.queue(target, a, toValue)
}

func (s *search) stepToValue(target *ir.Node, a alias) {
	fault.Bound()
	by, pattern := target.Binder()
	l := link{at: restPath(target), in: pathTo(target, pattern)}
	from := func(value *ir.Node, l link) {
		if b, ok := s.assigned(a, value, target).across(l, target.Traits()); ok {
			b.reference = target.Traits().References && bindsReference(value, target)
			s.back(value, b)
		}
	}
	if target.Up != nil && target.Up.Kind == ir.Default {
		from(target.Up.Kids[1], link{})
	}
	switch {
	case by == nil:
		s.outOfParameter(pattern, a, l)
	case by.Kind == ir.Assign && by.Text != "" && by.Text != "??" && by.Text != "??=" && by.Text != "||":
		if target.Traits().AugmentsInPlace && !a.isWrapper() {
			s.back(target, a)
			from(by.Kids[1], sameItems())
		}
	case by.Kind == ir.Assign:
		if paired := pairedWith(target, pattern, by.Kids[1]); paired != by.Kids[1] && target.Up == pattern {
			from(paired, link{})
		} else {
			from(by.Kids[1], l)
		}
	case by.Kind == ir.Each && (pattern == by.Kids[1] || target.Traits().CopiesStructs):
		l.in, _ = pathOf(element).then(l.in.list())
		from(by.Kids[0], l)
	case by.Kind == ir.Is:
		from(by.Kids[0], l)
	case by.Kind == ir.Catch:
		by.Up.Kids[0].Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Throw {
				from(n.Kids[0], l)
			}
			return true
		})
	}
}

func (s *search) backAcross(n *ir.Node, a alias, l link) {
	fault.Bound()
	if b, ok := a.across(l, n.Traits()); ok && (b.origin || b.in.length > 0 || b.loose) {
		s.back(n, b)
	}
}

// back follows an expression to where its value came from.
func (s *search) back(n *ir.Node, a alias) {
	if !isLiteral(n) {
		s.queue(n, a, toSources)
	}
}

func (s *search) stepBack(n *ir.Node, a alias) {
	fault.Bound()
	if n.Kind == ir.Name && n.Traits().NamesArePackages && s.isModule(n) {
		return
	}
	switch {
	case s.isOutside(n):
		s.exits = append(s.exits, name{n, a})
	case n.Kind == ir.Var:
		s.definitions(n, a)
	case n.Kind == ir.This || n.Kind == ir.Name:
		if s.within != nil {
			s.exits = append(s.exits, name{n, a})
		}
		for _, use := range s.namesakesOf(n) {
			s.use(use, a)
		}
	case !a.reference && s.holdsScalar(n):
	case n.Kind == ir.Member || n.Kind == ir.Index:
		s.back(n.Kids[0], a.inside(stepOf(n), n.Traits()))
	case isPointerOp(n):
		a.reference = isAddress(n)
		s.back(n.Kids[0], a)
	case n.Kind == ir.Assign:
		s.bind(n.Kids[0], n.Kids[1], a)
		s.back(n.Kids[1], a)
	case n.IsCall():
		s.outOfCall(n, a)
	default:
		n.Walk(func(part *ir.Node) bool {
			if whole, l := wholeOf(part); whole == n {
				s.backAcross(part, a, l.reversed())
				return false
			}
			return true
		})
	}
}

// definitions goes from a read of a variable to its definitions, and on from them both ways.
func (s *search) definitions(read *ir.Node, a alias) {
	fault.Bound()
	if !a.reference && isScalar(read) || !a.own && s.isModule(read) {
		return
	}
	defs := s.sourcesOf(read)
	if a.reference {
		defs = read.Variable().Writes()
	}
	if len(defs) == 0 {
		s.reads(read, a)
	}
	for _, def := range defs {
		if s.reads(def.Node, a); a.escape == nil || def.Node.Up == nil {
			s.value(def.Node, a)
		}
	}
}

// namesakesOf lists the mentions of a receiver or an outside name in the function of one of them.
func (c *code) namesakesOf(n *ir.Node) []*ir.Node {
	return c.file(n.File().Path).free[freeName{n.In.Symbol(), n.Kind, freeText(n)}]
}
