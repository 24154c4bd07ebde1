package templates

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/template"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

// ruleKey finds the rules for a call or annotation by its short name.
type ruleKey struct {
	family     ir.Lang
	name       string
	annotation bool
}

var rulesOf = model.Derived(func(s *model.Set) map[ruleKey][]*model.Rule {
	index := map[ruleKey][]*model.Rule{}
	for _, m := range s.Models() {
		for _, rule := range m.Rules {
			switch rule.Action.(type) {
			case *Render, *Offer:
				for i, name := range slices.Concat(rule.Call, rule.Annotation) {
					k := ruleKey{m.Language, name, i >= len(rule.Call)}
					index[k] = append(index[k], rule)
				}
			}
		}
	}
	return index
})

// host reads a file of code for the templates that it renders and the functions that it offers them.
type host struct {
	*Dialect
	r   *resolve.Resolver
	out *resolve.Emitter
}

func (h *host) read(f *ir.File) {
	rules, family := rulesOf(h.r.Models), f.Lang.Family()
	for _, d := range f.Decls {
		for _, annotation := range d.Annotations {
			for _, rule := range rules[ruleKey{family, annotation.ShortName(), true}] {
				h.apply(rule, annotation, d)
			}
		}
	}
	f.Walk(func(n *ir.Node) bool {
		switch n.Kind {
		case ir.Call, ir.New:
			for _, rule := range rules[ruleKey{family, n.ShortName(), false}] {
				h.apply(rule, n, nil)
			}
			if callee := n.Kids[0]; callee.Kind == ir.Member && callee.Text == "update" && h.isTable(callee.Kids[0]) {
				h.offerAll(n.Args())
			}
		case ir.Assign:
			if target := n.Kids[0]; target.Kind == ir.Index && target.Kids[1].Kind == ir.String && h.isTable(target.Kids[0]) {
				h.offer(Functions, target.Kids[1].Text, n.Kids[1])
			}
		case ir.Map:
			if types := n.TypeArguments(); len(types) == 1 && h.Tables.Has(types[0].ShortName()) {
				h.offerAll(n.Items())
			}
		case ir.String:
			h.spelt(n)
		}
		return true
	})
}

func (h *host) isTable(n *ir.Node) bool { return n.Kind == ir.Member && h.Tables.Has(n.Text) }

// hasEnding reports whether a string ends as a template's name does.
func (d *Dialect) hasEnding(text string) bool {
	return slices.ContainsFunc(d.Endings, func(ending string) bool { return strings.HasSuffix(text, ending) }) && !strings.Contains(text, " ")
}

// spelt takes a string that looks like a template's name for one, wherever it stands: no rule knows every way to render.
func (h *host) spelt(n *ir.Node) {
	if !h.hasEnding(n.Text) {
		return
	}
	for n.Up != nil && joins(n.Up) {
		n = n.Up
	}
	for _, name := range Texts(h.r, n) {
		if !strings.HasPrefix(name, graph.Computed) || strings.Contains(name, "/") {
			h.out.Publish(n, unnamed, h.Topic(Templates, name), inString)
		}
	}
}

func (h *host) apply(rule *model.Rule, n *ir.Node, annotated *ir.Decl) {
	if n.IsCall() && !rule.Args.Admits(len(n.Args())) {
		return
	}
	switch action := rule.Action.(type) {
	case *Render:
		if h.renders(rule) {
			h.render(action, n)
		}
	case *Offer:
		if h.renders(rule) && h.mayCall(rule.Model, n) {
			h.register(action, n, annotated)
		}
	}
}

// renders reports whether a rule is for this dialect. Where a family has two, its model's name tells.
func (h *host) renders(rule *model.Rule) bool {
	return rule.Model.File != "" || len(h.Models) == 0 || h.Models.Has(rule.Model.Name)
}

// mayCall reports whether a call can be the library's: a function must come from it, whereas a method's name is enough.
func (h *host) mayCall(m *model.Model, n *ir.Node) bool {
	if n.IsCall() {
		n = n.Kids[0]
	}
	if n.Kind == ir.Member {
		return true
	}
	v := h.r.Value(n)
	_, outside := m.Member(v.Name)
	_, inside := m.Declares(v.Decl)
	return outside || inside
}

func (h *host) render(rule *Render, call *ir.Node) {
	for _, n := range rule.Template.Nodes(call) {
		for _, name := range Texts(h.r, n) {
			if !strings.HasPrefix(name, graph.Computed) || rule.Callee.Has(h.r.Callee(call).Extern) {
				h.Ask(h.out, Templates, name, n)
			}
		}
	}
}

func (h *host) register(rule *Offer, n *ir.Node, annotated *ir.Decl) {
	kind, target, name := Functions, rule.Target.Node(n), ""
	if rule.Route {
		kind = routes
	}
	given := rule.Name.Node(n)
	switch {
	case given != nil && given != target:
		name = Texts(h.r, given)[0]
	case annotated != nil:
		name = annotated.Name
	case target != nil && !rule.Route:
		name = target.ShortName()
	}
	switch {
	case name == "":
	case annotated != nil && annotated.Kind.IsCallable():
		h.Answer(h.out, kind, name, annotated)
	case target != nil:
		h.offer(kind, name, target)
	}
}

// offerAll offers the named arguments and the entries of maps among some nodes.
func (h *host) offerAll(nodes []*ir.Node) {
	for name, value := range entries(nodes) {
		h.offer(Functions, name, value)
	}
}

// entries yields the named arguments, the pairs and the entries of maps among some nodes.
func entries(nodes []*ir.Node) func(yield func(string, *ir.Node) bool) {
	return func(yield func(string, *ir.Node) bool) {
		for _, n := range nodes {
			items := []*ir.Node{n}
			if n.Kind == ir.Map {
				items = n.Items()
			}
			for _, item := range items {
				if item.Kind == ir.Named && !yield(item.Text, item.Kids[0]) ||
					item.Kind == ir.Pair && item.Kids[0].Kind == ir.String && !yield(item.Kids[0].Text, item.Kids[1]) {
					return
				}
			}
		}
	}
}

// offer has a name run a function. For a closure, or what is not known, it runs the code that makes the offer.
func (h *host) offer(kind, name string, target *ir.Node) {
	c := h.r.Callback(target, h.r.Callable(target), asOffered)
	if len(c.Targets) == 0 && kind == routes && target.IsCall() && target.Kids[0].Kind == ir.Member { // a class, made into a handler
		if class := h.r.Value(target.Kids[0].Kids[0]); class.Kind == resolve.Class {
			c.Targets = []resolve.Target{{Decl: class.Decl, Doubt: asOffered}}
		}
	}
	if len(c.Targets) == 0 && kind != routes {
		c.Targets = []resolve.Target{{Decl: target.In.Symbol(), Doubt: inOffer}}
	}
	c.Open = false
	h.out.Subscribe(target, h.Topic(kind, name), c)
}

var inOffer = graph.Probable.Because("the template uses a function that this code registers")

func joins(n *ir.Node) bool { return n.Kind == ir.Concat || n.Kind == ir.Binary && n.Text == "+" }

// Texts returns the texts that an expression may have, at least one, with graph.Computed for each part that is not known.
func Texts(r *resolve.Resolver, n *ir.Node) []string { return texts(r, n, 0) }

func texts(r *resolve.Resolver, n *ir.Node, depth int) (all []string) {
	fault.Bound()
	const deepest = 8
	var options []*ir.Node
	switch {
	case depth > deepest:
	case n.Kind == ir.String:
		if from := strings.IndexAny(n.Text, "%{"); from >= 0 { // a format
			to := max(strings.LastIndexByte(n.Text, '}')+1, min(strings.LastIndexByte(n.Text, '%')+2, len(n.Text)), from)
			return []string{n.Text[:from] + graph.Computed + n.Text[to:]}
		}
		return []string{n.Text}
	case joins(n):
		text := ""
		for _, part := range n.Kids {
			if piece := texts(r, part, depth+1); len(piece) == 1 {
				text += piece[0]
			} else {
				text += graph.Computed
			}
		}
		return []string{text}
	case n.Kind == ir.Choice, n.Kind == ir.Pair:
		options = n.Kids[1:]
	case n.Kind == ir.List, n.Kind == ir.Map:
		options = n.Items()
	case n.Kind == ir.Binary && n.Text == "%":
		options = n.Kids[:1]
	default:
		if v := r.Value(n); v.Node != nil && v.Node != n && (v.Node.Kind == ir.String || v.Node.Kind == ir.Concat) {
			if options = []*ir.Node{v.Node}; v.Doubt != nil { // it may have been given another value
				all = []string{graph.Computed}
			}
		}
	}
	for _, option := range options {
		all = append(texts(r, option, depth+1), all...)
	}
	if all == nil {
		return []string{graph.Computed}
	}
	return all
}

// marks lets a template find the files that pass it values, and those that define a part.
func (d *Dialect) marks(f *ir.File) (marks []string) {
	if len(d.Endings)+len(d.Passes) == 0 {
		return nil
	}
	f.Walk(func(n *ir.Node) bool {
		switch {
		case n.Kind == ir.Other && n.Text == template.Use && f.Lang == d.Syntax && len(n.Kids) > 1 && d.Defines.Has(n.Kids[0].Text):
			marks = append(marks, "defines "+d.Topic(Templates, n.Kids[1].Text))
		case n.Kind == ir.String && n.Up != nil && n.Up.Kind == ir.Call && len(n.Up.Kids) > 2 && (d.hasEnding(n.Text) || d.Passes.Has(n.Up.ShortName())):
			marks = append(marks, "renders "+d.Topic(Templates, n.Text))
		}
		return true
	})
	return marks
}
