package php

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// invoked returns the function that runs when a value, that of the node at, is called.
func invoked(r *resolve.Resolver, at *ir.Node, callable resolve.Value) resolve.Value {
	return r.Each(callable, func(v resolve.Value) resolve.Value {
		if text, ok := literalText(v); ok {
			return namedInString(r, at, text).ReachedWith(v.Doubt.Weaker(stringCallable))
		}
		switch {
		case v.Kind == resolve.Func, v.Kind == resolve.Void:
			return v
		case v.Kind == resolve.Instance:
			return r.Member(v, resolve.Access{Name: "__invoke", Called: true})
		case v.Kind == resolve.Array && v.Node != nil && len(v.Node.Kids) == 2:
			return namedInArray(r, v.Node).ReachedWith(v.Doubt.Weaker(arrayCallable))
		default:
			return resolve.Value{}
		}
	})
}

// namedInString evaluates 'function' or 'Class::method', which are always fully qualified.
func namedInString(r *resolve.Resolver, at *ir.Node, text string) resolve.Value {
	class, method, ok := strings.Cut(strings.TrimPrefix(text, `\`), "::")
	if !ok {
		return global(r, at.File(), class, ir.FunctionName)
	}
	on := global(r, at.File(), class, ir.ClassName)
	if own := at.In.Class(); own != nil && (class == "self" || class == "static") {
		on = r.OfDecl(own)
	}
	return r.Member(on, resolve.Access{Name: method, Called: true})
}

// namedInArray evaluates [$object, 'method'] or [A::class, 'method'].
func namedInArray(r *resolve.Resolver, pair *ir.Node) resolve.Value {
	method, ok := literalText(r.Value(pair.Kids[1]))
	if !ok {
		return resolve.Value{}
	}
	on := r.Value(pair.Kids[0])
	if isScalar(on) {
		on = classOf(r, pair, on)
	}
	return r.Member(on, resolve.Access{Name: method, Called: true})
}

// indirect lists what a call has others run: the callables among its arguments.
func indirect(r *resolve.Resolver, call *ir.Node, direct resolve.Callee) (out []resolve.Indirect) {
	if len(call.Kids) == 1 {
		return nil
	}
	function := ""
	if call.Kids[0].Kind == ir.Name {
		function = strings.ToLower(call.ShortName())
	}
	if direct.Extern == "eval" {
		return []resolve.Indirect{{At: call, Name: function, Callee: resolve.Callee{Open: true}}}
	}
	for i, arg := range call.Args() {
		expected := takesCallable(r, function, i, len(call.Args())) || declaresCallable(direct, call, i)
		if arg.Kind == ir.Named {
			arg, expected = arg.Kids[0], expected || arg.Text == "callback"
		}
		if arg.Kind == ir.Declared || arg.Is(ir.Reference) || !expected && !looksCallable(arg) {
			continue
		}
		if site, ok := passed(r, call, arg, expected); ok {
			out = append(out, site)
		}
	}
	return out
}

func looksCallable(n *ir.Node) bool {
	return n.Kind == ir.List && len(n.Kids) == 2 && n.Kids[1].Kind == ir.String && n.Kids[0].Kind != ir.String
}

// passed resolves a callable argument. One that is not known counts only where it is expected, and has a name or is called at once.
func passed(r *resolve.Resolver, call, arg *ir.Node, expected bool) (resolve.Indirect, bool) {
	site, kind := resolve.Indirect{At: arg}, "callable"
	switch {
	case arg.Kind == ir.String:
		site.Name, kind = ir.LastSegment(arg.Text), stringCallable.Reason
	case arg.Kind == ir.List && len(arg.Kids) == 2 && arg.Kids[1].Kind == ir.String:
		site.Name, kind = arg.Kids[1].Text, arrayCallable.Reason
	}
	site.Callee = r.Callback(arg, r.Callable(arg), &graph.Doubt{Reason: kind + " passed to " + call.ShortName(), Confidence: stringCallable.Confidence})
	switch {
	case len(site.Targets) > 0:
		if site.Name == "" {
			site.Name = site.Targets[0].Decl.Name
		}
		return site, true
	case site.Name != "":
		return site, expected
	default:
		site.Name = call.ShortName()
		return site, site.Open && strings.HasPrefix(site.Name, "call_user_func")
	}
}

func declaresCallable(direct resolve.Callee, call *ir.Node, i int) bool {
	if kind := call.Args()[i].Kind; len(direct.Targets) != 1 || kind != ir.String && kind != ir.List {
		return false
	}
	params := direct.Targets[0].Decl.Params
	at := resolve.ParamFor(params, call, i)
	if at < 0 || params[at].Type == nil {
		return false
	}
	options := []*ir.Node{params[at].Type}
	if params[at].Type.Kind == ir.TypeOp {
		options = params[at].Type.Kids
	}
	has := func(name string) bool {
		return slices.ContainsFunc(options, func(t *ir.Node) bool { return t.ShortName() == name })
	}
	return has("callable") && !has("string") && !has("array")
}

// takesCallable reports whether a function of PHP or of a library takes a callable as the i'th of count arguments.
func takesCallable(r *resolve.Resolver, function string, i, count int) bool {
	switch function {
	case "call_user_func", "call_user_func_array", "forward_static_call", "forward_static_call_array", "array_map",
		"register_shutdown_function", "register_tick_function", "spl_autoload_register", "set_error_handler",
		"set_exception_handler", "ob_start", "header_register_callback":
		return i == 0
	case "usort", "uasort", "uksort", "array_filter", "array_reduce", "array_walk", "array_walk_recursive", "array_find",
		"array_find_key", "array_any", "array_all", "preg_replace_callback", "iterator_apply", "pcntl_signal":
		return i == 1
	case "array_udiff", "array_uintersect", "array_diff_ukey", "array_intersect_ukey", "array_diff_uassoc",
		"array_intersect_uassoc", "array_udiff_assoc", "array_uintersect_assoc":
		return i == count-1
	default:
		at, known := r.Names(ir.PHP).Callbacks[function]
		return known && i == at
	}
}
