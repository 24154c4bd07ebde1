package change

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
)

// detailsMark parts an item's signature from its details in the archive. Older revisions have none.
const detailsMark = "\x00details\x00"

func (it *Item) packed() string {
	if len(it.Details) == 0 {
		return it.Signature
	}
	details, _ := json.Marshal(it.Details) // strings and numbers cannot fail
	return it.Signature + detailsMark + string(details)
}

func (it *Item) unpack() {
	if signature, details, ok := strings.Cut(it.Signature, detailsMark); ok && json.Unmarshal([]byte(details), &it.Details) == nil {
		it.Signature = signature
	}
}

// LacksDetails reports whether a table or column comes from a revision that kept only its signature.
func (it *Item) LacksDetails() bool {
	return (it.Kind == "table" || it.Kind == "column") && len(it.Details) == 0
}

// Difference is a detail that came, went or changed. Before or After is nil on the side that lacks it.
type Difference struct{ Before, After *analysis.Detail }

// Differences compares the details of a table, column or other object of a database.
func Differences(before, after *Item) (found []Difference) {
	if before == nil || after == nil || before.Kind == "migration" || before.LacksDetails() || after.LacksDetails() || slices.Equal(before.Details, after.Details) {
		return nil
	}
	old, now := slices.Clone(before.Details), slices.Clone(after.Details)
	for _, same := range []func(a, b analysis.Detail) bool{
		func(a, b analysis.Detail) bool { return a.Name == b.Name && a.Text == b.Text },
		func(a, b analysis.Detail) bool { return a.Name == b.Name },
		func(a, b analysis.Detail) bool { return a.Text == b.Text },
	} {
		old = slices.DeleteFunc(old, func(a analysis.Detail) bool {
			i := slices.IndexFunc(now, func(b analysis.Detail) bool { return a.Kind == b.Kind && same(a, b) })
			if i < 0 {
				return false
			}
			if b := now[i]; a != b && (a.Kind != analysis.ColumnOrder || !slices.Equal(shared(a.Text, b.Text), shared(b.Text, a.Text))) {
				found = append(found, Difference{&a, &b})
			}
			now = slices.Delete(now, i, i+1)
			return true
		})
	}
	for i := range old {
		found = append(found, Difference{Before: &old[i]})
	}
	for i := range now {
		found = append(found, Difference{After: &now[i]})
	}
	return found
}

// shared returns the lines of one text that another has too.
func shared(text, other string) []string {
	others := strings.Split(other, "\n")
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return !slices.Contains(others, line) })
}

// String says what changed: "foreign key orders_user_fkey: on delete restrict became on delete cascade".
func (d Difference) String() string {
	title := func(d *analysis.Detail) string { return strings.TrimSpace(d.Kind + " " + d.Name) }
	switch a, b := d.Before, d.After; {
	case a == nil && b.Name+b.Text == "":
		return b.Kind + " was switched on"
	case a == nil:
		return title(b) + " was added: " + short(b.Text)
	case b == nil && a.Name+a.Text == "":
		return a.Kind + " was switched off"
	case b == nil && a.Name == "":
		return a.Kind + " was dropped: " + short(a.Text)
	case b == nil:
		return title(a) + " was dropped"
	case a.Kind == analysis.ColumnOrder:
		return "the columns are in another order"
	case a.Text == b.Text:
		return title(a) + " is now named " + b.Name
	}
	was, is := strings.Split(d.Before.Text, ", "), strings.Split(d.After.Text, ", ")
	whole := func(part string) bool { return strings.Count(part, "(") == strings.Count(part, ")") }
	for len(was) > 0 && len(is) > 0 && was[0] == is[0] && whole(was[0]) {
		was, is = was[1:], is[1:]
	}
	for len(was) > 0 && len(is) > 0 && was[len(was)-1] == is[len(is)-1] && whole(is[len(is)-1]) {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	from, to := short(strings.Join(was, ", ")), short(strings.Join(is, ", "))
	switch {
	case from == to:
		return title(d.After) + " changed"
	case from == "":
		return title(d.After) + " gained " + to
	case to == "":
		return title(d.After) + " lost " + from
	}
	return title(d.After) + ": " + from + " became " + to
}

func short(text string) string {
	const most = 120
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
