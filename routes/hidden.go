package routes

import (
	"fmt"
	"slices"

	"github.com/sworn-index/sworn/routes/wiring"
)

// answerHidden gives each route that another hides the policy of that other, which is what its requests meet.
// The traces are those of the routes, in the same order.
func answerHidden(found []wiring.Route, traces []Trace) {
	own, positions := slices.Clone(traces), map[wiring.Hiding]int{}
	for i, r := range found {
		positions[wiring.Hiding{Site: r.Site, Method: r.Method, Pattern: r.Pattern}] = i
		positions[wiring.Hiding{Method: r.Method, Pattern: r.Pattern}] = i // stands in for one that it has replaced
	}
	for i, r := range found {
		if r.Hidden == nil {
			continue
		}
		key := wiring.Hiding{Site: r.Hidden.Site, Method: r.Hidden.Method, Pattern: r.Hidden.Pattern}
		at, listed := positions[key]
		if key.Site = (wiring.Site{}); !listed {
			at, listed = positions[key]
		}
		if !listed || at == i {
			continue
		}
		t, by := &traces[i], &own[at]
		name := fmt.Sprintf("%s (%s:%d)", by.Name(), by.Path, by.Line)
		if r.Hidden.Sure {
			t.HiddenBy, t.Steps, t.Requires = name, by.Steps, by.Requires
			t.Verdict, t.Why = by.Verdict, "it is hidden by "+name+", which answers in its place: "+by.Why
		} else if t.Verdict != by.Verdict && t.Verdict != Unknown {
			t.Verdict, t.Why = Unknown, "it may be hidden by "+name+", which is "+by.Verdict
		}
	}
}
