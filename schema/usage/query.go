package usage

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/schema/catalog"
)

// Of returns the uses of a table, by path and line, and apart from them those of a table that
// is not known and could be this one. The catalog may be empty, and need not have the table.
func Of(index analysis.Index, c *catalog.Catalog, table catalog.Name) (found, dynamic []Use) {
	for _, u := range stored.Under(index, tableKey(table.Name)) {
		if u.match(c, table) {
			found = append(found, u)
		}
	}
	for _, u := range stored.Under(index, patternKey) {
		switch {
		case u.Dynamic():
			if t := c.Table(table); t == nil || t.Doubt != nil || u.fits(t) {
				dynamic = append(dynamic, u)
			}
		case matches(strings.ToLower(u.Table), strings.ToLower(table.Name)) && u.match(c, table) && !u.fitsBetter(c, table):
			u.Doubt = u.Doubt.Weaker(graph.Plausible.Because("part of the table's name is not known: " + u.Name()))
			found = append(found, u)
		}
	}
	return byPlace(found), byPlace(dynamic)
}

// match reports whether a use whose name fits in any letter case means the table, and doubts it where that is not sure.
func (u *Use) match(c *catalog.Catalog, table catalog.Name) bool {
	written := c.Canonical(catalog.Name{Schema: c.Dialect.Fold(u.Schema, false), Name: c.Dialect.Fold(u.Table, u.Quoted)})
	switch schema := c.Canonical(table).Schema; {
	case strings.EqualFold(written.Schema, schema):
	case strings.Contains(written.Schema, Hole):
	case c.Table(table) == nil && schema == "":
	case written.Schema == "" && c.Table(written) == nil:
		u.Doubt = u.Doubt.Weaker(graph.Likely.Because("the table is found only if its schema is on the search path"))
	default:
		return false
	}
	switch {
	case c.Table(table) == nil || c.Dialect.SameTable(written.Name, table.Name) || strings.Contains(u.Table, Hole):
	case c.Table(written) != nil:
		return false
	default:
		u.Doubt = u.Doubt.Weaker(graph.Probable.Because("the name is written " + u.Table + ", and its letter case may count"))
	}
	return true
}

// fits reports whether a table has all the columns that a use surely names.
func (u *Use) fits(t *catalog.Table) bool {
	return !slices.ContainsFunc(u.Columns, func(name string) bool { return column(t, name) == nil })
}

// fitsBetter reports whether a name that a hole only follows is, without the hole, that of another table.
// What is appended to a whole name is far more often a clause than a suffix.
func (u *Use) fitsBetter(c *catalog.Catalog, table catalog.Name) bool {
	stem, cut := strings.CutSuffix(u.Table, Hole)
	return cut && !strings.EqualFold(stem, table.Name) && len(c.Find(stem)) > 0
}

// matches reports whether a name fits a pattern with holes.
func matches(pattern, name string) bool {
	parts := strings.Split(pattern, Hole)
	rest, ok := strings.CutPrefix(name, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}

// column finds a column as it is spelt, or else in any letter case. The table may be nil.
func column(t *catalog.Table, name string) *catalog.Column {
	if t == nil {
		return nil
	}
	if c := t.Column(name); c != nil {
		return c
	}
	if i := slices.IndexFunc(t.Columns, func(c *catalog.Column) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
		return t.Columns[i]
	}
	return nil
}

// Touch is what a use does with one column.
type Touch struct {
	Column string
	// Written is set when it is given a value.
	Written bool
	// Implied is set when it is not named: * or a row without a column list covers it.
	Implied bool
	// Unsure is set when it may be another table's.
	Unsure bool
}

// Touches settles which columns of a table the use covers, the named ones first. The table is
// nil when no catalog has it.
func (u *Use) Touches(c *catalog.Catalog, t *catalog.Table) []Touch {
	var all []Touch
	add := func(touch Touch) {
		if known := column(t, touch.Column); known != nil {
			touch.Column = known.Name
		}
		if i := slices.IndexFunc(all, func(have Touch) bool { return strings.EqualFold(have.Column, touch.Column) }); i >= 0 {
			all[i].Written = all[i].Written || touch.Written
		} else {
			all = append(all, touch)
		}
	}
	for _, name := range u.Columns {
		add(Touch{Column: name, Written: holds(u.Written, name)})
	}
	for _, candidate := range u.Candidates {
		unsure, taken := t == nil, false
		for _, name := range candidate.Nearer {
			inner := c.Find(name)
			unsure, taken = unsure || len(inner) != 1, taken || len(inner) == 1 && column(inner[0], candidate.Name) != nil
		}
		if !taken && (t == nil || column(t, candidate.Name) != nil) {
			add(Touch{Column: candidate.Name, Written: candidate.Written, Unsure: unsure})
		}
	}
	if t != nil && (u.All || u.AllWritten) {
		for _, each := range t.Columns {
			add(Touch{Column: each.Name, Written: u.AllWritten, Implied: true})
		}
	}
	return all
}

// MayTouch reports whether the use could cover a column of that name, whatever its table is.
func (u *Use) MayTouch(name string) bool {
	return u.Open || u.All || u.AllWritten || holds(u.Columns, name) ||
		slices.ContainsFunc(u.Candidates, func(c Candidate) bool { return strings.EqualFold(c.Name, name) })
}
