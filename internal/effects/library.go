package effects

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

// library is what the models say of one language's outside code.
type library struct {
	rows, handings, media, streams *ruleSet
	methods                        model.Words
}

func (t *Table) library(lang ir.Lang) *library {
	if l := t.outside[lang]; l != nil {
		return l
	}
	l := &library{rows: newRuleSet(), handings: newRuleSet(), media: newRuleSet(), streams: newRuleSet()}
	for _, m := range slices.Concat(t.models.Models(), languages.Of(lang).Library.Models()) {
		if m.Language != lang.Family() || len(m.Files) > 0 && len(m.Imports) == 0 {
			continue
		}
		if effectsOf(m) != nil {
			l.rows.addModel(m, m.Imports)
		}
		if h := handedOf(m); h != nil {
			for i := range h.Calls {
				l.handings.addAll(m.Imports, h.Calls[i].Call, rule{handing: &h.Calls[i]})
			}
			l.media.addAll(m.Imports, h.Memory, rule{})
			l.media.addAll(m.Imports, h.Files, rule{medium: onDisk})
			l.media.addAll(m.Imports, h.Network, rule{medium: onNetwork})
			l.streams.addAll(m.Imports, h.Streams, rule{})
			l.methods = append(l.methods, h.Methods...)
		}
	}
	t.outside[lang] = l
	return l
}

// handing returns what a function does with its arguments, or nil.
func (l *library) handing(name string) *handing {
	r, _ := l.handings.find(name)
	return r.handing
}

// medium returns where the streams of an outside name lead.
func (l *library) medium(name string) (medium, bool) {
	r, known := l.media.find(name)
	return r.medium, known
}
