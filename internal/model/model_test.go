package model

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/sworn-index/sworn/internal/ir"
)

type greet struct {
	Who  Arg    `yaml:"who" need:"yes" doc:"the person"`
	Tone string `yaml:"tone" oneof:"warm cold"`
}

func init() {
	for _, l := range []ir.Lang{ir.Go, ir.JavaScript, ir.Python} {
		ir.Describe(l, &ir.Traits{})
	}
	Verb[greet]("greet", "")
	Kind[struct{}]("door", "")
}

var notes = Section[Words]("notes", "")

const house = `name: house
language: javascript
imports: example.com/house
notes: a b
types:
  front: {is: door, made_by: New, declared: Door*}
rules:
  - {on: front, call: Ring Knock, args: 1.., do: greet, with: {who: 0}, gives: self}
  - {call: Shout, hook: shout}
`

func builtIn() *Set {
	return NewSet(fstest.MapFS{"house/model.yaml": {Data: []byte(house)}}, []any{Hooks{"shout": 7}})
}

func TestAModelIsRead(t *testing.T) {
	m := builtIn().Models()[0]
	front := m.Made("New")
	if front == nil || front != m.Declared("DoorGroup") || m.Language != "typescript" || !slices.Equal(*notes(m), Words{"a", "b"}) {
		t.Fatalf("got %+v", m)
	}
	if _, ok := m.Rule(front, "Knock", 2).Action.(*greet); !ok || m.Rule(nil, "Shout", 0).Action != 7 {
		t.Error("the rules lack their actions")
	}
	if m.Rule(front, "Knock", 0) != nil || m.Rule(nil, "Knock", 1) != nil || m.Rule(front, "Shout", 0) != nil {
		t.Error("a rule fits a call that it does not describe")
	}
	for full, want := range map[string]string{
		"example.com/house.New": "New", "example.com/house/v12.Door.Ring": "Door.Ring", "example.com/house": "",
		"example.com/houseboat.New": "-", "example.com/house/v.New": "-", "example.com/house/vault.New": "-",
	} {
		if got, ok := m.Member(full); ok != (want != "-") || ok && got != want {
			t.Errorf("Member(%q) = %q, %v", full, got, ok)
		}
	}
}

func TestMistakesArePlaced(t *testing.T) {
	const head = "name: mine\nlanguage: go\n"
	for text, want := range map[string]string{
		head + "rulez: []":                                                  `m.yaml:3: unknown key "rulez"; did you mean "rules"?`,
		head + "rules:\n- {call: F, do: great}":                             `m.yaml:4: unknown verb "great"; did you mean "greet"?`,
		head + "rules:\n- {call: F, do: greet}":                             `m.yaml:4: the key "who" is missing`,
		head + "rules:\n- call: F\n  do: greet\n  with: {who: first}":       `m.yaml:6: "first" names no argument`,
		head + "rules:\n- {call: F, do: greet, with: {who: 0, tone: war}}":  `did you mean "warm"?`,
		head + "rules:\n- {call: F, hook: shout}":                           "cannot name a hook",
		head + "rules:\n- {call: F}":                                        "needs do or gives",
		head + "rules:\n-":                                                  "needs either call or annotation",
		head + "rules: F":                                                   "m.yaml:3: write a list here",
		head + "types: {door: }\nrules:\n- {on: dor, call: F, gives: door}": `m.yaml:5: unknown type "dor"; did you mean "door"?`,
		head + "types: {gate: {}}":                                          `unknown kind of type (is) "gate"`,
		"name: mine\nlanguage: pyton":                                       `m.yaml:2: unknown language "pyton"; did you mean "python"?`,
		"language: go":                                                      `the key "name" is missing`,
		"name: house":                                                       "already a model named",
		"name: mine\nlanguage: typescript\nimports: example.com/house":      "cannot be overridden",
		"name: [":   "m.yaml:1: ",
		"# nothing": "holds no model",
	} {
		set := builtIn().With([]File{{"m.yaml", text}})
		if err := set.Err(); err == nil || !strings.Contains(err.Error(), want) || len(set.Models()) != 1 {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestAModelAsWindowsSavesIt(t *testing.T) {
	set := builtIn().With([]File{{"m.yaml", "\ufeffname: mine\r\nlanguage: go\r\n---\r\nname: other\r\n"}})
	if all := set.Models(); set.Err() != nil || len(all) != 3 || all[1].Name != "mine" || all[2].File != "m.yaml" {
		t.Errorf("got %v, %v", all, set.Err())
	}
}

func TestPick(t *testing.T) {
	call := Arguments[string]{
		Called: "get", Positional: []string{"a", "b", "c"}, Text: strconv.Quote,
		Keyword: func(name string) (string, bool) { return "keyword", name == "k" },
		Field:   func(of, name string) (string, bool) { return of + "." + name, of == "b" },
	}
	for spelt, want := range map[string]string{
		"0": "a", "-1": "c", "3": "", "-4": "", "1..": "b c", "1..-2": "b", "2..-2": "", "name": `"get"`, "=x": `"x"`,
		".k": "keyword", ".j|1": "b", "0.f|0": "a", "0...f": "b.f",
	} {
		var a Arg
		if err := a.UnmarshalYAML(&yaml.Node{Value: spelt}); err != nil || strings.Join(call.Pick(a), " ") != want {
			t.Errorf("%s picks %q, %v", spelt, call.Pick(a), err)
		}
	}
}

func TestMatches(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a*", "a"}: true, {"*b", "ab"}: true, {"a*b*c", "a-b-c"}: true, {`A\*::x`, `A\B::x`}: true, {"a*a", "a"}: false, {"a", "ab"}: false,
	} {
		if Matches(pair[0], pair[1]) != want {
			t.Errorf("Matches(%q) is not %v", pair, want)
		}
	}
}
