package mentions

import (
	"maps"
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang"
	"github.com/sworn-index/sworn/schema/catalog"
)

// formerMembers visits the members that the change took out of the tables' classes along with a loss. Their names need
// not resemble the column's: nick = Column("usr_nm"), or the relation members of a dropped link table.
func (s *sweeper) formerMembers(loss *Loss, visit func(name string, table *catalog.Table)) {
	tables := []*catalog.Table{loss.Table}
	for _, key := range loss.Table.ForeignKeys {
		if far := s.Before.Table(key.Table); far != nil && (loss.Kind == Table || slices.Contains(key.Columns, loss.Column)) {
			tables = append(tables, far)
		}
	}
	name := spell(loss.Name, &conventions{})
	for _, path := range slices.Sorted(maps.Keys(s.Earlier)) {
		for _, m := range s.removedFrom(path) {
			for _, table := range tables {
				if s.After.Table(table.Name) == nil || !slices.Contains(s.nouns.byWord[fold(m.class)], s.ownerOf(table).key) {
					continue
				}
				leadsThere := table != loss.Table && slices.ContainsFunc(identifiers(m.text), func(word string) bool {
					return slices.Contains(s.nouns.byWord[fold(word)], keyOf(loss.Table.Name.Name))
				})
				if leadsThere || len(name.hits(m.text)) > 0 && (table == loss.Table || loss.Kind == Table) {
					visit(m.name, table)
				}
			}
		}
	}
}

// removed is a member that a class had before the change, with its source.
type removed struct{ class, name, text string }

func (s *sweeper) removedFrom(path string) []removed {
	f := s.byPath[path]
	if f == nil {
		return nil
	}
	if f.compared {
		return f.removed
	}
	f.compared = true
	now := s.Index.Program().Source().File(path)
	if now == nil {
		return nil
	}
	before, err := lang.Lower(path, s.Earlier[path])
	if err != nil || before == nil {
		return nil
	}
	remains := map[string]bool{}
	for _, d := range now.Decls {
		remains[d.Qualified] = true
	}
	for _, d := range before.Decls {
		if (d.Kind == ir.Field || d.Kind == ir.Method) && d.Parent.Kind.IsType() && !remains[d.Qualified] && d.Pos <= d.End && int(d.End) <= len(s.Earlier[path]) {
			f.removed = append(f.removed, removed{d.Parent.Name, d.Name, string(s.Earlier[path][d.Pos:d.End])})
		}
	}
	return f.removed
}
