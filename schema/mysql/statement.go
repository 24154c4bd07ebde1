package mysql

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

// statement applies the rules of a statement's kind. Package ddl has seen to it that the tables and parts that it names exist.
func (j *judge) statement(n *node) {
	fault.Bound()
	switch {
	case n.Is("SelectStmt", "SetOprStmt"):
		j.query(n)
	case n.Is("InsertStmt"):
		j.insert(n)
	case n.Is("UpdateStmt", "DeleteStmt"):
		j.change(n)
	case n.Is("SetStmt"):
		j.set(n)
	case n.Is("BeginStmt", "CommitStmt", "RollbackStmt", "UnlockTablesStmt"):
	case j.routine != nil:
		j.step(n)
	case n.Is("CreateTableStmt"):
		j.createTable(n)
	case n.Is("AlterTableStmt"):
		j.alterTable(n)
	case n.Is("CreateIndexStmt", "DropIndexStmt"):
		j.indexStatement(n)
	case n.Is("CreateViewStmt", "AlterViewStmt"):
		j.view(n)
	case n.Is("CreateTriggerStmt"):
		j.trigger(n)
	case n.Is("CreateFunctionStmt", "ProcedureInfo"):
		j.createRoutine(n)
	case n.Is("DropTableStmt", "TruncateTableStmt", "DropTriggerStmt"):
		for _, name := range n.List("Tables") {
			if t := j.table(j.Before, name); t != nil && t.View == nil && n.Flag("IsView") && !j.maria {
				j.Refuse(ddl.InvalidDefinition, "%s is no view", t).About(t, "").Suggest("DROP TABLE")
			}
		}
		if t := j.table(j.Before, n.Node("Table")); n.Kind() == "TruncateTableStmt" && t != nil && t.View != nil {
			j.Refuse(ddl.InvalidDefinition, "%s is a view", t).About(t, "").Suggest("DELETE FROM")
		}
		n.Accept("IfExists", "Tables", "Table", "IsView", "TriggerName")
		n.OneOf("TemporaryKeyword", "2")
	case n.Is("DropFunctionStmt", "DropProcedureStmt"):
		j.dropRoutine(n)
	case n.Is("RenameTableStmt"):
		for _, pair := range n.List("TableToTables") {
			pair.Accept("OldTable")
			if from, to := pair.Node("OldTable"), pair.Node("NewTable"); from.Text("Name") == to.Text("Name") && from.Text("Schema") == to.Text("Schema") {
				j.Refuse(ddl.DuplicateTable, "the table %s exists already", to.Text("Name")).Suggest("give it another name")
			}
			j.newTable(pair.Node("NewTable"))
		}
	case n.Is("LockTablesStmt"):
		for _, lock := range n.List("TableLocks") {
			if j.table(j.Before, lock.Node("Table")) != nil {
				lock.Accept("Type", "Alias")
			}
		}
	case n.Is("PrepareStmt", "ExecuteStmt", "DeallocateStmt"): // package ddl follows the text, or doubts it
		n.Accept("Name", "SQLText", "SQLVar")
	case n.Is("CreateSequenceStmt") && j.Before.Table(catalog.Name{Name: n.Node("Name").Text("Name")}) == nil:
		n.Flag("IfNotExists")
	}
}

// name checks the name of something new.
func (j *judge) name(name string) {
	const longest = 64
	if j.has("reserved", name) && !j.names[strings.ToLower(name)] { // the tree holds the name of an index or a constraint as plain text
		j.names[strings.ToLower(name)] = true
		j.reservedNames(j.Tokens)
	}
	if len([]rune(name)) > longest {
		j.Refuse(ddl.InvalidDefinition, "the name %s is longer than %d characters", name, longest).Suggest("give it a shorter name")
	} else if strings.HasSuffix(name, " ") || strings.ContainsFunc(name, func(r rune) bool { return r > 0xFFFF }) {
		j.Refuse(ddl.InvalidDefinition, "the name %q ends in a space, or has a character that names cannot", name)
	}
}

func (j *judge) newTable(n *node) *catalog.Table {
	if n.Has("Schema") {
		j.unsure("it is not known whether the database %s exists", n.Text("Schema"))
	}
	j.name(n.Text("Name"))
	return j.table(j.After, n)
}

func (j *judge) view(n *node) {
	n.Accept("OrReplace", "Algorithm", "Definer", "Security")
	t, query := j.newTable(n.Node("ViewName")), j.Tokens[j.Tokens.Find("as")+1:]
	width := j.query(n.Node("Select"))
	if names := n.List("Cols"); len(names) > 0 && width > 0 && width != len(names) {
		j.Refuse(proof.ValueCount, "the view names %d columns, and its query gives %d", len(names), width)
	}
	n.Accept("Cols", "CheckOption")
	if t == nil || t.View == nil {
		j.unsure("the view could not be read")
		return
	}
	if end := len(query); query.At(end-1).Is("option") && query.At(end-2).Is("check") {
		for end > 0 && !query.At(end).Is("with") {
			end--
		}
		if query = query[:end]; !t.View.Simple {
			j.unsure("WITH CHECK OPTION needs a view that can be written, which %s may not be", t)
		}
	}
	for _, token := range query {
		if strings.HasPrefix(token.Text, "@") || isPlaceholder(token) {
			j.Refuse(ddl.InvalidDefinition, "a view cannot read the variable %s", token.Text)
		}
	}
	j.check(query)
	j.distinctColumns(t)
}

func (j *judge) distinctColumns(t *catalog.Table) {
	for _, c := range t.Columns {
		if c.Name != "" && t.Column(c.Name) != c && j.names[strings.ToLower(c.Name)] || c.Base != nil && t.Column(c.Name) != c {
			j.Refuse(ddl.DuplicateColumn, "%s would have two columns named %s", t, c.Name).About(t, c.Name).Suggest("list the columns, and give one an alias")
		}
	}
}

func (j *judge) set(n *node) {
	for in := j.Tokens; len(in) > 0 && j.routine == nil && !j.names["information_schema"]; in.Next() { // package ddl works out queries of the server's catalog
		if in.Starts("(", "select") {
			query, _ := in.Group()
			j.check(query)
		}
	}
	for _, v := range n.List("Variables") {
		name, value := v.Text("Name"), v.Node("Value")
		switch system := v.Flag("IsSystem"); {
		case name == "SetNAMES" || name == "SetCharset":
			v.AcceptAll()
		case !system || j.routine != nil && j.assign(name):
			j.expr(value, &place{clause: "SET"})
		case !j.has("variable", name):
			j.byFacts(j.Refuse(ddl.UnknownObject, "%s has no variable %s", j.Before.Server(), name).Suggest("@" + name))
		case value.Is("VariableExpr", "DefaultExpr"): // a dump puts back what it saved
			value.AcceptAll()
		default:
			j.setting(strings.ToLower(name), value)
		}
	}
}

// setting reads the values that are known to suit the session's common variables.
func (j *judge) setting(name string, value *node) {
	text := strings.TrimPrefix(value.Text("Datum"), "'") + value.Node("Name").Text("Name")
	modes := strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
	switch {
	case !value.Is("ValueExprBase", "ColumnNameExpr"):
	case among(name, "foreign_key_checks unique_checks autocommit sql_notes sql_safe_updates sql_log_bin") && among(text, "0 1 on off"),
		among(name, "group_concat_max_len lock_wait_timeout innodb_lock_wait_timeout") && isNumber(value.Text("Datum")),
		name == "time_zone" && among(text, "+00:00 system"),
		among(name, "character_set_client character_set_results") && j.has("charset", catalog.StorageName(text)),
		name == "collation_connection" && j.has("collation", catalog.StorageName(text)),
		name == "sql_mode" && !slices.ContainsFunc(modes, func(mode string) bool {
			return !among(mode, "no_auto_value_on_zero strict_trans_tables strict_all_tables no_engine_substitution error_for_division_by_zero") &&
				(j.maria || !among(mode, "only_full_group_by no_zero_date no_zero_in_date traditional"))
		}):
	default:
		j.unsure("it is not known whether %s takes that value, or what it changes", name)
	}
}
