package resolve

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

// A method that is looked up by a computed name, as in this['on' + kind], can only be one whose name starts and ends as that does.

// namePattern is a name of which only the ends are known. With whole set, prefix is all of it.
type namePattern struct {
	prefix, suffix string
	whole          bool
}

func (p namePattern) String() string {
	if p.whole {
		return p.prefix
	}
	return p.prefix + graph.Computed + p.suffix
}

func (p namePattern) then(next namePattern) namePattern {
	switch {
	case p.whole:
		next.prefix = p.prefix + next.prefix
		return next
	case next.whole:
		p.suffix += next.prefix
	default:
		p.suffix = next.suffix
	}
	return p
}

func (p namePattern) fits(d *ir.Decl) bool {
	if d.File.Lang.Traits().FoldsCase {
		p.prefix, p.suffix = strings.ToLower(p.prefix), strings.ToLower(p.suffix)
		return p.matches(strings.ToLower(d.Name))
	}
	return p.matches(d.Name)
}

func (p namePattern) matches(name string) bool {
	rest, ok := strings.CutPrefix(name, p.prefix)
	return ok && strings.HasSuffix(rest, p.suffix) && (!p.whole || rest == "")
}

// origin returns the expression that a local variable was given, where only one assignment reaches it; or else n.
func origin(n *ir.Node) *ir.Node {
	if n.Kind != ir.Var || n.Variable().Escapes || n.Variable().Owner.Kind == ir.FileDecl {
		return n
	}
	def := n.Reaching()
	for def != nil && def.Kind != ir.Written && def.Kind != ir.Merged {
		def = def.From[0]
	}
	if def != nil && def.Kind == ir.Merged && len(n.Variable().Writes()) == 1 {
		def = n.Variable().Writes()[0]
	}
	if def == nil || def.Kind != ir.Written {
		return n
	}
	if by := def.Node.Up; by != nil && by.Kind == ir.Assign && by.Text == "" && by.Kids[0] == def.Node {
		return by.Kids[1]
	}
	return n
}

func (r *Resolver) namePattern(n *ir.Node, depth int) namePattern {
	fault.Bound()
	const deepestName = 8
	switch n = origin(n); {
	case n.Kind == ir.String:
		return namePattern{prefix: n.Text, whole: true}
	case depth > deepestName:
	case n.Kind == ir.Concat, n.Kind == ir.Binary && n.Text == "+":
		p := namePattern{whole: true}
		for _, part := range n.Kids {
			p = p.then(r.namePattern(part, depth+1))
		}
		return p
	case n.Kind == ir.Cast:
		return r.namePattern(n.Kids[0], depth+1)
	case r.Rules(n.File()).Formatted != nil:
		if prefix, suffix, ok := r.Rules(n.File()).Formatted(n); ok {
			return namePattern{prefix: prefix, suffix: suffix}
		}
	}
	return namePattern{}
}

// computedLookup returns the object and the name of a look-up by a computed name, or nils.
func (r *Resolver) computedLookup(n *ir.Node) (object, name *ir.Node) {
	switch own := r.Rules(n.File()).Lookup; {
	case n.Kind == ir.Member && n.Text == "" && len(n.Kids) > 1 && IsCallee(n),
		n.Kind == ir.Index && n.Traits().IndexIsMember && n.Kids[1].Kind != ir.String && n.Kids[1].Kind != ir.Number:
		return n.Kids[0], n.Kids[1]
	case n.Kind == ir.Call && own != nil:
		return own(n)
	default:
		return nil, nil
	}
}

// computedMethods returns the methods that a look-up by a computed name may find. It is Open unless all were seen.
func (r *Resolver) computedMethods(n *ir.Node) (c Callee) {
	object, name := r.computedLookup(n)
	if object == nil {
		return c
	}
	pattern := r.namePattern(name, 0)
	if pattern.prefix == "" && pattern.suffix == "" {
		return c
	}
	why := graph.Probable.Because("the name is computed, and fits " + pattern.String())
	if pattern.whole {
		why = graph.Usual.Because("named in a string")
	}
	// A look-up with a default may give that.
	c.Open = n.Kind == ir.Call && len(n.Args()) > 2 && n.Args()[2].Kind != ir.Null
	for _, v := range r.Bound(r.Value(object)).Options() {
		if v.Kind != Instance && v.Kind != Class {
			c.Open = c.Open || v.Kind != Void
			continue
		}
		classes, all := []*ir.Decl{v.Decl}, v.Exact || v.Decl.Is(ir.Final)
		if heirs := r.Rules(v.Decl.File).Heirs; !all && heirs != nil {
			var below []*ir.Decl
			below, all = heirs(r, v.Decl)
			classes = append(classes, below...)
		}
		c.Open = c.Open || !all
		for _, class := range classes {
			r.addFitting(&c, class, pattern, why.Weaker(v.Doubt))
		}
	}
	return c
}

// addFitting adds the methods of a class, its inherited ones too, whose names fit a pattern.
func (r *Resolver) addFitting(c *Callee, class *ir.Decl, pattern namePattern, why *graph.Doubt) {
	var seen []string
	for _, ancestor := range r.Ancestors(class) {
		switch {
		case ancestor.Kind == Extern && ancestor.Exact: // an interface, which has no code
			continue
		case ancestor.Kind == Extern:
			c.Extern = ancestor.Name + r.Rules(class.File).Separator + pattern.String()
			continue
		case ancestor.Kind != Instance || ancestor.Decl.File.Library:
			c.Open = true
			continue
		}
		r.DependOnMembers(ancestor.Decl)
		c.Open = c.Open || MayHaveLostMembers(ancestor.Decl)
		for _, d := range ancestor.Decl.Members {
			switch {
			case d.Kind >= ir.Closure || !d.IsSymbol():
			case r.answersForMissing(d):
				c.Open = true
			case !pattern.fits(d) || d.Is(ir.Setter) || slices.Contains(seen, d.Name):
			case d.Kind == ir.Method:
				c.add(Target{d, why.Weaker(ancestor.Doubt)})
				c.Virtual, seen = r.Rules(d.File).Heirs == nil, append(seen, d.Name)
			case !r.Rules(d.File).FieldsApart: // a field may hold any function
				if c.Open = true; r.OfDecl(d).Kind == Func {
					c.add(Target{d, why.Weaker(ancestor.Doubt)})
				}
			}
		}
	}
}

// computedCallee resolves a call that the language's rules left unresolved, if its callee is looked up by a computed name.
func (r *Resolver) computedCallee(call *ir.Node, c Callee) Callee {
	if call.Kind == ir.Call && len(c.Targets) == 0 && !c.NoCall && (c.Extern == "" || call.Kids[0].Kind != ir.Name && call.Kids[0].Text == "") {
		if found := r.computedMethods(origin(call.Kids[0])); len(found.Targets) > 0 {
			return found
		}
	}
	return c
}

// computed adds the methods that a look-up may find and hand on, unless its result is only called where it is kept.
func (im *Implied) computed(n *ir.Node) {
	c := im.r.computedMethods(n)
	if len(c.Targets) == 0 {
		return
	}
	if _, written := Use(n); written {
		return
	}
	called := false
	if n.Up != nil && n.Up.Kind == ir.Assign && n.In.Body != nil {
		n.In.Body.Walk(func(use *ir.Node) bool {
			called = called || use.Kind == ir.Var && IsCallee(use) && origin(use) == n
			return !called
		})
	}
	if !called {
		im.calls = append(im.calls, Indirect{At: n, Name: c.Targets[0].Decl.Name, Callee: c})
	}
}

// PrintfEnds returns the text that every result of a printf format starts with, and the text that it ends with.
func PrintfEnds(format string) (prefix, suffix string) {
	prefix, _, _ = strings.Cut(format, "%")
	if last := strings.LastIndex(format, "%"); last >= 0 && strings.HasPrefix(format[last:], "%s") {
		suffix = format[last+2:]
	}
	return prefix, suffix
}
