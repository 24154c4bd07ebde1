package facade_test

import (
	"os"
	"testing"
	"time"

	"github.com/sworn-index/sworn/telemetry"
)

func TestUsageStaysWholeWhenTheLogIsTrimmed(t *testing.T) {
	p := newProject(t, driftProject)
	p.write("sworn.toml", "[telemetry]\nmax_bytes = 4096\n")
	p.must("status", nil)
	released, err := os.ReadFile("testdata/stores/format-1/" + telemetry.File)
	if err != nil {
		t.Fatal(err)
	}
	p.spoil(telemetry.File, released)
	calls := func(r reply) float64 { return r.Result["total"].(map[string]any)["calls"].(float64) }
	before := p.must("usage_stats", nil)
	for range 80 {
		p.must("status", nil)
	}
	if r := p.must("usage_stats", nil); calls(before) == 0 || calls(r) != calls(before)+80 || r.Result["from"] != before.Result["from"] || r.Partial {
		t.Errorf("from %s\nto %s", before, r)
	}
	first, _ := time.Parse(time.RFC3339, before.Result["from"].(string))
	if r := p.must("usage_stats", args{"since": first.Add(time.Hour).Format(time.RFC3339)}); calls(r) >= 80 || !r.Partial {
		t.Errorf("a time among the trimmed calls: %s", r)
	}
}
