// Package gotemplate says how the templates of html/template and text/template are named, and what their actions do.
// It imports internal/ir and templates.
package gotemplate

import (
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/templates"
)

// Dialect is the standard library's.
var Dialect = &templates.Dialect{
	Syntax: ir.GoTemplate, Names: names, Capitals: true,
	Endings: strings.Fields(".html .tmpl .gotmpl .gohtml"), Passes: strings.Fields("ExecuteTemplate HTML Render"),
	Includes: strings.Fields("template"), Defines: strings.Fields("define block"), Tables: strings.Fields("FuncMap"),
}

// names gives every ending of a path, since a program chooses where it loads from; each also without its extension.
func names(file string) (all []string) {
	for _, name := range templates.Below(file) {
		all = append(all, name, strings.TrimSuffix(name, path.Ext(name)))
	}
	return all
}
