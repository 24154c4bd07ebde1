package routes

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/wiring"
)

// FrameworkIn returns the name of a web framework that sworn reads and that a file serves requests with, or "".
// It does not depend on whether any route is found there. code is nil unless the file is code.
func FrameworkIn(models *model.Set, path string, text []byte, code *ir.File) string {
	for _, f := range frameworks(models) {
		if (code == nil && !f.Configured) || (code != nil && code.Lang.Family() != f.Language) || !f.Marks(path, text, code) {
			continue
		}
		if len(f.Signs) > 0 {
			if wiring.Mentions(text, f.Signs...) {
				return f.Names[0]
			}
			continue
		}
		for _, m := range models.Models() {
			if code != nil && slices.Contains(f.Names, m.Name) && servesWith(m, text, code) {
				return m.Name
			}
		}
	}
	return ""
}

// servesWith reports whether a file imports a model's library. A library that has other uses too, such as an HTTP client,
// names marks in its model, and the file must then hold one.
func servesWith(m *model.Model, text []byte, code *ir.File) bool {
	imported := len(code.ImportsOf(m.Imports)) > 0 || len(m.Imports) > 0 && slices.ContainsFunc(code.Imports, func(im ir.Import) bool {
		_, within := m.Member(im.Path)
		return within
	})
	lists := wiring.ListsOf(m)
	return imported && (lists == nil || len(lists.Marks) == 0 || wiring.Mentions(text, lists.Marks...))
}
