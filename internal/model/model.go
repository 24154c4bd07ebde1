// Package model is the form in which sworn knows a library: a YAML document that names the library's types and
// says what each of its calls does. The built-in models lie under frameworks, and a project can add its own.
//
//	name: gin
//	language: go
//	imports: github.com/gin-gonic/gin
//	types:
//	  router: {made_by: New Default, declared: Engine RouterGroup, inert: LoadHTML* Routes}
//	rules:
//	  - {on: router, call: GET POST, do: route, with: {method: name, path: 0, handler: -1}}
//
// This package only reads and checks models. What a word means is up to the engine that declared it with [Verb],
// [Kind] or [Section]. It imports internal/ir, fault and suggest. A model that loads holds no word that nothing understands.
package model

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"go.yaml.in/yaml/v3"
)

// Model describes one library, or one side of it. Several built-in models may share a name.
type Model struct {
	Name     string  `yaml:"name" need:"yes" doc:"the library's name in answers"`
	Language ir.Lang `yaml:"language" doc:"go, java, php, python or typescript, which includes JavaScript and Vue"`
	// Without Imports or Files, the names in a model are whole, as those of global functions are.
	Imports Words            `yaml:"imports" doc:"the modules, packages or namespaces that hold the library's code outside the corpus"`
	Files   Words            `yaml:"files" doc:"the files that hold the library's code in the corpus; a star stands for any characters"`
	Types   map[string]*Type `yaml:"types" doc:"the library's types, under names of your choice"`
	Rules   []*Rule          `yaml:"rules" doc:"what its calls and annotations do"`

	// File is where a project's own model lies, from the root. It is "" for a built-in one.
	File string `yaml:"-"`

	line     int
	sections map[string]any
}

// Type is a type of the library whose values an engine follows.
type Type struct {
	Is       string    `yaml:"is" doc:"its kind; by default, its name"`
	With     yaml.Node `yaml:"with" doc:"the settings of that kind"`
	MadeBy   Words     `yaml:"made_by" doc:"the functions and classes that make one"`
	Declared Words     `yaml:"declared" doc:"the names under which code declares one"`
	Inert    Words     `yaml:"inert" doc:"its methods that do not matter. Any other method without a rule is reported as not followed"`

	Name  string `yaml:"-"`
	Model *Model `yaml:"-"`
	// Kind points to the struct that was declared for Is, filled from With.
	Kind any `yaml:"-"`
}

// Self is the value of Rule.Gives for a method that returns its receiver.
const Self = "self"

// Rule says what some calls or annotations do.
type Rule struct {
	On         Words     `yaml:"on" doc:"the types whose methods these are; none for a function"`
	Call       Words     `yaml:"call" doc:"the names that are called"`
	Annotation Words     `yaml:"annotation" doc:"the names of annotations, attributes or decorators"`
	Args       Count     `yaml:"args" doc:"how many arguments the call has, if that decides: 1, or 2.. for two or more"`
	Do         string    `yaml:"do" doc:"the verb"`
	With       yaml.Node `yaml:"with" doc:"where the verb finds its inputs"`
	Hook       string    `yaml:"hook"`
	Gives      string    `yaml:"gives" doc:"the type of the result, or self"`

	Model *Model `yaml:"-"`
	// Action points to the struct that was declared for Do, filled from With; or it is the Hook. It is nil with neither.
	Action any `yaml:"-"`
}

// Member returns a full name from outside the corpus without its module: "Engine.GET" for
// "github.com/gin-gonic/gin.Engine.GET", and "" for the module itself. It reports false for another library's name.
func (m *Model) Member(full string) (member string, ok bool) {
	if len(m.Imports) == 0 {
		return full, len(m.Files) == 0
	}
	for _, module := range m.Imports {
		rest, found := strings.CutPrefix(full, module)
		if version := strings.TrimLeft(strings.TrimPrefix(rest, "/v"), "0123456789"); len(version)+len("/v") < len(rest) && strings.HasPrefix(rest, "/v") {
			rest = version // a major version is the same module
		}
		if found && (rest == "" || strings.ContainsRune(`.\:(`, rune(rest[0]))) && (!ok || len(rest) < len(member)) {
			member, ok = strings.TrimLeft(rest, `.\:`), true
		}
	}
	return member, ok
}

// Declares is Member for a declaration in the corpus: "Router.Get" for a method, and "Router" for a class or its constructor.
func (m *Model) Declares(d *ir.Decl) (member string, ok bool) {
	switch {
	case d == nil || len(m.Files) == 0 || !m.Files.Has(d.File.Path):
		return "", false
	case d.Kind == ir.Constructor:
		return d.Parent.Name, true
	case d.Parent != nil && d.Parent.Kind.IsType():
		return d.Parent.Name + "." + d.Name, true
	default:
		return d.Name, true
	}
}

// Reads reports whether the model is for a file's language.
func (m *Model) Reads(f *ir.File) bool { return f != nil && f.Lang.Family() == m.Language }

// Rule returns the first rule for a call with some number of arguments, or nil. For a function, on is nil.
func (m *Model) Rule(on *Type, name string, args int) *Rule {
	for _, r := range m.Rules {
		if (on == nil && len(r.On) == 0 || on != nil && r.On.Has(on.Name)) && r.Call.Has(name) && r.Args.Admits(args) {
			return r
		}
	}
	return nil
}

// Made returns the type that a function or class makes, or nil.
func (m *Model) Made(member string) *Type {
	return m.typeWhere(func(t *Type) bool { return t.MadeBy.Has(member) })
}

// Declared returns the type that code declares under a name, or nil.
func (m *Model) Declared(member string) *Type {
	return m.typeWhere(func(t *Type) bool { return t.Declared.Has(member) })
}

// typeWhere returns the first by name of the types that pass a test.
func (m *Model) typeWhere(passes func(*Type) bool) (first *Type) {
	for _, t := range m.Types {
		if passes(t) && (first == nil || t.Name < first.Name) {
			first = t
		}
	}
	return first
}
