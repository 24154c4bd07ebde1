package links

import (
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

// Entered is the section that tells how a library or language finds code that no call hands to it.
type Entered struct {
	Inert       model.Words  `yaml:"inert" doc:"the short names of annotations and decorators that never have their declaration run"`
	Manifests   model.Words  `yaml:"manifests" doc:"the files that make a project without routes a library, whose exported names others may use"`
	Conventions []Convention `yaml:"conventions" doc:"code that is run because of its name or its file"`
}

// Convention describes code that is run because of its name or its file.
type Convention struct {
	As      string      `yaml:"as" need:"yes" doc:"what the code is, in one word: protocol, migration, page"`
	Files   model.Words `yaml:"files" doc:"its paths, with a leading slash; by default, any. A star stands for any characters"`
	Names   model.Words `yaml:"names" doc:"its short names; by default, any that is exported"`
	Methods bool        `yaml:"methods" doc:"only methods count"`
	Maybe   bool        `yaml:"maybe" doc:"such code is only sometimes run, so an answer has a residual"`
	Reason  string      `yaml:"reason" need:"yes" doc:"what the answer gives as its reason"`

	Model *model.Model `yaml:"-"`
}

var enteredOf = model.Section[Entered]("entered", "how code is run that no call hands over: by its name, its file or an annotation")

// Outside is what the models of one language know of the ways into the corpus. It is read when a question is asked.
type Outside struct {
	Entered
	bases []*model.Type
}

// OutsideOf returns that knowledge for each family of languages.
var OutsideOf = model.Derived(func(s *model.Set) map[ir.Lang]Outside {
	index := map[ir.Lang]Outside{}
	for _, m := range s.Models() {
		o := index[m.Language]
		if section := enteredOf(m); section != nil {
			o.Inert, o.Manifests = append(o.Inert, section.Inert...), append(o.Manifests, section.Manifests...)
			for _, c := range section.Conventions {
				c.Model = m
				o.Conventions = append(o.Conventions, c)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(m.Types)) {
			if _, isBase := m.Types[name].Kind.(*Base); isBase {
				o.bases = append(o.bases, m.Types[name])
			}
		}
		index[m.Language] = o
	}
	return index
})

// BasesNamed lists the types of the kind Base that describe a class, given its full name.
func (o Outside) BasesNamed(full string) (found []*model.Type) {
	for _, t := range o.bases {
		if member, ok := t.Model.Member(strings.TrimSuffix(full, "()")); ok && t.Declared.Has(member) {
			found = append(found, t)
		}
	}
	return found
}
