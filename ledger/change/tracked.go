package change

import (
	"path"
	"slices"
	"strings"
)

// standby is the shape of an item that analysis.Tracked marks as Standby.
const standby = 1

// identity is what a table, column, route or policy is known by, whatever else exists.
type identity struct{ name, scope string }

// matchTracked pairs the items of one analysis. Their names cannot be relied on, since a name gains
// a qualifier when it has a namesake: "orders (billing/migrations)", "GET /health (2)".
func (m *matcher) matchTracked() {
	ids := identify(m.old, m.now)
	scopes := func(items []*Item) (all, active map[string]bool) {
		all, active = map[string]bool{}, map[string]bool{}
		for _, it := range items {
			scope := ids[it].scope
			all[scope], active[scope] = scope != "", active[scope] || scope != "" && it.shape != standby
		}
		return all, active
	}
	before, activeBefore := scopes(m.old)
	after, activeAfter := scopes(m.now)
	idle := func(it *Item) bool {
		return it.shape == standby && !activeBefore[ids[it].scope] && !activeAfter[ids[it].scope]
	}
	m.old, m.now = slices.DeleteFunc(m.old, idle), slices.DeleteFunc(m.now, idle)

	dropped := m.matchMigrated(ids)

	// A scope that only one side has may be the other side's under a new path, so it keeps no items apart.
	named := func(it *Item) key {
		k := key{kind: it.Kind, name: ids[it].name}
		if scope := ids[it].scope; before[scope] && after[scope] {
			k.scope = scope
		}
		return k
	}
	for _, place := range [...]func(string) string{path.Clean, path.Dir, path.Base, func(string) string { return "" }} {
		m.pairNamesakes(func(it *Item) key {
			k := named(it)
			k.scope += "\x00" + place(it.Path)
			return k
		})
	}
	m.old = append(m.old, dropped...)
}

// pairNamesakes pairs the items of each key in order. Where some came or went, those that are unchanged pair first.
func (m *matcher) pairNamesakes(keyOf func(*Item) key) {
	surplus := map[key]int{}
	for _, it := range m.old {
		surplus[keyOf(it)]--
	}
	for _, it := range m.now {
		surplus[keyOf(it)]++
	}
	m.pair(false, func(it *Item) key {
		k := keyOf(it)
		if surplus[k] != 0 {
			k.signature = it.Signature
		}
		return k
	}, m.edited)
	m.pair(false, keyOf, m.edited)
}

// identify takes the qualifiers off the items' names. Where an archived item has no scope, its
// qualifier tells it, or else the scope of the items that lie in the same file.
func identify(old, now []*Item) map[*Item]identity {
	items, scopeAt, known := slices.Concat(old, now), map[string]string{}, map[string]bool{}
	for _, it := range items {
		if it.Local != "" && it.Kind != "migration" {
			scopeAt[it.Path], known[it.Local] = it.Local, true
		}
	}
	ids := make(map[*Item]identity, len(items))
	for _, it := range items {
		id := identity{it.Name, it.Local}
		name, qualifier := cutQualifier(it.Name)
		switch {
		case it.Local != "":
			id.name = strings.TrimSuffix(it.Name, " ("+it.Local+")")
		case it.Kind == "route" || it.Kind == "policy":
			if strings.Trim(qualifier, "0123456789") == "" {
				id.name = name
			}
		case known[qualifier] || qualifier == "." || strings.HasPrefix(it.Path+"/", qualifier+"/"):
			id = identity{name, qualifier}
		default:
			id.scope = scopeAt[it.Path]
		}
		ids[it] = id
	}
	return ids
}

// cutQualifier parts "name (qualifier)".
func cutQualifier(whole string) (name, qualifier string) {
	if i := strings.LastIndex(whole, " ("); i >= 0 && strings.HasSuffix(whole, ")") {
		return whole[:i], whole[i+len(" (") : len(whole)-1]
	}
	return whole, ""
}
