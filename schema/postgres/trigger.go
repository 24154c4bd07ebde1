package postgres

import (
	"slices"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// The bits of a trigger's timing and events, as the parser gives them.
const (
	firesBefore   = 1 << 1
	firesInsert   = 1 << 2
	firesDelete   = 1 << 3
	firesUpdate   = 1 << 4
	firesTruncate = 1 << 5
	firesInstead  = 1 << 6
)

func (j *judge) createTrigger(n node) {
	t := j.table(n.Node("relation"), table, view)
	if t == nil {
		return
	}
	n.Accept("trigname", "args", "deferrable", "initdeferred")
	if n.Flag("replace") {
		j.Needs("14", "CREATE OR REPLACE TRIGGER")
	} else {
		n.Accept("isconstraint")
	}
	timing, events, perRow := n.Int("timing"), n.Int("events"), n.Flag("row")
	columns := j.columns(t, n.List("columns"))
	switch {
	case timing == firesInstead && (t.View == nil || !perRow || n.Has("whenClause") || len(columns) > 0):
		j.invalid("write BEFORE or AFTER", "INSTEAD OF is for each row of a view, and takes no WHEN or list of columns")
	case t.View != nil && (timing != firesInstead && perRow || events&firesTruncate != 0):
		j.invalid("write INSTEAD OF, or put it on the table", "the view %s takes no such trigger", t)
	case perRow && events&firesTruncate != 0:
		j.invalid("write FOR EACH STATEMENT", "a trigger on TRUNCATE cannot run for each row")
	case repeated(columns) != "":
		j.Refuse(proof.RepeatedColumn, "the trigger names the column %s twice", repeated(columns)).Suggest("name it once")
	}
	for _, other := range j.Before.Tables {
		if related := t.Partition && t.Inherits[0] == other.Name || other.Partition && other.Inherits[0] == t.Name; related && !n.Has("replace") &&
			slices.ContainsFunc(other.Triggers, func(had catalog.Trigger) bool { return had.Name == n.Text("trigname") }) {
			j.Doubt(proof.NotUnderstood, "%s has a trigger of that name, and a partition shares its parent's", other)
		}
	}
	j.triggerFunction(query.Qualified(n.List("funcname")))
	if n.Has("whenClause") {
		j.triggerCondition(t, n)
	}
	var names []string
	for _, transition := range n.List("transitionRels") {
		names = append(names, transition.Text("name"), map[bool]string{true: "NEW", false: "OLD"}[transition.Flag("isNew")])
		if transition.Flag("isNew") && events != firesInsert && events != firesUpdate || !transition.Has("isNew") && events != firesDelete && events != firesUpdate ||
			timing != 0 || len(columns) > 0 || t.View != nil || !transition.Flag("isTable") || repeated(names) != "" || perRow && (t.Partitioned || len(t.Inherits) > 0) {
			j.invalid("make an AFTER trigger for each event", "the trigger cannot have this transition table")
		}
	}
}

func (j *judge) triggerFunction(name catalog.Name) {
	for _, candidate := range j.candidates(name) {
		for _, f := range j.Before.FunctionsNamed(candidate) {
			switch {
			case len(f.Inputs()) > 0:
				continue
			case f.Unsure:
				j.Doubt(proof.UncertainSchema, "the step that made or dropped %s may not have run", f)
			case f.Result.Base != "trigger":
				j.invalid("declare it RETURNS trigger", "the function %s does not return a trigger", f)
			}
			return
		}
	}
	switch result, ok := j.before.BuiltinFunction(name); {
	case ok && result.Name == "trigger":
	case ok || slices.ContainsFunc(j.Before.Extensions, func(e *catalog.Extension) bool { _, known := query.Extension(e.Name.Name); return !known }):
		j.Doubt(proof.UnknownFunction, "it is not known whether %s is a trigger's function", name)
	default:
		var known []string
		for _, f := range j.Before.Functions {
			known = append(known, f.String())
		}
		j.missing("function", name, known)
	}
}

func (j *judge) triggerCondition(t *catalog.Table, n node) {
	row := query.New(j.Trial, j.Before)
	row.Variables = []query.Column{{Name: "old", Type: row.RowType(t)}, {Name: "new", Type: row.RowType(t)}}
	row.Expr(n.Node("whenClause"), nil, query.When)
	in := j.Tokens
	in.Until("when")
	in.Next()
	condition, _ := in.Group()
	for i, word := range condition {
		if !word.Is("old", "new") || word.Kind != sqltext.Word {
			continue
		}
		field := condition.At(i + 2).Name(catalog.Postgres)
		switch events := n.Int("events"); {
		case !n.Has("row") || word.Is("old") && events&firesInsert != 0 || word.Is("new") && events&firesDelete != 0:
			j.invalid("make a trigger FOR EACH ROW for each event", "the trigger's WHEN has no %s row", word.Text)
		case word.Is("new") && n.Int("timing") == firesBefore && slices.ContainsFunc(t.Columns, func(c *catalog.Column) bool {
			return c.Generated != "" && (c.Name == field || field == "*" || !condition.At(i+1).Is("."))
		}):
			j.invalid("compare the other columns", "a BEFORE trigger's WHEN cannot read the generated columns of NEW")
		}
	}
}

func (j *judge) triggerOf(t *catalog.Table, name string) {
	var known []string
	for _, trigger := range t.Triggers {
		known = append(known, trigger.Name)
	}
	if t.Partition && !slices.Contains(known, name) {
		j.Doubt(proof.UncertainSchema, "it is not checked whether %s has the trigger %s from its parent", t, name)
	} else if !slices.Contains(known, name) {
		j.missing("trigger", catalog.Name{Name: name}, known)
	}
}

// createRule checks a rule that does nothing. One with commands or a condition is left unread.
func (j *judge) createRule(n node) {
	t, name := j.table(n.Node("relation"), table, view), n.Text("rulename")
	n.OneOf("event", "CMD_INSERT", "CMD_UPDATE", "CMD_DELETE")
	n.Accept("instead")
	if t != nil && !n.Flag("replace") && slices.ContainsFunc(t.Triggers, func(rule catalog.Trigger) bool { return rule.Name == name && rule.Function == "" }) {
		j.taken("rule", catalog.Name{Name: name})
	}
}

// policy checks CREATE POLICY and ALTER POLICY.
func (j *judge) policy(n node) {
	t := j.table(n.Node("table"), table)
	if t == nil {
		return
	}
	n.Accept("cmd_name", "permissive")
	p := j.left(nameOf(n.Node("table"))).Policy(n.Text("policy_name"))
	switch {
	case p == nil:
		j.missing("policy", catalog.Name{Name: n.Text("policy_name")}, nil)
	case p.Command == "insert" && n.Has("qual"):
		j.invalid("write WITH CHECK", "a policy for INSERT takes no USING")
	case oneOf(p.Command, "select", "delete") && n.Has("with_check"):
		j.invalid("write USING", "a policy for SELECT or DELETE takes no WITH CHECK")
	}
	for _, role := range n.List("roles") {
		j.grantee(role)
	}
	for _, field := range []string{"qual", "with_check"} {
		if n.Has(field) {
			j.before.Expr(n.Node(field), t, query.Policy)
		}
	}
}
