package routes

import (
	"cmp"
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// either judges a layer that lets a request on when any one of its alternatives does, and fills in its step.
// It guards when each alternative surely refuses, and passes when one of them turns nobody away.
func (t *tracer) either(r *wiring.Route, l wiring.Placed, step *Step) policy.Effect {
	fault.Bound()
	before, effect := t.state, policy.Guards
	for _, layers := range l.Either {
		var steps []Step
		for _, one := range layers {
			steps = t.appendLayer(steps, r, wiring.Placed{Layer: one, Sees: l.Sees, Uncertain: one.Uncertain}, "")
		}
		t.state = before
		doubted := slices.IndexFunc(steps, func(s Step) bool { return s.Effect != passes || s.stops })
		if doubted < 0 {
			step.Why, step.Settings, step.Requires = "", nil, nil
			return policy.Passes
		}
		for _, s := range steps {
			step.Requires = distinct(slices.Concat(step.Requires, s.Requires))
		}
		if s := steps[doubted]; !slices.ContainsFunc(steps, func(s Step) bool { return s.Effect == guards && s.Uncertain == "" }) {
			effect, step.Settings = policy.Unknown, distinct(slices.Concat(step.Settings, s.Settings))
			step.Why = cmp.Or(step.Why, s.Name+" may admit the caller: "+cmp.Or(s.Why, s.Uncertain, "it does so for some requests"))
		}
	}
	return effect
}
