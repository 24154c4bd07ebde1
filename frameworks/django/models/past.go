package models

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// pastMark finds the migrations that gave some model an attribute or a look-up of a name.
const pastMark = "django.past "

// pastField is a field as a migration declares or renames it. Once a model has lost a relation, only
// the migrations still tell which column or table was behind its name, and what the other end called it.
type pastField struct {
	// model is in lower case.
	model, name string
	// call makes the field. It is nil in a renaming, whose old name is was.
	call *ir.Node
	was  string
}

// pastFields lists those of a file, in order.
func pastFields(f *ir.File) (all []pastField) {
	if !strings.Contains(f.Path, "migrations/") {
		return nil
	}
	text := func(n *ir.Node) string {
		if n == nil || n.Kind != ir.String {
			return ""
		}
		return n.Text
	}
	f.Walk(func(n *ir.Node) bool {
		if n.Kind != ir.Call {
			return true
		}
		model := strings.ToLower(text(n.Arg(0, "model_name")))
		switch n.ShortName() {
		case "AddField", "AlterField":
			if call := n.Arg(2, "field"); call != nil && call.Kind == ir.Call {
				all = append(all, pastField{model: model, name: text(n.Arg(1, "name")), call: call})
			}
		case "RenameField":
			all = append(all, pastField{model: model, name: text(n.Arg(2, "new_name")), was: text(n.Arg(1, "old_name"))})
		case "CreateModel":
			for _, pair := range cmp.Or(n.Arg(1, "fields"), &ir.Node{}).Kids {
				if pair.Kind == ir.List && len(pair.Kids) == 2 && pair.Kids[1].Kind == ir.Call {
					all = append(all, pastField{model: strings.ToLower(text(n.Arg(0, "name"))), name: text(pair.Kids[0]), call: pair.Kids[1]})
				}
			}
		}
		return true
	})
	return all
}

func (p pastField) isRelation() bool { return p.call != nil && isRelationField(p.call.ShortName()) }

// reverseNames returns the names by which the other end of a relation may know it.
func (p pastField) reverseNames() []string {
	if !p.isRelation() {
		return nil
	}
	names := []string{p.model, p.model + "_set"}
	for _, option := range [...]string{"related_name", "related_query_name"} {
		if n := p.call.Arg(-1, option); n != nil {
			names = append(names, strings.ReplaceAll(n.Text, "%(class)s", p.model))
		}
	}
	return names
}

func pastMarks(f *ir.File) (words []string) {
	for _, p := range pastFields(f) {
		for _, name := range append(p.reverseNames(), p.name) {
			words = append(words, pastMark+name)
		}
	}
	return words
}

// eachPast visits the fields in the migrations that mention a name, the latest first, until visit returns false.
func eachPast(s *orm.Scan, name string, visit func(label string, p pastField) bool) {
	for _, file := range slices.Backward(s.Marked(pastMark + name)) {
		f := s.File(file)
		if f == nil {
			continue
		}
		s.DependOn(f)
		label := appLabel(s, &orm.Entity{Class: f.Root()}, nil)
		for _, p := range slices.Backward(orm.Noted(s, f, func() []pastField { return pastFields(f) })) {
			if !visit(label, p) {
				return
			}
		}
	}
}

// pastCall returns the call that last declared a model's field, under that name or an earlier one; or nil.
func pastCall(s *orm.Scan, m *orm.Entity, name string, seen []string) (call *ir.Node) {
	fault.Bound()
	eachPast(s, name, func(label string, p pastField) bool {
		if p.name != name || !strings.EqualFold(p.model, m.Name) || djangoNamed(s, label, m.Name) != m {
			return true
		}
		if call = p.call; call == nil && !slices.Contains(seen, p.was) {
			call = pastCall(s, m, p.was, append(seen, name))
		}
		return false
	})
	return call
}

// pastMember finds a relation that a model has lost, at either end, or a lost field whose column had another name.
func pastMember(s *orm.Scan, m *orm.Entity, name string, lookup bool) (found *orm.Field, owner *orm.Entity) {
	if call := pastCall(s, m, name, nil); call != nil {
		if f := fieldOf(s, m, name, call); f != nil && (f.Link != nil || f.Column != name) {
			return f, m
		}
		return nil, nil
	}
	eachPast(s, name, func(label string, p pastField) bool {
		if !slices.Contains(p.reverseNames(), name) {
			return true
		}
		from := cmp.Or(djangoNamed(s, label, p.model), &orm.Entity{Name: p.model, Table: label + "_" + p.model, Doubt: orm.LikelyName})
		if f := fieldOf(s, from, p.name, p.call); f.Link.To() == m {
			if r := reversed(s, from, p.call, f.Link); lookup && r.lookup == name || !lookup && r.accessor == name {
				found, owner = &orm.Field{Link: r.link}, m
			}
		}
		return found == nil
	})
	return found, owner
}
