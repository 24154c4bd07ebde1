// Package jinja says how the templates of Jinja and Django are named, and what their tags do. Their syntax is nearly the same.
// It imports internal/ir and templates.
package jinja

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/templates"
)

// Dialect is Jinja, and Django's own language.
var Dialect = &templates.Dialect{
	Syntax: ir.Jinja, Names: names, Normal: func(name string) string { return strings.TrimLeft(name, "./") },
	Endings:  strings.Fields(".html .htm .txt .xml .json .j2 .jinja .jinja2"),
	Includes: strings.Fields("extends include import from"), Tables: strings.Fields("filters globals tests"), Scopes: ".:",
}

// names gives a path from the folder of templates. One of a theme also goes by the theme's name, as a prefix loader has it.
func names(path string) []string {
	all := templates.Below(path, "templates", "jinja2")
	if _, themed, ok := strings.Cut("/"+path, "/themes/"); ok && strings.Contains(themed, "/templates/") {
		all = append(all, strings.Replace(themed, "/templates/", "/", 1))
	}
	return all
}
