package sqlite

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

func (j judge) create(kind string) {
	j.compiles(func(r *replica, _ *reach) {
		switch in := j.Tokens; {
		case in.At(1).Is("virtual"):
			in.Until("table")
			in.Next()
			in.Take("if", "not", "exists")
			j.afterwards(target(&in))
		case kind == "create index":
			j.named(r)
			j.clock()
		case kind == "create table" && in.Has("as"):
			j.named(r)
			j.literals()
		case kind == "create view" || kind == "create trigger":
			j.body(kind, r)
		}
	})
}

// clock finds the time of day in an index, which SQLite refuses only when it computes a row's entry.
func (j judge) clock() {
	if slices.ContainsFunc(j.Tokens, func(t sqltext.Token) bool {
		return t.Kind == sqltext.String && slices.Contains([]string{"now", "localtime", "utc"}, strings.ToLower(t.Value()))
	}) {
		j.Doubt(ddl.InvalidDefinition, "an index cannot depend on the clock or the time zone, and SQLite fails at the first row if it does")
	}
}

// body warns of a view or trigger that names what is not there. SQLite takes it, and fails when it is used.
func (j judge) body(kind string, before *replica) {
	after := j.replicate(j.After, "")
	defer after.close()
	if kind == "create view" { // reading the one view is much quicker than testing all those under it
		in := j.Tokens[j.Tokens.Find("view")+1:]
		in.Take("if", "not", "exists")
		if _, problem := after.compile("SELECT * FROM " + quote(target(&in))); problem == "" {
			return
		}
	}
	if problem := after.testSchema(); problem != "" && after.doubt() == nil && before.testSchema() == "" {
		j.Warn(ddl.DependentObject, "SQLite takes this %s, but cannot use it as things stand: %s", strings.TrimPrefix(kind, "create "), problem)
	}
}

// afterwards builds a table as the statement leaves it, and reports what SQLite has against that.
func (j judge) afterwards(name string) {
	t := j.After.Table(catalog.Name{Name: name})
	if t == nil {
		j.Doubt(proof.NotUnderstood, "what the statement makes of the temporary table %s is not checked", name)
		return
	}
	r := j.replicate(catalog.New(catalog.SQLite), "")
	defer r.close()
	if t.Doubt != nil {
		r.inexact[name] = t.Doubt.Reason
	}
	if problem := r.run(tableSQL(t, false)); problem != "" {
		j.report(r, problem)
	}
}

func (j judge) drop(kind string) {
	if j.Generated && kind == "drop index" { // it may stand for a rebuild without a unique constraint
		return
	}
	j.compiles(nil)
}

func (j judge) alter() {
	in := j.Tokens[2:]
	name := target(&in)
	switch verb := in.Next(); {
	case j.Generated && !verb.Is("rename"):
		j.rebuilt(name, verb.Is("add") && !in.At(0).Is("constraint", "primary", "unique", "foreign", "check"))
	case verb.Is("alter"), verb.Is("add", "drop") && in.At(0).Is("constraint", "check"):
		j.compiles(func(*replica, *reach) { j.newAlteration() })
	case verb.Is("add"):
		j.compiles(func(r *replica, _ *reach) {
			j.named(r)
			j.afterwards(name)
			j.addedKey(in)
		})
	case verb.Is("rename"):
		j.compiles(func(r *replica, _ *reach) {
			j.named(r)
			j.tested(r)
		})
	default:
		in.Take("column")
		j.compiles(func(r *replica, _ *reach) {
			if j.named(r); j.tested(r) {
				j.dropped(in.At(0).Value())
			}
		})
	}
}

// dropped tests the views and triggers without a column. Older releases take its name in double quotes for a string.
func (j judge) dropped(column string) {
	plain, strict := j.replicate(j.After, ""), j.replicate(j.After, column)
	defer plain.close()
	defer strict.close()
	if j.tested(plain) {
		if problem := strict.testSchema(); problem != "" {
			j.Doubt(proof.ServerDependent, "newer releases of SQLite refuse the statement: %s", problem)
		}
	}
}

// newAlteration reports the forms of ALTER TABLE that change a constraint.
func (j judge) newAlteration() {
	const since, form = "3.53", "changing a constraint by ALTER TABLE"
	if v := j.Before.Version; v != "" && v.Before(since) {
		j.Refuse(proof.SyntaxError, "%s needs SQLite %s, and the server is %s", form, since, v).Suggest(rebuild)
	} else {
		j.Doubt(proof.ServerDependent, "%s needs SQLite %s, and its rules are not checked", form, since).Suggest(rebuild)
	}
}

// addedKey warns of a new column that refers to another table and has a default.
func (j judge) addedKey(in cursor) {
	if enforced, known := j.Pragmas["foreign_keys"]; (enforced || !known) && in.Has("references") && in.Has("default") && !in.At(in.Find("default")+1).Is("null") {
		j.Warn(proof.DependsOnRows, "where foreign keys are enforced, SQLite adds a REFERENCES column with a default only to an empty table").Suggest("leave out the default")
	}
}

// tested applies the test of all views and triggers that SQLite makes for a rename or a dropped column.
func (j judge) tested(r *replica) (passed bool) {
	if j.Pragmas["legacy_alter_table"] {
		if !j.Tokens.At(len(j.Tokens)-3).Is("rename") && r.testSchema() != "" {
			j.Doubt(proof.NotUnderstood, "with legacy_alter_table, it is not known whether a broken view or trigger stops this")
		}
		return true
	}
	problem := r.testSchema()
	switch {
	case problem != "" && j.Generated:
		j.Doubt(ddl.DependentObject, "unless the framework sets legacy_alter_table, SQLite refuses the rename: %s", problem)
	case problem != "":
		j.report(r, problem)
	}
	return problem == ""
}

// rebuilt judges a change for which a framework makes the table anew, and renames that to the old name.
func (j judge) rebuilt(name string, addsColumn bool) {
	if j.afterwards(name); addsColumn {
		return
	}
	for _, t := range j.Before.Tables {
		reads := t.View != nil && mentions(tokens(t.View.Query), name)
		if reads || !strings.EqualFold(t.Name.Name, name) && slices.ContainsFunc(t.Triggers, func(trigger catalog.Trigger) bool { return mentions(tokens(trigger.Body), name) }) {
			j.Doubt(ddl.DependentObject, "%s, or a trigger on it, names %s, which stops SQLite from rebuilding that table", t, name).
				Suggest("drop the view or trigger first, and create it again afterwards")
		}
	}
}
