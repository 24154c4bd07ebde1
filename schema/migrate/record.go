package migrate

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
)

// Record is what one migration did when it was replayed.
type Record struct {
	// Path and Line are those of its Step.
	Path string
	Line int
	// Statements holds the SQL that it ran, and Doubts the steps that were not understood.
	Statements []string
	Doubts     []catalog.Doubt
	// Deeds are its changes to the tables that it found, and the tables that it left behind, in order.
	Deeds []Deed
}

// Deed is one change that a migration made.
type Deed struct {
	catalog.Change
	// Doubt says why it may not have happened, or is "".
	Doubt string
	// found is the table that it changed, if that was there before the migration.
	found *catalog.Table
}

// recorder makes the Record of one migration.
type recorder struct {
	Record
	c *catalog.Catalog
	// found holds the tables that were there before it, by their present names, and first their names at that time.
	found map[catalog.Name]*catalog.Table
	first map[*catalog.Table]catalog.Name
	// copied holds those whose rows it put into another table.
	copied map[*catalog.Table]bool
}

func newRecorder(c *catalog.Catalog, step Step) *recorder {
	r := &recorder{Record: Record{Path: step.Path, Line: step.Line}, c: c, copied: map[*catalog.Table]bool{}}
	r.found, r.first = make(map[catalog.Name]*catalog.Table, len(c.Tables)), make(map[*catalog.Table]catalog.Name, len(c.Tables))
	for _, t := range c.Tables {
		r.found[t.Name], r.first[t] = t, t.Name
	}
	return r
}

func (r *recorder) observe(e ddl.Effect) {
	r.Statements = append(r.Statements, e.Text)
	doubt := e.Unsure
	if e.Doubt != nil {
		r.Doubts, doubt = append(r.Doubts, *e.Doubt), e.Doubt.Reason
	}
	if t := r.found[e.Copies]; t != nil {
		r.copied[t] = true
	}
	for _, change := range e.Changes {
		t := r.found[change.Table]
		if t == nil {
			continue
		}
		r.Deeds = append(r.Deeds, Deed{change, doubt, t})
		if change.Action == catalog.DropTable || change.Action == catalog.RenameTable {
			delete(r.found, change.Table)
		}
		if change.Action == catalog.RenameTable {
			r.found[change.NewTable] = t
		}
	}
}

// finish returns the record. A table that was copied, dropped and made again under its name was rebuilt, which is
// how SQLite alters one: it counts as kept, less the columns that the new table lacks.
func (r *recorder) finish() Record {
	rebuilt := map[catalog.Name]bool{}
	for _, drop := range slices.Clone(r.Deeds) {
		old := drop.found
		now := r.c.Table(r.first[old])
		if drop.Action != catalog.DropTable || !r.copied[old] || now == nil {
			continue
		}
		rebuilt[now.Name] = true
		r.Deeds = slices.DeleteFunc(r.Deeds, func(d Deed) bool {
			return d.found == old && (d.Action == catalog.DropTable || d.Action == catalog.RenameTable)
		})
		for _, c := range old.Columns {
			change := catalog.Change{Action: catalog.DropColumn, Table: now.Name, Column: c.Name, Before: c, After: now.Column(c.Name), At: drop.At}
			if change.After != nil {
				change.Action = catalog.RetypeColumn
			}
			if change.After == nil || !strings.EqualFold(c.Type.Spelling, change.After.Type.Spelling) {
				r.Deeds = append(r.Deeds, Deed{change, drop.Doubt, old})
			}
		}
	}
	for _, t := range r.c.Tables {
		if r.found[t.Name] == nil && !rebuilt[t.Name] {
			r.Deeds = append(r.Deeds, Deed{Change: catalog.Change{Action: catalog.CreateTable, Table: t.Name, At: t.At}})
		}
	}
	return r.Record
}
