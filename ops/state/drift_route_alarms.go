package state

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/ledger/change"
	"github.com/sworn-index/sworn/routes"
)

// routeAlarms says what is alarming in a change of a route or policy.
func routeAlarms(j judged) []alarm {
	guarded, guards := j.Before != nil && j.Before.Protects, j.After != nil && j.After.Protects
	switch {
	case guarded && !guards && strings.HasPrefix(j.fact.After, routes.Unknown):
		return []alarm{{severity: High, cause: "the route is no longer known to be guarded"}}
	case guarded && !guards && j.route != change.Removed:
		return []alarm{{severity: High, cause: "the route lost its guard"}}
	case j.fact.Kind == "policy" && j.What == change.Signature && !guards && lostStep(j.fact.Before, j.fact.After):
		return []alarm{{severity: Medium, cause: "the route lost a step that may have guarded it"}}
	case guarded && guards:
		return []alarm{{severity: Medium, cause: "the route's guard changed"}}
	}
	return nil
}

// lostStep reports whether a policy of unknown verdict had a step that a later one lacks. Each is written "verdict: step, step".
func lostStep(before, after string) bool {
	steps, undecided := strings.CutPrefix(before, routes.Unknown+": ")
	_, kept, _ := strings.Cut(after, ": ")
	return undecided && slices.ContainsFunc(strings.Split(steps, ", "), func(step string) bool {
		return !slices.Contains(strings.Split(kept, ", "), step)
	})
}
