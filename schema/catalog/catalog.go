// Package catalog describes a database's tables, whichever dialect or migration tool made them,
// and finds them by that dialect's rules for names.
//
// It imports nothing of the project. A catalog is plain data that survives a trip through JSON.
// Whatever may be wrong in it is marked by a Doubt.
package catalog

import (
	"fmt"
	"slices"
	"strings"
)

// Place is a line of a file, by its path from the root.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.Path, p.Line) }

// Doubt is a step that was not understood, or whose effect depends on what cannot be known.
type Doubt struct {
	Reason string `json:"reason"`
	At     Place  `json:"at"`
	// Tables are the names of those that it may have made or altered.
	Tables []string `json:"tables,omitempty"`
	// AnyTable is set when it may have made or altered tables whose names are not known.
	AnyTable bool `json:"any_table,omitempty"`
}

// Catalog is the state of one database.
type Catalog struct {
	Dialect Dialect `json:"dialect"`
	// MariaDB is set when the server is known to be that, and not MySQL.
	MariaDB bool `json:"mariadb,omitempty"`
	// MySQL is set when it is known not to be MariaDB. With neither, it may be either.
	MySQL   bool    `json:"mysql,omitempty"`
	Version Version `json:"version,omitempty"`
	// Tables holds the tables and views, in the order in which they were made.
	Tables []*Table    `json:"tables"`
	Types  []*UserType `json:"types,omitempty"`
	// These hold the other objects that the migrations have made. Schemas leaves out the default one.
	Functions  []*Function  `json:"functions,omitempty"`
	Sequences  []*Sequence  `json:"sequences,omitempty"`
	Extensions []*Extension `json:"extensions,omitempty"`
	Casts      []*Cast      `json:"casts,omitempty"`
	Schemas    []string     `json:"schemas,omitempty"`
	Objects    []Object     `json:"objects,omitempty"`
	// Bookkeeping names the tables in which migration tools note what they have run. The database may have any of them.
	Bookkeeping []string `json:"bookkeeping,omitempty"`
	// History holds the renames and drops, oldest first.
	History []Change `json:"history,omitempty"`
	// ObjectDoubt is the first step that may have made or dropped objects other than tables, in a way that was not followed.
	ObjectDoubt *Doubt `json:"object_doubt,omitempty"`
	// Doubts holds every step that was not understood.
	Doubts []Doubt `json:"doubts,omitempty"`
}

// New returns an empty catalog.
func New(d Dialect) *Catalog { return &Catalog{Dialect: d} }

// Clone returns a copy that shares nothing that can change.
func (c *Catalog) Clone() *Catalog {
	out := *c
	out.Tables = cloneAll(c.Tables, (*Table).Clone)
	out.Types = cloneAll(c.Types, func(t *UserType) *UserType { clone := *t; return &clone })
	out.History, out.Doubts = slices.Clone(c.History), slices.Clone(c.Doubts)
	out.Functions, out.Extensions = cloneAll(c.Functions, copyOf), cloneAll(c.Extensions, copyOf)
	out.Sequences, out.Casts, out.Schemas = cloneAll(c.Sequences, copyOf), cloneAll(c.Casts, copyOf), slices.Clone(c.Schemas)
	return &out
}

func cloneAll[T any](list []T, clone func(T) T) []T {
	out := slices.Clone(list)
	for i := range out {
		out[i] = clone(out[i])
	}
	return out
}

// Canonical drops the default schema from a name. A MySQL catalog is one database, whatever that is called.
func (c *Catalog) Canonical(n Name) Name {
	if c.Dialect == MySQL || c.Dialect == Postgres && n.Schema == "public" || c.Dialect == SQLite && strings.EqualFold(n.Schema, "main") {
		n.Schema = ""
	}
	return n
}

// Same reports whether two names mean one table.
func (c *Catalog) Same(a, b Name) bool {
	return c.Dialect.SameTable(a.Name, b.Name) && c.Canonical(a).Schema == c.Canonical(b).Schema
}

// Table returns the table or view that the database finds under a folded name, or nil.
func (c *Catalog) Table(n Name) *Table {
	for _, t := range c.Tables {
		if c.Same(t.Name, n) {
			return t
		}
	}
	return nil
}

// Find returns what a person means by a name: the table that is spelt so, or else those that
// differ from it only in letter case, in quotes, or by lying in another schema.
func (c *Catalog) Find(spelt string) []*Table {
	bare := strings.NewReplacer(`"`, "", "`", "", "[", "", "]", "").Replace(spelt)
	name := Name{Name: bare}
	if schema, rest, ok := strings.Cut(bare, "."); ok {
		name = c.Canonical(Name{schema, rest})
	}
	for _, matches := range []func(Name) bool{
		func(n Name) bool { return n.String() == spelt },
		func(n Name) bool { return n == name },
		func(n Name) bool { return strings.EqualFold(n.String(), name.String()) },
		func(n Name) bool { return strings.EqualFold(n.Name, bare) },
	} {
		if found := slices.DeleteFunc(slices.Clone(c.Tables), func(t *Table) bool { return !matches(t.Name) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// Names lists the tables and views as answers name them, sorted.
func (c *Catalog) Names() []string {
	names := make([]string, len(c.Tables))
	for i, t := range c.Tables {
		names[i] = t.String()
	}
	slices.Sort(names)
	return names
}

// Type returns the enum, domain or other type of that name, or nil.
func (c *Catalog) Type(n Name) *UserType {
	for _, t := range c.Types {
		if c.Same(t.Name, n) {
			return t
		}
	}
	return nil
}

// Children returns the tables that inherit from t, or are partitions of it.
func (c *Catalog) Children(t *Table) []*Table {
	var out []*Table
	for _, other := range c.Tables {
		if slices.Contains(other.Inherits, t.Name) {
			out = append(out, other)
		}
	}
	return out
}

// Referrer is a foreign key, with the table that has it.
type Referrer struct {
	Table *Table
	Key   *ForeignKey
}

// Referrers returns the foreign keys that point to t, its own included.
func (c *Catalog) Referrers(t *Table) []Referrer {
	var out []Referrer
	for _, other := range c.Tables {
		for _, key := range other.ForeignKeys {
			if c.Same(key.Table, t.Name) {
				out = append(out, Referrer{other, key})
			}
		}
	}
	return out
}

// MayHave returns a step that may have made a table of this name, though the catalog has none; or nil.
func (c *Catalog) MayHave(n Name) *Doubt {
	for i := range c.Doubts {
		d := &c.Doubts[i]
		if d.AnyTable || slices.ContainsFunc(d.Tables, func(name string) bool { return strings.EqualFold(name, c.Canonical(n).String()) }) {
			return d
		}
	}
	return nil
}

// AddDoubt records a step that was not understood, and marks the tables that it names.
func (c *Catalog) AddDoubt(d Doubt) {
	c.Doubts = append(c.Doubts, d)
	for _, t := range c.Tables {
		if t.Doubt == nil && slices.ContainsFunc(d.Tables, func(name string) bool { return strings.EqualFold(name, t.String()) }) {
			t.Doubt = &Doubt{Reason: d.Reason, At: d.At}
		}
	}
}
