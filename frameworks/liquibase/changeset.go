package liquibase

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// property is one definition of a name that ${name} stands for. The first that applies counts.
type property struct {
	name, value, file string
	*element
}

func (h *history) define(file string, e *element) {
	if name := e.attributes["name"]; name != "" {
		h.properties = append(h.properties, property{name, e.attributes["value"], file, e})
	}
	for line := range strings.Lines(string(h.Text(h.locate(file, e.attributes["file"], e)))) {
		if name, value, ok := strings.Cut(line, "="); ok {
			h.properties = append(h.properties, property{strings.TrimSpace(name), strings.TrimSpace(value), file, e})
		}
	}
}

// expand puts in the properties' values, and a hole for each that is not known. The catalog is nil until the database is known.
func (h *history) expand(text, file string, c *catalog.Catalog) string {
	const most = 1000 // a property may name itself
	for range most {
		before, rest, opens := strings.Cut(text, "${")
		name, after, closes := strings.Cut(rest, "}")
		if !opens || !closes {
			return text
		}
		value := eval.Hole
		for _, p := range h.properties {
			applies := suits(c, p.attributes["dbms"])
			if p.name != name || applies == no || p.attributes["global"] == "false" && p.file != file {
				continue
			}
			if applies == yes && !p.hasContext() {
				value = p.value
			}
			break
		}
		text = before + value + after
	}
	return eval.Hole
}

// truth is the answer to a condition. Its order makes min "and", and max "or".
type truth int

const (
	no truth = iota
	perhaps
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

// suits reports whether a list such as "postgresql, !h2" takes in the database.
func suits(c *catalog.Catalog, dbms string) truth {
	names := strings.Fields(strings.ToLower(strings.ReplaceAll(dbms, ",", " ")))
	has := func(server string) truth {
		onlyExcludes := !slices.ContainsFunc(names, func(name string) bool { return name[0] != '!' })
		return truthOf(slices.Contains(names, "all") || !slices.Contains(names, "!"+server) && (onlyExcludes || slices.Contains(names, server)))
	}
	switch {
	case len(names) == 0:
		return yes
	case c == nil || strings.Contains(dbms, eval.Hole) || strings.Contains(dbms, "${"):
		return perhaps
	case c.Dialect == catalog.Postgres:
		return has("postgresql")
	case c.Dialect == catalog.SQLite:
		return has("sqlite")
	case c.MariaDB:
		return has("mariadb")
	case c.MySQL || has("mysql") == has("mariadb"):
		return has("mysql")
	}
	return perhaps
}

var contextAttributes = []string{"context", "contextFilter", "contexts", "labels"}

// hasContext reports whether it depends on how Liquibase is started whether an element counts.
func (e *element) hasContext() bool {
	return slices.ContainsFunc(contextAttributes, func(name string) bool { return e.attributes[name] != "" })
}

// changeSet is one migration.
type changeSet struct {
	*element
	history *history
	file    string
	// within holds the changelogs and includes around it, outermost first.
	within []*element
	ran    bool
}

// runner applies one change set.
type runner struct {
	*builder.Session
	set     *changeSet
	quoting string
	// optional is set when it runs only on a server with some extension. The schema then shows a server without it.
	optional bool
	// read holds the attributes that a rule has looked at, for each element that one has.
	read map[*element][]string
}

// get returns an attribute with its properties put in.
func (r *runner) get(e *element, attribute string) string {
	r.read[e] = append(r.read[e], attribute)
	return r.expand(e.attributes[attribute])
}

func (r *runner) expand(text string) string { return r.set.history.expand(text, r.set.file, r.Catalog) }

func (r *runner) is(e *element, attribute string) bool {
	value := r.get(e, attribute)
	if strings.Contains(value, eval.Hole) {
		r.Unsure("the value of " + attribute + " is not known")
	}
	return strings.EqualFold(value, "true")
}

func (r *runner) at(e *element) catalog.Place { return catalog.Place{Path: r.set.file, Line: e.line} }

func (set *changeSet) run(run *migrate.Run) {
	if set.ran {
		return
	}
	set.ran = true
	r := &runner{Session: builder.NewSession(run, catalog.Place{Path: set.file, Line: set.line}), set: set, read: map[*element][]string{}}
	r.Follow(set.history.Resolver, eval.Host{})
	if !r.runs() {
		return
	}
	r.read[set.element] = slices.Concat(r.read[set.element], contextAttributes, []string{"id", "author"})
	if slices.ContainsFunc(set.history.sets, func(other *changeSet) bool {
		return other != set && other.file == set.file && other.identity() == set.identity()
	}) {
		r.Reject(r.Start, "give it an id of its own", "another change set in the file has the same id and author, which Liquibase refuses")
	}
	if r.get(set.element, "runInTransaction") != "false" && r.OnTrial() && r.Dialect != catalog.MySQL {
		r.Begin("Liquibase runs a change set in one", "set runInTransaction to false on the change set")
	}
	for _, e := range set.kids {
		if applies := suits(r.Catalog, r.get(e, "dbms")); applies != no {
			r.Nested(func() {
				if applies == perhaps {
					r.Unsure(builder.Undecided)
				}
				r.change(e)
			})
		}
	}
	r.checkRead(set.element)
}

// runs reports whether the change set may run, and makes the session unsure if it may as well not.
func (r *runner) runs() bool {
	set := r.set.element
	runs := suits(r.Catalog, r.get(set, "dbms"))
	for _, e := range append(slices.Clip(r.set.within), set) {
		if r.quoting = cmp.Or(r.get(e, "objectQuotingStrategy"), r.quoting); runs == no || r.is(e, "ignore") {
			return false
		}
		if e.hasContext() && !r.OnTrial() { // a trial asks what happens where it does run
			r.Unsure("the change set runs only in some contexts, or with some labels")
		}
		for _, conditions := range e.all("preConditions") {
			runs = min(runs, r.passes(conditions, e == set))
		}
	}
	if runs == perhaps {
		r.Unsure(builder.Undecided)
	}
	if r.get(set, "failOnError") == "false" && r.OnTrial() {
		r.Unsure("Liquibase goes on if the change set fails")
	}
	for _, modify := range set.all("modifySql") {
		if suits(r.Catalog, r.get(modify, "dbms")) != no && (r.OnTrial() || len(modify.all("append")) < len(modify.kids)) {
			r.Unsure("modifySql rewrites the SQL")
		}
	}
	return runs != no
}

// passes reports whether preconditions let the change set run. Those that would halt Liquibase are taken to have held in history.
func (r *runner) passes(conditions *element, own bool) truth {
	holds := r.holds(conditions)
	switch action := strings.ToUpper(r.get(conditions, "onFail")); {
	case action == "WARN":
	case action == "MARK_RAN" || action == "CONTINUE":
		return holds
	case holds == no && own:
		r.Reject(r.at(conditions), "set onFail to MARK_RAN if the change set is to be skipped", "the precondition does not hold, so Liquibase halts")
	case holds != yes && own:
		r.Unchecked("a precondition that halts Liquibase unless it holds", r.at(conditions))
	}
	return yes
}

func (r *runner) holds(e *element) truth {
	fault.Bound()
	all, some := yes, no
	for _, kid := range e.kids {
		holds := r.holds(kid)
		all, some = min(all, holds), max(some, holds)
	}
	table := r.table(e, "tableName")
	switch e.name {
	case "preConditions", "and":
		return all
	case "or":
		return some
	case "not":
		return yes - some
	case "dbms":
		return suits(r.Catalog, r.get(e, "type"))
	case "sqlCheck":
		r.optional = r.optional || strings.Contains(e.text, "pg_available_extensions") && r.get(e, "expectedResult") == "1"
	case "changeSetExecuted":
		return r.executed(e)
	case "tableExists", "precondition-table-exists", "precondition-view-exists":
		return r.exists(cmp.Or(table, eval.Hole), nil)
	case "viewExists":
		return r.exists(r.table(e, "viewName"), nil)
	case "columnExists":
		return r.exists(table, func(t *catalog.Table) bool { return t.Column(r.name(e, "columnName")) != nil })
	case "primaryKeyExists":
		name := r.name(e, "primaryKeyName")
		return r.exists(table, func(t *catalog.Table) bool {
			return t.PrimaryKey != nil && (table != "" || strings.EqualFold(t.PrimaryKeyName, name))
		})
	case "foreignKeyConstraintExists":
		name := r.name(e, "foreignKeyName")
		return r.exists(r.table(e, "foreignKeyTableName"), func(t *catalog.Table) bool {
			return slices.ContainsFunc(t.ForeignKeys, func(k *catalog.ForeignKey) bool { return strings.EqualFold(k.Name, name) })
		})
	case "indexExists", "uniqueConstraintExists":
		name, columns := r.name(e, "indexName")+r.name(e, "constraintName"), r.names(e, "columnNames")
		return r.exists(table, func(t *catalog.Table) bool {
			return slices.ContainsFunc(t.Indexes, func(i *catalog.Index) bool {
				return strings.EqualFold(i.Name, name) || name == "" && slices.Equal(i.Columns, columns)
			})
		})
	}
	return perhaps
}

// exists reports whether a table passes a test. Without a name, any table may.
func (r *runner) exists(table string, test func(*catalog.Table) bool) truth {
	if table == "" && test != nil {
		return truthOf(slices.ContainsFunc(r.Catalog.Tables, test))
	} else if has := r.Has(table, test); has.Kind == eval.Bool {
		return truthOf(has.Text == "true")
	}
	return perhaps
}

// executed reports whether a new database has run a change set by now.
func (r *runner) executed(e *element) (found truth) {
	for _, set := range r.set.history.sets[:slices.Index(r.set.history.sets, r.set)] {
		if set.attributes["id"] != r.get(e, "id") || set.attributes["author"] != r.get(e, "author") {
			continue
		}
		if found = max(found, suits(r.Catalog, set.attributes["dbms"])); set.hasContext() || len(set.all("preConditions")) > 0 {
			return perhaps
		}
	}
	return found
}

// checkRead reports the attributes and elements of a change set that no rule has looked at.
func (r *runner) checkRead(e *element) {
	fault.Bound()
	harmless := r.Description().Harmless
	for _, name := range slices.Sorted(maps.Keys(e.attributes)) {
		if !slices.Contains(r.read[e], name) && !harmless.Has(name) {
			r.Unchecked("the attribute "+name+" of "+e.name, r.at(e))
		}
	}
	for _, kid := range e.kids {
		switch {
		case harmless.Has(kid.name) || kid.name == "preConditions" || kid.name == "modifySql" || suits(r.Catalog, kid.attributes["dbms"]) == no:
		case r.read[kid] == nil:
			r.Unchecked(kid.name+" in "+e.name, r.at(kid))
		default:
			r.checkRead(kid)
		}
	}
}
