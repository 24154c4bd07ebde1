package embedded

import (
	"path"
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/drivers"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// listPlans finds the lists and maps whose entries are migrations.
func listPlans(r *resolve.Resolver, taken map[string]bool) (plans []*migrate.Plan) {
	for _, f := range marked(r, taken, ddlMark, listMark) {
		var lists []*ir.Node
		builder.Walk(f.Root(), func(n *ir.Node) {
			inside := func(list *ir.Node) bool { return list.Pos <= n.Pos && n.End <= list.End }
			if (n.Kind == ir.List || n.Kind == ir.Map) && isHistory(n) && !slices.ContainsFunc(lists, inside) {
				lists = append(lists, n)
			}
		})
		for _, list := range lists {
			if p := listPlan(r, list); p != nil {
				plans = append(plans, p)
			}
		}
	}
	for _, p := range plans {
		folder := path.Dir(p.Steps[0].Path)
		if !slices.ContainsFunc(plans, func(q *migrate.Plan) bool { return q != p && path.Dir(q.Steps[0].Path) == folder }) {
			p.Path = folder
		}
	}
	return plans
}

// isHistory reports whether a list is named as migrations are, or is one of functions only.
func isHistory(list *ir.Node) bool {
	name, n := list.In.Name, list
	for n.Up != nil && n.Up.Kind == ir.Call {
		n = n.Up
	}
	switch up := n.Up; {
	case up == nil || up.Kind == ir.Return:
	case up.Kind == ir.Assign && up.Kids[1] == n:
		name = up.Kids[0].ShortName()
	case up.Kind == ir.Pair:
		name = up.Kids[0].Text
	default:
		name = ""
	}
	items := list.Items()
	return len(items) > 0 && !undoes(name) &&
		(namesHistory(name) || list.Kind == ir.List && len(items) > 1 && !slices.ContainsFunc(items, func(item *ir.Node) bool { return item.Kind != ir.Declared }))
}

func listPlan(r *resolve.Resolver, list *ir.Node) *migrate.Plan {
	file, m := list.File().Path, eval.New(r, eval.Host{})
	p := &migrate.Plan{Path: file, Tool: unnamed}
	items := slices.Clone(list.Items())
	// A map is walked by its versions, except where the language keeps its order and the keys are names.
	if !slices.ContainsFunc(items, func(item *ir.Node) bool {
		return item.Kind != ir.Pair || !list.File().Lang.Traits().UnorderedMaps && item.Kids[0].Kind != ir.Number
	}) {
		slices.SortStableFunc(items, func(a, b *ir.Node) int {
			return migrate.CompareVersions(m.Value(a.Kids[0]).Text, m.Value(b.Kids[0]).Text)
		})
	}
	for _, item := range items {
		start := catalog.Place{Path: file, Line: int(item.Line)}
		if item.Kind == ir.Pair {
			if undoes(item.Kids[0].Text) {
				continue
			}
			item = item.Kids[1]
		}
		p.Samples = appendSamples(r, p.Samples, m.Value(item), 0)
		p.Steps = append(p.Steps, migrate.Step{Path: file, Line: start.Line, Run: func(run *migrate.Run) {
			f := follow(r, run, start)
			f.migrate(f.M.Value(item), 0)
		}})
	}
	if !slices.ContainsFunc(p.Samples, builder.Creates) {
		return nil
	}
	return p
}

// appendSamples adds the DDL that a migration spells.
func appendSamples(r *resolve.Resolver, samples []string, v eval.Value, depth int) []string {
	fault.Bound()
	const deepest = 4
	switch {
	case v.Kind == eval.String && builder.Defines(v.Text):
		return append(samples, v.Text)
	case v.Kind == eval.Func:
		r.DependOn(v.Decl.File)
		m := eval.New(r, eval.Host{})
		builder.Walk(v.Decl, func(n *ir.Node) {
			if n.Kind == ir.Call && drivers.Of(r.Models).MayExecute(n.ShortName()) {
				for _, arg := range n.Args() {
					if sql := m.Value(arg); sql.Kind == eval.String {
						samples = appendSamples(r, samples, sql, depth)
					}
				}
			}
		})
	case depth < deepest:
		for _, part := range parts(v) {
			samples = appendSamples(r, samples, part, depth+1)
		}
	}
	return samples
}
