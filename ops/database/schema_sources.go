package database

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/schema"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/infoschema"
	"github.com/sworn-index/sworn/schema/migrate"
)

// sourcesAt returns the sources that a source argument allows, and accounts for what was not read in or beside them.
func sourcesAt(e *ops.Env, all []*schema.Source, folder string) ([]*schema.Source, error) {
	doubtUnread(e, all)
	e.NoteFaults(schema.Analysis)
	if folder == "" {
		schema.HeedUnread(all)
		noteSkippedExports(e, "")
		return all, nil
	}
	rel, err := e.Confine(folder)
	if err != nil {
		return nil, err
	}
	cause := noteSkippedExports(e, rel)
	if found := schema.At(all, rel); len(found) > 0 {
		return found, nil
	}
	failure := answer.Errorf(answer.BadArguments, "there is no schema at or under %q; %s", folder, cmp.Or(cause, "the schema operation lists the sources"))
	for _, s := range all {
		failure = failure.Suggest(s.Path)
	}
	return nil, failure
}

// doubtUnread puts in doubt the sources among whose files lies one that could not be read.
func doubtUnread(e *ops.Env, sources []*schema.Source) {
	for i := range e.Index.Manifest {
		f := &e.Index.Manifest[i]
		if f.Skip == "" || !corpus.Hides(f.Entry) {
			continue
		}
		for _, s := range sources {
			among := path.Ext(f.Path) == path.Ext(s.Files[0]) || strings.HasSuffix(f.Path, "/")
			if among && (s.Path != "." && migrate.Within(f.Path, s.Path) || slices.ContainsFunc(s.Files, func(file string) bool {
				return s.Kind == migrate.Migrations && path.Dir(file) == path.Dir(f.Path) && migrationTools(e.Index).LooksLikeOne(f.Path, nil)
			})) {
				s.Catalog.AddDoubt(catalog.Doubt{
					Reason: "a file among the migrations was not read: " + f.Skip, At: catalog.Place{Path: f.Path, Line: 1}, Tables: s.Catalog.Names(), AnyTable: true,
				})
			}
		}
	}
}

// noSchemaFound says why there is no source, and what to do.
func noSchemaFound(e *ops.Env) string {
	_, cause := skippedExports(e, "")
	return cmp.Or(cause, "no migrations, schema file or information_schema export was found; name one as schema.sources in sworn.toml")
}

func noteSkippedExports(e *ops.Env, folder string) (cause string) {
	sites, cause := skippedExports(e, folder)
	e.Note(answer.SkippedFile, sites, cause)
	return cause
}

// skippedExports finds the files under a folder that were not indexed and start as an export does. It says why the first was not.
func skippedExports(e *ops.Env, folder string) (sites []answer.Site, cause string) {
	causes := map[string]string{
		corpus.SkipBinary:    "it holds a NUL byte or other control characters; save it again as UTF-8 text",
		corpus.SkipOversized: "it is too large; raise max_file_bytes in sworn.toml",
	}
	for i := range e.Index.Manifest {
		f := &e.Index.Manifest[i]
		why := causes[f.Skip]
		if why == "" || !infoschema.Named(f.Path) || !migrate.Within(f.Path, folder) || corpus.IsTest(f.Path) {
			continue
		}
		if infoschema.Starts(e.Corpus.Head(f.Path, infoschema.HeadBytes)) { // the index holds nothing of a skipped file
			sites = append(sites, answer.Site{Path: f.Path, Line: 1})
			cause = cmp.Or(cause, fmt.Sprintf("the export %s is not read: %s", f.Path, why))
		}
	}
	return sites, cause
}
