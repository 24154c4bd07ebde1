package change_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/ledger/change"
)

func TestTrackedItemsKeepTheirIdentity(t *testing.T) {
	type items = []analysis.Tracked
	in := func(scope, name string) analysis.Tracked {
		return analysis.Tracked{Kind: "table", Name: name, Scope: scope, State: "table", Path: scope + "/1.sql"}
	}
	// The first release archived no scopes.
	unscoped := func(t analysis.Tracked) analysis.Tracked { t.Scope = ""; return t }
	standby := func(t analysis.Tracked) analysis.Tracked { t.Standby = true; return t }
	for name, c := range map[string]struct {
		before, after items
		want          string
	}{
		"an old archive": {items{unscoped(in("a", "t (a)")), unscoped(in("b", "t (b)")), unscoped(in("b", "u"))},
			items{in("a", "t (a)"), in("b", "t (b)"), in("b", "u"), standby(in("c", "v"))}, ""},
		"an old archive, and a second schema": {items{unscoped(in("b", "t"))}, items{in("a", "t (a)"), in("b", "t (b)")}, "added t (a)"},
		"an old archive, and a better schema": {items{unscoped(in("b", "t"))}, items{in("a", "u"), standby(in("b", "t (b)"))}, "added u"},
		"two old revisions":                   {items{unscoped(in("b", "t"))}, items{unscoped(in("a", "t (a)")), unscoped(in("b", "t (b)"))}, "added t (a)"},
		"a folder that moved":                 {items{in("a", "t")}, items{in("db/b", "t")}, ""},
		"dropped here and made there": {items{in("a", "t"), in("a", "u"), in("b", "v")},
			items{in("a", "u"), in("b", "t"), in("b", "v")}, "added t, removed t"},
		"parentheses of its own": {items{in("a", "t (old)")}, items{in("a", "t")}, "added t, removed t (old)"},
	} {
		var got []string
		for _, found := range change.Compare([]change.File{{Path: change.AnalysisPath("schema"), Before: change.OfTracked(c.before), After: change.OfTracked(c.after)}}) {
			got = append(got, fmt.Sprint(found.What, " ", found.Item().Name))
		}
		if slices.Sort(got); strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
