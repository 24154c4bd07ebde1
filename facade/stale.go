package facade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ops"
)

const mostWarnings = 10

// reportDrift fills in the drift, marks the facts that lie in changed files, and warns of each changed file that an
// analysis reads. An edit can redirect calls or routes without spelling any name that the answer holds.
func (c *call) reportDrift(e *Envelope) {
	pending := c.env.Drift.Files
	if len(pending) == 0 {
		return
	}
	held := c.markStale(e, pending)
	var holding, adding []string
	for i := range pending {
		p := &pending[i]
		e.Drift.Files++
		e.Drift.Symbols += p.Symbols.Total()
		e.Drift.Entries += p.Entries
		event := fmt.Sprintf("%s %s since %s", p.Path, map[ledger.Status]string{ledger.Added: "was added", ledger.Modified: "changed", ledger.Deleted: "was deleted"}[p.Status], e.IndexRev)
		switch n := held[p.Path]; {
		case c.need == ops.Live:
		case n == 1:
			holding = append(holding, event+"; 1 fact below lies in it")
		case n > 1:
			holding = append(holding, fmt.Sprintf("%s; %d facts below lie in it", event, n))
		case c.need == ops.Stateful:
			adding = append(adding, event)
		case c.op.Reads(p.Path):
			adding = append(adding, event+"; it could add to this answer or change it")
		}
	}
	bearing := slices.Concat(holding, adding)
	c.touchedByDrift = len(bearing) > 0
	e.StaleWarnings = append(e.StaleWarnings, bearing[:min(len(bearing), mostWarnings)]...)
	if rest := len(pending) - len(e.StaleWarnings); rest > 0 {
		e.StaleWarnings = append(e.StaleWarnings, c.sumUp(rest, len(bearing)-len(e.StaleWarnings), len(e.StaleWarnings) > 0))
	}
	if c.touchedByDrift && c.need != ops.Stateful {
		e.StaleWarnings[len(e.StaleWarnings)-1] += "; to take the changes in, ask with on_stale refresh, or run `sworn index`"
	}
}

// markStale marks the facts that lie in changed files, and counts them by file.
func (c *call) markStale(e *Envelope, pending []ledger.Pending) map[string]int {
	held := map[string]int{}
	if e.Result == nil || c.need == ops.Live || c.need == ops.Stateful {
		return held
	}
	stated, derived := e.Result.Len()
	for i := range stated + derived {
		fact := e.Result.Item(i).Base()
		if _, fact.Stale = slices.BinarySearchFunc(pending, fact.Path, func(p ledger.Pending, path string) int { return strings.Compare(p.Path, path) }); fact.Stale {
			held[fact.Path]++
		}
	}
	return held
}

func (c *call) sumUp(rest, bearing int, other bool) string {
	files := "file"
	if other {
		files = "other file"
	}
	summary := fmt.Sprintf("%s changed since %s", ops.Counted(rest, files), c.env.Index.Name())
	switch {
	case c.need == ops.Live:
		return summary + "; this answer was read from the disk"
	case c.need == ops.Stateful:
		return summary + "; reindex takes them in"
	case bearing > 0:
		return fmt.Sprintf("%s; %d could bear on this answer", summary, bearing)
	default:
		return summary + ", of prose alone, which does not bear on this answer"
	}
}
