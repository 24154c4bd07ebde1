package entities

import (
	"bytes"
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/usage"
)

// These find the code that sets a naming strategy, the listeners that rename tables, and the entities that name a repository.
const (
	namingMark     = "doctrine.naming"
	renamerMark    = "doctrine.renamer"
	repositoryMark = "doctrine.repository "
)

var byStrategy = graph.Plausible.Because("the corpus has a naming strategy that is not known, or several")

func marks(text []byte, f *ir.File) (words []string) {
	if bytes.Contains(text, []byte("NamingStrategy(")) && bytes.Contains(text, []byte("Doctrine")) || bytes.Contains(text, []byte("doctrine.orm.naming_strategy")) {
		words = append(words, namingMark)
	}
	if bytes.Contains(text, []byte("LoadClassMetadataEventArgs")) && bytes.Contains(text, []byte("setPrimaryTable(")) {
		words = append(words, renamerMark)
	}
	if _, after, found := bytes.Cut(text, []byte("repositoryClass")); found && len(f.Decls) > 1 {
		name := bytes.TrimLeft(after, ` :="'`)
		words = append(words, repositoryMark+ir.LastSegment(string(name[:max(0, bytes.IndexAny(name, `:"',)`))])))
	}
	return words
}

// naming is how the corpus names what its mappings do not.
type naming struct {
	underscore bool
	// digits is set when a capital after a digit starts a word; unsure, when the strategy is not known.
	digits, unsure bool
	// before and after are holes if a listener may add to each table's name.
	before, after string
}

func namingOf(s *orm.Scan) naming {
	return orm.Noted(s, namingMark, func() (n naming) {
		var set []string
		for _, file := range append(s.Marked(namingMark), s.Manifests()...) {
			if path.Base(file) == "composer.json" || strings.Contains("/"+strings.ToLower(file), "/tests/") {
				continue
			}
			for line := range strings.Lines(string(s.Text(file))) {
				line = strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(strings.TrimSpace(line)))
				_, given, found := strings.Cut(line, "namingstrategy")
				switch {
				case !found || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "use ") || strings.Contains(line, "property"):
				case strings.Contains(line, "underscore") && !strings.Contains(line, "upper"):
					set, n.digits = orm.Add(set, "underscore"), strings.Contains(given, "numberaware") || strings.Contains(given, "true")
				case strings.Contains(line, "default"):
					set = orm.Add(set, "default")
				case !strings.Contains(given, "namingstrategy") || !strings.HasSuffix(file, ".php"):
					n.unsure = true
				}
			}
		}
		n.underscore, n.unsure = len(set) > 0 && set[0] == "underscore", n.unsure || len(set) > 1
		for _, file := range s.Marked(renamerMark) {
			text := strings.Join(strings.Fields(string(s.Text(file))), "")
			if n.before = usage.Hole; !strings.Contains(text, "->getTableName()]") && !strings.Contains(text, "->getTableName(),") {
				n.after = usage.Hole
			}
		}
		return n
	})
}

// spell returns the name that the strategy gives a class or a property, and doubts the entity if that is not proven.
func (n naming) spell(m *orm.Entity, name string) string {
	if n.unsure {
		m.Doubt = byStrategy
	}
	if !n.underscore {
		return name
	}
	var out []byte
	for i := range len(name) {
		if i > 0 && 'A' <= name[i] && name[i] <= 'Z' {
			digit := '0' <= name[i-1] && name[i-1] <= '9'
			if digit && !n.digits { // that depends on the ORM's version
				m.Doubt = byStrategy
			}
			if digit || 'a' <= name[i-1] && name[i-1] <= 'z' {
				out = append(out, '_')
			}
		}
		out = append(out, name[i])
	}
	return strings.ToLower(string(out))
}

// table names an entity's table, with what a listener may add.
func (n naming) table(m *orm.Entity, name string) {
	m.SetTable(name)
	m.Table, m.Unquoted = n.before+m.Table+n.after, name == unquoted(name)
}
