package syntax_test

import (
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/ecma/syntax"
)

func lower(t *testing.T, path, code string) *ir.File {
	t.Helper()
	f, err := syntax.Lower(path, []byte(code))
	if err != nil {
		t.Fatalf("lowering %q: %v", code, err)
	}
	return f
}

// sketch writes a tree with the text of each node, or else the name of its kind.
func sketch(n *ir.Node) string {
	label := n.Text
	if name, ok := map[ir.Kind]string{
		ir.Call: "call", ir.Assign: "set", ir.Load: "load:", ir.Concat: "concat", ir.Map: "map", ir.List: "list", ir.Pair: "pair",
		ir.Default: "default", ir.Spread: "spread", ir.Empty: "_", ir.Each: "each", ir.Block: "block", ir.Member: ".",
	}[n.Kind]; ok {
		label = name + n.Text
	}
	if len(n.Kids) == 0 {
		return label
	}
	parts := make([]string, len(n.Kids))
	for i, kid := range n.Kids {
		parts[i] = sketch(kid)
	}
	return label + "(" + strings.Join(parts, " ") + ")"
}

func TestLowering(t *testing.T) {
	for code, want := range map[string]string{
		"import {a as b} from 'm'":        "set(b .a(load:m))",
		"import d from 'm'":               "set(d .default(load:m))",
		"const {a = 1, ...r} = f()":       "set(map(pair(a default(a 1)) spread(r)) call(f))",
		"const [, x] = require('m').y":    "set(list(_ x) .y(load:m))",
		"sql`a\\x41${b}\\u{63}`":          "call(sql concat(aA b c))",
		"await f<T>(x).y":                 "await(.y(call(f x ((T)))))",
		"for (const k in o) g(k)":         "each(o _ k block(call(g k)))",
		"<A.B c='d' {...e}>{f}text</A.B>": "call(.B(A) map(pair(c d) spread(e) pair(children f)))",
	} {
		if got := sketch(lower(t, "a.tsx", code).Root().Body.Kids[0]); got != want {
			t.Errorf("%s\n got %s\nwant %s", code, got, want)
		}
	}
}

func TestSymbols(t *testing.T) {
	f := lower(t, "a.ts", `
/** Adds. */
export function add(a: number): number;
export function add(a: any) { return [a].map((x) => x); }
export const api = wrap({ users: { list() {} } });
class A { constructor(private b: B) {} c = () => {}; }
A.prototype.d = function () {};`)
	var got []string
	for _, d := range f.Decls[1:] {
		if d.IsSymbol() {
			got = append(got, d.Kind.String()+" "+d.Qualified+d.Doc)
		}
	}
	want := "function addAdds., variable api, method api.users.list, class A, constructor A.constructor, field A.b, method A.c, method A.d"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q\nwant %s", got, want)
	}
}

func TestGrammarGapsLeaveNoDamage(t *testing.T) {
	for _, code := range []string{
		"export type * as n from 'm'",
		"interface A<in out T, in V> {}",
		"f<typeof import('m')>()",
		"let a: keyof import('m').A<B>[]",
		"export * from 'm' with {type: 'json'}",
		"import defer * as a from 'm'",
		"for (await using x of y) {}",
		"class A { accessor() {} abstract: boolean }",
		"let a: [any: string, symbol: T]",
		"interface A {\n  a: string\n  in: T\n  <U>(a: U): U\n}",
		"declare module 'a' {\n  global { var x }\n}",
		"interface A<\n  /** A note. */\n  out T extends B,\n> {}",
		"class A { b(c) { let d = `${c}${using}`; f(using, 1) } }",
		"interface A {\n  b(\n    c: C,\n    using: D,\n  ): E\n}",
		"let as; interface.on(1)",
		"[a as B] = c",
		"<p title='a&b'>x && y</p>",
		"String.raw`C:\\users\\xavier \\u00 `",
		"<h1>\n  Q & A\n</h1>",
		"type T = A<B> & C<D>; <p>R&D (new); {a && b} & <b href='?a=1&b=2&c'>x</b> &</p>",
	} {
		if f := lower(t, "a.tsx", code); len(f.Damage) > 0 {
			t.Errorf("damage in %q", code)
		}
	}
}

// TestBrokenFiles cuts files at every byte, and takes every byte out in turn.
func TestBrokenFiles(t *testing.T) {
	for path, code := range map[string]string{
		"a.tsx": "import a, {b} from 'm'; export default @d class<T> extends B { @e m(private [x]: T[]): x is T { l: for (let {a = 1} of `${b}`) await f<T>(<C {...d}/>)?.[e] } }",
		"a.js":  "/** @typedef {A.<*>} B */ const {a} = require('m'); exports.b = A.prototype.c = function () { switch (a) { case '\\u{1}': try {} catch (e) {} } }",
		"a.vue": `<template><a-b v-for="(c, i) in d" #e="{f}" @g="h">{{ i }}</a-b></template><script setup generic="T">let a</script>`,
	} {
		for i := range len(code) {
			for _, broken := range []string{code[:i], code[:i] + code[i+1:]} {
				lower(t, path, broken).Walk(func(n *ir.Node) bool {
					if n.Pos < 0 || n.Pos > n.End || int(n.End) > len(broken) {
						t.Fatalf("node at %d-%d in %q", n.Pos, n.End, broken)
					}
					return true
				})
			}
		}
	}
}
