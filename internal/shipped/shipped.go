// Package shipped tells test code from code that ships.
//
// A file is a test when its path says so (corpus.IsTest) and nothing that ships imports it. Imports are matched by
// their last two names, without being resolved, so a mistake takes a test for the product and never the other way.
//
// It imports internal/analysis, corpus and ir.
package shipped

import (
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

// Analysis marks each file with the imports of its own that may lead to a test's path.
var Analysis = &analysis.Analysis{Name: "shipped", Marks: marks}

func marks(_ *model.Set, file string, _ []byte, f *ir.File) (words []string) {
	if f == nil || strings.Contains(path.Base(file), ".config.") { // a test runner's settings import its set-up
		return nil
	}
	note := func(module string) {
		if lower := strings.ToLower(module); strings.Contains(lower, "test") || strings.Contains(lower, "spec") || strings.Contains(lower, "e2e") {
			if strings.HasPrefix(module, ".") && strings.Contains(module, "/") {
				module = withoutExtension(path.Join(path.Dir(file), module))
			}
			words = append(words, mark(module))
		}
	}
	for _, im := range f.Imports {
		note(im.Path)
	}
	f.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Load {
			note(n.Text)
		}
		return true
	})
	return words
}

func withoutExtension(file string) string {
	if category, _ := corpus.Classify(file); category == corpus.Code {
		return strings.TrimSuffix(file, path.Ext(file))
	}
	return file
}

// mark spells the last two names of a module, in any language.
func mark(module string) string {
	names := strings.FieldsFunc(strings.ToLower(module), func(r rune) bool { return strings.ContainsRune(`/\.@~#`, r) })
	return "imports:" + strings.Join(names[max(len(names)-2, 0):], "/")
}

// Is reports whether a file is part of the product. marked lists the files that carry a mark.
func Is(marked func(word string) []string, file string) bool {
	seen, queue := map[string]bool{file: true}, []string{file}
	for i := 0; i < len(queue); i++ {
		if !corpus.IsTest(queue[i]) {
			return true
		}
		own, folder := withoutExtension(queue[i]), path.Dir(queue[i])
		words := []string{mark(own), mark(path.Base(own))}
		if !corpus.IsTest(path.Base(queue[i])) { // a package brings its files along, but not those that are named as tests
			words = append(words, mark(folder), mark(path.Base(folder)))
		}
		for _, word := range words {
			for _, importer := range marked(word) {
				if !seen[importer] {
					seen[importer], queue = true, append(queue, importer)
				}
			}
		}
	}
	return false
}
