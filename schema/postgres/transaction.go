package postgres

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// outsideTransaction refuses, in a transaction or a block, what the server runs only on its own.
func (j *judge) outsideTransaction(what string) {
	switch {
	case j.Nested:
		j.Refuse(proof.InTransaction, "%s cannot run in a block or a function", what).Suggest("make it a statement of its own; IF NOT EXISTS and IF EXISTS can guard it")
	case j.Transaction != nil:
		j.Refuse(proof.InTransaction, "%s cannot run in a transaction, and %s", what, j.Transaction.Why).Suggest(j.Transaction.Remedy)
	}
}

// needsTransaction doubts what works only in a transaction, where none is known. A client may have opened one.
func (j *judge) needsTransaction(what string) {
	if j.Transaction == nil && !j.Nested {
		j.Doubt(proof.InTransaction, "%s works only in a transaction, and none is known to be open", what).Suggest("put it between BEGIN and COMMIT")
	}
}

func (j *judge) transaction(n node) {
	switch n.OneOf("kind", "TRANS_STMT_BEGIN", "TRANS_STMT_START", "TRANS_STMT_COMMIT", "TRANS_STMT_ROLLBACK", "TRANS_STMT_SAVEPOINT",
		"TRANS_STMT_RELEASE", "TRANS_STMT_ROLLBACK_TO") {
	case "TRANS_STMT_BEGIN", "TRANS_STMT_START":
		j.modes(n.List("options"))
	case "TRANS_STMT_SAVEPOINT":
		n.Accept("savepoint_name")
		j.needsTransaction("SAVEPOINT")
	case "TRANS_STMT_RELEASE", "TRANS_STMT_ROLLBACK_TO":
		name := n.Text("savepoint_name")
		if j.needsTransaction("a savepoint"); j.Transaction != nil && !slices.ContainsFunc(j.Transaction.Earlier, func(text string) bool {
			in := cursor(sqltext.Tokens(catalog.Postgres, text))
			return in.Take("savepoint") && in.At(0).Name(catalog.Postgres) == name
		}) {
			j.Refuse(ddl.UnknownObject, "the savepoint %s does not exist", name).Suggest("SAVEPOINT " + name)
		}
	}
}

// modes reads those of a transaction. READ ONLY stays unread, since the writes that follow would fail.
func (j *judge) modes(options []node) {
	for _, o := range options {
		if o.OneOf("defname", "transaction_isolation", "transaction_deferrable") != "" {
			o.AcceptAll()
		}
	}
}

func (j *judge) setConstraints(n node) {
	deferred := n.Flag("deferred")
	for _, item := range n.List("constraints") {
		name := nameOf(item)
		if !slices.ContainsFunc(j.Before.Tables, func(t *catalog.Table) bool {
			return slices.Contains(t.Deferred, name.Name) || !deferred && slices.Contains(constraintNames(t), name.Name)
		}) {
			j.Doubt(proof.NotUnderstood, "it is not known whether %s is a constraint that can be deferred", name)
		}
	}
}

// uncommittedValues refuses the use of an enum value in the transaction that added it. The statement uses one if it fails without it.
func (j *judge) uncommittedValues() {
	for _, added := range j.NewValues {
		if !slices.ContainsFunc(j.Tokens, func(t sqltext.Token) bool {
			return t.Kind == sqltext.String && strings.Contains(t.Value(), added.Value)
		}) || j.Tokens.Starts("alter", "type") {
			continue
		}
		other := j.aside()
		other.Before, other.After = lacking(j.Before, added), lacking(j.After, added)
		other.before, other.after = query.New(other.Trial, other.Before), query.New(other.Trial, other.After)
		other.try()
		if !slices.ContainsFunc(other.Findings, func(f *proof.Finding) bool { return f.Code == proof.BadEnumValue }) {
			continue
		}
		if added.NewType {
			j.Needs("17", "the use of an enum value that was added to a type of the same transaction")
		} else if f := j.Refuse(proof.InTransaction, "the new value %q of %s cannot be used until the transaction that adds it commits", added.Value, added.Type).
			Suggest("use the value in a later migration"); j.Transaction != nil {
			f.Message += ", and " + j.Transaction.Why
			f.Suggest(j.Transaction.Remedy)
		}
	}
}

// lacking returns a catalog whose enum is without a value.
func lacking(c *catalog.Catalog, added ddl.NewValue) *catalog.Catalog {
	c = c.Clone()
	remove := func(t *catalog.Type) {
		if t.User != nil && *t.User == added.Type {
			t.Values = slices.DeleteFunc(slices.Clone(t.Values), func(value string) bool { return value == added.Value })
		}
	}
	for _, user := range c.Types {
		remove(&user.Type)
	}
	for _, t := range c.Tables {
		for _, column := range t.Columns {
			remove(&column.Type)
		}
	}
	return c
}
