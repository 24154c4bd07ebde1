// Package query checks PostgreSQL's expressions, queries and writes against a catalog, by the server's rules for names and
// types (the chapter "Type Conversion" of its manual). What is built in comes from a table that internal/pgtables generates.
//
// It imports schema/catalog, ddl, proof and sqltext. A type that is not known fits everything, so whatever gives one must
// report why, or leave its node unread. The rules about the values of a row (NOT NULL, CHECK, keys) are in schema/check.
package query

import (
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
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
	// Routine is the name that may qualify them. Procedural is set in PL/pgSQL, where a name cannot be both a variable and a column.
	Routine    string
	Procedural bool
	// Params are the types of $1, $2 and so on in a routine. If Placeholders is set, any other is a value that the client binds.
	Params       []Type
	Placeholders bool
	// Uses gathers what has been referred to so far.
	Uses Uses

	level *level
	// sources counts those made so far, to tell their columns apart.
	sources int
	// bound holds the type that the server infers for each placeholder.
	bound map[int]Type
	// shaky is set once later errors may be wrong, and guessed once a placeholder's type has been relied on.
	shaky, guessed *graph.Doubt
	// subject is the column that is being written or compared, if there is one.
	subject *field
	// views counts the views whose queries are being looked through.
	views int
	// spellingsSeen is set once the statement's numbers have been looked at.
	spellingsSeen bool
}

// Uses is what an expression or a query depends on, of the catalog's own objects.
type Uses struct {
	Tables, Functions, Sequences, Types []catalog.Name
	Columns                             []catalog.ColumnRef
}

func note[T comparable](list *[]T, item T) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

// New returns a checker that looks names up in c.
func New(t *proof.Trial, c *catalog.Catalog) *Checker {
	return &Checker{Trial: t, Catalog: c, Placeholders: t.Bound}
}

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

	// name is what a query calls it by default. A weak one gives way to that of a cast round it.
	name string
	weak bool
	// key is the same for two expressions that the server takes to be equal.
	key   string
	parts []Value
	// text is that of a quoted literal or a number, and param the number of a placeholder.
	text           string
	quoted, number bool
	param          int
	// field is set on a column, and aggregate on a call that aggregates the rows of that level.
	field     *field
	aggregate *level
	// inlined is set on a call that the server may replace with the function's body.
	window, set, row, inlined bool
	// opaque is set on a call that could not be resolved, which may be an aggregate.
	opaque bool
}

// combine returns a value that is computed from others.
func combine(operation string, t Type, parts ...Value) Value {
	v := Value{Type: t, parts: parts}
	key := append([]byte(operation), '(')
	for _, part := range parts {
		key, v.Volatility = append(append(key, part.key...), ','), max(v.Volatility, part.Volatility)
	}
	v.key = string(key) + ")"
	return v
}

func (v Value) named(name string) Value {
	v.name, v.weak = name, false
	return v
}

func (v Value) atLeast(volatility Volatility) Value {
	v.Volatility = max(v.Volatility, volatility)
	return v
}

// find returns the first part of a value, or itself, that is wanted.
func (v Value) find(wanted func(Value) bool) (Value, bool) {
	for todo := []Value{v}; len(todo) > 0; todo = append(todo[1:], todo[0].parts...) {
		if wanted(todo[0]) {
			return todo[0], true
		}
	}
	return Value{}, false
}

func (v Value) has(wanted func(Value) bool) bool {
	_, found := v.find(wanted)
	return found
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

// Expr checks an expression that sees the columns of t, which may be nil.
func (k *Checker) Expr(n *proof.Node, t *catalog.Table, purpose Purpose) Value {
	if n == nil {
		return Value{}
	}
	defer k.enter()()
	k.level.place = place{name: string(purpose), closed: purpose != Policy && purpose != Routine, sets: purpose == Routine}
	if t != nil {
		k.level.sources = []*source{k.tableSource(t)}
	}
	v := k.expr(n)
	if purpose == Check || purpose == Predicate || purpose == Policy || purpose == When {
		v = k.condition(v, string(purpose))
	}
	if purpose == Index || purpose == Predicate || purpose == Generated {
		k.immutable(v, string(purpose))
	}
	if read, found := v.find(func(part Value) bool { return part.field != nil && !purpose.reads(part.field) }); found {
		k.refuse(proof.InvalidExpression, "%s cannot read the column %s", purpose, read.field.Name).Suggest("compute the value in a trigger, or from other columns")
	}
	return v
}

func (p Purpose) reads(f *field) bool {
	switch {
	case p == Default:
		return false
	case f.hidden:
		return p == Policy || p == When || p == Using || p == Routine || f.Name == "tableoid" && (p == Check || p == Generated)
	default:
		return p != Generated || f.column != nil && f.column.Generated == ""
	}
}

func (k *Checker) immutable(v Value, place string) {
	switch {
	case v.Volatility == Immutable:
	case v.has(func(part Value) bool { return part.inlined && part.Volatility != Immutable }):
		k.Doubt(proof.NotUnderstood, "%s calls a function that is not declared IMMUTABLE, which passes only if the server inlines it", place).Suggest("declare the function IMMUTABLE")
	default:
		k.refuse(proof.InvalidExpression, "%s must be immutable, and this one depends on the time, the settings or the data", place).
			Suggest("use only IMMUTABLE functions and casts; for a timestamptz, fix the zone with AT TIME ZONE 'UTC'")
	}
}

// refuse reports an error, unless it rests on something that is not known.
func (k *Checker) refuse(code proof.Code, format string, args ...any) *proof.Finding {
	f := k.Refuse(code, format, args...).Weaken(k.shaky)
	if code == proof.WrongType {
		f.Weaken(k.guessed)
	}
	if s := k.subject; s != nil && s.column != nil && slices.Contains([]proof.Code{proof.WrongType, proof.OutOfRange, proof.TooLong, proof.BadEnumValue}, code) {
		f.About(s.source.table, s.Name).At = s.column.At
	}
	return f
}

// about makes a column the subject of findings about types, until the returned function is called.
func (k *Checker) about(f *field) func() {
	old := k.subject
	k.subject = f
	return func() { k.subject = old }
}

// unforeseen notes a node that has no rule. It stays unread, and what follows from it is no error.
func (k *Checker) unforeseen(n *proof.Node) {
	if k.shaky == nil {
		k.Doubt(proof.NotUnderstood, "sworn has no rule for a part of this statement (%s); try it on a server", n.Kind())
		k.shaky = graph.Plausible.Because("a part of the statement is not understood")
	}
}

// Result is the columns that a statement gives. Open is set when they are not all known.
type Result struct {
	Columns []Column
	Open    bool
}

// Statement checks a SelectStmt, InsertStmt, UpdateStmt, DeleteStmt, MergeStmt or CallStmt. It leaves any other kind
// unread, and so too the intoClause of a SELECT.
func (k *Checker) Statement(n *proof.Node) Result {
	if n.Is("CallStmt") {
		defer k.enter()()
		k.level.place = place{name: "an argument of CALL", closed: true}
		k.call(n.Node("funccall"), true)
		return Result{}
	}
	return k.settle(k.statement(n))
}
