package jpa

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/usage"
)

// The marks of the files that say how names are made. The physical strategy turns a name into the database's,
// and the implicit one makes the names that no annotation gives.
const (
	bootMark       = "jpa.boot"
	snakeMark      = "jpa.physical snake"
	plainMark      = "jpa.physical plain"
	ownMark        = "jpa.physical own"
	springMark     = "jpa.implicit spring"
	standardMark   = "jpa.implicit standard"
	otherMark      = "jpa.implicit other"
	ownFactoryMark = "jpa.factory"
)

var strategyMarks = map[string]string{
	"CamelCaseToUnderscoresNamingStrategy": snakeMark, "SpringPhysicalNamingStrategy": snakeMark, "PhysicalNamingStrategySnakeCaseImpl": snakeMark,
	"PhysicalNamingStrategyStandardImpl": plainMark,
	"SpringImplicitNamingStrategy":       springMark, "ImplicitNamingStrategyJpaCompliantImpl": standardMark, "default": standardMark, "jpa": standardMark,
}

func isTest(file string) bool { return strings.Contains("/"+file, "/src/test/") }

// settingMarks reads build files, and settings such as "physical-strategy: org.example.Names" in any of their formats.
func settingMarks(file string, text []byte) (words []string) {
	if isTest(file) || !orm.Among(filepath.Ext(file), ".xml .gradle .kts .toml .properties .yml .yaml") {
		return nil
	}
	if bytes.Contains(text, []byte("spring-boot-starter-data-jpa")) {
		words = append(words, bootMark)
	}
	if bytes.Contains(text, []byte("micronaut-hibernate-jpa")) || bytes.Contains(text, []byte("micronaut-data-hibernate")) {
		words = append(words, bootMark, ownFactoryMark)
	}
	if !bytes.Contains(text, []byte("trategy")) {
		return words
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") || strings.HasPrefix(line, "<!--") {
			continue
		}
		if strings.Contains(line, "hibernate:spring:") { // the URL by which Liquibase compares entities, which the application does not read
			continue
		}
		parts := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t=:\"'<>/[]", r) })
		for i, part := range parts {
			value := ""
			if rest := slices.DeleteFunc(slices.Clone(parts[i+1:]), func(p string) bool { return p == "value" }); len(rest) > 0 {
				value = ir.LastSegment(rest[0])
			}
			switch strings.NewReplacer("-", "", "_", "", "naming", "").Replace(strings.ToLower(ir.LastSegment(part))) {
			case "physicalstrategy":
				words = append(words, cmp.Or(strategyMarks[value], ownMark))
			case "implicitstrategy":
				words = append(words, cmp.Or(strategyMarks[value], otherMark))
			}
		}
	}
	return words
}

// codeMarks finds code that may set a strategy, or that builds Hibernate itself and so goes past Spring Boot's.
func codeMarks(file string, text []byte) (words []string) {
	has := func(name string) bool { return bytes.Contains(text, []byte(name)) }
	if isTest(file) {
		return nil
	}
	if has("implements PhysicalNamingStrategy") || has("toPhysicalTableName") || has("toPhysicalColumnName") || has("Identifier getIdentifier(") {
		return []string{ownMark}
	}
	if has("EntityManagerFactoryBean") || has("LocalSessionFactoryBean") {
		words = append(words, ownFactoryMark)
	}
	for name, mark := range strategyMarks {
		if strings.Contains(name, "Naming") && has(name) {
			words = append(words, mark)
		}
	}
	if has("ImplicitNamingStrategy") && !slices.Contains(words, springMark) && !slices.Contains(words, standardMark) {
		words = append(words, otherMark)
	}
	return words
}

// naming is how the project's names are made.
type naming struct {
	// snake is set when names are put in snake case; own, when the project's own code makes them.
	snake, own bool
	// byAttribute is set when a join table is named for its owner and the attribute, and not for its two tables.
	byAttribute bool
	// other is set for an implicit strategy that names join tables and embedded columns in some other way.
	other bool
	doubt *graph.Doubt
}

var unsureNaming = graph.Likely.Because("the project's settings do not prove which naming strategy is in force")

func namingOf(s *orm.Scan) naming {
	return orm.Noted(s, naming{}, func() naming {
		has := func(mark string) bool { return len(s.Marked(mark)) > 0 }
		n := naming{
			snake: has(snakeMark) || has(bootMark) && !has(plainMark), own: has(ownMark),
			byAttribute: has(springMark) || has(bootMark) && !has(standardMark), other: has(otherMark),
		}
		if has(snakeMark) && has(plainMark) || has(bootMark) && has(ownFactoryMark) && !has(snakeMark) && !has(plainMark) {
			n.doubt = unsureNaming
		}
		return n
	})
}

// physical returns the database's name for one that code gives, and whether that is certain. Hibernate 7 differs
// from earlier versions in that it leaves a quoted name alone, and takes a digit for a small letter.
func (n naming) physical(name string) (string, bool) {
	bare := strings.Trim(name, "\"`[]")
	if !n.snake {
		return bare, !strings.Contains(name, usage.Hole)
	}
	older := snake(bare, unicode.IsLower)
	newer := snake(bare, isSmallOrDigit)
	if bare != name {
		newer = bare
	}
	return older, older == newer && !strings.Contains(name, usage.Hole)
}

func isSmallOrDigit(r rune) bool { return unicode.IsLower(r) || unicode.IsDigit(r) }

// snake puts an underscore before each capital that stands between two small letters: homeURL is homeurl.
func snake(name string, isSmall func(rune) bool) string {
	var b strings.Builder
	letters := []rune(strings.ReplaceAll(name, ".", "_"))
	for i, r := range letters {
		if i > 0 && i < len(letters)-1 && unicode.IsUpper(r) && isSmall(letters[i-1]) && isSmall(letters[i+1]) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// nameTable gives an entity the table that an annotation such as @Table names, or else the implicit one.
func nameTable(s *orm.Scan, m *orm.Entity, a *ir.Node, implicit string) {
	n, given := namingOf(s), text(s, a, "name", implicit)
	table, sure := n.physical(given)
	m.Table, m.Unquoted, m.Doubt = table, strings.Trim(given, "\"`[]") == given, n.doubt
	m.Schema, _ = n.physical(text(s, a, "schema", ""))
	if !sure {
		m.Doubt = unsureNaming
	}
	if n.own {
		m.Table, m.Partial = usage.Hole, true
	}
}

// text returns a string that an annotation gives, or otherwise if it gives none. What is not known is a hole.
func text(s *orm.Scan, a *ir.Node, name, otherwise string) string {
	n := argument(a, name)
	if n == nil {
		return otherwise
	}
	if given, known := s.Constant(n).Known(); known {
		return cmp.Or(given, otherwise)
	}
	return usage.Hole
}
