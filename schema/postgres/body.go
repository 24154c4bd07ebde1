package postgres

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// within returns a judge, set aside, of what lies in a function's body.
func (j *judge) within(f *catalog.Function) *judge {
	inner := j.aside()
	inner.Before, inner.Bound, inner.running = j.After, false, append(slices.Clip(j.running), f)
	inner.before = query.New(inner.Trial, j.After)
	inner.before.Routine, inner.before.Procedural = f.Name.Name, f.Language == "plpgsql"
	for _, p := range f.Parameters {
		of := inner.before.TypeOf(p.Type)
		if isPolymorphic(of) || of.Name == "record" {
			of = query.Type{}
		}
		isInput := p.Mode != "out" && p.Mode != "table"
		if isInput || f.Language == "plpgsql" {
			inner.before.Params = append(inner.before.Params, unbounded(of))
			inner.before.Variables = append(inner.before.Variables, query.Column{Name: p.Name, Type: unbounded(of)})
		}
	}
	return inner
}

// sqlBody checks the body of a function in SQL. The server only parses it, unless it can analyse it without the arguments.
func (j *judge) sqlBody(f *catalog.Function, analysed bool) {
	inner, body := j.within(f), f.Body
	if in := cursor(sqltext.Tokens(catalog.Postgres, body)); in.Take("return") {
		body = "SELECT " + in.String()
	} else if in.Take("begin", "atomic") {
		body = in[:len(in)-1].String()
	}
	var last node
	var result query.Result
	for s := range sqltext.Split(catalog.Postgres, body) {
		text := s.Text
		if s.Tokens[0].Is("return") && body != f.Body {
			text = "SELECT" + text[len("return"):]
		}
		if last = inner.parse(text); analysed && isQuery(last) && !last.Has("intoClause") {
			result = inner.before.Statement(last)
			inner.finish(last)
		} else if result = (query.Result{}); body != f.Body && last != nil {
			inner.invalid("write AS $$ ... $$", "a body without quotes holds only queries and writes")
		}
	}
	if analysed && f.Kind == "function" && f.Result.Base != "void" && len(inner.Findings) == 0 {
		inner.returns(f, result)
	}
	if len(j.running) > 0 || j.Before == j.After {
		inner.runFunctions(false)
	}
	j.relay(inner, "in the body of "+f.String())
}

// returns checks that the last statement of a function in SQL gives its result.
func (j *judge) returns(f *catalog.Function, result query.Result) {
	var want []catalog.Type
	row := j.Find(j.Before, catalog.Name{Name: f.Result.Base})
	switch {
	case len(f.Outputs()) > 1:
		for _, p := range f.Outputs() {
			want = append(want, p.Type)
		}
	case f.Result.Array:
	case f.Result.User != nil:
		for _, p := range j.Before.Type(*f.Result.User).Fields {
			want = append(want, p.Type)
		}
	case row != nil:
		for _, c := range row.Columns {
			want = append(want, c.Type)
		}
	case f.Result.Base == "record" && len(result.Columns) > 0:
		return
	}
	whole := j.before.TypeOf(f.Result)
	if len(result.Columns) == 1 && (want == nil || oneOf(result.Columns[0].Type.Name, whole.Name, "record")) {
		want = []catalog.Type{f.Result}
	}
	if result.Open {
		j.Doubt(proof.NotUnderstood, "not all the columns of its result are known")
		return
	}
	if len(result.Columns) != max(len(want), 1) {
		j.invalid("end it with a query, or RETURNING, that gives the result", "it returns %s, and its last statement gives %d columns", f.Result.Spelling, len(result.Columns))
		return
	}
	for i, c := range result.Columns {
		if to := j.before.TypeOf(want[i]); c.Type.Name == "record" && to.Name != "record" {
			j.Doubt(proof.NotUnderstood, "it is not checked whether the row fits %s", to)
		} else if j.before.Cast(c.Type, to) > query.Assignment {
			j.Refuse(proof.WrongType, "it returns %s, and its last statement gives %s", to, c.Type).Suggest("cast the result to " + want[i].Spelling)
		}
	}
}

// query checks a query or a write, and the functions and triggers that it runs. The server tracks nothing that their bodies use,
// so a migration may have broken them.
func (j *judge) query(n node) query.Result {
	fault.Bound()
	j.before.Uses = query.Uses{}
	result := j.before.Statement(n)
	if firstOf(j.Findings, proof.Error) != nil {
		return result
	}
	j.runFunctions(n.Kind() == "SelectStmt" && !n.Has("fromClause") && !n.Has("whereClause") && !j.Tokens.Has("case", "coalesce"))
	writes := []node{n}
	for _, cte := range n.Node("withClause").List("ctes") {
		writes = append(writes, cte.Node("ctequery"))
	}
	for _, write := range writes {
		if write.Has("relation") {
			j.runTriggers(write)
		}
	}
	return result
}

// runFunctions checks the bodies of the functions that have been called. surely is set when the calls depend on no row.
func (j *judge) runFunctions(surely bool) {
	for _, name := range j.before.Uses.Functions {
		found := j.Before.FunctionsNamed(name)
		for _, f := range found {
			j.run(f, nil, surely && len(found) == 1 && f.Language == "sql")
		}
	}
}

func (j *judge) runTriggers(write node) {
	t := j.Find(j.Before, nameOf(write.Node("relation")))
	if t == nil {
		return
	}
	events := map[string][]string{"InsertStmt": {"insert"}, "UpdateStmt": {"update"}, "DeleteStmt": {"delete"}, "MergeStmt": {"insert", "update", "delete"}}[write.Kind()]
	if write.Node("onConflictClause").Has("targetList") {
		events = append(events, "update")
	}
	for _, trigger := range t.Triggers {
		fires := slices.ContainsFunc(events, func(event string) bool { return slices.Contains(trigger.Events, event) })
		if write.Kind() == "UpdateStmt" && len(trigger.Columns) > 0 {
			fires = slices.ContainsFunc(write.List("targetList"), func(target node) bool { return slices.Contains(trigger.Columns, target.Text("name")) })
		}
		for _, f := range j.Before.Functions {
			if fires && f.Name.Name == trigger.Function && f.Result.Base == "trigger" {
				j.run(f, t, false)
			}
		}
	}
}

// deepestCall bounds the functions that are followed one inside another.
const deepestCall = 4

// run checks a function's body as it runs, for a trigger of t if that is not nil. A fault is an error only if it is surely reached.
func (j *judge) run(f *catalog.Function, t *catalog.Table, surely bool) {
	fault.Bound()
	if slices.Contains(j.running, f) || f.Kind == "aggregate" || f.Defines && t == nil && len(j.running) == 0 { // package ddl runs those
		return
	}
	outer := j.aside()
	switch steps, understood := ddl.Steps(sqltext.Tokens(catalog.Postgres, f.Body)); {
	case len(j.running) >= deepestCall:
		outer.Doubt(proof.NotUnderstood, "the calls go too deep to be followed into %s", f)
	case f.Language == "sql":
		outer.After = outer.Before
		outer.sqlBody(f, true)
	case f.Language != "plpgsql" || !understood:
		outer.Doubt(proof.NotUnderstood, "the body of %s is not understood", f)
	default:
		b := &block{judge: outer.within(f), function: f}
		b.predefine(t)
		for _, step := range steps {
			if b.step(step.Cursor); step.Starts("raise") && step.Always && !step.At(1).Is("debug", "log", "info", "notice", "warning") {
				b.Doubt(proof.DependsOnRows, "it raises an exception")
			}
		}
		outer.relay(b.judge, "in the body of "+f.String())
	}
	for _, found := range outer.Findings {
		if surely && found.Severity == proof.Error {
			j.Refuse(found.Code, "%s", found.Message).Suggest("CREATE OR REPLACE FUNCTION " + f.Signature())
		} else if found.Severity != proof.Warning {
			j.Doubt(found.Code, "the statement may fail %s", found.Message)
		}
	}
}
