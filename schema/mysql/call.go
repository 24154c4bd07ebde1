package mysql

import (
	"cmp"
	"encoding/json"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// keywordForms are the functions that the grammar spells with keywords, as in EXTRACT(DAY FROM d), and whose arguments it has therefore counted.
const keywordForms = "date_add date_sub extract timestampadd timestampdiff position trim convert char_func get_format insert_func weight_string json_value " +
	"dateliteral timeliteral timestampliteral"

// foreignFunctions says what to write for the functions of other databases.
var foreignFunctions = map[string]string{
	"date_trunc": "DATE_FORMAT", "date_part": "EXTRACT", "to_timestamp": "FROM_UNIXTIME", "to_date": "STR_TO_DATE", "to_char": "DATE_FORMAT", "strftime": "DATE_FORMAT",
	"gen_random_uuid": "UUID", "uuid_generate_v4": "UUID", "newid": "UUID", "string_agg": "GROUP_CONCAT", "array_agg": "JSON_ARRAYAGG", "json_agg": "JSON_ARRAYAGG",
	"split_part": "SUBSTRING_INDEX", "strpos": "LOCATE", "charindex": "LOCATE", "random": "RAND", "getdate": "NOW", "len": "CHAR_LENGTH", "nvl": "IFNULL", "iif": "IF",
	"jsonb_set": "JSON_SET", "json_build_object": "JSON_OBJECT", "jsonb_build_object": "JSON_OBJECT", "dateadd": "DATE_ADD", "btrim": "TRIM", "initcap": "UPPER and SUBSTRING",
	"age": "TIMESTAMPDIFF", "julianday": "TO_DAYS", "unixepoch": "UNIX_TIMESTAMP", "last_insert_rowid": "LAST_INSERT_ID", "nextval": "AUTO_INCREMENT",
	"password": "SHA2", "uuid_to_bin": "UNHEX(REPLACE(u, '-', ''))", "bin_to_uuid": "HEX", "any_value": "MIN", "regexp_like": "REGEXP", "datetime": "NOW, or CAST(value AS DATETIME)",
}

func (j *judge) call(e *node, p *place) {
	name, args := strings.ToLower(cmp.Or(e.Text("FnName"), e.Text("F"), e.Text("Name"))), e.List("Args")
	e.Accept("Tp")
	switch inner := *p; e.Kind() {
	case "AggregateFuncExpr":
		j.aggregate(e, name, p)
		return
	case "WindowFuncExpr":
		if !p.windows {
			j.Refuse(proof.InvalidExpression, "a window function cannot stand in %s", p.clause).Suggest("compute it in a derived table")
		}
		j.since("8.0", "10.2", "window functions", "a subquery")
		j.arity("window", name, len(args))
		inner.windows = false
		j.exprs(args, &inner)
		j.window(part(e, "Spec"), &inner)
		p.bare, p.aggregated = inner.bare, inner.aggregated
		return
	}
	switch bare := len(p.bare); {
	case e.Has("Schema"):
		j.unsure("%s.%s() is in another database", e.Text("Schema"), name)
	case j.maria && len(args) == 1 && args[0].Is("TableNameExpr"):
		if sequence := args[0].Node("Name").Text("Name"); !slices.ContainsFunc(j.After.Sequences, func(s *catalog.Sequence) bool { return s.Name.Name == sequence }) {
			j.Doubt(ddl.UnknownObject, "no migration is seen to make the sequence %s", sequence)
		}
		return
	case name == "json_memberof":
		j.since("8.0.17", "", "MEMBER OF", "JSON_CONTAINS")
	case among(strings.TrimPrefix(name, "'tidb`.("), keywordForms), among(name, "adddate subdate"):
	case j.has("function", name):
		j.arity("function", name, len(args))
		if name == "any_value" {
			defer func() { p.bare = p.bare[:bare] }()
		}
	default:
		j.storedFunction(name, args, p)
	}
	if p.table != nil && j.has(p.banned, name) {
		f := j.byFacts(j.Refuse(ddl.InvalidDefinition, "%s cannot call %s()", p.clause, strings.ToUpper(name)).Suggest("set the value in a trigger, or in the program"))
		if among(name, "date_format week unix_timestamp to_char") && len(args) > 0 && j.maria {
			f.Severity = proof.Unsure // it depends on the arguments
		}
	} else if p.table != nil && name == "unix_timestamp" && p.banned != "not-default" {
		j.unsure("UNIX_TIMESTAMP() in %s depends on the session's time zone", p.clause)
	}
	j.exprs(args, p)
	j.arguments(name, args)
}

func (j *judge) arity(kind, name string, count int) {
	counts, known := j.fact(kind, name)
	if count > 9 {
		count = 8 + count%2
	}
	if !known {
		j.byFacts(j.Refuse(proof.SyntaxError, "%s has no %s %s()", j.Before.Server(), strings.Replace(kind, "window", "window function", 1), name))
	} else if !strings.Contains(counts, strconv.Itoa(count)) {
		j.byFacts(j.Refuse(proof.ValueCount, "%s() is given the wrong number of arguments", strings.ToUpper(name)).
			Suggest("it takes " + strings.Join(strings.Split(counts, ""), ", ")))
	}
}

func (j *judge) storedFunction(name string, args []*node, p *place) {
	count, made := len(args), j.After.FunctionsNamed(catalog.Name{Name: name})
	at := slices.IndexFunc(made, func(f *catalog.Function) bool { return f.Kind == "function" && !f.Unsure })
	instead := foreignFunctions[name]
	switch {
	case p.table != nil:
		j.byFacts(j.Refuse(ddl.InvalidDefinition, "%s can call only built-in functions, and %s() is none", p.clause, name))
	case j.routine != nil && !j.has("keyword", name): // it is looked up when the body runs
	case at >= 0 && len(made[at].Parameters) != count && j.maria:
		j.Doubt(proof.ValueCount, "%s() takes %d arguments, and fails once a row is reached", name, len(made[at].Parameters))
	case at >= 0 && len(made[at].Parameters) != count:
		j.Refuse(proof.ValueCount, "%s() takes %d arguments", name, len(made[at].Parameters))
	case at >= 0:
		for i, parameter := range made[at].Parameters {
			if value, isText := text(args[i]); among(parameter.Type.Base, numbers) && (isText && !isNumber(value) || among(args[i].Text("FnName"), clocks)) {
				j.Doubt(proof.WrongType, "%s() takes a number for %s, and may refuse what it is given", name, parameter.Name)
			}
		}
	case instead != "" && len(made) == 0 && len(j.Before.Doubts) == 0:
		j.byFacts(j.Refuse(proof.UnknownFunction, "%s has no function %s()", j.Before.Server(), name).Suggest(instead))
	default:
		names := j.all("function")
		slices.Sort(names)
		j.Doubt(proof.UnknownFunction, "%s() is not built into %s, and no migration is seen to define it", name, j.Before.Server()).Suggest(suggest.Nearest(name, names)...)
	}
}

func (j *judge) aggregate(e *node, name string, p *place) {
	args := e.List("Args")
	if !p.aggregates && (p.query == nil || p.clause != "WHERE" || !j.isCorrelated(args, p)) {
		j.Refuse(proof.InvalidExpression, "the aggregate %s() cannot stand in %s", strings.ToUpper(name), p.clause).Suggest("HAVING, or a subquery")
	}
	if distinct := e.Flag("Distinct"); name != "group_concat" && (name != "count" || !distinct) {
		j.arity("function", name, len(args))
	}
	inner := *p
	inner.clause, inner.aggregates, inner.windows, p.aggregated = "another aggregate", false, false, true
	j.exprs(args, &inner)
	j.order(e.Node("Order"), &inner, 0)
}

// isCorrelated doubts an aggregate in a subquery's WHERE that may be one of the outer query.
func (j *judge) isCorrelated(args []*node, p *place) bool {
	if len(args) == 0 || args[0].Kind() != "ColumnNameExpr" {
		return false
	}
	if _, c := p.from.resolve(args[0].Node("Name")); c != nil {
		return false
	}
	j.unsure("an aggregate in WHERE is valid only as part of an outer query's HAVING")
	return true
}

func (j *judge) window(spec *node, p *place) {
	spec.Is("WindowSpec")
	for _, field := range []string{"Name", "Ref"} {
		if name := spec.Text(field); name != "" && !slices.ContainsFunc(p.query.List("WindowSpecs"), func(w *node) bool { return strings.EqualFold(w.Text("Name"), name) }) {
			j.Refuse(ddl.UnknownObject, "there is no window %s", name)
		}
	}
	spec.Flag("OnlyAlias")
	j.order(spec.Node("PartitionBy"), p, 0)
	j.order(spec.Node("OrderBy"), p, 0)
	// ROWS from a row before to the current one or a later one is valid whatever the order is.
	if frame := spec.Node("Frame"); !frame.Has("Type") && frame.Node("Extent").Node("Start").Text("Type") == "1" && frame.Node("Extent").Node("End").Text("Type") != "1" {
		// MariaDB refuses a frame for a function that ranks, and MySQL a bound that is a fraction.
		ranks := slices.ContainsFunc(j.Tokens, func(t sqltext.Token) bool {
			return t.Is("row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile")
		})
		if bound := frame.Node("Extent").Node("Start").Node("Expr").Text("Datum"); ranks && j.maria || strings.Trim(bound, "0123456789") != "" {
			j.unsure("the server may refuse the window's frame")
		}
		frame.AcceptAll()
	}
}

// arguments checks the literals that a function reads as a path, a document or a precision.
func (j *judge) arguments(name string, args []*node) {
	for i, arg := range args {
		value, isText := text(arg)
		isPath := i > 0 && among(name, "json_extract json_remove json_length json_keys json_value") || i%2 == 1 && among(name, "json_set json_insert json_replace json_array_append")
		switch number, err := strconv.Atoi(value); {
		case (isText || err != nil) && among(name, clocks+" sysdate curtime current_time utc_time utc_timestamp"):
			j.Doubt(proof.SyntaxError, "the precision of %s() must be written in digits", strings.ToUpper(name))
		case j.routine != nil:
		case isText && j.strict && !isNumber(value) && takesNumber(name, i):
			j.Doubt(proof.WrongType, "%s() uses '%.30s' as a number, which a write refuses", strings.ToUpper(name), value)
		case isText && isPath && !isJSONPath(value):
			j.Doubt(proof.WrongType, "'%.30s' may be no JSON path; one looks like '$.key[0]'", value)
		case isText && takesDocument(name, i) && !json.Valid([]byte(value)):
			j.Doubt(proof.WrongType, "'%.30s' is not JSON", value)
		case !isText && number > 6 && among(name, "now current_timestamp sysdate curtime utc_timestamp"):
			j.Refuse(proof.OutOfRange, "a time has at most 6 digits after the second")
		case isText && i == 0 && j.strict && among(name, "date year month day date_add date_sub date_format datediff last_day") && !isMoment(value),
			isText && i == 0 && j.strict && name == "str_to_date", isText && strings.HasSuffix(name, "literal") && !strings.HasSuffix(name, "timeliteral") && !isMoment(value):
			j.Doubt(proof.WrongType, "'%.30s' may be no date that the server can read", value)
		}
	}
	if name == "json_extract" || name == "json_unquote" {
		for _, t := range j.Tokens {
			if t.Is("->", "->>") {
				j.since("0", "", "the operators -> and ->>", "JSON_EXTRACT, or JSON_VALUE")
			}
		}
	}
}

// takesNumber reports whether a function reads its argument at an index as a number.
func takesNumber(function string, i int) bool {
	return among(function, "abs ceil ceiling floor round truncate mod pow power sqrt sign exp ln log space from_days") ||
		i == 1 && among(function, "lpad rpad left right repeat") || i > 0 && among(function, "substr substring mid") ||
		i == 2 && among(function, "substring_index locate") || i == 0 && among(function, "elt from_unixtime") || i < 2 && function == "format"
}

// takesDocument reports whether a function reads its argument at an index as JSON.
func takesDocument(function string, i int) bool {
	return among(function, "json_overlaps json_merge json_merge_patch json_merge_preserve") || i == 1 && function == "json_contains" ||
		i == 0 && among(function, "json_extract json_remove json_set json_insert json_replace json_contains json_length json_keys json_type json_depth json_array_append")
}

func isJSONPath(path string) bool {
	return strings.HasPrefix(path, "$") && (len(path) == 1 || path[1] == '.' || path[1] == '[') && !strings.HasSuffix(path, ".") &&
		strings.Count(path, "[") == strings.Count(path, "]") && (strings.Contains(path, `"`) || !strings.ContainsAny(path, " -"))
}

func isMoment(s string) bool {
	return slices.ContainsFunc([]string{time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-1-2", "20060102"}, func(layout string) bool {
		_, err := time.Parse(layout, s)
		return err == nil
	})
}

func isRegexp(pattern string) bool {
	_, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil && pattern != ""
}
