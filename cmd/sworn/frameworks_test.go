package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/frameworks"
	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/routes"
	"github.com/sworn-index/sworn/schema"
	"github.com/sworn-index/sworn/schema/orm"
)

func TestGeneratedFrameworks(t *testing.T) {
	var page strings.Builder
	fmt.Fprintf(&page, "<!-- Generated from the models by: %s -->\n\n# Frameworks\n\n", refresh)
	page.WriteString("These are the libraries that sworn reads, under the names that answers give them. For one of your own, [write a model](models.md).\n\n")
	page.WriteString("| for | libraries |\n|---|---|\n")
	for _, row := range []struct {
		topic string
		reads *analysis.Analysis
	}{
		{"[routes and policies](routes.md)", routes.Analysis},
		{"[schemas and migrations](schema.md), beside plain SQL", schema.Analysis},
		{"[table usage](table-usage.md), beside SQL in any parsed language", orm.Analysis},
	} {
		names := slices.Compact(slices.Sorted(slices.Values(row.reads.Libraries(frameworks.With(nil)))))
		fmt.Fprintf(&page, "| %s | %s |\n", row.topic, strings.Join(names, ", "))
	}
	generated(t, "../../docs/frameworks.md", page.String())
}
