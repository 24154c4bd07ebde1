package ddl

import (
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// This file keeps what only SQLite has: its pragmas, and the text of views and triggers, which it rewrites on a rename.

// pragma notes the settings that change what later statements do. SQLite ignores foreign_keys in a transaction.
func (r *run) pragma(in cursor) {
	if in.At(1).Is(".") {
		in = in[2:]
	}
	name := strings.ToLower(in.Next().Value())
	if !in.TakeAny("=", "(") || name == "foreign_keys" && r.transaction != nil {
		return
	}
	pragmas := map[string]bool{}
	maps.Copy(pragmas, r.pragmas)
	pragmas[name] = slices.Contains([]string{"1", "on", "true", "yes"}, strings.ToLower(in.At(0).Value()))
	r.pragmas = pragmas
}

// rewrite passes each token of SQLite's views and triggers to a function, with the table that a trigger is on.
// That returns the name to put there, or ""; and whether it could tell.
func (r *run) rewrite(name string, edit func(on *catalog.Table, in cursor, i int) (with string, sure bool)) {
	each := func(on *catalog.Table, text *string, outdated *bool) {
		*text = sqltext.Respell(r.d, *text, func(in cursor, i int) string {
			if !in[i].IsName() || !r.d.SameColumn(in[i].Value(), name) {
				return in[i].Text
			}
			with, sure := edit(on, in, i)
			if *outdated = *outdated || !sure; with == "" {
				return in[i].Text
			}
			return r.d.Quote(with)
		})
	}
	for _, t := range slices.Concat(r.c.Tables, r.temporary) {
		if t.View != nil {
			each(nil, &t.View.Query, &t.View.Outdated)
		}
		for i := range t.Triggers {
			each(t, &t.Triggers[i].Body, &t.Triggers[i].Outdated)
		}
	}
}

// rewriteTable gives a table its new name in the views and triggers.
func (r *run) rewriteTable(old, name string) {
	r.rewrite(old, func(_ *catalog.Table, in cursor, i int) (string, bool) {
		switch before := in.At(i - 1); {
		case in.At(i + 1).Is("."), before.Is("from", "join", "into", "update"), in.At(i-2).Is("or", "main"):
			return name, true
		case before.Is(",") && !slices.ContainsFunc(r.c.Tables, func(t *catalog.Table) bool { return t.Column(old) != nil }):
			return name, true
		default:
			return "", !before.Is(",", "as")
		}
	})
}

// rewriteColumn gives a column its new name in the views and triggers.
func (r *run) rewriteColumn(t *catalog.Table, old, name string) {
	for i := range t.Triggers {
		t.Triggers[i].Columns = replaced(t.Triggers[i].Columns, old, name)
	}
	r.rewrite(old, func(on *catalog.Table, in cursor, i int) (string, bool) {
		var owners []*catalog.Table
		switch qualifier := in.At(i - 2); {
		case in.At(i+1).Is("(", ".") || in.At(i-1).Is("as", "from", "join", "into"):
			return "", true
		case in.At(i-1).Is(".") && on != nil && qualifier.Is("new", "old"):
			owners = []*catalog.Table{on}
		case in.At(i-1).Is(".") && len(r.ownersIn(in, old, qualifier.Value())) > 0:
			owners = r.ownersIn(in, old, qualifier.Value())
		default:
			owners = r.ownersIn(statementAround(in, i), old, "")
		}
		if len(owners) == 1 && owners[0] == t {
			return name, true
		}
		return "", !slices.ContainsFunc(owners, func(owner *catalog.Table) bool { return owner == t || owner.View != nil })
	})
}

// ownersIn returns the tables in some SQL that have a column, or had it until now. With a label, only those that go by it count.
func (r *run) ownersIn(in cursor, column, label string) (owners []*catalog.Table) {
	for i, token := range in {
		t := r.find(catalog.Name{Name: token.Value()})
		if t == nil || !token.IsName() || t.Column(column) == nil || slices.Contains(owners, t) {
			continue
		}
		alias := in[i+1:]
		if alias.Take("as"); label == "" || r.d.SameTable(label, token.Value()) || r.d.SameTable(label, alias.At(0).Value()) {
			owners = append(owners, t)
		}
	}
	return owners
}

// statementAround returns the statement of a trigger's body that holds a token.
func statementAround(in cursor, i int) cursor {
	from, to := i, i
	for from > 0 && !in[from-1].Is(";") {
		from--
	}
	for to < len(in) && !in[to].Is(";") {
		to++
	}
	return in[from:to]
}

// mendViews takes the doubt from SQLite's views that read a table which was gone, now that all they read is there again.
func (r *run) mendViews() {
	for _, t := range r.c.Tables {
		if v := t.View; v != nil && v.Broken && r.c.MayHave(t.Name) == nil &&
			!slices.ContainsFunc(v.Tables, func(name catalog.Name) bool { return r.c.Table(name) == nil }) &&
			!slices.ContainsFunc(v.Uses, func(ref catalog.ColumnRef) bool {
				return r.c.Table(ref.Table) == nil || r.c.Table(ref.Table).Column(ref.Column) == nil
			}) {
			v.Broken, t.Doubt = false, nil
		}
	}
}

// doubtQuoted doubts an index on a name in double quotes that is no column, which some builds of SQLite take for a string.
func (r *run) doubtQuoted(t *catalog.Table, columns []string) {
	for _, name := range columns {
		if r.d == catalog.SQLite && !r.generated && t.Column(name) == nil && strings.Contains(r.effect.Text, r.d.Quote(name)) {
			r.unsure = t.String() + " has no column " + name + ", and SQLite may index the string instead"
		}
	}
}

// noteClauses keeps what SQLite's CREATE TABLE says of the table as a whole.
func noteClauses(t *catalog.Table, elements cursor) {
	for i, token := range elements {
		t.Sequenced = t.Sequenced || token.Is("autoincrement")
		t.Resolves = t.Resolves || elements[i:].Starts("on", "conflict") && elements.At(i+2).Is("ignore", "replace")
	}
}
