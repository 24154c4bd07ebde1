package fluent

import (
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// Style is a way in which a connection respells the names that code gives it.
type Style string

// The styles. A file that sets one up is marked with the library's name and the style.
const (
	AsWritten Style = ".names.plain"
	SnakeCase Style = ".names.snake"
	// Custom is any other, such as snake case with options.
	Custom Style = ".names.custom"
)

// Mark returns the mark of a file that sets up a style. Tests, seeds and migrations often have a plain connection of their own, which does not count.
func (style Style) Mark(library string, f *ir.File) []string {
	path := strings.ToLower(f.Path)
	if corpus.IsTest(f.Path) || style == AsWritten && (strings.Contains(path, "migrat") || strings.Contains(path, "seed")) {
		return nil
	}
	return []string{library + string(style)}
}

// Naming lists the styles that a project's connections may have, the likeliest first.
type Naming []Style

func (b *Builder) naming(s *orm.Scan) Naming {
	return orm.Noted(s, b, func() Naming {
		has := func(style Style) bool { return len(s.Marked(b.Name+string(style))) > 0 }
		switch {
		case has(Custom):
			return Naming{SnakeCase, Custom, AsWritten}
		case !has(SnakeCase):
			return Naming{AsWritten}
		case has(AsWritten):
			return Naming{SnakeCase, AsWritten}
		default:
			return Naming{SnakeCase}
		}
	})
}

// Spell returns the names that the database may be sent for one in code.
func (n Naming) Spell(name string) (names []string) {
	if name == "" {
		return []string{""}
	}
	for _, style := range n {
		if style == AsWritten {
			names = orm.Add(names, name)
		} else {
			names = orm.Add(names, snake(name, style == Custom))
		}
	}
	return names
}

// snake puts an underscore before each run of capitals, and with digits, before each run of digits too.
func snake(name string, digits bool) string {
	var out strings.Builder
	previous := '.'
	for _, r := range name {
		if previous != '.' && (unicode.IsUpper(r) && !unicode.IsUpper(previous) || digits && unicode.IsDigit(r) && !unicode.IsDigit(previous)) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return out.String()
}

var byNaming = graph.Likely.Because("it is not known how this connection respells names")

func doubtOf(spellings []string) *graph.Doubt {
	if len(spellings) > 1 {
		return byNaming
	}
	return nil
}

// Spell returns the likeliest name that the database is sent for one in code.
func (b *Builder) Spell(s *orm.Scan, name string) string { return b.naming(s).Spell(name)[0] }
