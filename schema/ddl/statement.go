package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// The bounds on what blocks, routines and included files may run, for one script.
const (
	mostNestedStatements = 100_000
	deepestNesting       = 24
	deepestParentheses   = 200
)

type cursor = sqltext.Cursor

// origin is where statements come from.
type origin struct {
	place     func(offset int) catalog.Place
	generated bool
	bound     bool
	// unsure says why they may not run, if they may not.
	unsure string
	// nested is set inside a block or a routine, whose variables may look like columns.
	nested bool
}

// run is the applying of one statement.
type run struct {
	*Session
	origin
	c      *catalog.Catalog
	d      catalog.Dialect
	effect Effect
	// touched names the tables that the statement changed, or meant to.
	touched []string
	// unclear says what in it was not understood.
	unclear string
	cascade bool
	// taken holds the dependents that CASCADE has dropped.
	taken map[string]bool
}

func (s *Session) execute(statement sqltext.Statement, from origin) {
	fault.Bound()
	r := &run{Session: s, origin: from, c: s.Catalog, d: s.Catalog.Dialect}
	r.effect = Effect{Text: statement.Text, At: from.place(statement.Pos), Generated: from.generated, Bound: from.bound, Unsure: from.unsure}
	in := cursor(statement.Tokens)
	defines := in.At(0).Is("create", "alter", "drop", "rename", "truncate") || in.At(0).Is("select") && r.d == catalog.Postgres && in.Has("into") && !r.nested
	if !s.Trusting {
		r.effect.Tokens, r.effect.Setting = in, r.setting()
	}
	switch {
	case statement.Client:
		r.include(statement.Text)
	case in[len(in)-1].Open:
		r.refuse(SyntaxError, "a quote is never closed")
		r.unclear = "a quote is never closed"
	case statement.Cut && in.At(0).Is("insert", "replace") && s.Trusting: // rows that are already there
	case statement.Cut || sqltext.Depth(in) > deepestParentheses:
		r.unclear = "the statement is too large to read"
	case defines && !balanced(in):
		r.refuse(SyntaxError, "the parentheses do not match")
		r.unclear = "the parentheses do not match"
	case !r.wellFormed(statement, defines) && !s.Trusting:
	case defines:
		if !s.Trusting {
			r.effect.Before = r.c.Clone()
		}
		if r.define(in); r.d == catalog.SQLite {
			r.mendViews()
		}
	default:
		r.perform(in)
	}
	r.noteRoles(in)
	r.noteRows(in)
	r.finish()
}

// finish undoes a refused statement, or doubts what an uncertain one touched, and reports it.
func (r *run) finish() {
	e := &r.effect
	doubt := catalog.Doubt{At: e.At, Tables: r.touched}
	switch {
	case r.unclear != "" && (e.Refusal == nil || r.Trusting || e.Refusal.Code != SyntaxError):
		e.Refusal = nil
		suspect, isDDL := Suspect(r.c, e.Text, "", e.At)
		if isDDL || len(r.touched) > 0 || !r.Trusting {
			doubt.Reason, doubt.AnyTable, doubt.Tables = r.unclear, suspect.AnyTable, append(suspect.Tables, r.touched...)
		}
	case e.Refusal != nil && r.unsure != "":
		doubt.Reason, e.Refusal = r.unsure, nil
	case e.Refusal != nil && !r.Trusting:
		if e.Changes = nil; e.Before != nil {
			*r.c = *e.Before
		}
	case e.Refusal != nil:
		doubt.Reason = fmt.Sprintf("%s would refuse this statement: %s", r.d.Title(), e.Refusal.Message)
	case len(r.touched) > 0:
		doubt.Reason = r.unsure
	}
	if doubt.Reason != "" {
		slices.Sort(doubt.Tables)
		doubt.Tables = slices.Compact(doubt.Tables)
		r.c.AddDoubt(doubt)
		e.Doubt = &doubt
	}
	r.finishObjects()
	if r.uncommitted != nil {
		r.uncommitted = append(r.uncommitted, r.touched...)
	}
	r.refused = cmp.Or(r.refused, e.Refusal)
	r.observe(*e)
}

func (r *run) define(in cursor) {
	verb := in.Next()
	modifiers := skipModifiers(&in)
	if r.d == catalog.Postgres && verb.Is("drop", "truncate") {
		r.cascade = in.Has("cascade")
	}
	switch {
	case verb.Is("select"):
		r.selectInto(verb, in)
	case verb.Is("truncate"):
		r.truncate(in)
	case verb.Is("rename"):
		if in.TakeAny("table", "tables") {
			r.renameTables(in)
		}
	case verb.Is("create"):
		r.create(in, modifiers)
	case verb.Is("alter"):
		r.alter(in, modifiers)
	default:
		r.drop(in)
	}
}

func (r *run) create(in, modifiers cursor) {
	switch object := in.Next(); {
	case object.Is("table"):
		r.createTable(in, modifiers)
	case object.Is("view"):
		r.createView(in, modifiers, modifiers.Has("replace"))
	case object.Is("index"):
		r.createIndex(in, modifiers)
	case object.Is("type"):
		r.createType(in)
	case object.Is("domain"):
		r.createDomain(in)
	case object.Is("trigger"):
		r.createTrigger(in, modifiers.Has("replace"))
	case object.Is("rule"):
		r.createRule(in)
	case object.Is("function", "procedure"):
		r.createRoutine(in)
		r.declareFunction(in, strings.ToLower(object.Text), modifiers.Has("replace"))
	case object.Is("aggregate") && r.d == catalog.Postgres:
		r.declareFunction(in, "aggregate", modifiers.Has("replace"))
	case object.Is("extension"):
		r.createExtension(in)
	case object.Is("sequence"):
		r.createSequence(in, modifiers)
	case object.Is("policy"):
		r.createPolicy(in)
	case object.Is("cast"):
		r.createCast(in)
	case object.Is("schema") && r.d == catalog.Postgres:
		r.createSchema(in)
	default:
		r.otherObject(object)
		r.noteObject(strings.ToLower(object.Text), in, true)
	}
}

func (r *run) alter(in, modifiers cursor) {
	switch object := in.Next(); {
	case object.Is("view") && r.d == catalog.MySQL:
		r.createView(in, modifiers, true)
	case object.Is("table", "view"):
		r.alterTable(in)
	case object.Is("index"):
		r.alterIndex(in)
	case object.Is("type"):
		r.alterType(in)
	case object.Is("domain"):
		r.alterDomain(in)
	case object.Is("trigger"):
		r.renameTrigger(in)
	case object.Is("function", "procedure", "routine", "aggregate"):
		r.alterFunction(in)
	case object.Is("extension"):
		r.alterExtension(in)
	case object.Is("sequence"):
		in.Take("if", "exists")
		s := r.sequence(r.name(&in))
		r.alterSequence(s, in)
	case object.Is("policy"):
		r.alterPolicy(in)
	case object.Is("schema") && in.At(1).Is("rename"):
		r.renameSchema(in.At(0).Name(r.d), in.At(3).Name(r.d))
	default:
		r.otherObject(object)
	}
}

func (r *run) drop(in cursor) {
	object := in.Next()
	in.Take("concurrently")
	optional := in.Take("if", "exists")
	switch {
	case object.Is("table", "tables", "view"):
		r.dropTables(in, object.Is("view"), optional)
	case object.Is("index"):
		r.dropIndexes(in, optional)
	case object.Is("type", "domain"):
		r.dropTypes(in, optional)
	case object.Is("trigger", "rule"):
		r.dropTrigger(in, optional)
	case object.Is("function", "procedure", "routine", "aggregate"):
		r.dropFunctions(in, strings.ToLower(object.Text))
	case object.Is("policy"):
		if t, p := r.policy(&in, optional); p != nil {
			t.Policies = without(t.Policies, is(p))
		}
	case object.Is("cast"):
		k, _ := r.cast(&in)
		r.c.Casts = without(r.c.Casts, is(k))
	case object.Is("extension"):
		r.dropExtensions(in)
	case object.Is("sequence"):
		r.dropSequences(in)
	case object.Is("schema") && r.d == catalog.Postgres:
		r.dropSchemas(in)
	case object.Is("owned", "schema", "database") && len(r.c.Tables) > 0:
		r.unclear, r.touched = "it is not known which tables this drops", r.c.Names()
	default:
		r.otherObject(object)
		r.noteObject(strings.ToLower(object.Text), in, false)
	}
}

// otherObject passes over the kinds of object that make no difference to a table's shape.
func (r *run) otherObject(object sqltext.Token) {
	const kinds = " access aggregate cast collation conversion database default event extension foreign function group language large logfile " +
		"operator owned package policy procedural procedure publication resource role routine rule schema sequence server statistics " +
		"subscription system tablespace text transform trusted user "
	if !strings.Contains(kinds, " "+strings.ToLower(object.Text)+" ") {
		r.refuse(SyntaxError, "%q is no kind of object", object.Text)
	}
}

// refuse notes why the database would refuse the statement. The first reason is kept.
func (r *run) refuse(code Code, format string, args ...any) {
	r.effect.Refusal = cmp.Or(r.effect.Refusal, &Refusal{Code: code, Message: fmt.Sprintf(format, args...)})
}

// stumble notes that the statement is not understood from these tokens on.
func (r *run) stumble(in cursor) {
	const shown = 4
	if len(in) == 0 {
		r.unclear = cmp.Or(r.unclear, "the statement ends too soon to be understood")
	}
	r.unclear = cmp.Or(r.unclear, fmt.Sprintf("the statement is not understood at %q", in[:min(len(in), shown)].String()))
}

// end checks that nothing is left to read.
func (r *run) end(in cursor) {
	if len(in) > 0 {
		r.stumble(in)
	}
}

// at returns the place of the next token.
func (r *run) at(in cursor) catalog.Place {
	if len(in) == 0 {
		return r.effect.At
	}
	return r.place(in[0].Pos)
}

// record notes a change to a table.
func (r *run) record(t *catalog.Table, change catalog.Change) {
	if r.isTemporary(t) {
		return
	}
	change.Table, change.At = t.Name, cmp.Or(change.At, r.effect.At)
	r.effect.Changes = append(r.effect.Changes, change)
	r.touch(t)
	switch change.Action {
	case catalog.DropTable, catalog.RenameTable, catalog.DropColumn, catalog.RenameColumn:
		change.Before, change.After = nil, nil
		r.c.History = append(r.c.History, change)
	}
}

func (r *run) touch(t *catalog.Table) {
	if !r.isTemporary(t) {
		t.Changed, r.touched = r.effect.At, append(r.touched, t.String())
	}
}
