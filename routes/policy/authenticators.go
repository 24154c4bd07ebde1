package policy

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
)

// An authenticator is a class of the corpus that a library calls to learn who is calling. No call in the corpus leads to it.

var (
	// authenticatorMethods are the methods by which one is called. A call of the first decides by it alone.
	authenticatorMethods = [...]string{
		"authenticate", "user", "check", "validate", "attempt", "retrieveById", "retrieveByToken", "retrieveByCredentials", "validateCredentials",
		"loadUserByUsername", "loadUserByIdentifier", "get_user", "authenticate_credentials", "voteOnAttribute",
	}
	// authenticatorWords are found in the name of a type that one extends or implements.
	authenticatorWords = [...]string{"Guard", "UserProvider", "UserDetailsService", "Authenticat", "ModelBackend", "BaseBackend", "RemoteUserBackend", "Strategy", "Voter"}
)

// authenticators lists the methods by which the corpus's authenticators are called.
func (ps *Pieces) authenticators() []*ir.Decl {
	if ps.plugged != nil {
		return ps.plugged
	}
	ps.plugged = []*ir.Decl{}
	for _, name := range authenticatorMethods {
		namesakes, _ := ps.j.r.Namesakes(ps.lang, name)
		for _, d := range namesakes {
			if d.Kind != ir.Method || d.Body == nil || d.Class() == nil || d.File.Library || ps.j.IsTest != nil && ps.j.IsTest(d.File.Path) {
				continue
			}
			ps.j.r.DependOn(d.File)
			if slices.ContainsFunc(d.Class().Supers, func(s ir.Supertype) bool {
				name := s.Type.ShortName()
				return !strings.HasPrefix(name, "Authenticatable") && slices.ContainsFunc(authenticatorWords[:], func(word string) bool { return strings.Contains(name, word) })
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
