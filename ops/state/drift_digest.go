package state

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/ledger/change"
	"github.com/sworn-index/sworn/ops"
)

// section is one topic of a report's digest. Every change is counted in exactly one entry of one section.
type section struct {
	title string
	// kinds is the value of --kind that lists its changes.
	kinds   string
	entries []*entry
}

// entry is one line of the digest: some changes that have something in common.
type entry struct {
	changes []*Change
	// what says what happened to them, and detail what else they share. detail is text from the corpus.
	what, detail string
	// more is the flags that list them.
	more string
	// tally is set when what counts the changes already.
	tally bool
}

// mostEntries bounds a section, so that the digest fits a screen or two.
const mostEntries = 12

// The sections, in order.
const (
	routesSection = iota
	schemaSection
	publicSection
	setupSection
	restSection
	testsSection
)

func sectionOf(c *Change) int {
	switch c.Kind {
	case "route", "policy":
		return routesSection
	case "table", "column", "object", "migration":
		return schemaSection
	}
	switch {
	case corpus.IsTest(c.Path):
		return testsSection
	case c.Kind == change.Dependency || c.Kind == change.Config:
		return setupSection
	case c.public && c.Change != string(change.Body):
		return publicSection
	}
	return restSection
}

// digestOf sorts all changes of a report into sections, and leaves out those that are empty.
func digestOf(all []*Change) []section {
	var parts [testsSection + 1][]*Change
	for _, c := range all {
		parts[sectionOf(c)] = append(parts[sectionOf(c)], c)
	}
	return slices.DeleteFunc([]section{
		{"Routes and policies", "route,policy", routeEntries(parts[routesSection])},
		{"Migrations and schema", "migration,table,column,object", schemaEntries(parts[schemaSection])},
		{"Public API", "symbol", publicEntries(parts[publicSection])},
		{"Dependencies and configuration", "dependency,config", setupEntries(parts[setupSection])},
		{"The rest, by folder", "symbol,file", append(folderEntries(parts[restSection]), tally(parts[testsSection], "in tests", "")...)},
	}, func(s section) bool { return len(s.entries) == 0 })
}

// groupBy gathers the changes that have the same key, in the order in which the keys first appear.
func groupBy[K comparable](changes []*Change, keyOf func(*Change) K) (groups [][]*Change) {
	index := map[K]int{}
	for _, c := range changes {
		key := keyOf(c)
		if _, seen := index[key]; !seen {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], c)
	}
	return groups
}

// phrase says what happened: "route added". A change of anything but a symbol has no signature or body to speak of.
func (c *Change) phrase() string {
	what := c.Change
	switch {
	case what != string(change.Signature) && what != string(change.Body):
	case c.Kind == change.Symbol:
		what += " changed"
	default:
		what = "changed"
	}
	if c.Reason != "" {
		what += " (derived)"
	}
	return c.Kind + " " + what
}

// changeDetail says how an item changed, or what it is that came or went.
func changeDetail(c *Change) string {
	if c.Before != "" && c.After != "" {
		return difference(c.Before, c.After)
	}
	if c.Kind == change.Symbol {
		return ""
	}
	return shorten(c.Before + c.After)
}

// difference shows two texts without the words at their ends that they share, but for one of context.
func difference(before, after string) string {
	if before == after {
		return ""
	}
	a, b, lead, tail := strings.Fields(before), strings.Fields(after), "", ""
	for min(len(a), len(b)) > 2 && slices.Equal(a[:2], b[:2]) {
		a, b, lead = a[1:], b[1:], "… "
	}
	for min(len(a), len(b)) > 2 && slices.Equal(a[len(a)-2:], b[len(b)-2:]) {
		a, b, tail = a[:len(a)-1], b[:len(b)-1], " …"
	}
	return lead + shorten(strings.Join(a, " ")) + " → " + shorten(strings.Join(b, " ")) + tail
}

func shorten(text string) string {
	const longest = 90
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return text
}

// fit makes an entry for each phrase and detail. While they are too many, it merges the smallest
// entries of the phrase that has most, and leaves out their details.
func fit(changes []*Change, phraseOf, detailOf func(*Change) string) (entries []*entry) {
	phrases := groupBy(changes, phraseOf)
	fine, room, total := make([][][]*Change, len(phrases)), make([]int, len(phrases)), 0
	for i, same := range phrases {
		fine[i] = groupBy(same, detailOf)
		slices.SortStableFunc(fine[i], func(a, b []*Change) int { return len(b) - len(a) })
		room[i] = min(len(fine[i]), mostEntries)
		total += room[i]
	}
	for ; total > max(mostEntries, len(phrases)); total-- {
		room[slices.Index(room, slices.Max(room))]--
	}
	for i, groups := range fine {
		first := phrases[i][0]
		more := "--kind " + first.Kind + " --change " + first.Change
		for j, group := range groups[:room[i]] {
			e := &entry{changes: group, what: phraseOf(first), detail: detailOf(group[0]), more: more}
			if j == room[i]-1 && j < len(groups)-1 {
				e.changes, e.detail = slices.Concat(groups[j:]...), ""
				if j > 0 {
					e.what += ", in other ways"
				}
			}
			entries = append(entries, e)
		}
	}
	return entries
}

// cameOrWent reports whether a change adds or removes its item.
func (c *Change) cameOrWent() bool {
	return c.Change == string(change.Added) || c.Change == string(change.Removed)
}

// routeEntries shows a route that came or went once, with its policy as the detail.
func routeEntries(changes []*Change) []*entry {
	policies := map[[2]string]string{}
	for _, c := range changes {
		if c.Kind == "route" && c.cameOrWent() {
			policies[[2]string{c.Name, c.Change}] = ""
		}
	}
	changes = slices.DeleteFunc(changes, func(c *Change) bool {
		key := [2]string{c.Name, c.Change}
		_, withRoute := policies[key]
		if withRoute = withRoute && c.Kind == "policy"; withRoute {
			policies[key] = shorten(c.Before + c.After)
		}
		return withRoute
	})
	// The verdict is part of the phrase, so that open routes are never merged with guarded ones.
	phrase := func(c *Change) string {
		if verdict, _, _ := strings.Cut(policies[[2]string{c.Name, c.Change}], ": "); verdict != "" && c.Change == string(change.Added) {
			return c.phrase() + ", " + verdict
		}
		return c.phrase()
	}
	return fit(changes, phrase, func(c *Change) string {
		if policy := policies[[2]string{c.Name, c.Change}]; policy != "" {
			_, steps, _ := strings.Cut(policy, ": ")
			return steps
		}
		return changeDetail(c)
	})
}

// schemaEntries shows a table that came or went once, with its columns counted.
func schemaEntries(changes []*Change) []*entry {
	columns := map[[2]string]int{}
	for _, c := range changes {
		if c.Kind == "table" && c.cameOrWent() {
			columns[[2]string{c.Name, c.Change}] = 0
		}
	}
	changes = slices.DeleteFunc(changes, func(c *Change) bool {
		key := [2]string{c.Name[:max(strings.LastIndexByte(c.Name, '.'), 0)], c.Change}
		_, withTable := columns[key]
		if withTable = withTable && c.Kind == "column"; withTable {
			columns[key]++
		}
		return withTable
	})
	return fit(changes, (*Change).phrase, func(c *Change) string {
		if n := columns[[2]string{c.Name, c.Change}]; n > 0 && c.Kind == "table" {
			return ops.Counted(n, "column")
		}
		switch {
		case c.Kind == "migration": // its steps follow its tool and digest
			_, steps, _ := strings.Cut(c.After, "; ")
			return shorten(steps)
		case c.Kind != "table" && c.cameOrWent():
			return ""
		case c.Kind != "column" && len(c.Details) > 0:
			return shorten(strings.Join(c.Details, "; "))
		}
		return changeDetail(c)
	})
}

// publicEntries shows each change while they are few, and else one entry for each sort of change.
func publicEntries(changes []*Change) []*entry {
	if len(changes) <= mostEntries {
		return fit(changes, (*Change).phrase, changeDetail)
	}
	return fit(changes, (*Change).phrase, func(*Change) string { return "" })
}

// setupEntries shows each change while they are few, and else sums them up by file.
func setupEntries(changes []*Change) []*entry {
	if len(changes) <= mostEntries {
		return fit(changes, (*Change).phrase, changeDetail)
	}
	return byPlace(changes, "file", func(c *Change) string { return c.Path })
}

// folderEntries sums up changes by folder, at the greatest depth at which the folders are few.
func folderEntries(changes []*Change) []*entry {
	const deepest, shallowest = 4, 2
	depth := deepest
	folder := func(c *Change) string {
		parts := strings.Split(path.Dir(c.Path), "/")
		return strings.Join(parts[:min(len(parts), depth)], "/") + "/"
	}
	for depth > shallowest && len(groupBy(changes, folder)) > mostEntries {
		depth--
	}
	return byPlace(changes, "folder", folder)
}

// byPlace makes an entry for each of the files or folders that changed most, and one for the others.
func byPlace(changes []*Change, noun string, placeOf func(*Change) string) (entries []*entry) {
	groups := groupBy(changes, placeOf)
	slices.SortStableFunc(groups, func(a, b []*Change) int { return len(b) - len(a) })
	for i, group := range groups {
		if i == mostEntries-1 && len(groups) > mostEntries {
			return append(entries, tally(slices.Concat(groups[i:]...), "in "+ops.Counted(len(groups)-i, "other "+noun), "")...)
		}
		entries = append(entries, tally(group, "in", placeOf(group[0]))...)
	}
	return entries
}

// tally makes one entry that counts changes of any sort, or none if there are no changes.
func tally(changes []*Change, where, place string) []*entry {
	if len(changes) == 0 {
		return nil
	}
	var counts, kinds []string
	for _, same := range groupBy(changes, func(c *Change) string { return strings.TrimPrefix(c.phrase(), c.Kind+" ") }) {
		counts = append(counts, fmt.Sprintf("%d %s", len(same), strings.TrimPrefix(same[0].phrase(), same[0].Kind+" ")))
	}
	for _, same := range groupBy(changes, func(c *Change) string { return c.Kind }) {
		kinds = append(kinds, same[0].Kind)
	}
	return []*entry{{changes, strings.Join(counts, ", ") + " " + where, place, "--kind " + strings.Join(kinds, ","), true}}
}
