package wiring

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/policy"
)

// Refine is Go code that gives its effect to outside middleware whose arguments decide that. The layer has a Call.
type Refine func(*Scan, *Layer)

// ChainedLayers returns the layers of a function that is given the next handler, as in (req, res, next), after those of any wrappers round it.
func ChainedLayers(s *Scan, v eval.Value, code policy.Code) []*Layer {
	made := s.Made(v)
	if made.Kind == eval.Func {
		if layers := wrappedMiddleware(s, s.Unwrap(made, ""), v.From, code); layers != nil {
			return layers
		}
	}
	l := s.LayerOf(v, code)
	if d := l.Code.Fn.Decl; d != nil && l.Name == "closure" && d.Parent.Kind.IsData() {
		l.Name = d.Parent.Name
	}
	if l.Call != nil {
		for _, refine := range model.Parts[Refine](s.Models) {
			refine(s, l)
		}
	} else {
		l.Requires = abilitiesIn(l.Name, v.From)
	}
	return []*Layer{l}
}

// wrappedMiddleware returns the layers of middleware inside wrappers, or nil if it is not that. Of several, none is certain.
func wrappedMiddleware(s *Scan, ways []Wrapped, made *eval.Call, code policy.Code) (layers []*Layer) {
	for _, w := range ways {
		if len(w.Layers) == 0 || w.Inner.Kind != eval.Func || len(w.Inner.Decl.Params) != max(code.Next, 1) {
			return nil
		}
		inner := s.LayerOf(w.Inner, code)
		if d := w.Inner.Decl; inner.Name == "closure" && d.Symbol().Kind != ir.FileDecl {
			inner.Name = ShortName(d)
		}
		for _, l := range w.Layers {
			l.Unlisted = true
		}
		inner.Requires = abilitiesIn(inner.Name, made)
		layers = append(append(layers, w.Layers...), inner)
	}
	if len(ways) > 1 {
		return Uncertain(layers, "it is one of several")
	}
	return layers
}

// NamesAbilities reports whether a name speaks of roles or abilities.
func NamesAbilities(name string) bool {
	return Mentions([]byte(strings.ToLower(name)), "role", "permi", "scope", "authoriz", "abilit", "restrict", "polic", "right") || Word("auth Auth can allow", name)
}

// abilitiesIn returns the strings that are given to a maker of middleware whose name says that they are roles or abilities.
func abilitiesIn(name string, c *eval.Call) (abilities []string) {
	if c == nil || !NamesAbilities(name) {
		return nil
	}
	for _, arg := range c.Args {
		Each(arg, func(v eval.Value) {
			if arg.Kind != eval.Map && (v.Kind == eval.String && v.Proven() || v.Kind == eval.Number) {
				abilities = append(abilities, v.Text)
			}
		})
	}
	return abilities
}
