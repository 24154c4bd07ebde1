package eval_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/langtest"
	"github.com/sworn-index/sworn/internal/resolve"
)

// start runs a PHP file, or the function main of a Go file.
func start(p *resolve.Program, path string, host eval.Host) (*eval.Machine, eval.Value) {
	r := p.For(nil)
	m, f := eval.New(r, host), r.File(path)
	v := m.Run(f)
	if f.Lang == ir.Go {
		v = m.Invoke(m.Of(r.Members(f.Root(), "main")[0]))
	}
	return m, v
}

// checkRun runs a program, and compares all that each call of show is given with the comment on its line.
func checkRun(t *testing.T, path, archive string) {
	t.Helper()
	p, got := langtest.ProgramWith(t, helpers, archive), map[*ir.Node][]string{}
	record := func(m *eval.Machine, c *eval.Call) {
		n := c.Node.Args()[0]
		got[n] = append(got[n], c.Arg(0, "").String()+conditions(m))
	}
	start(p, path, eval.Host{
		Call: func(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
			if c.Short() == "show" {
				record(m, c)
			}
			return eval.Value{}, c.Short() == "show"
		},
		Enter: func(*eval.Machine, *eval.Call) eval.Choice { return eval.Enter },
	})
	for _, path := range p.Source().Paths() {
		if f := p.Source().File(path); f != nil {
			for _, n := range shown(f) {
				if all, want := strings.Join(got[n], "; "), wanted(p, n); all != want {
					t.Errorf("%s:%d: got %s, want %s", path, n.Line, all, want)
				}
			}
		}
	}
}

func conditions(m *eval.Machine) (text string) {
	for _, c := range m.Conditions() {
		text += [...]string{eval.InBranch: " if", eval.InLoop: " loop", eval.InCatch: " catch", eval.PastExit: " past"}[c.Kind]
		if !c.Holds {
			text += "-not"
		}
	}
	return text
}

func TestPHPInProgramOrder(t *testing.T) {
	checkRun(t, "main.php", `
-- lib/once.php --
<?php
show($scope); // want "outer"
return ['key' => 'value'];
-- main.php --
<?php
class Base {
    const NAME = 'base';
    protected array $seen = [];
    function __construct(protected string $prefix = '/') {}
    function add(string ...$all) { foreach ($all as $one) { $this->seen[] = $this->prefix . $one; } return $this; }
    static function make() { return new static(); }
    function name() { return static::NAME . self::NAME; }
}
class Child extends Base {
    const NAME = 'child';
    function __construct() { parent::__construct('/c/'); }
    function seen() { return $this->seen; }
}
show(Child::make()->add('a', ...['b'])->seen()); // want ["/c/a", "/c/b"]
show((new Child)->name()); // want "childbase"

function copies() {
    $a = [1]; $b = $a; $b[] = 2;
    show([$a, $b]); // want [[1], [1, 2]]
    $n = 'old'; $byValue = function () use ($n) { return $n; }; $n = 'new';
    show($byValue()); // want "old"
    $log = []; $add = function ($x) use (&$log) { $log[] = $x; };
    $add(1); $add(2);
    show($log); // want [1, 2]
    $deep = []; $deep['a']['b'] = 1;
    show($deep); // want ["a": ["b": 1]]
}
copies();

function branches($x) {
    if (1 + 1 == 2) { show('taken'); } // want "taken"
    else { show('never'); }
    $list = ['a'];
    if ($x) { $v = 'yes'; $list[] = 'b'; } else { show('else'); $v = 'no'; } // want "else" if-not
    show($v); // want "yes" | "no"
    foreach ($list as $item) { show($item); } // want "a"; "b" if
    if (env('DEBUG', false)) { show('debug'); } // want "debug" if
    if (!$x->ok) { throw new Exception(); }
    show('after throw'); // want "after throw"
    switch ('b') { case 'a': show('a'); 
        case 'b': show('b'); // want "b"
        case 'c': show('c'); break; // want "c"
        default: show('d'); }
    switch ($x) { case 1: $w = 'one'; break; default: $w = 'other'; }
    show($w); // want "one" | "other"
    try { $t = 'tried'; } catch (Exception $e) { show('caught'); $t = 'failed'; } // want "caught" catch
    finally { show($t); } // want "tried" | "failed"
    if ($x->done) { return 'early'; }
    show('late'); // want "late" past-not
    return 'end';
}
show(branches(outside())); // want "early" | "end"

function loops($unknown) {
    for ($i = 0; $i < 5; $i++) { if ($i == 1) continue; if ($i == 3) break; show($i); } // want 0; 2
    foreach (['a' => [1, 2], 'b' => [3]] as $k => $row) { foreach ($row as $n) { show("$k$n"); continue 2; } } // want "a1"; "b3"
    $s = 'x'; $all = []; $count = 0;
    foreach ($unknown as $u) { show($count++); $s .= $u; $all[] = 'u'; } // want ? loop
    show([$s, $all, $count]); // want ["x{?}", [maybe "u" ...], ?]
    while (true) { if (outside()) break; }
    show('out'); // want "out"
    collect(['p', 'q'])->each(function ($v) { show($v); }); // want "p"; "q"
    show(array_map('strtoupper', array_filter(['a', '']))); // want ["A"]
}
loops(outside());
function serve() { while (true) { show('round'); if (outside()) return; } } // want "round"; "round" loop past-not
serve();

function change(&$v) { $v .= '!'; }
function references() { $v = 'a'; change($v); show($v); } // want "a!"
references();

$scope = 'outer';
show((require_once __DIR__ . '/lib/../lib/once.php')['key']); // want "value"
require_once 'lib/once.php';
function aliases() { $a = 1; $b = &$a; $b = 2; show($a); } // want ~1
aliases();
`)
}

func TestGoInProgramOrder(t *testing.T) {
	checkRun(t, "main.go", `
-- go.mod --
module example.com/app
-- main.go --
package main
import "example.org/out"
type group struct{ prefix string; depth int }
func (g group) with(p string) group { g.prefix += p; return g }
func (g *group) grow() { g.depth++ }
type api struct{ *group; name string }
type namer interface{ label() string }
func (a api) label() string { return a.name + a.prefix }
var registry []string
func init() { registry = append(registry, "first") }
func open() (*api, error) {
	if err := out.Check(); err != nil {
		return nil, err
	}
	defer out.show("deferred") // want "deferred"
	return &api{group: &group{prefix: "/p"}, name: "n"}, nil
}
func main() {
	root := group{prefix: "/"}
	sub := root.with("a")
	root.grow()
	out.show([]any{root.prefix, sub.prefix, root.depth, sub.depth}) // want ["/", "/a", 1, 0]
	a, err := open()
	if err != nil {
		out.show("failed")
	}
	a.grow()
	var n namer = a
	out.show([]any{n.label(), a.depth}) // want ["n/p", 1]
	out.show(registry) // want ["first"]
	var later []func() string
	for _, s := range []string{"x", "y"} {
		later = append(later, func() string { return s })
	}
	out.show(later[0]() + later[1]()) // want "xy"
	index := make(map[string]int)
	index["k"] = 1
	if v, ok := index["k"]; ok {
		out.show(v) // want 1 if
	}
outer:
	for i := range 3 {
		switch {
		case i == 0:
			continue
		case i == 2:
			break outer
		}
		out.show(i) // want 1
	}
}
`)
}

func TestNoCodeOverrunsTheBudgets(t *testing.T) {
	for name, c := range map[string]struct {
		code string
		want eval.Reason
	}{
		"recursion":        {`function f($n) { return f($n + 1); } f(0);`, eval.TooDeep},
		"forked recursion": {`function f($n) { if ($n) { f($n->a); f($n->b); } } f(x());`, eval.TooDeep},
		"wide recursion":   {`function f($n) { if ($n > 0) { f($n - 1); f($n - 1); } } f(50);`, eval.OutOfSteps},
		"constructors":     {`class A { function __construct() { $this->a = new A; } } new A;`, eval.TooDeep},
		"includes":         {`require 'main.php'; require 'main.php';`, eval.TooDeep},
		"strings":          {`$s = 'ab'; for ($i = 0; $i < 200; $i++) { $s .= $s; }`, eval.TooLarge},
		"repeats":          {`str_repeat(str_repeat(str_repeat('ab', 9999), 9999), 9999);`, eval.TooLarge},
		"lists":            {`$a = [1]; for ($i = 0; $i < 200; $i++) { $a = [...$a, ...$a]; }`, eval.TooLarge},
		"loops":            {`while (true) { while (true) { while (true) { $a[] = 1; } } }`, eval.OutOfSteps},
		"nested maps":      {`$a = $b = ['k' => 1]; for ($i = 0; $i < 200; $i++) { $a = ['l' => $a, 'r' => $a]; $b = ['l' => $b, 'r' => $b, 'x' => 1]; } $c = x() ? $a : $b;`, eval.OutOfSteps},
		"missing file":     {`require x();`, eval.NoSuchFile},
	} {
		t.Run(name, func(t *testing.T) {
			var reasons []eval.Reason
			start(langtest.ProgramWith(t, helpers, "-- main.php --\n<?php "+c.code), "main.php", eval.Host{
				Enter: func(*eval.Machine, *eval.Call) eval.Choice { return eval.Enter },
				Lost:  func(_ *eval.Machine, loss eval.Loss) { reasons = append(reasons, loss.Reason) },
			})
			if !slices.Contains(reasons, c.want) {
				t.Errorf("told of %q, want %q", reasons, c.want)
			}
		})
	}
}

func TestWritesThroughPHPReferencesAreNotMissed(t *testing.T) {
	checkRun(t, "a.php", `
-- a.php --
<?php
$names = ['a'];
foreach ($names as &$name) { $name = 'x' . $name; }
show($names); // want ?
$tables = ['a'];
function more() { global $tables; $tables[] = 'b'; }
more();
show($tables); // want ~["a", "b"]
class A { static function name() { return __CLASS__; } }
show(A::name()); // want "A"
`)
}
