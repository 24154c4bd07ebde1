package golang

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// implicit says which methods the standard library calls on the values that a call hands to it.
func implicit(r *resolver, call *ir.Node, im *resolve.Implied) {
	if call.Kind != ir.Call || len(call.Kids) < 2 || call.Kids[0].Kind != ir.Member {
		return
	}
	fn := r.Value(call.Kids[0])
	if fn.Kind != resolve.Extern {
		return
	}
	pkg, _, _ := strings.Cut(fn.Name, ".")
	name, args, when := call.Kids[0].Text, call.Args(), "in package "+pkg
	ask := func(args []*ir.Node, deep bool, methods ...string) {
		if im.Declares(methods...) {
			h := handover{r: r, im: im, protocol: resolve.Runs(when, methods...), deep: deep}
			for _, arg := range args {
				h.argument(arg)
			}
		}
	}
	switch pkg {
	case "fmt", "log", "testing":
		if isPrinter(name) {
			ask(printed(name, args), false, "Format", "Error", "String")
		}
	case "log/slog":
		ask(args, false, "LogValue", "Error", "MarshalText", "String")
	case "encoding/json", "encoding/xml":
		format := strings.ToUpper(strings.TrimPrefix(pkg, "encoding/"))
		switch name {
		case "Marshal", "MarshalIndent", "Encode":
			ask(args[:min(1, len(args))], true, "Marshal"+format, "MarshalText")
		case "Unmarshal", "Decode":
			ask(args[max(0, len(args)-1):], true, "Unmarshal"+format, "UnmarshalText")
		}
	case "database/sql":
		if name == "Scan" {
			ask(args, false, "Scan")
		} else if strings.HasPrefix(name, "Exec") || strings.HasPrefix(name, "Query") {
			ask(args, false, "Value")
		}
	case "errors":
		if name == "Is" || name == "As" || name == "Unwrap" {
			ask(args[:min(1, len(args))], false, "Unwrap")
			ask(args[:min(1, len(args))], false, name)
		}
	case "sort", "container/heap":
		if pkg != "sort" || name == "Sort" || name == "Stable" || name == "Reverse" || name == "IsSorted" {
			for _, method := range []string{"Len", "Less", "Swap"} {
				ask(args[:min(1, len(args))], false, method)
			}
		}
		if name == "Push" || name == "Pop" {
			ask(args[:min(1, len(args))], false, name)
		}
	}
}

func isPrinter(name string) bool {
	return slices.Contains([]string{"Print", "Sprint", "Fprint", "Append", "Error", "Fatal", "Panic", "Log", "Skip"},
		strings.TrimSuffix(strings.TrimSuffix(name, "ln"), "f"))
}

// printed returns the arguments that a printing function turns into text. A verb such as %d or %T calls no method.
func printed(name string, args []*ir.Node) []*ir.Node {
	if len(args) > 0 && (strings.HasPrefix(name, "Fprint") || strings.HasPrefix(name, "Append")) {
		args = args[1:]
	}
	if !strings.HasSuffix(name, "f") || len(args) == 0 || args[0].Kind != ir.String || strings.ContainsAny(args[0].Text, "*") || strings.Contains(args[0].Text, "%[") {
		return args
	}
	var shown []*ir.Node
	for i, spec := range strings.Split(strings.ReplaceAll(args[0].Text, "%%", ""), "%") {
		if verb := strings.TrimLeft(spec, "+-# .0123456789"); i > 0 && i < len(args) && verb != "" && strings.Contains("vsqxXw", verb[:1]) {
			shown = append(shown, args[i])
		}
	}
	return shown
}

// handover applies a protocol to a value, or where that has no such method, to its elements. With deep set, its exported fields count too.
type handover struct {
	r        *resolver
	im       *resolve.Implied
	protocol resolve.Protocol
	deep     bool
	seen     []*ir.Decl
}

func (h *handover) argument(n *ir.Node) {
	fault.Bound()
	if n.Kind == ir.Unary && n.Text == "&" {
		n = n.Kids[0]
	}
	switch v := h.r.Value(n); {
	case v.Kind == resolve.Array && (n.Kind == ir.List || n.Kind == ir.Map): // its elements may be declared as any
		for _, item := range n.Items() {
			if item.Kind == ir.Pair {
				item = item.Kids[1]
			}
			h.argument(item)
		}
	default:
		h.value(v, 0)
	}
}

func (h *handover) value(v value, depth int) {
	fault.Bound()
	const deepest, mostTypes = 8, 64
	if v.Kind == resolve.Instance {
		if slices.Contains(h.seen, v.Decl) || len(h.seen) > mostTypes {
			return
		}
		h.seen = append(h.seen, v.Decl)
	}
	if depth > deepest || len(h.im.AskValue(h.protocol, v)) > 0 {
		return
	}
	switch v = structure(h.r, v); {
	case v.Kind == resolve.Array:
		h.value(v.Arg(0), depth+1)
	case v.Kind == resolve.Instance && h.deep && !isInterface(v.Decl):
		h.r.DependOnMembers(v.Decl)
		for _, d := range v.Decl.Members {
			if d.Kind == ir.Field && d.Is(ir.Exported) {
				h.value(subst(h.r, declared(h.r, d), envOf(v)).Doubted(v.Doubt), depth+1)
			}
		}
	}
}
