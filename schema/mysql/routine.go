package mysql

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// routine is the body of a trigger, function or procedure. The servers look up its tables and columns only when it runs.
type routine struct {
	kind string
	// table, timing and event are a trigger's.
	table         *catalog.Table
	timing, event string
	// declared holds the names of its parameters, variables, cursors and labels, in lower case.
	declared []string
	returns  bool
}

func (j *judge) trigger(n *node) {
	n.Accept("Definer", "TriggerTime", "TriggerEvent")
	name, t := n.Node("TriggerName").Text("Name"), j.table(j.After, n.Node("Table"))
	if j.name(name); t == nil {
		return
	}
	if n.Flag("IfNotExists") {
		j.since("8.0.29", "10.1", "CREATE TRIGGER IF NOT EXISTS", "DROP TRIGGER IF EXISTS first")
	}
	if t.View != nil {
		j.Refuse(ddl.InvalidDefinition, "%s is a view, which can have no trigger", t)
	}
	named := func(k catalog.Trigger) bool { return k.Name == name }
	for _, other := range j.Before.Tables {
		if other.Name != t.Name && slices.ContainsFunc(other.Triggers, named) {
			j.Refuse(ddl.DuplicateObject, "%s has a trigger named %s, and the name must be unique in the database", other, name).About(other, "")
		}
	}
	if at := slices.IndexFunc(t.Triggers, named); at >= 0 {
		j.body(n.Node("Body"), &routine{kind: "trigger", table: t, timing: t.Triggers[at].Timing, event: t.Triggers[at].Events[0]})
	}
}

func (j *judge) createRoutine(n *node) {
	r, named := &routine{kind: "procedure"}, n.Node("ProcedureName")
	if n.Has("FunctionName") {
		r.kind, named = "function", n.Node("FunctionName")
		j.limits("the result", j.typeOf(n, "ReturnType"))
	}
	name := named.Text("Name")
	j.name(name)
	if f := j.routineNamed(r.kind, name); !n.Flag("IfNotExists") && f != nil && !f.Unsure && !j.Tokens.At(1).Is("or") {
		j.Refuse(ddl.DuplicateObject, "the %s %s exists already", r.kind, name).Suggest("DROP " + strings.ToUpper(r.kind) + " IF EXISTS first")
	}
	for _, p := range slices.Concat(n.List("Params"), n.List("ProcedureParam")) {
		p.Accept("Paramstatus")
		j.limits("a parameter", j.typeOf(p, "ParamType"))
		r.declared = append(r.declared, strings.ToLower(p.Text("ParamName")))
	}
	n.Accept("Definer", "ProcedureParamStr")
	traits := n.Node("Characteristics")
	traits.Accept("Comment", "Determinism", "DataAccess", "Security")
	traits.OneOf("Language", "SQL", "sql")
	j.body(n.Node("Body"), r)
	j.body(n.Node("ProcedureBody"), r)
	if r.kind == "function" && !r.returns {
		j.Refuse(ddl.InvalidDefinition, "the function %s has no RETURN", name)
	} else if r.kind == "function" && !j.maria && !j.Tokens.Has("deterministic", "reads", "no") {
		j.Doubt(proof.ServerDependent, "with its binary log on, MySQL wants a function to say what it does").Suggest("DETERMINISTIC", "READS SQL DATA")
	}
}

func (j *judge) routineNamed(kind, name string) *catalog.Function {
	for _, f := range j.Before.FunctionsNamed(catalog.Name{Name: strings.ToLower(name)}) {
		if f.Kind == kind {
			return f
		}
	}
	return nil
}

func (j *judge) dropRoutine(n *node) {
	name := n.Node("FunctionName").Text("Name") + n.Node("ProcedureName").Text("Name")
	if !n.Flag("IfExists") && j.routineNamed(strings.ToLower(j.Tokens.At(1).Text), name) == nil {
		j.Doubt(ddl.UnknownObject, "no migration is seen to define %s", name).Suggest("IF EXISTS")
	}
}

func (j *judge) body(n *node, r *routine) {
	if j.routine = r; n != nil {
		j.steps(n)
	}
}

func (j *judge) steps(list ...*node) {
	fault.Bound()
	for _, n := range list {
		if j.routine.kind != "procedure" && (n.Kind() == "SelectStmt" && !n.Has("SelectIntoOpt") || among(n.Kind(), "commitstmt rollbackstmt beginstmt")) {
			j.Refuse(ddl.InvalidDefinition, "a %s can neither return rows nor end a transaction", j.routine.kind).Suggest("SELECT ... INTO a variable")
		}
		j.statement(n)
	}
}

// step checks a statement that only a routine has.
func (j *judge) step(n *node) {
	fault.Bound()
	r, p := j.routine, &place{clause: "a routine"}
	switch {
	case n.Is("ProcedureBlock", "ProcedureIfInfo", "ProcedureIfBlock", "ProcedureElseIfBlock", "ProcedureElseBlock", "ProcedureWhileStmt", "ProcedureRepeatStmt",
		"ProcedureLoopStmt", "SimpleCaseStmt", "SearchCaseStmt", "SimpleWhenThenStmt", "SearchWhenThenStmt", "ProcedureLabelBlock", "ProcedureLabelLoop"):
		r.declared = append(r.declared, strings.ToLower(n.Text("LabelName")))
		n.Text("LabelEnd")
		for _, field := range []string{"IfExpr", "Condition", "Expr"} {
			j.expr(n.Node(field), p)
		}
		for _, field := range []string{"ProcedureVars", "ProcedureProcStmts", "IfBody", "ProcedureIfStmt", "ProcedureIfStmts", "ProcedureElseStmt", "Body", "WhenCases", "ElseCases", "ProcedureStmts", "Block"} {
			j.steps(n.List(field)...)
			j.body(n.Node(field), r)
		}
	case n.Is("ProcedureDecl"):
		for _, name := range n.List("DeclNames") {
			r.declared = append(r.declared, strings.ToLower(name.Text("value")))
		}
		j.limits("a variable", j.typeOf(n, "DeclType"))
		j.expr(n.Node("DeclDefault"), p)
	case n.Is("ProcedureCursor"):
		r.declared = append(r.declared, strings.ToLower(n.Text("CurName")))
		j.query(n.Node("Selectstring"))
	case n.Is("ProcedureErrorControl"):
		n.Accept("ControlHandle")
		for _, condition := range n.List("ErrorCon") {
			if condition.Is("ProcedureErrorCon", "ProcedureErrorVal") {
				condition.AcceptAll()
			}
		}
		j.steps(n.Node("Operate"))
	case n.Is("ProcedureOpenCur", "ProcedureCloseCur", "ProcedureFetchInto", "ProcedureJump"):
		j.local(n.Text("CurName") + n.Text("Name"))
		n.Flag("IsLeave")
		for _, name := range n.List("Variables") {
			j.local(name.Text("value"))
		}
	case n.Is("ReturnStmt") && r.kind == "function":
		r.returns = true
		j.expr(n.Node("Expr"), p)
	case n.Is("SignalStmt"):
		if state := n.Node("Condition").Text("SQLState"); state != "" && (len(state) != 5 || strings.HasPrefix(state, "00")) {
			j.Refuse(ddl.InvalidDefinition, "'%s' is no SQLSTATE that can be signalled", state).Suggest("'45000'")
		}
		for _, item := range n.List("SetItems") {
			if item.Text("Name"); item.Node("Value").Is("ValueExprBase", "VariableExpr", "ColumnNameExpr") {
				j.expr(item.Node("Value"), p)
			}
		}
	case n.Is("CallStmt"):
		n.Node("Procedure").Accept("FnName", "Tp")
		j.exprs(n.Node("Procedure").List("Args"), p)
	case n.Is("AlterTableStmt", "CreateIndexStmt", "DropIndexStmt", "TruncateTableStmt", "PrepareStmt", "ExecuteStmt", "DeallocateStmt", "CreateTableStmt", "DropTableStmt"):
		if r.kind != "procedure" && !n.Has("TemporaryKeyword") {
			j.Refuse(ddl.InvalidDefinition, "a %s can run neither DDL nor dynamic SQL", r.kind)
		} else if n.AcceptAll(); !among(n.Kind(), "preparestmt executestmt deallocatestmt droptablestmt truncatetablestmt") {
			j.unsure("the DDL in the procedure is checked only when a migration calls it")
		}
	}
}

// local checks the name of a variable, cursor or label; "" stands for a variable of the session.
func (j *judge) local(name string) {
	if name != "" && (j.routine == nil || !slices.Contains(j.routine.declared, strings.ToLower(name))) {
		j.Refuse(ddl.UnknownObject, "%s is not declared", name)
	}
}

// assign reports whether SET names a variable of the routine, or a column of a trigger's row.
func (j *judge) assign(name string) bool {
	if row, column, ok := strings.Cut(name, "."); ok {
		return j.rowColumn(row, column, true)
	}
	return slices.Contains(j.routine.declared, strings.ToLower(name))
}

// rowColumn checks a column of a trigger's NEW or OLD row, and reports whether it is one.
func (j *judge) rowColumn(row, name string, assigned bool) bool {
	r, isNew := j.routine, strings.EqualFold(row, "new")
	switch {
	case r.table == nil || !among(row, "new old"):
		return false
	case isNew && r.event == "delete" || !isNew && r.event == "insert":
		j.Refuse(ddl.InvalidDefinition, "a trigger on %s has no %s row", strings.ToUpper(r.event), strings.ToUpper(row))
	case r.table.Column(name) == nil:
		j.Refuse(proof.UnknownColumn, "%s has no column %s", r.table, name).About(r.table, name).Suggest(suggest.Nearest(name, r.table.ColumnNames())...)
	case assigned && (!isNew || r.timing == "after"):
		j.Refuse(ddl.InvalidDefinition, "only the NEW row of a BEFORE trigger can be changed").Suggest("BEFORE " + strings.ToUpper(r.event))
	}
	return true
}

// fires checks the triggers that a write runs: the tables that they write, and the columns of the row that they read, must still exist.
func (j *judge) fires(t *catalog.Table, event string) {
	for _, trigger := range t.Triggers {
		body := sqltext.Cursor(sqltext.Tokens(catalog.MySQL, trigger.Body))
		for i := 0; i < len(body) && slices.Contains(trigger.Events, event); i++ {
			name := catalog.Name{Name: body.At(i + 1).Value()}
			switch writes := body[i].Is("update") && !body.At(i-1).Is("key", "for") || body[i].Is("into") && body.At(i-1).Is("insert", "replace", "ignore") || body[i].Is("from") && body.At(i-1).Is("delete"); {
			case body[i].Is("new", "old") && name.Name == "." && t.Column(body.At(i+2).Value()) == nil:
				j.Refuse(proof.UnknownColumn, "the trigger %s reads %s, which is gone", trigger.Name, body.At(i+2).Value()).About(t, body.At(i+2).Value())
			case writes && j.Before.Table(name) == nil && j.Before.TableFate(name) != nil:
				f := j.Refuse(proof.UnknownTable, "the trigger %s writes %s, which is gone", trigger.Name, name).About(t, "").Suggest("DROP TRIGGER " + trigger.Name)
				if i > 2 {
					f.Severity = proof.Unsure // that statement may not be reached
				}
			case writes && name == t.Name:
				j.unsure("the trigger %s writes its own table, which fails when it runs", trigger.Name)
			}
		}
	}
}

// mentions reports whether an expression reads a column.
func mentions(expression, column string) bool {
	in := sqltext.Cursor(sqltext.Tokens(catalog.MySQL, expression))
	for i, t := range in {
		if t.IsName() && strings.EqualFold(t.Value(), column) && !in.At(i+1).Is("(") {
			return true
		}
	}
	return false
}
