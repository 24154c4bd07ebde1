package mentions

import (
	"slices"
	"strings"

	"github.com/jinzhu/inflection"

	"github.com/sworn-index/sworn/internal/words"
	"github.com/sworn-index/sworn/schema/catalog"
)

// nouns knows which tables a word of code refers to: "orderLine", "lines" and "OrderLineRepo" all refer to order_lines.
// A table goes by its key, which is its name in lower case.
type nouns struct {
	// byWord has the tables for each folded noun. roles has those that foreign keys lead to, by the relation's name.
	byWord, roles map[string][]string
	// columns has the folded names of each table's columns and relations in any state, and kept those that remain.
	columns, kept map[string]map[string]bool
	// stems has each table's name without a prefix that it shares with others.
	stems map[string]string
	cache map[string][][]string
}

func keyOf(table string) string { return strings.ToLower(table) }

func nounsOf(before, after *catalog.Catalog) *nouns {
	n := &nouns{
		byWord: map[string][]string{}, roles: map[string][]string{}, columns: map[string]map[string]bool{}, kept: map[string]map[string]bool{},
		stems: map[string]string{}, cache: map[string][][]string{},
	}
	tables := slices.Concat(before.Tables, after.Tables)
	for i, t := range tables {
		key := keyOf(t.Name.Name)
		if n.columns[key] == nil {
			n.columns[key], n.kept[key], n.stems[key] = map[string]bool{}, map[string]bool{}, t.Name.Name
			n.add(t.Name.Name, key)
		}
		for _, c := range t.Columns {
			for _, name := range []string{fold(c.Name), fold(relationOf(c.Name))} {
				n.columns[key][name], n.kept[key][name] = name != "", name != "" && i >= len(before.Tables)
			}
		}
		for _, k := range t.ForeignKeys {
			role := strings.TrimSuffix(fold(strings.Join(k.Columns, "_")), "id")
			n.roles[role] = with(n.roles[role], keyOf(k.Table.Name))
		}
	}
	n.addTails(tables)
	return n
}

// addTails lets a table go by the last words of its name too, where no table is named just so.
func (n *nouns) addTails(tables []*catalog.Table) {
	whole, done := map[string]bool{}, map[string]bool{}
	for word := range n.byWord {
		whole[word] = true
	}
	for _, t := range tables {
		all, key := words.Split(t.Name.Name), keyOf(t.Name.Name)
		for i := 1; i < len(all) && !done[key]; i++ {
			if tail := strings.Join(all[i:], "_"); !whole[fold(tail)] {
				if n.add(tail, key); i == 1 && !whole[all[0]] {
					n.stems[key] = tail
				}
			}
		}
		done[key] = true
	}
}

func (n *nouns) add(name, key string) {
	for _, form := range []string{name, inflection.Singular(name), inflection.Plural(name)} {
		if form != "" {
			n.byWord[fold(form)] = with(n.byWord[fold(form)], key)
		}
	}
	clear(n.cache)
}

func with(list []string, key string) []string {
	if slices.Contains(list, key) {
		return list
	}
	return append(list, key)
}

// singular returns what one row of a table is likely to be called.
func (n *nouns) singular(key string) string { return inflection.Singular(n.stems[key]) }

// has reports whether a table still has a column or a relation of a folded name.
func (n *nouns) has(key, folded string) bool { return n.kept[key][folded] }

// of returns, for each noun in an identifier, the tables that it may refer to. Of overlapping nouns the longest counts.
func (n *nouns) of(identifier string) [][]string {
	found, known := n.cache[identifier]
	if known {
		return found
	}
	all := words.Split(identifier)
	for i := 0; i < len(all); i++ {
		for j := min(len(all), i+5); j > i; j-- {
			if tables := n.byWord[strings.Join(all[i:j], "")]; tables != nil {
				found, i = append(found, tables), j-1
				break
			}
		}
	}
	n.cache[identifier] = found
	return found
}

// head returns the tables whose row a variable of that name is: those of its last noun, as roles for userRole.
func (n *nouns) head(identifier string) []string {
	tables := n.roles[fold(identifier)]
	if all := n.of(identifier); len(all) > 0 {
		return slices.Concat(tables, all[len(all)-1])
	}
	return tables
}
