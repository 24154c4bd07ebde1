package ddl

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
)

func (r *run) createTrigger(in cursor, replace bool) {
	optional := in.Take("if", "not", "exists")
	trigger := catalog.Trigger{Name: r.word(&in), Timing: "before", At: r.effect.At}
	head := in.Until("on")
	for i, t := range head {
		if t.IsName() && head.At(i-1).Is("of", ",") && !head.At(i-2).Is("instead") {
			trigger.Columns = append(trigger.Columns, t.Name(r.d))
		}
		if word := strings.ToLower(t.Text); t.Is("after", "instead") {
			trigger.Timing = word
		} else if t.Is("insert", "update", "delete", "truncate") {
			trigger.Events = append(trigger.Events, word)
		}
	}
	in.Take("on")
	t := r.table(r.name(&in), r.Unordered)
	perRow := in.Has("row")
	if in.Take("for", "each", "row"); r.d != catalog.Postgres {
		trigger.Body = in.String()
	} else if clauses := in.Until("execute"); len(in) > 2 {
		trigger.Statement, in = !perRow, in[2:]
		if clauses.Until("when"); clauses.Take("when") {
			condition, _ := clauses.Group()
			trigger.When = condition.String()
		}
		trigger.Function = r.word(&in)
		trigger.Body = r.routines[trigger.Function].text()
	}
	r.addTrigger(t, trigger, replace, optional)
}

// createRule keeps a rule that takes a write's place as a trigger whose body is not known.
func (r *run) createRule(in cursor) {
	name := r.word(&in)
	in.Take("as", "on")
	event := strings.ToLower(in.Next().Text)
	in.Take("to")
	trigger := catalog.Trigger{Name: name, Timing: "after", Events: []string{event}, At: r.effect.At}
	if in.Has("instead") {
		trigger.Timing = "instead"
	}
	r.addTrigger(r.table(r.name(&in), false), trigger, true, false)
}

func (r *run) addTrigger(t *catalog.Table, trigger catalog.Trigger, replace, optional bool) {
	if t == nil {
		return
	}
	if r.triggerIndex(t, trigger.Name) >= 0 && !replace {
		if !optional {
			r.refuseOn(t, DuplicateObject, "the trigger %s exists already", trigger.Name)
		}
		return
	}
	t.Triggers = append(without(t.Triggers, func(old catalog.Trigger) bool { return old.Name == trigger.Name }), trigger)
	r.touch(t)
}

func (r *run) triggerIndex(t *catalog.Table, name string) int {
	return slices.IndexFunc(t.Triggers, func(trigger catalog.Trigger) bool { return r.d.SameColumn(trigger.Name, name) })
}

func (r *run) dropTrigger(in cursor, optional bool) {
	name, tables := r.word(&in), r.c.Tables
	if in.Take("on") {
		t := r.table(r.name(&in), optional)
		if tables = []*catalog.Table{t}; t == nil {
			return
		}
	}
	for _, t := range tables {
		if at := r.triggerIndex(t, name); at >= 0 {
			t.Triggers = slices.Delete(t.Triggers, at, at+1)
			r.touch(t)
			return
		}
	}
	r.missingObject("trigger", name, optional)
}

func (r *run) renameTrigger(in cursor) {
	old := r.word(&in)
	in.Take("on")
	if t := r.table(r.name(&in), false); t != nil && r.triggerIndex(t, old) >= 0 && in.Take("rename", "to") {
		t.Triggers[r.triggerIndex(t, old)].Name = r.word(&in)
	}
}
