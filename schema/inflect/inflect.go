// Package inflect derives names as frameworks do by convention: a table's from its entity's.
//
// It imports internal/model. Plurals follow the rules of Rails, from github.com/jinzhu/inflection; a library's model lists where its own differ.
package inflect

import (
	"strings"
	"unicode"

	"github.com/jinzhu/inflection"

	"github.com/sworn-index/sworn/internal/model"
)

// Snake spells a name in lower case, with an underscore before every capital but the first.
func Snake(name string) string {
	var out strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

type differences struct {
	Same    model.Words `yaml:"same" doc:"nouns that are their own plural"`
	Words   model.Words `yaml:"words" doc:"nouns with their plurals, as in foot:feet"`
	Endings model.Words `yaml:"endings" doc:"the same for the last letters of any noun; the first that fits counts"`
}

var differencesOf = model.Section[differences]("plurals", "where the library's plurals differ from the usual ones. They apply to a name's last word")

// Plural returns the plural that a library gives a name in snake case.
func Plural(models *model.Set, library, name string) string {
	for _, m := range models.Models() {
		if d := differencesOf(m); d != nil && m.Name == library {
			at := strings.LastIndexByte(name, '_') + 1
			return name[:at] + d.plural(name[at:])
		}
	}
	return inflection.Plural(name)
}

func (d *differences) plural(word string) string {
	if word == "" || d.Same.Has(word) {
		return word
	}
	for _, pair := range d.Words {
		if one, many, _ := strings.Cut(pair, ":"); word == one {
			return many
		}
	}
	for _, pair := range d.Endings {
		if one, many, _ := strings.Cut(pair, ":"); strings.HasSuffix(word, one) {
			return strings.TrimSuffix(word, one) + many
		}
	}
	return inflection.Plural(word)
}
