package facade_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/gitref/gittest"
)

const guardedExpress = `
-- package.json --
{"dependencies": {"express": "^4", "express-rate-limit": "^7"}}
-- app.js --
const express = require('express');
const rateLimit = require('express-rate-limit');
const { valid, SKIP } = require('./tokens');
const app = express();
function count(name) { global.counts[name] += 1; }
function stamp(req, res, next) { count('requests'); next(); }
function auth(req, res, next) {
  if (SKIP.includes(req.path)) return next();
  if (!req.headers.authorization || !valid(req.headers.authorization)) return res.status(401).end();
  next();
}
app.use(stamp);
app.get('/a', auth, (req, res) => res.send('a'));
app.post('/b', rateLimit({ max: 5 }), auth, (req, res) => res.send('b'));
app.listen(3000);
-- tokens.js --
const SKIP = ['/health'];
function valid(token) { return global.tokens.has(token); }
module.exports = { valid, SKIP };
`

const guardedLaravel = `
-- composer.json --
{"require": {"laravel/framework": "^12.0"}}
-- app/Csrf.php --
<?php
namespace App;
class Csrf extends \Illuminate\Foundation\Http\Middleware\VerifyCsrfToken {
    protected $except = ['hooks/*'];
}
-- app/Tokens.php --
<?php
namespace App;
class Tokens implements \Illuminate\Contracts\Auth\Guard {
    public function user() { return $this->matches(request()->bearerToken()) ? new User() : null; }
    private function matches($token) { return password_verify($token, $this->hash); }
}
-- routes/web.php --
<?php
use Illuminate\Support\Facades\Route;
Route::post('/reset', fn () => 'ok')->middleware('throttle:5,1');
Route::post('/pay', fn () => 'ok')->middleware([\App\Csrf::class, 'auth', 'can:pay']);
`

func TestDriftReportTracesAPolicyToItsCause(t *testing.T) {
	for _, c := range []struct {
		name, project, file, old, now string
		changes                       int
		alerts                        string
	}{
		{"callee", guardedExpress, "tokens.js", "global.tokens.has(token)", "true", 2, "medium 2 tokens.js:2 valid changed"},
		{"skip list", guardedExpress, "tokens.js", "'/health'", "'/health', '/x'", 2, "medium 2 tokens.js:1 SKIP changed"},
		{"layout", guardedExpress, "tokens.js", "{ return global.tokens.has(token); }", "{\n  // known\n  return global.tokens\n.has( token )\n}", 0, ""},
		{"handler", guardedExpress, "app.js", "send('a')", "send('c')", 0, ""},
		{"counter", guardedExpress, "app.js", "+= 1", "+= 2", 2, ""},
		{"options", guardedExpress, "app.js", "max: 5", "max: 500", 1, "medium 1 app.js:14 "},
		{"check deleted", guardedExpress, "app.js", "return res.status(401).end()", "count('odd')", 2, "high 2 app.js:7 auth changed"},
		{"new open route", guardedExpress, "app.js", "app.listen", "app.delete('/c', (req, res) => res.end());\napp.listen", 1, "high 1 app.js:15 its method writes"},
		{"throttle lost", guardedLaravel, "routes/web.php", "->middleware('throttle:5,1')", "", 1, "medium 1 routes/web.php:3 throttle:5,1 no longer runs"},
		{"throttle eased", guardedLaravel, "routes/web.php", "5,1", "500,1", 1, "medium 1 routes/web.php:3 became throttle:500,1"},
		{"exemption", guardedLaravel, "app/Csrf.php", "hooks/*", "*", 1, "medium 1 app/Csrf.php:4 except changed"},
		{"authenticator", guardedLaravel, "app/Tokens.php", "password_verify($token, $this->hash)", "true", 1, "medium 1 app/Tokens.php:5 matches changed"},
		{"requirement", guardedLaravel, "routes/web.php", ", 'can:pay'", "", 1, "high 1 routes/web.php:4 which required pay"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := editedProject(t, c.project, c.file, c.old, c.now)
			for _, from := range []string{"HEAD", "rev-0001"} {
				r := p.must("drift_report", args{"from": from, "kind": "policy"})
				alerts, _ := r.Result["alerts"].([]any)
				if len(r.facts()) != c.changes || len(alerts) != min(len(c.alerts), 1) {
					t.Fatalf("from %s: %d changes, and the alerts %v", from, len(r.facts()), alerts)
				}
				for _, one := range alerts {
					a, want := one.(map[string]any), strings.SplitN(c.alerts, " ", 4)
					if fmt.Sprint(a["severity"], " ", a["count"], " ", a["path"], ":", a["line"]) != strings.Join(want[:3], " ") || !strings.HasSuffix(a["cause"].(string), want[3]) {
						t.Errorf("from %s: %v, want %s", from, a, c.alerts)
					}
				}
			}
		})
	}
}

// editedProject has a commit and a revision from before an edit, and a revision from after it.
func editedProject(t *testing.T, files, file, old, now string) *project {
	t.Helper()
	p := newProject(t, files)
	gittest.Commit(t, p.root)
	p.must("reindex", nil)
	p.replace(file, old, now)
	p.must("reindex", nil)
	return p
}
