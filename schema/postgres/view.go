package postgres

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
)

// shape checks the query that defines a view or a table, and returns its columns under the names that are listed for them.
func (j *judge) shape(n node, listed []node, readOnly bool) query.Result {
	result := j.before.Statement(n)
	for _, cte := range n.Node("withClause").List("ctes") {
		if readOnly && cte.Node("ctequery").Kind() != "SelectStmt" {
			j.invalid("make it a function", "a view's query cannot write")
		}
	}
	names := query.Names(listed)
	if result.Open {
		j.Doubt(proof.NotUnderstood, "not all the columns of the query are known")
		return result
	}
	if len(names) > len(result.Columns) {
		j.Refuse(proof.ValueCount, "%d columns are named, and the query gives %d", len(names), len(result.Columns)).Suggest("name only those that it gives")
	}
	for _, c := range result.Columns[min(len(names), len(result.Columns)):] {
		names = append(names, c.Name)
	}
	if name := repeated(names); name != "" {
		j.Refuse(proof.RepeatedColumn, "the query gives two columns named %s", name).Suggest("list the columns, and rename one with AS")
	}
	for i, c := range result.Columns {
		if !readOnly {
			j.columnName(names[i])
		}
		if isPseudo(c.Type) && c.Type.Name != "unknown" {
			j.invalid("select its fields, or cast it", "the column %s would have the pseudo-type %s", names[i], c.Type)
		}
	}
	return result
}

func (j *judge) createView(n node) {
	name := nameOf(n.Node("view"))
	var t *catalog.Table
	old := j.Before.Table(j.candidates(name)[0])
	if !n.Flag("replace") || old == nil {
		t, old = j.newRelation(n, n.Node("view")), nil
	} else if j.relation(old.Name, false, view).kind != "" {
		t = j.After.Table(old.Name)
	}
	if t == nil || t.View == nil {
		return
	}
	if n.Node("view").Text("relpersistence") == "u" {
		j.invalid("leave UNLOGGED out", "a view has no storage")
	}
	result := j.shape(n.Node("query"), n.List("aliases"), true)
	if old != nil && !result.Open {
		j.keepsTypes(old, result)
	}
	if n.Text("withCheckOption") != "NO_CHECK_OPTION" && !t.View.Simple {
		j.invalid("leave WITH CHECK OPTION out", "%s does not show the rows of one table, and cannot be written", t)
	}
	j.storage(t, n.List("options"))
}

// keepsTypes checks that a view which is replaced keeps the types of its columns.
func (j *judge) keepsTypes(old *catalog.Table, now query.Result) {
	var was query.Result
	if n, err := query.Parse(old.View.Query); err == nil {
		was = j.aside().before.Statement(n)
	}
	for i, c := range old.Columns[:min(len(old.Columns), len(now.Columns))] {
		var from query.Type
		if c.Type.Base != "" {
			from = j.before.TypeOf(c.Type)
		} else if len(was.Columns) == len(old.Columns) {
			from = was.Columns[i].Type
		}
		to, spelt := now.Columns[i].Type, j.After.Table(old.Name).Column(c.Name)
		switch exact := c.Type.Base != "" && spelt != nil && spelt.Type.Base != ""; {
		case !from.Known() || !to.Known():
			j.Doubt(proof.NotUnderstood, "it is not known whether %s.%s keeps its type", old, c.Name)
		case from.Name != to.Name || from.Array != to.Array || exact && c.Type.Spelling != spelt.Type.Spelling:
			j.invalid("DROP VIEW first, or cast the column to its old type", "CREATE OR REPLACE VIEW cannot change the type of %s.%s, which is %s", old, c.Name, from)
		case !exact && (c.Type.Length+c.Type.Precision > 0 || spelt != nil && spelt.Type.Length+spelt.Type.Precision > 0):
			j.Doubt(proof.NotUnderstood, "it is not known whether %s.%s keeps its length or precision", old, c.Name)
		}
	}
}

func (j *judge) createTableAs(n node) {
	if kind := n.OneOf("objtype", "OBJECT_TABLE", "OBJECT_MATVIEW"); kind != "" {
		j.into(n, n.Node("into"), n.Node("query"), kind == "OBJECT_MATVIEW")
	}
}

func (j *judge) selectInto(n node) { j.into(n, n.Node("intoClause"), n, false) }

func (j *judge) into(statement, target, source node, isView bool) {
	t := j.newRelation(statement, target.Node("rel"))
	if t == nil {
		j.before.Statement(source) // which is checked even if it is then passed over
		return
	}
	for _, c := range j.shape(source, target.List("colNames"), isView).Columns {
		j.Computed = append(j.Computed, strings.Replace(c.Type.String(), "unknown", "text", 1))
	}
	if isView && (t.Unlogged || target.Node("rel").Text("relpersistence") == "u" || slices.ContainsFunc(j.Temporary, func(other *catalog.Table) bool {
		return slices.Contains(t.View.Tables, other.Name)
	})) {
		j.invalid("make it a table", "a materialized view cannot be unlogged, or read a temporary table")
	}
	if !target.Flag("skipData") {
		j.runFunctions(false)
	}
	j.storage(t, target.List("options"))
	j.onCommit(t, target, "onCommit")
}

func (j *judge) refresh(n node) {
	t := j.table(n.Node("relation"), materialized)
	switch empty, concurrent := n.Flag("skipData"), n.Flag("concurrent"); {
	case t == nil || !concurrent:
	case empty:
		j.invalid("leave one of them out", "CONCURRENTLY and WITH NO DATA cannot go together")
	case !slices.ContainsFunc(t.Indexes, isPlainKey):
		j.invalid("CREATE UNIQUE INDEX on it first, or leave CONCURRENTLY out", "%s has no unique index on columns alone, which CONCURRENTLY needs", t)
	case t.View.Empty:
		j.Doubt(proof.DependsOnRows, "%s was made WITH NO DATA, and CONCURRENTLY fails until it has been refreshed once", t)
	}
}
