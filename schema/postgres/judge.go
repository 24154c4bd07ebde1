// Package postgres judges statements by PostgreSQL's rules, on the tree of its own parser.
//
// It has the rules for definitions, commands and blocks, and leaves expressions and queries to schema/postgres/query.
// Package ddl has applied a statement before it comes here, and has refused what it could not apply. A rule reads only
// the parts of the tree that it has checked, so that any other makes the verdict unknown.
package postgres

import (
	"errors"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

type (
	node   = *proof.Node
	cursor = sqltext.Cursor
)

// judge tries one statement.
type judge struct {
	*proof.Trial
	// before and after check expressions against the catalog on either side of it.
	before, after *query.Checker
	// signatures is at the next function that the statement names.
	signatures cursor
	// running holds the functions whose bodies the statement lies in.
	running []*catalog.Function
}

func newJudge(t *proof.Trial) *judge {
	j := &judge{Trial: t, before: query.New(t, t.Before), after: query.New(t, t.After), signatures: t.Tokens}
	j.signatures.Until("function", "procedure", "routine", "aggregate")
	j.signatures.Next()
	j.signatures.Take("if", "exists")
	return j
}

// Judge is PostgreSQL's [proof.Judge].
func Judge(t *proof.Trial) *proof.Node {
	j := newJudge(t)
	if strings.HasPrefix(j.Text, `\`) {
		return j.psql()
	} else if j.Nested {
		return j.blockStep()
	}
	n := j.parse(j.Text)
	j.statement(n)
	return n
}

// parse returns nil, with a finding, for what the parser does not take.
func (j *judge) parse(text string) node {
	n, err := query.Parse(text)
	switch {
	case err == nil:
		return n
	case errors.Is(err, query.ErrTooLong), j.Generated, ddl.MayBeNewer(j.Before, sqltext.Tokens(catalog.Postgres, text)):
		j.Doubt(proof.NotUnderstood, "the statement could not be parsed: %v", err)
	default:
		j.Refuse(proof.SyntaxError, "%v", err)
	}
	return nil
}

func (j *judge) statement(n node) {
	fault.Bound()
	if isQuery(n) && !n.Has("intoClause") {
		j.query(n)
		return
	}
	if rule := j.ruleFor(n.Kind()); rule != nil && n.Is(n.Kind()) {
		j.longNames()
		rule(n)
	}
}

func isQuery(n node) bool {
	return slices.Contains([]string{"SelectStmt", "InsertStmt", "UpdateStmt", "DeleteStmt", "MergeStmt", "CallStmt"}, n.Kind())
}

func (j *judge) ruleFor(kind string) func(node) {
	return map[string]func(node){
		"CreateStmt": j.createTable, "AlterTableStmt": j.alterTable, "IndexStmt": j.createIndex, "CreateStatsStmt": j.createStatistics,
		"ViewStmt": j.createView, "CreateTableAsStmt": j.createTableAs, "SelectStmt": j.selectInto, "RefreshMatViewStmt": j.refresh,
		"CreateEnumStmt": j.createEnum, "AlterEnumStmt": j.alterEnum, "CompositeTypeStmt": j.createComposite, "CreateCastStmt": j.createCast,
		"CreateDomainStmt": j.createDomain, "AlterDomainStmt": j.alterDomain, "CreateSeqStmt": j.createSequence, "AlterSeqStmt": j.alterSequence,
		"CreateFunctionStmt": j.createFunction, "AlterFunctionStmt": j.alterFunction, "DoStmt": j.do,
		"CreateTrigStmt": j.createTrigger, "RuleStmt": j.createRule, "CreatePolicyStmt": j.policy, "AlterPolicyStmt": j.policy,
		"CreateSchemaStmt": j.createSchema, "CreateExtensionStmt": j.createExtension,
		"DropStmt": j.drop, "RenameStmt": j.rename, "AlterObjectSchemaStmt": j.setSchema, "AlterOwnerStmt": j.setOwner, "CommentStmt": j.comment,
		"GrantStmt": j.grant, "AlterDefaultPrivilegesStmt": j.defaultPrivileges,
		"VariableSetStmt": j.set, "VariableShowStmt": j.show, "ConstraintsSetStmt": j.setConstraints, "TransactionStmt": j.transaction,
		"LockStmt": j.lock, "VacuumStmt": j.vacuum, "ReindexStmt": j.reindex, "ClusterStmt": j.cluster, "TruncateStmt": j.truncate,
		"DeclareCursorStmt": j.declareCursor, "FetchStmt": j.useCursor, "ClosePortalStmt": j.useCursor,
		"ExplainStmt": j.explain, "NotifyStmt": acceptAll, "ListenStmt": acceptAll, "UnlistenStmt": acceptAll,
	}[kind]
}

func acceptAll(n node) { n.AcceptAll() }

// aside returns a judge of the same statement whose findings are not reported.
func (j *judge) aside() *judge {
	t := *j.Trial
	t.Findings, t.Unsure = nil, ""
	other := newJudge(&t)
	other.running, other.before.Variables, other.before.Params = j.running, slices.Clip(j.before.Variables), j.before.Params
	return other
}

func firstOf(all proof.Findings, severity proof.Severity) *proof.Finding {
	if at := slices.IndexFunc(all, func(f *proof.Finding) bool { return f.Severity == severity }); at >= 0 {
		return all[at]
	}
	return nil
}

// relay reports what a judge set aside has found, with words before it that say where.
func (j *judge) relay(other *judge, where string) {
	if f := firstOf(other.Findings, proof.Error); f != nil {
		j.Refuse(f.Code, "%s: %s", where, f.Message).Suggest(f.Suggestions...)
	} else if f := firstOf(other.Findings, proof.Unsure); f != nil {
		j.Doubt(f.Code, "%s: %s", where, f.Message)
	}
}

// finish reports what no rule has read of a tree other than the statement's own.
func (j *judge) finish(n node) {
	if part := n.Unchecked(); part != "" {
		j.Doubt(proof.NotUnderstood, "sworn has no rule for a part of this statement (%s); try it on a server", part)
	}
}

// invalid refuses a definition, and says what to write instead.
func (j *judge) invalid(instead, format string, args ...any) {
	j.Refuse(ddl.InvalidDefinition, format, args...).Suggest(instead)
}

// longestName is where the server cuts a name, in bytes.
const longestName = 63

func (j *judge) longNames() {
	for _, t := range j.Tokens {
		if t.IsName() && len(t.Value()) > longestName && j.Tokens.At(0).Is("create", "alter") {
			j.Warn(proof.LongName, "PostgreSQL cuts the name %s to %s", t.Value(), t.Name(catalog.Postgres)).Suggest("choose a name of at most 63 bytes")
		}
	}
}

// repeated returns the first name that a list holds twice, or "".
func repeated(names []string) string {
	for i, name := range names {
		if name != "" && slices.Contains(names[:i], name) {
			return name
		}
	}
	return ""
}

func oneOf(value string, forms ...string) bool { return slices.Contains(forms, value) }
