package facade_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const gatedLaravel = `
-- composer.json --
{"require": {"laravel/framework": "^12.0"}}
-- app/Providers/AppServiceProvider.php --
<?php
namespace App\Providers;
use Illuminate\Support\Facades\Gate;
class AppServiceProvider extends \Illuminate\Support\ServiceProvider {
    function boot() {
        Gate::define('admin', fn ($u) => $u->admin);
        Gate::define('unused', fn ($u) => $u->other);
    }
}
-- app/Policies/PostPolicy.php --
<?php
namespace App\Policies;
class PostPolicy { function update($u, $post) { return $u->id === $post->owner; } }
-- routes/web.php --
<?php
use Illuminate\Support\Facades\Route;
use Illuminate\Support\Facades\Gate;
Route::post('/a', fn () => 'ok')->middleware('auth')->can('admin');
Route::post('/b/{post}', function ($post) { Gate::authorize('update', $post); return 'ok'; })->middleware('auth');
`

const listedExpress = `
-- package.json --
{"dependencies": {"express": "^4"}}
-- open.json --
["/login"]
-- keys.txt --
one
-- app.js --
const express = require('express');
const fs = require('fs');
const open = require('./open.json');
const keys = fs.readFileSync(__dirname + '/keys.txt', 'utf8');
const app = express();
function auth(req, res, next) {
  if (open.includes(req.path)) return next();
  if (!keys.includes(req.headers.authorization)) return res.status(401).end();
  next();
}
app.get('/me', auth, (req, res) => res.send('a'));
app.use('/files', auth, express.static('private'));
app.listen(3000);
`

const guardedFiles = `
-- package.json --
{"dependencies": {"express": "^4"}}
-- app.js --
const express = require('express');
const app = express();
function auth(req, res, next) { if (!req.headers.authorization) return res.status(401).end(); next(); }
app.use('/files', auth, express.static('private'));
app.use(auth);
app.use('/rest', express.static('rest'));
app.listen(3000);
`

const loginFlask = `
-- config.py --
DEBUG = False
-- app.py --
from flask import Flask
from flask_login import login_required
app = Flask(__name__)
app.config.from_object('config')
@app.route('/b')
@login_required
def b(): return 'y'
`

const chainedSpring = `
-- pom.xml --
<project><parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId><version>3.2.0</version></parent></project>
-- src/main/java/a/C.java --
package a;
import org.springframework.web.bind.annotation.*;
import org.springframework.security.access.prepost.PreAuthorize;
@RestController public class C {
  @PreAuthorize("hasRole('A')") @PostMapping("/a") public String a() { return ""; }
  @PostMapping("/adm/b") public String b() { return ""; }
}
-- src/main/java/a/S.java --
package a;
import org.springframework.context.annotation.*;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
@Configuration @EnableMethodSecurity public class S {
  @Bean SecurityFilterChain f(HttpSecurity h) throws Exception {
    return h.authorizeHttpRequests(a -> a.requestMatchers("/adm/**").hasRole("A").anyRequest().authenticated()).build();
  }
}
`

const csrfDjango = `
-- manage.py --
import os
os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'settings')
-- settings.py --
ROOT_URLCONF = 'urls'
MIDDLEWARE = ['django.middleware.csrf.CsrfViewMiddleware']
-- urls.py --
from django.urls import path
from django.contrib.auth.decorators import login_required
from django.views.decorators.csrf import csrf_exempt
@login_required
def a(request): return 1
urlpatterns = [path('a', a)]
`

func TestDriftReportSeesWhatAGuardConsults(t *testing.T) {
	const provider, chain = "app/Providers/AppServiceProvider.php", "src/main/java/a/S.java"
	for _, c := range []struct {
		name, project, file, old, now string
		changes                       int
		severity, cause               string
	}{
		{"gate", gatedLaravel, provider, "$u->admin", "true", 1, "medium", "boot changed"},
		{"gate not asked", gatedLaravel, provider, "$u->other", "true", 0, "", ""},
		{"before", gatedLaravel, provider, "boot() {", "boot() { Gate::before(fn ($u) => true);", 2, "medium", "boot changed"},
		{"policy", gatedLaravel, "app/Policies/PostPolicy.php", "===", "!==", 1, "medium", "update changed"},
		{"required data", listedExpress, "open.json", `"/login"`, `"/login", "/me"`, 2, "medium", "open.json changed"},
		{"read data", listedExpress, "keys.txt", "one", "two", 2, "medium", "keys.txt changed"},
		{"data layout", listedExpress, "open.json", "[", "[ ", 0, "", ""},
		{"files", guardedFiles, "app.js", "'/files', auth,", "'/files',", 1, "high", "lost its guard"},
		{"files before the guard", guardedFiles, "app.js", "app.use(auth);", "", 1, "high", "lost its guard"},
		{"login off", loginFlask, "app.py", "@app.route", "app.config['LOGIN_DISABLED'] = True\n@app.route", 1, "high", "no longer known to be guarded"},
		{"login off elsewhere", loginFlask, "config.py", "DEBUG = False", "LOGIN_DISABLED = True", 1, "high", "config.py:1"},
		{"login on", loginFlask, "config.py", "DEBUG", "LOGIN_DISABLED", 0, "", ""},
		{"chain", chainedSpring, chain, "h.auth", "h.csrf(c -> c.disable()).auth", 2, "medium", "S.f changed"},
		{"method security", chainedSpring, chain, "@EnableMethodSecurity", "", 1, "high", "may no longer run"},
		{"matcher", chainedSpring, chain, "/adm/**", "/adm", 2, "high", "which required A"},
		{"exemption", csrfDjango, "urls.py", "@login_required", "@csrf_exempt\n@login_required", 1, "medium", "exemption csrf_exempt"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := editedProject(t, c.project, c.file, c.old, c.now)
			for _, from := range []string{"HEAD", "rev-0001"} {
				r := p.must("drift_report", args{"from": from, "kind": "policy"})
				alerts, _ := r.Result["alerts"].([]any)
				raised := slices.ContainsFunc(alerts, func(one any) bool {
					a := one.(map[string]any)
					return a["severity"] == c.severity && strings.Contains(fmt.Sprint(a["cause"]), c.cause)
				})
				if len(r.facts()) != c.changes || raised != (c.cause != "") {
					t.Errorf("from %s: %d changes, and the alerts %v", from, len(r.facts()), alerts)
				}
			}
		})
	}
}
