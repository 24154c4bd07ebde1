//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// answers stands in for the binary. It knows the verdict only of the migration that is the newest by number.
const answers = `case "$*" in
*index_status*) echo '{"result":{"files":9,"parse_error_count":2,"skipped_by_reason":{"not analysed":1}}}' ;;
*"query schema"*) echo '{"result":{"sources":[{"path":"db","kind":"migrations","dialect":"mysql"}],"stated":[
	{"table":"t","source":"db","columns":[{"name":"a","path":"db/V9.sql"},{"name":"b","path":"db/V10.sql"}]},{"table":"v","view":true}]}}' ;;
*db/V10.sql*) echo '{"result":{"verdict":"ok"}}' ;;
*write_check*) echo '{"result":{"verdict":"unknown"}}' ;;
*"query routes"*) echo '{"result":{"total":4}}' ;;
*policy_trace*) echo '{"result":{"counts":{"guarded":2,"open":1,"unknown":1}}}' ;;
*overview*) echo '{"result":{"stated":[{"kind":"function","path":"a.go","line":3}]}}' ;;
*) echo '{"result":{}}' ;;
esac`

func TestReport(t *testing.T) {
	for name, c := range map[string]struct {
		before       string
		time         time.Duration
		megabytes    float64
		row, failure string
	}{
		"all is well":     {"", time.Minute, 2048, "| 9 | 1 | 2 | 1 | 4 | 25% (1/4) | 67% (2/3) | ok |", ""},
		"a refusal":       {`[ "$2" = impact ] && exit 1`, time.Minute, 2048, "| ok |", ""},
		"no index":        {"exit 1", time.Minute, 2048, "FAILED", "sworn index: refused"},
		"an own error":    {`[ "$2" = impact ] && exit 2`, time.Minute, 2048, "FAILED", "impact --name a.go:3: crashed"},
		"a signal":        {`[ "$2" = routes ] && kill -9 $$`, time.Minute, 2048, "FAILED", "query routes: crashed"},
		"a hang":          {"exec sleep 600", 50 * time.Millisecond, 2048, "FAILED", "sworn index: no end"},
		"too much memory": {"", time.Minute, 0.01, "FAILED", "sworn index: took"},
	} {
		t.Run(name, func(t *testing.T) {
			binary := filepath.Join(t.TempDir(), "sworn")
			if err := os.WriteFile(binary, []byte("#!/bin/sh\n"+c.before+"\n"+answers), 0o755); err != nil {
				t.Fatal(err)
			}
			var out strings.Builder
			err := report(&out, runner{binary: binary, mostTime: c.time, mostMegabytes: c.megabytes}, []string{t.TempDir()})
			if !strings.Contains(out.String(), c.row) {
				t.Errorf("no %q in\n%s", c.row, &out)
			}
			if (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
				t.Errorf("got %v, want %q", err, c.failure)
			}
		})
	}
}
