package ops

import (
	"slices"

	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ops/answer"
)

// A gap is a residual as a gate sees it. Every residual is one, unless it was noted aside.
type gap struct {
	// residual is its place in Env.Residual; drift has none.
	residual int
	detail   string
	// sites are all of them; after settle, the ones that no waiver covers, if there are any.
	sites []answer.Site
	// waived is the reason of a waiver, if waivers cover the whole gap.
	waived string
}

// A waiver returns the reason why the settings accept a gap at one of its sites, or "". A gap without sites is asked about once, with no path.
type waiver func(e *Env, detail, path string) (reason string)

// A judgement is a result with a verdict, which gaps keep from being all clear.
type judgement interface{ doubt(gaps []gap) }

// noteAside notes residuals that cannot bear on the verdict: they concern a remark on a finding, say, or have a finding of their own.
func (e *Env) noteAside(note func()) {
	before := e.aside
	e.aside = true
	note()
	e.aside = before
}

// settle is the one place where residuals and drift decide a gate. It reports whether any is left that no waiver covers.
func (e *Env) settle(op *Op, result answer.Result) (unearned bool) {
	if op.waiver == nil {
		return false
	}
	for i := range e.gaps {
		g := &e.gaps[i]
		open := slices.DeleteFunc(slices.Clone(g.sites), func(s answer.Site) bool { return op.waiver(e, g.detail, s.Path) != "" })
		switch {
		case len(open) > 0:
			g.sites = open
		case len(g.sites) > 0:
			g.waived = op.waiver(e, g.detail, g.sites[0].Path)
		default:
			g.waived = op.waiver(e, g.detail, "")
		}
		e.Residual[g.residual].Waived = g.waived
	}
	if i := slices.IndexFunc(e.Drift.Files, func(p ledger.Pending) bool { return op.Reads(p.Path) }); i >= 0 {
		e.gaps = append(e.gaps, gap{
			detail: "files have changed since the index was built; ask with on_stale refresh", sites: []answer.Site{{Path: e.Drift.Files[i].Path, Line: 1}},
		})
	}
	if j, ok := result.(judgement); ok {
		j.doubt(e.gaps)
	}
	return slices.ContainsFunc(e.gaps, func(g gap) bool { return g.waived == "" })
}
