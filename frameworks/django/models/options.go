package models

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// djangoClass records the fields that a class names in its options, and what a generic view does.
func djangoClass(s *orm.Scan, class *ir.Decl) {
	if m := s.EntityOf(class); m != nil {
		modelOptions(s, m)
	}
	kind := kindOf(s, class)
	if kind == nil || modelOf(s, class) == nil {
		return
	}
	djangoView(s, class)
	l := listing{Scan: s, class: class, m: modelOf(s, class), computed: rowOf(s, class).Computed()}
	for _, name := range kind.Lookups {
		l.each(option(s, class, name), l.lookUp)
	}
	for _, name := range kind.Attributes {
		l.each(option(s, class, name), l.attribute)
	}
	for _, name := range kind.Ignores {
		l.each(option(s, class, name), s.Ignore)
	}
	for _, name := range kind.Groups {
		if n := option(s, class, name); n != nil {
			for _, group := range s.Constant(n).Items() {
				for _, part := range group.Items() {
					fields, _ := part.Field("fields")
					l.eachIn(fields, n, l.attribute)
				}
			}
		}
	}
	for _, d := range class.Members {
		l.declared(d, d.Body)
		for _, n := range d.Annotations {
			if n.Kind == ir.Call && n.ShortName() == "display" {
				l.each(n.Arg(-1, "ordering"), l.lookUp)
			}
		}
	}
}

// modelOptions records the fields that a model's Meta names.
func modelOptions(s *orm.Scan, m *orm.Entity) {
	meta := metaOf(s, m.Class)
	if meta == nil {
		return
	}
	l := listing{Scan: s, m: m}
	for _, d := range meta.Members {
		switch {
		case d.Kind != ir.Field || d.Body == nil:
		case orm.Among(d.Name, "ordering unique_together index_together get_latest_by order_with_respect_to"):
			l.each(d.Body, l.lookUp)
		case orm.Among(d.Name, "indexes constraints"):
			d.Body.Walk(func(n *ir.Node) bool {
				if n.Kind == ir.Named && orm.Among(n.Text, "fields include") {
					l.each(n.Kids[0], l.lookUp)
				}
				return n.Kind != ir.Call || !expressionInOption(l.at(n), n)
			})
		}
	}
}

func expressionInOption(c *orm.Call, n *ir.Node) bool {
	return orm.Among(n.ShortName(), "Q F") && expressionOf(c, n, false)
}

// listing reads the names in the options of one class.
type listing struct {
	*orm.Scan
	// class is nil for a model's own options.
	class    *ir.Decl
	m        *orm.Entity
	computed []string
	doubt    *graph.Doubt
}

// at returns a call through which the fields that a node names are recorded.
func (l listing) at(n *ir.Node) *orm.Call {
	v := orm.Building(l.m, l.doubt)
	v.Query.Listed, v.Query.Loose, v.Query.Aliases = true, l.class != nil, l.computed
	return l.At(n, v)
}

// each visits the names in an option's value, which may be nil: the strings in lists at any depth, and the keys of maps.
func (l listing) each(n *ir.Node, visit func(at *ir.Node, name string)) {
	if n != nil && n.File() == l.Current {
		l.eachIn(l.Constant(n), n, visit)
	}
}

func (l listing) eachIn(v eval.Value, at *ir.Node, visit func(at *ir.Node, name string)) {
	fault.Bound()
	for _, one := range v.Options() {
		name, known := one.Known()
		switch {
		case known && one.Node != nil && one.Node.In != nil && one.Node.File() == l.Current:
			visit(one.Node, name)
		case known:
			visit(at, name)
		case one.Kind == eval.List || one.Kind == eval.Map:
			for _, e := range one.Entries() {
				if one.Kind == eval.Map {
					e.Value = e.Key
				}
				l.eachIn(e.Value, at, visit)
			}
		}
	}
}

// isOwn reports whether the class, or its form, has a member of that name.
func (l listing) isOwn(name string) bool {
	return l.class != nil && slices.ContainsFunc([]*ir.Decl{l.class, companion(l.Scan, l.class)}, func(class *ir.Decl) bool {
		return l.Declared(class, name, true) != nil || l.Declared(class, name, false) != nil
	})
}

func (l listing) lookUp(at *ir.Node, path string) {
	// A filter set lists its own filters too. A search field may start with a sign for the kind of match.
	if path = strings.TrimLeft(path, "^=@$"); l.isOwn(path) && kindOf(l.Scan, l.class).Meta {
		l.Explain(at, path)
	} else if path != "" && path != "__all__" {
		lookUp(l.at(at), path, false)
	}
}

func (l listing) attribute(at *ir.Node, name string) {
	if l.isOwn(name) {
		l.Explain(at, name)
		if d := l.Declared(l.class, name, false); d != nil && d.Parent != l.class {
			l.declared(d, at)
		}
	} else if !strings.HasPrefix(name, "__") {
		l.read(at, name)
	}
}

// read records a path of attributes such as maker.name, up to the first that is no field.
func (l listing) read(at *ir.Node, path string) {
	if strings.Contains(path, "__") && !strings.HasPrefix(path, "_") {
		l.lookUp(at, path)
		return
	}
	c := l.at(at)
	for name := range strings.SplitSeq(path, ".") {
		f, owner := djangoMember(l.Scan, c.Entity(), name, false)
		switch c = unlessAnnotated(c, f, name); {
		case c.Entity() == nil || name == "":
			return
		case slices.Contains(c.Query.Aliases, name) || f == nil && l.Provides(c.Entity(), name):
			l.Explain(at, name)
			return
		case f == nil:
			c.Use(c.Query.Main()).Names(false, false, name)
			return
		case f.Link == nil:
			c.Use(&orm.Source{Entity: owner}).Reads(f.Column)
			return
		}
		c = c.With(c.Cross(&orm.Source{Entity: owner}, f.Link))
	}
}

var byOwnField = graph.Likely.Because("a field of the project's own class, which may get its value in another way")

// declared records, at a node, the field that a serializer's own field or a filter reads.
func (l listing) declared(d *ir.Decl, at *ir.Node) {
	kind := kindOf(l.Scan, l.class)
	call, rule := d.Body, &kind.Declared
	if d.Kind != ir.Field || call == nil || call.Kind != ir.Call || !rule.Field.Has(call.ShortName()) {
		return
	}
	if rule.But.Has(call.ShortName()) || call.Arg(-1, rule.Unless) != nil {
		l.Explain(at, d.Name)
		return
	}
	if own := l.Value(call.Kids[0]).Decl; own != nil && kindOf(l.Scan, own) == nil {
		l.doubt = byOwnField
	}
	path := l.TextOf(call.Arg(-1, rule.Path), d.Name)
	if path != "" && !strings.Contains(path, d.Name) {
		l.Explain(at, d.Name)
	}
	if len(kind.Lookups) > 0 && path != "" {
		lookUp(l.at(at), path, false)
	} else {
		l.read(at, path)
	}
}
