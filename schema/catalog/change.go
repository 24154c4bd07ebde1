package catalog

import (
	"fmt"
	"strings"
)

// Action is a kind of change.
type Action string

// The actions.
const (
	CreateTable   Action = "create_table"
	DropTable     Action = "drop_table"
	RenameTable   Action = "rename_table"
	TruncateTable Action = "truncate_table"
	DeleteRows    Action = "delete_rows"
	AddColumn     Action = "add_column"
	DropColumn    Action = "drop_column"
	RenameColumn  Action = "rename_column"
	RetypeColumn  Action = "retype_column"
	SetNotNull    Action = "set_not_null"
	DropNotNull   Action = "drop_not_null"
	SetDefault    Action = "set_default"
	DropDefault   Action = "drop_default"
	AddUnique     Action = "add_unique" // a primary key too
	AddForeignKey Action = "add_foreign_key"
	AddCheck      Action = "add_check"
)

// Change is one thing that a statement did. Views count as tables.
type Change struct {
	Action Action `json:"action"`
	// Table and Column are the names as they were before it.
	Table  Name   `json:"table"`
	Column string `json:"column,omitempty"`
	// NewTable or NewColumn is the name after a rename.
	NewTable  Name   `json:"new_table,omitzero"`
	NewColumn string `json:"new_column,omitempty"`
	// Before and After are the column on either side of a change to one. History does not keep them.
	Before *Column `json:"-"`
	After  *Column `json:"-"`
	// Columns are those of a new key or check.
	Columns []string `json:"columns,omitempty"`
	At      Place    `json:"at"`
}

// Fate is what became of a table or column that is no longer there.
type Fate struct {
	// Now is the name that it has today; it is empty when it was dropped.
	Now string
	At  Place
}

// String continues a sentence: "renamed to title in db/002.sql:4".
func (f *Fate) String() string {
	if f.Now == "" {
		return "dropped in " + f.At.String()
	}
	return fmt.Sprintf("renamed to %s in %s", f.Now, f.At)
}

// TableFate returns what became of the last table of that name, in any letter case, or nil if there was none.
func (c *Catalog) TableFate(n Name) *Fate {
	n = c.Canonical(n)
	var fate *Fate
	for _, change := range c.History {
		name := change.Table.String()
		if change.Column == "" && (strings.EqualFold(name, n.String()) || fate != nil && name == fate.Now) {
			fate = &Fate{change.NewTable.String(), change.At}
		}
	}
	return fate
}

// ColumnFate returns what became of a table's last column of that name, in any letter case, or nil if it had none.
func (c *Catalog) ColumnFate(t *Table, column string) *Fate {
	var fate *Fate
	for _, change := range c.columnHistory(t) {
		if strings.EqualFold(change.Column, column) || fate != nil && change.Column == fate.Now {
			fate = &Fate{change.NewColumn, change.At}
		}
	}
	return fate
}

// columnHistory returns the changes to a table's columns, oldest first, under whichever name the
// table had. A table that was rebuilt under its own name keeps its past.
func (c *Catalog) columnHistory(t *Table) []Change {
	var out []Change
	names := map[Name]bool{t.Name: true}
	for i := len(c.History) - 1; i >= 0; i-- {
		switch change := c.History[i]; {
		case change.Action == RenameTable && names[change.NewTable]:
			names[change.Table] = true
		case change.Column != "" && names[change.Table]:
			out = append([]Change{change}, out...)
		}
	}
	return out
}
