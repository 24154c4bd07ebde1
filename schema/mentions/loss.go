package mentions

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
)

// Kind is what sort of thing is lost.
type Kind uint8

// The kinds of loss.
const (
	Table Kind = iota
	Column
	Function
	Value
)

// Loss is something that a database had under a name, and no longer has.
type Loss struct {
	Kind Kind
	// Table is the table as it was; it is nil for a function. Column is the lost one, or the one that held the value.
	Table  *catalog.Table
	Column string
	// Name is the name that is lost, and Now the one that replaces it, if any.
	Name, Now string
}

// Losses compares two states of a database.
func Losses(before, after *catalog.Catalog) (all []*Loss) {
	for _, t := range before.Tables {
		now := after.Table(t.Name)
		if now == nil {
			all = append(all, &Loss{Kind: Table, Table: t, Name: t.Name.Name, Now: successor(after.TableFate(t.Name))})
			continue
		}
		for _, c := range t.Columns {
			if kept := now.Column(c.Name); kept == nil {
				all = append(all, &Loss{Kind: Column, Table: t, Column: c.Name, Name: c.Name, Now: successor(after.ColumnFate(now, c.Name))})
			} else if len(kept.Type.Values) > 0 {
				for _, value := range c.Type.Values {
					if !slices.Contains(kept.Type.Values, value) {
						all = append(all, &Loss{Kind: Value, Table: t, Column: c.Name, Name: value})
					}
				}
			}
		}
	}
	for i, f := range before.Functions {
		same := func(other *catalog.Function) bool { return strings.EqualFold(other.Name.Name, f.Name.Name) }
		if !slices.ContainsFunc(after.Functions, same) && !slices.ContainsFunc(before.Functions[:i], same) {
			all = append(all, &Loss{Kind: Function, Name: f.Name.Name})
		}
	}
	return all
}

func successor(fate *catalog.Fate) string {
	if fate == nil {
		return ""
	}
	return fate.Now
}
