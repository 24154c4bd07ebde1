package database

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/markup"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/ops/reach"
	"github.com/sworn-index/sworn/schema"
	"github.com/sworn-index/sworn/schema/usage"
)

// DataFlowArgs are the arguments of data_flow.
type DataFlowArgs struct {
	Table  string `json:"table,omitempty" doc:"table or view" required:"yes" names:"table"`
	Column string `json:"column,omitempty" doc:"only uses of this column"`
	Access string `json:"access,omitempty" doc:"only readers or writers" enum:"read,write"`
	Depth  int    `json:"depth,omitempty" doc:"levels of callers to follow" default:"6"`
	Source string `json:"source,omitempty" doc:"folder of the schema meant" names:"path"`
	ops.Common
}

// Flow is a chain from a use of a table up to an entry point. Its place is that of the use.
type Flow struct {
	Table  string `json:"table"`
	Access string `json:"access"`
	// In holds the use. Chain starts with it, and goes on through its callers.
	In    string   `json:"in"`
	Chain []string `json:"chain"`
	// Entry is a route, as "METHOD /path", or a symbol; EntryAt is the path:line of the chain's last symbol.
	Entry string `json:"entry"`
	// EntryKind is route, main, command, job, listener, script, root (nothing calls it), test, or depth (the search stopped there).
	EntryKind string `json:"entry_kind"`
	EntryAt   string `json:"entry_at"`
	answer.Fact
}

// Label implements answer.Item.
func (f *Flow) Label() string {
	label := f.Access + ": " + strings.Join(f.Chain, " ← ")
	if f.EntryKind == reach.EntryRoute {
		return label + " ← " + f.Entry
	}
	return label + " [" + f.EntryKind + "]"
}

// DataFlowResult lists the chains: those that end at routes first, and writes before reads.
type DataFlowResult struct {
	answer.Facts[*Flow]
	// Entries has the whole number of entry points, by kind.
	Entries map[string]int `json:"entries"`
}

// DataFlow follows a table up to the entry points that reach it.
var DataFlow = ops.Define(ops.Spec[DataFlowArgs, DataFlowResult]{
	Op: ops.Op{
		Name: "data_flow", Group: ops.Database,
		Summary: "Chains from a table's readers and writers up to routes and other entry points",
		Doc: "For each function that reads or writes the table, the shortest chain of callers to each entry point: a route, a main " +
			"function, a command, a job, top-level code, a test, or a function that nothing calls. Middleware leads to the routes that it runs for, " +
			"and a listener to what triggers it. A chain is stated when its use and all its edges are; those that end in tests are derived, and last. " +
			"Migrations are left out.",
		Example: "--table orders --access write",
		Limits:  append([]string{"it follows calls, not values: a chain shows what can run the statement, and not where its data goes"}, usageLimits...),
	},
	Run:     dataFlow,
	Formats: map[string]func(*answer.Head, *DataFlowResult) string{"mermaid": flowDiagram},
})

func dataFlow(e *ops.Env, args *DataFlowArgs) (*DataFlowResult, error) {
	t, err := findUsedTable(e, args.Table, args.Source)
	if err != nil {
		return nil, err
	}
	if t.uses = append(t.uses, throughViews(e, t)...); args.Column != "" {
		if _, err := keepColumn(e, t, args.Column); err != nil {
			return nil, err
		}
	} else {
		t.keepStatements()
	}
	t.keepAccess(args.Access)
	depth, capped := e.Depth(args.Depth, 6)
	finder, result, seen := reach.NewEntryFinder(e, depth), &DataFlowResult{Entries: map[string]int{}}, map[string]bool{}
	var cut []answer.Site
	own := provenAccess(t.uses)
	for _, u := range t.uses {
		if u.Access == usage.DDL || schema.Holds(t.sources, u.Path) {
			continue
		}
		for _, entry := range finder.Reaching(u.In, u.Line) {
			if len(entry.Chain) > 1 && entry.Chain[0].Kind.IsData() && own[accessIn{entry.Chain[1].ID, u.Access}] {
				continue // a constant's statement, told again where it is run
			}
			result.Add(flowOf(t, &u, entry))
			if key := entry.Kind + " " + entry.Name; !seen[key] {
				seen[key] = true
				result.Entries[entry.Kind]++
			}
			if last := entry.Chain[len(entry.Chain)-1]; capped && entry.Kind == reach.EntryDepth {
				cut = append(cut, answer.Site{Path: last.Path, Line: int(last.Line)})
			}
		}
	}
	result.Sort(func(f *Flow) int { return 10*reach.EntryRank(f.EntryKind) + strings.Index("write read", f.Access) })
	e.NoteDepthCap(cut)
	noteUnseenUses(e, t)
	finder.NoteHidden()
	return result, e.Ctx.Err()
}

type accessIn struct {
	symbol graph.ID
	access usage.Access
}

func provenAccess(uses []usage.Use) map[accessIn]bool {
	proven := map[accessIn]bool{}
	for i := range uses {
		if u := &uses[i]; u.Doubt == nil {
			proven[accessIn{u.In, u.Access}] = true
		}
	}
	return proven
}

func flowOf(t *usedTable, u *usage.Use, entry reach.EntryPoint) *Flow {
	flow := &Flow{
		Table: t.name.String(), Access: string(u.Access), In: entry.Chain[0].Qualified,
		Entry: entry.Name, EntryKind: entry.Kind, EntryAt: entry.Chain[len(entry.Chain)-1].At(),
		Fact: ops.FactAt(u.Path, int32(u.Line), u.Doubt.Weaker(entry.Doubt)),
	}
	for _, s := range entry.Chain {
		flow.Chain = append(flow.Chain, s.Qualified)
	}
	return flow
}

// flowDiagram draws entry points on the left and the table on the right. Only derived chains have the dotted arrows.
func flowDiagram(head *answer.Head, r *DataFlowResult) string {
	chart := &markup.Flowchart{}
	for i, f := range slices.Concat(r.Stated, r.Derived) {
		to, label, derived := f.Table, f.Access, i >= len(r.Stated)
		chart.Shaped(f.Table, markup.Cylinder)
		for _, name := range f.Chain {
			chart.Arrow(name, to, label, derived)
			to, label = name, ""
		}
		if f.EntryKind == reach.EntryRoute {
			chart.Shaped(f.Entry, markup.Stadium)
			chart.Arrow(f.Entry, to, "", derived)
		}
	}
	return ops.Drawn(head, chart)
}
