package migrate

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/catalog"
)

// This file tells from a file's name and text alone that it may change a schema, whatever its language or tool.
// It is how a migration that no reader knows comes to be doubted.

// Signs is what a model says of the traces that libraries leave of a database, in its section "schema_signs".
type Signs struct {
	Folders  model.Words     `yaml:"folders" doc:"words in the names of folders that hold migrations"`
	Words    model.Words     `yaml:"words" doc:"words, in lower case, that show a file to be about a schema"`
	Queries  model.Words     `yaml:"queries" doc:"methods that are named like a schema builder's, and only refine a query"`
	Syncs    []model.Pattern `yaml:"syncs" doc:"regular expressions for what has an ORM change its tables"`
	Declares []declaration   `yaml:"declares" doc:"the files that declare a schema, and are not SQL"`

	LockFiles       model.Words `yaml:"lock_files" doc:"the files in which a tool records the database"`
	ConnectionFiles model.Words `yaml:"connection_files" doc:"those that say how to reach it, which count less"`
	Manifests       model.Words `yaml:"manifests" doc:"those that require its driver, which count less again"`
	ServiceFiles    model.Words `yaml:"service_files" doc:"those that only make it available"`
	Drivers         []driver    `yaml:"drivers" doc:"the signs of each database's drivers"`

	Others []otherDatabase `yaml:"others" doc:"the databases whose rules are not known"`
}

type declaration struct {
	Extension string        `yaml:"extension" need:"yes" doc:"how their names end"`
	Pattern   model.Pattern `yaml:"pattern" need:"yes" doc:"a regular expression for their text"`
}

type driver struct {
	Dialect  catalog.Dialect `yaml:"dialect" need:"yes" oneof:"postgres mysql sqlite" doc:"the database"`
	Packages model.Words     `yaml:"packages" doc:"their names in those files"`
	Code     model.Words     `yaml:"code" doc:"texts in code that opens the database"`
}

var signsOfModel = model.Section[Signs]("schema_signs", "what shows that a file changes a schema, and which database a project uses")

func (s *Signs) add(more *Signs) {
	*s = Signs{
		append(s.Folders, more.Folders...), append(s.Words, more.Words...), append(s.Queries, more.Queries...),
		append(s.Syncs, more.Syncs...), append(s.Declares, more.Declares...),
		append(s.LockFiles, more.LockFiles...), append(s.ConnectionFiles, more.ConnectionFiles...), append(s.Manifests, more.Manifests...),
		append(s.ServiceFiles, more.ServiceFiles...), append(s.Drivers, more.Drivers...), append(s.Others, more.Others...),
	}
}

var signs = sync.OnceValue(func() (s struct{ sql, prose, computed, destroys, builder, version, comment *regexp.Regexp }) {
	const (
		modifiers = `(?:(?:or\s+replace|unique|materialized|virtual|unlogged|fulltext|online|ignore)\s+)*`
		objects   = `(?:table|view|index|type|domain|function|procedure|trigger|policy|sequence|schema|database|extension)\b`
		object    = `(?:column|table|index|field|model|constraint|foreign_?key|unique|reference)s?`
		quotes    = "\"'`"
	)
	// In capitals, SQL counts anywhere, and its words may be pieces of a string. In small letters it starts a line, a string or
	// a statement. "Drop table" on a button is in neither letter case.
	s.sql = regexp.MustCompile(`(?m)(?:\b|\\n)((?:CREATE|ALTER|DROP|RENAME)[\s+.,` + quotes + `]+(?i:` + modifiers + objects + `)|(?:ADD|DROP|RENAME|ALTER|MODIFY)\s+(?:COLUMN|CONSTRAINT)\b|TRUNCATE\s)` +
		`|(?:^|[;>=` + quotes + `]|\\n|\*/|\bthen|\bbegin)[ \t]*((?:create|alter|drop|rename)\s+(?i:` + modifiers + objects + `)|truncate\s+table\b)`)
	s.prose = regexp.MustCompile(`^(?:\w+ )+?(?i:` + strings.TrimSuffix(objects, `\b`) + `|column|constraint)(?:: |(?: (?:%\w|\w+))?(?:: %| (?:failed|error|is|was|for the|statements?)\b))`)
	s.computed = regexp.MustCompile(`^[^;(\n]*?(?:%[sv(]|[\s` + quotes + `]\$?\{|\s\$[a-zA-Z]|[` + quotes + `]\s*(?:\+|\.\s*\$))`)
	s.destroys = regexp.MustCompile(`(?i)\b(drop\s+column|rename\s+(?:column|to|table)|truncate\s|drop\s+table\s+(?:[^i]|i[^f])|alter\s+table\s+\S+\s+(?:drop|modify|change|rename)\s)`)
	s.builder = regexp.MustCompile(`(?i)(?:^|[^\w])((?:create|add|alter|change|modify|rename|drop|remove|delete)_?` + object + `(?:_?if_?(?:not_?)?exists)?)(?:\(| +[:'"\w]|:|\s*$)`)
	s.version = regexp.MustCompile(`(?i)^(?:v|m|version|migration|step|patch|up(?:grade|date))?[-_]?\d|\d{6}`)
	s.comment = regexp.MustCompile(`(?m)^[ \t]*(?:(?://|#|--[ \t-]).*|/\*[^!](?s:.*?)\*/)`)
	return s
})

// InFolder reports whether a file lies in a folder whose name says that it holds migrations.
func (all *Tools) InFolder(file string) bool {
	return slices.ContainsFunc(words(path.Dir(file)), func(word string) bool {
		return strings.Contains(word, "migrat") || all.signs.Folders.Has(word)
	})
}

// LooksLikeOne reports whether a file is named and placed as a migration is, or has a version and holds DDL.
func (all *Tools) LooksLikeOne(file string, text []byte) bool {
	category, language := corpus.Classify(file)
	versioned := signs().version.MatchString(path.Base(file)) || signs().version.MatchString(path.Base(path.Dir(file)))
	runs := category == corpus.Code || category == corpus.SQL || language == "xml" || language == "yaml"
	return runs && all.InFolder(file) && (versioned || category == corpus.SQL) || (versioned || all.InFolder(file)) && all.NewDDL(file, nil, text) > 0
}

// WasOne reports whether a deleted file was a migration: it looks like one, or it is a script of DDL or of a builder's calls.
func (all *Tools) WasOne(file string, text []byte) bool {
	category, _ := corpus.Classify(file)
	return all.LooksLikeOne(file, text) || category == corpus.SQL && all.NewDDL(file, nil, text) > 0 ||
		!isProse(file) && all.aboutSchemas(text) && firstNew(signs().builder, statementAt, nil, text) > 0
}

// NewDDL returns the line of the first piece of DDL that a file has and did not have before, or 0. That is SQL in any
// file but prose, a call that has an ORM change its tables, and a call such as dropColumn in a file that has to do with a database.
func (all *Tools) NewDDL(file string, before, after []byte) int {
	if isProse(file) {
		return 0
	}
	line := firstNew(signs().sql, statementAt, before, after)
	for _, syncs := range all.signs.Syncs {
		if syncs.Regexp != nil {
			line = cmp.Or(line, firstNew(syncs.Regexp, statementAt, before, after))
		}
	}
	if line > 0 || !all.InFolder(file) && !all.aboutSchemas(after) {
		return line
	}
	return firstNew(signs().builder, func(text []byte) []byte {
		if name, _, _ := bytes.Cut(statementAt(text), []byte("(")); all.signs.Queries.Has(string(name)) {
			return nil
		}
		return statementAt(text)
	}, before, after)
}

// ComputedDDL returns the line of DDL that is put together at run time, if more than comments changed in its file; or 0.
// Any such change may have given it other names.
func ComputedDDL(file string, before, after []byte) int {
	if category, _ := corpus.Classify(file); category != corpus.Code || sameCode(before, after) {
		return 0
	}
	return firstNew(signs().sql, func(text []byte) []byte {
		return signs().computed.Find(bytes.ReplaceAll(statementAt(text), []byte("DEFAULT '{"), nil)) // an empty object or array
	}, nil, after)
}

// Redeclares reports whether more than comments changed in a schema file that is not SQL.
func (all *Tools) Redeclares(file string, before, after []byte) bool {
	return slices.ContainsFunc(all.signs.Declares, func(d declaration) bool { return d.Extension == path.Ext(file) && d.Pattern.Match(after) }) &&
		!sameCode(before, after)
}

// NewLoss returns the line of a new statement that takes something away, which a dump never holds; or 0.
func NewLoss(before, after []byte) int { return firstNew(signs().destroys, statementAt, before, after) }

func isProse(file string) bool {
	category, language := corpus.Classify(file)
	return category == corpus.Document && path.Ext(file) != ".txt" || category == corpus.Other && language != ""
}

// uncommented drops the comments that start a line, and keeps their line ends.
func uncommented(text []byte) []byte {
	return signs().comment.ReplaceAllFunc(text, func(comment []byte) []byte {
		return bytes.Repeat([]byte("\n"), bytes.Count(comment, []byte("\n")))
	})
}

func sameCode(a, b []byte) bool {
	return slices.EqualFunc(bytes.Fields(uncommented(a)), bytes.Fields(uncommented(b)), bytes.Equal)
}

// firstNew returns the line of the first piece that after holds more often than before does, or 0. A piece starts
// at a sign's last group that matched, outside a comment, and runs as far as extent says.
func firstNew(sign *regexp.Regexp, extent func([]byte) []byte, before, after []byte) int {
	count := map[string]int{}
	for i, text := range [][]byte{uncommented(before), uncommented(after)} {
		for _, m := range sign.FindAllSubmatchIndex(text, -1) {
			start := max(m[0], m[min(2, len(m)-2)], m[len(m)-2])
			if piece := extent(text[start:]); len(piece) == 0 || signs().prose.Match(statementAt(text[start:])) {
				continue
			} else if count[string(piece)] += 1 - 2*i; count[string(piece)] < 0 {
				return 1 + bytes.Count(text[:start], []byte("\n"))
			}
		}
	}
	return 0
}

func (all *Tools) aboutSchemas(text []byte) bool {
	lower := bytes.ToLower(text)
	return slices.ContainsFunc(all.signs.Words, func(word string) bool { return bytes.Contains(lower, []byte(word)) })
}

// statementAt returns a text up to its first semicolon or empty line.
func statementAt(text []byte) []byte {
	const longest = 1 << 14
	text = text[:min(longest, len(text))]
	for _, end := range []string{";", "\n\n"} {
		text, _, _ = bytes.Cut(text, []byte(end))
	}
	return bytes.TrimSpace(text)
}

// LostDDL reports whether a file that holds several migrations no longer has a statement that it had.
// It compares first lines, since what follows the last statement changes when another is added.
func LostDDL(before, after []byte) bool {
	return firstNew(signs().sql, func(text []byte) []byte {
		line, _, _ := bytes.Cut(statementAt(text), []byte("\n"))
		return bytes.TrimRight(line, "\"'`),]} \t")
	}, after, before) > 0
}
