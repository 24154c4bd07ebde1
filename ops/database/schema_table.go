package database

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/schema"
	"github.com/sworn-index/sworn/schema/catalog"
)

// Table is a table or a view, at the statement that made it.
type Table struct {
	Table       string       `json:"table"`
	Source      string       `json:"source"`
	View        bool         `json:"view"`
	Columns     []Column     `json:"columns"`
	PrimaryKey  []string     `json:"primary_key"`
	ForeignKeys []ForeignKey `json:"foreign_keys"`
	Indexes     []Index      `json:"indexes"`
	Checks      []string     `json:"checks,omitempty"`
	Triggers    []string     `json:"triggers,omitempty"`
	// BasedOn names the tables that a view reads, or that a table inherits from.
	BasedOn []string `json:"based_on,omitempty"`
	// ChangedAt is the path:line of the last statement that altered it, if any did.
	ChangedAt string `json:"changed_at,omitempty"`
	answer.Fact
}

// Column is a column, at the line that made or last changed it.
type Column struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Nullable bool   `json:"nullable"`
	// HasDefault is set when the database fills it: by Default, as an Identity, or as Generated.
	HasDefault bool   `json:"has_default"`
	Default    string `json:"default,omitempty"`
	Identity   string `json:"identity,omitempty"`
	Generated  string `json:"generated,omitempty"`
	// Values are those of an enum.
	Values []string `json:"values,omitempty"`
	Path   string   `json:"path"`
	Line   int      `json:"line"`

	described string
}

// ForeignKey is a foreign key.
type ForeignKey struct {
	Columns    []string `json:"columns"`
	Table      string   `json:"table"`
	References []string `json:"references"`
	OnDelete   string   `json:"on_delete,omitempty"`
}

// Index is an index or a unique constraint. An expression among its columns stands in parentheses.
type Index struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Unique  bool     `json:"unique"`
	Where   string   `json:"where,omitempty"`
}

func tableFact(s *schema.Source, t *catalog.Table) *Table {
	fact := &Table{
		Table: t.String(), Source: s.Path, View: t.View != nil, Columns: []Column{}, PrimaryKey: append([]string{}, t.PrimaryKey...),
		ForeignKeys: []ForeignKey{}, Indexes: []Index{}, Fact: answer.Fact{Path: t.At.Path, Line: t.At.Line, Model: s.Model},
	}
	if t.Doubt != nil {
		fact.Confidence, fact.Reason = float64(graph.Plausible), fmt.Sprintf("%s (%s)", t.Doubt.Reason, t.Doubt.At)
	} else if t.Presumed != nil {
		fact.Confidence, fact.Reason = float64(graph.Likely), t.Presumed.Reason
	}
	if t.Changed != t.At {
		fact.ChangedAt = t.Changed.String()
	}
	for _, c := range t.Columns {
		fact.Columns = append(fact.Columns, Column{
			c.Name, c.Type.Spelling, c.Nullable(), c.HasDefault(), c.Default, string(c.Identity), c.Generated, c.Type.Values, c.At.Path, c.At.Line, c.Describe(),
		})
	}
	for _, key := range t.ForeignKeys {
		fact.ForeignKeys = append(fact.ForeignKeys, ForeignKey{key.Columns, key.Table.String(), append([]string{}, key.References...), key.OnDelete})
	}
	for _, i := range t.Indexes {
		fact.Indexes = append(fact.Indexes, Index{i.Name, i.Columns, i.Unique, i.Where})
	}
	for _, k := range t.Checks {
		fact.Checks = append(fact.Checks, k.Expression)
	}
	for _, trigger := range t.Triggers {
		fact.Triggers = append(fact.Triggers, trigger.Name)
	}
	for _, name := range slices.Concat(t.Inherits, cmp.Or(t.View, &catalog.View{}).Tables) {
		fact.BasedOn = append(fact.BasedOn, name.String())
	}
	return fact
}

// Label implements answer.Item.
func (t *Table) Label() string {
	lines := []string{"table " + t.Table}
	if t.View {
		lines[0] = "view " + t.Table
	}
	add := func(label string, items []string) {
		if len(items) > 0 {
			lines = append(lines, label+" ("+strings.Join(items, ", ")+")")
		}
	}
	width := 0
	for _, c := range t.Columns {
		width = max(width, len(c.Name))
	}
	for _, c := range t.Columns {
		line := fmt.Sprintf("%-*s  %s", width, c.Name, c.described)
		if c.Path != t.Path {
			line += fmt.Sprintf("  [%s:%d]", strings.TrimPrefix(c.Path, t.Source+"/"), c.Line)
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	add("primary key", t.PrimaryKey)
	for _, key := range t.ForeignKeys {
		lines = append(lines, fmt.Sprintf("foreign key (%s) → %s (%s)", strings.Join(key.Columns, ", "), key.Table, strings.Join(key.References, ", ")))
	}
	for _, i := range t.Indexes {
		if i.Unique {
			add("unique "+i.Name, i.Columns)
		} else {
			add("index "+i.Name, i.Columns)
		}
	}
	add("checks", t.Checks)
	add("triggers", t.Triggers)
	add("based on", t.BasedOn)
	return strings.Join(lines, "\n")
}
