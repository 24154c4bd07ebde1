package facade_test

import (
	"os"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/gitref/gittest"
)

const declaredProject = `
-- package.json --
{"dependencies": {"express": "4.19.2", "pg": "^8.1.0"}}
-- package-lock.json --
{"packages": {"node_modules/pg": {"version": "8.9.0"}, "node_modules/ms": {"version": "2.0.0"}}}
-- go.mod --
module m
require a.io/b v1.0.0
-- Dockerfile --
FROM node:20
USER app
-- config/app.yml --
debug: false
db:
  password: hunter2hunter2
-- locales/en.json --
{"a": "b", "c": "d"}
-- nginx.conf --
listen 80;
-- Cargo.lock --
version = 3
-- README.md --
Hello.
`

func TestDriftReportOfFilesThatAreNotCode(t *testing.T) {
	for _, c := range []struct{ path, old, now, kind, want, alert string }{
		{"package.json", "4.19.2", "3.0.0", "dependency", "signature express", "the dependency was downgraded"},
		{"package.json", "}}", "}", "config", "body package.json", ""},
		{"package-lock.json", "8.9.0", "8.2.0", "dependency", "signature pg", "the dependency was downgraded"},
		{"package-lock.json", "2.0.0", "1.0.0", "dependency", "signature ms", ""},
		{"go.mod", "b v1", "b/v2 v2", "dependency", "signature a.io/b/v2", "the dependency has a new major version"},
		{"Dockerfile", "20\nUSER app", "22", "dependency", "signature node, body Dockerfile", "the runtime or image has a new major version"},
		{"config/app.yml", "false", "true", "config", "signature debug", ""},
		{"config/app.yml", "hunter2hunter2", "hunter3hunter3", "config", "body db.password", ""},
		{"locales/en.json", `"b"`, `"x"`, "file", "body locales/en.json", ""},
		{"nginx.conf", "80", "81", "config", "body nginx.conf", ""},
		{"Cargo.lock", "3", "4", "dependency", "body Cargo.lock", ""},
		{"README.md", "Hello", "Bye", "", "", ""},
	} {
		t.Run(c.path, func(t *testing.T) {
			p := newProject(t, declaredProject)
			p.must("reindex", nil)
			p.replace(c.path, c.old, c.now)
			for _, a := range []args{nil, {"from": "rev-0001"}} {
				r := p.wantChanges(a, c.want)
				if facts := r.facts(); len(facts) > 0 {
					if alert, _ := facts[0]["alert"].(string); facts[0]["kind"] != c.kind || alert != c.alert || strings.Contains(r.String(), "hunter") {
						t.Error(r)
					}
				}
				p.must("reindex", nil)
			}
		})
	}
}

func TestDriftReportOfFilesThatAreNotRead(t *testing.T) {
	p := newProject(t, declaredProject+"-- a.png --\n1\n-- b.jar --\n1\n-- c.png --\n1\n-- .env --\nA=1\n")
	gittest.Commit(t, p.root)
	p.must("reindex", nil)
	p.wantChanges(args{"from": "HEAD"}, "")
	p.write("a.png", "22\n")
	p.write("d.png", "1\n")
	p.write(".env", "A=22\n")
	if err := os.Remove(p.root + "/b.jar"); err != nil {
		t.Fatal(err)
	}
	p.wantChanges(nil, "removed b.jar, added d.png, body .env, body a.png")
	if r := p.wantChanges(args{"from": "HEAD"}, "removed b.jar, added d.png, body a.png"); !r.Partial {
		t.Errorf("a secret is never opened, and may have changed: %s", r)
	}
	gittest.Commit(t, p.root)
	p.wantChanges(args{"from": "HEAD~", "to": "HEAD"}, "removed b.jar, added d.png, body .env, body a.png")
}
