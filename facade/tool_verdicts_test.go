package facade_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// TestToolVerdicts tries many small migrations of one tool on each server. In a tool's testdata/verdicts.txt, which is a
// txtar, the last file is the migration. Each line of the header gives the verdicts on PostgreSQL, MySQL and SQLite,
// and after a tab the code that takes the place of CASE. A dash leaves a server out.
func TestToolVerdicts(t *testing.T) {
	files, err := filepath.Glob("../frameworks/*/testdata/verdicts.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no verdicts: %v", err)
	}
	servers := []struct{ dialect, version, driver string }{{"postgres", "15", "pgsql"}, {"mysql", "8.0", "mysql"}, {"sqlite", "3.40", "sqlite"}}
	for _, file := range files {
		for i, server := range servers {
			t.Run(filepath.Base(filepath.Dir(filepath.Dir(file)))+"/"+server.dialect, func(t *testing.T) {
				t.Parallel()
				data, err := os.ReadFile(file)
				if err != nil {
					t.Fatal(err)
				}
				text := strings.ReplaceAll(string(data), "DRIVER", server.driver)
				archive, p := txtar.Parse([]byte(text)), newProject(t, text)
				p.write("sworn.toml", "[schema]\ndialect = \""+server.dialect+"\"\nversion = \""+server.version+"\"\n")
				migration := archive.Files[len(archive.Files)-1]
				for line := range strings.Lines(string(archive.Comment)) {
					verdicts, code, isCase := strings.Cut(strings.TrimSpace(line), "\t")
					if !isCase || strings.Fields(verdicts)[i] == "-" {
						continue
					}
					p.write(migration.Name, strings.Replace(string(migration.Data), "CASE", code, 1))
					p.must("reindex", nil)
					want := strings.Fields(verdicts)[i]
					if holds, got := writeIs(p, want, args{"migration": []string{migration.Name}}); !holds {
						var messages []any
						for _, f := range got.facts() {
							messages = append(messages, f["message"])
						}
						t.Errorf("%s: want %s, got %v: %s\n\t%v", server.dialect, want, got.Result["verdict"], code, messages)
					}
				}
			})
		}
	}
}
