package database

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/schema"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/check"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/proof"
)

// proven keeps a verdict from resting on a guess about the database. It takes the findings of a trial, or of SQL that is
// sent after one, and returns them with what may not hold made unknown.
func (w *writeChecker) proven(s *schema.Source, after *catalog.Catalog, found []*proof.Finding, trial migrate.Trial, sql string) []*proof.Finding {
	const remedy = "set schema.dialect and schema.version in sworn.toml"
	unsure := func(message string, at catalog.Place) {
		found = append(found, &proof.Finding{Code: proof.ServerDependent, Severity: proof.Unsure, Message: message, At: at, Suggestions: []string{remedy}})
	}
	weaken := func(reason string) {
		for _, f := range found {
			if f.Severity == proof.Error {
				f.Weaken(graph.Possible.Because(reason))
			}
		}
	}
	found = presumed(s.Catalog, found, sql)
	if s.Foreign != "" || s.Guessed && s.Kind != migrate.Entities {
		reason := "the SQL is for " + s.Foreign + ", whose rules sworn does not have"
		if s.Foreign == "" {
			reason = "nothing says which database " + s.Path + " is for, and " + s.Catalog.Dialect.Title() + " is only a guess"
		}
		weaken(reason)
		unsure(reason, catalog.Place{})
		return found
	}
	for _, f := range found {
		f.Weaken(proof.SchemaDoubt(madeElsewhere(s, after, f)))
	}
	for _, rival := range s.Rivals {
		own := gravest(found)
		if own != nil && own.Severity == proof.Unsure {
			break
		}
		switch other := w.tryOn(s, rival, trial, sql); {
		case own == nil && other != nil:
			unsure("the server may be "+rival.String()+", and then: "+other.Message, other.At)
		case own != nil && (other == nil || other.Severity != proof.Error):
			weaken("the server may be " + rival.String() + ", which may take it")
		}
	}
	return found
}

// gravest returns an error, or else something that cannot be told, or else nil.
func gravest(found []*proof.Finding) *proof.Finding {
	for _, severity := range []proof.Severity{proof.Error, proof.Unsure} {
		if i := slices.IndexFunc(found, func(f *proof.Finding) bool { return f.Severity == severity }); i >= 0 {
			return found[i]
		}
	}
	return nil
}

// tryOn repeats a check as if the settings named another server, and returns its gravest finding.
func (w *writeChecker) tryOn(s *schema.Source, rival migrate.Rival, trial migrate.Trial, sql string) *proof.Finding {
	var m check.Migration
	settings := *w.Corpus.Settings
	settings.Schema.Dialect, settings.Schema.Version, trial.Observe = rival.Dialect, string(rival.Version), m.Observe
	outcome, err := s.Try(w.unmasked.Program(), &settings, trial)
	if err != nil {
		return &proof.Finding{Severity: proof.Unsure, Message: err.Error()}
	}
	if sql != "" {
		m.Findings, _ = check.Script(outcome.After, sql)
	}
	return gravest(append(outcome.Findings, m.Findings...))
}

// madeElsewhere returns what may have made the table, column or index that a finding misses, or nil. What a migration
// dropped or renamed, or spells in other letters, is not looked for there.
func madeElsewhere(s *schema.Source, c *catalog.Catalog, f *proof.Finding) *catalog.Doubt {
	for _, sync := range s.Syncs {
		switch t := c.Table(catalog.Name{Name: f.Table}); {
		case f.Severity != proof.Error || strings.HasPrefix(f.Message, "the statement has no table or alias"):
		case f.Code == proof.UnknownTable && len(c.Find(f.Table)) == 0 && c.TableFate(catalog.Name{Name: f.Table}) == nil,
			f.Code == ddl.UnknownObject && f.Table == "" && strings.Contains(f.Message, "index"),
			f.Code == proof.UnknownColumn && sync.Alters && (t == nil || c.ColumnFate(t, f.Column) == nil):
			return &sync.Doubt
		}
	}
	return nil
}
