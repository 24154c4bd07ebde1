package modelled

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/wiring"
)

// family is the models of one language that have a router, or a rule for routes.
type family struct {
	models []*model.Model
	lists  *wiring.Lists
	// names are the short names that their rules and types speak of.
	names model.Words
}

// Frameworks returns one framework for each language that has such models.
func Frameworks(models *model.Set) (all []*wiring.Framework) {
	families := map[ir.Lang]*family{}
	for _, m := range models.Models() {
		if len(routersOf(m)) > 0 || slices.ContainsFunc(m.Rules, isOurs) {
			families[m.Language] = cmp.Or(families[m.Language], &family{})
			families[m.Language].add(m)
		}
	}
	for _, language := range slices.Sorted(maps.Keys(families)) {
		f := families[language]
		framework := &wiring.Framework{Language: language, Marks: f.marks, Find: f.find}
		for _, m := range f.models {
			if len(routersOf(m)) > 0 {
				framework.Names = append(framework.Names, m.Name)
			}
		}
		if f.lists = wiring.Gather(models, framework); len(framework.Names) > 0 {
			all = append(all, framework)
		}
	}
	return all
}

func isOurs(r *model.Rule) bool {
	switch r.Action.(type) {
	case *Route, *Group, *Use, *Param, *Mount, *Serve, *Files, *Adapt, Hook:
		return true
	default:
		return false
	}
}

func isRouter(t *model.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Kind.(*Router)
	return ok
}

// routersOf lists a model's types of router, by name.
func routersOf(m *model.Model) (types []*model.Type) {
	for _, name := range slices.Sorted(maps.Keys(m.Types)) {
		if isRouter(m.Types[name]) {
			types = append(types, m.Types[name])
		}
	}
	return types
}

// spoken lists the short names of a model's calls and routers.
func spoken(m *model.Model) (names model.Words) {
	for _, r := range m.Rules {
		names = append(names, r.Call...)
	}
	for _, t := range routersOf(m) {
		names = slices.Concat(names, t.MadeBy, t.Declared)
	}
	for i, name := range names {
		names[i] = ir.LastSegment(name)
	}
	return names
}

func (f *family) add(m *model.Model) {
	f.models, f.names = append(f.models, m), append(f.names, spoken(m)...)
}

// mainOf returns the function at which a file's program starts, or nil.
func mainOf(file *ir.File) *ir.Decl {
	if at := slices.IndexFunc(file.Root().Members, func(d *ir.Decl) bool { return d.Name == "main" }); file.Package == "main" && at >= 0 {
		return file.Root().Members[at]
	}
	return nil
}

func (f *family) marks(_ string, text []byte, file *ir.File) bool {
	has := func(words model.Words, before, after string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return wiring.Mentions(text, before+strings.Trim(word, "*")+after) })
	}
	if mainOf(file) != nil || has(f.lists.Starts, ".", "(") || len(f.lists.Registers) > 0 && len(file.ImportsOf(f.lists.Registers)) > 0 {
		return true
	}
	if names := f.lists.Parameters; has(names, "", ".") && wiring.Mentions(text, `('/`, `("/`) && (has(names, "(", "") || has(names, " ", ")") || has(names, "", " =>")) {
		return true
	}
	return slices.ContainsFunc(f.models, func(m *model.Model) bool {
		if len(m.Imports) == 0 || len(m.Files) > 0 {
			return has(spoken(m), "", "")
		}
		imports := slices.ContainsFunc(file.Imports, func(im ir.Import) bool { _, ok := m.Member(im.Path); return ok }) ||
			!file.Lang.Traits().Compiled && has(m.Imports, "", "") &&
				(has(m.Imports, `"`, `"`) || has(m.Imports, `'`, `'`) || has(m.Imports, "", `\`) || has(m.Imports, "import ", "") || has(m.Imports, "from ", ""))
		lists := wiring.ListsOf(m)
		return imports && (lists == nil || len(lists.Marks) == 0 || has(lists.Marks, "", ""))
	})
}

// meaning is what a callee is to the models. At most one of makes, on and rule is set.
type meaning struct {
	model *model.Model
	// makes is the router that it makes, and on the one whose method it is.
	makes, on *model.Type
	rule      *model.Rule
}

// anyCount stands for a number of arguments that is not known.
const anyCount = -1

// meaningOf looks a callee up: a declaration in the corpus, or else an outside name. A module that is itself called goes by its own name.
func (f *family) meaningOf(d *ir.Decl, outside string, args int, constructs bool) meaning {
	outside = wiring.WithoutDefault(outside)
	for _, m := range f.models {
		member, ok := m.Declares(d)
		if d == nil {
			member, ok = m.Member(outside)
		}
		if member = cmp.Or(member, outside); !ok || member == "" {
			continue
		}
		owner, method, isMethod := strings.Cut(strings.Replace(member, "::", ".", 1), ".")
		at := slices.IndexFunc(m.Rules, func(r *model.Rule) bool {
			return len(r.On) == 0 && r.Call.Has(member) && (args == anyCount || r.Args.Admits(args)) && isOurs(r)
		})
		switch on := cmp.Or(m.Declared(owner), m.Made(strings.TrimSuffix(owner, "()"))); {
		case isRouter(m.Made(member)):
			return meaning{model: m, makes: m.Made(member)}
		case constructs && isRouter(m.Declared(member)):
			return meaning{model: m, makes: m.Declared(member)}
		case at >= 0:
			return meaning{model: m, rule: m.Rules[at]}
		case isMethod && isRouter(on) && method != f.lists.HandlerMethod:
			return meaning{model: m, on: on}
		}
	}
	return meaning{}
}

// untyped reports whether routers are as a rule handed round without declared types, so that the type of a receiver proves little.
func (f *family) untyped() bool { return len(f.lists.Parameters) > 0 }

// role tells what a call of something with this meaning has to do with routes.
func (m meaning) role(name string, args int) wiring.Role {
	switch {
	case m.makes != nil && m.makes.Kind.(*Router).Unmounted == "served":
		return wiring.MakesApp
	case m.makes != nil:
		return wiring.Makes
	case m.on != nil && args > 1 && m.model.Rule(m.on, name, args) != nil && m.model.Rule(m.on, name, args).Action != nil:
		return wiring.Registers
	case m.rule == nil:
		return wiring.NoRole
	}
	switch m.rule.Action.(type) {
	case *Serve, Hook:
		return wiring.Serves
	case *Adapt:
		return wiring.NoRole
	default:
		return wiring.Registers
	}
}
