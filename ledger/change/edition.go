package change

import (
	"fmt"
	"slices"
)

// Edition says how a version of sworn describes one kind of item. State is raised when the same thing gets another
// Signature, and Digest when its digest covers something else. Revisions are compared only in what they describe alike.
type Edition struct {
	Kind          string
	State, Digest int
}

// Editions lists the kinds that a revision has.
type Editions []Edition

// Current returns the editions of the revisions that this version makes.
func Current() Editions {
	return Editions{
		{Kind: Symbol},
		{Kind: Dependency},
		{Kind: Config},
		{Kind: OtherFile},

		{Kind: "table", Digest: 1},
		{Kind: "column", Digest: 1},
		{Kind: "object"},
		{Kind: "migration"},

		{Kind: "route"},
		{Kind: "policy", Digest: 1},
	}
}

// EditionsPath is where a State holds its editions, as if they were an analysis.
const EditionsPath = "/editions"

const editionLayout = "%d.%d"

// Outline returns the editions in the form that a State holds.
func (all Editions) Outline() *Outline {
	o := &Outline{}
	for _, e := range all {
		o.Items = append(o.Items, Item{Kind: "edition", Name: e.Kind, Signature: fmt.Sprintf(editionLayout, e.State, e.Digest)})
	}
	return o
}

// EditionsOf reads a state's editions. One that records none is of the first release.
func EditionsOf(s State) (Editions, error) {
	o, err := s.Outline(EditionsPath)
	if o == nil || err != nil {
		return Editions{{Kind: Symbol}, {Kind: "table"}, {Kind: "column"}, {Kind: "route"}, {Kind: "policy"}}, err
	}
	var all Editions
	for _, it := range o.Items {
		e := Edition{Kind: it.Name}
		if _, err := fmt.Sscanf(it.Signature, editionLayout, &e.State, &e.Digest); err == nil {
			all = append(all, e)
		}
	}
	return all, nil
}

func (all Editions) find(kind string) (Edition, bool) {
	if i := slices.IndexFunc(all, func(e Edition) bool { return e.Kind == kind }); i >= 0 {
		return all[i], true
	}
	return Edition{}, false
}

// Span is the editions of the two states of a comparison.
type Span struct{ Before, After Editions }

// Gaps lists today's kinds that one of the states lacks, and those that one describes otherwise than today's version does.
func (s Span) Gaps() (lacking, partial []string) {
	for _, today := range Current() {
		was, had := s.Before.find(today.Kind)
		if is, has := s.After.find(today.Kind); !had || !has {
			lacking = append(lacking, today.Kind)
		} else if was != today || is != today {
			partial = append(partial, today.Kind)
		}
	}
	return lacking, partial
}

// Comparable removes the changes that may come from a difference of editions alone.
func (s Span) Comparable(changes []Change) []Change {
	if slices.Equal(s.Before, s.After) {
		return changes
	}
	return slices.DeleteFunc(changes, func(c Change) bool {
		was, had := s.Before.find(c.Item().Kind)
		is, has := s.After.find(c.Item().Kind)
		switch {
		case !had || !has:
			return true
		case c.What == Signature:
			return was.State != is.State && c.Before.Protects == c.After.Protects
		default:
			return c.What == Body && was != is
		}
	})
}
