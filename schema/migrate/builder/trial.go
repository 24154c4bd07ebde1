package builder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
	"github.com/sworn-index/sworn/schema/statement"
)

// This file holds what matters only for a migration on trial, whose every part must be checked before it is called ok.

// forTrial returns a script as the judges are to see it. Generated SQL is then the server's own, but for SQLite's rebuilds.
func (s *Session) forTrial(script ddl.Script) ddl.Script {
	if !s.OnTrial() {
		return script
	}
	if script.Generated && strings.Contains(script.Text, standIn) {
		script.Unsure = "the SQL that the tool generates for an expression is not known"
	} else if script.Generated || Defines(script.Text) {
		script.Unsure = s.Reason()
	} else if !s.Certain() && s.inspects() {
		script.Unsure = Undecided
		return s.bound(script)
	} else {
		return s.bound(script)
	}
	if line := script.At.Line; script.Generated && script.Unsure == "" && (s.Dialect != catalog.SQLite || s.Direct) {
		if script.Generated = false; script.LineOf == nil {
			script.LineOf = func(int) int { return line }
		}
	}
	return script
}

// inspects reports whether the running function asks the database about its own schema, on which its conditions may then depend.
func (s *Session) inspects() (asks bool) {
	if at := s.M.At(); at != nil && at.In.Body != nil {
		at.In.Body.Walk(func(n *ir.Node) bool {
			asks = asks || n.Kind == ir.String && slices.ContainsFunc([]string{"information_schema", "pg_catalog", "sqlite_master", "pragma"}, func(word string) bool {
				return strings.Contains(strings.ToLower(n.Text), word)
			})
			return !asks
		})
	}
	return asks
}

// bound gives the placeholders of a single statement, in whatever style the driver takes them, the server's own spelling.
func (s *Session) bound(script ddl.Script) ddl.Script {
	if all := slices.Collect(sqltext.Split(s.Dialect, script.Text)); len(all) == 1 {
		if p := statement.ParseOne(s.Dialect, all[0]); p != nil && !p.Verb.Defines() {
			script.Text, script.Bound = script.Text[:all[0].Pos]+p.Bound(all[0].Text, statement.Placeholders(s.Dialect)), true
		}
	}
	return script
}

// tryWithValues tries SQL whose unknown pieces each stand where a value does, with a placeholder for each.
func (s *Session) tryWithValues(script ddl.Script) {
	pieces := strings.Split(strings.ReplaceAll(script.Text, "'"+eval.Hole+"'", placeholder), eval.Hole)
	for _, before := range pieces[:len(pieces)-1] {
		if before = strings.TrimSpace(before); before == "" || !strings.ContainsAny(before[len(before)-1:], "=<>") || strings.Count(before, "'")%2 == 1 {
			s.Unchecked("SQL of which a part is not known", script.At)
			return
		}
	}
	if script.Text = strings.Join(pieces, placeholder); !s.Recovering() {
		s.Exec(s.bound(script))
	}
}

// Reject reports why the tool would not run the migration, and what to write instead. It is no error where the code may not run.
func (s *Session) Reject(at catalog.Place, remedy, format string, args ...any) {
	if s.Recovering() {
		return
	}
	f := migrate.Refusal(proof.ToolRefuses, cmp.Or(at, s.Start), format, args...).Suggest(remedy)
	if reason := s.Reason(); reason != "" {
		f.Weaken(graph.Plausible.Because(reason))
	}
	s.Report(f)
}

// Unchecked reports a part of the migration that may make it fail, and that no rule has checked. It leaves the schema in no doubt.
func (s *Session) Unchecked(what string, at catalog.Place) {
	s.Report(&proof.Finding{
		Code: proof.NotUnderstood, Severity: proof.Unsure, At: cmp.Or(at, s.Start), Message: "sworn has no rule for " + what,
		Suggestions: []string{"try the migration on a copy of the database"},
	})
}

// CheckSingle reports SQL of several statements, for a call that sends it where, as a rule, only one is taken.
func (s *Session) CheckSingle(sql eval.Value, at catalog.Place) {
	if s.OnTrial() && !s.Recovering() && sql.Kind == eval.String && !s.SendsSeveral() && len(slices.Collect(sqltext.Split(s.Dialect, sql.Text))) > 1 {
		s.Report(&proof.Finding{
			Code: proof.ToolDependent, Severity: proof.Unsure, At: at, Suggestions: []string{"give each statement a call of its own"},
			Message: "the call sends several statements as one query, which the driver does not run unless it is set up to",
		})
	}
}

// CheckArguments reports each named argument of a call that the model does not list for it, in the builder's arguments.
func (s *Session) CheckArguments(callee string, c *eval.Call) {
	if !s.OnTrial() {
		return
	}
	for _, named := range c.Named {
		known := false
		for callees, names := range s.Description().Arguments {
			known = known || names.Has(named.Key.Text) && slices.Contains(strings.Fields(callees), callee)
		}
		if !known {
			s.Unchecked(fmt.Sprintf("the argument %s of %s", named.Key.Text, cmp.Or(c.Short(), callee)), s.Place(c.Node))
		}
	}
}

// Directly runs f with Direct set as given.
func (s *Session) Directly(direct bool, f func()) {
	outer := s.Direct
	s.Direct = direct
	f()
	s.Direct = outer
}

// Conflict returns a fault of the history in which some files take part.
func Conflict(key string, files []string, remedy, format string, args ...any) migrate.Conflict {
	return migrate.Conflict{Key: key, Files: files, Finding: migrate.Refusal(proof.HistoryConflict, catalog.Place{}, format, args...).Suggest(remedy)}
}
