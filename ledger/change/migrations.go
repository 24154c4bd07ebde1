package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/graph"
)

// Step is a step of a migration that only the newer state has.
type Step struct {
	analysis.Detail
	Migration *Item
	// Of is the table or column of the older state that it changes, if that is known.
	Of *Item
}

// fate is what the new migrations did to a table or column of the older state.
type fate struct {
	table, column string
	// by is the step that dropped it, or else the last that renamed it.
	by      *Step
	dropped bool
}

// gainedSteps lists the steps of new and edited migrations, less those that the edited and deleted ones had.
// So a migration that was moved, reformatted or squashed with others gains none.
func gainedSteps(old, now []*Item) (steps []*Step) {
	type known struct{ kind, subject, text string }
	keyOf := func(d analysis.Detail) known { return known{d.Kind, d.Subject(), d.Text} }
	m := &matcher{old: ofKind(old, "migration"), now: ofKind(now, "migration")}
	same := func(_, _ *Item) bool { return true }
	m.pair(false, func(it *Item) key { return key{name: it.Path, signature: it.Signature} }, same)
	m.pair(false, func(it *Item) key { return key{signature: it.Signature} }, same)
	had := map[known]int{}
	for _, it := range m.old {
		for _, d := range it.Details {
			had[keyOf(d)]++
		}
	}
	for _, it := range m.now {
		for _, d := range it.Details {
			if had[keyOf(d)]--; had[keyOf(d)] < 0 && it.shape != standby {
				steps = append(steps, &Step{Detail: d, Migration: it})
			}
		}
	}
	return steps
}

func ofKind(items []*Item, kind string) []*Item {
	return slices.DeleteFunc(slices.Clone(items), func(it *Item) bool { return it.Kind != kind })
}

// follow takes the older state's tables and columns through the new steps. It leaves out the steps that change only what other new ones made.
func follow(old, now []*Item, ids map[*Item]identity) (steps []*Step, fates map[*Item]*fate) {
	if slices.ContainsFunc(old, (*Item).LacksDetails) { // it is not known which migrations that revision had
		return nil, nil
	}
	fates = map[*Item]*fate{}
	scopes, table := map[string]bool{}, ""
	for _, it := range old { // a table's columns follow it
		switch it.Kind {
		case "table":
			table = ids[it].name
			fates[it], scopes[it.Local] = &fate{table: table}, true
		case "column":
			fates[it] = &fate{table: table, column: strings.TrimPrefix(ids[it].name, table+".")}
		}
	}
	gone := map[*Item]bool{}
	for _, step := range gainedSteps(old, now) {
		scope := strings.TrimPrefix(step.Migration.Local, analysis.MigrationsOf)
		for _, it := range old {
			f := fates[it]
			if f == nil || gone[it] || f.table != step.Name || step.Part != "" && f.column != step.Part || scopes[scope] && it.Local != scope {
				continue
			}
			if f.column == step.Part {
				step.Of = it
			}
			switch {
			case step.Kind == analysis.Creates: // history was rewritten, so the later steps are about another table
				gone[it] = true
			case step.Kind == analysis.Drops:
				f.by, f.dropped, gone[it] = step, true, true
			case step.Kind == analysis.Renames && step.Part != "":
				f.by, f.column = step, step.Text
			case step.Kind == analysis.Renames && f.column == "":
				f.by, f.table = step, step.Text
			case step.Kind == analysis.Renames:
				f.table = step.Text
			}
		}
		if step.Kind != analysis.Creates && (step.Of != nil || step.Name == "") {
			steps = append(steps, step)
		}
	}
	return steps, fates
}

// matchMigrated pairs what the new migrations renamed. It takes out and returns what they dropped, with
// its data: a column that is dropped and added again is a removal and an addition.
func (m *matcher) matchMigrated(ids map[*Item]identity) (dropped []*Item) {
	steps, fates := follow(m.old, m.now, ids)
	m.steps = map[*Item][]*Step{}
	for _, step := range steps {
		m.steps[step.Migration] = append(m.steps[step.Migration], step)
	}
	m.old = slices.DeleteFunc(m.old, func(it *Item) bool {
		f := fates[it]
		if f == nil {
			return false
		}
		if f.dropped {
			if m.steps[it] = []*Step{f.by}; f.by.Of == nil || !f.by.Of.HoldsData() {
				return false
			}
			dropped = append(dropped, it)
			return true
		}
		name := analysis.Detail{Name: f.table, Part: f.column}.Subject()
		if name == ids[it].name {
			return false
		}
		i := slices.IndexFunc(m.now, func(other *Item) bool {
			return other.Kind == it.Kind && other.Local == it.Local && ids[other].name == name
		})
		if i < 0 {
			return false
		}
		if f.by != nil {
			m.changes = append(m.changes, Change{What: Renamed, Before: it, After: m.now[i]})
			m.steps[m.now[i]] = []*Step{f.by}
		}
		m.edited(it, m.now[i])
		m.now = slices.Delete(m.now, i, i+1)
		return true
	})
	return dropped
}

// HoldsData reports whether a table is no view, or a column is not computed.
func (it *Item) HoldsData() bool {
	return !slices.ContainsFunc(it.Details, func(d analysis.Detail) bool { return d.Kind == "view" || d.Kind == "generated" })
}

// explain gives a change its steps, and puts a removal or a stated rename at the step that made it.
func (c *Change) explain(steps []*Step) {
	if c.Steps = steps; len(steps) == 0 || c.Item().Kind == "migration" || c.What != Removed && c.What != Renamed {
		return
	}
	step, placed := steps[0], *c.Item()
	placed.Path, placed.Line = step.Migration.Path, cmp.Or(step.Line, step.Migration.Line)
	if c.After != nil {
		c.After = &placed
	} else {
		c.Before = &placed
	}
	if step.Doubt != "" {
		c.Doubt = c.Doubt.Weaker(graph.Plausible.Because(step.Doubt))
	}
}
