package selftest

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/routes"
	"github.com/sworn-index/sworn/schema"
	"github.com/sworn-index/sworn/schema/migrate"
)

// coverMigrations measures how many of the migration files belong to a schema that has tables. Those of a tool that
// sworn has never heard of are found by their names and text.
func coverMigrations(today *ledger.View, settings *corpus.Settings) (string, error) {
	const remedy = "save a dump of the schema or an information_schema export in the project, or name the files to read as schema.sources"
	var migrations share
	var dump *schema.Source
	counted, replayed := map[string]bool{}, map[string]bool{}
	count := func(file, cause string) {
		if f := today.Manifest.Find(file); f != nil && !counted[file] && today.Ships(file) {
			counted[file] = true
			if migrations.count(f); cause != "" {
				migrations.missed = append(migrations.missed, miss{file: f, cause: cause, remedy: remedy})
			}
		}
	}
	var empty []*schema.Source
	for _, s := range schema.Sources(today) {
		switch history := s.Kind == migrate.Migrations || s.Kind == migrate.Unread; {
		case len(s.Catalog.Tables) == 0 && history:
			empty = append(empty, s)
		case history || s.Mixed:
			doubted := hollowFiles(s)
			for _, file := range s.Files {
				count(file, doubted[file])
				replayed[path.Dir(file)] = replayed[path.Dir(file)] || !s.Mixed
			}
		case len(s.Catalog.Tables) > 0 && slices.ContainsFunc(s.Files, today.Ships):
			dump = s
		}
	}
	for _, s := range empty {
		for _, file := range s.Files {
			count(file, "of "+s.Tool+" (no table is known)")
		}
	}
	for _, file := range today.Paths() {
		// What else lies in a folder that is replayed is left out by its tool, as down migrations are.
		if len(settings.Schema.Sources) == 0 && !replayed[path.Dir(file)] && looksLikeMigration(today, file) {
			count(file, "of a tool that is not read")
		}
	}
	switch {
	case migrations.files == 0:
		return "no migrations were seen", nil
	case dump != nil && len(migrations.missed) > 0:
		return fmt.Sprintf("%s stands in for the migration files that gave no schema: %d of %d", dump.Path, len(migrations.missed), migrations.files), nil
	}
	return migrations.judge("migrations that gave a schema", "min_migrations_percent", settings.Selftest.MinMigrationsPercent)
}

// hollowFiles gives a cause for each file of a source that has a step which is not understood, if such files outnumber
// its tables. The few tables that got through are then no schema. Fewer doubts are left to the answers' residuals.
func hollowFiles(s *schema.Source) map[string]string {
	causes := map[string]string{}
	for _, d := range s.Catalog.Doubts {
		causes[d.At.Path] = "of " + s.Tool + " (with steps that are not understood)"
	}
	if len(causes) <= len(s.Catalog.Tables) {
		return nil
	}
	return causes
}

// looksLikeMigration takes numbered code or SQL that lies under a folder named for migrations, and speaks of tables, columns or indexes.
func looksLikeMigration(today *ledger.View, file string) bool {
	_, within, found := strings.Cut(strings.ToLower(file), "migrat")
	category, _ := corpus.Classify(file)
	if !found || !strings.Contains(within, "/") || !strings.ContainsAny(within, "0123456789") || category != corpus.SQL && !isProgram(file) {
		return false
	}
	text := bytes.ToLower(today.Text(file))
	return slices.ContainsFunc([]string{"table", "column", "addindex", "add_index"}, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// coverRoutes fails when the project shows signs of serving requests, and too few routes were found.
func coverRoutes(today *ledger.View, settings *corpus.Settings) (string, error) {
	found, floor := len(routes.All(today)), settings.Selftest.MinRoutes
	var signs []string
	seen := map[string]bool{}
	note := func(what, place string) {
		if !seen[what] {
			seen[what], signs = true, append(signs, what+" ("+place+")")
		}
	}
	gaps, waived := 0, 0
	for _, gap := range routes.Gaps(today) {
		if settings.Routes.Reason("routes may be missing: "+gap.Why, gap.Path) != "" {
			waived++
			continue
		}
		gaps++
		note(gap.Why, fmt.Sprintf("%s:%d", gap.Path, gap.Line))
	}
	figures := fmt.Sprintf("places where routes may be missing: %d", gaps)
	if found >= floor {
		return figures, nil
	}
	for _, file := range today.Paths() {
		if category, _ := corpus.Classify(file); waived == 0 && (category == corpus.Code || category == corpus.Config) && today.Ships(file) {
			if name := routes.FrameworkIn(today.Program().Models, file, today.Text(file), today.File(file)); name != "" {
				note(name+" is used", file)
			}
		}
	}
	if len(signs) == 0 && floor == 1 {
		return "no web framework was seen", nil
	}
	if len(signs) > 0 {
		figures += ". Signs of routes: " + firstFew(signs)
	}
	return "", fmt.Errorf("routes found: %d, below the floor of %d; %s. Remedy: check that the code which registers them is not ignored or excluded; "+
		"describe a router that sworn does not read in a model (the setting models); or lower selftest.min_routes in sworn.toml", found, floor, figures)
}
