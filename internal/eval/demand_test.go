package eval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/lang/langtest"
	"github.com/sworn-index/sworn/internal/resolve"
)

// shown returns the arguments of a file's calls of show.
func shown(f *ir.File) (args []*ir.Node) {
	f.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Call && n.ShortName() == "show" {
			args = append(args, n.Args()[0])
		}
		return true
	})
	return args
}

// wanted returns what follows "want" in the comment on a node's line.
func wanted(p *resolve.Program, n *ir.Node) string {
	line := strings.Split(string(p.Source().Text(n.File().Path)), "\n")[n.Line-1]
	_, want, _ := strings.Cut(line, " want ")
	return want
}

// checkOnDemand evaluates each argument of show, alone and after all the others.
func checkOnDemand(t *testing.T, archive string) {
	t.Helper()
	p, count := langtest.ProgramWith(t, helpers, archive), 0
	for _, path := range p.Source().Paths() {
		f := p.Source().File(path)
		if f == nil {
			continue
		}
		shared := eval.New(p.For(f), eval.Host{})
		for _, n := range shown(f) {
			count++
			for _, m := range []*eval.Machine{eval.New(p.For(f), eval.Host{}), shared} {
				if got, want := m.Value(n).String(), wanted(p, n); got != want {
					t.Errorf("%s:%d: got %s, want %s", path, n.Line, got, want)
					break
				}
			}
		}
	}
	if want := strings.Count(archive, " want "); count != want {
		t.Errorf("checked %d expressions of %d", count, want)
	}
}

func TestPHPOnDemand(t *testing.T) {
	checkOnDemand(t, `
-- names.php --
<?php
namespace App;
const PREFIX = 'wp_';
define('LOGS', 'logs');
enum Status: string { case Open = 'open'; }
function table(string $name, string $prefix = PREFIX) { return $prefix . $name; }
function fill(&$out) { $out = 'other'; }
function forever($s) { return forever($s . $s); }
class Base { const NAME = 'base'; public static $shared = 'static'; }
-- repo.php --
<?php
namespace App;
class Repo extends Base {
    const T = 'carts';
    protected $table = 'rows';
    private $late;
    function __construct() { $this->late = 'late'; }
    private function name() { return self::T . '_log'; }
    function constants($id) {
        show('FROM ' . self::T . " WHERE id = $id"); // want "FROM carts WHERE id = {?}"
        show(Base::NAME . PREFIX . LOGS); // want "basewp_logs"
        show(static::T); // want ~"carts"
        show($this->table); // want ~"rows"
        show($this->late); // want ~"late"
        show(Base::$shared); // want ~"static"
        show(Status::Open->value); // want "open"
        show(Repo::class); // want "App\\Repo"
        show($this->name()); // want "carts_log"
        show(table('users') . table(prefix: 'x_', name: $id)); // want "wp_usersx_{?}"
        show(forever('a')); // want ?
        show(env('TABLE', 'jobs')); // want ~"jobs"
        show(getenv('TABLE') ?: 'jobs'); // want ~"jobs"
        show($_ENV['TABLE'] ?? 'jobs'); // want ~"jobs"
        show($id ?? 'jobs'); // want ? | "jobs"
    }
    function library($id) {
        show(sprintf('%2$s.%1$s %03d%%', 'a', 'b', 7)); // want "b.a {?}%"
        show(sprintf('%s = %d, %03d', 'a', $id, 7)); // want "a = {?}, 007"
        show(implode(', ', array_keys(['a' => $id, 'b' => 2]))); // want "a, b"
        show(implode(',', array_map(fn($c) => "t.$c", ['a', 'b']))); // want "t.a,t.b"
        show(strtoupper(trim("  a $id b "))); // want "A {?} B"
        show(str_replace(['{t}', '{c}'], ['x', $id], 'FROM {t} BY {c}')); // want "FROM x BY {?}"
        show(dirname(__DIR__ . '/a/b/c.php', 2) . PHP_EOL); // want "/<root>/a\n"
        show(explode('.', 'a.b')[1] . substr('abcd', 1, 2)); // want "bbc"
        show(match ($id) { 1 => 'a', 2 => 'b' }); // want "a" | "b"
    }
    function flow($id, $all) {
        $sql = 'SELECT';
        $sql .= ' a';
        show($sql); // want "SELECT a"
        if ($id) { $sql .= ' WHERE'; }
        show($sql); // want "SELECT a WHERE" | "SELECT a"
        $in = 'IN (';
        foreach ($all as $one) {
            if ($one) { $in .= '?,'; }
            show($in); // want "IN ({?}?," | "IN ({?}"
        }
        show($in . ')'); // want "IN ({?})"
        foreach (['a', 'b'] as $t) { show("DROP $t"); } // want "DROP a" | "DROP b"
        $name = 'first';
        fill($name);
        show($name); // want ?
        [$x, ['k' => $y]] = ['p', ['k' => 'q']];
        show($x . $y); // want "pq"
        return function () use ($x) { show($x); }; // want "p"
    }
    function many($a) {
        $sql = 'SELECT';
        if ($a[0]) { $sql .= ' 0'; }
        if ($a[1]) { $sql .= ' 1'; }
        if ($a[2]) { $sql .= ' 2'; }
        if ($a[3]) { $sql .= ' 3'; }
        show($sql . ' END'); // want "SELECT{?} END"
    }
    function lists($id, $all) {
        $where = ['a = 1'];
        $where[] = 'b = 2';
        show(implode(' AND ', $where)); // want "a = 1 AND b = 2"
        if ($id) { $where[] = 'c = 3'; }
        show($where); // want ["a = 1", "b = 2", maybe "c = 3"]
        show(implode(' AND ', $where)); // want "a = 1 AND b = 2" | "a = 1 AND b = 2 AND c = 3"
        $marks = [];
        foreach ($all as $one) { $marks[] = '?'; }
        show('(' . implode(',', $marks) . ')'); // want "({?})"
        $row = ['a' => 1];
        $row['b'] = 2;
        show($row); // want ["a": 1, "b": 2]
        $order = ['b', 'a'];
        sort($order);
        show($order); // want ?
    }
}
`)
}

func TestGoOnDemand(t *testing.T) {
	checkOnDemand(t, `
-- go.mod --
module example.com/app
-- names/names.go --
package names
const Users = "users"
var Mutable = "mutable"
func Quoted(s string) string { return "'" + s + "'" }
-- names.go --
package app
type kind string
const (
	table = "tasks"
	archive = table + "_old"
	first kind = "k"
)
const (
	zero = iota
	one
)
var columns = []string{"id", "title"}
var fixed, moved = "fixed", "moved"
func move() { moved = "elsewhere" }
-- app.go --
package app
import (
	"fmt"
	"net/http"
	"os"
	"path"
	"strings"
	"example.com/app/names"
)
func constants(id string) {
	show("FROM " + archive + " JOIN " + names.Users + id) // want "FROM tasks_old JOIN users{?}"
	show(fmt.Sprintf("%s %d %q %[1]v", first, one, "q")) // want "k 1 \"q\" k"
	show(strings.Join(columns, ", ")) // want "id, title"
	show(fixed) // want "fixed"
	show(moved) // want ~"moved"
	show(names.Mutable) // want ~"mutable"
	show(names.Quoted(table)) // want "'tasks'"
	show(http.MethodGet + " " + path.Join("/a/", id, "b")) // want "GET /a/{?}/b"
	show(strings.TrimPrefix(strings.ReplaceAll(archive, "_", "-"), "ta")[:3]) // want "sks"
	prefix := os.Getenv("PREFIX")
	if prefix == "" {
		prefix = "/api"
	}
	show(prefix) // want ~"/api"
	for _, row := range []struct{ name string }{{"a"}, {name: "b"}} {
		show(row.name) // want "a" | "b"
	}
	for i := 0; i < 3; i++ {
		show(i) // want ?
	}
}
func builders(id string, all []string) {
	var b strings.Builder
	b.WriteString("SELECT")
	b.WriteByte(' ')
	fmt.Fprintf(&b, "%s FROM %s", id, table)
	show(b.String()) // want "SELECT {?} FROM tasks"
	if id == "" {
		b.WriteString(" ASC")
	} else {
		b.WriteString(" DESC")
	}
	show(b.String()) // want "SELECT {?} FROM tasks ASC" | "SELECT {?} FROM tasks DESC"
	in := &strings.Builder{}
	in.WriteString("IN ")
	for range all {
		in.WriteString("?")
	}
	show(in.String()) // want "IN {?}"
	var where []string
	where = append(where, "a")
	if id != "" {
		where = append(where, "b")
	}
	show(strings.Join(where, " AND ")) // want "a" | "a AND b"
	for _, one := range all {
		where = append(where, one)
	}
	show(where) // want ["a", maybe "b", maybe ? ...]
}
`)
}

const storeInPHP = `
-- names.php --
<?php
function table() { return 'users'; }
-- store.php --
<?php
function find($id) {
    show('SELECT 1');
    show('FROM ' . table()
        . " WHERE id = $id");
}
`

func TestPiecesRememberTheirNodes(t *testing.T) {
	p := langtest.ProgramWith(t, helpers, storeInPHP)
	f := p.Source().File("store.php")
	var got []string
	for _, piece := range eval.New(p.For(f), eval.Host{}).Value(shown(f)[1]).Pieces() {
		got = append(got, fmt.Sprintf("%s:%d %v", piece.Node.File().Path, piece.Node.Line, piece.Unknown))
	}
	if want := []string{"store.php:4 false", "names.php:2 false", "store.php:5 false", "store.php:5 true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALiteralAllocatesNothing(t *testing.T) {
	p := langtest.ProgramWith(t, helpers, storeInPHP)
	f := p.Source().File("store.php")
	m, literal := eval.New(p.For(f), eval.Host{}), shown(f)[0]
	if n := testing.AllocsPerRun(10, func() { m.Value(literal) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// An edit to another file that changes a value must change a key that its evaluation read.
func TestWhatIsReadIsRecorded(t *testing.T) {
	const goUser = "-- go.mod --\nmodule m\n-- use.go --\npackage m\nfunc f() { show(%s) }\n-- other.go --\npackage m\n%s\n"
	const phpUser = "-- use.php --\n<?php show(%s);\n-- other.php --\n<?php %s\n"
	for _, c := range []struct{ user, expression, before, after string }{
		{phpUser, `t()`, `function t() { return 'a'; }`, `function t() { return 'b'; }`},
		{phpUser, `A::T`, `class A { const T = self::U; const U = 'a'; }`, `class A { const T = self::U; const U = 'b'; }`},
		{phpUser, `(new A)->t`, `class A { public $t = 'a'; }`, `class A { public $t = 'b'; }`},
		{phpUser, `(require 'other.php')['t']`, `return ['t' => 'a'];`, `return ['t' => 'b'];`},
		{phpUser, `T`, ``, `const T = 'a';`},
		{goUser, `t`, `const t = "a"`, `const t = "b"`},
		{goUser, `t`, "var t = \"a\"\nfunc g() {}", "var t = \"a\"\nfunc g() { t = \"b\" }"},
		{goUser, `row{"x", "y"}.a`, `type row struct{ a, b string }`, `type row struct{ b, a string }`},
	} {
		var values []string
		var digests []map[key.Key]uint64
		var reads []key.Key
		for _, other := range []string{c.after, c.before} {
			p := langtest.ProgramWith(t, helpers, fmt.Sprintf(c.user, c.expression, other))
			paths := p.Source().Paths()
			f, edited := p.Source().File(paths[len(paths)-1]), p.Source().File(paths[len(paths)-2])
			r, provided := p.For(f), map[key.Key]uint64{}
			values = append(values, eval.New(r, eval.Host{}).Value(shown(f)[0]).String())
			for _, k := range resolve.Provides(edited.Path, uint64(len(digests)), edited, r.Rules(edited), nil) {
				provided[k.Key] = k.Digest + 1
			}
			digests, reads = append(digests, provided), r.Reads()
		}
		if values[0] == values[1] {
			t.Errorf("%s is %s before and after %s", c.expression, values[0], c.after)
		}
		if !slices.ContainsFunc(reads, func(k key.Key) bool { return digests[0][k] != digests[1][k] }) {
			t.Errorf("%s read nothing that %s changes", c.expression, c.after)
		}
	}
}

func BenchmarkValue(b *testing.B) {
	p := langtest.Program(b, storeInPHP)
	f := p.Source().File("store.php")
	m := eval.New(p.For(f), eval.Host{})
	for i, name := range []string{"literal", "call"} {
		n := shown(f)[i]
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				m.Value(n)
			}
		})
	}
}
