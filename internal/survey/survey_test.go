//go:build unix

package main

import (
	"os"
	"os/exec"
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

// history stands in for the binary. Tried together, 3.sql fails because 2.sql did; by itself it only breaks code.
const history = `case "$*" in
*"query schema"*) echo '{"result":{"sources":[{"path":"db","kind":"migrations"},{"path":"dump.sql","kind":"snapshot"}]}}' ;;
*"--migration db "*) echo '{"result":{"migrations":["db/1.sql","db/2.sql","db/3.sql"],"counts":{"error":2},"stated":[
	{"code":"syntax_error","message":"no such form","severity":"error","path":"db/2.sql"},{"severity":"error","path":"db/3.sql"}]}}' ;;
*db/3.sql*) echo '{"result":{"migrations":["db/3.sql"],"stated":[{"code":"breaks_insert","severity":"error"}]}}' ;;
*write_check*) exit 2 ;;
*) echo '{"result":{}}' ;;
esac`

func TestShipped(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "sworn")
	if err := os.WriteFile(binary, []byte("#!/bin/sh\n"+history), 0o755); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := reportShipped(&out, runner{binary: binary, mostTime: time.Minute, mostMegabytes: 2048}, []string{t.TempDir()})
	if err != nil || !strings.Contains(out.String(), "| all | 3 | 2 (67%) | 0 | 1 |") || !strings.Contains(out.String(), "db/2.sql\n\tsyntax_error: no such form") {
		t.Errorf("%v\n%s", err, &out)
	}
}

// gate stands in for the binary. It finds the old name in a.go, and overlooks it in b.html.
const gate = `if [ "$2" = write_check ] && grep -q old "$8/a.go"
then echo '{"result":{"verdict":"rejected","stated":[{"severity":"error","path":"a.go"}]}}'
else echo '{"result":{"verdict":"ok","stated":[{"severity":"warning","path":"b.html"}]}}'
fi`

func TestReplay(t *testing.T) {
	folder := t.TempDir()
	setUp := exec.Command("sh", "-ec", `git init -q o/app; cd o/app
for word in old new; do
	echo $word | tee a.go >b.html; git add .; git -c user.name=t -c user.email=t@example.invalid commit -qm $word
done
printf '# a comment\no/app\t%s\tsound\tt.old\ta.go,b.html\n' $(git rev-parse HEAD) >../../rows
printf 'o/absent\tHEAD\tfaulty\tt.old\t-\n' >>../../rows`)
	setUp.Dir = folder
	if said, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	binary := filepath.Join(folder, "sworn")
	if err := os.WriteFile(binary, []byte("#!/bin/sh\n"+gate), 0o755); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := reportReplay(&out, runner{binary: binary, mostTime: time.Minute, mostMegabytes: 2048}, filepath.Join(folder, "rows"), folder)
	if err == nil || !strings.Contains(err.Error(), "o/absent: git clone") {
		t.Errorf("got %v, want the failure of the absent clone", err)
	}
	for _, want := range []string{"| all | 1 | 1 | 0 | 0 | 0 | 2 | 1 | 1 |", "ok, with no finding in the forgotten b.html"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}

func TestListedCommits(t *testing.T) {
	if commits, err := readCommits("commits.tsv"); err != nil || len(commits) == 0 {
		t.Errorf("%d repositories, %v", len(commits), err)
	}
}
