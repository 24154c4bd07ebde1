package sqlite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// replica is a private database in memory, with an empty copy of each table that bears on a statement.
type replica struct {
	conn   *sqlite3.SQLiteConn
	tables []*catalog.Table
	// inexact says, by the name in lower case of a table, view or trigger, why its copy may differ from the real one.
	inexact map[string]string
	// registered names the functions that the schema's own definitions call, and so the program must register.
	registered []string
}

// reach is what a compiled statement would touch.
type reach struct {
	functions []string
	// written holds an event and a table for each write, those of triggers too: "insert orders", "update orders.note".
	written []string
}

// replicate builds the replica of a catalog. The name gone, if it is in double quotes, cannot pass for a string there.
func (j judge) replicate(c *catalog.Catalog, gone string) *replica {
	opened, err := (&sqlite3.SQLiteDriver{}).Open(":memory:")
	if err != nil {
		panic(fmt.Errorf("opening a database in memory: %w", err))
	}
	r := &replica{conn: opened.(*sqlite3.SQLiteConn), inexact: map[string]string{}}
	r.conn.SetLimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
	r.run("PRAGMA temp_store = MEMORY")
	r.tables = bearing(slices.Concat(j.Temporary, c.Tables), j.Tokens)
	for _, t := range r.tables {
		if t.Doubt != nil && (t.View == nil || !t.View.Broken) {
			r.inexact[strings.ToLower(t.Name.Name)] = t.Doubt.Reason
		}
		if !r.define(t.Name.Name, firm(tableSQL(t, slices.Contains(j.Temporary, t)), gone)) {
			r.run(standInSQL(t))
		}
		for _, index := range t.Indexes {
			if !index.Constraint {
				r.define(t.Name.Name, indexSQL(t, index))
			}
		}
		for _, trigger := range triggersOf(t, j.Tokens) {
			r.define(trigger.Name, firm(triggerSQL(t, trigger), gone))
		}
		for _, name := range outdated(t) {
			r.inexact[strings.ToLower(name)] = "it is not known how SQLite rewrote its text for a rename"
		}
	}
	if mentions(j.Tokens, "sqlite_sequence") && slices.ContainsFunc(c.Tables, func(t *catalog.Table) bool { return t.Sequenced }) {
		r.run(`CREATE TABLE "sworn sequence" (id INTEGER PRIMARY KEY AUTOINCREMENT)`)
	}
	return r
}

func (r *replica) close() { _ = r.conn.Close() }

// bearing picks the tables that a statement names, and those that they lead to by a view, a trigger or a foreign key.
// A rename or a dropped column has SQLite test every view and trigger, so all of those bear on it.
func bearing(all []*catalog.Table, statement cursor) (picked []*catalog.Table) {
	named := map[string]bool{}
	note := func(in cursor) {
		for _, t := range in {
			named[strings.ToLower(t.Value())] = true
		}
	}
	note(statement)
	tests := statement.Starts("alter") && statement.Has("rename", "drop")
	isNamed := func(name string) bool { return named[strings.ToLower(name)] }
	bears := func(t *catalog.Table) bool {
		return isNamed(t.Name.Name) || t.Virtual && keepsRows(t, statement) || tests && (t.View != nil || len(t.Triggers) > 0) ||
			slices.ContainsFunc(t.Indexes, func(i *catalog.Index) bool { return isNamed(i.Name) }) ||
			slices.ContainsFunc(t.Triggers, func(trigger catalog.Trigger) bool { return isNamed(trigger.Name) }) ||
			slices.ContainsFunc(t.ForeignKeys, func(k *catalog.ForeignKey) bool { return mentions(statement, k.Table.Name) })
	}
	for before := -1; before < len(picked); {
		before = len(picked)
		for _, t := range all {
			if t.Schema != "" || slices.Contains(picked, t) || !bears(t) {
				continue
			}
			if picked = append(picked, t); t.View != nil {
				note(tokens(t.View.Query))
			}
			for _, trigger := range triggersOf(t, statement) {
				note(tokens(trigger.Body))
			}
			for _, key := range t.ForeignKeys {
				named[strings.ToLower(key.Table.Name)] = true
			}
		}
	}
	return picked
}

// triggersOf returns a table's triggers that bear on a statement. CREATE and DROP fire and test none, so only one that they name
// counts. Following the others would copy most of a schema that has many, for each statement.
func triggersOf(t *catalog.Table, statement cursor) []catalog.Trigger {
	if !statement.At(0).Is("create", "drop") {
		return t.Triggers
	}
	return slices.DeleteFunc(slices.Clone(t.Triggers), func(trigger catalog.Trigger) bool { return !mentions(statement, trigger.Name) })
}

// keepsRows reports whether a statement may name a table in which a virtual table keeps its rows, such as notes_data.
func keepsRows(t *catalog.Table, statement cursor) bool {
	return slices.ContainsFunc(statement, func(token sqltext.Token) bool {
		return strings.HasPrefix(strings.ToLower(token.Value()), strings.ToLower(t.Name.Name)+"_")
	})
}

// outdated names a view, or a table's triggers, whose text in the catalog is from before a rename.
func outdated(t *catalog.Table) (names []string) {
	if t.View != nil && t.View.Outdated {
		names = append(names, t.Name.Name)
	}
	for _, trigger := range t.Triggers {
		if trigger.Outdated {
			names = append(names, trigger.Name)
		}
	}
	return names
}

// firm puts a name in the quotes that SQLite never takes for those of a string.
func firm(text, name string) string {
	if name == "" {
		return text
	}
	return sqltext.Respell(catalog.SQLite, text, func(in cursor, i int) string {
		if in[i].Kind == sqltext.Quoted && strings.EqualFold(in[i].Value(), name) {
			return catalog.MySQL.Quote(name)
		}
		return in[i].Text
	})
}

// define makes one object, and notes if that fails. A function that the definition needs gets a stand-in.
func (r *replica) define(name, sql string) bool {
	for {
		problem := r.run(sql)
		if problem == "" {
			return true
		}
		function, missing := missingFunction(problem)
		if !missing || slices.Contains(r.registered, function) || !r.register(function, -1) {
			r.inexact[strings.ToLower(name)] = "SQLite does not take its definition as it was read: " + problem
			return false
		}
		r.registered = append(r.registered, function)
	}
}

// register adds a function that does nothing, for any number of arguments if that is negative.
func (r *replica) register(name string, arguments int) bool {
	return r.conn.RegisterFunc(name, []any{
		func(...any) int { return 0 }, func() int { return 0 }, func(any) int { return 0 }, func(_, _ any) int { return 0 },
	}[arguments+1], true) == nil
}

// run executes the first statement of SQL that this package wrote, and returns SQLite's complaint, or "".
func (r *replica) run(sql string) (problem string) {
	compiled, problem := r.prepare(sql)
	if problem != "" {
		return problem
	}
	defer compiled.Close()
	if _, err := compiled.Exec(nil); err != nil {
		return err.Error()
	}
	return ""
}

// prepare compiles one statement. The functions of mathematics are not linked in, so each gets a stand-in when it is first called.
func (r *replica) prepare(sql string) (*sqlite3.SQLiteStmt, string) {
	for tried := map[string]bool{}; ; {
		compiled, err := r.conn.Prepare(sql)
		if err == nil {
			return compiled.(*sqlite3.SQLiteStmt), ""
		}
		name, _ := missingFunction(err.Error())
		if tried[name] || len(mathArguments(name)) == 0 {
			return nil, err.Error()
		}
		tried[name] = true
		for _, count := range mathArguments(name) {
			r.register(name, count)
		}
	}
}

// compile compiles a statement without running it. A pragma acts while it is compiled, so it is denied, and so is ATTACH.
func (r *replica) compile(sql string) (reached *reach, problem string) {
	reached = &reach{}
	r.conn.RegisterAuthorizer(func(action int, first, second, _ string) int {
		switch action {
		case sqlite3.SQLITE_PRAGMA, sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH:
			return sqlite3.SQLITE_DENY
		case sqlite3.SQLITE_FUNCTION:
			reached.functions = append(reached.functions, strings.ToLower(second))
		case sqlite3.SQLITE_INSERT:
			reached.written = append(reached.written, "insert "+first)
		case sqlite3.SQLITE_UPDATE:
			reached.written = append(reached.written, "update "+first, "update "+first+"."+strings.ToLower(second))
		case sqlite3.SQLITE_DELETE:
			reached.written = append(reached.written, "delete "+first)
		}
		return sqlite3.SQLITE_OK
	})
	defer r.conn.RegisterAuthorizer(nil)
	compiled, problem := r.prepare(sql)
	if problem == "" {
		_ = compiled.Close()
	}
	return reached, problem
}

// testSchema returns what SQLite finds wrong with the views and triggers, which it tests whenever a table is renamed.
func (r *replica) testSchema() (problem string) {
	r.run(`CREATE TABLE "sworn probe" (a)`)
	for {
		problem = r.run(`ALTER TABLE "sworn probe" RENAME TO "sworn probed"`)
		name, _ := missingFunction(problem)
		if len(mathArguments(name)) == 0 || slices.Contains(r.registered, name) || !r.register(name, -1) {
			return problem
		}
		r.registered = append(r.registered, name)
	}
}
