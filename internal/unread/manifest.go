package unread

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// IsManifest reports whether a file can require one of the list's packages.
func (l List) IsManifest(file string) bool {
	return slices.ContainsFunc(l, func(e *Entry) bool { return e.isManifest(file) })
}

// isManifest takes a file in a folder called requirements as if its name began with that word.
func (e *Entry) isManifest(file string) bool {
	if len(e.Manifests) == 0 {
		return false
	}
	folder, name := path.Split(file)
	if path.Base(folder) == "requirements" {
		name = "requirements-" + name
	}
	return e.Manifests.Has(name)
}

// requirements returns the first line on which a manifest requires each of the entry's packages.
func (e *Entry) requirements(file string, text []byte) (found []Sighting) {
	packages, number := slices.Clone(e.Packages), 0
	for line := range bytes.Lines(bytes.ToLower(text)) {
		number++
		for _, name := range required(path.Base(file), strings.TrimSpace(string(line))) {
			if i := slices.Index(packages, name); i >= 0 {
				found, packages = append(found, Sighting{e, name, number}), slices.Delete(packages, i, i+1)
			}
		}
	}
	return found
}

// required returns the names on a line of a manifest that may be those of packages.
func required(manifest, line string) (names []string) {
	if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "<!--") || strings.HasSuffix(line, "// indirect") || strings.HasPrefix(line, "description") {
		return nil
	}
	if path.Ext(manifest) == ".json" { // the keys whose values are text
		pieces := strings.Split(line, `"`)
		for i := 1; i+2 < len(pieces); i += 2 {
			if strings.TrimSpace(pieces[i+1]) == ":" {
				names = append(names, pieces[i])
			}
		}
		return names
	}
	for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\"'`,;:=<>~!()[]{}", r) }) {
		names = append(names, word, unversioned(word), strings.ReplaceAll(word, "_", "-"), strings.TrimSuffix(word, ".workspace"))
		if manifest == "Package.swift" || path.Ext(manifest) == ".edn" || path.Ext(manifest) == ".clj" {
			names = append(names, strings.TrimSuffix(path.Base(word), ".git"))
		}
	}
	return names
}

// unversioned returns a module's path without a major version at its end, such as /v2.
func unversioned(module string) string {
	if folder, last := path.Split(module); len(last) > 1 && last[0] == 'v' && last[1]-'0' < 10 {
		return strings.TrimSuffix(folder, "/")
	}
	return module
}
