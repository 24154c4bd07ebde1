// Package config links each read of Laravel's configuration, such as config('mail.from'), to the file that holds the key.
//
// It imports internal/graph, ir, lang/php and resolve. A value can be replaced at run time, so every edge is derived.
package config

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/php"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Library is the package's part in the resolver.
var Library = &resolve.Library{Language: ir.PHP, Marks: marks, Call: onCall}

var (
	byKey      = graph.Usual.Because("a key of Laravel's configuration, which this file holds")
	byComputed = graph.Unlikely.Because("a key of Laravel's configuration that is computed")
)

// fileMark, before the first parts of a key, is on the file that holds them. Alone, it is on every such file.
const fileMark = "laravel config "

// marks marks a file that lies under a folder named config and returns a value.
func marks(f *ir.File) []string {
	at, body := strings.LastIndex("/"+strings.ToLower(f.Path), "/config/"), f.Root().Body
	if at < 0 || at+len("config/") > len(f.Path) || body == nil {
		return nil
	}
	returns := false
	body.Walk(func(n *ir.Node) bool {
		returns = returns || n.Kind == ir.Return
		return n.Kind == ir.Block
	})
	if !returns {
		return nil
	}
	name := strings.TrimSuffix(f.Path[at+len("config/"):], ".php")
	return []string{fileMark, fileMark + strings.ReplaceAll(name, "/", ".")}
}

// reads reports whether a call takes a key of the configuration as its first argument.
func reads(r *resolve.Resolver, call *ir.Node) bool {
	callee := call.Kids[0]
	if callee.Kind == ir.Name {
		return call.Kind == ir.Call && call.ShortName() == "config"
	}
	if callee.Kind != ir.Member || !slices.Contains([]string{"get", "has", "string", "integer", "float", "boolean", "array", "collection"}, callee.Text) {
		return false
	}
	switch on := callee.Kids[0]; r.Value(on).Name {
	case "Config", `Illuminate\Support\Facades\Config`, `Illuminate\Config\Repository`, `Illuminate\Contracts\Config\Repository`:
		return true
	default:
		return on.Kind == ir.Call && on.Kids[0].Kind == ir.Name && on.ShortName() == "config" && len(on.Args()) == 0
	}
}

func onCall(r *resolve.Resolver, call *ir.Node, _ resolve.Callee, out *resolve.Emitter) {
	if len(call.Kids) < 2 || !reads(r, call) {
		return
	}
	arg := call.Arg(0, "key")
	if arg == nil || arg.Kind == ir.Map || arg.Kind == ir.List { // an array sets keys
		return
	}
	link := func(mark string, why *graph.Doubt) {
		for _, file := range r.Marked(mark) {
			if f := r.File(file); f != nil && slices.Contains(marks(f), mark) {
				out.Add(graph.Uses, call.In, call.Line, resolve.Target{Decl: f.Root(), Doubt: why})
			}
		}
	}
	key, whole := php.Text(arg)
	if !whole {
		if arg.Kind != ir.Concat || arg.Kids[0].Kind != ir.String || !strings.Contains(arg.Kids[0].Text, ".") {
			link(fileMark, byComputed)
			return
		}
		key = arg.Kids[0].Text[:strings.LastIndex(arg.Kids[0].Text, ".")]
	}
	for i, c := range key + "." {
		if c == '.' && i > 0 {
			link(fileMark+key[:i], byKey)
		}
	}
}
