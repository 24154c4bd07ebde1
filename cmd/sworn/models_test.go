package main

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/model"
)

func TestGeneratedModelReference(t *testing.T) {
	var page strings.Builder
	fmt.Fprintf(&page, "<!-- Generated from the engines' declarations by: %s -->\n\n# Words of a model\n\n", refresh)
	page.WriteString("[Writing a model](models.md) shows them in use. A key in bold must be given.\n")
	verbs, kinds, sections := model.Vocabulary()
	for _, part := range []struct {
		title string
		terms []model.Term
	}{
		{"The document", []model.Term{
			{Name: "model", Doc: "one YAML document", Type: reflect.TypeFor[model.Model]()},
			{Name: "type", Doc: "an entry of types", Type: reflect.TypeFor[model.Type]()},
			{Name: "rule", Doc: "an item of rules", Type: reflect.TypeFor[model.Rule]()},
		}},
		{"Kinds of type", kinds}, {"Verbs", verbs}, {"Sections", sections},
	} {
		fmt.Fprintf(&page, "\n## %s\n", part.title)
		for _, term := range part.terms {
			if term.Doc == "" {
				t.Errorf("the word %s is not explained", term.Name)
			}
			fmt.Fprintf(&page, "\n**`%s`**: %s\n", term.Name, term.Doc)
			if rows := keyRows(term.Type, "", 0); rows != "" {
				page.WriteString("\n| key | meaning |\n|---|---|\n" + rows)
			}
		}
	}
	generated(t, "../../docs/model-words.md", page.String())
}

func keyRows(t reflect.Type, prefix string, depth int) (rows string) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || depth > 2 || depth > 0 && t.PkgPath() == reflect.TypeFor[model.Model]().PkgPath() {
		return ""
	}
	for key, field := range model.Keys(t) {
		name, meaning := "`"+prefix+key+"`", field.Tag.Get("doc")
		if meaning == "" {
			continue
		}
		if field.Tag.Get("need") != "" {
			name = "**" + name + "**"
		}
		if values := field.Tag.Get("oneof"); values != "" {
			meaning += " (`" + strings.ReplaceAll(values, " ", "`, `") + "`)"
		}
		rows += fmt.Sprintf("| %s | %s |\n", name, cell(meaning)) + keyRows(field.Type, prefix+key+".", depth+1)
	}
	return rows
}
