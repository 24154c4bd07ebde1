package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/schema/catalog"
)

type tableRow struct {
	Type       string `json:"type"`
	Source     string `json:"source"`
	Provenance string `json:"provenance"`
	Qualified  string `json:"table"`
	Model      string `json:"model,omitempty"`
	catalog.Place
	*catalog.Table
}

func export(index analysis.Index, row func(any)) {
	for _, s := range Sources(index) {
		for _, t := range s.Catalog.Tables {
			out := tableRow{"table", s.Path, "stated", t.String(), s.Model, t.At, t}
			if t.Doubt != nil {
				out.Provenance = "derived"
			}
			row(out)
		}
	}
}

// track lists the migrations, tables, columns and other objects of all sources, those that are not the best on standby.
// A name carries its source only when another of the best has the table.
func track(index analysis.Index) (tracked []analysis.Tracked) {
	all := Sources(index)
	best, steps := Best(all), migrations.All(index)
	for _, s := range all {
		tracked = append(tracked, trackMigrations(s, steps, slices.Contains(best, s))...)
		first := len(tracked)
		for _, t := range s.Catalog.Tables {
			suffix := ""
			if slices.ContainsFunc(best, func(other *Source) bool { return other != s && other.Catalog.Table(t.Name) != nil }) {
				suffix = " (" + s.Path + ")"
			}
			doubt := ""
			if t.Doubt != nil {
				doubt = t.Doubt.Reason
			}
			tracked = append(tracked, analysis.Tracked{Kind: "table", Name: t.String() + suffix, State: tableState(t), Path: t.Changed.Path, Line: t.Changed.Line, Doubt: doubt, Details: tableDetails(s.Catalog, t)})
			for _, c := range t.Columns {
				tracked = append(tracked, analysis.Tracked{Kind: "column", Name: t.String() + "." + c.Name + suffix, State: c.Describe(), Path: c.At.Path, Line: c.At.Line, Doubt: doubt, Details: columnDetails(c)})
			}
		}
		tracked = append(tracked, trackObjects(s)...)
		for i := first; i < len(tracked); i++ {
			tracked[i].Scope, tracked[i].Standby = cmp.Or(s.Path, "."), !slices.Contains(best, s)
		}
	}
	return tracked
}

// tableState sums up what a table has beside its columns. Older revisions kept nothing else, so its wording must stay.
func tableState(t *catalog.Table) string {
	if t.View != nil {
		return "view as " + t.View.Query
	}
	parts := []string{"table"}
	if t.PrimaryKey != nil {
		parts = append(parts, fmt.Sprintf("primary key (%s)", strings.Join(t.PrimaryKey, ", ")))
	}
	for _, key := range t.ForeignKeys {
		parts = append(parts, fmt.Sprintf("(%s) references %s", strings.Join(key.Columns, ", "), key.Table))
	}
	for _, i := range t.Indexes {
		kind := "index"
		if i.Unique {
			kind = "unique"
		}
		parts = append(parts, fmt.Sprintf("%s (%s)", kind, strings.Join(i.Columns, ", ")))
	}
	for _, k := range t.Checks {
		parts = append(parts, "check ("+k.Expression+")")
	}
	return strings.Join(parts, ", ")
}
