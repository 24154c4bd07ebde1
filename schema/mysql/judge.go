// Package mysql holds the rules by which MySQL and MariaDB refuse a statement, in their default SQL modes.
//
// A plain query or write is read by a small grammar (xwb1989/sqlparser), and all else by a fuller one (sqlc-dev/marino).
// Both take more than the servers do, so a form passes only where a rule has read it. A statement is tried once for each
// server that the project may run on, and is an error only if all of them refuse it.
// It imports schema/proof, catalog, ddl and sqltext.
package mysql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-dev/marino/types"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// Checker checks the names and the values of a query or a write. Package check has those rules for every dialect.
type Checker func(*catalog.Catalog, ddl.Setting, sqltext.Statement) []*proof.Finding

type node = proof.Node

// judge tries one statement on one server.
type judge struct {
	*proof.Trial
	server
	checker Checker
	// types holds the statement's data types. The tree has the index of each.
	types []*types.FieldType
	// names holds the statement's identifiers, in lower case.
	names map[string]bool
	// optional is set by MariaDB's IF EXISTS or IF NOT EXISTS on a part of a table.
	optional bool
	// returning is the list after MariaDB's RETURNING.
	returning sqltext.Cursor
	// routine is nil outside the body of a trigger, function or procedure.
	routine *routine
	// changed holds the tables that are being written, and strict is set in a write without IGNORE.
	changed []string
	strict  bool
	// siblings holds the labels of the tables beside a derived table, which it cannot read.
	siblings []string
}

// Judge returns the judge of MySQL and MariaDB.
func Judge(checker Checker) proof.Judge {
	return onEachServer(func(j *judge) *node {
		j.checker = checker
		tree := j.plain()
		if tree == nil {
			tree = j.parse(j.Tokens)
			j.statement(tree)
		}
		return tree
	})
}

// Syntax is a judge of syntax alone, for a statement whose effect on the catalog is not known.
func Syntax(t *proof.Trial) *proof.Node {
	return onEachServer(func(j *judge) *node {
		tree := j.parse(j.Tokens)
		tree.AcceptAll()
		return tree
	})(t)
}

func onEachServer(rules func(*judge) *node) proof.Judge {
	return func(t *proof.Trial) *node {
		var refusals, others proof.Findings
		var refusers []string
		all := serversOf(t.Before)
		for _, s := range all {
			trial, before := *t, *t.Before
			before.MariaDB, before.MySQL = s.maria, !s.maria
			trial.Before, trial.Findings = &before, nil
			found := trial.Run(func(t *proof.Trial) *node { return rules(&judge{Trial: t, server: s, names: map[string]bool{}}) })
			if slices.ContainsFunc(found, isError) {
				refusers = append(refusers, s.title)
			}
			for _, f := range found {
				if isError(f) {
					refusals.Add(f)
				} else {
					others.Add(f)
				}
			}
		}
		if len(refusers) == len(all) {
			t.Findings = refusals
			return new(node)
		}
		for _, f := range refusals {
			f.Code, f.Severity, f.Message = proof.ServerDependent, proof.Unsure, fmt.Sprintf("on %s: %s", strings.Join(refusers, " and "), f.Message)
			f.Suggest("set schema.dialect and schema.version in sworn.toml")
		}
		t.Findings = slices.Concat(refusals, others)
		return new(node)
	}
}

func isError(f *proof.Finding) bool { return f.Severity == proof.Error }

// pick reads an enumeration that is one of the forms, or absent. Any other form gives the zero value, and stays unread.
func pick[T any](n *node, field string, forms ...T) (picked T) {
	for _, form := range forms {
		if n.OneOf(field, fmt.Sprint(form)) != "" {
			return form
		}
	}
	return picked
}

// part returns a child whose field can hold only one kind of node.
func part(n *node, field string) *node {
	child := n.Node(field)
	child.Is(child.Kind())
	return child
}

// among reports whether a word, in any letter case, is in a list that is separated by spaces.
func among(word, list string) bool {
	return word != "" && strings.Contains(" "+list+" ", " "+strings.ToLower(word)+" ")
}

// lacks refuses a form that the server's grammar does not have.
func (j *judge) lacks(form, instead string) {
	j.Refuse(proof.SyntaxError, "%s does not have %s", j.Before.Server(), form).Suggest(instead)
}

// since checks a form against the version in which each server gained it: "" for one that never did, "0" for one that always had it.
func (j *judge) since(mysql, maria catalog.Version, form, instead string) {
	first := mysql
	if j.maria {
		first = maria
	}
	if first == "" {
		j.lacks(form, instead)
	} else if j.Before.Version == "" && (j.maria && !first.Before("11") || !j.maria && !first.Before("9")) { // newer than most servers in use
		j.Doubt(proof.ServerDependent, "%s needs %s %s or later", form, j.Before.Server(), first).Suggest(instead)
	} else {
		j.Needs(first, form)
	}
}

// skipped turns the errors found since some point into doubts, for a part that IF NOT EXISTS makes the server pass over.
func (j *judge) skipped(since int) {
	for _, f := range j.Findings[since:] {
		if isError(f) && f.Code != proof.SyntaxError {
			f.Severity = proof.Unsure
		}
	}
}

// refuseOnUse reports a fault of a query that a server may notice, in a view or a routine, only when that is used.
func (j *judge) refuseOnUse(code proof.Code, format string, args ...any) *proof.Finding {
	if j.inView() || j.routine != nil {
		return j.Doubt(code, format, args...)
	}
	return j.Refuse(code, format, args...)
}

func (j *judge) inView() bool { return j.Tokens.At(0).Is("create", "alter") && j.Tokens.Has("view") }

// unsure reports what no rule can settle.
func (j *judge) unsure(format string, args ...any) { j.Doubt(proof.NotUnderstood, format, args...) }

// table returns the table that a TableName node names in a catalog, or nil.
func (j *judge) table(c *catalog.Catalog, n *node) *catalog.Table {
	n.Text("Schema")
	name := catalog.Name{Name: n.Text("Name")}
	return j.Find(c, name)
}

// check has the checker try a query or write that is part of the statement.
func (j *judge) check(in sqltext.Cursor) {
	for s := range sqltext.Split(catalog.MySQL, in.String()) {
		for _, f := range j.checker(j.Before, j.Setting, s) {
			if isError(f) && (j.Unsure != "" || j.Nested || slices.Contains(j.Outside, f.Table) || f.Code == proof.ValueCount && j.inView()) {
				f.Severity = proof.Unsure
			}
			if f.Severity != proof.Warning {
				j.Findings.Add(f)
			}
		}
	}
}

var writeVerbs = []string{"select", "insert", "replace", "update", "delete", "with", "("}
