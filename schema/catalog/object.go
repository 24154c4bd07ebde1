package catalog

import (
	"slices"
	"strings"
)

// Function is a function, a procedure or an aggregate. Outside PostgreSQL only its name, kind and body are kept.
type Function struct {
	Name
	// Kind is "function", "procedure" or "aggregate".
	Kind       string      `json:"kind"`
	Parameters []Parameter `json:"parameters,omitempty"`
	// Result is what it returns: the type of its one output parameter, or "record" when it has several. Set is true when it returns rows.
	Result Type `json:"result,omitzero"`
	Set    bool `json:"set,omitempty"`
	// Volatility is "immutable", "stable" or "volatile".
	Volatility string `json:"volatility,omitempty"`
	Language   string `json:"language,omitempty"`
	Body       string `json:"body,omitempty"`
	// Defines is set when its body may change the schema.
	Defines bool `json:"defines,omitempty"`
	// Reads is filled for a body that the server parses and tracks: BEGIN ATOMIC, or RETURN.
	Reads
	// Unsure is set when the statement that made or dropped it may not have run.
	Unsure bool  `json:"unsure,omitempty"`
	At     Place `json:"at"`
}

// Parameter is a parameter of a function, or a column of its RETURNS TABLE.
type Parameter struct {
	Name string `json:"name,omitempty"`
	Type Type   `json:"type"`
	// Mode is "out", "inout", "variadic", "table", or empty for an input.
	Mode    string `json:"mode,omitempty"`
	Default string `json:"default,omitempty"`
}

// Inputs returns the parameters that a call gives values for.
func (f *Function) Inputs() []Parameter {
	return slices.DeleteFunc(slices.Clone(f.Parameters), func(p Parameter) bool { return p.Mode == "out" || p.Mode == "table" })
}

// Outputs returns the parameters that are the columns of its result.
func (f *Function) Outputs() []Parameter {
	return slices.DeleteFunc(slices.Clone(f.Parameters), func(p Parameter) bool { return p.Mode == "" || p.Mode == "variadic" })
}

// Signature returns what tells a function from others of its name: "total(integer, text)".
func (f *Function) Signature() string {
	var types []string
	for _, p := range f.Inputs() {
		types = append(types, p.Type.Bare())
	}
	return f.String() + "(" + strings.Join(types, ", ") + ")"
}

// Bare spells a type without its length or precision.
func (t Type) Bare() string {
	name := strings.Replace(t.Base, "bpchar", "character", 1)
	if t.User != nil {
		name = t.User.String()
	}
	if t.Array {
		return name + "[]"
	}
	return name
}

// Reads holds the tables that some SQL reads, and the columns that it surely reads.
type Reads struct {
	Tables []Name      `json:"tables,omitempty"`
	Uses   []ColumnRef `json:"uses,omitempty"`
}

// Sequence is a PostgreSQL sequence. Those of serial and identity columns are among them.
type Sequence struct {
	Name
	// Type is "smallint", "integer" or "bigint".
	Type string `json:"type"`
	// Options holds those of "increment", "minvalue", "maxvalue" and "start" that were given. It is replaced, never written to.
	Options map[string]string `json:"options,omitempty"`
	// Owner is the column with which it is dropped, if any.
	Owner ColumnRef `json:"owner,omitzero"`
	At    Place     `json:"at"`
}

// Policy is a policy of row security.
type Policy struct {
	Name string `json:"name"`
	// Command is "all", "select", "insert", "update" or "delete".
	Command     string   `json:"command"`
	Restrictive bool     `json:"restrictive,omitempty"`
	Roles       []string `json:"roles,omitempty"`
	Using       string   `json:"using,omitempty"`
	Check       string   `json:"check,omitempty"`
	Reads
	At Place `json:"at"`
}

// Extension is an installed extension. Its Schema is where its objects lie.
type Extension struct {
	Name
	// Unsure is set when the statement that installed it may not have run.
	Unsure bool  `json:"unsure,omitempty"`
	At     Place `json:"at"`
}

// Cast is a cast that a migration made.
type Cast struct {
	From Type `json:"from"`
	To   Type `json:"to"`
	// Context is "explicit", "assignment" or "implicit".
	Context string `json:"context"`
	// Function is empty for a cast WITHOUT FUNCTION or WITH INOUT.
	Function string `json:"function,omitempty"`
	At       Place  `json:"at"`
}

// Object is something of which only the name is kept: an operator, an operator class, a collation, statistics and the like.
type Object struct {
	// Kind is the word after CREATE, in lower case: "operator", "collation", "text" for those of text search. A "role" was made or used.
	Kind string `json:"kind"`
	Name
}

// FunctionsNamed returns the functions, procedures and aggregates of a name.
func (c *Catalog) FunctionsNamed(n Name) []*Function {
	var found []*Function
	for _, f := range c.Functions {
		if c.Same(f.Name, n) {
			found = append(found, f)
		}
	}
	return found
}

// Sequence returns the sequence of that name, or nil.
func (c *Catalog) Sequence(n Name) *Sequence {
	for _, s := range c.Sequences {
		if c.Same(s.Name, n) {
			return s
		}
	}
	return nil
}

// Extension returns the installed extension of that name, or nil.
func (c *Catalog) Extension(name string) *Extension {
	for _, e := range c.Extensions {
		if e.Name.Name == name {
			return e
		}
	}
	return nil
}

// HasSchema reports whether a PostgreSQL schema is the default one, was made by a migration, or holds a table.
func (c *Catalog) HasSchema(name string) bool {
	return name == "" || name == "public" || slices.Contains(c.Schemas, name) || slices.ContainsFunc(c.Tables, func(t *Table) bool { return t.Schema == name })
}

// Policy returns the table's policy of that name, or nil.
func (t *Table) Policy(name string) *Policy {
	for _, p := range t.Policies {
		if p.Name == name {
			return p
		}
	}
	return nil
}
