package wiring

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/routes/policy"
)

// StatedHarmless reports whether routes.harmless lists middleware under one of its names.
func (s *Scan) StatedHarmless(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "" && policy.Names(s.Settings.Harmless, WithoutDefault(strings.TrimSuffix(name, "()")))
	})
}

// vouched returns a layer that passes, if its code is not known and the settings say that it refuses nobody.
func (s *Scan) vouched(l *Layer) *Layer {
	fault.Bound()
	if len(s.Settings.Harmless) == 0 || l.Code.Fn.Kind == eval.Func {
		return l
	}
	own := *l
	if l.Effect == policy.Unknown && (s.StatedHarmless(l.Name, l.Means) || l.Call != nil && s.StatedHarmless(l.Call.Name)) {
		own.Effect, own.Why = policy.Passes, ""
	}
	own.Members = slices.Clone(l.Members)
	for i, member := range l.Members {
		own.Members[i] = s.vouched(member)
	}
	return &own
}
