package sqlite

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// data judges a query or a write. Package check judges the values that it stores.
func (j judge) data() {
	if verb := j.Tokens.At(j.Tokens.Find("select", "insert", "update", "delete")); verb.Is("update", "delete") && j.Tokens.Has("limit", "order") {
		j.Doubt(proof.ServerDependent, "only some builds of SQLite take ORDER BY and LIMIT in UPDATE and DELETE").Suggest("WHERE rowid IN (SELECT rowid FROM ... LIMIT n)")
		return
	}
	j.compiles(func(r *replica, reached *reach) {
		j.named(r)
		j.literals()
		j.returning()
		for _, t := range r.tables {
			for _, event := range []string{"insert", "update", "delete"} {
				if slices.Contains(reached.written, event+" "+t.Name.Name) {
					j.written(r, reached, t, event)
				}
			}
		}
		j.foreignKeys(r)
	})
}

// named reports the tables that the statement names, and that may not be as the replica has them.
func (j judge) named(r *replica) {
	for _, t := range r.tables {
		if why := r.inexact[strings.ToLower(t.Name.Name)]; why != "" && mentions(j.Tokens, t.Name.Name) {
			j.Doubt(proof.UncertainSchema, "%s may not be as its migrations were read: %s", t, why).Table = t.String()
		}
	}
}

// literals finds the arguments that a function refuses only when it runs.
func (j judge) literals() {
	for i, t := range j.Tokens {
		in := j.Tokens[i+1:]
		switch {
		case t.Is("escape") && in.At(0).Kind == sqltext.String && len([]rune(in[0].Value())) != 1:
			j.Doubt(proof.InvalidExpression, "ESCAPE takes one character, and SQLite fails when it reaches %s", in[0].Text)
		case t.Is("limit", "offset") && (in.At(0).Kind == sqltext.String || in.At(0).Is("null") || in.At(0).Kind == sqltext.Number && strings.Contains(in[0].Text, ".")):
			j.Doubt(proof.WrongType, "%s takes an integer", strings.ToUpper(t.Text))
		case t.Kind == sqltext.Word && strings.HasPrefix(strings.ToLower(t.Text), "json") && in.Starts("("):
			inside, _ := in.Group()
			j.jsonCall(t, inside.List())
		}
	}
}

func (j judge) jsonCall(name sqltext.Token, arguments []cursor) {
	edits := name.Is("json_set", "json_insert", "json_replace")
	reads := name.Is("json", "json_extract", "json_remove", "json_type", "json_array_length", "json_each", "json_tree")
	if name.Is("json_object") && len(arguments)%2 == 1 || edits && len(arguments)%2 == 0 {
		j.Doubt(proof.InvalidExpression, "%s() takes pairs of arguments, and SQLite fails when it reaches this call", name.Text)
	}
	for i, argument := range arguments {
		if len(argument) != 1 || argument[0].Kind != sqltext.String {
			continue
		}
		switch text := argument[0].Value(); {
		case (name.Is("json_patch") || i == 0 && (edits || reads)) && !json.Valid([]byte(text)):
			j.Doubt(proof.InvalidExpression, "%s is not JSON, and SQLite may fail when it reaches it", argument[0].Text)
		case (reads && i > 0 || edits && i%2 == 1) && text != "$" && !strings.HasPrefix(text, "$.") && !strings.HasPrefix(text, "$["):
			j.Doubt(proof.InvalidExpression, "%s is no JSON path, and SQLite fails when it reaches it", argument[0].Text).Suggest("'$." + text + "'")
		}
	}
}

// returning finds a table's alias in RETURNING, which SQLite long refused.
func (j judge) returning() {
	in := j.Tokens
	head := in.Until("set", "where", "values", "select", "returning", "(")
	if in.Until("returning"); !head.At(0).Is("insert", "update", "delete") || !head.Has("as") {
		return
	}
	alias := head.At(head.Find("as") + 1).Value()
	for i, t := range in {
		if strings.EqualFold(t.Value(), alias) && in.At(i+1).Is(".") {
			j.Doubt(proof.ServerDependent, "older releases of SQLite do not know the alias %s in RETURNING", alias).Suggest("name the column alone")
		}
	}
}

// written judges what a table's triggers or module may do to a write.
func (j judge) written(r *replica, reached *reach, t *catalog.Table, event string) {
	for _, trigger := range t.Triggers {
		body := tokens(trigger.Body)
		switch why := r.inexact[strings.ToLower(trigger.Name)]; {
		case !slices.Contains(trigger.Events, event):
		case len(trigger.Columns) > 0 && !slices.ContainsFunc(trigger.Columns, func(column string) bool {
			return slices.Contains(reached.written, "update "+t.Name.Name+"."+strings.ToLower(column))
		}):
		case why != "":
			j.Doubt(proof.UncertainSchema, "the trigger %s may not be as it was read: %s", trigger.Name, why)
		case mentions(body, "raise") && (mentions(body, "abort") || mentions(body, "fail") || mentions(body, "rollback")):
			j.Doubt(proof.NotUnderstood, "the trigger %s may raise an error", trigger.Name)
		}
	}
	if !t.Virtual {
		return
	}
	module, name := tokens(t.Module), t.Name.Name
	contentless := slices.ContainsFunc(module, func(t sqltext.Token) bool { return t.Value() == "" })
	in := j.Tokens
	in.Until("(")
	columns, _ := in.Group()
	switch {
	case !module.At(0).Is("fts3", "fts4", "fts5"), contentless && event != "insert":
	case event != "insert" || !mentions(columns, name) || in.Take("values", "(") && (in.At(0).Value() == "optimize" || in.At(0).Value() == "rebuild" && !contentless):
		return
	}
	j.Doubt(proof.UncertainSchema, "a module decides what %s accepts", t)
}

// foreignKeys compiles the statement again with foreign keys enforced, when SQLite needs each key's parent to be there and unique.
func (j judge) foreignKeys(r *replica) {
	enforced, known := j.Pragmas["foreign_keys"]
	if known && !enforced || j.Generated {
		return
	}
	r.run("PRAGMA foreign_keys = ON")
	const remedy = "refer to the parent's primary key, or give its columns a unique index"
	_, problem := r.compile(bound(j.Text))
	_, parent, _ := strings.Cut(problem, "no such table: main.")
	switch {
	case problem == "" || parent != "" && j.mayHave(parent):
	case enforced:
		j.Refuse(ddl.InvalidDefinition, "SQLite refuses the statement: %s", problem).Suggest(remedy).Weaken(r.doubt())
	default:
		j.Doubt(proof.ServerDependent, "where the connection enforces foreign keys, SQLite refuses the statement: %s", problem).Suggest(remedy)
	}
}
