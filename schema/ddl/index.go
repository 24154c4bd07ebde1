package ddl

import (
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

func (r *run) createIndex(in, modifiers cursor) {
	in.Take("concurrently")
	k := &constraint{kind: index, optional: in.Take("if", "not", "exists")}
	if !in.Starts("on") {
		k.name = r.word(&in)
	}
	in.Until("on")
	in.Take("on")
	in.Take("only")
	t := r.table(r.name(&in), false)
	if t == nil {
		return
	}
	k.method = r.method(in.Until("("))
	r.indexed(k, &in)
	if k.optional && (r.d == catalog.SQLite && r.indexOwner(catalog.Name{Name: k.name}) != nil || r.d == catalog.MySQL && t.Index(k.name) != nil) {
		return // before the server looks at the columns
	}
	for i, part := range k.columns { // PostgreSQL takes ((name)) for the plain column
		if in := cursor(sqltext.Tokens(r.d, part)); r.d == catalog.Postgres && len(in) == 3 && in.Starts("(") && in[1].IsName() && t.Column(in[1].Name(r.d)) != nil {
			k.columns[i] = in[1].Name(r.d)
		}
	}
	r.doubtQuoted(t, k.columns)
	if k.columns = r.columns(t, k.columns); modifiers.Has("fulltext", "spatial") {
		k.method = strings.ToLower(modifiers[modifiers.Find("fulltext", "spatial")].Text)
	}
	if old := t.Index(k.name); old != nil && modifiers.Has("replace") {
		t.Indexes = without(t.Indexes, is(old))
	}
	name := catalog.Name{Schema: t.Schema, Name: k.name}
	if r.isTaken(t, k) || k.name != "" && r.d != catalog.MySQL && (r.indexOwner(name) != nil || r.c.Sequence(name) != nil || r.c.Table(name) != nil) {
		if !k.optional {
			r.refuseOn(t, DuplicateObject, "an index named %s exists already", k.name)
		}
		return
	}
	in.Until("where")
	in.Next()
	r.addIndex(t, &catalog.Index{
		Name: r.nameFor(t, k), Columns: k.columns, Unique: modifiers.Has("unique"), Where: in.String(),
		Prefixed: k.prefixed, Method: k.method, Include: k.include, Classes: k.classes, Sorted: k.sorted, At: r.effect.At,
	})
}

// method reads PostgreSQL's USING, which is empty for a B-tree.
func (r *run) method(in cursor) string {
	if r.d != catalog.Postgres || !in.Take("using") || in.At(0).Name(r.d) == "btree" {
		return ""
	}
	return in.At(0).Name(r.d)
}

func (r *run) dropIndexes(in cursor, optional bool) {
	for _, item := range in.List() {
		name := r.name(&item)
		t := r.indexOwner(name)
		if item.Take("on") {
			if t = r.table(r.name(&item), false); t == nil {
				return
			}
		}
		var lost []string
		if t != nil && t.Index(name.Name) != nil && t.Index(name.Name).Unique {
			lost = t.Index(name.Name).Columns
		}
		switch {
		case t != nil && r.d == catalog.MySQL && strings.EqualFold(name.Name, "primary"):
			t.PrimaryKey, t.PrimaryKeyName = nil, ""
		case t == nil || t.Index(name.Name) == nil && t.PrimaryKeyName != name.Name:
			r.missingObject("index", name.Name, optional)
			continue
		case r.d != catalog.MySQL && !r.generated && (t.Index(name.Name) == nil || t.Index(name.Name).Constraint):
			r.refuseOn(t, DependentObject, "the index %s belongs to a constraint of %s; drop that instead", name.Name, t)
		}
		t.Indexes = without(t.Indexes, is(t.Index(name.Name)))
		r.touch(t)
		r.checkKeys(t, lost)
		r.checkTable(t)
	}
}

// missingObject refuses a statement about something that the catalog lacks, if that proves it absent.
func (r *run) missingObject(kind, name string, optional bool) {
	if optional || r.Unordered {
		return
	}
	if r.refuse(UnknownObject, "the %s %s does not exist", kind, name); (len(r.c.Doubts) > 0 || r.c.ObjectDoubt != nil) && r.unsure == "" {
		r.unsure = "the " + kind + " " + name + " is not known, but a step that is not understood may have made it"
	}
}

func (r *run) alterIndex(in cursor) {
	optional := in.Take("if", "exists")
	name := r.name(&in)
	if !in.Take("rename", "to") {
		return
	}
	if s := r.sequence(name); s != nil { // PostgreSQL renames a sequence by ALTER INDEX too
		r.renameSequence(s, catalog.Name{Schema: s.Schema, Name: r.word(&in)})
		return
	}
	if t := r.find(name); t != nil && r.d == catalog.Postgres { // and a table or a view
		r.renameTable(t, catalog.Name{Schema: t.Schema, Name: r.word(&in)})
		return
	}
	if !r.isIndexOrSequence(name) {
		r.missingObject("index", name.Name, optional)
	}
	r.renameIndex(r.indexOwner(name), name.Name, r.word(&in))
}

func (r *run) isIndexOrSequence(name catalog.Name) bool {
	return r.indexOwner(name) != nil || r.sequence(name) != nil || strings.HasSuffix(strings.TrimRight(name.Name, "0123456789"), "_seq")
}
