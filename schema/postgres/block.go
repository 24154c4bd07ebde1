package postgres

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// block checks steps of PL/pgSQL as they run.
type block struct {
	*judge
	// function is nil in a DO block.
	function *catalog.Function
	// records holds the variables of the type record, and whether their fields are known. Each field is a variable named "record.field".
	records map[string]bool
}

// blockStep checks one step of a block that package ddl runs, with the variables that earlier steps declared or filled.
func (j *judge) blockStep() node {
	earlier := &block{judge: j.aside()}
	earlier.predefine(nil)
	for _, step := range j.Declared {
		earlier.step(step)
	}
	j.before.Variables, j.before.Procedural = earlier.before.Variables, true
	(&block{judge: j, records: earlier.records}).step(j.Tokens)
	return &proof.Node{} // each part has been parsed and finished on its own
}

// predefine declares the variables that every block has, and those of a trigger of t if that is not nil.
func (b *block) predefine(t *catalog.Table) {
	text := query.Type{Name: "text"}
	b.variable("found", query.Type{Name: "bool"})
	b.variable("sqlerrm", text)
	b.variable("sqlstate", text)
	if t == nil {
		return
	}
	for _, name := range []string{"tg_op", "tg_name", "tg_when", "tg_level", "tg_table_name", "tg_table_schema", "tg_relname"} {
		b.variable(name, text)
	}
	b.variable("tg_argv", query.Type{Name: "text", Array: true})
	b.variable("tg_nargs", query.Type{Name: "int4"})
	b.variable("tg_relid", query.Type{Name: "oid"})
	b.variable("old", b.before.RowType(t))
	b.variable("new", b.before.RowType(t))
}

func (b *block) variable(name string, of query.Type) {
	b.before.Variables = append(b.before.Variables, query.Column{Name: name, Type: unbounded(of)})
}

func (b *block) step(in cursor) {
	fault.Bound()
	rest := in[min(1, len(in)):]
	switch first := in.At(0); {
	case first.Is("declare"):
		b.declare(rest, true)
	case first.Is("if", "while"):
		b.store(b.value(rest), query.Type{Name: "bool"}, rest)
	case first.Is("assert"):
		for _, item := range rest.List() {
			b.value(item)
		}
		b.Warn(proof.DependsOnRows, "the block fails unless %s", rest.Until(",").String())
	case first.Is("exit", "continue"):
		if rest.Until("when"); rest.Take("when") {
			b.value(rest)
		}
	case first.Is("for"):
		b.loop(rest)
	case first.Is("foreach") && in.At(2).Is("in"):
		if of := b.value(in[min(4, len(in)):]); of.Known() && !of.Array {
			b.Refuse(proof.WrongType, "FOREACH takes an array, not %s", of).Suggest("write FOR ... IN SELECT")
		}
	case first.Is("null", "exception", "loop"), first.Is("get") && in.Has("diagnostics"), first.Is("return") && len(rest) == 0:
	case first.Is("return") && b.function != nil:
		b.returned(rest)
	case first.Is("raise"):
		b.raise(rest)
	case first.Is("perform"):
		b.sql("SELECT " + b.spell(rest))
	case first.Is("execute"):
		b.execute(rest)
	case first.Is("commit", "rollback"):
		if b.Transaction != nil || b.function != nil {
			b.Doubt(proof.InTransaction, "a block cannot end a transaction that was opened outside it")
		}
	case first.IsName() && (rest.At(0).Is(":=", "=") || rest.Starts(".") && rest.At(2).Is(":=", "=")):
		target := in.Until(":=", "=")
		b.store(b.value(in[1:]), b.value(target), in[1:])
	case first.Is("select", "with", "insert", "update", "delete", "merge", "call", "values"):
		b.querying(in)
	case b.function != nil || first.Is("open", "fetch", "move", "close", "foreach", "return"):
		b.Doubt(proof.NotUnderstood, "sworn has no rule for %.40q here", in.String())
	default: // a definition or a command, which sees no variables
		b.before.Variables, b.before.Params = nil, nil
		n := b.parse(b.Text)
		b.statement(n)
		b.finish(n)
	}
}

// declare reads "name type := value". The server computes the value only when the block runs.
func (b *block) declare(in cursor, runs bool) {
	name := in.Next().Name(catalog.Postgres)
	in.Take("constant")
	written := in.Until(":=", "=", "default", "not", "collate")
	var of query.Type
	switch last := len(written) - 1; {
	case written.Has("cursor", "alias"):
		if runs {
			b.Doubt(proof.NotUnderstood, "cursors and aliases are not checked")
		}
	case written.At(last - 1).Is("%"):
		var parts []string
		for _, t := range written[:last-1] {
			if t.IsName() {
				parts = append(parts, t.Name(catalog.Postgres))
			}
		}
		of = b.typeLike(parts, written[last].Is("rowtype"))
	case len(written) == 1 && written[0].Is("record"):
		b.record(name, query.Result{Open: true})
		return
	default:
		of = b.plainType(b.typeSpelt(written.String()))
	}
	if in.Until(":=", "=", "default"); len(in) > 0 && runs {
		b.store(b.value(in[1:]), of, in[1:])
	}
	b.variable(name, of)
}

// typeLike resolves table%ROWTYPE, table.column%TYPE or variable%TYPE.
func (b *block) typeLike(parts []string, row bool) query.Type {
	if row {
		parts = append(parts, "")
	}
	name, column := splitLast(parts)
	if len(parts) == 1 {
		return b.value(cursor{{Kind: sqltext.Quoted, Text: catalog.Postgres.Quote(column)}})
	}
	switch t := b.relation(name, false, table, view, materialized, foreign).table; {
	case t != nil && row:
		return b.before.RowType(t)
	case t != nil && b.column(t, column) != nil:
		return b.typeOf(t, column)
	}
	return query.Type{}
}

// record gives a variable the fields of a query's rows.
func (b *block) record(name string, rows query.Result) {
	if b.records == nil {
		b.records = map[string]bool{}
	}
	b.records[name] = !rows.Open
	b.before.Variables = slices.DeleteFunc(slices.Clone(b.before.Variables), func(v query.Column) bool { return strings.HasPrefix(v.Name, name+".") })
	b.variable(name, query.Type{Name: "record"})
	for _, c := range rows.Columns {
		b.variable(name+"."+c.Name, c.Type)
	}
}

// spell writes tokens as SQL, with each field of a record as the one name of its variable.
func (b *block) spell(in cursor) string {
	out := slices.Clone(in)
	for i := len(in) - 3; i >= 0; i-- {
		name := in[i].Name(catalog.Postgres)
		known, isRecord := b.records[name]
		if !isRecord || !in[i].IsName() || !in[i+1].Is(".") {
			continue
		}
		field := name + "." + in[i+2].Name(catalog.Postgres)
		if !known || !slices.ContainsFunc(b.before.Variables, func(v query.Column) bool { return v.Name == field }) {
			b.Doubt(proof.NotUnderstood, "it is not known whether the record %s has the field %s", name, in[i+2].Text)
			b.variable(field, query.Type{})
		}
		out = slices.Replace(out, i, i+3, sqltext.Token{Kind: sqltext.Quoted, Text: catalog.Postgres.Quote(field), Pos: -1})
	}
	return out.String()
}

func (b *block) sql(text string) query.Result {
	n := b.parse(text)
	if n == nil {
		return query.Result{Open: true}
	}
	defer b.finish(n)
	return b.query(n)
}

// value checks an expression, and returns its type.
func (b *block) value(in cursor) query.Type {
	if result := b.sql("SELECT " + b.spell(in)); len(result.Columns) == 1 {
		return result.Columns[0].Type
	}
	return query.Type{}
}

// store checks a value for a variable. Where there is no cast, PL/pgSQL turns it into text and back, which depends on the value.
func (b *block) store(from, to query.Type, written cursor) {
	e, err := query.ParseExpr(written.String())
	switch {
	case err == nil && (e.Has("sval") || e.Has("isnull")):
		b.before.Assign(b.before.Expr(e, nil, query.Routine), to, "the variable")
	case from.Name == "record" || to.Name == "record":
	case b.before.Cast(from, to) > query.Assignment:
		b.Doubt(proof.WrongType, "it depends on the value whether %s can be taken as %s", from, to)
	}
}

// querying checks a query or a write, which may have INTO.
func (b *block) querying(in cursor) {
	at := 0
	for at += in.Find("into"); at < len(in) && in.At(at-1).Is("insert", "merge"); {
		at += 1 + in[at+1:].Find("into")
	}
	if at == len(in) {
		if result := b.sql(b.spell(in)); len(result.Columns) > 0 && !in.Starts("call") {
			b.Refuse(proof.InvalidExpression, "the query's result has nowhere to go").Suggest("write PERFORM, or add INTO")
		}
		return
	}
	rest := in[at+1:]
	if rest.Take("strict") {
		b.Warn(proof.DependsOnRows, "INTO STRICT fails unless the query gives one row")
	}
	end := 1
	for rest.At(end).Is(",", ".") {
		end += 2
	}
	end = min(end, len(rest))
	b.fill(rest[:end], b.sql(b.spell(slices.Concat(in[:at], rest[end:]))))
}

// scalarTarget checks the first of several variables that take a query's columns.
func (b *block) scalarTarget(name string) {
	if slices.ContainsFunc(b.before.Variables, func(v query.Column) bool {
		return v.Name == name && b.find(catalog.Name{Name: v.Type.Name}).table != nil
	}) {
		b.Doubt(proof.NotUnderstood, "%s may be a row, which cannot be one of several targets", name)
	}
}

// fill checks the variables that take a query's rows.
func (b *block) fill(targets cursor, rows query.Result) {
	if _, isRecord := b.records[targets.At(0).Name(catalog.Postgres)]; isRecord && len(targets) == 1 {
		b.record(targets[0].Name(catalog.Postgres), rows)
		return
	}
	for i, target := range targets.List() {
		to := b.value(target)
		if isRow := b.find(catalog.Name{Name: to.Name}).table != nil; i < len(rows.Columns) && !isRow {
			b.store(rows.Columns[i].Type, to, nil)
		}
	}
}

// loop checks "targets IN query" or "i IN 1..10".
func (b *block) loop(in cursor) {
	targets := in.Until("in")
	in.Next()
	if in.Take("execute") {
		b.execute(in)
		b.fill(targets, query.Result{Open: true})
		return
	}
	if first := in.At(0); first.Is("select", "with", "values", "update", "delete", "insert") || first.Is("(") && !strings.Contains(in.String(), "..") {
		b.fill(targets, b.sql(b.spell(in)))
		return
	}
	in.Take("reverse")
	from, to, counts := strings.Cut(in.Until("by").String(), "..")
	if !counts {
		b.Doubt(proof.NotUnderstood, "a loop over a cursor is not checked")
		return
	}
	for _, limit := range []string{from, to} {
		b.store(b.value(sqltext.Tokens(catalog.Postgres, limit)), query.Type{Name: "int4"}, nil)
	}
	b.variable(targets.At(0).Name(catalog.Postgres), query.Type{Name: "int4"})
}

func (b *block) execute(in cursor) {
	b.value(in.Until("into", "using"))
	if b.function != nil || b.Dynamic || in.Has("using", "into") {
		b.Doubt(proof.DynamicSQL, "SQL that is put together as the block runs is not checked")
	}
}

func (b *block) raise(in cursor) {
	fails := !in.TakeAny("debug", "log", "info", "notice", "warning")
	arguments := in.Until("using").List()
	for _, item := range arguments[min(1, len(arguments)):] {
		b.value(item)
	}
	for _, item := range in[min(1, len(in)):].List() {
		b.value(item[min(2, len(item)):])
	}
	switch {
	case !fails:
	case b.function == nil && b.Unsure == "":
		b.Doubt(proof.DependsOnRows, "the block raises an exception, if the database is as the migrations leave it")
	default:
		b.Warn(proof.DependsOnRows, "an exception is raised under a condition that the migrations do not settle")
	}
}

// returnForm checks that a RETURN suits its function, as the server does when it makes that.
func (b *block) returnForm(in cursor) {
	f := b.function
	switch adds := in.At(0).Is("next", "query"); {
	case adds && !f.Set:
		b.invalid("declare it RETURNS SETOF or RETURNS TABLE", "RETURN NEXT and RETURN QUERY are for a function that returns a set")
	case adds:
	case len(in) > 0 && (f.Set || f.Kind == "procedure" || f.Result.Base == "void" || f.Result.Base == "event_trigger" || len(f.Outputs()) > 0):
		b.invalid("write RETURN alone, or RETURN NEXT for a set", "RETURN takes no value here")
	case len(in) == 0 && !f.Set && f.Kind == "function" && !oneOf(f.Result.Base, "void", "event_trigger") && len(f.Outputs()) == 0:
		b.invalid("write RETURN NULL, or RETURN NEW in a trigger", "RETURN needs a value")
	}
}

func (b *block) returned(in cursor) {
	switch {
	case in.Take("query", "execute"):
		b.execute(in)
	case in.Take("query"):
		b.returns(b.function, b.sql(b.spell(in)))
	case in.Take("next") && len(in) == 0:
	case b.function.Result.Base == "trigger":
		b.value(in)
	default:
		b.store(b.value(in), b.before.TypeOf(b.function.Result), in)
	}
}
