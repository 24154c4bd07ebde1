package unread_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sworn-index/sworn/internal/ir"
	_ "github.com/sworn-index/sworn/internal/lang" // it declares the languages
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/unread"
)

func init() {
	model.Verb[struct{}]("answer", "")
	model.Verb[struct{}]("other", "")
}

const list = `name: list
unread:
  - {hides: routes, language: go, imports: example.com/web example.com/webby}
  - {hides: routes, language: go, manifests: go.mod, packages: example.com/web example.com/webby}
  - {hides: routes, language: go, name: bare, what: a bare server, files: \.go$, text: Listen, pattern: 'Listen\('}
  - {hides: entities, language: go, imports: example.com/web}
`

func TestAModelTakesItsLibraryOffTheList(t *testing.T) {
	builtIn := model.NewSet(fstest.MapFS{"list.yaml": {Data: []byte(list)}}, nil)
	code := &ir.File{Lang: ir.Go, Decls: []*ir.Decl{{}}, Imports: []ir.Import{{Path: "example.com/web", Line: 1}}}
	const all = "example.com/web:1 a bare server:3 example.com/web:1 example.com/webby:2"
	for own, want := range map[string]string{
		"name: mine": all,
		"{name: mine, language: go, imports: example.com/web, rules: [{call: Get, do: other}]}":      all,
		"{name: mine, language: python, imports: example.com/web, rules: [{call: Get, do: answer}]}": all,
		"{name: mine, language: go, imports: example.com, rules: [{call: Get, do: answer}]}":         all,
		"{name: mine, language: go, imports: example.com/web/v2, rules: [{call: Get, do: answer}]}":  "a bare server:3 example.com/webby:2",
		"{name: bare, language: go, rules: [{call: Get, do: answer}]}":                               "example.com/web:1 example.com/web:1 example.com/webby:2",
	} {
		set := builtIn.With([]model.File{{Path: "m.yaml", Text: own}})
		routers := unread.Hiding("routes", "answer")(set)
		var got []string
		for _, seen := range append(routers.In("a.go", []byte("// Listen\n\nListen()"), code),
			routers.In("go.mod", []byte("example.com/web/v2 v2.0.0\nexample.com/webby v1.0.0\n"), nil)...) {
			got = append(got, fmt.Sprint(seen.Subject, ":", seen.Line))
		}
		if set.Err() != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v", own, got, set.Err())
		}
	}
}
