package postgres

import (
	"strings"

	"github.com/pganalyze/pg_query_go/v6/parser"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// do checks what the server does before it runs a block. The steps that then run are tried one by one.
func (j *judge) do(n node) {
	j.distinctOptions(n.List("args"))
	var body string
	for _, o := range n.List("args") {
		if name, value := option(o); name == "as" {
			body = value
		} else if value != "plpgsql" {
			j.Doubt(proof.NotUnderstood, "blocks in the language %s are not checked", value)
			return
		}
	}
	j.compile(nil, body)
}

// mostBodyTokens keeps from the parser of PL/pgSQL, which is written in C, what could overflow its stack.
const mostBodyTokens = 20000

// compile checks the syntax and the declarations of PL/pgSQL, as the server does when it makes a function. f is nil for a block.
func (j *judge) compile(f *catalog.Function, body string) {
	tokens := cursor(sqltext.Tokens(catalog.Postgres, body))
	steps, understood := ddl.Steps(tokens)
	if len(tokens) > mostBodyTokens || !understood && len(tokens) > mostBodyTokens/10 {
		j.Doubt(proof.NotUnderstood, "the body is too long to be parsed")
		return
	}
	if _, err := parser.ParsePlPgSqlToJSON(j.Text); err != nil {
		// The parser has no catalog, so it takes no variable for a row, and misses the fields of those that are.
		if problem := err.Error(); strings.Contains(problem, ".") && strings.Contains(problem, "variable") || ddl.MayBeNewer(j.Before, tokens) || strings.Contains(problem, "cursor") {
			j.Doubt(proof.NotUnderstood, "the body could not be parsed: %s", problem)
		} else {
			j.Refuse(proof.SyntaxError, "in the body: %s", problem)
		}
		return
	}
	if !understood {
		j.Doubt(proof.NotUnderstood, "the body is not understood")
	}
	for _, step := range steps {
		if step.Starts("exception") {
			j.conditions(step.Cursor[1:])
		}
	}
	if f == nil {
		return
	}
	inner := &block{judge: j.within(f), function: f}
	for _, step := range steps {
		if step.Starts("declare") {
			inner.declare(step.Cursor[1:], false)
		} else if step.Starts("return") {
			inner.returnForm(step.Cursor[1:])
		} else if at := step.Find("into"); step.At(at + 2).Is(",") {
			inner.scalarTarget(step.At(at + 1).Name(catalog.Postgres))
		}
	}
	j.relay(inner.judge, "in the body of "+f.String())
}

// conditions checks the names that a handler catches, of which the parser knows none.
func (j *judge) conditions(in cursor) {
	const common = " others duplicate_object duplicate_table duplicate_column duplicate_function duplicate_schema undefined_object undefined_table undefined_column " +
		"undefined_function unique_violation foreign_key_violation not_null_violation check_violation exclusion_violation no_data_found too_many_rows " +
		"division_by_zero invalid_text_representation insufficient_privilege dependent_objects_still_exist invalid_table_definition raise_exception " +
		"lock_not_available feature_not_supported invalid_parameter_value numeric_value_out_of_range invalid_datetime_format datetime_field_overflow " +
		"data_exception query_canceled deadlock_detected serialization_failure undefined_file invalid_schema_name wrong_object_type syntax_error or sqlstate "
	for _, t := range in {
		if t.Kind != sqltext.String && !strings.Contains(common, " "+strings.ToLower(t.Text)+" ") {
			j.Doubt(proof.NotUnderstood, "it is not checked whether %s names an error", t.Text)
		}
	}
}
