package facade_test

import (
	"fmt"
	"slices"
	"testing"
)

func TestDataFlowReachesWhatRunsAHook(t *testing.T) {
	const table = "-- migrations/001_a.up.sql --\nCREATE TABLE visits (id integer PRIMARY KEY, note text);\n"
	const insert = `"INSERT INTO visits (note) VALUES ('seen')"`
	for name, c := range map[string]struct {
		project string
		want    []string
	}{
		"a request hook": {`-- app.py --
import sqlite3
from flask import Flask
app, db = Flask(__name__), sqlite3.connect("x")
@app.before_request
def count(): db.execute(` + insert + `)
@app.get("/tide")
def tide(): return "high"
`, []string{"route GET /tide"}},
		"a hook after the handler": {`-- app.py --
import sqlite3
from flask import Flask
app, db = Flask(__name__), sqlite3.connect("x")
@app.after_request
def count(response):
    db.execute(` + insert + `)
    return response
@app.get("/tide")
def tide(): return "high"
`, []string{"route GET /tide"}},
		"a decorator": {`-- app.py --
import sqlite3
from flask import Flask
app, db = Flask(__name__), sqlite3.connect("x")
def counted(view):
    def wrapped(*args):
        db.execute(` + insert + `)
        return view(*args)
    return wrapped
@app.get("/tide")
@counted
def tide(): return "high"
@app.get("/wind")
def wind(): return "low"
`, []string{"route GET /tide"}},
		"a middleware by decorator": {`-- app.py --
import sqlite3
from fastapi import FastAPI
app, db = FastAPI(), sqlite3.connect("x")
@app.middleware("http")
async def count(request, call_next):
    db.execute(` + insert + `)
    return await call_next(request)
@app.get("/tide")
def tide(): return "high"
`, []string{"route GET /tide"}},
		"a middleware's maker": {`-- app.js --
const app = require('express')();
const db = new (require('pg').Pool)();
function counting() { return (req, res, next) => { db.query(` + insert + `); next(); }; }
app.get('/wind', (req, res) => res.end());
app.use(counting());
app.get('/tide', (req, res) => res.end());
app.listen(1);
`, []string{"route GET /tide"}},
		"a listener": {`-- app.js --
const app = require('express')();
const db = new (require('pg').Pool)();
const bus = new (require('events').EventEmitter)();
function count() { db.query(` + insert + `); }
bus.on('seen', count);
app.get('/tide', (req, res) => { bus.emit('seen'); res.end(); });
app.listen(1);
`, []string{"route GET /tide"}},
		"a job, with its test last": {`-- jobs.py --
import sqlite3
from celery import shared_task
from flask import Flask
app, db = Flask(__name__), sqlite3.connect("x")
@shared_task
def count(): db.execute(` + insert + `)
@app.get("/tide")
def tide(): count.delay()
-- tests/test_jobs.py --
import sqlite3
def test_count(): sqlite3.connect("x").execute(` + insert + `)
`, []string{"route GET /tide", "job jobs.count", "test tests.test_jobs.test_count"}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, fact := range newProject(t, table+c.project).must("data_flow", args{"table": "visits"}).facts() {
				got = append(got, fmt.Sprint(fact["entry_kind"], " ", fact["entry"]))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestDataFlowDoubtsARootThatALibraryMayRun(t *testing.T) {
	const project = "-- migrations/001_a.up.sql --\nCREATE TABLE visits (id integer);\n-- a.py --\nimport odd, sqlite3\n%sdef clear(): sqlite3.connect('x').execute('DELETE FROM visits')\n"
	for decorator, partial := range map[string]bool{"": false, "@odd.around\n": true} {
		if r := newProject(t, fmt.Sprintf(project, decorator)).must("data_flow", args{"table": "visits"}); r.Partial != partial {
			t.Errorf("with %q: %s", decorator, r)
		}
	}
}
