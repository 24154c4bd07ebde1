package entities

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/usage"
)

// naming is the project's naming strategy: the default one, SnakeNamingStrategy, or one of its own.
type naming struct {
	snake  bool
	prefix string
	// own reports whether a strategy that is not known replaces one of the default's methods. It is nil without such a strategy.
	own *func(method string) bool
}

func namingOf(s *orm.Scan) (n naming) {
	for _, given := range s.Configured("entityPrefix") {
		n.prefix = s.TextOf(given, "")
		if !s.Constant(given).Proven() {
			n.prefix = usage.Hole
		}
	}
	for _, given := range s.Configured("namingStrategy") {
		v := s.Value(given)
		isSnake := func(name string) bool { return strings.HasPrefix(name, "typeorm-naming-strategies") }
		if v.Kind == resolve.Extern && isSnake(v.Name) {
			n.snake = true
			continue
		}
		var class *ir.Decl
		if v.Kind == resolve.Instance {
			class, n.snake = v.Decl, s.InheritsName(v.Decl, isSnake)
		}
		known := class != nil && (n.snake || s.InheritsName(class, func(name string) bool { return strings.Contains(name, "typeorm.DefaultNamingStrategy") }))
		own := func(method string) bool { return !known || s.Declared(class, method, true) != nil }
		n.own = &own
	}
	return n
}

// by returns a name that a method of the strategy makes, or a hole if the project replaces that.
func (n naming) by(method, name string) string {
	if n.own != nil && (*n.own)(method) || strings.Contains(name, usage.Hole) {
		return usage.Hole
	}
	return name
}

func (n naming) table(class, given string) string {
	return n.prefix + cmp.Or(given, n.by("tableName", snakeCase(class)))
}

func (n naming) column(property, given string, prefixes []string) string {
	name := cmp.Or(given, property)
	switch {
	case len(prefixes) == 0 && given != "":
		return given
	case n.snake:
		name = snakeCase(strings.Join(append(prefixes[:len(prefixes):len(prefixes)], ""), "_")) + cmp.Or(given, snakeCase(property))
	case len(prefixes) > 0:
		name = camelCase(strings.Join(prefixes, "_")) + strings.ToUpper(name[:1]) + strings.ToLower(name[1:])
	}
	return n.by("columnName", name)
}

func (n naming) joined(first, second string) string {
	if n.snake {
		return snakeCase(first + "_" + second)
	}
	return camelCase(first + "_" + second)
}

func (n naming) joinColumn(relation, referenced string) string {
	return n.by("joinColumnName", n.joined(relation, referenced))
}

func (n naming) junctionColumn(table, column string) string {
	return n.by("joinTableColumnName", n.joined(strings.TrimPrefix(table, n.prefix), column))
}

func (n naming) junctionTable(owner, property, other string) string {
	return n.by("joinTableName", snakeCase(strings.TrimPrefix(owner, n.prefix)+"_"+property+"_"+strings.TrimPrefix(other, n.prefix)))
}

func snakeCase(name string) string {
	return orm.Underscored(name, func(before, after byte) bool {
		return unicode.IsLower(rune(before)) || unicode.IsDigit(rune(before)) || unicode.IsUpper(rune(before)) && unicode.IsLower(rune(after))
	})
}

func camelCase(name string) (joined string) {
	for i, word := range strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' || r == ' ' }) {
		if i == 0 {
			joined = strings.ToLower(word[:1]) + word[1:]
		} else {
			joined += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return joined
}
