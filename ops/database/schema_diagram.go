package database

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/ops/answer"
)

// entityDiagram draws the tables of an answer as a Mermaid ER diagram.
func entityDiagram(head *answer.Head, result *SchemaResult) string {
	var b strings.Builder
	b.WriteString("erDiagram\n")
	tables := slices.Concat(result.Stated, result.Derived)
	entity := func(t *Table, name string) string {
		if slices.ContainsFunc(tables, func(other *Table) bool { return other.Source != t.Source }) {
			name += " (" + t.Source + ")"
		}
		return `"` + strings.NewReplacer(`"`, "'", "%", "_", `\`, "_", "\n", " ").Replace(name) + `"`
	}
	for _, t := range tables {
		fmt.Fprintf(&b, "    %s {\n", entity(t, t.Table))
		for _, c := range t.Columns {
			fmt.Fprintf(&b, "        %s %s%s\n", diagramWord(strings.SplitN(c.Type, "('", 2)[0]), diagramWord(c.Name), t.keyMarks(c.Name))
		}
		b.WriteString("    }\n")
		for _, key := range t.ForeignKeys {
			fmt.Fprintf(&b, "    %s %s %s : \"%s\"\n", entity(t, key.Table), t.cardinality(key), entity(t, t.Table), strings.ReplaceAll(strings.Join(key.Columns, ", "), `"`, "'"))
		}
		if t.Reason != "" {
			fmt.Fprintf(&b, "    %%%% %s is derived\n", entity(t, t.Table))
		}
	}
	for _, r := range head.Residual {
		fmt.Fprintf(&b, "    %%%% %s: %s\n", r.Kind, strings.Join(strings.Fields(r.Detail), " "))
	}
	return b.String()
}

// diagramWord spells a name or a type with the characters that Mermaid allows there.
func diagramWord(text string) string {
	word := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) || strings.ContainsRune("()[]", r) {
			return r
		}
		return '_'
	}, cmp.Or(text, "unknown"))
	if !unicode.IsLetter(rune(word[0])) && word[0] != '_' || slices.Contains([]string{"pk", "fk", "uk"}, strings.ToLower(word)) {
		return "_" + word
	}
	return word
}

func (t *Table) isUnique(columns ...string) bool {
	return slices.ContainsFunc(t.Indexes, func(i Index) bool { return i.Unique && i.Where == "" && slices.Equal(i.Columns, columns) })
}

func (t *Table) keyMarks(column string) string {
	var marks []string
	if slices.Contains(t.PrimaryKey, column) {
		marks = append(marks, " PK")
	}
	if slices.ContainsFunc(t.ForeignKeys, func(key ForeignKey) bool { return slices.Contains(key.Columns, column) }) {
		marks = append(marks, " FK")
	}
	if t.isUnique(column) {
		marks = append(marks, " UK")
	}
	return strings.Join(marks, ",")
}

// cardinality draws the line from the table that a key refers to, to the one that has it.
func (t *Table) cardinality(key ForeignKey) string {
	parent, child := "||", "o{"
	if slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Nullable && slices.Contains(key.Columns, c.Name) }) {
		parent = "|o"
	}
	if t.isUnique(key.Columns...) || slices.Equal(t.PrimaryKey, key.Columns) {
		child = "o|"
	}
	return parent + "--" + child
}
