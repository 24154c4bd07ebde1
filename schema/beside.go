package schema

import (
	"fmt"
	"slices"
	"sync"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
)

// doubtBaselines marks the tables of a schema file that migrations beside it go on to change. The file
// may be their start or their result. It is the result of those that absorbed finds; of the others, only the settings can say.
func doubtBaselines(tools *migrate.Tools, all []*Source, partial map[*Source]bool, absorbed func(history, file *Source) migrate.Absorbed) {
	for _, history := range keep(all, func(s *Source) bool { return partial[s] }) {
		for _, s := range keep(all, func(s *Source) bool {
			return s.Kind == migrate.Snapshot && !migrate.Within(s.Path, history.Path) &&
				(s.Catalog.Dialect == history.Catalog.Dialect || tools.Named(history.Tool).AnyDialect)
		}) {
			done := sync.OnceValue(func() migrate.Absorbed { return absorbed(history, s) })
			for _, d := range history.Catalog.Doubts {
				if d.Tables = slices.DeleteFunc(slices.Clone(d.Tables), func(name string) bool {
					found := s.Catalog.Find(name)
					return len(found) == 0 || done().Covers(d.At, found[0].Name)
				}); len(d.Tables) > 0 {
					d.Reason = fmt.Sprintf("a migration alters a table that only %s makes; if that file runs first, name it as schema.baseline in sworn.toml", s.Path)
					s.Catalog.AddDoubt(d)
				}
			}
		}
	}
}

// doubtMadeAside records the tables that only set-up code beside a source makes, which its database may have too.
func doubtMadeAside(c, aside *catalog.Catalog) {
	for _, t := range aside.Tables {
		if len(c.Find(t.String())) == 0 && c.TableFate(t.Name) == nil && !slices.Contains(c.Bookkeeping, t.Name.Name) {
			c.AddDoubt(catalog.Doubt{Reason: fmt.Sprintf("code outside the migrations makes a table %s, which is not listed", t), At: t.At, Tables: []string{t.String()}})
		}
	}
}

// HeedUnread tells the sources that would answer in place of an unread one that it may make further tables. A dump or an
// export is taken to have them all.
func HeedUnread(all []*Source) {
	for _, unread := range keep(all, func(s *Source) bool { return s.Kind == migrate.Unread }) {
		for _, s := range all {
			if s.Rank < unread.Rank && (s.Kind == migrate.Migrations || s.Mixed) {
				s.Catalog.AddDoubt(unread.Catalog.Doubts[0])
			}
		}
	}
}
