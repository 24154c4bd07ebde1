package migrate

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/corpus"
)

// This file tells from a file's name and text alone that it may change a schema, whatever its language or tool.
// It is how a migration that no reader knows comes to be doubted.

var signs = sync.OnceValue(func() (s struct{ sql, builder, version *regexp.Regexp }) {
	const (
		modifiers = `(?:(?:or\s+replace|unique|materialized|virtual|unlogged|fulltext|online|ignore)\s+)*`
		objects   = `(?:table|view|index|type|domain|function|procedure|trigger|policy|sequence|schema|database|extension)\b`
		object    = `(?:column|table|index|field|model|constraint|foreign_?key|unique|reference)s?`
	)
	// SQL starts a line, a string or an element, or follows a semicolon. "Drop table" on a button is in neither letter case.
	s.sql = regexp.MustCompile("(?m)(?:^|[\"'`;>]|\\\\n)[ \\t]*((?:(?:create|alter|drop|rename|CREATE|ALTER|DROP|RENAME)\\s+(?i:" + modifiers + objects + ")|TRUNCATE\\s|truncate\\s+table\\b))")
	s.builder = regexp.MustCompile(`(?i)(?:^|[^\w])((?:create|add|alter|change|modify|rename|drop|remove|delete)_?` + object + `(?:_?if_?(?:not_?)?exists)?)(?:\(| +[:'"\w]|:|\s*$)`)
	s.version = regexp.MustCompile(`(?i)^(?:v|m|version|migration|step|patch|up(?:grade|date))?[-_]?\d|\d{6}`)
	return s
})

// InFolder reports whether a file lies in a folder whose name says that it holds migrations.
func InFolder(file string) bool {
	return slices.ContainsFunc(words(path.Dir(file)), func(word string) bool {
		return strings.Contains(word, "migrat") || slices.Contains([]string{"alembic", "liquibase", "flyway", "evolutions", "sqitch"}, word)
	})
}

// LooksLikeOne reports whether a file is named and placed as a migration is, or has a version and holds DDL.
func LooksLikeOne(file string, text []byte) bool {
	category, language := corpus.Classify(file)
	versioned := signs().version.MatchString(path.Base(file)) || signs().version.MatchString(path.Base(path.Dir(file)))
	runs := category == corpus.Code || category == corpus.SQL || language == "xml" || language == "yaml"
	return runs && InFolder(file) && (versioned || category == corpus.SQL) || (versioned || InFolder(file)) && NewDDL(file, nil, text) > 0
}

// NewDDL returns the line of the first piece of DDL that a file has and did not have before, or 0.
// That is SQL in any file but prose, and a call such as dropColumn in one that has to do with a database.
func NewDDL(file string, before, after []byte) int {
	category, language := corpus.Classify(file)
	if category == corpus.Document || category == corpus.Other && language != "" {
		return 0
	}
	if line := firstNew(signs().sql, statementAt, before, after); line > 0 {
		return line
	}
	if !InFolder(file) && !aboutSchemas(after) {
		return 0
	}
	return firstNew(signs().builder, statementAt, before, after)
}

// firstNew returns the line of the first piece that after holds more often than before does, or 0. A piece starts
// at a sign's group, outside a comment, and runs as far as extent says.
func firstNew(sign *regexp.Regexp, extent func([]byte) []byte, before, after []byte) int {
	had := map[string]int{}
	for _, m := range sign.FindAllSubmatchIndex(before, -1) {
		had[string(extent(before[m[2]:]))]++
	}
	for _, m := range sign.FindAllSubmatchIndex(after, -1) {
		lead := string(bytes.TrimSpace(after[bytes.LastIndexByte(after[:m[2]], '\n')+1 : m[2]]))
		piece := string(extent(after[m[2]:]))
		if had[piece]--; had[piece] < 0 && !slices.ContainsFunc([]string{"//", "#", "*", "--"}, func(mark string) bool { return strings.HasPrefix(lead, mark) }) {
			return 1 + bytes.Count(after[:m[2]], []byte("\n"))
		}
	}
	return 0
}

func aboutSchemas(text []byte) bool {
	lower := bytes.ToLower(text)
	return slices.ContainsFunc([]string{"migrat", "alembic", "schema::", ".schema.", "schema_editor", "schemamanager", "schemabuilder", "queryinterface", "queryrunner", "changeset"},
		func(word string) bool { return bytes.Contains(lower, []byte(word)) })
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
