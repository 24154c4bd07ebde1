package resolve

import (
	"maps"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

// Names is the section of a model that tells a language's rules what some of a library's names are. Each is written in full.
type Names struct {
	Keeps       model.Words            `yaml:"keeps" doc:"decorators that leave a function callable under its name"`
	DataClasses model.Words            `yaml:"data_classes" doc:"decorators that keep a class, and write its constructor"`
	Enums       model.Words            `yaml:"enums" doc:"base classes of enumerations"`
	Wrappers    model.Words            `yaml:"wrappers" doc:"generic types that stand for their first argument"`
	Proxies     model.Words            `yaml:"proxies" doc:"objects whose attributes and methods may be the corpus's own"`
	Holders     model.Words            `yaml:"holders" doc:"objects whose attributes may be the corpus's own"`
	OwnObjects  model.Words            `yaml:"own_objects" doc:"inherited attributes that always hold an object of the library"`
	Rebinders   model.Words            `yaml:"rebinders" doc:"methods, by their short names, that bind a closure to another object"`
	EntryFields model.Words            `yaml:"entry_fields" doc:"fields of a package.json that give one platform other files, as browser does"`
	Callbacks   map[string]int         `yaml:"callbacks" doc:"functions that take a callable, each with the position of that argument"`
	Globals     map[string]string      `yaml:"globals" doc:"global variables, each with its class"`
	Platforms   map[string]model.Words `yaml:"platforms" doc:"packages whose bundler prefers a file such as a.ios.ts to a.ts, each with those suffixes"`
	Traits      map[string]model.Words `yaml:"traits" doc:"traits, each with all its methods; any other outside trait may hide any method"`
}

// BuiltInOnly keeps the section out of a project's models: it decides which calls are stated.
func (*Names) BuiltInOnly() {}

var namesIn = model.Section[Names]("names", "what some of the library's names are to its language; for built-in models only")

var namesOf = model.Derived(func(s *model.Set) map[ir.Lang]*Names {
	index := map[ir.Lang]*Names{}
	for _, family := range ir.Families() {
		index[ir.Lang(family)] = &Names{
			Callbacks: map[string]int{}, Globals: map[string]string{}, Platforms: map[string]model.Words{}, Traits: map[string]model.Words{},
		}
	}
	for _, m := range s.Models() {
		all, some := index[m.Language], namesIn(m)
		if all == nil || some == nil {
			continue
		}
		for to, from := range map[*model.Words]model.Words{
			&all.Keeps: some.Keeps, &all.DataClasses: some.DataClasses, &all.Enums: some.Enums, &all.Wrappers: some.Wrappers,
			&all.Proxies: some.Proxies, &all.Holders: some.Holders, &all.OwnObjects: some.OwnObjects, &all.Rebinders: some.Rebinders,
			&all.EntryFields: some.EntryFields,
		} {
			*to = append(*to, from...)
		}
		maps.Copy(all.Callbacks, some.Callbacks)
		maps.Copy(all.Globals, some.Globals)
		maps.Copy(all.Platforms, some.Platforms)
		maps.Copy(all.Traits, some.Traits)
	}
	return index
})

// Names returns what all models say of names in one family of languages.
func (p *Program) Names(family ir.Lang) *Names { return namesOf(p.Models)[family] }
