package eval_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/langtest"
	"github.com/sworn-index/sworn/internal/model"
)

// helpers describes the functions of a framework that the tests' code calls.
var helpers = model.NewSet(fstest.MapFS{"helpers.yaml": {Data: []byte(`
name: helpers
language: php
values:
  functions:
    - {call: base_path, is: path_in_root}
    - {call: env config, is: setting}
    - {call: collect, is: same, args: 1}
  collections:
    - {call: each, is: for_each}
`)}}, nil)

func TestAProjectSaysWhatItsFunctionsCompute(t *testing.T) {
	own := helpers.With([]model.File{{Path: "own.yaml", Text: `
name: own
language: php
values:
  functions:
    - {call: route_file, is: path_in_root, of: [=routes, 0..]}
    - {call: glue, is: join, of: [0, 1|=-]}
    - {call: trim, is: upper}
    - {call: stack, is: unshift}
    - {call: pair, is: concat, args: 2}
`}})
	for code, want := range map[string]string{
		`route_file('a', 'b.php')`: `~"/<root>/routes/a/b.php"`, `route_file()`: `~"/<root>/routes"`,
		`glue(['a', 'b'])`: `~"a-b"`, `glue(['a', 'b'], '+')`: `~"a+b"`,
		`trim(' a ')`: `"a"`, `stack()`: `?`, `stack('a', 1)`: `?`, `pair('a', 'b')`: `~"ab"`, `pair('a')`: `?`,
	} {
		r := langtest.ProgramWith(t, own, "-- a.php --\n<?php show("+code+");").For(nil)
		got := ""
		r.File("a.php").Walk(func(n *ir.Node) bool {
			if n.IsCall() && n.ShortName() == "show" {
				got = eval.New(r, eval.Host{}).Value(n.Args()[0]).String()
			}
			return true
		})
		if got != want {
			t.Errorf("%s is %s, want %s", code, got, want)
		}
	}
}

func TestAnUnknownOperationIsPlaced(t *testing.T) {
	err := helpers.With([]model.File{{Path: "own.yaml", Text: "name: own\nlanguage: php\nvalues:\n  functions:\n    - {call: f, is: jion}"}}).Err()
	if want := `own.yaml:5: unknown operation "jion"; did you mean "join"?`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}
