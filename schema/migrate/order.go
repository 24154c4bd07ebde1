package migrate

import (
	"cmp"
	"path"
	"strings"
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// numbered reports whether a name starts with a version: 12, 0.3 or v2.
func numbered(name string) bool {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "v"), "V")
	return name != "" && isDigit(name[0])
}

// CompareVersions orders names as text, but runs of digits by their value, however long they are.
func CompareVersions(a, b string) int {
	for a != "" && b != "" {
		x, y := leading(a), leading(b)
		a, b = a[len(x):], b[len(y):]
		if isDigit(x[0]) && isDigit(y[0]) {
			x, y = strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
			if len(x) != len(y) {
				return cmp.Compare(len(x), len(y))
			}
		}
		if x != y {
			return cmp.Or(cmp.Compare(weight(x), weight(y)), strings.Compare(x, y))
		}
	}
	return cmp.Compare(len(a), len(b))
}

// weight puts 1.2/a and 1.2_a before 1.2.1.
func weight(piece string) int {
	if piece == "/" || piece == "_" {
		return 0
	}
	return 1
}

// leading returns the digits that s starts with, or else its first byte.
func leading(s string) string {
	n := 1
	for isDigit(s[0]) && n < len(s) && isDigit(s[n]) {
		n++
	}
	return s[:n]
}

// compare orders two of the tool's files.
func (t *Tool) compare(a, b string) int {
	switch t.Order {
	case "prefix":
		return t.comparePrefixed(a, b)
	case "folder_version":
		version := func(file string) string {
			version, _, _ := strings.Cut(path.Base(path.Dir(file)), "_")
			return strings.ReplaceAll(version, "-", "")
		}
		return cmp.Or(strings.Compare(version(a), version(b)), strings.Compare(a, b))
	case "folder":
		return strings.Compare(path.Dir(a), path.Dir(b))
	case "text":
		return strings.Compare(a, b)
	}
	return cmp.Or(CompareVersions(strings.TrimSuffix(a, path.Ext(a)), strings.TrimSuffix(b, path.Ext(b))), strings.Compare(a, b))
}

// comparePrefixed orders files by their stages, whichever folder they are in, and then by version or name.
// A baseline follows the migration of its own version.
func (t *Tool) comparePrefixed(a, b string) int {
	p := cmp.Or(t.Prefixes, &Prefixes{})
	versionOf := func(file string) string { return normal(cmp.Or(version(file, p.Versioned), version(file, p.Baseline))) }
	described := func(file string) string { return strings.ReplaceAll(stem(file), "_", " ") }
	if x, y := versionOf(a), versionOf(b); x != "" && y != "" && x != y {
		return CompareVersions(x, y)
	}
	return cmp.Or(cmp.Compare(t.stage(a), t.stage(b)), strings.Compare(described(a), described(b)), strings.Compare(a, b))
}
