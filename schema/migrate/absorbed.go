package migrate

import (
	"slices"

	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
)

// Absorbed tells which of a history's statements a schema file is the result of, and not the start.
type Absorbed struct {
	places map[catalog.Place]bool
	// behind holds the tables that lack a column which those statements give them.
	behind map[catalog.Name]bool
}

// Covers reports whether the file's table shows what the statement at a place does.
func (a Absorbed) Covers(at catalog.Place, table catalog.Name) bool {
	return a.places[at] && !a.behind[table]
}

// Absorbed replays the plan on top of a schema file. The file has absorbed the steps up to the last that makes what it has already.
func (p *Plan) Absorbed(r *resolve.Resolver, file *catalog.Catalog) Absorbed {
	run, out := p.start(r, r.Text), Absorbed{places: map[catalog.Place]bool{}}
	*run.Catalog = *file.Clone()
	var places []catalog.Place
	repeats := false
	run.session.Observe = func(e ddl.Effect) {
		places, repeats = append(places, e.At), repeats || isDuplicate(e) && hasAlready(file, e)
	}
	for _, step := range p.course(untried, false) {
		for _, t := range run.Catalog.Tables {
			t.Doubt = nil // a table in doubt would draw no refusal
		}
		if run.take(step); repeats {
			for _, at := range places {
				out.places[at] = true
			}
			places, repeats, out.behind = nil, false, behind(file, run.Catalog)
		}
	}
	return out
}

func isDuplicate(e ddl.Effect) bool {
	return e.Refusal != nil && slices.Contains([]ddl.Code{ddl.DuplicateTable, ddl.DuplicateColumn, ddl.DuplicateObject}, e.Refusal.Code)
}

// hasAlready reports whether the file itself, and no earlier step, has what a statement makes.
func hasAlready(file *catalog.Catalog, e ddl.Effect) (has bool) {
	session := ddl.NewSession(file.Clone())
	session.Observe = func(again ddl.Effect) { has = has || isDuplicate(again) }
	session.Apply(ddl.Script{Text: e.Text, Generated: e.Generated})
	return has
}

func behind(file, replayed *catalog.Catalog) map[catalog.Name]bool {
	found := map[catalog.Name]bool{}
	for _, t := range file.Tables {
		if now := replayed.Table(t.Name); now != nil {
			found[t.Name] = slices.ContainsFunc(now.Columns, func(c *catalog.Column) bool { return t.Column(c.Name) == nil })
		}
	}
	return found
}
