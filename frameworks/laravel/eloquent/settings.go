package eloquent

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/inflect"
	"github.com/sworn-index/sworn/schema/orm"
)

// places is the section eloquent of the model. A member is a field, a constant, or a method that returns the value.
type places struct {
	Columns    model.Words `yaml:"columns" doc:"the members of a model that name a column which its queries use"`
	Defaults   model.Words `yaml:"defaults" doc:"those whose keys are columns that each insert gives"`
	Lists      model.Words `yaml:"lists" doc:"those that list attributes; a stale entry may do no harm, so the use is derived"`
	Maps       model.Words `yaml:"maps" doc:"the same, for those whose keys are attributes"`
	Relations  model.Words `yaml:"relations" doc:"those that list relations which are read along with the model"`
	Assertions model.Words `yaml:"assertions" doc:"the methods of a test that take a table and a map from its columns to values"`
	Naming     naming      `yaml:"naming" doc:"where strings name the relations, accessors and scopes of a model"`
}

// BuiltInOnly keeps the section out of a project's own model.
func (*places) BuiltInOnly() {}

var (
	placesIn = model.Section[places]("eloquent", "where Laravel takes the names of a model's columns")
	placesOf = model.Derived(func(set *model.Set) *places {
		all := set.Models()
		return placesIn(all[slices.IndexFunc(all, func(m *model.Model) bool { return placesIn(m) != nil })])
	})

	byList      = graph.Probable.Because("the model lists the name, which matters only where code or input gives that attribute")
	byParameter = graph.Probable.Because("the route's parameter is named for this model")
)

// note returns a use of a model's columns at a node.
func note(s *orm.Scan, at *ir.Node, m *orm.Entity, doubt *graph.Doubt) *orm.Draft {
	return s.At(at, &orm.Value{}).Aside(&orm.Source{Entity: m}, false, doubt)
}

// declarations records the columns that a file names outside its queries: in its models, factories, validation rules and routes.
func declarations(s *orm.Scan) {
	for _, class := range s.Current.Decls {
		if m := s.EntityOf(class); m != nil {
			for _, member := range class.Members {
				setting(s, m, member)
			}
		} else if class.Kind == ir.Class {
			factoryClass(s, class)
		}
	}
	s.Current.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.String && strings.Contains(n.Text, ":") {
			textRules(s, n)
			boundFields(s, n)
		}
		return true
	})
	memberEdges(s)
}

// setting records what one member of a model names.
func setting(s *orm.Scan, m *orm.Entity, member *ir.Decl) {
	at, name := placesOf(s.Models), member.Name
	values := []*ir.Node{member.Body}
	if member.Kind == ir.Method {
		rawAttributes(s, m, member)
		values = s.Returns(member)
	}
	for _, value := range values {
		switch {
		case value == nil:
		case at.Columns.Has(name):
			if column := s.TextOf(value, ""); column != "" && (!strings.HasSuffix(name, "_AT") || column == m.Deleted || slices.Contains(m.Created, column)) {
				note(s, value, m, nil).Names(false, false, column)
			}
		case at.Defaults.Has(name) && member.Kind == ir.Field:
			eachName(s, value, true, func(n *ir.Node, column string) { note(s, n, m, nil).Names(false, false, column) })
		case at.Lists.Has(name), at.Maps.Has(name):
			eachName(s, value, at.Maps.Has(name), func(n *ir.Node, attribute string) {
				if attribute, _, _ = strings.Cut(attribute, "->"); !isComputed(s, m, attribute, name == "fillable") && s.Declared(m.Class, attribute, true) == nil {
					note(s, n, m, byList).Names(false, false, attribute)
				}
			})
		case at.Relations.Has(name) && member.Kind == ir.Field:
			eachName(s, value, false, func(n *ir.Node, spec string) {
				if path, listed, narrowed := strings.Cut(spec, ":"); narrowed && !strings.Contains(path, ".") {
					if related := relationNamed(s, m, path).Subject(); related != nil {
						note(s, n, related, nil).Names(false, false, strings.Split(listed, ",")...)
					}
				}
			})
		}
	}
}

// eachName calls visit with each string that a list holds, or with each key of a map, and the node that spells it.
func eachName(s *orm.Scan, n *ir.Node, keys bool, visit func(at *ir.Node, name string)) {
	for _, option := range s.Constant(n).Options() {
		if option.Kind != eval.List && option.Kind != eval.Map {
			continue
		}
		for _, e := range option.Entries() {
			named := e.Value
			if keys {
				named = e.Key
			}
			at := named.Node
			if at == nil || at.File() != s.Current || at.Pos < n.Pos || at.End > n.End {
				at = n
			}
			if name, _ := named.Known(); name != "" {
				visit(at, name)
			}
		}
	}
}

// boundFields records the column in a route's parameter such as {post:slug}.
func boundFields(s *orm.Scan, n *ir.Node) {
	if n.Up == nil || n.Up.Kind != ir.Call {
		return
	}
	for _, rest := range strings.Split(n.Text, "{")[1:] {
		inner, _, closed := strings.Cut(rest, "}")
		parameter, column, bound := strings.Cut(strings.TrimSuffix(inner, "?"), ":")
		if !closed || !bound || parameter == "" || column == "" || strings.ContainsAny(inner, ` "'`) {
			continue
		}
		var class strings.Builder
		for word := range strings.FieldsFuncSeq(inflect.Snake(parameter), func(r rune) bool { return r == '_' }) {
			class.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
		if m := s.EntityNamed(class.String(), func(*orm.Entity) bool { return true }); m != nil {
			note(s, n, m, byParameter).Names(false, false, column)
		}
	}
}
