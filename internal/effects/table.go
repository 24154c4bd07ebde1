package effects

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

// described is one item of a model's section "effects".
type described struct {
	Row  rule        `yaml:"row" need:"yes" doc:"the effects, with commas between, or none; sql for functions that run the SQL they are given; unknown to except them from a later pattern; a ? after it if it depends on the arguments"`
	Call model.Words `yaml:"call" need:"yes" doc:"the functions, in any letter case. A name in full counts first, and then the first pattern that fits"`
}

var effectsOf = model.Section[[]described]("effects", "what the library's functions do to the world")

// rule is what is known of a library function.
type rule struct {
	row Row
	// sql is set when its effects are those of its SQL, and maybe when they depend on its arguments.
	sql, maybe bool
	// unknown is set when the model says that it does not know.
	unknown bool
	// handing and medium are set in place of the rest by the section "handed".
	handing *handing
	medium  medium
	// model is the file of the project's own model that says so, if one does.
	model string
}

// UnmarshalYAML reads a row.
func (r *rule) UnmarshalYAML(n *yaml.Node) (err error) {
	text, maybe := strings.CutSuffix(n.Value, "?")
	if text == "" {
		return errors.New("write the effects as one text, such as fs:r,net:w or none")
	}
	if r.maybe, r.sql, r.unknown = maybe, text == "sql", text == "unknown"; !r.sql && !r.unknown {
		r.row, err = ParseRow(text)
	}
	return err
}

type pattern struct {
	name string
	rule
}

type ruleSet struct {
	exact    map[string]rule
	patterns []pattern
}

// add gives a name its rule. Of two for one name the first counts, but a project's model overrides no built-in one.
func (s *ruleSet) add(name string, r rule) {
	name = strings.ToLower(strings.TrimPrefix(graph.Dotted(name), "."))
	if strings.Contains(name, "*") {
		s.patterns = append(s.patterns, pattern{name, r})
	} else if have, taken := s.exact[name]; !taken || have.model != "" && r.model == "" {
		s.exact[name] = r
	}
}

// addModel adds a model's rows, under each of some modules or else as they are written.
func (s *ruleSet) addModel(m *model.Model, modules []string) {
	for _, d := range *effectsOf(m) {
		d.Row.model = m.File
		s.addAll(modules, d.Call, d.Row)
	}
}

func (s *ruleSet) addAll(modules, names []string, r rule) {
	for _, name := range names {
		if len(modules) == 0 {
			s.add(name, r)
		}
		for _, module := range modules {
			s.add(module+"."+name, r)
		}
	}
}

func (s *ruleSet) find(name string) (rule, bool) {
	name = strings.ToLower(graph.Dotted(name))
	if r, ok := s.exact[name]; ok {
		return r, !r.unknown
	}
	for _, p := range s.patterns {
		if model.Matches(p.name, name) {
			return p.rule, !p.unknown
		}
	}
	return rule{}, false
}

func newRuleSet() *ruleSet { return &ruleSet{exact: map[string]rule{}} }

// Table knows the rows of functions: those that the settings give, those of the libraries' models, and then those of
// the language's standard library. It reads a language's when it is first asked for one.
type Table struct {
	own     *ruleSet
	models  *model.Set
	outside map[ir.Lang]*library
	// within holds the rows of the models that describe files of the corpus.
	within map[*model.Model]*ruleSet
}

// NewTable takes the rows of the settings, which have been checked.
func NewTable(rows map[string]string, models *model.Set) *Table {
	t := &Table{own: newRuleSet(), models: models, outside: map[ir.Lang]*library{}, within: map[*model.Model]*ruleSet{}}
	// Of two patterns that fit, the longer says more.
	for _, name := range slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(rows))), func(a, b string) int { return len(b) - len(a) }) {
		row, _ := ParseRow(rows[name])
		t.own.add(name, rule{row: row})
	}
	for _, m := range models.Models() {
		if len(m.Files) > 0 && effectsOf(m) != nil {
			t.within[m] = newRuleSet()
			t.within[m].addModel(m, nil)
		}
	}
	return t
}

// find returns the rule for a name from outside the corpus.
func (t *Table) find(lang ir.Lang, name string) (rule, bool) {
	if r, ok := t.own.find(name); ok {
		return r, true
	}
	return t.library(lang).rows.find(name)
}

// given returns the rule that stands in for the code of a function of the corpus. A model calls a method "Class.method".
func (t *Table) given(s *graph.Symbol) (rule, bool) {
	if r, ok := t.own.find(s.Qualified); ok || len(t.within) == 0 {
		return r, ok
	}
	member := s.Name
	if owner, _, found := strings.Cut(graph.Dotted(s.Qualified)+"(", "."+s.Name+"("); found && s.Kind == ir.Method {
		member = ir.LastSegment(owner) + "." + s.Name
	}
	for _, m := range t.models.Models() {
		if rows := t.within[m]; rows != nil && s.Kind.IsCallable() && m.Files.Has(s.Path) {
			if r, ok := rows.find(member); ok && !r.sql { // its own code shows what becomes of the SQL
				return r, true
			}
		}
	}
	return rule{}, false
}
