package facade_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/facade"
	"github.com/sworn-index/sworn/internal/gitref/gittest"
	"github.com/sworn-index/sworn/ops/state"
)

func TestAlertsLeadAndAreNeverPagedOut(t *testing.T) {
	p := newProject(t, driftProject+`
-- composer.json --
{"require": {"laravel/framework": "^12.0"}}
-- bootstrap/app.php --
<?php
return \Illuminate\Foundation\Application::configure(basePath: dirname(__DIR__))->withRouting(web: __DIR__ . '/../routes/web.php')->create();
`)
	routes := "<?php\nuse Illuminate\\Support\\Facades\\Route;\nRoute::middleware('auth')->group(function () {\n"
	for i := range 60 {
		routes += fmt.Sprintf("Route::post('/admin/%d', [Queue::class, 'send']);\n", i)
	}
	p.write("routes/web.php", routes+"});\n")
	gittest.Commit(t, p.root)
	p.replace("routes/web.php", "middleware('auth')->group(", "group([], ")
	p.replace("lib.php", "function audit($event) { return 1; }\n", "")
	for i := range 200 {
		p.write(fmt.Sprintf("tests/T%d.php", i), fmt.Sprintf("<?php function test%d() {}", i))
		p.write(fmt.Sprintf("src/m%d/a.php", i), fmt.Sprintf("<?php class C%d { private function f() {} }", i))
	}

	alerts := list(p.must("drift_report", args{"from": "HEAD", "limit": 1, "offset": 300}).Result["alerts"])
	if len(alerts) != 2 || alerts[0]["severity"] != "high" || alerts[0]["count"] != 60.0 || alerts[1]["cause"] != "still named in 1 place" {
		t.Errorf("want one alert for all routes, and then one for the call: %v", alerts)
	}
	typed, err := p.DriftReport(t.Context(), facade.DriftReportArgs{From: "HEAD"})
	if err != nil {
		t.Fatal(err)
	}
	comment := state.DriftReport.Formats["markdown"](&typed.Head, typed.Result)
	lines, whole := typed.Result.Lead()
	if !whole || lines[0] != "Needs attention" || strings.Count(comment, "\n") > 60 {
		t.Errorf("the report does not lead with the alerts, or is long:\n%s\n%s", strings.Join(lines, "\n"), comment)
	}
	rest := comment
	for _, want := range []string{"Needs attention", "and 56 more", "Routes and policies", "Public API", "and 196 more", "by folder", "other folders", "200 added in tests"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("the comment lacks %q in its place:\n%s", want, comment)
		}
	}
}

func TestOnlyAUseThatMeantTheSymbolIsAnAlert(t *testing.T) {
	for name, c := range map[string]struct {
		files string
		edits map[string]string
		alert bool
	}{
		"a global of the same name": {
			"-- a.js --\nexport function it() {}\n-- b.js --\nit('works');\nwindow.bus.it();\n",
			map[string]string{"a.js": "export const x = 1;\n"}, false,
		},
		"the caller moved to another class": {
			"-- a.php --\n<?php class A { function run() {} }\n-- b.php --\n<?php function f($q) {\n(new A)->run();\n}\n",
			map[string]string{"a.php": "<?php class B { function run() {} }", "b.php": "<?php function f($q) {\n$q->run();\n}\n"}, false,
		},
		"another call in the same function": {
			"-- a.py --\ndef get(): pass\n-- b.py --\nimport a\ndef f(d):\n    a.get()\n    d.get()\n",
			map[string]string{"a.py": "x = 1\n", "b.py": "def f(d):\n    d.get()\n"}, false,
		},
		"an import that is left behind": {
			"-- a.js --\nexport function send() {}\n-- b.js --\nimport {send} from './a.js';\nexport function f() {\n  send();\n}\n",
			map[string]string{"a.js": "export const x = 1;\n"}, true,
		},
		"a call in the same class": {
			"-- a.php --\n<?php class A {\nfunction run() {}\nfunction f() { $this->run(); }\n}\nclass B { function run() {} }\n",
			map[string]string{"a.php": "<?php class A {\nfunction f() { $this->run(); }\n}\nclass B { function run() {} }\n"}, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.files)
			p.must("reindex", nil)
			for path, text := range c.edits {
				p.write(path, text)
			}
			if r := p.must("drift_report", nil); (len(list(r.Result["alerts"])) > 0) != c.alert {
				t.Errorf("want an alert: %v, got %s", c.alert, r)
			}
		})
	}
}
