package ddl

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// perform deals with a statement that defines nothing itself, but may run some that do.
func (r *run) perform(in cursor) {
	all := in
	switch verb := in.Next(); {
	case verb.Is("insert", "update", "delete", "replace", "with", "merge"):
		r.data(all)
	case verb.Is("do") && r.d == catalog.Postgres:
		r.do(in)
	case verb.Is("select", "perform", "call"):
		r.selectOrCall(verb, in)
	case verb.Is("values") && r.d == catalog.SQLite:
	case verb.Is("declare", "move") && r.d == catalog.Postgres && !r.nested:
	case verb.Is("pragma"):
		r.pragma(in)
	case verb.Is("set"):
		r.set(in)
	case verb.Is("prepare") && in.At(1).Is("from"):
		r.variables["prepared "+in[0].Text] = r.evaluate(in[2:])
	case verb.Is("execute") && r.d == catalog.MySQL && !in.Starts("immediate"):
		r.dynamic(r.variables["prepared "+in.At(0).Text], in)
	case verb.Is("execute") && (r.nested || in.Take("immediate")):
		r.dynamic(r.evaluate(in.Until("into", "using")), all)
	case verb.Is("begin", "start"):
		r.uncommitted = []string{}
		r.Begin("BEGIN opens one", "move the statement out of BEGIN and COMMIT")
	case verb.Is("commit", "end"):
		r.uncommitted = nil
		r.Commit()
	case verb.Is("rollback"):
		if len(r.uncommitted) > 0 && r.d != catalog.MySQL {
			r.unclear, r.touched = "changes to the schema are rolled back", slices.Clone(r.uncommitted)
		}
		if !in.Has("to") {
			r.Commit()
		}
	case verb.Is("refresh"):
		r.refresh(in)
	case verb.Is("import"):
		r.Doubt(catalog.Doubt{Reason: "tables are imported from another server", At: r.effect.At, AnyTable: true})
	case verb.Is("comment", "grant", "revoke", "raise", "assert", "signal", "return", "explain", "do", "lock", "unlock", "use", "analyze", "vacuum",
		"reindex", "cluster", "copy", "load", "optimize", "repair", "flush", "savepoint", "release", "prepare", "execute", "deallocate", "show",
		"notify", "reset", "discard", "security", "reassign", "checkpoint", "open", "fetch", "close", "null", "exit", "continue", "iterate", "get",
		"listen", "unlisten", "values", "table", "("):
	default:
		r.stumble(all)
	}
}

func (r *run) data(in cursor) {
	// Some migrations edit the database's own tables, to do what DDL cannot.
	if target := in.At(in.Find("into", "from", "update") + 1); target.Is("pg_enum", "pg_attribute", "pg_constraint", "pg_catalog", "sqlite_master", "sqlite_schema") {
		r.unclear, r.touched = "the statement edits the database's own catalog", r.editedTables(in)
	}
	r.effect.Data = !r.nested && r.unsure == ""
	if r.nested && r.d == catalog.Postgres && !r.Trusting {
		if text, ok := r.bindVariables(in); ok {
			r.effect.Text, r.effect.Data = text, true
		}
	}
}

// editedTables returns the table that an edit of SQLite's catalog is narrowed to by name, or else all.
func (r *run) editedTables(in cursor) []string {
	if in.Until("where"); r.d == catalog.SQLite && !in.Has("or", "not", "between", "case") {
		for in.TakeAny("where", "and") {
			if test := in.Until("and"); len(test) == 3 && test[0].Is("name", "tbl_name") && test[1].Is("=") && test[2].Kind == sqltext.String {
				if t := r.find(catalog.Name{Name: test[2].Value()}); t != nil {
					return []string{t.String()}
				}
			}
		}
	}
	return r.c.Names()
}

func (r *run) set(in cursor) {
	for _, item := range in.List() {
		item.TakeAny("session", "local")
		name := strings.ToLower(item.Next().Text)
		item.TakeAny("=", ":=", "to", "(")
		off := item.At(0).Is("off", "false") || item.At(0).Value() == "0"
		switch strings.TrimPrefix(strings.TrimPrefix(name, "@@"), "session.") {
		case "search_path", "schema":
			in.Until("=", "to", "schema")
			r.setSearchPath(in[min(1, len(in)):])
			return
		case "sql_mode":
			modes := strings.ToLower(item.At(0).Value())
			r.lenient = item.At(0).Kind == sqltext.String && !strings.Contains(modes, "strict") && !strings.Contains(modes, "traditional")
		case "check_function_bodies":
			r.uncheckedBodies = off
		case "foreign_key_checks":
			r.uncheckedKeys = off
		default:
			r.assign(name, r.evaluate(item))
		}
	}
}

func (r *run) setSearchPath(list cursor) {
	r.searchPath = nil
	for _, item := range list.List() {
		if name := item.At(0).Name(r.d); name != "" && !slices.Contains([]string{"$user", "pg_catalog", "default"}, name) {
			r.searchPath = append(r.searchPath, name)
		}
	}
	if slices.Equal(r.searchPath, []string{"public"}) {
		r.searchPath = nil
	}
}

func (r *run) assign(name string, v value) { r.variables[strings.ToLower(name)] = v }

func (r *run) selectOrCall(verb sqltext.Token, in cursor) {
	if at := in.Find("into"); at < len(in) {
		rest := in[at+1:]
		rest.Take("strict")
		targets := rest.Until("from").List()
		for _, target := range targets {
			r.assign(target.At(0).Text, unknown)
		}
		if len(targets) == 1 {
			r.assign(targets[0].At(0).Text, r.evaluate(slices.Concat(cursor{verb}, in[:at], rest)))
		}
	}
	for i, t := range in {
		if rest := in[i+1:]; t.IsName() && (rest.Starts("(") || verb.Is("call") && len(rest) == 0) {
			arguments, _ := rest.Group()
			r.call(strings.ToLower(t.Value()), arguments.List(), in.Has("from", "where", "case"))
		}
	}
}

// here returns the origin of what this statement makes up and runs.
func (r *run) here() origin {
	from := r.origin
	from.place, from.nested = func(int) catalog.Place { return r.effect.At }, true
	return from
}

func (r *run) suspect(text, reason string) {
	r.doubtObjects(text, reason)
	if d, ok := Suspect(r.c, text, reason, r.effect.At); ok {
		r.Doubt(d)
	}
}

// dynamic runs SQL that was put together in a string.
func (r *run) dynamic(sql value, written cursor) {
	switch {
	case sql.known && r.descend():
		for statement := range sqltext.Split(r.d, sql.text) {
			r.execute(statement, r.here())
		}
		r.depth--
	case strings.Trim(sql.text, "?; ") == "":
		r.Doubt(catalog.Doubt{Reason: "SQL that is not known is run: " + written.String(), At: r.effect.At, Tables: r.c.Names(), AnyTable: true})
	default:
		r.suspect(sql.text, "the statement is put together when the migration runs")
		r.effect.Setting.Dynamic = true
	}
}

// descend enters something nested, if the bounds allow. The caller then lowers depth again.
func (r *run) descend() bool {
	if r.fuel--; r.depth >= deepestNesting || r.fuel < 0 {
		return false
	}
	r.depth++
	return true
}

// include follows psql's \i and mysql's SOURCE.
func (r *run) include(line string) {
	words := strings.Fields(strings.TrimSuffix(line, ";"))
	if len(words) < 2 || !slices.Contains([]string{`\i`, `\ir`, `\include`, `\include_relative`, "source", ".read"}, strings.ToLower(words[0])) {
		return
	}
	if r.Include != nil {
		if script, ok := r.Include(r.effect.At.Path, strings.Trim(words[1], `'"`)); ok && r.descend() {
			r.Apply(script)
			r.depth--
			return
		}
	}
	r.Doubt(catalog.Doubt{Reason: "the included file " + words[1] + " cannot be read", At: r.effect.At, AnyTable: true})
}
