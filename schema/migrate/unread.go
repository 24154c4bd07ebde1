package migrate

import (
	"slices"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/unread"
	"github.com/sworn-index/sworn/schema/catalog"
)

const unreadMark = "schema:unread"

var (
	listedTools = unread.Hiding("migrations")
	unreadTools = model.Derived(func(set *model.Set) unread.List {
		list := slices.Clone(listedTools(set))
		for _, s := range Syncings(set) {
			for _, on := range s.Switches {
				list = append(list, s.entry(on))
			}
		}
		return list
	})
)

// unreadPlans finds what makes tables in a way that is not followed, outside the files that are claimed: the migrations of
// other tools, and the calls that have an ORM make its own tables. Each is a source with no tables, and a doubt for each file.
func unreadPlans(r *resolve.Resolver, claimed map[string]bool) (plans []*Plan) {
	const remedy = "save a dump of the schema or an information_schema export in the project"
	for _, e := range unreadTools(r.Models) {
		p := &Plan{Tool: e.Name, Kind: Unread, Fallback: e.Fallback}
		for _, file := range r.Marked(unreadMark) {
			if seen := (unread.List{e}).In(file, r.Text(file), r.File(file)); len(seen) > 0 && !claimed[file] && !corpus.IsTest(file) {
				at := catalog.Place{Path: file, Line: seen[0].Line}
				d := catalog.Doubt{Reason: seen[0].Subject + " is not read, so the tables that it makes are not known; " + remedy, At: at, AnyTable: true}
				p.Steps, claimed[file] = append(p.Steps, Step{Path: file, Run: func(run *Run) { run.Doubt(d) }}), true
			}
		}
		if len(p.Steps) > 0 {
			p.Path, plans = Folder(p.Steps), append(plans, p)
		}
	}
	return plans
}

// Sync is a place where an ORM is told to make the tables of its models.
type Sync struct {
	catalog.Doubt
	// Alters is set when it adds columns to tables that exist, too.
	Alters bool `json:"alters,omitempty"`
}

// syncsOf finds the first such place of each ORM, outside tests and the files that are claimed.
func syncsOf(r *resolve.Resolver, claimed map[string]bool) (syncs []Sync) {
	for _, e := range unreadTools(r.Models) {
		for _, file := range r.Marked(unreadMark) {
			if e.Makes == "" || claimed[file] || corpus.IsTest(file) {
				continue
			}
			if seen := (unread.List{e}).In(file, r.Text(file), r.File(file)); len(seen) > 0 {
				d := catalog.Doubt{Reason: seen[0].Subject + " makes " + e.Makes + " outside the migrations", At: catalog.Place{Path: file, Line: seen[0].Line}}
				syncs = append(syncs, Sync{d, e.Makes == "columns"})
				break
			}
		}
	}
	return syncs
}
