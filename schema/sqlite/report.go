package sqlite

import (
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// complaints gives the code of each of SQLite's messages, by a piece of its text. The first that fits counts.
var complaints = []struct {
	text string
	code proof.Code
}{
	{"error in view", ddl.DependentObject}, {"error in trigger", ddl.DependentObject},
	{"syntax error", proof.SyntaxError}, {"unrecognized token", proof.SyntaxError}, {"incomplete input", proof.SyntaxError},
	{"no such table", proof.UnknownTable}, {"no such column", proof.UnknownColumn}, {"no column named", proof.UnknownColumn},
	{"no such", ddl.UnknownObject}, {"ambiguous", proof.AmbiguousColumn}, {"duplicate column", ddl.DuplicateColumn}, {"already", ddl.DuplicateObject},
	{"values", proof.ValueCount}, {"columns - expected", proof.ValueCount}, {"number of result columns", proof.ValueCount},
	{"generated column \"", proof.GeneratedColumn}, {"ON CONFLICT clause does not match", proof.NoConflictKey},
	{"cannot modify", proof.NotWritable}, {"may not be modified", proof.NotWritable},
}

func codeOf(problem string, statement cursor) proof.Code {
	for _, c := range complaints {
		if strings.Contains(problem, c.text) {
			return c.code
		}
	}
	if statement.At(0).Is("create", "alter", "drop") {
		return ddl.InvalidDefinition
	}
	return proof.InvalidExpression
}

func missingFunction(problem string) (name string, missing bool) {
	if _, name, missing = strings.Cut(problem, "no such function: "); !missing {
		_, name, missing = strings.Cut(problem, "unknown function: ")
	}
	return strings.ToLower(strings.TrimSuffix(name, "()")), missing
}

// report turns SQLite's complaint into a finding. It is an error only if the real database must have the same complaint.
func (j judge) report(r *replica, problem string) {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(problem, part) })
	}
	code := codeOf(problem, j.Tokens)
	function, missing := missingFunction(problem)
	_, table, _ := strings.Cut(problem, "no such table: ")
	table = strings.TrimPrefix(strings.TrimPrefix(table, "main."), "temp.")
	switch {
	case missing:
		j.unknownFunction(function)
	case has("no such collation", "no such module", "no such tokenizer", "unknown tokenizer", "unknown database"):
		j.Doubt(proof.NotUnderstood, "SQLite says %q, unless the program adds it to the connection", problem)
	case has("not authorized", "out of memory", "too many", "too large", "too big", "too deep", "Recursion limit"), code == proof.SyntaxError && (j.Generated || hasGap(j.Tokens)):
		j.Doubt(proof.NotUnderstood, "the statement could not be compiled: %s", problem)
	case has("rowid alias"), has("column loop") && j.Tokens.Starts("alter"),
		has("column: rowid", ".rowid") && !slices.ContainsFunc(r.tables, func(t *catalog.Table) bool { return t.WithoutRowID }) && !j.Tokens.Starts("create"):
		j.Doubt(proof.ServerDependent, "newer releases of SQLite refuse the statement, and older ones may not: %s", problem)
	case code == proof.NoConflictKey && mentions(j.Tokens, "collate"):
		j.Doubt(proof.ServerDependent, "the collations of keys are not known, so ON CONFLICT may match none")
	case table != "" && j.mayHave(table):
		j.Doubt(proof.UncertainSchema, "the table %s is not known, but something other than the migrations may make it", table)
	case code == proof.SyntaxError:
		j.Refuse(code, "SQLite cannot parse the statement: %s", problem).Suggest(Instead(j.Tokens)...)
	default:
		j.Refuse(code, "SQLite refuses the statement: %s", problem).Suggest(r.remedies(problem, code, j.Before)...).Weaken(r.doubt())
	}
}

// hasGap reports whether a template is still to fill in a part of the statement.
func hasGap(in cursor) bool {
	return slices.ContainsFunc(in, func(t sqltext.Token) bool { return t.Is("{") || t.Kind == sqltext.Param && t.Text[0] == '%' })
}

// mayHave reports whether the real database may have a table that the catalog lacks.
func (j judge) mayHave(table string) bool {
	lower := strings.ToLower(table)
	return strings.Contains(table, ".") || strings.HasPrefix(lower, "sqlite_") || lower == "dbstat" || lower == "generate_series" ||
		j.Before.MayHave(catalog.Name{Name: table}) != nil || slices.Contains(j.Outside, table) || slices.Contains(j.Before.Bookkeeping, table)
}

// doubt says why a complaint may be the replica's alone, if it may.
func (r *replica) doubt() *graph.Doubt {
	if names := slices.Sorted(maps.Keys(r.inexact)); len(names) > 0 {
		return graph.Plausible.Because(names[0] + " may not be as it was read: " + r.inexact[names[0]])
	}
	return nil
}

func (r *replica) remedies(problem string, code proof.Code, c *catalog.Catalog) []string {
	name := strings.Trim(problem[strings.LastIndexAny(problem, " .")+1:], `"`)
	var columns []string
	for _, t := range r.tables {
		columns = append(columns, t.ColumnNames()...)
	}
	switch code {
	case ddl.DependentObject:
		return []string{"drop the view or trigger first, and create it again afterwards"}
	case proof.UnknownTable:
		return suggest.Nearest(name, c.Names())
	case proof.UnknownColumn:
		return suggest.Nearest(name, slices.Compact(slices.Sorted(slices.Values(columns))))
	default:
		return nil
	}
}

const rebuild = "make a new table, copy the rows, drop the old table and rename the new one"

// Instead says what to write for the forms of other databases that a statement has.
func Instead(in cursor) (remedies []string) {
	for _, form := range [][2]string{
		{"truncate", "DELETE FROM the table"}, {"insert ignore", "INSERT OR IGNORE"}, {"on duplicate key", "ON CONFLICT (...) DO UPDATE"},
		{"auto_increment", "INTEGER PRIMARY KEY"}, {"::", "CAST(value AS type)"}, {"ilike", "LIKE"}, {"interval", "datetime(value, '+1 day')"},
		{"default now (", "DEFAULT CURRENT_TIMESTAMP"}, {", add", "one ALTER TABLE for each column"}, {", drop", "one ALTER TABLE for each column"},
		{"column if", "leave out IF EXISTS and IF NOT EXISTS"}, {"add constraint", "CREATE UNIQUE INDEX, or " + rebuild}, {"alter column", rebuild},
		{"modify", rebuild}, {"drop constraint", rebuild}, {"add foreign", rebuild}, {"add primary", rebuild}, {"create or replace", "DROP ... IF EXISTS, then CREATE"},
		{", default", "leave the column out"}, {"concurrently", "leave out CONCURRENTLY"}, {"enum (", "TEXT with CHECK (column IN (...))"},
	} {
		words := strings.Fields(form[0])
		for i := range in {
			if in[i:].Starts(words...) && !slices.Contains(remedies, form[1]) {
				remedies = append(remedies, form[1])
			}
		}
	}
	return remedies
}
