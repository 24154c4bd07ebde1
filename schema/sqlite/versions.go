package sqlite

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// functions lists the built-in functions by the release that brought them, as SQLite's change log has it.
// The linked SQLite has others, which are not known to be on the server.
var functions = []struct {
	since catalog.Version
	names string
}{
	{"3.35", `abs avg bm25 changes char coalesce count cume_dist current_date current_time current_timestamp date datetime dense_rank first_value
		glob group_concat hex highlight ifnull iif instr json json_array json_array_length json_extract json_group_array json_group_object json_insert
		json_object json_patch json_quote json_remove json_replace json_set json_type json_valid julianday lag last_insert_rowid last_value lead length
		like likelihood likely lower ltrim match matchinfo max min nth_value ntile nullif offsets optimize percent_rank printf quote random randomblob
		rank replace round row_number rtrim sign snippet sqlite_source_id sqlite_version strftime substr substring sum time total total_changes trim
		typeof unicode unlikely upper zeroblob`},
	{"3.38", "-> ->> format unixepoch"},
	{"3.41", "unhex"},
	{"3.42", "json_error_position"},
	{"3.43", "octet_length timediff"},
	{"3.44", "concat concat_ws string_agg"},
	{"3.45", "jsonb jsonb_array jsonb_extract jsonb_group_array jsonb_group_object jsonb_insert jsonb_object jsonb_patch jsonb_remove jsonb_replace jsonb_set"},
	{"3.46", "json_pretty"},
	{"3.48", "if"},
	{"3.50", "unistr unistr_quote"},
}

// mathArguments returns the numbers of arguments that a function of mathematics takes, and nothing for any other.
func mathArguments(name string) []int {
	switch name {
	case "pi":
		return []int{0}
	case "acos", "acosh", "asin", "asinh", "atan", "atanh", "ceil", "ceiling", "cos", "cosh", "degrees", "exp", "floor", "ln", "log10", "log2",
		"radians", "sin", "sinh", "sqrt", "tan", "tanh", "trunc":
		return []int{1}
	case "atan2", "mod", "pow", "power":
		return []int{2}
	case "log":
		return []int{1, 2}
	}
	return nil
}

// function checks that the server has a function which the linked SQLite found. Those that only SQLite's own SQL calls are passed over.
func (j judge) function(r *replica, name string) {
	for _, release := range functions {
		if !slices.Contains(strings.Fields(release.names), name) {
			continue
		}
		if j.Before.Version != "" && j.Before.Version.Before(release.since) && name[0] != '-' {
			j.Doubt(proof.UnknownFunction, "%s() needs SQLite %s, and the server is %s, unless the program registers it", name, release.since, j.Before.Version)
		} else if name[0] != '-' {
			j.Needs(release.since, name+"()")
		}
		return
	}
	if mathArguments(name) == nil && !slices.Contains(r.registered, name) && (!strings.HasPrefix(name, "sqlite_") || mentions(j.Tokens, name)) {
		j.unknownFunction(name)
	}
}

func (j judge) unknownFunction(name string) {
	f := j.Doubt(proof.UnknownFunction, "%s() is not built into SQLite; an extension or the program may register it", name)
	if instead := map[string]string{
		"now": "CURRENT_TIMESTAMP", "getdate": "CURRENT_TIMESTAMP", "curdate": "CURRENT_DATE", "greatest": "max(a, b)", "least": "min(a, b)",
		"nvl": "coalesce(a, b)", "rand": "random()", "char_length": "length(a)", "uuid": "hex(randomblob(16))", "gen_random_uuid": "hex(randomblob(16))",
	}[name]; instead != "" {
		f.Suggest(instead)
	}
}

// newForms finds the syntax that the linked SQLite takes, and some releases since 3.35 do not.
func (j judge) newForms() {
	all := j.Tokens
	for i, t := range all {
		in := all[i:]
		switch {
		case t.Is("strict") && all.At(i-1).Is(")", ",") && (len(in) == 1 || in.Starts("strict", ",", "without")):
			j.Needs("3.37", "STRICT")
		case t.Is("->", "->>"):
			j.Needs("3.38", "the operator "+t.Text)
		case t.Is("right", "full") && in.At(1).Is("join", "outer"):
			j.Needs("3.39", "a RIGHT or FULL JOIN")
		case in.Starts("distinct", "from"):
			j.Needs("3.39", "IS DISTINCT FROM")
		case t.Is("select") && hasLoneHaving(in[1:]):
			j.Needs("3.39", "HAVING without GROUP BY")
		case t.Kind == sqltext.Number && (strings.Contains(t.Text, "_") || in.At(1).Pos == t.End() && strings.HasPrefix(in.At(1).Text, "_")):
			j.Needs("3.46", "an underscore in a number")
		case t.Is("left", "right") && in.At(1).Is("("):
			j.Needs("3.42", "a function named "+t.Text)
		case t.Is("contentless_delete") && in.At(1).Is("="):
			j.Needs("3.43", t.Text)
		case t.Is("contentless_unindexed", "locale", "tokendata") && in.At(1).Is("=") && all.At(1).Is("virtual"):
			j.Doubt(proof.ServerDependent, "only newer releases of SQLite have the option %s", t.Text)
		case t.Is("jsonb_each", "jsonb_tree"):
			j.Needs("3.51", t.Text+"()")
		case all.At(i-1).Is("begin", ";") && (t.Is("update") && in.At(2).Is("as") || t.Is("delete", "insert") && in.At(3).Is("as")):
			j.Doubt(proof.ServerDependent, "older releases of SQLite take no alias for the table that a trigger writes").Suggest("leave out the alias")
		case t.Kind == sqltext.Word && in.At(1).Is("("):
			j.newCall(in)
		}
	}
}

func hasLoneHaving(in cursor) bool {
	clauses := in.Until(")", ";", "union", "except", "intersect")
	return clauses.Has("having") && !clauses.Has("group")
}

func (j judge) newCall(in cursor) {
	name := in.Next()
	inside, _ := in.Group()
	switch count := len(inside.List()); {
	case name.Is("group_concat", "string_agg", "json_group_array", "json_group_object", "sum", "total", "avg", "count", "min", "max") && inside.Has("order"):
		j.Needs("3.44", "ORDER BY in an aggregate")
	case name.Is("raise") && len(inside) > 3:
		j.Needs("3.47", "an expression in RAISE")
	case kindOf(j.Tokens) == "create view" || kindOf(j.Tokens) == "create trigger": // whose functions are looked up only when it is used
	case name.Is("json_valid") && count == 2:
		j.Needs("3.45", "json_valid() with flags")
	case name.Is("iif") && count == 2:
		j.Needs("3.48", "iif() with two arguments")
	case name.Is("iif", "if") && count > 3:
		j.Needs("3.49", "iif() with more than three arguments")
	}
}
