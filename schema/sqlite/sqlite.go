// Package sqlite judges a statement by SQLite's rules. It builds empty tables from the catalog in a private database in
// memory, and has the linked SQLite compile the statement there. What SQLite checks only while a statement runs, and
// what older versions lack, has rules of its own.
//
// It imports schema/catalog, proof and sqltext. The statement is never run: only the SQL that this package writes is.
package sqlite

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

type cursor = sqltext.Cursor

func tokens(text string) cursor { return sqltext.Tokens(catalog.SQLite, text) }

// judge is the trial of one statement.
type judge struct{ *proof.Trial }

// Judge is SQLite's judge. SQLite gives no syntax tree, so the tree has one field: the kind of statement.
func Judge(t *proof.Trial) *proof.Node {
	j, kind := judge{t}, kindOf(t.Tokens)
	tree := proof.FromStructs(statement{kind}, func(any) (string, bool) { return "", false })
	switch tree.OneOf("Kind", "select", "values", "insert", "replace", "update", "delete", "with", "create table", "create index", "create view",
		"create trigger", "alter table", "drop table", "drop index", "drop view", "drop trigger", "pragma", "begin", "commit", "end", "rollback",
		"savepoint", "release", "vacuum", "analyze", "reindex") {
	case "select", "values", "insert", "replace", "update", "delete", "with":
		j.data()
	case "create table", "create index", "create view", "create trigger":
		j.create(kind)
	case "alter table":
		j.alter()
	case "drop table", "drop index", "drop view", "drop trigger":
		j.drop(kind)
	case "pragma":
		j.pragma()
	case "begin", "commit", "end", "rollback", "savepoint", "release", "vacuum":
		j.transaction()
	default:
		j.compiles(nil)
	}
	if !j.refused() && !t.Generated {
		j.newForms()
	}
	return tree
}

type statement struct{ Kind string }

// kindOf returns a statement's verb, with the kind of object for a definition.
func kindOf(in cursor) string {
	verb := in.Next()
	if !verb.Is("create", "alter", "drop") {
		return strings.ToLower(verb.Text)
	}
	in.TakeAny("temp", "temporary", "unique", "virtual")
	return strings.ToLower(verb.Text + " " + in.At(0).Text)
}

func (j judge) refused() bool {
	return slices.ContainsFunc(j.Findings, func(f *proof.Finding) bool { return f.Severity == proof.Error })
}

// compiles has SQLite compile the statement against the catalog that it meets, and reports what is wrong.
// If nothing is, it calls then while the replica is still open.
func (j judge) compiles(then func(*replica, *reach)) {
	r := j.replicate(j.Before, "")
	defer r.close()
	reached, problem := r.compile(bound(j.Text))
	if problem != "" {
		j.report(r, problem)
		return
	}
	for _, name := range reached.functions {
		j.function(r, name)
	}
	if then != nil {
		then(r, reached)
	}
}

// bound puts SQLite's own placeholder for those of Python's drivers.
func bound(text string) string {
	return sqltext.Respell(catalog.SQLite, text, func(in cursor, i int) string {
		if in[i].Kind == sqltext.Param && in[i].Text[0] == '%' {
			return "?"
		}
		return in[i].Text
	})
}

// target reads the name of a table, which may follow that of its database.
func target(in *cursor) string {
	if in.At(1).Is(".") {
		*in = (*in)[2:]
	}
	return in.Next().Value()
}

// mentions reports whether a token spells the name.
func mentions(in cursor, name string) bool {
	return slices.ContainsFunc(in, func(t sqltext.Token) bool { return strings.EqualFold(t.Value(), name) })
}
