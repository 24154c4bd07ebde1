package proof

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/schema/catalog"
)

func tree(t *testing.T, text string) *Node {
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return FromJSON(value, func(name string, _ any) bool { return name == "location" })
}

func TestWhatNoRuleReadIsUnknown(t *testing.T) {
	judge := func(trial *Trial) *Node {
		n := tree(t, trial.Text)
		if n.Is("Drop") {
			n.OneOf("kind", "table")
			for _, name := range n.List("names") {
				name.Text("name")
			}
		}
		return n
	}
	for text, want := range map[string]string{
		`{"Drop": {"kind": "table", "names": [{"name": "a", "location": 3}]}}`: "",
		`{"Drop": {"kind": "role"}}`:                          "kind=role",
		`{"Drop": {"kind": "table", "cascade": true}}`:        "cascade",
		`{"Drop": {"names": [{"name": "a", "schema": "b"}]}}`: "schema=b",
		`{"Drop": {"names": [{"Star": {}}]}}`:                 "Star",
		`{"Checkpoint": {}}`:                                  "Checkpoint",
	} {
		found := (&Trial{Text: text}).Run(judge)
		if want == "" && len(found) > 0 || want != "" && (len(found) != 1 || found[0].Severity != Unsure || !strings.Contains(found[0].Message, want)) {
			t.Errorf("%s gives %v, want a doubt of %q", text, found, want)
		}
	}
}

func TestAJudgeThatGivesUpPassesNothing(t *testing.T) {
	for _, judge := range []Judge{func(*Trial) *Node { return nil }, func(*Trial) *Node { panic("fault") }} {
		if found := new(Trial).Run(judge); len(found) != 1 || found[0].Code != NotUnderstood {
			t.Errorf("got %v", found)
		}
	}
}

func TestAFormThatNeedsAVersion(t *testing.T) {
	for version, want := range map[catalog.Version]Severity{"": Warning, "14": Error, "9.6": Error, "15": "", "15.2": "", "18": ""} {
		trial := &Trial{Before: &catalog.Catalog{Dialect: catalog.Postgres, Version: version}}
		if trial.Needs("15", "MERGE"); want == "" && len(trial.Findings) > 0 || want != "" && (len(trial.Findings) != 1 || trial.Findings[0].Severity != want) {
			t.Errorf("version %q gives %v, want %q", version, trial.Findings, want)
		}
	}
}
