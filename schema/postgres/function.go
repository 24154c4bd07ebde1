package postgres

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
)

func (j *judge) createFunction(n node) {
	n.Accept("is_procedure", "replace")
	j.place(query.Qualified(n.List("funcname")))
	f := j.madeFunction()
	if f == nil {
		j.Doubt(proof.NotUnderstood, "the function's signature could not be read")
		return
	}
	inputs, outputs := j.parameterList(f, n.List("parameters"))
	result := query.Type{Name: "void"}
	if returns := n.Node("returnType"); returns != nil {
		returns.Accept("setof")
		result = j.parameterType(returns)
	} else if len(outputs) == 0 && f.Kind == "function" {
		j.invalid("add RETURNS void, or the type of its result", "the function %s has no RETURNS", f)
	}
	if len(outputs) > 0 && n.Has("returnType") && result.Known() {
		if want := j.aside().before.TypeOf(f.Result); len(outputs) > 1 && result.Name != "record" || len(outputs) == 1 && want.Known() && want.Name != result.Name {
			j.invalid("leave RETURNS out", "the OUT parameters make the result %s", f.Result.Spelling)
		}
	}
	generic := slices.ContainsFunc(inputs, isPolymorphic)
	if !generic && (isPolymorphic(result) || slices.ContainsFunc(outputs, isPolymorphic)) {
		j.invalid("give it a polymorphic parameter", "the type of the result cannot be told from the arguments")
	}
	j.functionOptions(f, n.List("options"))
	j.replaces(f)
	switch isTrigger := oneOf(result.Name, "trigger", "event_trigger"); {
	case f.Language == "":
		j.invalid("add LANGUAGE sql or LANGUAGE plpgsql", "the function %s names no language", f)
	case n.Has("sql_body") == slices.ContainsFunc(n.List("options"), func(o node) bool { return o.Text("defname") == "as" }):
		j.invalid("write AS $$ ... $$", "the function %s must have one body", f)
	case isTrigger && (f.Language == "sql" || len(f.Parameters) > 0):
		j.invalid("write it in plpgsql, and read its arguments from TG_ARGV", "a trigger's function cannot be in SQL, or have parameters")
	case !oneOf(f.Language, "sql", "plpgsql"):
		j.Doubt(proof.NotUnderstood, "functions in the language %s are not checked", f.Language)
	case n.Has("sql_body"):
		if j.Needs("14", "a function's body without quotes"); generic {
			j.invalid("write AS $$ ... $$", "a body without quotes cannot have polymorphic parameters")
		}
		n.Accept("sql_body") // which is checked from its text
		j.sqlBody(f, true)
	case j.UncheckedBodies:
	case f.Language == "sql":
		j.sqlBody(f, !generic)
	default:
		j.compile(f, f.Body)
	}
}

// madeFunction returns the function that the statement defines, as the catalog has it afterwards.
func (j *judge) madeFunction() *catalog.Function {
	in := j.signatures
	if found := j.FunctionsMeant(j.After, &in); len(found) == 1 {
		return found[0]
	}
	return nil
}

// parameterType resolves the type of a parameter or a result, which may be written as table.column%TYPE.
func (j *judge) parameterType(n node) query.Type {
	if !n.Flag("pct_type") {
		return j.plainType(j.before.TypeName(n))
	}
	n.Accept("typemod")
	name, column := splitLast(query.Names(n.List("names")))
	if t := j.relation(name, false, table, view, materialized, foreign).table; t != nil && j.column(t, column) != nil {
		return j.typeOf(t, column)
	}
	return query.Type{}
}

func (j *judge) parameterList(f *catalog.Function, list []node) (inputs, outputs []query.Type) {
	var inNames, outNames []string
	defaulted, variadic := false, false
	for _, p := range list {
		name, mode, of := p.Text("name"), strings.TrimPrefix(p.Text("mode"), "FUNC_PARAM_"), j.parameterType(p.Node("argType"))
		if isPseudo(of) && !isPolymorphic(of) && (of.Name != "record" || f.Language == "sql") {
			j.invalid("choose a type that can be stored", "a parameter cannot have the pseudo-type %s", of)
		}
		if oneOf(mode, "OUT", "INOUT", "TABLE") {
			outputs, outNames = append(outputs, of), append(outNames, name)
		}
		if mode == "OUT" && f.Kind == "procedure" {
			j.Needs("14", "an OUT parameter of a procedure")
		}
		if oneOf(mode, "OUT", "TABLE") {
			continue
		}
		switch inputs, inNames = append(inputs, of), append(inNames, name); {
		case variadic || mode == "VARIADIC" && of.Known() && !of.Array && !strings.HasSuffix(of.Name, "array"):
			j.invalid("make it the last, and an array", "the VARIADIC parameter is not the last, or is no array")
		case p.Has("defexpr"):
			if value := j.before.Expr(p.Node("defexpr"), nil, query.Default); !isPolymorphic(of) {
				j.before.Assign(value, unbounded(of), "the parameter "+name)
			}
		case defaulted:
			j.invalid("move those with defaults to the end", "the parameter %s has no default, and follows one that has", name)
		}
		defaulted, variadic = defaulted || p.Has("defexpr"), mode == "VARIADIC"
	}
	name := repeated(inNames) + repeated(outNames)
	if f.Language == "plpgsql" { // where all are variables
		var all []string
		for _, p := range f.Parameters {
			all = append(all, p.Name)
		}
		name = repeated(all)
	}
	if name != "" {
		j.invalid("rename one", "two parameters are named %s", name)
	}
	return inputs, outputs
}

func (j *judge) functionOptions(f *catalog.Function, options []node) {
	j.distinctOptions(options)
	for _, o := range options {
		name := o.Text("defname")
		switch o.Accept("defaction"); {
		case name == "as":
			if items := o.Node("arg").List("items"); len(items) == 1 {
				o.Accept("arg")
			}
		case name == "set":
			j.set(o.Node("arg"))
		case oneOf(name, "language", "security"):
			o.Accept("arg")
		case f.Kind == "procedure":
			j.invalid("leave it out, or write a function", "a procedure takes no %s", name)
		case oneOf(name, "volatility", "strict", "leakproof"):
			o.Accept("arg")
		case name == "parallel":
			o.Node("arg").OneOf("sval", "safe", "unsafe", "restricted")
		case oneOf(name, "cost", "rows"):
			if _, value := option(o); !between(1e-9, 1e30)(value) || name == "rows" && !f.Set {
				j.invalid("leave it out", "COST and ROWS are positive, and ROWS is for a function that returns a set")
			}
		default:
			j.Doubt(proof.NotUnderstood, "sworn has no rule for the option %s", name)
		}
	}
}

// replaces checks what CREATE OR REPLACE may not change.
func (j *judge) replaces(f *catalog.Function) {
	at := slices.IndexFunc(j.Before.Functions, func(old *catalog.Function) bool { return old.Signature() == f.Signature() })
	if at < 0 {
		return
	}
	old, changed := j.Before.Functions[at], ""
	sameColumn := func(a, b catalog.Parameter) bool { return a.Name == b.Name && a.Type.Bare() == b.Type.Bare() }
	switch {
	case old.Kind != f.Kind:
		changed = "kind"
	case old.Result.Bare() != f.Result.Bare() || old.Set != f.Set || max(len(old.Outputs()), len(f.Outputs())) > 1 && !slices.EqualFunc(old.Outputs(), f.Outputs(), sameColumn):
		changed = "result"
	case !slices.EqualFunc(old.Inputs(), f.Inputs(), func(a, b catalog.Parameter) bool {
		return (a.Name == "" || a.Name == b.Name) && (a.Default == "" || b.Default != "")
	}):
		changed = "parameters' names or defaults"
	default:
		return
	}
	j.Refuse(ddl.InvalidDefinition, "CREATE OR REPLACE cannot change the %s of %s", changed, f.Signature()).
		Suggest("DROP FUNCTION " + f.Signature() + " first").Weaken(proof.SchemaDoubt(j.Before.ObjectDoubt))
}

// function finds the one that an ObjectWithArgs names. kind is "routine" where any will do.
func (j *judge) function(n node, kind string, optional bool) *catalog.Function {
	name := query.Qualified(n.List("objname"))
	found := j.FunctionsMeant(j.Before, &j.signatures)
	j.signatures.Take(",")
	if !optional {
		for _, argument := range n.List("objargs") {
			j.parameterType(argument)
		}
	}
	n.Accept("objargs", "objfuncargs", "args_unspecified")
	_, builtin := j.before.BuiltinFunction(name)
	switch {
	case len(found) == 0 && builtin:
		j.Doubt(proof.NotUnderstood, "the function %s may belong to the server or an extension", name)
	case len(found) == 0 && !optional:
		var known []string
		for _, f := range j.Before.Functions {
			known = append(known, f.Signature())
		}
		j.missing(kind, name, known)
	case len(found) == 0:
	case slices.ContainsFunc(found, func(f *catalog.Function) bool { return f.Unsure }) && (!optional || len(found) > 1):
		j.Doubt(proof.UncertainSchema, "the step that made or dropped %s may not have run", name)
	case len(found) > 1:
		j.invalid("name its parameters' types, as in "+found[0].Signature(), "several functions are named %s", name)
	case kind != "routine" && found[0].Kind != kind && (found[0].Kind != "aggregate" || kind != "function" || j.Tokens.At(0).Is("drop")):
		j.invalid("write "+strings.ToUpper(found[0].Kind), "%s is no %s", found[0].Signature(), kind)
	default:
		return found[0]
	}
	return nil
}

func (j *judge) alterFunction(n node) {
	if f := j.function(n.Node("func"), strings.ToLower(strings.TrimPrefix(n.Text("objtype"), "OBJECT_")), false); f != nil {
		j.functionOptions(f, n.List("actions"))
	}
}
