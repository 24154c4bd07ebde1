package postgres

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// setting reports a run-time parameter that the server lacks. A name with a dot is an application's or an extension's own.
func (j *judge) setting(name string) bool {
	known := strings.Contains(name, ".") || query.Setting(strings.ToLower(name)) || oneOf(name, "role", "session_authorization", "default_with_oids")
	if !known {
		j.Refuse(ddl.UnknownObject, "PostgreSQL has no setting %s", name).Suggest("give a setting of your own a prefix, as in app." + name)
	}
	if name == "transaction_timeout" {
		j.Needs("17", name)
	}
	return known
}

// measure takes a number that may have one of the units after it.
func measure(units ...string) values {
	return func(value string) bool {
		number := strings.TrimRight(value, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ ")
		unit := strings.TrimSpace(value[len(number):])
		return between(0, math.MaxInt32)(strings.TrimSpace(number)) && (unit == "" || slices.Contains(units, unit))
	}
}

// settingValues returns the values that a setting takes, and whether those are all of them.
func settingValues(name string) (takes values, complete bool) {
	switch {
	case strings.HasSuffix(name, "_timeout") && oneOf(strings.Split(name, "_")[0], "statement", "lock", "idle", "transaction"):
		return measure("us", "ms", "s", "min", "h", "d"), true
	case strings.HasPrefix(name, "enable_"), oneOf(name, "check_function_bodies", "row_security", "standard_conforming_strings", "escape_string_warning", "jit"):
		return isBoolean, true
	case oneOf(name, "work_mem", "maintenance_work_mem"):
		return func(value string) bool {
			return measure("MB", "GB")(value) && strings.HasSuffix(value, "B") && value[0] != '0'
		}, false
	case oneOf(name, "search_path", "application_name"), strings.Contains(name, ".") && !strings.HasPrefix(name, "pg_") && !strings.HasPrefix(name, "plpgsql."):
		return func(string) bool { return true }, true
	}
	return map[string]values{
		"client_min_messages": among("debug", "debug1", "log", "notice", "warning", "error"), "client_encoding": among("utf8", "utf-8"),
		"timezone": among("utc", "gmt", "etc/utc"), "xmloption": among("content", "document"), "default_tablespace": among("", "pg_default"),
		"default_table_access_method": among("heap"), "default_with_oids": among("false", "off"), "session_replication_role": among("origin", "replica", "local"),
		"synchronous_commit": among("on", "off", "local", "true", "false"), "max_parallel_maintenance_workers": between(0, 1024),
		"max_parallel_workers_per_gather": between(0, 1024), "role": among("none"),
	}[name], false
}

func (j *judge) set(n node) {
	n.Accept("is_local")
	name := n.Text("name")
	switch kind := n.Text("kind"); {
	case kind == "VAR_RESET_ALL":
	case kind == "VAR_SET_MULTI":
		if j.Transaction == nil || len(j.Transaction.Earlier) == 0 {
			j.modes(n.List("args"))
		}
	case !j.setting(name) || kind != "VAR_SET_VALUE":
	default:
		takes, complete := settingValues(strings.ToLower(name))
		for i, argument := range n.List("args") {
			switch value, _ := constant(argument); {
			case i > 0 && name != "search_path" && takes != nil:
				j.invalid("give one value", "%s takes no list", name)
			case takes != nil && takes(value):
			case complete:
				j.Refuse(proof.WrongType, "%q is no valid value of %s", value, name).Suggest("write a switch as on or off, and a time as '5s' or '2min'")
			default:
				j.Doubt(proof.NotUnderstood, "it is not checked whether %s takes the value %q", name, value)
			}
		}
	}
}

func (j *judge) show(n node) {
	if name := n.Text("name"); strings.Contains(name, ".") {
		j.Doubt(proof.ServerDependent, "it is not known whether %s has been set", name)
	} else if name != "all" {
		j.setting(name)
	}
}

func (j *judge) lock(n node) {
	n.Accept("mode", "nowait")
	for _, name := range n.List("relations") {
		j.table(name, table, view)
	}
	j.needsTransaction("LOCK")
}

func (j *judge) vacuum(n node) {
	isVacuum, analyses := n.Flag("is_vacuumcmd"), !n.Has("is_vacuumcmd")
	if isVacuum {
		j.outsideTransaction("VACUUM")
	}
	for _, o := range n.List("options") {
		if name, value := option(o); !isBoolean(value) || !oneOf(name, "verbose", "skip_locked") && (!isVacuum || !oneOf(name, "full", "freeze", "analyze")) {
			j.Doubt(proof.NotUnderstood, "sworn has no rule for the option %s", name)
		} else if name == "analyze" {
			analyses = true
		}
	}
	for _, target := range n.List("rels") {
		t := j.table(target.Node("relation"), table, materialized, view, foreign, index, sequence)
		if t != nil && repeated(j.columns(t, target.List("va_cols"))) != "" || target.Has("va_cols") && !analyses {
			j.invalid("write ANALYZE, and name each column once", "the list of columns is not valid here")
		}
	}
}

func (j *judge) reindex(n node) {
	var r relation
	switch n.OneOf("kind", "REINDEX_OBJECT_INDEX", "REINDEX_OBJECT_TABLE", "REINDEX_OBJECT_SCHEMA") {
	case "REINDEX_OBJECT_INDEX":
		r = j.relation(nameOf(n.Node("relation")), false, index)
	case "REINDEX_OBJECT_TABLE":
		r = j.relation(nameOf(n.Node("relation")), false, table, materialized)
	case "REINDEX_OBJECT_SCHEMA":
		j.schema(n.Text("name"))
		j.outsideTransaction("REINDEX SCHEMA")
	}
	if r.table != nil && r.table.Partitioned {
		j.Needs("14", "REINDEX of a partitioned table")
		j.outsideTransaction("REINDEX of a partitioned table")
	}
	for _, o := range n.List("params") {
		if o.Accept("defaction"); o.OneOf("defname", "concurrently", "verbose") == "concurrently" && !o.Has("arg") {
			j.outsideTransaction("REINDEX CONCURRENTLY")
		}
	}
}

func (j *judge) cluster(n node) {
	if !n.Has("indexname") {
		j.Doubt(proof.NotUnderstood, "it is not known which index the table was clustered on")
	} else if t := j.table(n.Node("relation"), table, materialized); t != nil {
		j.clusterOn(t, n.Text("indexname"))
	}
}

func (j *judge) clusterOn(t *catalog.Table, name string) {
	switch i := t.Index(name); {
	case t.Partitioned:
		j.Doubt(proof.NotUnderstood, "clustering a partitioned table is not checked")
	case i == nil && name != t.PrimaryKeyName:
		j.missing(index, catalog.Name{Name: name}, nil)
	case i != nil && (i.Where != "" || !oneOf(i.Method, "", "gist")):
		j.invalid("name a B-tree over all rows", "a table cannot be clustered on the index %s", name)
	}
}

func (j *judge) explain(n node) {
	for _, o := range n.List("options") {
		if o.OneOf("defname", "analyze", "verbose", "costs", "buffers") != "" {
			o.Accept("defaction")
		}
	}
	if isQuery(n.Node("query")) {
		j.before.Statement(n.Node("query"))
	}
}

// declareCursor checks the plain form, DECLARE name CURSOR FOR query, which needs a transaction.
func (j *judge) declareCursor(n node) {
	if j.Transaction == nil {
		j.Doubt(proof.InTransaction, "a cursor needs a transaction block, and none is seen").Suggest("BEGIN first")
	}
	if j.Tokens.At(2).Is("cursor") && j.Tokens.At(3).Is("for") && j.Tokens.At(4).Is("select") && !n.Node("query").Has("intoClause") && !j.isOpen(n.Text("portalname")) {
		n.Accept("options")
		j.query(n.Node("query"))
	}
}

// useCursor checks CLOSE, and a FETCH or MOVE that goes forward, of a cursor that the transaction has declared.
func (j *judge) useCursor(n node) {
	if !j.isOpen(n.Text("portalname")) {
		j.Doubt(proof.NotUnderstood, "it is not known whether the cursor is open")
	} else if len(j.Tokens) == 2 || j.Tokens.At(1).Is("next", "all", "from", "in") {
		n.AcceptAll()
	}
}

// isOpen reports whether the transaction has declared a cursor, and not closed it since.
func (j *judge) isOpen(name string) (open bool) {
	for _, earlier := range cmp.Or(j.Transaction, &ddl.Transaction{}).Earlier {
		if in := cursor(sqltext.Tokens(catalog.Postgres, earlier)); in.At(0).Is("declare", "close") && (in.At(1).Name(catalog.Postgres) == name || in.At(1).Is("all")) {
			open = in.At(0).Is("declare")
		}
	}
	return open
}

// psql checks a command of that client. Package ddl follows those that include a file, and a tool that is not psql refuses them all.
func (j *judge) psql() node {
	command := strings.Fields(j.Text)[0]
	if j.Bound || !oneOf(command, `\i`, `\ir`, `\include`, `\include_relative`, `\set`, `\unset`, `\echo`, `\timing`, `\pset`, `\restrict`, `\unrestrict`) {
		j.Doubt(proof.NotUnderstood, "%s is a command of psql, whose effect is not checked", command)
	}
	return &proof.Node{}
}
