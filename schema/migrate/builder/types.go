package builder

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/catalog"
)

// Description is what a model says of a schema builder, in its section "builder".
type Description struct {
	Types     []ColumnType           `yaml:"types" doc:"its types of column. One that is not listed is spelt as it is named in options, and is otherwise not known"`
	Classes   model.Words            `yaml:"classes" doc:"the full names of the classes whose instances stand for the options that they are given"`
	Options   map[string]model.Words `yaml:"options" doc:"its own names for attributes; option=text is true when the option has that text"`
	Arguments map[string]model.Words `yaml:"arguments" doc:"for calls, with spaces between, the named arguments that are read or cannot make a migration fail; any other makes it unknown"`
	Harmless  model.Words            `yaml:"harmless" doc:"the options that cannot make a migration fail; any other that no rule reads makes it unknown"`
	Made      map[string]model.Words `yaml:"made" doc:"the tables that each of the tool's own apps makes, outside the corpus"`
	Chain     *Chaining              `yaml:"chain" doc:"how it works, if its types are of the kind chained_builder"`
}

// ColumnType is a row of a builder's table of types.
type ColumnType struct {
	Names model.Words `yaml:"names" need:"yes" doc:"the builder's names for it"`
	SQL   []string    `yaml:"sql" doc:"its SQL in PostgreSQL, MySQL and SQLite, or once for all; () takes the size"`
	Like  string      `yaml:"like" doc:"the type that it is stored as"`
	Size  string      `yaml:"size" doc:"its usual size"`

	MySQLSize string `yaml:"mysql_size" doc:"its usual size on MySQL, if only that has one"`
}

// Validate refuses a type that lacks a dialect, and an attribute that nothing reads.
func (d *Description) Validate() error {
	for _, t := range d.Types {
		if t.Like == "" && len(t.SQL) != 1 && len(t.SQL) != len(catalog.Dialects) {
			return fmt.Errorf("the type %s needs like, or sql with one or three spellings", t.Names)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Options)) {
		if !slices.Contains(strings.Fields(attributeNames), name) {
			return fmt.Errorf("unknown attribute %q; use one of %s", name, attributeNames)
		}
	}
	return nil
}

var descriptionOf = model.Section[Description]("builder", "a migration tool's schema builder: its types, and the names of its options")

// Description returns that of the tool's builder, which may be empty.
func (s *Session) Description() *Description {
	return cmp.Or(descriptionOf(s.Tool.Model), &Description{})
}

func (s *Session) columnType(name string) ColumnType {
	for _, t := range s.Description().Types {
		if slices.Contains(t.Names, name) {
			return t
		}
	}
	return ColumnType{}
}

// Like returns the type that one of the builder's is stored as, which is usually itself, and its usual size.
func (s *Session) Like(name string) (base, size string) {
	t := s.columnType(name)
	return cmp.Or(t.Like, name), cmp.Or(s.Pick("", t.MySQLSize, ""), t.Size)
}

// Spell returns the SQL for one of the builder's types, or "". The size may be empty.
func (s *Session) Spell(name, size string) string {
	base, usual := s.Like(name)
	switch sql := s.columnType(base).SQL; len(sql) {
	case 1:
		return Sized(sql[0], cmp.Or(size, usual))
	case len(catalog.Dialects):
		return Sized(s.Pick(sql[0], sql[1], sql[2]), cmp.Or(size, usual))
	}
	return ""
}

// Sized puts a size in a type's empty parentheses, or drops them if there is none.
func Sized(sql, size string) string { return strings.Replace(sql, "()", clause("(", size, ")"), 1) }
