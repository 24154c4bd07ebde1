package facade_test

import (
	"os"
	"strings"
	"testing"
)

func TestAReportSaysWhatAnOlderRevisionLacks(t *testing.T) {
	p := newProject(t, driftProject+"-- package.json --\n"+`{"dependencies": {"express": "4.19.2"}}`)
	if err := os.CopyFS(p.store, os.DirFS("testdata/stores/format-1")); err != nil {
		t.Fatal(err)
	}
	p.wantRevision(nil, "rev-0003")
	for _, a := range []args{{"from": "rev-0001", "to": "rev-0002"}, {"from": "rev-0002"}, {"from": "rev-0002", "name": "express"}} {
		a["kind"] = "symbol"
		if r := p.must("drift_report", a); r.Partial {
			t.Errorf("%v: %s", a, r)
		}
		delete(a, "kind")
		r := p.must("drift_report", a)
		if !r.Partial || !strings.Contains(r.String(), "were not compared: config, dependency") {
			t.Errorf("%v: %s", a, r)
		}
		for _, f := range r.facts() {
			if f["kind"] == "dependency" {
				t.Errorf("%v: %v", a, f)
			}
		}
	}
	if r := p.wantChanges(nil, ""); r.Partial {
		t.Error(r)
	}
	// The first revision of this version holds all files anew, so the next one compares with it in full.
	p.replace("package.json", "4.19.2", "4.20.0")
	p.wantRevision(nil, "rev-0004")
	p.wantChanges(args{"from": "rev-0003"}, "signature express")
}
