package facade_test

import (
	"slices"
	"strings"
	"testing"
)

func init() { expectations["column"] = columnUseHolds }

// columnUseHolds judges "column TABLE.COLUMN ACCESS SITE stated|found|never", and "column TABLE.COLUMN SITE".
func columnUseHolds(p *project, _ string, w []string) (bool, reply) {
	table, column, _ := strings.Cut(w[0], ".")
	r := p.ask("column_usage", args{"table": table, "column": column, "limit": 1000})
	if len(w) == 2 {
		return slices.ContainsFunc(r.facts(), func(f fact) bool { return f.place() == w[1] }), r
	}
	stated, found := false, false
	for _, f := range slices.DeleteFunc(r.facts(), func(f fact) bool { return f.place() != w[2] || f["access"] != w[1] }) {
		stated, found = stated || f["confidence"] == nil, true
	}
	return map[string]bool{"stated": stated, "found": found, "never": !stated}[w[3]], r
}

const ormShop = `-- composer.json --
{ "require": { "laravel/framework": "^11.0" } }
-- migrations/001_init.up.sql --
CREATE TABLE items (id serial PRIMARY KEY, name text, note text);
CREATE TABLE tags (id serial PRIMARY KEY, label text);
CREATE TABLE logs (line text, level text, seen_at date);
-- shop.php --
<?php
use Illuminate\Database\Eloquent\{Builder, Model};
class Item extends Model { public $timestamps = false; }
class Tag extends Model {
    public $timestamps = false;
    protected static function booted() { static::creating(fn ($tag) => null); }
}
function add() { $item = new Item(['name' => 'a']); $item->save(); }
function addFilled() { $item = new Item(); $item->sku = 1; $item->save(); }
function addPrepared() { $item = new Item(); prepare($item); $item->save(); }
function rename() { $item = Item::find(1, ['id']); $item->name = 'b'; $item->save(); }
function show(Item $item) { return $item->note; }
function tag() { Tag::create(['label' => 'a']); }
function pair() { return [1, Tag::first(['id'])]; }
function relabel() { [, $tag] = pair(); $tag->label = 'b'; }
function untyped($row) { return $row->seen_at; }
function severe(Builder $query) { $query->where('level', 'error'); }
`

func TestMigrationsBreakModels(t *testing.T) {
	p := newProject(t, ormShop)
	const file = "migrations/002_next.up.sql"
	for _, test := range []struct {
		sql, verdict    string
		stated, derived []string
	}{
		{"ALTER TABLE items RENAME note TO remark", "rejected", []string{"breaks_column_use show"}, nil},
		{"ALTER TABLE items ADD sku int NOT NULL", "rejected", []string{"breaks_insert add"}, []string{"breaks_insert addPrepared"}},
		{"ALTER TABLE tags ADD slug text NOT NULL", "unknown", nil, []string{"breaks_insert tag"}},
		{"ALTER TABLE logs RENAME level TO rank", "unknown", nil, []string{"dynamic_sql severe"}},
		{"ALTER TABLE tags RENAME label TO title", "rejected", []string{"breaks_column_use tag"}, []string{"breaks_column_use relabel"}},
		{"ALTER TABLE logs RENAME seen_at TO at", "unknown", nil, []string{"breaks_column_use untyped"}},
		{"ALTER TABLE logs RENAME line TO entry", "ok", nil, nil},
	} {
		p.write(file, test.sql+";\n")
		r := p.must("write_check", args{"migration": []string{file}})
		if r.Result["verdict"] != test.verdict {
			t.Errorf("%s: want %s, got %s", test.sql, test.verdict, r)
		}
		inCode := func(facts []fact) []string {
			return describe(slices.DeleteFunc(facts, func(f fact) bool { return f["path"] != "shop.php" }), "code", "in")
		}
		wantLines(t, test.sql, inCode(r.stated()), test.stated...)
		wantLines(t, test.sql, inCode(r.derived()), test.derived...)
	}
}
