package facade_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/sworn-index/sworn/internal/gitref/gittest"
)

// TestMigrationTools runs the changes in testdata/migration-tools.txt, whose opening explains them.
func TestMigrationTools(t *testing.T) {
	data, err := os.ReadFile("testdata/migration-tools.txt")
	if err != nil {
		t.Fatal(err)
	}
	bases := map[string]string{}
	for _, part := range strings.Split(string(data), "\n== ")[1:] {
		head, files, _ := strings.Cut(part+"\n", "\n")
		name, want, isChange := strings.Cut(head, " => ")
		if !isChange {
			bases[name] = files
			continue
		}
		base, _, _ := strings.Cut(name, ":")
		archive := bases[base]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, archive)
			gittest.Commit(t, p.root)
			for _, f := range txtar.Parse([]byte(files)).Files {
				p.write(f.Name, string(f.Data))
			}
			r, codes := p.must("write_check", args{"diff": "HEAD"}), map[string]bool{}
			for _, f := range r.facts() {
				if f["severity"] != "warning" || f["code"] == "tool_dependent" {
					codes[f["code"].(string)] = true
				}
			}
			got := append([]string{r.Result["verdict"].(string)}, slices.Sorted(maps.Keys(codes))...)
			if want == "rejected" { // for the server's reasons
				got = got[:1]
			}
			if strings.Join(got, " ") != want {
				t.Errorf("want %s, got %s", want, r)
			}
		})
	}
}

func TestAResourceForkIsNoMigration(t *testing.T) {
	p := newProject(t, "-- migrations/001_a.up.sql --\nCREATE TABLE orders (id serial PRIMARY KEY, note text);\n")
	p.write("migrations/._001_a.up.sql", "\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        \x00\x02\x00\x00")
	if r := p.must("write_check", args{"sql": "INSERT INTO orders (note) VALUES ('a')"}); r.Result["verdict"] != "ok" {
		t.Errorf("want ok, got %s", r)
	}
}
