package ddl

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// routine is a function or a procedure that a migration made.
type routine struct {
	parameters []string
	body       cursor
	// source is the body's text. defines is set when that may change the schema.
	source  string
	defines bool
	// foreign is set when it is written in a language other than SQL or PL/pgSQL.
	foreign bool
}

func (f *routine) text() string {
	if f == nil {
		return ""
	}
	return f.source
}

func (r *run) createRoutine(in cursor) {
	in.Take("if", "not", "exists")
	name, f := r.word(&in), &routine{}
	parameters, _ := in.Group()
	for _, parameter := range parameters.List() {
		parameter.TakeAny("in", "out", "inout")
		f.parameters = append(f.parameters, strings.ToLower(parameter.At(0).Value()))
	}
	if at := in.Find("language"); at < len(in) {
		language := strings.ToLower(in.At(at + 1).Value())
		f.foreign = language != "sql" && language != "plpgsql"
	}
	if body := in.At(in.Find("as") + 1); r.d == catalog.Postgres && body.Kind == sqltext.String {
		f.source = body.Value()
	} else {
		in.Until("begin", "alter", "create", "drop", "return")
		f.source = in.String()
	}
	f.body = sqltext.Tokens(r.d, f.source)
	_, f.defines = Suspect(r.c, f.source, "", catalog.Place{})
	f.defines = f.defines || slices.ContainsFunc(f.body, func(t sqltext.Token) bool {
		called := r.routines[strings.ToLower(t.Text)]
		return t.Is("execute") || called != nil && called.defines
	})
	r.routines[strings.ToLower(name)] = f
	for _, t := range r.c.Tables {
		for i := range t.Triggers {
			if t.Triggers[i].Function == name {
				t.Triggers[i].Body = f.source
			}
		}
	}
}

// call runs a routine that may change the schema. What it does is placed at the call.
func (r *run) call(name string, arguments []cursor, conditional bool) {
	f := r.routines[name]
	switch {
	case name == "set_config" && len(arguments) > 1 && r.evaluate(arguments[0]).text == "search_path":
		r.setSearchPath(sqltext.Tokens(r.d, r.evaluate(arguments[1]).text))
	case name == "addgeometrycolumn" || name == "dropgeometrycolumn":
		r.unclear = "PostGIS changes the table's columns"
		for _, argument := range arguments {
			if t := r.find(catalog.Name{Name: argument.At(0).Value()}); t != nil {
				r.touch(t)
			}
		}
	case f == nil || !f.defines:
	case f.foreign:
		r.suspect(f.source, fmt.Sprintf("the routine %s is in a language that is not read", name))
	default:
		outer, inner := r.variables, maps.Clone(r.variables)
		for i, parameter := range f.parameters {
			if inner[parameter] = unknown; i < len(arguments) && !arguments[i].Has("=>", ":=") {
				inner[parameter] = r.evaluate(arguments[i])
			}
			inner[fmt.Sprint("$", i+1)] = inner[parameter]
		}
		from := r.here()
		if conditional {
			from.unsure = "it is not known whether, or how often, the routine " + name + " is called"
		}
		declared := r.declared
		r.declareParameters(name)
		r.variables = inner
		r.runBlock(f.body, from)
		r.variables, r.declared = outer, declared
	}
}
