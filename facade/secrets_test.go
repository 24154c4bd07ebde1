package facade_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ops/answer"
)

func TestASecretReachesNoAnswer(t *testing.T) {
	const secret = "tr0ub4dor"
	p := newProject(t, `
-- config.php --
<?php
const DB_PASSWORD = '`+secret+`';
function connect($password = '`+secret+`') {
    $url = 'mysql://shop:`+secret+`@db/shop';
    return open($url, $password, DB_PASSWORD);
}
-- compose.yaml --
environment:
  DB_PASSWORD: `+secret+`
`)
	for op, a := range map[string]args{
		"live_read": {"path": "compose.yaml"}, "live_grep": {"pattern": "PASSWORD|mysql"}, "symbol": {"name": "connect"},
		"members": {"name": "config.php"}, "slice": {"name": "connect"},
	} {
		if r := p.must(op, a); strings.Contains(r.String(), secret) || !strings.Contains(r.String(), "REDACTED") {
			t.Error(r)
		}
	}
	if r := p.must("live_grep", args{"pattern": secret[:3]}); len(r.facts()) > 0 || strings.Contains(p.export(), secret) {
		t.Errorf("the secret can be guessed or exported: %s", r)
	}
}

// unpackedStore returns the bytes of every file of the store, and each record in them unpacked, by where they lie.
func (p *project) unpackedStore() map[string][]byte {
	p.t.Helper()
	check := func(err error) {
		if p.t.Helper(); err != nil {
			p.t.Fatal(err)
		}
	}
	all, copies := map[string][]byte{}, p.t.TempDir()
	entries, err := os.ReadDir(p.store)
	check(err)
	for _, e := range entries {
		all[e.Name()], err = os.ReadFile(filepath.Join(p.store, e.Name()))
		check(err)
		check(os.WriteFile(filepath.Join(copies, e.Name()), all[e.Name()], 0o600))
		all[e.Name()+", unpacked"], _ = store.Record(all[e.Name()]).Unpack()
	}
	for file, query := range map[string]string{"index.db": `SELECT id, data FROM records`, "archive.db": `SELECT rowid, outline FROM outlines WHERE outline NOT NULL`} {
		if all[file] == nil {
			continue
		}
		db, err := sql.Open("sqlite3", filepath.Join(copies, file))
		check(err)
		defer db.Close()
		rows, err := db.Query(query)
		check(err)
		defer rows.Close()
		for rows.Next() {
			var id int64
			var record []byte
			check(rows.Scan(&id, &record))
			all[fmt.Sprintf("%s, record %x", file, id)], err = store.Record(record).Unpack()
			check(err)
		}
		check(rows.Err())
	}
	return all
}

// whereStored returns a place in the store that holds a value in any letter case, or "".
func (p *project) whereStored(value string) string {
	for place, content := range p.unpackedStore() {
		if bytes.Contains(bytes.ToLower(content), bytes.ToLower([]byte(value))) {
			return place
		}
	}
	return ""
}

const withSecrets = `
-- package.json --
{"dependencies": {"express": "^4.19.0", "node-pg-migrate": "^7.0.0", "pg": "^8.0.0"}}
-- names.js --
/** Signs in with password = 'docword' by default. */
export function signIn(password = 'paramword') { return password; }
export const PAGES = { resetPassword: 'account/recover' };
export const TABLES = { apiKey: 'client_keys' };
export const HOOK_SECRET = process.env.HOOK || 'Bd8rY5cJ1sWq6Zx3';
export const FIRST_PASSWORD = 'hunter2!';
export const ADMIN_PASSWORD = 'gateword';
-- app.js --
import express from 'express';
import basicAuth from 'express-basic-auth';
import { ADMIN_PASSWORD, FIRST_PASSWORD, HOOK_SECRET, PAGES, TABLES } from './names.js';
const app = express();
app.post('/' + PAGES.resetPassword, (req, res) => res.end());
app.post('/hook/' + HOOK_SECRET, (req, res) => res.end());
app.get('/basic', basicAuth({ password: 'inlineword' }), (req, res) => res.end());
app.get('/admin', (req, res, next) => {
  if (req.user.name !== ADMIN_PASSWORD) return res.sendStatus(403);
  next();
}, (req, res) => res.end());
export const seed = (db) => db.query("UPDATE " + TABLES.apiKey + " SET label = '" + FIRST_PASSWORD + "'");
app.listen(3000);
-- migrations/001_keys.js --
import { FIRST_PASSWORD, TABLES } from '../names.js';
export function up(pgm) {
  pgm.createTable(TABLES.apiKey, { id: 'id', label: { type: 'text', default: FIRST_PASSWORD } });
}
-- migrations/002_note.js --
const OLD = { apiKey: 'client_keys' };
export function up(pgm) {
  pgm.addColumns(OLD.apiKey, { note: { type: 'text' } });
}
-- deploy.yaml --
env:
  - name: DB_PASSWORD
    value: yamlword
`

func TestNoMaskedValueIsStoredOrShown(t *testing.T) {
	p := newProject(t, withSecrets)
	shown := p.export()
	p.write("later.js", "export const secret = 'laterword';\n")
	for op, a := range map[string]args{
		"symbol": {"name": "signIn"}, "members": {"name": "names.js"}, "slice": {"name": "seed"}, "routes": {}, "policy_trace": {"route": "/admin"},
		"schema": {}, "table_usage": {"table": "client_keys"}, "search": {"query": "password secret", "with_text": true}, "live_grep": {"pattern": "."},
		"drift_report": {"from": "rev-0000"}, "write_check": {"migration": []string{"migrations/002_note.js"}}, "references": {"name": "signIn"},
	} {
		shown += p.must(op, a).String()
	}
	for _, value := range []string{"docword", "paramword", "Bd8rY5cJ1sWq6Zx3", "hunter2", "gateword", "inlineword", "yamlword", "laterword"} {
		if place := p.whereStored(value); place != "" || strings.Contains(shown, value) {
			t.Errorf("%s is shown (%t), or stored in %q", value, strings.Contains(shown, value), place)
		}
	}
	if p.whereStored("signIn(password") == "" {
		t.Error("what is no secret is not found in the store either")
	}
	if r := p.must("routes", args{"match": "hook"}); len(r.Result["derived"].([]any)) != 1 {
		t.Errorf("a route with a masked path is not derived: %s", r)
	}
	if r := p.must("write_check", args{"migration": []string{"migrations/002_note.js"}}); r.Result["verdict"] != "ok" {
		t.Errorf("a migration was not tried as it is written: %s", r)
	}
}

func TestAnUpdateSeesTheTrueTextOfUnchangedFiles(t *testing.T) {
	p := newProject(t, withSecrets)
	p.export()
	for _, edit := range [][3]string{{"app.js", "'/' +", "'/v2/' +"}, {"names.js", "account/recover", "account/restore"}, {"names.js", "hunter2!", "hunter3!"}} {
		text, err := os.ReadFile(filepath.Join(p.root, edit[0]))
		if err != nil {
			t.Fatal(err)
		}
		p.write(edit[0], strings.Replace(string(text), edit[1], edit[2], 1))
		if r := p.must("drift_report", args{}); r.Drift.Files != 1 || len(r.facts()) == 0 {
			t.Errorf("%s is no drift: %s", edit[2], r)
		}
		rebuilt := *p
		rebuilt.store = t.TempDir()
		if got, want := p.export(), rebuilt.open().export(); got != want {
			t.Errorf("after %s the update gives\n%s\nand a rebuild\n%s", edit[2], got, want)
		}
	}
	if !strings.Contains(p.export(), "/v2/account/restore") {
		t.Error(p.export())
	}
}

func TestAFileExcludedAsSecretLeavesTheStore(t *testing.T) {
	const first, second = "Zq7xT4mVb9Lw2Rk8", "Hn5cP2sKd8Jv3Wy6"
	for _, policy := range []string{"warn", "refresh", "refuse"} {
		p := newProject(t, "-- cfg.py --\nSTRIPE = '"+first+"'\n-- app.py --\ndef main(): pass\n")
		p.must("reindex", args{})
		p.write("cfg.py", "STRIPE = '"+second+"'\n")
		p.must("reindex", args{})
		if p.whereStored(first) == "" {
			t.Fatal("the value was never stored")
		}
		p.write("sworn.toml", `secrets_exclude = ["cfg.py"]`)
		shown := p.ask("symbol", args{"name": "STRIPE", "on_stale": policy}).String()
		history := p.must("drift_report", args{"from": "rev-0001", "to": "rev-0002"})
		if facts := history.facts(); len(facts) != 1 || facts[0]["change"] != "signature" || facts[0]["name"] != "cfg.STRIPE" {
			t.Errorf("the archive lost a change: %s", history)
		}
		shown += history.String() + p.must("drift_report", args{"name": "STRIPE"}).String()
		for _, value := range []string{first, second} {
			if place := p.whereStored(value); place != "" || strings.Contains(shown, value) {
				t.Errorf("with %s, %s is stored in %q, or shown in %s", policy, value, place, shown)
			}
		}
		if r := p.must("symbol", args{"name": "main"}); r.IndexRev != "rev-0003" {
			t.Errorf("the revisions do not go on: %s", r)
		}
	}
}

func TestASecretsPatternHidesItsFileOrIsRefused(t *testing.T) {
	p := newProject(t, "-- config/prod.yml --\na: b\n-- pages/[id].yml --\na: b\n")
	for _, pattern := range []string{
		`config\prod.yml`, `config\*.yml`, "config/*.{yml,yaml}", "./config/prod.yml", "../config/prod.yml", "config//prod.yml", "config/./prod.yml",
		filepath.ToSlash(p.root) + "/config/prod.yml", "/home/me/shop/config/prod.yml", "C:/shop/config/prod.yml", "~/shop/config/prod.yml",
		"!config/prod.yml", "", "/", "# config/prod.yml", " config/prod.yml", "config/[prod.yml", `^config/.*\.yml$`, "config/prod.yml, a.yml", "pages/[id].yml",
	} {
		p.write("sworn.toml", "secrets_exclude = ['"+pattern+"']")
		if r := p.ask("live_read", args{"path": "config/prod.yml"}); r.Error == nil || !strings.Contains(r.Error.Message, "secrets_exclude has") {
			t.Errorf("%q is not refused: %s", pattern, r)
		}
	}
	for _, patterns := range []string{`'config/prod.yml'`, `'/Config/'`, `'**/*.yml'`, `'config/*.yml', '!dev.yml'`, `'pro[a-z].yml', 'pages/\[id].yml', '/absent/a.yml'`} {
		p.write("sworn.toml", "secrets_exclude = ["+patterns+"]")
		if r := p.ask("live_read", args{"path": "config/prod.yml"}); r.Error == nil || r.Error.Code != answer.Refused {
			t.Errorf("%s does not hide the file: %s", patterns, r)
		}
	}
}
