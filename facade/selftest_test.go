package facade_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/facade"
	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ops/answer"
)

// wantSelftest checks that just one mandatory component fails, and says some things; with "", that none does.
func (p *project) wantSelftest(failing string, says ...string) {
	p.t.Helper()
	r, err := p.Selftest(p.t.Context(), facade.NoArgs{})
	if err != nil {
		p.t.Fatal(err)
	}
	for _, c := range r.Result.Components {
		if c.Mandatory && c.OK == (c.Name == failing) {
			p.t.Errorf("%+v", c)
		}
		for _, text := range says {
			if c.Name == failing && !strings.Contains(c.Detail, text) {
				p.t.Errorf("%q lacks %q", c.Detail, text)
			}
		}
	}
	if r.FailsGate != (failing != "") || r.FailsGate && r.Next == answer.Rely {
		p.t.Errorf("fails the gate: %v; next: %s", r.FailsGate, r.Next)
	}
}

func TestSelftestFailsWhereAnswersWouldBeBlind(t *testing.T) {
	five := func(name, text string) (archive string) {
		for n := range 5 {
			archive += "-- " + fmt.Sprintf(name, n) + " --\n" + text + "\n"
		}
		return archive
	}
	const floors = "-- sworn.toml --\n[selftest]\n"
	broken := five("m%d.py", "def broken(:")
	migrations := five("db/migrations/00%d-add.js", "exports.change = (m) => m.makeTable('orders');")
	const restify = "-- package.json --\n{\"dependencies\": {\"restify\": \"2\"}}\n"
	for name, c := range map[string]struct{ files, failing, says string }{
		"syntax errors":            {broken, "parsers", "1 of 6 files|5 with syntax errors|m0.py:1|min_parsed_percent"},
		"a lower floor":            {broken + floors + "min_parsed_percent = 10\n", "", ""},
		"broken tests":             {five("tests/m%d.py", "def broken(:"), "", ""},
		"another language":         {five("lib/m%d.ex", "defmodule M do\nend"), "parsers", "5 in elixir"},
		"one large file":           {five("m%d.py", "x = 1") + "-- core.ex --\n" + strings.Repeat("IO.puts(1)\n", 50), "parsers", "6 of 7 files|core.ex"},
		"scripts and templates":    {five("s%d.sh", "echo") + five("t%d.erb", "<p>"), "", ""},
		"skipped code":             {five("m%d.py", strings.Repeat("x = 1\n", 50)) + "-- sworn.toml --\nmax_file_bytes = 100\n", "corpus", "oversized|raise max_file_bytes"},
		"an unknown tool":          {migrations, "schema", "0 of 5 files|db/migrations/000-add.js|dump"},
		"an unread tool":           {"-- application.properties --\nspring.jpa.hibernate.ddl-auto=update\n", "schema", "jpa"},
		"hardly a schema":          {"-- migrations/0_a.sql --\nCREATE TABLE a (id int);\n" + five("migrations/1%d_b.sql", "ALTER TABLE b ADD COLUMN c int;"), "schema", "1 of 6 files|not understood"},
		"an event with a listener": {"-- a.js --\nconst { EventEmitter } = require('events');\nconst bus = new EventEmitter();\nfunction log() {}\nbus.on('paid', log);\nbus.emit('paid');\nbus.emit('paid');\n", "", ""},
		"a dump stands in":         {migrations + "-- db/schema.sql --\nCREATE TABLE orders (id int);\n", "", ""},
		"down migrations":          {five("migrations/%d_a.up.sql", "CREATE TABLE IF NOT EXISTS a (id int);") + five("migrations/%d_a.down.sql", "DROP TABLE a;") + floors + "min_migrations_percent = 100\n", "", ""},
		"an unread framework":      {restify, "routes", "restify|package.json:1|min_routes"},
		"no floor for routes":      {restify + floors + "min_routes = 0\n", "", ""},
		"flask without routes":     {"-- app.py --\nfrom flask import Flask\napp = Flask(__name__)\n", "routes", "flask is used (app.py)"},
		"gin without routes":       {"-- main.go --\npackage main\nimport \"github.com/gin-gonic/gin\"\nfunc main() { gin.New().Run() }\n", "routes", "gin is used"},
		"express, no routes":       {"-- app.js --\nconst app = require('express')();\napp.listen(1);\n", "routes", "express is used"},
		"an HTTP client":           {"-- main.go --\npackage main\nimport \"net/http\"\nfunc main() { http.Get(\"http://localhost\") }\n", "", ""},
		"a floor of its own":       {floors + "min_routes = 20\n", "routes", "below the floor of 20"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newProject(t, "-- good.py --\ndef fine(): pass\n"+c.files).wantSelftest(c.failing, strings.Split(c.says, "|")...)
		})
	}
}

func TestSelftestJudgesTheFilesOnDisk(t *testing.T) {
	p := newProject(t, "-- a.py --\ndef fine(): pass\n")
	p.must("reindex", nil)
	p.write("b.py", "def broken(:\n")
	p.wantSelftest("parsers", "b.py:1")
	p.must("reindex", nil)
	p.remove("b.py")
	p.wantSelftest("")
	p.remove("a.py")
	p.write("main.cbl", "STOP RUN.\n")
	p.wantSelftest("parsers", "no file is SQL")
}

func TestHealthGate(t *testing.T) {
	p := twoRevisions(t)
	for _, wantFailure := range []bool{false, true} {
		if wantFailure {
			p.spoil(store.IndexFile, []byte(strings.Repeat("rubbish ", 2000)))
		}
		r, err := p.open().Health(t.Context(), facade.NoArgs{})
		if err != nil {
			t.Fatal(err)
		}
		if r.FailsGate != wantFailure || (r.Next == answer.Rely) == wantFailure {
			t.Errorf("fails the gate: %v; next: %s; %+v", r.FailsGate, r.Next, r.Result.Checks)
		}
	}
}
