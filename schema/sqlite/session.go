package sqlite

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

// transaction judges the statements that open or end a transaction, and VACUUM, which cannot run in one.
func (j judge) transaction() {
	in, open := j.Tokens, j.Transaction
	if verb := in.At(0); verb.Is("vacuum") && in.Has("into") {
		j.Doubt(proof.NotUnderstood, "VACUUM INTO depends on the file that it names")
		return
	}
	j.compiles(func(*replica, *reach) {
		switch verb := in.At(0); {
		case verb.Is("vacuum", "begin") && open != nil:
			j.inTransaction(strings.ToUpper(verb.Text))
		case verb.Is("release") || verb.Is("rollback") && in.Has("to"):
			name := in[len(in)-1].Value()
			if open == nil || !slices.ContainsFunc(open.Earlier, func(text string) bool { return tokens(text).Starts("savepoint") && mentions(tokens(text), name) }) {
				j.Doubt(ddl.UnknownObject, "no savepoint %s is known to be set", name)
			}
		case verb.Is("commit", "end", "rollback") && open == nil:
			j.Doubt(proof.NotUnderstood, "SQLite refuses %s outside a transaction, and none is known to be open", strings.ToUpper(verb.Text))
		}
	})
}

func (j judge) inTransaction(what string) {
	j.Refuse(ddl.InvalidDefinition, "SQLite cannot run %s in a transaction: %s", what, j.Transaction.Why).Suggest(j.Transaction.Remedy)
}

// pragma judges a pragma, which is never compiled. SQLite passes over one that it does not know, but a newer release may know it.
func (j judge) pragma() {
	r := j.replicate(catalog.New(catalog.SQLite), "")
	defer r.close()
	if _, problem := r.compile(j.Text); problem != "" && !strings.Contains(problem, "not authorized") {
		j.report(r, problem)
		return
	}
	in := j.Tokens[1:]
	name := strings.ToLower(target(&in))
	sets, open := len(in) > 0, j.Transaction != nil
	switch value := in.At(1); {
	case len(in) > 3, len(in) == 3 && !in.Starts("(") && !value.Is("-", "+"), sets && !in.At(0).Is("=", "("):
		j.Doubt(proof.NotUnderstood, "a pragma takes one value")
	case name == "synchronous" && sets && open:
		j.inTransaction("PRAGMA synchronous")
	case (name == "journal_mode" || name == "temp_store") && sets && open, name == "wal_checkpoint" && open:
		j.Doubt(proof.ServerDependent, "PRAGMA %s may fail in a transaction: %s", name, j.Transaction.Why).Suggest(j.Transaction.Remedy)
	case name == "foreign_keys" && sets && open:
		j.Warn(proof.ForeignKey, "PRAGMA foreign_keys does nothing in a transaction: %s", j.Transaction.Why).Suggest(j.Transaction.Remedy)
	case name == "foreign_key_check" || name == "integrity_check" || name == "quick_check":
		if sets && j.Before.Table(catalog.Name{Name: value.Value()}) == nil {
			j.Doubt(proof.UnknownTable, "PRAGMA %s names %s, which is no table that is known", name, value.Text)
		}
	case !slices.Contains(strings.Fields(plainPragmas), name):
		j.Doubt(proof.NotUnderstood, "sworn has no rule for PRAGMA %s", name)
	}
}

// plainPragmas are those that take any value, and do not change how later statements are judged in a way that is not followed.
const plainPragmas = `analysis_limit application_id auto_vacuum automatic_index busy_timeout cache_size cache_spill case_sensitive_like
	defer_foreign_keys foreign_key_list foreign_keys incremental_vacuum index_info index_list journal_mode journal_size_limit legacy_alter_table
	locking_mode mmap_size optimize page_count page_size recursive_triggers secure_delete shrink_memory synchronous table_info table_xinfo
	temp_store user_version wal_autocheckpoint wal_checkpoint`
