package php_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/langtest"
	"github.com/sworn-index/sworn/internal/lang/php"
	"github.com/sworn-index/sworn/internal/wire"
)

func lower(t *testing.T, path, code string) *ir.File {
	t.Helper()
	f, err := php.Language.Lower(path, []byte(code))
	if err != nil {
		t.Fatalf("lowering %q: %v", code, err)
	}
	return f
}

// spell writes a tree as nested lists of its texts.
func spell(n *ir.Node) string {
	if n.Kind == ir.String {
		return fmt.Sprintf("%q", n.Text)
	}
	var parts []string
	if n.Text != "" {
		parts = append(parts, n.Text)
	}
	for _, kid := range n.Kids {
		parts = append(parts, spell(kid))
	}
	if len(n.Kids) == 0 && n.Text != "" {
		return n.Text
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestLowering(t *testing.T) {
	for code, want := range map[string]string{
		`'a\'b\\ \n'`:                            `"a'b\\ \\n"`,
		`"\x41\101\u{e9}\q\$\t"`:                 `"AAé\\q$\t"`,
		`"a $b[k] {$c[K]} ${d}" . 'e'`:           `("a " ($b "k") " " ($c K) " " $d "e")`,
		"<<<X\n  a $b\n   c \\\"\n  X":           `("a " $b "\n c \\\"")`,
		"<<<'X'\r\n  a\\n $b\r\n  X":             `"a\\n $b"`,
		"<<<X\n$a\n/* $b */\nX":                  `($a "\n/* " $b " */")`,
		`[, $a, [$b]] = [1, 2,]`:                 `((() $a ($b)) (1 2))`,
		`f(a: 1, ...$b)`:                         `(f (a 1) ($b))`,
		`compact('a')`:                           `(compact (("a" $a)))`,
		`$a AND $b OR die`:                       `(|| (&& $a $b) (exit ()))`,
		`new A(1)->b()`:                          `((b ((A) 1)))`,
		`new $this->class()->b()`:                `((b ((class $this))))`,
		`new static()->b()`:                      `((b ((static))))`,
		`namespace\f(namespace\C)`:               `(f C)`,
		`($a->b)()`:                              `((() (b $a)))`,
		`$a |> f(...)`:                           `(|> $a (f))`,
		`match ($a) { 1, 2 => 3, default => 4 }`: `($a ((1 2) 3) (() 4))`,
		`for ($i = 0;; $i++): f(); g(); endfor`:  `(($i 0) (() ((f) (g)) (+= $i 1)))`,
	} {
		f := lower(t, "a.php", "<?php "+code+";")
		if got := spell(f.Root().Body.Kids[0]); got != want || len(f.Damage) > 0 {
			t.Errorf("%s\n got %s, damage %v\nwant %s", code, got, f.Damage, want)
		}
	}
}

const modern = `<?php
namespace N;
use Vendor\{Route, function helper};
enum E: string {
    /** Documented. */
    const X = self::A;
    case A = 'a' . 'b';
    function m() { return new class { use T, U { T::a insteadof U, V; } }->a(); }
}
/** @template T of P
 * @method static list<T> all() */
abstract class P {
    function __construct(readonly int $a, public string $b { set => helper($value); }, private(set) int $c) {}
    final public private(set) int $d = 1 { &get { return Route::prefix('a')->group(fn() => "$this->a"); } }
    /** @return ($db is null ? T : array{a: int})[] */
    function later(\PDO $db, &...$rest) { foreach ($rest as [, $x]) { $db->query(strlen($x)); } }
}
`

func TestNewSyntaxKeepsDeclarationsInPlace(t *testing.T) {
	f := lower(t, "a.php", modern)
	if len(f.Damage) > 0 {
		t.Errorf("damage at %v", f.Damage)
	}
	for name, line := range map[string]int32{
		`N\E::X`: 6, `N\E::A`: 7, `N\E::m`: 8, `N\P::all`: 11, `N\P::$c`: 13, `N\P::$b::set`: 13, `N\P::$d::get`: 14, `N\P::later`: 16,
	} {
		i := slices.IndexFunc(f.Decls, func(d *ir.Decl) bool { return d.Qualified == name })
		if i < 0 || f.Decls[i].Line != line {
			t.Errorf("%s is not declared in line %d", name, line)
		} else if d := f.Decls[i]; name == `N\E::X` && (d.Doc != "Documented." || modern[d.Pos:d.End] != "const X = self::A;") {
			t.Errorf("%s has the comment %q and the text %q", name, d.Doc, modern[d.Pos:d.End])
		}
	}
	record := ir.Encode(new(wire.Writer), f)
	if again, err := ir.Decode(record); err != nil || !bytes.Equal(ir.Encode(new(wire.Writer), again), record) {
		t.Errorf("the file does not survive encoding: %v", err)
	}
}

func TestImportsKeepTheirNameSpace(t *testing.T) {
	f := lower(t, "a.php", `<?php use function A\f, A\g as h; use const A\{B, C}; use A\{D\E as F, function i, G}; use H, I;`)
	var got []string
	for _, i := range f.Imports {
		got = append(got, map[ir.NodeFlags]string{ir.FunctionName: "function ", 0: "const "}[i.Flags]+i.Path+" "+i.Alias)
	}
	if want := `function A\f f, function A\g h, const A\B B, const A\C C, A\D\E F, function A\i i, A\G G, H H, I I`; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestVisibilityForWritingHidesNothing(t *testing.T) {
	for _, d := range lower(t, "a.php", `<?php class A { public private(set) int $a; protected(set) int $b; }`).Decls {
		if d.Kind == ir.Field && d.Flags&ir.Exported == 0 {
			t.Errorf("%s is not public", d.Qualified)
		}
	}
}

func TestKeywordsAsMemberNames(t *testing.T) {
	for word := range strings.FieldsSeq("namespace static function const case new default array list use readonly enum fn null int self") {
		code := strings.ReplaceAll(`<?php class A { const int W = 1; function W() { return self::W + A::W() + $a->W(W: 1); } }
			enum B { case W; } enum C: int { case W = 1; } class D { const X = 1, W = 2; }`, "W", word)
		if f := lower(t, "a.php", code); len(f.Damage) > 0 || len(f.Decls) != 11 {
			t.Errorf("%s gives %d declarations, and damage at %v", word, len(f.Decls), f.Damage)
		}
	}
}

func edges(t *testing.T, code string) []graph.Edge {
	t.Helper()
	program := langtest.Program(t, "-- a.php --\n"+code)
	all, _ := program.For(program.Source().File("a.php")).Edges()
	return all
}

func TestOutsideNames(t *testing.T) {
	all := edges(t, modern)
	for _, want := range []string{"strlen", "PDO::query", `Vendor\helper`, `Vendor\Route::prefix`, `Vendor\Route::prefix()::group`} {
		if !slices.ContainsFunc(all, func(e graph.Edge) bool { return e.Kind == graph.Calls && e.Extern == want }) {
			t.Errorf("no call of %s", want)
		}
	}
}

func TestUnknownTargetsAreUnresolved(t *testing.T) {
	for _, call := range []string{`$f()`, `$c()`, `$f->$c()`, `new $f()`, `call_user_func($f)`, `eval($f)`, `$db->rows->get()`,
		`$a = $unset instanceof A ? 1 : 2; $f($a ?? $unset)`} {
		code := `<?php class A { function get() {} } function run($f, Closure $c, PDO $db) { ` + call + `; }`
		if !slices.ContainsFunc(edges(t, code), func(e graph.Edge) bool { return e.Unresolved() }) {
			t.Errorf("%s leaves no unresolved row", call)
		}
	}
}

func TestBrokenCodeIsSurvived(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const template = `@foreach($a as $b){{ f("x") }}@php g(); @endphp <x-a :b="h()"> {!! i() !!} @if(j('(')) <?= k() ?>`
	for range 300 {
		for path, code := range map[string]string{"a.php": modern, "a.blade.php": template} {
			from := random.IntN(len(code))
			code = code[:from] + code[min(from+random.IntN(40), len(code)):]
			f := lower(t, path, code)
			f.Walk(func(n *ir.Node) bool {
				if n.Line < 1 || n.Pos > n.End || int(n.End) > len(code) {
					t.Fatalf("a node %s lies at %v in %q", spell(n), n.Span, code)
				}
				return true
			})
			if path == "a.php" {
				edges(t, code)
			}
		}
	}
}
