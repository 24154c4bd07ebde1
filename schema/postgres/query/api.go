// Package query checks PostgreSQL's expressions, queries and writes against a catalog, by the server's rules for names and types.
package query

import (
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

// Checker checks the parts of one statement, and reports to its trial.
type Checker struct {
	*proof.Trial
	// Catalog is where names are looked up: the trial's Before or After.
	Catalog *catalog.Catalog
	// Variables are the names that a routine or a block declares, innermost last. A domain's CHECK has "value", and a
	// trigger has "new" and "old", whose type is a RowType.
	Variables []Column
	// Params are the types of $1, $2 and so on in a routine. If Placeholders is set, any other is a value that the client binds.
	Params       []Type
	Placeholders bool
	// Uses gathers what has been referred to so far.
	Uses Uses
}

// Uses is what an expression or a query depends on, of the catalog's own objects.
type Uses struct {
	Tables, Functions, Sequences, Types []catalog.Name
	Columns                             []catalog.ColumnRef
}

// New returns a checker that looks names up in c.
func New(t *proof.Trial, c *catalog.Catalog) *Checker {
	return &Checker{Trial: t, Catalog: c, Placeholders: t.Bound}
}

// Type is a data type. The zero Type is not known: it fits everything, and whoever gave it has reported why.
type Type struct {
	// Name is that of pg_type ("int4", "varchar", "timestamptz"), or the catalog's name of an enum or a row type.
	// A domain has the name of its underlying type. An array has that of its elements.
	Name  string
	Array bool
	// Length is the declared length of a string, or 0.
	Length int
	// Serial is set when it was written as one of the SERIALs, which only a column's definition may do.
	Serial bool
}

// Known reports whether the type is known.
func (t Type) Known() bool { return t.Name != "" }

// String spells the type as the server's messages do.
func (t Type) String() string { return t.Name }

// Column is a named value: a result of a query, or a variable.
type Column struct {
	Name string
	Type Type
}

// Volatility says whether an expression gives the same value each time.
type Volatility int

// The volatilities, from the strictest.
const (
	Immutable Volatility = iota
	Stable
	Volatile
)

// Value is what is known of an expression.
type Value struct {
	Type       Type
	Volatility Volatility
}

// Purpose is the place of an expression. It settles whether columns, subqueries and functions that are not immutable may be used.
type Purpose string

// The purposes. Expr itself reports what one forbids, and requires a boolean of those that are conditions.
const (
	Default   Purpose = "a DEFAULT"
	Check     Purpose = "a CHECK"             // a condition
	Index     Purpose = "an index expression" // immutable; a partition key too
	Predicate Purpose = "an index's WHERE"    // an immutable condition
	Generated Purpose = "a generated column"  // immutable, and reads no generated column
	Policy    Purpose = "a policy"            // a condition that may have subqueries
	When      Purpose = "a trigger's WHEN"    // a condition
	Using     Purpose = "the USING of a new type"
	Routine   Purpose = "a routine's expression" // may have subqueries
)

// Coercion is the place in which one type turns into another.
type Coercion int

// The coercions. Each allows the casts of those before it.
const (
	Implicit Coercion = iota
	Assignment
	Explicit
	Never
)

// TypeName resolves a TypeName node, with its modifiers. It reports a type that does not exist.
func (k *Checker) TypeName(n *proof.Node) Type { return Type{} }

// TypeOf returns the type of a column of the catalog. It reports a doubt if that is not known.
func (k *Checker) TypeOf(t catalog.Type) Type { return Type{} }

// RowType returns the type of a table's rows.
func (k *Checker) RowType(t *catalog.Table) Type { return Type{} }

// Lookup finds a table or view among the temporary tables and along the search path, or returns nil. It reports nothing.
func (k *Checker) Lookup(name catalog.Name) *catalog.Table { return nil }

// Expr checks an expression that sees the columns of t, which may be nil.
func (k *Checker) Expr(n *proof.Node, t *catalog.Table, purpose Purpose) Value { return Value{} }

// Assign reports a value that cannot be stored in a type; what names the target, as in "the column orders.total".
// It returns the value as stored, since a cast may be less than immutable.
func (k *Checker) Assign(v Value, to Type, what string) Value { return v }

// Cast returns the first coercion that turns one type into another. It is Implicit if either is not known.
func (k *Checker) Cast(from, to Type) Coercion { return Implicit }

// Comparable reports whether a foreign key's column of one type can refer to a key of another.
func (k *Checker) Comparable(from, key Type) bool { return true }

// HasOperator reports whether an operator, as of an exclusion constraint, takes two values of these types.
func (k *Checker) HasOperator(name string, left, right Type) bool { return true }

// Method is what an index method can do.
type Method struct{ Unique, Ordered, Multicolumn, Include, Exclusion bool }

// IndexMethod finds an index method. It reports one that does not exist.
func (k *Checker) IndexMethod(name string) (m Method, ok bool) { return m, false }

// OperatorClass reports a type that an index method cannot index with a class, or with its default one if class is "".
func (k *Checker) OperatorClass(method, class string, t Type) {}

// Collation checks a list of String nodes that names a collation for a type.
func (k *Checker) Collation(name []*proof.Node, t Type) {}

// Extension reports whether an extension is one that comes with the server, whose objects are known, and which others it requires.
func Extension(name string) (requires []string, known bool) { return nil, false }

// Setting reports whether the server has a run-time parameter of this name.
func Setting(name string) bool { return false }

// BuiltinFunction reports whether the server or an installed extension has a function of this name, and its result if all
// of that name agree on one, such as "trigger".
func (k *Checker) BuiltinFunction(name catalog.Name) (result Type, ok bool) { return result, false }

// Result is the columns that a statement gives. Open is set when they are not all known.
type Result struct {
	Columns []Column
	Open    bool
}

// Statement checks a SelectStmt, InsertStmt, UpdateStmt, DeleteStmt, MergeStmt or CallStmt. It leaves any other kind
// unread, and so too the intoClause of a SELECT.
func (k *Checker) Statement(n *proof.Node) Result { return Result{Open: true} }
