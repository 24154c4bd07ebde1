// Package proof is how a statement earns the verdict ok: a judge must check every part of its syntax tree, and a part
// that no rule has read becomes a finding. So a form that nobody foresaw is unknown, never ok.
//
// It holds the findings too, and imports schema/catalog, ddl, sqltext and usage. Each dialect's judge is a package of its own.
package proof

import (
	"fmt"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// Trial is one statement before a judge. Package ddl has already applied it, and found nothing against it.
type Trial struct {
	Text   string
	Tokens sqltext.Cursor
	ddl.Setting
	// Before and After are the catalog on either side of it. A judge changes neither.
	Before, After *catalog.Catalog
	// Generated is set on SQL that stands for a framework's call.
	Generated bool
	// Bound is set when a client binds values to the statement. Its placeholders are then spelt as the server's: $1, or ?.
	Bound    bool
	Findings Findings
	// Computed is where a judge leaves the types of the columns of a table that a query makes.
	Computed []string
}

// Judge applies one server's rules to a statement, and returns its syntax tree as they left it: nil if it could not be parsed.
type Judge func(*Trial) *Node

// Run has a judge try the statement. Unless it is refused, whatever the judge left unchecked is a finding.
func (t *Trial) Run(judge Judge) Findings {
	var tree *Node
	err := fault.Catch(func() { tree = judge(t) })
	for _, f := range t.Findings {
		if f.Severity == Error || f.Doubt != nil || f.Code == NotUnderstood {
			return t.Findings
		}
	}
	switch part := tree.Unchecked(); {
	case err != nil:
		t.Doubt(NotUnderstood, "the statement could not be checked: %v", err)
	case tree == nil:
		t.Doubt(NotUnderstood, "the statement could not be parsed")
	case part != "":
		t.Doubt(NotUnderstood, "sworn has no rule for a part of this statement (%s); try it on a server", part)
	}
	return t.Findings
}

// Refuse reports why the server would refuse the statement. Add what to write instead with [Finding.Suggest].
func (t *Trial) Refuse(code Code, format string, args ...any) *Finding {
	f := t.report(Error, code, format, args...)
	if t.Unsure != "" {
		f.Weaken(graph.Plausible.Because(t.Unsure))
	}
	return f
}

// Doubt reports what cannot be told.
func (t *Trial) Doubt(code Code, format string, args ...any) *Finding {
	return t.report(Unsure, code, format, args...)
}

// Warn reports what does not stop the statement.
func (t *Trial) Warn(code Code, format string, args ...any) *Finding {
	return t.report(Warning, code, format, args...)
}

func (t *Trial) report(severity Severity, code Code, format string, args ...any) *Finding {
	return t.Findings.Add(&Finding{Code: code, Severity: severity, Message: fmt.Sprintf(format, args...)})
}

// Needs reports a form that the server takes only from some version on: an error where it is known to be older,
// and a warning where its version is not known.
func (t *Trial) Needs(since catalog.Version, form string) {
	switch c := t.Before; {
	case !c.Oldest().Before(since):
	case c.Version != "":
		t.Refuse(SyntaxError, "%s needs %s %s, and the server is %s", form, c.Server(), since, c.Version)
	default:
		t.Warn(ServerDependent, "%s needs %s %s or later", form, c.Server(), since).Suggest("set schema.version in sworn.toml")
	}
}

// Suggest adds what to write instead.
func (f *Finding) Suggest(suggestions ...string) *Finding {
	f.Suggestions = append(f.Suggestions, suggestions...)
	return f
}

// About names the table and the column that a finding concerns. One about a table that is in doubt is no longer an error.
func (f *Finding) About(t *catalog.Table, column string) *Finding {
	f.Table, f.Column = t.String(), column
	return f.Weaken(SchemaDoubt(t.Doubt))
}
