package model

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Term is a word that an engine gives a meaning to.
type Term struct {
	Name, Doc string
	// Type is what the word's YAML is decoded into. Its fields' tags are yaml, doc, need:"yes" for one that must be
	// given, and oneof:"a b" for a closed set of values. With a method Validate() error, it can refuse more.
	Type reflect.Type
}

type vocabulary map[string]Term

var verbs, kinds, sections = vocabulary{}, vocabulary{}, vocabulary{}

func (v vocabulary) declare(t Term) {
	if _, taken := v[t.Name]; taken {
		panic(fmt.Sprintf("the word %q of the models is declared twice", t.Name))
	}
	v[t.Name] = t
}

func (v vocabulary) names() []string { return slices.Sorted(maps.Keys(v)) }

func (v vocabulary) terms() []Term {
	return slices.SortedFunc(maps.Values(v), func(a, b Term) int { return strings.Compare(a.Name, b.Name) })
}

// Verb declares, while the program starts, a word for a rule's "do". The rule's Action is then a *T.
func Verb[T any](name, doc string) { verbs.declare(Term{name, doc, reflect.TypeFor[T]()}) }

// Kind declares a word for a type's "is". The type's Kind is then a *T.
func Kind[T any](name, doc string) { kinds.declare(Term{name, doc, reflect.TypeFor[T]()}) }

// Section declares a key at the top of a model, and returns the function that reads it, which gives nil where it is absent.
// With a method BuiltInOnly(), T is refused in a project's own model.
func Section[T any](name, doc string) func(*Model) *T {
	sections.declare(Term{name, doc, reflect.TypeFor[T]()})
	return func(m *Model) *T {
		section, _ := m.sections[name].(*T)
		return section
	}
}

// Vocabulary lists all that has been declared, for the reference.
func Vocabulary() (allVerbs, allKinds, allSections []Term) {
	return verbs.terms(), kinds.terms(), sections.terms()
}

// Hooks are Go values that built-in rules can name, for what data cannot say. The engine that meets one as an Action runs it.
type Hooks map[string]any
