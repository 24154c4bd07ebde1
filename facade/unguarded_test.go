package facade_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/facade"
	"github.com/sworn-index/sworn/ops"
)

const doubtfulApp = `
-- app.js --
const express = require('express');
const shield = require('acme-shield');
const app = express();
const show = (req, res) => res.json([]);
function auth(req, res, next) {
  if (!req.headers.authorization) return res.sendStatus(401);
  next();
}
function stamp(req, res, next) { next(); }
app.get('/a', shield(), show);
app.get('/b', shield(), show);
app.get('/health', stamp, show);
app.post('/notes', show);
if (process.env.AUTH === 'on') app.use(auth);
app.get('/c', show);
app.listen(3000);
`

func (p *project) unguarded() *facade.PolicyTraceResult {
	p.t.Helper()
	a, err := p.PolicyTrace(context.Background(), facade.PolicyTraceArgs{Unguarded: true, Common: ops.Common{OnStale: ops.Refresh}})
	if err != nil {
		p.t.Fatal(err)
	}
	return a.Result
}

func TestUnguardedRoutesAreGroupedByCause(t *testing.T) {
	t.Parallel()
	p := newProject(t, doubtfulApp)
	r := p.unguarded()
	if first := r.Stated[0]; len(r.Stated) != 5 || first.Route != "/notes" || first.Line != 13 || first.Verdict != "open" || r.Stated[1].Route != "/health" {
		t.Errorf("the open write should come first, where it is registered: %+v", first)
	}
	if len(r.Causes) != 2 || r.Causes[0].Count != 2 || r.Causes[0].Settle[0] != `harmless = ["shield"]` || !slices.Equal(r.Causes[1].Settle, []string{`values."AUTH" = VALUE`}) {
		t.Fatalf("causes: %+v", r.Causes)
	}
	for value, want := range map[string]facade.VerdictCounts{`"on"`: {Guarded: 1, Open: 4, NotPublic: 4}, `"off"`: {Open: 5, NotPublic: 5}} {
		p.write("sworn.toml", "[routes]\n"+r.Causes[0].Settle[0]+"\n"+strings.Replace(r.Causes[1].Settle[0], "VALUE", value, 1)+"\n")
		if got := p.unguarded(); got.Counts != want || len(got.Causes) > 0 {
			t.Errorf("with AUTH = %s: %+v, want %+v", value, got.Counts, want)
		}
	}
}

func TestSettingsThatLookWrongAreReported(t *testing.T) {
	t.Parallel()
	r := newProject(t, doubtfulApp+`-- sworn.toml --
[routes]
public = ["GET /gone", {route = "POST /notes", reason = "a guest book"}]
guards = ["stamp", "shield"]
`).unguarded()
	if notes := r.SettingNotes; len(notes) != 2 || notes[0].Entry != "GET /gone" || notes[1].Entry != "stamp" {
		t.Errorf("notes: %+v", notes)
	}
	if last := r.Routes[len(r.Routes)-1]; !last.Public || last.PublicReason != "a guest book" {
		t.Errorf("the public route should come last, with its reason: %+v", last)
	}
}

func TestAHiddenRouteNamesTheOneThatAnswers(t *testing.T) {
	t.Parallel()
	r := newProject(t, strings.Replace(doubtfulApp, "'/a', shield(),", "'/:name',", 1)).must("routes", args{"match": "/b"})
	if got := r.facts()[0]; got["hidden_by"] != "GET /{name} (app.js:10)" || got["verdict"] != "open" {
		t.Errorf("got %v", got)
	}
}

func TestHandlersThatAreNotFollowedAreResiduals(t *testing.T) {
	t.Parallel()
	const (
		flask   = "-- app.py --\nfrom flask import Flask\napp = Flask(__name__)\n@app.get('/a')\ndef a(): return ''\n"
		fastAPI = "-- app.py --\nfrom fastapi import FastAPI\napp = FastAPI()\n@app.get('/a')\ndef a(): return ''\n"
		nest    = "-- main.ts --\nimport { Controller, Get, Module } from '@nestjs/common';\nimport { NestFactory } from '@nestjs/core';\n" +
			"function Crud() { class Base { @Get() all() {} } decorate(Base); return Base; }\n@Controller('a') class A extends Crud() {}\n" +
			"@Module({ controllers: [A] }) class M {}\nasync function main() { const app = await NestFactory.create(M);\n"
	)
	for _, c := range [][2]string{
		{"a method of a router", flask + "app.expose('b', a)\n"},
		{"a method of a router", fastAPI + "app.host('b.example.com', a)\n"},
		{"table of routes", fastAPI + "app.router.routes.append(a)\n"},
		{"base class is made by a function", nest + "}\n"},
		{"HTTP adapter", nest + "const server = app.getHttpAdapter().getInstance(); server.get(process.env.P, main); }\n"},
		{"answers a path itself", doubtfulApp + "app.use((req, res, next) => { if (req.path === '/metrics') return res.send('rows'); next(); });\n"},
		{"answers requests itself", doubtfulApp + "app.use('/feed', (req, res, next) => { if (req.query.all) return res.json([]); next(); });\n"},
		{"Spring Data REST", "-- Rows.java --\nimport org.springframework.data.rest.core.annotation.RepositoryRestResource;\n@RepositoryRestResource interface Rows {}\n"},
	} {
		if r := newProject(t, c[1]).must("routes", nil); !strings.Contains(r.String(), c[0]) {
			t.Errorf("no residual says %q: %s", c[0], r)
		}
	}
}
