package policy

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
)

// An authenticator is a class of the corpus that a library calls to learn who is calling. No call in the corpus leads to it.

// authenticators lists the methods by which the corpus's authenticators are called.
func (ps *Pieces) authenticators() []*ir.Decl {
	if ps.plugged != nil {
		return ps.plugged
	}
	ps.plugged = []*ir.Decl{}
	for _, name := range ps.j.words.authenticatorMethods {
		namesakes, _ := ps.j.r.Namesakes(ps.lang, name)
		for _, d := range namesakes {
			if d.Kind != ir.Method || d.Body == nil || d.Class() == nil || d.File.Library || ps.j.IsTest != nil && ps.j.IsTest(d.File.Path) {
				continue
			}
			ps.j.r.DependOn(d.File)
			if slices.ContainsFunc(d.Class().Supers, func(s ir.Supertype) bool {
				name := s.Type.ShortName()
				return slices.ContainsFunc(ps.j.words.authenticatorTypes, func(word string) bool { return strings.Contains(name, word) })
			}) {
				ps.plugged = append(ps.plugged, d)
			}
		}
	}
	return ps.plugged
}

// Authenticators adds the code that a guard outside the corpus may ask who is calling.
func (b *Basis) Authenticators() {
	for _, d := range b.authenticators() {
		b.Roots = append(b.Roots, b.ofDecl(d))
	}
}
