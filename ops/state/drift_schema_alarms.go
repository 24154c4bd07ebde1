package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/ledger/change"
)

// schemaAlarms says what is alarming in a change of a migration, or of a table, column or other object of a database.
func schemaAlarms(j judged) (alarms []alarm) {
	switch {
	case j.fact.Kind == "migration":
		return migrationAlarms(j)
	case j.What == change.Removed:
		return dropAlarms(j)
	case j.What != change.Signature:
		return nil
	}
	differences := change.Differences(j.Before, j.After)
	showDifferences(j.fact, differences)
	for _, d := range differences {
		j.fact.Details = append(j.fact.Details, d.String())
		if severity := weighDifference(d, j.Before, j.After); severity != "" {
			alarms = append(alarms, alarm{severity: severity, cause: d.String(), path: j.fact.Path, line: j.fact.Line})
		}
	}
	if strings.HasPrefix(j.fact.Name, "function ") && j.fact.Kind == "object" {
		alarms = append(alarms, alarm{severity: Low, cause: "a function of the database changed"})
	}
	return alarms
}

// dropAlarms makes one alarm of all that a migration drops. The columns of a dropped table count under the table.
func dropAlarms(j judged) []alarm {
	a := alarm{severity: High, cause: "the " + j.fact.Kind + " was dropped"}
	switch {
	case j.fact.Kind == "column" && len(j.Steps) > 0 && j.Steps[0].Part == "":
		return nil
	case j.fact.Kind == "object":
		a.severity, a.cause = Low, "an object of the database was dropped"
	case j.fact.Kind == "table" && !j.Before.HoldsData():
		a.severity, a.cause = Medium, "the view was dropped"
	case !j.Before.HoldsData():
		a.severity = Medium
	}
	return []alarm{a}
}

// migrationAlarms reports the steps that lose data and leave the table or column in place. A drop is an alarm of what was dropped.
func migrationAlarms(j judged) (alarms []alarm) {
	switch j.What {
	case change.Removed:
		return []alarm{{severity: Low, cause: "the migration was deleted"}}
	case change.Signature:
		alarms = append(alarms, alarm{severity: Low, cause: "the migration was edited, and a database that has run it may not get the edit"})
	default:
	}
	for _, step := range j.Steps {
		a := alarm{severity: Medium, cause: "the migration " + step.Step(), path: j.fact.Path, line: cmp.Or(step.Line, j.fact.Line), doubt: step.Doubt}
		switch step.Kind {
		case analysis.Drops, analysis.Renames:
			continue
		case analysis.Unread:
			a.severity, a.path, a.line, a.doubt = Low, "", 0, "what the step does is not known"
		case analysis.Truncates, analysis.Deletes:
			if step.Name != "" {
				a.severity = High
			}
		}
		if !slices.ContainsFunc(alarms, func(other alarm) bool { return other.cause == a.cause }) {
			alarms = append(alarms, a)
		}
	}
	return alarms
}

// weighDifference returns the severity of a difference that loses a protection or may lose data, or else "".
func weighDifference(d change.Difference, before, after *change.Item) Severity {
	if d.Before == nil {
		// Permissive policies add up, so a further one lets more rows through.
		if d.After.Kind == "policy" && !strings.Contains(d.After.Text, "restrictive") && slices.ContainsFunc(before.Details, func(d analysis.Detail) bool { return d.Kind == "row security" }) {
			return Low
		}
		if d.After.Kind == "unlogged" {
			return Medium
		}
		return ""
	}
	was, is := d.Before.Text, ""
	if d.After != nil {
		if is = d.After.Text; is == was {
			return ""
		}
	}
	gains := func(words string) bool { return strings.Contains(is, words) && !strings.Contains(was, words) }
	if gains("on delete cascade") && d.Before.Kind == "foreign key" {
		return High
	}
	switch d.Before.Kind {
	case "row security", "forced security":
		return High
	case "policy", "trigger":
		if d.After == nil {
			return High
		}
		return Medium
	case "foreign key":
		if gains("on delete set") || gains("on update cascade") || d.After == nil && !namesLostColumn(was, before, after) {
			return Medium
		}
	case "index", "check", "primary key":
		if (d.Before.Kind != "index" || slices.Contains(strings.Split(was, ", "), "unique")) && !namesLostColumn(was, before, after) {
			return Medium
		}
	}
	return ""
}

// namesLostColumn reports whether a constraint is on a column that was dropped or renamed, and so went or changed along with that.
func namesLostColumn(text string, before, after *change.Item) bool {
	columns := func(table *change.Item) []string {
		for _, d := range table.Details {
			if d.Kind == analysis.ColumnOrder {
				return strings.Split(d.Text, "\n")
			}
		}
		return nil
	}
	own, _, _ := strings.Cut(text, ", table ")
	kept := columns(after)
	return slices.ContainsFunc(strings.FieldsFunc(own, func(r rune) bool { return strings.ContainsRune(" ,()\"`", r) }), func(word string) bool {
		return slices.Contains(columns(before), word) && !slices.Contains(kept, word)
	})
}

// showDifferences adds the details that differ to a change whose two signatures read the same.
func showDifferences(fact *Change, differences []change.Difference) {
	if fact.Before != fact.After {
		return
	}
	show := func(d *analysis.Detail) string {
		if d == nil {
			return ""
		}
		return "; " + strings.Join(strings.Fields(d.Kind+" "+d.Name+" "+d.Text), " ")
	}
	for _, d := range differences {
		fact.Before, fact.After = fact.Before+show(d.Before), fact.After+show(d.After)
	}
}
