// Package twig says how Twig's templates are named, and what their tags do. It imports internal/ir, model and templates.
package twig

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/templates"
)

// Dialect is Twig.
var Dialect = &templates.Dialect{
	Syntax: ir.Twig, Models: model.Words{"twig"}, Names: names, Normal: normal, Endings: model.Words{".twig"},
	Includes: strings.Fields("extends include embed import from use source"), Getters: strings.Fields("get is has"),
}

// names gives a path from the folder of templates, and from each folder or bundle that may be a namespace, as in @Shop/cart.twig.
func names(path string) []string {
	all := templates.Below(path, "templates", "views")
	parts := strings.Split(strings.Replace(path, "Bundle/Resources/views/", "Bundle/", 1), "/")
	for i, folder := range parts[:len(parts)-1] {
		space, isBundle := strings.CutSuffix(folder, "Bundle")
		rest := strings.TrimPrefix(strings.Join(parts[i+1:], "/"), "templates/")
		if all = append(all, "@"+space+"/"+rest); isBundle && i > 0 {
			all = append(all, "@"+parts[i-1]+space+"/"+rest) // with its vendor's name
		}
	}
	return all
}

func normal(name string) string {
	if space, rest, ok := strings.Cut(name, "/"); ok && strings.HasPrefix(space, "@") {
		return strings.ToLower(space) + "/" + rest
	}
	return strings.TrimLeft(name, "./")
}
