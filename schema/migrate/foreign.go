package migrate

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// otherDatabase is what shows a database whose rules are not known.
type otherDatabase struct {
	Name     string      `yaml:"name" need:"yes" doc:"the database, as its makers spell it"`
	Folders  model.Words `yaml:"folders" doc:"its names, in lower case, in the paths of sources and in lock files"`
	Packages model.Words `yaml:"packages" doc:"the words that name it or its drivers in other files"`
	Forms    []string    `yaml:"forms" doc:"SQL that only it takes, with a space between the tokens"`
}

// foreignDatabase names the database that a plan is for, if that is none of the dialects. A dialect that is named outright stands.
func foreignDatabase(r *resolve.Resolver, p *Plan, settings corpus.Schema) string {
	if settings.Dialect != "" || len(dumpClues(p)) > 0 || p.Described.Dialect != "" {
		return ""
	}
	signs := &ToolsOf(r.Models).signs
	named := func(found []string, by func(otherDatabase) model.Words) string {
		for _, other := range signs.Others {
			if slices.ContainsFunc(found, by(other).Has) {
				return other.Name
			}
		}
		return ""
	}
	folders := func(other otherDatabase) model.Words { return other.Folders }
	if len(nameClues(p)) > 0 {
		return ""
	}
	if name := named(slices.Concat(words(path.Base(p.Path)), words(path.Base(path.Dir(p.Path))), wordsAbove(r, p, signs.LockFiles)), folders); name != "" {
		return name
	}
	if name := formsOf(signs.Others, p.Samples); name != "" {
		return name
	}
	if images := projectImages(r); p.Dialect == catalog.Postgres && slices.ContainsFunc(images, func(i image) bool { return i.server == "cockroach" }) &&
		!slices.ContainsFunc(images, func(i image) bool { return i.server == "postgres" }) {
		return "CockroachDB"
	}
	files := slices.Concat(signs.LockFiles, signs.ConnectionFiles, signs.Manifests, signs.ServiceFiles)
	if name := named(wordsAbove(r, p, files), func(other otherDatabase) model.Words { return other.Packages }); name != "" &&
		len(p.Samples) > 0 && len(syntaxClues(p.Samples)) != 1 && len(fileClues(r, p, files))+len(driverClues(r)) == 0 {
		return name
	}
	return ""
}

// wordsAbove returns the words in the files of these names, in the folders that hold a plan.
func wordsAbove(r *resolve.Resolver, p *Plan, names []string) (found []string) {
	for dir := p.Path; ; dir = path.Dir(dir) {
		for _, name := range names {
			found = append(found, words(string(r.Text(path.Join(dir, name))))...)
		}
		if dir == path.Dir(dir) {
			return found
		}
	}
}

// formsOf names the first database that has one of its own forms in the SQL.
func formsOf(others []otherDatabase, samples []string) string {
	for _, text := range samples {
		text = strings.ToLower(text[:min(len(text), sampleBytes)])
		for _, other := range others {
			for _, form := range other.Forms {
				parts := strings.Fields(form)
				if slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) }) {
					continue
				}
				for in := sqltext.Cursor(sqltext.Tokens("", text)); len(in) > 0; in.Next() {
					if in.Starts(parts...) {
						return other.Name
					}
				}
			}
		}
	}
	return ""
}
