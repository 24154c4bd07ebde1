package schema

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/usage"
)

// Own narrows the uses of a table to those of this source's database, when other sources have
// a table of that name too. It drops what lies in their files, and in code whose path names their
// dialect; it doubts what lies nearer to one of them.
func (s *Source) Own(all []*Source, table catalog.Name, uses []usage.Use) []usage.Use {
	var own []usage.Use
	rivals := keep(all, func(other *Source) bool {
		return other.Path != s.Path && !slices.Contains(other.Patches, s.Path) && other.Rank <= s.Rank && other.Catalog.Table(table) != nil
	})
	for _, u := range uses {
		if dialect := dialectOfPath(u.Path); dialect != s.Catalog.Dialect && slices.ContainsFunc(rivals, func(r *Source) bool { return r.Catalog.Dialect == dialect }) ||
			!slices.Contains(s.Files, u.Path) && slices.ContainsFunc(all, func(other *Source) bool {
				return other.Kind != migrate.Unread && other.Kind != migrate.Entities && slices.Contains(other.Files, u.Path)
			}) {
			continue
		}
		for _, rival := range rivals {
			if sharedFolders(u.Path, rival.Path) > sharedFolders(u.Path, s.Path) {
				u.Doubt = u.Doubt.Weaker(graph.Doubtful.Because("the code lies nearer to the schema in " + rival.Path))
			}
		}
		own = append(own, u)
	}
	return own
}

// Holds reports whether a file is a migration or a schema file of any of the sources, and no part of the application.
func Holds(sources []*Source, path string) bool {
	return slices.ContainsFunc(sources, func(s *Source) bool {
		return !s.Mixed && slices.Contains(s.Files, path) || slices.Contains(s.Passed, path) || s.JournalFolder != "" && migrate.Within(path, s.JournalFolder)
	})
}

func dialectOfPath(path string) catalog.Dialect {
	for _, word := range slices.Backward(strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("/._-", r) })) {
		if d := catalog.DialectNamed(word); d != "" {
			return d
		}
	}
	return ""
}

func sharedFolders(a, b string) (n int) {
	left, right := strings.Split(a, "/"), strings.Split(b, "/")
	for n < len(left) && n < len(right) && left[n] == right[n] {
		n++
	}
	return n
}
