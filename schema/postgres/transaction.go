package postgres

import (
	"slices"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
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
